/* The parameters that cuBLAS's routines are made of, by the names that routines.h uses.
 *
 * T is a routine's element type, R the real type that goes with it, and I its integer type. `use` says how modes and
 * scalars are passed, as that differs in the legacy API. */
#pragma once

/* clang-format off */
#define __BLAS_transa(use, T, R, I)        use##_MODE(cublasOperation_t)
#define __BLAS_transb(use, T, R, I)        use##_MODE(cublasOperation_t)
#define __BLAS_uplo(use, T, R, I)          use##_MODE(cublasFillMode_t)
#define __BLAS_side(use, T, R, I)          use##_MODE(cublasSideMode_t)
#define __BLAS_diag(use, T, R, I)          use##_MODE(cublasDiagType_t)

#define __BLAS_alpha(use, T, R, I)         use##_SCALAR(T)
#define __BLAS_beta(use, T, R, I)          use##_SCALAR(T)
#define __BLAS_real_alpha(use, T, R, I)    use##_SCALAR(R)
#define __BLAS_real_beta(use, T, R, I)     use##_SCALAR(R)

/* Sizes, leading dimensions, increments and the strides within a batch. */
#define __BLAS_m(use, T, R, I)             use##_PLAIN(I)
#define __BLAS_n(use, T, R, I)             use##_PLAIN(I)
#define __BLAS_k(use, T, R, I)             use##_PLAIN(I)
#define __BLAS_kl(use, T, R, I)            use##_PLAIN(I)
#define __BLAS_ku(use, T, R, I)            use##_PLAIN(I)
#define __BLAS_lda(use, T, R, I)           use##_PLAIN(I)
#define __BLAS_ldb(use, T, R, I)           use##_PLAIN(I)
#define __BLAS_ldc(use, T, R, I)           use##_PLAIN(I)
#define __BLAS_incx(use, T, R, I)          use##_PLAIN(I)
#define __BLAS_incy(use, T, R, I)          use##_PLAIN(I)
#define __BLAS_batchCount(use, T, R, I)    use##_PLAIN(I)
#define __BLAS_stridea(use, T, R, I)       use##_PLAIN(long long)
#define __BLAS_strideb(use, T, R, I)       use##_PLAIN(long long)
#define __BLAS_stridec(use, T, R, I)       use##_PLAIN(long long)
#define __BLAS_stridex(use, T, R, I)       use##_PLAIN(long long)
#define __BLAS_stridey(use, T, R, I)       use##_PLAIN(long long)

/* Matrices and vectors. A name that ends in _list is an array of their addresses, in device memory. */
#define __BLAS_A(use, T, R, I)             use##_PLAIN(const T *)
#define __BLAS_B(use, T, R, I)             use##_PLAIN(const T *)
#define __BLAS_x(use, T, R, I)             use##_PLAIN(const T *)
#define __BLAS_y(use, T, R, I)             use##_PLAIN(const T *)
#define __BLAS_A_out(use, T, R, I)         use##_PLAIN(T *)
#define __BLAS_B_out(use, T, R, I)         use##_PLAIN(T *)
#define __BLAS_C_out(use, T, R, I)         use##_PLAIN(T *)
#define __BLAS_x_out(use, T, R, I)         use##_PLAIN(T *)
#define __BLAS_y_out(use, T, R, I)         use##_PLAIN(T *)
#define __BLAS_real_C_out(use, T, R, I)    use##_PLAIN(R *)
#define __BLAS_real_y_out(use, T, R, I)    use##_PLAIN(R *)
#define __BLAS_A_list(use, T, R, I)        use##_PLAIN(const T *const *)
#define __BLAS_B_list(use, T, R, I)        use##_PLAIN(const T *const *)
#define __BLAS_x_list(use, T, R, I)        use##_PLAIN(const T *const *)
#define __BLAS_A_out_list(use, T, R, I)    use##_PLAIN(T *const *)
#define __BLAS_B_out_list(use, T, R, I)    use##_PLAIN(T *const *)
#define __BLAS_C_out_list(use, T, R, I)    use##_PLAIN(T *const *)
#define __BLAS_y_out_list(use, T, R, I)    use##_PLAIN(T *const *)
#define __BLAS_real_y_out_list(use, T, R, I) use##_PLAIN(R *const *)

/* Results. `info` is in host memory, and the others of LAPACK's kind are in device memory. */
#define __BLAS_result(use, T, R, I)        use##_PLAIN(T *)
#define __BLAS_real_result(use, T, R, I)   use##_PLAIN(R *)
#define __BLAS_index_result(use, T, R, I)  use##_PLAIN(I *)
#define __BLAS_pivot_list(use, T, R, I)    use##_PLAIN(const int *)
#define __BLAS_pivot_out_list(use, T, R, I) use##_PLAIN(int *)
#define __BLAS_info(use, T, R, I)          use##_PLAIN(int *)
#define __BLAS_info_list(use, T, R, I)     use##_PLAIN(int *)

/* Types, where T is void. */
#define __BLAS_Atype(use, T, R, I)         use##_PLAIN(cudaDataType)
#define __BLAS_Btype(use, T, R, I)         use##_PLAIN(cudaDataType)
#define __BLAS_Ctype(use, T, R, I)         use##_PLAIN(cudaDataType)
#define __BLAS_xType(use, T, R, I)         use##_PLAIN(cudaDataType)
#define __BLAS_yType(use, T, R, I)         use##_PLAIN(cudaDataType)
#define __BLAS_alphaType(use, T, R, I)     use##_PLAIN(cudaDataType)
#define __BLAS_abType(use, T, R, I)        use##_PLAIN(cudaDataType)
#define __BLAS_csType(use, T, R, I)        use##_PLAIN(cudaDataType)
#define __BLAS_resultType(use, T, R, I)    use##_PLAIN(cudaDataType)
#define __BLAS_executionType(use, T, R, I) use##_PLAIN(cudaDataType)
#define __BLAS_computeType(use, T, R, I)   use##_PLAIN(cublasComputeType_t)
#define __BLAS_algo(use, T, R, I)          use##_PLAIN(cublasGemmAlgo_t)

/* Arrays in host memory, with an element for each group. */
#define __BLAS_group_count(use, T, R, I)   use##_PLAIN(I)
#define __BLAS_group_transa(use, T, R, I)  use##_PLAIN(const cublasOperation_t *)
#define __BLAS_group_transb(use, T, R, I)  use##_PLAIN(const cublasOperation_t *)
#define __BLAS_group_m(use, T, R, I)       use##_PLAIN(const I *)
#define __BLAS_group_n(use, T, R, I)       use##_PLAIN(const I *)
#define __BLAS_group_k(use, T, R, I)       use##_PLAIN(const I *)
#define __BLAS_group_lda(use, T, R, I)     use##_PLAIN(const I *)
#define __BLAS_group_ldb(use, T, R, I)     use##_PLAIN(const I *)
#define __BLAS_group_ldc(use, T, R, I)     use##_PLAIN(const I *)
#define __BLAS_group_size(use, T, R, I)    use##_PLAIN(const I *)
#define __BLAS_group_alpha(use, T, R, I)   use##_PLAIN(const T *)
#define __BLAS_group_beta(use, T, R, I)    use##_PLAIN(const T *)
/* clang-format on */

/* F(context, name) for each of up to 22 names, with commas between. */
#define __BLAS_EACH(F, context, ...)                                                                       \
    __BLAS_NTH(__VA_ARGS__, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, \
               0)(F, context, __VA_ARGS__)
#define __BLAS_NTH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, count, ...) __BLAS_EACH_##count
#define __BLAS_EACH_1(F, c, name) F(c, name)
#define __BLAS_EACH_2(F, c, name, ...) F(c, name), __BLAS_EACH_1(F, c, __VA_ARGS__)
#define __BLAS_EACH_3(F, c, name, ...) F(c, name), __BLAS_EACH_2(F, c, __VA_ARGS__)
#define __BLAS_EACH_4(F, c, name, ...) F(c, name), __BLAS_EACH_3(F, c, __VA_ARGS__)
#define __BLAS_EACH_5(F, c, name, ...) F(c, name), __BLAS_EACH_4(F, c, __VA_ARGS__)
#define __BLAS_EACH_6(F, c, name, ...) F(c, name), __BLAS_EACH_5(F, c, __VA_ARGS__)
#define __BLAS_EACH_7(F, c, name, ...) F(c, name), __BLAS_EACH_6(F, c, __VA_ARGS__)
#define __BLAS_EACH_8(F, c, name, ...) F(c, name), __BLAS_EACH_7(F, c, __VA_ARGS__)
#define __BLAS_EACH_9(F, c, name, ...) F(c, name), __BLAS_EACH_8(F, c, __VA_ARGS__)
#define __BLAS_EACH_10(F, c, name, ...) F(c, name), __BLAS_EACH_9(F, c, __VA_ARGS__)
#define __BLAS_EACH_11(F, c, name, ...) F(c, name), __BLAS_EACH_10(F, c, __VA_ARGS__)
#define __BLAS_EACH_12(F, c, name, ...) F(c, name), __BLAS_EACH_11(F, c, __VA_ARGS__)
#define __BLAS_EACH_13(F, c, name, ...) F(c, name), __BLAS_EACH_12(F, c, __VA_ARGS__)
#define __BLAS_EACH_14(F, c, name, ...) F(c, name), __BLAS_EACH_13(F, c, __VA_ARGS__)
#define __BLAS_EACH_15(F, c, name, ...) F(c, name), __BLAS_EACH_14(F, c, __VA_ARGS__)
#define __BLAS_EACH_16(F, c, name, ...) F(c, name), __BLAS_EACH_15(F, c, __VA_ARGS__)
#define __BLAS_EACH_17(F, c, name, ...) F(c, name), __BLAS_EACH_16(F, c, __VA_ARGS__)
#define __BLAS_EACH_18(F, c, name, ...) F(c, name), __BLAS_EACH_17(F, c, __VA_ARGS__)
#define __BLAS_EACH_19(F, c, name, ...) F(c, name), __BLAS_EACH_18(F, c, __VA_ARGS__)
#define __BLAS_EACH_20(F, c, name, ...) F(c, name), __BLAS_EACH_19(F, c, __VA_ARGS__)
#define __BLAS_EACH_21(F, c, name, ...) F(c, name), __BLAS_EACH_20(F, c, __VA_ARGS__)
#define __BLAS_EACH_22(F, c, name, ...) F(c, name), __BLAS_EACH_21(F, c, __VA_ARGS__)

/* The parameter list for some names. */
#define __BLAS_PARAMETERS(use, T, R, I, ...) __BLAS_EACH(__BLAS_PARAMETER, (use, T, R, I), __VA_ARGS__)
#define __BLAS_PARAMETER(context, name) __BLAS_##name context name

#define __BLAS_V2_PLAIN(T) T
#define __BLAS_V2_MODE(T) T
#define __BLAS_V2_SCALAR(T) const T *

#define __BLAS_LEGACY_PLAIN(T) T
#define __BLAS_LEGACY_MODE(T) char
#define __BLAS_LEGACY_SCALAR(T) T
