// The rarer floating-point forms: conversions with bfloat16, .ftz and NaN; .xorsign; set between types.
// flags: -arch=sm_90
#include "../case.h"

#define CVT(m, D, S) OP1("cvt" m, D, S, a)
#define ROUND(m, D, S) \
  CVT(".rn" m, D, S) \
  CVT(".rz" m, D, S) \
  CVT(".rm" m, D, S) \
  CVT(".rp" m, D, S)
#define TO_SMALL_INTS(s, S) \
  CVT(".rzi.s16" s, b16, S) \
  CVT(".rzi.u16" s, b16, S) \
  CVT(".rzi.s8" s, b16, S) \
  CVT(".rzi.u8" s, b16, S)
#define TF32(m) ASM("cvt" m, b32, "{ .reg .b32 x; cvt" m " x, %1; and.b32 %0, x, 0xffffe000; }", "f"(a))

__global__ void from_f32(Rec r) {
  float a = r.in<float>(0), b = r.in<float>(1);
  OP2("min.xorsign.abs.f32", f32, f32, a, b)
  OP2("max.ftz.NaN.xorsign.abs.f32", f32, f32, a, b)
  ASM("min.f32 with +0", f32, "min.f32 %0, %1, 0f00000000;", "f"(a))
  ASM("max.f32 with +0", f32, "max.f32 %0, %1, 0f00000000;", "f"(a))
  ASM("max.f32 with -0", f32, "max.f32 %0, %1, 0f80000000;", "f"(a))
  ASM("min.f32 with 1", f32, "min.f32 %0, %1, 1.0;", "f"(a))
  CVT(".rp.ftz.f16.f32", f16, f32)
  CVT(".rn.ftz.bf16.f32", bf16, f32)
  CVT(".rni.ftz.sat.f32.f32", f32, f32)
  CVT(".rz.satfinite.f16.f32", f16, f32)
  TO_SMALL_INTS(".f32", f32)
  OP2("set.lt.f16.f32", f16, f32, a, b)
  OP2("set.geu.bf16.f32", bf16, f32, a, b)
  OP2("cvt.rn.satfinite.e4m3x2.f32", b16, f32, a, b)
  OP2("cvt.rn.satfinite.relu.e5m2x2.f32", b16, f32, a, b)
  ASM("cvt.rn.f16.f32 with NaN's bits", b16, "cvt.rn.f16.f32 %0, %1;", "f"(a))
  ASM("cvt.rn.bf16.f32 with NaN's bits", b16, "cvt.rn.bf16.f32 %0, %1;", "f"(a))
  if (a != a) a = 1;
  TF32(".rna.satfinite.tf32.f32")
  TF32(".rn.relu.tf32.f32")
  TF32(".rz.relu.tf32.f32")
}
__global__ void from_f64(Rec r) {
  double a = r.in<double>(0);
  TO_SMALL_INTS(".f64", f64)
  CVT(".rp.ftz.f32.f64", f32, f64)
  CVT(".rm.bf16.f64", bf16, f64)
  CVT(".rn.sat.f16.f64", f16, f64)
  OP1("rcp.rn.ftz.f64", f64, f64, a)
}
__global__ void from_integers(Rec r) {
  u64 a = r.in<u64>(0);
  ROUND(".bf16.s32", bf16, b32)
  ROUND(".bf16.u64", bf16, b64)
  CVT(".rm.f16.u64", f16, b64)
  CVT(".rp.f16.s8", f16, b16)
  OP2("set.lt.f16.s32", f16, b32, a, r.in<u32>(1))
}
__global__ void from_halves(Rec r) {
  u16 a = r.in<u16>(0), b = r.in<u16>(1), c = r.in<u16>(2);
  TO_SMALL_INTS(".f16", f16)
  CVT(".ftz.f32.f16", f32, f16)
  CVT(".ftz.f32.bf16", f32, bf16)
  CVT(".rmi.s32.bf16", b32, bf16)
  CVT(".rni.u64.bf16", b64, bf16)
  CVT(".rz.f16.bf16", f16, bf16)
  CVT(".rp.bf16.f16", bf16, f16)
  CVT(".sat.f16.f16", f16, f16)
  OP1("neg.ftz.f16", f16, f16, a)
  OP3("fma.rn.ftz.relu.f16", f16, f16, a, b, c)
  OP3("fma.rn.ftz.sat.f16", f16, f16, a, b, c)
  OP2("set.gt.ftz.s16.f16", b16, f16, a, b)
}
// Quotients of zeros, infinities, NaN and powers of two are exact even where they are approximate.
__global__ void quotients(Rec r) {
  const u32 patterns[8] = {0, 0x80000000, 0x7f800000, 0x7fc00000, 0x40000000, 0xff000000, 0x00800000, 0x00200000};
  float a = as<float>(patterns[threadIdx.x % 8]), b = as<float>(patterns[threadIdx.x / 8]);
  OP2("div.approx.f32", f32, f32, a, b)
  OP2("div.approx.ftz.f32", f32, f32, a, b)
  OP2("div.full.f32", f32, f32, a, b)
  OP2("div.full.ftz.f32", f32, f32, a, b)
}

int main() {
  sweep(from_f32, F32);
  sweep(from_f64, F64);
  sweep(from_integers, B64);
  sweep(from_halves, F16);
  run(quotients, 1, 64);
}
