// Every function on packed halfwords and bytes, and every DPX function.
#include "../case.h"

#define ONE(f) EXPR(__v##f##2(a)), EXPR(__v##f##4(a))
#define TWO(f) EXPR(__v##f##2(a, b)), EXPR(__v##f##4(a, b))
#define SIGNS(f) TWO(f##s), TWO(f##u)
#define TESTS(f) TWO(f##eq), TWO(f##ne), SIGNS(f##lt), SIGNS(f##le), SIGNS(f##gt), SIGNS(f##ge)

__global__ void packed(Rec r) {
  u32 a = r.in<u32>(0), b = r.in<u32>(1);
  ONE(abs), ONE(absss), ONE(neg), ONE(negss);
  TWO(add), TWO(addss), TWO(addus), TWO(sub), TWO(subss), TWO(subus), TWO(haddu);
  SIGNS(avg), SIGNS(absdiff), SIGNS(sad), SIGNS(min), SIGNS(max);
  TESTS(cmp), TESTS(set);
  EXPR(__nv_bswap16(a)), EXPR(__nv_bswap32(a)), EXPR(__nv_bswap64((u64)a << 32 | b));
}

#define THREE(f) EXPR(f(a, b, c))
#define KINDS(f) THREE(f##_s32), THREE(f##_u32), THREE(f##_s16x2), THREE(f##_u16x2)
#define RELU(f) THREE(f##_s32_relu), THREE(f##_s16x2_relu)
#define DPX(pick) \
  KINDS(__vi##pick##3), RELU(__vi##pick##3), KINDS(__viadd##pick), RELU(__viadd##pick); \
  EXPR(__vi##pick##_s32_relu(a, b)), EXPR(__vi##pick##_s16x2_relu(a, b)); \
  EXPR(__vib##pick##_s32(a, b, &low)), EXPR(low), EXPR(__vib##pick##_u32(a, b, &low)), EXPR(low); \
  EXPR(__vib##pick##_s16x2(a, b, &high, &low)), EXPR(2 * high + low); \
  EXPR(__vib##pick##_u16x2(a, b, &high, &low)), EXPR(2 * high + low)

__global__ void dpx(Rec r) {
  u32 a = r.in<u32>(0), b = r.in<u32>(1), c = r.in<u32>(2);
  bool high, low;
  DPX(min);
  DPX(max);
}

int main() {
  sweep(packed, B32);
  sweep(dpx, B32);
}
