/* The pool of threads that runs grids, copies and library calls. There is one for the process, and it starts with the
 * first task. Every function may be called from any thread. */
#pragma once
#include "base/base.h"

typedef struct Task Task;

/* The items of a task that one worker has claimed and not yet begun. */
typedef struct {
    uint64_t next, end;
} Share;

/* `count` items of work, which begin in index order. Tasks that are submitted together run together. */
struct Task {
    uint64_t count; /* May be 0. */
    /* Called on any number of workers at once, on a large stack and in the default floating-point environment. Loops
     * on share_next until that is false. */
    void (*run)(Task *task, Share *share);
    /* Called once, after the last item, and never from within workers_submit. It runs on a worker or on a thread in
     * workers_wait, so it must not block for long. It may submit tasks, and free or submit this one. */
    void (*done)(Task *task);
    /* For items that wait, and otherwise 0: each is claimed alone, and this many may be set aside unfinished. */
    _Atomic uint32_t resident;
    Task *later; /* The pool's. */
};

bool share_claim(Share *share);

static inline bool share_next(Share *share, uint64_t *item)
{
    if (share->next == share->end && !share_claim(share))
        return false;
    *item = share->next++;
    return true;
}

/* HEDDLE_THREADS, or else as many as the affinity mask and the container's quota allow. Starts nothing. */
unsigned workers_count(void);

/* Makes one the default, if the workers have not been counted yet. */
void workers_prefer_one(void);

/* Never blocks and never fails; the caller may hold locks that `done` takes. */
void workers_submit(Task *task);

/* Returns once `ready(argument)` is true, and runs tasks meanwhile. The caller holds no lock that a `done` takes.
 * `ready` is called very often: it should be one atomic load. */
void workers_wait(bool (*ready)(void *argument), void *argument);

/* To be called after whatever makes a `ready` true. It costs a fence unless a thread sleeps in workers_wait. */
void workers_notify(void);

/* Submits the task, whose `done` is ignored, and waits for it. */
void workers_run(Task *task);

/* Whether this process is a forked child of one whose pool had started. No task will run in it. */
bool workers_lost(void);
