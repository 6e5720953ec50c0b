/* cuSPARSE's vectors and matrices. They are small and hold no memory, so a task takes copies of them. The routines that
 * take bare arrays describe those in the same way, so every operation is written once. */
#pragma once
#include "libs/common/call.h"

#include <cusparse.h>

typedef struct {
    void *data;
    cusparseIndexType_t type; /* 32I or 64I. */
} Indices;

static inline Indices ints(const int *data) { return (Indices){(void *)data, CUSPARSE_INDEX_32I}; }
static inline Indices longs(int64_t *data) { return (Indices){data, CUSPARSE_INDEX_64I}; }
static inline bool is_wide(Indices indices) { return indices.type == CUSPARSE_INDEX_64I; }
static inline size_t index_size(Indices indices) { return is_wide(indices) ? sizeof(int64_t) : sizeof(int32_t); }

static inline int64_t index_at(Indices indices, int64_t at)
{
    return is_wide(indices) ? ((const int64_t *)indices.data)[at] : ((const int32_t *)indices.data)[at];
}

static inline void index_set(Indices indices, int64_t at, int64_t value)
{
    if (is_wide(indices))
        ((int64_t *)indices.data)[at] = value;
    else
        ((int32_t *)indices.data)[at] = (int32_t)value;
}

typedef struct cusparseSpVecDescr {
    int64_t size, nnz;
    Indices indices;
    void *values;
    cudaDataType type;
    cusparseIndexBase_t base;
} SparseVector;

typedef struct cusparseDnVecDescr {
    int64_t size;
    void *values;
    cudaDataType type;
} DenseVector;

#define UNKNOWN_COUNT INT64_MIN

/* A sparse matrix is a sequence of lines: its rows, columns (CSC), entries (COO), rows of blocks, or slices. */
typedef struct cusparseSpMatDescr {
    cusparseFormat_t format;
    int64_t rows, columns;
    int64_t nnz;                       /* Blocks for BSR. Some routines on bare arrays leave it UNKNOWN_COUNT. */
    int64_t block_rows, block_columns; /* 1 without blocks. A slice is a block of one column. */
    int64_t padded;                    /* The columns of Blocked-ELL's array, or the length of Sliced-ELL's. */
    Indices outer, inner;              /* The lines' offsets (COO's rows), and the places within lines. */
    void *values;
    cudaDataType type;
    cusparseIndexBase_t base;
    cusparseOrder_t order; /* Within a block. */
    cusparseFillMode_t fill;
    cusparseDiagType_t diagonal;
    int batches;
    int64_t outer_stride, inner_stride, value_stride;
} Sparse;

static inline int64_t sparse_lines(const Sparse *a)
{
    switch (a->format) {
    case CUSPARSE_FORMAT_CSC: return a->columns;
    case CUSPARSE_FORMAT_COO: return a->nnz;
    default: return (int64_t)divide_up(a->rows, a->block_rows);
    }
}

/* The lengths of the three arrays, for one matrix of a batch. */
static inline int64_t outer_count(const Sparse *a)
{
    return a->format == CUSPARSE_FORMAT_BLOCKED_ELL ? 0 : sparse_lines(a) + (a->format != CUSPARSE_FORMAT_COO);
}

static inline int64_t inner_count(const Sparse *a)
{
    switch (a->format) {
    case CUSPARSE_FORMAT_BLOCKED_ELL: return sparse_lines(a) * (a->padded / a->block_columns);
    case CUSPARSE_FORMAT_SLICED_ELLPACK: return a->padded;
    default: return MAX(a->nnz, 0);
    }
}

static inline int64_t value_count(const Sparse *a)
{
    return a->format == CUSPARSE_FORMAT_SLICED_ELLPACK ? a->padded : inner_count(a) * a->block_rows * a->block_columns;
}

/* A dense matrix with its order and its operation folded in. A vector is one column. */
typedef struct {
    void *values;
    cudaDataType type;
    int64_t rows, columns, row_step, column_step;
    bool conjugate;
    int batches;
    int64_t batch_stride;
} Dense;

typedef struct cusparseDnMatDescr {
    Dense dense;
    cusparseOrder_t order;
} DenseMatrix;

static inline Dense dense_columns(const void *values, cudaDataType type, int64_t rows, int64_t columns, int64_t leading)
{
    return (Dense){(void *)values, type, rows, columns, 1, leading, .batches = 1};
}

static inline Dense dense_vector(const DenseVector *x) { return dense_columns(x->values, x->type, x->size, 1, 1); }

static inline Dense dense_transposed(Dense a)
{
    return (Dense){a.values,   a.type,      a.columns, a.rows,        a.column_step,
                   a.row_step, a.conjugate, a.batches, a.batch_stride};
}

static inline bool transposes(cusparseOperation_t op) { return op != CUSPARSE_OPERATION_NON_TRANSPOSE; }

static inline bool conjugates(cusparseOperation_t op, cudaDataType type)
{
    return op == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE && element_is_complex(type);
}

static inline Dense dense_under(cusparseOperation_t op, Dense a)
{
    a.conjugate = conjugates(op, a.type);
    return transposes(op) ? dense_transposed(a) : a;
}

/* The matrix in column order that has so many rows and columns once `op` is applied. */
static inline Dense dense_before(cusparseOperation_t op, const void *values, cudaDataType type, int64_t rows,
                                 int64_t columns, int64_t leading)
{
    return dense_columns(values, type, transposes(op) ? columns : rows, transposes(op) ? rows : columns, leading);
}
