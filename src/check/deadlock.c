#include "check/deadlock.h"

#include "base/file.h"
#include "check/finding.h"
#include "check/view.h"
#include "cpu/host.h"

#include <glob.h>

#define MILLISECONDS(count) (UINT64_C(1000000) * (count))
#define STALL_AFTER MILLISECONDS(2) /* Then the host goes on, as the kernel may be waiting for it. */
#define DOZE_AFTER MILLISECONDS(1000)
#define DEADLOCK_AFTER MILLISECONDS(3000)
#define DEADLOCK_WITH_OTHERS_AFTER MILLISECONDS(30000)

static _Atomic unsigned busy_blocks; /* Those that are not in `relax`. */
static _Atomic bool has_progressed;
static _Atomic uint64_t quiet_since;

static void set_busy(Probe *probe, bool is_busy)
{
    busy_blocks += (unsigned)(is_busy - probe->is_busy);
    probe->is_busy = is_busy;
}

static void note_progress(void)
{
    if (!has_progressed)
        has_progressed = true;
}

void deadlock_begin_block(Probe *probe)
{
    probe->polling_since = 0;
    probe->polls_other_process = false;
    set_busy(probe, true);
    note_progress();
}

void deadlock_end_block(Probe *probe)
{
    set_busy(probe, false);
    note_progress();
}

static unsigned count_program_threads(void)
{
    glob_t found;
    unsigned count = 0;
    if (glob("/proc/self/task/*/comm", 0, NULL, &found) != 0)
        return UINT32_MAX;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        Text name = {0};
        file_read(found.gl_pathv[i], &name, NULL);
        count += strcmp(text_string(&name), "heddle-worker\n") != 0 && strcmp(text_string(&name), "heddle-host\n") != 0;
        text_free(&name);
    }
    globfree(&found);
    return count;
}

static bool is_hopeless(const Probe *probe, uint64_t quiet)
{
    if (busy_blocks || quiet < DEADLOCK_AFTER)
        return false;
    return quiet > DEADLOCK_WITH_OTHERS_AFTER ||
           (!probe->polls_other_process && count_program_threads() <= jobs_count_waiters());
}

static void give_up(const Probe *probe, const Block *block)
{
    const Thread *thread = block->threads;
    while (thread + 1 < block->threads + probe->thread_count &&
           thread->frames->wait[thread->position % WARP_SIZE] != WAIT_POLL)
        thread++;
    finding_report(&(FindingRecord){PROBLEM_ENDLESS_POLL, .parties = {probe_waiter(probe, thread->index, DEED_WAIT)}});
    Station *station = probe->station;
    station->thread = thread;
    station->fault = (Fault){FAULT_DEADLOCK, .cause = "deadlock in a polling loop"};
    station_abandon(station);
}

void deadlock_relax(const Block *block, uint32_t spins)
{
    Probe *probe = probe_of(block);
    uint64_t now = host_nanoseconds();
    probe->polling_since = probe->polling_since ?: now;
    if (now - probe->polling_since > STALL_AFTER)
        job_stall(probe->job);
    if (probe->port.has_progressed || has_progressed || !jobs_count_waiters()) {
        probe->port.has_progressed = has_progressed = false;
        quiet_since = now;
    }
    set_busy(probe, false);
    uint64_t quiet = now - MIN(quiet_since, now);
    if (quiet > DOZE_AFTER) /* So that a moment comes at which no block is busy. */
        host_sleep(MILLISECONDS(1));
    if (is_hopeless(probe, quiet))
        give_up(probe, block);
    station_services.relax(block, spins);
    set_busy(probe, true);
    views_refresh(probe);
}
