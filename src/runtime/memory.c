/* Allocating and filling linear memory: device, host, managed and pooled. */
#include "runtime/registry.h"

/* Unlike the driver, the runtime gives NULL for no bytes, and on failure. */
static Result clear(void **pointer)
{
    TRY(require(pointer));
    *pointer = NULL;
    return cudaSuccess;
}
#define ALLOCATE(pointer, size, call) (clear(pointer) ?: (size) ? (Result)(call) : cudaSuccess)

static Result allocate_pitched(void **pointer, size_t *pitch, size_t width, size_t height, size_t depth)
{
    size_t rows;
    TRY(require(pitch) ?: clear(pointer));
    *pitch = 0;
    if (__builtin_mul_overflow(height, depth, &rows))
        return cudaErrorMemoryAllocation;
    return width && rows ? cuMemAllocPitch(AS(CUdeviceptr, pointer), pitch, width, rows, 4) : CUDA_SUCCESS;
}

static Result allocate_3d(struct cudaPitchedPtr *volume, struct cudaExtent extent)
{
    TRY(require(volume));
    *volume = (struct cudaPitchedPtr){.xsize = extent.width, .ysize = extent.height};
    return allocate_pitched(&volume->ptr, &volume->pitch, extent.width, extent.height, extent.depth);
}

CONTEXT_API(cudaMalloc, (void **pointer, size_t size),
            ALLOCATE(pointer, size, cuMemAlloc(AS(CUdeviceptr, pointer), size)))
CONTEXT_API(cudaMallocManaged, (void **pointer, size_t size, unsigned flags),
            ALLOCATE(pointer, size, cuMemAllocManaged(AS(CUdeviceptr, pointer), size, flags)))
CONTEXT_API(cudaMallocPitch, (void **pointer, size_t *pitch, size_t width, size_t height),
            allocate_pitched(pointer, pitch, width, height, 1))
CONTEXT_API(cudaMalloc3D, (struct cudaPitchedPtr * volume, struct cudaExtent extent), allocate_3d(volume, extent))
/* Freeing NULL goes to the driver too, since it must report an earlier fault. */
CONTEXT_API(cudaFree, (void *pointer), cuMemFree(address_of(pointer)))
CONTEXT_API(cudaMemGetInfo, (size_t *available, size_t *total),
            cuMemGetInfo(available ?: &(size_t){0}, total ?: &(size_t){0}))

CONTEXT_API(cudaMallocHost, (void **pointer, size_t size), ALLOCATE(pointer, size, cuMemHostAlloc(pointer, size, 0)))
CONTEXT_API(cudaHostAlloc, (void **pointer, size_t size, unsigned flags),
            ALLOCATE(pointer, size, cuMemHostAlloc(pointer, size, flags)))
CONTEXT_API(cudaFreeHost, (void *pointer), pointer ? cuMemFreeHost(pointer) : CUDA_SUCCESS)
CONTEXT_API(cudaHostRegister, (void *pointer, size_t size, unsigned flags), cuMemHostRegister(pointer, size, flags))
CONTEXT_API(cudaHostUnregister, (void *pointer), cuMemHostUnregister(pointer))
CONTEXT_API(cudaHostGetFlags, (unsigned *flags, void *pointer), cuMemHostGetFlags(flags, pointer))
CONTEXT_API(cudaHostGetDevicePointer, (void **pointer, void *host, unsigned flags),
            cuMemHostGetDevicePointer(AS(CUdeviceptr, pointer), host, flags))

static Result describe_pointer(struct cudaPointerAttributes *attributes, const void *pointer)
{
    TRY(require(attributes));
    struct cudaPointerAttributes found = {0};
    unsigned type = 0, managed = 0;
    CUpointer_attribute questions[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                       CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
                                       CU_POINTER_ATTRIBUTE_HOST_POINTER};
    void *answers[] = {&type, &managed, &found.device, &found.devicePointer, &found.hostPointer};
    TRY(cuPointerGetAttributes(COUNT_OF(questions), questions, answers, address_of(pointer)));
    found.type = managed ? cudaMemoryTypeManaged : (enum cudaMemoryType)type;
    if (found.type == cudaMemoryTypeUnregistered)
        found = (struct cudaPointerAttributes){.device = cudaInvalidDeviceId, .hostPointer = (void *)pointer};
    *attributes = found;
    return cudaSuccess;
}

CONTEXT_API(cudaPointerGetAttributes, (struct cudaPointerAttributes * attributes, const void *pointer),
            describe_pointer(attributes, pointer))
CONTEXT_API(cudaGetSymbolAddress, (void **pointer, const void *symbol),
            require(pointer) ?: registry_variable(symbol, AS(CUdeviceptr, pointer), &(size_t){0}))
CONTEXT_API(cudaGetSymbolSize, (size_t *size, const void *symbol),
            require(size) ?: registry_variable(symbol, &(CUdeviceptr){0}, size))

/* Fills. */

static Result fill_2d(void *pointer, size_t pitch, int value, size_t width, size_t height, Order order)
{
    if (!width || !height)
        return cudaSuccess;
    return IN_ORDER(order, cuMemsetD2D8, _v2, address_of(pointer), pitch, (unsigned char)value, width, height);
}

static Result fill_3d(struct cudaPitchedPtr volume, int value, struct cudaExtent extent, Order order)
{
    size_t rows;
    TRY(require(!__builtin_mul_overflow(volume.ysize, extent.depth, &rows)));
    if (!extent.width || !extent.height)
        return cudaSuccess;
    TRY(require(extent.depth <= 1 || extent.height <= volume.ysize));
    if (extent.height == volume.ysize)
        return fill_2d(volume.ptr, volume.pitch, value, extent.width, rows, order);
    for (size_t z = 0; z < extent.depth; z++) {
        void *slice = pointer_to(address_of(volume.ptr) + z * volume.ysize * volume.pitch);
        TRY(fill_2d(slice, volume.pitch, value, extent.width, extent.height, order));
    }
    return cudaSuccess;
}

TRANSFER_API(cudaMemset, (void *pointer, int value, size_t bytes),
             bytes ? IN_ORDER(order, cuMemsetD8, _v2, address_of(pointer), (unsigned char)value, bytes) : cudaSuccess)
TRANSFER_API(cudaMemset2D, (void *pointer, size_t pitch, int value, size_t width, size_t height),
             fill_2d(pointer, pitch, value, width, height, order))
TRANSFER_API(cudaMemset3D, (struct cudaPitchedPtr volume, int value, struct cudaExtent extent),
             fill_3d(volume, value, extent, order))

/* Hints about managed memory. */

static CUmemLocation place(struct cudaMemLocation location)
{
    return (CUmemLocation){.type = (CUmemLocationType)location.type, .id = location.id};
}

CONTEXT_API(cudaMemAdvise,
            (const void *pointer, size_t bytes, enum cudaMemoryAdvise advice, struct cudaMemLocation location),
            cuMemAdvise_v2(address_of(pointer), bytes, (CUmem_advise)advice, place(location)))
STREAM_API(cudaMemPrefetchAsync,
           (const void *pointer, size_t bytes, struct cudaMemLocation location, unsigned flags, cudaStream_t stream),
           cuMemPrefetchAsync_v2(address_of(pointer), bytes, place(location), flags, stream))
STREAM_API(cudaStreamAttachMemAsync, (cudaStream_t stream, void *pointer, size_t bytes, unsigned flags),
           cuStreamAttachMemAsync(stream, address_of(pointer), bytes, flags))
STREAM_API(cudaMemDiscardBatchAsync,
           (void **pointers, size_t *sizes, size_t count, unsigned long long flags, cudaStream_t stream),
           cuMemDiscardBatchAsync(AS(CUdeviceptr, pointers), sizes, count, flags, stream))
#define PREFETCH_BATCH(name)                                                                                           \
    STREAM_API(cuda##name,                                                                                             \
               (void **pointers, size_t *sizes, size_t count, struct cudaMemLocation *locations, size_t *starts,       \
                size_t location_count, unsigned long long flags, cudaStream_t stream),                                 \
               cu##name(AS(CUdeviceptr, pointers), sizes, count, AS(CUmemLocation, locations), starts, location_count, \
                        flags, stream))
PREFETCH_BATCH(MemPrefetchBatchAsync)
PREFETCH_BATCH(MemDiscardAndPrefetchBatchAsync)
CONTEXT_API(cudaMemRangeGetAttribute,
            (void *value, size_t size, enum cudaMemRangeAttribute attribute, const void *pointer, size_t bytes),
            cuMemRangeGetAttribute(value, size, (CUmem_range_attribute)attribute, address_of(pointer), bytes))
CONTEXT_API(cudaMemRangeGetAttributes,
            (void **values, size_t *sizes, enum cudaMemRangeAttribute *attributes, size_t count, const void *pointer,
             size_t bytes),
            cuMemRangeGetAttributes(values, sizes, AS(CUmem_range_attribute, attributes), count, address_of(pointer),
                                    bytes))

/* Pools. */

STREAM_API(cudaMallocAsync, (void **pointer, size_t size, cudaStream_t stream),
           ALLOCATE(pointer, size, cuMemAllocAsync(AS(CUdeviceptr, pointer), size, stream)))
STREAM_API(cudaMallocFromPoolAsync, (void **pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream),
           ALLOCATE(pointer, size, cuMemAllocFromPoolAsync(AS(CUdeviceptr, pointer), size, pool, stream)))
STREAM_API(cudaFreeAsync, (void *pointer, cudaStream_t stream),
           pointer ? cuMemFreeAsync(address_of(pointer), stream) : CUDA_SUCCESS)

CONTEXT_API(cudaMemPoolCreate, (cudaMemPool_t * pool, const struct cudaMemPoolProps *properties),
            cuMemPoolCreate(pool, AS(const CUmemPoolProps, properties)))
CONTEXT_API(cudaMemPoolDestroy, (cudaMemPool_t pool), cuMemPoolDestroy(pool))
CONTEXT_API(cudaMemPoolTrimTo, (cudaMemPool_t pool, size_t bytes), cuMemPoolTrimTo(pool, bytes))
CONTEXT_API(cudaMemPoolSetAttribute, (cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value),
            cuMemPoolSetAttribute(pool, (CUmemPool_attribute)attribute, value))
CONTEXT_API(cudaMemPoolGetAttribute, (cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value),
            cuMemPoolGetAttribute(pool, (CUmemPool_attribute)attribute, value))
CONTEXT_API(cudaMemPoolSetAccess, (cudaMemPool_t pool, const struct cudaMemAccessDesc *access, size_t count),
            cuMemPoolSetAccess(pool, AS(const CUmemAccessDesc, access), count))
CONTEXT_API(cudaMemPoolGetAccess,
            (enum cudaMemAccessFlags * flags, cudaMemPool_t pool, struct cudaMemLocation *location),
            cuMemPoolGetAccess(AS(CUmemAccess_flags, flags), pool, AS(CUmemLocation, location)))

CONTEXT_API(cudaDeviceGetDefaultMemPool, (cudaMemPool_t * pool, int device), cuDeviceGetDefaultMemPool(pool, device))
CONTEXT_API(cudaDeviceGetMemPool, (cudaMemPool_t * pool, int device), cuDeviceGetMemPool(pool, device))
CONTEXT_API(cudaDeviceSetMemPool, (int device, cudaMemPool_t pool), cuDeviceSetMemPool(device, pool))
CONTEXT_API(cudaMemGetDefaultMemPool,
            (cudaMemPool_t * pool, struct cudaMemLocation *location, enum cudaMemAllocationType type),
            cuMemGetDefaultMemPool(pool, AS(CUmemLocation, location), (CUmemAllocationType)type))
CONTEXT_API(cudaMemGetMemPool,
            (cudaMemPool_t * pool, struct cudaMemLocation *location, enum cudaMemAllocationType type),
            cuMemGetMemPool(pool, AS(CUmemLocation, location), (CUmemAllocationType)type))
CONTEXT_API(cudaMemSetMemPool, (struct cudaMemLocation * location, enum cudaMemAllocationType type, cudaMemPool_t pool),
            cuMemSetMemPool(AS(CUmemLocation, location), (CUmemAllocationType)type, pool))
