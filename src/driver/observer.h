/* How a tool watches the driver. All work passes these hooks, whether it comes from a stream or from a graph. */
#pragma once
#include "driver/queue.h"

/* The hooks run on any thread, those down to `forgotten` under the queues' lock. They may not call the driver. Any may
 * be NULL. */
typedef struct {
    /* In the order of issue. Work in a stream follows that stream's earlier work, and the legacy rule. */
    void (*issued)(Work *work, QueueKind queue);
    /* The work follows what the queue holds, or all that its set does. A graph's first node does so for the rest. */
    void (*queued)(Work *work, const Queue *queue, bool follows_all);
    /* An edge of the graph. Those of graphs and events are all shown, and others only while `before` is pending. */
    void (*ordered)(const Work *before, const Work *after);
    void (*forgotten)(Work *work); /* Nothing names it any more. */
    void (*submitted)(void);       /* The calling thread has issued work, and may be kept waiting. */
    void (*started)(Work *work);
    void (*finished)(const Work *work);
    /* The calling thread is about to wait, and has waited: for a work, a queue or a set. The other two are NULL. */
    void (*awaits)(void);
    void (*awaited)(const Work *work, const Queue *queue, const QueueSet *set);
    /* A grid is about to start, and its blocks have ended. Its `owner` is the Work that the host issued; for a grid
     * that a kernel launched, that is the one of its first ancestor. */
    void (*launched)(Grid *grid, const Action *action);
    void (*landed)(Grid *grid);

    /* Work that a kernel issues, on the thread that runs that. The hooks after it get what it returns, and so does a
     * child grid's `tool`, as any other grid's gets its Work's. */
    void *(*spawned)(Grid *parent, const Action *action, bool in_tail);
    void (*children_ordered)(void *before, void *after);
    void (*child_started)(void *child, const Action *action);
    void (*child_finished)(void *child, const Action *action); /* And all that it issued in turn. */

    /* A region's life. Only what the program asks for is handed out. One that is exposed is shared with other
     * processes. */
    void (*allocated)(Region *region);
    void (*handed_out)(Region *region);
    void (*exposed)(Region *region);
    void (*released)(Region *region);
    /* A copy of this range, or for size 0 a free, was refused; and the thread has collected its last error. */
    void (*refused)(CUdeviceptr address, size_t size);
    void (*error_collected)(void);
    bool isolates_regions; /* See memory_alloc_apart. */
} Observer;

/* A tool sets it before the driver starts. */
extern Observer observer;

#define OBSERVE(hook, ...) (observer.hook ? observer.hook(__VA_ARGS__) : (void)0)

/* Called once, as the driver starts. Without a tool, it heeds HEDDLE_LOG=work. */
void observer_choose(void);
