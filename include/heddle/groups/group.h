/* thread_group, which can stand for any group, and how each kind of group counts and synchronises. */
#pragma once
#include "../../cuda_runtime.h"

namespace cooperative_groups
{
namespace details
{
__HEDDLE_DEVICE unsigned lane() { return __nvvm_read_ptx_sreg_laneid(); }
__HEDDLE_DEVICE unsigned lanes_below() { return __nvvm_read_ptx_sreg_lanemask_lt(); }
__HEDDLE_DEVICE unsigned block_threads() { return blockDim.x * blockDim.y * blockDim.z; }
__HEDDLE_DEVICE unsigned rank_in_block() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }
__HEDDLE_DEVICE unsigned long long volume(dim3 size) { return (unsigned long long)size.x * (size.y * size.z); }
__HEDDLE_DEVICE unsigned long long flatten(dim3 at, dim3 size)
{
    return at.x + (unsigned long long)size.x * (at.y + size.y * at.z);
}

/* Unlike __syncthreads, this may be reached from different branches. */
__HEDDLE_DEVICE void sync_block()
{
#if __HEDDLE_SM(70)
    __barrier_sync(0);
#else
    __syncthreads();
#endif
}

/* A barrier in one word of memory. The arrivals of a round add up to 2^31, so the last one flips the top bit and
 * leaves the rest at zero. `first` is true for one of the `count` parties. */
#if __HEDDLE_SM(70)
#define __HEDDLE_COUNTING_BARRIER(name, scope, fence)                                                               \
    __HEDDLE_DEVICE unsigned name##_arrive(unsigned *word, unsigned count, bool first)                              \
    {                                                                                                               \
        unsigned old, step = first ? 0x80000001 - count : 1;                                                        \
        asm volatile("atom.add.release." scope ".u32 %0, [%1], %2;" : "=r"(old) : "l"(word), "r"(step) : "memory"); \
        return old;                                                                                                 \
    }                                                                                                               \
    __HEDDLE_DEVICE void name##_wait(unsigned *word, unsigned old)                                                  \
    {                                                                                                               \
        for (unsigned now = old; (int)(now ^ old) >= 0;)                                                            \
            asm volatile("ld.acquire." scope ".u32 %0, [%1];" : "=r"(now) : "l"(word) : "memory");                  \
    }
#else
#define __HEDDLE_COUNTING_BARRIER(name, scope, fence)                                  \
    __HEDDLE_DEVICE unsigned name##_arrive(unsigned *word, unsigned count, bool first) \
    {                                                                                  \
        fence();                                                                       \
        return atomicAdd(word, first ? 0x80000001 - count : 1);                        \
    }                                                                                  \
    __HEDDLE_DEVICE void name##_wait(volatile unsigned *word, unsigned old)            \
    {                                                                                  \
        while ((int)(*word ^ old) >= 0) {                                              \
        }                                                                              \
        fence();                                                                       \
    }
#endif
__HEDDLE_COUNTING_BARRIER(blocks, "gpu", __threadfence)
__HEDDLE_COUNTING_BARRIER(warps, "cta", __threadfence_block)
#undef __HEDDLE_COUNTING_BARRIER

/* For a cooperative launch, the driver passes the address of two words, of which the second is the grid's barrier. */
__HEDDLE_DEVICE unsigned *grid_workspace()
{
    unsigned *address;
    __HEDDLE_PTX(
        "{ .reg .b32 low, high; mov.u32 low, %%envreg2; mov.u32 high, %%envreg1; mov.b64 %0, {low, high}; }" : "=l"(
            address));
    return address;
}
__HEDDLE_DEVICE unsigned arrive_at_grid()
{
    if (!grid_workspace())
        __trap();
    sync_block();
    return rank_in_block() ? 0 : blocks_arrive(grid_workspace() + 1, volume(gridDim), flatten(blockIdx, gridDim) == 0);
}
__HEDDLE_DEVICE void wait_for_grid(unsigned token)
{
    if (rank_in_block() == 0)
        blocks_wait(grid_workspace() + 1, token);
    sync_block();
}

/* The barrier of this thread's tile of several warps. The tiles of all sizes are numbered as in a binary heap. The
 * hardware's barriers are too few for them, and belong to the program. */
__HEDDLE_DEVICE unsigned *tile_barrier(unsigned size)
{
    static __shared__ unsigned barriers[32];
    return barriers + (1024 + rank_in_block()) / size;
}
__HEDDLE_DEVICE void sync_warps(unsigned *barrier, unsigned size)
{
    __syncwarp();
    if (lane() == 0)
        warps_wait(barrier, warps_arrive(barrier, size / 32, rank_in_block() % size == 0));
    __syncwarp();
}

enum group_kind { lanes_kind, warps_kind, block_kind, cluster_kind, grid_kind };
struct access;
} // namespace details

/* Each member of the derived classes that has the name of one here is a faster way to the same result. */
class thread_group
{
public:
    __HEDDLE_DEVICE unsigned long long num_threads() const
    {
        switch (kind_) {
        case details::lanes_kind: return __popc(lanes_);
        case details::warps_kind: return tile_size_;
        case details::block_kind: return details::block_threads();
#if __HEDDLE_SM(90)
        case details::cluster_kind: return __clusterSizeInBlocks() * details::block_threads();
#endif
        default: return details::volume(gridDim) * details::block_threads();
        }
    }
    __HEDDLE_DEVICE unsigned long long size() const { return num_threads(); }

    __HEDDLE_DEVICE unsigned long long thread_rank() const
    {
        switch (kind_) {
        case details::lanes_kind: return __popc(lanes_ & details::lanes_below());
        case details::warps_kind: return details::rank_in_block() & (tile_size_ - 1);
        case details::block_kind: return details::rank_in_block();
#if __HEDDLE_SM(90)
        case details::cluster_kind:
            return __clusterRelativeBlockRank() * details::block_threads() + details::rank_in_block();
#endif
        default: return details::flatten(blockIdx, gridDim) * details::block_threads() + details::rank_in_block();
        }
    }

    __HEDDLE_DEVICE void sync() const
    {
        switch (kind_) {
        case details::lanes_kind: return __syncwarp(lanes_);
        case details::warps_kind: return details::sync_warps(barrier_, tile_size_);
        case details::block_kind: return details::sync_block();
#if __HEDDLE_SM(90)
        case details::cluster_kind: return __cluster_barrier_arrive(), __cluster_barrier_wait();
#endif
        default: return details::wait_for_grid(details::arrive_at_grid());
        }
    }

protected:
    friend struct details::access;
    __HEDDLE_DEVICE explicit thread_group(details::group_kind kind, unsigned lanes = 0xffffffff, unsigned part = 0,
                                          unsigned parts = 1)
        : kind_(kind), lanes_(lanes), part_(part), parts_(parts)
    {
    }

    details::group_kind kind_;
    unsigned lanes_;         /* The members in this warp. */
    unsigned part_, parts_;  /* Which part of its parent this is, and of how many. */
    unsigned tile_size_ = 0; /* These two are for a tile of several warps. */
    unsigned *barrier_ = nullptr;
};

namespace details
{
/* The way in for the functions that make groups and work on them. */
struct access {
    template <class _Group, class... _Arguments> static __HEDDLE_DEVICE _Group make(_Arguments... arguments)
    {
        return _Group(arguments...);
    }
    static __HEDDLE_DEVICE unsigned lanes(const thread_group &group) { return group.lanes_; }
    static __HEDDLE_DEVICE group_kind kind(const thread_group &group) { return group.kind_; }
};
} // namespace details

class thread_block : public thread_group
{
public:
    struct arrival_token {
    };

    static __HEDDLE_DEVICE void sync() { details::sync_block(); }
    /* Arriving early is only an optimisation, so the wait does it all. */
    __HEDDLE_DEVICE arrival_token barrier_arrive() const { return {}; }
    __HEDDLE_DEVICE void barrier_wait(arrival_token &&) const { sync(); }

    static __HEDDLE_DEVICE unsigned thread_rank() { return details::rank_in_block(); }
    static __HEDDLE_DEVICE unsigned num_threads() { return details::block_threads(); }
    static __HEDDLE_DEVICE unsigned size() { return num_threads(); }
    static __HEDDLE_DEVICE dim3 group_index() { return blockIdx; }
    static __HEDDLE_DEVICE dim3 thread_index() { return threadIdx; }
    static __HEDDLE_DEVICE dim3 dim_threads() { return blockDim; }
    static __HEDDLE_DEVICE dim3 group_dim() { return blockDim; }

private:
    friend struct details::access;
    __HEDDLE_DEVICE thread_block() : thread_group(details::block_kind) {}
};

namespace details
{
__HEDDLE_DEVICE dim3 in_threads(dim3 blocks, dim3 plus = dim3(0, 0, 0))
{
    return dim3(blocks.x * blockDim.x + plus.x, blocks.y * blockDim.y + plus.y, blocks.z * blockDim.z + plus.z);
}
} // namespace details

class grid_group : public thread_group
{
public:
    typedef unsigned arrival_token;

    __HEDDLE_DEVICE bool is_valid() const { return details::grid_workspace(); }
    __HEDDLE_DEVICE void sync() const { barrier_wait(barrier_arrive()); }
    __HEDDLE_DEVICE arrival_token barrier_arrive() const { return details::arrive_at_grid(); }
    __HEDDLE_DEVICE void barrier_wait(arrival_token &&token) const { details::wait_for_grid(token); }

    static __HEDDLE_DEVICE unsigned long long block_rank() { return details::flatten(blockIdx, gridDim); }
    static __HEDDLE_DEVICE unsigned long long num_blocks() { return details::volume(gridDim); }
    static __HEDDLE_DEVICE unsigned long long thread_rank()
    {
        return block_rank() * details::block_threads() + details::rank_in_block();
    }
    static __HEDDLE_DEVICE unsigned long long num_threads() { return num_blocks() * details::block_threads(); }
    static __HEDDLE_DEVICE unsigned long long size() { return num_threads(); }
    static __HEDDLE_DEVICE dim3 block_index() { return blockIdx; }
    static __HEDDLE_DEVICE dim3 dim_blocks() { return gridDim; }
    static __HEDDLE_DEVICE dim3 group_dim() { return gridDim; }
    static __HEDDLE_DEVICE dim3 thread_index() { return details::in_threads(blockIdx, threadIdx); }
    static __HEDDLE_DEVICE dim3 dim_threads() { return details::in_threads(gridDim); }
#ifdef _CG_HAS_CLUSTER_GROUP
    static __HEDDLE_DEVICE dim3 cluster_index() { return __clusterIdx(); }
    static __HEDDLE_DEVICE dim3 dim_clusters() { return __clusterGridDimInClusters(); }
    static __HEDDLE_DEVICE unsigned long long cluster_rank()
    {
        return details::flatten(cluster_index(), dim_clusters());
    }
    static __HEDDLE_DEVICE unsigned long long num_clusters() { return details::volume(dim_clusters()); }
#endif

private:
    friend struct details::access;
    __HEDDLE_DEVICE grid_group() : thread_group(details::grid_kind) {}
};

#ifdef _CG_HAS_CLUSTER_GROUP
class cluster_group : public thread_group
{
public:
    struct arrival_token {
    };

    static __HEDDLE_DEVICE void sync() { barrier_wait(barrier_arrive()); }
    static __HEDDLE_DEVICE arrival_token barrier_arrive() { return __cluster_barrier_arrive(), arrival_token(); }
    static __HEDDLE_DEVICE void barrier_wait(arrival_token && = {}) { __cluster_barrier_wait(); }

    static __HEDDLE_DEVICE unsigned block_rank() { return __clusterRelativeBlockRank(); }
    static __HEDDLE_DEVICE unsigned num_blocks() { return __clusterSizeInBlocks(); }
    static __HEDDLE_DEVICE unsigned thread_rank()
    {
        return block_rank() * details::block_threads() + details::rank_in_block();
    }
    static __HEDDLE_DEVICE unsigned num_threads() { return num_blocks() * details::block_threads(); }
    static __HEDDLE_DEVICE unsigned size() { return num_threads(); }
    static __HEDDLE_DEVICE dim3 block_index() { return __clusterRelativeBlockIdx(); }
    static __HEDDLE_DEVICE dim3 dim_blocks() { return __clusterDim(); }
    static __HEDDLE_DEVICE dim3 thread_index() { return details::in_threads(block_index(), threadIdx); }
    static __HEDDLE_DEVICE dim3 dim_threads() { return details::in_threads(dim_blocks()); }

    static __HEDDLE_DEVICE unsigned query_shared_rank(const void *address)
    {
        return __cluster_query_shared_rank(address);
    }
    template <class _Type> static __HEDDLE_DEVICE _Type *map_shared_rank(_Type *address, int rank)
    {
        return (_Type *)__cluster_map_shared_rank((const void *)address, rank);
    }

private:
    friend struct details::access;
    __HEDDLE_DEVICE cluster_group() : thread_group(details::cluster_kind) {}
};
__HEDDLE_DEVICE cluster_group this_cluster() { return details::access::make<cluster_group>(); }
#endif

/* Old targets once needed the program to supply memory for large tiles. */
template <unsigned _MaxBlockSize = 1024> struct block_tile_memory {
};

__HEDDLE_DEVICE grid_group this_grid() { return details::access::make<grid_group>(); }
__HEDDLE_DEVICE thread_block this_thread_block() { return details::access::make<thread_block>(); }
template <unsigned _Size> __HEDDLE_DEVICE thread_block this_thread_block(block_tile_memory<_Size> &)
{
    return this_thread_block();
}

template <class _Group> __HEDDLE_DEVICE void sync(const _Group &group) { group.sync(); }
template <class _Group> __HEDDLE_DEVICE void synchronize(const _Group &group) { group.sync(); }
template <class _Group> __HEDDLE_DEVICE auto thread_rank(const _Group &group) -> decltype(group.thread_rank())
{
    return group.thread_rank();
}
template <class _Group> __HEDDLE_DEVICE auto group_size(const _Group &group) -> decltype(group.size())
{
    return group.size();
}
} // namespace cooperative_groups
