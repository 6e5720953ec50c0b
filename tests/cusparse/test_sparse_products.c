/* Products in every format and type, against dense ones. */
#include "matrices.h"

typedef struct {
    cudaDataType a, b, c, compute;
} Types;

static const Types TYPES[] = {
    {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F}, {CUDA_R_64F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},
    {CUDA_C_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F}, {CUDA_C_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F},
    {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_32F}, {CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F},
    {CUDA_R_8I, CUDA_R_8I, CUDA_R_32I, CUDA_R_32I},   {CUDA_R_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F},
};

static void check_product(Types types, cusparseFormat_t format, int m, int k, int n, int one_in)
{
    cusparseOperation_t op_a = below(3), op_b = n > 1 ? below(3) : PLAIN;
    Full a = random_full(m, k, types.a, one_in), b = random_full(k, n, types.b, 1), c = random_full(m, n, types.c, 1);
    Number alpha = small_number(types.compute), beta = below(2) * small_number(types.compute);
    Element scale = element_of(types.compute, alpha), keep = element_of(types.compute, beta);
    cusparseSpMatDescr_t sparse = sparse_of(under(op_a, a), format);
    Stored in = store(under(op_b, b), n > 1 && below(2)), out = store(c, n > 1 && below(2));
    if (n == 1)
        RUN(cusparseSpMV(handle, op_a, &scale, sparse, in.vector, &keep, out.vector, types.compute, 0, NULL));
    else
        RUN(cusparseSpMM(handle, op_a, op_b, &scale, sparse, in.matrix, &keep, out.matrix, types.compute, 0, NULL));
    assert_near(take(out), blend(alpha, times(a, b), beta, c), 0);
    assert_near(take(in), under(op_b, b), 0);
    OK(cusparseDestroySpMat(sparse));
}

static void multiplies_by_dense_operands(void **state)
{
    for (size_t f = 0; f < COUNT_OF(FORMATS); f++)
        for (size_t t = 0; t < COUNT_OF(TYPES); t++)
            for (int round = 0; round < 4; round++)
                check_product(TYPES[t], FORMATS[f], 6 + 6 * below(4), 6 + 6 * below(4), round % 2 ? 1 : 2 + below(90),
                              4);
}

static void shares_large_products_among_workers(void **state)
{
    for (size_t f = 0; f < COUNT_OF(FORMATS); f++)
        for (int round = 0; round < 3; round++)
            check_product(TYPES[0], FORMATS[f], 246, 240, round ? 1 : 3, 1);
}

/* A grid has at most 65,535 blocks along y, and each takes four columns that are not adjacent. */
static void multiplies_more_columns_than_a_grid_has(void **state)
{
    enum { COLUMNS = 4 * 65535 + 3 };
    Full a = random_full(1, 2, CUDA_R_32F, 1), b = random_full(2, COLUMNS, CUDA_R_32F, 1),
         c = random_full(1, COLUMNS, CUDA_R_32F, 1);
    cusparseSpMatDescr_t sparse = sparse_of(a, CUSPARSE_FORMAT_CSC);
    Stored in = store(b, false), out = store(c, false);
    RUN(cusparseSpMM(handle, PLAIN, PLAIN, &(float){2}, sparse, in.matrix, &(float){3}, out.matrix, CUDA_R_32F, 0,
                     NULL));
    assert_near(take(out), blend(2, times(a, take(in)), 3, c), 0);
    OK(cusparseDestroySpMat(sparse));
}

/* Rows that are empty, short, or longer than the share of several blocks. */
static void multiplies_uneven_rows(void **state)
{
    enum { ROWS = 6000, COLUMNS = 7000, MOST = 1 << 17 };
    int *offsets = zeros(ROWS + 1, sizeof(int)), *columns = zeros(MOST, sizeof(int));
    for (int round = 0; round < 4; round++) {
        cudaDataType type = round % 2 ? CUDA_C_64F : CUDA_R_32F;
        int base = round / 2, count = 0;
        void *values = zeros(MOST, element_size(type));
        Full x = random_full(COLUMNS, 1, type, 1), y = random_full(ROWS, 1, type, 1),
             sums = random_full(ROWS, 1, type, 0);
        offsets[0] = base;
        for (int row = 0; row < ROWS; offsets[++row] = count + base) {
            int length = row > ROWS / 2 && row < ROWS - round ? 0 : below(below(300) ? below(40) ? 12 : 400 : COLUMNS);
            for (int e = 0; e < length && count < MOST; e++, count++) {
                columns[count] = e + base;
                put(values, type, count, small_number(type));
                sums.at[row] += get(values, type, count) * x.at[e];
            }
        }
        cusparseSpMatDescr_t a;
        Stored in = store(x, false), out = store(y, false);
        Element alpha = element_of(type, 2), beta = element_of(type, 3);
        OK(cusparseCreateCsr(&a, ROWS, COLUMNS, count, offsets, columns, values, I32, I32, base, type));
        RUN(cusparseSpMV(handle, PLAIN, &alpha, a, in.vector, &beta, out.vector, type, 0, NULL));
        assert_near(take(out), blend(2, sums, 3, y), 0);
        assert_near(take(in), x, 0);
        OK(cusparseDestroySpMat(a));
    }
}

static void samples_products(void **state)
{
    for (int round = 0; round < 24; round++) {
        cudaDataType type = PRECISION[round % 4];
        cusparseOperation_t op_a = below(3), op_b = below(3);
        Full a = random_full(12, 1 + below(40), type, 1), b = random_full(a.columns, 18, type, 1),
             c = random_full(12, 18, type, 3);
        cusparseSpMatDescr_t sparse = sparse_of(c, FORMATS[round % 3]);
        Stored left = store(under(op_a, a), below(2)), right = store(under(op_b, b), below(2));
        Element alpha = element_of(type, 2), beta = element_of(type, 3);
        RUN(cusparseSDDMM(handle, op_a, op_b, &alpha, left.matrix, right.matrix, &beta, sparse, type, 0, NULL));
        Full expected = blend(2, times(under(op_a, take(left)), under(op_b, take(right))), 3, c);
        for (int i = 0; i < c.rows * c.columns; i++)
            expected.at[i] *= c.at[i] != 0;
        assert_near(full_of(sparse, c), expected, 0);
        OK(cusparseDestroySpMat(sparse));
    }
}

typedef struct {
    Full a, b, c;
    cusparseSpMatDescr_t left, right, result;
    cusparseSpGEMMDescr_t plan;
    size_t bytes;
} Factors;

static Factors make_factors(cudaDataType type)
{
    Factors f = {
        .a = random_full(120, 60, type, 3), .b = random_full(60, 90, type, 8), .c = random_full(120, 90, type, 0)};
    f.left = sparse_of(f.a, CUSPARSE_FORMAT_CSR);
    f.right = sparse_of(f.b, CUSPARSE_FORMAT_CSR);
    f.result = sparse_of(f.c, CUSPARSE_FORMAT_CSR); /* With room for every entry. */
    OK(cusparseSpGEMM_createDescr(&f.plan));
    return f;
}

static void check_factors(Factors f, Number alpha)
{
    assert_near(full_of(f.result, f.c), blend(alpha, times(f.a, f.b), 0, f.c), 0);
    OK(cusparseSpGEMM_destroyDescr(f.plan) | cusparseDestroySpMat(f.left) | cusparseDestroySpMat(f.right) |
       cusparseDestroySpMat(f.result));
}

/* Returns the size of the large buffer that it asks for. */
static size_t check_spgemm(cudaDataType type, cusparseSpGEMMAlg_t algorithm, int share_given)
{
    Factors f = make_factors(type);
    Element alpha = element_of(type, 2), beta = element_of(type, 0);
#define STEP(step, ...)                                                                                            \
    cusparseSpGEMM_##step(handle, PLAIN, PLAIN, &alpha, f.left, f.right, &beta, f.result, type, algorithm, f.plan, \
                          ##__VA_ARGS__)
    assert_int_equal(STEP(copy), CUSPARSE_STATUS_INVALID_VALUE);
    OK(STEP(workEstimation, &f.bytes, NULL));
    OK(STEP(workEstimation, &f.bytes, zeros(f.bytes, 1)));
    OK(STEP(compute, &f.bytes, NULL));
    size_t given = f.bytes / share_given, too_few = 8;
    assert_int_equal(STEP(compute, &too_few, zeros(too_few, 1)), CUSPARSE_STATUS_INSUFFICIENT_RESOURCES);
    OK(STEP(compute, &given, zeros(given, 1)));
    RUN(STEP(copy));
#undef STEP
    check_factors(f, 2);
    return f.bytes;
}

static void multiplies_sparse_matrices_in_less_memory(void **state)
{
    for (size_t t = 0; t < 5; t++) {
        size_t usual = check_spgemm(TYPES[t].a, CUSPARSE_SPGEMM_DEFAULT, 1 + t % 2);
        assert_true(check_spgemm(TYPES[t].a, t % 2 ? CUSPARSE_SPGEMM_ALG2 : CUSPARSE_SPGEMM_ALG3, 1) < usual / 10);
    }
}

static void reuses_the_pattern_of_a_product(void **state)
{
    Factors f = make_factors(CUDA_R_64F);
    size_t second, third;
#define STEP(step, ...) \
    cusparseSpGEMMreuse_##step(handle, PLAIN, PLAIN, f.left, f.right, f.result, 0, f.plan, __VA_ARGS__)
    OK(STEP(workEstimation, &f.bytes, zeros(1, 16)));
    OK(STEP(nnz, &second, NULL, &third, NULL, &f.bytes, NULL));
    OK(STEP(nnz, &second, zeros(second, 1), &third, zeros(third, 1), &f.bytes, zeros(f.bytes, 1)));
    OK(STEP(copy, &f.bytes, zeros(1, 16)));
#undef STEP
    for (int beta = 0; beta < 3; beta++)
        RUN(cusparseSpGEMMreuse_compute(handle, PLAIN, PLAIN, &(double){1}, f.left, f.right, &(double){beta}, f.result,
                                        CUDA_R_64F, 0, f.plan));
    check_factors(f, 5);
}

static void multiplies_bare_blocks(void **state)
{
    Full a = random_full(12, 9, CUDA_R_64F, 5), b = random_full(9, 4, a.type, 1), c = random_full(12, 4, a.type, 1);
    Blocks s = blocks_of(a, 3, 3, 1, false);
    cusparseMatDescr_t layout = layout_of(1);
    Stored in = store(b, true), out = store(c, false);
    RUN(cusparseDbsrmm(handle, CUSPARSE_DIRECTION_COLUMN, PLAIN, CUSPARSE_OPERATION_TRANSPOSE, 4, 4, 3, s.count,
                       &(double){2}, layout, s.values, s.offsets, s.columns, 3, in.values, in.row_step, &(double){3},
                       out.values, out.column_step));
    assert_near(take(out), blend(2, times(a, take(in)), 3, c), 0);
    OK(cusparseDestroyMatDescr(layout));
}

static void combines_vectors(void **state)
{
    float *x = memcpy(zeros(2, 4), (float[]){1, 2}, 8), *y = memcpy(zeros(3, 4), (float[]){3, 4, 5}, 12), dot;
    int *indices = memcpy(zeros(2, 4), (int[]){1, 3}, 8);
    cusparseSpVecDescr_t sparse;
    cusparseDnVecDescr_t dense;
    OK(cusparseCreateSpVec(&sparse, 3, 2, indices, x, I32, CUSPARSE_INDEX_BASE_ONE, CUDA_R_32F));
    OK(cusparseCreateDnVec(&dense, 3, y, CUDA_R_32F));
    OK(cusparseSpVV(handle, PLAIN, sparse, dense, &dot, CUDA_R_32F, NULL));
    assert_true(dot == 13);

    cudaGraph_t graph;
    cudaGraphExec_t exec;
    dot = 0;
    OK(cusparseSetStream(handle, cudaStreamPerThread));
    OK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    OK(cusparseSpVV(handle, PLAIN, sparse, dense, &dot, CUDA_R_32F, NULL));
    OK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    OK(cusparseSetStream(handle, NULL));
    OK(cudaGraphInstantiate(&exec, graph, 0));
    RUN(cudaGraphLaunch(exec, NULL));
    assert_true(dot == 13);

    RUN(cusparseAxpby(handle, &(float){10}, sparse, &(float){2}, dense));
    assert_memory_equal(y, ((float[]){16, 8, 30}), 12);
    RUN(cusparseRot(handle, &(float){2}, &(float){1}, sparse, dense));
    assert_memory_equal(x, ((float[]){18, 34}), 8);
    assert_memory_equal(y, ((float[]){31, 8, 58}), 12);
    float *row = memcpy(zeros(3, 4), (float[]){1, 100, 2}, 12);
    RUN(cusparseSgemvi(handle, PLAIN, 1, 3, &(float){1}, row, 1, 2, x, indices, &(float){1}, y, CUSPARSE_INDEX_BASE_ONE,
                       NULL));
    assert_true(y[0] == 31 + 18 + 68);
    OK(cusparseDestroySpVec(sparse) | cusparseDestroyDnVec(dense));
}

/* A graph outlives the descriptors, and reads a device scalar at each launch. */
static void runs_in_graphs(void **state)
{
    Full a = random_full(12, 12, CUDA_R_32F, 3), b = random_full(12, 1, a.type, 1), c = random_full(12, 1, a.type, 0);
    cusparseSpMatDescr_t sparse = sparse_of(a, CUSPARSE_FORMAT_COO);
    Stored x = store(b, false), y = store(c, false);
    float *scalars = zeros(2, sizeof(float));
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    OK(cudaStreamCreate(&stream));
    OK(cusparseSetStream(handle, stream) | cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_DEVICE));
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(cusparseSpMV(handle, PLAIN, scalars, sparse, x.vector, scalars + 1, y.vector, a.type, 0, NULL));
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cusparseSetStream(handle, NULL) | cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_HOST) |
       cusparseDestroySpMat(sparse));
    OK(cudaGraphInstantiate(&exec, graph, 0));
    for (int launch = 1; launch <= 2; launch++) {
        scalars[0] = scalars[1] = (float)launch;
        RUN(cudaGraphLaunch(exec, stream));
    }
    assert_near(take(y), blend(4, times(a, take(x)), 0, c), 0);
}

static void refuses_and_changes_nothing(void **state)
{
    Full a = random_full(6, 12, CUDA_R_32F, 2), c = random_full(6, 1, a.type, 1);
    cusparseSpMatDescr_t s = sparse_of(a, CUSPARSE_FORMAT_CSR);
    Stored in = store(random_full(12, 1, a.type, 1), false), out = store(c, false);
    cusparseDnVecDescr_t x = in.vector, y = out.vector;
    const float one = 1;
    const cusparseStatus_t invalid[] = {
        cusparseSpMV(NULL, PLAIN, &one, s, x, &one, y, a.type, 0, NULL),
        cusparseSpMV(handle, 3, &one, s, x, &one, y, a.type, 0, NULL),
        cusparseSpMV(handle, CUSPARSE_OPERATION_TRANSPOSE, &one, s, x, &one, y, a.type, 0, NULL),
        cusparseSpMV(handle, PLAIN, NULL, s, x, &one, y, a.type, 0, NULL),
        cusparseSpMV(handle, PLAIN, &one, NULL, x, &one, y, a.type, 0, NULL),
        cusparseSpMV(handle, PLAIN, &one, s, x, &one, y, a.type, 99, NULL),
        cusparseCooSetPointers(s, NULL, NULL, NULL),
        cusparseDnMatSetStridedBatch(out.matrix, 2, 1),
    };
    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        assert_int_equal(invalid[i], CUSPARSE_STATUS_INVALID_VALUE);
    assert_int_equal(cusparseSpMV(handle, PLAIN, &(double){1}, s, x, &(double){1}, y, CUDA_R_64F, 0, NULL),
                     CUSPARSE_STATUS_NOT_SUPPORTED);
    assert_int_equal(cusparseSpMMOp(NULL, NULL), CUSPARSE_STATUS_NOT_SUPPORTED);
    assert_int_equal(cusparseXcoo2csr(NULL, out.values, 1, 1, out.values, 0), CUSPARSE_STATUS_NOT_INITIALIZED);
    RUN(cusparseDestroySpMat(s));
    assert_near(take(out), c, 0);
    take(in);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(multiplies_by_dense_operands),
        cmocka_unit_test(shares_large_products_among_workers),
        cmocka_unit_test(multiplies_more_columns_than_a_grid_has),
        cmocka_unit_test(multiplies_uneven_rows),
        cmocka_unit_test(samples_products),
        cmocka_unit_test(multiplies_sparse_matrices_in_less_memory),
        cmocka_unit_test(reuses_the_pattern_of_a_product),
        cmocka_unit_test(multiplies_bare_blocks),
        cmocka_unit_test(combines_vectors),
        cmocka_unit_test(runs_in_graphs),
        cmocka_unit_test(refuses_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
