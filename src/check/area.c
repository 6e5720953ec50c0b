#include "check/area.h"

#include "check/finding.h"
#include "check/guard.h"
#include "cpu/memory.h"

#include <search.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    REMEMBERED_FREES = 4096,
    MAX_VISITS = 64,
    FOREIGN_REACH = 64, /* The host's own objects lie next to what it has registered. */
    HEAP_GAP = 128,
};

extern int Py_IsInitialized(void) __attribute__((weak, visibility("default")));

_Atomic uint32_t areas_generation;

static struct {
    pthread_mutex_t lock;
    void *tree;
    Area *freed[REMEMBERED_FREES];
    unsigned next_freed;
} areas = {.lock = PTHREAD_MUTEX_INITIALIZER};

void areas_lock(void) { pthread_mutex_lock(&areas.lock); }
void areas_unlock(void) { pthread_mutex_unlock(&areas.lock); }

Area *area_keep(Area *area)
{
    area->references++;
    return area;
}

void area_drop(Area *area)
{
    if (!area || --area->references)
        return;
    if (area->target.kind == MEMORY_HEAP)
        memory_free(area->gapped);
    shadow_destroy(&area->shadow);
    vector_free(&area->visits);
    free(area);
}

/* ---- The tree ---- */

/* Areas that overlap count as equal. */
static int compare(const void *first, const void *second)
{
    const Area *a = first, *b = second;
    return a->start + MAX(a->size, 1) <= b->start ? -1 : b->start + MAX(b->size, 1) <= a->start;
}

/* A search passes both neighbours of an address that it does not find. */
typedef struct {
    uintptr_t address, distance;
    Area *nearest;
} Search;

static int approach(const void *key, const void *node)
{
    Search *search = (Search *)key;
    const Area *area = node;
    uintptr_t address = search->address, end = area->start + area->size;
    uintptr_t distance = address < area->start ? area->start - address : address < end ? 0 : address - end + 1;
    if (distance < search->distance)
        *search = (Search){address, distance, (Area *)area};
    return address < area->start ? -1 : distance != 0;
}

Area *area_near(uintptr_t address)
{
    Search search = {address, UINTPTR_MAX, NULL};
    tfind(&search, &areas.tree, approach);
    if (!search.nearest || search.distance <= FOREIGN_REACH)
        return search.nearest;
    return memory_is_device(to_pointer(address)) && memory_is_device(to_pointer(search.nearest->start)) ? search.nearest
                                                                                                        : NULL;
}

static void take_out(Area *area)
{
    Area **found = tfind(area, &areas.tree, compare);
    if (found && *found == area) {
        tdelete(area, &areas.tree, compare);
        area_drop(area);
    }
}

static Area *add(uintptr_t start, size_t size, MemoryKind kind)
{
    Area *area = malloc(sizeof *area);
    if (!area)
        return NULL;
    *area = (Area){start, size, .references = 1, .target = {.kind = kind, .size = size},
                   .protection = PROT_READ | PROT_WRITE};
    for (Area **old; (old = tfind(area, &areas.tree, compare));)
        take_out(*old);
    if (tsearch(area, &areas.tree, compare))
        return area;
    free(area);
    return NULL;
}

static Area *area_of(const Region *region)
{
    Area *area = area_near(to_address(region->base));
    return area && area->region == region ? area : NULL;
}

/* ---- Allocating and freeing ---- */

static void expect_free(Area *area, const Party *party, bool may_leak)
{
    area->target.made = *party;
    area->target.made.deed = DEED_ALLOCATE;
    if (may_leak)
        area->leak =
            finding_report(&(FindingRecord){PROBLEM_LEAK, .parties = {area->target.made}, .target = area->target});
    if (area->leak)
        area->leak->bytes += area->size;
}

static void note_free(Area *area, const Party *party)
{
    if (area->leak) {
        area->leak->count--;
        area->leak->bytes -= area->size;
    }
    area->leak = NULL;
    area->target.freed = *party;
    area->target.freed.deed = DEED_FREE;
}

static void retire(Area *area)
{
    area->region = NULL;
    area->is_freed = true;
    areas_generation++;
    vector_free(&area->visits);
    if (area->references == 1)
        shadow_destroy(&area->shadow);
    shadow_shrink(&area->shadow);
    Area **slot = &areas.freed[areas.next_freed++ % REMEMBERED_FREES], *oldest = *slot;
    *slot = area_keep(area);
    if (oldest)
        take_out(oldest);
    area_drop(oldest);
}

static Party host_here(void) { return (Party){.actor = ACTOR_HOST, .stack = finding_stack(0)}; }

void area_allocated(Region *region)
{
    MemoryKind kind = region->kind == REGION_MANAGED ? MEMORY_MANAGED
                      : region->kind & REGION_HOST   ? MEMORY_PINNED
                                                     : MEMORY_DEVICE;
    areas_lock();
    Area *area = add(to_address(region->base), region->size, kind);
    if (area) {
        area->region = region;
        guard_open(area);
    }
    areas_unlock();
}

/* An interpreter does not promise to free anything before it exits, and its packages keep pools. */
void area_handed_out(Region *region)
{
    Party party = host_here();
    areas_lock();
    Area *area = area_of(region);
    if (area) {
        area->target.freed = (Party){0};
        expect_free(area, &party, !Py_IsInitialized);
        guard_close_fresh(area);
    }
    areas_unlock();
}

void area_given_back(const Region *region)
{
    Party party = host_here();
    areas_lock();
    Area *area = area_of(region);
    if (area)
        note_free(area, &party);
    areas_unlock();
}

void area_released(Region *region)
{
    Party party = host_here();
    areas_lock();
    Area *area = area_of(region);
    if (area) {
        if (!area->target.freed.actor)
            note_free(area, &party);
        retire(area);
        if (region->kind & REGION_FOREIGN) /* The memory may live on as something else. */
            take_out(area);
    }
    areas_unlock();
}

void area_set_freed(const Region *region, bool is_freed)
{
    areas_lock();
    Area *area = area_of(region);
    if (area && area->is_freed != is_freed) {
        area->is_freed = is_freed;
        areas_generation++;
    }
    areas_unlock();
}

void *area_from_heap(void *block, size_t size, size_t alignment, const Party *party)
{
    char *gapped = memory_alloc(size + alignment + (size_t)2 * HEAP_GAP, NULL);
    if (!gapped)
        return NULL;
    uintptr_t start = round_up(to_address(gapped) + HEAP_GAP, alignment);
    areas_lock();
    Area *area = add(start, size, MEMORY_HEAP);
    if (area) {
        area->gapped = gapped;
        area->heap_block = block;
        expect_free(area, party, true);
    }
    areas_unlock();
    if (!area)
        memory_free(gapped);
    return area ? to_pointer(start) : NULL;
}

void *area_to_heap(void *memory, const Party *party)
{
    void *block = NULL;
    areas_lock();
    Area *area = area_near(to_address(memory));
    if (!area || area->start != to_address(memory) || area->target.kind != MEMORY_HEAP) {
        block = memory;
    } else if (!area->is_freed || !area_refuses(area, area->start, party)) {
        block = area->heap_block;
        note_free(area, party);
        retire(area);
    }
    areas_unlock();
    return block;
}

/* ---- Visits ---- */

bool area_is_open_to_others(const Area *area)
{
    const Region *region = area->region;
    return area->target.kind == MEMORY_MANAGED || area->target.kind == MEMORY_PINNED || area->is_unguarded ||
           (region && region->kind & (REGION_FOREIGN | REGION_ARRAY));
}

/* The host's writes cannot be seen, but a page that it has never touched is not resident. */
static void define_touched_pages(const Area *area)
{
    size_t page = (size_t)getpagesize();
    uintptr_t first = area->start / page * page, end = area->start + area->size;
    unsigned char *pages = malloc(divide_up(end - first, page));
    bool is_known = pages && mincore(to_pointer(first), end - first, pages) == 0;
    for (uintptr_t at = first; at < end; at += page)
        if (!is_known || pages[(at - first) / page] & 1)
            shadow_define(&area->shadow, MAX(at, area->start), MIN(at + page, end) - MAX(at, area->start));
    free(pages);
}

/* Managed memory is known to be undefined only during the first job that touches it. */
static void prepare_shadow(Area *area, const Job *job, bool is_kernel)
{
    bool is_open = area_is_open_to_others(area), is_variable = area->region && area->region->is_variable;
    if (area->first_visitor.time && !epoch_equals(area->first_visitor, job->epoch)) {
        area->first_visitor.time = 0;
        shadow_define(&area->shadow, area->start, area->size);
    }
    if (area->shadow.defined || (is_open && !is_kernel) || !shadow_init(&area->shadow, area->start, area->size))
        return;
    if (area->target.kind == MEMORY_MANAGED && !is_variable && !area->is_unguarded) {
        area->first_visitor = job->epoch;
        define_touched_pages(area);
    } else if (is_open || is_variable) {
        shadow_define(&area->shadow, area->start, area->size);
    }
}

void area_define(Area *area)
{
    if (area->shadow.defined || shadow_init(&area->shadow, area->start, area->size))
        shadow_define(&area->shadow, area->start, area->size);
}

/* Whatever races with the earlier visit would then race with the later. */
static bool supersedes(const Visit *later, const Visit *earlier)
{
    if (later->party.actor == ACTOR_THREAD || earlier->party.actor == ACTOR_THREAD)
        return later->party.actor == earlier->party.actor;
    return later->writes >= earlier->writes && !memcmp(&later->box, &earlier->box, sizeof(Box));
}

static void renew_tag(Area *area, Epoch kernel)
{
    if (epoch_equals(area->tagged, kernel) || !area->shadow.defined)
        return;
    area->tagged = kernel;
    if (area->tag == UINT8_MAX)
        memset(area->shadow.tags, 0, area->shadow.size / 4);
    area->tag = (uint8_t)(area->tag % UINT8_MAX + 1);
}

void area_visit(Area *area, const Job *job, const Visit *visit)
{
    guard_open(area);
    prepare_shadow(area, job, visit->party.actor == ACTOR_THREAD);
    if (visit->party.actor == ACTOR_THREAD)
        renew_tag(area, job->epoch);
    Visit added = *visit;
    size_t kept = 0;
    for (const Visit *old = area->visits.items; old < area->visits.items + area->visits.count; old++) {
        if (clock_has(&host_clock, old->epoch))
            continue;
        if ((epoch_equals(old->epoch, job->epoch) || clock_has(&job->clock, old->epoch)) && supersedes(visit, old))
            added.writes |= old->writes;
        else
            area->visits.items[kept++] = *old;
    }
    area->visits.count = kept;
    if (kept && visit->writes && visit->party.actor != ACTOR_THREAD)
        area->may_signal = true;
    if (kept == MAX_VISITS)
        vector_remove(&area->visits, 0);
    vector_push(&area->visits, added);
}

/* ---- Reports ---- */

Target area_target(const Area *area, uintptr_t address)
{
    Target target = area->target;
    target.offset = (int64_t)(address - area->start);
    target.device = area->region ? area->region->device : 0;
    return target;
}

static bool is_host_memory(uintptr_t address)
{
    uintptr_t page = address / (size_t)getpagesize() * (size_t)getpagesize();
    return !memory_is_device(to_pointer(address)) && mincore(to_pointer(page), 1, &(unsigned char){0}) == 0;
}

static FindingRecord *report(const Area *area, uintptr_t address, const Party *party)
{
    FindingRecord finding = {.address = address, .parties = {*party}};
    if (area) {
        finding.problem =
            area->is_freed && area_holds(area, address, 0) ? PROBLEM_USE_AFTER_FREE : PROBLEM_OUT_OF_BOUNDS;
        finding.target = area_target(area, address);
    } else {
        finding.problem = is_host_memory(address) ? PROBLEM_HOST_MEMORY : PROBLEM_WILD_POINTER;
    }
    return finding_report(&finding);
}

bool area_refuses(const Area *area, uintptr_t address, const Party *party)
{
    bool is_wrong = !area || area->is_freed || !area_holds(area, address, party->size);
    if (is_wrong)
        report(area, address, party);
    return is_wrong;
}

static _Thread_local FindingRecord *last_refusal;

void area_refused(CUdeviceptr address, size_t size)
{
    Party party = host_here();
    party.deed = size ? DEED_ASK : DEED_FREE;
    party.size = size;
    areas_lock();
    const Area *area = area_near(address);
    if (area && (area->is_freed ? area_holds(area, address, 0) : size && !area_holds(area, address, size)))
        last_refusal = report(area, address, &party);
    areas_unlock();
}

void area_forgive(void)
{
    if (last_refusal)
        last_refusal->count--;
    last_refusal = NULL;
}
