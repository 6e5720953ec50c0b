/* How the CPU executor reads matrices. Only formats.c knows the sparse formats: the operations see either a stream of
 * entries, or compressed rows. A function here that returns false ran out of memory, and has said so. */
#pragma once
#include "libs/cusparse/tasks.h"

/* ---- Single values of any type ---- */

static inline Number value_at(const void *values, cudaDataType type, int64_t at)
{
    switch (type) {
    case CUDA_R_32F: return ((const float *)values)[at];
    case CUDA_R_64F: return ((const double *)values)[at];
    default: return element_load(element_at(values, type, at), type);
    }
}

static inline void value_set(void *values, cudaDataType type, int64_t at, Number value)
{
    switch (type) {
    case CUDA_R_32F: ((float *)values)[at] = (float)creal(value); break;
    case CUDA_R_64F: ((double *)values)[at] = creal(value); break;
    default: element_store(element_at(values, type, at), type, value);
    }
}

/* Adds to beta times the old value, which is not read if beta is 0. */
static inline void value_blend(void *values, cudaDataType type, int64_t at, Number value, Number beta)
{
    value_set(values, type, at, beta == 0 ? value : value + beta * value_at(values, type, at));
}

/* Copies bits. The usual sizes are constants, so that they are single moves. */
static inline void value_copy(void *to, int64_t to_at, const void *from, int64_t from_at, size_t size)
{
    if (size == 4)
        __builtin_memcpy((char *)to + to_at * 4, (const char *)from + from_at * 4, 4);
    else if (size == 8)
        __builtin_memcpy((char *)to + to_at * 8, (const char *)from + from_at * 8, 8);
    else
        __builtin_memcpy((char *)to + to_at * size, (const char *)from + from_at * size, size);
}

/* ---- Sharing out work ---- */

typedef void RangeWork(const void *context, int64_t first, int64_t end);

/* call_parts for so many steps that each follow an index. */
size_t parts_for(double entries);

/* Calls `work` on all workers for ranges that cover `count` things, which take `entries` steps in all. */
void share_range(int64_t count, double entries, RangeWork *work, const void *context);

/* ---- Entries ---- */

enum { ENTRIES_AT_ONCE = 256 };

typedef struct {
    int count;
    struct {
        int64_t row, column, place; /* From 0. The place is in the array of values. */
    } at[ENTRIES_AT_ONCE];
} Entries;

typedef void Visitor(const void *context, const Entries *entries);

Sparse sparse_in_batch(Sparse a, int batch);

/* Shows the entries of some lines of a matrix or of its transpose, in the order of storage and without padding. */
void sparse_visit(const Sparse *a, bool transposed, int64_t first, int64_t end, Visitor *visitor, const void *context);

/* The same for all lines, on all workers. */
void sparse_visit_all(const Sparse *a, Visitor *visitor, const void *context);

/* Whether each row of the matrix, or of its transpose, lies within one line. */
bool lines_hold_rows(const Sparse *a, bool transposed);

/* ---- Rows ---- */

typedef struct {
    int64_t rows, columns, base;
    Indices offsets, indices;
    void *values;
    int64_t *places; /* Of the values in the matrix that these rows came from; NULL if they are in the same order. */
    void *owned[2];
} Rows;

static inline int64_t row_start(const Rows *a, int64_t row) { return index_at(a->offsets, row) - a->base; }
static inline int64_t column_at(const Rows *a, int64_t at) { return index_at(a->indices, at) - a->base; }
static inline int64_t place_at(const Rows *a, int64_t at) { return a->places ? a->places[at] : at; }
static inline int64_t entry_count(const Rows *a) { return a->rows ? row_start(a, a->rows) : 0; }

/* Whether rows_pattern can borrow the matrix's own arrays. */
bool has_rows(const Sparse *a, bool transposed);

/* The rows of op(a), without and with values. What is in the right form already is borrowed, and not copied. */
bool rows_pattern(Rows *rows, const Sparse *a, bool transposed);
bool rows_of(Rows *rows, const Sparse *a, cusparseOperation_t op, cudaDataType precision);
void rows_free(Rows *rows);

/* As share_range, in ranges of about equal numbers of entries, each of which takes `cost` steps. */
void share_rows(const Rows *a, double cost, RangeWork *work, const void *context);

/* Turns counts in offsets[1..lines] into offsets from `base`, and returns their sum. */
int64_t accumulate(Indices offsets, int64_t lines, int64_t base);

typedef struct {
    int64_t key, value;
} Pair;

/* Stable. `pairs` has room for twice `count`. */
void sort_pairs(Pair *pairs, int64_t count);

/* ---- Dense matrices ---- */

static inline int64_t dense_place(const Dense *a, int64_t row, int64_t column)
{
    return row * a->row_step + column * a->column_step;
}

static inline Number dense_at(const Dense *a, int64_t row, int64_t column)
{
    Number value = value_at(a->values, a->type, dense_place(a, row, column));
    return a->conjugate ? conj(value) : value;
}

Dense dense_in_batch(Dense a, int batch);
void dense_copy(const Dense *to, const Dense *from);

/* Multiplies in place. A factor of 0 clears even a NaN. */
void dense_scale(const Dense *a, Number factor);

/* A copy in this precision, with rows that are contiguous and adjacent. Its values go to `free`. */
bool dense_clone(Dense *copy, const Dense *a, cudaDataType precision);

/* Makes `a` such a copy, which `*owned` then names, unless it has the precision and contiguous rows already. */
bool dense_pack(Dense *a, cudaDataType precision, void **owned);
