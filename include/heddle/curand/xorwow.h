/* Marsaglia's xorwow ("Xorshift RNGs", 2003): 160 bits of xorshift, plus a counter. Subsequences are 2^67 apart. */
#ifndef HEDDLE_CURAND_XORWOW_H
#define HEDDLE_CURAND_XORWOW_H

#include "jumps.h"

namespace __heddle_curand
{
enum { xorwow_increment = 362437 };

__HEDDLE_CURAND void xorshift(unsigned (&v)[5])
{
    unsigned t = v[0] ^ v[0] >> 2;
    v[0] = v[1], v[1] = v[2], v[2] = v[3], v[3] = v[4];
    v[4] ^= v[4] << 4 ^ t ^ t << 1;
}

/* Takes n 2^scale steps. The step is linear, so any power of it is a polynomial in it of degree below 160 (Haramoto
 * and others, 2008). All threads read the same polynomials. */
__HEDDLE_CURAND void xorshift_jump(unsigned (&v)[5], unsigned long long n, int scale)
{
#pragma unroll 1
    for (int power = scale; n; n >>= 1, power++) {
        if (!(n & 1))
            continue;
        unsigned sum[5] = {};
#pragma unroll 1
        for (int word = 0; word < 8; word++) {
            unsigned coefficients = xorshift_polynomials[power][word];
#pragma unroll 5
            for (int bit = 0; bit < 20; bit++, xorshift(v))
                for (int i = 0; i < 5; i++)
                    sum[i] ^= v[i] & -(coefficients >> bit & 1);
        }
        for (int i = 0; i < 5; i++)
            v[i] = sum[i];
    }
}
} // namespace __heddle_curand

__HEDDLE_CURAND unsigned int curand(curandStateXORWOW_t *state)
{
    __heddle_curand::xorshift(state->v);
    state->d += __heddle_curand::xorwow_increment;
    return state->v[4] + state->d;
}

__HEDDLE_CURAND void skipahead(unsigned long long n, curandStateXORWOW_t *state)
{
    curandStateXORWOW_t copy = *state;
    for (unsigned i = 0; i < n % 128; i++)
        __heddle_curand::xorshift(copy.v);
    __heddle_curand::xorshift_jump(copy.v, n / 128, 7);
    copy.d += __heddle_curand::xorwow_increment * (unsigned)n;
    *state = copy;
}

__HEDDLE_CURAND void skipahead_sequence(unsigned long long n, curandStateXORWOW_t *state)
{
    curandStateXORWOW_t copy = *state;
    __heddle_curand::xorshift_jump(copy.v, n, 67);
    *state = copy;
}

__HEDDLE_CURAND void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                                 curandStateXORWOW_t *state)
{
    unsigned low = 1099087573u * ((unsigned)seed ^ 0xaad26b49u);
    unsigned high = 2591861531u * ((unsigned)(seed >> 32) ^ 0xf7dcefddu);
    curandStateXORWOW_t fresh = {6615241 + high + low,
                                 {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low},
                                 0,
                                 0,
                                 0,
                                 0};
    skipahead_sequence(subsequence, &fresh);
    skipahead(offset, &fresh);
    *state = fresh;
}

#endif
