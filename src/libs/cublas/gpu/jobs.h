/* The parameters of cuBLAS's kernels. Host and device code share this header. */
#pragma once
#include "libs/common/factor.h"

#include <stdbool.h>
#include <stdint.h>

enum { THREADS = 256 }; /* Of a block, but for the factorisations of small matrices. */

/* ---- Level 1 (vector.cu) ---- */

enum { PACK_BYTES = 16, MOST_PARTIALS = 2048, PARTIAL_BYTES = 32, MOST_FACTORS = 5 };

typedef struct {
    void *data; /* The element that counts first. */
    cudaDataType type;
    int64_t step;
} Vector;

typedef struct {
    int64_t n;
    int64_t packs; /* So many runs of PACK_BYTES begin the vectors, which are then aligned and in the precision. */
    Vector x, y;
    Factor factors[MOST_FACTORS]; /* Alpha and beta, or rotm's parameters. */
    bool variant;                 /* The family's. */
    /* A reduction of several blocks leaves their totals in `partials`. One of a single block writes the result: of the
     * partial_count totals if there are any, and else of the vectors. */
    void *partials, *result;
    unsigned partial_count;
    cudaDataType result_type;
} VectorJob;

/* rotg's a, b, c and s; or rotmg's d1, d2, parameters, x1 and y1. */
typedef struct {
    Vector a, b, c, x, y;
} RotationJob;

/* ---- Matrices (matrix.cu and factor.cu) ---- */

#define EVERY_DIAGONAL (INT64_MAX / 2)

typedef enum { UNPACKED, PACKED_LOWER, PACKED_UPPER } Packing;
typedef enum { UNMIRRORED, SYMMETRIC, HERMITIAN } Mirror;

/* A batch of matrices in any of BLAS's forms. A banded one has a column step that is one less than its `ld`. */
typedef struct {
    void *data;                                    /* NULL for a matrix of ones. */
    int64_t offset, row_step, column_step, stride; /* In elements. */
    int64_t below, above;                          /* How many diagonals are stored on each side of the main one. */
    int64_t order;                                 /* If it is packed. */
    cudaDataType type;
    Packing packing;
    Mirror mirror;  /* Gives the elements that are not stored. Without one they are 0. */
    bool listed;    /* `data` is an array of the members' addresses. */
    bool conjugate; /* When read. */
    bool unit;      /* The main diagonal is ones, and is not read. */
} View;

/* Whether it is all stored, in the precision, and so is only its first element and its steps. */
#define IS_PLAIN(v, precision) \
    ((v).data && (v).type == (precision) && (v).below == EVERY_DIAGONAL && (v).above == EVERY_DIAGONAL)

enum { TILE = 32, COMBINING_THREADS = 128 };

/* Element by element, for those that c stores: c = alpha a x + beta b y. A term whose factor is 0 is not read. */
typedef struct {
    int64_t m, n;
    Factor alpha, beta;
    View a, x, b, y, c;
    bool adds; /* To what c holds. */
    bool conjugates_beta;
} CombineJob;

/* y = alpha a x + beta y. With several blocks along y, each takes a share of a's columns, and has a column of y. */
typedef struct {
    int64_t m, n;
    Factor alpha, beta;
    View a, x, y;
    unsigned rows;      /* Of a block: a power of two. */
    bool rows_adjacent; /* Neighbouring threads have neighbouring rows, and not columns. */
} MultiplyJob;

/* a is m by n, or for `solve` m by m; b has m rows and k columns. */
typedef struct {
    int64_t m, n, k, batch;
    View a, b, tau;
    int *pivots, *infos;
    bool backwards; /* The order in which rows are exchanged. */
} SystemJob;
