#include "driver/capture.h"

#include "driver/graph.h"

struct Capture {
    Link link;
    uint64_t id;
    Graph *graph;
    bool owns_graph, was_borrowed, is_invalid;
    Stream *origin;
    pthread_t thread;
    CUstreamCaptureMode mode;
    Link *frontiers;
};

/* Guards all captures, their graphs and their frontiers. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Link *captures;
static atomic_size_t capture_count;

static _Thread_local CUstreamCaptureMode thread_mode;

static CUresult unlock(CUresult result)
{
    pthread_mutex_unlock(&lock);
    return result;
}

static Stream *stream_of(Frontier *frontier) { return CONTAINER_OF(frontier, Stream, frontier); }

static CUresult invalidate(Capture *capture, CUresult error)
{
    capture->is_invalid = true;
    return refuse(error, "capture %llu is now invalid", (unsigned long long)capture->id);
}

static CUresult check_valid(const Capture *capture)
{
    if (!capture)
        return refuse(CUDA_ERROR_ILLEGAL_STATE, "the stream is not capturing");
    return capture->is_invalid ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : CUDA_SUCCESS;
}

/* ---- Frontiers ---- */

static Dependencies dependencies_of(const Frontier *frontier)
{
    return (Dependencies){frontier->nodes.items, frontier->edges.items, frontier->nodes.count};
}

static void clear(Frontier *frontier) { frontier->nodes.count = frontier->edges.count = 0; }

static void leave(Frontier *frontier)
{
    list_remove(&frontier->link);
    vector_free(&frontier->nodes);
    vector_free(&frontier->edges);
    frontier->capture = NULL;
    frontier->is_over = false;
}

static void join(Frontier *frontier, Capture *capture)
{
    leave(frontier);
    list_add(&capture->frontiers, &frontier->link);
    frontier->capture = capture;
}

static CUresult extend(Frontier *frontier, Dependencies more)
{
    size_t most = frontier->nodes.count + more.count;
    TRY(require_memory(vector_reserve(&frontier->nodes, most) && vector_reserve(&frontier->edges, most)));
    for (size_t i = 0; i < more.count; i++) {
        size_t at = 0;
        while (at < frontier->nodes.count && frontier->nodes.items[at] != more.nodes[i])
            at++;
        frontier->nodes.items[at] = more.nodes[i];
        frontier->edges.items[at] = more.data ? more.data[i] : (CUgraphEdgeData){0};
        frontier->nodes.count = frontier->edges.count = MAX(frontier->nodes.count, at + 1);
    }
    return CUDA_SUCCESS;
}

CUresult capture_action(Stream *stream, Action *action, const CUgraphNodeParams *description)
{
    Frontier *frontier = &stream->frontier;
    pthread_mutex_lock(&lock);
    CUresult result = check_valid(frontier->capture);
    if (result != CUDA_SUCCESS) {
        action_drop(action);
        return unlock(result);
    }
    Node *node;
    result = graph_add(frontier->capture->graph, dependencies_of(frontier), action, description, &node);
    if (result != CUDA_SUCCESS)
        return unlock(invalidate(frontier->capture, result));
    node->hints = stream->hints;
    clear(frontier);
    return unlock(extend(frontier, (Dependencies){&node, NULL, 1}));
}

CUresult capture_record(Stream *stream, Event *event)
{
    pthread_mutex_lock(&lock);
    CUresult result = check_valid(stream->frontier.capture);
    if (result != CUDA_SUCCESS)
        return unlock(result);
    join(&event->frontier, stream->frontier.capture);
    return unlock(extend(&event->frontier, dependencies_of(&stream->frontier)));
}

static CUresult wait_for_event(Stream *stream, Event *event)
{
    Capture *own = stream->frontier.capture, *other = event->frontier.capture;
    TRY(check_valid(own ? own : other));
    if (!other) {
        Work *work = work_retain(&event->work);
        work_release(work);
        return work ? invalidate(own, CUDA_ERROR_STREAM_CAPTURE_ISOLATION) : CUDA_SUCCESS;
    }
    if (own && own != other) {
        other->is_invalid = true;
        return invalidate(own, CUDA_ERROR_STREAM_CAPTURE_MERGE);
    }
    if (stream->kind == QUEUE_LEGACY)
        return invalidate(other, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
    if (!own)
        join(&stream->frontier, other);
    return extend(&stream->frontier, dependencies_of(&event->frontier));
}

CUresult capture_wait(Stream *stream, Event *event)
{
    pthread_mutex_lock(&lock);
    return unlock(wait_for_event(stream, event));
}

/* ---- Beginning and ending ---- */

/* Returns the graph if the capture made it. */
static Graph *dissolve(Capture *capture)
{
    while (capture->frontiers) {
        Frontier *frontier = CONTAINER_OF(capture->frontiers, Frontier, link);
        leave(frontier);
        frontier->is_over = !frontier->is_stream;
    }
    list_remove(&capture->link);
    capture_count--;
    Graph *graph = capture->owns_graph ? capture->graph : NULL;
    capture->graph->is_borrowed = capture->was_borrowed;
    free(capture);
    return graph;
}

void capture_forget(Frontier *frontier)
{
    if (!frontier->capture && !frontier->is_over)
        return;
    Graph *abandoned = NULL;
    pthread_mutex_lock(&lock);
    if (frontier->capture && frontier == &frontier->capture->origin->frontier)
        abandoned = dissolve(frontier->capture);
    else
        leave(frontier);
    pthread_mutex_unlock(&lock);
    if (abandoned)
        graph_free(abandoned);
}

/* Under the lock. `graph` is NULL for a new one. */
static CUresult begin(Stream *stream, Graph *graph, Dependencies dependencies, CUstreamCaptureMode mode)
{
    if (stream_captures(stream))
        return refuse(CUDA_ERROR_ILLEGAL_STATE, "the stream is capturing already");
    Capture *capture = malloc(sizeof *capture);
    TRY(require_memory(capture != NULL));
    *capture = (Capture){.id = object_next_id(),
                         .graph = graph,
                         .owns_graph = !graph,
                         .origin = stream,
                         .thread = pthread_self(),
                         .mode = mode};
    if (!graph && cpu_cuGraphCreate(&capture->graph, 0) != CUDA_SUCCESS) {
        free(capture);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    capture->was_borrowed = capture->graph->is_borrowed;
    capture->graph->is_borrowed = true;
    list_add(&captures, &capture->link);
    capture_count++;
    join(&stream->frontier, capture);
    CUresult result = extend(&stream->frontier, dependencies);
    if (result != CUDA_SUCCESS)
        dissolve(capture);
    return result;
}

static CUresult check_mode(CUstreamCaptureMode mode)
{
    return require(mode <= CU_STREAM_CAPTURE_MODE_RELAXED, "unknown mode of capture");
}

static CUresult begin_capture(CUstream handle, Graph *graph, Dependencies dependencies, CUstreamCaptureMode mode)
{
    Stream *stream;
    TRY(stream_find(handle, &stream));
    TRY(check_mode(mode));
    if (stream->kind == QUEUE_LEGACY)
        return refuse(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, "the legacy stream cannot capture");
    pthread_mutex_lock(&lock);
    return unlock(begin(stream, graph, dependencies, mode));
}

CUresult cpu_cuStreamBeginCapture_v2(CUstream stream, CUstreamCaptureMode mode)
{
    return begin_capture(stream, NULL, (Dependencies){0}, mode);
}

CUresult cpu_cuStreamBeginCapture(CUstream stream)
{
    return cpu_cuStreamBeginCapture_v2(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
}

CUresult cpu_cuStreamBeginCaptureToGraph(CUstream stream, CUgraph graph, const CUgraphNode *dependencies,
                                         const CUgraphEdgeData *data, size_t count, CUstreamCaptureMode mode)
{
    TRY(graph_check_dependencies(graph, (Dependencies){dependencies, data, count}));
    return begin_capture(stream, graph, (Dependencies){dependencies, data, count}, mode);
}

/* Marks the frontier's nodes and all that they depend on. */
static CUresult mark_ancestors(const Graph *graph, const Frontier *frontier)
{
    TRY(graph_check_dependencies(graph, dependencies_of(frontier)));
    Node **pending = calloc(graph->nodes.count + 1, sizeof(Node *));
    TRY(require_memory(pending != NULL));
    size_t count = 0;
    for_each (node, &graph->nodes)
        (*node)->mark = 0;
    for_each (node, &frontier->nodes)
        (pending[count++] = *node)->mark = 1;
    while (count) {
        const Node *node = pending[--count];
        for_each (arc, &node->before)
            if (!arc->node->mark)
                (pending[count++] = arc->node)->mark = 1;
    }
    free(pending);
    return CUDA_SUCCESS;
}

static CUresult check_joined(const Capture *capture)
{
    TRY(check_valid(capture));
    TRY(mark_ancestors(capture->graph, &capture->origin->frontier));
    for (Link *link = capture->frontiers; link; link = link->next) {
        const Frontier *frontier = CONTAINER_OF(link, Frontier, link);
        for_each (node, &frontier->nodes)
            if (frontier->is_stream && !(*node)->mark)
                return refuse(CUDA_ERROR_STREAM_CAPTURE_UNJOINED, "a stream that was forked has not been joined");
    }
    return CUDA_SUCCESS;
}

CUresult cpu_cuStreamEndCapture(CUstream handle, CUgraph *graph)
{
    Stream *stream;
    TRY(stream_find(handle, &stream));
    OFFER(graph, NULL);
    pthread_mutex_lock(&lock);
    Capture *capture = stream->frontier.capture;
    if (!capture)
        return unlock(check_valid(capture));
    if (capture->origin != stream)
        return unlock(invalidate(capture, CUDA_ERROR_STREAM_CAPTURE_UNMATCHED));
    if (capture->mode != CU_STREAM_CAPTURE_MODE_RELAXED && !pthread_equal(capture->thread, pthread_self()))
        return unlock(invalidate(capture, CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD));

    CUresult result = check_joined(capture);
    Graph *captured = capture->graph, *owned = dissolve(capture);
    pthread_mutex_unlock(&lock);
    if (result == CUDA_SUCCESS && graph)
        *graph = captured;
    else if (owned)
        graph_free(owned);
    return result;
}

/* ---- Looking in ---- */

static CUresult report(const Frontier *frontier, CUstreamCaptureStatus *status, cuuint64_t *id, CUgraph *graph,
                       const CUgraphNode **dependencies, const CUgraphEdgeData **data, size_t *count)
{
    const Capture *capture = frontier->capture;
    TRY(ANSWER(status, !capture              ? CU_STREAM_CAPTURE_STATUS_NONE
                       : capture->is_invalid ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                                             : CU_STREAM_CAPTURE_STATUS_ACTIVE));
    if (!capture || capture->is_invalid)
        return CUDA_SUCCESS;
    OFFER(id, capture->id);
    OFFER(graph, capture->graph);
    OFFER(dependencies, frontier->nodes.items);
    OFFER(data, frontier->edges.items);
    OFFER(count, frontier->nodes.count);
    return CUDA_SUCCESS;
}

CUresult cpu_cuStreamGetCaptureInfo_v3(CUstream handle, CUstreamCaptureStatus *status, cuuint64_t *id, CUgraph *graph,
                                       const CUgraphNode **dependencies, const CUgraphEdgeData **data, size_t *count)
{
    Stream *stream;
    TRY(stream_find(handle, &stream));
    if (stream->kind == QUEUE_LEGACY)
        TRY(capture_refuse_legacy(stream->object.context, false));
    pthread_mutex_lock(&lock);
    return unlock(report(&stream->frontier, status, id, graph, dependencies, data, count));
}

CUresult cpu_cuStreamGetCaptureInfo_v2(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id, CUgraph *graph,
                                       const CUgraphNode **dependencies, size_t *count)
{
    return cpu_cuStreamGetCaptureInfo_v3(stream, status, id, graph, dependencies, NULL, count);
}

CUresult cpu_cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id)
{
    return cpu_cuStreamGetCaptureInfo_v2(stream, status, id, NULL, NULL, NULL);
}

CUresult cpu_cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status)
{
    return cpu_cuStreamGetCaptureInfo(stream, status, NULL);
}

static CUresult redirect(Frontier *frontier, Dependencies dependencies, bool replace)
{
    TRY(check_valid(frontier->capture));
    TRY(graph_check_dependencies(frontier->capture->graph, dependencies));
    if (replace)
        clear(frontier);
    return extend(frontier, dependencies);
}

CUresult cpu_cuStreamUpdateCaptureDependencies_v2(CUstream handle, CUgraphNode *dependencies,
                                                  const CUgraphEdgeData *data, size_t count, unsigned flags)
{
    Stream *stream;
    TRY(stream_find(handle, &stream));
    TRY(require_flags(flags, CU_STREAM_SET_CAPTURE_DEPENDENCIES));
    pthread_mutex_lock(&lock);
    return unlock(redirect(&stream->frontier, (Dependencies){dependencies, data, count}, flags));
}

CUresult cpu_cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode *dependencies, size_t count, unsigned flags)
{
    return cpu_cuStreamUpdateCaptureDependencies_v2(stream, dependencies, NULL, count, flags);
}

CUresult cpu_cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode)
{
    TRY(require_pointer(mode));
    TRY(check_mode(*mode));
    CUstreamCaptureMode before = thread_mode;
    thread_mode = *mode;
    return ANSWER(mode, before);
}

/* ---- Calls that a capture cannot hold ---- */

CUresult capture_refuse(Frontier *frontier, CUresult error)
{
    if (!frontier->capture)
        return CUDA_SUCCESS;
    pthread_mutex_lock(&lock);
    return unlock(frontier->capture ? invalidate(frontier->capture, error) : CUDA_SUCCESS);
}

/* Fails with `error` if some capture objects to the call. */
static CUresult ask_captures(bool (*objects)(const Capture *, const Context *), const Context *context, CUresult error,
                             bool invalidates)
{
    CUresult result = CUDA_SUCCESS;
    if (!capture_count)
        return result;
    pthread_mutex_lock(&lock);
    for (Link *link = captures; link; link = link->next) {
        Capture *capture = CONTAINER_OF(link, Capture, link);
        if (objects(capture, context))
            result = invalidates ? invalidate(capture, error) : error;
    }
    return unlock(result);
}

static bool has_stream(const Capture *capture, const Context *context, bool only_blocking)
{
    for (Link *link = capture->frontiers; link; link = link->next) {
        Frontier *frontier = CONTAINER_OF(link, Frontier, link);
        if (frontier->is_stream && stream_of(frontier)->object.context == context &&
            (!only_blocking || stream_of(frontier)->kind == QUEUE_BLOCKING))
            return true;
    }
    return false;
}

static bool has_any_stream(const Capture *capture, const Context *context)
{
    return has_stream(capture, context, false);
}
static bool has_blocking_stream(const Capture *capture, const Context *context)
{
    return has_stream(capture, context, true);
}

static bool forbids_unsafe_calls(const Capture *capture, UNUSED const Context *context)
{
    if (thread_mode == CU_STREAM_CAPTURE_MODE_RELAXED || capture->mode == CU_STREAM_CAPTURE_MODE_RELAXED)
        return false;
    return pthread_equal(capture->thread, pthread_self()) ||
           (thread_mode == CU_STREAM_CAPTURE_MODE_GLOBAL && capture->mode == CU_STREAM_CAPTURE_MODE_GLOBAL);
}

CUresult capture_refuse_context(const Context *context)
{
    return ask_captures(has_any_stream, context, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, true);
}

CUresult capture_refuse_legacy(const Context *context, bool invalidates)
{
    return ask_captures(has_blocking_stream, context, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT, invalidates);
}

CUresult capture_refuse_unsafe(void)
{
    return ask_captures(forbids_unsafe_calls, NULL, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, true);
}
