/* Running tasks lie in a fixed row of slots. A slot outlives its task, so a worker may look at one with no lock: it
 * joins by raising a count of users that is not zero, and claims items by adding to a counter. The last user to leave
 * ends the task. Locks are taken only for strands that wait, and when the slots run out. */
#include "cpu/strand.h"

#include "base/diag.h"
#include "cpu/host.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    SLOTS = 64,
    CHUNK_NANOSECONDS = 50000, /* Long enough to hide a claim and keep the prefetcher fed. */
    CHUNKS_PER_WORKER = 4,     /* Of what is left, so that the workers finish together. */
};

typedef struct Slot {
    _Alignas(2 * CACHE_LINE) _Atomic uint64_t next;
    uint64_t end;           /* The task's count, but at least 1. */
    _Atomic uint32_t users; /* Its strands, and one more while items are unclaimed. */
    _Atomic uint32_t waiting;
    Task *task;
} Slot;

static Slot slots[SLOTS];

/* Bits for slots. Idle workers watch `open`, so the two lie apart. */
static _Alignas(2 * CACHE_LINE) _Atomic uint64_t taken;
static _Alignas(2 * CACHE_LINE) _Atomic uint64_t open;

static struct {
    _Alignas(2 * CACHE_LINE) pthread_mutex_t lock;
    Task *_Atomic first_task, *last_task;       /* Those that found no slot. */
    Strand *_Atomic first_strand, *last_strand; /* Those that wait. */
    Strand *idle;
} queues = {.lock = PTHREAD_MUTEX_INITIALIZER};

static uint64_t bit_of(const Slot *slot) { return UINT64_C(1) << (slot - slots); }

static Slot *take_slot(void)
{
    for (uint64_t seen = taken; ~seen;) {
        Slot *slot = &slots[__builtin_ctzll(~seen)];
        if (atomic_compare_exchange_weak(&taken, &seen, seen | bit_of(slot)))
            return slot;
    }
    return NULL;
}

static void open_slot(Slot *slot, Task *task)
{
    uint64_t end = MAX(task->count, 1);
    slot->task = task;
    slot->end = end;
    atomic_store_explicit(&slot->next, 0, memory_order_relaxed);
    open |= bit_of(slot); /* Before anyone can join, and so clear it. */
    atomic_store_explicit(&slot->users, 1, memory_order_release);
    workers_call(end);
}

static void admit_queued_tasks(void)
{
    pthread_mutex_lock(&queues.lock);
    for (Slot *slot; queues.first_task && (slot = take_slot());) {
        Task *task = queues.first_task;
        queues.first_task = task->later;
        open_slot(slot, task);
    }
    pthread_mutex_unlock(&queues.lock);
}

void strands_add_task(Task *task)
{
    Slot *slot = queues.first_task ? NULL : take_slot();
    if (slot) {
        open_slot(slot, task);
        return;
    }
    pthread_mutex_lock(&queues.lock);
    task->later = NULL;
    if (queues.first_task)
        queues.last_task->later = task;
    else
        queues.first_task = task;
    queues.last_task = task;
    pthread_mutex_unlock(&queues.lock);
    admit_queued_tasks();
}

static bool join(Slot *slot)
{
    for (uint32_t users = slot->users; users;)
        if (atomic_compare_exchange_weak(&slot->users, &users, users + 1))
            return true;
    return false;
}

static void leave(Slot *slot)
{
    if (--slot->users)
        return;
    Task *task = slot->task;
    taken &= ~bit_of(slot);
    if (queues.first_task)
        admit_queued_tasks();
    task->done(task);
}

/* For the user that claimed the last item. */
static void close_slot(Slot *slot)
{
    open &= ~bit_of(slot);
    slot->users--;
}

static bool claim(Slot *slot, uint64_t count, Share *share)
{
    uint64_t first = atomic_fetch_add_explicit(&slot->next, count, memory_order_relaxed);
    if (first >= slot->end)
        return false;
    if (first + count >= slot->end)
        close_slot(slot);
    *share = (Share){first, MIN(first + count, slot->task->count)};
    return true;
}

static uint64_t next_chunk(Strand *strand)
{
    uint64_t fair = (strand->task->count - strand->share.end) / workers_count() / CHUNKS_PER_WORKER;
    if (fair <= 1 || strand->task->resident)
        return 1;
    uint64_t now = host_nanoseconds(), spent = now - strand->claimed_at;
    strand->claimed_at = now;
    if (spent < CHUNK_NANOSECONDS)
        strand->chunk *= spent < CHUNK_NANOSECONDS / 8 ? 4 : 2;
    else if (spent / 4 > CHUNK_NANOSECONDS)
        strand->chunk = divide_up(strand->chunk, 2);
    return strand->chunk = MIN(strand->chunk, fair);
}

static bool must_leave(const Runner *runner) { return runner->leave && runner->leave(runner->argument); }

bool share_claim(Share *share)
{
    Strand *strand = strand_of(share);
    /* Items that have begun come before new ones, which would only wait behind them. */
    if (share->end == strand->task->count || strand->slot->waiting || must_leave(strand->runner))
        return false;
    return claim(strand->slot, next_chunk(strand), share);
}

void strand_drop_rest(Strand *strand)
{
    Slot *slot = strand->slot;
    if (atomic_exchange(&slot->next, slot->end) < slot->end)
        close_slot(slot);
    strand->share.next = strand->share.end;
}

static void strand_body(Fiber *fiber)
{
    for (Strand *strand = CONTAINER_OF(fiber, Strand, fiber);; fiber_leave(fiber)) {
        strand->run(strand->task, &strand->share);
        strand->state = STRAND_FINISHED;
    }
}

static Strand *get_idle_strand(void)
{
    pthread_mutex_lock(&queues.lock);
    Strand *strand = queues.idle;
    if (strand)
        queues.idle = strand->next;
    pthread_mutex_unlock(&queues.lock);
    if (strand)
        return strand;

    size_t size = round_up(sizeof *strand, CACHE_LINE);
    strand = aligned_alloc(CACHE_LINE, size);
    if (strand)
        *strand = (Strand){0};
    if (strand && fiber_init(&strand->fiber)) {
        fiber_reset(&strand->fiber, strand_body);
        return strand;
    }
    free(strand);
    static atomic_flag said = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&said))
        diag_say("there is no memory for a worker's stack; waiting for some");
    return NULL;
}

static void put_idle_strand(Runner *runner, Strand *strand)
{
    if (!runner->idle) {
        runner->idle = strand;
        return;
    }
    pthread_mutex_lock(&queues.lock);
    strand->next = queues.idle;
    queues.idle = strand;
    pthread_mutex_unlock(&queues.lock);
}

static void assign(Strand *strand, Slot *slot, Share share)
{
    strand->share = share;
    strand->slot = slot;
    strand->task = slot->task;
    strand->run = slot->task->run;
    strand->chunk = 1;
    strand->claimed_at = 0;
}

static void set_aside(Strand *strand)
{
    strand->slot->waiting++;
    strand->next = NULL;
    pthread_mutex_lock(&queues.lock);
    if (queues.first_strand)
        queues.last_strand->next = strand;
    else
        queues.first_strand = strand;
    queues.last_strand = strand;
    pthread_mutex_unlock(&queues.lock);
}

static Strand *take_up(void)
{
    if (!queues.first_strand)
        return NULL;
    pthread_mutex_lock(&queues.lock);
    Strand *strand = queues.first_strand;
    if (strand) {
        queues.first_strand = strand->next;
        strand->slot->waiting--;
    }
    pthread_mutex_unlock(&queues.lock);
    return strand;
}

static bool has_room(const Slot *slot) { return !slot->waiting || slot->waiting < slot->task->resident; }

/* A strand for the next item of some task. Sets `*progress` if it ended a task instead. */
static Strand *begin_item(Runner *runner, bool *progress)
{
    for (uint64_t candidates = open; candidates;) {
        if (!runner->idle && !(runner->idle = get_idle_strand()))
            break;
        uint64_t ahead = candidates & ~low_bits(runner->turn);
        runner->turn = (unsigned)__builtin_ctzll(ahead ? ahead : candidates);
        Slot *slot = &slots[runner->turn++];
        candidates &= ~bit_of(slot);
        if (!join(slot))
            continue;
        Share share;
        if (has_room(slot) && claim(slot, 1, &share) && share.next < share.end) {
            Strand *strand = runner->idle;
            runner->idle = NULL;
            assign(strand, slot, share);
            return strand;
        }
        leave(slot);
        *progress = true;
    }
    return NULL;
}

bool strands_available(void) { return open || queues.first_strand; }
bool strands_busy(void) { return taken; }

bool strands_run_one(Runner *runner)
{
    bool progress = false;
    Strand *strand = runner->start_more ? NULL : take_up();
    runner->start_more = false;
    if (!strand && !(strand = begin_item(runner, &progress)))
        return progress;
    if (strands_available())
        workers_call(2);

    strand->runner = runner;
    runner->running = strand;
    for (fiber_enter(&strand->fiber); strand->state == STRAND_ESCAPED; fiber_enter(&strand->fiber))
        fiber_reset(&strand->fiber, strand_body);
    runner->running = NULL;

    if (strand->state == STRAND_WAITS) {
        set_aside(strand);
    } else {
        Slot *slot = strand->slot;
        put_idle_strand(runner, strand);
        leave(slot);
    }
    return true;
}

/* Gives the items that the strand has claimed and not begun to a strand of their own. */
static void split(Strand *strand)
{
    Strand *rest = strand->share.next < strand->share.end && has_room(strand->slot) ? get_idle_strand() : NULL;
    if (!rest)
        return;
    strand->slot->users++;
    assign(rest, strand->slot, strand->share);
    strand->share.next = strand->share.end;
    set_aside(rest);
}

bool strand_yield(Strand *strand, bool start_more)
{
    if (start_more)
        split(strand);
    start_more = start_more && open;
    if (!start_more && !queues.first_strand && !must_leave(strand->runner))
        return false;
    strand->runner->start_more = start_more;
    strand->state = STRAND_WAITS;
    fiber_leave(&strand->fiber);
    return true;
}

void strand_escape(Strand *strand, void (*instead)(Task *task, Share *share))
{
    strand->run = instead;
    strand->state = STRAND_ESCAPED;
    fiber_leave(&strand->fiber);
    UNREACHABLE();
}
