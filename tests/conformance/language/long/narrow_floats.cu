// The 8-, 6- and 4-bit floating-point types: every conversion, on the host and on the device.
#include "both_sides.h"
#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>

#define HALVES(...) r(#__VA_ARGS__, canon_f16x2(as<u32>(__VA_ARGS__)))
// Which NaN a double becomes is not specified.
HD double number(float f) { return f == f ? f : 0; }

struct Functions {
  template <class R> static HD void record(R &r) {
    float f = r.template in<float>(0), g = r.template in<float>(1);
    double d = number(f) * (1 + 0x1p-40);
    float2 v = make_float2(f, g);
    __half2_raw h = __floats2half2_rn(f, g);
    __nv_bfloat162_raw b = __floats2bfloat162_rn(f, g);
#define NARROW(size, ...) \
  r("float " #__VA_ARGS__, __nv_cvt_float_to_##size(f, __VA_ARGS__)), \
      r("double " #__VA_ARGS__, __nv_cvt_double_to_##size(d, __VA_ARGS__)), \
      r("float2 " #__VA_ARGS__, __nv_cvt_float2_to_##size##x2(v, __VA_ARGS__))
#define NARROW_ALL(size, ...) \
  NARROW(size, __VA_ARGS__), r("half2 " #__VA_ARGS__, __nv_cvt_halfraw2_to_##size##x2(h, __VA_ARGS__)), \
      r("bfloat162 " #__VA_ARGS__, __nv_cvt_bfloat16raw2_to_##size##x2(b, __VA_ARGS__))
    NARROW_ALL(fp8, __NV_SATFINITE, __NV_E4M3), NARROW_ALL(fp8, __NV_NOSAT, __NV_E4M3);
    NARROW_ALL(fp8, __NV_SATFINITE, __NV_E5M2), NARROW_ALL(fp8, __NV_NOSAT, __NV_E5M2);
    NARROW_ALL(fp6, __NV_E2M3, cudaRoundNearest), NARROW_ALL(fp6, __NV_E3M2, cudaRoundNearest);
    NARROW_ALL(fp6, __NV_E2M3, cudaRoundZero), NARROW_ALL(fp4, __NV_E2M1, cudaRoundZero);
    NARROW_ALL(fp4, __NV_E2M1, cudaRoundNearest);
    NARROW(e8m0, __NV_SATFINITE, cudaRoundPosInf), NARROW(e8m0, __NV_SATFINITE, cudaRoundZero);
    NARROW(e8m0, __NV_NOSAT, cudaRoundPosInf), NARROW(e8m0, __NV_NOSAT, cudaRoundZero);
    u32 codes = mix(r.template in<u32>(2));
    HALVES(__nv_cvt_fp8x2_to_halfraw2(codes, __NV_E4M3)), HALVES(__nv_cvt_fp8x2_to_halfraw2(codes, __NV_E5M2));
    HALVES(__nv_cvt_fp6x2_to_halfraw2(codes & 0x3f3f, __NV_E2M3)), HALVES(__nv_cvt_fp4x2_to_halfraw2(codes, __NV_E2M1));
    EXPR(__nv_cvt_fp6_to_halfraw(codes & 0x3f, __NV_E3M2).x), EXPR(as<u32>(__nv_cvt_e8m0x2_to_bf162raw(codes)));
  }
};

template <class One, class Two, class Four> struct Classes {
  template <class R> static HD void record(R &r) {
    float f = r.template in<float>(0), g = r.template in<float>(1);
    int i = (int)mix(as<u32>(f)) >> as<u32>(g) % 32;
    EXPR(One(f).__x), EXPR(One(number(f)).__x), EXPR(One(__half(f)).__x), EXPR(One(__nv_bfloat16(f)).__x);
    EXPR(One(i).__x), EXPR(One((u64)i).__x), EXPR(Two(make_double2(number(f), number(g))).__x);
    EXPR(Four(make_float4(f, g, -f, 1)).__x), EXPR(Four(__floats2half2_rn(f, g), __floats2half2_rn(3, f)).__x);
    EXPR((float)One(f)), EXPR(((float2)Two(make_float2(f, g))).y), EXPR(((float4)Four(make_float4(1, 2, f, g))).z);
    EXPR(sizeof(One) + 10 * sizeof(Two) + 100 * sizeof(Four) + 1000 * alignof(Four));
  }
};

template <class One> struct Widening {
  template <class R> static HD void record(R &r) {
    One v = as<One>(mix(r.template in<u32>(2)));
    EXPR((double)v), EXPR((bool)v), EXPR((signed char)v), EXPR((u8)v), EXPR((short)v), EXPR((u32)v), EXPR((s64)v);
    EXPR((u64)v), EXPR(canon_f16(as<u16>((__half)v))), EXPR(canon_bf16(as<u16>((__nv_bfloat16)v)));
  }
};

#define CLASSES(size, kind) \
  both_sides<Classes<__nv_##size##_##kind, __nv_##size##x2_##kind, __nv_##size##x4_##kind>>(#kind, F32)

int main() {
  both_sides<Functions>("functions", F32);
  CLASSES(fp8, e4m3), CLASSES(fp8, e5m2), CLASSES(fp6, e2m3), CLASSES(fp6, e3m2), CLASSES(fp4, e2m1);
  both_sides<Widening<__nv_fp8_e4m3>>("widening e4m3", B32);
  both_sides<Widening<__nv_fp8_e5m2>>("widening e5m2", B32);
  both_sides<Widening<__nv_fp8_e8m0>>("widening e8m0", B32);
}
