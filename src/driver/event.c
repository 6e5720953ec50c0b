/* Events. An event is a name for the work of its last record, or for a place in a capture. */
#include "driver/capture.h"
#include "driver/ipc.h"

static void destroy_event(void *handle)
{
    Event *event = handle;
    capture_forget(&event->frontier);
    work_release(event->work);
    if (event->shared)
        region_set_allocated(event->shared, false);
    object_free(event);
}

static CUresult check_event(const Event *event)
{
    TRY(object_check(event, OBJECT_EVENT));
    return context_status(event->object.context);
}

static CUresult check_recording(const Event *event)
{
    TRY(check_event(event));
    return require(!event->frontier.is_over, "the event was last recorded in a capture that has ended");
}

CUresult cpu_cuEventCreate(CUevent *event, unsigned flags)
{
    Context *context;
    TRY(context_current(&context));
    TRY(require_flags(flags, CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING | CU_EVENT_INTERPROCESS));
    TRY(require(!(flags & CU_EVENT_INTERPROCESS) || flags & CU_EVENT_DISABLE_TIMING, "a shared event cannot be timed"));
    TRY(ANSWER(event, object_new(OBJECT_EVENT, sizeof(Event), context)));
    TRY(require_memory(*event != NULL));
    (*event)->flags = flags;
    object_adopt(*event, destroy_event);
    return CUDA_SUCCESS;
}

CUresult cpu_cuEventDestroy_v2(CUevent event)
{
    TRY(check_event(event));
    if (event->shared)
        context_wait(event->object.context);
    destroy_event(event);
    return CUDA_SUCCESS;
}

static CUresult check_record(const Event *event, const Context *context)
{
    TRY(check_event(event));
    if (event->object.context != context)
        return refuse(CUDA_ERROR_INVALID_HANDLE, "the event belongs to another context");
    return CUDA_SUCCESS;
}

CUresult cpu_cuEventRecordWithFlags(CUevent event, CUstream handle, unsigned flags)
{
    Stream *stream;
    TRY(stream_use(handle, &stream));
    TRY(check_record(event, stream->object.context));
    TRY(require_flags(flags, CU_EVENT_RECORD_EXTERNAL));
    if (stream_captures(stream) && !flags)
        return capture_record(stream, event);
    if (flags && !stream_captures(stream))
        return refuse(CUDA_ERROR_ILLEGAL_STATE, "an external record needs a capture");
    capture_forget(&event->frontier);
    if (event->shared)
        return ipc_record(event, stream);
    return stream_submit(stream, &(CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_EVENT_RECORD, .eventRecord = {event}});
}

CUresult cpu_cuEventRecord(CUevent event, CUstream stream) { return cpu_cuEventRecordWithFlags(event, stream, 0); }

CUresult cpu_cuStreamWaitEvent(CUstream handle, CUevent event, unsigned flags)
{
    Stream *stream;
    TRY(stream_use(handle, &stream));
    TRY(flags ? check_event(event) : check_recording(event));
    TRY(require_flags(flags, CU_EVENT_WAIT_EXTERNAL));
    if (flags && !stream_captures(stream))
        return refuse(CUDA_ERROR_ILLEGAL_STATE, "an external wait needs a capture");
    if (!flags && (stream_captures(stream) || event->frontier.capture))
        return capture_wait(stream, event);
    if (event->shared)
        return ipc_await(event, stream);
    return stream_submit(stream, &(CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_WAIT_EVENT, .eventWait = {event}});
}

/* A record follows all of the context's work, and a wait comes before all that is yet to be issued. Each has a queue of
 * its own, so that it holds up no stream. */
static CUresult issue_for_context(Context *context, ActionKind kind, Event *event)
{
    TRY(capture_refuse_context(context));
    if (event->shared)
        return lack("ordering a whole context by an event of another process");
    Queue *queue = queue_new(&context->queues, QUEUE_NON_BLOCKING, 0);
    TRY(require_memory(queue != NULL));
    Issue issue;
    CUresult result = issue_begin(&issue, queue, 1, 1);
    if (result == CUDA_SUCCESS) {
        Work *work = issue_work(&issue, &(Action){kind, context, .event = event});
        if (kind == ACTION_RECORD) {
            issue_follow_set(&issue, work);
        } else {
            issue_follow_queue(&issue, work);
            issue_keep(&context->queues.gate, work);
        }
        stream_take_effect(work);
        issue_close_queue(&issue, work);
        issue_commit(&issue, work);
        issue_end(&issue);
    }
    queue_close(queue);
    return result;
}

CUresult cpu_cuCtxRecordEvent(CUcontext handle, CUevent event)
{
    Context *context;
    TRY(context_find(handle, &context));
    TRY(check_record(event, context));
    capture_forget(&event->frontier);
    return issue_for_context(context, ACTION_RECORD, event);
}

CUresult cpu_cuCtxWaitEvent(CUcontext handle, CUevent event)
{
    Context *context;
    TRY(context_find(handle, &context));
    TRY(check_recording(event));
    TRY(capture_refuse(&event->frontier, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED));
    return issue_for_context(context, ACTION_WAIT, event);
}

static CUresult finish_event(Event *event, bool wait, uint64_t *time)
{
    TRY(check_recording(event));
    TRY(capture_refuse(&event->frontier, CUDA_ERROR_CAPTURED_EVENT));
    TRY(capture_refuse_unsafe());
    if (event->shared)
        return ipc_finish(event, wait);
    Work *work = work_retain(&event->work);
    bool is_done = !work || wait || work->is_done;
    if (work && is_done)
        work_wait(work);
    OFFER(time, work && is_done ? work->time : 0);
    work_release(work);
    return is_done ? context_conclude(event->object.context) : CUDA_ERROR_NOT_READY;
}

CUresult cpu_cuEventQuery(CUevent event) { return finish_event(event, false, NULL); }
CUresult cpu_cuEventSynchronize(CUevent event) { return finish_event(event, true, NULL); }

CUresult cpu_cuEventElapsedTime_v2(float *milliseconds, CUevent start, CUevent end)
{
    TRY(check_event(start));
    TRY(check_event(end));
    if ((start->flags | end->flags) & CU_EVENT_DISABLE_TIMING)
        return refuse(CUDA_ERROR_INVALID_HANDLE, "an event is not timed");
    uint64_t from, to;
    TRY(finish_event(start, false, &from));
    TRY(finish_event(end, false, &to));
    if (!from || !to)
        return refuse(CUDA_ERROR_INVALID_HANDLE, "an event was never recorded");
    return ANSWER(milliseconds, (float)((double)(int64_t)(to - from) / 1e6));
}
