/* The entry points for products of a sparse matrix with dense operands. Every algorithm of a routine is the same here,
 * and none needs its buffer or its preprocessing. */
#include "libs/common/library.h"
#include "libs/cusparse/checks.h"

typedef struct {
    const char *name;
    Handle *handle;
    const void *alpha, *beta;
    cudaDataType compute;
    bool sampled;
    ProductTask task;
    bool repeatable;
} Product;

#define FORMAT(suffix) CUSPARSE_FORMAT_##suffix

/* The format that each algorithm is for. */
static const cusparseFormat_t spmv_formats[] = {
    [CUSPARSE_SPMV_CSR_ALG1] = FORMAT(CSR), [CUSPARSE_SPMV_CSR_ALG2] = FORMAT(CSR),
    [CUSPARSE_SPMV_COO_ALG1] = FORMAT(COO), [CUSPARSE_SPMV_COO_ALG2] = FORMAT(COO),
    [CUSPARSE_SPMV_BSR_ALG1] = FORMAT(BSR), [CUSPARSE_SPMV_SELL_ALG1] = FORMAT(SLICED_ELLPACK),
};
static const cusparseFormat_t spmm_formats[] = {
    [CUSPARSE_SPMM_COO_ALG1] = FORMAT(COO),
    [CUSPARSE_SPMM_COO_ALG2] = FORMAT(COO),
    [CUSPARSE_SPMM_COO_ALG3] = FORMAT(COO),
    [CUSPARSE_SPMM_COO_ALG4] = FORMAT(COO),
    [CUSPARSE_SPMM_CSR_ALG1] = FORMAT(CSR),
    [CUSPARSE_SPMM_CSR_ALG2] = FORMAT(CSR),
    [CUSPARSE_SPMM_CSR_ALG3] = FORMAT(CSR),
    [CUSPARSE_SPMM_BSR_ALG1] = FORMAT(BSR),
    [CUSPARSE_SPMM_BLOCKED_ELL_ALG1] = FORMAT(BLOCKED_ELL),
};

static Status check_algorithm(const char *name, const cusparseFormat_t *formats, size_t count, unsigned algorithm,
                              const Sparse *a)
{
    if (algorithm == 0) /* The default. */
        return CUSPARSE_STATUS_SUCCESS;
    REQUIRE(algorithm < count && formats[algorithm]);
    SUPPORT(formats[algorithm] == (a->format == FORMAT(CSC) ? FORMAT(CSR) : a->format),
            "this algorithm for this format");
    return CUSPARSE_STATUS_SUCCESS;
}

static bool batches_fit(int operand, int result) { return operand == 1 || operand == result; }

static Status check_product(const Product *p)
{
    const char *name = p->name;
    const Sparse *a = &p->task.a;
    const Dense *b = &p->task.b, *c = &p->task.c;
    REQUIRE(p->handle && p->alpha && p->beta && is_operation(p->task.op));
    if (p->sampled) {
        REQUIRE(b->rows == a->rows && b->columns == c->rows && c->columns == a->columns);
        REQUIRE(batches_fit(b->batches, a->batches) && batches_fit(c->batches, a->batches));
        SUPPORT(types_multiply(b->type, c->type, a->type, p->compute), "these types together");
    } else {
        bool transposed = transposes(p->task.op);
        REQUIRE(c->rows == (transposed ? a->columns : a->rows) && b->rows == (transposed ? a->rows : a->columns));
        REQUIRE(b->columns == c->columns && batches_fit(a->batches, c->batches) && batches_fit(b->batches, c->batches));
        SUPPORT(types_multiply(a->type, b->type, c->type, p->compute), "these types together");
    }
    return CUSPARSE_STATUS_SUCCESS;
}

static Status submit_product(Product *p)
{
    const char *name = p->name;
    ProductTask *task = &p->task;
    REQUIRE(sparse_is_set(&task->a) && dense_is_set(&task->b) && dense_is_set(&task->c));
    Call call = call_on(name, p->handle);
    task->precision = element_precision(p->compute);
    task->alpha = take_scalar(&call, p->handle, p->alpha, p->compute);
    task->beta = take_scalar(&call, p->handle, p->beta, p->compute);
    if (!p->sampled && library_uses_kernels())
        return sparse_status_of(queue_product(task, p->repeatable, call.stream));
    Access *result = !task->beta.pointer && task->beta.value == 0 ? call_writes : call_updates;
    touch_sparse(&call, &task->a, call_reads, p->sampled ? result : call_reads);
    touch_dense(&call, &task->b, call_reads);
    touch_dense(&call, &task->c, p->sampled ? call_reads : result);
    return SUBMIT(call, p->sampled ? run_sampled_product : run_product, *task);
}

#define SPMV_PARAMETERS                                                                               \
    Handle *handle, cusparseOperation_t op, const void *alpha, const Sparse *a, const DenseVector *x, \
        const void *beta, DenseVector *y, cudaDataType compute, cusparseSpMVAlg_t algorithm
#define SPMV_ARGUMENTS handle, op, alpha, a, x, beta, y, compute, algorithm

static Status describe_SPMV(const char *name, Product *p, SPMV_PARAMETERS)
{
    REQUIRE(a && x && y);
    *p = (Product){name, handle, alpha, beta, compute, .task = {*a, op, .b = dense_vector(x), .c = dense_vector(y)}};
    p->repeatable = algorithm == CUSPARSE_SPMV_CSR_ALG2;
    TRY(check_product(p));
    return check_algorithm(name, spmv_formats, COUNT_OF(spmv_formats), algorithm, a);
}

#define SPMM_PARAMETERS                                                                                     \
    Handle *handle, cusparseOperation_t op_a, cusparseOperation_t op_b, const void *alpha, const Sparse *a, \
        const DenseMatrix *b, const void *beta, DenseMatrix *c, cudaDataType compute, cusparseSpMMAlg_t algorithm
#define SPMM_ARGUMENTS handle, op_a, op_b, alpha, a, b, beta, c, compute, algorithm

static Status describe_SPMM(const char *name, Product *p, SPMM_PARAMETERS)
{
    REQUIRE(a && b && c && is_operation(op_b));
    *p = (Product){name, handle,  alpha,
                   beta, compute, .task = {*a, op_a, .b = dense_under(op_b, b->dense), .c = c->dense}};
    TRY(check_product(p));
    return check_algorithm(name, spmm_formats, COUNT_OF(spmm_formats), algorithm, a);
}

#define SDDMM_PARAMETERS                                                                                         \
    Handle *handle, cusparseOperation_t op_a, cusparseOperation_t op_b, const void *alpha, const DenseMatrix *a, \
        const DenseMatrix *b, const void *beta, Sparse *c, cudaDataType compute, cusparseSDDMMAlg_t algorithm
#define SDDMM_ARGUMENTS SPMM_ARGUMENTS

static Status describe_SDDMM(const char *name, Product *p, SDDMM_PARAMETERS)
{
    REQUIRE(a && b && c && is_operation(op_a) && is_operation(op_b) && algorithm == CUSPARSE_SDDMM_ALG_DEFAULT);
    ProductTask task = {*c, .b = dense_under(op_a, a->dense), .c = dense_under(op_b, b->dense)};
    *p = (Product){name, handle, alpha, beta, compute, true, .task = task};
    return check_product(p);
}

/* `b` is as it is stored, so that its leading dimension can be checked. */
static Status multiply_blocks(Product p, Arrays arrays, cusparseOperation_t op_b, Dense b, void *c, int64_t ldc)
{
    const char *name = p.name;
    REQUIRE_HANDLE(p.handle);
    TRY(describe_general(name, arrays, &p.task.a));
    REQUIRE(is_operation(op_b) && b.rows >= 0 && b.columns >= 0 && b.column_step >= b.rows && ldc >= p.task.a.rows);
    SUPPORT(!transposes(p.task.op), "transposing the sparse matrix");
    p.task.b = dense_under(op_b, b);
    p.task.c = dense_columns(c, b.type, p.task.a.rows, p.task.b.columns, ldc);
    TRY(check_product(&p));
    return submit_product(&p);
}

/* The rest are entry points. */
#define name __func__

#define THREE_STEPS(Routine, ROUTINE)                                          \
    Status cusparse##Routine##_bufferSize(ROUTINE##_PARAMETERS, size_t *bytes) \
    {                                                                          \
        TRY(describe_##ROUTINE(name, &(Product){0}, ROUTINE##_ARGUMENTS));     \
        return ask_for_token(name, handle, bytes);                             \
    }                                                                          \
    Status cusparse##Routine##_preprocess(ROUTINE##_PARAMETERS, void *buffer)  \
    {                                                                          \
        return describe_##ROUTINE(name, &(Product){0}, ROUTINE##_ARGUMENTS);   \
    }                                                                          \
    Status cusparse##Routine(ROUTINE##_PARAMETERS, void *buffer)               \
    {                                                                          \
        Product p;                                                             \
        TRY(describe_##ROUTINE(name, &p, ROUTINE##_ARGUMENTS));                \
        return submit_product(&p);                                             \
    }
THREE_STEPS(SpMV, SPMV)
THREE_STEPS(SpMM, SPMM)
THREE_STEPS(SDDMM, SDDMM)

#define X(P, p, T, Real, type)                                                                                       \
    Status cusparse##P##bsrmv(Handle *handle, cusparseDirection_t direction, cusparseOperation_t op, int mb, int nb, \
                              int nnzb, const T *alpha, Layout *layout, const T *values, const int *offsets,         \
                              const int *columns, int block, const T *x, const T *beta, T *y)                        \
    {                                                                                                                \
        int64_t k = (int64_t)nb * block;                                                                             \
        return multiply_blocks(                                                                                      \
            (Product){name, handle, alpha, beta, type, .task.op = op},                                               \
            BSR_ARRAYS(layout, mb, nb, nnzb, values, offsets, columns, type, direction, block, block),               \
            CUSPARSE_OPERATION_NON_TRANSPOSE, dense_columns(x, type, k, 1, k), y, (int64_t)mb * block);              \
    }                                                                                                                \
    Status cusparse##P##bsrmm(Handle *handle, cusparseDirection_t direction, cusparseOperation_t op_a,               \
                              cusparseOperation_t op_b, int mb, int n, int kb, int nnzb, const T *alpha,             \
                              Layout *layout, const T *values, const int *offsets, const int *columns, int block,    \
                              const T *b, int ldb, const T *beta, T *c, int ldc)                                     \
    {                                                                                                                \
        return multiply_blocks(                                                                                      \
            (Product){name, handle, alpha, beta, type, .task.op = op_a},                                             \
            BSR_ARRAYS(layout, mb, kb, nnzb, values, offsets, columns, type, direction, block, block), op_b,         \
            dense_before(op_b, b, type, (int64_t)kb * block, n, ldb), c, ldc);                                       \
    }
PRECISIONS(X)
#undef X
