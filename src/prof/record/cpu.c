/* The timeline of the CPU device. Grids are timed on their own, as a kernel may launch them too. */
#include "cpu/host.h"
#include "cpu/watcher.h"
#include "driver/context.h"
#include "driver/observer.h"
#include "driver/stream.h"
#include "prof/record/record.h"

#include <unistd.h>

enum { PATIENCE_MILLISECONDS = 10000 };

static BacklogRecord *backlog;
static pid_t process;

static void note_issue(Work *work, UNUSED QueueKind queue)
{
    if (work->action.kind == ACTION_KERNEL)
        backlog->launches++;
}

/* A program may return without waiting for its kernels. The wait has an end, as a kernel may not. */
static void await_backlog(void)
{
    for (int waited = 0; process == getpid() && backlog->launches && waited < PATIENCE_MILLISECONDS; waited++)
        host_sleep(1000000);
}

static SpanRecord span_until_now(const Work *work, uint64_t start)
{
    const Context *context = work->action.context;
    return (SpanRecord){.in_default_stream =
                            context && context->is_active && context->legacy_stream->object.id == work->stream_id,
                        .track = work->stream_id,
                        .start = start,
                        .end = host_nanoseconds()};
}

static void note_launch(Grid *grid, const Action *action)
{
    Flight *flight = grid->tool = calloc(1, sizeof *flight);
    if (!flight)
        return;
    flight->activity = timeline_kernel_activity(ACTIVITY_KERNEL, action_name(action));
    if (watcher.instrument)
        launches_begin(grid, &action->launch);
    flight->start = host_nanoseconds();
}

static void note_landing(Grid *grid)
{
    Flight *flight = grid->tool;
    if (!flight)
        return;
    timeline_add(flight->activity, span_until_now(grid->owner, flight->start));
    if (flight->launches)
        launches_end(grid);
    free(flight);
}

static void note_start(Work *work) { work->tool = (void *)(uintptr_t)host_nanoseconds(); }

static bool is_on_host(Residence residence) { return residence == IN_PINNED || residence == IN_PAGEABLE; }

static ActivityRecord *activity_of(const Action *action)
{
    switch (action->kind) {
    case ACTION_COPY: return timeline_copy_activity(is_on_host(action->source), is_on_host(action->target));
    case ACTION_FILL: return timeline_activity(ACTIVITY_FILL, "memset");
    case ACTION_TASK: return timeline_activity(ACTIVITY_LIBRARY, action_name(action));
    case ACTION_HOST:
    case ACTION_CALLBACK: return timeline_activity(ACTIVITY_HOST, action_name(action));
    default: return NULL;
    }
}

static void note_finish(const Work *work)
{
    const Action *action = &work->action;
    if (action->kind == ACTION_KERNEL)
        backlog->launches--;
    ActivityRecord *activity = activity_of(action);
    if (!activity)
        return;
    SpanRecord span = span_until_now(work, (uintptr_t)work->tool);
    if (action->kind == ACTION_COPY || action->kind == ACTION_FILL)
        span.bytes = action->transfer.width * action->transfer.height * action->transfer.depth;
    timeline_add(activity, span);
}

static void note_compilation(const char *symbol, uint64_t start)
{
    timeline_add_own(timeline_kernel_activity(ACTIVITY_COMPILATION, symbol), start);
}

void prof_start(void)
{
    if (!timeline_open() || !(backlog = journal_add(RECORD_BACKLOG, sizeof *backlog)))
        return;
    process = getpid();
    atexit(await_backlog);
    observer = (Observer){.issued = note_issue,
                          .started = note_start,
                          .finished = note_finish,
                          .launched = note_launch,
                          .landed = note_landing};
    watcher.compiled = note_compilation;
    if (getenv(NO_COUNTERS_VARIABLE))
        return;
    watcher.instrument = INSTRUMENT_PROF;
    watcher.block_begins = launches_begin_block;
    watcher.block_ends = launches_end_block;
}
