/* A context's limits, preferences and peers. Most only tune a GPU, so they are kept and reported, and have no effect.
 */
#include "driver/context.h"

enum { MAX_STACK_SIZE = 512 << 10 };

static bool is_cpu_limit(CUlimit limit)
{
    static_assert(CU_LIMIT_STACK_SIZE == (int)CPU_LIMIT_STACK && CU_LIMIT_PRINTF_FIFO_SIZE == (int)CPU_LIMIT_PRINTF &&
                      CU_LIMIT_MALLOC_HEAP_SIZE == (int)CPU_LIMIT_HEAP,
                  "the CPU device numbers its limits as CUDA does");
    return limit <= CU_LIMIT_MALLOC_HEAP_SIZE;
}

CUresult context_limit(const Context *context, CUlimit limit, size_t *value)
{
    TRY(require(limit < CU_LIMIT_MAX, "unknown limit"));
    return ANSWER(value, is_cpu_limit(limit) ? cpu_device_limit(context->cpu, (CpuLimit)limit)
                                             : context->settings.limits[limit]);
}

CUresult cpu_cuCtxGetLimit(size_t *value, CUlimit limit)
{
    Context *context;
    TRY(context_current(&context));
    return context_limit(context, limit, value);
}

CUresult cpu_cuCtxSetLimit(CUlimit limit, size_t value)
{
    Context *context;
    TRY(context_current(&context));
    TRY(require(limit <= CU_LIMIT_PERSISTING_L2_CACHE_SIZE, "the limit is unknown or cannot be set"));
    TRY(require(limit != CU_LIMIT_STACK_SIZE || value <= MAX_STACK_SIZE, "the stack is too large"));
    TRY(require(limit != CU_LIMIT_MAX_L2_FETCH_GRANULARITY || value <= 128, "the granularity is above 128"));
    if (!is_cpu_limit(limit)) {
        context->settings.limits[limit] = value;
        return CUDA_SUCCESS;
    }
    TRY(context_wait(context));
    return require(cpu_device_set_limit(context->cpu, (CpuLimit)limit, value),
                   "a kernel has used what the limit sizes");
}

CUresult cpu_cuCtxGetCacheConfig(CUfunc_cache *config)
{
    Context *context;
    TRY(context_current(&context));
    return ANSWER(config, context->settings.cache_config);
}

CUresult cpu_cuCtxSetCacheConfig(CUfunc_cache config)
{
    Context *context;
    TRY(context_current(&context));
    TRY(require(config <= CU_FUNC_CACHE_PREFER_EQUAL, "unknown cache configuration"));
    context->settings.cache_config = config;
    return CUDA_SUCCESS;
}

CUresult cpu_cuCtxGetSharedMemConfig(CUsharedconfig *config)
{
    TRY(context_check());
    return ANSWER(config, CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE);
}

/* The size of a bank is fixed, as on every GPU that CUDA 13 supports. */
CUresult cpu_cuCtxSetSharedMemConfig(CUsharedconfig config)
{
    TRY(context_check());
    return require(config <= CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE, "unknown size of bank");
}

CUresult cpu_cuCtxResetPersistingL2Cache(void) { return context_check(); }

CUresult cpu_cuCtxGetExecAffinity(CUexecAffinityParam *affinity, CUexecAffinityType type)
{
    TRY(context_check());
    if (type != CU_EXEC_AFFINITY_TYPE_SM_COUNT)
        return refuse(CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY, "unknown type of affinity");
    return ANSWER(affinity, (CUexecAffinityParam){type, {{DEVICE(MULTIPROCESSOR_COUNT)}}});
}

static CUresult find_peer(CUcontext peer, Context **context, uint64_t *bit)
{
    TRY(context_current(context));
    TRY(object_check(peer, OBJECT_CONTEXT));
    *bit = UINT64_C(1) << peer->device;
    return CUDA_SUCCESS;
}

CUresult cpu_cuCtxEnablePeerAccess(CUcontext peer, unsigned flags)
{
    Context *context;
    uint64_t bit;
    TRY(find_peer(peer, &context, &bit));
    TRY(require_flags(flags, 0));
    if (peer->device == context->device)
        return refuse(CUDA_ERROR_PEER_ACCESS_UNSUPPORTED, "a device is not its own peer");
    return atomic_fetch_or(&context->settings.peers, bit) & bit ? CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED : CUDA_SUCCESS;
}

CUresult cpu_cuCtxDisablePeerAccess(CUcontext peer)
{
    Context *context;
    uint64_t bit;
    TRY(find_peer(peer, &context, &bit));
    return atomic_fetch_and(&context->settings.peers, ~bit) & bit ? CUDA_SUCCESS : CUDA_ERROR_PEER_ACCESS_NOT_ENABLED;
}

/* As on a GPU, these succeed when no profiler listens. */
CUresult cpu_cuProfilerStart(void) { return context_check(); }
CUresult cpu_cuProfilerStop(void) { return context_check(); }
