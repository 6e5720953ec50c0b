/* The direction numbers are those of Stephen Joe and Frances Kuo, "Constructing Sobol sequences with better
 * two-dimensional projections" (2008), from their file new-joe-kuo-6.21201; joe_kuo.LICENSE has its terms. */
#include "libs/curand/directions.h"
#include "libs/common/library.h"
#include "libs/curand/fill.h"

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

/* The scrambles come from the default generator, from its second word on: the rows of each dimension's matrix, and then
 * the constants. The result is from malloc, or NULL. */
static uint64_t *draw_scrambles(void)
{
    size_t count = (size_t)SOBOL_DIMENSIONS * (64 + 1);
    Fill fill = {.count = 2 * count, .position = 1, .lanes = XORWOW_LANES, .threads = XORWOW_LANES};
    fill.output = malloc(count * sizeof(uint64_t) + (size_t)XORWOW_LANES * STATE_SIZE);
    if (fill.output) {
        fill.memory = (uint64_t *)fill.output + count;
        fill_on_host(ENGINE_xorwow, TASK_start, &fill);
        fill_on_host(ENGINE_xorwow, TASK_bits, &fill);
    }
    return fill.output;
}

/* Matousek's linear scramble (1998): each digit has a random choice of the more significant ones added to it. Those
 * past the first `bits` are not needed. */
static void scramble(uint64_t v[64], const uint64_t rows[64], unsigned bits)
{
    for (unsigned digit = 64 - bits; digit < 63; digit++)
        for (unsigned i = 0; i < bits; i++)
            v[i] ^= (uint64_t)__builtin_parityll((v[i] & rows[63 - digit]) >> (digit + 1)) << digit;
}

static void store(void *words, size_t i, unsigned bits, uint64_t value)
{
    if (bits == 64)
        ((uint64_t *)words)[i] = value;
    else
        ((uint32_t *)words)[i] = (uint32_t)(value >> 32);
}

static void fill_table(Directions *table, unsigned bits, const uint64_t *scrambles)
{
    size_t at = 0;
    for (size_t dimension = 0; dimension < SOBOL_DIMENSIONS; dimension++) {
        uint64_t v[64];
        for (unsigned i = 0; i < 64; i++)
            v[i] = UINT64_C(1) << (63 - i);
        if (dimension > 0)
            read_dimension(&at, v);
        if (scrambles)
            scramble(v, scrambles + 64 * dimension, bits);
        for (unsigned i = 0; i < bits; i++)
            store(table->vectors, dimension * bits + i, bits, v[i]);
        store(table->constants, dimension, bits, scrambles ? scrambles[(size_t)64 * SOBOL_DIMENSIONS + dimension] : 0);
    }
}

static void build(Directions *table, unsigned bits, bool scrambled)
{
    size_t row = (size_t)SOBOL_DIMENSIONS * bits / 8;
    uint64_t *scrambles = scrambled ? draw_scrambles() : NULL;
    table->vectors = scrambled && !scrambles ? NULL : malloc(row * (bits + 1));
    if (table->vectors) {
        table->constants = (char *)table->vectors + row * bits;
        fill_table(table, bits, scrambles);
    }
    free(scrambles);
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
