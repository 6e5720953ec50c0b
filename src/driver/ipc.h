/* Events that are shared with other processes. */
#pragma once
#include "driver/region.h"
#include "driver/stream.h"

CUresult ipc_record(Event *event, Stream *stream);
CUresult ipc_await(Event *event, Stream *stream);

/* cuEventSynchronize, or without `wait`, cuEventQuery. */
CUresult ipc_finish(Event *event, bool wait);
