/* L'Ecuyer's MRG32k3a ("Good parameters and implementations for combined multiple recursive random number
 * generators", 1999): the difference of two recurrences of order 3. Subsequences are 2^76 apart, sequences 2^127. */
#ifndef HEDDLE_CURAND_MRG32K3A_H
#define HEDDLE_CURAND_MRG32K3A_H

#include "jumps.h"

namespace __heddle_curand
{
/* s[n + 3] = a2 s[n + 2] + a1 s[n + 1] - minus_a0 s[n], modulo 2^32 - gap. */
template <unsigned gap, unsigned a2, unsigned a1, unsigned minus_a0> struct Recurrence {
    typedef unsigned long long Wide;
    static constexpr unsigned modulus = 0u - gap;

    /* The same residue, in fewer bits. */
    __HEDDLE_CURAND Wide fold(Wide x) { return (x >> 32) * gap + (unsigned)x; }

    __HEDDLE_CURAND unsigned reduce(Wide x)
    {
        x = fold(fold(x));
        return (unsigned)(x >= modulus ? x - modulus : x);
    }

    __HEDDLE_CURAND unsigned next(unsigned s0, unsigned s1, unsigned s2)
    {
        return reduce((Wide)a2 * s2 + (Wide)a1 * s1 + (Wide)minus_a0 * (modulus - s0));
    }

    __HEDDLE_CURAND unsigned step(unsigned (&s)[3])
    {
        unsigned newest = next(s[0], s[1], s[2]);
        s[0] = s[1], s[1] = s[2];
        return s[2] = newest;
    }

    /* Takes 2^k steps at once: c says which combination of three successive terms lies that far ahead. */
    __HEDDLE_CURAND void jump(unsigned (&s)[3], const unsigned *c)
    {
        unsigned t[5] = {s[0], s[1], s[2]};
        t[3] = next(t[0], t[1], t[2]);
        t[4] = next(t[1], t[2], t[3]);
        for (int i = 0; i < 3; i++)
            s[i] = reduce(fold((Wide)c[0] * t[i]) + fold((Wide)c[1] * t[i + 1]) + fold((Wide)c[2] * t[i + 2]));
    }
};
typedef Recurrence<209, 0, 1403580, 810728> First;
typedef Recurrence<22853, 527612, 0, 1370589> Second;

/* From 1 up to the first modulus. */
__HEDDLE_CURAND unsigned mrg_next(curandStateMRG32k3a_t *state)
{
    unsigned a = First::step(state->s1), b = Second::step(state->s2);
    return a - b + (a <= b ? First::modulus : 0);
}

/* Takes n 2^scale steps. */
__HEDDLE_CURAND void mrg_jump(curandStateMRG32k3a_t *state, unsigned long long n, int scale)
{
    curandStateMRG32k3a_t copy = *state;
#pragma unroll 1
    for (int power = scale; n; n >>= 1, power++)
        if (n & 1) {
            First::jump(copy.s1, mrg_polynomials[power]);
            Second::jump(copy.s2, mrg_polynomials[power] + 3);
        }
    *state = copy;
}
} // namespace __heddle_curand

__HEDDLE_CURAND double curand_MRG32k3a(curandStateMRG32k3a_t *state) { return __heddle_curand::mrg_next(state); }

__HEDDLE_CURAND unsigned int curand(curandStateMRG32k3a_t *state)
{
    return (unsigned)(curand_MRG32k3a(state) * 1.000000048662);
}

__HEDDLE_CURAND void skipahead(unsigned long long n, curandStateMRG32k3a_t *state)
{
    __heddle_curand::mrg_jump(state, n, 0);
}
__HEDDLE_CURAND void skipahead_subsequence(unsigned long long n, curandStateMRG32k3a_t *state)
{
    __heddle_curand::mrg_jump(state, n, 76);
}
__HEDDLE_CURAND void skipahead_sequence(unsigned long long n, curandStateMRG32k3a_t *state)
{
    __heddle_curand::mrg_jump(state, n, 127);
}

__HEDDLE_CURAND void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                                 curandStateMRG32k3a_t *state)
{
    using namespace __heddle_curand;
    unsigned long long low = 12345ull * (seed ? (unsigned)seed ^ 0x55555555u : 1);
    unsigned long long high = 12345ull * (seed ? (unsigned)(seed >> 32) ^ 0xaaaaaaaau : 1);
    curandStateMRG32k3a_t fresh = {{First::reduce(low), First::reduce(high), First::reduce(low)},
                                   {Second::reduce(high), Second::reduce(low), Second::reduce(high)},
                                   0,
                                   0,
                                   0,
                                   0};
    skipahead_subsequence(subsequence, &fresh);
    skipahead(offset, &fresh);
    *state = fresh;
}

#endif
