#include "prof/report/counts.h"

void counts_add(Counts *to, const Counts *from)
{
    for (size_t i = 0; i < COUNT_OF(to->all); i++)
        to->all[i] += from->all[i];
}

/* Totals, with the lanes that were lost taken to have fared as the others did. */
typedef struct {
    double warps, lanes, cost, least, lines;
} Sums;

static Sums sums_of(const Totals *t)
{
    double lanes = (double)(t->lanes + t->lost_lanes), scale = t->lanes ? lanes / (double)t->lanes : 0;
    if (!t->lanes) /* Nothing is known of them but their number. */
        return (Sums){lanes / WARP_SIZE, lanes, 0, 0, 0};
    return (Sums){scale * (double)t->warps, lanes, scale * (double)t->cost, scale * (double)t->least,
                  scale * (double)t->lines};
}

static void add_instruction(Counts *c, const Site *site, Sums s)
{
    double slots = s.warps * site->slots, operations = s.lanes * site->operations;
    c->instructions = slots;
    c->thread_instructions = s.lanes * site->slots;
    c->barriers = site->kind == SITE_BARRIER ? s.warps : 0;
    c->branches = site->kind == SITE_BRANCH ? s.warps : 0;
    c->divergent_branches = site->kind == SITE_BRANCH ? s.cost : 0;
    switch (site->detail) {
    case USES_FP16: c->fp16_operations = operations, c->fp32_slots = slots; break;
    case USES_FP32: c->fp32_operations = operations, c->fp32_slots = slots; break;
    case USES_FP64: c->fp64_operations = operations, c->fp64_slots = slots; break;
    case USES_SPECIAL: c->special_function_operations = operations, c->special_slots = s.warps; break;
    case USES_TENSOR: /* A double takes as long as 16 halves. */
        c->tensor_operations = operations;
        c->tensor_work = operations * (site->size == 64 ? 16 : site->size / 16.0);
        break;
    case USES_SHUFFLE: c->shuffles = s.warps; break;
    case USES_LOCAL:
        c->local_requests = s.warps;
        c->local_bytes = s.lanes * site->size;
        c->cache_cycles = s.warps * (double)divide_up(site->size, BANK_SIZE);
        break;
    case USES_TEXTURE: c->texture_requests = s.warps, c->cache_cycles = s.lanes / 4; break;
    case USES_ROUND_TRIP: c->round_trips = s.warps; break;
    default: break;
    }
}

#define SET_GLOBAL(kind) \
    c->global_##kind##_requests = s.warps, c->global_##kind##_sectors = s.cost, c->global_##kind##_bytes = bytes
#define SET_SHARED(kind)                                                               \
    c->shared_##kind##_instructions = s.warps, c->shared_##kind##_wavefronts = s.cost, \
    c->shared_##kind##_bank_conflicts = s.cost - s.least, c->shared_##kind##_bytes = bytes
#define SET_BY_KIND(SET) \
    (site->kind == SITE_LOAD ? (SET(load)) : site->kind == SITE_STORE ? (SET(store)) : (SET(atomic)))

static void add_requests(Counts *c, const Site *site, Sums s)
{
    double bytes = s.lanes * site->size;
    if (site->space == SPACE_SHARED) {
        SET_BY_KIND(SET_SHARED);
        return;
    }
    SET_BY_KIND(SET_GLOBAL);
    c->global_excess_sectors = s.cost - s.least;
    c->cache_cycles = s.lines;
    if (site->kind == SITE_ATOMIC)
        c->atomic_updates = site->detail == REQUEST_FLOAT_ATOMIC ? s.lanes : s.cost;
}

static Counts counts_of_sums(const Site *site, Sums sums)
{
    Counts counts = {0};
    (site->detail >= REQUEST_PLAIN ? add_requests : add_instruction)(&counts, site, sums);
    return counts;
}

Counts counts_of_site(const Site *site, const Totals *totals) { return counts_of_sums(site, sums_of(totals)); }

Counts counts_wasted(const Site *site, const Totals *totals)
{
    Sums s = sums_of(totals);
    if (site->detail < REQUEST_PLAIN)
        return counts_of_sums(site, (Sums){.warps = s.warps - s.lanes / WARP_SIZE});
    double fewest_lines = MAX(s.warps, s.least * SECTOR_SIZE / LINE_SIZE);
    return counts_of_sums(site, (Sums){.cost = s.cost - s.least, .lines = MAX(s.lines - fewest_lines, 0)});
}
