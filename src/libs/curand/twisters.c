#include "libs/curand/twisters.h"
#include "libs/common/library.h"
#include "libs/common/vectorize.h"

#include <stdlib.h>
#include <string.h>

/* Both generators fill a state with this recurrence of Knuth's. */
static uint32_t spread(uint32_t before, uint32_t index) { return 1812433253 * (before ^ before >> 30) + index; }

/* ---- MTGP32: each sequence has parameters of its own ---- */

static const Mtgp32Parameters parameters[MTGP32_SEQUENCES] = {
#include "libs/curand/mtgp32.inc"
};

static void seed_sequence(Mtgp32 *state, const Mtgp32Parameters *p, uint32_t seed)
{
    *state = (Mtgp32){.middle = p->middle, .left_shift = p->left_shift, .right_shift = p->right_shift};
    for (unsigned sum = 1; sum < 16; sum++) {
        state->recursion[sum] = state->recursion[sum & (sum - 1)] ^ p->recursion[__builtin_ctz(sum)];
        state->tempering[sum] = state->tempering[sum & (sum - 1)] ^ p->tempering[__builtin_ctz(sum)];
    }
    uint32_t hidden = p->recursion[2] ^ p->recursion[3] << 16, filler = hidden + (hidden >> 16);
    filler = (filler + (filler >> 8)) % 256 * 0x01010101;
    state->ring[0] = seed;
    for (uint32_t i = 1; i < MTGP32_WORDS; i++)
        state->ring[i] = (i == 1 ? hidden : filler) ^ spread(state->ring[i - 1], i);
}

void mtgp32_seed(Mtgp32 states[static MTGP32_SEQUENCES], uint64_t seed)
{
    for (uint32_t i = 0; i < MTGP32_SEQUENCES; i++)
        seed_sequence(&states[i], &parameters[i], (uint32_t)(seed ^ seed >> 32) + i + 1);
}

/* ---- MT19937: the lanes are evenly spaced in one sequence ---- */

/* Their distance as a polynomial in one step, highest coefficients first. It is the quotient of the generating
 * functions of two neighbouring lanes' outputs, modulo the characteristic polynomial. */
EMBED(mt19937_jump, "mt19937_jump.bin");
enum { JUMP_BYTES = 2496, SUM_WORDS = MT19937_WORDS + 32 };

typedef struct {
    _Alignas(64) uint32_t sums[256][SUM_WORDS]; /* Each byte's polynomial, applied to the state and what follows it. */
    uint32_t total[MT19937_WORDS + 8 * JUMP_BYTES];
    uint32_t state[2 * MT19937_WORDS]; /* And the words that follow it. */
} Jump;

/* Writes the words that follow a state after it. */
INLINED void extend(uint32_t *state, size_t count)
{
    for (size_t i = 0; i < count; i++)
        state[MT19937_WORDS + i] = MT19937_NEXT(state[i], state[i + 1], state[i + MT19937_MIDDLE]);
}

/* Horner's rule, 32 coefficients at a time (Haramoto and others, "Efficient jump ahead for F2-linear random number
 * generators", 2008). */
VECTORIZED(jump, (Jump * j), (j))
{
    for (unsigned byte = 1; byte < 256; byte++)
        for (size_t i = 0; i < SUM_WORDS; i++)
            j->sums[byte][i] = j->sums[byte & (byte - 1)][i] ^ j->state[__builtin_ctz(byte) + i];
    uint32_t *total = memset(j->total, 0, MT19937_WORDS * sizeof *total);
    for (const unsigned char *bytes = mt19937_jump; bytes < mt19937_jump + JUMP_BYTES; bytes += 4) {
        const uint32_t *a = j->sums[bytes[0]] + 24, *b = j->sums[bytes[1]] + 16, *c = j->sums[bytes[2]] + 8,
                       *d = j->sums[bytes[3]];
        extend(total, 32);
        total += 32;
        for (size_t i = 0; i < MT19937_WORDS; i++)
            total[i] ^= a[i] ^ b[i] ^ c[i] ^ d[i];
    }
    memcpy(j->state, total, MT19937_WORDS * sizeof *total);
}

bool mt19937_seed(Mt19937 groups[static MT19937_LANES / MT19937_GROUP], uint32_t seed)
{
    Jump *j = aligned_alloc(_Alignof(Jump), sizeof *j);
    if (!j)
        return false;
    memset(j->sums[0], 0, sizeof j->sums[0]);
    j->state[0] = seed;
    for (uint32_t i = 1; i < MT19937_WORDS; i++)
        j->state[i] = spread(j->state[i - 1], i);
    for (size_t lane = 0; lane < MT19937_LANES; lane++) {
        Mt19937 *group = &groups[lane / MT19937_GROUP];
        extend(j->state, MT19937_WORDS);
        for (size_t i = 0; i < MT19937_WORDS; i++)
            group->words[i][lane % MT19937_GROUP] = j->state[MT19937_WORDS + i];
        group->positions[lane % MT19937_GROUP] = 0;
        jump(j);
    }
    free(j);
    return true;
}
