/* A generator: its settings, its place in the sequence, and the running of its work on the device or the host. */
#pragma once
#include "libs/common/library.h"
#include "libs/curand/fill.h"

#include <curand.h>

typedef struct {
    curandRngType_t type;
    Engine engine;
    bool scrambled;
} Kind;

/* Of the device, or for a host generator of the host. */
typedef struct {
    void *start;
    size_t size;
} Memory;

typedef struct curandGenerator_st {
    const Kind *kind;
    CUcontext context; /* NULL in a host generator. */
    CUstream stream;
    curandOrdering_t ordering;
    uint64_t seed, offset;
    unsigned dimensions;

    bool started; /* Cleared by a change of the settings; until it is set, the fields below are stale. */
    uint64_t position;
    Memory memory, histogram; /* As in Fill. */
} Generator;

static inline bool is_quasi(const Generator *g) { return g->kind->engine >= ENGINE_sobol32; }
static inline bool is_twister(const Generator *g)
{
    return g->kind->engine == ENGINE_mtgp32 || g->kind->engine == ENGINE_mt19937;
}
static inline bool comes_in_pairs(const Generator *g, Task task)
{
    return g->kind->engine <= ENGINE_mrg32k3a && task >= TASK_normal;
}

/* Starts the generator if need be, and writes `count` values, which the caller has checked to suit the task. For
 * Poisson values the task is TASK_poisson, whichever way they are made. */
curandStatus_t generator_fill(Generator *g, Task task, void *output, size_t count, double mean, double stddev);

void generator_free(Generator *g);
