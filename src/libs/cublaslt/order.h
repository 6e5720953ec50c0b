/* Where cuBLASLt's orders keep each element. Host and device code share this header. */
#pragma once
#include <cublasLt.h>
#include <stdbool.h>

enum { TILE_WIDTH = 32 }; /* The tiled orders keep this many columns together, `ld` elements from the next. */

#ifdef __CUDACC__
__device__
#endif
    static inline int64_t index_in(cublasLtOrder_t order, int64_t ld, int64_t row, int64_t column)
{
    int64_t tiles = column / TILE_WIDTH * ld, c = column % TILE_WIDTH, r = row % 32;
    switch (order) {
    case CUBLASLT_ORDER_COL: return column * ld + row;
    case CUBLASLT_ORDER_ROW: return row * ld + column;
    case CUBLASLT_ORDER_COL32: return tiles + row * TILE_WIDTH + c;
    case CUBLASLT_ORDER_COL4_4R2_8C:
        return tiles + row / 8 * 256 + row % 2 * 128 + c / 4 * 16 + row % 8 / 2 * 4 + c % 4;
    default: return tiles + (row - r + r % 8 / 2 * 8 + r / 8 * 2 + r % 2) * TILE_WIDTH + c;
    }
}

/* Moves a batch between a tiled or planar layout and a copy, in which complex parts and each row are adjacent. */
typedef struct {
    char *original, *copy;
    char *const *pointers; /* Or NULL. To each member of the original. */
    cublasLtOrder_t order;
    int64_t rows, columns, batch, ld, stride;
    int64_t plane_offset; /* Or 0. */
    unsigned size;        /* Of an element, or of a planar one's part. */
    bool writes_original;
} Reorder;
