#include "check/check.h"

#include "check/finding.h"
#include "check/guard.h"
#include "check/meeting.h"
#include "check/order.h"
#include "check/transfer.h"
#include "cpu/watcher.h"

static void start(void *tool, const Action *action)
{
    Job *job = tool;
    if (!job)
        return;
    job_start(job, action);
    job->first_run = runs_next();
    if (action->kind != ACTION_KERNEL)
        transfer_check(job, action);
}

/* ---- Work from the host ---- */

static void issued(Work *work, QueueKind queue)
{
    job_issued(work, queue);
    if (work->action.kind == ACTION_FREE)
        area_given_back(work->action.region);
}

static void ordered(const Work *before, const Work *after) { job_ordered(before->tool, after->tool); }
static void started(Work *work) { start(work->tool, &work->action); }
static void forgotten(Work *work) { job_free(work->tool); }

static void finished(const Work *work)
{
    if (work->tool)
        job_finish(work->tool, &work->action, work->queue);
}

static void submitted(void)
{
    jobs_catch_up();
    guard_settle();
}

static void awaited(const Work *work, const Queue *queue, const QueueSet *set)
{
    job_awaited(work, queue, set);
    guard_settle();
}

static void landed(Grid *grid)
{
    static atomic_flag is_noted = ATOMIC_FLAG_INIT;
    if (*cpu_device_stopped(grid->device) && !atomic_flag_test_and_set(&is_noted))
        journal_add(RECORD_FAULT, 0);
}

/* ---- Work from kernels ---- */

static void *spawned(Grid *parent, const Action *action, bool in_tail)
{
    return job_spawn(parent->tool, action, services_caller_knowledge(), in_tail);
}

static void children_ordered(void *before, void *after) { job_ordered(before, after); }

static void child_finished(void *tool, const Action *action)
{
    if (tool)
        job_finish(tool, action, NULL);
    job_free(tool);
}

void check_start(void)
{
    if (!runs_start()) {
        finding_gap("memory ran out, so a process was not checked at all");
        return;
    }
    findings_start();
    guard_start();
    observer = (Observer){
        .issued = issued,
        .queued = job_queued,
        .ordered = ordered,
        .submitted = submitted,
        .started = started,
        .finished = finished,
        .forgotten = forgotten,
        .awaits = job_awaits,
        .awaited = awaited,
        .landed = landed,
        .spawned = spawned,
        .children_ordered = children_ordered,
        .child_started = start,
        .child_finished = child_finished,
        .isolates_regions = true,
        .allocated = area_allocated,
        .handed_out = area_handed_out,
        .exposed = guard_expose,
        .refused = area_refused,
        .error_collected = area_forgive,
        .released = area_released,
    };
    watcher = (Watcher){
        .instrument = INSTRUMENT_CHECK,
        .needs_thread_form = true,
        .shared_size = CHECK_SHARED_SIZE,
        .block_begins = probe_begin_block,
        .block_ends = probe_end_block,
        .lanes_meet = meeting_in_warp,
        .warp_arrives = meeting_arrives,
        .warps_pass = meeting_passes,
        .catch_fault = guard_catch,
    };
}
