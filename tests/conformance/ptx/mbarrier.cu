// mbarrier: parity, arrive_drop, noComplete with pending_count, generic addresses; cp.async with .noinc and ignore-src.
#include "../case.h"

__device__ u64 arrive(u32 bar) {
  u64 state;
  asm volatile("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(state) : "r"(bar) : "memory");
  return state;
}
__device__ u32 phase_is_over(u32 bar, u32 parity) {
  u32 done;
  asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
               : "=r"(done)
               : "r"(bar), "r"(parity)
               : "memory");
  return done;
}
__device__ void start(u32 bar, u32 count) {
  __syncthreads();
  if (threadIdx.x == 0) asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(bar), "r"(count) : "memory");
  __syncthreads();
}
__device__ void finish(u32 bar) {
  __syncthreads();
  if (threadIdx.x == 0) asm volatile("mbarrier.inval.shared.b64 [%0];" ::"r"(bar) : "memory");
}

__global__ void barriers(Rec r, const u64 *in) {
  __shared__ u64 object, copies[96];
  __shared__ u32 s[2][96];
  u32 t = threadIdx.x, x = rnd(global_id()), bar = __cvta_generic_to_shared(&object);

  start(bar, 96);
  r("a new barrier's parities", phase_is_over(bar, 0) + 2 * phase_is_over(bar, 1));
  for (u32 phase = 0; phase < 5; phase++) {
    s[phase % 2][t] = x;
    arrive(bar);
    while (!phase_is_over(bar, phase % 2)) {}
    x = x * 3 + s[phase % 2][(t + 37) % 96];
  }
  r("waiting by parity", x);
  finish(bar);

  start(bar, 96);
  for (u32 phase = 0; phase < 3; phase++) {
    s[phase % 2][t] = x;
    if (t >= 80 - 16 * phase) {
      asm volatile("mbarrier.arrive_drop.shared.b64 _, [%0];" ::"r"(bar) : "memory");
      break;
    }
    asm volatile("{ .reg .b64 state; .reg .pred p; mbarrier.arrive.b64 state, [%0]; "
                 "AGAIN: mbarrier.test_wait.b64 p, [%0], state; @!p bra AGAIN; }" ::"l"(&object)
                 : "memory");
    x = x * 5 + s[phase % 2][(t + 11) % 64];
  }
  r("threads that drop out", x);
  finish(bar);

  start(bar, 1000);
  u32 pending = 0;
  for (u32 count = 1; t == 0 && count < 4; count++) {
    u32 before;
    asm volatile("{ .reg .b64 state; mbarrier.arrive.noComplete.shared.b64 state, [%1], %2; "
                 "mbarrier.pending_count.b64 %0, state; }"
                 : "=r"(before)
                 : "r"(bar), "r"(count * 7)
                 : "memory");
    pending = pending << 10 | before;
  }
  r("pending_count", __shfl_sync(FULL, pending, 0));
  finish(bar);

  start(bar, 96);
  copies[t] = ~0ull;
  asm volatile("{ .reg .pred p; setp.eq.u32 p, %3, 0; cp.async.ca.shared.global [%0], [%1], 8, p; "
               "cp.async.mbarrier.arrive.noinc.shared.b64 [%2]; }" ::"r"((u32)__cvta_generic_to_shared(copies + t)),
               "l"(in + t), "r"(bar), "r"(t % 3)
               : "memory");
  while (!phase_is_over(bar, 0)) {}
  r("cp.async with ignore-src and .noinc", copies[95 - t]);
}

int main() {
  Buf<u64> in(96, [](u32 i) { return rnd64(i); });
  run(barriers, 3, 96, in.d);
}
