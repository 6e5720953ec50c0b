/* How launches would fare on a GPU. docs/prof.md gives the method and its errors. */
#pragma once
#include "cpu/model.h"
#include "prof/report/counts.h"

/* Launches of one shape. */
typedef struct {
    uint32_t ntid[3], shared_size, registers;
    double launches, blocks;
    Sample sample;
    Counts counts;
} Batch;

static inline uint32_t batch_threads(const Batch *batch) { return batch->ntid[0] * batch->ntid[1] * batch->ntid[2]; }

typedef struct {
    unsigned blocks, warps; /* That a multiprocessor holds at once. 0 if a block does not fit. */
    double share;           /* Of the warps that it could hold. */
    double achieved;        /* The same, given the size of the grid. */
    const char *limit;      /* "warps", "blocks", "registers" or "shared memory". */
} Occupancy;

Occupancy estimate_occupancy(const Batch *batch, const GpuModel *model);

/* What can bound a kernel, and its name in reports. */
// clang-format off
#define BOUNDS(X)                               \
    X(MEMORY, "memory bandwidth")               \
    X(L2, "L2 bandwidth")                       \
    X(L1, "L1 and shared memory")               \
    X(INSTRUCTIONS, "instruction issue")        \
    X(FP64, "double precision")                 \
    X(SPECIAL, "special functions")             \
    X(TENSOR, "tensor cores")                   \
    X(ATOMICS, "atomics")                       \
    X(LATENCY, "latency")                       \
    X(LAUNCH, "launch overhead")
// clang-format on

#define X(id, name) BOUND_##id,
typedef enum { BOUNDS(X) BOUND_COUNT } Bound;
#undef X

typedef struct {
    double seconds;
    double bounds[BOUND_COUNT]; /* The seconds that each would take alone. */
    double memory_bytes;        /* To and from the GPU's memory, past its caches. */
} Estimate;

/* Adds the batch's part. */
void estimate_add(Estimate *estimate, const Batch *batch, const GpuModel *model);

Bound estimate_bound(const Estimate *estimate);
const char *bound_name(Bound bound);

/* The peak operations a second. */
typedef struct {
    double fp32, fp64, tensor;
} Peaks;

Peaks estimate_peaks(const GpuModel *model);
