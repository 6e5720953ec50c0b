/* cuSOLVER's routines, under LAPACK's names. Each turns the arguments of a call into a Problem. Matrices come with
 * their shapes; where a routine works out a shape itself, it says so. */
#pragma once
#include "libs/cusolver/problem.h"

/* ---- linear.c. Pivots without data mean that no rows are swapped ---- */

Problem potrf(cublasFillMode_t uplo, Matrix a);
Problem potrs(cublasFillMode_t uplo, Matrix a, Matrix b);
Problem potri(cublasFillMode_t uplo, Matrix a);
Problem lauum(cublasFillMode_t uplo, Matrix a);
Problem trtri(cublasFillMode_t uplo, cublasDiagType_t diagonal, Matrix a);
Problem getrf(Matrix a, Matrix pivots);
Problem getrs(cublasOperation_t op, Matrix a, Matrix pivots, Matrix b);
Problem laswp(Matrix a, int first, int last, const int *pivots, int increment);
Problem sytrf(cublasFillMode_t uplo, Matrix a, Matrix pivots);
Problem sytrs(cublasFillMode_t uplo, Matrix a, Matrix pivots, Matrix b);
Problem sytri(cublasFillMode_t uplo, Matrix a, Matrix pivots);

/* ---- orthogonal.c. ormqr and ormtr work out the shapes of `a` and `tau` from `c` and `k` ---- */

Problem geqrf(Matrix a, Matrix tau);
Problem orgqr(Matrix a, Matrix tau);
Problem ormqr(cublasSideMode_t side, cublasOperation_t op, int k, const void *a, int lda, const void *tau, Matrix c);
Problem larft(cusolverDirectMode_t direction, cusolverStorevMode_t storage, Matrix v, Matrix tau, Matrix t);
Problem gebrd(Matrix a, void *diagonal, void *off_diagonal, void *column_tau, void *row_tau);
Problem orgbr(cublasSideMode_t side, int k, Matrix a, const void *tau);
Problem sytrd(cublasFillMode_t uplo, Matrix a, const void *diagonal, const void *off_diagonal, const void *tau);
Problem orgtr(cublasFillMode_t uplo, Matrix a, const void *tau);
Problem ormtr(cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t op, const void *a, int lda,
              const void *tau, Matrix c);

/* ---- eigen.c ---- */

Problem syevd(cusolverEigMode_t job, cublasFillMode_t uplo, Matrix a, Matrix values);
/* `spectrum` has one element for each eigenvalue, even if it is real, and so holds two. */
Problem geev(cusolverEigMode_t left_job, cusolverEigMode_t right_job, Matrix a, Matrix spectrum, Matrix left,
             Matrix right);

/* These vary a problem of syevd. `found` is one integer in host memory. */
Problem with_pencil(Problem problem, cusolverEigType_t type, Matrix b);
Problem with_range(Problem problem, cusolverEigRange_t range, double low, double high, int64_t first, int64_t last,
                   Matrix found);

/* ---- singular.c. The routines work out the shapes of `u` and `v`, and `values` has as many as are wanted ---- */

Problem gesvd(int u_job, int v_job, Matrix a, Matrix values, Matrix u, Matrix v_adjoint);
Problem gesvdj(cusolverEigMode_t job, bool thin, Matrix a, Matrix values, Matrix u, Matrix v);
/* `residuals` is in host memory, or NULL. */
Problem gesvda(cusolverEigMode_t job, Matrix a, Matrix values, Matrix u, Matrix v, double *residuals);
Problem gesvdr(int u_job, int v_job, int64_t oversampling, int64_t iterations, Matrix a, Matrix values, Matrix u,
               Matrix v);

/* ---- jacobi.c ---- */

/* Gives a problem of syevd or gesvdj the settings of a syevjInfo_t or gesvdjInfo_t, which also receives the outcome. */
Problem with_jacobi(Problem problem, void *info);
