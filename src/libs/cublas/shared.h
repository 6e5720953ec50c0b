/* What cuBLAS and cuBLASLt have in common. */
#pragma once
#include "libs/common/matrix.h"

#include <cublas_api.h>

const char *status_name(cublasStatus_t status);
const char *status_text(cublasStatus_t status);
cublasStatus_t status_of(CUresult result);

/* Returns `status`, and says why under HEDDLE_LOG=api. */
cublasStatus_t refuse(const char *function, cublasStatus_t status, const char *reason);

cublasStatus_t version_property(libraryPropertyType type, int *value);

/* The real type that a compute type stands for, or NO_TYPE. Its cheaper and emulated forms are computed in full. */
#define NO_TYPE ((cudaDataType) - 1)
cudaDataType compute_base(cublasComputeType_t compute);

/* Whether it lets floats be rounded to TF32, which is as exact as the other narrow types that it may name. */
static inline bool allows_tf32(cublasComputeType_t compute)
{
    return compute == CUBLAS_COMPUTE_32F_FAST_TF32 || compute == CUBLAS_COMPUTE_32F_FAST_16F ||
           compute == CUBLAS_COMPUTE_32F_FAST_16BF;
}

/* Whether cuBLAS multiplies two matrices of type `input` into one of type `output` in this base type. */
bool product_exists(cudaDataType base, cudaDataType input, cudaDataType output);

/* The type of alpha and beta in such a product. */
cudaDataType product_scalar_type(cudaDataType base, cudaDataType output);

static inline bool is_operation(cublasOperation_t operation) { return (unsigned)operation <= CUBLAS_OP_C; }

static inline Matrix matrix_under(cublasOperation_t operation, Matrix a)
{
    a.conjugate = operation == CUBLAS_OP_C;
    return operation == CUBLAS_OP_N ? a : matrix_transposed(a);
}
