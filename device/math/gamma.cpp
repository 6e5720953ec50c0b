/* The gamma function and its logarithm. */
#include "exp.h"
#include "log.h"
#include "trig.h"

namespace heddle
{
using Wide = Pair<double>;

/* gamma(x) = e^exponent factor, or e^exponent / factor. */
struct Gamma {
    Wide exponent, factor;
    bool divides;
};

/* Steps from x to 2 + t with |t| <= 1/2 by gamma(x + 1) = x gamma(x). A whole x gives an exact factorial. */
INLINE Gamma gamma_by_recurrence(double x)
{
    constexpr Wide slope_at_two = {0x1.b0ee6072093cep-2, 0x1.6cb90701fbfabp-58};
    double n = rint(x), t = x - n, last = fmax(n - 1, 1.0);
    Wide factor = {1, 0};
#pragma nounroll
    for (double k = fmin(n, 2.0); k <= last; k++)
        factor = factor * ordered_sum(k, t);
    return {ordered_sum(slope_at_two.hi, fma(lgamma_poly(t), t, slope_at_two.lo)) * t, factor, n < 2};
}

/* Stirling's series, for |x| >= 8; for a negative x, with gamma(x) gamma(-x) = -pi / (x sin(pi x)). */
INLINE Gamma gamma_by_series(double x)
{
    constexpr Wide constant_term = {0x1.acfe390c97d69p-2, 0x1.3494bc9001442p-56}; /* (ln(2 pi) - 1) / 2 */
    double a = fabs(x), r = reciprocal(a);
    Wide exponent = normalized(log_pair(a) + -1.0) * (a - 0.5) + constant_term + stirling_poly(r * r) * r;
    if (x > 0)
        return {exponent, {1, 0}, false};
    return {-exponent, exact_product(a, sincospi(x).sin) / pi<double>, true};
}

/* ln|gamma|, for a factor other than 0. */
INLINE Wide logarithm(Gamma g)
{
    Wide of_factor = log_pair(fabs(g.factor.hi));
    of_factor.lo += g.factor.lo / g.factor.hi;
    return g.exponent + (g.divides ? -of_factor : of_factor);
}

INLINE bool is_pole(double x) { return x <= 0 && trunc(x) == x; }

INLINE double lgamma(double x)
{
    if (is_pole(x) || !is_finite(x))
        return fabs(x) + infinity<double>;
    if (x > 0x1p60)
        return x * rounded(log_pair(x) + -1.0);
    if (fabs(x) < 0x1p-60)
        return -log_positive(fabs(x));
    return rounded(logarithm(fabs(x) < 8 ? gamma_by_recurrence(x) : gamma_by_series(x))) + 0;
}

INLINE double tgamma(double x)
{
    if (fabs(x) < 0x1p-60)
        return 1 / x;
    if (is_pole(x) || !(x < 172))
        return x + infinity<double> - (x < 0 ? infinity<double> : 0);
    /* Up to here, factorials fit in a double. */
    if (fabs(x) <= 23) {
        Gamma g = gamma_by_recurrence(x);
        Wide power = {exp(g.exponent), 0};
        return rounded(g.divides ? power / g.factor : power * g.factor);
    }
    Gamma g = gamma_by_series(x);
    return copysign(exp(normalized(logarithm(g))), g.factor.hi);
}

EXPORT_FROM_DOUBLE(lgamma)
EXPORT_FROM_DOUBLE(tgamma)
} // namespace heddle
