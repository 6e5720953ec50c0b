/* What every function is built from, for float and double alike: the formats, the machine's instructions, and the
 * macros that give a template its two exported names. */
#pragma once

#define INLINE static inline __attribute__((always_inline))
#define EXPORT extern "C" __attribute__((always_inline))
/* Marks a path that most arguments skip, on the GPU by warp and on the CPU by vector. */
#define RARELY(condition) __builtin_expect(!!(condition), 0)

#define EXPORT_UNARY(name)                                   \
    EXPORT float __nv_##name##f(float x) { return name(x); } \
    EXPORT double __nv_##name(double x) { return name(x); }
#define EXPORT_BINARY(name)                                              \
    EXPORT float __nv_##name##f(float x, float y) { return name(x, y); } \
    EXPORT double __nv_##name(double x, double y) { return name(x, y); }
/* For the seldom used functions whose float form is the double one, rounded. */
#define EXPORT_FROM_DOUBLE(name)                                \
    extern "C" double __nv_##name(double x) { return name(x); } \
    EXPORT float __nv_##name##f(float x) { return (float)__nv_##name(x); }

/* Asks about the compilation that the library is linked into. */
__attribute__((const)) int reflect(const char *question) __asm__("__nvvm_reflect");

namespace heddle
{
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;

/* Whether the program was compiled with -ftz=true; a constant once the library is linked. */
INLINE bool flushing() { return reflect("__CUDA_FTZ"); }

template <class T> struct Format;
template <> struct Format<float> {
    using Bits = u32;
    using Signed = int;
    static constexpr int fraction_bits = 23, bias = 127;
};
template <> struct Format<double> {
    using Bits = u64;
    using Signed = i64;
    static constexpr int fraction_bits = 52, bias = 1023;
};
template <class T> using Bits = typename Format<T>::Bits;
template <class T> using Signed = typename Format<T>::Signed;
template <class T> constexpr int fraction_bits = Format<T>::fraction_bits;
template <class T> constexpr int bias = Format<T>::bias;
template <class T> constexpr bool is_float = sizeof(T) == 4;

template <class T> INLINE constexpr Bits<T> bits(T x) { return __builtin_bit_cast(Bits<T>, x); }
template <class T> INLINE constexpr T from_bits(Bits<T> b) { return __builtin_bit_cast(T, b); }
/* 2^e, for the e of a normal number. */
template <class T> INLINE constexpr T two_to(int e) { return from_bits<T>(Bits<T>(e + bias<T>) << fraction_bits<T>); }
/* The value that suits the format. */
template <class T> INLINE constexpr T choose(double for_float, double for_double)
{
    return T(is_float<T> ? for_float : for_double);
}

template <class T> constexpr T infinity = T(__builtin_inf());
template <class T> constexpr T not_a_number = T(__builtin_nan(""));
template <class T> constexpr T min_normal = two_to<T>(1 - bias<T>);
/* Adding this rounds a small number to an integer, which the low bits of the sum then hold. */
template <class T> constexpr T rounder = T(1.5) * two_to<T>(fraction_bits<T>);

#define BUILTIN1(name)                                            \
    INLINE float name(float x) { return __builtin_##name##f(x); } \
    INLINE double name(double x) { return __builtin_##name(x); }
#define BUILTIN2(name)                                                        \
    INLINE float name(float x, float y) { return __builtin_##name##f(x, y); } \
    INLINE double name(double x, double y) { return __builtin_##name(x, y); }
// clang-format off
BUILTIN1(fabs) BUILTIN1(floor) BUILTIN1(ceil) BUILTIN1(trunc) BUILTIN1(rint)
BUILTIN2(fmin) BUILTIN2(fmax) BUILTIN2(copysign)
    // clang-format on

    INLINE float fma(float x, float y, float z)
{
    return __builtin_fmaf(x, y, z);
}
INLINE double fma(double x, double y, double z) { return __builtin_fma(x, y, z); }

template <class T> INLINE bool is_nan(T x) { return x != x; }
template <class T> INLINE bool is_inf(T x) { return fabs(x) == infinity<T>; }
template <class T> INLINE bool is_finite(T x) { return fabs(x) < infinity<T>; }
template <class T> INLINE bool is_ordinary(T x) { return x != 0 && is_finite(x); }
/* One comparison of the bits, which is shorter than what the compiler makes of two on the value. */
template <class T> INLINE bool is_positive_finite(T x) { return bits(x) - 1 < bits(infinity<T>) - 1; }
template <class T> INLINE bool sign_bit(T x) { return Signed<T>(bits(x)) < 0; }
/* Whether x is NaN or has about reached the limit. It spares a GPU's double unit, which sets the pace. */
INLINE bool is_beyond(float x, float limit) { return !(fabs(x) < limit); }
INLINE bool is_beyond(double x, double limit) { return u32(bits(x) >> 32) * 2 >= u32(bits(limit) >> 32) * 2; }
INLINE int clamp(int x, int low, int high) { return x < low ? low : x > high ? high : x; }

/* Correctly rounded, whatever -prec-div and -prec-sqrt say. */
INLINE float divide(float x, float y) { return __nvvm_div_rn_f(x, y); }
INLINE double divide(double x, double y) { return x / y; }
INLINE float root(float x) { return __nvvm_sqrt_rn_f(x); }
INLINE double root(double x) { return __builtin_sqrt(x); }

/* The hardware's approximations, within 2 ulp. They flush subnormal arguments and results. */
INLINE float exp2_estimate(float x) { return __nvvm_ex2_approx_ftz_f(x); }
INLINE float log2_estimate(float x) { return __nvvm_lg2_approx_ftz_f(x); }

/* 1/x within an ulp, where both are normal numbers. */
INLINE float reciprocal(float x) { return __nvvm_rcp_approx_ftz_f(x); }
INLINE double reciprocal(double x)
{
    double r = __nvvm_rcp_approx_ftz_d(x), e = fma(-x, r, 1.0);
    return fma(fma(e, e, e), r, r);
}

/* A whole number, held as its sum with the rounder so that neither use needs a conversion. */
template <class T> struct Whole {
    T sum;
    T value() const { return sum - rounder<T>; }
    int integer() const { return int(bits(sum) - bits(rounder<T>)); }
    bool has_bit(int mask) const { return bits(sum) & mask; }
    /* x 2^value, if that and x are normal numbers. */
    T scale(T x) const { return from_bits<T>(bits(x) + (bits(sum) << fraction_bits<T>)); }
};
template <class T> INLINE Whole<T> nearest_whole(T x, T factor) { return {fma(x, factor, rounder<T>)}; }

/* c[0] + c[1] x + ... */
template <class T, int n> INLINE T horner(T x, const T (&c)[n])
{
    T sum = c[n - 1];
#pragma unroll
    for (int i = n - 2; i >= 0; i--)
        sum = fma(sum, x, c[i]);
    return sum;
}

/* A finite positive x as fraction 2^exponent, where low <= fraction < 2 low. */
template <class T> struct Split {
    T fraction;
    int exponent;
    T real_exponent;
};
template <class T> INLINE Split<T> split_positive(T x, T low)
{
    constexpr int lift = fraction_bits<T> + 1;
    bool subnormal = x < min_normal<T>;
    Bits<T> b = bits(subnormal ? x * two_to<T>(lift) : x);
    Signed<T> e = Signed<T>(b - bits(low)) >> fraction_bits<T>;
    Bits<T> field = Bits<T>(e) << fraction_bits<T>;
    int exponent = int(e) - (subnormal ? lift : 0);
    T real = is_float<T> ? fma(T(int(field)), T(0x1p-23), T(subnormal ? -lift : 0)) : T(exponent);
    return {from_bits<T>(b - field), exponent, real};
}

/* x 2^e, rounded once. */
template <class T> INLINE T ldexp(T x, int e)
{
    /* A step down leaves room for a whole significand, so it is inexact only if the result is 0 anyway. */
    constexpr int up = bias<T>, down = 2 - bias<T> + fraction_bits<T>;
    if (RARELY(e > up || e < 1 - up)) {
#pragma unroll
        for (int i = 0; i < 2; i++) {
            int step = e > up ? up : e < 1 - up ? down : 0;
            x *= two_to<T>(step);
            e -= step;
        }
        e = clamp(e, 1 - up, up);
    }
    return x * two_to<T>(e);
}
} // namespace heddle
