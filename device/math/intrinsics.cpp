/* The functions that are one instruction or a few: directed rounding, conversions, integer operations, and the fast
 * approximations. */
#include "real.h"

namespace heddle
{
/* The float instruction `op`, in its flushing form under -ftz=true. */
#define FLUSHED(op, ...) (flushing() ? __nvvm_##op##_ftz_f(__VA_ARGS__) : __nvvm_##op##_f(__VA_ARGS__))
#define FLUSHED_CONVERSION(op, x) (flushing() ? __nvvm_##op##_ftz(x) : __nvvm_##op(x))

/* In assembly, as LLVM 19 turns the intrinsics that round towards zero into conversions that round to nearest. */
#define FROM_INTEGER(T, out, instruction, in)              \
    T result;                                              \
    asm(instruction " %0, %1;" : "=" out(result) : in(x)); \
    return result;

/* `mode` is CUDA's name for the rounding, and `ptx` is PTX's. */
#define ROUNDED(mode, ptx)                                                                                      \
    EXPORT float __nv_fadd_##mode(float x, float y) { return FLUSHED(add_##ptx, x, y); }                        \
    EXPORT float __nv_fsub_##mode(float x, float y) { return FLUSHED(add_##ptx, x, -y); }                       \
    EXPORT float __nv_fmul_##mode(float x, float y) { return FLUSHED(mul_##ptx, x, y); }                        \
    EXPORT float __nv_fdiv_##mode(float x, float y) { return FLUSHED(div_##ptx, x, y); }                        \
    EXPORT float __nv_frcp_##mode(float x) { return FLUSHED(rcp_##ptx, x); }                                    \
    EXPORT float __nv_fsqrt_##mode(float x) { return FLUSHED(sqrt_##ptx, x); }                                  \
    EXPORT float __nv_fmaf_##mode(float x, float y, float z) { return FLUSHED(fma_##ptx, x, y, z); }            \
    EXPORT float __nv_fmaf_ieee_##mode(float x, float y, float z)                                               \
    {                                                                                                           \
        asm("fma." #ptx ".f32 %0, %0, %1, %2;" : "+f"(x) : "f"(y), "f"(z));                                     \
        return x;                                                                                               \
    }                                                                                                           \
    EXPORT double __nv_dadd_##mode(double x, double y) { return __nvvm_add_##ptx##_d(x, y); }                   \
    EXPORT double __nv_dsub_##mode(double x, double y) { return __nvvm_add_##ptx##_d(x, -y); }                  \
    EXPORT double __nv_dmul_##mode(double x, double y) { return __nvvm_mul_##ptx##_d(x, y); }                   \
    EXPORT double __nv_ddiv_##mode(double x, double y) { return __nvvm_div_##ptx##_d(x, y); }                   \
    EXPORT double __nv_drcp_##mode(double x) { return __nvvm_rcp_##ptx##_d(x); }                                \
    EXPORT double __nv_dsqrt_##mode(double x) { return __nvvm_sqrt_##ptx##_d(x); }                              \
    EXPORT double __nv_fma_##mode(double x, double y, double z) { return __nvvm_fma_##ptx##_d(x, y, z); }       \
    EXPORT float __nv_double2float_##mode(double x) { return FLUSHED_CONVERSION(d2f_##ptx, x); }                \
    EXPORT double __nv_ll2double_##mode(i64 x){                                                                 \
        FROM_INTEGER(double, "d", "cvt." #ptx ".f64.s64", "l")} EXPORT double __nv_ull2double_##mode(u64 x){    \
        FROM_INTEGER(double, "d", "cvt." #ptx ".f64.u64", "l")} CONVERSIONS(int, int, i, "s32", "r", mode, ptx) \
        CONVERSIONS(u32, uint, ui, "u32", "r", mode, ptx) CONVERSIONS(i64, ll, ll, "s64", "l", mode, ptx)       \
            CONVERSIONS(u64, ull, ull, "u64", "l", mode, ptx)
#define CONVERSIONS(I, name, letters, type, in, mode, ptx)                                              \
    EXPORT I __nv_float2##name##_##mode(float x) { return FLUSHED_CONVERSION(f2##letters##_##ptx, x); } \
    EXPORT I __nv_double2##name##_##mode(double x) { return __nvvm_d2##letters##_##ptx(x); }            \
    EXPORT float __nv_##name##2float_##mode(I x) { FROM_INTEGER(float, "f", "cvt." #ptx ".f32." type, in) }

ROUNDED(rn, rn)
ROUNDED(rz, rz)
ROUNDED(ru, rp)
ROUNDED(rd, rm)

EXPORT double __nv_int2double_rn(int x) { return x; }
EXPORT double __nv_uint2double_rn(u32 x) { return x; }
EXPORT unsigned short __nv_float2half_rn(float x) { return __builtin_bit_cast(unsigned short, _Float16(x)); }
EXPORT float __nv_half2float(unsigned short x) { return __builtin_bit_cast(_Float16, x); }

EXPORT int __nv_float_as_int(float x) { return bits(x); }
EXPORT u32 __nv_float_as_uint(float x) { return bits(x); }
EXPORT float __nv_int_as_float(int x) { return from_bits<float>(x); }
EXPORT float __nv_uint_as_float(u32 x) { return from_bits<float>(x); }
EXPORT i64 __nv_double_as_longlong(double x) { return bits(x); }
EXPORT double __nv_longlong_as_double(i64 x) { return from_bits<double>(x); }
EXPORT int __nv_double2hiint(double x) { return int(bits(x) >> 32); }
EXPORT int __nv_double2loint(double x) { return int(bits(x)); }
EXPORT double __nv_hiloint2double(int hi, int lo) { return from_bits<double>(u64(hi) << 32 | u32(lo)); }

#define ORDER(I, prefix)                                            \
    EXPORT I __nv_##prefix##min(I x, I y) { return x < y ? x : y; } \
    EXPORT I __nv_##prefix##max(I x, I y) { return x > y ? x : y; }
ORDER(int, )
ORDER(u32, u)
ORDER(i64, ll)
ORDER(u64, ull)

EXPORT int __nv_abs(int x) { return x < 0 ? -u32(x) : x; }
EXPORT i64 __nv_llabs(i64 x) { return x < 0 ? -u64(x) : x; }
EXPORT int __nv_popc(u32 x) { return __builtin_popcount(x); }
EXPORT int __nv_popcll(u64 x) { return __builtin_popcountll(x); }
EXPORT int __nv_clz(int x) { return x ? __builtin_clz(x) : 32; }
EXPORT int __nv_clzll(i64 x) { return x ? __builtin_clzll(x) : 64; }
EXPORT int __nv_ffs(int x) { return 32 - __nv_clz(x & -u32(x)); }
EXPORT int __nv_ffsll(i64 x) { return 64 - __nv_clzll(x & -u64(x)); }
EXPORT u32 __nv_brev(u32 x) { return __builtin_bitreverse32(x); }
EXPORT u64 __nv_brevll(u64 x) { return __builtin_bitreverse64(x); }
/* The instruction's fourth selector bit, which copies a sign, is not part of this function. */
EXPORT u32 __nv_byte_perm(u32 x, u32 y, u32 selector) { return __nvvm_prmt(x, y, selector & 0x7777); }
EXPORT int __nv_mul24(int x, int y) { return __nvvm_mul24_i(x, y); }
EXPORT u32 __nv_umul24(u32 x, u32 y) { return __nvvm_mul24_ui(x, y); }
EXPORT int __nv_mulhi(int x, int y) { return __nvvm_mulhi_i(x, y); }
EXPORT u32 __nv_umulhi(u32 x, u32 y) { return __nvvm_mulhi_ui(x, y); }
EXPORT i64 __nv_mul64hi(i64 x, i64 y) { return __nvvm_mulhi_ll(x, y); }
EXPORT u64 __nv_umul64hi(u64 x, u64 y) { return __nvvm_mulhi_ull(x, y); }
EXPORT u32 __nv_sad(int x, int y, u32 z) { return __nvvm_sad_i(x, y, z); }
EXPORT u32 __nv_usad(u32 x, u32 y, u32 z) { return __nvvm_sad_ui(x, y, z); }
EXPORT int __nv_hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
EXPORT u32 __nv_uhadd(u32 x, u32 y) { return (x & y) + ((x ^ y) >> 1); }
EXPORT int __nv_rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
EXPORT u32 __nv_urhadd(u32 x, u32 y) { return (x | y) - ((x ^ y) >> 1); }

EXPORT float __nv_saturatef(float x) { return FLUSHED(saturate, x); }
EXPORT float __nv_sqrtf(float x) { return __builtin_sqrtf(x); }
EXPORT double __nv_sqrt(double x) { return root(x); }
EXPORT float __nv_fast_sqrtf(float x) { return FLUSHED(sqrt_approx, x); }
EXPORT float __nv_rsqrtf(float x) { return FLUSHED(rsqrt_approx, x); }
EXPORT double __nv_rsqrt(double x) { return __nvvm_rsqrt_approx_d(x); }
EXPORT double __nv_rcp64h(double x) { return __nvvm_rcp_approx_ftz_d(x); }
/* No float has a reciprocal root so near to a tie that these three roundings differ from one. */
EXPORT float __nv_frsqrt_rn(float x) { return float(1 / root(double(x))); }
EXPORT float __nv_exp2f(float x) { return FLUSHED(ex2_approx, x); }

EXPORT float __nv_fast_fdividef(float x, float y) { return FLUSHED(div_approx, x, y); }
EXPORT float __nv_fast_sinf(float x) { return FLUSHED(sin_approx, x); }
EXPORT float __nv_fast_cosf(float x) { return FLUSHED(cos_approx, x); }
EXPORT float __nv_fast_tanf(float x) { return __nv_fast_fdividef(__nv_fast_sinf(x), __nv_fast_cosf(x)); }
EXPORT float __nv_fast_expf(float x) { return __nv_exp2f(x * 1.44269504f); }
EXPORT float __nv_fast_exp10f(float x) { return __nv_exp2f(x * 3.32192809f); }
EXPORT float __nv_fast_log2f(float x) { return FLUSHED(lg2_approx, x); }
EXPORT float __nv_fast_logf(float x) { return __nv_fast_log2f(x) * 0.693147181f; }
EXPORT float __nv_fast_log10f(float x) { return __nv_fast_log2f(x) * 0.301029996f; }
EXPORT float __nv_fast_powf(float x, float y) { return __nv_exp2f(y * __nv_fast_log2f(x)); }

EXPORT void __nv_fast_sincosf(float x, float *sine, float *cosine)
{
    *sine = __nv_fast_sinf(x);
    *cosine = __nv_fast_cosf(x);
}

EXPORT float __nv_fast_tanhf(float x)
{
    if (reflect("__CUDA_ARCH") < 750)
        return fma(-2.0f, reciprocal(__nv_fast_expf(2 * x) + 1), 1.0f);
    asm("tanh.approx.f32 %0, %0;" : "+f"(x));
    return x;
}
} // namespace heddle
