/* The checks that a convolution shares with the queries about it. */
#pragma once
#include "libs/cudnn/windows.h"

typedef struct cudnnConvolutionStruct {
    int rank, groups;
    Slide slides[MAX_SLIDES]; /* The filter gives their sizes. */
    cudnnConvolutionMode_t mode;
    cudnnDataType_t compute_type;
    cudnnMathType_t math;
    cudnnReorderType_t reorder;
} Convolution;

/* A scaling factor that is zero both as a float and as a double. */
#define ZERO_FACTOR   \
    ((union {         \
        float narrow; \
        double wide;  \
    }){.wide = 0})

/* The tensors in the order of Role. */
typedef struct {
    const TensorDescriptor *descriptors[ROLE_COUNT];
    const void *data[ROLE_COUNT];
} Operands;

static inline Operands operands_of(const TensorDescriptor *x_desc, const void *x, cudnnFilterDescriptor_t w_desc,
                                   const void *w, const TensorDescriptor *y_desc, const void *y)
{
    return (Operands){{x_desc, w_desc ? &w_desc->array : NULL, y_desc}, {x, w, y}};
}

/* Checks that the shapes fit together. The result has no data. */
Correlation convolution_check(Request *r, const Convolution *convolution, const Operands *operands, Role sought);

ConvolutionJob convolution_job(Request *r, const Convolution *convolution, const Operands *operands, Role sought,
                               const void *alpha, const void *beta);

/* `algorithm` is a value of the enumeration that goes with `sought`. */
void algorithm_check(Request *r, Role sought, int algorithm);
