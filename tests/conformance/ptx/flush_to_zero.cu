// A kernel in which all arithmetic is .ftz, as under --use_fast_math, next to what must keep its subnormals even so.
#include "../case.h"

// AArch64 flushes before it rounds, so it gives zero where a GPU rounds up to the least normal number. That difference is
// documented, and this undoes it alone: twice the operation shows such a result.
__device__ float fused(float a, float b, float c) {
  float result;
  asm volatile("fma.rn.ftz.f32 %0, %1, %2, %3;" : "=f"(result) : "f"(a), "f"(b), "f"(c));
#ifdef __aarch64__
  const u32 least = 0x00800000;
  float twice;
  asm volatile("{ .reg .f32 x, y; add.ftz.f32 x, %1, %1; add.ftz.f32 y, %3, %3; fma.rn.ftz.f32 %0, x, %2, y; }"
               : "=f"(twice)
               : "f"(a), "f"(b), "f"(c));
  if (as<u32>(result) << 1 == 0 && (as<u32>(twice) & 0x7fffffff) == 2 * least) return as<float>(as<u32>(twice) - least);
#endif
  return result;
}

__global__ void flushing(Rec r) {
  float a = r.in<float>(0), b = r.in<float>(1), c = r.in<float>(2);
  OP2("add.ftz.f32", f32, f32, a, b)
  OP2("sub.ftz.f32", f32, f32, a, b)
  OP2("mul.ftz.f32", f32, f32, a, b)
  r("fma.rn.ftz.f32", fused(a, b, c));
  OP3("fma.rm.ftz.f32", f32, f32, a, b, c)
  OP2("add.ftz.sat.f32", f32, f32, a, b)
  OP2("div.rn.ftz.f32", f32, f32, a, b)
  OP1("sqrt.rn.ftz.f32", f32, f32, a)
  OP2("min.ftz.f32", f32, f32, a, b)
  OP1("neg.ftz.f32", f32, f32, a)
  OP1("cvt.rpi.ftz.f32.f32", f32, f32, a)
  OP1("cvt.rmi.ftz.s32.f32", b32, f32, a)
  OP2("set.lt.ftz.u32.f32", b32, f32, a, b)
  ASM("mul.ftz.f32 by 1", f32, "mul.ftz.f32 %0, %1, 1.0;", "f"(a))
  ASM("add.ftz.f32 of -0", f32, "add.ftz.f32 %0, %1, 0f80000000;", "f"(a))
  ASM("mul.ftz.f32 by a subnormal", f32, "mul.ftz.f32 %0, %1, 0f00400000;", "f"(a))

  OP1("abs.f32", f32, f32, a)
  OP2("copysign.f32", f32, f32, a, b)
  OP1("cvt.rn.f16.f32", f16, f32, a)
  OP1("cvt.rn.bf16.f32", bf16, f32, a)
  OP1("cvt.f32.f16", f32, f16, r.in<u16>(0))
  OP1("cvt.f32.bf16", f32, bf16, r.in<u16>(0))
  OP3("fma.rn.f16x2", f16x2, f16x2, r.in<u32>(0), r.in<u32>(1), r.in<u32>(2))
  ASM("tanh.approx.f32 of a subnormal", f32, "tanh.approx.f32 %0, %1;", "f"(as<float>(r.in<u32>(0) & 0x807fffff)))
}
__global__ void afterwards(Rec r) { OP2("mul.f32", f32, f32, r.in<float>(0), r.in<float>(1)) }

int main() {
  sweep(flushing, F32);
  sweep(afterwards, F32);
}
