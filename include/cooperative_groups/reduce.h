/* Reductions over a tile or a coalesced group. */
#pragma once
#include "../cooperative_groups.h"
#if defined(__cplusplus) && defined(__CUDA__)
#include "../heddle/groups/operations.h"

namespace cooperative_groups
{
namespace details
{
template <class _Operation> using has_instruction = std::integral_constant<bool, known<_Operation>::has_instruction>;

template <class _Type, class _Operation>
__HEDDLE_DEVICE _Type reduce_lanes(const thread_group &group, _Type value, _Operation, std::true_type)
{
    return known<_Operation>::across(access::lanes(group), value);
}
template <class _Type, class _Operation>
__HEDDLE_DEVICE _Type reduce_lanes(const coalesced_group &group, _Type value, _Operation operation, std::false_type)
{
    return group.shfl(scan_lanes(group, value, operation), group.size() - 1);
}
template <unsigned _Size, class _Type, class _Operation>
__HEDDLE_DEVICE _Type reduce_lanes(const tile_of_lanes<_Size> &group, _Type value, _Operation operation,
                                   std::false_type)
{
#pragma unroll
    for (unsigned distance = _Size / 2; distance; distance /= 2)
        value = operation(value, group.shfl_xor(value, distance));
    return value;
}

template <class _Type, class _Operation>
__HEDDLE_DEVICE _Type reduce_group(const coalesced_group &group, _Type value, _Operation operation)
{
    return reduce_lanes(group, value, operation, has_instruction<_Operation>());
}
/* The instruction serves one tile at a time, so shuffles are faster for a warp of several. */
template <unsigned _Size, class _Type, class _Operation>
__HEDDLE_DEVICE _Type reduce_group(const tile_of_lanes<_Size> &group, _Type value, _Operation operation)
{
    return reduce_lanes(group, value, operation,
                        std::integral_constant<bool, _Size == 32 && has_instruction<_Operation>::value>());
}
template <unsigned _Size, class _Type, class _Operation>
__HEDDLE_DEVICE _Type reduce_group(const tile_of_warps<_Size> &group, _Type value, _Operation operation)
{
    typedef typename tile_of_warps<_Size>::template warp_values<_Type> Values;
    return group.among_warps(reduce_group(this_warp(), value, operation), lane() == 0,
                             [&](const Values &of) { return fold_warps<_Size>(of, _Size / 32, operation); });
}
} // namespace details

template <class _Group, class _Type, class _Operation>
__HEDDLE_DEVICE details::result<_Operation, _Type> reduce(const _Group &group, _Type value, _Operation operation)
{
    return details::reduce_group(group, static_cast<details::result<_Operation, _Type>>(value), operation);
}

template <class _Group, class _Cell, class _Type, class _Operation>
__HEDDLE_DEVICE void reduce_update_async(const _Group &group, _Cell &&target, _Type value, _Operation operation)
{
    auto total = cooperative_groups::reduce(group, value, operation);
    if (group.thread_rank() == 0)
        details::known<_Operation>::update(target, total, operation);
}

template <class _Group, class _Cell, class _Type, class _Operation>
__HEDDLE_DEVICE auto reduce_store_async(const _Group &group, _Cell &&target, _Type value, _Operation operation)
    -> decltype(target.store(value))
{
    auto total = cooperative_groups::reduce(group, value, operation);
    if (group.thread_rank() == 0)
        target.store(total, {});
}

template <class _Group, class _Target, class _Type, class _Operation>
__HEDDLE_DEVICE void reduce_store_async(const _Group &group, _Target *target, _Type value, _Operation operation)
{
    auto total = cooperative_groups::reduce(group, value, operation);
    if (group.thread_rank() == 0)
        *target = total;
}
} // namespace cooperative_groups
#endif
