/* Powers, cube roots and norms. */
#include "exp.h"
#include "log.h"

namespace heddle
{
/* Mends |x|^y for an x that is not positive and finite, or a y that is not finite. */
template <class T> INLINE T pow_special(T x, T y, T magnitude)
{
    T a = fabs(x), half = y / 2;
    if (y == 0 || x == 1 || (x == -1 && is_inf(y)))
        return 1;
    if (is_nan(x) || is_nan(y))
        return x + y;
    bool whole = trunc(y) == y;
    if (a == 0 || is_inf(a) || is_inf(y))
        magnitude = (a > 1) == (y > 0) ? infinity<T> : 0;
    else if (!whole)
        return not_a_number<T>;
    return whole && trunc(half) != half ? copysign(magnitude, x) : magnitude;
}

template <class T> INLINE T pow(T x, T y)
{
    T magnitude = exp(log_pair(fabs(x)) * y);
    return RARELY(!is_positive_finite(fma(y, T(0), x))) ? pow_special(x, y, magnitude) : magnitude;
}

/* By repeated squaring. */
template <class T> INLINE T powi(T x, int n)
{
    T product = 1;
    for (u32 left = n < 0 ? -u32(n) : n; left; left /= 2, x *= x)
        product = left % 2 ? product * x : product;
    return n < 0 ? divide(T(1), product) : product;
}

/* |x| = m 8^n with 1 <= m < 8, and m^(-1/3) to more than half of the precision. */
template <class T> struct Cube {
    T m, inverse_root;
    int n;
};

template <class T> INLINE T refine_inverse_cube_root(T m, T y)
{
    return fma(fma(-m * y, y * y, T(1)), y * T(1.0 / 3), y);
}

template <class T> INLINE Cube<T> split_cube(T x)
{
    Split<T> s = split_positive(fabs(x), T(1));
    int n = int(u32(s.exponent + 1200) * 21846 >> 16) - 400;
    T m = s.fraction * two_to<T>(s.exponent - 3 * n);
    T y = exp2_estimate(log2_estimate(float(m)) * (-1.0f / 3));
    return {m, is_float<T> ? y : refine_inverse_cube_root(m, y), n};
}

template <class T> INLINE T cbrt(T x)
{
    Cube<T> c = split_cube(x);
    T slope = c.inverse_root * c.inverse_root, y = c.m * slope;
    y = fma(fma(-y * y, y, c.m), slope * T(1.0 / 3), y);
    return is_ordinary(x) ? copysign(y * two_to<T>(c.n), x) : x;
}

template <class T> INLINE T rcbrt(T x)
{
    Cube<T> c = split_cube(x);
    T y = refine_inverse_cube_root(c.m, c.inverse_root) * two_to<T>(-c.n);
    return copysign(is_ordinary(x) ? y : x == 0 ? infinity<T> : is_inf(x) ? 0 : x, x);
}

/* The largest magnitude, and a power of two that brings it near 1, so that no square overflows or vanishes. */
template <class T> struct Range {
    T largest;
    int exponent;
};
template <class T> INLINE Range<T> range_of(int count, const T *v)
{
    T largest = 0;
    for (int i = 0; i < count; i++)
        largest = fmax(largest, fabs(v[i]));
    return {largest, clamp(int(bits(largest) >> fraction_bits<T>) - bias<T>, 1 - bias<T>, bias<T> - 1)};
}

template <class T> INLINE T norm(int count, const T *v)
{
    Range<T> range = range_of(count, v);
    T sum = 0;
    for (int i = 0; i < count; i++) {
        T x = v[i] * two_to<T>(-range.exponent);
        sum = fma(x, x, sum);
    }
    return is_inf(range.largest) ? infinity<T> : root(sum) * two_to<T>(range.exponent);
}

INLINE float inverse_root(float x) { return __nvvm_rsqrt_approx_ftz_f(x); }
INLINE double inverse_root(double x) { return __nvvm_rsqrt_approx_d(x); }

template <class T> INLINE T rnorm(int count, const T *v)
{
    Range<T> range = range_of(count, v);
    Pair<T> sum = {0, 0};
    for (int i = 0; i < count; i++) {
        T x = v[i] * two_to<T>(-range.exponent);
        sum = sum + exact_product(x, x);
    }
    T y = inverse_root(sum.hi);
    Pair<T> nearly_one = sum * y * y;
    y = fma((1 - nearly_one.hi) - nearly_one.lo, y / 2, y);
    return is_inf(range.largest) ? 0 : sum.hi == 0 ? infinity<T> : y * two_to<T>(-range.exponent);
}

#define EXPORT_NORMS(T, f, r)                                                                \
    EXPORT T __nv_##r##norm##f(int count, const T *v) { return r##norm(count, v); }          \
    EXPORT T __nv_##r##hypot##f(T x, T y) { return r##norm(2, Values<T>{x, y}.v); }          \
    EXPORT T __nv_##r##norm3d##f(T x, T y, T z) { return r##norm(3, Values<T>{x, y, z}.v); } \
    EXPORT T __nv_##r##norm4d##f(T x, T y, T z, T w) { return r##norm(4, Values<T>{x, y, z, w}.v); }
template <class T> struct Values {
    T v[4];
};

EXPORT float __nv_powif(float x, int n) { return powi(x, n); }
EXPORT double __nv_powi(double x, int n) { return powi(x, n); }

// clang-format off
EXPORT_BINARY(pow) EXPORT_UNARY(cbrt) EXPORT_UNARY(rcbrt)
EXPORT_NORMS(float, f, ) EXPORT_NORMS(float, f, r) EXPORT_NORMS(double, , ) EXPORT_NORMS(double, , r)
// clang-format on
} // namespace heddle
