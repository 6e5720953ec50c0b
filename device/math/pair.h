/* Twice the working precision, as the unevaluated sum of two numbers (Dekker 1971; Knuth, TAOCP 4.2.2). */
#pragma once

#include "real.h"

namespace heddle
{
template <class T> struct Pair {
    T hi, lo;
};

template <class T> INLINE constexpr Pair<T> constant(double hi, double lo) { return {T(hi), T(hi - T(hi) + lo)}; }
template <class T> constexpr Pair<T> ln2 = constant<T>(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56);
template <class T> constexpr Pair<T> ln10 = constant<T>(0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53);
template <class T> constexpr Pair<T> log2_e = constant<T>(0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56);
template <class T> constexpr Pair<T> log2_10 = constant<T>(0x1.a934f0979a371p+1, 0x1.7f2495fb7fa6dp-53);
template <class T> constexpr Pair<T> log10_e = constant<T>(0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57);
template <class T> constexpr Pair<T> log10_2 = constant<T>(0x1.34413509f79ffp-2, -0x1.9dc1da994fd21p-59);
template <class T> constexpr Pair<T> pi = constant<T>(0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53);
template <class T> constexpr Pair<T> half_pi = {pi<T>.hi / 2, pi<T>.lo / 2};
template <class T> constexpr Pair<T> half_root_pi = constant<T>(0x1.c5bf891b4ef6bp-1, -0x1.618f13eb7ca89p-55);
template <class T> constexpr T root_half = T(0x1.6a09e667f3bcdp-1);

/* a + b exactly, if a is 0 or has at least b's exponent. */
template <class T> INLINE Pair<T> ordered_sum(T a, T b)
{
    T s = a + b;
    return {s, (a - s) + b};
}

template <class T> INLINE Pair<T> exact_sum(T a, T b)
{
    T s = a + b, b_taken = s - a;
    return {s, (a - (s - b_taken)) + (b - b_taken)};
}

template <class T> INLINE Pair<T> exact_product(T a, T b)
{
    T p = a * b;
    return {p, fma(a, b, -p)};
}

template <class T> INLINE T rounded(Pair<T> a) { return a.hi + a.lo; }
template <class T> INLINE Pair<T> normalized(Pair<T> a) { return ordered_sum(a.hi, a.lo); }

/* These leave lo a few ulps of hi at most, unless a sum cancels. */
template <class T> INLINE Pair<T> operator-(Pair<T> a) { return {-a.hi, -a.lo}; }

template <class T> INLINE Pair<T> operator+(Pair<T> a, T b)
{
    Pair<T> s = exact_sum(a.hi, b);
    return {s.hi, s.lo + a.lo};
}

template <class T> INLINE Pair<T> operator+(Pair<T> a, Pair<T> b) { return Pair<T>{a.hi, a.lo + b.lo} + b.hi; }

template <class T> INLINE Pair<T> operator*(Pair<T> a, T b)
{
    Pair<T> p = exact_product(a.hi, b);
    return {p.hi, fma(a.lo, b, p.lo)};
}

template <class T> INLINE Pair<T> operator*(Pair<T> a, Pair<T> b)
{
    Pair<T> p = a * b.hi;
    return {p.hi, fma(a.hi, b.lo, p.lo)};
}

template <class T> INLINE Pair<T> operator/(Pair<T> a, Pair<T> b)
{
    T r = reciprocal(b.hi), q = a.hi * r;
    return {q, fma(-q, b.lo, fma(-q, b.hi, a.hi) + a.lo) * r};
}

/* x c, rounded about once. */
template <class T> INLINE T times(T x, Pair<T> c) { return fma(x, c.hi, x * c.lo); }
/* x - n c, for the n that nearly cancels x. */
template <class T> INLINE T minus_multiple(T x, T n, Pair<T> c) { return fma(n, -c.lo, fma(n, -c.hi, x)); }
} // namespace heddle
