/* Dense matrices of any type and order, for use while a call runs. Arithmetic is done on lines: adjacent elements in
 * one of the four precisions. */
#pragma once
#include "libs/common/call.h"

typedef struct {
    void *data;
    cudaDataType type;
    int64_t row_step, column_step; /* In elements. */
    bool conjugate;                /* When read. */
} Matrix;

static inline Matrix matrix_of(const void *data, cudaDataType type, int64_t leading)
{
    return (Matrix){(void *)data, type, 1, leading, false};
}

static inline Matrix matrix_transposed(Matrix a)
{
    return (Matrix){a.data, a.type, a.column_step, a.row_step, a.conjugate};
}

/* The part that begins at this element. */
static inline Matrix matrix_from(Matrix a, int64_t row, int64_t column)
{
    a.data = element_at(a.data, a.type, row * a.row_step + column * a.column_step);
    return a;
}

/* Room for a line on the stack. */
enum { LINE_LENGTH = 1024 };
typedef struct {
    _Alignas(64) Number room[LINE_LENGTH];
} Line;

/* Copy between a line and the top of a matrix's first column. */
void line_load(void *line, cudaDataType precision, Matrix from, size_t count);
void line_store(Matrix to, const void *line, cudaDataType precision, size_t count);

/* The column itself if that is a line already; else `room`, into which it is loaded. */
void *line_of(Matrix from, cudaDataType precision, size_t count, Line *room);

/* y = alpha x + beta y, where x may be y. If beta is 0, y is not read. */
void line_combine(cudaDataType precision, size_t count, Number alpha, const void *x, Number beta, void *y);

/* y = x y, element by element. */
void line_multiply(cudaDataType precision, size_t count, const void *x, void *y);

/* c = alpha a + beta b, where c may be a or b. A matrix whose factor is 0 is not read. */
typedef struct {
    int64_t m, n;
    cudaDataType precision;
    Number alpha, beta;
    Matrix a, b, c;
} MatrixSum;

/* On as many workers as pay. */
void matrix_add(const MatrixSum *sum);
