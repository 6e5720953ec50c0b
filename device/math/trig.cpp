/* The circular functions and their inverses. */
#include "trig.h"

namespace heddle
{
template <class T> INLINE T sin(T x) { return sincos(x).sin; }
template <class T> INLINE T cos(T x) { return sincos(x).cos; }
template <class T> INLINE T sinpi(T x) { return sincospi(x).sin; }
template <class T> INLINE T cospi(T x) { return sincospi(x).cos; }

template <class T> INLINE T tan(T x)
{
    Angle<T> a = reduce_angle(x);
    T r = a.r.hi, z = r * r;
    if constexpr (is_float<T>) {
        T t = fma(tan_poly(z) * z, r, r);
        return a.quadrant & 1 ? reciprocal(-t) : t;
    }
    Pair<T> t = ordered_sum(r, fma(tan_poly(z) * z, r, fma(a.r.lo, z, a.r.lo)));
    return a.quadrant & 1 ? rounded(Pair<T>{-1, 0} / t) : x == 0 ? x : t.hi;
}

/* asin(s) = s + tail. s is |x| up to a half; past that, acos|x| = 2 asin(s) for s = sqrt((1 - |x|) / 2). */
template <class T> struct Arc {
    bool folded;
    T s, tail;
};
template <class T> INLINE Arc<T> arc(T x)
{
    T a = fabs(x), z = a > T(0.5) ? fma(a, T(-0.5), T(0.5)) : a * a, s = a > T(0.5) ? root(z) : a;
    return {a > T(0.5), s, asin_poly(z) * z * s};
}

/* quadrants pi/2 + factor (s + tail) */
template <class T> INLINE T unfold(T quadrants, T factor, Arc<T> a)
{
    return fma(factor, a.s, quadrants * half_pi<T>.hi) + fma(factor, a.tail, quadrants * half_pi<T>.lo);
}

template <class T> INLINE T asin(T x)
{
    Arc<T> a = arc(x);
    return copysign(a.folded ? unfold(T(1), T(-2), a) : a.s + a.tail, x);
}

template <class T> INLINE T acos(T x)
{
    Arc<T> a = arc(x);
    return unfold(T(!a.folded ? 1 : x < 0 ? 2 : 0), copysign(T(1), x) * (a.folded ? 2 : -1), a);
}

/* quadrants pi/2 + atan(t), for |t| <= 1. */
template <class T> INLINE T atan_from(T quadrants, T t)
{
    T z = t * t;
    return fma(quadrants, half_pi<T>.hi, t + fma(atan_poly(z) * z, t, quadrants * half_pi<T>.lo));
}

template <class T> INLINE T atan(T x)
{
    T a = fabs(x);
    return copysign(atan_from(T(a > 1), a > 1 ? -reciprocal(fmin(a, two_to<T>(100))) : a), x);
}

template <class T> INLINE T atan2(T y, T x)
{
    T ax = fabs(x), ay = fabs(y);
    bool steep = ay > ax, left = sign_bit(x);
    T t = divide(steep ? ax : ay, steep ? ay : ax);
    t = ax == ay ? T(ax != 0) : t;
    return copysign(atan_from(T(steep ? 1 : left ? 2 : 0), steep != left ? -t : t), y);
}

#define EXPORT_BOTH(T, name, f)                         \
    EXPORT void __nv_##name##f(T x, T *sine, T *cosine) \
    {                                                   \
        SinCos<T> s = name(x);                          \
        *sine = s.sin;                                  \
        *cosine = s.cos;                                \
    }

// clang-format off
EXPORT_UNARY(sin)  EXPORT_UNARY(cos)  EXPORT_UNARY(tan)  EXPORT_UNARY(sinpi) EXPORT_UNARY(cospi)
EXPORT_UNARY(asin) EXPORT_UNARY(acos) EXPORT_UNARY(atan) EXPORT_BINARY(atan2)
EXPORT_BOTH(float, sincos, f) EXPORT_BOTH(float, sincospi, f) EXPORT_BOTH(double, sincos, ) EXPORT_BOTH(double, sincospi, )
// clang-format on
} // namespace heddle
