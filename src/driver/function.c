/* What functions and kernels say of themselves, and occupancy, which is that of a GPU with the device's limits. */
#include "driver/module.h"

/* PTX has no register count. This one never limits occupancy. */
enum { NOMINAL_REGISTERS = 32, SHARED_UNIT = 128 };

static int max_threads(const PtxFunction *function)
{
    const uint32_t *bound = function->required_threads[0] ? function->required_threads : function->max_threads;
    uint64_t threads = (uint64_t)bound[0] * bound[1] * bound[2];
    return (int)(threads ? MIN(threads, DEVICE(MAX_THREADS_PER_BLOCK)) : DEVICE(MAX_THREADS_PER_BLOCK));
}

static int kernel_attribute(const Kernel *kernel, CUdevice device, CUfunction_attribute attribute)
{
    const Tuning *tuning = &kernel->devices[device].tuning;
    if (tuning->is_set >> attribute & 1)
        return tuning->values[attribute];
    const PtxFunction *function = kernel->symbol->function;
    const PtxFootprint *footprint = &kernel->footprint;
    switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return max_threads(function);
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: return (int)footprint->shared_size;
    case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES: return (int)footprint->const_size;
    case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: return (int)footprint->local_size;
    case CU_FUNC_ATTRIBUTE_NUM_REGS:
        return function->max_registers ? (int)MIN(function->max_registers, NOMINAL_REGISTERS) : NOMINAL_REGISTERS;
    case CU_FUNC_ATTRIBUTE_PTX_VERSION: return (int)kernel->library->ptx->target;
    case CU_FUNC_ATTRIBUTE_BINARY_VERSION: return (int)device_target();
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
        return (int)(DEVICE(MAX_SHARED_MEMORY_PER_BLOCK) -
                     MIN(footprint->shared_size, DEVICE(MAX_SHARED_MEMORY_PER_BLOCK)));
    case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT: return CU_SHAREDMEM_CARVEOUT_DEFAULT;
    default: return 0;
    }
}

int function_attribute(const Function *function, CUfunction_attribute attribute)
{
    if (function->tuning.is_set >> attribute & 1)
        return function->tuning.values[attribute];
    return kernel_attribute(function->kernel, function->object.context->device, attribute);
}

static CUresult tune(Tuning *tuning, const Kernel *kernel, CUfunction_attribute attribute, int value)
{
    switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
        TRY(require(value >= 0 &&
                        kernel->footprint.shared_size + (size_t)value <= DEVICE(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
                    "the device has less shared memory"));
        break;
    case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
        TRY(require(value >= CU_SHAREDMEM_CARVEOUT_DEFAULT && value <= CU_SHAREDMEM_CARVEOUT_MAX_SHARED,
                    "a carve-out is a percentage"));
        break;
    case CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED:
    case CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE: break;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH:
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT:
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH: return lack("a cluster of blocks");
    default: return refuse(CUDA_ERROR_INVALID_VALUE, "the attribute is unknown or cannot be set");
    }
    tuning->values[attribute] = value;
    tuning->is_set |= 1U << attribute;
    return CUDA_SUCCESS;
}

static CUresult check_cache_config(CUfunc_cache config)
{
    return require(config <= CU_FUNC_CACHE_PREFER_EQUAL, "unknown cache configuration");
}

/* ---- Kernels ---- */

static CUresult check_kernel(Kernel *kernel, CUdevice device)
{
    TRY(object_check(kernel, OBJECT_KERNEL));
    TRY(device_check(device));
    return kernel_measure(kernel);
}

CUresult cpu_cuKernelGetAttribute(int *value, CUfunction_attribute attribute, CUkernel kernel, CUdevice device)
{
    TRY(check_kernel(kernel, device));
    TRY(require(attribute < CU_FUNC_ATTRIBUTE_MAX, "unknown attribute"));
    return ANSWER(value, kernel_attribute(kernel, device, attribute));
}

CUresult cpu_cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel, CUdevice device)
{
    TRY(check_kernel(kernel, device));
    return tune(&kernel->devices[device].tuning, kernel, attribute, value);
}

CUresult cpu_cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache config, CUdevice device)
{
    TRY(check_kernel(kernel, device));
    return check_cache_config(config);
}

CUresult cpu_cuKernelGetName(const char **name, CUkernel kernel)
{
    TRY(object_check(kernel, OBJECT_KERNEL));
    return ANSWER(name, kernel->symbol->name);
}

CUresult cpu_cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t *offset, size_t *size)
{
    TRY(object_check(kernel, OBJECT_KERNEL));
    const PtxSymbols *params = &kernel->symbol->function->params;
    TRY(require(index < params->count, "no such parameter"));
    OFFER(size, params->items[index]->size);
    return ANSWER(offset, params->items[index]->offset);
}

/* ---- Functions ---- */

CUresult cpu_cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function)
{
    TRY(function_find(function, NULL, &function));
    TRY(require(attribute < CU_FUNC_ATTRIBUTE_MAX, "unknown attribute"));
    return ANSWER(value, function_attribute(function, attribute));
}

CUresult cpu_cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value)
{
    TRY(function_find(function, NULL, &function));
    return tune(&function->tuning, function->kernel, attribute, value);
}

CUresult cpu_cuFuncSetCacheConfig(CUfunction function, CUfunc_cache config)
{
    TRY(function_find(function, NULL, &function));
    return check_cache_config(config);
}

CUresult cpu_cuFuncSetSharedMemConfig(CUfunction function, CUsharedconfig config)
{
    TRY(function_find(function, NULL, &function));
    return cpu_cuCtxSetSharedMemConfig(config);
}

CUresult cpu_cuFuncGetModule(CUmodule *module, CUfunction function)
{
    TRY(function_find(function, NULL, &function));
    return ANSWER(module, function->module);
}

CUresult cpu_cuFuncGetName(const char **name, CUfunction function)
{
    TRY(function_find(function, NULL, &function));
    return cpu_cuKernelGetName(name, function->kernel);
}

CUresult cpu_cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *size)
{
    TRY(function_find(function, NULL, &function));
    return cpu_cuKernelGetParamInfo(function->kernel, index, offset, size);
}

/* A function is ready once it has a handle: its code depends on the shape of a launch, so it cannot come sooner. */
CUresult cpu_cuFuncLoad(CUfunction function) { return function_find(function, NULL, &function); }

CUresult cpu_cuFuncIsLoaded(CUfunctionLoadingState *state, CUfunction function)
{
    TRY(cpu_cuFuncLoad(function));
    return ANSWER(state, CU_FUNCTION_LOADING_STATE_LOADED);
}

/* ---- Occupancy ---- */

/* What a block takes of a multiprocessor's shared memory besides its dynamic part. */
static size_t fixed_shared(const Function *function)
{
    return function->kernel->footprint.shared_size + DEVICE(RESERVED_SHARED_MEMORY_PER_BLOCK);
}

int function_occupancy(const Function *function, size_t threads, size_t shared_size)
{
    if (threads > (size_t)function_attribute(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK) ||
        shared_size > (size_t)function_attribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES))
        return 0;
    size_t by_threads = DEVICE(MAX_THREADS_PER_MULTIPROCESSOR) / round_up(threads, WARP_SIZE);
    size_t by_shared =
        DEVICE(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR) / round_up(fixed_shared(function) + shared_size, SHARED_UNIT);
    return (int)MIN(MIN(by_threads, by_shared), DEVICE(MAX_BLOCKS_PER_MULTIPROCESSOR));
}

CUresult cpu_cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, CUfunction function, int threads,
                                                                  size_t shared_size, unsigned flags)
{
    TRY(function_find(function, NULL, &function));
    TRY(require_flags(flags, CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE));
    TRY(require(threads > 0, "a block has no threads"));
    return ANSWER(blocks, function_occupancy(function, (size_t)threads, shared_size));
}

CUresult cpu_cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function, int threads,
                                                         size_t shared_size)
{
    return cpu_cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, threads, shared_size, 0);
}

/* The largest block among those that keep the most threads resident. */
CUresult cpu_cuOccupancyMaxPotentialBlockSizeWithFlags(int *grid_size, int *block_size, CUfunction function,
                                                       CUoccupancyB2DSize shared_for, size_t shared_size, int limit,
                                                       unsigned flags)
{
    TRY(function_find(function, NULL, &function));
    TRY(require_flags(flags, CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE));
    TRY(require(grid_size && block_size && limit >= 0, "a pointer is null, or the limit is negative"));
    int most = function_attribute(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK), best_blocks = 0;
    *block_size = 0;
    for (int threads = limit ? MIN(limit, most) : most; threads > 0; threads = (threads - 1) / WARP_SIZE * WARP_SIZE) {
        int blocks = function_occupancy(function, (size_t)threads, shared_for ? shared_for(threads) : shared_size);
        if (blocks * threads > best_blocks * *block_size) {
            best_blocks = blocks;
            *block_size = threads;
        }
    }
    *grid_size = best_blocks * (int)DEVICE(MULTIPROCESSOR_COUNT);
    return CUDA_SUCCESS;
}

CUresult cpu_cuOccupancyMaxPotentialBlockSize(int *grid_size, int *block_size, CUfunction function,
                                              CUoccupancyB2DSize shared_for, size_t shared_size, int limit)
{
    return cpu_cuOccupancyMaxPotentialBlockSizeWithFlags(grid_size, block_size, function, shared_for, shared_size,
                                                         limit, 0);
}

CUresult cpu_cuOccupancyAvailableDynamicSMemPerBlock(size_t *size, CUfunction function, int blocks, int threads)
{
    TRY(function_find(function, NULL, &function));
    TRY(require(blocks > 0 && threads > 0 && blocks <= function_occupancy(function, (size_t)threads, 0),
                "so many blocks never fit"));
    size_t share = DEVICE(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR) / (size_t)blocks / SHARED_UNIT * SHARED_UNIT;
    return ANSWER(size, MIN(share - fixed_shared(function),
                            (size_t)function_attribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)));
}
