/* One call's work, as the C side hands it to a kernel or to the same code on the host. */
#pragma once
#include "libs/curand/states.h"

// clang-format off
#define ENGINES(X) X(xorwow) X(mrg32k3a) X(philox) X(mtgp32) X(mt19937) X(sobol32) X(sobol64)
/* `start` makes no output: it sets up the states of an engine that needs no tables for that. Poisson values come from a
 * histogram, or are computed. */
#define TASKS(X, engine) \
    X(engine, start) X(engine, bits) X(engine, uniform) X(engine, uniform_double) \
    X(engine, tabled_poisson) X(engine, poisson) \
    X(engine, normal) X(engine, normal_double) X(engine, log_normal) X(engine, log_normal_double)
// clang-format on

#define ENGINE_NAME(engine) ENGINE_##engine,
#define TASK_NAME(engine, task) TASK_##task,
typedef enum { ENGINES(ENGINE_NAME) ENGINE_COUNT } Engine;
typedef enum { TASKS(TASK_NAME, ) TASK_COUNT } Task;

typedef struct {
    void *output;
    /* A state for each lane. For Sobol, each dimension's direction vectors and then its
     * scrambling constant. */
    void *memory;
    Histogram *histogram;
    PoissonRange range; /* That the histogram must have. */
    uint64_t count;     /* Of values, in each dimension. */
    uint64_t position;  /* Of the first value in the sequence. */
    uint64_t seed;
    double mean, stddev;
    uint32_t lanes;   /* How many threads share a dimension; for Sobol a power of two above 1. */
    uint32_t threads; /* How many must run, over all dimensions. */
    uint32_t seeded;  /* Whether lanes differ by their seed, not by their subsequence. */
    uint32_t inverts; /* Whether a single word gives a Poisson value by inversion, not through a normal value. */
} Fill;

#ifdef __cplusplus
extern "C" {
#endif
void fill_on_host(Engine engine, Task task, const Fill *fill);
void tabulate_on_host(Histogram *histogram, PoissonRange range);
#ifdef __cplusplus
}
#endif
