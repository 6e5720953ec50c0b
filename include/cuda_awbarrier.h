/* The arrive-and-wait barrier as a class. libcu++'s <cuda/barrier> has replaced it. */
#pragma once
#ifdef __CUDA__
#include "cuda_awbarrier_primitives.h"

namespace nvcuda
{
namespace experimental
{
class awbarrier
{
public:
    class arrival_token
    {
    public:
        arrival_token() = default;
        __HEDDLE_DEVICE uint32_t pending_count() const { return __mbarrier_token_pending_count(token_); }

    private:
        friend class awbarrier;
        __HEDDLE_DEVICE arrival_token(__mbarrier_token_t token) : token_(token) {}
        __mbarrier_token_t token_;
    };

    awbarrier() = default;
    awbarrier(const awbarrier &) = delete;
    awbarrier &operator=(const awbarrier &) = delete;

    static __HEDDLE_DEVICE uint32_t max() { return __mbarrier_maximum_count(); }
    __HEDDLE_DEVICE arrival_token arrive() { return __mbarrier_arrive(&state_); }
    __HEDDLE_DEVICE arrival_token arrive_and_drop() { return __mbarrier_arrive_and_drop(&state_); }
    __HEDDLE_DEVICE void arrive_and_wait() { wait(arrive()); }
    __HEDDLE_DEVICE void wait(arrival_token token)
    {
        while (!__mbarrier_test_wait(&state_, token.token_)) {
        }
    }
    __HEDDLE_DEVICE bool timed_wait(arrival_token token, uint32_t cycles)
    {
        for (long long start = clock64(); !__mbarrier_test_wait(&state_, token.token_);)
            if (clock64() - start >= cycles)
                return false;
        return true;
    }

private:
    friend __device__ void init(awbarrier *barrier, uint32_t count);
    friend __device__ void inval(awbarrier *barrier);
    __mbarrier_t state_;
};

__HEDDLE_DEVICE void init(awbarrier *barrier, uint32_t count) { __mbarrier_init(&barrier->state_, count); }
__HEDDLE_DEVICE void inval(awbarrier *barrier) { __mbarrier_inval(&barrier->state_); }
} // namespace experimental
} // namespace nvcuda
#endif
