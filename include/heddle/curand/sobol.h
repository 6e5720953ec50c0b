/* One dimension of Sobol's sequence, in the Gray-code order of Antonov and Saleev (1979). */
#ifndef HEDDLE_CURAND_SOBOL_H
#define HEDDLE_CURAND_SOBOL_H

namespace __heddle_curand
{
template <class Word> __HEDDLE_CURAND Word sobol_point(const Word *directions, Word i)
{
    Word x = 0;
    for (Word gray = i ^ i >> 1; gray; gray >>= 1, directions++)
        x ^= gray & 1 ? *directions : 0;
    return x;
}

/* The bit in which the Gray codes of i and i + 1 differ. */
template <class Word> __HEDDLE_CURAND int gray_change(Word i)
{
    Word carry = (~i & (i + 1)) - 1;
    return sizeof(Word) == 4 ? __builtin_popcount((unsigned)carry & ~0u >> 1)
                             : __builtin_popcountll(carry & ~0ull >> 1);
}

template <class State, class Word>
__HEDDLE_CURAND void sobol_start(const Word *directions, Word c, Word offset, State *state)
{
    for (unsigned bit = 0; bit < 8 * sizeof(Word); bit++)
        state->direction_vectors[bit] = directions[bit];
    state->i = offset;
    state->c = c;
    state->x = c ^ sobol_point(directions, offset);
}
} // namespace __heddle_curand

#define __HEDDLE_SOBOL(State, Word)                                                             \
    __HEDDLE_CURAND Word curand(State *state)                                                   \
    {                                                                                           \
        Word x = state->x;                                                                      \
        state->x ^= state->direction_vectors[__heddle_curand::gray_change(state->i++)];         \
        return x;                                                                               \
    }                                                                                           \
    __HEDDLE_CURAND void skipahead(Word n, State *state)                                        \
    {                                                                                           \
        state->i += n;                                                                          \
        state->x = state->c ^ __heddle_curand::sobol_point(state->direction_vectors, state->i); \
    }
#define __HEDDLE_SOBOL_KINDS(bits, Word)                                                                     \
    __HEDDLE_SOBOL(curandStateSobol##bits##_t, Word)                                                         \
    __HEDDLE_SOBOL(curandStateScrambledSobol##bits##_t, Word)                                                \
    __HEDDLE_CURAND void curand_init(const Word *directions, Word offset, curandStateSobol##bits##_t *state) \
    {                                                                                                        \
        __heddle_curand::sobol_start(directions, (Word)0, offset, state);                                    \
    }                                                                                                        \
    __HEDDLE_CURAND void curand_init(const Word *directions, Word scramble, Word offset,                     \
                                     curandStateScrambledSobol##bits##_t *state)                             \
    {                                                                                                        \
        __heddle_curand::sobol_start(directions, scramble, offset, state);                                   \
    }
__HEDDLE_SOBOL_KINDS(32, unsigned int)
__HEDDLE_SOBOL_KINDS(64, unsigned long long)

#endif
