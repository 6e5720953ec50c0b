/* Sparse cuSOLVER: direct solves, least squares, eigenvalues and orderings of CSR matrices. Heddle has none of them.
 * They are declared so that programs build; each returns CUSOLVER_STATUS_NOT_SUPPORTED, or on a GPU goes to NVIDIA's
 * library. A name that ends in Host takes arrays in host memory. */
#ifndef CUSOLVERSP_H_
#define CUSOLVERSP_H_

#include "cublas_v2.h"
#include "cusolver_common.h"
#include "cusparse.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cusolverSpContext *cusolverSpHandle_t;
typedef struct csrqrInfo *csrqrInfo_t;

cusolverStatus_t cusolverSpCreate(cusolverSpHandle_t *handle);
cusolverStatus_t cusolverSpDestroy(cusolverSpHandle_t handle);
cusolverStatus_t cusolverSpSetStream(cusolverSpHandle_t handle, cudaStream_t stream);
cusolverStatus_t cusolverSpGetStream(cusolverSpHandle_t handle, cudaStream_t *stream);

cusolverStatus_t cusolverSpCreateCsrqrInfo(csrqrInfo_t *info);
cusolverStatus_t cusolverSpDestroyCsrqrInfo(csrqrInfo_t info);

/* What follows a matrix's sizes in a call, without and with its values. */
#define __HEDDLE_SP_PATTERN int nnz, const cusparseMatDescr_t descr, const int *rowStarts, const int *columns
#define __HEDDLE_SP_MATRIX(T) \
    int nnz, const cusparseMatDescr_t descr, const T *values, const int *rowStarts, const int *columns

/* ---- Routines that need only the pattern ---- */

cusolverStatus_t cusolverSpXcsrissymHost(cusolverSpHandle_t handle, int m, int nnz, const cusparseMatDescr_t descr,
                                         const int *rowStarts, const int *rowEnds, const int *columns, int *symmetric);
cusolverStatus_t cusolverSpXcsrsymrcmHost(cusolverSpHandle_t handle, int n, __HEDDLE_SP_PATTERN, int *order);
cusolverStatus_t cusolverSpXcsrsymmdqHost(cusolverSpHandle_t handle, int n, __HEDDLE_SP_PATTERN, int *order);
cusolverStatus_t cusolverSpXcsrsymamdHost(cusolverSpHandle_t handle, int n, __HEDDLE_SP_PATTERN, int *order);
cusolverStatus_t cusolverSpXcsrmetisndHost(cusolverSpHandle_t handle, int n, __HEDDLE_SP_PATTERN,
                                           const int64_t *options, int *order);
cusolverStatus_t cusolverSpXcsrperm_bufferSizeHost(cusolverSpHandle_t handle, int m, int n, __HEDDLE_SP_PATTERN,
                                                   const int *rowOrder, const int *columnOrder, size_t *bytes);
cusolverStatus_t cusolverSpXcsrpermHost(cusolverSpHandle_t handle, int m, int n, int nnz,
                                        const cusparseMatDescr_t descr, int *rowStarts, int *columns,
                                        const int *rowOrder, const int *columnOrder, int *map, void *buffer);
cusolverStatus_t cusolverSpXcsrqrAnalysisBatched(cusolverSpHandle_t handle, int m, int n, __HEDDLE_SP_PATTERN,
                                                 csrqrInfo_t info);

/* ---- Routines in S, D, C and Z. T is the element, R its real part, and C the complex number with that part ---- */

#define __HEDDLE_SP_SOLVE(T, R)                                                                          \
    cusolverSpHandle_t handle, int n, __HEDDLE_SP_MATRIX(T), const T *b, R tolerance, int reorder, T *x, \
        int *singularity
#define __HEDDLE_SP_EIGENPAIR(T, R) \
    cusolverSpHandle_t handle, int n, __HEDDLE_SP_MATRIX(T), T mu0, const T *x0, int turns, R tolerance, T *mu, T *x
#define __HEDDLE_SP_RECTANGLE(T) cusolverSpHandle_t handle, int m, int n, __HEDDLE_SP_MATRIX(T)

#define __HEDDLE_SP_ROUTINES(P, T, R, C)                                                                              \
    cusolverStatus_t cusolverSp##P##csrlsvluHost(__HEDDLE_SP_SOLVE(T, R));                                            \
    cusolverStatus_t cusolverSp##P##csrlsvqr(__HEDDLE_SP_SOLVE(T, R));                                                \
    cusolverStatus_t cusolverSp##P##csrlsvqrHost(__HEDDLE_SP_SOLVE(T, R));                                            \
    cusolverStatus_t cusolverSp##P##csrlsvchol(__HEDDLE_SP_SOLVE(T, R));                                              \
    cusolverStatus_t cusolverSp##P##csrlsvcholHost(__HEDDLE_SP_SOLVE(T, R));                                          \
    cusolverStatus_t cusolverSp##P##csrlsqvqrHost(__HEDDLE_SP_RECTANGLE(T), const T *b, R tolerance, int *rank, T *x, \
                                                  int *order, R *residual);                                           \
    cusolverStatus_t cusolverSp##P##csreigvsi(__HEDDLE_SP_EIGENPAIR(T, R));                                           \
    cusolverStatus_t cusolverSp##P##csreigvsiHost(__HEDDLE_SP_EIGENPAIR(T, R));                                       \
    cusolverStatus_t cusolverSp##P##csreigsHost(cusolverSpHandle_t handle, int n, __HEDDLE_SP_MATRIX(T), C lowerLeft, \
                                                C upperRight, int *count);                                            \
    cusolverStatus_t cusolverSp##P##csrzfdHost(cusolverSpHandle_t handle, int n, __HEDDLE_SP_MATRIX(T), int *order,   \
                                               int *diagonals);                                                       \
    cusolverStatus_t cusolverSp##P##csrqrBufferInfoBatched(__HEDDLE_SP_RECTANGLE(T), int batch, csrqrInfo_t info,     \
                                                           size_t *internalBytes, size_t *bufferBytes);               \
    cusolverStatus_t cusolverSp##P##csrqrsvBatched(__HEDDLE_SP_RECTANGLE(T), const T *b, T *x, int batch,             \
                                                   csrqrInfo_t info, void *buffer);

__HEDDLE_SP_ROUTINES(S, float, float, cuComplex)
__HEDDLE_SP_ROUTINES(D, double, double, cuDoubleComplex)
__HEDDLE_SP_ROUTINES(C, cuComplex, float, cuComplex)
__HEDDLE_SP_ROUTINES(Z, cuDoubleComplex, double, cuDoubleComplex)

#ifdef __cplusplus
}
#endif
#endif
