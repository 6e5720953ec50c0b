/* cuBLAS against the definitions, at sizes that cross its tiles and shares, and where conformance/ does not reach. */
#include "cublas/matrices.h"

#include <cublasXt.h>

static cublasHandle_t handle;
static const cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T, H = CUBLAS_OP_C;

static int set_up(void **state) { return cublasCreate(&handle); }

static void products_of_every_type(void **state)
{
    static const struct {
        cudaDataType in, out, scalar;
        cublasComputeType_t compute;
    } kinds[] = {
        {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
        {CUDA_C_64F, CUDA_C_64F, CUDA_C_64F, CUBLAS_COMPUTE_64F},
        {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F},
        {CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
        {CUDA_R_8I, CUDA_R_32I, CUDA_R_32I, CUBLAS_COMPUTE_32I},
        {CUDA_C_8I, CUDA_C_32F, CUDA_C_32F, CUBLAS_COMPUTE_32F},
    };
    static const int shapes[][3] = {{1, 1, 1},     {2100, 1, 40}, {1, 1100, 30}, {1030, 70, 9},
                                    {20, 3200, 5}, {33, 50, 950}, {150, 150, 60}};
    for (size_t i = 0; i < COUNT_OF(kinds) * COUNT_OF(shapes); i++) {
        int m = shapes[i / COUNT_OF(kinds)][0], n = shapes[i / COUNT_OF(kinds)][1], k = shapes[i / COUNT_OF(kinds)][2];
        __typeof__(*kinds) kind = kinds[i % COUNT_OF(kinds)];
        cublasOperation_t opa = draw(3), opb = draw(3);
        Number alpha = rounded(kind.scalar, 2 - I), beta = draw(2) * -3;
        Dense a = dense_under(opa, kind.in, m, k), b = dense_under(opb, kind.in, k, n), c = dense(kind.out, m, n),
              old = copy_of(c);
        Element scalars[] = {element_of(kind.scalar, alpha), element_of(kind.scalar, beta)};
        OK(cublasGemmEx(handle, opa, opb, m, n, k, &scalars[0], a.data, a.type, a.ld, b.data, b.type, b.ld, &scalars[1],
                        c.data, c.type, c.ld, kind.compute, CUBLAS_GEMM_DEFAULT));
        OK(cuCtxSynchronize());
        for (int sample = 0; sample < 400; sample++) {
            int row = sample % 4 ? draw(m) : m - 1, column = sample % 3 ? draw(n) : n - 1;
            Number sum = alpha * product_at(opa, a, opb, b, row, column) + beta * at(old, row, column);
            assert_near(at(c, row, column), rounded(c.type, sum), 0);
            assert_near(at(c, m, column), at(old, m, column), 0);
        }
    }
}

static void updates_keep_to_their_triangle(void **state)
{
    const cuDoubleComplex alpha = {2, -1};
    const double beta = 3;
    for (int trial = 0; trial < 4; trial++) {
        int n = 65 + draw(100), k = 4 + draw(8);
        cublasOperation_t op = trial & 1 ? H : N, other = op ? N : H;
        cublasFillMode_t uplo = trial >> 1;
        Dense a = dense_under(op, CUDA_C_64F, n, k), b = dense_under(op, CUDA_C_64F, n, k), c = dense(CUDA_C_64F, n, n),
              old = copy_of(c);
        OK(cublasZher2k(handle, uplo, op, n, k, &alpha, a.data, a.ld, b.data, b.ld, &beta, c.data, c.ld));
        OK(cuCtxSynchronize());
        for (int e = 0, i = 0, j = 0; e < n * n; e++, i = e % n, j = e / n) {
            Number sum = (2 - I) * product_at(op, a, other, b, i, j) + (2 + I) * product_at(op, b, other, a, i, j) +
                         beta * at(old, i, j);
            assert_near(at(c, i, j), i == j ? creal(sum) : (i < j) == uplo ? sum : at(old, i, j), 0);
        }
    }
}

static void trsm_undoes_trmm_on_either_side(void **state)
{
    const double one = 1;
    for (int trial = 0; trial < 4; trial++) {
        cublasSideMode_t side = trial & 1;
        int m = 150, n = 170, order = side ? n : m;
        Dense a = dense(CUDA_R_64F, order, order), b = dense(CUDA_R_64F, m, n), c = dense(CUDA_R_64F, m, n);
        for (int i = 0; i < order; i++)
            put(a, i, i, 64);
        OK(cublasDtrmm(handle, side, trial >> 1, T, CUBLAS_DIAG_NON_UNIT, m, n, &one, a.data, a.ld, b.data, b.ld,
                       c.data, c.ld));
        OK(cublasDtrsm(handle, side, trial >> 1, T, CUBLAS_DIAG_NON_UNIT, m, n, &one, a.data, a.ld, c.data, c.ld));
        OK(cuCtxSynchronize());
        for (int e = 0; e < m * n; e++)
            assert_near(at(c, e % m, e / m), at(b, e % m, e / m), 1e-9);
    }
}

static void long_vectors_with_any_increment(void **state)
{
    enum { LENGTH = 100003 };
    const float alpha = 2;
    Dense x = dense(CUDA_R_32F, 1, LENGTH), y = dense(CUDA_R_32F, LENGTH, 1), old = copy_of(y);
    float dot, norm;
    Number wanted = 0, squares = 0;
    OK(cublasSaxpy(handle, LENGTH, &alpha, x.data, -x.ld, y.data, 1));
    OK(cublasSdot_64(handle, LENGTH, x.data, x.ld, y.data, 1, &dot));
    OK(cublasSnrm2(handle, LENGTH, y.data, 1, &norm));
    for (int i = 0; i < LENGTH; i++) {
        assert_near(at(y, i, 0), at(old, i, 0) + 2 * at(x, 0, LENGTH - 1 - i), 0);
        wanted += at(x, 0, i) * at(y, i, 0);
        squares += at(y, i, 0) * at(y, i, 0);
    }
    assert_near(dot, wanted, 0);
    assert_near(norm, csqrt(squares), 1e-3);
}

static void norms_neither_overflow_nor_vanish(void **state)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        double wide[64] = {ldexp(3, 1000 * sign), ldexp(4, 1000 * sign)}, wide_norm;
        float narrow[64] = {ldexpf(3, 100 * sign), ldexpf(4, 100 * sign)}, narrow_norm;
        OK(cublasDnrm2(handle, 64, wide, 1, &wide_norm));
        OK(cublasSnrm2(handle, 64, narrow, 1, &narrow_norm));
        assert_near(ldexp(wide_norm, -1000 * sign), 5, 1e-14);
        assert_near(ldexp(narrow_norm, -100 * sign), 5, 1e-6);
    }
}

static void complex_symmetric_level_2(void **state)
{
    enum { SIDE = 40 };
    const cuComplex alpha = {1, 1}, zero = {0, 0};
    Dense x = dense(CUDA_C_32F, 1, SIDE), y = dense(CUDA_C_32F, SIDE, 1), z = copy_of(y),
          a = dense(CUDA_C_32F, SIDE, SIDE), old = copy_of(a);
    OK(cublasCsyr2(handle, CUBLAS_FILL_MODE_UPPER, SIDE, &alpha, x.data, x.ld, y.data, 1, a.data, a.ld));
    OK(cublasCsyr(handle, CUBLAS_FILL_MODE_UPPER, SIDE, &alpha, y.data, 1, a.data, a.ld));
    OK(cublasCsymv(handle, CUBLAS_FILL_MODE_UPPER, SIDE, &alpha, a.data, a.ld, y.data, 1, &zero, z.data, 1));
    OK(cuCtxSynchronize());
    for (int i = 0; i < SIDE; i++) {
        Number sum = 0;
        for (int j = 0; j < SIDE; j++) {
            Number update = at(x, 0, i) * at(y, j, 0) + at(y, i, 0) * (at(x, 0, j) + at(y, j, 0));
            assert_near(at(a, i, j), at(old, i, j) + (i <= j) * (1 + I) * update, 0);
            sum += at(a, MIN(i, j), MAX(i, j)) * at(y, j, 0);
        }
        assert_near(at(z, i, 0), (1 + I) * sum, 0);
    }
}

static void a_bad_group_stops_them_all(void **state)
{
    Dense a = dense(CUDA_R_32F, 4, 4), c[] = {copy_of(a), copy_of(a), copy_of(a)};
    const float *inputs[] = {a.data, a.data, a.data}, alphas[] = {1, 2}, betas[] = {0, 0};
    float *outputs[] = {c[0].data, c[1].data, c[2].data};
    const cublasOperation_t ops[] = {N, T};
    int sides[] = {4, 4}, lds[] = {a.ld, 3}, sizes[] = {2, 1};
    for (int sound = 0; sound < 2; sound++, lds[1] = a.ld) {
        assert_int_equal(cublasSgemmGroupedBatched(handle, ops, ops, sides, sides, sides, alphas, inputs, lds, inputs,
                                                   lds, betas, outputs, lds, 2, sizes),
                         sound ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE);
        OK(cuCtxSynchronize());
        for (int e = 0, i = 0, j = 0; e < 48; e++, i = e % 4, j = e / 4 % 4)
            assert_near(at(c[e / 16], i, j),
                        sound ? alphas[e / 32] * product_at(ops[e / 32], a, ops[e / 32], a, i, j) : at(a, i, j), 0);
    }
}

static void least_squares_and_inverses(void **state)
{
    Dense a = dense(CUDA_C_64F, 30, 8), x = dense(CUDA_C_64F, 8, 2), b = dense(CUDA_C_64F, 30, 2),
          inverse = dense(CUDA_C_64F, 8, 8);
    Dense solved = copy_of(a), factored = copy_of(a), tau = dense(CUDA_C_64F, 8, 1);
    int info = -1, singular[2] = {-1, -1};
    for (int e = 0; e < 60; e++)
        put(b, e % 30, e / 30, product_at(N, a, N, x, e % 30, e / 30));
    cuDoubleComplex *lists[] = {solved.data, b.data, a.data, inverse.data, factored.data, tau.data};
    OK(cublasZgelsBatched(handle, N, 30, 8, 2, lists, a.ld, lists + 1, b.ld, &info, singular, 1));
    OK(cublasZmatinvBatched(handle, 8, (const cuDoubleComplex **)lists + 2, a.ld, lists + 3, inverse.ld, singular + 1,
                            1));
    OK(cublasZgeqrfBatched(handle, 30, 8, lists + 4, a.ld, lists + 5, &info, 1));
    OK(cuCtxSynchronize());
    OK(info | singular[0] | singular[1]);
    for (int e = 0; e < 64; e++) {
        assert_near(at(b, e % 8, e / 32), at(x, e % 8, e / 32), 1e-12);
        assert_near(product_at(N, a, N, inverse, e % 8, e / 8), e % 8 == e / 8, 1e-10);
    }
    assert_near(cabs(at(factored, 0, 0)), csqrt(product_at(H, a, N, a, 0, 0)), 1e-12);
    assert_int_equal(cublasZgeqrfBatched(handle, 30, 8, lists + 4, 29, lists + 5, &info, 1),
                     CUBLAS_STATUS_INVALID_VALUE);
    assert_int_equal(info, -4);
}

static void xt_returns_when_done_and_names_what_it_lacks(void **state)
{
    cublasXtHandle_t xt;
    const float one = 1, zero = 0;
    Dense a = dense(CUDA_R_32F, 200, 200), c = copy_of(a);
    OK(cublasXtCreate(&xt));
    OK(cublasXtDeviceSelect(xt, 1, (int[]){0}));
    OK(cublasXtSgemm(xt, N, T, 200, 200, 200, &one, a.data, (size_t)a.ld, a.data, (size_t)a.ld, &zero, c.data,
                     (size_t)c.ld));
    assert_near(at(c, 199, 199), product_at(N, a, T, a, 199, 199), 0);
    assert_int_equal(cublasXtSetCpuRatio(xt, CUBLASXT_GEMM, CUBLASXT_FLOAT, 1), CUBLAS_STATUS_NOT_SUPPORTED);
    OK(cublasXtDestroy(xt));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_of_every_type),
        cmocka_unit_test(updates_keep_to_their_triangle),
        cmocka_unit_test(trsm_undoes_trmm_on_either_side),
        cmocka_unit_test(long_vectors_with_any_increment),
        cmocka_unit_test(norms_neither_overflow_nor_vanish),
        cmocka_unit_test(complex_symmetric_level_2),
        cmocka_unit_test(a_bad_group_stops_them_all),
        cmocka_unit_test(least_squares_and_inverses),
        cmocka_unit_test(xt_returns_when_done_and_names_what_it_lacks),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
