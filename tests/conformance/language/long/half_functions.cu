// Every function of __half and __nv_bfloat16 whose result is exact, on the host and on the device.
#include "both_sides.h"
#include <cuda_bf16.h>
#include <cuda_fp16.h>

HD u32 canon(__half v) { return canon_f16(as<u16>(v)); }
HD u32 canon(__half2 v) { return canon_f16x2(as<u32>(v)); }
HD u32 canon(__nv_bfloat16 v) { return canon_bf16(as<u16>(v)); }
HD u32 canon(__nv_bfloat162 v) { return canon_bf16x2(as<u32>(v)); }
#define F(...) r(#__VA_ARGS__, canon(__VA_ARGS__))
#define OPERANDS \
  Two p = r.template in<Two>(0), q = r.template in<Two>(1), s = r.template in<Two>(2); \
  auto a = p.x, b = q.x, c = s.x; \
  (void)a, (void)b, (void)c

template <class Two> struct Arithmetic {
  template <class R> static HD void record(R &r) {
    OPERANDS;
#define BINARY(name, suffix) F(name##suffix(a, b)), F(name##2##suffix(p, q))
#define BASIC(name) BINARY(name, ), BINARY(name, _rn), BINARY(name, _sat)
    BASIC(__hadd), BASIC(__hsub), BASIC(__hmul);
    BINARY(__hmin, ), BINARY(__hmax, );
    // Adding zero hides which zero was picked: in software, NVIDIA's choice differs from its documentation.
    F(__hmin_nan(a, b) + as<Two>(0).x), F(__hmax2_nan(p, q) + as<Two>(0));
    F(__hneg(a)), F(__habs(a)), F(__hneg2(p)), F(__habs2(p)), F(__hisnan2(p));
#define COMPARE(name) \
  r(#name, __h##name(a, b) + 2 * __hb##name##2(p, q)), F(__h##name##2(p, q)), EXPR(__h##name##2_mask(p, q))
    COMPARE(eq), COMPARE(ne), COMPARE(lt), COMPARE(le), COMPARE(gt), COMPARE(ge);
    COMPARE(equ), COMPARE(neu), COMPARE(ltu), COMPARE(leu), COMPARE(gtu), COMPARE(geu);
    r("operators of pairs", (p == q) | (p != q) << 1 | (p < q) << 2 | (p >= q) << 3 | (a != b) << 4);
    EXPR(__hisinf(a)), EXPR((bool)a), EXPR((short)a), EXPR((u8)a), EXPR((signed char)a), EXPR((u32)a), EXPR((long)a);
    F(a++), F(--a), F(a -= b), F(p *= q), F(++p);
  }
};

template <class Two> __global__ void device_only(Rec r) {
  OPERANDS;
#if __CUDA_ARCH__ >= 800
  F(__hfma(a, b, c)), F(__hfma_sat(a, b, c)), F(__hfma2(p, q, s)), F(__hfma2_sat(p, q, s));
  F(__hfma2_relu(p, q, s)), F(__hcmadd(p, q, s));
#endif
  F(h2ceil(p)), F(h2floor(p)), F(h2rint(p)), F(h2trunc(p));
  F(__shfl_sync(FULL, a, 3)), F(__shfl_up_sync(FULL, p, 2, 8)), F(__shfl_down_sync(FULL, a, 1));
  const Two *memory = (const Two *)(r.inputs + global_id());
  F(__ldg(memory)), F(__ldg(&memory->y)), F(__ldcs(memory)), F(__ldcg(&memory->x));

  // The inexact functions are at most one step from the correctly rounded result.
  typedef decltype(a) One;
  auto near = [](One got, double exact) { return abs((int)canon(got) - (int)canon(One(exact))) <= 1; };
  double x = (float)a;
#define NEAR(name) r(#name, near(h##name(a), name(x)))
  NEAR(sqrt), NEAR(rsqrt), NEAR(exp), NEAR(exp2), NEAR(exp10), NEAR(log), NEAR(log2), NEAR(log10);
  NEAR(sin), NEAR(cos), NEAR(tanh);
  r("rcp", near(hrcp(a), 1 / x));
  r("division", near(a / b, x / (float)b));
}

#define MODES(X, ...) X(__VA_ARGS__, _rn), X(__VA_ARGS__, _rz), X(__VA_ARGS__, _rd), X(__VA_ARGS__, _ru)
#define INTEGERS(X, ...) \
  MODES(X, short, __VA_ARGS__), MODES(X, ushort, __VA_ARGS__), MODES(X, int, __VA_ARGS__), \
      MODES(X, uint, __VA_ARGS__), MODES(X, ll, __VA_ARGS__), MODES(X, ull, __VA_ARGS__)
#define FROM(source, format, mode) F(__##source##2##format##mode(v))
#define TO(target, format, mode) EXPR(__##format##2##target##mode(format##_value))
// Many conversions of integers are for the device alone.
#ifdef __CUDA_ARCH__
#define ON_DEVICE(...) __VA_ARGS__
#else
#define ON_DEVICE(...)
#endif

struct FromIntegers {
  template <class R> static HD void record(R &r) {
    u64 v = r.template in<u64>(0);
    INTEGERS(FROM, half);
    ON_DEVICE(INTEGERS(FROM, bfloat16));
  }
};
struct ToIntegers {
  template <class R> static HD void record(R &r) {
    __half half_value = r.template in<__half>(0);
    __nv_bfloat16 bfloat16_value = r.template in<__nv_bfloat16>(0);
    ON_DEVICE(INTEGERS(TO, half), INTEGERS(TO, bfloat16));
    EXPR((int)half_value), EXPR((u64)half_value), EXPR((u16)bfloat16_value), EXPR((s64)bfloat16_value);
    F(__half(bfloat16_value)), F(__nv_bfloat16(half_value));
  }
};
struct FromReals {
  template <class R> static HD void record(R &r) {
    float v = r.template in<float>(0);
    double d = v * (r.template in<u32>(1) & 1 ? 1 + 0x1p-40 : 1 - 0x1p-40);
    MODES(FROM, float, half), MODES(FROM, float, bfloat16);
    F(__double2half(d)), F(__double2bfloat16(d)), F(__float2half2_rn(v)), F(__floats2bfloat162_rn(v, -v));
  }
};

int main() {
  both_sides<Arithmetic<__half2>>("half", F16X2);
  both_sides<Arithmetic<__nv_bfloat162>>("bfloat16", BF16X2);
  both_sides<FromIntegers>("from integers", B64);
  both_sides<ToIntegers>("to integers, from the edges of half", F16);
  both_sides<ToIntegers>("to integers, from the edges of bfloat16", BF16);
  both_sides<FromReals>("from reals", F32);
  sweep(device_only<__half2>, F16X2);
  sweep(device_only<__nv_bfloat162>, BF16X2);
}
