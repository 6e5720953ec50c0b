/* The CUDA Math API. Each device function forwards to libdevice, which `heddle cc` links into every compilation.
 *
 * Include this before the standard library's <cmath> and <stdlib.h>. Their constexpr overloads would otherwise become
 * __host__ __device__ functions, which cannot be overloaded for the device and call the host's libm. */
#ifndef HEDDLE_MATH_H
#define HEDDLE_MATH_H

#include "../vector_types.h"
#include "qualifiers.h"

#define __HEDDLE_MATH static inline __device__ __attribute__((__always_inline__, __nodebug__))

/* Defines the device function `name` as libdevice's __nv_`impl`. */
#define __HEDDLE_FORWARD(R, name, impl, parameters, arguments) \
    extern "C" __device__ R __nv_##impl parameters;            \
    __HEDDLE_MATH R name parameters { return __nv_##impl arguments; }
#define __HEDDLE_FORWARD1(R, name, impl, A) __HEDDLE_FORWARD(R, name, impl, (A __a), (__a))
#define __HEDDLE_FORWARD2(R, name, impl, A, B) __HEDDLE_FORWARD(R, name, impl, (A __a, B __b), (__a, __b))
#define __HEDDLE_FORWARD3(R, name, impl, A, B, C) \
    __HEDDLE_FORWARD(R, name, impl, (A __a, B __b, C __c), (__a, __b, __c))
#define __HEDDLE_FORWARD4(R, name, impl, A, B, C, D) \
    __HEDDLE_FORWARD(R, name, impl, (A __a, B __b, C __c, D __d), (__a, __b, __c, __d))

#include "math_intrinsics.h"

/* The rows of the tables below: name(double), namef(float) and C++'s name(float), whose types `shape` gives. */
#define __HEDDLE_ROW_AS(name, shape, float_impl) \
    shape(double, name, name) shape(float, name##f, float_impl) shape(float, name, float_impl)
#define __HEDDLE_ROW(name, shape) __HEDDLE_ROW_AS(name, shape, name##f)
#ifdef __USE_FAST_MATH__
#define __HEDDLE_FAST_ROW(name, shape) __HEDDLE_ROW_AS(name, shape, fast_##name##f)
#else
#define __HEDDLE_FAST_ROW(name, shape) __HEDDLE_ROW_AS(name, shape, name##f)
#endif

#define __HEDDLE_UNARY(T, name, impl) __HEDDLE_FORWARD1(T, name, impl, T)
#define __HEDDLE_BINARY(T, name, impl) __HEDDLE_FORWARD2(T, name, impl, T, T)
#define __HEDDLE_TERNARY(T, name, impl) __HEDDLE_FORWARD3(T, name, impl, T, T, T)
#define __HEDDLE_QUATERNARY(T, name, impl) __HEDDLE_FORWARD4(T, name, impl, T, T, T, T)
#define __HEDDLE_TO_INT(T, name, impl) __HEDDLE_FORWARD1(int, name, impl, T)
#define __HEDDLE_TO_LONG_LONG(T, name, impl) __HEDDLE_FORWARD1(long long, name, impl, T)
#define __HEDDLE_TO_LONG(T, name, impl) __HEDDLE_FORWARD1(long, name, impl, T)
#define __HEDDLE_WITH_INT(T, name, impl) __HEDDLE_FORWARD2(T, name, impl, T, int)
#define __HEDDLE_WITH_LONG(T, name, impl) __HEDDLE_FORWARD2(T, name, impl, T, long)
#define __HEDDLE_OF_ORDER(T, name, impl) __HEDDLE_FORWARD2(T, name, impl, int, T)
#define __HEDDLE_AND_EXPONENT(T, name, impl) __HEDDLE_FORWARD2(T, name, impl, T, int *)
#define __HEDDLE_AND_WHOLE(T, name, impl) __HEDDLE_FORWARD2(T, name, impl, T, T *)
#define __HEDDLE_AND_QUOTIENT(T, name, impl) __HEDDLE_FORWARD3(T, name, impl, T, T, int *)
#define __HEDDLE_TWO_RESULTS(T, name, impl) __HEDDLE_FORWARD3(void, name, impl, T, T *, T *)
/* Programs often write a square as a power. */
#define __HEDDLE_POWER(T, name, impl)                                                     \
    extern "C" __device__ T __nv_##impl(T, T);                                            \
    __HEDDLE_MATH T name(T __a, T __b)                                                    \
    {                                                                                     \
        return __builtin_constant_p(__b) && __b == 2 ? __a * __a : __nv_##impl(__a, __b); \
    }

/* The overloads of <cmath> that take integers and mixed types, which compute in double. */
template <bool, class> struct __heddle_if {
};
template <class _R> struct __heddle_if<true, _R> {
    typedef _R type;
};
#define __HEDDLE_IS_NUMBER(T) (__is_arithmetic(T) && !__is_same(T, long double))
#define __HEDDLE_PROMOTE1(R, name)                                                                  \
    template <class _A> __HEDDLE_MATH typename __heddle_if<__is_integral(_A), R>::type name(_A __a) \
    {                                                                                               \
        return name((double)__a);                                                                   \
    }
#define __HEDDLE_PROMOTE2(R, name)                                                                    \
    template <class _A, class _B>                                                                     \
    __HEDDLE_MATH typename __heddle_if<__heddle_numbers<_A, _B>::value, R>::type name(_A __a, _B __b) \
    {                                                                                                 \
        return name((double)__a, (double)__b);                                                        \
    }
template <class _A, class _B, class _C = int> struct __heddle_numbers {
    static const bool value = __HEDDLE_IS_NUMBER(_A) && __HEDDLE_IS_NUMBER(_B) && __HEDDLE_IS_NUMBER(_C);
};

/* A function of the standard library is also in its namespace, where <complex> and its kin look. */
#if __has_include(<bits/c++config.h>)
#include <bits/c++config.h>
#define __HEDDLE_IN_STD(name) \
    namespace std             \
    {                         \
    using ::name;             \
    }
#else
#include <__config>
#define __HEDDLE_IN_STD(name)                 \
    _LIBCPP_BEGIN_NAMESPACE_STD using ::name; \
    _LIBCPP_END_NAMESPACE_STD
#endif
#define __HEDDLE_BOTH_IN_STD(name) __HEDDLE_IN_STD(name) __HEDDLE_IN_STD(name##f)
#define __HEDDLE_STD(name, shape) __HEDDLE_ROW(name, shape) __HEDDLE_BOTH_IN_STD(name)
#define __HEDDLE_STD1_AS(R, name, row, shape) row(name, shape) __HEDDLE_PROMOTE1(R, name) __HEDDLE_BOTH_IN_STD(name)
#define __HEDDLE_STD2_AS(name, row, shape) row(name, shape) __HEDDLE_PROMOTE2(double, name) __HEDDLE_BOTH_IN_STD(name)
#define __HEDDLE_STD1(name) __HEDDLE_STD1_AS(double, name, __HEDDLE_ROW, __HEDDLE_UNARY)
#define __HEDDLE_FAST1(name) __HEDDLE_STD1_AS(double, name, __HEDDLE_FAST_ROW, __HEDDLE_UNARY)
#define __HEDDLE_STD2(name) __HEDDLE_STD2_AS(name, __HEDDLE_ROW, __HEDDLE_BINARY)
#define __HEDDLE_EXTRA1(name) __HEDDLE_ROW(name, __HEDDLE_UNARY) __HEDDLE_PROMOTE1(double, name)
/* Without C++'s overload. */
#define __HEDDLE_C_ROW(name, shape) shape(double, name, name) shape(float, name##f, name##f)

// clang-format off
__HEDDLE_FAST1(sin)   __HEDDLE_FAST1(cos)   __HEDDLE_FAST1(tan)   __HEDDLE_FAST1(tanh)
__HEDDLE_FAST1(exp)   __HEDDLE_FAST1(log)   __HEDDLE_FAST1(log2)  __HEDDLE_FAST1(log10)
__HEDDLE_STD1(asin)   __HEDDLE_STD1(acos)   __HEDDLE_STD1(atan)   __HEDDLE_STD1(sinh)   __HEDDLE_STD1(cosh)
__HEDDLE_STD1(asinh)  __HEDDLE_STD1(acosh)  __HEDDLE_STD1(atanh)  __HEDDLE_STD1(exp2)   __HEDDLE_STD1(expm1)
__HEDDLE_STD1(log1p)  __HEDDLE_STD1(logb)   __HEDDLE_FAST1(sqrt)  __HEDDLE_STD1(cbrt)   __HEDDLE_STD1(fabs)
__HEDDLE_STD1(erf)    __HEDDLE_STD1(erfc)   __HEDDLE_STD1(lgamma) __HEDDLE_STD1(tgamma) __HEDDLE_STD1(nearbyint)
__HEDDLE_STD1(ceil)   __HEDDLE_STD1(floor)  __HEDDLE_STD1(trunc)  __HEDDLE_STD1(round)  __HEDDLE_STD1(rint)
__HEDDLE_STD2(atan2)  __HEDDLE_STD2(hypot)  __HEDDLE_STD2(fmin)   __HEDDLE_STD2(fmax)   __HEDDLE_STD2(fdim)
__HEDDLE_STD2(fmod)   __HEDDLE_STD2(remainder) __HEDDLE_STD2(copysign) __HEDDLE_STD2(nextafter)
__HEDDLE_STD2_AS(pow, __HEDDLE_FAST_ROW, __HEDDLE_POWER)
__HEDDLE_STD1_AS(int, ilogb, __HEDDLE_ROW, __HEDDLE_TO_INT)
__HEDDLE_STD1_AS(long, lrint, __HEDDLE_ROW, __HEDDLE_TO_LONG)
__HEDDLE_STD1_AS(long, lround, __HEDDLE_ROW, __HEDDLE_TO_LONG)
__HEDDLE_STD1_AS(long long, llrint, __HEDDLE_ROW, __HEDDLE_TO_LONG_LONG)
__HEDDLE_STD1_AS(long long, llround, __HEDDLE_ROW, __HEDDLE_TO_LONG_LONG)

/* The same, where only the first argument promotes. */
#define __HEDDLE_STD_FIRST(name, shape, B)                                                                      \
    __HEDDLE_ROW(name, shape)                                                                                   \
    template <class _A> __HEDDLE_MATH typename __heddle_if<__is_integral(_A), double>::type name(_A __a, B __b) \
    { return __nv_##name((double)__a, __b); }                                                                   \
    __HEDDLE_BOTH_IN_STD(name)
__HEDDLE_STD_FIRST(ldexp, __HEDDLE_WITH_INT, int)
__HEDDLE_STD_FIRST(scalbn, __HEDDLE_WITH_INT, int)
__HEDDLE_STD_FIRST(scalbln, __HEDDLE_WITH_LONG, long)
__HEDDLE_STD_FIRST(frexp, __HEDDLE_AND_EXPONENT, int *)
__HEDDLE_STD(modf, __HEDDLE_AND_WHOLE)

__HEDDLE_ROW(fma, __HEDDLE_TERNARY)
template <class _A, class _B, class _C>
__HEDDLE_MATH typename __heddle_if<__heddle_numbers<_A, _B, _C>::value, double>::type fma(_A __a, _B __b, _C __c)
{ return __nv_fma((double)__a, (double)__b, (double)__c); }
__HEDDLE_BOTH_IN_STD(fma)

__HEDDLE_ROW(remquo, __HEDDLE_AND_QUOTIENT)
template <class _A, class _B>
__HEDDLE_MATH typename __heddle_if<__heddle_numbers<_A, _B>::value, double>::type remquo(_A __a, _B __b, int *__c)
{ return __nv_remquo((double)__a, (double)__b, __c); }
__HEDDLE_BOTH_IN_STD(remquo)

__HEDDLE_FORWARD1(double, nan, nan, const char *)
__HEDDLE_FORWARD1(float, nanf, nanf, const char *)
__HEDDLE_BOTH_IN_STD(nan)

__HEDDLE_FORWARD1(int, abs, abs, int)
__HEDDLE_FORWARD1(long long, llabs, llabs, long long)
__HEDDLE_MATH long labs(long __a) { return __nv_llabs(__a); }
__HEDDLE_MATH long abs(long __a) { return __nv_llabs(__a); }
__HEDDLE_MATH long long abs(long long __a) { return __nv_llabs(__a); }
__HEDDLE_MATH float abs(float __a) { return __nv_fabsf(__a); }
__HEDDLE_MATH double abs(double __a) { return __nv_fabs(__a); }
__HEDDLE_IN_STD(abs) __HEDDLE_IN_STD(labs) __HEDDLE_IN_STD(llabs)

/* Beyond the standard. */
__HEDDLE_FAST_ROW(exp10, __HEDDLE_UNARY) __HEDDLE_PROMOTE1(double, exp10)
__HEDDLE_FAST_ROW(sincos, __HEDDLE_TWO_RESULTS)
__HEDDLE_ROW(sincospi, __HEDDLE_TWO_RESULTS)
__HEDDLE_EXTRA1(rsqrt)   __HEDDLE_EXTRA1(rcbrt)   __HEDDLE_EXTRA1(sinpi)   __HEDDLE_EXTRA1(cospi)
__HEDDLE_EXTRA1(erfinv)  __HEDDLE_EXTRA1(erfcinv) __HEDDLE_EXTRA1(erfcx)
__HEDDLE_EXTRA1(normcdf) __HEDDLE_EXTRA1(normcdfinv)
__HEDDLE_EXTRA1(j0)      __HEDDLE_EXTRA1(j1)      __HEDDLE_EXTRA1(y0)      __HEDDLE_EXTRA1(y1)
__HEDDLE_EXTRA1(cyl_bessel_i0) __HEDDLE_EXTRA1(cyl_bessel_i1)
__HEDDLE_ROW(jn, __HEDDLE_OF_ORDER)         __HEDDLE_ROW(yn, __HEDDLE_OF_ORDER)
__HEDDLE_C_ROW(rhypot, __HEDDLE_BINARY)     __HEDDLE_C_ROW(powi, __HEDDLE_WITH_INT)
__HEDDLE_C_ROW(norm3d, __HEDDLE_TERNARY)    __HEDDLE_C_ROW(rnorm3d, __HEDDLE_TERNARY)
__HEDDLE_C_ROW(norm4d, __HEDDLE_QUATERNARY) __HEDDLE_C_ROW(rnorm4d, __HEDDLE_QUATERNARY)
#define __HEDDLE_OF_ARRAY(T, name, impl) __HEDDLE_FORWARD2(T, name, impl, int, const T *)
__HEDDLE_C_ROW(norm, __HEDDLE_OF_ARRAY)     __HEDDLE_C_ROW(rnorm, __HEDDLE_OF_ARRAY)
__HEDDLE_MATH float fdividef(float __a, float __b) { return __a / __b; }
__HEDDLE_MATH double fdivide(double __a, double __b) { return __a / __b; }

/* Classification under the C library's internal names. The C++ names are constexpr, so they serve both sides. */
__HEDDLE_TO_INT(float, __isnanf, isnanf)     __HEDDLE_TO_INT(double, __isnan, isnand)
__HEDDLE_TO_INT(float, __isinff, isinff)     __HEDDLE_TO_INT(double, __isinf, isinfd)
__HEDDLE_TO_INT(float, __finitef, finitef)   __HEDDLE_TO_INT(double, __finite, isfinited)
__HEDDLE_TO_INT(float, __signbitf, signbitf) __HEDDLE_TO_INT(double, __signbit, signbitd)
// clang-format on

#include <cmath>
#include <cstdlib>
#include <math.h>
#include <stdlib.h>

#include "math_host.h"

/* What the compiler calls to multiply and divide _Complex values, and so std::complex. */
#include <__clang_cuda_complex_builtins.h>

#endif
