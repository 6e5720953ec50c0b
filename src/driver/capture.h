/* Capturing streams into graphs. Thread-safe, and each function costs one load while nothing is being captured. */
#pragma once
#include "driver/stream.h"

/* Adds a node for the action, which it takes over, at the frontier of a stream that captures. */
CUresult capture_action(Stream *stream, Action *action, const CUgraphNodeParams *description);

CUresult capture_record(Stream *stream, Event *event);
CUresult capture_wait(Stream *stream, Event *event);

/* For a stream that is destroyed, or an event that is destroyed or recorded outside the capture. */
void capture_forget(Frontier *frontier);

/* The rest guard calls that a capture cannot hold. Each fails if the call is at odds with a capture, which is then
 * invalid. */

/* A call on this stream or event. */
CUresult capture_refuse(Frontier *frontier, CUresult error);

/* A call that waits for the whole context. */
CUresult capture_refuse_context(const Context *context);

/* A use of the context's legacy stream. A mere query does not invalidate. */
CUresult capture_refuse_legacy(const Context *context, bool invalidates);

/* A call such as cuMemAlloc that a replay would miss. The modes of the captures and of the thread decide. */
CUresult capture_refuse_unsafe(void);
