/* A view of memory as an array of several axes. In a layer they are images, channels, and then those of space. */
#pragma once
#include "libs/common/call.h"

#include <cudnn.h>

enum { MAX_RANK = CUDNN_DIM_MAX, MAX_SPACE = 3 };
enum { AXIS_IMAGE, AXIS_CHANNEL, AXIS_SPACE };

typedef struct {
    char *data;
    cudaDataType type;
    int rank;
    int64_t size[MAX_RANK];
    int64_t stride[MAX_RANK]; /* In elements. */
} Tensor;

/* Where a result goes: tensor = alpha * result + beta * tensor. If beta is 0, the tensor is not read. */
typedef struct {
    Tensor tensor;
    double alpha, beta;
} Output;

static inline Output into(Tensor tensor) { return (Output){tensor, 1, 0}; }

/* A number as a tensor, which lives to the end of the block. */
#define CONSTANT(value) ((Tensor){.data = (char *)&(double){value}, .type = CUDA_R_64F})

size_t tensor_count(Tensor tensor);

/* The bytes from the first element to the end of the last. No stride may be negative. */
size_t tensor_extent(Tensor tensor);

bool tensor_same_shape(Tensor a, Tensor b);

/* Whether each axis of `part` has the size of that of `whole`, or size 1. */
bool tensor_spreads_over(Tensor part, Tensor whole);

Tensor tensor_slice(Tensor tensor, int axis, int64_t first, int64_t count);

/* Runs backwards along the axes of space. */
Tensor tensor_mirrored(Tensor tensor);

/* The same shape without gaps, as NCHW or as NHWC. */
Tensor tensor_packed(Tensor tensor, bool channels_last);
bool tensor_is_packed(Tensor tensor, bool channels_last);

/* Whether it is nearer to NHWC than to NCHW. */
bool tensor_has_channels_last(Tensor tensor);

/* Adds axes of size 1 after the channels, until there are MAX_SPACE of space. */
Tensor tensor_as_volume(Tensor tensor);

/* The shape of a bias for this tensor: one element for each channel. */
Tensor tensor_per_channel(Tensor tensor);
