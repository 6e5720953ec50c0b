/* The entry points that convert between formats, and that sort. */
#include "libs/cusparse/checks.h"

#define NO_VALUES CUDA_R_32F /* The type of a matrix of which only the pattern is given. */

static const Layout FROM_ZERO;

static void ignore(Call *call, HeddleRange range) {}

static Status convert(const char *name, Handle *handle, void (*run)(const void *task), ConversionTask task)
{
    REQUIRE_HANDLE(handle);
    Call call = call_on(name, handle);
    Access *to = run == run_sort ? call_updates : call_writes;
    if (task.from.format)
        touch_sparse(&call, &task.from, call_reads, call_reads);
    if (task.to.format)
        touch_sparse(&call, &task.to, task.to.format == CUSPARSE_FORMAT_BLOCKED_ELL ? call_reads : to,
                     run == run_count_dense ? ignore : to);
    if (task.dense.values)
        touch_dense(&call, &task.dense, run == run_to_dense ? call_writes : call_reads);
    if (task.total.data && !is_wide(task.total))
        give_result(&call, handle, task.total.data, sizeof(int));
    call.waits |= is_wide(task.total); /* That one is in a descriptor. */
    size_t lines = task.from.format ? task.from.rows : task.dense.rows;
    (run == run_keep_large ? call_reads : call_writes)(&call, span(task.counts.data, lines * sizeof(int)));
    to(&call, span(task.permutation, task.to.nnz * sizeof(int)));
    return SUBMIT(call, run, task);
}

/* ---- Dense matrices ---- */

static Status check_dense(const char *name, const Handle *handle, const Sparse *a, const DenseMatrix *b,
                          unsigned algorithm)
{
    REQUIRE(handle && a && b && algorithm == 0 && a->rows == b->dense.rows && a->columns == b->dense.columns);
    SUPPORT(a->type == b->dense.type, "matrices of two types");
    SUPPORT(a->batches == 1 && b->dense.batches == 1, "batches");
    return CUSPARSE_STATUS_SUCCESS;
}

/* CSC becomes the CSR of the transpose. */
static Status describe_compression(const char *name, const Handle *handle, const DenseMatrix *a, const Sparse *b,
                                   unsigned algorithm, ConversionTask *task)
{
    TRY(check_dense(name, handle, b, a, algorithm));
    SUPPORT(b->format != CUSPARSE_FORMAT_BSR && b->format != CUSPARSE_FORMAT_SLICED_ELLPACK, "this format");
    REQUIRE(dense_is_set(&a->dense));
    *task =
        (ConversionTask){.to = *b, .dense = b->format == CUSPARSE_FORMAT_CSC ? dense_transposed(a->dense) : a->dense};
    return CUSPARSE_STATUS_SUCCESS;
}

static Status count_nonzeros(const char *name, Handle *handle, cusparseDirection_t direction, const Layout *layout,
                             Dense a, int *counts, int *total)
{
    REQUIRE(layout && is_flag(direction) && a.rows >= 0 && a.columns >= 0 && a.column_step >= a.rows &&
            dense_is_set(&a));
    a = direction == CUSPARSE_DIRECTION_ROW ? a : dense_transposed(a);
    REQUIRE(total && (counts || !a.rows));
    return convert(name, handle, run_count_dense,
                   (ConversionTask){.dense = a, .counts = ints(counts), .total = ints(total)});
}

/* ---- Bare arrays ---- */

static bool has_pattern(Arrays a) { return (a.offsets || !a.rows) && (a.indices || a.nnz <= 0); }

/* `value_size` is that of an entry or of a block. */
static Status describe_transpose(const char *name, Arrays from, Arrays to, cusparseAction_t action, size_t value_size,
                                 ConversionTask *task)
{
    REQUIRE(is_flag(action));
    SUPPORT(value_size, "this type");
    *task = (ConversionTask){.value_size = action == CUSPARSE_ACTION_NUMERIC ? value_size : 0};
    if (!task->value_size)
        from.values = to.values = NULL;
    TRY(describe_arrays(name, from, &task->from));
    return describe_arrays(name, to, &task->to);
}

static Status transpose(const char *name, Handle *handle, Arrays from, Arrays to, cusparseAction_t action,
                        size_t value_size)
{
    ConversionTask task;
    TRY(describe_transpose(name, from, to, action, value_size, &task));
    REQUIRE(has_pattern(from) && has_pattern(to) && to.offsets &&
            ((from.values && to.values) || !task.value_size || !from.nnz));
    return convert(name, handle, run_transpose, task);
}

/* `to` takes its size from `from`. Without `fills`, this makes only the offsets and the total. */
static Status reblock(const char *name, Handle *handle, Arrays from, Arrays to, int *total, bool fills)
{
    ConversionTask task = {.total = ints(total)};
    TRY(describe_general(name, from, &task.from));
    REQUIRE(to.block_rows > 0 && to.block_columns > 0);
    to.rows = (int64_t)divide_up(task.from.rows, to.block_rows);
    to.columns = (int64_t)divide_up(task.from.columns, to.block_columns);
    TRY(describe_general(name, to, &task.to));
    REQUIRE(has_pattern(from) && to.offsets && !from.values == !to.values && (!fills || !from.indices == !to.indices));
    return convert(name, handle, fills ? run_reblock : run_count_blocks, task);
}

static Status filter(const char *name, Handle *handle, Arrays from, const Arrays *to, const int *counts, int *total,
                     Number tolerance)
{
    ConversionTask task = {.tolerance = creal(tolerance), .counts = ints(counts), .total = ints(total)};
    TRY(describe_arrays(name, from, &task.from));
    REQUIRE(task.tolerance >= 0 && has_pattern(from) && (counts || !from.rows) &&
            (to ? to->offsets != NULL : total != NULL));
    if (to)
        TRY(describe_arrays(name, *to, &task.to));
    return convert(name, handle, to ? run_keep_large : run_count_large, task);
}

static Status describe_coo(const char *name, Arrays arrays, Sparse *a)
{
    TRY(describe_arrays(name, arrays, a));
    REQUIRE(arrays.offsets || !arrays.nnz);
    a->format = CUSPARSE_FORMAT_COO;
    return CUSPARSE_STATUS_SUCCESS;
}

static Status convert_rows(const char *name, Handle *handle, const int *rows, const int *offsets, int nnz, int m,
                           cusparseIndexBase_t base, bool compresses)
{
    REQUIRE_HANDLE(handle);
    Layout layout = {.base = base};
    ConversionTask task = {0};
    TRY(describe_coo(name, CSR_ARRAYS(&layout, m, 0, nnz, NULL, rows, NULL, NO_VALUES),
                     compresses ? &task.from : &task.to));
    TRY(describe_arrays(name, CSR_ARRAYS(&layout, m, 0, nnz, NULL, offsets, NULL, NO_VALUES),
                        compresses ? &task.to : &task.from));
    if (!m && !offsets)
        return CUSPARSE_STATUS_SUCCESS;
    REQUIRE(offsets);
    return convert(name, handle, compresses ? run_compress_rows : run_expand_rows, task);
}

static Status sort(const char *name, Handle *handle, Arrays arrays, bool is_coo, int *permutation)
{
    REQUIRE_HANDLE(handle);
    ConversionTask task = {.permutation = permutation};
    TRY((is_coo ? describe_coo : describe_general)(name, arrays, &task.to));
    REQUIRE(!arrays.nnz || (arrays.offsets && arrays.indices));
    return arrays.nnz ? convert(name, handle, run_sort, task) : CUSPARSE_STATUS_SUCCESS;
}

/* The rest are entry points. */
#define name __func__

Status cusparseSparseToDense_bufferSize(Handle *handle, const Sparse *a, DenseMatrix *b,
                                        cusparseSparseToDenseAlg_t algorithm, size_t *bytes)
{
    TRY(check_dense(name, handle, a, b, algorithm));
    return ask_for_token(name, handle, bytes);
}

Status cusparseSparseToDense(Handle *handle, const Sparse *a, DenseMatrix *b, cusparseSparseToDenseAlg_t algorithm,
                             void *buffer)
{
    TRY(check_dense(name, handle, a, b, algorithm));
    REQUIRE(sparse_is_set(a) && dense_is_set(&b->dense));
    return convert(name, handle, run_to_dense, (ConversionTask){.from = *a, .dense = b->dense});
}

Status cusparseDenseToSparse_bufferSize(Handle *handle, const DenseMatrix *a, Sparse *b,
                                        cusparseDenseToSparseAlg_t algorithm, size_t *bytes)
{
    TRY(describe_compression(name, handle, a, b, algorithm, &(ConversionTask){0}));
    return ask_for_token(name, handle, bytes);
}

Status cusparseDenseToSparse_analysis(Handle *handle, const DenseMatrix *a, Sparse *b,
                                      cusparseDenseToSparseAlg_t algorithm, void *buffer)
{
    ConversionTask task;
    TRY(describe_compression(name, handle, a, b, algorithm, &task));
    if (b->format == CUSPARSE_FORMAT_BLOCKED_ELL)
        return CUSPARSE_STATUS_SUCCESS;
    task.to.nnz = 0;
    task.total = longs(&b->nnz);
    return convert(name, handle, run_count_dense, task);
}

Status cusparseDenseToSparse_convert(Handle *handle, const DenseMatrix *a, Sparse *b,
                                     cusparseDenseToSparseAlg_t algorithm, void *buffer)
{
    ConversionTask task;
    TRY(describe_compression(name, handle, a, b, algorithm, &task));
    REQUIRE(sparse_is_set(b));
    return convert(name, handle, run_from_dense, task);
}

#define TRANSPOSE_PARAMETERS                                                                           \
    Handle *handle, int m, int n, int nnz, const void *values, const int *offsets, const int *columns, \
        void *new_values, int *new_offsets, int *rows, cudaDataType type, cusparseAction_t action,     \
        cusparseIndexBase_t base, cusparseCsr2CscAlg_t algorithm
#define TRANSPOSE_ARRAYS(type)                                                      \
    CSR_ARRAYS(&(Layout){.base = base}, m, n, nnz, values, offsets, columns, type), \
        CSR_ARRAYS(&(Layout){.base = base}, n, m, nnz, new_values, new_offsets, rows, type)

Status cusparseCsr2cscEx2_bufferSize(TRANSPOSE_PARAMETERS, size_t *bytes)
{
    TRY(describe_transpose(name, TRANSPOSE_ARRAYS(type), action, element_size(type), &(ConversionTask){0}));
    return ask_for_token(name, handle, bytes);
}

Status cusparseCsr2cscEx2(TRANSPOSE_PARAMETERS, void *buffer)
{
    return transpose(name, handle, TRANSPOSE_ARRAYS(type), action, element_size(type));
}

Status cusparseXcoo2csr(Handle *handle, const int *rows, int nnz, int m, int *offsets, cusparseIndexBase_t base)
{
    return convert_rows(name, handle, rows, offsets, nnz, m, base, true);
}

Status cusparseXcsr2coo(Handle *handle, const int *offsets, int nnz, int m, int *rows, cusparseIndexBase_t base)
{
    return convert_rows(name, handle, rows, offsets, nnz, m, base, false);
}

/* ---- Sorting ---- */

Status cusparseCreateIdentityPermutation(Handle *handle, int n, int *permutation)
{
    REQUIRE(n >= 0 && (permutation || !n));
    return convert(name, handle, run_identity, (ConversionTask){.to.nnz = n, .permutation = permutation});
}

#define SORT_BUFFER(format)                                                                               \
    Status cusparseX##format##sort_bufferSizeExt(Handle *handle, int m, int n, int nnz, const int *outer, \
                                                 const int *inner, size_t *bytes)                         \
    {                                                                                                     \
        REQUIRE(m >= 0 && n >= 0 && nnz >= 0);                                                            \
        return ask_for_token(name, handle, bytes);                                                        \
    }
SORT_BUFFER(coo)
SORT_BUFFER(csr)
SORT_BUFFER(csc)

Status cusparseXcoosortByRow(Handle *handle, int m, int n, int nnz, int *rows, int *columns, int *permutation,
                             void *buffer)
{
    return sort(name, handle, CSR_ARRAYS(&FROM_ZERO, m, n, nnz, NULL, rows, columns, NO_VALUES), true, permutation);
}

Status cusparseXcoosortByColumn(Handle *handle, int m, int n, int nnz, int *rows, int *columns, int *permutation,
                                void *buffer)
{
    return sort(name, handle, CSR_ARRAYS(&FROM_ZERO, n, m, nnz, NULL, columns, rows, NO_VALUES), true, permutation);
}

Status cusparseXcsrsort(Handle *handle, int m, int n, int nnz, Layout *layout, const int *offsets, int *columns,
                        int *permutation, void *buffer)
{
    return sort(name, handle, CSR_ARRAYS(layout, m, n, nnz, NULL, offsets, columns, NO_VALUES), false, permutation);
}

Status cusparseXcscsort(Handle *handle, int m, int n, int nnz, Layout *layout, const int *offsets, int *rows,
                        int *permutation, void *buffer)
{
    return sort(name, handle, CSR_ARRAYS(layout, n, m, nnz, NULL, offsets, rows, NO_VALUES), false, permutation);
}

/* ---- Blocks. CSR has blocks of one entry, so all these are one conversion. ---- */

#define SHAPE_PARAMETERS Handle *handle, cusparseDirection_t direction, int m, int n
#define PATTERN_PARAMETERS Layout *layout, const int *offsets, const int *columns
#define FROM_PARAMETERS(T) Layout *layout, const T *values, const int *offsets, const int *columns
#define TO_PARAMETERS(T) Layout *new_layout, T *new_values, int *new_offsets, int *new_columns
#define FROM(nnz, values, type, height, width) \
    BSR_ARRAYS(layout, m, n, nnz, values, offsets, columns, type, direction, height, width)
#define TO(values, columns, type, height, width) \
    BSR_ARRAYS(new_layout, 0, 0, UNKNOWN_COUNT, values, new_offsets, columns, type, direction, height, width)

#define COUNT_BLOCKS(nnz, height, width, new_height, new_width)                                                        \
    reblock(name, handle, FROM(nnz, NULL, NO_VALUES, height, width), TO(NULL, NULL, NO_VALUES, new_height, new_width), \
            total, false)
#define REBLOCK(type, nnz, height, width, new_height, new_width)  \
    reblock(name, handle, FROM(nnz, values, type, height, width), \
            TO(new_values, new_columns, type, new_height, new_width), NULL, true)

Status cusparseXcsr2bsrNnz(SHAPE_PARAMETERS, PATTERN_PARAMETERS, int block, Layout *new_layout, int *new_offsets,
                           int *total)
{
    return COUNT_BLOCKS(UNKNOWN_COUNT, 1, 1, block, block);
}

Status cusparseXcsr2gebsrNnz(SHAPE_PARAMETERS, PATTERN_PARAMETERS, Layout *new_layout, int *new_offsets, int height,
                             int width, int *total, void *buffer)
{
    return COUNT_BLOCKS(UNKNOWN_COUNT, 1, 1, height, width);
}

Status cusparseXgebsr2gebsrNnz(SHAPE_PARAMETERS, int nnz, PATTERN_PARAMETERS, int height, int width, Layout *new_layout,
                               int *new_offsets, int new_height, int new_width, int *total, void *buffer)
{
    return COUNT_BLOCKS(nnz, height, width, new_height, new_width);
}

Status cusparseXgebsr2csr(SHAPE_PARAMETERS, PATTERN_PARAMETERS, int height, int width, Layout *new_layout,
                          int *new_offsets, int *new_columns)
{
    return reblock(name, handle, FROM(UNKNOWN_COUNT, NULL, NO_VALUES, height, width),
                   TO(NULL, new_columns, NO_VALUES, 1, 1), NULL, true);
}

#define BUFFER_SIZE(function, ask, Size, ...)                 \
    Status function(__VA_ARGS__, Size *bytes)                 \
    {                                                         \
        REQUIRE(m >= 0 && n >= 0 && height > 0 && width > 0); \
        return ask(name, handle, bytes);                      \
    }
#define BUFFER_SIZES(function, ...)                                         \
    BUFFER_SIZE(function##_bufferSize, ask_for_int_token, int, __VA_ARGS__) \
    BUFFER_SIZE(function##_bufferSizeExt, ask_for_token, size_t, __VA_ARGS__)

#define X(P, p, T, Real, type)                                                                                         \
    BUFFER_SIZES(cusparse##P##csr2gebsr, SHAPE_PARAMETERS, FROM_PARAMETERS(T), int height, int width)                  \
    BUFFER_SIZES(cusparse##P##gebsr2gebsr, SHAPE_PARAMETERS, int nnz, FROM_PARAMETERS(T), int height, int width,       \
                 int new_height, int new_width)                                                                        \
    BUFFER_SIZES(cusparse##P##gebsr2gebsc, Handle *handle, int m, int n, int nnz, const T *values, const int *offsets, \
                 const int *columns, int height, int width)
PRECISIONS(X)
#undef X

#define X(P, p, T, Real, type)                                                                                         \
    Status cusparse##P##csr2bsr(SHAPE_PARAMETERS, FROM_PARAMETERS(T), int block, TO_PARAMETERS(T))                     \
    {                                                                                                                  \
        return REBLOCK(type, UNKNOWN_COUNT, 1, 1, block, block);                                                       \
    }                                                                                                                  \
    Status cusparse##P##bsr2csr(SHAPE_PARAMETERS, FROM_PARAMETERS(T), int block, TO_PARAMETERS(T))                     \
    {                                                                                                                  \
        return REBLOCK(type, UNKNOWN_COUNT, block, block, 1, 1);                                                       \
    }                                                                                                                  \
    Status cusparse##P##csr2gebsr(SHAPE_PARAMETERS, FROM_PARAMETERS(T), TO_PARAMETERS(T), int height, int width,       \
                                  void *buffer)                                                                        \
    {                                                                                                                  \
        return REBLOCK(type, UNKNOWN_COUNT, 1, 1, height, width);                                                      \
    }                                                                                                                  \
    Status cusparse##P##gebsr2csr(SHAPE_PARAMETERS, FROM_PARAMETERS(T), int height, int width, TO_PARAMETERS(T))       \
    {                                                                                                                  \
        return REBLOCK(type, UNKNOWN_COUNT, height, width, 1, 1);                                                      \
    }                                                                                                                  \
    Status cusparse##P##gebsr2gebsr(SHAPE_PARAMETERS, int nnz, FROM_PARAMETERS(T), int height, int width,              \
                                    TO_PARAMETERS(T), int new_height, int new_width, void *buffer)                     \
    {                                                                                                                  \
        return REBLOCK(type, nnz, height, width, new_height, new_width);                                               \
    }                                                                                                                  \
    Status cusparse##P##gebsr2gebsc(Handle *handle, int m, int n, int nnz, const T *values, const int *offsets,        \
                                    const int *columns, int height, int width, T *new_values, int *rows,               \
                                    int *new_offsets, cusparseAction_t action, cusparseIndexBase_t base, void *buffer) \
    {                                                                                                                  \
        REQUIRE(height > 0 && width > 0);                                                                              \
        return transpose(name, handle, TRANSPOSE_ARRAYS(type), action, sizeof(T) * height * width);                    \
    }
PRECISIONS(X)
#undef X

/* ---- Counting and dropping entries ---- */

#define X(P, p, T, Real, type)                                                                                    \
    Status cusparse##P##nnz(SHAPE_PARAMETERS, Layout *layout, const T *a, int lda, int *counts, int *total)       \
    {                                                                                                             \
        return count_nonzeros(name, handle, direction, layout, dense_columns(a, type, m, n, lda), counts, total); \
    }                                                                                                             \
    Status cusparse##P##nnz_compress(Handle *handle, int m, Layout *layout, const T *values, const int *offsets,  \
                                     int *counts, int *total, T tolerance)                                        \
    {                                                                                                             \
        Arrays from = CSR_ARRAYS(layout, m, 0, UNKNOWN_COUNT, values, offsets, NULL, type);                       \
        return filter(name, handle, from, NULL, counts, total, element_load(&tolerance, type));                   \
    }                                                                                                             \
    Status cusparse##P##csr2csr_compress(Handle *handle, int m, int n, Layout *layout, const T *values,           \
                                         const int *columns, const int *offsets, int nnz, const int *counts,      \
                                         T *new_values, int *new_columns, int *new_offsets, T tolerance)          \
    {                                                                                                             \
        Arrays from = CSR_ARRAYS(layout, m, n, nnz, values, offsets, columns, type);                              \
        Arrays to = CSR_ARRAYS(layout, m, n, UNKNOWN_COUNT, new_values, new_offsets, new_columns, type);          \
        return filter(name, handle, from, &to, counts, NULL, element_load(&tolerance, type));                     \
    }
PRECISIONS(X)
#undef X
