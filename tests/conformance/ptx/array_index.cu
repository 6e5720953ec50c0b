// An array's element named by an index in a register, which counts elements and not bytes.
#include "../case.h"

__global__ void pick(u32 *out) {
  u32 t = threadIdx.x;
  u64 distance;
  out += 6 * t;
  asm volatile(".global .u32 squares[8] = {0, 1, 4, 9, 16, 25, 36, 49};");
  asm volatile(".const .u16 primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};");
  asm volatile("ld.global.u32 %0, squares[%1];" : "=r"(out[0]) : "r"(t));
  asm volatile("ld.global.u32 %0, squares[%1+2];" : "=r"(out[1]) : "l"((u64)t));
  asm volatile("ld.u32 %0, squares[%1+3];" : "=r"(out[2]) : "l"((u64)t));
  asm volatile("ld.const.u16 %0, primes[%1+1];" : "=r"(out[3]) : "r"(t));
  asm volatile("{ .shared .u32 tile[8]; st.shared.u32 tile[%1], %1; bar.sync 0; ld.shared.u32 %0, tile[%2]; }"
               : "=r"(out[4]) : "r"(t), "r"(3 - t));
  asm volatile("{ .reg .u64 first; mov.u64 first, squares; mov.u64 %0, squares[%1+1]; sub.u64 %0, %0, first; }"
      : "=&l"(distance) : "l"((u64)t));
  out[5] = distance;
}

int main() {
  Buf<u32> out(24);
  pick<<<1, 4>>>(out.d);
  out.down();
  for (int i = 0; i < 24; i++) printf("%u%c", out.h[i], i % 6 == 5 ? '\n' : ' ');
}
