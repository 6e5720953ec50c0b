/* The entry points of every routine, made from the lists that declare them. Each fills in a Request. */
#include "libs/cublas/request.h"

#include <cublasXt.h>

/* C lacks these. */
typedef struct Half __half;          // NOLINT(bugprone-reserved-identifier)
typedef struct Bfloat __nv_bfloat16; // NOLINT(bugprone-reserved-identifier)

/* clang-format off */
#define AS(T, type) T *: type, const T *: type
#define TYPE_AT(pointer)                                                                                  \
    _Generic((pointer), AS(float, CUDA_R_32F), AS(double, CUDA_R_64F), AS(cuComplex, CUDA_C_32F),         \
             AS(cuDoubleComplex, CUDA_C_64F), AS(__half, CUDA_R_16F), AS(__nv_bfloat16, CUDA_R_16BF),     \
             AS(int, CUDA_R_32I), default: NO_TYPE)
#define OPERAND(v, how) (Operand){.data = (void *)(v), .type = TYPE_AT(v), .access = (how)}
#define LIST(v, how) (Operand){.data = (void *)(v), .type = TYPE_AT(*(v)), .access = (how), .listed = true}

/* Where each parameter goes. */
#define TAKE_transa(v)           r.transa = (v), r.has |= HAS_TRANS
#define TAKE_transb(v)           r.transb = (v)
#define TAKE_uplo(v)             r.uplo = (v), r.has |= HAS_UPLO
#define TAKE_side(v)             r.side = (v)
#define TAKE_diag(v)             r.diag = (v), r.has |= HAS_DIAG
#define TAKE_m(v)                r.m = (v), r.has |= HAS_M
#define TAKE_n(v)                r.n = (v)
#define TAKE_k(v)                r.k = (v), r.has |= HAS_K
#define TAKE_kl(v)               r.kl = (v), r.has |= HAS_KL
#define TAKE_ku(v)               r.ku = (v)
#define TAKE_algo(v)             r.algo = (v)
#define TAKE_info(v)             r.info = (v)
#define TAKE_batchCount(v)       r.batch = (v)
#define TAKE_computeType(v)      r.compute = (v), r.has |= HAS_COMPUTE
#define TAKE_executionType(v)    r.precision = (v)
#define TAKE_alpha(v)            r.alpha = (Scalar){v, TYPE_AT(v), 0}, r.has |= HAS_ALPHA
#define TAKE_real_alpha(v)       r.alpha = (Scalar){v, TYPE_AT(v), 0}, r.has |= HAS_ALPHA
#define TAKE_beta(v)             r.beta = (Scalar){v, TYPE_AT(v), 0}, r.has |= HAS_BETA
#define TAKE_real_beta(v)        r.beta = (Scalar){v, TYPE_AT(v), 0}, r.has |= HAS_BETA
#define TAKE_alphaType(v)        r.alpha.type = r.beta.type = (v)
#define TAKE_A(v)                r.a = OPERAND(v, READ)
#define TAKE_B(v)                r.b = OPERAND(v, READ)
#define TAKE_x(v)                r.x = OPERAND(v, READ)
#define TAKE_y(v)                r.y = OPERAND(v, READ)
#define TAKE_A_out(v)            r.a = OPERAND(v, UPDATED)
#define TAKE_B_out(v)            r.b = OPERAND(v, UPDATED)
#define TAKE_C_out(v)            r.c = OPERAND(v, UPDATED)
#define TAKE_x_out(v)            r.x = OPERAND(v, UPDATED)
#define TAKE_y_out(v)            r.y = OPERAND(v, UPDATED)
#define TAKE_real_C_out(v)       r.c = OPERAND(v, UPDATED)
#define TAKE_real_y_out(v)       r.y = OPERAND(v, UPDATED)
#define TAKE_A_list(v)           r.a = LIST(v, READ)
#define TAKE_B_list(v)           r.b = LIST(v, READ)
#define TAKE_x_list(v)           r.x = LIST(v, READ)
#define TAKE_A_out_list(v)       r.a = LIST(v, UPDATED)
#define TAKE_B_out_list(v)       r.b = LIST(v, UPDATED)
#define TAKE_C_out_list(v)       r.c = LIST(v, UPDATED)
#define TAKE_y_out_list(v)       r.y = LIST(v, UPDATED)
#define TAKE_real_y_out_list(v)  r.y = LIST(v, UPDATED)
#define TAKE_result(v)           r.result = OPERAND(v, WRITTEN)
#define TAKE_real_result(v)      r.result = OPERAND(v, WRITTEN)
#define TAKE_index_result(v)     r.result = OPERAND(v, WRITTEN)
#define TAKE_pivot_list(v)       r.pivots = OPERAND(v, READ)
#define TAKE_pivot_out_list(v)   r.pivots = OPERAND(v, WRITTEN)
#define TAKE_info_list(v)        r.infos = OPERAND(v, WRITTEN)
#define TAKE_lda(v)              r.a.ld = (v), r.has |= HAS_LDA
#define TAKE_ldb(v)              r.b.ld = (v)
#define TAKE_ldc(v)              r.c.ld = (v)
#define TAKE_incx(v)             r.x.ld = (v)
#define TAKE_incy(v)             r.y.ld = (v)
#define TAKE_stridea(v)          r.a.stride = (v)
#define TAKE_strideb(v)          r.b.stride = (v)
#define TAKE_stridec(v)          r.c.stride = (v)
#define TAKE_stridex(v)          r.x.stride = (v)
#define TAKE_stridey(v)          r.y.stride = (v)
#define TAKE_Atype(v)            r.a.type = (v)
#define TAKE_Btype(v)            r.b.type = (v)
#define TAKE_Ctype(v)            r.c.type = (v)
#define TAKE_xType(v)            r.x.type = (v)
#define TAKE_yType(v)            r.y.type = (v)
#define TAKE_resultType(v)       r.result.type = (v)
#define TAKE_abType(v)           r.a.type = r.b.type = (v)
#define TAKE_csType(v)           r.c.type = element_real_type(v), r.x.type = (v)
#define TAKE_group_count(v)      groups.count = (v)
#define TAKE_group_transa(v)     groups.transa = (v)
#define TAKE_group_transb(v)     groups.transb = (v)
#define TAKE_group_m(v)          groups.m = (v)
#define TAKE_group_n(v)          groups.n = (v)
#define TAKE_group_k(v)          groups.k = (v)
#define TAKE_group_lda(v)        groups.lda = (v)
#define TAKE_group_ldb(v)        groups.ldb = (v)
#define TAKE_group_ldc(v)        groups.ldc = (v)
#define TAKE_group_size(v)       groups.size = (v)
#define TAKE_group_alpha(v)      TAKE_alpha(v)
#define TAKE_group_beta(v)       TAKE_beta(v)
/* clang-format on */

#define TAKE(unused, name) TAKE_##name(name)

#define DEFINE_ENTRY(Handle, function, kind, T, R, I, ...)                                     \
    cublasStatus_t function(Handle handle, __BLAS_PARAMETERS(__BLAS_V2, T, R, I, __VA_ARGS__)) \
    {                                                                                          \
        Request r = {.name = #function,                                                        \
                     .family = &family_##kind,                                                 \
                     .batch = 1,                                                               \
                     .precision = NO_TYPE,                                                     \
                     .index_64 = sizeof(I) == 8};                                              \
        Groups groups = {0};                                                                   \
        __BLAS_EACH(TAKE, , __VA_ARGS__);                                                      \
        return request_submit((cublasHandle_t)handle, &r, &groups);                            \
    }

// NOLINTBEGIN(bugprone-reserved-identifier): the lists' own hook.
#define __BLAS_ROUTINE __BLAS_DECLARE_V2
__BLAS_NARROW(__BLAS_AS_BOTH)
#undef __BLAS_ROUTINE

#define __BLAS_ROUTINE(...) DEFINE_ENTRY(cublasHandle_t, __VA_ARGS__)
__BLAS_ROUTINES
__BLAS_NARROW(__BLAS_AS_BOTH)
#undef __BLAS_ROUTINE

#define __BLAS_ROUTINE(...) DEFINE_ENTRY(cublasXtHandle_t, __VA_ARGS__)
__BLAS_XT_ROUTINES
// NOLINTEND(bugprone-reserved-identifier)
