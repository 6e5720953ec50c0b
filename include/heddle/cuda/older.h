/* Part of cuda.h. Lets calls written for CUDA 12 and older compile beside those written for CUDA 13.
 *
 * Each macro here has the name of a current symbol and takes arguments, so only calls see it: the function's name
 * and address stay those of CUDA 13. A call with the older number of arguments goes to the older symbol. */
#pragma once
#include "names.h"

/* The symbol for a call with 3, 4, 5, 6 or more arguments. */
#define HEDDLE_ELEVENTH(a, b, c, d, e, f, g, h, i, j, symbol, ...) symbol
#define HEDDLE_BY_COUNT(three, four, five, six, more, ...) \
    (HEDDLE_ELEVENTH(__VA_ARGS__, more, more, more, more, six, five, four, three, more, more, more))(__VA_ARGS__)

/* Symbols without a suffix need a second name, as their own is now a macro. */
#define HEDDLE_FIRST_REVISION(symbol, ...) CUresult heddle_##symbol(__VA_ARGS__) __asm__(#symbol)
HEDDLE_FIRST_REVISION(cuGraphAddDependencies, CUgraph, const CUgraphNode *, const CUgraphNode *, size_t);
HEDDLE_FIRST_REVISION(cuGraphRemoveDependencies, CUgraph, const CUgraphNode *, const CUgraphNode *, size_t);
HEDDLE_FIRST_REVISION(cuGraphAddNode, CUgraphNode *, CUgraph, const CUgraphNode *, size_t, CUgraphNodeParams *);
HEDDLE_FIRST_REVISION(cuGraphExecUpdate, CUgraphExec, CUgraph, CUgraphNode *, CUgraphExecUpdateResult *);
HEDDLE_FIRST_REVISION(cuGraphGetEdges, CUgraph, CUgraphNode *, CUgraphNode *, size_t *);
HEDDLE_FIRST_REVISION(cuGraphNodeGetDependencies, CUgraphNode, CUgraphNode *, size_t *);
HEDDLE_FIRST_REVISION(cuGraphNodeGetDependentNodes, CUgraphNode, CUgraphNode *, size_t *);
HEDDLE_FIRST_REVISION(cuGetProcAddress, const char *, void **, int, cuuint64_t);
HEDDLE_FIRST_REVISION(cuMemAdvise, CUdeviceptr, size_t, CUmem_advise, CUdevice);

#define cuCtxCreate_v4(...) \
    HEDDLE_BY_COUNT(cuCtxCreate_v2, cuCtxCreate_v4, cuCtxCreate_v4, cuCtxCreate_v4, cuCtxCreate_v4, __VA_ARGS__)
#define cuGraphInstantiateWithFlags(...)                                                             \
    HEDDLE_BY_COUNT(cuGraphInstantiateWithFlags, cuGraphInstantiateWithFlags, cuGraphInstantiate_v2, \
                    cuGraphInstantiateWithFlags, cuGraphInstantiateWithFlags, __VA_ARGS__)
#define cuGraphAddDependencies_v2(...)                                                                   \
    HEDDLE_BY_COUNT(cuGraphAddDependencies_v2, heddle_cuGraphAddDependencies, cuGraphAddDependencies_v2, \
                    cuGraphAddDependencies_v2, cuGraphAddDependencies_v2, __VA_ARGS__)
#define cuGraphRemoveDependencies_v2(...)                                                                         \
    HEDDLE_BY_COUNT(cuGraphRemoveDependencies_v2, heddle_cuGraphRemoveDependencies, cuGraphRemoveDependencies_v2, \
                    cuGraphRemoveDependencies_v2, cuGraphRemoveDependencies_v2, __VA_ARGS__)
#define cuGraphAddNode_v2(...)                                                                                         \
    HEDDLE_BY_COUNT(cuGraphAddNode_v2, cuGraphAddNode_v2, heddle_cuGraphAddNode, cuGraphAddNode_v2, cuGraphAddNode_v2, \
                    __VA_ARGS__)
#define cuGraphExecUpdate_v2(...)                                                                               \
    HEDDLE_BY_COUNT(cuGraphExecUpdate_v2, heddle_cuGraphExecUpdate, cuGraphExecUpdate_v2, cuGraphExecUpdate_v2, \
                    cuGraphExecUpdate_v2, __VA_ARGS__)
#define cuGraphGetEdges_v2(...)                                                                         \
    HEDDLE_BY_COUNT(cuGraphGetEdges_v2, heddle_cuGraphGetEdges, cuGraphGetEdges_v2, cuGraphGetEdges_v2, \
                    cuGraphGetEdges_v2, __VA_ARGS__)
#define cuGraphNodeGetDependencies_v2(...)                                                                           \
    HEDDLE_BY_COUNT(heddle_cuGraphNodeGetDependencies, cuGraphNodeGetDependencies_v2, cuGraphNodeGetDependencies_v2, \
                    cuGraphNodeGetDependencies_v2, cuGraphNodeGetDependencies_v2, __VA_ARGS__)
#define cuGraphNodeGetDependentNodes_v2(...)                                                                           \
    HEDDLE_BY_COUNT(heddle_cuGraphNodeGetDependentNodes, cuGraphNodeGetDependentNodes_v2,                              \
                    cuGraphNodeGetDependentNodes_v2, cuGraphNodeGetDependentNodes_v2, cuGraphNodeGetDependentNodes_v2, \
                    __VA_ARGS__)
#define cuGetProcAddress_v2(...)                                                                            \
    HEDDLE_BY_COUNT(cuGetProcAddress_v2, heddle_cuGetProcAddress, cuGetProcAddress_v2, cuGetProcAddress_v2, \
                    cuGetProcAddress_v2, __VA_ARGS__)

#ifndef CUDA_API_PER_THREAD_DEFAULT_STREAM
HEDDLE_FIRST_REVISION(cuMemPrefetchAsync, CUdeviceptr, size_t, CUdevice, CUstream);
HEDDLE_FIRST_REVISION(cuStreamGetCaptureInfo, CUstream, CUstreamCaptureStatus *, cuuint64_t *);
HEDDLE_FIRST_REVISION(cuStreamUpdateCaptureDependencies, CUstream, CUgraphNode *, size_t, unsigned);
#define cuMemPrefetchAsync_v2(...)                                                                                  \
    HEDDLE_BY_COUNT(cuMemPrefetchAsync_v2, heddle_cuMemPrefetchAsync, cuMemPrefetchAsync_v2, cuMemPrefetchAsync_v2, \
                    cuMemPrefetchAsync_v2, __VA_ARGS__)
#define cuStreamGetCaptureInfo_v3(...)                                                                   \
    HEDDLE_BY_COUNT(heddle_cuStreamGetCaptureInfo, cuStreamGetCaptureInfo_v3, cuStreamGetCaptureInfo_v3, \
                    cuStreamGetCaptureInfo_v2, cuStreamGetCaptureInfo_v3, __VA_ARGS__)
#define cuStreamUpdateCaptureDependencies_v2(...)                                                   \
    HEDDLE_BY_COUNT(cuStreamUpdateCaptureDependencies_v2, heddle_cuStreamUpdateCaptureDependencies, \
                    cuStreamUpdateCaptureDependencies_v2, cuStreamUpdateCaptureDependencies_v2,     \
                    cuStreamUpdateCaptureDependencies_v2, __VA_ARGS__)
#endif

/* The two revisions of cuMemAdvise differ only in the type of their last argument. */
#ifdef __cplusplus
extern "C++" {
inline CUresult heddle_advise(CUdeviceptr address, size_t size, CUmem_advise advice, CUdevice device)
{
    return heddle_cuMemAdvise(address, size, advice, device);
}
inline CUresult heddle_advise(CUdeviceptr address, size_t size, CUmem_advise advice, CUmemLocation location)
{
    return cuMemAdvise_v2(address, size, advice, location);
}
}
#define cuMemAdvise_v2(...) heddle_advise(__VA_ARGS__)
#else
#define cuMemAdvise_v2(address, size, advice, ...)                                                       \
    (__extension__ _Generic((__VA_ARGS__), CUmemLocation: cuMemAdvise_v2, default: heddle_cuMemAdvise))( \
        address, size, advice, __VA_ARGS__)
#endif
