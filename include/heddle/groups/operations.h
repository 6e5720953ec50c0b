/* The operations that reductions and scans know by name. */
#pragma once
#include "../../cooperative_groups.h"

namespace cooperative_groups
{
/* A row gives the name, the result, the warp's instruction, and the member of cuda::atomic that does the same. */
#define __HEDDLE_GROUP_OPERATION(name, result, Word, instruction, member)                                            \
    template <class _Type> struct name {                                                                             \
        __HEDDLE_DEVICE _Type operator()(_Type a, _Type b) const { return result; }                                  \
    };                                                                                                               \
    namespace details                                                                                                \
    {                                                                                                                \
    template <class _Type> struct known<name<_Type>> {                                                               \
        static const bool has_instruction = __HEDDLE_SM(80) && std::is_integral<_Type>::value && sizeof(_Type) == 4; \
        static __HEDDLE_DEVICE _Type across(unsigned lanes, _Type value)                                             \
        {                                                                                                            \
            return __reduce_##instruction##_sync(lanes, (Word)value);                                                \
        }                                                                                                            \
        template <class _Cell> static __HEDDLE_DEVICE _Type update(_Cell &target, _Type value, name<_Type>)          \
        {                                                                                                            \
            return target.member(value, {});                                                                         \
        }                                                                                                            \
    };                                                                                                               \
    }

namespace details
{
/* An atomic's order is written {}, which is relaxed, so that this header need not include libcu++. */
template <class _Operation> struct known {
    static const bool has_instruction = false;
    template <class _Cell, class _Type>
    static __HEDDLE_DEVICE _Type update(_Cell &target, _Type value, _Operation operation)
    {
        _Type old = target.load({});
        while (!target.compare_exchange_weak(old, operation(old, value), {})) {
        }
        return old;
    }
};

/* std::declval is for the host alone. */
template <class _Type> __host__ __device__ _Type &some();
template <class _Operation, class _Type>
using result = typename std::decay<decltype(some<_Operation>()(some<_Type>(), some<_Type>()))>::type;

__HEDDLE_DEVICE thread_block_tile<32> this_warp() { return access::make<thread_block_tile<32>>(0, 1); }
} // namespace details

__HEDDLE_GROUP_OPERATION(plus, a + b, _Type, add, fetch_add)
__HEDDLE_GROUP_OPERATION(less, b < a ? b : a, _Type, min, fetch_min)
__HEDDLE_GROUP_OPERATION(greater, a < b ? b : a, _Type, max, fetch_max)
__HEDDLE_GROUP_OPERATION(bit_and, a &b, unsigned, and, fetch_and)
__HEDDLE_GROUP_OPERATION(bit_or, a | b, unsigned, or, fetch_or)
__HEDDLE_GROUP_OPERATION(bit_xor, a ^ b, unsigned, xor, fetch_xor)
#undef __HEDDLE_GROUP_OPERATION

namespace details
{
/* The inclusive scan of a group within one warp. */
template <class _Group, class _Type, class _Operation>
__HEDDLE_DEVICE _Type scan_lanes(const _Group &group, _Type value, _Operation &operation)
{
    for (unsigned distance = 1; distance < group.size(); distance *= 2) {
        _Type earlier = group.shfl_up(value, distance);
        if (group.thread_rank() >= distance)
            value = operation(earlier, value);
    }
    return value;
}

/* Combines the values of the first `count` warps, of which there is at least one. */
template <unsigned _Size, class _Values, class _Operation>
__HEDDLE_DEVICE auto fold_warps(const _Values &of, unsigned count, _Operation &operation) -> decltype(of(0))
{
    auto total = of(0);
#pragma unroll
    for (unsigned warp = 1; warp < _Size / 32; warp++)
        if (warp < count)
            total = operation(total, of(warp));
    return total;
}
} // namespace details
} // namespace cooperative_groups
