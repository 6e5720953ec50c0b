/* The entry points for a sparse vector with a dense operand. */
#include "libs/cusparse/checks.h"

static Status describe_pair(const char *name, const Handle *handle, const SparseVector *x, const DenseVector *y,
                            VectorTask *task)
{
    REQUIRE(handle && x && y && x->size == y->size);
    REQUIRE(!x->nnz || (x->values && x->indices.data));
    REQUIRE(!y->size || y->values);
    SUPPORT(x->type == y->type, "vectors of two types");
    *task = (VectorTask){.x = *x, .y = dense_vector(y)};
    return CUSPARSE_STATUS_SUCCESS;
}

static void touch_pair(Call *call, const VectorTask *task, Access *x, Access *y)
{
    call_reads(call, span(task->x.indices.data, task->x.nnz * index_size(task->x.indices)));
    x(call, span(task->x.values, task->x.nnz * element_size(task->x.type)));
    touch_dense(call, &task->y, y);
}

static Status move_entries(const char *name, Handle *handle, const SparseVector *x, const DenseVector *y, bool gathers)
{
    VectorTask task;
    TRY(describe_pair(name, handle, x, y, &task));
    Call call = call_on(name, handle);
    touch_pair(&call, &task, gathers ? call_writes : call_reads, gathers ? call_reads : call_updates);
    return SUBMIT(call, gathers ? run_gather : run_scatter, task);
}

static Status combine(const char *name, Handle *handle, const void *alpha, const SparseVector *x, const void *beta,
                      const DenseVector *y, bool rotates)
{
    VectorTask task;
    TRY(describe_pair(name, handle, x, y, &task));
    REQUIRE(alpha && beta);
    SUPPORT(types_multiply(x->type, x->type, x->type, x->type), "this type");
    Call call = call_on(name, handle);
    task.alpha = take_scalar(&call, handle, alpha, element_precision(x->type));
    task.beta = take_scalar(&call, handle, beta, element_precision(x->type));
    touch_pair(&call, &task, rotates ? call_updates : call_reads, call_updates);
    return SUBMIT(call, rotates ? run_rotation : run_axpby, task);
}

static Status describe_dot(const char *name, Handle *handle, cusparseOperation_t op, const SparseVector *x,
                           const DenseVector *y, cudaDataType compute, VectorTask *task)
{
    TRY(describe_pair(name, handle, x, y, task));
    REQUIRE(is_operation(op));
    SUPPORT(types_multiply(x->type, x->type, compute, compute) || types_multiply(x->type, x->type, x->type, compute),
            "these types together");
    task->conjugate = conjugates(op, x->type);
    task->result_type = compute;
    return CUSPARSE_STATUS_SUCCESS;
}

static Status gemvi(const char *name, Handle *handle, cusparseOperation_t op, const void *alpha, Dense a,
                    SparseVector x, const void *beta, void *y)
{
    REQUIRE_HANDLE(handle);
    REQUIRE(is_operation(op) && is_flag(x.base) && alpha && beta);
    REQUIRE(a.rows >= 0 && a.columns >= 0 && a.column_step >= a.rows && dense_is_set(&a));
    a = dense_under(op, a);
    REQUIRE(x.nnz >= 0 && x.nnz <= a.columns && (!x.nnz || (x.values && x.indices.data)) && (y || !a.rows));
    Call call = call_on(name, handle);
    VectorTask task = {x, dense_columns(y, a.type, a.rows, 1, 1), .matrix = a};
    task.alpha = take_scalar(&call, handle, alpha, a.type);
    task.beta = take_scalar(&call, handle, beta, a.type);
    touch_pair(&call, &task, call_reads, call_updates);
    touch_dense(&call, &a, call_reads);
    return SUBMIT(call, run_gemvi, task);
}

/* The rest are entry points. */
#define name __func__

Status cusparseGather(Handle *handle, const DenseVector *y, SparseVector *x)
{
    return move_entries(name, handle, x, y, true);
}
Status cusparseScatter(Handle *handle, const SparseVector *x, DenseVector *y)
{
    return move_entries(name, handle, x, y, false);
}

Status cusparseAxpby(Handle *handle, const void *alpha, const SparseVector *x, const void *beta, DenseVector *y)
{
    return combine(name, handle, alpha, x, beta, y, false);
}

Status cusparseRot(Handle *handle, const void *cosine, const void *sine, SparseVector *x, DenseVector *y)
{
    return combine(name, handle, cosine, x, sine, y, true);
}

Status cusparseSpVV_bufferSize(Handle *handle, cusparseOperation_t op, const SparseVector *x, const DenseVector *y,
                               const void *result, cudaDataType compute, size_t *bytes)
{
    TRY(describe_dot(name, handle, op, x, y, compute, &(VectorTask){0}));
    return ask_for_token(name, handle, bytes);
}

Status cusparseSpVV(Handle *handle, cusparseOperation_t op, const SparseVector *x, const DenseVector *y, void *result,
                    cudaDataType compute, void *buffer)
{
    VectorTask task;
    TRY(describe_dot(name, handle, op, x, y, compute, &task));
    REQUIRE(result);
    task.result = result;
    Call call = call_on(name, handle);
    touch_pair(&call, &task, call_reads, call_reads);
    give_result(&call, handle, result, element_size(compute));
    return SUBMIT(call, run_dot, task);
}

#define X(P, p, T, Real, type)                                                                                      \
    Status cusparse##P##gemvi_bufferSize(Handle *handle, cusparseOperation_t op, int m, int n, int nnz, int *bytes) \
    {                                                                                                               \
        REQUIRE(is_operation(op) && m >= 0 && n >= 0 && nnz >= 0);                                                  \
        return ask_for_int_token(name, handle, bytes);                                                              \
    }                                                                                                               \
    Status cusparse##P##gemvi(Handle *handle, cusparseOperation_t op, int m, int n, const T *alpha, const T *a,     \
                              int lda, int nnz, const T *values, const int *indices, const T *beta, T *y,           \
                              cusparseIndexBase_t base, void *buffer)                                               \
    {                                                                                                               \
        SparseVector x = {0, nnz, ints(indices), (void *)values, type, base};                                       \
        return gemvi(name, handle, op, alpha, dense_columns(a, type, m, n, lda), x, beta, y);                       \
    }
PRECISIONS(X)
#undef X
