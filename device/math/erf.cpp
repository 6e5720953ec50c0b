/* The error function, its relatives and their inverses. */
#include "exp.h"
#include "log.h"

namespace heddle
{
INLINE float erf(float x)
{
    float a = fabs(x);
    return a >= 1 ? copysign(1 - exp2_estimate(log_erfc_poly(fmin(a - 1, 3.0f))), x) : fma(erf_poly(x * x), x, x);
}

/* erfc(a) = e^(-a - a p) = 2^n e^r. One path for all arguments costs less than the two that a warp would mostly take.
 */
INLINE double erf(double x)
{
    double a = fabs(x) > 6 ? 6 : fabs(x), p = log_erfc_poly(a);
    Whole<double> n = nearest_whole(fma(a, p, a), -log2_e<double>.hi);
    double r = fma(-a, p, fma(n.value(), -ln2<double>.hi, -a)), scale = n.scale(1);
    return copysign(fma(fma(expm1_poly(r) * r, r, r), -scale, 1 - scale), x);
}

/* (a + 1/2) erfcx(a) for a >= 0, which stays near 1/2. The polynomial is in a / (a + pole), which maps the half
 * line onto an interval (Shepherd and Laframboise, 1981). */
template <class T> INLINE Pair<T> erfcx_numerator(T a)
{
    a = fmin(a, two_to<T>(60));
    T s = a * reciprocal(a + choose<T>(2, 4)), p = erfcx_poly(s - T(0.5)), sum = fma(s, p, T(0.5));
    return {sum, fma(s, p, T(0.5) - sum)};
}

/* erfcx(a), for 0 <= a < 2^60. */
template <class T> INLINE Pair<T> erfcx_pair(T a) { return erfcx_numerator(a) / exact_sum(a, T(0.5)); }

/* Past this, erfc is 0. */
template <class T> constexpr T erfc_bound = 28;

/* erfc(a) scale, where a >= 0 and `square` is a^2, which must be the more precise. */
template <class T> INLINE T erfc_from(T a, Pair<T> square, T scale)
{
    Pair<T> x = erfcx_pair(fmin(a, erfc_bound<T>));
    return times(exp(-square), Pair<T>{x.hi * scale, x.lo * scale}) + 0;
}

template <class T> INLINE T erfc(T x)
{
    T tail = erfc_from(fabs(x), exact_product(x, x), T(1));
    return x < 0 ? 2 - tail : tail;
}

template <class T> INLINE T normcdf(T x)
{
    T tail = erfc_from(fabs(x) * root_half<T>, exact_product(x, x / 2), T(0.5));
    return x > 0 ? 1 - tail : tail;
}

template <class T> INLINE T erfcx(T x)
{
    T a = fabs(x), positive = divide(erfcx_numerator(a).hi, a + T(0.5));
    if (x < 0)
        return fma(T(2), exp(exact_product(x, x)), -positive);
    return positive;
}

/* erfinv(x) in the tail, where erfc of the result is c: an estimate from w, and a step of Halley's method on
 * ln(erfc(y)). */
template <class T> INLINE T erfinv_tail(T w, T c)
{
    T s = root(w), y = s * erfinv_tail_poly(reciprocal(s));
    T scaled = rounded(erfcx_pair(y)), inverse_slope = scaled * half_root_pi<T>.hi;
    Pair<T> target = log_pair(c);
    T step = (fma(-y, y, -target.hi) + (log_positive(scaled) - target.lo)) * inverse_slope;
    return y + fma(step * step, y - reciprocal(inverse_slope) / 2, step);
}

/* erfinv(x), given also c = 1 - |x| and 1 - x^2, which the caller may know better than x. The variable is
 * w = -ln(1 - x^2), as in Giles, "Approximating the erfinv function". */
template <class T> INLINE T invert(T x, T c, T one_less_square)
{
    T w = -log_positive(one_less_square);
    if (RARELY(!(c > T(0.003375))))
        return c > 0 ? copysign(erfinv_tail(w, c), x) : c == 0 ? x * infinity<T> : not_a_number<T>;
    T rest = fma(erfinv_poly(w - T(2.5)), w, half_root_pi<T>.lo);
    return copysign(fma(x, half_root_pi<T>.hi, x * rest), x);
}

template <class T> INLINE T erfinv(T x) { return invert(x, 1 - fabs(x), fma(-x, x, T(1))); }

template <class T> INLINE T erfcinv(T y)
{
    T c = y > 1 ? 2 - y : y;
    return invert(1 - y, c, fma(-c, c, 2 * c));
}

template <class T> INLINE T normcdfinv(T p) { return fma(erfcinv(2 * p), -2 * root_half<T>, T(0)); }

// clang-format off
EXPORT_UNARY(erf)    EXPORT_UNARY(erfc)    EXPORT_UNARY(erfcx) EXPORT_UNARY(normcdf)
EXPORT_UNARY(erfinv) EXPORT_UNARY(erfcinv) EXPORT_UNARY(normcdfinv)
// clang-format on
} // namespace heddle
