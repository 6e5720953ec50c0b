#include "check/meeting.h"

#include "check/finding.h"
#include "check/order.h"
#include "check/origin.h"

static const WarpFrames *frames_of(const Block *block, uint32_t warp)
{
    return block->threads[(size_t)warp * WARP_SIZE].frames;
}

static void report(const Probe *probe, Problem problem, uint32_t mask, uint32_t thread, uint32_t other)
{
    FindingRecord finding = {problem, mask, .parties = {probe_waiter(probe, thread, DEED_WAIT)}};
    if (other != thread)
        finding.parties[1] = probe_waiter(probe, other, DEED_WAIT);
    finding_report(&finding);
}

/* ---- Threads that pass a meeting by ---- */

static bool has_exited(const Probe *probe, uint32_t thread)
{
    return frames_of(&probe->station->block, thread / WARP_SIZE)->wait[thread % WARP_SIZE] == WAIT_EXITED;
}

static void forget_stores(Probe *probe, uint32_t first, uint32_t end)
{
    for (uint32_t thread = first; thread < end; thread++)
        probe->lanes[thread].stored = 0;
}

/* A write that the waiter has made too lies before the meeting. */
static void suspect(Probe *probe, Problem problem, uint32_t mask, uint32_t waiter, uint32_t absent, uint32_t first,
                    uint32_t end)
{
    uint32_t stored = probe->lanes[absent].stored;
    if (probe->skip.stored || !stored || stored == probe->lanes[waiter].stored)
        return;
    probe->skip = (Skip){
        stored,
        first,
        end,
        {problem, mask,
         .parties = {probe_waiter(probe, waiter, DEED_WAIT), probe_party(probe, absent, stored - 1, DEED_SKIP)}}};
    forget_stores(probe, first, end);
}

void meeting_begin_block(Probe *probe)
{
    memset(probe->full_barriers, 0, sizeof probe->full_barriers);
    probe->skip.stored = 0;
    forget_stores(probe, 0, probe->thread_count);
}

void meeting_end_block(const Probe *probe)
{
    const Skip *skip = &probe->skip;
    for (uint32_t thread = skip->first; skip->stored && thread < skip->end; thread++)
        if (probe->lanes[thread].stored == skip->stored) {
            finding_report(&skip->finding);
            return;
        }
}

/* ---- Warps ---- */

/* A mask may name lanes that have exited. */
static void check_masks(Probe *probe, const WarpFrames *frames, uint32_t first, uint32_t lanes, uint32_t exited)
{
    for_each_bit (lane, lanes) {
        uint32_t members = frames->members[lane], missing = members & ~lanes & ~exited;
        if (!(members >> lane & 1))
            report(probe, PROBLEM_OUTSIDE_MASK, members, first + lane, first + lane);
        else if (missing)
            report(probe, PROBLEM_MISSING_LANE, members, first + lane, first + (uint32_t)__builtin_ctz(missing));
    }
    uint32_t leader = (uint32_t)__builtin_ctz(lanes), end = MIN(first + WARP_SIZE, probe->thread_count);
    for_each_bit (lane, frames->members[leader] & exited & (uint32_t)low_bits(end - first))
        suspect(probe, PROBLEM_MISSING_LANE, frames->members[leader], first + leader, first + lane, first, end);
}

/* What is read from a lane that takes no part is undefined, which is no fault until it is used. */
static uint32_t absent_source(Probe *probe, uint32_t thread, uint32_t source)
{
    Memo *memo = memo_for(probe->origins, probe->port.mail[thread].site, 0);
    if (!memo->answer)
        memo->answer = origin_new(
            &(FindingRecord){PROBLEM_ABSENT_SOURCE, source, .parties = {probe_waiter(probe, thread, DEED_WAIT)}});
    return (uint32_t)memo->answer & ~(uint32_t)ORIGIN_COPIED;
}

static void shuffle_taints(Probe *probe, const WarpFrames *frames, uint32_t first, uint32_t lanes)
{
    CheckMail given[WARP_SIZE], *mail = &probe->port.mail[first];
    memcpy(given, mail, sizeof given);
    for_each_bit (lane, lanes) {
        uint32_t source = frames->b[lane] % WARP_SIZE;
        bool is_there = lanes >> source & 1;
        mail[lane].origin = is_there ? given[source].origin : absent_source(probe, first + lane, source);
        mail[lane].mask = is_there ? given[source].mask : mail[lane].origin ? UINT32_MAX : 0;
    }
}

static void ballot_taints(CheckMail *mail, uint32_t lanes)
{
    uint32_t mask = 0, origin = 0;
    for_each_bit (lane, lanes) {
        mask |= mail[lane].origin ? 1u << lane : 0;
        origin = MAX(origin, mail[lane].origin);
    }
    for_each_bit (lane, lanes) {
        mail[lane].mask = mask;
        mail[lane].origin = origin;
    }
}

void meeting_in_warp(const Block *block, uint32_t warp, WaitKind kind, uint32_t lanes, uint32_t exited)
{
    if (kind == WAIT_YIELD || kind == WAIT_ACTIVE_MASK)
        return;
    Probe *probe = probe_of(block);
    const WarpFrames *frames = frames_of(block, warp);
    uint32_t first = warp * WARP_SIZE, named = lanes | (exited & frames->members[__builtin_ctz(lanes)]);
    bool is_whole = !(low_bits(MIN(probe->thread_count - first, WARP_SIZE)) & ~named);
    check_masks(probe, frames, first, lanes, exited);
    if (kind == WAIT_SHUFFLE)
        shuffle_taints(probe, frames, first, lanes);
    else if (kind == WAIT_BALLOT)
        ballot_taints(&probe->port.mail[first], lanes);
    (kind == WAIT_SYNC_WARP ? order_sync_lanes : order_exchange)(probe, warp, lanes, is_whole);
}

/* ---- Barriers ---- */

static bool diverge(const Probe *probe, uint32_t thread, uint32_t other)
{
    uint32_t site = probe->port.mail[thread].site, other_site = probe->port.mail[other].site;
    return site != other_site &&
           probe->sites->sites[site].detail & probe->sites->sites[other_site].detail & DETAIL_ALIGNED;
}

/* Warps may come to a barrier that has a count from different instructions: that is how they take different roles. */
void meeting_arrives(const Block *block, uint32_t warp, uint32_t lanes, uint32_t number)
{
    Probe *probe = probe_of(block);
    BarrierState *barrier = &probe->barriers[number];
    uint32_t leader = (uint32_t)__builtin_ctz(lanes), first = warp * WARP_SIZE;
    bool is_partial = frames_of(block, warp)->members[leader];
    if (!barrier->arrived || is_partial)
        barrier->first_thread = first + leader;
    barrier->arrived += (uint32_t)__builtin_popcount(lanes);
    for_each_bit (lane, lanes)
        if (diverge(probe, barrier->first_thread, first + lane))
            report(probe, PROBLEM_DIVERGENT_BARRIER, 0, barrier->first_thread, first + lane);
    barrier->is_partial |= is_partial;
    if (barrier->is_partial)
        order_arrive(probe, barrier, warp, lanes);
}

/* A barrier does not wait for threads that have exited, and programs count on that when they return early. It is a
 * fault if the whole block came to this barrier before, or if they have only passed it by. */
static void check_absent(Probe *probe, const BarrierState *barrier)
{
    uint32_t waiter = barrier->first_thread, site = probe->port.mail[waiter].site;
    uint32_t *full = &probe->full_barriers[site % FULL_BARRIERS];
    if (barrier->arrived == probe->thread_count) {
        *full = site + 1;
    } else if (probe->sites->sites[site].detail & DETAIL_ALIGNED) {
        if (*full == site + 1)
            report(probe, PROBLEM_SKIPPED_BARRIER, 0, waiter, waiter);
        for (uint32_t thread = 0; thread < probe->thread_count; thread++)
            if (has_exited(probe, thread))
                suspect(probe, PROBLEM_SKIPPED_BARRIER, 0, waiter, thread, 0, probe->thread_count);
    }
}

void meeting_passes(const Block *block, uint64_t warps, uint32_t number)
{
    Probe *probe = probe_of(block);
    BarrierState *barrier = &probe->barriers[number];
    if (barrier->is_partial) {
        for_each_bit (warp, (uint32_t)warps)
            order_pass(probe, barrier, warp);
    } else {
        check_absent(probe, barrier);
        forget_stores(probe, 0, probe->thread_count);
        order_sync_block(probe, barrier->arrived);
    }
    knowledge_forget(&barrier->known);
    *barrier = (BarrierState){0};
}

void meeting_report_stuck(const Probe *probe, const Thread *culprit)
{
    uint32_t other = culprit->index;
    for (uint32_t thread = probe->thread_count; thread--;)
        if (!has_exited(probe, thread) && probe->port.mail[thread].site != probe->port.mail[culprit->index].site)
            other = thread;
    report(probe, PROBLEM_STUCK_BARRIER, 0, culprit->index, other);
}
