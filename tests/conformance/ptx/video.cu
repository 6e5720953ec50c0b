// PTX video instructions, scalar and SIMD: selectors, saturation, merging and secondary operations.
#include "../case.h"

#define V(op, operands) ASM(op " " operands, b32, op " " operands ";", "r"(a), "r"(b), "r"(c))
#define SCALAR(op) \
  V(op ".u32.u32.u32", "%0, %1, %2") \
  V(op ".s32.s32.s32.sat", "%0, %1, %2") \
  V(op ".u32.u32.u32.sat", "%0, %1, %2") \
  V(op ".s32.u32.s32.sat", "%0, %1.b1, %2.h1") \
  V(op ".u32.s32.s32.sat", "%0.b2, %1.b3, %2.b0, %3") \
  V(op ".s32.s32.u32.sat", "%0.h0, %1.h0, %2.h1, %3") \
  V(op ".u32.s32.u32", "%0.h1, %1, %2, %3") \
  V(op ".s32.s32.s32.add", "%0, %1, %2, %3") \
  V(op ".s32.s32.s32.sat.min", "%0, %1, %2, %3") \
  V(op ".u32.u32.u32.max", "%0, %1.h0, %2.b2, %3")
#define SHIFT(op) \
  V(op ".u32.u32.u32.clamp", "%0, %1, %2") \
  V(op ".s32.s32.u32.wrap", "%0, %1, %2") \
  V(op ".s32.s32.u32.sat.clamp", "%0, %1.b1, %2.b0") \
  V(op ".u32.u32.u32.sat.wrap", "%0, %1, %2") \
  V(op ".u32.u32.u32.clamp.add", "%0, %1, %2.b0, %3") \
  V(op ".u32.s32.u32.wrap", "%0.b1, %1.h1, %2, %3")
#define SIMD(op, mask, first, second) \
  V(op ".u32.u32.u32", "%0, %1, %2, %3") \
  V(op ".s32.s32.s32", "%0, %1, %2, %3") \
  V(op ".u32.u32.u32.sat", "%0, %1, %2, %3") \
  V(op ".s32.s32.s32.sat", "%0, %1, %2, %3") \
  V(op ".u32.s32.u32.sat", "%0" mask ", %1" first ", %2" second ", %3") \
  V(op ".u32.u32.u32.add", "%0, %1, %2, %3") \
  V(op ".s32.s32.s32.add", "%0" mask ", %1" first ", %2, %3")
#define BOTH(op) \
  SIMD(op "2", ".h1", ".h03", ".h11") \
  SIMD(op "4", ".b310", ".b7025", ".b1164")

__global__ void scalar(Rec r) {
  u32 a = r.in<u32>(0), b = r.in<u32>(1), c = r.in<u32>(2);
  SCALAR("vadd")
  SCALAR("vsub")
  SCALAR("vabsdiff")
  SCALAR("vmin")
  SCALAR("vmax")
  SHIFT("vshl")
  SHIFT("vshr")
  V("vset.u32.s32.lt", "%0, %1, %2")
  V("vset.s32.s32.ge.add", "%0, %1.b0, %2.h1, %3")
  V("vset.s32.u32.ne.max", "%0, %1, %2, %3")
  V("vset.u32.u32.gt", "%0.b3, %1, %2, %3")
  V("vmad.u32.u32.u32", "%0, %1, %2, %3")
  V("vmad.u32.u32.u32.sat", "%0, %1.h0, %2.h1, %3")
  V("vmad.s32.s32.s32.sat", "%0, %1, %2, %3")
  V("vmad.s32.u32.s32.shr7", "%0, -%1.b1, %2.h0, %3")
  V("vmad.s32.s32.s32.sat.shr15", "%0, %1.h0, %2.h0, -%3")
  V("vmad.s32.s32.s32", "%0, -%1, -%2, %3")
  V("vmad.u32.u32.u32.po.shr15", "%0, %1.h1, %2.h0, %3")
}
__global__ void simd(Rec r) {
  u32 a = r.in<u32>(0), b = r.in<u32>(1), c = r.in<u32>(2);
  BOTH("vadd")
  BOTH("vsub")
  BOTH("vavrg")
  BOTH("vabsdiff")
  BOTH("vmin")
  BOTH("vmax")
  V("vset2.s32.u32.le", "%0, %1, %2, %3")
  V("vset2.s32.s32.gt", "%0.h0, %1.h21, %2, %3")
  V("vset2.u32.u32.eq.add", "%0, %1, %2, %3")
  V("vset4.s32.s32.lt", "%0, %1, %2, %3")
  V("vset4.u32.u32.ge", "%0.b20, %1, %2.b0123, %3")
  V("vset4.u32.s32.ne.add", "%0.b321, %1, %2, %3")
}

int main() {
  sweep(scalar, B32);
  sweep(simd, B32);
}
