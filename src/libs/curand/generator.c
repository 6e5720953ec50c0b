#include "libs/curand/generator.h"

#include "libs/common/kernels.h"
#include "libs/curand/directions.h"
#include "libs/curand/histogram.h"
#include "libs/curand/twisters.h"

#include <stdlib.h>
#include <string.h>

EMBED_KERNELS(fill);

enum {
    BLOCK = 64,
    MOST_THREADS = 1 << 18, /* Enough for any GPU, where the order of the output leaves the choice. */
    VALUES_PER_LANE = 64,   /* Pays for finding a lane's first Sobol point. */
    MOST_TABLED = 2000,     /* Means of Poisson's distribution. */
    MOST_INVERTED = 8000,
};

/* ---- Memory ---- */

static void release(const Generator *g, Memory *memory)
{
    if (!g->context)
        free(memory->start);
    else if (memory->start)
        cuMemFree((CUdeviceptr)memory->start);
    *memory = (Memory){0};
}

static bool reserve(const Generator *g, Memory *memory, size_t size)
{
    if (size <= memory->size)
        return true;
    release(g, memory);
    CUdeviceptr address;
    if (!g->context)
        memory->start = malloc(size);
    else if (cuMemAlloc(&address, size) == CUDA_SUCCESS)
        memory->start = (void *)address;
    memory->size = memory->start ? size : 0;
    return memory->start;
}

/* Makes `bytes`, which are from malloc or NULL, the generator's memory. The wait refuses capture, as a graph would
 * outlive them. */
static curandStatus_t hand_over(Generator *g, void *bytes, size_t size)
{
    if (bytes && !g->context) {
        release(g, &g->memory);
        g->memory = (Memory){bytes, size};
        return CURAND_STATUS_SUCCESS;
    }
    curandStatus_t status = CURAND_STATUS_SUCCESS;
    if (!bytes || !reserve(g, &g->memory, size)) {
        status = CURAND_STATUS_ALLOCATION_FAILED;
    } else if (cuMemcpyHtoDAsync((CUdeviceptr)g->memory.start, bytes, size, g->stream) != CUDA_SUCCESS ||
               cuStreamSynchronize(g->stream) != CUDA_SUCCESS) {
        release(g, &g->memory);
        status = CURAND_STATUS_INITIALIZATION_FAILED;
    }
    free(bytes);
    return status;
}

/* ---- Running ---- */

static uint32_t count_sobol_lanes(const Generator *g, uint64_t count)
{
    if (!g->context)
        return 2;
    uint32_t lanes = BLOCK;
    while (lanes < count / VALUES_PER_LANE && lanes * g->dimensions < MOST_THREADS)
        lanes *= 2;
    return lanes;
}

static uint32_t count_lanes(const Generator *g, uint64_t count)
{
    bool legacy = g->ordering == CURAND_ORDERING_PSEUDO_LEGACY;
    switch (g->kind->engine) {
    case ENGINE_xorwow: return XORWOW_LANES;
    case ENGINE_mrg32k3a: return legacy ? 4096 : 81920;
    case ENGINE_philox: return PHILOX_LANES;
    case ENGINE_mtgp32: return MTGP32_ROUND * (legacy ? 64 : MTGP32_SEQUENCES);
    case ENGINE_mt19937: return MT19937_LANES;
    default: return count_sobol_lanes(g, count);
    }
}

static curandStatus_t launch(const Generator *g, const char *name, uint32_t block, const Fill *fill)
{
    Launch shape = {{(unsigned)divide_up(fill->threads, block)}, {block}, .stream = g->stream};
    return kernel_launch(&fill_kernels, shape, fill, "curand_%s", name) == CUDA_SUCCESS ? CURAND_STATUS_SUCCESS
                                                                                        : CURAND_STATUS_LAUNCH_FAILURE;
}

static curandStatus_t run(const Generator *g, Task task, Fill fill)
{
#define KERNEL_NAME(engine, task) #engine "_" #task,
#define ROW(engine) {TASKS(KERNEL_NAME, engine)},
    static const char *const names[ENGINE_COUNT][TASK_COUNT] = {ENGINES(ROW)};
    Engine engine = g->kind->engine;
    fill.memory = g->memory.start;
    fill.position = g->position;
    fill.seed = g->seed;
    fill.lanes = count_lanes(g, fill.count);
    /* In the engines that deal single values, lanes past the count have nothing to do. */
    fill.threads = engine > ENGINE_philox || task == TASK_start ? fill.lanes * g->dimensions
                                                                : (uint32_t)MIN(fill.lanes, fill.count);
    fill.seeded = g->ordering == CURAND_ORDERING_PSEUDO_SEEDED;
    if (g->context)
        return launch(g, names[engine][task], engine == ENGINE_mtgp32 ? MTGP32_ROUND : BLOCK, &fill);
    fill_on_host(engine, task, &fill);
    return CURAND_STATUS_SUCCESS;
}

/* Poisson values come from a histogram while their mean is below this. */
static double tabled_below(const Generator *g)
{
    switch (g->kind->engine) {
    case ENGINE_mtgp32: return 32;
    case ENGINE_sobol32: return 10;
    case ENGINE_sobol64: return 0;
    default: return MOST_TABLED;
    }
}

/* The histogram is made in stream order, so that a graph may hold calls with several means. */
static curandStatus_t run_poisson(const Generator *g, Fill fill)
{
    fill.inverts = fill.mean <= MOST_INVERTED && g->kind->engine != ENGINE_mt19937;
    if (fill.mean >= tabled_below(g))
        return run(g, TASK_poisson, fill);
    fill.histogram = g->histogram.start;
    fill.range = poisson_range(fill.mean);
    fill.threads = 1;
    if (!g->context)
        tabulate_on_host(fill.histogram, fill.range);
    else if (launch(g, "tabulate", 1, &fill) != CURAND_STATUS_SUCCESS)
        return CURAND_STATUS_LAUNCH_FAILURE;
    return run(g, TASK_tabled_poisson, fill);
}

/* ---- Starting ---- */

static curandStatus_t load_directions(Generator *g)
{
    unsigned bits = g->kind->engine == ENGINE_sobol64 ? 64 : 32;
    size_t word = bits / 8, row = (bits + 1) * word, size = g->dimensions * row;
    /* The rows do not depend on how many there are. */
    if (size <= g->memory.size)
        return CURAND_STATUS_SUCCESS;
    const Directions *table = directions_get(bits, g->kind->scrambled);
    char *rows = table ? malloc(size) : NULL;
    for (size_t d = 0; rows && d < g->dimensions; d++) {
        memcpy(rows + d * row, (char *)table->vectors + d * bits * word, bits * word);
        memcpy(rows + d * row + bits * word, (char *)table->constants + d * word, word);
    }
    return hand_over(g, rows, size);
}

static curandStatus_t seed_twister(Generator *g)
{
    bool is_mtgp32 = g->kind->engine == ENGINE_mtgp32;
    size_t size = is_mtgp32 ? MTGP32_SEQUENCES * sizeof(Mtgp32) : MT19937_LANES / MT19937_GROUP * sizeof(Mt19937);
    void *states = malloc(size);
    if (states && is_mtgp32) {
        mtgp32_seed(states, g->seed);
    } else if (states && !mt19937_seed(states, (uint32_t)g->seed)) {
        free(states);
        states = NULL;
    }
    return hand_over(g, states, size);
}

static curandStatus_t seed_lanes(Generator *g)
{
    size_t size = count_lanes(g, 0) * (g->kind->engine == ENGINE_philox ? sizeof(uint64_t) : STATE_SIZE);
    return reserve(g, &g->memory, size) ? run(g, TASK_start, (Fill){0}) : CURAND_STATUS_ALLOCATION_FAILED;
}

/* Every generator gets one, since a call that is being captured cannot allocate. */
static bool reserve_histogram(Generator *g)
{
    if (g->histogram.start)
        return true;
    /* Rounding can make a smaller mean's range longer by a value at each end. */
    if (!reserve(g, &g->histogram, histogram_size(poisson_range(MOST_TABLED).length + 2)))
        return false;
    if (!g->context)
        return memset(g->histogram.start, 0, sizeof(Histogram));
    return cuMemsetD8Async((CUdeviceptr)g->histogram.start, 0, sizeof(Histogram), g->stream) == CUDA_SUCCESS;
}

static curandStatus_t start(Generator *g)
{
    if (g->started)
        return CURAND_STATUS_SUCCESS;
    if (!reserve_histogram(g))
        return CURAND_STATUS_ALLOCATION_FAILED;
    g->position = g->offset;
    curandStatus_t status = is_quasi(g) ? load_directions(g) : is_twister(g) ? seed_twister(g) : seed_lanes(g);
    g->started = status == CURAND_STATUS_SUCCESS;
    return status;
}

/* A device generator works in the context that it was made in, from any thread. */
static bool enter(const Generator *g) { return !g->context || cuCtxPushCurrent(g->context) == CUDA_SUCCESS; }

static void leave(const Generator *g)
{
    CUcontext left;
    if (g->context)
        cuCtxPopCurrent(&left);
}

curandStatus_t generator_fill(Generator *g, Task task, void *output, size_t count, double mean, double stddev)
{
    if (!enter(g))
        return CURAND_STATUS_INITIALIZATION_FAILED;
    Fill fill = {.output = output, .count = count / g->dimensions, .mean = mean, .stddev = stddev};
    curandStatus_t status = start(g);
    if (status == CURAND_STATUS_SUCCESS && fill.count)
        status = task == TASK_poisson ? run_poisson(g, fill) : run(g, task, fill);
    if (status == CURAND_STATUS_SUCCESS)
        g->position += comes_in_pairs(g, task) ? fill.count / 2 : fill.count;
    leave(g);
    return status;
}

void generator_free(Generator *g)
{
    if (enter(g)) {
        release(g, &g->memory);
        release(g, &g->histogram);
        leave(g);
    }
    free(g);
}
