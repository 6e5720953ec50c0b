/* What the profiler writes to a process's journal (record/), and the command reads (report/). */
#pragma once
#include "abi/probes.h"
#include "tool/journal.h"

/* The command sets this for the program if kernels are to run without counting. */
#define NO_COUNTERS_VARIABLE "HEDDLE_TOOL_NO_COUNTERS"

enum { RECORD_GPU = RECORD_OF_TOOL, RECORD_ACTIVITY, RECORD_SPAN, RECORD_LAUNCHES, RECORD_BACKLOG };

/* RECORD_GPU: the process ran on one. */
typedef struct {
    char name[256];
} GpuRecord;

/* RECORD_BACKLOG: the launches on the CPU device that have been issued, and have not ended. */
typedef struct {
    _Atomic uint64_t launches;
} BacklogRecord;

/* ---- The timeline ---- */

/* The enumerator, its name in reports, and whether it happens in a stream rather than on a host thread. */
// clang-format off
#define ACTIVITY_KINDS(X)                \
    X(KERNEL, "kernel", true)            \
    X(COPY, "copy", true)                \
    X(FILL, "fill", true)                \
    X(LIBRARY, "library", true)          \
    X(GRAPH, "graph", true)              \
    X(HOST, "host-function", true)       \
    X(COMPILATION, "compilation", false) \
    X(RANGE, "nvtx", false)
// clang-format on

#define X(id, name, in_stream) ACTIVITY_##id,
typedef enum { ACTIVITY_KINDS(X) ACTIVITY_KIND_COUNT } ActivityKind;
#undef X

/* RECORD_ACTIVITY: all that happened under one name. Its sums go on after the timeline is full. */
typedef struct {
    Ref name;
    Ref kernel; /* A KernelRecord, if it has to do with one. Then that has the name. */
    uint32_t kind;
    _Atomic uint32_t spans;
    _Atomic uint64_t count, nanoseconds, bytes;
} ActivityRecord;

/* RECORD_SPAN: one time that it happened. */
typedef struct {
    Ref activity;
    uint32_t in_default_stream;
    uint64_t track;      /* The id of the stream or of the thread. */
    uint64_t start, end; /* Of CLOCK_MONOTONIC. */
    uint64_t bytes;
} SpanRecord;

/* ---- Counters ---- */

/* One request. A lane's address is the base and its offset. */
typedef struct {
    uint64_t base;
    uint32_t lanes;
    int32_t offsets[WARP_SIZE];
} Pattern;

/* What a probe has counted. */
typedef struct {
    uint64_t warps, lanes;
    uint64_t cost;       /* A request's sectors or wavefronts; for a run, 1 if its branch diverged. */
    uint64_t least;      /* The cost if the same lanes made the best pattern. */
    uint64_t lines;      /* Of global memory. */
    uint64_t lost_lanes; /* Those that are in none of the other sums, as there was no room to match them. */
    uint32_t worst_excess;
    Pattern worst;
} Totals;

/* What following a few blocks of one launch through a cache showed. */
typedef struct {
    uint64_t sectors, misses;             /* Of loads, in a multiprocessor's cache. */
    uint64_t footprint, atomic_footprint; /* In bytes: what the launch reads and writes, and what its atomics touch. */
} Sample;

/* RECORD_LAUNCHES: those of a kernel that have one shape of block, and grids within a factor of two. */
typedef struct {
    Ref activity, sites;
    uint32_t ntid[3];
    uint32_t shared_size; /* Static and dynamic. */
    uint32_t registers;   /* A guess. */
    uint32_t probe_count;
    uint64_t launches, blocks; /* Of those that have ended. */
    Sample sample;
    Totals totals[];
} LaunchesRecord;
