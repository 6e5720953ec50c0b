/* The .approx functions, as minimax polynomials that stay within the errors that PTX documents. */
#include "routine.h"

#include <float.h>
#include <stdbool.h>

#define fma __builtin_fmaf

/* Adding this leaves a small integer in the low bits of a float. */
#define INTEGER_SHIFT 0x1.8p23f

/* For an integer from -127, which gives 0, to 128, which gives infinity. */
HELPER float power_of_two(float n) { return float_from(float_bits(n + (INTEGER_SHIFT + 127)) << 23); }

HELPER float ex2(float x, bool flush)
{
    /* A result that may be subnormal is worked out 2^64 times too large. */
    bool is_scaled = !flush && x < -64;
    float least = flush ? -127 : -191;
    x = least > x ? least : x;
    x = 128 < x ? 128 : x;

    float n = __builtin_floorf(x), f = x - n;
    float p = fma(fma(fma(0x1.c91fc6p-13f, f, 0x1.456df6p-10f), f, 0x1.3d3c34p-7f), f, 0x1.c68322p-5f);
    p = fma(fma(fma(p, f, 0x1.ebfda8p-3f), f, 0x1.62e42ap-1f), f, 1);
    return p * power_of_two(is_scaled ? n + 64 : n) * (is_scaled ? 0x1p-64f : 1);
}

float approximate_ex2(float x, uint32_t flush) { return ex2(x, flush); }

float approximate_lg2(float x, uint32_t flush)
{
    const uint32_t root_of_half = 0x3f3504f3;
    bool is_scaled = !flush && x < FLT_MIN;
    uint32_t bits = float_bits(is_scaled ? x * 0x1p24f : x), exponent = (bits - root_of_half) & 0xff800000;
    float f = float_from(bits - exponent) - 1, n = (float)((int32_t)exponent >> 23);

    float p = fma(fma(fma(0x1.027b2p-3f, f, -0x1.a81306p-3f), f, 0x1.b93f94p-3f), f, -0x1.e96558p-3f);
    p = fma(fma(fma(p, f, 0x1.26dcd2p-2f), f, -0x1.715c5p-2f), f, 0x1.ec736ep-2f);
    p = fma(fma(p, f, -0x1.71547p-1f), f, 0x1.715476p0f);
    float result = fma(p, f, is_scaled ? n - 24 : n);

    result = x < __builtin_inff() ? result : x;
    result = x < 0 ? __builtin_nanf("") : result;
    return x == 0 ? -__builtin_inff() : result;
}

/* x is pi * (n + fraction), with the fraction between -1/2 and 1/2. `sign` has its top bit set if n is odd. */
typedef struct {
    float fraction;
    uint32_t sign;
} HalfTurns;

HELPER HalfTurns half_turns(float x)
{
    float turns = x * 0x1.45f306p-2f, n = __builtin_rintf(turns) + 0.0f; /* The sum keeps the sign of sin(-0). */
    return (HalfTurns){turns - n, float_bits(n + INTEGER_SHIFT) << 31};
}

float approximate_sin(float x)
{
    HalfTurns angle = half_turns(x);
    float f = angle.fraction, s = f * f;
    float p =
        fma(fma(fma(fma(0x1.407998p-4f, s, -0x1.328004p-1f), s, 0x1.466b26p1f), s, -0x1.4abbd8p2f), s, 0x1.921fb6p1f);
    return float_from(float_bits(p * f) ^ angle.sign);
}

float approximate_cos(float x)
{
    HalfTurns angle = half_turns(x);
    float s = angle.fraction * angle.fraction;
    float p = fma(fma(fma(fma(0x1.c2a53p-3f, s, -0x1.5502d2p0f), s, 0x1.03bd9ep2f), s, -0x1.3bd3bp2f), s, 1);
    return float_from(float_bits(p) ^ angle.sign);
}

float approximate_tanh(float x)
{
    float a = __builtin_fabsf(x);
    float small = fma(a * a * (-1.0f / 3), a, a), large = 1 - 2 / (ex2(a * 0x1.715476p1f, true) + 1);
    return a < 0x1p-12f ? x : __builtin_copysignf(a < 0.0625f ? small : large, x);
}
