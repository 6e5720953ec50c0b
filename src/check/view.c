#include "check/view.h"

#include "check/finding.h"
#include "check/transfer.h"
#include "driver/module.h"

enum {
    MAX_WRONG_ACCESSES = 1 << 20,
    COUNTED_RACES = 1 << 14, /* With a copy or a library call. Each takes a lock. */
};

/* ---- Grids and blocks ---- */

static void forget_areas(Probe *probe)
{
    probe->generation = areas_generation;
    for (View *view = probe->areas; view < probe->areas + AREA_VIEWS; view++) {
        area_drop(view->area);
        view->area = NULL;
        view->size = 0;
    }
}

void views_refresh(Probe *probe)
{
    if (probe->generation != areas_generation)
        forget_areas(probe);
}

static bool reserve(Shadow *shadow, size_t size)
{
    if (shadow->defined && size <= shadow->size)
        return true;
    shadow_destroy(shadow);
    return shadow_init(shadow, 0, size);
}

/* The variables lie far apart, and their shadows side by side. */
static bool view_shared(Probe *probe, const Block *block)
{
    const SiteTable *sites = probe->sites;
    if (!vector_reserve(&probe->shared, sites->variable_count))
        return false;
    probe->shared.count = sites->variable_count;
    probe->shared_size = 0;
    for (uint32_t i = 0; i < sites->variable_count; i++) {
        const SiteVariable *variable = sites_variable(sites, i);
        const char *name = sites_string(sites, variable->name);
        View *view = &probe->shared.items[i];
        *view =
            (View){to_address(block->shared) + variable->offset, *name ? variable->size : block->dynamic_shared_size,
                   .kind = MEMORY_SHARED, .may_write = true, .name = *name ? finding_string(name) : 0};
        view->shadow.base = (view->start & ~(uintptr_t)3) - probe->shared_size;
        probe->shared_size += round_up(view->size + 3, 4);
    }
    if (!reserve(&probe->shared_shadow, probe->shared_size))
        return false;
    for (View *view = probe->shared.items; view < probe->shared.items + probe->shared.count; view++) {
        uintptr_t base = view->shadow.base;
        view->shadow = probe->shared_shadow;
        view->shadow.base = base;
    }
    return true;
}

bool views_begin_grid(Probe *probe)
{
    const Block *block = &probe->station->block;
    forget_areas(probe);
    for (size_t i = 0; i < COUNT_OF(probe->by_slot); i++)
        probe->by_slot[i] = &probe->areas[0];
    probe->races_with_boxes = 0;

    View *local = &probe->local;
    *local = (View){to_address(block->local), (size_t)probe->thread_count * block->local_size, local->shadow,
                    .kind = MEMORY_LOCAL, .may_write = true};
    if (!reserve(&local->shadow, local->size))
        return false;
    local->shadow.base = local->start;
    probe->fresh_local_size = code_info(probe->station->code)->local_size;
    return view_shared(probe, block);
}

/* The stack beyond the frames that are known is left as it is: it is large, and a frame is written before it is read.
 */
void views_begin_block(Probe *probe)
{
    const Block *block = &probe->station->block;
    views_refresh(probe);
    shadow_undefine(&probe->shared_shadow, 0, probe->shared_size);
    if (probe->fresh_local_size == block->local_size)
        shadow_undefine(&probe->local.shadow, probe->local.start, probe->local.size);
    else
        for (uint32_t i = 0; i < probe->thread_count; i++)
            shadow_undefine(&probe->local.shadow, local_start(&block->threads[i]), probe->fresh_local_size);
}

/* ---- Reports ---- */

Target view_target(const Probe *probe, const View *view, uintptr_t address)
{
    if (!view->area) {
        size_t size = view->kind == MEMORY_LOCAL ? probe->station->block.local_size : view->size;
        int64_t offset = (int64_t)(address - view->start);
        return (Target){view->kind, .name = view->name, .size = size,
                        .offset = view->kind == MEMORY_LOCAL && size ? offset % (int64_t)size : offset};
    }
    areas_lock();
    Target target = area_target(view->area, address);
    areas_unlock();
    return target;
}

static Party party_of(const Probe *probe, const Thread *thread, Access access, Deed deed)
{
    Party party = probe_party(probe, thread->index, access.site, deed);
    party.size = access.size;
    return party;
}

static void count_wrong_access(Probe *probe, const Thread *thread, uintptr_t address)
{
    memset(probe->scratch, 0, sizeof probe->scratch);
    if (++probe->job->wrong_accesses > MAX_WRONG_ACCESSES)
        station_services.fault(thread->block, thread, FAULT_ADDRESS, address);
}

void view_refuse(Probe *probe, const Thread *thread, uintptr_t address, Access access, Deed deed, Problem problem,
                 const Target *target)
{
    finding_report(&(FindingRecord){problem, access.misalignment + 1u, .address = address,
                                    .parties = {party_of(probe, thread, access, deed)}, .target = *target});
    count_wrong_access(probe, thread, address);
}

/* ---- Memory that is not allocated ---- */

static bool holds(const View *view, uintptr_t address, size_t size)
{
    return address - view->start < view->size && size <= view->size - (address - view->start);
}

static View *nearest_shared(const Probe *probe, uintptr_t address)
{
    View *view = probe->shared.items;
    while (view + 1 < probe->shared.items + probe->shared.count &&
           address > (view->start + view->size + view[1].start) / 2)
        view++;
    return view;
}

/* The kernel's parameters, the grid's barrier, and a buffer for a child's parameters. */
static bool is_heddles(const Probe *probe, const Thread *thread, uintptr_t address)
{
    const Block *block = thread->block;
    uintptr_t lent = probe->lanes[thread->index].lent;
    return address - to_address(block->params) < probe->job->action->size ||
           (block->grid_workspace && address - to_address(block->grid_workspace) < GRID_WORKSPACE_SIZE) ||
           (lent && address - lent < PTX_MAX_PARAM_SIZE);
}

/* ---- Areas ---- */

static void name_variable(Area *area, const Module *module)
{
    for_each (symbol, &module->library->ptx->symbols)
        if ((*symbol)->kind == SYMBOL_VARIABLE && area_holds(area, module->addresses[(*symbol)->index], 0))
            area->target.name = finding_string((*symbol)->name);
}

/* Shrinks the view to what no unordered copy or library call has touched. Returns whether the access races with one. */
static bool avoid_boxes(Probe *probe, View *view, uintptr_t address, const Party *party, bool polls)
{
    Interval free = {view->start, view->start + view->size};
    bool races = false;
    const Area *area = view->area;
    for (const Visit *visit = area->visits.items; visit < area->visits.items + area->visits.count; visit++) {
        if (epoch_equals(visit->epoch, probe->job->epoch) || clock_has(&probe->job->clock, visit->epoch))
            continue;
        if (visit->party.actor == ACTOR_THREAD) {
            view->is_mixed = true;
            continue;
        }
        if (!visit->writes && !view->may_write)
            continue;
        uintptr_t met = box_meets(&visit->box, (Interval){address, address + party->size});
        if (met && polls)
            job_hears(probe->job, &visit->epoch);
        else if (met)
            transfer_report_race(area, met, party, &visit->party);
        races |= met;
        Interval around;
        box_holds(&visit->box, address, &around);
        free = (Interval){MAX(free.start, around.start), MIN(free.end, around.end)};
    }
    view->start = free.start;
    view->size = free.end - free.start;
    return races;
}

/* Under the areas' lock. */
static View *view_area(Probe *probe, Area *area, uintptr_t address, const Party *party, Access access)
{
    const Job *job = probe->job;
    bool writes = party->deed != DEED_READ;
    if (area->region && !region_is_reachable(area->region, job->action->context, writes))
        finding_report(&(FindingRecord){PROBLEM_PEER_MEMORY, (uint32_t)job->action->context->device, .address = address,
                                        .parties = {*party}, .target = area_target(area, address)});
    area_visit(area, job, &(Visit){job->epoch, job->party, .writes = writes});
    View view = {area->start,         area->size,
                 area->shadow,        .kind = area->target.kind,
                 .may_write = writes, .is_open = area_is_open_to_others(area),
                 .area = area};
    bool races = avoid_boxes(probe, &view, address, party, !writes && access.strength > STRONG_VOLATILE);
    view.floor = view.is_mixed ? 1 : (Cell)job->first_run << CELL_RUN_AT;
    view.tag = view.is_mixed ? 0 : area->tag;

    View *slot = races && ++probe->races_with_boxes < COUNTED_RACES ? &probe->passing
                                                                    : &probe->areas[probe->next_view++ % AREA_VIEWS];
    area_drop(slot->area);
    area_keep(area);
    *slot = view;
    return slot;
}

static View *find_area(Probe *probe, const Thread *thread, uintptr_t address, Access access, Deed deed)
{
    for (View *view = probe->areas; view < probe->areas + AREA_VIEWS; view++)
        if (holds(view, address, access.size) && (deed == DEED_READ || view->may_write))
            return view;
    Party party = party_of(probe, thread, access, deed);
    View *view = NULL;
    areas_lock();
    Area *area = area_near(address);
    if (area && area->region && area->region->is_variable && !area->target.name)
        name_variable(area, probe->job->action->launch.function->module);
    if (!area && is_heddles(probe, thread, address)) {
        area_drop(probe->passing.area);
        *(view = &probe->passing) = (View){0};
    } else if (!area_refuses(area, address, &party)) {
        view = view_area(probe, area, address, &party, access);
    }
    areas_unlock();
    if (!view)
        count_wrong_access(probe, thread, address);
    return view;
}

/* ---- Any access ---- */

static View *find_in_block(Probe *probe, const Thread *thread, uintptr_t address, Access access, Deed deed,
                           bool is_local)
{
    View *view = is_local ? &probe->local : nearest_shared(probe, address);
    View own = is_local ? (View){local_start(thread), thread->block->local_size, .kind = MEMORY_LOCAL} : *view;
    if (holds(&own, address, access.size))
        return view;
    Target target = {own.kind, .name = own.name, .size = own.size, .offset = (int64_t)(address - own.start)};
    view_refuse(probe, thread, address, access, deed, PROBLEM_OUT_OF_BOUNDS, &target);
    return NULL;
}

const View *view_find(Probe *probe, const Thread *thread, uintptr_t address, Access access, Deed deed)
{
    static View own_memory;
    const Block *block = thread->block;
    if (address == to_address(probe->scratch))
        return NULL;
    if (address - to_address(block->params) < probe->job->action->size)
        return &own_memory;

    bool is_local = access.is_local || address - probe->local.start < probe->local.size + block->local_size;
    bool is_shared = access.is_shared || address - to_address(block->shared) < CHECK_SHARED_SIZE;
    View *view = is_local || is_shared ? find_in_block(probe, thread, address, access, deed, is_local)
                                       : find_area(probe, thread, address, access, deed);
    if (view && address & access.misalignment) {
        Target target = view_target(probe, view, address);
        view_refuse(probe, thread, address, access, deed, PROBLEM_MISALIGNED, &target);
        return NULL;
    }
    if (view && view != &probe->passing && !is_local)
        probe->by_slot[access.slot] = view;
    return view;
}
