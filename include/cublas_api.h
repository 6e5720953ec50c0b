/* cuBLAS: dense linear algebra on matrices in column order. Programs include cublas_v2.h. */
#ifndef CUBLAS_API_H_
#define CUBLAS_API_H_
#include "cuComplex.h"
#include "driver_types.h"
#include "heddle/cublas/routines.h"
#include "heddle/cublas/types.h"
#include "library_types.h"

#include <stdint.h>

#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 1
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VER_BUILD 3
#define CUBLAS_VERSION (CUBLAS_VER_MAJOR * 10000 + CUBLAS_VER_MINOR * 100 + CUBLAS_VER_PATCH)

#define CUBLASWINAPI
#ifndef CUBLASAPI
#define CUBLASAPI
#endif

#ifdef __cplusplus
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "cuda_runtime_api.h"

extern "C" {
#endif

typedef struct cublasContext *cublasHandle_t;
typedef cudaDataType cublasDataType_t;
typedef void (*cublasLogCallback)(const char *message);

cublasStatus_t cublasCreate_v2(cublasHandle_t *handle);
cublasStatus_t cublasDestroy_v2(cublasHandle_t handle);
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void *workspace, size_t size);

cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int *version);
cublasStatus_t cublasGetProperty(libraryPropertyType type, int *value);
size_t cublasGetCudartVersion(void);
const char *cublasGetStatusName(cublasStatus_t status);
const char *cublasGetStatusString(cublasStatus_t status);

cublasStatus_t cublasLoggerConfigure(int on, int to_stdout, int to_stderr, const char *file);
cublasStatus_t cublasSetLoggerCallback(cublasLogCallback callback);
cublasStatus_t cublasGetLoggerCallback(cublasLogCallback *callback);
void cublasXerbla(const char *routine, int argument);

/* A handle's settings: cublasSetNAME(handle, value) and cublasGetNAME(handle, &value). */
#define __BLAS_SETTING(name, T)                                     \
    cublasStatus_t cublasSet##name(cublasHandle_t handle, T value); \
    cublasStatus_t cublasGet##name(cublasHandle_t handle, T *value);
__BLAS_SETTING(Stream_v2, cudaStream_t)
__BLAS_SETTING(PointerMode_v2, cublasPointerMode_t)
__BLAS_SETTING(AtomicsMode, cublasAtomicsMode_t)
__BLAS_SETTING(MathMode, cublasMath_t)
__BLAS_SETTING(SmCountTarget, int)
__BLAS_SETTING(EmulationStrategy, cublasEmulationStrategy_t)
__BLAS_SETTING(EmulationSpecialValuesSupport, cudaEmulationSpecialValuesSupport)
__BLAS_SETTING(FixedPointEmulationMantissaControl, cudaEmulationMantissaControl)
__BLAS_SETTING(FixedPointEmulationMaxMantissaBitCount, int)
__BLAS_SETTING(FixedPointEmulationMantissaBitOffset, int)
__BLAS_SETTING(FixedPointEmulationMantissaBitCountPointer, int *)

/* cublasSetVector, cublasGetMatrixAsync_64 and their kin: Set copies to the device, and Get from it. */
#define __BLAS_COPIES(way, wide, I)                                                                                 \
    cublasStatus_t cublas##way##Vector##wide(I n, I elemSize, const void *x, I incx, void *y, I incy);              \
    cublasStatus_t cublas##way##VectorAsync##wide(I n, I elemSize, const void *x, I incx, void *y, I incy,          \
                                                  cudaStream_t stream);                                             \
    cublasStatus_t cublas##way##Matrix##wide(I rows, I cols, I elemSize, const void *A, I lda, void *B, I ldb);     \
    cublasStatus_t cublas##way##MatrixAsync##wide(I rows, I cols, I elemSize, const void *A, I lda, void *B, I ldb, \
                                                  cudaStream_t stream);
__BLAS_COPIES(Set, , int)
__BLAS_COPIES(Get, , int)
__BLAS_COPIES(Set, _64, int64_t)
__BLAS_COPIES(Get, _64, int64_t)

#define __BLAS_DECLARE_V2(function, family, T, R, I, ...) \
    cublasStatus_t function(cublasHandle_t handle, __BLAS_PARAMETERS(__BLAS_V2, T, R, I, __VA_ARGS__));
#define __BLAS_ROUTINE __BLAS_DECLARE_V2
__BLAS_ROUTINES
#ifdef __cplusplus
__BLAS_NARROW(__BLAS_AS_BOTH)
#endif
#undef __BLAS_ROUTINE

#ifdef __cplusplus
}

/* cuSOLVER's type for the strategy has the same values. */
static inline cublasStatus_t cublasSetEmulationStrategy(cublasHandle_t handle, cudaEmulationStrategy_t value)
{
    return cublasSetEmulationStrategy(handle, (cublasEmulationStrategy_t)value);
}

static inline cublasStatus_t cublasGetEmulationStrategy(cublasHandle_t handle, cudaEmulationStrategy_t *value)
{
    return cublasGetEmulationStrategy(handle, (cublasEmulationStrategy_t *)value);
}

/* Before CUDA 11, a cudaDataType named the compute type. */
static inline cublasStatus_t cublasMigrateComputeType(cublasHandle_t handle, cudaDataType_t type,
                                                      cublasComputeType_t *computeType)
{
    cublasMath_t mode = CUBLAS_DEFAULT_MATH;
    cublasStatus_t status = cublasGetMathMode(handle, &mode);
    bool pedantic = (mode & 15) == CUBLAS_PEDANTIC_MATH;
    if (type == CUDA_R_32F || type == CUDA_C_32F)
        *computeType = pedantic ? CUBLAS_COMPUTE_32F_PEDANTIC : CUBLAS_COMPUTE_32F;
    else if (type == CUDA_R_64F || type == CUDA_C_64F)
        *computeType = pedantic ? CUBLAS_COMPUTE_64F_PEDANTIC : CUBLAS_COMPUTE_64F;
    else if (type == CUDA_R_16F)
        *computeType = pedantic ? CUBLAS_COMPUTE_16F_PEDANTIC : CUBLAS_COMPUTE_16F;
    else if (type == CUDA_R_32I)
        *computeType = pedantic ? CUBLAS_COMPUTE_32I_PEDANTIC : CUBLAS_COMPUTE_32I;
    else if (status == CUBLAS_STATUS_SUCCESS)
        status = CUBLAS_STATUS_NOT_SUPPORTED;
    return status;
}

#define __BLAS_WITH_DATA_TYPE(function, ...)                                                          \
    static inline cublasStatus_t function(cublasHandle_t handle,                                      \
                                          __BLAS_PARAMETERS(__BLAS_V2, void, void, int, __VA_ARGS__), \
                                          cudaDataType executionType, cublasGemmAlgo_t algo)          \
    {                                                                                                 \
        cublasComputeType_t computeType = CUBLAS_COMPUTE_32F;                                         \
        cublasStatus_t status = cublasMigrateComputeType(handle, executionType, &computeType);        \
        return status ? status : function(handle, __VA_ARGS__, computeType, algo);                    \
    }
__BLAS_WITH_DATA_TYPE(cublasGemmEx, transa, transb, m, n, k, alpha, A, Atype, lda, B, Btype, ldb, beta, C_out, Ctype,
                      ldc)
__BLAS_WITH_DATA_TYPE(cublasGemmBatchedEx, transa, transb, m, n, k, alpha, A_list, Atype, lda, B_list, Btype, ldb, beta,
                      C_out_list, Ctype, ldc, batchCount)
__BLAS_WITH_DATA_TYPE(cublasGemmStridedBatchedEx, transa, transb, m, n, k, alpha, A, Atype, lda, stridea, B, Btype, ldb,
                      strideb, beta, C_out, Ctype, ldc, stridec, batchCount)
#endif

#endif
