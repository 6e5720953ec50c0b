/* Functions and signatures that CUDA 13 dropped, in terms of those that it kept. It ends cuda_runtime_api.h. */
#pragma once

static __inline__ cudaError_t cudaThreadSynchronize(void) { return cudaDeviceSynchronize(); }
static __inline__ cudaError_t cudaThreadExit(void) { return cudaDeviceReset(); }
static __inline__ cudaError_t cudaThreadSetLimit(enum cudaLimit limit, size_t value)
{
    return cudaDeviceSetLimit(limit, value);
}
static __inline__ cudaError_t cudaThreadGetLimit(size_t *value, enum cudaLimit limit)
{
    return cudaDeviceGetLimit(value, limit);
}
static __inline__ cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache config)
{
    return cudaDeviceSetCacheConfig(config);
}
static __inline__ cudaError_t cudaThreadGetCacheConfig(enum cudaFuncCache *config)
{
    return cudaDeviceGetCacheConfig(config);
}

/* In CUDA 12, these had the signatures that the plain names have now. */
#define cudaGetDeviceProperties_v2 cudaGetDeviceProperties
#define cudaEventElapsedTime_v2 cudaEventElapsedTime
#define cudaMemAdvise_v2 cudaMemAdvise
#define cudaMemPrefetchAsync_v2 cudaMemPrefetchAsync
#define cudaStreamGetCaptureInfo_v3 cudaStreamGetCaptureInfo
#define cudaStreamUpdateCaptureDependencies_v2 cudaStreamUpdateCaptureDependencies
#define cudaGraphAddNode_v2 cudaGraphAddNode
#define cudaGraphGetEdges_v2 cudaGraphGetEdges
#define cudaGraphAddDependencies_v2 cudaGraphAddDependencies
#define cudaGraphRemoveDependencies_v2 cudaGraphRemoveDependencies
#define cudaGraphNodeGetDependencies_v2 cudaGraphNodeGetDependencies
#define cudaGraphNodeGetDependentNodes_v2 cudaGraphNodeGetDependentNodes

/* The older signatures. C++ sees them as overloads; C, through the macros at the end. */
#ifdef __cplusplus
#define __HEDDLE_OLD(name) name
extern "C++" {
#else
#define __HEDDLE_OLD(name) __heddle_old_##name
#endif

static __inline__ struct cudaMemLocation __heddle_location(int device)
{
    struct cudaMemLocation location = {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice,
                                       device == cudaCpuDeviceId ? 0 : device};
    return location;
}

static __inline__ cudaError_t __HEDDLE_OLD(cudaMemAdvise)(const void *pointer, size_t bytes,
                                                          enum cudaMemoryAdvise advice, int device)
{
    return cudaMemAdvise(pointer, bytes, advice, __heddle_location(device));
}

static __inline__ cudaError_t __HEDDLE_OLD(cudaMemPrefetchAsync)(const void *pointer, size_t bytes, int device,
                                                                 cudaStream_t stream __dv(0))
{
    return cudaMemPrefetchAsync(pointer, bytes, __heddle_location(device), 0, stream);
}

static __inline__ cudaError_t __HEDDLE_OLD(cudaGraphInstantiate)(cudaGraphExec_t *exec, cudaGraph_t graph,
                                                                 cudaGraphNode_t *error_node, char *log,
                                                                 size_t log_size)
{
    if (error_node)
        *error_node = 0;
    if (log && log_size)
        *log = 0;
    return cudaGraphInstantiate(exec, graph, 0);
}

static __inline__ cudaError_t __HEDDLE_OLD(cudaGraphExecUpdate)(cudaGraphExec_t exec, cudaGraph_t graph,
                                                                cudaGraphNode_t *error_node,
                                                                enum cudaGraphExecUpdateResult *result)
{
    cudaGraphExecUpdateResultInfo info = {cudaGraphExecUpdateError, 0, 0};
    cudaError_t error = cudaGraphExecUpdate(exec, graph, &info);
    if (error_node)
        *error_node = info.errorNode;
    if (result)
        *result = info.result;
    return error;
}

/* These had no data on their edges. */
static __inline__ cudaError_t __HEDDLE_OLD(cudaGraphAddNode)(cudaGraphNode_t *node, cudaGraph_t graph,
                                                             const cudaGraphNode_t *after, size_t count,
                                                             struct cudaGraphNodeParams *params)
{
    return cudaGraphAddNode(node, graph, after, 0, count, params);
}

static __inline__ cudaError_t __HEDDLE_OLD(cudaGraphGetEdges)(cudaGraph_t graph, cudaGraphNode_t *from,
                                                              cudaGraphNode_t *to, size_t *count)
{
    return cudaGraphGetEdges(graph, from, to, 0, count);
}

static __inline__ cudaError_t __HEDDLE_OLD(cudaGraphAddDependencies)(cudaGraph_t graph, const cudaGraphNode_t *from,
                                                                     const cudaGraphNode_t *to, size_t count)
{
    return cudaGraphAddDependencies(graph, from, to, 0, count);
}

static __inline__ cudaError_t __HEDDLE_OLD(cudaGraphRemoveDependencies)(cudaGraph_t graph, const cudaGraphNode_t *from,
                                                                        const cudaGraphNode_t *to, size_t count)
{
    return cudaGraphRemoveDependencies(graph, from, to, 0, count);
}

static __inline__ cudaError_t __HEDDLE_OLD(cudaGraphNodeGetDependencies)(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                                                         size_t *count)
{
    return cudaGraphNodeGetDependencies(node, nodes, 0, count);
}

static __inline__ cudaError_t __HEDDLE_OLD(cudaGraphNodeGetDependentNodes)(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                                                           size_t *count)
{
    return cudaGraphNodeGetDependentNodes(node, nodes, 0, count);
}

static __inline__ cudaError_t cudaStreamGetCaptureInfo_v2(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                                                          unsigned long long *id __dv(0), cudaGraph_t *graph __dv(0),
                                                          const cudaGraphNode_t **after __dv(0), size_t *count __dv(0))
{
    return cudaStreamGetCaptureInfo(stream, status, id, graph, after, 0, count);
}

#ifdef __cplusplus
/* Templates, so that a call that suits both generations, as one with a literal 0 may, goes to CUDA 13's function. */
template <class Count>
static inline cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                                   unsigned long long *id, cudaGraph_t *graph,
                                                   const cudaGraphNode_t **after, Count *count)
{
    return cudaStreamGetCaptureInfo_v2(stream, status, id, graph, after, count);
}

template <class Node>
static inline cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, Node *after, size_t count,
                                                              unsigned flags = 0)
{
    return cudaStreamUpdateCaptureDependencies(stream, after, (const cudaGraphEdgeData *)0, count, flags);
}
}
#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
/* The old form of `name` if the call has `old` arguments. Commas in compound literals only add to the count, and every
 * old form here that has more arguments than the new one takes no structure. */
#define __HEDDLE_NINTH(a, b, c, d, e, f, g, h, ninth, ...) ninth
#define __HEDDLE_EITHER(name, old, ...)                                                                         \
    __builtin_choose_expr(__HEDDLE_NINTH(__VA_ARGS__, 8, 7, 6, 5, 4, 3, 2, 1, 0) == (old), __heddle_old_##name, \
                          name)(__VA_ARGS__)
#define cudaMemPrefetchAsync(...) __HEDDLE_EITHER(cudaMemPrefetchAsync, 4, __VA_ARGS__)
#define cudaGraphInstantiate(...) __HEDDLE_EITHER(cudaGraphInstantiate, 5, __VA_ARGS__)
#define cudaGraphExecUpdate(...) __HEDDLE_EITHER(cudaGraphExecUpdate, 4, __VA_ARGS__)
#define cudaGraphGetEdges(...) __HEDDLE_EITHER(cudaGraphGetEdges, 4, __VA_ARGS__)
#define cudaGraphAddDependencies(...) __HEDDLE_EITHER(cudaGraphAddDependencies, 4, __VA_ARGS__)
#define cudaGraphRemoveDependencies(...) __HEDDLE_EITHER(cudaGraphRemoveDependencies, 4, __VA_ARGS__)
#define cudaGraphNodeGetDependencies(...) __HEDDLE_EITHER(cudaGraphNodeGetDependencies, 3, __VA_ARGS__)
#define cudaGraphNodeGetDependentNodes(...) __HEDDLE_EITHER(cudaGraphNodeGetDependentNodes, 3, __VA_ARGS__)
#define cudaMemAdvise(pointer, bytes, advice, ...)                                                       \
    _Generic((__VA_ARGS__), struct cudaMemLocation: cudaMemAdvise, default: __heddle_old_cudaMemAdvise)( \
        pointer, bytes, advice, __VA_ARGS__)
#endif
#undef __HEDDLE_OLD
