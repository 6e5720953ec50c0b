/* The block scheduler: gives the thread form CUDA's independent thread scheduling.
 *
 * A thread runs until it waits, and leaves the reason in its frame. Within a warp, the scheduler ends the wait that is
 * earliest in the program, so lanes that fell behind catch up and the warp reconverges as it does on a GPU. Lanes that
 * poll go last, after the rest of their warp and the other warps. */
#include "cpu/scheduler.h"

#include "abi/services.h"
#include "cpu/watcher.h"

#include <string.h>

enum { MAX_WARPS = MAX_BLOCK_POSITIONS / WARP_SIZE };

typedef struct {
    WarpFrames *frames;
    Thread *threads;
    uint32_t lanes[WAIT_KINDS]; /* Every lane is in one of these sets, */
    int held_at;                /* and the warp has been counted at this barrier, or -1. */
} Warp;

typedef struct {
    uint32_t arrived, expected, votes;
} Barrier;

typedef struct {
    const KernelInfo *kernel;
    const Block *block;
    const Thread *volatile *current;
    Warp warps[MAX_WARPS];
    uint32_t warp_count, live_warps;
    Barrier barriers[BLOCK_BARRIERS];
} Schedule;

static uint32_t row_pitch(const KernelInfo *kernel, const uint32_t ntid[3])
{
    return kernel->row_pitch ? kernel->row_pitch : ntid[0];
}

uint32_t scheduler_positions(const KernelInfo *kernel, const uint32_t ntid[3])
{
    return (uint32_t)round_up(MAX(kernel->positions, ntid[0] * ntid[1] * ntid[2]), WARP_SIZE);
}

void scheduler_prepare(const KernelInfo *kernel, const Block *block)
{
    const uint32_t *ntid = block->ntid;
    if (!kernel->reads_threads)
        return;
    uint32_t pitch = row_pitch(kernel, ntid), positions = scheduler_positions(kernel, ntid), index = 0;
    for (uint32_t position = 0, x = 0, y = 0, z = 0; position < positions; position++) {
        bool real = x < ntid[0] && z < ntid[2];
        block->threads[position] = (Thread){
            .block = real ? block : NULL,
            .frames = (WarpFrames *)(block->frames + (size_t)(position & -WARP_SIZE) * kernel->frame_size),
            .tid = {x, y, z},
            .index = index,
            .position = position,
        };
        index += real;
        if (++x == pitch && (x = 0, ++y == ntid[1]))
            y = 0, z++;
    }
}

static void wake(Warp *warp, WaitKind kind, uint32_t lanes)
{
    warp->lanes[kind] &= ~lanes;
    warp->lanes[WAIT_NONE] |= lanes;
}

static uint32_t lanes_with(const uint32_t row[WARP_SIZE], uint32_t value)
{
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
        lanes |= row[lane] == value ? 1u << lane : 0;
    return lanes;
}

static void set_results(WarpFrames *frames, uint32_t lanes, uint32_t result)
{
    for_each_bit (lane, lanes)
        frames->result[lane] = result;
}

/* Carries out a collective among the lanes that have met at it. */
static void complete(Warp *warp, WaitKind kind, uint32_t lanes)
{
    WarpFrames *frames = warp->frames;
    uint32_t first = (uint32_t)__builtin_ctz(lanes);
    WATCH(lanes_meet, warp->threads[first].block, warp->threads->position / WARP_SIZE, kind, lanes,
          warp->lanes[WAIT_EXITED]);
    switch (kind) {
    case WAIT_ACTIVE_MASK: set_results(frames, lanes, lanes); break;
    case WAIT_BALLOT: set_results(frames, lanes, lanes & ~lanes_with(frames->a, 0)); break;
    case WAIT_SHUFFLE:
        for_each_bit (lane, lanes) {
            uint32_t source = frames->b[lane] % WARP_SIZE;
            frames->result[lane] = lanes >> source & 1 ? frames->a[source] : 0;
        }
        break;
    case WAIT_WARP_CALL:
        ((WarpRoutine *)(frames->a[first] | (uintptr_t)frames->b[first] << 32))(frames->words, lanes);
        break;
    default: break;
    }
    wake(warp, kind, lanes);
}

/* The lanes that wait together with `lane`. `missing` gets those that they still wait for. */
static uint32_t group_of(const Warp *warp, uint32_t lane, uint32_t *missing)
{
    const WarpFrames *frames = warp->frames;
    WaitKind kind = frames->wait[lane];
    *missing = 0;
    if (kind == WAIT_YIELD || kind == WAIT_ACTIVE_MASK)
        return warp->lanes[kind] & lanes_with(frames->point, frames->point[lane]);

    uint32_t members = frames->members[lane];
    uint32_t group = warp->lanes[kind] & lanes_with(frames->members, members) & members;
    if (kind == WAIT_WARP_CALL)
        group &= lanes_with(frames->a, frames->a[lane]);
    *missing = members & ~group & ~warp->lanes[WAIT_EXITED];
    return group | 1u << lane;
}

/* Ends the earliest wait among the warp's lanes that can end. With `force`, one whose members are missing can too. */
static bool end_earliest_wait(Warp *warp, bool force)
{
    const uint32_t *lanes = warp->lanes;
    uint32_t undecided = ~(lanes[WAIT_EXITED] | lanes[WAIT_POLL] | lanes[WAIT_BARRIER] | lanes[WAIT_ARRIVE]);
    uint32_t best = 0, best_point = UINT32_MAX;
    while (undecided) {
        uint32_t lane = (uint32_t)__builtin_ctz(undecided), missing, group = group_of(warp, lane, &missing);
        if ((!missing || force) && warp->frames->point[lane] < best_point) {
            best = group;
            best_point = warp->frames->point[lane];
        }
        undecided &= ~group;
    }
    if (best)
        complete(warp, warp->frames->wait[__builtin_ctz(best)], best);
    return best;
}

static void release_if_full(Schedule *s, int number)
{
    Barrier *barrier = &s->barriers[number];
    uint32_t everyone = s->live_warps * WARP_SIZE;
    if (!barrier->arrived || barrier->arrived < (barrier->expected ? barrier->expected : everyone))
        return;
    uint64_t passing = 0;
    for (Warp *warp = s->warps; warp < s->warps + s->warp_count; warp++)
        if (warp->held_at == number) {
            passing |= UINT64_C(1) << (warp - s->warps);
            warp->held_at = -1;
            set_results(warp->frames, warp->lanes[WAIT_BARRIER], barrier->votes);
            wake(warp, WAIT_BARRIER, warp->lanes[WAIT_BARRIER]);
        }
    WATCH(warps_pass, s->block, passing, (uint32_t)number);
    *barrier = (Barrier){0};
}

/* Barriers count whole warps: a warp arrives once all its live lanes have. */
static bool arrive(Schedule *s, Warp *warp)
{
    uint32_t live = ~warp->lanes[WAIT_EXITED];
    if (warp->held_at >= 0 || !live || live != (warp->lanes[WAIT_BARRIER] | warp->lanes[WAIT_ARRIVE]))
        return false;
    const WarpFrames *frames = warp->frames;
    int first = __builtin_ctz(live), number = (int)(frames->a[first] % BLOCK_BARRIERS);
    Barrier *barrier = &s->barriers[number];
    WATCH(warp_arrives, s->block, (uint32_t)(warp - s->warps), live, (uint32_t)number);
    barrier->arrived += WARP_SIZE;
    barrier->expected = frames->members[first];
    barrier->votes += (uint32_t)__builtin_popcount(warp->lanes[WAIT_BARRIER] & ~lanes_with(frames->b, 0));
    if (warp->lanes[WAIT_BARRIER])
        warp->held_at = number;
    wake(warp, WAIT_ARRIVE, warp->lanes[WAIT_ARRIVE]);
    release_if_full(s, number);
    return true;
}

static void run_ready_lanes(Schedule *s, Warp *warp)
{
    uint32_t ready = warp->lanes[WAIT_NONE];
    if (!ready)
        return;
    warp->lanes[WAIT_NONE] = 0;
    for_each_bit (lane, ready) {
        *s->current = &warp->threads[lane];
        s->kernel->run_thread(&warp->threads[lane]);
        warp->lanes[warp->frames->wait[lane]] |= 1u << lane;
    }
    if (warp->lanes[WAIT_EXITED] == UINT32_MAX) {
        s->live_warps--;
        for (int number = 0; number < BLOCK_BARRIERS; number++)
            release_if_full(s, number);
    }
}

/* Runs the warp until all its lanes poll or wait for other warps. Returns whether any lane got past a wait. */
static bool run_warp(Schedule *s, Warp *warp)
{
    uint32_t pollers = warp->lanes[WAIT_POLL];
    bool progress = warp->lanes[WAIT_NONE] || (!pollers && end_earliest_wait(warp, false));
    wake(warp, WAIT_POLL, pollers);
    do
        run_ready_lanes(s, warp);
    while (end_earliest_wait(warp, false) || (arrive(s, warp) && (progress = true)));
    return progress || warp->lanes[WAIT_POLL] != pollers;
}

/* Nothing can run. A collective whose members wait elsewhere is undefined, and programs that have one expect it to go
 * on without them; anything else would hang a GPU. */
static void break_deadlock(Schedule *s)
{
    const Thread *culprit = NULL;
    for (Warp *warp = s->warps; warp < s->warps + s->warp_count; warp++) {
        if (end_earliest_wait(warp, true))
            return;
        if (!culprit && ~warp->lanes[WAIT_EXITED])
            culprit = &warp->threads[__builtin_ctz(~warp->lanes[WAIT_EXITED])];
    }
    s->block->services->fault(s->block, culprit, FAULT_DEADLOCK, 0);
}

static void load_warps(Schedule *s, bool parked)
{
    s->warp_count = scheduler_positions(s->kernel, s->block->ntid) / WARP_SIZE;
    s->live_warps = 0;
    memset(s->barriers, 0, sizeof s->barriers);
    for (size_t w = 0; w < s->warp_count; w++) {
        Thread *threads = s->block->threads + w * WARP_SIZE;
        Warp *warp = &s->warps[w];
        *warp = (Warp){.frames = threads->frames, .threads = threads, .held_at = -1};
        if (!parked)
            memset(warp->frames->point, 0, sizeof warp->frames->point);
        for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
            warp->lanes[!threads[lane].block ? WAIT_EXITED
                        : parked             ? warp->frames->wait[lane]
                                             : WAIT_NONE] |= 1u << lane;
        s->live_warps += warp->lanes[WAIT_EXITED] != UINT32_MAX;
    }
}

static void run_warps(Schedule *s)
{
    for (uint32_t spins = 0, rounds = 0; s->live_warps;) {
        bool progress = false, polling = false;
        for (Warp *warp = s->warps; warp < s->warps + s->warp_count; warp++) {
            progress |= run_warp(s, warp);
            polling |= warp->lanes[WAIT_POLL] != 0;
        }
        if (progress)
            spins = 0;
        /* A polling loop with a barrier in it always seems to get on. */
        if (polling && (!progress || ++rounds % 8 == 0))
            s->block->services->relax(s->block, ++spins);
        else if (!progress && s->live_warps)
            break_deadlock(s);
    }
}

static void run_each_thread(const KernelInfo *kernel, const Block *block, const Thread *volatile *current)
{
    Thread *end = block->threads + scheduler_positions(kernel, block->ntid);
    for (Thread *thread = block->threads; thread < end; thread++)
        if (thread->block) {
            *current = thread;
            kernel->run_thread(thread);
        }
}

bool scheduler_run(const KernelInfo *kernel, const Block *block, const Thread *volatile *current)
{
    bool vector = kernel->run_block;
    if (vector && !kernel->run_block(block))
        return false;
    if (kernel->waits) {
        Schedule schedule;
        schedule.kernel = kernel;
        schedule.block = block;
        schedule.current = current;
        load_warps(&schedule, vector);
        run_warps(&schedule);
    } else {
        run_each_thread(kernel, block, current);
    }
    *current = NULL;
    return vector;
}
