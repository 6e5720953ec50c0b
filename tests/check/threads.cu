// Races, barriers and deadlocks within one kernel.
#include "scenarios.h"

#include <cooperative_groups.h>

namespace cg = cooperative_groups;

// ---- Barriers ----

__global__ void rotate(int *out, bool second_barrier)
{
    __shared__ int tile[64];
    int value = threadIdx.x;
    for (int round = 0; round < 300; round++) {
        tile[threadIdx.x] = value; // overwrites_too_soon: race
        __syncthreads();
        value = tile[(threadIdx.x + 32) % 64] + 1;
        if (second_barrier || round != 290)
            __syncthreads();
    }
    out[threadIdx.x] = value;
}
SCENARIO(overwrites_too_soon) { rotate<<<1, 64>>>(Array<int>(64), false); }
SCENARIO(many_barriers) { rotate<<<1, 64>>>(Array<int>(64), true); }

__global__ void in_tiles(int *out, int distance)
{
    __shared__ int tile[32];
    tile[threadIdx.x] = threadIdx.x; // beyond_own_tile: race
    cg::tiled_partition<8>(cg::this_thread_block()).sync();
    out[threadIdx.x] = tile[threadIdx.x ^ distance];
}
SCENARIO(within_own_tile) { in_tiles<<<1, 32>>>(Array<int>(32), 7); }
SCENARIO(beyond_own_tile) { in_tiles<<<1, 32>>>(Array<int>(32), 8); }

__global__ void hand_over(int *out, int source)
{
    __shared__ int tile[96];
    tile[threadIdx.x] = threadIdx.x; // outside_named_barrier: race
    if (threadIdx.x < 32) {
        asm volatile("bar.arrive 1, 64;" ::: "memory");
    } else if (threadIdx.x < 64) {
        asm volatile("bar.sync 1, 64;" ::: "memory");
        out[threadIdx.x] = tile[source];
    }
}
SCENARIO(named_barrier) { hand_over<<<1, 96>>>(Array<int>(96), 5); }
SCENARIO(outside_named_barrier) { hand_over<<<1, 96>>>(Array<int>(96), 70); }

__global__ void leave_early(int *out, int n)
{
    __shared__ int tile[64];
    if (threadIdx.x >= n)
        return;
    tile[threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = tile[n - 1 - threadIdx.x];
}
SCENARIO(early_exit) { leave_early<<<1, 64>>>(Array<int>(64), 40); }

__global__ void stride(int *data, int n)
{
    for (int i = threadIdx.x; i < n; i += blockDim.x) {
        data[i] = i;
        __syncthreads(); // barrier_in_uneven_loop: barrier
    }
}
SCENARIO(barrier_in_uneven_loop) { stride<<<1, 64>>>(Array<int>(100), 100); }
SCENARIO(barrier_in_even_loop) { stride<<<1, 64>>>(Array<int>(128), 128); }

__global__ void pass_by(int *out)
{
    if (threadIdx.x < 32)
        __syncthreads(); // barrier_passed_by: barrier
    out[threadIdx.x] = 1;
}
SCENARIO(barrier_passed_by) { pass_by<<<1, 64>>>(Array<int>(64)); }

__global__ void wait_apart()
{
    if (threadIdx.x < 32)
        asm volatile("bar.sync 1, 64;"); // barriers_deadlock: barrier
    else
        asm volatile("bar.sync 2, 64;");
}
SCENARIO(barriers_deadlock) { wait_apart<<<1, 64>>>(), cudaDeviceSynchronize(); }

// ---- Warps ----

__global__ void shuffle_in_branch(int *out)
{
    int value = threadIdx.x;
    if (threadIdx.x < 16)
        value = __shfl_xor_sync(~0u, value, 1); // mask_names_absent_lanes: barrier
    __syncthreads();
    out[threadIdx.x] = value;
}
SCENARIO(mask_names_absent_lanes) { shuffle_in_branch<<<1, 32>>>(Array<int>(32)); }

__global__ void broadcast_in_branch(int *out, bool returns)
{
    int value = threadIdx.x;
    if (returns && threadIdx.x >= 16)
        return;
    if (threadIdx.x < 16)
        value = __shfl_sync(~0u, value, 0); // shuffle_passed_by: barrier
    out[threadIdx.x] = value;
}
SCENARIO(shuffle_passed_by) { broadcast_in_branch<<<1, 32>>>(Array<int>(32), false); }
SCENARIO(mask_names_exited_lanes) { broadcast_in_branch<<<1, 32>>>(Array<int>(32), true); }

__global__ void sum_some(int *out, int n, bool guards)
{
    unsigned mask = __ballot_sync(~0u, threadIdx.x < n);
    if (threadIdx.x >= n)
        return;
    int sum = 1;
    for (int d = 16; d; d /= 2) {
        int other = __shfl_down_sync(mask, sum, d); // shuffle_from_nowhere: barrier
        sum += !guards || threadIdx.x + d < n ? other : 0;
    }
    if (threadIdx.x == 0)
        *out = sum;
}
static int sum_of(int n, bool guards)
{
    Array<int> out(1);
    sum_some<<<1, 32>>>(out, n, guards);
    return out.get()[0];
}
SCENARIO(shuffle_from_nowhere) { sum_of(20, false); }
SCENARIO(shuffle_not_used) { EXPECT(sum_of(20, true) == 20); }

// ---- Atomics ----

__global__ void zero_and_count(int *out)
{
    __shared__ int count;
    if (threadIdx.x == 0)
        count = 0; // zeroed_without_barrier: race
    atomicAdd(&count, 1);
    __syncthreads();
    if (threadIdx.x == 0)
        *out = count;
}
SCENARIO(zeroed_without_barrier) { zero_and_count<<<1, 64>>>(Array<int>(1)); }

__global__ void count_in_scope(int *total)
{
    atomicAdd_block(total, 1); // scope_too_narrow: race
}
SCENARIO(scope_too_narrow) { count_in_scope<<<2, 32>>>(Array<int>(1, 0)); }
SCENARIO(scope_wide_enough) { count_in_scope<<<1, 64>>>(Array<int>(1, 0)); }

__global__ void add_volatile(volatile int *total)
{
    *total = *total + 1; // volatile_is_no_atomic: race
}
SCENARIO(volatile_is_no_atomic) { add_volatile<<<2, 1>>>(Array<int>(1, 0)); }

__global__ void harmless(int *product, int *best, int *found)
{
    for (int old = *product, guess = ~old; guess != old;)
        guess = old, old = atomicCAS(product, guess, guess * 3);
    if (threadIdx.x > *best)
        atomicMax(best, threadIdx.x);
    *found = 1;
}
SCENARIO(guesses_and_equal_stores) { harmless<<<8, 64>>>(Array<int>(1, 1), Array<int>(1, 0), Array<int>(1, 0)); }

__global__ void forget_block(const int *in, int *out)
{
    out[threadIdx.x] = in[blockIdx.x * 32 + threadIdx.x]; // equal_by_chance: race
}
SCENARIO(equal_by_chance) { forget_block<<<2, 32>>>(Array<int>(64, 1), Array<int>(32)); }

__global__ void set_bytes(char *bytes, int shift)
{
    bytes[blockIdx.x >> shift] = blockIdx.x; // same_byte: race
}
SCENARIO(neighbouring_bytes) { set_bytes<<<64, 1>>>(Array<char>(64), 0); }
SCENARIO(same_byte) { set_bytes<<<64, 1>>>(Array<char>(64), 1); }

__global__ void scale_by_first(int *data)
{
    int first = *data;
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0)
        *data = first + 1; // write_after_many_reads: race
    data[1 + blockIdx.x * 32 + threadIdx.x] = first;
}
SCENARIO(write_after_many_reads) { scale_by_first<<<50, 32>>>(Array<int>(1601, 0)); }

// ---- Flags and locks ----

enum Fence { NONE, BLOCK, DEVICE };
__device__ void fence(Fence kind)
{
    if (kind == BLOCK)
        __threadfence_block();
    if (kind == DEVICE)
        __threadfence();
}

__global__ void under_lock(int *locks, int lock_count, int *total, Fence after_taking, Fence before_giving)
{
    int *lock = locks + blockIdx.x % lock_count;
    while (atomicCAS(lock, 0, 1)) {
    }
    fence(after_taking);
    *total += 1; // lock_without_release lock_without_acquire lock_with_block_fence two_locks: race
    fence(before_giving);
    atomicExch(lock, 0);
}
static int count_under(int locks, Fence after_taking, Fence before_giving, int blocks = 4, int threads = 1)
{
    Array<int> total(1, 0);
    under_lock<<<blocks, threads>>>(Array<int>(locks, 0), locks, total, after_taking, before_giving);
    return total.get()[0];
}
SCENARIO(lock_for_every_thread) { EXPECT(count_under(1, DEVICE, DEVICE, 20, 64) == 1280); }
SCENARIO(lock_within_block) { EXPECT(count_under(1, BLOCK, BLOCK, 1, 64) == 64); }
SCENARIO(lock_without_release) { count_under(1, DEVICE, NONE); }
SCENARIO(lock_without_acquire) { count_under(1, NONE, DEVICE); }
SCENARIO(lock_with_block_fence) { count_under(1, BLOCK, BLOCK); }
SCENARIO(two_locks) { count_under(2, DEVICE, DEVICE); }

// Each block adds to what the one before it has written.
__global__ void chain(int *sums, volatile int *done, bool all_fence)
{
    int *own = sums + blockIdx.x * 32, before = 0;
    if (blockIdx.x) {
        while (threadIdx.x == 0 && !done[blockIdx.x - 1]) {
        }
        __syncthreads();
        before = own[-1 - (int)threadIdx.x];
    }
    own[threadIdx.x] = before + 1; // only_leader_fences: race
    if (all_fence || threadIdx.x == 0)
        __threadfence();
    __syncthreads();
    if (threadIdx.x == 0)
        done[blockIdx.x] = 1;
}
SCENARIO(long_chain_of_blocks)
{
    Array<int> sums(2000 * 32);
    chain<<<2000, 32>>>(sums, Array<int>(2000, 0), true);
    EXPECT(sums.get().back() == 2000);
}
SCENARIO(only_leader_fences) { chain<<<2, 32>>>(Array<int>(64), Array<int>(2, 0), false); }

__global__ void mirror(int *data, int *out, bool syncs)
{
    cg::grid_group grid = cg::this_grid();
    data[grid.thread_rank()] = 1; // no_grid_sync: race
    if (syncs)
        grid.sync();
    out[grid.thread_rank()] = data[grid.size() - 1 - grid.thread_rank()];
}
static void mirror_grid(bool syncs)
{
    Array<int> data(128, 0), out(128);
    void *arguments[] = {&data.data, &out.data, &syncs};
    EXPECT(cudaLaunchCooperativeKernel((void *)mirror, 2, 64, arguments) == cudaSuccess);
}
SCENARIO(grid_sync) { mirror_grid(true); }
SCENARIO(no_grid_sync) { mirror_grid(false); }

__global__ void keep_lock(int *lock)
{
    while (atomicCAS(lock, 0, 1)) { // lock_never_given_back: barrier
    }
}
SCENARIO(lock_never_given_back) { keep_lock<<<4, 1>>>(Array<int>(1, 0)); }
