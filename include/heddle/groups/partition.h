/* Making groups out of groups. */
#pragma once
#include "tiles.h"

namespace cooperative_groups
{
__HEDDLE_DEVICE coalesced_group coalesced_threads() { return details::access::make<coalesced_group>(__activemask()); }
__HEDDLE_DEVICE thread_block_tile<1> this_thread() { return details::access::make<thread_block_tile<1>>(0, 1); }

template <unsigned _Size, class _Parent>
__HEDDLE_DEVICE thread_block_tile<_Size, _Parent> tiled_partition(const _Parent &parent)
{
    /* The barrier of a large tile starts at zero. An earlier tile of this size may still be using it. */
    if (_Size > 32) {
        parent.sync();
        if (details::rank_in_block() % _Size == 0)
            *details::tile_barrier(_Size) = 0;
        parent.sync();
    }
    return details::access::make<thread_block_tile<_Size, _Parent>>();
}

namespace details
{
/* The run of `size` members, a power of two up to 32, that this thread is in. */
template <class _Group> __HEDDLE_DEVICE coalesced_group run_of_lanes(const _Group &parent, unsigned size)
{
    if (size == 0 || size > 32 || (size & (size - 1)))
        __trap();
    unsigned lanes = access::lanes(parent), part = parent.thread_rank() / size;
    if (access::kind(parent) == lanes_kind && lanes != 0xffffffff) {
        unsigned first = __fns(lanes, 0, part * size + 1), next = __fns(lanes, first, size + 1);
        lanes &= (next < 32 ? 1u << next : 0) - (1u << first);
    } else {
        /* The block's last warp may be short. */
        unsigned first = lane() & (32 - size), left = block_threads() - (rank_in_block() & -size);
        lanes = 0xffffffff >> (32 - (size < left ? size : left)) << first;
    }
    return access::make<coalesced_group>(lanes, part, (unsigned)(parent.size() + size - 1) / size);
}

/* The parts are numbered in the order of their first lanes. */
__HEDDLE_DEVICE coalesced_group part_of_lanes(unsigned parent, unsigned lanes)
{
    unsigned leaders = __ballot_sync(parent, (lanes & lanes_below()) == 0);
    return access::make<coalesced_group>(lanes, __popc(leaders & ~lanes & (lanes - 1)), __popc(leaders));
}
} // namespace details

__HEDDLE_DEVICE thread_group tiled_partition(const thread_group &parent, unsigned size)
{
    return details::run_of_lanes(parent, size);
}
__HEDDLE_DEVICE coalesced_group tiled_partition(const coalesced_group &parent, unsigned size)
{
    return details::run_of_lanes(parent, size);
}

template <class _Group, class _Label>
__HEDDLE_DEVICE coalesced_group labeled_partition(const _Group &parent, _Label label)
{
    typedef typename std::conditional<sizeof label <= 4, unsigned, unsigned long long>::type Bits;
    unsigned lanes = details::access::lanes(parent);
    return details::part_of_lanes(lanes, __match_any_sync(lanes, (Bits)label));
}

template <class _Group> __HEDDLE_DEVICE coalesced_group binary_partition(const _Group &parent, bool side)
{
    unsigned lanes = details::access::lanes(parent), chosen = __ballot_sync(lanes, side) & lanes;
    return details::access::make<coalesced_group>(side ? chosen : lanes ^ chosen, side, 2);
}

template <class _Group, class _Function, class... _Arguments>
__HEDDLE_DEVICE void invoke_one(const _Group &group, _Function &&function, _Arguments &&...arguments)
{
    if (group.thread_rank() == 0)
        static_cast<_Function &&>(function)(static_cast<_Arguments &&>(arguments)...);
}

template <class _Group, class _Function, class... _Arguments>
__HEDDLE_DEVICE auto invoke_one_broadcast(const _Group &group, _Function &&function, _Arguments &&...arguments) ->
    typename std::decay<decltype(function(static_cast<_Arguments &&>(arguments)...))>::type
{
    typedef details::words<typename std::decay<decltype(function(static_cast<_Arguments &&>(arguments)...))>::type>
        Result;
    Result result = group.thread_rank() ? Result() : Result(function(static_cast<_Arguments &&>(arguments)...));
    return group.shfl(result.value, 0);
}

/* CUDA 11's names for large tiles. */
namespace experimental
{
template <unsigned _Bytes = 8, unsigned _MaxBlockSize = 1024>
struct block_tile_memory : cooperative_groups::block_tile_memory<_MaxBlockSize> {
};
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
} // namespace experimental
} // namespace cooperative_groups
