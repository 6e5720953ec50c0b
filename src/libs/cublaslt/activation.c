#include "libs/cublaslt/activation.h"

#include "libs/common/vectorize.h"

#include <stdatomic.h>
#include <string.h>

/* ---- ReLU ---- */

VECTORIZED(clip, (size_t count, float *x), (count, x))
{
    for (size_t i = 0; i < count; i++)
        x[i] = x[i] < 0 ? 0 : x[i];
}

void relu_forward(size_t count, float *x, uint8_t *mask)
{
    for (size_t first = 0; mask && first < count; first += 8) {
        unsigned bits = 0;
        for (size_t i = 0; i < MIN(count - first, 8); i++)
            bits |= (unsigned)(x[first + i] > 0) << i;
        mask[first / 8] = (uint8_t)bits;
    }
    clip(count, x);
}

void relu_backward(size_t count, float *gradient, const uint8_t *mask)
{
    for (size_t i = 0; i < count; i++)
        gradient[i] = mask[i / 8] >> i % 8 & 1 ? gradient[i] : 0;
}

/* ---- GELU: x / (1 + exp(-u)), where u = LINEAR x + CUBIC x^3 ---- */

#define LINEAR 1.5957691216F /* 2 sqrt(2 / pi) */
#define CUBIC (LINEAR * 0.044715F)

/* To two units in the last place. The C library's would keep the loops from vectorising. */
INLINED float exponential(float x)
{
    const float limit = 80, log2_e = 1.44269504F, ln2_high = 0.693359375F, ln2_low = -2.12194440e-4F,
                rounder = 0x1.8p23F;
    x = x < limit ? x : limit;
    x = x > -limit ? x : -limit;
    float whole = x * log2_e + rounder - rounder, r = x - whole * ln2_high - whole * ln2_low, power;
    int32_t bits = ((int32_t)whole + 127) << 23;
    memcpy(&power, &bits, sizeof power);
    return power * (1 + r * (1 + r * (1 / 2.F +
                                      r * (1 / 6.F + r * (1 / 24.F + r * (1 / 120.F + r * (1 / 720.F + r / 5040)))))));
}

INLINED float gate(float x) { return x < -10 ? 0 : 1 / (1 + exponential(-x * (LINEAR + CUBIC * x * x))); }

VECTORIZED(gelu, (size_t count, float *x), (count, x))
{
    for (size_t i = 0; i < count; i++)
        x[i] *= gate(x[i]);
}

VECTORIZED(gelu_slope, (size_t count, float *restrict gradient, const float *restrict input), (count, gradient, input))
{
    for (size_t i = 0; i < count; i++) {
        float x = input[i], s = gate(x);
        gradient[i] *= s + x * s * (1 - s) * (LINEAR + 3 * CUBIC * x * x);
    }
}

void gelu_forward(size_t count, float *x) { gelu(count, x); }
void gelu_backward(size_t count, float *gradient, const float *input) { gelu_slope(count, gradient, input); }

/* ---- Magnitudes, which are ordered as their bits are ---- */

VECTORIZED(find_largest, (size_t count, const float *x, uint32_t *result), (count, x, result))
{
    uint32_t largest = 0, bits;
    for (size_t i = 0; i < count; i++) {
        memcpy(&bits, &x[i], sizeof bits);
        largest = MAX(largest, bits & INT32_MAX);
    }
    *result = largest;
}

void track_largest(size_t count, const float *x, _Atomic uint32_t *largest)
{
    uint32_t found, known = *largest;
    find_largest(count, x, &found);
    while (found > known && !atomic_compare_exchange_weak(largest, &known, found)) {
    }
}
