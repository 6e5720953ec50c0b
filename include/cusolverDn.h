/* Dense cuSOLVER: LAPACK's factorisations, solves, eigenvalues and singular values, on column-major device arrays. */
#ifndef CUSOLVERDN_H_
#define CUSOLVERDN_H_

#include "cuComplex.h"
#include "cublas_v2.h"
#include "cusolver_common.h"

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Handles and parameters ---- */

typedef struct cusolverDnContext *cusolverDnHandle_t;
typedef struct cusolverDnParams *cusolverDnParams_t;
typedef struct syevjInfo *syevjInfo_t;
typedef struct gesvdjInfo *gesvdjInfo_t;

typedef enum { CUSOLVERDN_GETRF, CUSOLVERDN_POTRF, CUSOLVERDN_SYEVBATCHED } cusolverDnFunction_t;

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *handle);
cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle);
cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream);
cusolverStatus_t cusolverDnGetStream(cusolverDnHandle_t handle, cudaStream_t *stream);
cusolverStatus_t cusolverDnSetDeterministicMode(cusolverDnHandle_t handle, cusolverDeterministicMode_t mode);
cusolverStatus_t cusolverDnGetDeterministicMode(cusolverDnHandle_t handle, cusolverDeterministicMode_t *mode);
cusolverStatus_t cusolverDnSetMathMode(cusolverDnHandle_t handle, cusolverMathMode_t mode);
cusolverStatus_t cusolverDnGetMathMode(cusolverDnHandle_t handle, cusolverMathMode_t *mode);
cusolverStatus_t cusolverDnSetEmulationStrategy(cusolverDnHandle_t handle, cudaEmulationStrategy_t strategy);
cusolverStatus_t cusolverDnGetEmulationStrategy(cusolverDnHandle_t handle, cudaEmulationStrategy_t *strategy);

cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t *params);
cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t params);
cusolverStatus_t cusolverDnSetAdvOptions(cusolverDnParams_t params, cusolverDnFunction_t function,
                                         cusolverAlgMode_t algo);

cusolverStatus_t cusolverDnCreateSyevjInfo(syevjInfo_t *info);
cusolverStatus_t cusolverDnDestroySyevjInfo(syevjInfo_t info);
cusolverStatus_t cusolverDnXsyevjSetTolerance(syevjInfo_t info, double tolerance);
cusolverStatus_t cusolverDnXsyevjSetMaxSweeps(syevjInfo_t info, int sweeps);
cusolverStatus_t cusolverDnXsyevjSetSortEig(syevjInfo_t info, int sort);
cusolverStatus_t cusolverDnXsyevjGetResidual(cusolverDnHandle_t handle, syevjInfo_t info, double *residual);
cusolverStatus_t cusolverDnXsyevjGetSweeps(cusolverDnHandle_t handle, syevjInfo_t info, int *sweeps);

cusolverStatus_t cusolverDnCreateGesvdjInfo(gesvdjInfo_t *info);
cusolverStatus_t cusolverDnDestroyGesvdjInfo(gesvdjInfo_t info);
cusolverStatus_t cusolverDnXgesvdjSetTolerance(gesvdjInfo_t info, double tolerance);
cusolverStatus_t cusolverDnXgesvdjSetMaxSweeps(gesvdjInfo_t info, int sweeps);
cusolverStatus_t cusolverDnXgesvdjSetSortEig(gesvdjInfo_t info, int sort);
cusolverStatus_t cusolverDnXgesvdjGetResidual(cusolverDnHandle_t handle, gesvdjInfo_t info, double *residual);
cusolverStatus_t cusolverDnXgesvdjGetSweeps(cusolverDnHandle_t handle, gesvdjInfo_t info, int *sweeps);

/* ---- Routines in S, D, C and Z ---- */

#define __HEDDLE_FOR_EACH_PRECISION "typed.h"
#include "heddle/cusolver/precisions.h"

/* ---- Routines with 64-bit sizes. Each macro holds the parameters that a routine shares with its query ---- */

#define __HEDDLE_SIZES size_t *deviceBytes, size_t *hostBytes
#define __HEDDLE_BUFFERS void *deviceBuffer, size_t deviceBytes, void *hostBuffer, size_t hostBytes

#define __HEDDLE_XPOTRF(CONST)                                                                                   \
    cusolverDnParams_t params, cublasFillMode_t uplo, int64_t n, cudaDataType typeA, CONST void *A, int64_t lda, \
        cudaDataType computeType
cusolverStatus_t cusolverDnXpotrf_bufferSize(cusolverDnHandle_t handle, __HEDDLE_XPOTRF(const), __HEDDLE_SIZES);
cusolverStatus_t cusolverDnXpotrf(cusolverDnHandle_t handle, __HEDDLE_XPOTRF(), __HEDDLE_BUFFERS, int *info);

#define __HEDDLE_XPOTRS                                                                                           \
    cusolverDnParams_t params, cublasFillMode_t uplo, int64_t n, int64_t nrhs, cudaDataType typeA, const void *A, \
        int64_t lda, cudaDataType typeB, void *B, int64_t ldb
cusolverStatus_t cusolverDnXpotrs(cusolverDnHandle_t handle, __HEDDLE_XPOTRS, int *info);

#define __HEDDLE_XTRTRI(CONST) \
    cublasFillMode_t uplo, cublasDiagType_t diag, int64_t n, cudaDataType typeA, void *A, int64_t lda
cusolverStatus_t cusolverDnXtrtri_bufferSize(cusolverDnHandle_t handle, __HEDDLE_XTRTRI(const), __HEDDLE_SIZES);
cusolverStatus_t cusolverDnXtrtri(cusolverDnHandle_t handle, __HEDDLE_XTRTRI(), __HEDDLE_BUFFERS, int *info);

#define __HEDDLE_XGETRF(CONST) \
    cusolverDnParams_t params, int64_t m, int64_t n, cudaDataType typeA, CONST void *A, int64_t lda
cusolverStatus_t cusolverDnXgetrf_bufferSize(cusolverDnHandle_t handle, __HEDDLE_XGETRF(const),
                                             cudaDataType computeType, __HEDDLE_SIZES);
cusolverStatus_t cusolverDnXgetrf(cusolverDnHandle_t handle, __HEDDLE_XGETRF(), int64_t *ipiv, cudaDataType computeType,
                                  __HEDDLE_BUFFERS, int *info);

#define __HEDDLE_XGETRS                                                                                             \
    cusolverDnParams_t params, cublasOperation_t trans, int64_t n, int64_t nrhs, cudaDataType typeA, const void *A, \
        int64_t lda, const int64_t *ipiv, cudaDataType typeB, void *B, int64_t ldb
cusolverStatus_t cusolverDnXgetrs(cusolverDnHandle_t handle, __HEDDLE_XGETRS, int *info);

#define __HEDDLE_XSYTRS(CONST)                                                                      \
    cublasFillMode_t uplo, int64_t n, int64_t nrhs, cudaDataType typeA, const void *A, int64_t lda, \
        const int64_t *ipiv, cudaDataType typeB, void *B, int64_t ldb
cusolverStatus_t cusolverDnXsytrs_bufferSize(cusolverDnHandle_t handle, __HEDDLE_XSYTRS(const), __HEDDLE_SIZES);
cusolverStatus_t cusolverDnXsytrs(cusolverDnHandle_t handle, __HEDDLE_XSYTRS(), __HEDDLE_BUFFERS, int *info);

#define __HEDDLE_XGEQRF(CONST)                                                                       \
    cusolverDnParams_t params, int64_t m, int64_t n, cudaDataType typeA, CONST void *A, int64_t lda, \
        cudaDataType typeTau, CONST void *tau, cudaDataType computeType
cusolverStatus_t cusolverDnXgeqrf_bufferSize(cusolverDnHandle_t handle, __HEDDLE_XGEQRF(const), __HEDDLE_SIZES);
cusolverStatus_t cusolverDnXgeqrf(cusolverDnHandle_t handle, __HEDDLE_XGEQRF(), __HEDDLE_BUFFERS, int *info);

#define __HEDDLE_XLARFT                                                                                            \
    cusolverDnParams_t params, cusolverDirectMode_t direct, cusolverStorevMode_t storev, int64_t n, int64_t k,     \
        cudaDataType typeV, const void *V, int64_t ldv, cudaDataType typeTau, const void *tau, cudaDataType typeT, \
        void *factor, int64_t ldt, cudaDataType computeType
cusolverStatus_t cusolverDnXlarft_bufferSize(cusolverDnHandle_t handle, __HEDDLE_XLARFT, __HEDDLE_SIZES);
cusolverStatus_t cusolverDnXlarft(cusolverDnHandle_t handle, __HEDDLE_XLARFT, __HEDDLE_BUFFERS);

#define __HEDDLE_XSYEVD(CONST)                                                                               \
    cusolverDnParams_t params, cusolverEigMode_t jobz, cublasFillMode_t uplo, int64_t n, cudaDataType typeA, \
        CONST void *A, int64_t lda, cudaDataType typeW, CONST void *W, cudaDataType computeType
cusolverStatus_t cusolverDnXsyevd_bufferSize(cusolverDnHandle_t handle, __HEDDLE_XSYEVD(const), __HEDDLE_SIZES);
cusolverStatus_t cusolverDnXsyevd(cusolverDnHandle_t handle, __HEDDLE_XSYEVD(), __HEDDLE_BUFFERS, int *info);
cusolverStatus_t cusolverDnXsyevBatched_bufferSize(cusolverDnHandle_t handle, __HEDDLE_XSYEVD(const), __HEDDLE_SIZES,
                                                   int64_t batch);
cusolverStatus_t cusolverDnXsyevBatched(cusolverDnHandle_t handle, __HEDDLE_XSYEVD(), __HEDDLE_BUFFERS, int *info,
                                        int64_t batch);

#define __HEDDLE_XSYEVDX(CONST)                                                                                     \
    cusolverDnParams_t params, cusolverEigMode_t jobz, cusolverEigRange_t range, cublasFillMode_t uplo, int64_t n,  \
        cudaDataType typeA, CONST void *A, int64_t lda, void *vl, void *vu, int64_t il, int64_t iu, int64_t *found, \
        cudaDataType typeW, CONST void *W, cudaDataType computeType
cusolverStatus_t cusolverDnXsyevdx_bufferSize(cusolverDnHandle_t handle, __HEDDLE_XSYEVDX(const), __HEDDLE_SIZES);
cusolverStatus_t cusolverDnXsyevdx(cusolverDnHandle_t handle, __HEDDLE_XSYEVDX(), __HEDDLE_BUFFERS, int *info);

#define __HEDDLE_XGEEV(CONST)                                                                                   \
    cusolverDnParams_t params, cusolverEigMode_t jobvl, cusolverEigMode_t jobvr, int64_t n, cudaDataType typeA, \
        CONST void *A, int64_t lda, cudaDataType typeW, CONST void *W, cudaDataType typeVL, CONST void *VL,     \
        int64_t ldvl, cudaDataType typeVR, CONST void *VR, int64_t ldvr, cudaDataType computeType
cusolverStatus_t cusolverDnXgeev_bufferSize(cusolverDnHandle_t handle, __HEDDLE_XGEEV(const), __HEDDLE_SIZES);
cusolverStatus_t cusolverDnXgeev(cusolverDnHandle_t handle, __HEDDLE_XGEEV(), __HEDDLE_BUFFERS, int *info);

#define __HEDDLE_XGESVD(CONST)                                                                                         \
    cusolverDnParams_t params, signed char jobu, signed char jobvt, int64_t m, int64_t n, cudaDataType typeA,          \
        CONST void *A, int64_t lda, cudaDataType typeS, CONST void *S, cudaDataType typeU, CONST void *U, int64_t ldu, \
        cudaDataType typeV, CONST void *V, int64_t ldv, cudaDataType computeType
cusolverStatus_t cusolverDnXgesvd_bufferSize(cusolverDnHandle_t handle, __HEDDLE_XGESVD(const), __HEDDLE_SIZES);
cusolverStatus_t cusolverDnXgesvd(cusolverDnHandle_t handle, __HEDDLE_XGESVD(), __HEDDLE_BUFFERS, int *info);

#define __HEDDLE_XGESVDP(CONST)                                                                                        \
    cusolverDnParams_t params, cusolverEigMode_t jobz, int econ, int64_t m, int64_t n, cudaDataType typeA,             \
        CONST void *A, int64_t lda, cudaDataType typeS, CONST void *S, cudaDataType typeU, CONST void *U, int64_t ldu, \
        cudaDataType typeV, CONST void *V, int64_t ldv, cudaDataType computeType
cusolverStatus_t cusolverDnXgesvdp_bufferSize(cusolverDnHandle_t handle, __HEDDLE_XGESVDP(const), __HEDDLE_SIZES);
cusolverStatus_t cusolverDnXgesvdp(cusolverDnHandle_t handle, __HEDDLE_XGESVDP(), __HEDDLE_BUFFERS, int *info,
                                   double *perturbation);

#define __HEDDLE_XGESVDR(CONST)                                                                                \
    cusolverDnParams_t params, signed char jobu, signed char jobv, int64_t m, int64_t n, int64_t k, int64_t p, \
        int64_t niters, cudaDataType typeA, CONST void *A, int64_t lda, cudaDataType typeS, CONST void *S,     \
        cudaDataType typeU, CONST void *U, int64_t ldu, cudaDataType typeV, CONST void *V, int64_t ldv,        \
        cudaDataType computeType
cusolverStatus_t cusolverDnXgesvdr_bufferSize(cusolverDnHandle_t handle, __HEDDLE_XGESVDR(const), __HEDDLE_SIZES);
cusolverStatus_t cusolverDnXgesvdr(cusolverDnHandle_t handle, __HEDDLE_XGESVDR(), __HEDDLE_BUFFERS, int *info);

/* ---- Linear systems and least squares, by iterative refinement ---- */

typedef struct cusolverDnIRSParams *cusolverDnIRSParams_t;
typedef struct cusolverDnIRSInfos *cusolverDnIRSInfos_t;

/* The first letter is the precision of the data, and the second the lowest that the solver may use. */
// clang-format off
#define __HEDDLE_SOLVER_MIXED_PRECISIONS(X) \
    X(SS, float, CUDA_R_32F) X(SH, float, CUDA_R_32F) X(SB, float, CUDA_R_32F) X(SX, float, CUDA_R_32F) \
    X(DD, double, CUDA_R_64F) X(DS, double, CUDA_R_64F) X(DH, double, CUDA_R_64F) X(DB, double, CUDA_R_64F) \
    X(DX, double, CUDA_R_64F) X(CC, cuComplex, CUDA_C_32F) X(CK, cuComplex, CUDA_C_32F) \
    X(CE, cuComplex, CUDA_C_32F) X(CY, cuComplex, CUDA_C_32F) X(ZZ, cuDoubleComplex, CUDA_C_64F) \
    X(ZC, cuDoubleComplex, CUDA_C_64F) X(ZK, cuDoubleComplex, CUDA_C_64F) X(ZE, cuDoubleComplex, CUDA_C_64F) \
    X(ZY, cuDoubleComplex, CUDA_C_64F)
// clang-format on
#define __HEDDLE_SOLVER_GESV(T) \
    cusolverDnHandle_t handle, int n, int nrhs, T *A, int lda, int *ipiv, T *B, int ldb, T *X, int ldx, void *work
#define __HEDDLE_SOLVER_GELS(T) \
    cusolverDnHandle_t handle, int m, int n, int nrhs, T *A, int lda, T *B, int ldb, T *X, int ldx, void *work
#define __HEDDLE_SOLVER_MIXED(P, T, type)                                                                    \
    cusolverStatus_t cusolverDn##P##gesv_bufferSize(__HEDDLE_SOLVER_GESV(T), size_t *bytes);                 \
    cusolverStatus_t cusolverDn##P##gels_bufferSize(__HEDDLE_SOLVER_GELS(T), size_t *bytes);                 \
    cusolverStatus_t cusolverDn##P##gesv(__HEDDLE_SOLVER_GESV(T), size_t bytes, int *iterations, int *info); \
    cusolverStatus_t cusolverDn##P##gels(__HEDDLE_SOLVER_GELS(T), size_t bytes, int *iterations, int *info);
__HEDDLE_SOLVER_MIXED_PRECISIONS(__HEDDLE_SOLVER_MIXED)

cusolverStatus_t cusolverDnIRSXgesv_bufferSize(cusolverDnHandle_t handle, cusolverDnIRSParams_t params, int n, int nrhs,
                                               size_t *bytes);
cusolverStatus_t cusolverDnIRSXgels_bufferSize(cusolverDnHandle_t handle, cusolverDnIRSParams_t params, int m, int n,
                                               int nrhs, size_t *bytes);
cusolverStatus_t cusolverDnIRSXgesv(cusolverDnHandle_t handle, cusolverDnIRSParams_t params, cusolverDnIRSInfos_t infos,
                                    int n, int nrhs, void *A, int lda, void *B, int ldb, void *X, int ldx, void *work,
                                    size_t bytes, int *iterations, int *info);
cusolverStatus_t cusolverDnIRSXgels(cusolverDnHandle_t handle, cusolverDnIRSParams_t params, cusolverDnIRSInfos_t infos,
                                    int m, int n, int nrhs, void *A, int lda, void *B, int ldb, void *X, int ldx,
                                    void *work, size_t bytes, int *iterations, int *info);

cusolverStatus_t cusolverDnIRSParamsCreate(cusolverDnIRSParams_t *params);
cusolverStatus_t cusolverDnIRSParamsDestroy(cusolverDnIRSParams_t params);
cusolverStatus_t cusolverDnIRSParamsSetRefinementSolver(cusolverDnIRSParams_t params, cusolverIRSRefinement_t solver);
cusolverStatus_t cusolverDnIRSParamsSetSolverMainPrecision(cusolverDnIRSParams_t params, cusolverPrecType_t data);
cusolverStatus_t cusolverDnIRSParamsSetSolverLowestPrecision(cusolverDnIRSParams_t params, cusolverPrecType_t lowest);
cusolverStatus_t cusolverDnIRSParamsSetSolverPrecisions(cusolverDnIRSParams_t params, cusolverPrecType_t data,
                                                        cusolverPrecType_t lowest);
cusolverStatus_t cusolverDnIRSParamsSetTol(cusolverDnIRSParams_t params, double tolerance);
cusolverStatus_t cusolverDnIRSParamsSetTolInner(cusolverDnIRSParams_t params, double tolerance);
cusolverStatus_t cusolverDnIRSParamsSetMaxIters(cusolverDnIRSParams_t params, int count);
cusolverStatus_t cusolverDnIRSParamsSetMaxItersInner(cusolverDnIRSParams_t params, int count);
cusolverStatus_t cusolverDnIRSParamsGetMaxIters(cusolverDnIRSParams_t params, int *count);
cusolverStatus_t cusolverDnIRSParamsEnableFallback(cusolverDnIRSParams_t params);
cusolverStatus_t cusolverDnIRSParamsDisableFallback(cusolverDnIRSParams_t params);

cusolverStatus_t cusolverDnIRSInfosCreate(cusolverDnIRSInfos_t *infos);
cusolverStatus_t cusolverDnIRSInfosDestroy(cusolverDnIRSInfos_t infos);
cusolverStatus_t cusolverDnIRSInfosGetNiters(cusolverDnIRSInfos_t infos, int *count);
cusolverStatus_t cusolverDnIRSInfosGetOuterNiters(cusolverDnIRSInfos_t infos, int *count);
cusolverStatus_t cusolverDnIRSInfosGetMaxIters(cusolverDnIRSInfos_t infos, int *count);
cusolverStatus_t cusolverDnIRSInfosRequestResidual(cusolverDnIRSInfos_t infos);
cusolverStatus_t cusolverDnIRSInfosGetResidualHistory(cusolverDnIRSInfos_t infos, void **history);

/* ---- Logging ---- */

typedef void (*cusolverDnLoggerCallback_t)(int level, const char *function, const char *message);

cusolverStatus_t cusolverDnLoggerSetCallback(cusolverDnLoggerCallback_t callback);
cusolverStatus_t cusolverDnLoggerSetFile(FILE *file);
cusolverStatus_t cusolverDnLoggerOpenFile(const char *path);
cusolverStatus_t cusolverDnLoggerSetLevel(int level);
cusolverStatus_t cusolverDnLoggerSetMask(int mask);
cusolverStatus_t cusolverDnLoggerForceDisable(void);

#ifdef __cplusplus
}
#endif
#endif
