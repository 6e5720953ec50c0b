/* Works out occupancy from numbers alone, with no device, for compute capabilities from 7.0. */
#ifndef __cuda_occupancy_h__
#define __cuda_occupancy_h__
#include "driver_types.h"

#include <limits.h>

typedef enum cudaOccError_enum {
    CUDA_OCC_SUCCESS,
    CUDA_OCC_ERROR_INVALID_INPUT,
    CUDA_OCC_ERROR_UNKNOWN_DEVICE
} cudaOccError;
typedef enum cudaOccPartitionedGCConfig_enum {
    PARTITIONED_GC_OFF,
    PARTITIONED_GC_ON,
    PARTITIONED_GC_ON_STRICT
} cudaOccPartitionedGCConfig;
typedef enum cudaOccFuncShmemConfig_enum { FUNC_SHMEM_LIMIT_DEFAULT, FUNC_SHMEM_LIMIT_OPTIN } cudaOccFuncShmemConfig;
typedef enum cudaOccCacheConfig_enum {
    CACHE_PREFER_NONE,
    CACHE_PREFER_SHARED,
    CACHE_PREFER_L1,
    CACHE_PREFER_EQUAL
} cudaOccCacheConfig;

typedef enum cudaOccCarveoutConfig_enum {
    SHAREDMEM_CARVEOUT_DEFAULT = -1,
    SHAREDMEM_CARVEOUT_MAX_L1 = 0,
    SHAREDMEM_CARVEOUT_HALF = 50,
    SHAREDMEM_CARVEOUT_MAX_SHARED = 100
} cudaOccCarveoutConfig;

typedef enum cudaOccLimitingFactor_enum {
    OCC_LIMIT_WARPS = 1,
    OCC_LIMIT_REGISTERS = 2,
    OCC_LIMIT_SHARED_MEMORY = 4,
    OCC_LIMIT_BLOCKS = 8,
    OCC_LIMIT_BARRIERS = 16,
    OCC_LIMIT_VIRTUAL_RESOURCES = 32
} cudaOccLimitingFactor;

typedef struct cudaOccDeviceProp {
    int computeMajor, computeMinor, maxThreadsPerBlock, maxThreadsPerMultiprocessor;
    int regsPerBlock, regsPerMultiprocessor, warpSize;
    size_t sharedMemPerBlock, sharedMemPerMultiprocessor;
    int numSms;
    size_t sharedMemPerBlockOptin, reservedSharedMemPerBlock;
#ifdef __cplusplus
    cudaOccDeviceProp(const cudaDeviceProp &p = cudaDeviceProp())
        : computeMajor(p.major), computeMinor(p.minor), maxThreadsPerBlock(p.maxThreadsPerBlock),
          maxThreadsPerMultiprocessor(p.maxThreadsPerMultiProcessor), regsPerBlock(p.regsPerBlock),
          regsPerMultiprocessor(p.regsPerMultiprocessor), warpSize(p.warpSize), sharedMemPerBlock(p.sharedMemPerBlock),
          sharedMemPerMultiprocessor(p.sharedMemPerMultiprocessor), numSms(p.multiProcessorCount),
          sharedMemPerBlockOptin(p.sharedMemPerBlockOptin), reservedSharedMemPerBlock(p.reservedSharedMemPerBlock)
    {
    }
#endif
} cudaOccDeviceProp;

typedef struct cudaOccFuncAttributes {
    int maxThreadsPerBlock, numRegs;
    size_t sharedSizeBytes;
    cudaOccPartitionedGCConfig partitionedGCConfig;
    cudaOccFuncShmemConfig shmemLimitConfig;
    size_t maxDynamicSharedSizeBytes;
    int numBlockBarriers, virtualResourceCount;
#ifdef __cplusplus
    cudaOccFuncAttributes() { __builtin_memset((void *)this, 0, sizeof *this); }
    cudaOccFuncAttributes(const cudaFuncAttributes &a)
        : maxThreadsPerBlock(a.maxThreadsPerBlock), numRegs(a.numRegs), sharedSizeBytes(a.sharedSizeBytes),
          partitionedGCConfig(PARTITIONED_GC_OFF), shmemLimitConfig(FUNC_SHMEM_LIMIT_OPTIN),
          maxDynamicSharedSizeBytes(a.maxDynamicSharedSizeBytes), numBlockBarriers(1), virtualResourceCount(0)
    {
    }
#endif
} cudaOccFuncAttributes;

typedef struct cudaOccDeviceState {
    cudaOccCacheConfig cacheConfig;
    int carveoutConfig; /* The percentage of the most shared memory; it overrides cacheConfig. */
#ifdef __cplusplus
    cudaOccDeviceState() : cacheConfig(CACHE_PREFER_NONE), carveoutConfig(SHAREDMEM_CARVEOUT_DEFAULT) {}
#endif
} cudaOccDeviceState;

typedef struct cudaOccResult {
    int activeBlocksPerMultiprocessor;
    unsigned limitingFactors;
    int blockLimitRegs, blockLimitSharedMem, blockLimitWarps, blockLimitBlocks, blockLimitBarriers, blockLimitVirtual;
    int allocatedRegistersPerBlock;
    size_t allocatedSharedMemPerBlock;
    cudaOccPartitionedGCConfig partitionedGCConfig;
} cudaOccResult;

static __inline__ size_t __heddle_occ_round(size_t n, size_t unit) { return (n + unit - 1) / unit * unit; }

static __inline__ int __heddle_occ_most_blocks(const cudaOccDeviceProp *device)
{
    int capability = device->computeMajor * 10 + device->computeMinor;
    return capability == 75 || (capability > 80 && capability < 89) ? 16
           : capability == 89 || capability > 103                   ? 24
                                                                    : 32;
}

/* A multiprocessor's shared memory comes in steps. This is the least that holds `bytes`. */
static __inline__ size_t __heddle_occ_carve(const cudaOccDeviceProp *device, size_t bytes)
{
    static const size_t steps[] = {0, 8, 16, 32, 64, 100, 132, 164, 196};
    size_t i = device->computeMajor == 7 && device->computeMinor == 5 ? 3 : 0;
    for (; i < sizeof steps / sizeof *steps && steps[i] << 10 < device->sharedMemPerMultiprocessor; i++)
        if (steps[i] << 10 >= bytes)
            return steps[i] << 10;
    return device->sharedMemPerMultiprocessor;
}

static __inline__ int __heddle_occ_by_shared(const cudaOccDeviceProp *device, const cudaOccFuncAttributes *kernel,
                                             const cudaOccDeviceState *state, size_t dynamic, size_t *taken)
{
    size_t used = kernel->sharedSizeBytes + dynamic, room;
    int opted_in = kernel->shmemLimitConfig == FUNC_SHMEM_LIMIT_OPTIN, percent = state->carveoutConfig;
    *taken = __heddle_occ_round(used + device->reservedSharedMemPerBlock, device->computeMajor == 7 ? 256 : 128);
    if (opted_in ? dynamic > kernel->maxDynamicSharedSizeBytes || used > device->sharedMemPerBlockOptin
                 : used > device->sharedMemPerBlock)
        return 0;
    if (percent == SHAREDMEM_CARVEOUT_DEFAULT)
        percent = state->cacheConfig == CACHE_PREFER_L1 ? 0 : state->cacheConfig == CACHE_PREFER_EQUAL ? 50 : 100;
    room = device->sharedMemPerMultiprocessor * percent / 100;
    return *taken ? (int)(__heddle_occ_carve(device, room > *taken ? room : *taken) / *taken) : INT_MAX;
}

/* A warp takes registers in units of 256, from one of the multiprocessor's four files. */
static __inline__ int __heddle_occ_by_registers(const cudaOccDeviceProp *device, const cudaOccFuncAttributes *kernel,
                                                int warps, int *taken)
{
    int per_warp = (int)__heddle_occ_round((size_t)kernel->numRegs * device->warpSize, 256);
    *taken = per_warp * warps;
    if (kernel->numRegs > 256 || per_warp * __heddle_occ_round(warps, 4) > (size_t)device->regsPerBlock)
        return 0;
    return per_warp ? device->regsPerMultiprocessor / 4 / per_warp * 4 / warps : INT_MAX;
}

static __inline__ void __heddle_occ_limit(cudaOccResult *result, int blocks, cudaOccLimitingFactor factor)
{
    if (blocks < result->activeBlocksPerMultiprocessor) {
        result->activeBlocksPerMultiprocessor = blocks;
        result->limitingFactors = 0;
    }
    if (blocks == result->activeBlocksPerMultiprocessor)
        result->limitingFactors |= factor;
}

static __inline__ cudaOccError cudaOccMaxActiveBlocksPerMultiprocessor(cudaOccResult *result,
                                                                       const cudaOccDeviceProp *device,
                                                                       const cudaOccFuncAttributes *kernel,
                                                                       const cudaOccDeviceState *state, int block_size,
                                                                       size_t shared_bytes)
{
    int warps;
    if (!result || !device || !kernel || !state || block_size <= 0 || device->warpSize <= 0 ||
        kernel->maxThreadsPerBlock <= 0 || kernel->numRegs < 0 || state->carveoutConfig < -1 ||
        state->carveoutConfig > 100)
        return CUDA_OCC_ERROR_INVALID_INPUT;
    if (device->computeMajor < 7 || device->computeMajor > 12)
        return CUDA_OCC_ERROR_UNKNOWN_DEVICE;

    warps = (block_size - 1) / device->warpSize + 1;
    result->blockLimitWarps =
        block_size > device->maxThreadsPerBlock ? 0 : device->maxThreadsPerMultiprocessor / device->warpSize / warps;
    result->blockLimitRegs = __heddle_occ_by_registers(device, kernel, warps, &result->allocatedRegistersPerBlock);
    result->blockLimitSharedMem =
        __heddle_occ_by_shared(device, kernel, state, shared_bytes, &result->allocatedSharedMemPerBlock);
    result->blockLimitBlocks = __heddle_occ_most_blocks(device);
    result->blockLimitBarriers = result->blockLimitVirtual = INT_MAX;
    if (device->computeMajor >= 9 && kernel->numBlockBarriers > 0)
        result->blockLimitBarriers = (result->blockLimitBlocks == 32 ? 64 : 24) / kernel->numBlockBarriers;
    result->partitionedGCConfig = PARTITIONED_GC_OFF;

    result->activeBlocksPerMultiprocessor = INT_MAX;
    __heddle_occ_limit(result, result->blockLimitBlocks, OCC_LIMIT_BLOCKS);
    __heddle_occ_limit(result, result->blockLimitWarps, OCC_LIMIT_WARPS);
    __heddle_occ_limit(result, result->blockLimitRegs, OCC_LIMIT_REGISTERS);
    __heddle_occ_limit(result, result->blockLimitSharedMem, OCC_LIMIT_SHARED_MEMORY);
    /* CUDA names barriers beside the other factors, even where they alone set the limit. */
    if (result->blockLimitBarriers <= result->activeBlocksPerMultiprocessor) {
        result->activeBlocksPerMultiprocessor = result->blockLimitBarriers;
        result->limitingFactors |= OCC_LIMIT_BARRIERS;
    }
    return CUDA_OCC_SUCCESS;
}

/* The largest of the block sizes that keep the most threads resident. `bytes_for`, if given, replaces `shared_bytes`.
 */
static __inline__ cudaOccError cudaOccMaxPotentialOccupancyBlockSize(int *grid_size, int *block_size,
                                                                     const cudaOccDeviceProp *device,
                                                                     const cudaOccFuncAttributes *kernel,
                                                                     const cudaOccDeviceState *state,
                                                                     size_t (*bytes_for)(int), size_t shared_bytes)
{
    int size, most = 0;
    if (!grid_size || !block_size || !device || !kernel)
        return CUDA_OCC_ERROR_INVALID_INPUT;
    *grid_size = *block_size = 0;
    size = kernel->maxThreadsPerBlock < device->maxThreadsPerBlock ? kernel->maxThreadsPerBlock
                                                                   : device->maxThreadsPerBlock;
    do {
        cudaOccResult result;
        cudaOccError error = cudaOccMaxActiveBlocksPerMultiprocessor(&result, device, kernel, state, size,
                                                                     bytes_for ? bytes_for(size) : shared_bytes);
        if (error)
            return error;
        if (result.activeBlocksPerMultiprocessor * size > most) {
            most = result.activeBlocksPerMultiprocessor * size;
            *grid_size = result.activeBlocksPerMultiprocessor * device->numSms;
            *block_size = size;
        }
        size = (size - 1) / device->warpSize * device->warpSize;
    } while (size > 0);
    return CUDA_OCC_SUCCESS;
}

#ifdef __cplusplus
static inline cudaOccError cudaOccMaxPotentialOccupancyBlockSize(int *grid_size, int *block_size,
                                                                 const cudaOccDeviceProp *device,
                                                                 const cudaOccFuncAttributes *kernel,
                                                                 const cudaOccDeviceState *state,
                                                                 size_t shared_bytes = 0)
{
    return cudaOccMaxPotentialOccupancyBlockSize(grid_size, block_size, device, kernel, state, NULL, shared_bytes);
}
#endif

#endif
