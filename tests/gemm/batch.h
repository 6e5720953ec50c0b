/* Batches of matrices in device memory, each with a mirror on the host. They hold small whole numbers, so that products
 * are exact in every format. */
#pragma once
#include "cublas/matrices.h"
#include "libs/common/matrix.h"

#include <string.h>

typedef struct {
    cudaDataType type;
    int64_t rows, columns, row_step, column_step, stride, offset;
    size_t count; /* With all padding. */
    Number *values;
    CUdeviceptr memory;
} Batch;

/* Rounds the mirror to the type, and returns it as it would be stored, to free. */
static inline void *round_values(const Batch *x)
{
    void *bytes = calloc(x->count, element_size(x->type));
    elements_convert(bytes, x->type, x->values, CUDA_C_64F, x->count);
    elements_convert(x->values, CUDA_C_64F, bytes, x->type, x->count);
    return bytes;
}

static inline void upload(const Batch *x)
{
    void *bytes = round_values(x);
    OK(cuMemcpyHtoD(x->memory, bytes, x->count * element_size(x->type)));
    free(bytes);
}

/* A copy of what the device has, to free. */
static inline Number *download(const Batch *x)
{
    void *bytes = calloc(x->count, element_size(x->type));
    Number *values = calloc(x->count, sizeof *values);
    OK(cuMemcpyDtoH(bytes, x->memory, x->count * element_size(x->type)));
    elements_convert(values, CUDA_C_64F, bytes, x->type, x->count);
    free(bytes);
    return values;
}

/* Lines and members begin at multiples of 16 elements if `aligned`, and else anywhere. */
static inline Batch batch_of(cudaDataType type, int64_t rows, int64_t columns, int64_t members, bool by_rows,
                             bool aligned)
{
    int64_t length = by_rows ? columns : rows,
            ld = aligned ? (int64_t)round_up((uint64_t)length, 16) : length + draw(3);
    Batch x = {type, rows, columns, by_rows ? ld : 1, by_rows ? 1 : ld, .offset = aligned ? 0 : draw(3)};
    x.stride = members > 1 ? ld * (by_rows ? rows : columns) : 0;
    x.count = (size_t)(x.offset + members * ld * (by_rows ? rows : columns));
    x.values = calloc(x.count, sizeof *x.values);
    for (size_t i = 0; i < x.count; i++)
        x.values[i] = CMPLX(draw(5) - 2, draw(3) - 1);
    OK(cuMemAlloc(&x.memory, x.count * element_size(type)));
    upload(&x);
    return x;
}

static inline void batch_free(const Batch *x)
{
    OK(cuMemFree(x->memory));
    free(x->values);
}

static inline void *data_of(const Batch *x) { return element_at((void *)x->memory, x->type, x->offset); }

static inline Number *cell(const Batch *x, int64_t member, int64_t i, int64_t j)
{
    return &x->values[x->offset + member * x->stride + i * x->row_step + j * x->column_step];
}

/* One part of each element of a member, line by line along k. */
static inline int16_t *lines_of(const Batch *x, int64_t member, bool is_a, bool imaginary)
{
    int64_t count = is_a ? x->rows : x->columns, k = is_a ? x->columns : x->rows;
    int16_t *lines = malloc((size_t)(count * k) * sizeof *lines);
    for (int64_t i = 0; i < count; i++)
        for (int64_t l = 0; l < k; l++) {
            Number value = *(is_a ? cell(x, member, i, l) : cell(x, member, l, i));
            lines[i * k + l] = (int16_t)(imaginary ? cimag(value) : creal(value));
        }
    return lines;
}

/* The products of all members, column by column, to free. */
static inline Number *products_of(const Batch *a, const Batch *b, int64_t members)
{
    int64_t m = a->rows, n = b->columns, k = a->columns;
    Number *sums = calloc((size_t)(members * m * n), sizeof *sums);
    for (int64_t member = 0; member < members; member++)
        for (int parts = 0; parts < (element_is_complex(a->type) ? 4 : 1); parts++) {
            int16_t *rows = lines_of(a, member, true, parts & 1), *columns = lines_of(b, member, false, parts & 2);
            Number unit = parts == 0 ? 1 : parts == 3 ? -1 : I;
            for (int64_t j = 0; j < n; j++)
                for (int64_t i = 0; i < m; i++) {
                    int sum = 0;
                    for (int64_t l = 0; l < k; l++)
                        sum += rows[i * k + l] * columns[j * k + l];
                    sums[(member * n + j) * m + i] += unit * (double)sum;
                }
            free(rows);
            free(columns);
        }
    return sums;
}

/* Holds the device to the mirror, padding and all, within `tolerance` of one more than each magnitude. */
static inline void expect(const Batch *x, double tolerance, const char *what)
{
    Number *got = download(x);
    size_t wrong = 0, first = 0;
    free(round_values(x));
    for (size_t i = x->count; i--;) {
        Number wanted = x->values[i];
        if (got[i] != wanted && !(cabs(got[i] - wanted) <= tolerance * (1 + cabs(wanted))))
            wrong++, first = i;
    }
    if (wrong)
        fail_msg("%s: %zu of %zu are wrong; at %zu, with steps %d and %d, %g should be %g", what, wrong, x->count,
                 first, (int)x->row_step, (int)x->column_step, creal(got[first]), creal(x->values[first]));
    free(got);
}
