/* Exponentials, and the hyperbolic functions that are made of them. */
#include "exp.h"

namespace heddle
{
/* 2^(x factor) on the hardware's exponential. n stops at the ends of the normal range; what is left over then goes
 * into the estimate, which overflows or underflows by itself. Both parts of the factor must be positive. */
INLINE float exp2_of_product(float x, Pair<float> factor)
{
    constexpr float biased = rounder<float> + bias<float>;
    float sum = fmin(fmax(fma(x, factor.hi, biased), biased - 126), biased + 127);
    float fraction = fma(x, factor.lo, fma(x, factor.hi, biased - sum));
    return exp2_estimate(fraction) * from_bits<float>(bits(sum) << 23);
}

INLINE float exp(float x) { return exp2_of_product(x, log2_e<float>); }
INLINE float exp10(float x) { return exp2_of_product(x, log2_10<float>); }

INLINE double exp10(double x)
{
    Whole<double> n = nearest_whole(x, log2_10<double>.hi);
    double r = times(minus_multiple(x, n.value(), log10_2<double>), ln10<double>);
    return exp_result(exp_reduced(r), n, x, log10_2<double>.hi);
}

EXPORT double __nv_exp2(double x)
{
    Whole<double> n = nearest_whole(x, 1.0);
    return exp_result(exp_reduced(times(x - n.value(), ln2<double>)), n, x, 1.0);
}

/* e^x = 2^n (1 + head + tail), where head is exact. */
template <class T> struct ExpParts {
    int n;
    T head, tail;
};
template <class T> INLINE ExpParts<T> exp_parts(T x)
{
    Whole<T> n = nearest_whole(x, log2_e<T>.hi);
    T head = fma(n.value(), -ln2<T>.hi, x), low = n.value() * -ln2<T>.lo, r = head + low;
    return {n.integer(), head, fma(r * r, expm1_poly(r), low)};
}

/* Past this, even e^x / 2 overflows. */
template <class T> constexpr T overflow_bound = choose<T>(89.5, 710.6);

/* Works on half of the result, as 2^n itself may overflow. */
template <class T> INLINE T expm1(T x)
{
    if (RARELY(!(fabs(x) >= two_to<T>(-60))))
        return x;
    ExpParts<T> e = exp_parts(fmin(fmax(x, T(-40)), choose<T>(88.9, 709.9)));
    T s = two_to<T>(e.n - 1);
    if (RARELY(e.n > fraction_bits<T>))
        return 2 * fma(e.head + e.tail, s, s - T(0.5));
    return 2 * fma(e.tail, s, fma(e.head, s, s - T(0.5)));
}

/* (e^a + sign e^-a) / 2, for a >= 0. */
template <class T> INLINE T half_exp_sum(T a, T sign)
{
    ExpParts<T> e = exp_parts(a > overflow_bound<T> ? overflow_bound<T> : a);
    Pair<T> m = ordered_sum(T(1), e.head);
    m.lo += e.tail;
    T weight = sign * two_to<T>(-2 * clamp(e.n, 0, 40));
    return (m.hi + fma(reciprocal(rounded(m)), weight, m.lo)) * two_to<T>(e.n - 2) * 2;
}

template <class T> INLINE T cosh(T x) { return half_exp_sum(fabs(x), T(1)); }

template <class T> INLINE T sinh(T x)
{
    T z = x * x;
    if (z < 1)
        return fma(sinh_poly(z) * z, x, x);
    return copysign(half_exp_sum(fabs(x), T(-1)), x);
}

/* e^2a, or at least so much that tanh(a) rounds to 1. */
INLINE float exp_twice(float a) { return exp2_estimate(a * (2 * log2_e<float>.hi)); }
INLINE double exp_twice(double a) { return exp_normal(2 * fmin(a, 20.0)); }

template <class T> INLINE T tanh(T x)
{
    T z = x * x, a = fabs(x);
    return copysign(a >= T(0.7) ? fma(T(-2), reciprocal(exp_twice(a) + 1), T(1)) : fma(tanh_poly(z) * z, a, a), x);
}

// clang-format off
EXPORT_UNARY(exp)  EXPORT_UNARY(exp10) EXPORT_UNARY(expm1)
EXPORT_UNARY(sinh) EXPORT_UNARY(cosh)  EXPORT_UNARY(tanh)
// clang-format on
} // namespace heddle
