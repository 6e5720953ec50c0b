/* The logarithm, as the other functions need it: ln x = n ln 2 + ln m, where m is within a factor sqrt(2) of 1. */
#pragma once

#include "coefficients.h"

namespace heddle
{
/* ln x = n ln 2 + head + factor rest. The last product is left open, so that it can be fused. */
template <class T> struct LogParts {
    T n, head, factor, rest;
    T tail() const { return factor * rest; }
};

/* The u with ln(m) = 2 atanh(u / 2) = u + u^3 / 12 + ... */
template <class T> INLINE Pair<T> atanh_argument(T m)
{
    T f = m - 1, r = reciprocal(m + 1), u = (f + f) * r;
    return {u, fma(-u, f, 2 * (f - u)) * r};
}

INLINE LogParts<float> log_parts(Split<float> s)
{
    float f = s.fraction - 1;
    return {s.real_exponent, f, f, f * log_poly(f)};
}

INLINE LogParts<double> log_parts(Split<double> s)
{
    Pair<double> u = atanh_argument(s.fraction);
    double z = u.hi * u.hi;
    return {s.real_exponent, u.hi, 1, fma(atanh_poly(z) * z, u.hi, u.lo)};
}

template <class T> INLINE LogParts<T> log_parts(T x) { return log_parts(split_positive(x, root_half<T>)); }

/* Any logarithm of an x that is not positive and finite, and otherwise `ordinary`. */
template <class T> INLINE T log_result(T x, T ordinary)
{
    T nonzero = is_positive_finite(x) ? ordinary : fma(x, infinity<T>, infinity<T>);
    return x == 0 ? -infinity<T> : nonzero;
}

template <class T> INLINE T log_positive(T x)
{
    LogParts<T> p = log_parts(x);
    return fma(p.n, ln2<T>.hi, fma(p.factor, p.rest, p.head));
}

template <class T> INLINE T log(T x) { return log_result(x, log_positive(x)); }

/* 2 atanh(u / 2), with about as many extra bits as the exponent has. The low part is not small yet. */
INLINE Pair<float> atanh_series(Pair<float> u)
{
    float z = u.hi * u.hi;
    return {u.hi, fma(z, fma(atanh_poly(z), u.hi, u.lo / 4), u.lo)};
}

INLINE Pair<double> atanh_series(Pair<double> u)
{
    constexpr Pair<double> twelfth = {1.0 / 12, 0x1.5555555555555p-58};
    Pair<double> z = exact_product(u.hi, u.hi);
    Pair<double> factor = ordered_sum(twelfth.hi, fma(atanh_rest_poly(z.hi), z.hi, twelfth.lo));
    Pair<double> rest = z * u.hi * factor, sum = ordered_sum(u.hi, rest.hi);
    double slope = fma(fma(z.hi, 0.0625, 0.25), z.hi, 1.0);
    return {sum.hi, fma(u.lo, slope, sum.lo + rest.lo)};
}

/* ln x for a positive finite x, so precisely that a multiple of it can be exponentiated. */
template <class T> INLINE Pair<T> log_pair(T x)
{
    /* Short enough for its product with any exponent to be exact. */
    constexpr T ln2_head = from_bits<T>(bits(ln2<T>.hi) & -Bits<T>(2 * (bias<T> + 1)));
    constexpr T ln2_tail = ln2<T>.hi - ln2_head + ln2<T>.lo;
    Split<T> s = split_positive(x, root_half<T>);
    Pair<T> m = atanh_series(atanh_argument(s.fraction));
    T n = s.real_exponent, sum = fma(n, ln2_head, m.hi), lost = fma(n, ln2_head, -sum) + m.hi;
    return ordered_sum(sum, m.lo + fma(n, ln2_tail, lost));
}
} // namespace heddle
