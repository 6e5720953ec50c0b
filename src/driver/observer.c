/* The observer behind HEDDLE_LOG=work. */
#include "driver/observer.h"

#include <inttypes.h>

Observer observer;

static void log_issued(Work *work, QueueKind queue)
{
    diag_log("work", "%p: %s, in %sstream %" PRIu64, (const void *)work, action_name(&work->action),
             queue == QUEUE_LEGACY ? "legacy " : "", work->stream_id);
}

static void log_ordered(const Work *before, const Work *after)
{
    diag_log("work", "%p follows %p", (const void *)after, (const void *)before);
}

static void log_started(Work *work) { diag_log("work", "%p starts", (const void *)work); }
static void log_finished(const Work *work) { diag_log("work", "%p is done", (const void *)work); }

static void log_awaited(const Work *work, const Queue *queue, const QueueSet *set)
{
    if (work)
        diag_log("work", "the host waited for %p", (const void *)work);
    else if (set)
        diag_log("work", "the host waited for a context");
    else
        diag_log("work", "the host waited for stream %" PRIu64, queue->stream_id);
}

void observer_choose(void)
{
    if (!observer.issued && diag_logging("work"))
        observer = (Observer){.issued = log_issued,
                              .ordered = log_ordered,
                              .started = log_started,
                              .finished = log_finished,
                              .awaited = log_awaited};
}
