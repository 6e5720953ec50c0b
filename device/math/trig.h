/* Sine and cosine. An angle is reduced to r + n pi/2 with |r| <= pi/4, and n picks a polynomial and a sign. Both
 * polynomials are computed: that costs less than selecting or loading coefficients, and sincos shares them. */
#pragma once

#include "coefficients.h"

namespace heddle
{
template <class T> struct Angle {
    Pair<T> r;
    Bits<T> quadrant; /* n, right in its low two bits */
};

/* Payne and Hanek's reduction, for |x| >= 1: of x 2/pi only the bits around the point matter, and those come from
 * the significand times a window on the bits of 2/pi. */
static __attribute__((noinline, cold)) Angle<double> reduce_huge(double x)
{
    using u128 = unsigned __int128;
    if (!is_finite(x))
        return {{x - x, 0}, 0};
    u64 significand = (bits(x) & ~u64(0) >> 12) | u64(1) << 52;
    u32 start = u32(bits(fabs(x)) >> 52) - (1023 + 52) - 2 + 64, shift = start % 64;
    const u64 *word = two_over_pi + start / 64;
    auto window = [&](int i) { return word[i] << shift | word[i + 1] >> 1 >> (63 - shift); };
    u128 low = u128(significand) * window(2);
    u128 turns = u128(significand) * window(1) + (low >> 64) + (u128(significand * window(0)) << 64);

    u64 quadrant = u64((turns + (u128(1) << 125)) >> 126);
    u128 fraction = turns << 2 | u64(low) >> 62;
    bool behind = fraction >> 127;
    fraction = behind ? -fraction : fraction;
    Pair<double> r = ordered_sum(double(u64(fraction >> 75)) * 0x1p-53, double(u64(fraction >> 22) << 11) * 0x1p-117);
    r = normalized((r + double(u32(fraction) << 10) * 0x1p-138) * half_pi<double>);
    return {behind != (x < 0) ? -r : r, x < 0 ? -quadrant : quadrant};
}

/* Cody and Waite's reduction, with pi/2 in three parts. Only tan uses the low part of r. */
template <class T> INLINE Angle<T> reduce_angle(T x)
{
    if (RARELY(is_beyond(x, choose<T>(0x1p17, 0x1p40)))) {
        Angle<double> a = reduce_huge(x);
        return {{T(a.r.hi), T(a.r.hi - T(a.r.hi) + a.r.lo)}, Bits<T>(a.quadrant)};
    }
    /* All are positive, which keeps the sign of a zero. */
    constexpr T first = choose<T>(0x1.921fb4p+0, 0x1.921fb54442d18p+0);
    constexpr T second = choose<T>(0x1.4442d0p-24, 0x1.1a62633145c06p-54);
    constexpr T third = choose<T>(0x1.846988p-48, 0x1.c1cd129024e08p-107);
    Whole<T> whole = nearest_whole(x, T(0x1.45f306dc9c883p-1));
    T n = whole.value(), exact = fma(n, -first, x), r = fma(n, -third, fma(n, -second, exact));
    Pair<T> precise = exact_product(n, -second) + exact;
    return {{r, (precise.hi - r) + fma(n, -third, precise.lo)}, bits(whole.sum)};
}

template <class T> struct SinCos {
    T sin, cos;
};

/* Turns the sine and cosine of r by whole quadrants. */
template <class T> INLINE SinCos<T> turn(T sine, T cosine, Bits<T> quadrant)
{
    auto with_sign = [](T x, Bits<T> q) { return from_bits<T>(bits(x) ^ (q & 2) << (8 * sizeof(T) - 2)); };
    bool odd = quadrant & 1;
    return {with_sign(odd ? cosine : sine, quadrant), with_sign(odd ? sine : cosine, quadrant + 1)};
}

template <class T> INLINE SinCos<T> sincos(T x)
{
    Angle<T> a = reduce_angle(x);
    T r = a.r.hi, z = r * r;
    return turn(fma(sin_poly(z), fma(z, r, T(0)), r), fma(cos_poly(z), z, T(1)), a.quadrant);
}

template <class T> INLINE SinCos<T> sincospi(T x)
{
    T within_one = fma(rint(x / 2), T(-2), x);
    Whole<T> n = nearest_whole(within_one, T(2));
    T r = fma(n.value(), T(-0.5), within_one), z = r * r;
    SinCos<T> s = turn(fma(r, pi<T>.hi, r * fma(sinpi_poly(z), z, pi<T>.lo)), fma(cospi_poly(z), z, T(1)), bits(n.sum));
    return {s.sin == 0 ? x * 0 : s.sin, s.cos + 0};
}
} // namespace heddle
