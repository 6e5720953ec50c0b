/* cuSPARSELt against its definitions. The direction and types of the vectors are those of NVIDIA's on an H100. */
#include "gemm/batch.h"
#include "libs/common/library.h"

#include <cusparseLt.h>

static cusparseLtHandle_t handle;
static const cusparseOperation_t N = CUSPARSE_OPERATION_NON_TRANSPOSE, T = CUSPARSE_OPERATION_TRANSPOSE;

static int set_up(void **state) { return (int)cusparseLtInit(&handle); }

/* Describes the matrix whose op is x. */
static cusparseLtMatDescriptor_t describe(const Batch *x, cusparseOperation_t op, int members, bool structured)
{
    cusparseLtMatDescriptor_t layout;
    cusparseOrder_t order = (x->column_step == 1) == (op == N) ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL;
    int64_t rows = op == N ? x->rows : x->columns, columns = op == N ? x->columns : x->rows;
    int64_t ld = MAX(x->row_step, x->column_step);
    OK(structured ? cusparseLtStructuredDescriptorInit(&handle, &layout, rows, columns, ld, 16, x->type, order,
                                                       CUSPARSELT_SPARSITY_50_PERCENT)
                  : cusparseLtDenseDescriptorInit(&handle, &layout, rows, columns, ld, 16, x->type, order));
    OK(cusparseLtMatDescSetAttribute(&handle, &layout, CUSPARSELT_MAT_NUM_BATCHES, &members, sizeof members));
    OK(cusparseLtMatDescSetAttribute(&handle, &layout, CUSPARSELT_MAT_BATCH_STRIDE, &x->stride, sizeof x->stride));
    return layout;
}

static void refresh(Batch *x)
{
    free(x->values);
    x->values = download(x);
}

static bool is_pruned(const cusparseLtMatDescriptor_t *layout, const Batch *x)
{
    Batch faulty = batch_of(CUDA_R_32I, 1, 1, 1, false, true);
    OK(cusparseLtSpMMAPruneCheck2(&handle, layout, true, N, data_of(x), data_of(&faulty), NULL));
    refresh(&faulty);
    bool pruned = faulty.values[0] == 0;
    batch_free(&faulty);
    return pruned;
}

/* ---- Pruning ---- */

/* The most that half of each row of a square can weigh; and of each column, if `both_ways`. */
static double most_weight(const Batch *x, int row, int column, int side, bool both_ways)
{
    double most = 0;
    for (unsigned kept = 0; kept < 1U << side * side; kept++) {
        bool allowed = true;
        for (int i = 0; allowed && i < side; i++)
            allowed = __builtin_popcount(kept >> i * side & ((1U << side) - 1)) == side / 2 &&
                      (!both_ways || __builtin_popcount(kept >> i & (side == 4 ? 0x1111 : 5)) == side / 2);
        double weight = 0;
        for (int i = 0; allowed && i < side * side; i++)
            weight += kept >> i & 1 ? cabs(*cell(x, 0, row + i / side, column + i % side)) : 0;
        most = fmax(most, weight);
    }
    return most;
}

static void try_pruning(cudaDataType type, cusparseLtPruneAlg_t algorithm)
{
    enum { SIZE = 32 };
    int side = type == CUDA_R_32F ? 2 : 4;
    Batch from = batch_of(type, SIZE, SIZE, 1, draw(2), true),
          to = batch_of(type, SIZE, SIZE, 1, from.column_step == 1, true);
    for (size_t i = 0; i < from.count; i++)
        from.values[i] = draw(200) - 100;
    upload(&from);
    cusparseLtMatDescriptor_t layout = describe(&from, N, 1, true);
    OK(cusparseLtSpMMAPrune2(&handle, &layout, true, N, data_of(&from), data_of(&to), algorithm, NULL));
    assert_false(is_pruned(&layout, &from));
    assert_true(is_pruned(&layout, &to));
    refresh(&to);
    for (int at = 0; at < SIZE * SIZE / side / side; at++) {
        int row = at / (SIZE / side) * side, column = at % (SIZE / side) * side;
        double weight = 0;
        for (int i = 0; i < side * side; i++) {
            Number kept = *cell(&to, 0, row + i / side, column + i % side);
            assert_true(kept == 0 || kept == *cell(&from, 0, row + i / side, column + i % side));
            weight += cabs(kept);
        }
        assert_near(weight, most_weight(&from, row, column, side, algorithm == CUSPARSELT_PRUNE_SPMMA_TILE), 0);
    }
    batch_free(&from);
    batch_free(&to);
}

static void pruning_keeps_the_most_weight(void **state)
{
    const cudaDataType types[] = {CUDA_R_16F, CUDA_R_8I, CUDA_R_32F};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        try_pruning(types[i], CUSPARSELT_PRUNE_SPMMA_STRIP);
        try_pruning(types[i], CUSPARSELT_PRUNE_SPMMA_TILE);
    }
}

/* ---- Products ---- */

typedef struct {
    cudaDataType input, output, bias;
} Types;

#define SET(name, Type, value) \
    OK(cusparseLtMatmulDescSetAttribute(&handle, &matmul, CUSPARSELT_MATMUL_##name, &(Type){value}, sizeof(Type)))

static void run(cusparseLtMatmulDescriptor_t *matmul, Batch *a, Batch *b, bool a_is_sparse, const void *alpha,
                float beta, const Batch *d)
{
    cusparseLtMatmulAlgSelection_t selection;
    cusparseLtMatmulPlan_t plan;
    Batch *sparse = a_is_sparse ? a : b;
    size_t sizes[3];
    CUdeviceptr rooms[3]; /* The compressed matrix, a buffer for making it, and the workspace. */
    OK(cusparseLtMatmulAlgSelectionInit(&handle, &selection, matmul, CUSPARSELT_MATMUL_ALG_DEFAULT));
    OK(cusparseLtMatmulPlanInit(&handle, &plan, matmul, &selection));
    OK(cusparseLtSpMMACompressedSize(&handle, &plan, &sizes[0], &sizes[1]));
    OK(cusparseLtMatmulGetWorkspace(&handle, &plan, &sizes[2]));
    for (int i = 0; i < 3; i++)
        OK(cuMemAlloc(&rooms[i], MAX(sizes[i], 1)));
    OK(cusparseLtSpMMAPrune(&handle, matmul, data_of(sparse), data_of(sparse), CUSPARSELT_PRUNE_SPMMA_STRIP, NULL));
    OK(cusparseLtSpMMACompress(&handle, &plan, data_of(sparse), (void *)rooms[0], (void *)rooms[1], NULL));
    OK(cusparseLtMatmul(&handle, &plan, alpha, a_is_sparse ? (void *)rooms[0] : data_of(a),
                        a_is_sparse ? data_of(b) : (void *)rooms[0], &beta, data_of(d), data_of(d), (void *)rooms[2],
                        NULL, 0));
    refresh(sparse);
    for (int i = 0; i < 3; i++)
        OK(cuMemFree(rooms[i]));
    OK(cusparseLtMatmulPlanDestroy(&plan));
}

static void try_product(const Types *t, int m, int n, int k, int batch, int round)
{
    bool a_is_sparse = round % 2, wide = element_size(t->input) > 1;
    bool biased = round >= 2, clipped = round == 3 || round == 4, scaled_by_row = round >= 4;
    bool with_gelu = round == 5 && t->output == CUDA_R_8I;
    Batch a = batch_of(t->input, m, k, draw(2) ? batch : 1, !wide || draw(2), true);
    Batch b = batch_of(t->input, k, n, batch, wide && draw(2), true),
          d = batch_of(t->output, m, n, batch, draw(2), true);
    Batch bias = batch_of(t->bias, MAX(m, n), 1, 1, false, true),
          alphas = batch_of(CUDA_R_32F, MAX(m, n), 1, 1, false, true);
    cusparseOperation_t op_a = draw(2) ? N : T, op_b = draw(2) ? N : T;
    cusparseLtMatDescriptor_t layouts[] = {describe(&a, op_a, batch, a_is_sparse),
                                           describe(&b, op_b, batch, !a_is_sparse), describe(&d, N, batch, false)};
    cusparseLtMatmulDescriptor_t matmul;
    OK(cusparseLtMatmulDescriptorInit(&handle, &matmul, op_a, op_b, &layouts[0], &layouts[1], &layouts[2], &layouts[2],
                                      t->input == CUDA_R_8I ? CUSPARSE_COMPUTE_32I : CUSPARSE_COMPUTE_32F));
    if (biased)
        SET(BIAS_POINTER, void *, data_of(&bias));
    if (clipped) {
        SET(ACTIVATION_RELU, int, 1);
        SET(ACTIVATION_RELU_UPPERBOUND, float, 20);
    }
    if (with_gelu)
        SET(ACTIVATION_GELU_SCALING, float, 3);
    SET(ALPHA_VECTOR_SCALING, int, scaled_by_row);
    float alpha = 2, beta = scaled_by_row ? 0 : (float)draw(2);
    run(&matmul, &a, &b, a_is_sparse, scaled_by_row ? data_of(&alphas) : &alpha, beta, &d);

    Number *sums = products_of(&a, &b, batch);
    for (int64_t at = 0; at < (int64_t)m * n * batch; at++) {
        int64_t i = at % m, j = at / m % n, member = at / m / n, line = a_is_sparse ? i : j;
        Number *x = cell(&d, member, i, j);
        *x = (scaled_by_row ? *cell(&alphas, 0, line, 0) : alpha) * sums[at] + beta * *x +
             (biased ? *cell(&bias, 0, line, 0) : 0);
        *x = clipped ? fmin(fmax(creal(*x), 0), 20) : with_gelu ? 3 * gelu(creal(*x)) : *x;
    }
    expect(&d, 0, a_is_sparse ? "sparse A" : "sparse B");
    free(sums);
    const Batch *all[] = {&a, &b, &d, &bias, &alphas};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        batch_free(all[i]);
}

static void multiplies(void **state)
{
    for (int round = 0; round < 6; round++) {
        try_product(*state, 32, 64, 32, 1, round);
        try_product(*state, 160, 96, 288, 2, round);
    }
    if (library_on_gpu()) {
        try_product(*state, 2208, 2048, 96, 1, 1);
        try_product(*state, 128, 128, 8192, 1, 2);
    }
}

static void bad_descriptions_are_refused(void **state)
{
    cusparseLtMatDescriptor_t dense, sparse;
    cusparseLtMatmulDescriptor_t matmul;
    cusparseOrder_t order = CUSPARSE_ORDER_ROW;
    assert_int_equal(cusparseLtDenseDescriptorInit(&handle, &dense, 32, 32, 16, 16, CUDA_R_16F, order),
                     CUSPARSE_STATUS_INVALID_VALUE);
    assert_int_equal(cusparseLtStructuredDescriptorInit(&handle, &sparse, 32, 30, 32, 16, CUDA_R_16F, order, 0),
                     CUSPARSE_STATUS_NOT_SUPPORTED);
    OK(cusparseLtDenseDescriptorInit(&handle, &dense, 32, 32, 32, 16, CUDA_R_16F, order));
    OK(cusparseLtStructuredDescriptorInit(&handle, &sparse, 32, 64, 64, 16, CUDA_R_16F, order, 0));
    assert_int_not_equal(
        cusparseLtMatmulDescriptorInit(&handle, &matmul, N, N, &dense, &dense, &dense, &dense, CUSPARSE_COMPUTE_32F),
        0);
    assert_int_not_equal(
        cusparseLtMatmulDescriptorInit(&handle, &matmul, N, N, &sparse, &dense, &dense, &dense, CUSPARSE_COMPUTE_32F),
        0);
}

#define IN(input, output, bias)                                      \
    {                                                                \
        #input " to " #output, multiplies, .initial_state = &(Types) \
        {                                                            \
            CUDA_R_##input, CUDA_R_##output, CUDA_R_##bias           \
        }                                                            \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pruning_keeps_the_most_weight),
        IN(16F, 16F, 16F),
        IN(16BF, 16BF, 16BF),
        IN(32F, 32F, 32F),
        IN(8I, 8I, 32F),
        IN(8I, 32I, 32F),
        IN(8I, 16F, 16F),
        IN(8F_E4M3, 16BF, 16BF),
        cmocka_unit_test(bad_descriptions_are_refused),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
