/* Logarithms, and the inverse hyperbolic functions that are made of them. */
#include "log.h"

namespace heddle
{
/* ln(m) c + addend. */
template <class T> INLINE T change_base(LogParts<T> p, Pair<T> c, T addend)
{
    return fma(p.head, c.hi, fma(p.tail(), c.hi, fma(p.head, c.lo, addend)));
}

template <class T> INLINE T log2(T x)
{
    LogParts<T> p = log_parts(x);
    return log_result(x, p.n + change_base(p, log2_e<T>, T(-0.0)));
}

template <class T> INLINE T log10(T x)
{
    LogParts<T> p = log_parts(x);
    return log_result(x, fma(p.n, log10_2<T>.hi, change_base(p, log10_e<T>, p.n * log10_2<T>.lo)));
}

/* ln(1 + x) + twos ln 2. What the sum loses comes back as a first-order term. */
template <class T> INLINE T log1p(T x, T twos = 0)
{
    Pair<T> sum = exact_sum(T(1), x);
    LogParts<T> p = log_parts(sum.hi);
    T small = fma(p.factor, p.rest, sum.lo * reciprocal(sum.hi));
    return log_result(sum.hi, x == 0 ? x : fma(p.n + twos, ln2<T>.hi, p.head + small));
}

/* Past this, sqrt(x^2 + 1) is x. */
template <class T> constexpr T huge = two_to<T>(30);

template <class T> INLINE T asinh(T x)
{
    T a = fabs(x), above_one = fma(a, a * reciprocal(1 + root(fma(a, a, T(1)))), a);
    return copysign(log1p(a > huge<T> ? a - 1 : above_one, T(a > huge<T>)), x);
}

template <class T> INLINE T acosh(T x)
{
    T t = x - 1, above_one = t + root(fma(t, x, t));
    return x < 1 ? not_a_number<T> : log1p(x > huge<T> ? t : above_one, T(x > huge<T>));
}

/* ln((1 + a) / (1 - a)) / 2, with the quotient less 1 as 2a + 2a^2 / (1 - a) while that is more accurate. */
template <class T> INLINE T atanh(T x)
{
    T a = fabs(x), ratio = divide(a + a, 1 - a);
    return copysign(T(0.5) * log1p(a < T(0.5) ? fma(ratio, a, a + a) : ratio), x);
}

// clang-format off
EXPORT_UNARY(log)   EXPORT_UNARY(log2)  EXPORT_UNARY(log10) EXPORT_UNARY(log1p)
EXPORT_UNARY(asinh) EXPORT_UNARY(acosh) EXPORT_UNARY(atanh)
// clang-format on
} // namespace heddle
