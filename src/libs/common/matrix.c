#include "libs/common/matrix.h"

#include "libs/common/vectorize.h"

#include <string.h>

/* ---- Lines ---- */

INLINED void copy_each(char *to, int64_t to_step, const char *from, int64_t from_step, size_t count, int64_t size)
{
    for (int64_t i = 0; i < (int64_t)count; i++)
        memcpy(to + i * to_step * size, from + i * from_step * size, (size_t)size);
}

static void copy_strided(void *to, int64_t to_step, const void *from, int64_t from_step, size_t count, size_t size)
{
    switch (size) {
    case 1: copy_each(to, to_step, from, from_step, count, 1); break;
    case 2: copy_each(to, to_step, from, from_step, count, 2); break;
    case 4: copy_each(to, to_step, from, from_step, count, 4); break;
    case 8: copy_each(to, to_step, from, from_step, count, 8); break;
    default: copy_each(to, to_step, from, from_step, count, 16); break;
    }
}

/* Converts a column into another, of which one at most has gaps. */
static void convert_column(Matrix to, Matrix from, size_t count)
{
    if (to.row_step == 1 && from.row_step == 1) {
        elements_convert(to.data, to.type, from.data, from.type, count);
        return;
    }
    if (to.type == from.type) {
        copy_strided(to.data, to.row_step, from.data, from.row_step, count, element_size(to.type));
        return;
    }
    Line room;
    Matrix dense = matrix_of(&room, to.row_step == 1 ? from.type : to.type, 0);
    for (size_t done = 0; done < count; done += LINE_LENGTH) {
        convert_column(dense, matrix_from(from, (int64_t)done, 0), MIN(count - done, LINE_LENGTH));
        convert_column(matrix_from(to, (int64_t)done, 0), dense, MIN(count - done, LINE_LENGTH));
    }
}

void line_load(void *line, cudaDataType precision, Matrix from, size_t count)
{
    convert_column(matrix_of(line, precision, 0), from, count);
    for (size_t i = 0; from.conjugate && precision == CUDA_C_32F && i < count; i++)
        ((float *)line)[2 * i + 1] *= -1;
    for (size_t i = 0; from.conjugate && precision == CUDA_C_64F && i < count; i++)
        ((double *)line)[2 * i + 1] *= -1;
}

void line_store(Matrix to, const void *line, cudaDataType precision, size_t count)
{
    if (line != to.data)
        convert_column(to, matrix_of(line, precision, 0), count);
}

void *line_of(Matrix from, cudaDataType precision, size_t count, Line *room)
{
    if (from.type == precision && from.row_step == 1 && !(from.conjugate && element_is_complex(precision)))
        return from.data;
    line_load(room, precision, from, count);
    return room;
}

#define EACH(statement) _Pragma("omp simd") for (size_t i = 0; i < count; i++) statement

#define ARITHMETIC(name, T)                                                                                    \
    VECTORIZED(combine_##name, (size_t count, T alpha, const T *x, T beta, T y[]), (count, alpha, x, beta, y)) \
    {                                                                                                          \
        if (beta == 0) {                                                                                       \
            EACH(y[i] = alpha * x[i]);                                                                         \
        } else {                                                                                               \
            EACH(y[i] = alpha * x[i] + beta * y[i]);                                                           \
        }                                                                                                      \
    }                                                                                                          \
    VECTORIZED(multiply_##name, (size_t count, const T *x, T y[]), (count, x, y)) { EACH(y[i] *= x[i]); }
ARITHMETIC(s, float)
ARITHMETIC(d, double)
ARITHMETIC(c, float _Complex)
ARITHMETIC(z, double _Complex)

void line_combine(cudaDataType precision, size_t count, Number alpha, const void *x, Number beta, void *y)
{
    if (element_is_complex(precision) && cimag(alpha) == 0 && cimag(beta) == 0) {
        precision = element_real_type(precision);
        count *= 2;
    }
    switch (precision) {
    case CUDA_R_32F: combine_s(count, (float)alpha, x, (float)beta, y); break;
    case CUDA_R_64F: combine_d(count, (double)alpha, x, (double)beta, y); break;
    case CUDA_C_32F: combine_c(count, (float _Complex)alpha, x, (float _Complex)beta, y); break;
    default: combine_z(count, alpha, x, beta, y); break;
    }
}

void line_multiply(cudaDataType precision, size_t count, const void *x, void *y)
{
    switch (precision) {
    case CUDA_R_32F: multiply_s(count, x, y); break;
    case CUDA_R_64F: multiply_d(count, x, y); break;
    case CUDA_C_32F: multiply_c(count, x, y); break;
    default: multiply_z(count, x, y); break;
    }
}

/* ---- Sums ---- */

enum {
    BLOCK = 64,          /* A square of this side stays in cache while it is transposed. */
    COST_OF_ELEMENT = 8, /* In multiply-adds. */
};

static void add_lines(const MatrixSum *sum, int64_t row, int64_t column, size_t count)
{
    Line total, room;
    const Matrix *terms[] = {&sum->a, &sum->b};
    Number factors[] = {sum->alpha, sum->beta}, kept = 0;
    for (int i = 0; i < 2; i++) {
        if (factors[i] == 0)
            continue;
        const void *term = line_of(matrix_from(*terms[i], row, column), sum->precision, count, &room);
        line_combine(sum->precision, count, factors[i], term, kept, &total);
        kept = 1;
    }
    if (kept == 0)
        memset(&total, 0, count * element_size(sum->precision));
    line_store(matrix_from(sum->c, row, column), &total, sum->precision, count);
}

typedef struct {
    MatrixSum sum;
    size_t height, blocks_down, blocks, parts;
} Blocks;

static void add_part(const void *context, size_t part)
{
    const Blocks *b = context;
    size_t end = part_start(b->blocks, part + 1, b->parts, 1);
    for (size_t block = part_start(b->blocks, part, b->parts, 1); block < end; block++) {
        int64_t row = (int64_t)(block % b->blocks_down * b->height), first = (int64_t)(block / b->blocks_down * BLOCK);
        for (int64_t column = first; column < MIN(first + BLOCK, b->sum.n); column++)
            add_lines(&b->sum, row, column, MIN(b->height, (size_t)(b->sum.m - row)));
    }
}

void matrix_add(const MatrixSum *sum)
{
    Blocks b = {.sum = *sum};
    if (sum->c.row_step != 1 && sum->c.column_step == 1)
        b.sum = (MatrixSum){sum->n,
                            sum->m,
                            sum->precision,
                            sum->alpha,
                            sum->beta,
                            matrix_transposed(sum->a),
                            matrix_transposed(sum->b),
                            matrix_transposed(sum->c)};
    bool across = (sum->alpha != 0 && b.sum.a.row_step != 1) || (sum->beta != 0 && b.sum.b.row_step != 1);
    b.height = across ? BLOCK : LINE_LENGTH;
    b.blocks_down = divide_up((uint64_t)b.sum.m, b.height);
    b.blocks = b.blocks_down * divide_up((uint64_t)b.sum.n, BLOCK);
    b.parts = MIN(b.blocks, call_parts((double)sum->m * (double)sum->n * COST_OF_ELEMENT));
    call_in_parallel(b.parts, add_part, &b);
}
