/* The exponential, as the other functions need it: e^x = 2^n e^r, where n is whole and |r| <= ln(2) / 2. */
#pragma once

#include "coefficients.h"

namespace heddle
{
template <class T> INLINE T exp_reduced(T r) { return fma(fma(exp_poly(r), r, T(1)), r, T(1)); }

/* m 2^n, which stands for base^x. One unit of n is `unit` of x. */
template <class T> INLINE T exp_result(T m, Whole<T> n, T x, T unit)
{
    if (!RARELY(is_beyond(x, (bias<T> - 3) * unit)))
        return n.scale(m);
    if (!(fabs(x) < T(1.5) * bias<T> * unit))
        return x < 0 ? 0 : x + infinity<T>;
    int e = n.integer();
    return m * two_to<T>(e >> 1) * two_to<T>(e - (e >> 1));
}

/* e^(hi + lo) within an ulp. Where hi alone decides the result, lo may be anything. */
template <class T> INLINE T exp(Pair<T> x)
{
    Whole<T> n = nearest_whole(x.hi, log2_e<T>.hi);
    T r = fma(n.value(), -ln2<T>.hi, x.hi) + fma(n.value(), -ln2<T>.lo, x.lo);
    return exp_result(exp_reduced(r), n, x.hi, ln2<T>.hi);
}

INLINE double exp(double x)
{
    Whole<double> n = nearest_whole(x, log2_e<double>.hi);
    return exp_result(exp_reduced(minus_multiple(x, n.value(), ln2<double>)), n, x, ln2<double>.hi);
}

/* For an x whose result is known to be a normal number. */
INLINE double exp_normal(double x)
{
    Whole<double> n = nearest_whole(x, log2_e<double>.hi);
    return n.scale(exp_reduced(minus_multiple(x, n.value(), ln2<double>)));
}
} // namespace heddle
