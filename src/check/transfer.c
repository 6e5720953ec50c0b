#include "check/transfer.h"

#include "check/finding.h"
#include "check/order.h"
#include "check/origin.h"
#include "driver/pool.h"

/* A library's result may go to a variable of the host's, but nothing larger. */
enum { LARGEST_SCALAR = 64 };

/* ---- Races ---- */

void transfer_report_race(const Area *area, uintptr_t address, const Party *later, const Party *earlier)
{
    bool frees = later->deed == DEED_FREE;
    finding_report(&(FindingRecord){frees ? PROBLEM_EARLY_FREE : PROBLEM_RACE,
                                    later->actor == ACTOR_HOST ? APART_FROM_HOST : APART_IN_STREAMS, .address = address,
                                    .parties = {frees ? *earlier : *later, frees ? *later : *earlier},
                                    .target = area_target(area, address)});
}

/* A kernel may poll a flag that a copy sets, and the host one that a kernel sets. */
static bool conflicts(Cell cell, const Party *party)
{
    if (party->deed == DEED_FREE)
        return true;
    if (cell & CELL_WRITES)
        return party->actor != ACTOR_HOST || cell_strength(cell) != STRONG_VOLATILE;
    return party->deed != DEED_READ && cell_strength(cell) <= STRONG_VOLATILE;
}

/* Reports the first race with a kernel at each of its sites. */
static void check_against_kernels(const Area *area, Interval row, const Party *party, const Clock *clock, bool *seen)
{
    for (uintptr_t word = row.start & ~(uintptr_t)3; word < row.end; word += 4) {
        History *history = shadow_history(&area->shadow, word);
        for (size_t i = 0; i < COUNT_OF(history->cells); i++) {
            Cell cell = atomic_load_explicit(&history->cells[i], memory_order_relaxed);
            if (!(cell & cell_bytes(word, row.start, row.end)) || !conflicts(cell, party) || seen[cell_site(cell)])
                continue;
            const Run *run = run_of(cell);
            if (!run || clock_has(clock, run->epoch))
                continue;
            Party earlier = run_party(run, cell);
            transfer_report_race(area, MAX(word, row.start), party, &earlier);
            seen[cell_site(cell)] = true;
        }
    }
}

static void check_against_box(const Area *area, const Box *box, const Party *party, const Visit *visit)
{
    for (size_t i = 0; i < box_rows(box); i++) {
        uintptr_t address = box_meets(&visit->box, (Interval){box_row(box, i), box_row(box, i) + box->width});
        if (address) {
            transfer_report_race(area, address, party, &visit->party);
            return;
        }
    }
}

void transfer_check_races(Area *area, const Box *box, const Party *party, const Clock *clock)
{
    bool has_kernels = false;
    for (const Visit *visit = area->visits.items; visit < area->visits.items + area->visits.count; visit++) {
        if (clock_has(clock, visit->epoch) || (!visit->writes && party->deed == DEED_READ))
            continue;
        if (visit->party.actor == ACTOR_THREAD)
            has_kernels = true;
        else
            check_against_box(area, box, party, visit);
    }
    bool seen[CELL_LAST_SITE + 1] = {0};
    for (size_t i = 0; has_kernels && area->shadow.defined && i < box_rows(box); i++)
        check_against_kernels(area, (Interval){box_row(box, i), box_row(box, i) + box->width}, party, clock, seen);
}

/* ---- The sides of a job ---- */

typedef struct {
    Box box;
    Party party;
    Area *area; /* NULL if the box lies in no one area. */
} Side;

static Side side_of(const Job *job, Box box, Deed deed)
{
    Side side = {box, job->party, area_near(box.start)};
    side.party.deed = deed;
    side.party.size = box_end(&box) - box.start;
    if (side.area && (side.area->is_freed || !area_holds(side.area, box.start, side.party.size)))
        side.area = NULL;
    return side;
}

/* A job's sides may overlap, so all are checked before any is entered. */
static void check_sides(const Job *job, const Side *sides, size_t count)
{
    for (const Side *side = sides; side < sides + count; side++)
        if (side->area)
            transfer_check_races(side->area, &side->box, &side->party, &job->clock);
    for (const Side *side = sides; side < sides + count; side++)
        if (side->area)
            area_visit(side->area, job, &(Visit){job->epoch, side->party, side->box, side->party.deed != DEED_READ});
}

static void define(const Side *side)
{
    for (size_t i = 0; side->area && i < box_rows(&side->box); i++)
        shadow_define(&side->area->shadow, box_row(&side->box, i), side->box.width);
}

/* Undefined values may be copied anywhere, but what was computed from them must not leave the kernels' hands. */
static void check_delivery(const Side *side, Deed deed)
{
    uint32_t origin = 0;
    for (size_t i = 0; side->area && side->area->has_computed_undefined && !origin && i < box_rows(&side->box); i++)
        origin = shadow_find_origin(&side->area->shadow, box_row(&side->box, i), side->box.width, ORIGIN_COPIED);
    Party use = side->party;
    use.deed = deed;
    origin_report(origin, &use);
}

/* ---- Copies and fills ---- */

static void check_copy(const Job *job, const Transfer *t)
{
    Side sides[2] = {
        side_of(job, (Box){to_address(t->to), t->width, t->height, t->depth, t->to_pitch, t->to_slice}, DEED_WRITE)};
    const Side *to = &sides[0], *from = &sides[1];
    if (t->from)
        sides[1] = side_of(job, (Box){to_address(t->from), t->width, t->height, t->depth, t->from_pitch, t->from_slice},
                           DEED_READ);
    check_sides(job, sides, 2);
    if (!from->area || !to->area || area_is_open_to_others(to->area) || area_is_open_to_others(from->area)) {
        check_delivery(from, DEED_DELIVER);
        define(to);
        return;
    }
    for (size_t i = 0; i < box_rows(&to->box); i++)
        shadow_copy(&to->area->shadow, box_row(&to->box, i), &from->area->shadow, box_row(&from->box, i), t->width);
    if (from->area->has_computed_undefined)
        to->area->has_computed_undefined = true;
}

/* ---- Library calls ---- */

/* Rows that touch or overlap are one. */
static Box box_of_range(const HeddleRange *range)
{
    Box box = {to_address(range->start), range->size, MAX(range->rows, 1), 1, range->pitch, 0};
    return box.pitch > box.width ? box : (Box){box.start, box_end(&box) - box.start, 1, 1, 0, 0};
}

/* A routine may use only a triangle of its input, so only an input of which nothing was written is reported. */
static void check_input(const Side *side)
{
    check_delivery(side, DEED_PASS);
    if (!side->area || area_is_open_to_others(side->area))
        return;
    for (size_t i = 0; i < box_rows(&side->box); i++)
        if (shadow_has_defined(&side->area->shadow, box_row(&side->box, i), side->box.width))
            return;
    FindingRecord finding = {PROBLEM_UNINITIALIZED, .address = side->box.start, .parties = {side->party},
                             .target = area_target(side->area, side->box.start)};
    finding.parties[0].deed = DEED_READ;
    finding_report(&finding);
}

/* Mappings that lie side by side may hold a range between them. */
static void check_bounds(const Side *side)
{
    const Area *near = area_near(side->box.start);
    if (near ? !near->region || near->region->kind != REGION_MAPPED : side->party.size > LARGEST_SCALAR)
        area_refuses(near, side->box.start, &side->party);
}

static void check_task(const Job *job, const Action *action)
{
    const HeddleRange *ranges = (const void *)(action_bytes(action) + task_ranges_offset(&action->task));
    size_t count = action->task.range_count;
    Side *sides = calloc(count + 1, sizeof *sides);
    if (!sides)
        return;
    for (size_t i = 0; i < count; i++)
        if (ranges[i].size) {
            sides[i] = side_of(job, box_of_range(&ranges[i]), ranges[i].writes ? DEED_WRITE : DEED_READ);
            check_bounds(&sides[i]);
        }
    check_sides(job, sides, count);
    for (size_t i = 0; i < count; i++)
        if (ranges[i].reads)
            check_input(&sides[i]);
    for (size_t i = 0; i < count; i++)
        if (ranges[i].writes)
            define(&sides[i]);
    free(sides);
}

/* ---- The rest ---- */

static void check_words(const Action *action)
{
    const CUstreamBatchMemOpParams *operations = (const void *)action_bytes(action);
    for (size_t i = 0; i < action->size / sizeof *operations; i++) {
        Area *area = area_near(operations[i].writeValue.address);
        if (area && area->region && area_holds(area, operations[i].writeValue.address, 1)) {
            area_define(area);
            area->may_signal = true;
        }
    }
}

static void check_free(const Job *job, const Region *region)
{
    Side side = side_of(job, (Box){to_address(region->base), region->size, 1, 1, 0, 0}, DEED_FREE);
    if (side.area)
        transfer_check_races(side.area, &side.box, &side.party, &job->clock);
}

void transfer_check(Job *job, const Action *action)
{
    areas_lock();
    if ((action->kind == ACTION_COPY || action->kind == ACTION_FILL) && action->transfer.width)
        check_copy(job, &action->transfer);
    else if (action->kind == ACTION_TASK)
        check_task(job, action);
    else if (action->kind == ACTION_WORDS)
        check_words(action);
    else if (action->kind == ACTION_FREE)
        check_free(job, action->region);
    areas_unlock();
    if ((action->kind == ACTION_FREE || action->kind == ACTION_ALLOC) && pool_is_for_graphs(action->region))
        area_set_freed(action->region, action->kind == ACTION_FREE);
}
