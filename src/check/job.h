/* The order among pieces of work: kernels, copies and library calls, whether from streams, graphs or other kernels. It
 * is the order that the program asked for, not the one in which they ran. Thread-safe.
 *
 * Jobs that follow one another form a chain, and a vector clock has a time for each chain. A job takes the first chain
 * whose last job it follows, so there are only as many as run side by side.
 *
 * The host has one clock, since the locks between its threads cannot be seen: what any of them has waited for precedes
 * what any of them issues later. */
#pragma once
#include "check/findings.h"
#include "check/knowledge.h"
#include "driver/observer.h"

enum { CHAINS = 64 }; /* Beyond this many, jobs share chains, which only adds order. */

typedef struct {
    _Atomic uint32_t times[CHAINS];
} Clock;

/* Names a job. Times count from 1. */
typedef struct {
    uint32_t chain, time;
} Epoch;

typedef struct Job Job;
struct Job {
    Clock clock; /* The jobs that precede it; once it has finished, itself and its children too. */
    Epoch epoch; /* From its start on. */
    Party party; /* How reports name it. */

    /* Of a kernel. */
    const Action *action;
    uint32_t first_run;   /* No earlier run of a block is one of its own. */
    Knowledge *inherited; /* Of a child: what the thread that launched it knew. */
    _Atomic bool is_stalled;
    _Atomic uint32_t wrong_accesses;

    /* job.c's. */
    Job *parent;
    Clock offspring;
    VECTOR(Job *) followers;
    bool has_finished, follows_parent;
};

static inline bool epoch_equals(Epoch a, Epoch b) { return a.chain == b.chain && a.time == b.time; }
static inline bool clock_has(const Clock *clock, Epoch epoch) { return clock->times[epoch.chain] >= epoch.time; }

extern Clock host_clock;

/* ---- The observer's hooks ---- */

void job_issued(Work *work, QueueKind kind);
void job_queued(Work *work, const Queue *queue, bool follows_all);
void job_ordered(Job *before, Job *after);
void job_awaits(void);
void job_awaited(const Work *work, const Queue *queue, const QueueSet *set);
void job_free(Job *job);

/* A job that a kernel issues. It takes over `inherited`. */
Job *job_spawn(Job *parent, const Action *action, Knowledge *inherited, bool follows_parent);

void job_start(Job *job, const Action *action);
void job_finish(Job *job, const Action *action, Queue *queue);

/* ---- Order that a kernel makes through flags in memory ---- */

/* The job has seen a flag that another has set. If `from` is NULL, that may be any that has finished, or the host. */
void job_hears(Job *job, const Epoch *from);

/* The job has set a flag that the host or another stream may wait for. */
void job_tells_host(const Job *job);

/* ---- What is running ---- */

/* A kernel that waits for something outside itself. */
void job_stall(Job *job);

/* Waits until all work has finished, unless some of it may be waiting for the host. */
void jobs_catch_up(void);

bool jobs_are_idle(void);

/* How many of the host's threads are waiting, if nothing but kernels is running; otherwise 0. */
unsigned jobs_count_waiters(void);
