/* How a warp's matrices lie in its frames for the routines of matrix.c.
 *
 * Lane 4g + t is member t of quad g. A tile's sum has 16 rows (or only the first 8) and 8 columns, and each lane holds
 * two neighbours in a row of each half: row 8 * half + g, columns 2t and 2t + 1. The factors are cut into planes, each
 * of which has one value in every lane and so covers four steps along k: quad g has those of one row of each half of
 * A, and those of column g of B. Which four steps they are matters only to a sparse product.
 *
 * The words of a frame hold, in this order:
 *     a MatrixProduct
 *     the sums             [tile][half][2]
 *     A                    [tile of A][plane][half]
 *     B                    [tile of B][plane]
 *     if A is sparse, its metadata
 * Values are floats, whatever the instruction's types, except that .b1 stays packed and a double takes two words. */
#pragma once
#include <stdint.h>

typedef struct {
    uint32_t a_tiles : 2, b_tiles : 2; /* At most one of these is 2. */
    uint32_t halves : 2;
    uint32_t planes : 6;   /* Of B. A sparse A has half as many. */
    uint32_t packing : 4;  /* How many elements the instruction has in one register. */
    uint32_t selector : 2; /* Of the lanes that hold metadata. */
    uint32_t rounding : 3; /* Of doubles. */
    uint32_t is_xor : 1;   /* Of .b1, rather than .and. */
    uint32_t a_by_column : 1, b_by_row : 1, c_is_f16 : 1, d_is_f16 : 1; /* Of the four products of m8n8k4. */
    uint32_t unused : 6;
} MatrixProduct;

typedef union {
    MatrixProduct product;
    uint32_t word;
} MatrixWord;
