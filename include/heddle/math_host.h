/* What CUDA's Math API adds to host code: min and max, and the functions that the C library lacks. These work in
 * long double, which leaves the simple formulas enough spare digits. A part of heddle/math.h. */
#ifndef HEDDLE_MATH_HOST_H
#define HEDDLE_MATH_HOST_H

/* The condition makes each an overload of its own, so a program may also define a function of the same name. */
#define __HEDDLE_MIN_MAX(R, name, A, B, value)                                                             \
    static inline __host__ __device__ __attribute__((__always_inline__, __nodebug__)) R name(A __a, B __b) \
        __attribute__((__enable_if__(true, "")))                                                           \
    {                                                                                                      \
        return value;                                                                                      \
    }
// clang-format off
#define __HEDDLE_INTEGER_ORDER(R, prefix, A, B)                                      \
    __HEDDLE_MIN_MAX(R, prefix##min, A, B, __builtin_elementwise_min((R)__a, (R)__b)) \
    __HEDDLE_MIN_MAX(R, prefix##max, A, B, __builtin_elementwise_max((R)__a, (R)__b))
#define __HEDDLE_SIGNED_ORDER(T)                                 \
    __HEDDLE_INTEGER_ORDER(T, , T, T)                            \
    __HEDDLE_INTEGER_ORDER(unsigned T, , unsigned T, unsigned T) \
    __HEDDLE_INTEGER_ORDER(unsigned T, , unsigned T, T)          \
    __HEDDLE_INTEGER_ORDER(unsigned T, , T, unsigned T)
#define __HEDDLE_REAL_ORDER(R, suffix, A, B)                         \
    __HEDDLE_MIN_MAX(R, min, A, B, __builtin_fmin##suffix(__a, __b)) \
    __HEDDLE_MIN_MAX(R, max, A, B, __builtin_fmax##suffix(__a, __b))
__HEDDLE_SIGNED_ORDER(int) __HEDDLE_SIGNED_ORDER(long) __HEDDLE_SIGNED_ORDER(long long)
__HEDDLE_INTEGER_ORDER(unsigned, u, unsigned, unsigned)
__HEDDLE_INTEGER_ORDER(long long, ll, long long, long long)
__HEDDLE_INTEGER_ORDER(unsigned long long, ull, unsigned long long, unsigned long long)
__HEDDLE_REAL_ORDER(float, f, float, float)  __HEDDLE_REAL_ORDER(double, , double, double)
__HEDDLE_REAL_ORDER(double, , float, double) __HEDDLE_REAL_ORDER(double, , double, float)
    // clang-format on

    namespace __heddle_host
{
    typedef long double _Wide;
    static const _Wide __pi = 3.14159265358979323846264338327950288L;
    static const _Wide __sqrt2 = 1.41421356237309504880168872420969808L;

    static inline _Wide __sinpi(_Wide __x)
    {
        _Wide __n = __builtin_roundl(__x);
        if (__x - __n == 0)
            return __builtin_copysignl(0, __x);
        return __builtin_sinl(__pi * (__builtin_fmodl(__n, 2) != 0 ? __n - __x : __x - __n));
    }

    static inline _Wide __cospi(_Wide __x) { return __sinpi(0.5L - __builtin_fabsl(__builtin_remainderl(__x, 2))); }

    static inline _Wide __erfcx(_Wide __x)
    {
        if (!(__x > 10))
            return __builtin_expl(__x * __x) * __builtin_erfcl(__x);
        _Wide __fraction = __x;
        for (int __k = 16; __k > 0; __k--)
            __fraction = __x + __k / (2 * __fraction);
        return 1 / (__builtin_sqrtl(__pi) * __fraction);
    }

    /* The y with erf(y) = x and erfc(|y|) = c, by Newton's method on log(erfc), which is concave. */
    static inline _Wide __invert(_Wide __x, _Wide __c)
    {
        if (!(__c > 0))
            return __c == 0 ? __x * __builtin_infl() : __builtin_nanl("");
        _Wide __target = __c < 0.5L ? __builtin_logl(__c) : __builtin_log1pl(-__builtin_fabsl(__x));
        _Wide __y = __c < 0.5L ? __builtin_sqrtl(-__target) : __builtin_fabsl(__x);
        for (int __i = 0; __i < 7; __i++) {
            _Wide __log = __c < 0.5L ? __builtin_logl(__builtin_erfcl(__y)) : __builtin_log1pl(-__builtin_erfl(__y));
            __y += (__log - __target) * __erfcx(__y) * __builtin_sqrtl(__pi) / 2;
        }
        return __builtin_copysignl(__y, __x);
    }

    static inline _Wide __erfcinv(_Wide __c) { return __invert(1 - __c, __c > 1 ? 2 - __c : __c); }
} // namespace __heddle_host

/* name(double) and namef(float), as an expression in the long double __x. */
#define __HEDDLE_HOST_AS(T, name, value) \
    static inline T name(T __a)          \
    {                                    \
        using namespace __heddle_host;   \
        _Wide __x = __a;                 \
        return (T)(value);               \
    }
#define __HEDDLE_HOST_C(name, value) __HEDDLE_HOST_AS(double, name, value) __HEDDLE_HOST_AS(float, name##f, value)
/* C++'s overloads of these two. */
#define __HEDDLE_HOST_OVERLOADS(name)                                                                    \
    static inline float name(float __a) { return name##f(__a); }                                         \
    template <class _A> static inline typename __heddle_if<__is_integral(_A), double>::type name(_A __a) \
    {                                                                                                    \
        return name((double)__a);                                                                        \
    }
#define __HEDDLE_HOST(name, value) __HEDDLE_HOST_C(name, value) __HEDDLE_HOST_OVERLOADS(name)
#define __HEDDLE_HOST_SINCOSPI(T, name)                    \
    static inline void name(T __a, T *__sine, T *__cosine) \
    {                                                      \
        *__sine = sinpi(__a);                              \
        *__cosine = cospi(__a);                            \
    }

/* C23 took these over. */
#if defined(__GLIBC__) && defined(_GNU_SOURCE)
#define __HEDDLE_GLIBC_MINOR __GLIBC_MINOR__
#else
#define __HEDDLE_GLIBC_MINOR 0
#endif
// clang-format off
#if __HEDDLE_GLIBC_MINOR < 41
__HEDDLE_HOST_C(sinpi, __heddle_host::__sinpi(__x))
__HEDDLE_HOST_C(cospi, __heddle_host::__cospi(__x))
#endif
#if __HEDDLE_GLIBC_MINOR < 42
__HEDDLE_HOST_C(rsqrt, 1 / __builtin_sqrt((double)__x))
#endif
__HEDDLE_HOST_OVERLOADS(sinpi) __HEDDLE_HOST_OVERLOADS(cospi) __HEDDLE_HOST_OVERLOADS(rsqrt)
__HEDDLE_HOST_OVERLOADS(exp10) __HEDDLE_HOST_OVERLOADS(j0)    __HEDDLE_HOST_OVERLOADS(j1)
__HEDDLE_HOST_OVERLOADS(y0)    __HEDDLE_HOST_OVERLOADS(y1)
__HEDDLE_HOST(rcbrt, 1 / __builtin_cbrtl(__x))
__HEDDLE_HOST(erfcx, __erfcx(__x))
__HEDDLE_HOST(erfinv, __invert(__x, 1 - __builtin_fabsl(__x)))
__HEDDLE_HOST(erfcinv, __erfcinv(__x))
__HEDDLE_HOST(normcdf, __builtin_erfcl(-__x / __sqrt2) / 2)
__HEDDLE_HOST(normcdfinv, 0 - __sqrt2 * __erfcinv(2 * __x))
__HEDDLE_HOST_SINCOSPI(double, sincospi) __HEDDLE_HOST_SINCOSPI(float, sincospif) __HEDDLE_HOST_SINCOSPI(float, sincospi)
static inline void sincos(float __a, float *__sine, float *__cosine) { sincosf(__a, __sine, __cosine); }
static inline float jn(int __n, float __a) { return jnf(__n, __a); }
static inline float yn(int __n, float __a) { return ynf(__n, __a); }
// clang-format on

#endif
