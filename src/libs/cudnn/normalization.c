/* The entry points of batch normalisation. */
#include "libs/cudnn/request.h"

/* The shape and type of the scale, the bias and each statistic. */
static Tensor parameters_for(Request *r, cudnnBatchNormMode_t mode, Tensor x)
{
    WITHIN(r, mode, CUDNN_BATCHNORM_SPATIAL_PERSISTENT);
    Tensor shape = mode == CUDNN_BATCHNORM_PER_ACTIVATION ? x : tensor_per_channel(x);
    shape.size[AXIS_IMAGE] = 1;
    shape.type = x.type == CUDA_R_64F ? CUDA_R_64F : CUDA_R_32F;
    return tensor_packed(shape, false);
}

cudnnStatus_t cudnnDeriveBNTensorDescriptor(cudnnTensorDescriptor_t derived, cudnnTensorDescriptor_t x,
                                            cudnnBatchNormMode_t mode)
{
    Request r = request(__func__);
    Tensor shape = parameters_for(&r, mode, request_shape(&r, x));
    if (GIVEN(&r, derived))
        *derived = (TensorDescriptor){shape, shape.type == CUDA_R_64F ? CUDNN_DATA_DOUBLE : CUDNN_DATA_FLOAT};
    return r.status;
}

/* Returns whether a relu follows the normalisation. */
static bool check_fusion(Request *r, cudnnBatchNormOps_t ops, const Activation *activation)
{
    WITHIN(r, ops, CUDNN_BATCHNORM_OPS_BN_ADD_ACTIVATION);
    return ops != CUDNN_BATCHNORM_OPS_BN && GIVEN(r, activation) &&
           supported(r, activation->mode == CUDNN_ACTIVATION_RELU, "only a relu can follow");
}

static void check_parameters(Request *r, cudnnBatchNormMode_t mode, Tensor x, Tensor scale, double epsilon)
{
    require_alike(r, scale, parameters_for(r, mode, x));
    require(r, epsilon >= CUDNN_BN_MIN_EPSILON, "epsilon is negative");
}

static void require_pair(Request *r, const void *mean, const void *spread)
{
    require(r, !mean == !spread, "of two statistics, only one is null");
}

/* ---- Forward ---- */

static NormJob forward(Request *r, cudnnBatchNormMode_t mode, Tensor x, Output y, const TensorDescriptor *parameters,
                       const void *scale, const void *bias, double epsilon)
{
    NormJob job = {.x = x,
                   .y = y,
                   .scale = request_input(r, parameters, scale),
                   .bias = request_input(r, parameters, bias),
                   .epsilon = epsilon};
    require_alike(r, x, y.tensor);
    check_parameters(r, mode, x, job.scale, epsilon);
    return job;
}

static void fuse(Request *r, NormJob *job, cudnnBatchNormOps_t ops, const TensorDescriptor *z_desc, const void *z,
                 const Activation *activation)
{
    job->rectifies = check_fusion(r, ops, activation);
    if (ops == CUDNN_BATCHNORM_OPS_BN_ADD_ACTIVATION) {
        job->z = request_input(r, z_desc, z);
        require_alike(r, job->z, job->x);
    }
}

static cudnnStatus_t infer(Request *r, NormJob *job, const TensorDescriptor *statistics, const void *mean,
                           const void *variance)
{
    job->mean = request_input(r, statistics, mean);
    job->variance = request_input(r, statistics, variance);
    require_alike(r, job->mean, job->scale);
    return request_run(r, cpu_normalize, job, sizeof *job);
}

cudnnStatus_t cudnnBatchNormalizationForwardInference(cudnnHandle_t handle, cudnnBatchNormMode_t mode,
                                                      const void *alpha, const void *beta,
                                                      cudnnTensorDescriptor_t x_desc, const void *x,
                                                      cudnnTensorDescriptor_t y_desc, void *y,
                                                      cudnnTensorDescriptor_t parameters, const void *scale,
                                                      const void *bias, const void *mean, const void *variance,
                                                      double epsilon)
{
    Request r = request_on(__func__, handle);
    NormJob job = forward(&r, mode, request_input(&r, x_desc, x), request_output(&r, y_desc, y, alpha, beta),
                          parameters, scale, bias, epsilon);
    return infer(&r, &job, parameters, mean, variance);
}

cudnnStatus_t cudnnBatchNormalizationForwardTrainingEx(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops, const void *alpha, const void *beta,
    cudnnTensorDescriptor_t x_desc, const void *x, cudnnTensorDescriptor_t z_desc, const void *z,
    cudnnTensorDescriptor_t y_desc, void *y, cudnnTensorDescriptor_t parameters, const void *scale, const void *bias,
    double momentum, void *mean, void *variance, double epsilon, void *saved_mean, void *saved_inverse_deviation,
    cudnnActivationDescriptor_t activation, UNUSED_WORKSPACE, UNUSED_RESERVE)
{
    Request r = request_on(__func__, handle);
    NormJob job = forward(&r, mode, request_input(&r, x_desc, x), request_output(&r, y_desc, y, alpha, beta),
                          parameters, scale, bias, epsilon);
    fuse(&r, &job, ops, z_desc, z, activation);
    require_pair(&r, mean, variance);
    require_pair(&r, saved_mean, saved_inverse_deviation);
    job.training = true;
    job.momentum = momentum;
    job.mean = request_optional(&r, parameters, mean, momentum != 1);
    job.variance = request_optional(&r, parameters, variance, momentum != 1);
    job.saved_mean = request_optional(&r, parameters, saved_mean, false);
    job.saved_inverse_deviation = request_optional(&r, parameters, saved_inverse_deviation, false);
    return request_run(&r, cpu_normalize, &job, sizeof job);
}

cudnnStatus_t cudnnBatchNormalizationForwardTraining(cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void *alpha,
                                                     const void *beta, cudnnTensorDescriptor_t x_desc, const void *x,
                                                     cudnnTensorDescriptor_t y_desc, void *y,
                                                     cudnnTensorDescriptor_t parameters, const void *scale,
                                                     const void *bias, double momentum, void *mean, void *variance,
                                                     double epsilon, void *saved_mean, void *saved_inverse_deviation)
{
    return cudnnBatchNormalizationForwardTrainingEx(
        handle, mode, CUDNN_BATCHNORM_OPS_BN, alpha, beta, x_desc, x, NULL, NULL, y_desc, y, parameters, scale, bias,
        momentum, mean, variance, epsilon, saved_mean, saved_inverse_deviation, NULL, NULL, 0, NULL, 0);
}

/* ---- Backward ---- */

cudnnStatus_t cudnnBatchNormalizationBackwardEx(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops, const void *alpha, const void *beta,
    const void *parameter_alpha, const void *parameter_beta, cudnnTensorDescriptor_t x_desc, const void *x,
    cudnnTensorDescriptor_t y_desc, const void *y, cudnnTensorDescriptor_t dy_desc, const void *dy,
    cudnnTensorDescriptor_t dz_desc, void *dz, cudnnTensorDescriptor_t dx_desc, void *dx,
    cudnnTensorDescriptor_t parameters, const void *scale, UNUSED const void *bias, void *dscale, void *dbias,
    double epsilon, const void *saved_mean, const void *saved_inverse_deviation, cudnnActivationDescriptor_t activation,
    UNUSED_WORKSPACE, UNUSED_RESERVE)
{
    Request r = request_on(__func__, handle);
    NormGradientJob job = {.x = request_input(&r, x_desc, x),
                           .dy = request_input(&r, dy_desc, dy),
                           .scale = request_input(&r, parameters, scale),
                           .dx = request_output(&r, dx_desc, dx, alpha, beta),
                           .dscale = request_output(&r, parameters, dscale, parameter_alpha, parameter_beta),
                           .dbias = request_output(&r, parameters, dbias, parameter_alpha, parameter_beta),
                           .epsilon = epsilon};
    require_alike(&r, job.dy, job.x);
    require_alike(&r, job.dx.tensor, job.x);
    check_parameters(&r, mode, job.x, job.scale, epsilon);
    require_pair(&r, saved_mean, saved_inverse_deviation);
    if (saved_mean) {
        job.saved_mean = request_input(&r, parameters, saved_mean);
        job.saved_inverse_deviation = request_input(&r, parameters, saved_inverse_deviation);
    }
    if (check_fusion(&r, ops, activation)) {
        job.y = request_input(&r, y_desc, y);
        require_alike(&r, job.y, job.x);
    }
    if (ops == CUDNN_BATCHNORM_OPS_BN_ADD_ACTIVATION && GIVEN(&r, dz)) {
        job.dz = request_optional(&r, dz_desc, dz, false);
        require_alike(&r, job.dz, job.x);
    }
    return request_run(&r, cpu_normalize_backward, &job, sizeof job);
}

cudnnStatus_t cudnnBatchNormalizationBackward(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void *alpha, const void *beta, const void *parameter_alpha,
    const void *parameter_beta, cudnnTensorDescriptor_t x_desc, const void *x, cudnnTensorDescriptor_t dy_desc,
    const void *dy, cudnnTensorDescriptor_t dx_desc, void *dx, cudnnTensorDescriptor_t parameters, const void *scale,
    void *dscale, void *dbias, double epsilon, const void *saved_mean, const void *saved_inverse_deviation)
{
    return cudnnBatchNormalizationBackwardEx(handle, mode, CUDNN_BATCHNORM_OPS_BN, alpha, beta, parameter_alpha,
                                             parameter_beta, x_desc, x, NULL, NULL, dy_desc, dy, NULL, NULL, dx_desc,
                                             dx, parameters, scale, NULL, dscale, dbias, epsilon, saved_mean,
                                             saved_inverse_deviation, NULL, NULL, 0, NULL, 0);
}

/* ---- Room ---- */

static cudnnStatus_t no_room(Request r, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops,
                             const Activation *activation, const TensorDescriptor *x, size_t *size)
{
    parameters_for(&r, mode, request_shape(&r, x));
    check_fusion(&r, ops, activation);
    return request_answer(&r, size, 0);
}

cudnnStatus_t cudnnGetBatchNormalizationForwardTrainingExWorkspaceSize(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops, cudnnTensorDescriptor_t x,
    UNUSED cudnnTensorDescriptor_t z, UNUSED cudnnTensorDescriptor_t y, UNUSED cudnnTensorDescriptor_t parameters,
    cudnnActivationDescriptor_t activation, size_t *size)
{
    return no_room(request_on(__func__, handle), mode, ops, activation, x, size);
}

cudnnStatus_t cudnnGetBatchNormalizationBackwardExWorkspaceSize(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t ops, cudnnTensorDescriptor_t x,
    UNUSED cudnnTensorDescriptor_t y, UNUSED cudnnTensorDescriptor_t dy, UNUSED cudnnTensorDescriptor_t dz,
    UNUSED cudnnTensorDescriptor_t dx, UNUSED cudnnTensorDescriptor_t parameters,
    cudnnActivationDescriptor_t activation, size_t *size)
{
    return no_room(request_on(__func__, handle), mode, ops, activation, x, size);
}

cudnnStatus_t cudnnGetBatchNormalizationTrainingExReserveSpaceSize(cudnnHandle_t handle, cudnnBatchNormMode_t mode,
                                                                   cudnnBatchNormOps_t ops,
                                                                   cudnnActivationDescriptor_t activation,
                                                                   cudnnTensorDescriptor_t x, size_t *size)
{
    return no_room(request_on(__func__, handle), mode, ops, activation, x, size);
}
