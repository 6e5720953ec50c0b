/* The routines of cusolverDn.h that have a letter for their precision; precisions.h says what the macros stand for.
 * As in LAPACK, `info` is 0 on success. It is in device memory, like every array but `found` and `residuals`. */

/* Cholesky: the factor, solves with it, the inverse from it, and the product of a triangle with its adjoint. */
cusolverStatus_t __HEDDLE_SOLVER(potrf_bufferSize)(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n,
                                                   __HEDDLE_T *A, int lda, int *lwork);
cusolverStatus_t __HEDDLE_SOLVER(potrf)(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, __HEDDLE_T *A, int lda,
                                        __HEDDLE_T *work, int lwork, int *info);
cusolverStatus_t __HEDDLE_SOLVER(potrs)(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, int nrhs,
                                        const __HEDDLE_T *A, int lda, __HEDDLE_T *B, int ldb, int *info);
cusolverStatus_t __HEDDLE_SOLVER(potrfBatched)(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, __HEDDLE_T **A,
                                               int lda, int *info, int batch);
cusolverStatus_t __HEDDLE_SOLVER(potrsBatched)(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, int nrhs,
                                               __HEDDLE_T **A, int lda, __HEDDLE_T **B, int ldb, int *info, int batch);
cusolverStatus_t __HEDDLE_SOLVER(potri_bufferSize)(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n,
                                                   __HEDDLE_T *A, int lda, int *lwork);
cusolverStatus_t __HEDDLE_SOLVER(potri)(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, __HEDDLE_T *A, int lda,
                                        __HEDDLE_T *work, int lwork, int *info);
cusolverStatus_t __HEDDLE_SOLVER(lauum_bufferSize)(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n,
                                                   __HEDDLE_T *A, int lda, int *lwork);
cusolverStatus_t __HEDDLE_SOLVER(lauum)(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, __HEDDLE_T *A, int lda,
                                        __HEDDLE_T *work, int lwork, int *info);

/* LU and L D L^T. Pivots count from 1; without them, no rows are swapped. */
cusolverStatus_t __HEDDLE_SOLVER(getrf_bufferSize)(cusolverDnHandle_t handle, int m, int n, __HEDDLE_T *A, int lda,
                                                   int *lwork);
cusolverStatus_t __HEDDLE_SOLVER(getrf)(cusolverDnHandle_t handle, int m, int n, __HEDDLE_T *A, int lda,
                                        __HEDDLE_T *work, int *ipiv, int *info);
cusolverStatus_t __HEDDLE_SOLVER(getrs)(cusolverDnHandle_t handle, cublasOperation_t trans, int n, int nrhs,
                                        const __HEDDLE_T *A, int lda, const int *ipiv, __HEDDLE_T *B, int ldb,
                                        int *info);
cusolverStatus_t __HEDDLE_SOLVER(laswp)(cusolverDnHandle_t handle, int n, __HEDDLE_T *A, int lda, int k1, int k2,
                                        const int *ipiv, int incx);
cusolverStatus_t __HEDDLE_SOLVER(sytrf_bufferSize)(cusolverDnHandle_t handle, int n, __HEDDLE_T *A, int lda,
                                                   int *lwork);
cusolverStatus_t __HEDDLE_SOLVER(sytrf)(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, __HEDDLE_T *A, int lda,
                                        int *ipiv, __HEDDLE_T *work, int lwork, int *info);
cusolverStatus_t __HEDDLE_SOLVER(sytri_bufferSize)(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n,
                                                   __HEDDLE_T *A, int lda, const int *ipiv, int *lwork);
cusolverStatus_t __HEDDLE_SOLVER(sytri)(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, __HEDDLE_T *A, int lda,
                                        const int *ipiv, __HEDDLE_T *work, int lwork, int *info);

/* QR, and the bidiagonal and tridiagonal forms. Reflectors are stored as in LAPACK. */
cusolverStatus_t __HEDDLE_SOLVER(geqrf_bufferSize)(cusolverDnHandle_t handle, int m, int n, __HEDDLE_T *A, int lda,
                                                   int *lwork);
cusolverStatus_t __HEDDLE_SOLVER(geqrf)(cusolverDnHandle_t handle, int m, int n, __HEDDLE_T *A, int lda,
                                        __HEDDLE_T *tau, __HEDDLE_T *work, int lwork, int *info);
cusolverStatus_t __HEDDLE_UNITARY(gqr_bufferSize)(cusolverDnHandle_t handle, int m, int n, int k, const __HEDDLE_T *A,
                                                  int lda, const __HEDDLE_T *tau, int *lwork);
cusolverStatus_t __HEDDLE_UNITARY(gqr)(cusolverDnHandle_t handle, int m, int n, int k, __HEDDLE_T *A, int lda,
                                       const __HEDDLE_T *tau, __HEDDLE_T *work, int lwork, int *info);
cusolverStatus_t __HEDDLE_UNITARY(mqr_bufferSize)(cusolverDnHandle_t handle, cublasSideMode_t side,
                                                  cublasOperation_t trans, int m, int n, int k, const __HEDDLE_T *A,
                                                  int lda, const __HEDDLE_T *tau, const __HEDDLE_T *C, int ldc,
                                                  int *lwork);
cusolverStatus_t __HEDDLE_UNITARY(mqr)(cusolverDnHandle_t handle, cublasSideMode_t side, cublasOperation_t trans, int m,
                                       int n, int k, const __HEDDLE_T *A, int lda, const __HEDDLE_T *tau, __HEDDLE_T *C,
                                       int ldc, __HEDDLE_T *work, int lwork, int *info);
cusolverStatus_t __HEDDLE_SOLVER(gebrd_bufferSize)(cusolverDnHandle_t handle, int m, int n, int *lwork);
cusolverStatus_t __HEDDLE_SOLVER(gebrd)(cusolverDnHandle_t handle, int m, int n, __HEDDLE_T *A, int lda,
                                        __HEDDLE_REAL *d, __HEDDLE_REAL *e, __HEDDLE_T *tauq, __HEDDLE_T *taup,
                                        __HEDDLE_T *work, int lwork, int *info);
cusolverStatus_t __HEDDLE_UNITARY(gbr_bufferSize)(cusolverDnHandle_t handle, cublasSideMode_t side, int m, int n, int k,
                                                  const __HEDDLE_T *A, int lda, const __HEDDLE_T *tau, int *lwork);
cusolverStatus_t __HEDDLE_UNITARY(gbr)(cusolverDnHandle_t handle, cublasSideMode_t side, int m, int n, int k,
                                       __HEDDLE_T *A, int lda, const __HEDDLE_T *tau, __HEDDLE_T *work, int lwork,
                                       int *info);
cusolverStatus_t __HEDDLE_HERMITIAN(trd_bufferSize)(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n,
                                                    const __HEDDLE_T *A, int lda, const __HEDDLE_REAL *d,
                                                    const __HEDDLE_REAL *e, const __HEDDLE_T *tau, int *lwork);
cusolverStatus_t __HEDDLE_HERMITIAN(trd)(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, __HEDDLE_T *A,
                                         int lda, __HEDDLE_REAL *d, __HEDDLE_REAL *e, __HEDDLE_T *tau, __HEDDLE_T *work,
                                         int lwork, int *info);
cusolverStatus_t __HEDDLE_UNITARY(gtr_bufferSize)(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n,
                                                  const __HEDDLE_T *A, int lda, const __HEDDLE_T *tau, int *lwork);
cusolverStatus_t __HEDDLE_UNITARY(gtr)(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, __HEDDLE_T *A, int lda,
                                       const __HEDDLE_T *tau, __HEDDLE_T *work, int lwork, int *info);
cusolverStatus_t __HEDDLE_UNITARY(mtr_bufferSize)(cusolverDnHandle_t handle, cublasSideMode_t side,
                                                  cublasFillMode_t uplo, cublasOperation_t trans, int m, int n,
                                                  const __HEDDLE_T *A, int lda, const __HEDDLE_T *tau,
                                                  const __HEDDLE_T *C, int ldc, int *lwork);
cusolverStatus_t __HEDDLE_UNITARY(mtr)(cusolverDnHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo,
                                       cublasOperation_t trans, int m, int n, __HEDDLE_T *A, int lda, __HEDDLE_T *tau,
                                       __HEDDLE_T *C, int ldc, __HEDDLE_T *work, int lwork, int *info);

/* Eigenvalues of a Hermitian matrix or pencil, ascending: all, a range of them (x), or by Jacobi rotations (j). */
cusolverStatus_t __HEDDLE_HERMITIAN(evd_bufferSize)(cusolverDnHandle_t handle, cusolverEigMode_t jobz,
                                                    cublasFillMode_t uplo, int n, const __HEDDLE_T *A, int lda,
                                                    const __HEDDLE_REAL *W, int *lwork);
cusolverStatus_t __HEDDLE_HERMITIAN(evd)(cusolverDnHandle_t handle, cusolverEigMode_t jobz, cublasFillMode_t uplo,
                                         int n, __HEDDLE_T *A, int lda, __HEDDLE_REAL *W, __HEDDLE_T *work, int lwork,
                                         int *info);
cusolverStatus_t __HEDDLE_HERMITIAN(evdx_bufferSize)(cusolverDnHandle_t handle, cusolverEigMode_t jobz,
                                                     cusolverEigRange_t range, cublasFillMode_t uplo, int n,
                                                     const __HEDDLE_T *A, int lda, __HEDDLE_REAL vl, __HEDDLE_REAL vu,
                                                     int il, int iu, int *found, const __HEDDLE_REAL *W, int *lwork);
cusolverStatus_t __HEDDLE_HERMITIAN(evdx)(cusolverDnHandle_t handle, cusolverEigMode_t jobz, cusolverEigRange_t range,
                                          cublasFillMode_t uplo, int n, __HEDDLE_T *A, int lda, __HEDDLE_REAL vl,
                                          __HEDDLE_REAL vu, int il, int iu, int *found, __HEDDLE_REAL *W,
                                          __HEDDLE_T *work, int lwork, int *info);
cusolverStatus_t __HEDDLE_HERMITIAN(evj_bufferSize)(cusolverDnHandle_t handle, cusolverEigMode_t jobz,
                                                    cublasFillMode_t uplo, int n, const __HEDDLE_T *A, int lda,
                                                    const __HEDDLE_REAL *W, int *lwork, syevjInfo_t params);
cusolverStatus_t __HEDDLE_HERMITIAN(evj)(cusolverDnHandle_t handle, cusolverEigMode_t jobz, cublasFillMode_t uplo,
                                         int n, __HEDDLE_T *A, int lda, __HEDDLE_REAL *W, __HEDDLE_T *work, int lwork,
                                         int *info, syevjInfo_t params);
cusolverStatus_t __HEDDLE_HERMITIAN(evjBatched_bufferSize)(cusolverDnHandle_t handle, cusolverEigMode_t jobz,
                                                           cublasFillMode_t uplo, int n, const __HEDDLE_T *A, int lda,
                                                           const __HEDDLE_REAL *W, int *lwork, syevjInfo_t params,
                                                           int batch);
cusolverStatus_t __HEDDLE_HERMITIAN(evjBatched)(cusolverDnHandle_t handle, cusolverEigMode_t jobz,
                                                cublasFillMode_t uplo, int n, __HEDDLE_T *A, int lda, __HEDDLE_REAL *W,
                                                __HEDDLE_T *work, int lwork, int *info, syevjInfo_t params, int batch);
cusolverStatus_t __HEDDLE_HERMITIAN(gvd_bufferSize)(cusolverDnHandle_t handle, cusolverEigType_t itype,
                                                    cusolverEigMode_t jobz, cublasFillMode_t uplo, int n,
                                                    const __HEDDLE_T *A, int lda, const __HEDDLE_T *B, int ldb,
                                                    const __HEDDLE_REAL *W, int *lwork);
cusolverStatus_t __HEDDLE_HERMITIAN(gvd)(cusolverDnHandle_t handle, cusolverEigType_t itype, cusolverEigMode_t jobz,
                                         cublasFillMode_t uplo, int n, __HEDDLE_T *A, int lda, __HEDDLE_T *B, int ldb,
                                         __HEDDLE_REAL *W, __HEDDLE_T *work, int lwork, int *info);
cusolverStatus_t __HEDDLE_HERMITIAN(gvdx_bufferSize)(cusolverDnHandle_t handle, cusolverEigType_t itype,
                                                     cusolverEigMode_t jobz, cusolverEigRange_t range,
                                                     cublasFillMode_t uplo, int n, const __HEDDLE_T *A, int lda,
                                                     const __HEDDLE_T *B, int ldb, __HEDDLE_REAL vl, __HEDDLE_REAL vu,
                                                     int il, int iu, int *found, const __HEDDLE_REAL *W, int *lwork);
cusolverStatus_t __HEDDLE_HERMITIAN(gvdx)(cusolverDnHandle_t handle, cusolverEigType_t itype, cusolverEigMode_t jobz,
                                          cusolverEigRange_t range, cublasFillMode_t uplo, int n, __HEDDLE_T *A,
                                          int lda, __HEDDLE_T *B, int ldb, __HEDDLE_REAL vl, __HEDDLE_REAL vu, int il,
                                          int iu, int *found, __HEDDLE_REAL *W, __HEDDLE_T *work, int lwork, int *info);
cusolverStatus_t __HEDDLE_HERMITIAN(gvj_bufferSize)(cusolverDnHandle_t handle, cusolverEigType_t itype,
                                                    cusolverEigMode_t jobz, cublasFillMode_t uplo, int n,
                                                    const __HEDDLE_T *A, int lda, const __HEDDLE_T *B, int ldb,
                                                    const __HEDDLE_REAL *W, int *lwork, syevjInfo_t params);
cusolverStatus_t __HEDDLE_HERMITIAN(gvj)(cusolverDnHandle_t handle, cusolverEigType_t itype, cusolverEigMode_t jobz,
                                         cublasFillMode_t uplo, int n, __HEDDLE_T *A, int lda, __HEDDLE_T *B, int ldb,
                                         __HEDDLE_REAL *W, __HEDDLE_T *work, int lwork, int *info, syevjInfo_t params);

/* Singular values, descending. gesvd gives the adjoint of V, and the others V itself. */
cusolverStatus_t __HEDDLE_SOLVER(gesvd_bufferSize)(cusolverDnHandle_t handle, int m, int n, int *lwork);
cusolverStatus_t __HEDDLE_SOLVER(gesvd)(cusolverDnHandle_t handle, signed char jobu, signed char jobvt, int m, int n,
                                        __HEDDLE_T *A, int lda, __HEDDLE_REAL *S, __HEDDLE_T *U, int ldu, __HEDDLE_T *V,
                                        int ldv, __HEDDLE_T *work, int lwork, __HEDDLE_REAL *rwork, int *info);
cusolverStatus_t __HEDDLE_SOLVER(gesvdj_bufferSize)(cusolverDnHandle_t handle, cusolverEigMode_t jobz, int econ, int m,
                                                    int n, const __HEDDLE_T *A, int lda, const __HEDDLE_REAL *S,
                                                    const __HEDDLE_T *U, int ldu, const __HEDDLE_T *V, int ldv,
                                                    int *lwork, gesvdjInfo_t params);
cusolverStatus_t __HEDDLE_SOLVER(gesvdj)(cusolverDnHandle_t handle, cusolverEigMode_t jobz, int econ, int m, int n,
                                         __HEDDLE_T *A, int lda, __HEDDLE_REAL *S, __HEDDLE_T *U, int ldu,
                                         __HEDDLE_T *V, int ldv, __HEDDLE_T *work, int lwork, int *info,
                                         gesvdjInfo_t params);
cusolverStatus_t __HEDDLE_SOLVER(gesvdjBatched_bufferSize)(cusolverDnHandle_t handle, cusolverEigMode_t jobz, int m,
                                                           int n, const __HEDDLE_T *A, int lda, const __HEDDLE_REAL *S,
                                                           const __HEDDLE_T *U, int ldu, const __HEDDLE_T *V, int ldv,
                                                           int *lwork, gesvdjInfo_t params, int batch);
cusolverStatus_t __HEDDLE_SOLVER(gesvdjBatched)(cusolverDnHandle_t handle, cusolverEigMode_t jobz, int m, int n,
                                                __HEDDLE_T *A, int lda, __HEDDLE_REAL *S, __HEDDLE_T *U, int ldu,
                                                __HEDDLE_T *V, int ldv, __HEDDLE_T *work, int lwork, int *info,
                                                gesvdjInfo_t params, int batch);
cusolverStatus_t __HEDDLE_SOLVER(gesvdaStridedBatched_bufferSize)(cusolverDnHandle_t handle, cusolverEigMode_t jobz,
                                                                  int rank, int m, int n, const __HEDDLE_T *A, int lda,
                                                                  long long strideA, const __HEDDLE_REAL *S,
                                                                  long long strideS, const __HEDDLE_T *U, int ldu,
                                                                  long long strideU, const __HEDDLE_T *V, int ldv,
                                                                  long long strideV, int *lwork, int batch);
cusolverStatus_t __HEDDLE_SOLVER(gesvdaStridedBatched)(cusolverDnHandle_t handle, cusolverEigMode_t jobz, int rank,
                                                       int m, int n, const __HEDDLE_T *A, int lda, long long strideA,
                                                       __HEDDLE_REAL *S, long long strideS, __HEDDLE_T *U, int ldu,
                                                       long long strideU, __HEDDLE_T *V, int ldv, long long strideV,
                                                       __HEDDLE_T *work, int lwork, int *info, double *residuals,
                                                       int batch);
