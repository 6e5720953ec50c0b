/* cuBLAS's legacy API: no handle, scalars by value, modes as BLAS's letters, and errors through cublasGetError. */
#ifndef CUBLAS_H_
#define CUBLAS_H_
#ifdef CUBLAS_V2_H_
#error "cublas.h and cublas_v2.h give the same names to different functions: include only one"
#endif
#include "cublas_api.h"
#include "cuda_runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

#define cublasStatus cublasStatus_t

cublasStatus_t cublasInit(void);
cublasStatus_t cublasShutdown(void);
cublasStatus_t cublasGetError(void);
cublasStatus_t cublasGetVersion(int *version);
cublasStatus_t cublasAlloc(int n, int elemSize, void **pointer);
cublasStatus_t cublasFree(void *pointer);
cublasStatus_t cublasSetKernelStream(cudaStream_t stream);

#define __BLAS_RETURNS_result(T, R) T
#define __BLAS_RETURNS_real_result(T, R) R
#define __BLAS_RETURNS_index_result(T, R) int

#define __BLAS_LEGACY_ACTION(name, family, T, R, ...) \
    void cublas##name(__BLAS_PARAMETERS(__BLAS_LEGACY, T, R, int, __VA_ARGS__))
#define __BLAS_LEGACY_REDUCTION(name, family, T, R, last, ...) \
    __BLAS_RETURNS_##last(T, R) cublas##name(__BLAS_PARAMETERS(__BLAS_LEGACY, T, R, int, __VA_ARGS__))
#define __BLAS_LEGACY_ROUTINES(X) __BLAS_REAL_ROTATIONS(X) __BLAS_LEVEL1(X) __BLAS_LEVEL2(X) __BLAS_LEVEL3(X)
#define __BLAS_LEGACY_TRMM(X) __BLAS_SDCZ(X, trmm, , side, uplo, transa, diag, m, n, alpha, A, lda, B_out, ldb)
#define __BLAS_LEGACY_ROTG(X) __BLAS_CZ(X, rotg, , A_out, beta, real_C_out, x_out)

#define __BLAS_DECLARE(...) __BLAS_LEGACY_ACTION(__VA_ARGS__);
#define __BLAS_DECLARE_REDUCTION(...) __BLAS_LEGACY_REDUCTION(__VA_ARGS__);
__BLAS_REDUCTIONS(__BLAS_DECLARE_REDUCTION)
__BLAS_LEGACY_ROUTINES(__BLAS_DECLARE)
__BLAS_LEGACY_TRMM(__BLAS_DECLARE)
__BLAS_LEGACY_ROTG(__BLAS_DECLARE)

#ifdef __cplusplus
}
#endif
#endif
