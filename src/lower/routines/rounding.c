/* Rounding in any mode and to any format, on a host that rounds to nearest. */
#include "rounding.h"
#include "routine.h"

#include <float.h>
#include <stdbool.h>

#define EXPONENT_MASK (UINT64_C(0x7ff) << 52)

HELPER double round_to_integer(double x, Rounding rounding)
{
    double nearest = __builtin_rint(x), away = __builtin_trunc(x + __builtin_copysign(0.5, x));
    return rounding == ROUND_NEAREST   ? nearest
           : rounding == ROUND_TO_ZERO ? __builtin_trunc(x)
           : rounding == ROUND_DOWN    ? __builtin_floor(x)
           : rounding == ROUND_UP      ? __builtin_ceil(x)
                                       : away;
}

/* Whether the mode rounds a number of this sign towards zero. */
HELPER bool shrinks(bool is_negative, Rounding rounding)
{
    return rounding == ROUND_TO_ZERO || (rounding == ROUND_DOWN && !is_negative) ||
           (rounding == ROUND_UP && is_negative);
}

/* The number of a narrower format that x rounds to. `smallest` and `largest` are its extreme normal numbers. */
double round_to_format(double x, uint32_t fraction_bits, double smallest, double largest, Rounding rounding,
                       uint32_t flush)
{
    /* The exponent is bounded so that the scales are normal numbers, whatever x is. */
    uint64_t exponent = double_bits(x) & EXPONENT_MASK, least = double_bits(flush ? smallest / 2 : smallest);
    exponent = __builtin_elementwise_min(__builtin_elementwise_max(exponent, least), double_bits(0x1p512));
    uint64_t unit = exponent - ((uint64_t)fraction_bits << 52);
    double rounded = round_to_integer(x * double_from(2 * double_bits(1) - unit), rounding) * double_from(unit);

    double magnitude = __builtin_fabs(rounded);
    bool stays_finite = shrinks(x < 0, rounding) && __builtin_fabs(x) <= DBL_MAX;
    magnitude = magnitude > largest ? (stays_finite ? largest : __builtin_inf()) : magnitude;
    magnitude = flush && magnitude < smallest ? 0 : magnitude;
    return __builtin_copysign(magnitude, x);
}

/* Knuth's exact error of a sum. It is NaN if the sum is not finite. */
#define SUM_ERROR(a, b, sum) (((a) - ((sum) - ((sum) - (a)))) + ((b) - ((sum) - (a))))

/* The nearest sum, but with the sign that the mode gives to an exact zero. */
HELPER double signed_sum(double a, double b, Rounding rounding)
{
    double sum = a + b, negative_zero = double_from((double_bits(a) | double_bits(b)) & double_bits(-0.0));
    return rounding == ROUND_DOWN && sum == 0 ? negative_zero : sum;
}

/* An inexact sum is cut towards zero and gets its last bit set, so that it can be rounded again to a narrower format.
 */
double add_to_odd(double a, double b, Rounding rounding)
{
    double sum = signed_sum(a, b, rounding), error = SUM_ERROR(a, b, sum);
    uint64_t bits = double_bits(sum), was_rounded_out = (bits ^ double_bits(error)) >> 63;
    return __builtin_islessgreater(error, 0) ? double_from((bits - was_rounded_out) | 1) : sum;
}

float add_floats_to_odd(float a, float b)
{
    float sum = a + b, error = SUM_ERROR(a, b, sum);
    uint32_t bits = float_bits(sum), was_rounded_out = (bits ^ float_bits(error)) >> 31;
    return __builtin_islessgreater(error, 0) ? float_from((bits - was_rounded_out) | 1) : sum;
}

/* What to add to the bits of the nearest result, which is short of the exact one by `error`, in a directed mode. */
HELPER int32_t correction(bool is_negative, double error, Rounding rounding)
{
    double outwards = is_negative ? -error : error;
    return shrinks(is_negative, rounding) ? -(outwards < 0) : outwards > 0;
}

/* With the larger term first, the difference is exact, and an overflow gives an infinite error of the right sign. */
HELPER double error_of_sum(double a, double b, double nearest)
{
    bool is_ordered = __builtin_fabs(a) >= __builtin_fabs(b);
    return ((is_ordered ? a : b) - nearest) + (is_ordered ? b : a);
}

double add_directed(double a, double b, Rounding rounding)
{
    double sum = signed_sum(a, b, rounding);
    return double_from(double_bits(sum) + (uint64_t)correction(sum < 0, error_of_sum(a, b, sum), rounding));
}

/* Rounding down is rounding the negated operation up, which also gives an exact zero the right sign. */
float fma_directed(float a, float b, float c, Rounding rounding)
{
    float sign = rounding == ROUND_DOWN ? -1 : 1;
    a *= sign;
    c *= sign;
    float nearest = __builtin_fmaf(a, b, c);
    double error = error_of_sum((double)a * b, c, nearest);
    uint32_t bits = float_bits(nearest);
    bits += (uint32_t)correction(bits >> 31, error, rounding == ROUND_DOWN ? ROUND_UP : rounding);
    return float_from(bits) * sign;
}

/* Doubles have no wider type to work in, so this sets the host's mode, for one lane at a time. */
OUT_OF_LINE double operate_directed(Operation operation, double a, double b, double c, Rounding rounding)
{
    enum { HOST_TO_ZERO, HOST_NEAREST, HOST_UP, HOST_DOWN }; /* As FLT_ROUNDS has them. */
    volatile double x = a, y = b, z = c, result;             /* These keep the operation between the changes. */
    __builtin_set_flt_rounds(rounding == ROUND_UP ? HOST_UP : rounding == ROUND_DOWN ? HOST_DOWN : HOST_TO_ZERO);
    switch (operation) {
    case OPERATION_MULTIPLY: result = x * y; break;
    case OPERATION_DIVIDE: result = x / y; break;
    case OPERATION_SQRT: result = __builtin_sqrt(x); break;
    default: result = __builtin_fma(x, y, z); break;
    }
    __builtin_set_flt_rounds(HOST_NEAREST);
    return result;
}
