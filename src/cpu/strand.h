/* What the workers run. A strand is one worker's part in one task, on a fiber, so that an item which waits can be set
 * aside while others run, and be taken up by any worker. */
#pragma once
#include "cpu/fiber.h"
#include "cpu/workers.h"

typedef struct Strand Strand;

/* A thread that runs strands. */
typedef struct {
    unsigned number; /* Below workers_count(). */
    /* Once `leave` is true the thread has other business, and hands back what it can. May be NULL. */
    bool (*leave)(void *argument);
    void *argument;
    Strand *running, *idle;
    unsigned turn;   /* Spreads its choices among the tasks. */
    bool start_more; /* Its last strand is waiting for an item that may not have begun. */
} Runner;

typedef enum { STRAND_FINISHED, STRAND_WAITS, STRAND_ESCAPED } StrandState;

struct Strand {
    Share share;
    Fiber fiber;
    Runner *runner;
    Task *task;
    void (*run)(Task *task, Share *share);
    void *scratch; /* For grids. It stays with the strand, which is never freed. */
    struct Slot *slot;
    StrandState state;
    uint64_t chunk, claimed_at;
    Strand *next;
};

static inline Strand *strand_of(Share *share) { return CONTAINER_OF(share, Strand, share); }

/* For the pool. */

void strands_add_task(Task *task);

/* Whether there is an item to begin or a strand to take up, and whether any task is not yet done. */
bool strands_available(void);
bool strands_busy(void);

/* Runs one strand until it finishes or waits. False if there was none. */
bool strands_run_one(Runner *runner);

/* From the pool. */

/* Sees to it that this many threads look for work, as far as there are any. */
void workers_call(uint64_t wanted);

/* The calling thread's, or NULL. Safe in a signal handler. */
Runner *workers_runner(void);

/* For a running strand. */

/* Lets strands run that were set aside, and with `start_more` also items that have not begun. False if there are
 * none. The strand may come back on another thread. */
bool strand_yield(Strand *strand, bool start_more);

/* Abandons what the strand is doing, and calls `instead` as if it were the task's `run`. */
_Noreturn void strand_escape(Strand *strand, void (*instead)(Task *task, Share *share));

/* Drops the task's items that no other strand has claimed. */
void strand_drop_rest(Strand *strand);
