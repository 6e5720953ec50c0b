/* How a tool watches the driver. All work passes these hooks, whether it comes from a stream or from a graph. */
#pragma once
#include "driver/queue.h"

/* The hooks run on any thread, the first two under the queues' lock. They may not call the driver. Any may be NULL. */
typedef struct {
    /* In the order of issue. Work in a stream follows that stream's earlier work, and the legacy rule. */
    void (*issued)(Work *work, QueueKind queue);
    /* An edge of the graph. Those of graphs and events are all shown, and others only while `before` is pending. */
    void (*ordered)(const Work *before, const Work *after);
    void (*started)(const Work *work);
    void (*finished)(const Work *work);
    /* The calling thread has waited for a work, for the stream of this id, or for a set; the other two are zero. */
    void (*awaited)(const Work *work, uint64_t stream_id, const QueueSet *set);
    /* A grid is about to start, and its blocks have ended. Its `owner` is the Work that the host issued; for a grid
     * that a kernel launched, that is the one of its first ancestor. */
    void (*launched)(Grid *grid, const Action *action);
    void (*landed)(Grid *grid);
} Observer;

/* A tool sets it before the driver starts. */
extern Observer observer;

#define OBSERVE(hook, ...) (observer.hook ? observer.hook(__VA_ARGS__) : (void)0)

/* Called once, as the driver starts. Without a tool, it heeds HEDDLE_LOG=work. */
void observer_choose(void);
