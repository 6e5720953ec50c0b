/* The one dependency graph in which all work waits and runs. A stream is a chain in it, an event names one of its
 * nodes, and launching a graph adds a copy of that graph. Thread-safe. */
#pragma once
#include "cpu/grid.h"
#include "driver/action.h"

typedef struct Queue Queue;
typedef struct Edge Edge;
typedef struct Work Work;

/* Work in the legacy queue follows all earlier work in the blocking queues of its set, and the other way round. */
typedef enum { QUEUE_BLOCKING, QUEUE_NON_BLOCKING, QUEUE_LEGACY } QueueKind;

/* The queues of a context. Zero-initialise it. */
typedef struct {
    Queue *legacy;
    Work *gate; /* All new work follows it. Stored by issue_keep. */
    Link *busy;
    size_t busy_count;
} QueueSet;

struct Queue {
    QueueSet *set;
    QueueKind kind;
    uint64_t stream_id;
    Work *last; /* NULL once it is done. */
    Link busy;  /* In the set's list while there is a last work. */
    Work *milestone;
    size_t since_milestone;
    bool is_closed;
    void *tool; /* A tool's own record, which goes to `free` with the queue. */
};

struct Work {
    Action action;
    uint64_t stream_id;
    uint64_t time; /* When an ACTION_RECORD ran, in nanoseconds. */
    atomic_bool is_done;
    void *tool; /* A tool's own record of the work, which starts as NULL. */

    /* The queue's. */
    uint32_t uses;
    uint32_t waits; /* How much earlier work is not done, plus one while it is being issued. */
    Queue *queue;
    Edge *followers;
    Work *next;

    /* What the workers run. */
    union {
        Task task;
        Grid grid;
        Transfer transfer;
    };
};

/* NULL if memory ran out. */
Queue *queue_new(QueueSet *set, QueueKind kind, uint64_t stream_id);

/* The queue goes once its work is done. */
void queue_close(Queue *queue);

/* ---- Issuing: several pieces of work enter the graph at once, under its lock ---- */

typedef struct {
    Queue *queue;
    Work *ready;
    size_t count;
} Issue;

/* Sets aside what is needed for this much work and this many calls of issue_order, so that nothing later can fail.
 * `queue` is NULL for the driver's own work, which belongs to no stream. */
CUresult issue_begin(Issue *issue, Queue *queue, size_t works, size_t edges);

/* Takes over the action. The work cannot start before issue_commit; the pointer is good until issue_end. */
Work *issue_work(Issue *issue, const Action *action);
void issue_commit(Issue *issue, Work *work);

/* `before` may be NULL, or done. */
void issue_order(Work *before, Work *after);

/* Orders the work after what its queue holds, and after what the legacy rule adds. At most once for each issue. */
void issue_follow_queue(Issue *issue, Work *work);

/* The same, but after everything in the queue's set. */
void issue_follow_set(Issue *issue, Work *work);

/* Makes the work its queue's last. It must follow all other work of the issue. */
void issue_close_queue(Issue *issue, Work *work);

/* Stores a counted pointer to the work, and lets go of the one that was there. Either may be NULL. */
void issue_keep(Work **slot, Work *work);

/* Starts what is ready. Like a GPU's, a queue is finite: this waits if thousands of works are pending in it. */
void issue_end(Issue *issue);

/* ---- Waiting ---- */

/* Whether work issued now would have nothing to wait for. */
bool queue_is_idle(Queue *queue);

/* Whether queue_wait would return at once. */
bool queue_is_done(Queue *queue);

/* Each waits for what has been issued so far, and helps to run it. */
void queue_wait(Queue *queue);
void queue_wait_all(QueueSet *set);
void work_wait(Work *work);

/* A counted copy of a pointer that issue_keep stored. Both take NULL. */
Work *work_retain(Work *const *slot);
void work_release(Work *work);

/* For the code that runs work: marks it done, and starts what waited only for it. */
void work_finish(Work *work);
