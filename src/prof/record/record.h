/* The profiler inside a program. It is part of libcuda, and writes the records of prof/records.h. */
#pragma once
#include "cpu/station.h"
#include "driver/action.h"
#include "prof/records.h"

/* ---- cpu.c ---- */

/* Watches the CPU device. The journal is open. */
void prof_start(void);

/* ---- gpu.c ---- */

/* What should stand for an entry point of NVIDIA's driver: a function that times it, or NULL to leave it. */
void *prof_wrap(const char *symbol, void *theirs);

/* ---- nvtx.c ---- */

/* Fills in a program's table of NVTX handlers. False if the profiler is not the tool at work. */
bool prof_take_nvtx(const void *(*get_table)(uint32_t id));

/* ---- timeline.c. Thread-safe. ---- */

/* Opens the journal, if that has not been done. NVTX may be used before CUDA is. */
bool timeline_open(void);

/* These give the one record for a name, or NULL if there is no room. Beyond some thousands of names that are no
 * kernel's, the rest share one. */
ActivityRecord *timeline_activity(ActivityKind kind, const char *name);
ActivityRecord *timeline_kernel_activity(ActivityKind kind, const char *symbol);
ActivityRecord *timeline_copy_activity(bool from_host, bool to_host);

/* Adds to the activity's sums, and to the timeline while that has room. The activity may be NULL. */
void timeline_add(ActivityRecord *activity, SpanRecord span);

/* The same for what the calling thread has done from `start` until now. */
void timeline_add_own(ActivityRecord *activity, uint64_t start);

/* ---- launches.c: counting on the CPU device ---- */

/* A grid from its start to its end, which Grid's `tool` points to. */
typedef struct {
    ActivityRecord *activity;
    uint64_t start;
    struct Launches *launches; /* What it is counted with; NULL if there is no room. */
    bool is_sampled;
} Flight;

/* Both take a grid that has a Flight. */
void launches_begin(Grid *grid, const Launch *launch);
void launches_end(Grid *grid);

/* For the watcher. */
void launches_begin_block(Station *station);
void launches_end_block(Station *station);

/* ---- registers.c ---- */

typedef struct PtxFunction PtxFunction;

/* About how many registers NVIDIA's assembler would give each thread. */
uint32_t guess_registers(const PtxFunction *kernel);
