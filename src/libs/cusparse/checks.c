#include "libs/cusparse/checks.h"

#include <stdlib.h>
#include <string.h>

bool sparse_is_set(const Sparse *a)
{
    if (!a->rows || !a->columns)
        return a->outer.data || !sparse_lines(a) || !outer_count(a);
    return (a->outer.data || !outer_count(a)) && ((a->inner.data && a->values) || !inner_count(a));
}

bool types_multiply(cudaDataType a, cudaDataType b, cudaDataType c, cudaDataType compute)
{
    static const cudaDataType mixed[][4] = {
        {CUDA_R_8I, CUDA_R_8I, CUDA_R_32I, CUDA_R_32I},     {CUDA_R_8I, CUDA_R_8I, CUDA_R_8I, CUDA_R_32I},
        {CUDA_R_8I, CUDA_R_8I, CUDA_R_32F, CUDA_R_32F},     {CUDA_R_16F, CUDA_R_16F, CUDA_R_32F, CUDA_R_32F},
        {CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F}, {CUDA_R_32F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},
        {CUDA_R_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F},   {CUDA_R_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F},
    };
    for (size_t i = 0; i < COUNT_OF(mixed); i++)
        if (a == mixed[i][0] && b == mixed[i][1] && c == mixed[i][2] && compute == mixed[i][3])
            return true;
    cudaDataType real = element_real_type(a);
    bool floating = is_precision(a) || element_is_half(real);
    return floating && a == b && a == c && (compute == a || compute == element_precision(a));
}

Status describe_arrays(const char *name, Arrays arrays, Sparse *a)
{
    REQUIRE(arrays.layout && is_flag(arrays.layout->base) && is_flag(arrays.direction));
    REQUIRE(arrays.rows >= 0 && arrays.columns >= 0 && (arrays.nnz >= 0 || arrays.nnz == UNKNOWN_COUNT));
    REQUIRE(arrays.block_rows > 0 && arrays.block_columns > 0);
    *a = (Sparse){
        .format = arrays.block_rows > 1 || arrays.block_columns > 1 ? CUSPARSE_FORMAT_BSR : CUSPARSE_FORMAT_CSR,
        .rows = arrays.rows * arrays.block_rows,
        .columns = arrays.columns * arrays.block_columns,
        .nnz = arrays.nnz,
        .block_rows = arrays.block_rows,
        .block_columns = arrays.block_columns,
        .outer = ints(arrays.offsets),
        .inner = ints(arrays.indices),
        .values = (void *)arrays.values,
        .type = arrays.type,
        .base = arrays.layout->base,
        .order = arrays.direction == CUSPARSE_DIRECTION_ROW ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL,
        .fill = arrays.layout->fill,
        .diagonal = arrays.layout->diagonal,
        .batches = 1,
    };
    return CUSPARSE_STATUS_SUCCESS;
}

Status describe_general(const char *name, Arrays arrays, Sparse *a)
{
    TRY(describe_arrays(name, arrays, a));
    bool general = arrays.layout->type == CUSPARSE_MATRIX_TYPE_GENERAL;
    return general ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED;
}

Status create_object(const char *name, void *object, const void *initial, size_t size)
{
    REQUIRE(object);
    void *copy = malloc(size);
    if (!copy)
        return CUSPARSE_STATUS_ALLOC_FAILED;
    memcpy(copy, initial, size);
    memcpy(object, &copy, sizeof copy);
    return CUSPARSE_STATUS_SUCCESS;
}

Status ask_for_token(const char *name, const Handle *handle, size_t *bytes)
{
    REQUIRE_HANDLE(handle);
    REQUIRE(bytes);
    *bytes = TOKEN_BYTES;
    return CUSPARSE_STATUS_SUCCESS;
}

Status ask_for_int_token(const char *name, const Handle *handle, int *bytes)
{
    REQUIRE_HANDLE(handle);
    REQUIRE(bytes);
    *bytes = TOKEN_BYTES;
    return CUSPARSE_STATUS_SUCCESS;
}

static HeddleRange batch_span(const void *start, int64_t count, int batches, int64_t stride, size_t element)
{
    return matrix_span(start, count, stride ? batches : 1, stride, element);
}

void touch_sparse(Call *call, const Sparse *a, Access *indices, Access *values)
{
    indices(call, batch_span(a->outer.data, outer_count(a), a->batches, a->outer_stride, index_size(a->outer)));
    indices(call, batch_span(a->inner.data, inner_count(a), a->batches, a->inner_stride, index_size(a->inner)));
    values(call, batch_span(a->values, value_count(a), a->batches, a->value_stride, element_size(a->type)));
}

void touch_dense(Call *call, const Dense *a, Access *access)
{
    Dense d = a->row_step == 1 ? *a : dense_transposed(*a);
    size_t element = element_size(d.type);
    if (d.batches == 1)
        access(call, matrix_span(d.values, d.rows, d.columns, d.column_step, element));
    else if (d.columns)
        access(call,
               batch_span(d.values, (d.columns - 1) * d.column_step + d.rows, d.batches, d.batch_stride, element));
}

Scalar take_scalar(Call *call, const Handle *handle, const void *pointer, cudaDataType type)
{
    return call_scalar(call, pointer, type, handle->pointer_mode == CUSPARSE_POINTER_MODE_DEVICE);
}

void give_result(Call *call, const Handle *handle, void *result, size_t size)
{
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    cuStreamIsCapturing(handle->stream, &capture);
    call->waits |= handle->pointer_mode == CUSPARSE_POINTER_MODE_HOST && capture == CU_STREAM_CAPTURE_STATUS_NONE;
    call_writes(call, span(result, size));
}

Status submit(const Call *call, void (*run)(const void *task), const void *task, size_t size)
{
    return sparse_status_of(call_run(call, run, task, size));
}
