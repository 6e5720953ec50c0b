/* A thread's asynchronous copies from global to shared memory. Before sm_80 each is done at once. */
#pragma once
#ifdef __CUDA__
#include "cuda_awbarrier_primitives.h"

/* `size` is 4, 8 or 16, and both addresses are multiples of it. Its last `zeros` bytes are cleared, not read. */
__HEDDLE_DEVICE void __pipeline_memcpy_async(void *shared, const void *global, size_t size, size_t zeros = 0)
{
#if __HEDDLE_SM(80)
#define __HEDDLE_COPY(bytes, cache)                                                   \
    case bytes:                                                                       \
        __HEDDLE_VOLATILE_PTX("cp.async." cache ".shared.global [%0], [%1], " #bytes  \
                              ", %2;" ::"r"(__heddle::shared_offset(shared)),         \
                              "l"(global), "r"((unsigned)(size - zeros)) : "memory"); \
        break;
#else
#define __HEDDLE_COPY(bytes, cache)                                                    \
    case bytes:                                                                        \
        if (zeros == 0)                                                                \
            __builtin_memcpy((__heddle::registers<char[bytes]> *)shared,               \
                             (const __heddle::registers<char[bytes]> *)global, bytes); \
        for (size_t i = 0; zeros && i < bytes; i++)                                    \
            ((char *)shared)[i] = i < bytes - zeros ? ((const char *)global)[i] : 0;   \
        break;
#endif
    switch (size) {
        __HEDDLE_COPY(4, "ca")
        __HEDDLE_COPY(8, "ca")
        __HEDDLE_COPY(16, "cg")
    default: __trap();
    }
#undef __HEDDLE_COPY
}

__HEDDLE_DEVICE void __pipeline_commit()
{
    if (__HEDDLE_SM(80))
        __HEDDLE_VOLATILE_PTX("cp.async.commit_group;" :: : "memory");
}

/* Waits for all but the latest `pending` batches, and leaves at most eight. The instruction needs a constant. */
template <unsigned _Most = 8> __HEDDLE_DEVICE void __pipeline_wait_prior(size_t pending)
{
    if (__HEDDLE_SM(80) && pending >= _Most)
        __HEDDLE_VOLATILE_PTX("cp.async.wait_group %0;" ::"n"(_Most) : "memory");
    else if (__HEDDLE_SM(80) && _Most > 0)
        __pipeline_wait_prior<_Most ? _Most - 1 : 0>(pending);
}

/* Holds the barrier's current phase open until this thread's copies are done. */
__HEDDLE_DEVICE void __pipeline_arrive_on(__mbarrier_t *barrier)
{
    if (__HEDDLE_SM(80))
        __HEDDLE_VOLATILE_PTX(
            "cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(__heddle::shared_offset(barrier)) : "memory");
}
#endif
