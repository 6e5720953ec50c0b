/* Philox4x32-10 (Salmon and others, "Parallel random numbers: as easy as 1, 2, 3", 2011): a cipher on a counter whose
 * low half is the position and whose high half is the subsequence. */
#ifndef HEDDLE_CURAND_PHILOX_H
#define HEDDLE_CURAND_PHILOX_H

#define PHILOX_W32_0 0x9E3779B9
#define PHILOX_W32_1 0xBB67AE85
#define PHILOX_M4x32_0 0xD2511F53
#define PHILOX_M4x32_1 0xCD9E8D57

__HEDDLE_CURAND uint4 curand_Philox4x32_10(uint4 c, uint2 key)
{
#pragma unroll
    for (int round = 0; round < 10; round++, key.x += PHILOX_W32_0, key.y += PHILOX_W32_1) {
        unsigned long long p = (unsigned long long)PHILOX_M4x32_0 * c.x, q = (unsigned long long)PHILOX_M4x32_1 * c.z;
        c = make_uint4((unsigned)(q >> 32) ^ c.y ^ key.x, (unsigned)q, (unsigned)(p >> 32) ^ c.w ^ key.y, (unsigned)p);
    }
    return c;
}

namespace __heddle_curand
{
__HEDDLE_CURAND void philox_advance(curandStatePhilox4_32_10_t *state, unsigned long long blocks,
                                    unsigned long long subsequences)
{
    uint4 c = state->ctr;
    unsigned long long low = ((unsigned long long)c.y << 32 | c.x) + blocks;
    unsigned long long high = ((unsigned long long)c.w << 32 | c.z) + subsequences + (low < blocks);
    state->ctr = make_uint4((unsigned)low, (unsigned)(low >> 32), (unsigned)high, (unsigned)(high >> 32));
    state->output = curand_Philox4x32_10(state->ctr, state->key);
}

__HEDDLE_CURAND unsigned pick(unsigned i, unsigned a, unsigned b, unsigned c, unsigned d)
{
    return i & 2 ? (i & 1 ? d : c) : (i & 1 ? b : a);
}
} // namespace __heddle_curand

__HEDDLE_CURAND unsigned int curand(curandStatePhilox4_32_10_t *state)
{
    uint4 block = state->output;
    unsigned word = __heddle_curand::pick(state->STATE, block.x, block.y, block.z, block.w);
    state->STATE = (state->STATE + 1) % 4;
    if (state->STATE == 0)
        __heddle_curand::philox_advance(state, 1, 0);
    return word;
}

__HEDDLE_CURAND uint4 curand4(curandStatePhilox4_32_10_t *state)
{
    using namespace __heddle_curand;
    uint4 a = state->output;
    philox_advance(state, 1, 0);
    uint4 b = state->output;
    unsigned i = state->STATE;
    return make_uint4(pick(i, a.x, a.y, a.z, a.w), pick(i, a.y, a.z, a.w, b.x), pick(i, a.z, a.w, b.x, b.y),
                      pick(i, a.w, b.x, b.y, b.z));
}

__HEDDLE_CURAND void skipahead(unsigned long long n, curandStatePhilox4_32_10_t *state)
{
    unsigned words = state->STATE + (unsigned)(n % 4);
    state->STATE = words % 4;
    __heddle_curand::philox_advance(state, n / 4 + words / 4, 0);
}

__HEDDLE_CURAND void skipahead_sequence(unsigned long long n, curandStatePhilox4_32_10_t *state)
{
    __heddle_curand::philox_advance(state, 0, n);
}

__HEDDLE_CURAND void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                                 curandStatePhilox4_32_10_t *state)
{
    curandStatePhilox4_32_10_t fresh = {};
    fresh.key = make_uint2((unsigned)seed, (unsigned)(seed >> 32));
    fresh.STATE = (unsigned)(offset % 4);
    __heddle_curand::philox_advance(&fresh, offset / 4, subsequence);
    *state = fresh;
}

#endif
