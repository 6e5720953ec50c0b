/* cuBLASLt against the definitions: the epilogues of training, factors by row, and the tiled orders. */
#include "cublas/matrices.h"

#include <cublasLt.h>

enum { ROWS = 1100, COLUMNS = 14, DEPTH = 6, MASK_LD = 1152 }; /* More rows than a tile has. */

static cublasLtHandle_t handle;
static const cublasOperation_t N = CUBLAS_OP_N;
static Dense a, b, bias;
static cublasLtMatmulDescOpaque_t desc;

#define SET(name, Type, value) \
    OK(cublasLtMatmulDescSetAttribute(&desc, CUBLASLT_MATMUL_DESC_##name, &(Type){value}, sizeof(Type)))

static int set_up(void **state)
{
    OK(cublasLtCreate(&handle));
    a = dense(CUDA_R_16F, ROWS, DEPTH);
    b = dense(CUDA_R_16F, DEPTH, COLUMNS);
    bias = dense(CUDA_R_32F, ROWS, 1);
    OK(cublasLtMatmulDescInit(&desc, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    SET(BIAS_POINTER, void *, bias.data);
    return 0;
}

static cublasLtMatrixLayoutOpaque_t layout_of(Dense x, cublasLtOrder_t order)
{
    cublasLtMatrixLayoutOpaque_t layout;
    OK(cublasLtMatrixLayoutInit(&layout, x.type, (uint64_t)x.rows, (uint64_t)x.columns, x.ld));
    OK(cublasLtMatrixLayoutSetAttribute(&layout, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order));
    return layout;
}

static cublasStatus_t try_matmul(cublasLtEpilogue_t epilogue, const void *alpha, Dense d)
{
    cublasLtMatrixLayoutOpaque_t l[] = {layout_of(a, 0), layout_of(b, 0), layout_of(d, 0)};
    SET(EPILOGUE, cublasLtEpilogue_t, epilogue);
    cublasStatus_t status = cublasLtMatmul(handle, &desc, alpha, a.data, l, b.data, l + 1, &(float){0}, NULL, l + 2,
                                           d.data, l + 2, NULL, NULL, 0, NULL);
    OK(cuCtxSynchronize());
    return status;
}

/* Of a b / 4. */
static Dense matmul(cublasLtEpilogue_t epilogue)
{
    Dense d = dense(CUDA_R_32F, ROWS, COLUMNS);
    OK(try_matmul(epilogue, &(float){0.25F}, d));
    return d;
}

static double product(int i, int j) { return creal(product_at(N, a, N, b, i, j)) / 4; }

static Number sum_of_row(cublasOperation_t op, Dense x, int i)
{
    Number sum = 0;
    for (int j = 0; j < (op ? x.rows : x.columns); j++)
        sum += under(op, x, i, j);
    return sum;
}

#define EACH_ELEMENT for (int e = 0, i = 0, j = 0; e < ROWS * COLUMNS; e++, i = e % ROWS, j = e / ROWS)

static void gelu_forward_and_backward(void **state)
{
    Dense aux = dense(CUDA_R_32F, ROWS, COLUMNS);
    SET(EPILOGUE_AUX_POINTER, void *, aux.data);
    SET(EPILOGUE_AUX_LD, int64_t, aux.ld);
    Dense forward = matmul(CUBLASLT_EPILOGUE_GELU_AUX_BIAS), old_bias = copy_of(bias);
    Dense backward = matmul(CUBLASLT_EPILOGUE_DGELU_BGRAD);
    EACH_ELEMENT
    {
        double x = product(i, j) + creal(at(old_bias, i, 0));
        assert_near(at(aux, i, j), x, 0);
        assert_near(at(forward, i, j), gelu(x), 2e-6);
        assert_near(at(backward, i, j), product(i, j) * (gelu(x + 1e-6) - gelu(x - 1e-6)) / 2e-6, 2e-5);
        assert_near(at(bias, i, 0), sum_of_row(N, backward, i), 1e-4);
    }
}

static void relu_keeps_a_bit_for_each_element(void **state)
{
    uint8_t *mask = dense(CUDA_R_8U, MASK_LD / 8, COLUMNS).data;
    SET(EPILOGUE_AUX_POINTER, void *, mask);
    SET(EPILOGUE_AUX_LD, int64_t, MASK_LD);
    Dense forward = matmul(CUBLASLT_EPILOGUE_RELU_AUX), backward = matmul(CUBLASLT_EPILOGUE_DRELU);
    EACH_ELEMENT
    {
        assert_int_equal(mask[(j * MASK_LD + i) / 8] >> i % 8 & 1, product(i, j) > 0);
        assert_near(at(forward, i, j), fmax(product(i, j), 0), 0);
        assert_near(at(backward, i, j), at(forward, i, j), 0);
    }
    SET(EPILOGUE_AUX_LD, int64_t, ROWS);
    assert_int_equal(try_matmul(CUBLASLT_EPILOGUE_RELU_AUX, &(float){1}, forward), CUBLAS_STATUS_INVALID_VALUE);
}

static void bias_gradients_sum_the_inputs(void **state)
{
    matmul(CUBLASLT_EPILOGUE_BGRADA);
    for (int i = 0; i < ROWS; i++)
        assert_near(at(bias, i, 0), sum_of_row(N, a, i), 0);
    Dense d = matmul(CUBLASLT_EPILOGUE_BGRADB);
    EACH_ELEMENT
    {
        assert_near(at(d, i, j), product(i, j), 0);
        assert_near(at(bias, j, 0), sum_of_row(CUBLAS_OP_T, b, j), 0);
    }
}

static void alpha_may_differ_by_row(void **state)
{
    Dense alphas = dense(CUDA_R_32F, ROWS, 1), d = dense(CUDA_R_16F, ROWS, COLUMNS);
    SET(POINTER_MODE, int32_t, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO);
    OK(try_matmul(CUBLASLT_EPILOGUE_DEFAULT, alphas.data, d));
    SET(POINTER_MODE, int32_t, CUBLASLT_POINTER_MODE_HOST);
    EACH_ELEMENT { assert_near(at(d, i, j), 4 * product(i, j) * at(alphas, i, 0), 0); }
}

static void transform(Dense from, cublasLtOrder_t from_order, Dense to, cublasLtOrder_t to_order)
{
    cublasLtMatrixTransformDescOpaque_t how;
    cublasLtMatrixLayoutOpaque_t l[] = {layout_of(from, from_order), layout_of(to, to_order)};
    OK(cublasLtMatrixTransformDescInit(&how, CUDA_R_32F));
    OK(cublasLtMatrixTransform(handle, &how, &(float){2}, from.data, l, &(float){0}, NULL, NULL, to.data, l + 1, NULL));
    OK(cuCtxSynchronize());
}

static void every_order_holds_every_element(void **state)
{
    for (cublasLtOrder_t order = CUBLASLT_ORDER_ROW; order <= CUBLASLT_ORDER_COL32_2R_4R4; order++) {
        Dense x = dense(CUDA_R_32F, 45, 70), back = dense(CUDA_R_16F, 45, 70);
        Dense room = {dense(CUDA_R_8I, 64, 96).data, CUDA_R_8I, 45, 70, order == CUBLASLT_ORDER_ROW ? 70 : 64 * 32};
        transform(x, CUBLASLT_ORDER_COL, room, order);
        transform(room, order, back, CUBLASLT_ORDER_COL);
        for (int e = 0; e < 45 * 70; e++)
            assert_near(at(back, e % 45, e / 45), 4 * at(x, e % 45, e / 45), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gelu_forward_and_backward),       cmocka_unit_test(relu_keeps_a_bit_for_each_element),
        cmocka_unit_test(bias_gradients_sum_the_inputs),   cmocka_unit_test(alpha_may_differ_by_row),
        cmocka_unit_test(every_order_holds_every_element),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
