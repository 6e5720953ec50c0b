/* The entry points of convolution. A deconvolution is its backward pass for the data. */
#include "libs/cudnn/convolution.h"

#include <string.h>

/* ---- The descriptor ---- */

DEFINE_DESCRIPTOR(Convolution, .groups = 1)

cudnnStatus_t cudnnSetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t convolution, int rank, const int *paddings,
                                              const int *strides, const int *dilations, cudnnConvolutionMode_t mode,
                                              cudnnDataType_t type)
{
    Request r = request(__func__);
    WITHIN(&r, mode, CUDNN_CROSS_CORRELATION);
    require(&r, (unsigned)type <= CUDNN_DATA_HALF || type == CUDNN_DATA_INT32, "there is no arithmetic in this type");
    if (GIVEN(&r, convolution) && slides_set(&r, convolution->slides, rank, slide_ones, paddings, strides, dilations)) {
        convolution->rank = rank;
        convolution->mode = mode;
        convolution->compute_type = type;
    }
    return r.status;
}

cudnnStatus_t cudnnSetConvolution2dDescriptor(cudnnConvolutionDescriptor_t convolution, int padding_h, int padding_w,
                                              int stride_h, int stride_w, int dilation_h, int dilation_w,
                                              cudnnConvolutionMode_t mode, cudnnDataType_t type)
{
    return cudnnSetConvolutionNdDescriptor(convolution, 2, (int[]){padding_h, padding_w}, (int[]){stride_h, stride_w},
                                           (int[]){dilation_h, dilation_w}, mode, type);
}

cudnnStatus_t cudnnGetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t convolution, int wanted, int *rank,
                                              int *paddings, int *strides, int *dilations, cudnnConvolutionMode_t *mode,
                                              cudnnDataType_t *type)
{
    Request r = request(__func__);
    if (GIVEN(&r, convolution)) {
        TELL(rank, convolution->rank);
        TELL(mode, convolution->mode);
        TELL(type, convolution->compute_type);
        slides_get(convolution->slides, MIN(wanted, convolution->rank), NULL, paddings, strides, dilations);
    }
    return r.status;
}

cudnnStatus_t cudnnGetConvolution2dDescriptor(cudnnConvolutionDescriptor_t convolution, int *padding_h, int *padding_w,
                                              int *stride_h, int *stride_w, int *dilation_h, int *dilation_w,
                                              cudnnConvolutionMode_t *mode, cudnnDataType_t *type)
{
    if (convolution) {
        slides_get(&convolution->slides[0], 1, NULL, padding_h, stride_h, dilation_h);
        slides_get(&convolution->slides[1], 1, NULL, padding_w, stride_w, dilation_w);
    }
    return cudnnGetConvolutionNdDescriptor(convolution, 0, NULL, NULL, NULL, NULL, mode, type);
}

#define DEFINE_SETTING(Name, Type, field, valid)                                                   \
    cudnnStatus_t cudnnSetConvolution##Name(cudnnConvolutionDescriptor_t convolution, Type field)  \
    {                                                                                              \
        Request r = request(__func__);                                                             \
        if (GIVEN(&r, convolution) && require(&r, valid, #field " is out of range"))               \
            convolution->field = field;                                                            \
        return r.status;                                                                           \
    }                                                                                              \
    cudnnStatus_t cudnnGetConvolution##Name(cudnnConvolutionDescriptor_t convolution, Type *field) \
    {                                                                                              \
        Request r = request(__func__);                                                             \
        if (GIVEN(&r, convolution))                                                                \
            TELL(field, convolution->field);                                                       \
        return r.status;                                                                           \
    }
DEFINE_SETTING(GroupCount, int, groups, groups > 0)
DEFINE_SETTING(MathType, cudnnMathType_t, math, (unsigned)math <= CUDNN_FMA_MATH)
DEFINE_SETTING(ReorderType, cudnnReorderType_t, reorder, (unsigned)reorder <= CUDNN_NO_REORDER)

/* ---- Shapes ---- */

static Tensor convolved_shape(Request *r, const Convolution *convolution, const Operands *operands)
{
    Tensor x = request_shape(r, operands->descriptors[ROLE_X]), w = request_shape(r, operands->descriptors[ROLE_W]);
    if (!GIVEN(r, convolution))
        return x;
    require(r, w.rank == x.rank, "the tensor and the filter differ in their axes");
    require(r, x.size[AXIS_CHANNEL] == w.size[AXIS_CHANNEL] * convolution->groups,
            "the input's channels are not the filter's times the number of groups");
    Slide slides[MAX_SLIDES];
    for (int i = 0; i < convolution->rank; i++) {
        slides[i] = convolution->slides[i];
        slides[i].size = (int)w.size[AXIS_SPACE + i];
    }
    x.size[AXIS_CHANNEL] = w.size[0];
    return slides_apply(r, slides, convolution->rank, x);
}

cudnnStatus_t cudnnGetConvolutionNdForwardOutputDim(cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t x,
                                                    cudnnFilterDescriptor_t filter, int rank, int *sizes)
{
    Request r = request(__func__);
    Operands operands = operands_of(x, NULL, filter, NULL, NULL, NULL);
    return answer_sizes(&r, convolved_shape(&r, convolution, &operands), rank, sizes);
}

cudnnStatus_t cudnnGetConvolution2dForwardOutputDim(cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t x,
                                                    cudnnFilterDescriptor_t filter, int *n, int *c, int *h, int *w)
{
    Request r = request(__func__);
    Operands operands = operands_of(x, NULL, filter, NULL, NULL, NULL);
    return answer_four_sizes(&r, convolved_shape(&r, convolution, &operands), n, c, h, w);
}

static void check_types(Request *r, const Correlation *c, cudnnDataType_t compute_type)
{
    cudaDataType x = c->tensors[ROLE_X].type, w = c->tensors[ROLE_W].type, y = c->tensors[ROLE_Y].type;
    if (element_is_integer(x))
        supported(r, c->sought == ROLE_Y && element_size(x) == 1 && w == CUDA_R_8I && (y == w || y == CUDA_R_32F),
                  "integers are convolved only forwards, from 8 bits to 8 bits or floats");
    else
        require(r, x == w && x == y, "the tensors' types differ");
    supported(r, (x == CUDA_R_64F) == (compute_type == CUDNN_DATA_DOUBLE),
              "doubles, and only doubles, are computed in double precision");
}

Correlation convolution_check(Request *r, const Convolution *convolution, const Operands *operands, Role sought)
{
    Correlation c = {.sought = sought};
    for (Role role = 0; role < ROLE_COUNT; role++)
        c.tensors[role] = request_shape(r, operands->descriptors[role]);
    Tensor expected = convolved_shape(r, convolution, operands);
    if (!require(r, tensor_same_shape(c.tensors[ROLE_Y], expected), "the output's shape does not follow from the rest"))
        return c;
    require(r, c.tensors[ROLE_W].size[0] % convolution->groups == 0, "the groups do not divide the output's channels");
    supported(r, convolution->rank <= MAX_SPACE, "there are more than three axes of space");
    check_types(r, &c, convolution->compute_type);
    c.groups = convolution->groups;
    memcpy(c.slides, convolution->slides, sizeof c.slides);
    return c;
}

/* ---- Convolving ---- */

ConvolutionJob convolution_job(Request *r, const Convolution *convolution, const Operands *operands, Role sought,
                               const void *alpha, const void *beta)
{
    ConvolutionJob job = {.correlation = convolution_check(r, convolution, operands, sought)};
    Tensor *tensors = job.correlation.tensors;
    for (Role role = 0; role < ROLE_COUNT; role++)
        if (role != sought)
            tensors[role] = request_input(r, operands->descriptors[role], operands->data[role]);
    Output result = request_output(r, operands->descriptors[sought], (void *)operands->data[sought], alpha, beta);
    tensors[sought] = result.tensor;
    job.alpha = result.alpha;
    job.beta = result.beta;
    if (r->status == CUDNN_STATUS_SUCCESS && convolution->mode == CUDNN_CONVOLUTION)
        tensors[ROLE_W] = tensor_mirrored(tensors[ROLE_W]);
    return job;
}

static cudnnStatus_t convolve(Request r, const Convolution *convolution, Operands operands, Role sought, int algorithm,
                              const void *alpha, const void *beta)
{
    ConvolutionJob job = convolution_job(&r, convolution, &operands, sought, alpha, beta);
    algorithm_check(&r, sought, algorithm);
    return request_run(&r, cpu_convolve, &job, sizeof job);
}

cudnnStatus_t cudnnConvolutionForward(cudnnHandle_t handle, const void *alpha, cudnnTensorDescriptor_t x_desc,
                                      const void *x, cudnnFilterDescriptor_t w_desc, const void *w,
                                      cudnnConvolutionDescriptor_t convolution, cudnnConvolutionFwdAlgo_t algorithm,
                                      UNUSED_WORKSPACE, const void *beta, cudnnTensorDescriptor_t y_desc, void *y)
{
    return convolve(request_on(__func__, handle), convolution, operands_of(x_desc, x, w_desc, w, y_desc, y), ROLE_Y,
                    algorithm, alpha, beta);
}

cudnnStatus_t cudnnConvolutionBackwardData(cudnnHandle_t handle, const void *alpha, cudnnFilterDescriptor_t w_desc,
                                           const void *w, cudnnTensorDescriptor_t dy_desc, const void *dy,
                                           cudnnConvolutionDescriptor_t convolution,
                                           cudnnConvolutionBwdDataAlgo_t algorithm, UNUSED_WORKSPACE, const void *beta,
                                           cudnnTensorDescriptor_t dx_desc, void *dx)
{
    return convolve(request_on(__func__, handle), convolution, operands_of(dx_desc, dx, w_desc, w, dy_desc, dy), ROLE_X,
                    algorithm, alpha, beta);
}

cudnnStatus_t cudnnConvolutionBackwardFilter(cudnnHandle_t handle, const void *alpha, cudnnTensorDescriptor_t x_desc,
                                             const void *x, cudnnTensorDescriptor_t dy_desc, const void *dy,
                                             cudnnConvolutionDescriptor_t convolution,
                                             cudnnConvolutionBwdFilterAlgo_t algorithm, UNUSED_WORKSPACE,
                                             const void *beta, cudnnFilterDescriptor_t dw_desc, void *dw)
{
    return convolve(request_on(__func__, handle), convolution, operands_of(x_desc, x, dw_desc, dw, dy_desc, dy), ROLE_W,
                    algorithm, alpha, beta);
}

cudnnStatus_t
cudnnConvolutionBiasActivationForward(cudnnHandle_t handle, const void *alpha, cudnnTensorDescriptor_t x_desc,
                                      const void *x, cudnnFilterDescriptor_t w_desc, const void *w,
                                      cudnnConvolutionDescriptor_t convolution, cudnnConvolutionFwdAlgo_t algorithm,
                                      UNUSED_WORKSPACE, const void *z_scale, cudnnTensorDescriptor_t z_desc,
                                      const void *z, cudnnTensorDescriptor_t bias_desc, const void *bias,
                                      cudnnActivationDescriptor_t activation, cudnnTensorDescriptor_t y_desc, void *y)
{
    Request r = request_on(__func__, handle);
    Operands operands = operands_of(x_desc, x, w_desc, w, y_desc, y);
    ConvolutionJob job = convolution_job(&r, convolution, &operands, ROLE_Y, alpha, &ZERO_FACTOR);
    Tensor result = job.correlation.tensors[ROLE_Y];
    job.beta = request_factor(&r, z_scale, result);
    if (job.beta != 0) {
        job.z = request_input(&r, z_desc, z);
        require_alike(&r, job.z, result);
    }
    job.bias = request_input(&r, bias_desc, bias);
    require(&r, tensor_same_shape(job.bias, tensor_per_channel(result)), "the bias needs one value for each channel");
    cudnnActivationMode_t mode = DESCRIBED(&r, activation).mode;
    job.rectifies = mode == CUDNN_ACTIVATION_RELU;
    supported(&r, job.rectifies || mode == CUDNN_ACTIVATION_IDENTITY, "only a relu or the identity can follow");
    algorithm_check(&r, ROLE_Y, algorithm);
    return request_run(&r, cpu_convolve, &job, sizeof job);
}
