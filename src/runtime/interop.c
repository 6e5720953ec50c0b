/* Working with the driver API, with other processes, and with other APIs. */
#include "runtime/array.h"

#include <string.h>

/* The driver API. */

static Result find_entry_point(const char *name, void **function, unsigned version, unsigned long long flags,
                               enum cudaDriverEntryPointQueryResult *status)
{
    TRY(require(version <= INT_MAX));
    return cuGetProcAddress_v2(name, function, (int)version, flags, AS(CUdriverProcAddressQueryResult, status));
}

#define ENTRY_POINT_API(suffix, default_flags)                                                                       \
    DRIVER_API(                                                                                                      \
        cudaGetDriverEntryPoint##suffix,                                                                             \
        (const char *name, void **function, unsigned long long flags, enum cudaDriverEntryPointQueryResult *status), \
        find_entry_point(name, function, CUDART_VERSION, flags ?: default_flags, status))                            \
    DRIVER_API(cudaGetDriverEntryPointByVersion##suffix,                                                             \
               (const char *name, void **function, unsigned version, unsigned long long flags,                       \
                enum cudaDriverEntryPointQueryResult *status),                                                       \
               find_entry_point(name, function, version, flags ?: default_flags, status))
ENTRY_POINT_API(, cudaEnableLegacyStream)
ENTRY_POINT_API(_ptsz, cudaEnablePerThreadDefaultStream)

DRIVER_API(cudaGetExportTable, (const void **table, const cudaUUID_t *id), cuGetExportTable(table, id))
API(cudaDriverGetVersion, (int *version), cuDriverGetVersion(version))
API(cudaRuntimeGetVersion, (int *version), require(version) ?: (*version = CUDART_VERSION, cudaSuccess))

/* Other processes. */

static Result open_memory(void **pointer, cudaIpcMemHandle_t handle, unsigned flags)
{
    CUipcMemHandle same;
    memcpy(&same, AS(CUipcMemHandle, &handle), sizeof same);
    return cuIpcOpenMemHandle(AS(CUdeviceptr, pointer), same, flags);
}

static Result open_event(cudaEvent_t *event, cudaIpcEventHandle_t handle)
{
    CUipcEventHandle same;
    memcpy(&same, AS(CUipcEventHandle, &handle), sizeof same);
    return cuIpcOpenEventHandle(event, same);
}

CONTEXT_API(cudaIpcGetMemHandle, (cudaIpcMemHandle_t * handle, void *pointer),
            cuIpcGetMemHandle(AS(CUipcMemHandle, handle), address_of(pointer)))
CONTEXT_API(cudaIpcOpenMemHandle, (void **pointer, cudaIpcMemHandle_t handle, unsigned flags),
            open_memory(pointer, handle, flags))
CONTEXT_API(cudaIpcCloseMemHandle, (void *pointer), cuIpcCloseMemHandle(address_of(pointer)))
CONTEXT_API(cudaIpcGetEventHandle, (cudaIpcEventHandle_t * handle, cudaEvent_t event),
            cuIpcGetEventHandle(AS(CUipcEventHandle, handle), event))
CONTEXT_API(cudaIpcOpenEventHandle, (cudaEvent_t * event, cudaIpcEventHandle_t handle), open_event(event, handle))

CONTEXT_API(cudaMemPoolExportToShareableHandle,
            (void *handle, cudaMemPool_t pool, enum cudaMemAllocationHandleType type, unsigned flags),
            cuMemPoolExportToShareableHandle(handle, pool, (CUmemAllocationHandleType)type, flags))
CONTEXT_API(cudaMemPoolImportFromShareableHandle,
            (cudaMemPool_t * pool, void *handle, enum cudaMemAllocationHandleType type, unsigned flags),
            cuMemPoolImportFromShareableHandle(pool, handle, (CUmemAllocationHandleType)type, flags))
CONTEXT_API(cudaMemPoolExportPointer, (struct cudaMemPoolPtrExportData * data, void *pointer),
            cuMemPoolExportPointer(AS(CUmemPoolPtrExportData, data), address_of(pointer)))
CONTEXT_API(cudaMemPoolImportPointer, (void **pointer, cudaMemPool_t pool, struct cudaMemPoolPtrExportData *data),
            cuMemPoolImportPointer(AS(CUdeviceptr, pointer), pool, AS(CUmemPoolPtrExportData, data)))

/* Other APIs' memory and semaphores. */

static Result map_external_mipmap(cudaMipmappedArray_t *mipmap, cudaExternalMemory_t memory,
                                  const struct cudaExternalMemoryMipmappedArrayDesc *from)
{
    TRY(require(from));
    CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC to = {.offset = from->offset, .numLevels = from->numLevels};
    TRY(array_describe(&from->formatDesc, from->extent, from->flags, &to.arrayDesc));
    return cuExternalMemoryGetMappedMipmappedArray((CUmipmappedArray *)mipmap, (CUexternalMemory)memory, &to);
}

CONTEXT_API(cudaImportExternalMemory,
            (cudaExternalMemory_t * memory, const struct cudaExternalMemoryHandleDesc *handle),
            cuImportExternalMemory((CUexternalMemory *)memory, AS(const CUDA_EXTERNAL_MEMORY_HANDLE_DESC, handle)))
CONTEXT_API(cudaExternalMemoryGetMappedBuffer,
            (void **pointer, cudaExternalMemory_t memory, const struct cudaExternalMemoryBufferDesc *buffer),
            cuExternalMemoryGetMappedBuffer(AS(CUdeviceptr, pointer), (CUexternalMemory)memory,
                                            AS(const CUDA_EXTERNAL_MEMORY_BUFFER_DESC, buffer)))
CONTEXT_API(cudaExternalMemoryGetMappedMipmappedArray,
            (cudaMipmappedArray_t * mipmap, cudaExternalMemory_t memory,
             const struct cudaExternalMemoryMipmappedArrayDesc *shape),
            map_external_mipmap(mipmap, memory, shape))
CONTEXT_API(cudaDestroyExternalMemory, (cudaExternalMemory_t memory), cuDestroyExternalMemory((CUexternalMemory)memory))
CONTEXT_API(cudaImportExternalSemaphore,
            (cudaExternalSemaphore_t * semaphore, const struct cudaExternalSemaphoreHandleDesc *handle),
            cuImportExternalSemaphore((CUexternalSemaphore *)semaphore,
                                      AS(const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC, handle)))
STREAM_API(cudaSignalExternalSemaphoresAsync,
           (const cudaExternalSemaphore_t *semaphores, const struct cudaExternalSemaphoreSignalParams *params,
            unsigned count, cudaStream_t stream),
           cuSignalExternalSemaphoresAsync((const CUexternalSemaphore *)semaphores,
                                           AS(const CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS, params), count, stream))
STREAM_API(cudaWaitExternalSemaphoresAsync,
           (const cudaExternalSemaphore_t *semaphores, const struct cudaExternalSemaphoreWaitParams *params,
            unsigned count, cudaStream_t stream),
           cuWaitExternalSemaphoresAsync((const CUexternalSemaphore *)semaphores,
                                         AS(const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS, params), count, stream))
CONTEXT_API(cudaDestroyExternalSemaphore, (cudaExternalSemaphore_t semaphore),
            cuDestroyExternalSemaphore((CUexternalSemaphore)semaphore))
DRIVER_API(cudaDeviceGetNvSciSyncAttributes, (void *attributes, int device, int flags),
           cuDeviceGetNvSciSyncAttributes(attributes, device, flags))
CONTEXT_API(cudaDeviceFlushGPUDirectRDMAWrites,
            (enum cudaFlushGPUDirectRDMAWritesTarget target, enum cudaFlushGPUDirectRDMAWritesScope scope),
            cuFlushGPUDirectRDMAWrites((CUflushGPUDirectRDMAWritesTarget)target,
                                       (CUflushGPUDirectRDMAWritesScope)scope))

/* Graphics resources. The runtime cannot register one, but the driver API may have. */

#define RESOURCE ((CUgraphicsResource)resource)
CONTEXT_API(cudaGraphicsUnregisterResource, (cudaGraphicsResource_t resource), cuGraphicsUnregisterResource(RESOURCE))
CONTEXT_API(cudaGraphicsResourceSetMapFlags, (cudaGraphicsResource_t resource, unsigned flags),
            cuGraphicsResourceSetMapFlags(RESOURCE, flags))
CONTEXT_API(cudaGraphicsMapResources, (int count, cudaGraphicsResource_t *resources, cudaStream_t stream),
            cuGraphicsMapResources(count, (CUgraphicsResource *)resources, stream))
CONTEXT_API(cudaGraphicsUnmapResources, (int count, cudaGraphicsResource_t *resources, cudaStream_t stream),
            cuGraphicsUnmapResources(count, (CUgraphicsResource *)resources, stream))
CONTEXT_API(cudaGraphicsResourceGetMappedPointer, (void **pointer, size_t *size, cudaGraphicsResource_t resource),
            cuGraphicsResourceGetMappedPointer(AS(CUdeviceptr, pointer), size, RESOURCE))
CONTEXT_API(cudaGraphicsSubResourceGetMappedArray,
            (cudaArray_t * array, cudaGraphicsResource_t resource, unsigned index, unsigned level),
            cuGraphicsSubResourceGetMappedArray((CUarray *)array, RESOURCE, index, level))
CONTEXT_API(cudaGraphicsResourceGetMappedMipmappedArray,
            (cudaMipmappedArray_t * mipmap, cudaGraphicsResource_t resource),
            cuGraphicsResourceGetMappedMipmappedArray((CUmipmappedArray *)mipmap, RESOURCE))
