/* Matrices of small whole numbers, whose products are exact in any precision. The CPU device reads host memory. */
#pragma once
#include "libs/common/elements.h"

#include <cuda.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>
#include <cublas_api.h>

#define OK(call) assert_int_equal(call, 0)

typedef struct {
    void *data;
    cudaDataType type;
    int rows, columns, ld;
} Dense;

static inline int draw(int count)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (int)((state >> 33) % (unsigned)count);
}

static inline void put(Dense a, int i, int j, Number value)
{
    element_store(element_at(a.data, a.type, i + (int64_t)j * a.ld), a.type, value);
}
static inline Number at(Dense a, int i, int j)
{
    return element_load(element_at(a.data, a.type, i + (int64_t)j * a.ld), a.type);
}

static inline Number under(cublasOperation_t op, Dense a, int i, int j)
{
    return op == CUBLAS_OP_N ? at(a, i, j) : op == CUBLAS_OP_T ? at(a, j, i) : conj(at(a, j, i));
}

/* op(matrix) has this shape. It lasts as long as the process, and its padding is filled too. */
static inline Dense dense_under(cublasOperation_t op, cudaDataType type, int rows, int columns)
{
    Dense a = {NULL, type, op ? columns : rows, op ? rows : columns, (op ? columns : rows) + 1 + draw(3)};
    OK(cuMemAllocHost(&a.data, (size_t)a.ld * (size_t)(a.columns + 1) * element_size(type)));
    for (int j = 0; j < a.columns; j++)
        for (int i = 0; i < a.ld; i++)
            put(a, i, j, draw(5) - 2 + (draw(3) - 1) * I);
    return a;
}

static inline Dense dense(cudaDataType type, int rows, int columns)
{
    return dense_under(CUBLAS_OP_N, type, rows, columns);
}

static inline Dense copy_of(Dense a)
{
    Dense b = a;
    OK(cuMemAllocHost(&b.data, (size_t)a.ld * (size_t)(a.columns + 1) * element_size(a.type)));
    elements_convert(b.data, b.type, a.data, a.type, (size_t)a.ld * (size_t)a.columns);
    return b;
}

static inline Number product_at(cublasOperation_t opa, Dense a, cublasOperation_t opb, Dense b, int i, int j)
{
    Number sum = 0;
    for (int p = 0; p < (opa ? a.rows : a.columns); p++)
        sum += under(opa, a, i, p) * under(opb, b, p, j);
    return sum;
}

static inline Number rounded(cudaDataType type, Number value)
{
    Element element = element_of(type, value);
    return element_load(&element, type);
}

static inline double gelu(double x) { return x / 2 * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))); }

#define assert_near(got, wanted, limit)                                                                           \
    do {                                                                                                          \
        Number got_ = (got), wanted_ = (wanted);                                                                  \
        if (!(cabs(got_ - wanted_) <= (limit)))                                                                   \
            fail_msg("%s is %g%+gi, not %g%+gi", #got, creal(got_), cimag(got_), creal(wanted_), cimag(wanted_)); \
    } while (0)
