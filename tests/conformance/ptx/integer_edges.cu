// Integer instructions at their edges: division by zero and of the least number by -1, carry and borrow mixed,
// packed and clamped forms, fields beyond the word.
// flags: -arch=sm_90
#include "../case.h"

#define DIVIDE(t, S) \
  OP2("div." t, S, S, a, b) \
  OP2("rem." t, S, S, a, b)
#define CHAIN(label, text) ASM(label, b32, "{ .reg .b32 x; " text " }", "r"(a), "r"(b), "r"(c))

__global__ void bits16(Rec r) {
  u16 a = r.in<u16>(0), b = r.in<u16>(1);
  DIVIDE("s16", b16)
  DIVIDE("u16", b16)
}
__global__ void bits32(Rec r) {
  u32 a = r.in<u32>(0), b = r.in<u32>(1), c = r.in<u32>(2);
  DIVIDE("s32", b32)
  DIVIDE("u32", b32)
  CHAIN("add.cc subc", "add.cc.u32 x, %1, %2; subc.u32 %0, %3, x;")
  CHAIN("sub.cc addc", "sub.cc.u32 x, %1, %2; addc.u32 %0, %3, x;")
  CHAIN("sub.cc madc", "sub.cc.u32 x, %1, %2; madc.lo.u32 %0, %1, %3, x;")
  OP2("add.s16x2", b32, b32, a, b)
  OP2("min.u16x2", b32, b32, a, b)
  OP2("max.s16x2", b32, b32, a, b)
  OP2("min.relu.s16x2", b32, b32, a, b)
  OP2("max.relu.s32", b32, b32, a, b)
  OP2("szext.wrap.s32", b32, b32, a, b)
  OP2("szext.clamp.u32", b32, b32, a, b)
  OP2("bmsk.clamp.b32", b32, b32, a, b)
  OP3("bfe.s32", b32, b32, a, b, c)
  OP3("mad24.lo.u32", b32, b32, a, b, c)
  OP3("mad24.hi.s32", b32, b32, a, b, c)
  OP3("fns.b32", b32, b32, a, b % 32, small(c, 0, 32))
  OP3("cvt.pack.sat.u4.s32.b32", b32, b32, a, b, c)
  OP3("cvt.pack.sat.s2.s32.b32", b32, b32, a, b, c)
  CHAIN("lop3.or", ".reg .pred p; setp.lt.u32 p, %1, %2; lop3.or.b32 x|p, %1, %2, %3, 0x80, p; selp.b32 %0, %1, x, p;")
  CHAIN("lop3.and", ".reg .pred p; setp.lt.u32 p, %1, %2; lop3.and.b32 _|p, %1, %2, %3, 0x28, p; selp.b32 %0, 1, 0, p;")
}
__global__ void bits64(Rec r) {
  u64 a = r.in<u64>(0), b = r.in<u64>(1);
  DIVIDE("s64", b64)
  DIVIDE("u64", b64)
  ASM("mov.b128", b64, "{ .reg .b128 w; .reg .b64 x, y; mov.b128 w, {%1, %2}; mov.b128 {x, y}, w; sub.u64 %0, x, y; }",
      "l"(a), "l"(b))
}

int main() {
  sweep(bits16, B16);
  sweep(bits32, B32);
  sweep(bits64, B64);
}
