/* Happens-before among the threads of kernels.
 *
 * Each thread has a time, which rises when it synchronises. Barriers of a whole block or warp, which are nearly all,
 * need no more than one time for each: what was done before it precedes what is done after. All other order is
 * Knowledge, which has a time for any block, warp or thread, and passes through flags in memory and through partial
 * barriers.
 *
 * A run is a stretch of TIMES_IN_RUN times of one block. Runs are numbered as they begin, and a Cell names an access by
 * its run. Only the latest million are remembered; an access of an older one counts as ordered. */
#pragma once
#include "check/probe.h"

typedef struct {
    _Atomic uint32_t number;
    uint32_t block; /* The number of the block's first run. */
    uint32_t time;  /* At which it began. */
    Epoch epoch;
    Ref kernel, stack;
    uint32_t stream;
    uint32_t x;
    uint16_t y, z, width, height; /* The block's index and shape. */
} Run;

bool runs_start(void);

/* The number that the next run will have. */
uint32_t runs_next(void);

/* NULL if it has been forgotten. */
const Run *run_of(Cell cell);
Party run_party(const Run *run, Cell cell);

bool order_begin_block(Probe *probe);

/* Whether the cell's access precedes one that the thread makes now. */
bool order_precedes(const Probe *probe, uint32_t thread, Cell cell, bool is_cached);

/* A new reference to all that precedes the thread's next access. */
Knowledge *order_snapshot(Probe *probe, uint32_t thread);

/* ---- Flags: a fence and a strong write hand on, and a strong read takes over ---- */

void order_fence(Probe *probe, uint32_t thread, Scope scope);
void order_release(Probe *probe, uint32_t thread, uintptr_t address, Access access, bool is_shared);

/* An atomic store with no fence still follows what its block read before the last barrier. Thrust's algorithms that
 * work in place count on that. */
void order_release_reads(Probe *probe, uint32_t thread, uintptr_t address);

void order_acquire(Probe *probe, uint32_t thread, uintptr_t address, Access access, bool is_shared);

/* ---- Meetings ---- */

/* `is_whole` if no lane of the warp is left out. */
void order_sync_lanes(Probe *probe, uint32_t warp, uint32_t lanes, bool is_whole);

/* A shuffle or a vote is no barrier for memory. But what the lanes have read is read, and a lane that has taken a lock
 * may tell the others so. */
void order_exchange(Probe *probe, uint32_t warp, uint32_t lanes, bool is_whole);

/* Of a barrier for part of the block. */
void order_arrive(Probe *probe, BarrierState *barrier, uint32_t warp, uint32_t lanes);
void order_pass(Probe *probe, const BarrierState *barrier, uint32_t warp);

void order_sync_block(Probe *probe, uint32_t live_threads);
