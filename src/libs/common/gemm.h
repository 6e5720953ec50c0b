/* Matrix products of any types and orders on all workers, for use while a call runs. */
#pragma once
#include "libs/common/matrix.h"

/* c = alpha a b + beta c, where a is m by k. A matrix whose factor is 0 is not read. */
typedef struct {
    int64_t m, n, k;
    cudaDataType precision; /* Of the arithmetic: one of the four. */
    Number alpha, beta;
    Matrix a, b, c;
} Gemm;

void gemm_run(const Gemm *gemm);

/* A piece of a column of alpha a b, in the product's precision. It may be overwritten. */
typedef struct {
    int64_t row, column; /* The row is a multiple of 16. */
    size_t count;        /* At most LINE_LENGTH. */
    void *line;
} GemmPiece;

/* Ignores beta and c, and has `finish` called for each piece instead, on several workers at once. */
void gemm_in_pieces(const Gemm *gemm, void (*finish)(const void *context, GemmPiece piece), const void *context);
