/* Conversions to and from floating-point formats narrower than float, for the host and for devices that lack the
 * instructions. They have no branches, so that they vectorise. */
#pragma once
#include "../device_types.h"
#include "intrinsic.h"

namespace __heddle
{
template <class _Real> struct ieee;
template <> struct ieee<float> {
    typedef unsigned bits;
    static const int width = 32, fraction = 23, bias = 127;
};
template <> struct ieee<double> {
    typedef unsigned long long bits;
    static const int width = 64, fraction = 52, bias = 1023;
};

/* The codes that a format keeps at the top of its range. */
enum specials { no_specials, nan_only, infinity_and_nan };

template <int _Exponent, int _Fraction, specials _Specials> struct minifloat {
    static const int width = 1 + _Exponent + _Fraction, bias = (1 << (_Exponent - 1)) - 1;
    static const unsigned sign = 1u << (width - 1), one = bias << _Fraction;
    /* What NaN becomes, and what infinity does; a format that lacks them has only its largest number to offer. */
    static const unsigned nan = sign - 1, infinity = _Specials == infinity_and_nan ? sign - (1 << _Fraction) : nan;
    static const unsigned largest = _Specials == no_specials ? nan : infinity - 1;

    template <class _Real>
    static __HEDDLE_ANYWHERE unsigned encode(_Real value, cudaRoundMode mode = cudaRoundNearest, bool saturate = false)
    {
        typedef ieee<_Real> Wide;
        typedef typename Wide::bits Bits;
        const Bits leading = (Bits)1 << Wide::fraction, wide_infinity = (2 * Wide::bias + 1) * leading;
        Bits bits = bit_cast<Bits>(value), magnitude = bits << 1 >> 1;
        bool negative = bits != magnitude;
        bool outward = mode == (negative ? cudaRoundMinInf : cudaRoundPosInf);

        /* Take the exponent field down to ours, or to 1 for a subnormal result, whose significand shifts further. */
        int exponent = magnitude < leading ? 1 : (int)(magnitude >> Wide::fraction);
        int lowest = Wide::bias - bias + 1, base = exponent < lowest ? exponent : lowest;
        Bits rebased = magnitude - (base - 1) * leading;
        int shift = Wide::fraction - _Fraction + lowest - base;
        shift = shift < Wide::fraction + 2 ? shift : Wide::fraction + 2;

        Bits dropped = ((Bits)1 << shift) - 1;
        Bits carry = mode == cudaRoundNearest ? dropped / 2 + (rebased >> shift & 1) : outward ? dropped : 0;
        Bits code = (rebased + carry) >> shift;
        bool overflows = !saturate && (mode == cudaRoundNearest || outward || magnitude == wide_infinity);
        code = code <= largest && magnitude != wide_infinity ? code : overflows ? +infinity : +largest;
        return magnitude > wide_infinity ? +nan : (unsigned)code | (negative ? +sign : 0);
    }

    static __HEDDLE_ANYWHERE float decode(unsigned code)
    {
        if (_Exponent == 8)
            return bit_cast<float>(code << (32 - width));
        unsigned magnitude = code & (sign - 1);
        unsigned normal = (magnitude << (23 - _Fraction)) + ((127u - bias) << 23);
        float subnormal = (float)(int)magnitude * bit_cast<float>((128u - bias - _Fraction) << 23);
        unsigned bits = magnitude >> _Fraction ? normal : bit_cast<unsigned>(subnormal);
        bits = (magnitude > largest ? 0x7f800000 : bits) | (code & sign) << (32 - width);
        return bit_cast<float>(is_nan(code) ? 0x7fffffff : bits);
    }

    static __HEDDLE_ANYWHERE bool is_nan(unsigned code)
    {
        return (code & (sign - 1)) > (_Specials == infinity_and_nan ? +infinity : +largest);
    }
};
typedef minifloat<5, 10, infinity_and_nan> half_format;
typedef minifloat<8, 7, infinity_and_nan> bfloat16_format;
typedef unsigned short pair_register __attribute__((vector_size(4)));

/* Rounding "to odd" keeps in the last bit whether anything was lost, so that a second rounding, to a narrower format,
 * gives what a single one would have. */
template <class _Integer> __HEDDLE_ANYWHERE double integer_to_odd(_Integer value)
{
    const _Integer exact = (_Integer)(1ull << 53), low = 0x7ff;
    if (sizeof value < 8 || (value < exact && (value > 0 || value + exact > 0)))
        return (double)value;
    return (double)((value & ~low) | (value & low ? low + 1 : 0));
}

/* a * b + c, for factors whose product a double holds exactly. */
__HEDDLE_ANYWHERE double fma_to_odd(double a, double b, double c)
{
    double product = a * b, sum = product + c, part = sum - product;
    double error = (product - (sum - part)) + (c - part);
    unsigned long long bits = bit_cast<unsigned long long>(sum);
    bool inexact = error < 0 || error > 0, too_large = (error < 0) != (sum < 0);
    return bit_cast<double>(inexact ? (bits - too_large) | 1 : bits);
}

__HEDDLE_ANYWHERE float round_to_whole(float value, cudaRoundMode mode)
{
    switch (mode) {
    case cudaRoundZero: return __builtin_truncf(value);
    case cudaRoundPosInf: return __builtin_ceilf(value);
    case cudaRoundMinInf: return __builtin_floorf(value);
    default: return __builtin_rintf(value);
    }
}

/* As a GPU converts: clamped to the type's range, with NaN giving zero, or the top bit of a 64-bit type. */
template <class _Integer> __HEDDLE_ANYWHERE _Integer to_integer(float value, cudaRoundMode mode)
{
    const bool is_signed = (_Integer)-1 < (_Integer)1;
    const unsigned long long top = 1ull << (sizeof(_Integer) * 8 - 1);
    const _Integer least = is_signed ? (_Integer)top : 0, most = (_Integer)~least;
    float whole = round_to_whole(value, mode);
    if (whole != whole)
        return sizeof(_Integer) == 8 ? (_Integer)top : 0;
    return whole <= (float)least ? least : whole >= (float)most ? most : (_Integer)whole;
}
} // namespace __heddle
