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

static inline void upload(const Batch *x)
{
    void *bytes = calloc(x->count, element_size(x->type));
    elements_convert(bytes, x->type, x->values, CUDA_C_64F, x->count);
    OK(cuMemcpyHtoD(x->memory, bytes, x->count * element_size(x->type)));
    elements_convert(x->values, CUDA_C_64F, bytes, x->type, x->count);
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
static inline Batch batch_of(cudaDataType type, int64_t rows, int64_t columns, int64_t members, bool by_rows, bool aligned)
{
    int64_t length = by_rows ? columns : rows, ld = aligned ? (int64_t)round_up((uint64_t)length, 16) : length + draw(3);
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

static inline Number dot(const Batch *a, const Batch *b, int64_t member, int64_t i, int64_t j)
{
    const Number *x = cell(a, member, i, 0), *y = cell(b, member, 0, j);
    double re = 0, im = 0;
    for (int64_t l = 0; l < a->columns; l++, x += a->column_step, y += b->row_step) {
        re += creal(*x) * creal(*y) - cimag(*x) * cimag(*y);
        im += creal(*x) * cimag(*y) + cimag(*x) * creal(*y);
    }
    return CMPLX(re, im);
}

/* Holds the device to the mirror, padding and all, within `tolerance` of one more than each magnitude. */
static inline void expect(const Batch *x, double tolerance, const char *what)
{
    Number *got = download(x);
    size_t wrong = 0, first = 0;
    for (size_t i = x->count; i--;) {
        Number wanted = rounded(x->type, x->values[i]);
        if (!(cabs(got[i] - wanted) <= tolerance * (1 + cabs(wanted))))
            wrong++, first = i;
    }
    if (wrong)
        fail_msg("%s: %zu of %zu are wrong; at %zu, with steps %d and %d, %g should be %g", what, wrong, x->count, first,
                 (int)x->row_step, (int)x->column_step, creal(got[first]), creal(x->values[first]));
    free(got);
}
