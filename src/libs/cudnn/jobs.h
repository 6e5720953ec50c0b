/* What a checked call asks for, by value, and the functions that do it on the CPU device.
 *
 * A layer maps x to y. Its backward pass is given dy, the gradient of the loss with respect to y, and finds dx. A
 * tensor that the caller may leave out has no data then. */
#pragma once
#include "libs/cudnn/tensor.h"

/* ---- Arithmetic ---- */

/* result = x, which is repeated along its axes of size 1; or `value` everywhere if there is no x. */
typedef struct {
    Output result;
    Tensor x;
    double value;
} CopyJob;
void cpu_copy(const void *job);

typedef struct cudnnOpTensorStruct {
    cudnnOpTensorOp_t kind;
    cudnnDataType_t compute_type;
    cudnnNanPropagation_t nan;
} Operator;

/* result = operator(a_scale * a, b_scale * b). */
typedef struct {
    Operator op;
    Output result;
    Tensor a, b;
    double a_scale, b_scale;
} OperatorJob;
void cpu_operate(const void *job);

typedef struct cudnnReduceTensorStruct {
    cudnnReduceTensorOp_t kind;
    cudnnDataType_t compute_type;
    cudnnNanPropagation_t nan;
    cudnnReduceTensorIndices_t indices;
    cudnnIndicesType_t indices_type;
} Reducer;

/* Reduces x along the axes that have size 1 in the result. An index counts along those axes alone. */
typedef struct {
    Reducer reducer;
    Output result;
    Tensor x, indices;
} ReduceJob;
void cpu_reduce(const void *job);

/* ---- Layers. One job serves both passes: the result is dx if there is a dy, and y otherwise. ---- */

typedef struct {
    Output result;
    Tensor x, y, dy;
} Pass;

typedef struct cudnnActivationStruct {
    cudnnActivationMode_t mode;
    cudnnNanPropagation_t nan;
    double coefficient, swish_beta;
} Activation;

typedef struct {
    Pass pass;
    Activation activation;
} ActivationJob;
void cpu_activate(const void *job);

typedef struct {
    Pass pass;
    bool logarithm, per_image;
} SoftmaxJob;
void cpu_softmax(const void *job);

/* How a window slides along one axis of space. */
typedef struct {
    int size, padding, stride, dilation;
} Slide;

/* The slide along an axis of space of tensor_as_volume. */
static inline Slide slide_in_volume(const Slide *slides, int rank, int axis)
{
    return axis < MAX_SPACE - rank ? (Slide){1, 0, 1, 1} : slides[axis - (MAX_SPACE - rank)];
}

typedef struct cudnnPoolingStruct {
    cudnnPoolingMode_t mode;
    cudnnNanPropagation_t nan;
    int rank;
    Slide slides[MAX_RANK - AXIS_SPACE];
} Pooling;

static inline bool pooling_is_max(const Pooling *pooling)
{
    return pooling->mode == CUDNN_POOLING_MAX || pooling->mode == CUDNN_POOLING_MAX_DETERMINISTIC;
}

typedef struct {
    Pass pass;
    Pooling pooling;
} PoolingJob;
void cpu_pool(const void *job);

typedef struct cudnnLRNStruct {
    unsigned window;
    double alpha, beta, k;
} LocalResponse;

typedef struct {
    Pass pass;
    LocalResponse response;
} LocalResponseJob;
void cpu_local_response(const void *job);

/* In device memory, so that each launch of a graph draws a new mask. */
typedef struct {
    uint64_t seed, drawn;
} DropoutState;

/* result = x * mask / (1 - probability). With a state, this first draws the mask: a byte for each element. */
typedef struct {
    Tensor result, x, mask;
    DropoutState *state;
    double probability;
} DropoutJob;
void cpu_drop_out(const void *job);

typedef struct {
    DropoutState *state;
    uint64_t seed;
} SeedJob;
void cpu_seed_dropout(const void *job);

/* ---- Batch normalisation. The statistics are taken along the axes that have size 1 in `scale`. ---- */

/* y = relu(scale * normalised x + bias + z), where z and the relu are optional. */
typedef struct {
    Output y;
    Tensor x, z, scale, bias;
    Tensor mean, variance; /* Read for inference; in training, they move towards the batch's by `momentum`. */
    Tensor saved_mean, saved_inverse_deviation;
    double epsilon, momentum;
    bool training, rectifies;
} NormJob;
void cpu_normalize(const void *job);

/* There is a y if the forward pass had the relu. */
typedef struct {
    Output dx, dscale, dbias;
    Tensor x, y, dy, dz, scale, saved_mean, saved_inverse_deviation;
    double epsilon;
} NormGradientJob;
void cpu_normalize_backward(const void *job);

/* ---- Convolution ---- */

/* A convolution relates three tensors, and finds one (or the gradient that has its shape) from the other two. The axes
 * of w are y's channels, x's channels within a group, and space. */
typedef enum { ROLE_X, ROLE_W, ROLE_Y, ROLE_COUNT } Role;

typedef struct {
    Tensor tensors[ROLE_COUNT];
    Role sought;
    int groups;
    Slide slides[MAX_SPACE];
} Correlation;

typedef struct {
    Correlation correlation;
    double alpha, beta;
    /* With a bias: y = activation(alpha * result + beta * z + bias). */
    Tensor z, bias;
    bool rectifies;
} ConvolutionJob;
void cpu_convolve(const void *job);
