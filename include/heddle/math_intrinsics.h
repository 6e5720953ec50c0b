/* The float, double, type-casting and integer intrinsics. A part of heddle/math.h. */
#ifndef HEDDLE_MATH_INTRINSICS_H
#define HEDDLE_MATH_INTRINSICS_H

#define __HEDDLE_INTRINSIC1(R, name, A) __HEDDLE_FORWARD1(R, __##name, name, A)
#define __HEDDLE_INTRINSIC2(R, name, A) __HEDDLE_FORWARD2(R, __##name, name, A, A)
#define __HEDDLE_INTRINSIC3(R, name, A) __HEDDLE_FORWARD3(R, __##name, name, A, A, A)

// clang-format off
/* To nearest, towards zero, up and down. */
#define __HEDDLE_ROUNDED(arity, R, name, A)                                             \
    __HEDDLE_INTRINSIC##arity(R, name##_rn, A) __HEDDLE_INTRINSIC##arity(R, name##_rz, A) \
    __HEDDLE_INTRINSIC##arity(R, name##_ru, A) __HEDDLE_INTRINSIC##arity(R, name##_rd, A)

__HEDDLE_ROUNDED(2, float, fadd, float)       __HEDDLE_ROUNDED(2, double, dadd, double)
__HEDDLE_ROUNDED(2, float, fsub, float)       __HEDDLE_ROUNDED(2, double, dsub, double)
__HEDDLE_ROUNDED(2, float, fmul, float)       __HEDDLE_ROUNDED(2, double, dmul, double)
__HEDDLE_ROUNDED(2, float, fdiv, float)       __HEDDLE_ROUNDED(2, double, ddiv, double)
__HEDDLE_ROUNDED(1, float, frcp, float)       __HEDDLE_ROUNDED(1, double, drcp, double)
__HEDDLE_ROUNDED(1, float, fsqrt, float)      __HEDDLE_ROUNDED(1, double, dsqrt, double)
__HEDDLE_ROUNDED(3, float, fmaf, float)       __HEDDLE_ROUNDED(3, double, fma, double)
__HEDDLE_ROUNDED(3, float, fmaf_ieee, float)  __HEDDLE_INTRINSIC1(float, frsqrt_rn, float)
__HEDDLE_INTRINSIC1(float, saturatef, float)

/* Fast and less accurate. */
__HEDDLE_FORWARD1(float, __sinf, fast_sinf, float)     __HEDDLE_FORWARD1(float, __cosf, fast_cosf, float)
__HEDDLE_FORWARD1(float, __tanf, fast_tanf, float)     __HEDDLE_FORWARD1(float, __tanhf, fast_tanhf, float)
__HEDDLE_FORWARD1(float, __expf, fast_expf, float)     __HEDDLE_FORWARD1(float, __exp10f, fast_exp10f, float)
__HEDDLE_FORWARD1(float, __logf, fast_logf, float)     __HEDDLE_FORWARD1(float, __log2f, fast_log2f, float)
__HEDDLE_FORWARD1(float, __log10f, fast_log10f, float)
__HEDDLE_FORWARD2(float, __powf, fast_powf, float, float)
__HEDDLE_FORWARD2(float, __fdividef, fast_fdividef, float, float)
__HEDDLE_FORWARD3(void, __sincosf, fast_sincosf, float, float *, float *)

/* Conversions. */
__HEDDLE_ROUNDED(1, int, float2int, float)                  __HEDDLE_ROUNDED(1, int, double2int, double)
__HEDDLE_ROUNDED(1, unsigned, float2uint, float)            __HEDDLE_ROUNDED(1, unsigned, double2uint, double)
__HEDDLE_ROUNDED(1, long long, float2ll, float)             __HEDDLE_ROUNDED(1, long long, double2ll, double)
__HEDDLE_ROUNDED(1, unsigned long long, float2ull, float)   __HEDDLE_ROUNDED(1, unsigned long long, double2ull, double)
__HEDDLE_ROUNDED(1, float, int2float, int)                  __HEDDLE_INTRINSIC1(double, int2double_rn, int)
__HEDDLE_ROUNDED(1, float, uint2float, unsigned)            __HEDDLE_INTRINSIC1(double, uint2double_rn, unsigned)
__HEDDLE_ROUNDED(1, float, ll2float, long long)             __HEDDLE_ROUNDED(1, double, ll2double, long long)
__HEDDLE_ROUNDED(1, float, ull2float, unsigned long long)   __HEDDLE_ROUNDED(1, double, ull2double, unsigned long long)
__HEDDLE_ROUNDED(1, float, double2float, double)

/* Reinterpretations. */
__HEDDLE_INTRINSIC1(int, float_as_int, float)               __HEDDLE_INTRINSIC1(float, int_as_float, int)
__HEDDLE_INTRINSIC1(unsigned, float_as_uint, float)         __HEDDLE_INTRINSIC1(float, uint_as_float, unsigned)
__HEDDLE_INTRINSIC1(long long, double_as_longlong, double)  __HEDDLE_INTRINSIC1(double, longlong_as_double, long long)
__HEDDLE_INTRINSIC1(int, double2hiint, double)              __HEDDLE_INTRINSIC1(int, double2loint, double)
__HEDDLE_INTRINSIC2(double, hiloint2double, int)

/* Integers. */
__HEDDLE_INTRINSIC1(int, popc, unsigned)          __HEDDLE_INTRINSIC1(int, popcll, unsigned long long)
__HEDDLE_INTRINSIC1(int, clz, int)                __HEDDLE_INTRINSIC1(int, clzll, long long)
__HEDDLE_INTRINSIC1(int, ffs, int)                __HEDDLE_INTRINSIC1(int, ffsll, long long)
__HEDDLE_INTRINSIC1(unsigned, brev, unsigned)     __HEDDLE_INTRINSIC1(unsigned long long, brevll, unsigned long long)
__HEDDLE_INTRINSIC2(int, mul24, int)              __HEDDLE_INTRINSIC2(unsigned, umul24, unsigned)
__HEDDLE_INTRINSIC2(int, mulhi, int)              __HEDDLE_INTRINSIC2(unsigned, umulhi, unsigned)
__HEDDLE_INTRINSIC2(long long, mul64hi, long long) __HEDDLE_INTRINSIC2(unsigned long long, umul64hi, unsigned long long)
__HEDDLE_INTRINSIC2(int, hadd, int)               __HEDDLE_INTRINSIC2(unsigned, uhadd, unsigned)
__HEDDLE_INTRINSIC2(int, rhadd, int)              __HEDDLE_INTRINSIC2(unsigned, urhadd, unsigned)
__HEDDLE_INTRINSIC3(unsigned, usad, unsigned)     __HEDDLE_FORWARD3(unsigned, __sad, sad, int, int, unsigned)
__HEDDLE_INTRINSIC3(unsigned, byte_perm, unsigned)

/* Instructions that libdevice has no name for. */
#define __HEDDLE_INSTRUCTION(R, name, instruction, A, B, C)                                  \
    __HEDDLE_MATH R name(A __a, B __b, C __c)                                                \
    {                                                                                        \
        R __d;                                                                               \
        __asm__(instruction " %0, %1, %2, %3;" : "=r"(__d) : "r"(__a), "r"(__b), "r"(__c)); \
        return __d;                                                                          \
    }
__HEDDLE_INSTRUCTION(unsigned, __funnelshift_l, "shf.l.wrap.b32", unsigned, unsigned, unsigned)
__HEDDLE_INSTRUCTION(unsigned, __funnelshift_lc, "shf.l.clamp.b32", unsigned, unsigned, unsigned)
__HEDDLE_INSTRUCTION(unsigned, __funnelshift_r, "shf.r.wrap.b32", unsigned, unsigned, unsigned)
__HEDDLE_INSTRUCTION(unsigned, __funnelshift_rc, "shf.r.clamp.b32", unsigned, unsigned, unsigned)
__HEDDLE_INSTRUCTION(unsigned, __fns, "fns.b32", unsigned, unsigned, int)

/* A dot product takes its operands packed in a word or as vectors. */
#define __HEDDLE_DOT(name, instruction, A, B)                                                       \
    __HEDDLE_INSTRUCTION(int, name, instruction ".s32.s32", int, int, int)                          \
    __HEDDLE_INSTRUCTION(unsigned, name, instruction ".u32.u32", unsigned, unsigned, unsigned)      \
    __HEDDLE_MATH int name(A __a, B __b, int __c)                                                   \
    { return name(__builtin_bit_cast(int, __a), __builtin_bit_cast(int, __b), __c); }               \
    __HEDDLE_MATH unsigned name(u##A __a, u##B __b, unsigned __c)                                   \
    { return name(__builtin_bit_cast(unsigned, __a), __builtin_bit_cast(unsigned, __b), __c); }
__HEDDLE_DOT(__dp4a, "dp4a", char4, char4)
__HEDDLE_DOT(__dp2a_lo, "dp2a.lo", short2, char4)
__HEDDLE_DOT(__dp2a_hi, "dp2a.hi", short2, char4)
// clang-format on

#endif
