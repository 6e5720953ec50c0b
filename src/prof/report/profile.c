/* Reading the journals. What has one name in several processes or modules becomes one. */
#include "base/text.h"
#include "prof/report/report.h"
#include "tool/kernel.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Profile *profile;
    const Journal *journal;
    Map kernels, activities, tracks; /* By keys that arena_format makes. */
    Map by_record;                   /* The Activity of each ActivityRecord. */
} Reader;

#define SORT(array, compare) \
    ((array)->count ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare) : (void)0)
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static const struct {
    const char *name;
    bool in_stream;
} kinds[] = {
#define X(id, name, in_stream) {name, in_stream},
    ACTIVITY_KINDS(X)
#undef X
};

const char *activity_kind_name(ActivityKind kind) { return kinds[kind].name; }

/* The map's item for the key, which is a new and zeroed one if `is_new` gets set. */
static void *item_for(Arena *arena, Map *map, const void *key, size_t length, size_t size, bool *is_new)
{
    void *item = map_get_bytes(map, key, length);
    if ((*is_new = !item))
        map_put_bytes(arena, map, arena_copy(arena, key, length), length, item = arena_alloc(arena, 1, size));
    return item;
}

/* ---- The timeline ---- */

static Kernel *kernel_of(Reader *r, const ActivityRecord *activity)
{
    const KernelRecord *record = activity ? READ_RECORD(r->journal, KernelRecord, activity->kernel) : NULL;
    if (!record || activity->kind != ACTIVITY_KERNEL)
        return NULL;
    bool is_new;
    const char *signature = reader_string(r->journal, record->signature);
    Kernel *kernel = item_for(r->profile->arena, &r->kernels, signature, strlen(signature), sizeof *kernel, &is_new);
    if (is_new) {
        *kernel = (Kernel){.name = reader_string(r->journal, record->name), .signature = signature};
        array_push(r->profile->arena, &r->profile->kernels, kernel);
    }
    return kernel;
}

static void read_activity(Reader *r, const ActivityRecord *record)
{
    Arena *arena = r->profile->arena;
    const KernelRecord *named = READ_RECORD(r->journal, KernelRecord, record->kernel);
    const char *name = reader_string(r->journal, named ? named->name : record->name);
    const char *key = arena_format(arena, "%u %s", record->kind, name);
    bool is_new;
    Activity *activity = item_for(arena, &r->activities, key, strlen(key), sizeof *activity, &is_new);
    if (is_new) {
        *activity = (Activity){.name = name, .kind = record->kind};
        array_push(arena, &r->profile->activities, activity);
    }
    activity->count += (double)record->count;
    activity->omitted += (double)record->count;
    activity->seconds += (double)record->nanoseconds / 1e9;
    activity->bytes += (double)record->bytes;
    map_put(arena, &r->by_record, record, activity);

    Kernel *kernel = kernel_of(r, record);
    if (kernel) {
        kernel->launches += (double)record->count;
        kernel->seconds += (double)record->nanoseconds / 1e9;
    }
}

static const char *name_track(const Reader *r, bool is_stream, const SpanRecord *span)
{
    if (is_stream ? span->in_default_stream : span->track == (uint64_t)r->journal->header->pid)
        return is_stream ? "default stream" : "main thread";
    return arena_format(r->profile->arena, "%s %ju", is_stream ? "stream" : "thread", (uintmax_t)span->track);
}

static const Track *track_of(Reader *r, bool is_stream, const SpanRecord *span)
{
    bool is_new;
    int process = r->journal->header->pid;
    const uint64_t key[] = {(uint64_t)process, is_stream, span->track};
    Track *track = item_for(r->profile->arena, &r->tracks, key, sizeof key, sizeof *track, &is_new);
    if (is_new) {
        *track = (Track){name_track(r, is_stream, span), process, is_stream, span->track, 0};
        array_push(r->profile->arena, &r->profile->tracks, track);
    }
    return track;
}

static void read_span(Reader *r, const SpanRecord *record)
{
    const ActivityRecord *owner = READ_RECORD(r->journal, ActivityRecord, record->activity);
    Activity *activity = owner ? map_get(&r->by_record, owner) : NULL;
    if (!activity || record->end < record->start)
        return;
    activity->omitted--;
    array_push(r->profile->arena, &r->profile->spans,
               (Span){activity, track_of(r, kinds[activity->kind].in_stream, record), record->start, record->end,
                      record->bytes});
}

static int compare_activities(const void *a, const void *b)
{
    return ORDER((*(Activity *const *)b)->seconds, (*(Activity *const *)a)->seconds);
}

static int compare_tracks(const void *left, const void *right)
{
    const Track *a = *(Track *const *)left, *b = *(Track *const *)right;
    return ORDER(a->process, b->process) ?: ORDER(a->is_stream, b->is_stream) ?: ORDER(a->id, b->id);
}

static int compare_spans(const void *left, const void *right)
{
    const Span *a = left, *b = right;
    return ORDER(a->track->index, b->track->index) ?: ORDER(a->start, b->start) ?: ORDER(b->end, a->end);
}

static void finish_timeline(Profile *profile)
{
    SORT(&profile->activities, compare_activities);
    SORT(&profile->tracks, compare_tracks);
    for (uint32_t i = 0; i < profile->activities.count; i++)
        profile->activities.items[i]->index = i;
    for (uint32_t i = 0; i < profile->tracks.count; i++)
        profile->tracks.items[i]->index = i;
    SORT(&profile->spans, compare_spans);
    uint64_t first = UINT64_MAX;
    for_each (span, &profile->spans)
        first = MIN(first, span->start);
    for_each (span, &profile->spans) {
        span->start -= first;
        span->end -= first;
    }
}

/* ---- Counters ---- */

static Line *line_at(Arena *arena, Kernel *kernel, const char *file, uint32_t number)
{
    bool is_new;
    Text key = {0};
    text_format(&key, "%u %s", number, file);
    Line *line = item_for(arena, &kernel->lines_by_place, text_string(&key), key.size, sizeof *line, &is_new);
    text_free(&key);
    if (is_new) {
        *line = (Line){.file = file, .number = number};
        array_push(arena, &kernel->lines, line);
    }
    return line;
}

/* Code that a compiler has merged from several lines has line 0, and goes with the code before it. */
static Line *line_of(Arena *arena, Kernel *kernel, const SiteTable *table, const Site *site, Line *before)
{
    const SitePlace *place = sites_place(table, site->place);
    if (site->place && before && (!place->line || site->place == site[-1].place))
        return before;
    return line_at(arena, kernel, place->line ? sites_string(table, place->file) : "", place->line);
}

static void add_access(Arena *arena, Line *line, const Site *site, const Totals *totals)
{
    Access *access = NULL;
    for_each (other, &line->accesses)
        if (other->site.space == site->space && other->site.kind == site->kind)
            access = other;
    if (!access) {
        array_push(arena, &line->accesses, (Access){0});
        access = &line->accesses.items[line->accesses.count - 1];
    }
    if (!access->requests || totals->worst_excess > access->worst_excess) {
        access->site = *site;
        access->worst = totals->worst;
        access->worst_excess = totals->worst_excess;
    }
    access->requests += (double)totals->warps;
    access->cost += (double)totals->cost;
    access->least += (double)totals->least;
    Counts waste = counts_wasted(site, totals);
    counts_add(&access->waste, &waste);
}

/* Idle lanes are laid to the branch that ends their run if that is a loop's and diverges, or else to the last one
 * before it that diverged. */
typedef struct {
    Line *culprit;
    uint32_t run;
    Counts idle; /* In the run so far. */
} Blame;

static void settle_blame(Blame *blame)
{
    if (blame->culprit)
        counts_add(&blame->culprit->idle, &blame->idle);
    blame->idle = (Counts){0};
}

static void add_idle_lanes(Blame *blame, Line *line, const Site *site, const Totals *totals)
{
    if (site->probe != blame->run)
        settle_blame(blame);
    blame->run = site->probe;
    Counts idle = counts_wasted(site, totals);
    counts_add(&blame->idle, &idle);
    if (site->kind != SITE_BRANCH || !totals->cost)
        return;
    if (site->detail != USES_BACK_EDGE)
        settle_blame(blame);
    blame->culprit = line;
}

static bool is_sound(const Reader *r, const LaunchesRecord *record, Ref ref)
{
    uint64_t threads = (uint64_t)record->ntid[0] * record->ntid[1] * record->ntid[2];
    return record->launches && record->blocks && threads && threads <= MAX_BLOCK_THREADS &&
           reader_at(r->journal, ref, sizeof *record + record->probe_count * sizeof(Totals));
}

static void read_launches(Reader *r, const LaunchesRecord *record)
{
    Arena *arena = r->profile->arena;
    const SiteTable *table = reader_sites(r->journal, record->sites);
    if (!table || !is_sound(r, record, (Ref)((const char *)record - (const char *)r->journal->header)))
        return;
    Kernel *kernel = kernel_of(r, READ_RECORD(r->journal, ActivityRecord, record->activity));
    if (!kernel)
        return;
    Batch batch = {{record->ntid[0], record->ntid[1], record->ntid[2]},
                   record->shared_size,
                   record->registers,
                   (double)record->launches,
                   (double)record->blocks,
                   .sample = record->sample};
    Blame blame = {0};
    Line *line = NULL;
    for (const Site *site = table->sites; site < table->sites + table->site_count; site++) {
        line = line_of(arena, kernel, table, site, line);
        const Totals *totals = site->probe < record->probe_count ? &record->totals[site->probe] : &(Totals){0};
        Counts counts = counts_of_site(site, totals);
        counts_add(&batch.counts, &counts);
        counts_add(&line->counts, &counts);
        if (site->detail < REQUEST_PLAIN)
            add_idle_lanes(&blame, line, site, totals);
        else if (totals->warps && totals->worst.lanes && site->size)
            add_access(arena, line, site, totals);
    }
    settle_blame(&blame);
    counts_add(&kernel->counts, &batch.counts);
    array_push(arena, &kernel->batches, batch);
}

static int compare_lines(const void *left, const void *right)
{
    const Line *a = *(Line *const *)left, *b = *(Line *const *)right;
    return strcmp(a->file, b->file) ?: ORDER(a->number, b->number);
}

static int compare_batches(const void *a, const void *b)
{
    return ORDER(((const Batch *)b)->counts.instructions, ((const Batch *)a)->counts.instructions);
}

static int compare_kernels(const void *left, const void *right)
{
    const Kernel *a = *(Kernel *const *)left, *b = *(Kernel *const *)right;
    return ORDER(b->estimate.seconds, a->estimate.seconds) ?: ORDER(b->seconds, a->seconds);
}

static int compare_problems(const void *a, const void *b)
{
    return ORDER(((const Problem *)b)->saving, ((const Problem *)a)->saving);
}

static void finish_kernel(Profile *profile, Kernel *kernel)
{
    uint32_t kept = 0;
    for_each (line, &kernel->lines)
        if ((*line)->counts.instructions || (*line)->accesses.count)
            kernel->lines.items[kept++] = *line;
    kernel->lines.count = kept;
    SORT(&kernel->lines, compare_lines);
    SORT(&kernel->batches, compare_batches);
    for_each (batch, &kernel->batches)
        estimate_add(&kernel->estimate, batch, profile->model);
    if (kernel->batches.count)
        find_problems(profile, kernel);
}

void profile_read(Profile *profile, const Journals *journals)
{
    Reader r = {.profile = profile};
    for_each (journal, journals) {
        r.journal = journal;
        for_each_record (GpuRecord, gpu, journal, RECORD_GPU)
            profile->gpu = arena_copy(profile->arena, gpu->name, sizeof gpu->name);
        for_each_record (BacklogRecord, backlog, journal, RECORD_BACKLOG)
            profile->unfinished += (double)backlog->launches;
        for_each_record (ActivityRecord, activity, journal, RECORD_ACTIVITY)
            if (activity->kind < ACTIVITY_KIND_COUNT && activity->count)
                read_activity(&r, activity);
        for_each_record (SpanRecord, span, journal, RECORD_SPAN)
            read_span(&r, span);
        for_each_record (LaunchesRecord, launches, journal, RECORD_LAUNCHES)
            read_launches(&r, launches);
    }
    finish_timeline(profile);
    for_each (kernel, &profile->kernels)
        finish_kernel(profile, *kernel);
    SORT(&profile->kernels, compare_kernels);
    SORT(&profile->problems, compare_problems);
}
