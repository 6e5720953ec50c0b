/* libcudart.so.12. Most of its functions are jumps into libcudart.so.13 (forward.c); these are the ones whose names,
 * parameters or structures were different in CUDA 12. */
#include "base/diag.h"
#include "runtime/forward.h"

#include <cuda_runtime_api.h>
#include <string.h>

enum { VERSION = 12090 };

/* CUDA 13's function. */
#define NEW_AS(name, suffix) ((__typeof__(&name))heddle_runtime_##name##suffix)
#define NEW(name) NEW_AS(name, )
#define UNPACK(...) __VA_ARGS__

/* Starts the definition of CUDA 12's. */
#define OLD(name, ...)                                             \
    HEDDLE_API cudaError_t old_##name(__VA_ARGS__) __asm__(#name); \
    cudaError_t old_##name(__VA_ARGS__)

/* Renamed. */

#define RENAMED(old, new) FORWARD(#old, #new)
#define RENAMED_WITH_PTSZ(old, new) FORWARD(#old, #new) FORWARD(#old "_ptsz", #new "_ptsz")
// clang-format off
RENAMED(cudaThreadSynchronize, cudaDeviceSynchronize)
RENAMED(cudaThreadExit, cudaDeviceReset)
RENAMED(cudaThreadSetLimit, cudaDeviceSetLimit)
RENAMED(cudaThreadGetLimit, cudaDeviceGetLimit)
RENAMED(cudaThreadSetCacheConfig, cudaDeviceSetCacheConfig)
RENAMED(cudaThreadGetCacheConfig, cudaDeviceGetCacheConfig)
RENAMED(cudaEventElapsedTime_v2, cudaEventElapsedTime)
RENAMED(cudaMemAdvise_v2, cudaMemAdvise)
RENAMED(cudaGraphAddNode_v2, cudaGraphAddNode)
RENAMED(cudaGraphGetEdges_v2, cudaGraphGetEdges)
RENAMED(cudaGraphAddDependencies_v2, cudaGraphAddDependencies)
RENAMED(cudaGraphRemoveDependencies_v2, cudaGraphRemoveDependencies)
RENAMED(cudaGraphNodeGetDependencies_v2, cudaGraphNodeGetDependencies)
RENAMED(cudaGraphNodeGetDependentNodes_v2, cudaGraphNodeGetDependentNodes)
RENAMED_WITH_PTSZ(cudaMemPrefetchAsync_v2, cudaMemPrefetchAsync)
RENAMED_WITH_PTSZ(cudaStreamGetCaptureInfo_v3, cudaStreamGetCaptureInfo)
RENAMED_WITH_PTSZ(cudaStreamUpdateCaptureDependencies_v2, cudaStreamUpdateCaptureDependencies)
RENAMED_WITH_PTSZ(cudaSignalExternalSemaphoresAsync_v2, cudaSignalExternalSemaphoresAsync)
RENAMED_WITH_PTSZ(cudaWaitExternalSemaphoresAsync_v2, cudaWaitExternalSemaphoresAsync)
// clang-format on

/* Every device has doubles, so there is nothing to convert. */
OLD(cudaSetDoubleForDevice, __attribute__((unused)) double *value) { return cudaSuccess; }
OLD(cudaSetDoubleForHost, __attribute__((unused)) double *value) { return cudaSuccess; }

/* The first four took the structures of CUDA 10; no header of CUDA 12 calls them. */
#define LACKING(name)                                \
    OLD(name, void)                                  \
    {                                                \
        DIAG_SAY_ONCE("%s is not supported", #name); \
        return cudaErrorNotSupported;                \
    }
LACKING(cudaSignalExternalSemaphoresAsync)
LACKING(cudaSignalExternalSemaphoresAsync_ptsz)
LACKING(cudaWaitExternalSemaphoresAsync)
LACKING(cudaWaitExternalSemaphoresAsync_ptsz)
LACKING(cudaLaunchCooperativeKernelMultiDevice)

/* Other parameters. */

OLD(cudaRuntimeGetVersion, int *version)
{
    cudaError_t error = NEW(cudaRuntimeGetVersion)(version);
    if (!error)
        *version = VERSION;
    return error;
}

OLD(cudaMemAdvise, const void *pointer, size_t bytes, enum cudaMemoryAdvise advice, int device)
{
    return NEW(cudaMemAdvise)(pointer, bytes, advice, __heddle_location(device));
}

OLD(cudaGraphAddNode, cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count,
    struct cudaGraphNodeParams *params)
{
    return NEW(cudaGraphAddNode)(node, graph, after, NULL, count, params);
}

/* These had no data on edges, which now comes before the count. */
#define WITHOUT_EDGES(name, parameters, Count, ...) \
    OLD(name, UNPACK parameters, Count count) { return NEW(name)(__VA_ARGS__, NULL, count); }
WITHOUT_EDGES(cudaGraphGetEdges, (cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to), size_t *, graph, from,
              to)
WITHOUT_EDGES(cudaGraphAddDependencies, (cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to), size_t, graph,
              from, to)
WITHOUT_EDGES(cudaGraphRemoveDependencies, (cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to), size_t,
              graph, from, to)
WITHOUT_EDGES(cudaGraphNodeGetDependencies, (cudaGraphNode_t node, cudaGraphNode_t *nodes), size_t *, node, nodes)
WITHOUT_EDGES(cudaGraphNodeGetDependentNodes, (cudaGraphNode_t node, cudaGraphNode_t *nodes), size_t *, node, nodes)

/* A batch could say which of its copies was at fault; SIZE_MAX names none. */
static cudaError_t blame_none(size_t *failed, cudaError_t error)
{
    if (failed && error)
        *failed = SIZE_MAX;
    return error;
}

#define WITH_STREAMS(suffix)                                                                                       \
    OLD(cudaMemPrefetchAsync##suffix, const void *pointer, size_t bytes, int device, cudaStream_t stream)          \
    {                                                                                                              \
        return NEW_AS(cudaMemPrefetchAsync, suffix)(pointer, bytes, __heddle_location(device), 0, stream);         \
    }                                                                                                              \
    OLD(cudaStreamGetCaptureInfo##suffix, cudaStream_t stream, enum cudaStreamCaptureStatus *status,               \
        unsigned long long *id)                                                                                    \
    {                                                                                                              \
        return NEW_AS(cudaStreamGetCaptureInfo, suffix)(stream, status, id, NULL, NULL, NULL, NULL);               \
    }                                                                                                              \
    OLD(cudaStreamGetCaptureInfo_v2##suffix, cudaStream_t stream, enum cudaStreamCaptureStatus *status,            \
        unsigned long long *id, cudaGraph_t *graph, const cudaGraphNode_t **after, size_t *count)                  \
    {                                                                                                              \
        return NEW_AS(cudaStreamGetCaptureInfo, suffix)(stream, status, id, graph, after, NULL, count);            \
    }                                                                                                              \
    OLD(cudaStreamUpdateCaptureDependencies##suffix, cudaStream_t stream, cudaGraphNode_t *after, size_t count,    \
        unsigned flags)                                                                                            \
    {                                                                                                              \
        return NEW_AS(cudaStreamUpdateCaptureDependencies, suffix)(stream, after, NULL, count, flags);             \
    }                                                                                                              \
    OLD(cudaMemcpyBatchAsync##suffix, void **to, const void **from, size_t *sizes, size_t count,                   \
        struct cudaMemcpyAttributes *attributes, size_t *starts, size_t attribute_count, size_t *failed,           \
        cudaStream_t stream)                                                                                       \
    {                                                                                                              \
        return blame_none(failed, NEW_AS(cudaMemcpyBatchAsync, suffix)(to, from, sizes, count, attributes, starts, \
                                                                       attribute_count, stream));                  \
    }                                                                                                              \
    OLD(cudaMemcpy3DBatchAsync##suffix, size_t count, struct cudaMemcpy3DBatchOp *copies, size_t *failed,          \
        unsigned long long flags, cudaStream_t stream)                                                             \
    {                                                                                                              \
        return blame_none(failed, NEW_AS(cudaMemcpy3DBatchAsync, suffix)(count, copies, flags, stream));           \
    }                                                                                                              \
    OLD(cudaGetDriverEntryPoint##suffix, const char *name, void **function, unsigned long long flags,              \
        enum cudaDriverEntryPointQueryResult *status)                                                              \
    {                                                                                                              \
        return NEW_AS(cudaGetDriverEntryPointByVersion, suffix)(name, function, VERSION, flags, status);           \
    }
WITH_STREAMS()
WITH_STREAMS(_ptsz)

/* Structures that CUDA 13 made longer, and how long they were. */

#define OLD_SIZE(Type) old_size_##Type
enum {
    OLD_SIZE(cudaPointerAttributes) = offsetof(struct cudaPointerAttributes, reserved),
    OLD_SIZE(cudaResourceDesc) = offsetof(struct cudaResourceDesc, res.pitch2D.pitchInBytes) + sizeof(size_t),
    OLD_SIZE(cudaResourceViewDesc) = offsetof(struct cudaResourceViewDesc, reserved),
    OLD_SIZE(cudaExternalMemoryHandleDesc) = offsetof(struct cudaExternalMemoryHandleDesc, reserved),
    OLD_SIZE(cudaExternalMemoryBufferDesc) = offsetof(struct cudaExternalMemoryBufferDesc, reserved),
    OLD_SIZE(cudaExternalMemoryMipmappedArrayDesc) = offsetof(struct cudaExternalMemoryMipmappedArrayDesc, reserved),
    OLD_SIZE(cudaExternalSemaphoreHandleDesc) = offsetof(struct cudaExternalSemaphoreHandleDesc, reserved),
};

static void *lengthen(void *longer, size_t new_size, const void *old, size_t old_size)
{
    return old ? memcpy(memset(longer, 0, new_size), old, old_size) : NULL;
}
#define LONGER(Type, old) lengthen(&(struct Type){0}, sizeof(struct Type), old, OLD_SIZE(Type))

OLD(cudaCreateTextureObject, cudaTextureObject_t *texture, const void *resource, const struct cudaTextureDesc *sampler,
    const void *view)
{
    return NEW(cudaCreateTextureObject)(texture, LONGER(cudaResourceDesc, resource), sampler,
                                        LONGER(cudaResourceViewDesc, view));
}

#define TAKES(name, Type) \
    OLD(name, void *made, const void *old) { return NEW(name)(made, LONGER(Type, old)); }
TAKES(cudaCreateSurfaceObject, cudaResourceDesc)
TAKES(cudaImportExternalMemory, cudaExternalMemoryHandleDesc)
TAKES(cudaImportExternalSemaphore, cudaExternalSemaphoreHandleDesc)

#define MAPS(name, Type)                                                \
    OLD(name, void *made, cudaExternalMemory_t memory, const void *old) \
    {                                                                   \
        return NEW(name)(made, memory, LONGER(Type, old));              \
    }
MAPS(cudaExternalMemoryGetMappedBuffer, cudaExternalMemoryBufferDesc)
MAPS(cudaExternalMemoryGetMappedMipmappedArray, cudaExternalMemoryMipmappedArrayDesc)

#define GIVES(name, Type, Subject)                                    \
    OLD(name, void *old, Subject subject)                             \
    {                                                                 \
        struct Type longer;                                           \
        cudaError_t error = NEW(name)(old ? &longer : NULL, subject); \
        if (old && !error)                                            \
            memcpy(old, &longer, OLD_SIZE(Type));                     \
        return error;                                                 \
    }
GIVES(cudaPointerGetAttributes, cudaPointerAttributes, const void *)
GIVES(cudaGetTextureObjectResourceDesc, cudaResourceDesc, cudaTextureObject_t)
GIVES(cudaGetTextureObjectResourceViewDesc, cudaResourceViewDesc, cudaTextureObject_t)
GIVES(cudaGetSurfaceObjectResourceDesc, cudaResourceDesc, cudaSurfaceObject_t)

/* A device's properties, in CUDA 12's order. Our cudaDeviceProp has them all. */
// clang-format off
#define OLD_PROPERTIES(X) \
    X(name) X(uuid) X(luid) X(luidDeviceNodeMask) X(totalGlobalMem) X(sharedMemPerBlock) X(regsPerBlock) X(warpSize) \
    X(memPitch) X(maxThreadsPerBlock) X(maxThreadsDim) X(maxGridSize) X(clockRate) X(totalConstMem) X(major) \
    X(minor) X(textureAlignment) X(texturePitchAlignment) X(deviceOverlap) X(multiProcessorCount) \
    X(kernelExecTimeoutEnabled) X(integrated) X(canMapHostMemory) X(computeMode) X(maxTexture1D) \
    X(maxTexture1DMipmap) X(maxTexture1DLinear) X(maxTexture2D) X(maxTexture2DMipmap) X(maxTexture2DLinear) \
    X(maxTexture2DGather) X(maxTexture3D) X(maxTexture3DAlt) X(maxTextureCubemap) X(maxTexture1DLayered) \
    X(maxTexture2DLayered) X(maxTextureCubemapLayered) X(maxSurface1D) X(maxSurface2D) X(maxSurface3D) \
    X(maxSurface1DLayered) X(maxSurface2DLayered) X(maxSurfaceCubemap) X(maxSurfaceCubemapLayered) \
    X(surfaceAlignment) X(concurrentKernels) X(ECCEnabled) X(pciBusID) X(pciDeviceID) X(pciDomainID) X(tccDriver) \
    X(asyncEngineCount) X(unifiedAddressing) X(memoryClockRate) X(memoryBusWidth) X(l2CacheSize) \
    X(persistingL2CacheMaxSize) X(maxThreadsPerMultiProcessor) X(streamPrioritiesSupported) \
    X(globalL1CacheSupported) X(localL1CacheSupported) X(sharedMemPerMultiprocessor) X(regsPerMultiprocessor) \
    X(managedMemory) X(isMultiGpuBoard) X(multiGpuBoardGroupID) X(hostNativeAtomicSupported) \
    X(singleToDoublePrecisionPerfRatio) X(pageableMemoryAccess) X(concurrentManagedAccess) \
    X(computePreemptionSupported) X(canUseHostPointerForRegisteredMem) X(cooperativeLaunch) \
    X(cooperativeMultiDeviceLaunch) X(sharedMemPerBlockOptin) X(pageableMemoryAccessUsesHostPageTables) \
    X(directManagedMemAccessFromHost) X(maxBlocksPerMultiProcessor) X(accessPolicyMaxWindowSize) \
    X(reservedSharedMemPerBlock) X(hostRegisterSupported) X(sparseCudaArraySupported) \
    X(hostRegisterReadOnlySupported) X(timelineSemaphoreInteropSupported) X(memoryPoolsSupported) \
    X(gpuDirectRDMASupported) X(gpuDirectRDMAFlushWritesOptions) X(gpuDirectRDMAWritesOrdering) \
    X(memoryPoolSupportedHandleTypes) X(deferredMappingCudaArraySupported) X(ipcEventSupported) X(clusterLaunch) \
    X(unifiedFunctionPointers)
// clang-format on

typedef struct {
#define X(field) __typeof__(((struct cudaDeviceProp *)0)->field) field;
    OLD_PROPERTIES(X)
#undef X
    int reserved[63];
} OldProperties;
static_assert(sizeof(OldProperties) == 1032, "CUDA 12's size");

#define COPY(field) memcpy(&to->field, &from->field, sizeof to->field);

OLD(cudaGetDeviceProperties_v2, OldProperties *to, int device)
{
    struct cudaDeviceProp properties, *from = &properties;
    cudaError_t error = NEW(cudaGetDeviceProperties)(to ? from : NULL, device);
    if (to && !error) {
        memset(to, 0, sizeof *to);
        OLD_PROPERTIES(COPY)
    }
    return error;
}

/* This name had CUDA 11's structure, which is the first part of CUDA 12's. */
OLD(cudaGetDeviceProperties, void *older, int device)
{
    OldProperties properties;
    cudaError_t error = old_cudaGetDeviceProperties_v2(older ? &properties : NULL, device);
    if (older && !error)
        memcpy(older, &properties, offsetof(OldProperties, hostRegisterSupported));
    return error;
}

OLD(cudaChooseDevice, int *device, const OldProperties *from)
{
    struct cudaDeviceProp wanted = {0}, *to = &wanted;
    if (from) {
        OLD_PROPERTIES(COPY)
    }
    return NEW(cudaChooseDevice)(device, from ? to : NULL);
}
