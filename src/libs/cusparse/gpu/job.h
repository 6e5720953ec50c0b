/* The parameter of cuSPARSE's kernels: c = alpha op(a) b + beta c. Host and device code share this header. */
#pragma once
#include "libs/common/factor.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    THREADS = 256,
    COLUMNS = 4,     /* Of c, for a thread. */
    SHORT_ROW = 128, /* A block never begins so near the start of a row. */
};

/* The rows plus the entries that a block of the streaming kernel can hold. */
#define STREAM_CAPACITY(element_size) (THREADS * ((element_size) == 16 ? 4 : 8))

/* How the entries of a line are found. A line is a row as the matrix is stored; in COO, a single entry. */
typedef enum { COMPRESSED, COORDINATES, BLOCKS, BLOCKED_ELL, SLICED_ELL } Storage;

/* `stride` leads from one member of a batch to the next. */
typedef struct {
    void *data;
    int64_t stride;
    bool wide;
} IndexArray;

typedef struct {
    void *data;
    cudaDataType type;
    bool conjugate;
    int64_t row_step, column_step, stride;
} Values;

/* Where the work of a block begins. */
typedef struct {
    int64_t row, entry;
} Boundary;

typedef struct {
    Storage storage;
    int base;
    int64_t lines, block_rows, block_columns, padded;
    IndexArray outer, inner;
    Values a, b, c;        /* The steps of `a` are those within a block. */
    int64_t rows, columns; /* Of c. */
    Factor alpha, beta;

    /* A line has a team of along * across lanes, which share its entries and c's columns. Both are powers of two. */
    unsigned along, across;

    Boundary *boundaries; /* For streaming: one for each block, and the end. */
    unsigned blocks;
    unsigned span; /* The rows in which a thread looks for boundaries: a power of two. */
} Job;
