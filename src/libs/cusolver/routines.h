/* cuSOLVER's routines, under LAPACK's names. Each turns the arguments of a call into a Problem. Matrices come with
 * their shapes; where a routine works out a shape itself, it says so. */
#pragma once
#include "libs/cusolver/problem.h"

/* ---- linear.c. Pivots without data mean that no rows are swapped ---- */

Problem potrf(cublasFillMode_t uplo, View a);
Problem potrs(cublasFillMode_t uplo, View a, View b);
Problem potri(cublasFillMode_t uplo, View a);
Problem lauum(cublasFillMode_t uplo, View a);
Problem trtri(cublasFillMode_t uplo, cublasDiagType_t diagonal, View a);
Problem getrf(View a, View pivots);
Problem getrs(cublasOperation_t op, View a, View pivots, View b);
Problem laswp(View a, int first, int last, const int *pivots, int increment);
Problem sytrf(cublasFillMode_t uplo, View a, View pivots);
Problem sytrs(cublasFillMode_t uplo, View a, View pivots, View b);
Problem sytri(cublasFillMode_t uplo, View a, View pivots);

/* ---- orthogonal.c. ormqr and ormtr work out the shapes of `a` and `tau` from `c` and `k` ---- */

Problem geqrf(View a, View tau);
Problem orgqr(View a, View tau);
Problem ormqr(cublasSideMode_t side, cublasOperation_t op, int k, const void *a, int lda, const void *tau, View c);
Problem larft(cusolverDirectMode_t direction, cusolverStorevMode_t storage, View v, View tau, View t);
Problem gebrd(View a, void *diagonal, void *off_diagonal, void *column_tau, void *row_tau);
Problem orgbr(cublasSideMode_t side, int k, View a, const void *tau);
Problem sytrd(cublasFillMode_t uplo, View a, const void *diagonal, const void *off_diagonal, const void *tau);
Problem orgtr(cublasFillMode_t uplo, View a, const void *tau);
Problem ormtr(cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t op, const void *a, int lda,
              const void *tau, View c);

/* ---- eigen.c ---- */

Problem syevd(cusolverEigMode_t job, cublasFillMode_t uplo, View a, View values);
/* `spectrum` has one element for each eigenvalue, even if it is real, and so holds two. */
Problem geev(cusolverEigMode_t left_job, cusolverEigMode_t right_job, View a, View spectrum, View left, View right);

/* These vary a problem of syevd. `found` is one integer in host memory. */
Problem with_pencil(Problem problem, cusolverEigType_t type, View b);
Problem with_range(Problem problem, cusolverEigRange_t range, double low, double high, int64_t first, int64_t last,
                   View found);

/* ---- singular.c. The routines work out the shapes of `u` and `v`, and `values` has as many as are wanted ---- */

Problem gesvd(int u_job, int v_job, View a, View values, View u, View v_adjoint);
Problem gesvdj(cusolverEigMode_t job, bool thin, View a, View values, View u, View v);
/* `residuals` is in host memory, or NULL. */
Problem gesvda(cusolverEigMode_t job, View a, View values, View u, View v, double *residuals);
Problem gesvdr(int u_job, int v_job, int64_t oversampling, int64_t iterations, View a, View values, View u, View v);

/* ---- jacobi.c ---- */

/* Gives a problem of syevd or gesvdj the settings of a syevjInfo_t or gesvdjInfo_t, which also receives the outcome. */
Problem with_jacobi(Problem problem, void *info);
