#include "check/race.h"

#include "check/finding.h"
#include "check/view.h"

static Distance distance_of(const Touch *touch, const Run *run, Cell earlier)
{
    if (!epoch_equals(run->epoch, touch->probe->job->epoch))
        return APART_IN_STREAMS;
    if (run->block != touch->probe->runs.items[0])
        return APART_IN_GRID;
    return cell_thread(earlier) / WARP_SIZE == touch->thread / WARP_SIZE ? APART_IN_WARP : APART_IN_BLOCK;
}

static bool are_strong_enough(Cell a, Cell b, Distance distance)
{
    Strength first = cell_strength(a), second = cell_strength(b);
    if (first == STRONG_NEVER || second == STRONG_NEVER)
        return false;
    if (first == STRONG_VOLATILE && second == STRONG_VOLATILE)
        return a & b & CELL_WRITES;
    return distance <= APART_IN_BLOCK || (first != STRONG_IN_BLOCK && second != STRONG_IN_BLOCK);
}

/* Threads that store the same value leave that value, in any order. Programs set flags so. */
static bool changes_nothing(const Touch *touch, Cell earlier, Distance distance)
{
    Likeness needed = distance <= APART_IN_BLOCK ? ALIKE_IN_BLOCK : ALIKE_IN_GRID;
    return touch->access.likeness >= needed && distance <= APART_IN_GRID && earlier & CELL_WRITES &&
           cell_strength(earlier) == STRONG_NEVER &&
           !memcmp(to_pointer(touch->address), &touch->value, MIN(touch->access.size, 4));
}

void race_judge(Touch touch, Cell now, Cell earlier)
{
    Probe *probe = touch.probe;
    atomic_thread_fence(memory_order_acquire); /* For the value that the earlier access stored. */
    const Run *run = run_of(earlier);
    if (!run)
        return;
    Distance distance = distance_of(&touch, run, earlier);
    if (are_strong_enough(now, earlier, distance) || changes_nothing(&touch, earlier, distance))
        return;

    Memo *memo = memo_for(probe->races, touch.access.site, (uint64_t)run->kernel << 32 | cell_site(earlier));
    if (memo->answer) {
        ((FindingRecord *)to_pointer(memo->answer))->count++;
        return;
    }
    FindingRecord finding = {
        PROBLEM_RACE, distance, .address = touch.address,
        .parties = {probe_party(probe, touch.thread, touch.access.site, touch.deed), run_party(run, earlier)},
        .target = view_target(probe, touch.view, touch.address)};
    finding.parties[0].size = touch.access.size;
    memo->answer = to_address(finding_report(&finding));
}
