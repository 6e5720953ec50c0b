#include "libs/curand/generator.h"

#include "libs/common/kernels.h"
#include "libs/curand/directions.h"

#include <stdlib.h>
#include <string.h>

EMBED_KERNELS(fill);

enum {
    BLOCK = 64,
    MOST_THREADS = 1 << 18, /* Enough for any GPU, where the order of the output leaves the choice. */
    VALUES_PER_LANE = 64,   /* Pays for finding a lane's first Sobol point. */
};

static uint32_t count_lanes(const Generator *g, uint64_t count)
{
    if (g->kind->engine == ENGINE_philox)
        return PHILOX_LANES;
    if (!is_quasi(g))
        return g->kind->engine == ENGINE_mrg32k3a && g->ordering != CURAND_ORDERING_PSEUDO_LEGACY ? 81920 : 4096;
    if (!g->context)
        return 2;
    uint32_t lanes = BLOCK;
    while (lanes < count / VALUES_PER_LANE && lanes * g->dimensions < MOST_THREADS)
        lanes *= 2;
    return lanes;
}

static CUresult launch(const Generator *g, Task task, Fill *fill)
{
#define KERNEL_NAME(engine, task) "curand_" #engine "_" #task,
#define ROW(engine) {TASKS(KERNEL_NAME, engine)},
    static const char *const names[ENGINE_COUNT][TASK_COUNT] = {ENGINES(ROW)};
    Launch shape = {{(unsigned)divide_up(fill->threads, BLOCK)}, {BLOCK}, .stream = g->stream};
    return kernel_launch(&fill_kernels, shape, fill, "%s", names[g->kind->engine][task]);
}

static curandStatus_t run(const Generator *g, Task task, Fill fill)
{
    fill.memory = g->memory;
    fill.position = g->position;
    /* A stand-in must not repeat the stream that its engine gives under its own name. */
    fill.seed = g->kind->stands_for ? g->seed ^ (uint64_t)g->kind->type << 56 : g->seed;
    fill.lanes = count_lanes(g, fill.count);
    /* Lanes past the count have nothing to do. */
    fill.threads =
        is_quasi(g) || task == TASK_start ? fill.lanes * g->dimensions : (uint32_t)MIN(fill.lanes, fill.count);
    fill.seeded = g->ordering == CURAND_ORDERING_PSEUDO_SEEDED;
    if (!g->context) {
        fill_on_host(g->kind->engine, task, &fill);
        return CURAND_STATUS_SUCCESS;
    }
    return launch(g, task, &fill) == CUDA_SUCCESS ? CURAND_STATUS_SUCCESS : CURAND_STATUS_LAUNCH_FAILURE;
}

static void release(Generator *g)
{
    if (!g->context)
        free(g->memory);
    else if (g->memory)
        cuMemFree((CUdeviceptr)g->memory);
    g->memory = NULL;
    g->memory_size = 0;
}

static bool reserve(Generator *g, size_t size)
{
    if (size <= g->memory_size)
        return true;
    release(g);
    CUdeviceptr address;
    if (!g->context)
        g->memory = malloc(size);
    else if (cuMemAlloc(&address, size) == CUDA_SUCCESS)
        g->memory = (void *)address;
    g->memory_size = g->memory ? size : 0;
    return g->memory;
}

static curandStatus_t load_directions(Generator *g)
{
    unsigned bits = g->kind->engine == ENGINE_sobol64 ? 64 : 32;
    size_t word = bits / 8, row = (bits + 1) * word, size = g->dimensions * row;
    /* The rows do not depend on how many there are. */
    if (size <= g->memory_size)
        return CURAND_STATUS_SUCCESS;
    const Directions *table = directions_get(bits, g->kind->scrambled);
    char *rows = table ? malloc(size) : NULL;
    if (!rows || !reserve(g, size)) {
        free(rows);
        return CURAND_STATUS_ALLOCATION_FAILED;
    }
    for (size_t d = 0; d < g->dimensions; d++) {
        memcpy(rows + d * row, (char *)table->vectors + d * bits * word, bits * word);
        memcpy(rows + d * row + bits * word, (char *)table->constants + d * word, word);
    }
    bool copied = g->context ? cuMemcpyHtoDAsync((CUdeviceptr)g->memory, rows, size, g->stream) == CUDA_SUCCESS
                             : memcpy(g->memory, rows, size) != NULL;
    free(rows);
    if (!copied)
        release(g);
    return copied ? CURAND_STATUS_SUCCESS : CURAND_STATUS_INITIALIZATION_FAILED;
}

static curandStatus_t start(Generator *g)
{
    if (g->started)
        return CURAND_STATUS_SUCCESS;
    curandStatus_t status = CURAND_STATUS_SUCCESS;
    g->position = g->offset;
    if (is_quasi(g))
        status = load_directions(g);
    else if (!reserve(g, count_lanes(g, 0) * (g->kind->engine == ENGINE_philox ? sizeof(uint64_t) : STATE_SIZE)))
        status = CURAND_STATUS_ALLOCATION_FAILED;
    else
        status = run(g, TASK_start, (Fill){0});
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
    count /= g->dimensions;
    curandStatus_t status = start(g);
    if (status == CURAND_STATUS_SUCCESS && count)
        status = run(g, task, (Fill){.output = output, .count = count, .mean = mean, .stddev = stddev});
    if (status == CURAND_STATUS_SUCCESS)
        g->position += comes_in_pairs(g, task) ? count / 2 : count;
    leave(g);
    return status;
}

void generator_free(Generator *g)
{
    if (enter(g)) {
        release(g);
        leave(g);
    }
    free(g);
}
