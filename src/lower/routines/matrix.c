/* WarpRoutines for the tensor cores. Every lane that has not exited takes part, so they write whole words. */
#include "matrix.h"
#include "abi/launch.h"
#include "rounding.h"
#include "routine.h"

#include <stdbool.h>

typedef uint32_t Words[][WARP_SIZE];

#define VECTOR(Element, count) Element __attribute__((vector_size((count) * sizeof(Element)), aligned(4), may_alias))
typedef VECTOR(float, WARP_SIZE) Floats;
typedef VECTOR(double, WARP_SIZE) Doubles;
typedef VECTOR(uint32_t, WARP_SIZE) Word;
typedef VECTOR(uint32_t, 2 * WARP_SIZE) TwoWords;
typedef VECTOR(uint16_t, 2 * WARP_SIZE) Halves;
typedef VECTOR(float, 8) Row;

/* The indices of a shuffle: f(lane, argument) for each lane. */
#define EIGHT(f, from, x)                                                                                       \
    f(from, x), f(from + 1, x), f(from + 2, x), f(from + 3, x), f(from + 4, x), f(from + 5, x), f(from + 6, x), \
        f(from + 7, x)
#define EACH_LANE(f, x) EIGHT(f, 0, x), EIGHT(f, 8, x), EIGHT(f, 16, x), EIGHT(f, 24, x)
#define PERMUTE(vector, f, x) __builtin_shufflevector(vector, vector, EACH_LANE(f, x))

/* What a lane multiplies at step t of a plane: its own quad's A, and the B of its first or second column. */
#define A_LANE(lane, t) ((lane) / 4 * 4 + (t))
#define B_LANE(lane, t) ((lane) % 4 * 8 + (t))
#define EACH_STEP(step) step(0) step(1) step(2) step(3)

HELPER MatrixProduct product_in(Words words, uint32_t lanes)
{
    return (MatrixWord){.word = words[0][__builtin_ctz(lanes)]}.product;
}

/* ---- Dense products ---- */

/* The sums stay in registers and in the lanes' own order. A needs only shuffles within quads, which are cheap. Without
 * a second half, the first stands in for it. */
HELPER void multiply_tile(Floats *sums, const Floats *a, const Floats *b, unsigned planes, unsigned halves)
{
#pragma clang fp contract(on)
    unsigned last = halves - 1;
    Floats top_left = sums[0], top_right = sums[1], bottom_left = sums[2 * last], bottom_right = sums[2 * last + 1];
#pragma nounroll
    for (unsigned plane = 0; plane < planes; plane++, a += halves, b++) {
#define STEP(t)                                                                      \
    {                                                                                \
        Floats top = PERMUTE(a[0], A_LANE, t), bottom = PERMUTE(a[last], A_LANE, t); \
        Floats left = PERMUTE(*b, B_LANE, t), right = PERMUTE(*b, B_LANE, t + 4);    \
        top_left += top * left;                                                      \
        top_right += top * right;                                                    \
        bottom_left += bottom * left;                                                \
        bottom_right += bottom * right;                                              \
    }
        EACH_STEP(STEP)
#undef STEP
    }
    sums[0] = top_left;
    sums[1] = top_right;
    sums[2 * last] = bottom_left;
    sums[2 * last + 1] = bottom_right;
}

OUT_OF_LINE void multiply_floats(Words words, uint32_t lanes)
{
    MatrixProduct p = product_in(words, lanes);
    unsigned tiles = p.a_tiles * p.b_tiles, a_size = p.planes * p.halves;
    Floats *sums = (Floats *)words[1], *a = sums + 2 * p.halves * tiles, *b = a + p.a_tiles * a_size;
#pragma nounroll
    for (unsigned tile = 0; tile < tiles; tile++)
        multiply_tile(sums + 2 * p.halves * tile, a + tile * (p.a_tiles - 1) * a_size,
                      b + tile * (p.b_tiles - 1) * p.planes, p.planes, p.halves);
}

OUT_OF_LINE void multiply_bits(Words words, uint32_t lanes)
{
    MatrixProduct p = product_in(words, lanes);
    Word *sums = (Word *)words[1], *a = sums + 2 * p.halves, *b = a + p.planes * p.halves;
#pragma nounroll
    for (unsigned i = 0; i < p.planes * p.halves; i++) {
        Word *pair = sums + 2 * (i % p.halves), column = b[i / p.halves];
        for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
            for (unsigned step = 0; step < 8; step++) {
                uint32_t x = a[i][A_LANE(lane, step % 4)], y = column[B_LANE(lane, step)];
                pair[step / 4][lane] += (uint32_t)__builtin_popcount(p.is_xor ? x ^ y : x & y);
            }
        }
    }
}

#define LOW_THEN_HIGH(lane, from) (from) + (lane), (from) + WARP_SIZE + (lane)
#define EVERY_OTHER(lane, from) (from) + 2 * (lane)
#define JOIN_DOUBLES(pair) (Doubles) __builtin_shufflevector((pair)[0], (pair)[1], EACH_LANE(LOW_THEN_HIGH, 0))
#define WORD_OF(doubles, which) PERMUTE((TwoWords)(doubles), EVERY_OTHER, which)

/* A chain of fused operations in the order of k, as on a GPU. */
OUT_OF_LINE void multiply_doubles(Words words, uint32_t lanes)
{
    MatrixProduct p = product_in(words, lanes);
    Word *sums = (Word *)words[1], *a = sums + 4 * p.halves, *b = a + 2 * p.planes * p.halves;
#pragma nounroll
    for (unsigned i = 0; i < p.planes * p.halves; i++) {
        Word *pair = sums + 4 * (i % p.halves);
        Doubles left = JOIN_DOUBLES(pair), right = JOIN_DOUBLES(pair + 2);
        Doubles row = JOIN_DOUBLES(a + 2 * i), column = JOIN_DOUBLES(b + 2 * (i / p.halves));
#define STEP(t)                                                                                  \
    left = __builtin_elementwise_fma(PERMUTE(row, A_LANE, t), PERMUTE(column, B_LANE, t), left); \
    right = __builtin_elementwise_fma(PERMUTE(row, A_LANE, t), PERMUTE(column, B_LANE, t + 4), right);
        EACH_STEP(STEP)
#undef STEP
        pair[0] = WORD_OF(left, 0);
        pair[1] = WORD_OF(left, 1);
        pair[2] = WORD_OF(right, 0);
        pair[3] = WORD_OF(right, 1);
    }
}

HELPER double double_at(Words words, unsigned index, unsigned lane)
{
    return double_from((uint64_t)words[2 * index + 1][lane] << 32 | words[2 * index][lane]);
}

OUT_OF_LINE void multiply_doubles_directed(Words words, uint32_t lanes)
{
    MatrixProduct p = product_in(words, lanes);
    unsigned a = 2 * p.halves, b = a + p.planes * p.halves;
    words++;
    for (unsigned i = 0; i < 2 * p.halves * WARP_SIZE; i++) {
        unsigned index = i / WARP_SIZE, lane = i % WARP_SIZE;
        double sum = double_at(words, index, lane);
#pragma nounroll
        for (unsigned k = 0; k < 4 * p.planes; k++)
            sum =
                operate_directed(OPERATION_FMA, double_at(words, a + k / 4 * p.halves + index / 2, A_LANE(lane, k % 4)),
                                 double_at(words, b + k / 4, B_LANE(lane, k % 4 + index % 2 * 4)), sum, p.rounding);
        words[2 * index][lane] = (uint32_t)double_bits(sum);
        words[2 * index + 1][lane] = (uint32_t)(double_bits(sum) >> 32);
    }
}

/* mma.m8n8k4 on .f16 is four products, each by a quad and the quad 16 lanes on. Each lane has 8 sums, 4 values of A
 * and 4 of B. The sums have one layout for .f16 and another for .f32. */
HELPER unsigned quad_pair_place(unsigned lane, unsigned i, bool is_f16)
{
    unsigned row = lane / 16 * 4 + (is_f16 ? lane % 4 : (lane & 1) + (i & 2)),
             column = is_f16 ? i : (i & 5) + (lane & 2);
    return lane / 4 % 4 * 64 + row * 8 + column;
}

HELPER float quad_pair_factor(Words words, unsigned pair, unsigned outer, unsigned k, bool lane_is_k)
{
    return float_from(words[lane_is_k ? outer % 4 : k][outer / 4 * 16 + pair * 4 + (lane_is_k ? k : outer % 4)]);
}

OUT_OF_LINE void multiply_in_quad_pairs(Words words, uint32_t lanes)
{
    enum { SUMS = 1, A = SUMS + 8, B = A + 4, COUNT = 8 * WARP_SIZE };
    MatrixProduct p = product_in(words, lanes);
    float sums[COUNT];
    for (unsigned i = 0; i < COUNT; i++)
        sums[quad_pair_place(i / 8, i % 8, p.c_is_f16)] = float_from(words[SUMS + i % 8][i / 8]);
    for (unsigned i = 0; i < COUNT; i++)
        for (unsigned k = 0; k < 4; k++)
            sums[i] += quad_pair_factor(words + A, i / 64, i / 8 % 8, k, p.a_by_column) *
                       quad_pair_factor(words + B, i / 64, i % 8, k, p.b_by_row);
    for (unsigned i = 0; i < COUNT; i++)
        words[SUMS + i % 8][i / 8] = float_bits(sums[quad_pair_place(i / 8, i % 8, p.d_is_f16)]);
}

/* ---- Sparse products ---- */

/* Where along k the elements of member t of a quad lie. `packing` is a power of two. */
HELPER unsigned step_of(unsigned plane, unsigned t, unsigned packing)
{
    unsigned within = plane & (packing - 1);
    return 4 * (plane - within) + t * packing + within;
}

/* A row's metadata has a nibble for each chunk, and names the two quarters of the chunk that are stored. One lane
 * holds four chunks of both halves for types of 16 bits and more, and else eight chunks of one half. */
HELPER uint64_t row_metadata(const uint32_t *quad, MatrixProduct p, unsigned half)
{
    bool is_narrow = p.packing > 2;
    unsigned holders = p.planes / p.packing / (is_narrow ? 1 : 2);
    const uint32_t *holder = quad + p.selector * holders % 4;
    if (is_narrow)
        return holder[half] | (holders > 2 ? (uint64_t)holder[2 + half] << 32 : 0);
    return (holder[0] >> 16 * half & 0xffff) | (holders > 1 ? holder[1] >> 16 * half << 16 : 0);
}

/* Where an element belongs, given its place among the stored ones. A quarter is half a .tf32, or two of 4 bits. */
HELPER unsigned dense_step(unsigned stored, uint64_t metadata, unsigned packing)
{
    unsigned field = packing == 1 ? 2 * stored : packing == 8 ? stored / 2 : stored;
    unsigned quarter = field / 2 * 4 + (metadata >> 2 * field & 3);
    return packing == 1 ? quarter / 2 : packing == 8 ? 2 * quarter + stored % 2 : quarter;
}

OUT_OF_LINE void multiply_sparse(Words words, uint32_t lanes)
{
#pragma clang fp contract(on)
    enum { SUMS = 1, A = SUMS + 4, LONGEST = 128 };
    MatrixProduct p = product_in(words, lanes);
    unsigned b = A + p.planes, metadata = b + p.planes;
    Row rows[LONGEST];
    for (unsigned i = 0; i < 4 * p.planes; i++)
        for (unsigned column = 0; column < 8; column++)
            rows[step_of(i / 4, i % 4, p.packing)][column] = float_from(words[b + i / 4][4 * column + i % 4]);

    for (unsigned row = 0; row < 16; row++) {
        unsigned half = row / 8, quad = row % 8 * 4;
        uint64_t choices = row_metadata(&words[metadata][quad], p, half);
        Row sum;
        for (unsigned column = 0; column < 8; column++)
            sum[column] = float_from(words[SUMS + 2 * half + column % 2][quad + column / 2]);
        for (unsigned i = 0; i < 2 * p.planes; i++)
            sum += float_from(words[A + i / 4 * 2 + half][quad + i % 4]) *
                   rows[dense_step(step_of(i / 4, i % 4, p.packing), choices, p.packing)];
        for (unsigned column = 0; column < 8; column++)
            words[SUMS + 2 * half + column % 2][quad + column / 2] = float_bits(sum[column]);
    }
}

/* ---- Moving 8 x 8 matrices of 16-bit elements ---- */

/* As a fragment, a matrix is one word in which quad g holds row g. As rows, four matrices are four words in which lane
 * 8m + g holds row g of matrix m. Each of the two is the other's transpose, taking the 128 words as a matrix. */
#define FROM_ROWS(lane, m) ((lane) % 4 * WARP_SIZE + 8 * (m) + (lane) / 4)
#define FROM_FRAGMENTS(lane, t) (4 * (lane) + (t))
#define TRANSPOSED(lane, unused) (2 * (lane) % 8 * 8 + (lane) / 4), (2 * (lane) % 8 * 8 + 8 + (lane) / 4)

#define REGROUP(words, index)                                                          \
    TwoWords first = *(TwoWords *)(words)[0], second = *(TwoWords *)(words)[2];        \
    *(Word *)(words)[0] = __builtin_shufflevector(first, second, EACH_LANE(index, 0)); \
    *(Word *)(words)[1] = __builtin_shufflevector(first, second, EACH_LANE(index, 1)); \
    *(Word *)(words)[2] = __builtin_shufflevector(first, second, EACH_LANE(index, 2)); \
    *(Word *)(words)[3] = __builtin_shufflevector(first, second, EACH_LANE(index, 3))

HELPER void transpose(Words words, unsigned count)
{
#pragma nounroll
    for (Halves *fragment = (Halves *)words[0]; count--; fragment++)
        *fragment = PERMUTE(*fragment, TRANSPOSED, 0);
}

#define UNUSED __attribute__((unused))

OUT_OF_LINE void rows_to_fragments(Words words, UNUSED uint32_t lanes) { REGROUP(words, FROM_ROWS); }
OUT_OF_LINE void fragments_to_rows(Words words, UNUSED uint32_t lanes) { REGROUP(words, FROM_FRAGMENTS); }
OUT_OF_LINE void transpose_fragment(Words words, UNUSED uint32_t lanes) { transpose(words, 1); }

OUT_OF_LINE void columns_to_fragments(Words words, uint32_t lanes)
{
    rows_to_fragments(words, lanes);
    transpose(words, 4);
}

OUT_OF_LINE void fragments_to_columns(Words words, uint32_t lanes)
{
    transpose(words, 4);
    fragments_to_rows(words, lanes);
}
