/* What cuBLASLt's opaque descriptors hold. Programs may keep them on their stacks, so they own no memory. */
#pragma once
#include "libs/common/field.h"
#include "libs/cublas/shared.h"

#include <cublasLt.h>

typedef struct {
    cudaDataType type;
    cublasLtOrder_t order;
    int32_t batch;
    cublasLtBatchMode_t batch_mode;
    int64_t rows, columns, ld;
    int64_t stride;       /* In elements, or for planar matrices in their parts. */
    int64_t plane_offset; /* In bytes from the real parts to the imaginary; 0 if they are interleaved. */
} Layout;

typedef struct {
    const float *pointer; /* NULL means 1. */
    cublasLtMatmulMatrixScale_t mode;
} Scale;

typedef struct {
    cublasComputeType_t compute;
    cudaDataType scale_type, bias_type, aux_type;
    cublasLtPointerMode_t pointer_mode;
    cublasOperation_t transa, transb, transc;
    cublasFillMode_t fill;
    cublasLtEpilogue_t epilogue;
    void *bias, *aux;
    int64_t bias_stride, aux_ld, aux_stride, alpha_stride;
    Scale a_scale, b_scale, c_scale, d_scale, aux_scale, d_out_scale;
    float *d_amax, *aux_amax;
    void *emulation;
    int32_t sm_count;
    int8_t fast_accumulation;
} MatmulDesc;

typedef struct {
    cudaDataType scale_type;
    cublasLtPointerMode_t pointer_mode;
    cublasOperation_t transa, transb;
} TransformDesc;

typedef struct {
    const Field *fields;
    size_t count;
} Fields;
#define FIELDS(table) ((Fields){table, COUNT_OF(table)})

cublasStatus_t attribute_set(void *descriptor, Fields fields, unsigned attribute, const void *value, size_t size);

/* With a size of 0 it only says, in `written`, how large the attribute is. */
cublasStatus_t attribute_get(const void *descriptor, Fields fields, unsigned attribute, void *value, size_t size,
                             size_t *written);
