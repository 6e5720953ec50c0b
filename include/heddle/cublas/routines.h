/* cuBLAS's routines. The headers declare them from these lists, and the library defines them from the same.
 *
 * A list calls X(name, family, T, R, parameters...) for each routine, as in X(Saxpy, axpy, float, float, n, ...). The
 * routines of a family do the same thing, to other types or to a batch. parameters.h has the parameters' types. */
#pragma once
#include "parameters.h"

/* clang-format off */
/* A family in the real precisions, the complex ones, or all four. `form` ends each name. */
#define __BLAS_SD(X, family, form, ...)                     \
    X(S##family##form, family, float, float, __VA_ARGS__)   \
    X(D##family##form, family, double, double, __VA_ARGS__)
#define __BLAS_CZ(X, family, form, ...)                              \
    X(C##family##form, family, cuComplex, float, __VA_ARGS__)        \
    X(Z##family##form, family, cuDoubleComplex, double, __VA_ARGS__)
#define __BLAS_SDCZ(X, ...) __BLAS_SD(X, __VA_ARGS__) __BLAS_CZ(X, __VA_ARGS__)

/* The same, where the names are irregular. */
#define __BLAS_NAMED(X, s, d, c, z, family, ...)       \
    X(s, family, float, float, __VA_ARGS__)            \
    X(d, family, double, double, __VA_ARGS__)          \
    X(c, family, cuComplex, float, __VA_ARGS__)        \
    X(z, family, cuDoubleComplex, double, __VA_ARGS__)

/* Reductions of level 1. Each row names its result first, though that is passed last. */
#define __BLAS_REDUCTIONS(X)                                                        \
    __BLAS_SD(X, dot, , result, n, x, incx, y, incy)                                \
    __BLAS_CZ(X, dotu, , result, n, x, incx, y, incy)                               \
    __BLAS_CZ(X, dotc, , result, n, x, incx, y, incy)                               \
    __BLAS_NAMED(X, Snrm2, Dnrm2, Scnrm2, Dznrm2, nrm2, real_result, n, x, incx)    \
    __BLAS_NAMED(X, Sasum, Dasum, Scasum, Dzasum, asum, real_result, n, x, incx)    \
    __BLAS_NAMED(X, Isamax, Idamax, Icamax, Izamax, amax, index_result, n, x, incx) \
    __BLAS_NAMED(X, Isamin, Idamin, Icamin, Izamin, amin, index_result, n, x, incx)

/* The rest of level 1. A rotation's cosine and sine are its alpha and beta, and rotm's parameters are its A. */
#define __BLAS_LEVEL1(X)                                                                       \
    __BLAS_SDCZ(X, axpy, , n, alpha, x, incx, y_out, incy)                                     \
    __BLAS_SDCZ(X, copy, , n, x, incx, y_out, incy)                                            \
    __BLAS_SDCZ(X, swap, , n, x_out, incx, y_out, incy)                                        \
    __BLAS_SDCZ(X, scal, , n, alpha, x_out, incx)                                              \
    X(Csscal, scal, cuComplex, float, n, real_alpha, x_out, incx)                              \
    X(Zdscal, scal, cuDoubleComplex, double, n, real_alpha, x_out, incx)                       \
    __BLAS_SDCZ(X, rot, , n, x_out, incx, y_out, incy, real_alpha, beta)                       \
    X(Csrot, rot, cuComplex, float, n, x_out, incx, y_out, incy, real_alpha, real_beta)        \
    X(Zdrot, rot, cuDoubleComplex, double, n, x_out, incx, y_out, incy, real_alpha, real_beta) \
    __BLAS_SD(X, rotm, , n, x_out, incx, y_out, incy, A)

/* These make rotations: rotg(a, b, c, s) and rotmg(d1, d2, x1, y1, parameters). They have no 64-bit forms. */
#define __BLAS_REAL_ROTATIONS(X)                          \
    __BLAS_SD(X, rotg, , A_out, B_out, real_C_out, x_out) \
    __BLAS_SD(X, rotmg, , A_out, B_out, x_out, y, C_out)
#define __BLAS_COMPLEX_ROTATIONS(X) __BLAS_CZ(X, rotg, , A_out, B_out, real_C_out, x_out)

#define __BLAS_LEVEL2(X)                                                                    \
    __BLAS_SDCZ(X, gemv, , transa, m, n, alpha, A, lda, x, incx, beta, y_out, incy)         \
    __BLAS_SDCZ(X, gbmv, , transa, m, n, kl, ku, alpha, A, lda, x, incx, beta, y_out, incy) \
    __BLAS_SD(X, symv, , uplo, n, alpha, A, lda, x, incx, beta, y_out, incy)                \
    __BLAS_CZ(X, hemv, , uplo, n, alpha, A, lda, x, incx, beta, y_out, incy)                \
    __BLAS_SD(X, sbmv, , uplo, n, k, alpha, A, lda, x, incx, beta, y_out, incy)             \
    __BLAS_CZ(X, hbmv, , uplo, n, k, alpha, A, lda, x, incx, beta, y_out, incy)             \
    __BLAS_SD(X, spmv, , uplo, n, alpha, A, x, incx, beta, y_out, incy)                     \
    __BLAS_CZ(X, hpmv, , uplo, n, alpha, A, x, incx, beta, y_out, incy)                     \
    __BLAS_SDCZ(X, trmv, , uplo, transa, diag, n, A, lda, x_out, incx)                      \
    __BLAS_SDCZ(X, trsv, , uplo, transa, diag, n, A, lda, x_out, incx)                      \
    __BLAS_SDCZ(X, tbmv, , uplo, transa, diag, n, k, A, lda, x_out, incx)                   \
    __BLAS_SDCZ(X, tbsv, , uplo, transa, diag, n, k, A, lda, x_out, incx)                   \
    __BLAS_SDCZ(X, tpmv, , uplo, transa, diag, n, A, x_out, incx)                           \
    __BLAS_SDCZ(X, tpsv, , uplo, transa, diag, n, A, x_out, incx)                           \
    __BLAS_SD(X, ger, , m, n, alpha, x, incx, y, incy, A_out, lda)                          \
    __BLAS_CZ(X, geru, , m, n, alpha, x, incx, y, incy, A_out, lda)                         \
    __BLAS_CZ(X, gerc, , m, n, alpha, x, incx, y, incy, A_out, lda)                         \
    __BLAS_SD(X, syr, , uplo, n, alpha, x, incx, A_out, lda)                                \
    __BLAS_CZ(X, her, , uplo, n, real_alpha, x, incx, A_out, lda)                           \
    __BLAS_SD(X, spr, , uplo, n, alpha, x, incx, A_out)                                     \
    __BLAS_CZ(X, hpr, , uplo, n, real_alpha, x, incx, A_out)                                \
    __BLAS_SD(X, syr2, , uplo, n, alpha, x, incx, y, incy, A_out, lda)                      \
    __BLAS_CZ(X, her2, , uplo, n, alpha, x, incx, y, incy, A_out, lda)                      \
    __BLAS_SD(X, spr2, , uplo, n, alpha, x, incx, y, incy, A_out)                           \
    __BLAS_CZ(X, hpr2, , uplo, n, alpha, x, incx, y, incy, A_out)

/* Level 2 that the legacy API lacks. */
#define __BLAS_COMPLEX_SYMMETRIC(X)                                          \
    __BLAS_CZ(X, symv, , uplo, n, alpha, A, lda, x, incx, beta, y_out, incy) \
    __BLAS_CZ(X, syr, , uplo, n, alpha, x, incx, A_out, lda)                 \
    __BLAS_CZ(X, syr2, , uplo, n, alpha, x, incx, y, incy, A_out, lda)

#define __BLAS_LEVEL3(X)                                                                     \
    __BLAS_SDCZ(X, gemm, , transa, transb, m, n, k, alpha, A, lda, B, ldb, beta, C_out, ldc) \
    __BLAS_SDCZ(X, symm, , side, uplo, m, n, alpha, A, lda, B, ldb, beta, C_out, ldc)        \
    __BLAS_CZ(X, hemm, , side, uplo, m, n, alpha, A, lda, B, ldb, beta, C_out, ldc)          \
    __BLAS_SDCZ(X, syrk, , uplo, transa, n, k, alpha, A, lda, beta, C_out, ldc)              \
    __BLAS_CZ(X, herk, , uplo, transa, n, k, real_alpha, A, lda, real_beta, C_out, ldc)      \
    __BLAS_SDCZ(X, syr2k, , uplo, transa, n, k, alpha, A, lda, B, ldb, beta, C_out, ldc)     \
    __BLAS_CZ(X, her2k, , uplo, transa, n, k, alpha, A, lda, B, ldb, real_beta, C_out, ldc)  \
    __BLAS_SDCZ(X, trsm, , side, uplo, transa, diag, m, n, alpha, A, lda, B_out, ldb)

/* The legacy API has trmm in place. */
#define __BLAS_TRMM(X) __BLAS_SDCZ(X, trmm, , side, uplo, transa, diag, m, n, alpha, A, lda, B, ldb, C_out, ldc)

/* The extensions that cublasXt has too. */
#define __BLAS_RANK_EXTENSIONS(X)                                                           \
    __BLAS_SDCZ(X, syrkx, , uplo, transa, n, k, alpha, A, lda, B, ldb, beta, C_out, ldc)    \
    __BLAS_CZ(X, herkx, , uplo, transa, n, k, alpha, A, lda, B, ldb, real_beta, C_out, ldc)

#define __BLAS_EXTENSIONS(X)                                                                                         \
    __BLAS_SDCZ(X, geam, , transa, transb, m, n, alpha, A, lda, beta, B, ldb, C_out, ldc)                            \
    __BLAS_SDCZ(X, dgmm, , side, m, n, A, lda, x, incx, C_out, ldc)                                                  \
    __BLAS_SDCZ(X, gemv, Batched, transa, m, n, alpha, A_list, lda, x_list, incx, beta, y_out_list, incy, batchCount)     \
    __BLAS_SDCZ(X, gemv, StridedBatched, transa, m, n, alpha, A, lda, stridea, x, incx, stridex, beta, y_out, incy,  \
                stridey, batchCount)                                                                                      \
    __BLAS_SDCZ(X, trsm, Batched, side, uplo, transa, diag, m, n, alpha, A_list, lda, B_out_list, ldb, batchCount)        \
    __BLAS_SDCZ(X, gemm, Batched, transa, transb, m, n, k, alpha, A_list, lda, B_list, ldb, beta, C_out_list, ldc,   \
                batchCount)                                                                                               \
    __BLAS_SDCZ(X, gemm, StridedBatched, transa, transb, m, n, k, alpha, A, lda, stridea, B, ldb, strideb, beta,     \
                C_out, ldc, stridec, batchCount)                                                                          \
    __BLAS_CZ(X, gemm, 3m, transa, transb, m, n, k, alpha, A, lda, B, ldb, beta, C_out, ldc)                         \
    X(Cgemm3mBatched, gemm, cuComplex, float, transa, transb, m, n, k, alpha, A_list, lda, B_list, ldb, beta,        \
      C_out_list, ldc, batchCount)                                                                                        \
    X(Cgemm3mStridedBatched, gemm, cuComplex, float, transa, transb, m, n, k, alpha, A, lda, stridea, B, ldb,        \
      strideb, beta, C_out, ldc, stridec, batchCount)                                                                     \
    X(SgemmGroupedBatched, grouped, float, float, group_transa, group_transb, group_m, group_n, group_k,             \
      group_alpha, A_list, group_lda, B_list, group_ldb, group_beta, C_out_list, group_ldc, group_count, group_size) \
    X(DgemmGroupedBatched, grouped, double, double, group_transa, group_transb, group_m, group_n, group_k,           \
      group_alpha, A_list, group_lda, B_list, group_ldb, group_beta, C_out_list, group_ldc, group_count, group_size)

/* Extensions that take their types as arguments. Where the scalars have a type, it stands as R. */
#define __BLAS_MIXED(X)                                                                                              \
    X(DotEx, dotu, void, void, n, x, xType, incx, y, yType, incy, result, resultType, executionType)                 \
    X(DotcEx, dotc, void, void, n, x, xType, incx, y, yType, incy, result, resultType, executionType)                \
    X(Nrm2Ex, nrm2, void, void, n, x, xType, incx, result, resultType, executionType)                                \
    X(AsumEx, asum, void, void, n, x, xType, incx, result, resultType, executionType)                                \
    X(IamaxEx, amax, void, void, n, x, xType, incx, index_result)                                                    \
    X(IaminEx, amin, void, void, n, x, xType, incx, index_result)                                                    \
    X(AxpyEx, axpy, void, void, n, alpha, alphaType, x, xType, incx, y_out, yType, incy, executionType)              \
    X(CopyEx, copy, void, void, n, x, xType, incx, y_out, yType, incy)                                               \
    X(SwapEx, swap, void, void, n, x_out, xType, incx, y_out, yType, incy)                                           \
    X(ScalEx, scal, void, void, n, alpha, alphaType, x_out, xType, incx, executionType)                              \
    X(RotEx, rot, void, void, n, x_out, xType, incx, y_out, yType, incy, alpha, beta, alphaType, executionType)      \
    X(RotmEx, rotm, void, void, n, x_out, xType, incx, y_out, yType, incy, A, Atype, executionType)                  \
    X(SgemmEx, gemm, void, float, transa, transb, m, n, k, real_alpha, A, Atype, lda, B, Btype, ldb, real_beta,      \
      C_out, Ctype, ldc)                                                                                             \
    X(CgemmEx, gemm, void, cuComplex, transa, transb, m, n, k, real_alpha, A, Atype, lda, B, Btype, ldb, real_beta,  \
      C_out, Ctype, ldc)                                                                                             \
    X(Cgemm3mEx, gemm, void, cuComplex, transa, transb, m, n, k, real_alpha, A, Atype, lda, B, Btype, ldb,           \
      real_beta, C_out, Ctype, ldc)                                                                                  \
    X(CsyrkEx, syrk, void, cuComplex, uplo, transa, n, k, real_alpha, A, Atype, lda, real_beta, C_out, Ctype, ldc)   \
    X(Csyrk3mEx, syrk, void, cuComplex, uplo, transa, n, k, real_alpha, A, Atype, lda, real_beta, C_out, Ctype, ldc) \
    X(CherkEx, herk, void, float, uplo, transa, n, k, real_alpha, A, Atype, lda, real_beta, C_out, Ctype, ldc)       \
    X(Cherk3mEx, herk, void, float, uplo, transa, n, k, real_alpha, A, Atype, lda, real_beta, C_out, Ctype, ldc)     \
    X(GemmEx, gemm, void, void, transa, transb, m, n, k, alpha, A, Atype, lda, B, Btype, ldb, beta, C_out, Ctype,    \
      ldc, computeType, algo)                                                                                        \
    X(GemmBatchedEx, gemm, void, void, transa, transb, m, n, k, alpha, A_list, Atype, lda, B_list, Btype, ldb, beta, \
      C_out_list, Ctype, ldc, batchCount, computeType, algo)                                                              \
    X(GemmStridedBatchedEx, gemm, void, void, transa, transb, m, n, k, alpha, A, Atype, lda, stridea, B, Btype, ldb, \
      strideb, beta, C_out, Ctype, ldc, stridec, batchCount, computeType, algo)                                           \
    X(GemmGroupedBatchedEx, grouped, void, void, group_transa, group_transb, group_m, group_n, group_k, group_alpha, \
      A_list, Atype, group_lda, B_list, Btype, group_ldb, group_beta, C_out_list, Ctype, group_ldc, group_count,     \
      group_size, computeType)

/* Extensions for 16-bit floats, which only C++ has. */
#define __BLAS_NARROW(X)                                                                                           \
    X(Hgemm, gemm, __half, __half, transa, transb, m, n, k, alpha, A, lda, B, ldb, beta, C_out, ldc)               \
    X(HgemmBatched, gemm, __half, __half, transa, transb, m, n, k, alpha, A_list, lda, B_list, ldb, beta,          \
      C_out_list, ldc, batchCount)                                                                                      \
    X(HgemmStridedBatched, gemm, __half, __half, transa, transb, m, n, k, alpha, A, lda, stridea, B, ldb, strideb, \
      beta, C_out, ldc, stridec, batchCount)                                                                            \
    __BLAS_NARROW_GEMV(X, HSHgemv, __half, y_out)                                                                  \
    __BLAS_NARROW_GEMV(X, HSSgemv, __half, real_y_out)                                                             \
    __BLAS_NARROW_GEMV(X, TSTgemv, __nv_bfloat16, y_out)                                                           \
    __BLAS_NARROW_GEMV(X, TSSgemv, __nv_bfloat16, real_y_out)
#define __BLAS_NARROW_GEMV(X, name, T, out)                                                                         \
    X(name##Batched, gemv, T, float, transa, m, n, real_alpha, A_list, lda, x_list, incx, real_beta, out##_list,    \
      incy, batchCount)                                                                                                  \
    X(name##StridedBatched, gemv, T, float, transa, m, n, real_alpha, A, lda, stridea, x, incx, stridex, real_beta, \
      out, incy, stridey, batchCount)

/* Extensions with no 64-bit forms. k counts right-hand sides, and geqrf's y is tau. */
#define __BLAS_ONLY_32(X)                                                                                          \
    __BLAS_SDCZ(X, getrf, Batched, n, A_out_list, lda, pivot_out_list, info_list, batchCount)                           \
    __BLAS_SDCZ(X, getrs, Batched, transa, n, k, A_list, lda, pivot_list, B_out_list, ldb, info, batchCount)            \
    __BLAS_SDCZ(X, getri, Batched, n, A_list, lda, pivot_list, C_out_list, ldc, info_list, batchCount)                  \
    __BLAS_SDCZ(X, matinv, Batched, n, A_list, lda, C_out_list, ldc, info_list, batchCount)                             \
    __BLAS_SDCZ(X, geqrf, Batched, m, n, A_out_list, lda, y_out_list, info, batchCount)                                 \
    __BLAS_SDCZ(X, gels, Batched, transa, m, n, k, A_out_list, lda, C_out_list, ldc, info, info_list, batchCount)       \
    __BLAS_SDCZ(X, tpttr, , uplo, n, A, C_out, ldc)                                                                \
    __BLAS_SDCZ(X, trttp, , uplo, n, A, lda, C_out)                                                                \
    X(RotgEx, rotg, void, void, A_out, B_out, abType, C_out, x_out, csType, executionType)                         \
    X(RotmgEx, rotmg, void, void, A_out, Atype, B_out, Btype, x_out, xType, y, yType, C_out, Ctype, executionType)

/* What the includer defines as __BLAS_ROUTINE(function, family, T, R, I, parameters...) is called by these, which give
 * a row its full names: with or without _v2, and with or without a 64-bit form. */
#define __BLAS_AS_32(name, family, T, R, ...) __BLAS_ROUTINE(cublas##name, family, T, R, int, __VA_ARGS__)
#define __BLAS_AS_64(name, family, T, R, ...) __BLAS_ROUTINE(cublas##name##_64, family, T, R, int64_t, __VA_ARGS__)
#define __BLAS_AS_BOTH(...) __BLAS_AS_32(__VA_ARGS__) __BLAS_AS_64(__VA_ARGS__)
#define __BLAS_AS_V2_32(name, ...) __BLAS_AS_32(name##_v2, __VA_ARGS__)
#define __BLAS_AS_V2(name, ...) __BLAS_AS_BOTH(name##_v2, __VA_ARGS__)
#define __BLAS_AS_REDUCTION(name, family, T, R, last, ...) __BLAS_AS_V2(name, family, T, R, __VA_ARGS__, last)
#define __BLAS_AS_XT(name, family, T, R, ...) __BLAS_ROUTINE(cublasXt##name, family, T, R, size_t, __VA_ARGS__)

/* All of the current API but __BLAS_NARROW. */
#define __BLAS_ROUTINES                       \
    __BLAS_REDUCTIONS(__BLAS_AS_REDUCTION)    \
    __BLAS_REAL_ROTATIONS(__BLAS_AS_V2_32)    \
    __BLAS_COMPLEX_ROTATIONS(__BLAS_AS_V2_32) \
    __BLAS_LEVEL1(__BLAS_AS_V2)               \
    __BLAS_LEVEL2(__BLAS_AS_V2)               \
    __BLAS_COMPLEX_SYMMETRIC(__BLAS_AS_V2)    \
    __BLAS_LEVEL3(__BLAS_AS_V2)               \
    __BLAS_TRMM(__BLAS_AS_V2)                 \
    __BLAS_RANK_EXTENSIONS(__BLAS_AS_BOTH)    \
    __BLAS_EXTENSIONS(__BLAS_AS_BOTH)         \
    __BLAS_MIXED(__BLAS_AS_BOTH)              \
    __BLAS_ONLY_32(__BLAS_AS_32)

#define __BLAS_XT_ROUTINES __BLAS_LEVEL3(__BLAS_AS_XT) __BLAS_TRMM(__BLAS_AS_XT) __BLAS_RANK_EXTENSIONS(__BLAS_AS_XT)
/* clang-format on */
