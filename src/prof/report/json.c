/* The report as JSON, which docs/prof.md describes. The page is drawn from it too. */
#include "prof/report/report.h"

#include <math.h>

enum { REPORT_VERSION = 1 };

static json_t *whole(double number) { return json_integer(llround(number)); }

/* A line leaves out the counters that are 0. */
static void add_counts(json_t *object, const Counts *counts, bool with_zeros)
{
#define X(name) #name,
    static const char *const names[] = {PUBLIC_COUNTERS(X)};
#undef X
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (with_zeros || counts->all[i])
            json_object_set_new(object, names[i], whole(counts->all[i]));
    double lanes = round(100 * counts_active_lanes(counts)) / 100;
    json_object_set_new(object, "threads_per_instruction", json_real(lanes));
    if (with_zeros)
        json_object_set_new(object, "predicated_on_threads_per_instruction", json_real(lanes));
}

/* From the start of the lowest line of memory that the request touches. */
static json_t *addresses_of(const Pattern *pattern)
{
    int64_t lowest = INT64_MAX;
    for (int lane = 0; lane < WARP_SIZE; lane++)
        if (pattern->lanes >> lane & 1)
            lowest = MIN(lowest, pattern->offsets[lane]);
    int64_t start = lowest - (int64_t)((pattern->base + (uint64_t)lowest) % LINE_SIZE);
    json_t *addresses = json_array();
    for (int lane = 0; lane < WARP_SIZE; lane++)
        json_array_append_new(addresses,
                              pattern->lanes >> lane & 1 ? json_integer(pattern->offsets[lane] - start) : json_null());
    return addresses;
}

static json_t *access_json(const Access *access)
{
    bool is_shared = access->site.space == SPACE_SHARED;
    return json_pack("{ss ss si so so so so}", "space", is_shared ? "shared" : "global", "kind",
                     access_kind_name(access), "size", access->site.size, "requests", whole(access->requests),
                     is_shared ? "wavefronts" : "sectors", whole(access->cost), "least", whole(access->least),
                     "worst_addresses", addresses_of(&access->worst));
}

static json_t *line_json(Profile *profile, const Line *line)
{
    const char *text = source_line(&profile->sources, line->file, line->number);
    json_t *accesses = json_array();
    for_each (access, &line->accesses)
        json_array_append_new(accesses, access_json(access));
    json_t *object = json_pack("{so sI so*}", "file", json_text(line->file), "line", (json_int_t)line->number, "text",
                               text ? json_text(text) : NULL);
    add_counts(object, &line->counts, false);
    json_object_set_new(object, "accesses", accesses);
    return object;
}

static json_t *occupancy_json(const Batch *batch, const GpuModel *model)
{
    Occupancy occupancy = estimate_occupancy(batch, model);
    return json_pack("{s[iii] so sI sI si si sf sf ss}", "block", batch->ntid[0], batch->ntid[1], batch->ntid[2],
                     "blocks", whole(batch->blocks / batch->launches), "shared_bytes", (json_int_t)batch->shared_size,
                     "estimated_registers", (json_int_t)batch->registers, "blocks_per_multiprocessor", occupancy.blocks,
                     "warps_per_multiprocessor", occupancy.warps, "theoretical", occupancy.share, "achieved",
                     occupancy.achieved, "limited_by", occupancy.limit);
}

static json_t *estimate_json(const Estimate *estimate)
{
    json_t *bounds = json_object();
    for (Bound bound = 0; bound < BOUND_COUNT; bound++)
        json_object_set_new(bounds, bound_name(bound), json_real(estimate->bounds[bound]));
    return json_pack("{sf ss so}", "seconds", estimate->seconds, "bound_by", bound_name(estimate_bound(estimate)),
                     "bounds", bounds);
}

/* The roof is that of the arithmetic which would take the longest. */
static json_t *roofline_json(const Kernel *kernel, const GpuModel *model)
{
    const Counts *c = &kernel->counts;
    Peaks peaks = estimate_peaks(model);
    double operations = counts_operations(c), bytes = kernel->estimate.memory_bytes;
    double fp32 = (operations - c->fp64_operations - c->tensor_operations) / peaks.fp32;
    double fp64 = c->fp64_operations / peaks.fp64, tensor = c->tensor_operations / peaks.tensor;
    double peak = tensor > fmax(fp32, fp64) ? peaks.tensor : fp64 > fp32 ? peaks.fp64 : peaks.fp32;
    return json_pack("{so so so? sf ss}", "operations", whole(operations), "bytes", whole(bytes), "intensity",
                     bytes ? json_real(operations / bytes) : NULL, "operations_per_second",
                     operations / kernel->estimate.seconds, "side",
                     operations / peak > bytes / model_bytes_per_second(model) ? "compute" : "memory");
}

static json_t *kernel_json(Profile *profile, const Kernel *kernel)
{
    json_t *object =
        json_pack("{so so so sf}", "name", json_text(kernel->name), "signature", json_text(kernel->signature),
                  "launches", whole(kernel->launches), "measured_seconds", kernel->seconds);
    if (!kernel->batches.count)
        return object;
    add_counts(object, &kernel->counts, true);
    json_t *lines = json_array();
    for_each (line, &kernel->lines)
        json_array_append_new(lines, line_json(profile, *line));
    json_object_set_new(object, "occupancy", occupancy_json(kernel->batches.items, profile->model));
    json_object_set_new(object, "estimate", estimate_json(&kernel->estimate));
    json_object_set_new(object, "roofline", roofline_json(kernel, profile->model));
    json_object_set_new(object, "lines", lines);
    return object;
}

static json_t *problem_json(const Problem *problem)
{
    const Line *line = problem->line;
    return json_pack("{ss so so so* so* ss ss sf}", "kind", problem->kind, "kernel", json_text(problem->kernel->name),
                     "signature", json_text(problem->kernel->signature), "file", line ? json_text(line->file) : NULL,
                     "line", line ? json_integer(line->number) : NULL, "message", problem->message, "cure",
                     problem->cure, "estimated_saving_seconds", problem->saving);
}

static json_t *activity_json(const Activity *activity)
{
    return json_pack("{ss so so sf so so}", "kind", activity_kind_name(activity->kind), "name",
                     json_text(activity->name), "count", whole(activity->count), "seconds", activity->seconds, "bytes",
                     whole(activity->bytes), "omitted_from_timeline", whole(activity->omitted));
}

static json_t *model_json(const GpuModel *model)
{
    Peaks peaks = estimate_peaks(model);
    return json_pack("{ss ss si sf sf sf sf}", "name", model->name, "title", model->title, "multiprocessors",
                     model->multiprocessors, "bytes_per_second", model_bytes_per_second(model), "fp32_per_second",
                     peaks.fp32, "fp64_per_second", peaks.fp64, "tensor_per_second", peaks.tensor);
}

json_t *report_json(Profile *profile)
{
    json_t *kernels = json_array(), *problems = json_array(), *activities = json_array();
    for_each (kernel, &profile->kernels)
        json_array_append_new(kernels, kernel_json(profile, *kernel));
    for_each (problem, &profile->problems)
        json_array_append_new(problems, problem_json(problem));
    for_each (activity, &profile->activities)
        json_array_append_new(activities, activity_json(*activity));
    return json_pack("{si so so so so so so}", "version", REPORT_VERSION, "program", json_text(profile->program),
                     "device", json_text(profile->gpu ?: "CPU"), "model", model_json(profile->model), "problems",
                     problems, "kernels", kernels, "activities", activities);
}

bool report_save(Profile *profile, const char *path, Error *error)
{
    return json_save(report_json(profile), path, error);
}
