/* The functions whose results are defined to the bit: rounding, remainders, scaling and classification. */
#include "real.h"

namespace heddle
{
constexpr int int_max = 0x7fffffff, int_min = -int_max - 1;

template <class T> INLINE T nearbyint(T x) { return rint(x); }
template <class T> INLINE T fdim(T x, T y) { return x <= y ? 0 : x - y; }

/* Adding the number just below a half carries exactly when x is at or past the tie. */
template <class T> INLINE T round(T x) { return trunc(x + copysign(from_bits<T>(bits(T(0.5)) - 1), x)); }

template <class T> INLINE T modf(T x, T *whole)
{
    *whole = trunc(x);
    return copysign(is_inf(x) ? 0 : x - trunc(x), x);
}

template <class T> INLINE int exponent_of(T x) { return split_positive(fabs(x), T(1)).exponent; }
template <class T> INLINE int ilogb(T x) { return is_ordinary(x) ? exponent_of(x) : is_inf(x) ? int_max : int_min; }
template <class T> INLINE T logb(T x) { return is_ordinary(x) ? T(exponent_of(x)) : x == 0 ? -infinity<T> : fabs(x); }

template <class T> INLINE T frexp(T x, int *exponent)
{
    Split<T> s = split_positive(fabs(x), T(0.5));
    *exponent = is_ordinary(x) ? s.exponent : 0;
    return is_ordinary(x) ? copysign(s.fraction, x) : x;
}

template <class T> INLINE T scalbln(T x, long e)
{
    return ldexp(x, e > int_max ? int_max : e < int_min ? int_min : int(e));
}

template <class T> INLINE T nextafter(T x, T y)
{
    if (is_nan(x) || is_nan(y))
        return x + y;
    if (x == y)
        return y;
    if (x == 0)
        return copysign(from_bits<T>(1), y);
    return from_bits<T>(bits(x) + ((x < y) == (x > 0) ? 1 : -1));
}

/* One step of long division, for a quotient that T can hold: leaves the remainder in x. The rounded quotient is at
 * most one too large, and either way the fused product leaves an exact difference. */
template <class T> INLINE T divide_whole(T &x, T y)
{
    T quotient = trunc(divide(x, y));
    x = fma(-quotient, y, x);
    bool over = x < 0;
    x = over ? x + y : x;
    return over ? quotient - 1 : quotient;
}

/* x mod y, for a finite x >= 0 and y > 0. */
template <class T> INLINE T reduce(T x, T y)
{
    constexpr int step = fraction_bits<T> - 1;
#pragma nounroll
    while (x >= y) {
        T divisor = y;
        if (RARELY(x > y * two_to<T>(step)))
            divisor = ldexp(y, exponent_of(x) - exponent_of(y) - step);
        divide_whole(x, divisor);
    }
    return x;
}

template <class T> INLINE bool has_remainder(T x, T y) { return is_finite(x) && fabs(y) > 0; }

template <class T> INLINE T fmod(T x, T y)
{
    return has_remainder(x, y) ? copysign(reduce(fabs(x), fabs(y)), x) : not_a_number<T>;
}

/* Gives the low three bits of the quotient. */
template <class T> INLINE T remquo(T x, T y, int *quotient)
{
    *quotient = 0;
    if (!has_remainder(x, y))
        return not_a_number<T>;
    T divisor = fabs(y), r = reduce(fabs(x), 8 * divisor);
    int q = r >= divisor ? int(divide_whole(r, divisor)) : 0;
    if (2 * r > divisor || (2 * r == divisor && q % 2)) {
        r -= divisor;
        q = (q + 1) % 8;
    }
    *quotient = sign_bit(x) != sign_bit(y) ? -q : q;
    return sign_bit(x) ? -r : r;
}

template <class T> INLINE T remainder(T x, T y)
{
    int quotient;
    return remquo(x, y, &quotient);
}

/* A quiet NaN whose payload is the decimal, octal or hexadecimal number in `tag`, if that is all it holds. */
template <class T> INLINE T nan(const char *tag)
{
    u32 base = tag[0] != '0' ? 10 : (tag[1] | 0x20) == 'x' ? 16 : 8;
    Bits<T> payload = 0;
    for (tag += base == 16 ? 2 : 0; *tag; tag++) {
        u32 digit = *tag <= '9' ? *tag - '0' : *tag >= 'A' ? (*tag | 0x20) - 'a' + 10 : base;
        if (digit >= base)
            return not_a_number<T>;
        payload = payload * base + digit;
    }
    return from_bits<T>(bits(not_a_number<T>) | payload << 1 >> 1);
}

INLINE i64 to_integer(float x) { return __nvvm_f2ll_rn(x); }
INLINE i64 to_integer(double x) { return __nvvm_d2ll_rn(x); }

// clang-format off
EXPORT_UNARY(fabs)  EXPORT_UNARY(floor) EXPORT_UNARY(ceil)      EXPORT_UNARY(trunc)
EXPORT_UNARY(rint)  EXPORT_UNARY(round) EXPORT_UNARY(nearbyint) EXPORT_UNARY(logb)
EXPORT_BINARY(fmin) EXPORT_BINARY(fmax) EXPORT_BINARY(fdim)     EXPORT_BINARY(copysign)
EXPORT_BINARY(fmod) EXPORT_BINARY(remainder) EXPORT_BINARY(nextafter)
// clang-format on

#define EXPORT_OTHERS(T, f, letter, finite)                                             \
    EXPORT T __nv_fma##f(T x, T y, T z) { return fma(x, y, z); }                        \
    EXPORT T __nv_modf##f(T x, T *whole) { return modf(x, whole); }                     \
    EXPORT T __nv_frexp##f(T x, int *exponent) { return frexp(x, exponent); }           \
    EXPORT T __nv_ldexp##f(T x, int e) { return ldexp(x, e); }                          \
    EXPORT T __nv_scalbn##f(T x, int e) { return ldexp(x, e); }                         \
    EXPORT T __nv_scalbln##f(T x, long e) { return scalbln(x, e); }                     \
    EXPORT T __nv_remquo##f(T x, T y, int *quotient) { return remquo(x, y, quotient); } \
    EXPORT T __nv_nan##f(const char *tag) { return nan<T>(tag); }                       \
    EXPORT int __nv_ilogb##f(T x) { return ilogb(x); }                                  \
    EXPORT long __nv_lrint##f(T x) { return to_integer(x); }                            \
    EXPORT long __nv_lround##f(T x) { return to_integer(round(x)); }                    \
    EXPORT i64 __nv_llrint##f(T x) { return to_integer(x); }                            \
    EXPORT i64 __nv_llround##f(T x) { return to_integer(round(x)); }                    \
    EXPORT int __nv_isnan##letter(T x) { return is_nan(x); }                            \
    EXPORT int __nv_isinf##letter(T x) { return is_inf(x); }                            \
    EXPORT int __nv_signbit##letter(T x) { return sign_bit(x); }                        \
    EXPORT int __nv_##finite(T x) { return is_finite(x); }
            EXPORT_OTHERS(float, f, f, finitef) EXPORT_OTHERS(double, , d, isfinited)
} // namespace heddle
