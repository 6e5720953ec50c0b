/* Prefix sums, and scans by other operations, over a tile or a coalesced group. */
#pragma once
#include "../cooperative_groups.h"
#if defined(__cplusplus) && defined(__CUDA__)
#include "../heddle/groups/operations.h"

namespace cooperative_groups
{
namespace details
{
/* The exclusive prefix of the first thread has no meaning. */
template <class _Group, class _Type, class _Operation>
__HEDDLE_DEVICE auto scan(const _Group &group, _Type value, _Operation operation, bool exclusive)
    -> decltype(group.shfl_up(value, 1))
{
    value = scan_lanes(group, value, operation);
    return exclusive ? group.shfl_up(value, 1) : value;
}

template <unsigned _Size, class _Type, class _Operation>
__HEDDLE_DEVICE _Type scan(const tile_of_warps<_Size> &group, _Type value, _Operation operation, bool exclusive)
{
    typedef typename tile_of_warps<_Size>::template warp_values<_Type> Values;
    unsigned warp = group.thread_rank() / 32;
    _Type inclusive = scan_lanes(this_warp(), value, operation);
    _Type within = exclusive ? this_warp().shfl_up(inclusive, 1) : inclusive;
    return group.among_warps(inclusive, lane() == 31, [&](const Values &of) -> _Type {
        if (warp == 0)
            return within;
        _Type before = fold_warps<_Size>(of, warp, operation);
        return exclusive && lane() == 0 ? before : operation(before, within);
    });
}

/* Continues the scan that an atomic holds, and leaves the total there. */
template <class _Group, class _Cell, class _Type, class _Operation>
__HEDDLE_DEVICE _Type scan_update(const _Group &group, _Cell &target, _Type value, _Operation operation, bool exclusive)
{
    _Type prefix = scan(group, value, operation, exclusive), before = prefix;
    bool empty = exclusive && group.thread_rank() == 0;
    if (group.thread_rank() == group.size() - 1)
        before = known<_Operation>::update(target,
                                           empty       ? value
                                           : exclusive ? operation(prefix, value)
                                                       : prefix,
                                           operation);
    before = group.shfl(before, group.size() - 1);
    return empty ? before : operation(before, prefix);
}
} // namespace details

template <class _Group, class _Type, class _Operation = plus<_Type>, class _Result = details::result<_Operation, _Type>>
__HEDDLE_DEVICE _Result inclusive_scan(const _Group &group, _Type value, _Operation operation = _Operation())
{
    return details::scan(group, static_cast<_Result>(value), operation, false);
}

/* The first thread gets a value-initialised result, whatever the operation. */
template <class _Group, class _Type, class _Operation = plus<_Type>, class _Result = details::result<_Operation, _Type>>
__HEDDLE_DEVICE _Result exclusive_scan(const _Group &group, _Type value, _Operation operation = _Operation())
{
    _Result prefix = details::scan(group, static_cast<_Result>(value), operation, true);
    return group.thread_rank() == 0 ? _Result() : prefix;
}

template <class _Group, class _Cell, class _Type, class _Operation = plus<_Type>,
          class _Result = details::result<_Operation, _Type>>
__HEDDLE_DEVICE _Result inclusive_scan_update(const _Group &group, _Cell &&target, _Type value,
                                              _Operation operation = _Operation())
{
    return details::scan_update(group, target, static_cast<_Result>(value), operation, false);
}

template <class _Group, class _Cell, class _Type, class _Operation = plus<_Type>,
          class _Result = details::result<_Operation, _Type>>
__HEDDLE_DEVICE _Result exclusive_scan_update(const _Group &group, _Cell &&target, _Type value,
                                              _Operation operation = _Operation())
{
    return details::scan_update(group, target, static_cast<_Result>(value), operation, true);
}
} // namespace cooperative_groups
#endif
