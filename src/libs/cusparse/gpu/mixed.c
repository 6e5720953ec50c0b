/* SpMV and SpMM where NVIDIA's library has the process's other calls, and so its handles and descriptors (see
 * common/exports.c). We copy those through the public getters, and leave it the calls that they cannot describe. */
#include "libs/common/forward.h"
#include "libs/cusparse/checks.h"

#define THEIRS(name, ...) (FORWARD_TO_VENDOR(name, __VA_ARGS__) == CUSPARSE_STATUS_SUCCESS)

static bool copy_handle(Handle *theirs, Handle *handle)
{
    return theirs && THEIRS(cusparseGetStream, theirs, &handle->stream) &&
           THEIRS(cusparseGetPointerMode, theirs, &handle->pointer_mode);
}

static bool copy_sparse(const Sparse *theirs, Sparse *a)
{
    *a = (Sparse){.block_rows = 1, .block_columns = 1, .order = CUSPARSE_ORDER_ROW};
    if (!theirs || !THEIRS(cusparseSpMatGetFormat, theirs, &a->format) ||
        !THEIRS(cusparseSpMatGetStridedBatch, theirs, &a->batches) || a->batches != 1)
        return false;
#define ARRAYS                                                                                            \
    theirs, &a->rows, &a->columns, &a->nnz, (const void **)&a->outer.data, (const void **)&a->inner.data, \
        (const void **)&a->values
    bool copied = false;
    if (a->format == CUSPARSE_FORMAT_CSR)
        copied = THEIRS(cusparseConstCsrGet, ARRAYS, &a->outer.type, &a->inner.type, &a->base, &a->type);
    if (a->format == CUSPARSE_FORMAT_CSC)
        copied = THEIRS(cusparseConstCscGet, ARRAYS, &a->outer.type, &a->inner.type, &a->base, &a->type);
    if (a->format == CUSPARSE_FORMAT_COO) {
        copied = THEIRS(cusparseConstCooGet, ARRAYS, &a->outer.type, &a->base, &a->type);
        a->inner.type = a->outer.type;
    }
#undef ARRAYS
    return copied && a->inner.type != CUSPARSE_INDEX_16U;
}

static bool copy_vector(const DenseVector *theirs, DenseVector *x)
{
    return theirs && THEIRS(cusparseConstDnVecGet, theirs, &x->size, (const void **)&x->values, &x->type);
}

static bool copy_matrix(const DenseMatrix *theirs, DenseMatrix *a)
{
    Dense *d = &a->dense;
    int64_t leading;
    *a = (DenseMatrix){0};
    if (!theirs || !THEIRS(cusparseConstDnMatGet, theirs, &d->rows, &d->columns, &leading, (const void **)&d->values,
                           &d->type, &a->order))
        return false;
    d->row_step = a->order == CUSPARSE_ORDER_ROW ? leading : 1;
    d->column_step = a->order == CUSPARSE_ORDER_ROW ? 1 : leading;
    return THEIRS(cusparseDnMatGetStridedBatch, theirs, &d->batches, &d->batch_stride);
}

/* The names of entry points mean our own functions here. What those refuse, NVIDIA's may take. */
Status mixed_cusparseSpMV(Handle *handle, cusparseOperation_t op, const void *alpha, const Sparse *a,
                          const DenseVector *x, const void *beta, DenseVector *y, cudaDataType compute,
                          cusparseSpMVAlg_t algorithm, void *buffer)
{
    Handle our_handle = {0};
    Sparse our_a;
    DenseVector our_x, our_y;
    if (algorithm != CUSPARSE_SPMV_COO_ALG2 && copy_handle(handle, &our_handle) && copy_sparse(a, &our_a) &&
        copy_vector(x, &our_x) && copy_vector(y, &our_y) &&
        !cusparseSpMV(&our_handle, op, alpha, &our_a, &our_x, beta, &our_y, compute, algorithm, buffer))
        return CUSPARSE_STATUS_SUCCESS;
    return FORWARD_TO_VENDOR(cusparseSpMV, handle, op, alpha, a, x, beta, y, compute, algorithm, buffer);
}

Status mixed_cusparseSpMM(Handle *handle, cusparseOperation_t op_a, cusparseOperation_t op_b, const void *alpha,
                          const Sparse *a, const DenseMatrix *b, const void *beta, DenseMatrix *c, cudaDataType compute,
                          cusparseSpMMAlg_t algorithm, void *buffer)
{
    Handle our_handle = {0};
    Sparse our_a;
    DenseMatrix our_b, our_c;
    if (algorithm != CUSPARSE_SPMM_COO_ALG2 && copy_handle(handle, &our_handle) && copy_sparse(a, &our_a) &&
        copy_matrix(b, &our_b) && copy_matrix(c, &our_c) &&
        !cusparseSpMM(&our_handle, op_a, op_b, alpha, &our_a, &our_b, beta, &our_c, compute, algorithm, buffer))
        return CUSPARSE_STATUS_SUCCESS;
    return FORWARD_TO_VENDOR(cusparseSpMM, handle, op_a, op_b, alpha, a, b, beta, c, compute, algorithm, buffer);
}
