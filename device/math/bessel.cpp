/* Bessel functions. Below 8 their first zeros are factored out, which keeps the relative error small next to them;
 * from 8 on, Hankel's expansion serves. */
#include "exp.h"
#include "log.h"
#include "trig.h"

namespace heddle
{
constexpr double two_by_pi = 0x1.45f306dc9c883p-1;

/* The product of x - z over the zeros z. */
INLINE Pair<double> zero_factors(double x, const Pair<double> (&zeros)[3])
{
    auto factor = [&](int i) { return normalized(-zeros[i] + x); };
    return factor(0) * factor(1) * factor(2);
}

struct Cylinder {
    double j, y;
};

template <int order> INLINE Cylinder hankel(double x)
{
    if (is_inf(x))
        return {0, 0};
    double r = 1 / x, z = r * r;
    double p = order ? hankel_p1_poly(z) : hankel_p0_poly(z), q = (order ? hankel_q1_poly(z) : hankel_q0_poly(z)) * r;
    /* The phase is x - pi/4 - order pi/2; these are its sine and cosine times sqrt(2). */
    SinCos<double> of_x = sincos(x), phase = turn(of_x.sin - of_x.cos, of_x.sin + of_x.cos, u64(-order));
    double size = 0x1.20dd750429b6dp-1 / root(x);
    return {size * fma(p, phase.cos, -q * phase.sin), size * fma(p, phase.sin, q * phase.cos)};
}

template <int order> INLINE double small_j(double x)
{
    if (x < 0x1p-30)
        return order ? x / 2 : 1;
    const auto &zeros = order ? j1_zeros : j0_zeros;
    double z = fma(x, x, -32.0);
    Pair<double> factors = -zero_factors(x, zeros) * zero_factors(-x, zeros);
    return rounded(order ? factors * x * j1_poly(z) : factors * j0_poly(z));
}

template <int order> INLINE double bessel_j(double x)
{
    double a = fabs(x), j = a < 8 ? small_j<order>(a) : hankel<order>(a).j;
    return order && sign_bit(x) ? -j : j;
}

template <int order> INLINE double bessel_y(double x)
{
    if (!(x > 0))
        return log(x);
    if (x >= 8)
        return hankel<order>(x).y;
    if (x < 0.5) {
        double singular = two_by_pi * log_positive(x), j = small_j<order>(x);
        return order ? fma(singular, j, y1_poly(x * x) * x) - two_by_pi / x : fma(singular, j, y0_poly(x * x));
    }
    Split<double> s = split_positive(x, 1.0);
    double smooth = horner(s.fraction - 1.5, (order ? y1_binades : y0_binades)[s.exponent + 1]);
    return times(smooth, zero_factors(x, order ? y1_zeros : y0_zeros));
}

INLINE double j0(double x) { return bessel_j<0>(x); }
INLINE double j1(double x) { return bessel_j<1>(x); }
INLINE double y0(double x) { return bessel_y<0>(x); }
INLINE double y1(double x) { return bessel_y<1>(x); }

/* Up to 20 the power series, whose terms are all positive; past that the asymptotic one. */
template <int order> INLINE double bessel_i(double x)
{
    double a = fabs(x), i;
    if (a < 20) {
        Pair<double> quarter_square = exact_product(a / 2, a / 2), term = {1, 0}, sum = term;
        for (double k = 1; term.hi > sum.hi * 0x1p-56; k++) {
            term = term * quarter_square / Pair<double>{k * (k + order), 0};
            sum = sum + term;
        }
        i = order ? rounded(sum) * a / 2 : rounded(sum);
    } else if (a < 720) {
        double term = 1, rest = 0, half_power = exp_normal(a / 2);
        for (double k = 1; fabs(term) > 0x1p-56; k++) {
            term *= ((2 * k - 1) * (2 * k - 1) - 4 * order) / (8 * k * a);
            rest += term;
        }
        double size = 0x1.9884533d43651p-2 / root(a);
        i = fma(size, rest, size) * half_power * half_power;
    } else {
        i = a * infinity<double>;
    }
    return order ? copysign(i, x) : i;
}

INLINE double cyl_bessel_i0(double x) { return bessel_i<0>(x); }
INLINE double cyl_bessel_i1(double x) { return bessel_i<1>(x); }

// clang-format off
EXPORT_FROM_DOUBLE(j0) EXPORT_FROM_DOUBLE(j1) EXPORT_FROM_DOUBLE(y0) EXPORT_FROM_DOUBLE(y1)
EXPORT_FROM_DOUBLE(cyl_bessel_i0) EXPORT_FROM_DOUBLE(cyl_bessel_i1)
    // clang-format on

    /* Order n >= 1 from orders 0 and 1. Stable for Y, and for J while n < x. */
    INLINE double recur_upwards(int n, double x, double below, double current)
{
    for (int k = 1; k < n && is_finite(current); k++) {
        double above = fma(2.0 * k / x, current, -below);
        below = current;
        current = above;
    }
    return current;
}

/* Miller's method: from far above n, the ratios of successive orders converge downwards. */
INLINE double recur_downwards(int n, double x)
{
    double ratio = 0, product = 1;
    for (double k = n + 12 + trunc(8 * root(double(n))); k >= 2; k--) {
        double denominator = fma(-x, ratio, 2 * k);
        ratio = x / (denominator == 0 ? 0x1p-60 : denominator);
        product *= k <= n ? ratio : 1;
    }
    /* The product is J(n) / J(1). Next to a zero of J(1), it is better to start from J(0). */
    double first = __nv_j1(x), zeroth = __nv_j0(x);
    return product * (fabs(first) > fabs(zeroth) ? first : zeroth * x / fma(-x, ratio, 2.0));
}

extern "C" double __nv_jn(int n, double x)
{
    if (n <= 1)
        return n < 0 ? not_a_number<double> : n ? __nv_j1(x) : __nv_j0(x);
    double a = fabs(x), j = a > n ? recur_upwards(n, a, __nv_j0(a), __nv_j1(a)) : recur_downwards(n, a);
    return n % 2 && sign_bit(x) ? -j : j;
}

extern "C" double __nv_yn(int n, double x)
{
    return n < 0 ? not_a_number<double> : n ? recur_upwards(n, x, __nv_y0(x), __nv_y1(x)) : __nv_y0(x);
}

EXPORT float __nv_jnf(int n, float x) { return float(__nv_jn(n, x)); }
EXPORT float __nv_ynf(int n, float x) { return float(__nv_yn(n, x)); }
} // namespace heddle
