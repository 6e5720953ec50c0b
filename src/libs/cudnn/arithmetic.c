/* The entry points that copy, combine and reduce tensors. */
#include "libs/cudnn/request.h"

/* ---- Copies ---- */

cudnnStatus_t cudnnTransformTensor(cudnnHandle_t handle, const void *alpha, cudnnTensorDescriptor_t x_desc,
                                   const void *x, const void *beta, cudnnTensorDescriptor_t y_desc, void *y)
{
    Request r = request_on(__func__, handle);
    CopyJob job = {.x = request_input(&r, x_desc, x), .result = request_output(&r, y_desc, y, alpha, beta)};
    require(&r, tensor_same_shape(job.x, job.result.tensor), "the shapes differ");
    return request_run(&r, cpu_copy, &job, sizeof job);
}

static void require_spreads(Request *r, Tensor part, Tensor whole)
{
    require(r, tensor_spreads_over(part, whole), "an axis is neither that of the larger tensor nor of size 1");
}

cudnnStatus_t cudnnAddTensor(cudnnHandle_t handle, const void *alpha, cudnnTensorDescriptor_t a_desc, const void *a,
                             const void *beta, cudnnTensorDescriptor_t c_desc, void *c)
{
    Request r = request_on(__func__, handle);
    CopyJob job = {.x = request_input(&r, a_desc, a), .result = request_output(&r, c_desc, c, alpha, beta)};
    require_spreads(&r, job.x, job.result.tensor);
    require(&r, job.x.type == job.result.tensor.type, "the types differ");
    return request_run(&r, cpu_copy, &job, sizeof job);
}

cudnnStatus_t cudnnSetTensor(cudnnHandle_t handle, cudnnTensorDescriptor_t y_desc, void *y, const void *value)
{
    Request r = request_on(__func__, handle);
    CopyJob job = {.result = into(request_optional(&r, y_desc, y, false))};
    if (GIVEN(&r, y) && GIVEN(&r, value))
        job.value = creal(element_load(value, job.result.tensor.type));
    return request_run(&r, cpu_copy, &job, sizeof job);
}

cudnnStatus_t cudnnScaleTensor(cudnnHandle_t handle, cudnnTensorDescriptor_t y_desc, void *y, const void *alpha)
{
    Request r = request_on(__func__, handle);
    CopyJob job = {.result = request_output(&r, y_desc, y, alpha, alpha)};
    job.result.alpha = 0;
    return request_run(&r, cpu_copy, &job, sizeof job);
}

/* ---- Operators ---- */

static void require_arithmetic(Request *r, cudnnDataType_t type, cudnnNanPropagation_t nan)
{
    require(r, type == CUDNN_DATA_FLOAT || type == CUDNN_DATA_DOUBLE || type == CUDNN_DATA_HALF,
            "there is no arithmetic in this type");
    WITHIN(r, nan, CUDNN_PROPAGATE_NAN);
}

DEFINE_DESCRIPTOR(OpTensor, .kind = CUDNN_OP_TENSOR_ADD)

cudnnStatus_t cudnnSetOpTensorDescriptor(cudnnOpTensorDescriptor_t op, cudnnOpTensorOp_t kind, cudnnDataType_t type,
                                         cudnnNanPropagation_t nan)
{
    Request r = request(__func__);
    require_arithmetic(&r, type == CUDNN_DATA_BFLOAT16 ? CUDNN_DATA_FLOAT : type, nan);
    if (GIVEN(&r, op) && WITHIN(&r, kind, CUDNN_OP_TENSOR_NOT))
        *op = (Operator){kind, type, nan};
    return r.status;
}

cudnnStatus_t cudnnGetOpTensorDescriptor(cudnnOpTensorDescriptor_t op, cudnnOpTensorOp_t *kind, cudnnDataType_t *type,
                                         cudnnNanPropagation_t *nan)
{
    Request r = request(__func__);
    if (GIVEN(&r, op)) {
        TELL(kind, op->kind);
        TELL(type, op->compute_type);
        TELL(nan, op->nan);
    }
    return r.status;
}

cudnnStatus_t cudnnOpTensor(cudnnHandle_t handle, cudnnOpTensorDescriptor_t op, const void *a_scale,
                            cudnnTensorDescriptor_t a_desc, const void *a, const void *b_scale,
                            cudnnTensorDescriptor_t b_desc, const void *b, const void *beta,
                            cudnnTensorDescriptor_t c_desc, void *c)
{
    Request r = request_on(__func__, handle);
    OperatorJob job = {.op = DESCRIBED(&r, op),
                       .a = request_input(&r, a_desc, a),
                       .result = request_output(&r, c_desc, c, a_scale, beta)};
    job.a_scale = job.result.alpha;
    job.result.alpha = 1;
    require_spreads(&r, job.a, job.result.tensor);
    if (job.op.kind != CUDNN_OP_TENSOR_SQRT && job.op.kind != CUDNN_OP_TENSOR_NOT) {
        job.b = request_input(&r, b_desc, b);
        job.b_scale = request_factor(&r, b_scale, job.result.tensor);
        require_spreads(&r, job.b, job.result.tensor);
    }
    return request_run(&r, cpu_operate, &job, sizeof job);
}

/* ---- Reductions ---- */

DEFINE_DESCRIPTOR(ReduceTensor, .kind = CUDNN_REDUCE_TENSOR_ADD)

cudnnStatus_t cudnnSetReduceTensorDescriptor(cudnnReduceTensorDescriptor_t reducer, cudnnReduceTensorOp_t kind,
                                             cudnnDataType_t type, cudnnNanPropagation_t nan,
                                             cudnnReduceTensorIndices_t indices, cudnnIndicesType_t indices_type)
{
    Request r = request(__func__);
    require_arithmetic(&r, type, nan);
    WITHIN(&r, kind, CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS);
    WITHIN(&r, indices, CUDNN_REDUCE_TENSOR_FLATTENED_INDICES);
    WITHIN(&r, indices_type, CUDNN_8BIT_INDICES);
    if (GIVEN(&r, reducer))
        *reducer = (Reducer){kind, type, nan, indices, indices_type};
    return r.status;
}

cudnnStatus_t cudnnGetReduceTensorDescriptor(cudnnReduceTensorDescriptor_t reducer, cudnnReduceTensorOp_t *kind,
                                             cudnnDataType_t *type, cudnnNanPropagation_t *nan,
                                             cudnnReduceTensorIndices_t *indices, cudnnIndicesType_t *indices_type)
{
    Request r = request(__func__);
    if (GIVEN(&r, reducer)) {
        TELL(kind, reducer->kind);
        TELL(type, reducer->compute_type);
        TELL(nan, reducer->nan);
        TELL(indices, reducer->indices);
        TELL(indices_type, reducer->indices_type);
    }
    return r.status;
}

/* Checks a reduction, and returns how many bytes its indices take. */
static size_t check_reduction(Request *r, const Reducer *reducer, const TensorDescriptor *a, const TensorDescriptor *c)
{
    Tensor whole = request_shape(r, a), result = request_shape(r, c);
    require_spreads(r, result, whole);
    if (!GIVEN(r, reducer) || reducer->indices == CUDNN_REDUCE_TENSOR_NO_INDICES ||
        reducer->kind < CUDNN_REDUCE_TENSOR_MIN || reducer->kind > CUDNN_REDUCE_TENSOR_AMAX)
        return 0;
    supported(r, reducer->indices_type == CUDNN_32BIT_INDICES, "indices must have 32 bits");
    return tensor_count(result) * sizeof(uint32_t);
}

cudnnStatus_t cudnnGetReductionIndicesSize(cudnnHandle_t handle, cudnnReduceTensorDescriptor_t reducer,
                                           cudnnTensorDescriptor_t a, cudnnTensorDescriptor_t c, size_t *size)
{
    Request r = request_on(__func__, handle);
    return request_answer(&r, size, check_reduction(&r, reducer, a, c));
}

cudnnStatus_t cudnnGetReductionWorkspaceSize(cudnnHandle_t handle, cudnnReduceTensorDescriptor_t reducer,
                                             cudnnTensorDescriptor_t a, cudnnTensorDescriptor_t c, size_t *size)
{
    Request r = request_on(__func__, handle);
    check_reduction(&r, reducer, a, c);
    return request_answer(&r, size, 0);
}

cudnnStatus_t cudnnReduceTensor(cudnnHandle_t handle, cudnnReduceTensorDescriptor_t reducer, void *indices,
                                size_t indices_size, UNUSED_WORKSPACE, const void *alpha,
                                cudnnTensorDescriptor_t a_desc, const void *a, const void *beta,
                                cudnnTensorDescriptor_t c_desc, void *c)
{
    Request r = request_on(__func__, handle);
    ReduceJob job = {.reducer = DESCRIBED(&r, reducer),
                     .x = request_input(&r, a_desc, a),
                     .result = request_output(&r, c_desc, c, alpha, beta)};
    size_t needed = check_reduction(&r, reducer, a_desc, c_desc);
    if (needed && require(&r, indices && indices_size >= needed, "there is too little room for the indices")) {
        job.indices = tensor_packed(job.result.tensor, false);
        job.indices.type = CUDA_R_32I;
        job.indices.data = indices;
        call_writes(&r.call, span(indices, needed));
    }
    return request_run(&r, cpu_reduce, &job, sizeof job);
}

cudnnStatus_t cudnnConvolutionBackwardBias(cudnnHandle_t handle, const void *alpha, cudnnTensorDescriptor_t dy_desc,
                                           const void *dy, const void *beta, cudnnTensorDescriptor_t db_desc, void *db)
{
    Request r = request_on(__func__, handle);
    ReduceJob job = {.reducer.kind = CUDNN_REDUCE_TENSOR_ADD,
                     .x = request_input(&r, dy_desc, dy),
                     .result = request_output(&r, db_desc, db, alpha, beta)};
    require_alike(&r, job.result.tensor, tensor_per_channel(job.x));
    return request_run(&r, cpu_reduce, &job, sizeof job);
}
