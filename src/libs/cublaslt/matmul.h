/* cublasLtMatmul, between its checks (matmul.c) and its executors (cpu_matmul.c, gpu.c):
 *
 *     d = d_scale activation(alpha a_scale b_scale op(a) op(b) + beta c_scale c + bias) */
#pragma once
#include "libs/cublaslt/layout.h"

/* An epilogue is a set of these bits. */
enum {
    RELU = CUBLASLT_EPILOGUE_RELU,
    GELU = CUBLASLT_EPILOGUE_GELU,
    BIAS = CUBLASLT_EPILOGUE_BIAS,
    AUX =
        CUBLASLT_EPILOGUE_GELU_AUX & ~GELU, /* The input of GELU, or a bit for each input of ReLU that was positive. */
    DRELU = CUBLASLT_EPILOGUE_DRELU & ~AUX,
    DGELU = CUBLASLT_EPILOGUE_DGELU & ~AUX,
    SUM_D = CUBLASLT_EPILOGUE_DGELU_BGRAD & ~CUBLASLT_EPILOGUE_DGELU, /* These three write the bias. */
    SUM_A = CUBLASLT_EPILOGUE_BGRADA,
    SUM_B = CUBLASLT_EPILOGUE_BGRADB,
};

typedef struct {
    MatmulDesc desc; /* With its default types filled in. */
    int64_t m, n, k;
    cudaDataType precision;
    Operand a, b, c, d;
    Scalar alpha, beta;
    const void *alphas, *betas; /* A factor for each row; the scalar is then 1. */
} Matmul;

/* A scale's pointer if it has this mode, and else NULL. */
static inline const float *scalar_scale(Scale scale) { return scale.mode ? NULL : scale.pointer; }
static inline const float *vector_scale(Scale scale) { return scale.mode ? scale.pointer : NULL; }

bool matmul_exists(cublasComputeType_t compute, cudaDataType scale, cudaDataType a, cudaDataType b, cudaDataType c,
                   cudaDataType d);

/* Checks all that the descriptors say, and fills in all but the data and the factors. */
cublasStatus_t matmul_describe(Matmul *matmul, cublasLtHandle_t handle, cublasLtMatmulDesc_t desc,
                               cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c,
                               cublasLtMatrixLayout_t d);

void cpu_matmul(const void *matmul);
CUresult gpu_matmul(const Matmul *matmul, void *workspace, size_t workspace_size, CUstream stream);
