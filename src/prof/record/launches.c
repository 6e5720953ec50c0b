/* Which record a launch is counted in, and which meter a block counts in. A station keeps its meter, and that is
 * emptied when its grid ends or the station turns to another. */
#include "driver/module.h"
#include "prof/record/meter.h"
#include "prof/record/record.h"

/* A kernel that is launched in more ways has the rest counted with the last of them. */
enum { MOST_WAYS = 64 };

typedef struct Launches {
    struct Launches *next; /* Of the same code. */
    uint32_t number, grid_class;
    bool has_begun;
    ProbeList probes;
    LaunchesRecord *record;
    Sightings sightings;
} Launches;

typedef struct Post {
    struct Post *next;
    const Grid *_Atomic grid; /* The one that the meter holds counts of, or NULL. */
    Meter *meter;
} Post;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* For all here, and the totals. */
static Arena arena;
static Post *posts;

/* ---- Records ---- */

static bool list_probes(const SiteTable *table, ProbeList *list)
{
    const Site *end = table->sites + table->site_count;
    for (const Site *site = table->sites; site < end; site++)
        list->count = MAX(list->count, site->probe + 1);
    list->sites = NEW_ARRAY(&arena, const Site *, list->count + 1);
    for (const Site *site = table->sites; list->sites && site < end; site++)
        if (site->detail >= REQUEST_PLAIN)
            list->sites[site->probe] = site;
    return list->sites;
}

/* The first for a code finds what all of them share. */
static Launches *new_launches(const Grid *grid, const Launch *launch, Launches *earlier)
{
    const SiteTable *table = code_info(grid->code)->sites;
    Ref sites = earlier ? earlier->record->sites : journal_add_bytes(table, table->size);
    Launches *launches = sites ? NEW(&arena, Launches) : NULL;
    if (!launches)
        return NULL;
    if (earlier)
        launches->probes = earlier->probes;
    else if (!list_probes(journal_at(sites), &launches->probes))
        return NULL;
    LaunchesRecord *record = journal_add(RECORD_LAUNCHES, sizeof *record + launches->probes.count * sizeof(Totals));
    if (!record)
        return NULL;
    const PtxFunction *kernel = launch->function->kernel->symbol->function;
    record->activity = journal_ref(((const Flight *)grid->tool)->activity);
    record->sites = sites;
    record->registers = earlier ? earlier->record->registers : guess_registers(kernel);
    record->probe_count = launches->probes.count;
    launches->record = record;
    launches->next = earlier;
    launches->number = earlier ? earlier->number + 1 : 1;
    return launches;
}

static Launches *launches_for(const Grid *grid, const Launch *launch)
{
    uint32_t grid_class = (uint32_t)__builtin_clzll(grid->task.count);
    uint32_t shared_size = (uint32_t)launch->function->kernel->footprint.shared_size + grid->dynamic_shared_size;
    Launches *latest = *code_tool(grid->code);
    for (Launches *same = latest; same; same = same->next)
        if (same->grid_class == grid_class && same->record->shared_size == shared_size &&
            !memcmp(same->record->ntid, grid->ntid, sizeof grid->ntid))
            return same;
    if (latest && latest->number == MOST_WAYS)
        return latest;
    Launches *launches = new_launches(grid, launch, latest);
    if (!launches)
        return latest;
    launches->grid_class = grid_class;
    launches->record->shared_size = shared_size;
    memcpy(launches->record->ntid, grid->ntid, sizeof grid->ntid);
    *code_tool(grid->code) = launches;
    return launches;
}

void launches_begin(Grid *grid, const Launch *launch)
{
    Flight *flight = grid->tool;
    pthread_mutex_lock(&lock);
    flight->launches = launches_for(grid, launch);
    if (flight->launches) {
        flight->is_sampled = !flight->launches->has_begun;
        flight->launches->has_begun = true;
    }
    pthread_mutex_unlock(&lock);
}

/* ---- Meters ---- */

static void empty(Post *post)
{
    Launches *launches = ((const Flight *)post->grid->tool)->launches;
    meter_empty(post->meter, launches->record->totals, &launches->sightings);
    post->grid = NULL;
}

void launches_end(Grid *grid)
{
    const Flight *flight = grid->tool;
    pthread_mutex_lock(&lock);
    for (Post *post = posts; post; post = post->next)
        if (post->grid == grid)
            empty(post);
    LaunchesRecord *record = flight->launches->record;
    record->launches++;
    record->blocks += grid->task.count;
    if (flight->is_sampled)
        record->sample = sample_sum(&flight->launches->sightings);
    pthread_mutex_unlock(&lock);
}

static Post *new_post(void)
{
    Post *post = NEW(&arena, Post);
    if (!post || !(post->meter = meter_new()))
        return NULL;
    post->next = posts;
    return posts = post;
}

static bool turn_to_grid(Station *station)
{
    const Flight *flight = station->grid->tool;
    pthread_mutex_lock(&lock);
    Post *post = station->tool = station->tool ?: new_post();
    if (post && post->grid)
        empty(post);
    station->block.tool = post ? meter_prepare(post->meter, &flight->launches->probes) : NULL;
    if (station->block.tool)
        post->grid = station->grid;
    pthread_mutex_unlock(&lock);
    return station->block.tool;
}

void launches_begin_block(Station *station)
{
    const Grid *grid = station->grid;
    const Flight *flight = grid->tool;
    const Post *post = station->tool;
    if ((!post || post->grid != grid) && (!flight || !flight->launches || !turn_to_grid(station))) {
        station->fault = (Fault){.kind = FAULT_STACK_OVERFLOW, .cause = "there is no room for the profiler's counters"};
        station_abandon(station);
    }
    const uint32_t *id = station->block.ctaid;
    uint64_t index = id[0] + grid->nctaid[0] * (id[1] + (uint64_t)grid->nctaid[1] * id[2]);
    meter_begin_block(((Post *)station->tool)->meter,
                      flight->is_sampled && sample_wants_block(index, grid->task.count));
}

void launches_end_block(Station *station) { meter_end_block(((Post *)station->tool)->meter); }
