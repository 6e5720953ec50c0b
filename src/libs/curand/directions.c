/* The direction numbers are those of Stephen Joe and Frances Kuo, "Constructing Sobol sequences with better
 * two-dimensional projections" (2008), from their file new-joe-kuo-6.21201; joe_kuo.LICENSE has its terms. */
#include "libs/curand/directions.h"
#include "libs/common/library.h"

#include <pthread.h>
#include <stdlib.h>

/* For each dimension after the first, high bit first: the degree s of its polynomial in 5 bits, the s - 1 inner
 * coefficients, and the odd numbers m1 to ms without their last bit. */
EMBED(joe_kuo, "joe_kuo.bin");

static uint64_t read_bits(size_t *at, unsigned count)
{
    uint64_t value = 0;
    for (; count; count--, ++*at)
        value = value << 1 | (joe_kuo[*at / 8] >> (7 - *at % 8) & 1);
    return value;
}

static void read_dimension(size_t *at, uint64_t v[64])
{
    unsigned degree = (unsigned)read_bits(at, 5);
    uint64_t taps = read_bits(at, degree - 1) << 1 | 1;
    for (unsigned i = 0; i < degree; i++)
        v[i] = (read_bits(at, i) << 1 | 1) << (63 - i);
    for (unsigned i = degree; i < 64; i++) {
        v[i] = v[i - degree] >> degree;
        for (uint64_t left = taps; left; left &= left - 1)
            v[i] ^= v[i - degree + (unsigned)__builtin_ctzll(left)];
    }
}

/* SplitMix64. Stored results depend on this stream, so it must never change. */
static uint64_t next_random(uint64_t *state)
{
    uint64_t x = *state += 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

/* Matousek's linear scramble (1998): each digit changes a random choice of the less significant ones. */
static void scramble(uint64_t v[64], uint64_t *random)
{
    for (unsigned digit = 1; digit < 64; digit++) {
        uint64_t changed = next_random(random) & low_bits(digit);
        for (unsigned i = 0; i < 64; i++)
            v[i] ^= changed & -(v[i] >> digit & 1);
    }
}

static void store(void *words, size_t i, unsigned bits, uint64_t value)
{
    if (bits == 64)
        ((uint64_t *)words)[i] = value;
    else
        ((uint32_t *)words)[i] = (uint32_t)(value >> 32);
}

static void build(Directions *table, unsigned bits, bool scrambled)
{
    size_t row = (size_t)SOBOL_DIMENSIONS * bits / 8, at = 0;
    table->vectors = malloc(row * (bits + 1));
    if (!table->vectors)
        return;
    table->constants = (char *)table->vectors + row * bits;
    uint64_t random = 0, v[64];
    for (size_t dimension = 0; dimension < SOBOL_DIMENSIONS; dimension++) {
        for (unsigned i = 0; i < 64; i++)
            v[i] = UINT64_C(1) << (63 - i);
        if (dimension > 0)
            read_dimension(&at, v);
        if (scrambled)
            scramble(v, &random);
        for (unsigned i = 0; i < bits; i++)
            store(table->vectors, dimension * bits + i, bits, v[i]);
        store(table->constants, dimension, bits, scrambled ? next_random(&random) : 0);
    }
}

const Directions *directions_get(unsigned bits, bool scrambled)
{
    static pthread_mutex_t building = PTHREAD_MUTEX_INITIALIZER;
    static Directions tables[2][2];
    Directions *table = &tables[bits == 64][scrambled];
    pthread_mutex_lock(&building);
    if (!table->vectors)
        build(table, bits, scrambled);
    bool built = table->vectors;
    pthread_mutex_unlock(&building);
    return built ? table : NULL;
}
