/* Matrix products as kernels, for any types, shapes, steps and alignment. Link heddle_gemm. */
#pragma once
#include "libs/common/matrix.h"
#include "libs/gemm/epilogue.h"

/* A batch of matrices in device memory. Steps may be 0 or negative. */
typedef struct {
    Matrix first;
    int64_t stride;        /* In elements, from each member to the next. */
    void *const *pointers; /* Or NULL. In device memory; member i then begins first.data bytes after pointers[i]. */
} Matrices;

/* d = alpha a b + beta c for each member of a batch, where a is m by k, and c may be d. A matrix whose factor is 0 does
 * not count, even if it holds NaNs. What follows `d` may be left zero. */
typedef struct {
    int64_t m, n, k, batch;
    cudaDataType precision; /* Of the sums: one of the four. Those of int8 are exact if it is CUDA_R_64F. */
    Scalar alpha, beta;
    Matrices a, b, c, d;
    bool tf32;              /* Floats may be rounded to TF32. */
    bool fast_accumulation; /* Sums of FP8 may stay in the tensor cores' narrower format. */
    bool sparse; /* a is in the blocks of product.h. Its steps count bytes, and row_step is from block to block. */
    Epilogue epilogue;
    void *workspace; /* Temporaries lie here if they fit. */
    size_t workspace_size;
} GpuGemm;

/* Queues the product in the current context. It never waits, and can be captured. A sparse product is "not
 * supported", with nothing queued, unless the device has a kernel for it. */
CUresult gpu_gemm(const GpuGemm *gemm, CUstream stream);

/* The same with no b: a is m by n, and stands for the product. It may be d. */
CUresult gpu_gemm_finish(const GpuGemm *gemm, CUstream stream);
