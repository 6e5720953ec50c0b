/* The functions of the Math API that MPFR lacks, in MPFR's style. */
#pragma once

#include <cmath>
#include <mpfr.h>

/* A number with ample spare precision. */
struct Wide {
    mpfr_t value;
    Wide(double x = 0)
    {
        mpfr_init2(value, 128);
        mpfr_set_d(value, x, MPFR_RNDN);
    }
    Wide(const Wide &other) : Wide() { mpfr_set(value, other.value, MPFR_RNDN); }
    Wide &operator=(const Wide &other)
    {
        mpfr_set(value, other.value, MPFR_RNDN);
        return *this;
    }
    ~Wide() { mpfr_clear(value); }
    double near() const { return mpfr_get_d(value, MPFR_RNDN); }
};

namespace reference
{
#define FROM_MPFR(name, function, parameters, ...)        \
    inline Wide name parameters                           \
    {                                                     \
        Wide r;                                           \
        mpfr_##function(r.value, __VA_ARGS__, MPFR_RNDN); \
        return r;                                         \
    }
#define UNARY(name, function) FROM_MPFR(name, function, (const Wide &x), x.value)
#define BINARY(name, function) FROM_MPFR(name, function, (const Wide &x, const Wide &y), x.value, y.value)
// clang-format off
UNARY(exp, exp)     UNARY(exp2, exp2)   UNARY(exp10, exp10) UNARY(expm1, expm1) UNARY(sqrt, sqrt)
UNARY(log, log)     UNARY(log2, log2)   UNARY(log10, log10) UNARY(log1p, log1p) UNARY(cbrt, cbrt)
UNARY(sin, sin)     UNARY(cos, cos)     UNARY(tan, tan)     UNARY(asin, asin)   UNARY(acos, acos)   UNARY(atan, atan)
UNARY(sinh, sinh)   UNARY(cosh, cosh)   UNARY(tanh, tanh)   UNARY(asinh, asinh) UNARY(acosh, acosh) UNARY(atanh, atanh)
UNARY(erf, erf)     UNARY(erfc, erfc)   UNARY(tgamma, gamma) UNARY(fabs, abs)   UNARY(negated, neg)
UNARY(j0, j0)       UNARY(j1, j1)       UNARY(y0, y0)       UNARY(y1, y1)       UNARY(round, rint_round)
BINARY(pow, pow)    BINARY(atan2, atan2) BINARY(hypot, hypot) BINARY(fmod, fmod) BINARY(remainder, remainder)
BINARY(add, add)    BINARY(subtract, sub) BINARY(multiply, mul) BINARY(divide, div) BINARY(copysign, copysign)
FROM_MPFR(jn, jn, (int n, const Wide &x), n, x.value)
FROM_MPFR(yn, yn, (int n, const Wide &x), n, x.value)
FROM_MPFR(ldexp, mul_2si, (const Wide &x, int e), x.value, e)
// clang-format on
} // namespace reference

inline Wide operator-(const Wide &x) { return reference::negated(x); }
inline Wide operator+(const Wide &x, const Wide &y) { return reference::add(x, y); }
inline Wide operator-(const Wide &x, const Wide &y) { return reference::subtract(x, y); }
inline Wide operator*(const Wide &x, const Wide &y) { return reference::multiply(x, y); }
inline Wide operator/(const Wide &x, const Wide &y) { return reference::divide(x, y); }

namespace reference
{
inline const Wide pi = acos(Wide(-1));

inline Wide rsqrt(const Wide &x) { return 1 / sqrt(x); }
inline Wide rcbrt(const Wide &x) { return 1 / cbrt(x); }
inline Wide rhypot(const Wide &x, const Wide &y) { return 1 / hypot(x, y); }
inline Wide norm3d(const Wide &x, const Wide &y, const Wide &z) { return hypot(hypot(x, y), z); }
inline Wide rnorm3d(const Wide &x, const Wide &y, const Wide &z) { return 1 / norm3d(x, y, z); }
inline Wide norm4d(const Wide &x, const Wide &y, const Wide &z, const Wide &w) { return hypot(norm3d(x, y, z), w); }
inline Wide rnorm4d(const Wide &x, const Wide &y, const Wide &z, const Wide &w) { return 1 / norm4d(x, y, z, w); }
inline Wide normcdf(const Wide &x) { return erfc(-x / sqrt(Wide(2))) / 2; }

inline Wide lgamma(const Wide &x)
{
    Wide r;
    int sign;
    mpfr_lgamma(r.value, &sign, x.value, MPFR_RNDN);
    return r;
}

inline Wide sinpi(const Wide &x) { return mpfr_integer_p(x.value) ? x * 0 : sin(pi * remainder(x, 2)); }

inline Wide cospi(const Wide &x) { return sinpi(0.5 - fabs(remainder(x, 2))); }

inline Wide erfcx(const Wide &x)
{
    if (!(x.near() > 1000))
        return exp(x * x) * erfc(x);
    Wide fraction = x;
    for (int k = 8; k > 0; k--)
        fraction = x + k / (2 * fraction);
    return 1 / (sqrt(pi) * fraction);
}

/* The y with erf(y) = x and erfc(|y|) = c, by Newton's method. */
inline Wide invert(const Wide &x, const Wide &c)
{
    if (!(c.near() > 0))
        return c.near() == 0 ? x * INFINITY : NAN;
    bool central = c.near() > 0.5;
    Wide y = central ? fabs(x) * 0.9 : sqrt(-log(c)), step = y;
    while (std::fabs((step / y).near()) > 0x1p-36) {
        Wide tail = central ? 0 : erfc(y);
        step = (central ? fabs(x) - erf(y) : log(tail / c) * tail) * exp(y * y) * sqrt(pi) / 2;
        y = y + step;
    }
    return copysign(y, x);
}

inline Wide erfinv(const Wide &x) { return invert(x, 1 - fabs(x)); }
inline Wide erfcinv(const Wide &c) { return invert(1 - c, c.near() > 1 ? 2 - c : c); }
inline Wide normcdfinv(const Wide &p) { return 0 - sqrt(Wide(2)) * erfcinv(2 * p); }

inline Wide bessel_i(int order, const Wide &x)
{
    if (!(std::fabs(x.near()) < 800))
        return (order ? x : fabs(x)) * INFINITY;
    Wide quarter_square = x * x / 4, term = 1, sum = 1;
    for (int k = 1; (term / sum).near() > 0x1p-80; k++) {
        term = term * quarter_square / (k * (k + order));
        sum = sum + term;
    }
    return order ? sum * x / 2 : sum;
}

inline Wide cyl_bessel_i0(const Wide &x) { return bessel_i(0, x); }
inline Wide cyl_bessel_i1(const Wide &x) { return bessel_i(1, x); }
} // namespace reference
