#include "prof/report/estimate.h"

#include <math.h>

/* What the models do not list is taken to be as on an H100. */
#define MEMORY_EFFICIENCY 0.9
#define TENSOR_EFFICIENCY 0.65  /* Of mma, without the instructions of sm_90. */
#define L2_BYTES_A_CYCLE 24.0   /* For each multiprocessor of the GPU, */
#define PORT_BYTES_A_CYCLE 48.0 /* and the most that one of them can take. */
#define ATOMIC_CYCLES 1.4       /* For an update of a line of L2. */
#define DEPENDENT_CYCLES 2.5    /* From one instruction of a warp to its next. */
#define BARRIER_CYCLES 25.0
#define START_CYCLES 400.0 /* For which a warp holds its place while its block starts and ends. */
#define L1_HIT_CYCLES 35.0
#define OVERLAP 3.0 /* The bounds are combined by this norm: 1 would add them, and infinity take the largest. */

enum { REGISTER_UNIT = 8, SHARED_UNIT = 128, L2_SLICES = 64 };

static unsigned warps_of(const Batch *batch) { return (unsigned)divide_up(batch_threads(batch), WARP_SIZE); }

Occupancy estimate_occupancy(const Batch *batch, const GpuModel *model)
{
    unsigned warps = warps_of(batch), most_warps = model->threads / WARP_SIZE;
    uint64_t warp_registers = round_up(MAX(batch->registers, 1), REGISTER_UNIT) * WARP_SIZE;
    uint64_t shared_size = round_up((uint64_t)batch->shared_size + MODEL_RESERVED_SHARED, SHARED_UNIT);
    const struct {
        const char *name;
        uint64_t blocks;
    } limits[] = {
        {"warps", most_warps / warps},
        {"blocks", model->blocks},
        {"shared memory", ((uint64_t)model->shared_kib << 10) / shared_size},
        {"registers", MODEL_REGISTERS / MODEL_SCHEDULERS / warp_registers * MODEL_SCHEDULERS / warps},
    };
    size_t least = 0;
    for (size_t i = 1; i < COUNT_OF(limits); i++)
        if (limits[i].blocks < limits[least].blocks)
            least = i;
    unsigned blocks = (unsigned)limits[least].blocks;
    double resident = fmin(blocks, batch->blocks / batch->launches / model->multiprocessors);
    return (Occupancy){blocks, blocks * warps, (double)blocks * warps / most_warps, resident * warps / most_warps,
                       limits[least].name};
}

Peaks estimate_peaks(const GpuModel *model)
{
    double cycles = 1e6 * model->megahertz * model->multiprocessors;
    return (Peaks){2 * cycles * model->fp32_cores, 2 * cycles * model->fp64_cores, cycles * model->tensor};
}

static double miss_rate(const Sample *sample)
{
    return sample->sectors ? (double)sample->misses / (double)sample->sectors : 1;
}

/* Updates of one line wait for each other. */
static double atomic_cycles(const Batch *batch)
{
    double lines = ceil((double)batch->sample.atomic_footprint / LINE_SIZE);
    double words = ceil((double)batch->sample.atomic_footprint / BANK_SIZE);
    return ATOMIC_CYCLES * fmax(batch->counts.global_atomic_sectors / fmin(lines ?: L2_SLICES, L2_SLICES),
                                words ? batch->counts.atomic_updates / words : 0);
}

static double l1_cycles(const Counts *c)
{
    return c->cache_cycles + c->shared_load_wavefronts + c->shared_store_wavefronts + c->shared_atomic_wavefronts +
           c->shuffles;
}

/* The time of all warps if each had a multiprocessor to itself. A trip is quick only if all of its loads hit. */
static double waiting_cycles(const Batch *batch, const GpuModel *model)
{
    const Counts *c = &batch->counts;
    double misses = fmin(c->round_trips, c->global_load_sectors * miss_rate(&batch->sample));
    return batch->blocks * warps_of(batch) * START_CYCLES + l1_cycles(c) + c->instructions * DEPENDENT_CYCLES +
           c->barriers * BARRIER_CYCLES + c->round_trips * L1_HIT_CYCLES +
           misses * model->memory_nanoseconds * model->megahertz / 1e3;
}

void estimate_add(Estimate *estimate, const Batch *batch, const GpuModel *model)
{
    const Counts *c = &batch->counts;
    double blocks = batch->blocks / batch->launches, all = model->multiprocessors;
    double busy = blocks / ceil(blocks / all); /* The multiprocessor with the most blocks ends last. */
    double resident = warps_of(batch) * fmin(blocks, all * MAX(estimate_occupancy(batch, model).blocks, 1));
    double l2_bytes = SECTOR_SIZE * (counts_sectors(c) - c->global_load_sectors * (1 - miss_rate(&batch->sample)));
    double memory_bytes =
        batch->sample.footprint ? fmin(l2_bytes, (double)batch->sample.footprint * batch->launches) : l2_bytes;
    double hertz = 1e6 * model->megahertz;

    const double cycles[BOUND_LAUNCH] = {
        [BOUND_MEMORY] = memory_bytes / (MEMORY_EFFICIENCY * model_bytes_per_second(model)) * hertz,
        [BOUND_L2] = l2_bytes / fmin(all * L2_BYTES_A_CYCLE, busy * PORT_BYTES_A_CYCLE),
        [BOUND_L1] = l1_cycles(c) / busy,
        [BOUND_INSTRUCTIONS] =
            fmax(c->instructions / MODEL_SCHEDULERS, c->fp32_slots * WARP_SIZE / model->fp32_cores) / busy,
        [BOUND_FP64] = c->fp64_slots * WARP_SIZE / model->fp64_cores / busy,
        [BOUND_SPECIAL] = c->special_slots * WARP_SIZE / MODEL_SPECIAL_UNITS / busy,
        [BOUND_TENSOR] = c->tensor_work / (TENSOR_EFFICIENCY * model->tensor) / busy,
        [BOUND_ATOMICS] = atomic_cycles(batch),
        [BOUND_LATENCY] = waiting_cycles(batch, model) / resident,
    };
    double norm = 0, launching = batch->launches * model->launch_nanoseconds / 1e9;
    for (Bound bound = 0; bound < BOUND_LAUNCH; bound++) {
        norm += pow(cycles[bound], OVERLAP);
        estimate->bounds[bound] += cycles[bound] / hertz;
    }
    estimate->bounds[BOUND_LAUNCH] += launching;
    estimate->seconds += launching + pow(norm, 1 / OVERLAP) / hertz;
    estimate->memory_bytes += memory_bytes;
}

Bound estimate_bound(const Estimate *estimate)
{
    Bound largest = 0;
    for (Bound bound = 0; bound < BOUND_COUNT; bound++)
        if (estimate->bounds[bound] > estimate->bounds[largest])
            largest = bound;
    return largest;
}

const char *bound_name(Bound bound)
{
#define X(id, name) name,
    return (const char *const[]){BOUNDS(X)}[bound];
#undef X
}
