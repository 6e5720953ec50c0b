// Cooperative groups beyond the basics: large and nested tiles, parts of coalesced groups, updates of atomics, copies.
#include "../case.h"
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>
#include <cuda_awbarrier_primitives.h>
namespace cg = cooperative_groups;

template <unsigned N> __device__ u32 place(cg::thread_block_tile<N> tile) {
  return tile.meta_group_rank() * 100 + tile.meta_group_size();
}
template <class Group> __device__ void collectives(Rec &r, const Group &group, u32 x, int label) {
  __shared__ u32 totals[256][3];
  typedef cuda::atomic_ref<u32, cuda::thread_scope_block> Cell;
  u32 *mine = totals[group.shfl(local_id(), 0)];
  if (group.thread_rank() == 0) mine[0] = mine[1] = mine[2] = 5;
  group.sync();
  Cell sum(mine[0]), largest(mine[1]), running(mine[2]);
  cg::reduce_update_async(group, sum, x, cg::plus<u32>());
  r("inclusive_scan_update", cg::inclusive_scan_update(group, largest, x, cg::greater<u32>()), label);
  r("exclusive_scan_update", cg::exclusive_scan_update(group, running, x), label);
  group.sync();
  r("totals", mine[0] + 3 * mine[1] + 5 * mine[2], label);
  r("reduce by a lambda", cg::reduce(group, (u64)x | 1, [](u64 a, u64 b) { return a * b; }), label);
  r("reduce of signed", cg::reduce(group, (int)x, cg::less<int>()), label);
  r("scan in order", cg::inclusive_scan(group, (double)(x % 100), cg::greater<double>()), label);
  r("invoke_one_broadcast", cg::invoke_one_broadcast(group, [](u32 n) { return n + 1; }, group.size()), label);
  __syncthreads();
}

__global__ void groups(Rec r) {
  cg::thread_block block = cg::this_thread_block();
  u32 x = rnd(global_id());
  auto large = cg::tiled_partition<128>(block);
  auto warp = cg::tiled_partition<32>(large);
  auto small = cg::tiled_partition<4>(warp);
  EXPR(place<128>(large)), EXPR(place<32>(warp)), EXPR(place<4>(small));
  EXPR(large.shfl(rnd64(x), 77)), EXPR(large.any(x % 200 == 0)), EXPR(large.all(x % 200));
  int same;
  EXPR(small.match_all(local_id() / 6, same)), EXPR(same != 0);

  cg::coalesced_group part = cg::labeled_partition(warp, x % 3), run = cg::tiled_partition(part, 4);
  EXPR(run.size() * 100 + run.thread_rank()), EXPR(run.meta_group_rank() * 100 + run.meta_group_size());
  EXPR(run.shfl(x, 0)), EXPR(part.match_any(x & 16));
  u32 next = part.shfl_down(x, 2);
  r("shfl_down", part.thread_rank() + 2 < part.size() ? next : 0);
  EXPR(cg::binary_partition(part, x & 8).size()), EXPR(cg::this_thread().size());

  collectives(r, large, x, 128);
  collectives(r, warp, x, 32);
  collectives(r, small, x, 4);
  collectives(r, part, x, 0);
}

__global__ void copies(Rec r, const u8 *in) {
  __shared__ __align__(16) u8 bytes[256];
  __shared__ __mbarrier_t barrier;
  cg::thread_block block = cg::this_thread_block();
  u32 t = local_id();
  for (int offset : {0, 4, 1}) {
    bytes[t] = 0;
    block.sync();
    cg::memcpy_async(block, bytes + offset, in + 16 + offset, 103 + offset);
    cg::memcpy_async(block, (u32 *)bytes + 32, 20, (const u32 *)in, 30);
    cg::wait(block);
    r("memcpy_async", bytes[255 - t], offset);
    block.sync();
  }

  if (t == 0) __mbarrier_init(&barrier, 256);
  block.sync();
  u32 seen = 0;
  for (u32 round = 0; round < 4; round++) {
    if (t % 4 == round && t >= 128) {
      __mbarrier_arrive_and_drop(&barrier);
      break;
    }
    if (t < 64) bytes[round * 64 + t] = t * round;
    __mbarrier_token_t token = __mbarrier_arrive(&barrier);
    while (!__mbarrier_test_wait(&barrier, token)) {}
    seen += bytes[round * 64 + (t + 9) % 64];
  }
  r("mbarrier", seen);
}

int main() {
  Buf<u8> in(256, [](u32 i) { return rnd(i); });
  run(groups, 2, dim3(32, 8));
  run(copies, 2, 256, in.d);
}
