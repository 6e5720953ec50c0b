/* How a kernel counts for the profiler. Each run of instructions without a branch has a probe, and so has each access
 * to global or shared memory. The kernel's sites (abi/sites.h) say what their counts stand for.
 *
 * A request is one warp's access. Its cost depends only on its pattern, which is the active lanes and their offsets
 * from a base, and on its phase, which is the lowest bits of that base. Most accesses keep one pattern, so the vector
 * form compares it with the probe's and counts the phase; only a new pattern calls the profiler. */
#pragma once
#include "abi/launch.h"
#include "abi/markers.h"

enum { SECTOR_SIZE = 32, LINE_SIZE = 128, BANKS = 32, BANK_SIZE = 4 };

/* The counts of a run. */
enum { RUN_WARPS, RUN_IDLE_LANES, RUN_DIVERGED };

typedef struct {
    uint64_t key;                 /* The active lanes, under a number for how the offsets are compared; or 0. */
    uint64_t counts[SECTOR_SIZE]; /* For an access, by phase. */
    int32_t offsets[WARP_SIZE];
} Probe;

/* What Block's `tool` points to. */
typedef struct Probes Probes;
struct Probes {
    void (*count_pattern)(Probes *probes, uint32_t probe, uint64_t key, uint64_t base, const int32_t *offsets);
    /* For code that runs one thread at a time. `value` is an address, or whether a run ends in a taken branch. */
    void (*count_thread)(Probes *probes, const Thread *thread, uint32_t probe, uint64_t value);
    Probe items[];
};

/* The bits of a base that are its phase. In shared memory, whole words only turn the banks round. */
static inline uint32_t phase_bits(Space space, uint32_t size)
{
    return ((space == SPACE_SHARED ? BANK_SIZE : SECTOR_SIZE) - 1) & -size;
}

/* A Site's `detail`. An instruction's site names the part of a multiprocessor that it needs, and has the probe of its
 * run. One that touches global or shared memory is followed by a site for each request that it makes. */
typedef enum {
    USES_CORE,
    USES_FP16,
    USES_FP32,
    USES_FP64,
    USES_SPECIAL,
    USES_TENSOR, /* Its `size` is the bits of a factor's element. */
    USES_SHUFFLE,
    USES_LOCAL,
    USES_TEXTURE,
    USES_ROUND_TRIP, /* It reads global memory, and cannot do so along with the earlier loads of its run. */
    USES_BACK_EDGE,  /* It branches to an earlier instruction. */
    REQUEST_PLAIN,
    REQUEST_ROWS, /* Of ldmatrix and stmatrix. */
    REQUEST_FLOAT_ATOMIC,
} SiteUse;
