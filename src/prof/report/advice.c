/* What is wrong with a kernel, and what to do about it. A problem's cost is what the estimate loses without it. */
#include "prof/report/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SEVERE 1.9      /* An access that costs this many times its least is a problem whatever it saves, */
#define NOTICEABLE 0.05 /* and anything else once it saves this share of the kernel's time. */
#define IDLE_SHARE 0.2  /* Of a kernel's instructions, from which divergence is a problem. */
#define LONG_LAUNCH 4   /* Times the overhead of a launch. A shorter one has no use for more threads. */

enum { MANY_LAUNCHES = 100, LARGEST_STRUCT = 64 };

typedef struct {
    Profile *profile;
    const Kernel *kernel;
} Adviser;

#define WORDS(a, ...) arena_format((a)->profile->arena, __VA_ARGS__)

static void add(const Adviser *a, const char *kind, const Line *line, double saving, const char *message,
                const char *cure)
{
    array_push(a->profile->arena, &a->profile->problems,
               (Problem){kind, a->kernel, line && line->number ? line : NULL, message, cure, fmax(saving, 0)});
}

static bool is_noticeable(const Adviser *a, double saving)
{
    return saving >= NOTICEABLE * a->kernel->estimate.seconds;
}

/* The kernel's time less its time once `change` has been made to each batch. */
static double saving_by(const Adviser *a, void (*change)(const Adviser *, Batch *, const void *), const void *argument)
{
    Estimate after = {0};
    for_each (batch, &a->kernel->batches) {
        Batch changed = *batch;
        change(a, &changed, argument);
        estimate_add(&after, &changed, a->profile->model);
    }
    return a->kernel->estimate.seconds - after.seconds;
}

static void remove_waste(const Adviser *a, Batch *batch, const void *waste)
{
    for (size_t i = 0; i < COUNT_OF(batch->counts.all); i++)
        if (a->kernel->counts.all[i])
            batch->counts.all[i] *= fmax(1 - ((const Counts *)waste)->all[i] / a->kernel->counts.all[i], 0);
}

static double saving_of(const Adviser *a, const Counts *waste) { return saving_by(a, remove_waste, waste); }

/* ---- Accesses ---- */

/* The distance in bytes that at least half of the active lanes have from the one before, or -1. */
static int64_t usual_stride(const Pattern *pattern)
{
    int64_t strides[WARP_SIZE];
    int count = 0;
    for (int lane = 0, before = -1; lane < WARP_SIZE; lane++)
        if (pattern->lanes >> lane & 1) {
            if (before >= 0)
                strides[count++] = llabs((int64_t)pattern->offsets[lane] - pattern->offsets[before]);
            before = lane;
        }
    for (int i = 0; i < count; i++) {
        int same = 0;
        for (int j = 0; j < count; j++)
            same += strides[j] == strides[i];
        if (2 * same >= count)
            return strides[i];
    }
    return -1;
}

static bool is_one_run(const Access *access)
{
    const Pattern *pattern = &access->worst;
    int first = __builtin_ctz(pattern->lanes), last = 31 - __builtin_clz(pattern->lanes);
    return llabs((int64_t)pattern->offsets[last] - pattern->offsets[first]) ==
           (int64_t)(last - first) * access->site.size;
}

static void advise_on_banks(const Adviser *a, const Line *line, const Access *access, double saving)
{
    int64_t stride = usual_stride(&access->worst), size = MAX(access->site.size, BANK_SIZE);
    double ways = access->cost / access->least;
    const char *cure = "arrange the data so that a warp's lanes fall in different banks";
    if (access->site.kind == SITE_ATOMIC && stride <= 0)
        cure = "lanes that update one word or bank take turns, so combine them in the warp or keep several copies";
    else if (stride >= LARGEST_STRUCT)
        cure = "pad the row by one";
    else if (stride > size)
        cure =
            WORDS(a, "lanes are %jd bytes apart, so let neighbouring threads use neighbouring elements, or pad by one",
                  (intmax_t)stride);
    else if (stride >= 0)
        cure = "rows of the block fall in the same banks, so pad the row";
    add(a, "bank-conflict", line, saving, WORDS(a, "%.*f-way bank conflict", ways < 10 && ways != round(ways), ways),
        cure);
}

static void advise_on_sectors(const Adviser *a, const Line *line, const Access *access, double saving)
{
    int64_t stride = usual_stride(&access->worst), size = access->site.size;
    bool is_narrow = a->kernel->batches.items[0].ntid[0] * size < SECTOR_SIZE;
    const char *cure = "the addresses are scattered, so sort or group the data by the warp that uses it";
    if (stride == size && is_narrow)
        cure = "the block's rows are short, so make blockDim.x 32 or more";
    else if (stride == size && is_one_run(access))
        cure = "start each warp's elements at a multiple of 32 bytes, as cudaMallocPitch does for rows";
    else if (stride == size)
        cure = "a warp takes short runs from several rows, so move whole rows through shared memory";
    else if (stride > size && stride <= LARGEST_STRUCT)
        cure = WORDS(a, "lanes are %jd bytes apart, so use an array for each field or move whole vectors",
                     (intmax_t)stride);
    else if (stride > size)
        cure = "let threadIdx.x run along the row, or go through a tile in shared memory";
    add(a, "uncoalesced", line, saving,
        WORDS(a, "uncoalesced %s of %.3g sectors a request where %.3g would do", access_kind_name(access),
              access->cost / access->requests, access->least / access->requests),
        cure);
}

static void advise_on_access(const Adviser *a, const Line *line, const Access *access)
{
    double saving = saving_of(a, &access->waste);
    if (access->cost > access->least && (access->cost >= SEVERE * access->least || is_noticeable(a, saving)))
        (access->site.space == SPACE_SHARED ? advise_on_banks : advise_on_sectors)(a, line, access, saving);
}

/* ---- Lines ---- */

/* The line with the most of a counter. */
#define BUSIEST(a, counter) busiest_line(a, offsetof(Counts, counter) / sizeof(double))

static const Line *busiest_line(const Adviser *a, size_t counter)
{
    const Line *busiest = NULL;
    for_each (line, &a->kernel->lines)
        if (!busiest || (*line)->counts.all[counter] > busiest->counts.all[counter])
            busiest = *line;
    return busiest;
}

static void advise_on_divergence(const Adviser *a, const Line *line)
{
    double share = line->idle.instructions / a->kernel->counts.instructions;
    if (share >= IDLE_SHARE)
        add(a, "divergence", line, saving_of(a, &line->idle),
            WORDS(a, "divergent branch, whose idle lanes take %.0f%% of the kernel's instructions", 100 * share),
            "give the threads of a warp the same path and the same amount of work");
}

static void advise_on_resources(const Adviser *a)
{
    const Counts *c = &a->kernel->counts;
    double saving = saving_of(a, &(Counts){.fp64_slots = c->fp64_slots});
    if (is_noticeable(a, saving))
        add(a, "double-precision", BUSIEST(a, fp64_slots), saving,
            WORDS(a, "double precision, which the %s does %u times slower", a->profile->model->title,
                  a->profile->model->fp32_cores / a->profile->model->fp64_cores),
            "if floats will do, write 1.0f for 1.0 and sqrtf for sqrt");

    saving =
        saving_of(a, &(Counts){.global_atomic_sectors = c->global_atomic_sectors, .atomic_updates = c->atomic_updates});
    if (is_noticeable(a, saving) && estimate_bound(&a->kernel->estimate) == BOUND_ATOMICS)
        add(a, "atomics", BUSIEST(a, atomic_updates), saving, "atomics queue up for the same addresses",
            "combine within the block first, and let one thread make the atomic");

    saving = saving_of(a, &(Counts){.cache_cycles = c->local_bytes / LINE_SIZE, .instructions = c->local_requests});
    if (is_noticeable(a, saving))
        add(a, "local-memory", BUSIEST(a, local_requests), saving, "an array lies in local memory",
            "index it only by constants, as in an unrolled loop, so that it can stay in registers");
}

/* ---- Launches ---- */

static void fill_grid(const Adviser *a, Batch *batch, const void *nothing)
{
    (void)nothing;
    batch->blocks =
        fmax(batch->blocks, batch->launches * a->profile->model->multiprocessors * a->profile->model->blocks);
}

static void free_resources(const Adviser *a, Batch *batch, const void *nothing)
{
    (void)a, (void)nothing;
    batch->registers = batch->shared_size = 0;
}

static void advise_on_shape(const Adviser *a)
{
    const GpuModel *model = a->profile->model;
    const Batch *batch = a->kernel->batches.items;
    Occupancy occupancy = estimate_occupancy(batch, model);
    uint32_t threads = batch_threads(batch);
    double unused = 1 - (double)threads / (double)round_up(threads, WARP_SIZE), saving;
    if (!occupancy.blocks)
        add(a, "does-not-fit", NULL, a->kernel->estimate.seconds,
            WORDS(a, "a block seems to need more %s than the %s has", occupancy.limit, model->title),
            "use smaller blocks");

    const Counts *c = &a->kernel->counts;
    Counts idle = {.instructions = unused * c->instructions,
                   .fp32_slots = unused * c->fp32_slots,
                   .fp64_slots = unused * c->fp64_slots,
                   .round_trips = unused * c->round_trips};
    if (unused >= IDLE_SHARE && batch->blocks > batch->launches)
        add(a, "partial-warps", NULL, saving_of(a, &idle),
            WORDS(a, "blocks of %u threads leave %.0f%% of the lanes unused", threads, 100 * unused),
            "use a multiple of 32 threads");

    if (a->kernel->estimate.seconds < LONG_LAUNCH * a->kernel->estimate.bounds[BOUND_LAUNCH])
        return;
    if (occupancy.achieved < occupancy.share / 2 && is_noticeable(a, saving = saving_by(a, fill_grid, NULL)))
        add(a, "small-grid", NULL, saving,
            WORDS(a, "a grid of %.0f threads cannot fill the %s, which holds %u",
                  threads * batch->blocks / batch->launches, model->title,
                  model->multiprocessors * occupancy.warps * WARP_SIZE),
            "split the work among more threads");
    if (occupancy.blocks && is_noticeable(a, saving = saving_by(a, free_resources, NULL)))
        add(a, "occupancy", NULL, saving,
            WORDS(a, "occupancy of %.0f%%, limited by %s", 100 * occupancy.share, occupancy.limit),
            strcmp(occupancy.limit, "registers") ? "use less of it for each thread"
                                                 : "keep fewer values live, or set __launch_bounds__");
}

static void advise_on_overhead(const Adviser *a)
{
    const Estimate *estimate = &a->kernel->estimate;
    if (a->kernel->launches >= MANY_LAUNCHES && estimate->bounds[BOUND_LAUNCH] > estimate->seconds / 2)
        add(a, "short-launches", NULL, estimate->bounds[BOUND_LAUNCH],
            WORDS(a, "%.0f launches, each shorter than its overhead", a->kernel->launches),
            "do more in each launch, or replay them as a graph");
}

void find_problems(Profile *profile, const Kernel *kernel)
{
    const Adviser a = {profile, kernel};
    for_each (line, &kernel->lines) {
        for_each (access, &(*line)->accesses)
            advise_on_access(&a, *line, access);
        advise_on_divergence(&a, *line);
    }
    advise_on_resources(&a);
    advise_on_shape(&a);
    advise_on_overhead(&a);
}
