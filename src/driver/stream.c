#include "driver/stream.h"

#include "driver/capture.h"
#include "driver/region.h"

enum { LEAST_PRIORITY = 0, GREATEST_PRIORITY = -5 };

static void destroy_stream(void *handle)
{
    Stream *stream = handle;
    capture_forget(&stream->frontier);
    queue_close(stream->queue);
    object_free(stream);
}

Stream *stream_new(Context *context, QueueKind kind)
{
    Stream *stream = object_new(OBJECT_STREAM, sizeof *stream, context);
    if (!stream)
        return NULL;
    stream->kind = kind;
    stream->hints.sync_policy = CU_SYNC_POLICY_AUTO;
    stream->frontier.is_stream = true;
    stream->queue = queue_new(&context->queues, kind, stream->object.id);
    if (!stream->queue) {
        object_free(stream);
        return NULL;
    }
    object_adopt(stream, destroy_stream);
    return stream;
}

/* ---- Default streams ---- */

_Thread_local bool driver_per_thread_stream;

/* A thread's own stream in one life of one context. */
typedef struct {
    Context *context;
    uint64_t life;
    Stream *stream;
} OwnStream;

static _Thread_local VECTOR(OwnStream) own_streams;
static pthread_key_t own_streams_key;

static bool is_current(const OwnStream *own) { return own->context->is_active && own->context->life == own->life; }

static void destroy_own_streams(UNUSED void *streams)
{
    for (size_t i = 0; i < own_streams.count; i++)
        if (driver_check() == CUDA_SUCCESS && is_current(&own_streams.items[i]))
            destroy_stream(own_streams.items[i].stream);
    vector_free(&own_streams);
}

static void make_own_streams_key(void) { pthread_key_create(&own_streams_key, destroy_own_streams); }

static CUresult find_own_stream(Context *context, Stream **stream)
{
    for (size_t i = own_streams.count; i--;) {
        if (own_streams.items[i].life == context->life)
            return ANSWER(stream, own_streams.items[i].stream);
        if (own_streams.items[i].context == context)
            vector_remove(&own_streams, i);
    }
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_own_streams_key);
    pthread_setspecific(own_streams_key, &own_streams);
    TRY(require_memory(vector_reserve(&own_streams, own_streams.count + 1) &&
                       (*stream = stream_new(context, QUEUE_BLOCKING))));
    own_streams.items[own_streams.count++] = (OwnStream){context, context->life, *stream};
    return CUDA_SUCCESS;
}

static bool is_default(CUstream handle)
{
    return !handle || handle == CU_STREAM_LEGACY || handle == CU_STREAM_PER_THREAD;
}

CUresult stream_find(CUstream handle, Stream **stream)
{
    if (!is_default(handle)) {
        TRY(object_check(handle, OBJECT_STREAM));
        *stream = handle;
        return context_status(handle->object.context);
    }
    Context *context;
    TRY(context_current(&context));
    if (handle == CU_STREAM_PER_THREAD || (!handle && driver_per_thread_stream))
        return find_own_stream(context, stream);
    *stream = context->legacy_stream;
    return CUDA_SUCCESS;
}

CUresult stream_use(CUstream handle, Stream **stream)
{
    TRY(stream_find(handle, stream));
    return (*stream)->kind == QUEUE_LEGACY ? capture_refuse_legacy((*stream)->object.context, true) : CUDA_SUCCESS;
}

/* ---- Issuing ---- */

void stream_take_effect(Work *work)
{
    Action *action = &work->action;
    switch (action->kind) {
    case ACTION_RECORD: issue_keep(&action->event->work, work); break;
    case ACTION_WAIT: issue_order(action->event->work, work); break;
    case ACTION_ALLOC: region_set_allocated(action->region, true); break;
    case ACTION_FREE: region_set_allocated(action->region, false); break;
    default: break;
    }
}

CUresult stream_issue(Stream *stream, Action *action, const CUgraphNodeParams *description, bool wait)
{
    if (stream_captures(stream))
        return capture_action(stream, action, description);
    Issue issue;
    if (issue_begin(&issue, stream->queue, 1, 1) != CUDA_SUCCESS) {
        action_drop(action);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    Work *work = issue_work(&issue, action), *awaited = NULL;
    issue_follow_queue(&issue, work);
    stream_take_effect(work);
    issue_close_queue(&issue, work);
    if (wait)
        issue_keep(&awaited, work);
    issue_commit(&issue, work);
    issue_end(&issue);
    if (!wait)
        return CUDA_SUCCESS;
    work_wait(awaited);
    work_release(awaited);
    return context_conclude(stream->object.context);
}

CUresult stream_prepare(CUstream handle, const CUgraphNodeParams *description, Stream **stream, Action *action)
{
    TRY(stream_use(handle, stream));
    CUresult result = action_make(action, (*stream)->object.context, description);
    if (result != CUDA_SUCCESS)
        capture_refuse(&(*stream)->frontier, result);
    return result;
}

CUresult stream_submit(CUstream handle, const CUgraphNodeParams *description)
{
    Stream *stream;
    Action action;
    TRY(stream_prepare(handle, description, &stream, &action));
    return stream_issue(stream, &action, description, false);
}

CUresult cpu_cuLaunchHostFunc(CUstream stream, CUhostFn function, void *argument)
{
    return stream_submit(stream, &(CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_HOST, .host = {function, argument}});
}

CUresult cpu_cuStreamAddCallback(CUstream handle, CUstreamCallback callback, void *argument, unsigned flags)
{
    Stream *stream;
    TRY(stream_use(handle, &stream));
    TRY(require(callback != NULL, "the callback is null"));
    TRY(require_flags(flags, 0));
    TRY(capture_refuse(&stream->frontier, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED));
    Action action = {ACTION_CALLBACK, stream->object.context, .host = {NULL, callback, handle, argument}};
    return stream_issue(stream, &action, NULL, false);
}

/* The action's bytes are the arguments, and then the ranges. */
CUresult cpu_heddleLaunchTask(const HeddleTask *task, CUstream handle)
{
    Stream *stream;
    TRY(stream_use(handle, &stream));
    Action action = {ACTION_TASK, stream->object.context, .task = *task};
    size_t ranges_at = task_ranges_offset(task);
    TRY(action_reserve(&action, ranges_at + task->range_count * sizeof(HeddleRange)));
    if (task->arguments_size)
        memcpy(action_bytes(&action), task->arguments, task->arguments_size);
    if (task->range_count)
        memcpy(action_bytes(&action) + ranges_at, task->ranges, task->range_count * sizeof(HeddleRange));
    action.task.arguments = action.task.ranges = NULL;
    return stream_issue(stream, &action, &(CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_KERNEL}, false);
}

/* ---- The streams themselves ---- */

CUresult cpu_cuCtxGetStreamPriorityRange(int *least, int *greatest)
{
    TRY(context_check());
    OFFER(least, LEAST_PRIORITY);
    OFFER(greatest, GREATEST_PRIORITY);
    return CUDA_SUCCESS;
}

static int clamp_priority(int priority) { return MIN(MAX(priority, GREATEST_PRIORITY), LEAST_PRIORITY); }

CUresult cpu_cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int priority)
{
    Context *context;
    TRY(context_current(&context));
    TRY(require_flags(flags, CU_STREAM_NON_BLOCKING));
    TRY(ANSWER(stream, stream_new(context, flags ? QUEUE_NON_BLOCKING : QUEUE_BLOCKING)));
    TRY(require_memory(*stream != NULL));
    (*stream)->hints.priority = clamp_priority(priority);
    return CUDA_SUCCESS;
}

CUresult cpu_cuStreamCreate(CUstream *stream, unsigned flags)
{
    return cpu_cuStreamCreateWithPriority(stream, flags, 0);
}

CUresult cpu_cuStreamDestroy_v2(CUstream stream)
{
    TRY(object_check(stream, OBJECT_STREAM));
    TRY(context_status(stream->object.context));
    destroy_stream(stream);
    return CUDA_SUCCESS;
}

static CUresult finish_stream(CUstream handle, bool wait)
{
    Stream *stream;
    TRY(stream_use(handle, &stream));
    TRY(capture_refuse(&stream->frontier, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED));
    TRY(capture_refuse_unsafe());
    if (!wait && !queue_is_done(stream->queue))
        return CUDA_ERROR_NOT_READY;
    queue_wait(stream->queue);
    return context_conclude(stream->object.context);
}

CUresult cpu_cuStreamSynchronize(CUstream stream) { return finish_stream(stream, true); }
CUresult cpu_cuStreamQuery(CUstream stream) { return finish_stream(stream, false); }

CUresult cpu_cuStreamGetFlags(CUstream handle, unsigned *flags)
{
    Stream *stream;
    TRY(stream_find(handle, &stream));
    return ANSWER(flags, stream->kind == QUEUE_NON_BLOCKING ? CU_STREAM_NON_BLOCKING : CU_STREAM_DEFAULT);
}

CUresult cpu_cuStreamGetPriority(CUstream handle, int *priority)
{
    Stream *stream;
    TRY(stream_find(handle, &stream));
    return ANSWER(priority, stream->hints.priority);
}

CUresult cpu_cuStreamGetId(CUstream handle, unsigned long long *id)
{
    Stream *stream;
    TRY(stream_find(handle, &stream));
    return ANSWER(id, stream->object.id);
}

CUresult cpu_cuStreamGetDevice(CUstream handle, CUdevice *device)
{
    Stream *stream;
    TRY(stream_find(handle, &stream));
    return ANSWER(device, stream->object.context->device);
}

CUresult cpu_cuStreamGetCtx(CUstream handle, CUcontext *context)
{
    Stream *stream;
    TRY(stream_find(handle, &stream));
    return ANSWER(context, stream->object.context);
}

CUresult cpu_cuStreamGetCtx_v2(CUstream stream, CUcontext *context, CUgreenCtx *green)
{
    OFFER(green, NULL);
    return cpu_cuStreamGetCtx(stream, context);
}

/* ---- Attributes ---- */

#define HINT(member) {offsetof(Hints, member), sizeof((Hints *)0)->member}
static const struct {
    size_t offset, size;
} hint_places[] = {
    [CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW] = HINT(window),
    [CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY] = HINT(sync_policy),
    [CU_LAUNCH_ATTRIBUTE_PRIORITY] = HINT(priority),
    [CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP] = HINT(domain_map),
    [CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN] = HINT(domain),
    [CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT] = HINT(carveout),
};

static CUresult check_hint(CUlaunchAttributeID id, const void *value)
{
    return require(value && id < COUNT_OF(hint_places) && hint_places[id].size, "no such attribute, or no value");
}

CUresult hints_get(const Hints *hints, CUlaunchAttributeID id, CUlaunchAttributeValue *value)
{
    TRY(check_hint(id, value));
    memcpy(value, (const char *)hints + hint_places[id].offset, hint_places[id].size);
    return CUDA_SUCCESS;
}

CUresult hints_set(Hints *hints, CUlaunchAttributeID id, const CUlaunchAttributeValue *value)
{
    TRY(check_hint(id, value));
    memcpy((char *)hints + hint_places[id].offset, value, hint_places[id].size);
    hints->priority = clamp_priority(hints->priority);
    return CUDA_SUCCESS;
}

CUresult cpu_cuStreamGetAttribute(CUstream handle, CUstreamAttrID id, CUstreamAttrValue *value)
{
    Stream *stream;
    TRY(stream_find(handle, &stream));
    return hints_get(&stream->hints, id, value);
}

CUresult cpu_cuStreamSetAttribute(CUstream handle, CUstreamAttrID id, const CUstreamAttrValue *value)
{
    Stream *stream;
    TRY(stream_find(handle, &stream));
    return hints_set(&stream->hints, id, value);
}

CUresult cpu_cuStreamCopyAttributes(CUstream to, CUstream from)
{
    Stream *target, *source;
    TRY(stream_find(to, &target));
    TRY(stream_find(from, &source));
    target->hints = source->hints;
    return CUDA_SUCCESS;
}
