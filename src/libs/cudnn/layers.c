/* The entry points of the layers that keep their input's shape: activation, softmax and local response. */
#include "libs/cudnn/request.h"

static Tensor input_like(Request *r, const TensorDescriptor *descriptor, const void *data, const Pass *pass)
{
    Tensor tensor = request_input(r, descriptor, data);
    require_alike(r, tensor, pass->result.tensor);
    return tensor;
}

static Pass forward(Request *r, const void *alpha, const TensorDescriptor *x_desc, const void *x, const void *beta,
                    const TensorDescriptor *y_desc, void *y)
{
    Pass pass = {.result = request_output(r, y_desc, y, alpha, beta)};
    pass.x = input_like(r, x_desc, x, &pass);
    return pass;
}

/* Without x, which softmax does not take. */
static Pass backward(Request *r, const void *alpha, const TensorDescriptor *y_desc, const void *y,
                     const TensorDescriptor *dy_desc, const void *dy, const void *beta, const TensorDescriptor *dx_desc,
                     void *dx)
{
    Pass pass = {.result = request_output(r, dx_desc, dx, alpha, beta)};
    pass.y = input_like(r, y_desc, y, &pass);
    pass.dy = input_like(r, dy_desc, dy, &pass);
    return pass;
}

/* ---- Activation ---- */

DEFINE_DESCRIPTOR(Activation, .swish_beta = 1)

cudnnStatus_t cudnnSetActivationDescriptor(cudnnActivationDescriptor_t activation, cudnnActivationMode_t mode,
                                           cudnnNanPropagation_t nan, double coefficient)
{
    Request r = request(__func__);
    if (GIVEN(&r, activation) && WITHIN(&r, mode, CUDNN_ACTIVATION_SWISH) && WITHIN(&r, nan, CUDNN_PROPAGATE_NAN))
        *activation = (Activation){mode, nan, coefficient, activation->swish_beta};
    return r.status;
}

cudnnStatus_t cudnnGetActivationDescriptor(cudnnActivationDescriptor_t activation, cudnnActivationMode_t *mode,
                                           cudnnNanPropagation_t *nan, double *coefficient)
{
    Request r = request(__func__);
    if (GIVEN(&r, activation)) {
        TELL(mode, activation->mode);
        TELL(nan, activation->nan);
        TELL(coefficient, activation->coefficient);
    }
    return r.status;
}

cudnnStatus_t cudnnSetActivationDescriptorSwishBeta(cudnnActivationDescriptor_t activation, double beta)
{
    Request r = request(__func__);
    if (GIVEN(&r, activation))
        activation->swish_beta = beta;
    return r.status;
}

cudnnStatus_t cudnnGetActivationDescriptorSwishBeta(cudnnActivationDescriptor_t activation, double *beta)
{
    Request r = request(__func__);
    if (GIVEN(&r, activation))
        TELL(beta, activation->swish_beta);
    return r.status;
}

static cudnnStatus_t activate(Request *r, const Activation *activation, Pass pass)
{
    if (!GIVEN(r, activation))
        return r->status;
    require(r, activation->mode != CUDNN_ACTIVATION_IDENTITY, "the identity serves only in a fused convolution");
    return request_run(r, cpu_activate, &(ActivationJob){pass, *activation}, sizeof(ActivationJob));
}

cudnnStatus_t cudnnActivationForward(cudnnHandle_t handle, cudnnActivationDescriptor_t activation, const void *alpha,
                                     cudnnTensorDescriptor_t x_desc, const void *x, const void *beta,
                                     cudnnTensorDescriptor_t y_desc, void *y)
{
    Request r = request_on(__func__, handle);
    return activate(&r, activation, forward(&r, alpha, x_desc, x, beta, y_desc, y));
}

cudnnStatus_t cudnnActivationBackward(cudnnHandle_t handle, cudnnActivationDescriptor_t activation, const void *alpha,
                                      cudnnTensorDescriptor_t y_desc, const void *y, cudnnTensorDescriptor_t dy_desc,
                                      const void *dy, cudnnTensorDescriptor_t x_desc, const void *x, const void *beta,
                                      cudnnTensorDescriptor_t dx_desc, void *dx)
{
    Request r = request_on(__func__, handle);
    Pass pass = backward(&r, alpha, y_desc, y, dy_desc, dy, beta, dx_desc, dx);
    pass.x = input_like(&r, x_desc, x, &pass);
    return activate(&r, activation, pass);
}

/* ---- Softmax. The fast algorithm is the accurate one. ---- */

static cudnnStatus_t softmax(Request *r, cudnnSoftmaxAlgorithm_t algorithm, cudnnSoftmaxMode_t mode, Pass pass)
{
    SoftmaxJob job = {pass, algorithm == CUDNN_SOFTMAX_LOG, mode == CUDNN_SOFTMAX_MODE_INSTANCE};
    WITHIN(r, algorithm, CUDNN_SOFTMAX_LOG);
    WITHIN(r, mode, CUDNN_SOFTMAX_MODE_CHANNEL);
    return request_run(r, cpu_softmax, &job, sizeof job);
}

cudnnStatus_t cudnnSoftmaxForward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algorithm, cudnnSoftmaxMode_t mode,
                                  const void *alpha, cudnnTensorDescriptor_t x_desc, const void *x, const void *beta,
                                  cudnnTensorDescriptor_t y_desc, void *y)
{
    Request r = request_on(__func__, handle);
    return softmax(&r, algorithm, mode, forward(&r, alpha, x_desc, x, beta, y_desc, y));
}

cudnnStatus_t cudnnSoftmaxBackward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algorithm, cudnnSoftmaxMode_t mode,
                                   const void *alpha, cudnnTensorDescriptor_t y_desc, const void *y,
                                   cudnnTensorDescriptor_t dy_desc, const void *dy, const void *beta,
                                   cudnnTensorDescriptor_t dx_desc, void *dx)
{
    Request r = request_on(__func__, handle);
    return softmax(&r, algorithm, mode, backward(&r, alpha, y_desc, y, dy_desc, dy, beta, dx_desc, dx));
}

/* ---- Local response normalisation ---- */

DEFINE_DESCRIPTOR(LRN, .window = 5, .alpha = 1e-4, .beta = 0.75, .k = 2)

cudnnStatus_t cudnnSetLRNDescriptor(cudnnLRNDescriptor_t response, unsigned window, double alpha, double beta, double k)
{
    Request r = request(__func__);
    require(&r, window >= CUDNN_LRN_MIN_N && window <= CUDNN_LRN_MAX_N, "the window must span 1 to 16 channels");
    require(&r, k >= CUDNN_LRN_MIN_K && beta >= CUDNN_LRN_MIN_BETA, "k or beta is too small");
    if (GIVEN(&r, response))
        *response = (LocalResponse){window, alpha, beta, k};
    return r.status;
}

cudnnStatus_t cudnnGetLRNDescriptor(cudnnLRNDescriptor_t response, unsigned *window, double *alpha, double *beta,
                                    double *k)
{
    Request r = request(__func__);
    if (GIVEN(&r, response)) {
        TELL(window, response->window);
        TELL(alpha, response->alpha);
        TELL(beta, response->beta);
        TELL(k, response->k);
    }
    return r.status;
}

static cudnnStatus_t respond(Request *r, cudnnLRNDescriptor_t response, cudnnLRNMode_t mode, Pass pass)
{
    LocalResponseJob job = {pass, DESCRIBED(r, response)};
    WITHIN(r, mode, CUDNN_LRN_CROSS_CHANNEL_DIM1);
    return request_run(r, cpu_local_response, &job, sizeof job);
}

cudnnStatus_t cudnnLRNCrossChannelForward(cudnnHandle_t handle, cudnnLRNDescriptor_t response, cudnnLRNMode_t mode,
                                          const void *alpha, cudnnTensorDescriptor_t x_desc, const void *x,
                                          const void *beta, cudnnTensorDescriptor_t y_desc, void *y)
{
    Request r = request_on(__func__, handle);
    return respond(&r, response, mode, forward(&r, alpha, x_desc, x, beta, y_desc, y));
}

cudnnStatus_t cudnnLRNCrossChannelBackward(cudnnHandle_t handle, cudnnLRNDescriptor_t response, cudnnLRNMode_t mode,
                                           const void *alpha, cudnnTensorDescriptor_t y_desc, const void *y,
                                           cudnnTensorDescriptor_t dy_desc, const void *dy,
                                           cudnnTensorDescriptor_t x_desc, const void *x, const void *beta,
                                           cudnnTensorDescriptor_t dx_desc, void *dx)
{
    Request r = request_on(__func__, handle);
    Pass pass = backward(&r, alpha, y_desc, y, dy_desc, dy, beta, dx_desc, dx);
    pass.x = input_like(&r, x_desc, x, &pass);
    return respond(&r, response, mode, pass);
}
