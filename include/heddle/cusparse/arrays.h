/* The part of cusparse.h that takes bare arrays with 32-bit indices. Most routines come in four precisions, which
 * a letter names: cusparseSgtsv2, cusparseDgtsv2, cusparseCgtsv2 and cusparseZgtsv2. */
#pragma once

#define __HEDDLE_SPARSE_REAL __HEDDLE_DECLARE(S, float, float) __HEDDLE_DECLARE(D, double, double)
#define __HEDDLE_SPARSE_ALL \
    __HEDDLE_SPARSE_REAL __HEDDLE_DECLARE(C, cuComplex, float) __HEDDLE_DECLARE(Z, cuDoubleComplex, double)

/* How to read the arrays of a matrix. */
cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t *descrA);
cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t descrA);
cusparseStatus_t cusparseSetMatType(cusparseMatDescr_t descrA, cusparseMatrixType_t type);
cusparseMatrixType_t cusparseGetMatType(cusparseMatDescr_t descrA);
cusparseStatus_t cusparseSetMatFillMode(cusparseMatDescr_t descrA, cusparseFillMode_t fillMode);
cusparseFillMode_t cusparseGetMatFillMode(cusparseMatDescr_t descrA);
cusparseStatus_t cusparseSetMatDiagType(cusparseMatDescr_t descrA, cusparseDiagType_t diagType);
cusparseDiagType_t cusparseGetMatDiagType(cusparseMatDescr_t descrA);
cusparseStatus_t cusparseSetMatIndexBase(cusparseMatDescr_t descrA, cusparseIndexBase_t base);
cusparseIndexBase_t cusparseGetMatIndexBase(cusparseMatDescr_t descrA);

/* What a routine keeps between its steps. */
cusparseStatus_t cusparseCreateCsric02Info(csric02Info_t *info);
cusparseStatus_t cusparseDestroyCsric02Info(csric02Info_t info);
cusparseStatus_t cusparseCreateBsric02Info(bsric02Info_t *info);
cusparseStatus_t cusparseDestroyBsric02Info(bsric02Info_t info);
cusparseStatus_t cusparseCreateCsrilu02Info(csrilu02Info_t *info);
cusparseStatus_t cusparseDestroyCsrilu02Info(csrilu02Info_t info);
cusparseStatus_t cusparseCreateBsrilu02Info(bsrilu02Info_t *info);
cusparseStatus_t cusparseDestroyBsrilu02Info(bsrilu02Info_t info);
cusparseStatus_t cusparseCreateBsrsv2Info(bsrsv2Info_t *info);
cusparseStatus_t cusparseDestroyBsrsv2Info(bsrsv2Info_t info);
cusparseStatus_t cusparseCreateBsrsm2Info(bsrsm2Info_t *info);
cusparseStatus_t cusparseDestroyBsrsm2Info(bsrsm2Info_t info);
cusparseStatus_t cusparseCreateCsru2csrInfo(csru2csrInfo_t *info);
cusparseStatus_t cusparseDestroyCsru2csrInfo(csru2csrInfo_t info);
cusparseStatus_t cusparseCreateColorInfo(cusparseColorInfo_t *info);
cusparseStatus_t cusparseDestroyColorInfo(cusparseColorInfo_t info);
cusparseStatus_t cusparseCreatePruneInfo(pruneInfo_t *info);
cusparseStatus_t cusparseDestroyPruneInfo(pruneInfo_t info);

/* Products and sums. */
#define __HEDDLE_DECLARE(P, T, Real)                                                                                   \
    cusparseStatus_t cusparse##P##gemvi(cusparseHandle_t handle, cusparseOperation_t transA, int m, int n,             \
                                        const T *alpha, const T *A, int lda, int nnz, const T *xVal, const int *xInd,  \
                                        const T *beta, T *y, cusparseIndexBase_t base, void *buffer);                  \
    cusparseStatus_t cusparse##P##gemvi_bufferSize(cusparseHandle_t handle, cusparseOperation_t transA, int m, int n,  \
                                                   int nnz, int *bytes);                                               \
    cusparseStatus_t cusparse##P##bsrmv(cusparseHandle_t handle, cusparseDirection_t dirA, cusparseOperation_t transA, \
                                        int mb, int nb, int nnzb, const T *alpha, cusparseMatDescr_t descrA,           \
                                        const T *bsrValA, const int *bsrOffsetsA, const int *bsrColIndA, int blockDim, \
                                        const T *x, const T *beta, T *y);                                              \
    cusparseStatus_t cusparse##P##bsrxmv(cusparseHandle_t handle, cusparseDirection_t dirA,                            \
                                         cusparseOperation_t transA, int sizeOfMask, int mb, int nb, int nnzb,         \
                                         const T *alpha, cusparseMatDescr_t descrA, const T *bsrValA,                  \
                                         const int *bsrMaskPtrA, const int *bsrOffsetsA, const int *bsrEndPtrA,        \
                                         const int *bsrColIndA, int blockDim, const T *x, const T *beta, T *y);        \
    cusparseStatus_t cusparse##P##bsrmm(cusparseHandle_t handle, cusparseDirection_t dirA, cusparseOperation_t transA, \
                                        cusparseOperation_t transB, int mb, int n, int kb, int nnzb, const T *alpha,   \
                                        cusparseMatDescr_t descrA, const T *bsrValA, const int *bsrOffsetsA,           \
                                        const int *bsrColIndA, int blockSize, const T *B, int ldb, const T *beta,      \
                                        T *C, int ldc);                                                                \
    cusparseStatus_t cusparse##P##csrgeam2_bufferSizeExt(                                                              \
        cusparseHandle_t handle, int m, int n, const T *alpha, cusparseMatDescr_t descrA, int nnzA, const T *csrValA,  \
        const int *csrOffsetsA, const int *csrColIndA, const T *beta, cusparseMatDescr_t descrB, int nnzB,             \
        const T *csrValB, const int *csrOffsetsB, const int *csrColIndB, cusparseMatDescr_t descrC, const T *csrValC,  \
        const int *csrOffsetsC, const int *csrColIndC, size_t *bytes);                                                 \
    cusparseStatus_t cusparse##P##csrgeam2(                                                                            \
        cusparseHandle_t handle, int m, int n, const T *alpha, cusparseMatDescr_t descrA, int nnzA, const T *csrValA,  \
        const int *csrOffsetsA, const int *csrColIndA, const T *beta, cusparseMatDescr_t descrB, int nnzB,             \
        const T *csrValB, const int *csrOffsetsB, const int *csrColIndB, cusparseMatDescr_t descrC, T *csrValC,        \
        int *csrOffsetsC, int *csrColIndC, void *buffer);
__HEDDLE_SPARSE_ALL
#undef __HEDDLE_DECLARE
cusparseStatus_t cusparseXcsrgeam2Nnz(cusparseHandle_t handle, int m, int n, cusparseMatDescr_t descrA, int nnzA,
                                      const int *csrOffsetsA, const int *csrColIndA, cusparseMatDescr_t descrB,
                                      int nnzB, const int *csrOffsetsB, const int *csrColIndB,
                                      cusparseMatDescr_t descrC, int *csrOffsetsC, int *total, void *workspace);

/* Triangular systems in blocks. */
#define __HEDDLE_DECLARE(P, T, Real)                                                                                \
    cusparseStatus_t cusparse##P##bsrsv2_bufferSize(                                                                \
        cusparseHandle_t handle, cusparseDirection_t dirA, cusparseOperation_t transA, int mb, int nnzb,            \
        cusparseMatDescr_t descrA, T *bsrValA, const int *bsrOffsetsA, const int *bsrColIndA, int blockDim,         \
        bsrsv2Info_t info, int *bytes);                                                                             \
    cusparseStatus_t cusparse##P##bsrsv2_bufferSizeExt(                                                             \
        cusparseHandle_t handle, cusparseDirection_t dirA, cusparseOperation_t transA, int mb, int nnzb,            \
        cusparseMatDescr_t descrA, T *bsrValA, const int *bsrOffsetsA, const int *bsrColIndA, int blockSize,        \
        bsrsv2Info_t info, size_t *bytes);                                                                          \
    cusparseStatus_t cusparse##P##bsrsv2_analysis(                                                                  \
        cusparseHandle_t handle, cusparseDirection_t dirA, cusparseOperation_t transA, int mb, int nnzb,            \
        cusparseMatDescr_t descrA, const T *bsrValA, const int *bsrOffsetsA, const int *bsrColIndA, int blockDim,   \
        bsrsv2Info_t info, cusparseSolvePolicy_t policy, void *buffer);                                             \
    cusparseStatus_t cusparse##P##bsrsv2_solve(                                                                     \
        cusparseHandle_t handle, cusparseDirection_t dirA, cusparseOperation_t transA, int mb, int nnzb,            \
        const T *alpha, cusparseMatDescr_t descrA, const T *bsrValA, const int *bsrOffsetsA, const int *bsrColIndA, \
        int blockDim, bsrsv2Info_t info, const T *f, T *x, cusparseSolvePolicy_t policy, void *buffer);             \
    cusparseStatus_t cusparse##P##bsrsm2_bufferSize(                                                                \
        cusparseHandle_t handle, cusparseDirection_t dirA, cusparseOperation_t transA, cusparseOperation_t transXY, \
        int mb, int n, int nnzb, cusparseMatDescr_t descrA, T *bsrVal, const int *bsrOffsets, const int *bsrColInd, \
        int blockSize, bsrsm2Info_t info, int *bytes);                                                              \
    cusparseStatus_t cusparse##P##bsrsm2_bufferSizeExt(                                                             \
        cusparseHandle_t handle, cusparseDirection_t dirA, cusparseOperation_t transA, cusparseOperation_t transB,  \
        int mb, int n, int nnzb, cusparseMatDescr_t descrA, T *bsrVal, const int *bsrOffsets, const int *bsrColInd, \
        int blockSize, bsrsm2Info_t info, size_t *bytes);                                                           \
    cusparseStatus_t cusparse##P##bsrsm2_analysis(                                                                  \
        cusparseHandle_t handle, cusparseDirection_t dirA, cusparseOperation_t transA, cusparseOperation_t transXY, \
        int mb, int n, int nnzb, cusparseMatDescr_t descrA, const T *bsrVal, const int *bsrOffsets,                 \
        const int *bsrColInd, int blockSize, bsrsm2Info_t info, cusparseSolvePolicy_t policy, void *buffer);        \
    cusparseStatus_t cusparse##P##bsrsm2_solve(                                                                     \
        cusparseHandle_t handle, cusparseDirection_t dirA, cusparseOperation_t transA, cusparseOperation_t transXY, \
        int mb, int n, int nnzb, const T *alpha, cusparseMatDescr_t descrA, const T *bsrVal, const int *bsrOffsets, \
        const int *bsrColInd, int blockSize, bsrsm2Info_t info, const T *B, int ldb, T *X, int ldx,                 \
        cusparseSolvePolicy_t policy, void *buffer);
__HEDDLE_SPARSE_ALL
#undef __HEDDLE_DECLARE
cusparseStatus_t cusparseXbsrsv2_zeroPivot(cusparseHandle_t handle, bsrsv2Info_t info, int *position);
cusparseStatus_t cusparseXbsrsm2_zeroPivot(cusparseHandle_t handle, bsrsm2Info_t info, int *position);

/* Incomplete LU and Cholesky factors, without fill-in. */
#define __HEDDLE_DECLARE(P, T, Real)                                                                                   \
    cusparseStatus_t cusparse##P##csrilu02_numericBoost(cusparseHandle_t handle, csrilu02Info_t info,                  \
                                                        int enable_boost, double *tol, T *boost_val);                  \
    cusparseStatus_t cusparse##P##csrilu02_bufferSize(cusparseHandle_t handle, int m, int nnz,                         \
                                                      cusparseMatDescr_t descrA, T *csrValA, const int *csrOffsetsA,   \
                                                      const int *csrColIndA, csrilu02Info_t info, int *bytes);         \
    cusparseStatus_t cusparse##P##csrilu02_bufferSizeExt(cusparseHandle_t handle, int m, int nnz,                      \
                                                         cusparseMatDescr_t descrA, T *csrVal, const int *csrOffsets,  \
                                                         const int *csrColInd, csrilu02Info_t info, size_t *bytes);    \
    cusparseStatus_t cusparse##P##csrilu02_analysis(                                                                   \
        cusparseHandle_t handle, int m, int nnz, cusparseMatDescr_t descrA, const T *csrValA, const int *csrOffsetsA,  \
        const int *csrColIndA, csrilu02Info_t info, cusparseSolvePolicy_t policy, void *buffer);                       \
    cusparseStatus_t cusparse##P##csrilu02(cusparseHandle_t handle, int m, int nnz, cusparseMatDescr_t descrA,         \
                                           T *csrValA, const int *csrOffsetsA, const int *csrColIndA,                  \
                                           csrilu02Info_t info, cusparseSolvePolicy_t policy, void *buffer);           \
    cusparseStatus_t cusparse##P##bsrilu02_numericBoost(cusparseHandle_t handle, bsrilu02Info_t info,                  \
                                                        int enable_boost, double *tol, T *boost_val);                  \
    cusparseStatus_t cusparse##P##bsrilu02_bufferSize(                                                                 \
        cusparseHandle_t handle, cusparseDirection_t dirA, int mb, int nnzb, cusparseMatDescr_t descrA, T *bsrVal,     \
        const int *bsrOffsets, const int *bsrColInd, int blockDim, bsrilu02Info_t info, int *bytes);                   \
    cusparseStatus_t cusparse##P##bsrilu02_bufferSizeExt(                                                              \
        cusparseHandle_t handle, cusparseDirection_t dirA, int mb, int nnzb, cusparseMatDescr_t descrA, T *bsrVal,     \
        const int *bsrOffsets, const int *bsrColInd, int blockSize, bsrilu02Info_t info, size_t *bytes);               \
    cusparseStatus_t cusparse##P##bsrilu02_analysis(cusparseHandle_t handle, cusparseDirection_t dirA, int mb,         \
                                                    int nnzb, cusparseMatDescr_t descrA, T *bsrVal,                    \
                                                    const int *bsrOffsets, const int *bsrColInd, int blockDim,         \
                                                    bsrilu02Info_t info, cusparseSolvePolicy_t policy, void *buffer);  \
    cusparseStatus_t cusparse##P##bsrilu02(cusparseHandle_t handle, cusparseDirection_t dirA, int mb, int nnzb,        \
                                           cusparseMatDescr_t descrA, T *bsrVal, const int *bsrOffsets,                \
                                           const int *bsrColInd, int blockDim, bsrilu02Info_t info,                    \
                                           cusparseSolvePolicy_t policy, void *buffer);                                \
    cusparseStatus_t cusparse##P##csric02_bufferSize(cusparseHandle_t handle, int m, int nnz,                          \
                                                     cusparseMatDescr_t descrA, T *csrValA, const int *csrOffsetsA,    \
                                                     const int *csrColIndA, csric02Info_t info, int *bytes);           \
    cusparseStatus_t cusparse##P##csric02_bufferSizeExt(cusparseHandle_t handle, int m, int nnz,                       \
                                                        cusparseMatDescr_t descrA, T *csrVal, const int *csrOffsets,   \
                                                        const int *csrColInd, csric02Info_t info, size_t *bytes);      \
    cusparseStatus_t cusparse##P##csric02_analysis(cusparseHandle_t handle, int m, int nnz, cusparseMatDescr_t descrA, \
                                                   const T *csrValA, const int *csrOffsetsA, const int *csrColIndA,    \
                                                   csric02Info_t info, cusparseSolvePolicy_t policy, void *buffer);    \
    cusparseStatus_t cusparse##P##csric02(cusparseHandle_t handle, int m, int nnz, cusparseMatDescr_t descrA,          \
                                          T *csrValA, const int *csrOffsetsA, const int *csrColIndA,                   \
                                          csric02Info_t info, cusparseSolvePolicy_t policy, void *buffer);             \
    cusparseStatus_t cusparse##P##bsric02_bufferSize(                                                                  \
        cusparseHandle_t handle, cusparseDirection_t dirA, int mb, int nnzb, cusparseMatDescr_t descrA, T *bsrVal,     \
        const int *bsrOffsets, const int *bsrColInd, int blockDim, bsric02Info_t info, int *bytes);                    \
    cusparseStatus_t cusparse##P##bsric02_bufferSizeExt(                                                               \
        cusparseHandle_t handle, cusparseDirection_t dirA, int mb, int nnzb, cusparseMatDescr_t descrA, T *bsrVal,     \
        const int *bsrOffsets, const int *bsrColInd, int blockSize, bsric02Info_t info, size_t *bytes);                \
    cusparseStatus_t cusparse##P##bsric02_analysis(cusparseHandle_t handle, cusparseDirection_t dirA, int mb,          \
                                                   int nnzb, cusparseMatDescr_t descrA, const T *bsrVal,               \
                                                   const int *bsrOffsets, const int *bsrColInd, int blockDim,          \
                                                   bsric02Info_t info, cusparseSolvePolicy_t policy, void *buffer);    \
    cusparseStatus_t cusparse##P##bsric02(cusparseHandle_t handle, cusparseDirection_t dirA, int mb, int nnzb,         \
                                          cusparseMatDescr_t descrA, T *bsrVal, const int *bsrOffsets,                 \
                                          const int *bsrColInd, int blockDim, bsric02Info_t info,                      \
                                          cusparseSolvePolicy_t policy, void *buffer);
__HEDDLE_SPARSE_ALL
#undef __HEDDLE_DECLARE
cusparseStatus_t cusparseXcsrilu02_zeroPivot(cusparseHandle_t handle, csrilu02Info_t info, int *position);
cusparseStatus_t cusparseXbsrilu02_zeroPivot(cusparseHandle_t handle, bsrilu02Info_t info, int *position);
cusparseStatus_t cusparseXcsric02_zeroPivot(cusparseHandle_t handle, csric02Info_t info, int *position);
cusparseStatus_t cusparseXbsric02_zeroPivot(cusparseHandle_t handle, bsric02Info_t info, int *position);

/* Tridiagonal and pentadiagonal systems. */
#define __HEDDLE_DECLARE(P, T, Real)                                                                                   \
    cusparseStatus_t cusparse##P##gtsv2_bufferSizeExt(cusparseHandle_t handle, int m, int n, const T *dl, const T *d,  \
                                                      const T *du, const T *B, int ldb, size_t *bytes);                \
    cusparseStatus_t cusparse##P##gtsv2(cusparseHandle_t handle, int m, int n, const T *dl, const T *d, const T *du,   \
                                        T *B, int ldb, void *buffer);                                                  \
    cusparseStatus_t cusparse##P##gtsv2_nopivot_bufferSizeExt(cusparseHandle_t handle, int m, int n, const T *dl,      \
                                                              const T *d, const T *du, const T *B, int ldb,            \
                                                              size_t *bytes);                                          \
    cusparseStatus_t cusparse##P##gtsv2_nopivot(cusparseHandle_t handle, int m, int n, const T *dl, const T *d,        \
                                                const T *du, T *B, int ldb, void *buffer);                             \
    cusparseStatus_t cusparse##P##gtsv2StridedBatch_bufferSizeExt(cusparseHandle_t handle, int m, const T *dl,         \
                                                                  const T *d, const T *du, const T *x, int batchCount, \
                                                                  int batchStride, size_t *bytes);                     \
    cusparseStatus_t cusparse##P##gtsv2StridedBatch(cusparseHandle_t handle, int m, const T *dl, const T *d,           \
                                                    const T *du, T *x, int batchCount, int batchStride, void *buffer); \
    cusparseStatus_t cusparse##P##gtsvInterleavedBatch_bufferSizeExt(cusparseHandle_t handle, int algo, int m,         \
                                                                     const T *dl, const T *d, const T *du, const T *x, \
                                                                     int batchCount, size_t *bytes);                   \
    cusparseStatus_t cusparse##P##gtsvInterleavedBatch(cusparseHandle_t handle, int algo, int m, T *dl, T *d, T *du,   \
                                                       T *x, int batchCount, void *buffer);                            \
    cusparseStatus_t cusparse##P##gpsvInterleavedBatch_bufferSizeExt(                                                  \
        cusparseHandle_t handle, int algo, int m, const T *ds, const T *dl, const T *d, const T *du, const T *dw,      \
        const T *x, int batchCount, size_t *bytes);                                                                    \
    cusparseStatus_t cusparse##P##gpsvInterleavedBatch(cusparseHandle_t handle, int algo, int m, T *ds, T *dl, T *d,   \
                                                       T *du, T *dw, T *x, int batchCount, void *buffer);
__HEDDLE_SPARSE_ALL
#undef __HEDDLE_DECLARE

/* Conversions, sorting and colouring. */
#define __HEDDLE_DECLARE(P, T, Real)                                                                                   \
    cusparseStatus_t cusparse##P##csrcolor(cusparseHandle_t handle, int m, int nnz, cusparseMatDescr_t descrA,         \
                                           const T *csrValA, const int *csrOffsetsA, const int *csrColIndA,            \
                                           const Real *fractionToColor, int *ncolors, int *coloring, int *reordering,  \
                                           cusparseColorInfo_t info);                                                  \
    cusparseStatus_t cusparse##P##nnz(cusparseHandle_t handle, cusparseDirection_t dirA, int m, int n,                 \
                                      cusparseMatDescr_t descrA, const T *A, int lda, int *nnzPerRowCol, int *total);  \
    cusparseStatus_t cusparse##P##nnz_compress(cusparseHandle_t handle, int m, cusparseMatDescr_t descr,               \
                                               const T *csrValA, const int *csrOffsetsA, int *nnzPerRow, int *nnzC,    \
                                               T tol);                                                                 \
    cusparseStatus_t cusparse##P##csr2csr_compress(                                                                    \
        cusparseHandle_t handle, int m, int n, cusparseMatDescr_t descrA, const T *csrValA, const int *csrColIndA,     \
        const int *csrOffsetsA, int nnzA, const int *nnzPerRow, T *csrValC, int *csrColIndC, int *csrOffsetsC, T tol); \
    cusparseStatus_t cusparse##P##csr2bsr(cusparseHandle_t handle, cusparseDirection_t dirA, int m, int n,             \
                                          cusparseMatDescr_t descrA, const T *csrValA, const int *csrOffsetsA,         \
                                          const int *csrColIndA, int blockDim, cusparseMatDescr_t descrC, T *bsrValC,  \
                                          int *bsrOffsetsC, int *bsrColIndC);                                          \
    cusparseStatus_t cusparse##P##bsr2csr(cusparseHandle_t handle, cusparseDirection_t dirA, int mb, int nb,           \
                                          cusparseMatDescr_t descrA, const T *bsrValA, const int *bsrOffsetsA,         \
                                          const int *bsrColIndA, int blockDim, cusparseMatDescr_t descrC, T *csrValC,  \
                                          int *csrOffsetsC, int *csrColIndC);                                          \
    cusparseStatus_t cusparse##P##gebsr2gebsc_bufferSize(cusparseHandle_t handle, int mb, int nb, int nnzb,            \
                                                         const T *bsrVal, const int *bsrOffsets, const int *bsrColInd, \
                                                         int rowBlockDim, int colBlockDim, int *bytes);                \
    cusparseStatus_t cusparse##P##gebsr2gebsc_bufferSizeExt(                                                           \
        cusparseHandle_t handle, int mb, int nb, int nnzb, const T *bsrVal, const int *bsrOffsets,                     \
        const int *bsrColInd, int rowBlockDim, int colBlockDim, size_t *bytes);                                        \
    cusparseStatus_t cusparse##P##gebsr2gebsc(cusparseHandle_t handle, int mb, int nb, int nnzb, const T *bsrVal,      \
                                              const int *bsrOffsets, const int *bsrColInd, int rowBlockDim,            \
                                              int colBlockDim, T *bscVal, int *bscRowInd, int *bscColPtr,              \
                                              cusparseAction_t copyValues, cusparseIndexBase_t base, void *buffer);    \
    cusparseStatus_t cusparse##P##gebsr2csr(cusparseHandle_t handle, cusparseDirection_t dirA, int mb, int nb,         \
                                            cusparseMatDescr_t descrA, const T *bsrValA, const int *bsrOffsetsA,       \
                                            const int *bsrColIndA, int rowBlockDim, int colBlockDim,                   \
                                            cusparseMatDescr_t descrC, T *csrValC, int *csrOffsetsC, int *csrColIndC); \
    cusparseStatus_t cusparse##P##csr2gebsr_bufferSize(                                                                \
        cusparseHandle_t handle, cusparseDirection_t dirA, int m, int n, cusparseMatDescr_t descrA, const T *csrValA,  \
        const int *csrOffsetsA, const int *csrColIndA, int rowBlockDim, int colBlockDim, int *bytes);                  \
    cusparseStatus_t cusparse##P##csr2gebsr_bufferSizeExt(                                                             \
        cusparseHandle_t handle, cusparseDirection_t dirA, int m, int n, cusparseMatDescr_t descrA, const T *csrValA,  \
        const int *csrOffsetsA, const int *csrColIndA, int rowBlockDim, int colBlockDim, size_t *bytes);               \
    cusparseStatus_t cusparse##P##csr2gebsr(                                                                           \
        cusparseHandle_t handle, cusparseDirection_t dirA, int m, int n, cusparseMatDescr_t descrA, const T *csrValA,  \
        const int *csrOffsetsA, const int *csrColIndA, cusparseMatDescr_t descrC, T *bsrValC, int *bsrOffsetsC,        \
        int *bsrColIndC, int rowBlockDim, int colBlockDim, void *buffer);                                              \
    cusparseStatus_t cusparse##P##gebsr2gebsr_bufferSize(                                                              \
        cusparseHandle_t handle, cusparseDirection_t dirA, int mb, int nb, int nnzb, cusparseMatDescr_t descrA,        \
        const T *bsrValA, const int *bsrOffsetsA, const int *bsrColIndA, int rowBlockDimA, int colBlockDimA,           \
        int rowBlockDimC, int colBlockDimC, int *bytes);                                                               \
    cusparseStatus_t cusparse##P##gebsr2gebsr_bufferSizeExt(                                                           \
        cusparseHandle_t handle, cusparseDirection_t dirA, int mb, int nb, int nnzb, cusparseMatDescr_t descrA,        \
        const T *bsrValA, const int *bsrOffsetsA, const int *bsrColIndA, int rowBlockDimA, int colBlockDimA,           \
        int rowBlockDimC, int colBlockDimC, size_t *bytes);                                                            \
    cusparseStatus_t cusparse##P##gebsr2gebsr(                                                                         \
        cusparseHandle_t handle, cusparseDirection_t dirA, int mb, int nb, int nnzb, cusparseMatDescr_t descrA,        \
        const T *bsrValA, const int *bsrOffsetsA, const int *bsrColIndA, int rowBlockDimA, int colBlockDimA,           \
        cusparseMatDescr_t descrC, T *bsrValC, int *bsrOffsetsC, int *bsrColIndC, int rowBlockDimC, int colBlockDimC,  \
        void *buffer);                                                                                                 \
    cusparseStatus_t cusparse##P##csru2csr_bufferSizeExt(cusparseHandle_t handle, int m, int n, int nnz, T *csrVal,    \
                                                         const int *csrOffsets, int *csrColInd, csru2csrInfo_t info,   \
                                                         size_t *bytes);                                               \
    cusparseStatus_t cusparse##P##csru2csr(cusparseHandle_t handle, int m, int n, int nnz, cusparseMatDescr_t descrA,  \
                                           T *csrVal, const int *csrOffsets, int *csrColInd, csru2csrInfo_t info,      \
                                           void *buffer);                                                              \
    cusparseStatus_t cusparse##P##csr2csru(cusparseHandle_t handle, int m, int n, int nnz, cusparseMatDescr_t descrA,  \
                                           T *csrVal, const int *csrOffsets, int *csrColInd, csru2csrInfo_t info,      \
                                           void *buffer);
__HEDDLE_SPARSE_ALL
#undef __HEDDLE_DECLARE
cusparseStatus_t cusparseXcoo2csr(cusparseHandle_t handle, const int *cooRowInd, int nnz, int m, int *csrOffsets,
                                  cusparseIndexBase_t base);
cusparseStatus_t cusparseXcsr2coo(cusparseHandle_t handle, const int *csrOffsets, int nnz, int m, int *cooRowInd,
                                  cusparseIndexBase_t base);
cusparseStatus_t cusparseXcsr2bsrNnz(cusparseHandle_t handle, cusparseDirection_t dirA, int m, int n,
                                     cusparseMatDescr_t descrA, const int *csrOffsetsA, const int *csrColIndA,
                                     int blockDim, cusparseMatDescr_t descrC, int *bsrOffsetsC, int *total);
cusparseStatus_t cusparseXgebsr2csr(cusparseHandle_t handle, cusparseDirection_t dirA, int mb, int nb,
                                    cusparseMatDescr_t descrA, const int *bsrOffsetsA, const int *bsrColIndA,
                                    int rowBlockDim, int colBlockDim, cusparseMatDescr_t descrC, int *csrOffsetsC,
                                    int *csrColIndC);
cusparseStatus_t cusparseXcsr2gebsrNnz(cusparseHandle_t handle, cusparseDirection_t dirA, int m, int n,
                                       cusparseMatDescr_t descrA, const int *csrOffsetsA, const int *csrColIndA,
                                       cusparseMatDescr_t descrC, int *bsrOffsetsC, int rowBlockDim, int colBlockDim,
                                       int *total, void *buffer);
cusparseStatus_t cusparseXgebsr2gebsrNnz(cusparseHandle_t handle, cusparseDirection_t dirA, int mb, int nb, int nnzb,
                                         cusparseMatDescr_t descrA, const int *bsrOffsetsA, const int *bsrColIndA,
                                         int rowBlockDimA, int colBlockDimA, cusparseMatDescr_t descrC,
                                         int *bsrOffsetsC, int rowBlockDimC, int colBlockDimC, int *total,
                                         void *buffer);
cusparseStatus_t cusparseXcoosort_bufferSizeExt(cusparseHandle_t handle, int m, int n, int nnz, const int *cooRowsA,
                                                const int *cooColsA, size_t *bytes);
cusparseStatus_t cusparseXcoosortByRow(cusparseHandle_t handle, int m, int n, int nnz, int *cooRowsA, int *cooColsA,
                                       int *P, void *buffer);
cusparseStatus_t cusparseXcoosortByColumn(cusparseHandle_t handle, int m, int n, int nnz, int *cooRowsA, int *cooColsA,
                                          int *P, void *buffer);
cusparseStatus_t cusparseXcsrsort_bufferSizeExt(cusparseHandle_t handle, int m, int n, int nnz, const int *csrOffsetsA,
                                                const int *csrColIndA, size_t *bytes);
cusparseStatus_t cusparseXcsrsort(cusparseHandle_t handle, int m, int n, int nnz, cusparseMatDescr_t descrA,
                                  const int *csrOffsetsA, int *csrColIndA, int *P, void *buffer);
cusparseStatus_t cusparseXcscsort_bufferSizeExt(cusparseHandle_t handle, int m, int n, int nnz, const int *cscOffsetsA,
                                                const int *cscRowIndA, size_t *bytes);
cusparseStatus_t cusparseXcscsort(cusparseHandle_t handle, int m, int n, int nnz, cusparseMatDescr_t descrA,
                                  const int *cscOffsetsA, int *cscRowIndA, int *P, void *buffer);
cusparseStatus_t cusparseCreateIdentityPermutation(cusparseHandle_t handle, int n, int *p);
cusparseStatus_t cusparseCsr2cscEx2(cusparseHandle_t handle, int m, int n, int nnz, const void *csrVal,
                                    const int *csrOffsets, const int *csrColInd, void *cscVal, int *cscOffsets,
                                    int *cscRowInd, cudaDataType valType, cusparseAction_t copyValues,
                                    cusparseIndexBase_t base, cusparseCsr2CscAlg_t alg, void *buffer);
cusparseStatus_t cusparseCsr2cscEx2_bufferSize(cusparseHandle_t handle, int m, int n, int nnz, const void *csrVal,
                                               const int *csrOffsets, const int *csrColInd, void *cscVal,
                                               int *cscOffsets, int *cscRowInd, cudaDataType valType,
                                               cusparseAction_t copyValues, cusparseIndexBase_t base,
                                               cusparseCsr2CscAlg_t alg, size_t *bytes);

/* Dropping small entries. */
#define __HEDDLE_DECLARE(P, T, Real)                                                                                  \
    cusparseStatus_t cusparse##P##pruneDense2csr_bufferSizeExt(                                                       \
        cusparseHandle_t handle, int m, int n, const T *A, int lda, const T *threshold, cusparseMatDescr_t descrC,    \
        const T *csrValC, const int *csrOffsetsC, const int *csrColIndC, size_t *bytes);                              \
    cusparseStatus_t cusparse##P##pruneDense2csrNnz(cusparseHandle_t handle, int m, int n, const T *A, int lda,       \
                                                    const T *threshold, cusparseMatDescr_t descrC, int *csrOffsetsC,  \
                                                    int *total, void *buffer);                                        \
    cusparseStatus_t cusparse##P##pruneDense2csr(cusparseHandle_t handle, int m, int n, const T *A, int lda,          \
                                                 const T *threshold, cusparseMatDescr_t descrC, T *csrValC,           \
                                                 const int *csrOffsetsC, int *csrColIndC, void *buffer);              \
    cusparseStatus_t cusparse##P##pruneCsr2csr_bufferSizeExt(                                                         \
        cusparseHandle_t handle, int m, int n, int nnzA, cusparseMatDescr_t descrA, const T *csrValA,                 \
        const int *csrOffsetsA, const int *csrColIndA, const T *threshold, cusparseMatDescr_t descrC,                 \
        const T *csrValC, const int *csrOffsetsC, const int *csrColIndC, size_t *bytes);                              \
    cusparseStatus_t cusparse##P##pruneCsr2csrNnz(                                                                    \
        cusparseHandle_t handle, int m, int n, int nnzA, cusparseMatDescr_t descrA, const T *csrValA,                 \
        const int *csrOffsetsA, const int *csrColIndA, const T *threshold, cusparseMatDescr_t descrC,                 \
        int *csrOffsetsC, int *total, void *buffer);                                                                  \
    cusparseStatus_t cusparse##P##pruneCsr2csr(cusparseHandle_t handle, int m, int n, int nnzA,                       \
                                               cusparseMatDescr_t descrA, const T *csrValA, const int *csrOffsetsA,   \
                                               const int *csrColIndA, const T *threshold, cusparseMatDescr_t descrC,  \
                                               T *csrValC, const int *csrOffsetsC, int *csrColIndC, void *buffer);    \
    cusparseStatus_t cusparse##P##pruneDense2csrByPercentage_bufferSizeExt(                                           \
        cusparseHandle_t handle, int m, int n, const T *A, int lda, float percentage, cusparseMatDescr_t descrC,      \
        const T *csrValC, const int *csrOffsetsC, const int *csrColIndC, pruneInfo_t info, size_t *bytes);            \
    cusparseStatus_t cusparse##P##pruneDense2csrNnzByPercentage(                                                      \
        cusparseHandle_t handle, int m, int n, const T *A, int lda, float percentage, cusparseMatDescr_t descrC,      \
        int *csrOffsetsC, int *total, pruneInfo_t info, void *buffer);                                                \
    cusparseStatus_t cusparse##P##pruneDense2csrByPercentage(                                                         \
        cusparseHandle_t handle, int m, int n, const T *A, int lda, float percentage, cusparseMatDescr_t descrC,      \
        T *csrValC, const int *csrOffsetsC, int *csrColIndC, pruneInfo_t info, void *buffer);                         \
    cusparseStatus_t cusparse##P##pruneCsr2csrByPercentage_bufferSizeExt(                                             \
        cusparseHandle_t handle, int m, int n, int nnzA, cusparseMatDescr_t descrA, const T *csrValA,                 \
        const int *csrOffsetsA, const int *csrColIndA, float percentage, cusparseMatDescr_t descrC, const T *csrValC, \
        const int *csrOffsetsC, const int *csrColIndC, pruneInfo_t info, size_t *bytes);                              \
    cusparseStatus_t cusparse##P##pruneCsr2csrNnzByPercentage(                                                        \
        cusparseHandle_t handle, int m, int n, int nnzA, cusparseMatDescr_t descrA, const T *csrValA,                 \
        const int *csrOffsetsA, const int *csrColIndA, float percentage, cusparseMatDescr_t descrC, int *csrOffsetsC, \
        int *total, pruneInfo_t info, void *buffer);                                                                  \
    cusparseStatus_t cusparse##P##pruneCsr2csrByPercentage(                                                           \
        cusparseHandle_t handle, int m, int n, int nnzA, cusparseMatDescr_t descrA, const T *csrValA,                 \
        const int *csrOffsetsA, const int *csrColIndA, float percentage, cusparseMatDescr_t descrC, T *csrValC,       \
        const int *csrOffsetsC, int *csrColIndC, pruneInfo_t info, void *buffer);
__HEDDLE_SPARSE_REAL
#undef __HEDDLE_DECLARE

#undef __HEDDLE_SPARSE_REAL
#undef __HEDDLE_SPARSE_ALL
