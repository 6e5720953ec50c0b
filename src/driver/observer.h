/* How a tool watches the driver. All work passes these hooks, whether it comes from a stream or from a graph. */
#pragma once
#include "driver/queue.h"

/* The hooks run on any thread, the first two under the queues' lock. They may not call the driver. Every hook is set.
 */
typedef struct {
    /* In the order of issue. Work in a stream follows that stream's earlier work, and the legacy rule. */
    void (*issued)(const Work *work, QueueKind queue);
    /* An edge of the graph. Those of graphs and events are all shown, and others only while `before` is pending. */
    void (*ordered)(const Work *before, const Work *after);
    void (*started)(const Work *work);
    void (*finished)(const Work *work);
    /* The calling thread has waited for a work, for the stream of this id, or for a set; the other two are zero. */
    void (*awaited)(const Work *work, uint64_t stream_id, const QueueSet *set);
} Observer;

/* NULL, or what observer_choose chose. */
extern const Observer *observer;

/* Called once, as the driver starts. */
void observer_choose(void);
