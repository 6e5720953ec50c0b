#include "check/order.h"

#include "cpu/host.h"

#include <sched.h>

enum {
    REMEMBERED_RUNS = 1 << 20,
    DEVICE_FLAGS = 1 << 14,
    /* A key is a block, and in it a thread or one of these. */
    FIRST_WARP_SLOT = MAX_BLOCK_THREADS,
    BLOCK_SLOT = FIRST_WARP_SLOT + BLOCK_WARPS,
    READS_SLOT, /* The block's reads alone. */
    SLOT_BITS = 11,
};

/* ---- Runs ---- */

static Run *runs;
static _Atomic uint32_t run_count = 1;

bool runs_start(void) { return (runs = calloc(REMEMBERED_RUNS, sizeof *runs)); }

static uint32_t wrapped(uint32_t number) { return cell_run((Cell)number << CELL_RUN_AT); }

uint32_t runs_next(void) { return wrapped(run_count); }

const Run *run_of(Cell cell)
{
    const Run *run = &runs[cell_run(cell) % REMEMBERED_RUNS];
    return cell && atomic_load_explicit(&run->number, memory_order_acquire) == cell_run(cell) ? run : NULL;
}

Party run_party(const Run *run, Cell cell)
{
    uint32_t thread = cell_thread(cell), row = thread / run->width;
    return (Party){ACTOR_THREAD,
                   !(cell & CELL_WRITES) ? DEED_READ : DEED_WRITE,
                   run->kernel,
                   cell_site(cell) < CELL_LAST_SITE ? cell_site(cell) : UNKNOWN_SITE,
                   run->stack,
                   {run->x, run->y, run->z},
                   {thread % run->width, row % run->height, row / run->height},
                   run->stream,
                   0};
}

static bool add_run(Probe *probe)
{
    const Block *block = &probe->station->block;
    const Job *job = probe->job;
    uint32_t number = wrapped(run_count++), time = (uint32_t)probe->runs.count * TIMES_IN_RUN;
    if (!vector_push(&probe->runs, number))
        return false;
    Run *run = &runs[number % REMEMBERED_RUNS];
    *run = (Run){0,
                 probe->runs.items[0],
                 time,
                 job->epoch,
                 probe->kernel,
                 job->party.stack,
                 (uint32_t)job->party.stream,
                 block->ctaid[0],
                 (uint16_t)block->ctaid[1],
                 (uint16_t)block->ctaid[2],
                 (uint16_t)block->ntid[0],
                 (uint16_t)block->ntid[1]};
    atomic_store_explicit(&run->number, number, memory_order_release);
    probe->is_subtle |= time != 0;
    return true;
}

/* The stamp of thread 0 at that time. */
static Cell stamp_at(Probe *probe, uint32_t time)
{
    while (time / TIMES_IN_RUN >= probe->runs.count && add_run(probe))
        ;
    uint32_t run = probe->runs.items[MIN(time / TIMES_IN_RUN, probe->runs.count - 1)];
    return (Cell)run << CELL_RUN_AT | (Cell)(time % TIMES_IN_RUN) << CELL_TIME_AT;
}

static void set_times(Probe *probe, uint32_t first, uint32_t end, Meeting meeting)
{
    for (uint32_t thread = first; thread < end; thread++) {
        probe->lanes[thread].time = meeting.time;
        probe->lanes[thread].stamp = meeting.stamp | (Cell)thread << CELL_THREAD_AT;
    }
}

/* Moves these threads on to a time after all of theirs. */
static Meeting meet(Probe *probe, uint32_t first, uint32_t count)
{
    uint32_t end = MIN(first + count, probe->thread_count), time = 0;
    for (uint32_t thread = first; thread < end; thread++)
        time = MAX(time, probe->lanes[thread].time + 1);
    Meeting meeting = {time, stamp_at(probe, time)};
    set_times(probe, first, end, meeting);
    return meeting;
}

/* ---- Learning ---- */

static uint64_t key_of(uint32_t block, uint32_t slot) { return (uint64_t)block << SLOT_BITS | slot; }
static uint64_t own_key(const Probe *probe, uint32_t slot) { return key_of(probe->runs.items[0], slot); }

static void begin_learning(Probe *probe) { probe->has_learnt = probe->is_subtle = true; }

static void forget(Learning *learning)
{
    knowledge_forget(&learning->known);
    knowledge_forget(&learning->observed);
    for (Scope scope = 0; scope < SCOPE_COUNT; scope++)
        knowledge_forget(&learning->fenced[scope]);
}

/* Threads that meet take what any of them has observed as known. Strictly each should fence, but a block's threads
 * share a cache, and NVIDIA's examples count on that. */
static void learn(Learning *into, const Learning *from)
{
    knowledge_learn(&into->known, from->known);
    knowledge_learn(&into->known, from->observed);
    for (Scope scope = 0; scope < SCOPE_COUNT; scope++)
        knowledge_learn(&into->fenced[scope], from->fenced[scope]);
}

static void forget_all(Probe *probe)
{
    for (Lane *lane = probe->lanes; lane < probe->lanes + MAX_BLOCK_THREADS; lane++)
        if (lane->learning.known || lane->learning.observed || lane->learning.fenced[SCOPE_BLOCK])
            forget(&lane->learning);
    forget(&probe->learning);
    for (size_t i = 0; i < BLOCK_FLAGS; i++)
        if (probe->flags[i])
            knowledge_forget(&probe->flags[i]);
    for (size_t i = 0; i < BLOCK_BARRIERS; i++)
        knowledge_forget(&probe->barriers[i].known);
}

bool order_begin_block(Probe *probe)
{
    if (probe->has_learnt)
        forget_all(probe);
    probe->has_learnt = probe->is_subtle = false;
    memset(probe->barriers, 0, sizeof probe->barriers);
    memset(probe->warps, 0, sizeof probe->warps);
    memset(probe->exchanged, 0, sizeof probe->exchanged);
    probe->runs.count = 0;
    if (!add_run(probe))
        return false;
    probe->block = (Meeting){0, stamp_at(probe, 0)};
    set_times(probe, 0, probe->thread_count, probe->block);
    if (probe->job->inherited) {
        begin_learning(probe);
        knowledge_learn(&probe->learning.known, probe->job->inherited);
    }
    return true;
}

static bool is_known(const Knowledge *knowledge, const Run *run, Cell cell)
{
    uint32_t thread = cell_thread(cell), time = run->time + cell_time(cell);
    return knowledge && (time < knowledge_time(knowledge, key_of(run->block, BLOCK_SLOT)) ||
                         time < knowledge_time(knowledge, key_of(run->block, thread)) ||
                         time < knowledge_time(knowledge, key_of(run->block, FIRST_WARP_SLOT + thread / WARP_SIZE)) ||
                         (!(cell & CELL_WRITES) && time < knowledge_time(knowledge, key_of(run->block, READS_SLOT))));
}

bool order_precedes(const Probe *probe, uint32_t thread, Cell cell, bool is_cached)
{
    const Run *run = run_of(cell);
    if (!run)
        return true;
    uint32_t other = cell_thread(cell), time = run->time + cell_time(cell), warp = thread / WARP_SIZE;
    bool is_own_block = run->block == probe->runs.items[0];
    if (is_own_block && (other == thread || time < probe->block.time))
        return true;
    if (is_own_block && other / WARP_SIZE == warp &&
        (time < probe->warps[warp].time || (!(cell & CELL_WRITES) && time < probe->exchanged[warp])))
        return true;
    if (!epoch_equals(run->epoch, probe->job->epoch) && clock_has(&probe->job->clock, run->epoch))
        return true;
    const Learning *own = &probe->lanes[thread].learning;
    return is_known(probe->learning.known, run, cell) || is_known(own->known, run, cell) ||
           ((!is_cached || is_own_block) && is_known(own->observed, run, cell));
}

Knowledge *order_snapshot(Probe *probe, uint32_t thread)
{
    Knowledge *all = NULL;
    begin_learning(probe);
    knowledge_note(&all, own_key(probe, thread), meet(probe, thread, 1).time);
    if (probe->warps[thread / WARP_SIZE].time > probe->block.time)
        knowledge_note(&all, own_key(probe, FIRST_WARP_SLOT + thread / WARP_SIZE),
                       probe->warps[thread / WARP_SIZE].time);
    knowledge_note(&all, own_key(probe, BLOCK_SLOT), probe->block.time);
    Learning *own = &probe->lanes[thread].learning;
    knowledge_learn(&own->known, own->observed);
    knowledge_forget(&own->observed);
    knowledge_learn(&all, own->known);
    knowledge_learn(&all, probe->learning.known);
    return all;
}

/* ---- Flags ----
 * What has been handed on at an address is kept in a slot of a table, and never taken back. Addresses that share a slot
 * share that, which only adds order. Each block has a table for what only its own threads may take over. */

typedef struct {
    atomic_flag lock;
    Knowledge *_Atomic known;
    uintptr_t address; /* Of the last release, */
    Epoch epoch;       /* and its job. */
} Flag;

static Flag device_flags[DEVICE_FLAGS];

static size_t slot_of(uintptr_t address, size_t slots) { return (address / 4 + (address >> 20) * 0x9e3779b1) % slots; }

static void lock_flag(Flag *flag)
{
    while (atomic_flag_test_and_set_explicit(&flag->lock, memory_order_acquire))
        sched_yield();
}

static void unlock_flag(Flag *flag) { atomic_flag_clear_explicit(&flag->lock, memory_order_release); }

void order_fence(Probe *probe, uint32_t thread, Scope scope)
{
    Knowledge *all = order_snapshot(probe, thread);
    for (Scope within = 0; within <= scope; within++)
        knowledge_learn(&probe->lanes[thread].learning.fenced[within], all);
    knowledge_forget(&all);
}

static void release_to_device(const Job *job, uintptr_t address, Knowledge *given)
{
    Flag *flag = &device_flags[slot_of(address, DEVICE_FLAGS)];
    lock_flag(flag);
    Knowledge *known = flag->known;
    if (!epoch_equals(flag->epoch, job->epoch) && clock_has(&job->clock, flag->epoch))
        knowledge_forget(&known);
    knowledge_learn(&known, given);
    flag->known = known;
    flag->address = address;
    flag->epoch = job->epoch;
    unlock_flag(flag);
}

void order_release(Probe *probe, uint32_t thread, uintptr_t address, Access access, bool is_shared)
{
    Knowledge *all = access.releases ? order_snapshot(probe, thread) : NULL, *given[SCOPE_COUNT] = {0};
    for (Scope scope = 0; scope < SCOPE_COUNT; scope++) {
        knowledge_learn(&given[scope], all ?: probe->lanes[thread].learning.fenced[scope]);
        knowledge_learn(&given[scope], probe->learning.fenced[scope]);
    }
    bool is_wide = !is_shared && access.strength != STRONG_IN_BLOCK && given[SCOPE_DEVICE];
    if (is_wide)
        release_to_device(probe->job, address, given[SCOPE_DEVICE]);
    if (!is_wide || given[SCOPE_BLOCK] != given[SCOPE_DEVICE])
        knowledge_learn(&probe->flags[slot_of(address, BLOCK_FLAGS)], given[SCOPE_BLOCK]);
    for (Scope scope = 0; scope < SCOPE_COUNT; scope++)
        knowledge_forget(&given[scope]);
    knowledge_forget(&all);
}

void order_release_reads(Probe *probe, uint32_t thread, uintptr_t address)
{
    Knowledge *given = NULL;
    knowledge_note(&given, own_key(probe, READS_SLOT), probe->block.time);
    knowledge_learn(&given, probe->lanes[thread].learning.known);
    knowledge_learn(&given, probe->lanes[thread].learning.observed);
    knowledge_learn(&given, probe->learning.known);
    if (given)
        release_to_device(probe->job, address, given);
    knowledge_forget(&given);
}

void order_acquire(Probe *probe, uint32_t thread, uintptr_t address, Access access, bool is_shared)
{
    Learning *own = &probe->lanes[thread].learning;
    Knowledge **into = access.acquires ? &own->known : &own->observed;
    if (probe->has_learnt)
        knowledge_learn(into, probe->flags[slot_of(address, BLOCK_FLAGS)]);
    Flag *flag = &device_flags[slot_of(address, DEVICE_FLAGS)];
    if (is_shared || !flag->known)
        return;
    Job *job = probe->job;
    lock_flag(flag);
    Epoch from = flag->epoch;
    bool is_own = epoch_equals(from, job->epoch), is_news = is_own || !clock_has(&job->clock, from);
    if (is_news) {
        begin_learning(probe);
        knowledge_learn(into, flag->known);
    }
    bool hears = is_news && !is_own && flag->address == address;
    unlock_flag(flag);
    if (hears)
        job_hears(job, &from);
}

/* ---- Meetings ---- */

static void gather(Probe *probe, uint32_t warp, uint32_t lanes, Learning *into)
{
    for_each_bit (lane, lanes)
        learn(into, &probe->lanes[warp * WARP_SIZE + lane].learning);
}

/* Takes over `common`. */
static void share(Probe *probe, uint32_t warp, uint32_t lanes, Learning common)
{
    gather(probe, warp, lanes, &common);
    for_each_bit (lane, lanes) {
        Learning *own = &probe->lanes[warp * WARP_SIZE + lane].learning;
        if (own->observed || memcmp(own, &common, sizeof common) != 0) {
            forget(own);
            learn(own, &common);
        }
    }
    forget(&common);
}

void order_sync_lanes(Probe *probe, uint32_t warp, uint32_t lanes, bool is_whole)
{
    Learning common = {0};
    if (is_whole) {
        probe->warps[warp] = meet(probe, warp * WARP_SIZE, WARP_SIZE);
    } else {
        begin_learning(probe);
        for_each_bit (lane, lanes)
            knowledge_note(&common.known, own_key(probe, warp * WARP_SIZE + lane),
                           meet(probe, warp * WARP_SIZE + lane, 1).time);
    }
    if (probe->has_learnt)
        share(probe, warp, lanes, common);
}

void order_exchange(Probe *probe, uint32_t warp, uint32_t lanes, bool is_whole)
{
    if (is_whole)
        probe->exchanged[warp] = meet(probe, warp * WARP_SIZE, WARP_SIZE).time;
    if (probe->has_learnt)
        share(probe, warp, lanes, (Learning){0});
}

void order_arrive(Probe *probe, BarrierState *barrier, uint32_t warp, uint32_t lanes)
{
    begin_learning(probe);
    order_sync_lanes(probe, warp, lanes, true);
    const Learning *learning = &probe->lanes[warp * WARP_SIZE + __builtin_ctz(lanes)].learning;
    knowledge_note(&barrier->known, own_key(probe, FIRST_WARP_SLOT + warp), probe->warps[warp].time);
    knowledge_learn(&barrier->known, learning->known);
    learn(&probe->learning, &(Learning){.fenced = {learning->fenced[SCOPE_BLOCK], learning->fenced[SCOPE_DEVICE]}});
}

void order_pass(Probe *probe, const BarrierState *barrier, uint32_t warp)
{
    Learning common = {0};
    knowledge_learn(&common.known, barrier->known);
    share(probe, warp, (uint32_t)low_bits(MIN(probe->thread_count - warp * WARP_SIZE, WARP_SIZE)), common);
}

/* If every thread has fenced, one time stands for all of theirs. */
void order_sync_block(Probe *probe, uint32_t live_threads)
{
    probe->block = meet(probe, 0, probe->thread_count);
    if (!probe->has_learnt)
        return;
    uint32_t fenced = 0;
    for (uint32_t thread = 0; thread < probe->thread_count; thread++)
        fenced += probe->lanes[thread].learning.fenced[SCOPE_DEVICE] != NULL;
    for (Lane *lane = probe->lanes; lane < probe->lanes + probe->thread_count; lane++) {
        Learning *own = &lane->learning;
        if (!own->known && !own->observed && !own->fenced[SCOPE_BLOCK])
            continue;
        learn(&probe->learning, fenced >= live_threads ? &(Learning){own->known, own->observed, {0}} : own);
        forget(own);
    }
    for (Scope scope = 0; fenced >= live_threads && scope < SCOPE_COUNT; scope++) {
        knowledge_note(&probe->learning.fenced[scope], own_key(probe, BLOCK_SLOT), probe->block.time);
        knowledge_learn(&probe->learning.fenced[scope], probe->learning.known);
    }
}
