/* The inner loops, which kernels.inc writes once for the four precisions. All operands of one have its precision. */
#pragma once
#include "libs/cusparse/cpu/formats.h"

/* c = alpha a b + beta c, where b has contiguous rows. */
typedef struct {
    Rows a;
    Dense b, c;
    Number alpha, beta;
} RowProduct;

/* y += alpha a x, for the entries of a. */
typedef struct {
    const void *values, *x;
    void *y;
    Number alpha;
} EntryProduct;

/* x = (strict + diagonal) \ x, for the rows order[first..end). */
typedef struct {
    Rows strict;
    const void *diagonal; /* NULL for ones. */
    const int64_t *order;
    Dense x;
} Substitution;

/* Factors the rows order[first..end) in place. */
typedef struct {
    Rows a;
    const int64_t *diagonal; /* Where each row's columns stop being less than the row. */
    const int64_t *order;
    bool boosts;
    double tolerance;
    Number boost;
} Factoring;

static inline bool has_diagonal(const Rows *a, int64_t row, int64_t at)
{
    return at < row_start(a, row + 1) && column_at(a, at) == row;
}

/* A hash table for one row of a product of sparse matrices. */
typedef struct {
    unsigned bits;
    int64_t *columns; /* -1 in a free slot. */
    void *sums;
    Pair *found; /* Columns with their slots. */
    int64_t count;
} RowTable;

/* Finds the column's slot, and returns whether the column is new. */
static inline bool table_enter(RowTable *table, int64_t column, uint64_t *slot)
{
    uint64_t at = (uint64_t)column * UINT64_C(0x9e3779b97f4a7c15) >> (64 - table->bits);
    while (table->columns[at] != column && table->columns[at] != -1)
        at = (at + 1) & low_bits(table->bits);
    *slot = at;
    if (table->columns[at] == column)
        return false;
    table->columns[at] = column;
    table->found[table->count++] = (Pair){column, (int64_t)at};
    return true;
}

typedef struct {
    RangeWork *multiply_vector, *multiply_matrix; /* RowProduct. */
    Visitor *add_products;                        /* EntryProduct. */
    RangeWork *substitute;                        /* Substitution. */
    RangeWork *factor_lu, *factor_cholesky;       /* Factoring. */
    Number (*dot)(const void *x, const void *y, int64_t count);
    void (*add)(void *to, const void *from, int64_t count);
    void (*multiply_row)(RowTable *table, const Rows *a, const Rows *b, int64_t row);
    /* `upper` has room for MAX_DIAGONALS values a row. */
    void (*solve_band)(const BandTask *task, int64_t system, void *upper);
} Arithmetic;

const Arithmetic *arithmetic_of(cudaDataType precision);
