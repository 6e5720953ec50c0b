/* Seeded matrices in every format, each with the dense matrix that it stands for. Their entries are small integers, so
 * products are exact in every type. Memory lasts until the program ends. */
#pragma once
#include "libs/common/elements.h"
#include "unit.h"

#include <cusparse.h>
#include <stdlib.h>
#include <string.h>

#define OK(call) assert_int_equal(call, 0)
#define RUN(call)                    \
    do {                             \
        OK(call);                    \
        OK(cudaDeviceSynchronize()); \
    } while (0)
#define PLAIN CUSPARSE_OPERATION_NON_TRANSPOSE
#define I32 CUSPARSE_INDEX_32I

static const cudaDataType PRECISION[] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};
static const cusparseFormat_t FORMATS[] = {CUSPARSE_FORMAT_CSR,         CUSPARSE_FORMAT_CSC,
                                           CUSPARSE_FORMAT_COO,         CUSPARSE_FORMAT_BSR,
                                           CUSPARSE_FORMAT_BLOCKED_ELL, CUSPARSE_FORMAT_SLICED_ELLPACK};
static cusparseHandle_t handle;

static inline int set_up(void **state)
{
    (void)state;
    setenv("HEDDLE_DEVICE", "cpu", 0);
    setenv("HEDDLE_THREADS", "3", 1);
    return (int)cusparseCreate(&handle);
}

static inline int below(int limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (int)((state >> 33) % limit);
}

static inline void *zeros(size_t count, size_t size)
{
    void *memory;
    OK(cudaMallocHost(&memory, count * size + 1));
    return memset(memory, 0, count * size);
}

static inline Number get(const void *values, cudaDataType type, int64_t at)
{
    return element_load(element_at(values, type, at), type);
}
static inline void put(void *values, cudaDataType type, int64_t at, Number value)
{
    element_store(element_at(values, type, at), type, value);
}

static inline Number small_number(cudaDataType type)
{
    int real = below(2) ? 1 + below(2) : -1;
    return real + (element_is_complex(type) ? (below(3) - 1) * I : 0);
}

typedef struct {
    int rows, columns;
    cudaDataType type;
    Number *at; /* By rows. */
} Full;

#define AT(a, i, j) (a).at[(size_t)(i) * (a).columns + (j)]

static inline Full random_full(int rows, int columns, cudaDataType type, int one_in)
{
    Full a = {rows, columns, type, zeros((size_t)rows * columns, sizeof(Number))};
    for (int i = 0; one_in && i < rows * columns; i++)
        a.at[i] = below(one_in) ? 0 : small_number(type);
    return a;
}

static inline Full under(cusparseOperation_t op, Full a)
{
    if (op == PLAIN)
        return a;
    Full t = random_full(a.columns, a.rows, a.type, 0);
    for (int i = 0; i < a.rows; i++)
        for (int j = 0; j < a.columns; j++)
            AT(t, j, i) = op == CUSPARSE_OPERATION_TRANSPOSE ? AT(a, i, j) : conj(AT(a, i, j));
    return t;
}

static inline Full times(Full a, Full b)
{
    Full c = random_full(a.rows, b.columns, b.type, 0);
    for (int i = 0; i < a.rows; i++)
        for (int k = 0; k < a.columns; k++)
            for (int j = 0; AT(a, i, k) != 0 && j < b.columns; j++)
                AT(c, i, j) += AT(a, i, k) * AT(b, k, j);
    return c;
}

/* Changes a. */
static inline Full blend(Number alpha, Full a, Number beta, Full b)
{
    for (int i = 0; i < a.rows * a.columns; i++)
        a.at[i] = alpha * a.at[i] + beta * b.at[i];
    return a;
}

static inline void assert_near(Full a, Full b, double tolerance)
{
    for (int i = 0; i < a.rows * a.columns; i++)
        if (!(cabs(a.at[i] - b.at[i]) <= tolerance))
            fail_msg("element %d of %d x %d is %g%+gi, not %g%+gi", i, a.rows, a.columns, creal(a.at[i]),
                     cimag(a.at[i]), creal(b.at[i]), cimag(b.at[i]));
}

typedef struct {
    Full shape;
    void *values;
    int row_step, column_step;
    cusparseDnMatDescr_t matrix;
    cusparseDnVecDescr_t vector; /* Its first column, if that is contiguous. */
} Stored;

static inline Stored store(Full a, bool by_rows)
{
    int leading = (by_rows ? a.columns : a.rows) + 1;
    void *values = zeros((size_t)(a.rows + 1) * (a.columns + 1), element_size(a.type));
    Stored s = {a, values, by_rows ? leading : 1, by_rows ? 1 : leading, NULL, NULL};
    for (int i = 0; i < a.rows; i++)
        for (int j = 0; j < a.columns; j++)
            put(values, a.type, i * s.row_step + j * s.column_step, AT(a, i, j));
    OK(cusparseCreateDnMat(&s.matrix, a.rows, a.columns, leading, values, a.type,
                           by_rows ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
    OK(cusparseCreateDnVec(&s.vector, a.rows, values, a.type));
    return s;
}

/* Also destroys the descriptors. */
static inline Full take(Stored s)
{
    Full a = random_full(s.shape.rows, s.shape.columns, s.shape.type, 0);
    for (int i = 0; i < a.rows; i++)
        for (int j = 0; j < a.columns; j++)
            AT(a, i, j) = get(s.values, a.type, i * s.row_step + j * s.column_step);
    OK(cusparseDestroyDnMat(s.matrix));
    OK(cusparseDestroyDnVec(s.vector));
    return a;
}

/* BSR, and so CSR, with the row of each block as well. */
typedef struct {
    int count, *offsets, *rows, *columns;
    void *values;
} Blocks;

static inline Blocks blocks_of(Full a, int height, int width, int base, bool by_rows)
{
    size_t most = (size_t)a.rows * a.columns;
    Blocks b = {0, zeros(a.rows + 1, sizeof(int)), zeros(most, sizeof(int)), zeros(most, sizeof(int)),
                zeros(most, element_size(a.type))};
    b.offsets[0] = base;
    for (int row = 0; row < a.rows / height; b.offsets[++row] = b.count + base)
        for (int column = 0; column < a.columns / width; column++) {
            bool any = false;
            for (int i = 0; i < height; i++)
                for (int j = 0; j < width; j++) {
                    Number value = AT(a, row * height + i, column * width + j);
                    put(b.values, a.type, b.count * height * width + (by_rows ? i * width + j : j * height + i), value);
                    any |= value != 0;
                }
            b.rows[b.count] = row + base;
            b.columns[b.count] = column + base;
            b.count += any;
        }
    return b;
}

static inline Blocks csr_of(Full a, int base) { return blocks_of(a, 1, 1, base, true); }

static inline cusparseSpMatDescr_t blocked_ell_of(Full a, int base)
{
    Blocks b = blocks_of(a, 2, 2, base, true);
    int *columns = memset(zeros(a.rows * a.columns / 4, sizeof(int)), -1, a.rows * a.columns / 4 * sizeof(int));
    void *values = zeros((size_t)a.rows * a.columns, element_size(a.type));
    for (int at = 0; at < b.count; at++) {
        int row = b.rows[at] - base, nth = at - (b.offsets[row] - base);
        columns[row * a.columns / 2 + nth] = b.columns[at];
        for (int i = 0; i < 4; i++)
            put(values, a.type, (2 * row + i / 2) * a.columns + 2 * nth + i % 2, get(b.values, a.type, 4 * at + i));
    }
    cusparseSpMatDescr_t matrix;
    OK(cusparseCreateBlockedEll(&matrix, a.rows, a.columns, 2, a.columns, columns, values, I32, base, a.type));
    return matrix;
}

static inline cusparseSpMatDescr_t sliced_ell_of(Full a, int base)
{
    enum { SLICE = 4 };
    Blocks b = csr_of(a, base);
    int slices = (a.rows + SLICE - 1) / SLICE, length = slices * SLICE * a.columns;
    int *offsets = zeros(slices + 1, sizeof(int)),
        *columns = memset(zeros(length, sizeof(int)), -1, length * sizeof(int));
    void *values = zeros(length, element_size(a.type));
    for (int slice = 0; slice <= slices; slice++)
        offsets[slice] = slice * SLICE * a.columns + base;
    for (int at = 0; at < b.count; at++) {
        int row = b.rows[at] - base,
            place = offsets[row / SLICE] - base + (at + base - b.offsets[row]) * SLICE + row % SLICE;
        columns[place] = b.columns[at];
        put(values, a.type, place, get(b.values, a.type, at));
    }
    cusparseSpMatDescr_t matrix;
    OK(cusparseCreateSlicedEll(&matrix, a.rows, a.columns, b.count, length, SLICE, offsets, columns, values, I32, I32,
                               base, a.type));
    return matrix;
}

/* The matrix's sides are multiples of 6. */
static inline cusparseSpMatDescr_t sparse_of(Full a, cusparseFormat_t format)
{
    int base = below(2), by_rows = below(2);
    cusparseSpMatDescr_t m;
    Blocks b;
    switch (format) {
    case CUSPARSE_FORMAT_CSR:
        b = csr_of(a, base);
        OK(cusparseCreateCsr(&m, a.rows, a.columns, b.count, b.offsets, b.columns, b.values, I32, I32, base, a.type));
        return m;
    case CUSPARSE_FORMAT_CSC:
        b = csr_of(under(CUSPARSE_OPERATION_TRANSPOSE, a), base);
        OK(cusparseCreateCsc(&m, a.rows, a.columns, b.count, b.offsets, b.columns, b.values, I32, I32, base, a.type));
        return m;
    case CUSPARSE_FORMAT_COO:
        b = csr_of(a, base);
        OK(cusparseCreateCoo(&m, a.rows, a.columns, b.count, b.rows, b.columns, b.values, I32, base, a.type));
        return m;
    case CUSPARSE_FORMAT_BSR:
        b = blocks_of(a, 2, 3, base, by_rows);
        OK(cusparseCreateBsr(&m, a.rows / 2, a.columns / 3, b.count, 2, 3, b.offsets, b.columns, b.values, I32, I32,
                             base, a.type, by_rows ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
        return m;
    case CUSPARSE_FORMAT_BLOCKED_ELL: return blocked_ell_of(a, base);
    default: return sliced_ell_of(a, base);
    }
}

static inline Full full_of(cusparseSpMatDescr_t a, Full shape)
{
    Stored dense = store(shape, below(2));
    RUN(cusparseSparseToDense(handle, a, dense.matrix, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, NULL));
    return take(dense);
}

static inline cusparseMatDescr_t layout_of(int base)
{
    cusparseMatDescr_t layout;
    OK(cusparseCreateMatDescr(&layout));
    OK(cusparseSetMatIndexBase(layout, base));
    return layout;
}

static inline void assert_same_blocks(Blocks a, Blocks b, int rows, size_t block_size)
{
    assert_int_equal(a.count, b.count);
    assert_memory_equal(a.offsets, b.offsets, (rows + 1) * sizeof(int));
    assert_memory_equal(a.columns, b.columns, a.count * sizeof(int));
    assert_memory_equal(a.values, b.values, a.count * block_size);
}
