/* The runtime API that kernels can call when they are compiled with -rdc=true. */
#ifndef __CUDA_DEVICE_RUNTIME_API_H__
#define __CUDA_DEVICE_RUNTIME_API_H__
#include "cuda_runtime_api.h"

/* Work in the first starts when the grid and all else that it launched have finished. The second has no order. */
#define cudaStreamTailLaunch ((cudaStream_t)3)
#define cudaStreamFireAndForget ((cudaStream_t)4)

#ifdef __CUDA__
/* The driver supplies it, so it needs no -rdc. */
extern "C" __device__ void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value);
#endif

#if defined(__CUDA__) && defined(__CUDACC_RDC__)
/* Each overloads the host's function, under the name that the device supplies. */
#define __HEDDLE_RETURNING(Result, name, ...) __device__ Result cuda##name(__VA_ARGS__) __asm__("__cudaCDP2" #name);
#define __HEDDLE_CALL(...) __HEDDLE_RETURNING(cudaError_t, __VA_ARGS__)

__HEDDLE_CALL(GetLastError, void)
__HEDDLE_CALL(PeekAtLastError, void)
__HEDDLE_RETURNING(const char *, GetErrorName, cudaError_t error)
__HEDDLE_RETURNING(const char *, GetErrorString, cudaError_t error)

__HEDDLE_CALL(GetDevice, int *device)
__HEDDLE_CALL(GetDeviceCount, int *count)
__HEDDLE_CALL(RuntimeGetVersion, int *version)
__HEDDLE_CALL(DeviceGetAttribute, int *value, cudaDeviceAttr attribute, int device)
__HEDDLE_CALL(DeviceGetLimit, size_t *value, cudaLimit limit)
__HEDDLE_CALL(DeviceGetCacheConfig, cudaFuncCache *config)
__HEDDLE_CALL(DeviceGetSharedMemConfig, cudaSharedMemConfig *config)
__HEDDLE_CALL(FuncGetAttributes, cudaFuncAttributes *attributes, const void *kernel)
__HEDDLE_CALL(OccupancyMaxActiveBlocksPerMultiprocessor, int *blocks, const void *kernel, int threads,
              size_t shared_bytes)
__HEDDLE_CALL(OccupancyMaxActiveBlocksPerMultiprocessorWithFlags, int *blocks, const void *kernel, int threads,
              size_t shared_bytes, unsigned flags)

__HEDDLE_CALL(StreamCreateWithFlags, cudaStream_t *stream, unsigned flags)
__HEDDLE_CALL(StreamDestroy, cudaStream_t stream)
__HEDDLE_CALL(StreamWaitEvent, cudaStream_t stream, cudaEvent_t event, unsigned flags = 0)
__HEDDLE_CALL(EventCreateWithFlags, cudaEvent_t *event, unsigned flags)
__HEDDLE_CALL(EventDestroy, cudaEvent_t event)
__HEDDLE_CALL(EventRecord, cudaEvent_t event, cudaStream_t stream = 0)
__HEDDLE_CALL(EventRecordWithFlags, cudaEvent_t event, cudaStream_t stream = 0, unsigned flags = 0)

__HEDDLE_CALL(Malloc, void **pointer, size_t size)
__HEDDLE_CALL(Free, void *pointer)
__HEDDLE_CALL(MemcpyAsync, void *to, const void *from, size_t size, cudaMemcpyKind kind, cudaStream_t stream = 0)
__HEDDLE_CALL(Memcpy2DAsync, void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
              size_t height, cudaMemcpyKind kind, cudaStream_t stream = 0)
__HEDDLE_CALL(Memcpy3DAsync, const cudaMemcpy3DParms *copy, cudaStream_t stream = 0)
__HEDDLE_CALL(MemsetAsync, void *to, int byte, size_t size, cudaStream_t stream = 0)
__HEDDLE_CALL(Memset2DAsync, void *to, size_t pitch, int byte, size_t width, size_t height, cudaStream_t stream = 0)
__HEDDLE_CALL(Memset3DAsync, cudaPitchedPtr to, int byte, cudaExtent extent, cudaStream_t stream = 0)

/* clang turns a kernel's <<<...>>> into the first of each pair. */
__HEDDLE_RETURNING(void *, GetParameterBuffer, size_t alignment, size_t size)
__HEDDLE_RETURNING(void *, GetParameterBufferV2, void *kernel, dim3 grid, dim3 block, unsigned shared_bytes)
__HEDDLE_CALL(LaunchDevice, void *kernel, void *parameters, dim3 grid, dim3 block, unsigned shared_bytes = 0,
              cudaStream_t stream = 0)
__HEDDLE_CALL(LaunchDeviceV2, void *parameters, cudaStream_t stream)

#undef __HEDDLE_CALL
#undef __HEDDLE_RETURNING

template <class T> __device__ inline cudaError_t cudaMalloc(T **pointer, size_t size)
{
    return cudaMalloc((void **)pointer, size);
}
template <class T> __device__ inline cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *kernel)
{
    return cudaFuncGetAttributes(attributes, (const void *)kernel);
}
template <class T>
__device__ inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, T kernel, int threads,
                                                                                     size_t shared_bytes,
                                                                                     unsigned flags)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel, threads, shared_bytes,
                                                                  flags);
}
template <class T>
__device__ inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T kernel, int threads,
                                                                            size_t shared_bytes)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, threads, shared_bytes, 0);
}
#endif
#endif
