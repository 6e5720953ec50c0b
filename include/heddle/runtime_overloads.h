/* The runtime API for C++: typed pointers, variables in place of their addresses, and kernels by name. */
#pragma once
#include "../cuda_runtime_api.h"

/* Allocation. */

static inline cudaError_t cudaMallocHost(void **pointer, size_t size, unsigned flags)
{
    return ::cudaHostAlloc(pointer, size, flags);
}

static inline cudaError_t cudaMallocAsync(void **pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream)
{
    return ::cudaMallocFromPoolAsync(pointer, size, pool, stream);
}

/* An overload whose first parameter is a T **, where the C function has a void **. */
#define __HEDDLE_TYPED(name, parameters, ...)                    \
    template <class T> static inline cudaError_t name parameters \
    {                                                            \
        return ::name((void **)(void *)pointer, __VA_ARGS__);    \
    }
__HEDDLE_TYPED(cudaMalloc, (T * *pointer, size_t size), size)
__HEDDLE_TYPED(cudaMallocPitch, (T * *pointer, size_t *pitch, size_t width, size_t height), pitch, width, height)
__HEDDLE_TYPED(cudaMallocManaged, (T * *pointer, size_t size, unsigned flags = cudaMemAttachGlobal), size, flags)
__HEDDLE_TYPED(cudaMallocHost, (T * *pointer, size_t size, unsigned flags = 0), size, flags)
__HEDDLE_TYPED(cudaHostAlloc, (T * *pointer, size_t size, unsigned flags), size, flags)
__HEDDLE_TYPED(cudaHostGetDevicePointer, (T * *pointer, void *host, unsigned flags), host, flags)
__HEDDLE_TYPED(cudaMallocAsync, (T * *pointer, size_t size, cudaStream_t stream), size, stream)
__HEDDLE_TYPED(cudaMallocAsync, (T * *pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream), size, pool,
               stream)
__HEDDLE_TYPED(cudaMallocFromPoolAsync, (T * *pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream), size,
               pool, stream)
__HEDDLE_TYPED(cudaLibraryGetGlobal, (T * *pointer, size_t *size, cudaLibrary_t library, const char *name), size,
               library, name)
__HEDDLE_TYPED(cudaLibraryGetManaged, (T * *pointer, size_t *size, cudaLibrary_t library, const char *name), size,
               library, name)
__HEDDLE_TYPED(cudaLibraryGetUnifiedFunction, (T * *pointer, cudaLibrary_t library, const char *name), library, name)
#undef __HEDDLE_TYPED

/* An overload that is generic in T, and calls the C function with these arguments. */
#define __HEDDLE_GENERIC(name, parameters, ...) \
    template <class T> static inline cudaError_t name parameters { return ::name(__VA_ARGS__); }

__HEDDLE_GENERIC(cudaStreamAttachMemAsync,
                 (cudaStream_t stream, T *pointer, size_t size = 0, unsigned flags = cudaMemAttachSingle), stream,
                 (void *)pointer, size, flags)

/* Device variables. */
__HEDDLE_GENERIC(cudaGetSymbolAddress, (void **pointer, const T &symbol), pointer, (const void *)&symbol)
__HEDDLE_GENERIC(cudaGetSymbolSize, (size_t *size, const T &symbol), size, (const void *)&symbol)
__HEDDLE_GENERIC(cudaMemcpyToSymbol,
                 (const T &symbol, const void *from, size_t bytes, size_t offset = 0,
                  cudaMemcpyKind kind = cudaMemcpyHostToDevice),
                 (const void *)&symbol, from, bytes, offset, kind)
__HEDDLE_GENERIC(cudaMemcpyToSymbolAsync,
                 (const T &symbol, const void *from, size_t bytes, size_t offset = 0,
                  cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0),
                 (const void *)&symbol, from, bytes, offset, kind, stream)
__HEDDLE_GENERIC(cudaMemcpyFromSymbol,
                 (void *to, const T &symbol, size_t bytes, size_t offset = 0,
                  cudaMemcpyKind kind = cudaMemcpyDeviceToHost),
                 to, (const void *)&symbol, bytes, offset, kind)
__HEDDLE_GENERIC(cudaMemcpyFromSymbolAsync,
                 (void *to, const T &symbol, size_t bytes, size_t offset = 0,
                  cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0),
                 to, (const void *)&symbol, bytes, offset, kind, stream)
__HEDDLE_GENERIC(cudaGraphAddMemcpyNodeToSymbol,
                 (cudaGraphNode_t * node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count,
                  const T &symbol, const void *from, size_t bytes, size_t offset, cudaMemcpyKind kind),
                 node, graph, after, count, (const void *)&symbol, from, bytes, offset, kind)
__HEDDLE_GENERIC(cudaGraphAddMemcpyNodeFromSymbol,
                 (cudaGraphNode_t * node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count, void *to,
                  const T &symbol, size_t bytes, size_t offset, cudaMemcpyKind kind),
                 node, graph, after, count, to, (const void *)&symbol, bytes, offset, kind)
__HEDDLE_GENERIC(cudaGraphMemcpyNodeSetParamsToSymbol,
                 (cudaGraphNode_t node, const T &symbol, const void *from, size_t bytes, size_t offset,
                  cudaMemcpyKind kind),
                 node, (const void *)&symbol, from, bytes, offset, kind)
__HEDDLE_GENERIC(cudaGraphMemcpyNodeSetParamsFromSymbol,
                 (cudaGraphNode_t node, void *to, const T &symbol, size_t bytes, size_t offset, cudaMemcpyKind kind),
                 node, to, (const void *)&symbol, bytes, offset, kind)
__HEDDLE_GENERIC(cudaGraphExecMemcpyNodeSetParamsToSymbol,
                 (cudaGraphExec_t exec, cudaGraphNode_t node, const T &symbol, const void *from, size_t bytes,
                  size_t offset, cudaMemcpyKind kind),
                 exec, node, (const void *)&symbol, from, bytes, offset, kind)
__HEDDLE_GENERIC(cudaGraphExecMemcpyNodeSetParamsFromSymbol,
                 (cudaGraphExec_t exec, cudaGraphNode_t node, void *to, const T &symbol, size_t bytes, size_t offset,
                  cudaMemcpyKind kind),
                 exec, node, to, (const void *)&symbol, bytes, offset, kind)

/* Kernels. */
__HEDDLE_GENERIC(cudaLaunchKernel,
                 (T * kernel, dim3 grid, dim3 block, void **args, size_t shared_bytes = 0, cudaStream_t stream = 0),
                 (const void *)kernel, grid, block, args, shared_bytes, stream)
__HEDDLE_GENERIC(cudaLaunchCooperativeKernel,
                 (T * kernel, dim3 grid, dim3 block, void **args, size_t shared_bytes = 0, cudaStream_t stream = 0),
                 (const void *)kernel, grid, block, args, shared_bytes, stream)
__HEDDLE_GENERIC(cudaGetKernel, (cudaKernel_t * handle, T *kernel), handle, (const void *)kernel)
__HEDDLE_GENERIC(cudaFuncGetName, (const char **name, T *kernel), name, (const void *)kernel)
__HEDDLE_GENERIC(cudaFuncGetAttributes, (cudaFuncAttributes * attributes, T *kernel), attributes, (const void *)kernel)
__HEDDLE_GENERIC(cudaFuncSetAttribute, (T * kernel, cudaFuncAttribute attribute, int value), (const void *)kernel,
                 attribute, value)
__HEDDLE_GENERIC(cudaFuncSetCacheConfig, (T * kernel, cudaFuncCache config), (const void *)kernel, config)
__HEDDLE_GENERIC(cudaFuncSetSharedMemConfig, (T * kernel, cudaSharedMemConfig config), (const void *)kernel, config)
__HEDDLE_GENERIC(cudaOccupancyMaxActiveBlocksPerMultiprocessor,
                 (int *blocks, T kernel, int block_size, size_t shared_bytes), blocks, (const void *)kernel, block_size,
                 shared_bytes)
__HEDDLE_GENERIC(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
                 (int *blocks, T kernel, int block_size, size_t shared_bytes, unsigned flags), blocks,
                 (const void *)kernel, block_size, shared_bytes, flags)
__HEDDLE_GENERIC(cudaOccupancyAvailableDynamicSMemPerBlock,
                 (size_t *shared_bytes, T *kernel, int blocks, int block_size), shared_bytes, (const void *)kernel,
                 blocks, block_size)
__HEDDLE_GENERIC(cudaOccupancyMaxPotentialClusterSize, (int *size, T *kernel, const cudaLaunchConfig_t *config), size,
                 (const void *)kernel, config)
__HEDDLE_GENERIC(cudaOccupancyMaxActiveClusters, (int *clusters, T *kernel, const cudaLaunchConfig_t *config), clusters,
                 (const void *)kernel, config)
#undef __HEDDLE_GENERIC

static inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags)
{
    return ::cudaEventCreateWithFlags(event, flags);
}

/* Batches, of typed pointers; also with one set of attributes, or one location, for all. */
template <class T, class U>
static inline cudaError_t cudaMemcpyBatchAsync(T *const *to, U *const *from, const size_t *sizes, size_t count,
                                               cudaMemcpyAttributes *attributes, size_t *starts, size_t attribute_count,
                                               cudaStream_t stream)
{
    return ::cudaMemcpyBatchAsync((void *const *)to, (const void *const *)from, sizes, count, attributes, starts,
                                  attribute_count, stream);
}

template <class T, class U>
static inline cudaError_t cudaMemcpyBatchAsync(T *const *to, U *const *from, const size_t *sizes, size_t count,
                                               cudaMemcpyAttributes attributes, cudaStream_t stream)
{
    size_t start = 0;
    return cudaMemcpyBatchAsync(to, from, sizes, count, &attributes, &start, 1, stream);
}

#define __HEDDLE_PREFETCH_BATCH(name)                                                                     \
    template <class T>                                                                                    \
    static inline cudaError_t name(T **pointers, size_t *sizes, size_t count, cudaMemLocation *locations, \
                                   size_t *starts, size_t location_count, unsigned long long flags,       \
                                   cudaStream_t stream)                                                   \
    {                                                                                                     \
        return ::name((void **)pointers, sizes, count, locations, starts, location_count, flags, stream); \
    }                                                                                                     \
    template <class T>                                                                                    \
    static inline cudaError_t name(T **pointers, size_t *sizes, size_t count, cudaMemLocation location,   \
                                   unsigned long long flags, cudaStream_t stream)                         \
    {                                                                                                     \
        size_t start = 0;                                                                                 \
        return name(pointers, sizes, count, &location, &start, 1, flags, stream);                         \
    }
__HEDDLE_PREFETCH_BATCH(cudaMemPrefetchBatchAsync)
__HEDDLE_PREFETCH_BATCH(cudaMemDiscardAndPrefetchBatchAsync)
#undef __HEDDLE_PREFETCH_BATCH

#if __cplusplus >= 201103L
/* Converts each argument to its parameter's type, as a call would. */
template <class... Parameters, class... Arguments>
static inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Parameters...),
                                             Arguments &&...arguments)
{
    return [&](Parameters... converted) {
        void *args[] = {(void *)__builtin_addressof(converted)..., nullptr};
        return ::cudaLaunchKernelExC(config, (const void *)kernel, args);
    }(static_cast<Arguments &&>(arguments)...);
}

template <class... Arguments>
static inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, cudaKernel_t kernel,
                                             Arguments &&...arguments)
{
    void *args[] = {(void *)__builtin_addressof(arguments)..., nullptr};
    return ::cudaLaunchKernelExC(config, kernel, args);
}
#endif

/* A user object that deletes `object`. */
template <class T>
static inline cudaError_t cudaUserObjectCreate(cudaUserObject_t *handle, T *object, unsigned references, unsigned flags)
{
    struct Deleter {
        static void run(void *pointer) { delete static_cast<T *>(pointer); }
    };
    return ::cudaUserObjectCreate(handle, object, Deleter::run, references, flags);
}

/* The largest of the block sizes that keep the most threads resident, and the grid that then fills the device. */
template <class SharedBytes, class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int *grid_size, int *block_size,
                                                                                  T kernel, SharedBytes shared_bytes,
                                                                                  int limit = 0, unsigned flags = 0)
{
    if (!grid_size || !block_size || !(const void *)kernel)
        return cudaErrorInvalidValue;
    const int warp = 32;
    int device = 0, processors = 0;
    cudaFuncAttributes attributes;
    cudaError_t error;
    if ((error = ::cudaGetDevice(&device)) ||
        (error = ::cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device)) ||
        (error = ::cudaFuncGetAttributes(&attributes, (const void *)kernel)))
        return error;
    if (limit <= 0 || limit > attributes.maxThreadsPerBlock)
        limit = attributes.maxThreadsPerBlock;

    int best_size = 0, best_blocks = 0;
    for (int size = limit; size > 0; size = (size - 1) / warp * warp) {
        int blocks = 0;
        if ((error = ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, (const void *)kernel, size,
                                                                              shared_bytes(size), flags)))
            return error;
        if (blocks * size > best_blocks * best_size) {
            best_size = size;
            best_blocks = blocks;
        }
    }
    *grid_size = best_blocks * processors;
    *block_size = best_size;
    return cudaSuccess;
}

template <class SharedBytes, class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *grid_size, int *block_size, T kernel,
                                                                         SharedBytes shared_bytes, int limit = 0)
{
    return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(grid_size, block_size, kernel, shared_bytes, limit);
}

struct __HeddleFixedBytes {
    size_t bytes;
    size_t operator()(int) const { return bytes; }
};

template <class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int *grid_size, int *block_size, T kernel,
                                                                      size_t shared_bytes = 0, int limit = 0,
                                                                      unsigned flags = 0)
{
    __HeddleFixedBytes fixed = {shared_bytes};
    return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(grid_size, block_size, kernel, fixed, limit, flags);
}

template <class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSize(int *grid_size, int *block_size, T kernel,
                                                             size_t shared_bytes = 0, int limit = 0)
{
    return cudaOccupancyMaxPotentialBlockSizeWithFlags(grid_size, block_size, kernel, shared_bytes, limit);
}
