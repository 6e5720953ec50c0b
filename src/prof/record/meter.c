#include "prof/record/meter.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_MEETINGS = 1 << 17 };

/* Where threads run one at a time, the nth time that each lane of a warp comes to a probe is taken for one request or
 * run. Meetings are numbered from 1, and last until a lane that has run already runs again, or one of another warp. */
typedef struct {
    uint32_t probe, next; /* The probe's next meeting, or 0. */
    Pattern pattern;
} Meeting;

/* What the profiler keeps beside a probe. */
typedef struct {
    uint64_t base; /* That of the pattern in the probe. */
    uint32_t first_meeting, latest_meeting, latest_lane;
    Totals totals;
} Tally;

struct Meter {
    const ProbeList *list;
    struct Room {
        Meter *meter;
        Probes probes;
    } *room;
    Tally *tallies;
    uint32_t capacity;

    Meeting *meetings;
    uint32_t meeting_count, latest_thread;
    Sampler sampler;
};

static Meter *meter_of(Probes *probes) { return CONTAINER_OF(probes, struct Room, probes)->meter; }

static void keep_worst(Totals *totals, uint32_t excess, const Pattern *pattern)
{
    if (totals->warps && excess <= totals->worst_excess)
        return;
    totals->worst_excess = excess;
    totals->worst = *pattern;
}

static void add_requests(Totals *totals, const Site *site, const Pattern *pattern, uint64_t times)
{
    RequestCost cost = request_cost(site, pattern);
    keep_worst(totals, cost.cost - cost.least, pattern);
    totals->warps += times;
    totals->lanes += times * (uint64_t)__builtin_popcount(pattern->lanes);
    totals->cost += times * cost.cost;
    totals->least += times * cost.least;
    totals->lines += times * cost.lines;
}

/* ---- The vector form ---- */

static Pattern pattern_of(uint64_t base, uint64_t key, const int32_t *offsets)
{
    Pattern pattern = {.base = base, .lanes = (uint32_t)key};
    memcpy(pattern.offsets, offsets, sizeof pattern.offsets);
    return pattern;
}

/* Moves the counts of an access's probe to its totals, and leaves it without a pattern. */
static void retire_pattern(Meter *meter, uint32_t index)
{
    Probe *probe = &meter->room->probes.items[index];
    if (!probe->key)
        return;
    const Site *site = meter->list->sites[index];
    Tally *tally = &meter->tallies[index];
    Pattern pattern = pattern_of(0, probe->key, probe->offsets);
    uint64_t bits = phase_bits(site->space, site->size);
    for (uint64_t phase = 0; phase <= bits; phase += site->size)
        if (probe->counts[phase]) {
            pattern.base = (tally->base & ~bits) | phase;
            add_requests(&tally->totals, site, &pattern, probe->counts[phase]);
            probe->counts[phase] = 0;
        }
    probe->key = 0;
}

static bool is_sampled(const Meter *meter, uint32_t index)
{
    return meter->sampler.requests_left && meter->list->sites[index]->space == SPACE_GLOBAL;
}

static void count_alone(Meter *meter, uint32_t index, const Pattern *pattern)
{
    add_requests(&meter->tallies[index].totals, meter->list->sites[index], pattern, 1);
    if (is_sampled(meter, index))
        sample_request(&meter->sampler, meter->list->sites[index], pattern);
}

/* No pattern is kept while an access is sampled, so that each of its requests comes here. */
static void count_pattern(Probes *probes, uint32_t index, uint64_t key, uint64_t base, const int32_t *offsets)
{
    Meter *meter = meter_of(probes);
    if (is_sampled(meter, index)) {
        Pattern pattern = pattern_of(base, key, offsets);
        count_alone(meter, index, &pattern);
        return;
    }
    retire_pattern(meter, index);
    const Site *site = meter->list->sites[index];
    Probe *probe = &probes->items[index];
    probe->key = key;
    probe->counts[base & phase_bits(site->space, site->size)] = 1;
    memcpy(probe->offsets, offsets, sizeof probe->offsets);
    meter->tallies[index].base = base;
}

static void retire_run(Probe *probe, Totals *totals)
{
    totals->warps += probe->counts[RUN_WARPS];
    totals->lanes += probe->counts[RUN_WARPS] * WARP_SIZE - probe->counts[RUN_IDLE_LANES];
    totals->cost += probe->counts[RUN_DIVERGED];
    probe->counts[RUN_WARPS] = probe->counts[RUN_IDLE_LANES] = probe->counts[RUN_DIVERGED] = 0;
}

/* ---- One thread at a time ---- */

static void count_run_alone(Totals *totals, const Pattern *pattern)
{
    bool diverged = false;
    for_each_bit (lane, pattern->lanes)
        diverged |= pattern->offsets[lane] != 0;
    totals->warps++;
    totals->lanes += (uint64_t)__builtin_popcount(pattern->lanes);
    totals->cost += diverged;
}

static void close_meetings(Meter *meter)
{
    for (uint32_t i = 1; i <= meter->meeting_count; i++) {
        const Meeting *meeting = &meter->meetings[i];
        Tally *tally = &meter->tallies[meeting->probe];
        tally->first_meeting = tally->latest_meeting = 0;
        if (meter->list->sites[meeting->probe])
            count_alone(meter, meeting->probe, &meeting->pattern);
        else
            count_run_alone(&tally->totals, &meeting->pattern);
    }
    meter->meeting_count = 0;
}

/* The lane's next meeting at the probe, or NULL if there is no room for one. */
static Meeting *meet(Meter *meter, uint32_t index, uint32_t lane, uint64_t base)
{
    Tally *tally = &meter->tallies[index];
    if (tally->latest_lane != lane)
        tally->latest_meeting = 0;
    tally->latest_lane = lane;
    uint32_t *link = tally->latest_meeting ? &meter->meetings[tally->latest_meeting].next : &tally->first_meeting;
    if (!*link && meter->meeting_count < MOST_MEETINGS) {
        *link = ++meter->meeting_count;
        meter->meetings[*link] = (Meeting){.probe = index, .pattern.base = base};
    }
    return *link ? &meter->meetings[tally->latest_meeting = *link] : NULL;
}

static void count_thread(Probes *probes, const Thread *thread, uint32_t index, uint64_t value)
{
    Meter *meter = meter_of(probes);
    if (thread->index < meter->latest_thread || thread->index / WARP_SIZE != meter->latest_thread / WARP_SIZE)
        close_meetings(meter);
    meter->latest_thread = thread->index;
    uint32_t lane = thread->index % WARP_SIZE;
    Meeting *meeting = meet(meter, index, lane, value);
    if (meeting) {
        meeting->pattern.lanes |= 1u << lane;
        meeting->pattern.offsets[lane] = (int32_t)(value - meeting->pattern.base);
    } else {
        meter->tallies[index].totals.lost_lanes++;
    }
}

/* ---- Meters ---- */

Meter *meter_new(void)
{
    Meter *meter = calloc(1, sizeof *meter);
    if (meter && !(meter->meetings = malloc((MOST_MEETINGS + 1) * sizeof(Meeting)))) {
        free(meter);
        return NULL;
    }
    return meter;
}

Probes *meter_prepare(Meter *meter, const ProbeList *list)
{
    if (!meter->room || list->count > meter->capacity) {
        struct Room *room = calloc(1, sizeof *room + list->count * sizeof(Probe));
        Tally *tallies = calloc(list->count + 1, sizeof *tallies);
        if (!room || !tallies) {
            free(room);
            free(tallies);
            return NULL;
        }
        free(meter->room);
        free(meter->tallies);
        room->meter = meter;
        room->probes.count_pattern = count_pattern;
        room->probes.count_thread = count_thread;
        meter->room = room;
        meter->tallies = tallies;
        meter->capacity = list->count;
    }
    meter->list = list;
    return &meter->room->probes;
}

void meter_begin_block(Meter *meter, bool samples)
{
    meter->sampler.requests_left = 0;
    if (!samples)
        return;
    for (uint32_t i = 0; i < meter->list->count; i++)
        retire_pattern(meter, i);
    sample_begin_block(&meter->sampler);
}

void meter_end_block(Meter *meter) { close_meetings(meter); }

static void move_totals(Totals *into, Totals *from)
{
    keep_worst(into, from->worst_excess, &from->worst);
    into->warps += from->warps;
    into->lanes += from->lanes;
    into->cost += from->cost;
    into->least += from->least;
    into->lines += from->lines;
    into->lost_lanes += from->lost_lanes;
    memset(from, 0, offsetof(Totals, worst));
}

void meter_empty(Meter *meter, Totals *totals, Sightings *sightings)
{
    close_meetings(meter);
    for (uint32_t i = 0; i < meter->list->count; i++) {
        Totals *own = &meter->tallies[i].totals;
        if (meter->list->sites[i])
            retire_pattern(meter, i);
        else
            retire_run(&meter->room->probes.items[i], own);
        if (own->warps || own->lost_lanes)
            move_totals(&totals[i], own);
    }
    sample_move(sightings, &meter->sampler.sightings);
}
