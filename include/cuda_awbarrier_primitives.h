/* Barriers in shared memory at which arriving and waiting are separate steps. */
#pragma once
#ifdef __CUDA__
#include <stdint.h>

#include "cuda_runtime.h"

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

namespace __heddle
{
__HEDDLE_DEVICE unsigned shared_offset(const void *address) { return (unsigned)__cvta_generic_to_shared(address); }
} // namespace __heddle

__HEDDLE_DEVICE uint32_t __mbarrier_maximum_count() { return (1 << 14) - 1; }

#if __HEDDLE_SM(80)
__HEDDLE_DEVICE void __mbarrier_init(__mbarrier_t *barrier, uint32_t count)
{
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(__heddle::shared_offset(barrier)), "r"(count) : "memory");
}
__HEDDLE_DEVICE void __mbarrier_inval(__mbarrier_t *barrier)
{
    asm volatile("mbarrier.inval.shared.b64 [%0];" ::"r"(__heddle::shared_offset(barrier)) : "memory");
}

#define __HEDDLE_ARRIVE(name, instruction)                         \
    __HEDDLE_DEVICE __mbarrier_token_t name(__mbarrier_t *barrier) \
    {                                                              \
        __mbarrier_token_t token;                                  \
        asm volatile(instruction ".shared.b64 %0, [%1];"           \
                     : "=l"(token)                                 \
                     : "r"(__heddle::shared_offset(barrier))       \
                     : "memory");                                  \
        return token;                                              \
    }
__HEDDLE_ARRIVE(__mbarrier_arrive, "mbarrier.arrive")
__HEDDLE_ARRIVE(__mbarrier_arrive_and_drop, "mbarrier.arrive_drop")
#undef __HEDDLE_ARRIVE

#define __HEDDLE_TEST(name, instruction, Type, operand)                                                \
    __HEDDLE_DEVICE bool name(__mbarrier_t *barrier, Type phase)                                       \
    {                                                                                                  \
        unsigned done;                                                                                 \
        asm volatile("{ .reg .pred p; " instruction ".shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }" \
                     : "=r"(done)                                                                      \
                     : "r"(__heddle::shared_offset(barrier)), operand                                  \
                     : "memory");                                                                      \
        return done;                                                                                   \
    }
__HEDDLE_TEST(__mbarrier_test_wait, "mbarrier.test_wait", __mbarrier_token_t, "l"(phase))
__HEDDLE_TEST(__mbarrier_test_wait_parity, "mbarrier.test_wait.parity", bool, "r"(+phase))
#undef __HEDDLE_TEST

__HEDDLE_DEVICE uint32_t __mbarrier_token_pending_count(__mbarrier_token_t token)
{
    uint32_t count;
    asm("mbarrier.pending_count.b64 %0, %1;" : "=r"(count) : "l"(token));
    return count;
}
#else
/* Without the instructions, a barrier's first word holds the phase in bit 31, the expected count from bit 16, and the
 * pending count. A token is that word as it was before the arrival. */
namespace __heddle
{
__HEDDLE_DEVICE unsigned arrive(__mbarrier_t *barrier, bool drop)
{
    __threadfence_block();
    unsigned old = atomicSub((unsigned *)barrier, drop ? 0x10001 : 1);
    if ((old & 0xffff) == 1)
        atomicAdd((unsigned *)barrier, 0x80000000 + (old >> 16 & 0x7fff) - drop);
    return old;
}
} // namespace __heddle

__HEDDLE_DEVICE void __mbarrier_init(__mbarrier_t *barrier, uint32_t count)
{
    __builtin_memcpy(barrier, &(count *= 0x10001), sizeof count);
}
__HEDDLE_DEVICE void __mbarrier_inval(__mbarrier_t *) {}
__HEDDLE_DEVICE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *barrier) { return __heddle::arrive(barrier, false); }
__HEDDLE_DEVICE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *barrier)
{
    return __heddle::arrive(barrier, true);
}
__HEDDLE_DEVICE bool __mbarrier_test_wait_parity(__mbarrier_t *barrier, bool phase)
{
    bool done = *(volatile unsigned *)barrier >> 31 != phase;
    __threadfence_block();
    return done;
}
__HEDDLE_DEVICE bool __mbarrier_test_wait(__mbarrier_t *barrier, __mbarrier_token_t token)
{
    return __mbarrier_test_wait_parity(barrier, token >> 31);
}
__HEDDLE_DEVICE uint32_t __mbarrier_token_pending_count(__mbarrier_token_t token) { return token & 0xffff; }
#endif

/* These may wait for up to some nanoseconds, and need not wait at all. */
__HEDDLE_DEVICE bool __mbarrier_try_wait(__mbarrier_t *barrier, __mbarrier_token_t token, uint32_t)
{
    return __mbarrier_test_wait(barrier, token);
}
__HEDDLE_DEVICE bool __mbarrier_try_wait_parity(__mbarrier_t *barrier, bool phase, uint32_t)
{
    return __mbarrier_test_wait_parity(barrier, phase);
}
#endif
