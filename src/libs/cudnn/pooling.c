/* The entry points of pooling. */
#include "libs/cudnn/windows.h"

DEFINE_DESCRIPTOR(Pooling, .mode = CUDNN_POOLING_MAX)

cudnnStatus_t cudnnSetPoolingNdDescriptor(cudnnPoolingDescriptor_t pooling, cudnnPoolingMode_t mode,
                                          cudnnNanPropagation_t nan, int rank, const int *sizes, const int *paddings,
                                          const int *strides)
{
    Request r = request(__func__);
    Pooling set = {.mode = mode, .nan = nan, .rank = rank};
    GIVEN(&r, pooling);
    WITHIN(&r, mode, CUDNN_POOLING_MAX_DETERMINISTIC);
    WITHIN(&r, nan, CUDNN_PROPAGATE_NAN);
    require(&r, rank > 0, "a window needs an axis");
    if (slides_set(&r, set.slides, rank, sizes, paddings, strides, slide_ones))
        *pooling = set;
    return r.status;
}

cudnnStatus_t cudnnSetPooling2dDescriptor(cudnnPoolingDescriptor_t pooling, cudnnPoolingMode_t mode,
                                          cudnnNanPropagation_t nan, int height, int width, int padding_h,
                                          int padding_w, int stride_h, int stride_w)
{
    return cudnnSetPoolingNdDescriptor(pooling, mode, nan, 2, (int[]){height, width}, (int[]){padding_h, padding_w},
                                       (int[]){stride_h, stride_w});
}

cudnnStatus_t cudnnGetPoolingNdDescriptor(cudnnPoolingDescriptor_t pooling, int wanted, cudnnPoolingMode_t *mode,
                                          cudnnNanPropagation_t *nan, int *rank, int *sizes, int *paddings,
                                          int *strides)
{
    Request r = request(__func__);
    if (GIVEN(&r, pooling)) {
        TELL(mode, pooling->mode);
        TELL(nan, pooling->nan);
        TELL(rank, pooling->rank);
        slides_get(pooling->slides, MIN(wanted, pooling->rank), sizes, paddings, strides, NULL);
    }
    return r.status;
}

cudnnStatus_t cudnnGetPooling2dDescriptor(cudnnPoolingDescriptor_t pooling, cudnnPoolingMode_t *mode,
                                          cudnnNanPropagation_t *nan, int *height, int *width, int *padding_h,
                                          int *padding_w, int *stride_h, int *stride_w)
{
    if (pooling) {
        slides_get(&pooling->slides[0], 1, height, padding_h, stride_h, NULL);
        slides_get(&pooling->slides[1], 1, width, padding_w, stride_w, NULL);
    }
    return cudnnGetPoolingNdDescriptor(pooling, 0, mode, nan, NULL, NULL, NULL, NULL);
}

static Tensor pooled_shape(Request *r, const Pooling *pooling, const TensorDescriptor *x_desc)
{
    Tensor x = request_shape(r, x_desc);
    return GIVEN(r, pooling) ? slides_apply(r, pooling->slides, pooling->rank, x) : x;
}

cudnnStatus_t cudnnGetPoolingNdForwardOutputDim(cudnnPoolingDescriptor_t pooling, cudnnTensorDescriptor_t x, int rank,
                                                int *sizes)
{
    Request r = request(__func__);
    return answer_sizes(&r, pooled_shape(&r, pooling, x), rank, sizes);
}

cudnnStatus_t cudnnGetPooling2dForwardOutputDim(cudnnPoolingDescriptor_t pooling, cudnnTensorDescriptor_t x, int *n,
                                                int *c, int *h, int *w)
{
    Request r = request(__func__);
    return answer_four_sizes(&r, pooled_shape(&r, pooling, x), n, c, h, w);
}

/* y may have any size in space: some frameworks round the number of windows up. */
static void check_pooling(Request *r, const Pooling *pooling, Tensor x, Tensor y)
{
    require(r, pooling->rank > 0 && x.rank == AXIS_SPACE + pooling->rank && y.rank == x.rank,
            "the tensors and the window differ in their axes");
    supported(r, pooling->rank <= MAX_SPACE, "there are more than three axes of space");
    x.rank = y.rank = AXIS_SPACE;
    require_alike(r, x, y);
}

cudnnStatus_t cudnnPoolingForward(cudnnHandle_t handle, cudnnPoolingDescriptor_t pooling, const void *alpha,
                                  cudnnTensorDescriptor_t x_desc, const void *x, const void *beta,
                                  cudnnTensorDescriptor_t y_desc, void *y)
{
    Request r = request_on(__func__, handle);
    PoolingJob job = {.pooling = DESCRIBED(&r, pooling),
                      .pass.x = request_input(&r, x_desc, x),
                      .pass.result = request_output(&r, y_desc, y, alpha, beta)};
    check_pooling(&r, &job.pooling, job.pass.x, job.pass.result.tensor);
    return request_run(&r, cpu_pool, &job, sizeof job);
}

/* An average needs neither x nor y, and the greatest is found again in x. */
cudnnStatus_t cudnnPoolingBackward(cudnnHandle_t handle, cudnnPoolingDescriptor_t pooling, const void *alpha,
                                   cudnnTensorDescriptor_t y_desc, UNUSED const void *y,
                                   cudnnTensorDescriptor_t dy_desc, const void *dy, cudnnTensorDescriptor_t x_desc,
                                   const void *x, const void *beta, cudnnTensorDescriptor_t dx_desc, void *dx)
{
    Request r = request_on(__func__, handle);
    PoolingJob job = {.pooling = DESCRIBED(&r, pooling),
                      .pass.dy = request_input(&r, dy_desc, dy),
                      .pass.result = request_output(&r, dx_desc, dx, alpha, beta)};
    check_pooling(&r, &job.pooling, job.pass.result.tensor, job.pass.dy);
    if (pooling_is_max(&job.pooling)) {
        job.pass.x = request_input(&r, x_desc, x);
        require_alike(&r, job.pass.x, job.pass.result.tensor);
        require_alike(&r, request_shape(&r, y_desc), job.pass.dy);
    }
    return request_run(&r, cpu_pool, &job, sizeof job);
}
