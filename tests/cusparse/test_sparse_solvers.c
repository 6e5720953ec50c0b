/* Solvers and factors, judged by multiplying back. */
#include "matrices.h"

static const cusparseSolvePolicy_t POLICY = CUSPARSE_SOLVE_POLICY_USE_LEVEL;

static Full dominant(int n, cudaDataType type, int one_in)
{
    Full a = random_full(n, n, type, one_in);
    for (int i = 0; i < n; i++)
        AT(a, i, i) = 4 * n + small_number(type);
    return a;
}

static Full triangle_of(Full a, bool upper, bool unit)
{
    Full t = random_full(a.rows, a.rows, a.type, 0);
    for (int i = 0; i < a.rows; i++)
        for (int j = upper ? i : 0; j < (upper ? a.rows : i + 1); j++)
            AT(t, i, j) = i == j && unit ? 1 : AT(a, i, j);
    return t;
}

static void check_triangle(Full a, cusparseFormat_t format, unsigned upper, unsigned unit, int n)
{
    cusparseOperation_t op_a = below(3), op_b = below(3);
    cusparseSpMatDescr_t sparse = sparse_of(a, format);
    OK(cusparseSpMatSetAttribute(sparse, CUSPARSE_SPMAT_FILL_MODE, &upper, sizeof upper));
    OK(cusparseSpMatSetAttribute(sparse, CUSPARSE_SPMAT_DIAG_TYPE, &unit, sizeof unit));
    Full b = random_full(a.rows, n, a.type, 1);
    Stored in = store(under(op_b, b), below(2)), out = op_b == PLAIN ? in : store(b, below(2));
    Element alpha = element_of(a.type, 2);
    cusparseSpSMDescr_t plan;
    size_t bytes;
    OK(cusparseSpSM_createDescr(&plan));
#define STEP(step, ...) \
    cusparseSpSM_##step(handle, op_a, op_b, &alpha, sparse, in.matrix, out.matrix, a.type, 0, plan, ##__VA_ARGS__)
    assert_int_equal(STEP(solve), CUSPARSE_STATUS_INVALID_VALUE);
    OK(STEP(bufferSize, &bytes));
    OK(STEP(analysis, zeros(bytes, 1)));
    RUN(STEP(solve));
#undef STEP
    assert_near(blend(0.5, times(under(op_a, triangle_of(a, upper, unit)), take(out)), 0, b), b, 1e-3);
    if (op_b != PLAIN)
        take(in);
    OK(cusparseSpSM_destroyDescr(plan) | cusparseDestroySpMat(sparse));
}

static void solves_triangles(void **state)
{
    for (size_t f = 0; f < COUNT_OF(FORMATS); f++)
        for (int round = 0; round < 16; round++)
            check_triangle(dominant(18, PRECISION[round % 4], 6), FORMATS[f], round / 4 % 2, round / 8, 1 + below(20));
}

/* Two wide levels: the rows of one half need only those of the other. */
static void shares_levels_among_workers(void **state)
{
    enum { N = 540 };
    Full a = dominant(N, CUDA_R_64F, 0);
    for (int i = N / 2; i < N; i++)
        for (int j = 0; j < N / 2; j++)
            AT(a, i, j) = small_number(a.type);
    check_triangle(a, CUSPARSE_FORMAT_CSR, false, false, 1);
}

static void updates_a_triangle(void **state)
{
    Full a = dominant(12, CUDA_R_64F, 1), b = random_full(12, 1, a.type, 1), other = dominant(12, a.type, 1);
    cusparseSpMatDescr_t sparse = sparse_of(a, CUSPARSE_FORMAT_CSR);
    Stored in = store(b, false), out = store(b, false);
    cusparseSpSVDescr_t plan;
    size_t bytes;
    OK(cusparseSpSV_createDescr(&plan));
#define STEP(step, ...) \
    cusparseSpSV_##step(handle, PLAIN, &(double){1}, sparse, in.vector, out.vector, a.type, 0, plan, ##__VA_ARGS__)
    OK(STEP(bufferSize, &bytes));
    OK(STEP(analysis, zeros(bytes, 1)));
    OK(cusparseSpSV_updateMatrix(handle, plan, csr_of(other, 0).values, CUSPARSE_SPSV_UPDATE_GENERAL));
    double *diagonal = zeros(12, sizeof(double));
    for (int i = 0; i < 12; i++)
        AT(other, i, i) = diagonal[i] = 5 + i;
    OK(cusparseSpSV_updateMatrix(handle, plan, diagonal, CUSPARSE_SPSV_UPDATE_DIAGONAL));
    RUN(STEP(solve));
#undef STEP
    assert_near(times(triangle_of(other, false, false), take(out)), take(in), 1e-12);
    OK(cusparseSpSV_destroyDescr(plan) | cusparseDestroySpMat(sparse));
}

/* Incomplete factors multiply to the matrix wherever that has entries. */
static void check_factors(bool cholesky, int block)
{
    Full a = dominant(24, CUDA_C_64F, 9);
    if (cholesky)
        a = blend(1, under(CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE, a), 1, a);
    int m = a.rows / block, pivot;
    Blocks s = blocks_of(a, block, block, 1, false);
    cusparseMatDescr_t layout = layout_of(1);
    cusparseDirection_t direction = CUSPARSE_DIRECTION_COLUMN;
#define FACTOR(Kind, kind, ...)                                                  \
    do {                                                                         \
        kind##Info_t info;                                                       \
        OK(cusparseCreate##Kind##Info(&info));                                   \
        OK(cusparseZ##kind##_analysis(handle, __VA_ARGS__, info, POLICY, NULL)); \
        OK(cusparseZ##kind(handle, __VA_ARGS__, info, POLICY, NULL));            \
        OK(cusparseX##kind##_zeroPivot(handle, info, &pivot));                   \
        OK(cusparseDestroy##Kind##Info(info));                                   \
    } while (0)
    if (block == 1 && cholesky)
        FACTOR(Csric02, csric02, m, s.count, layout, s.values, s.offsets, s.columns);
    else if (block == 1)
        FACTOR(Csrilu02, csrilu02, m, s.count, layout, s.values, s.offsets, s.columns);
    else if (cholesky)
        FACTOR(Bsric02, bsric02, direction, m, s.count, layout, s.values, s.offsets, s.columns, block);
    else
        FACTOR(Bsrilu02, bsrilu02, direction, m, s.count, layout, s.values, s.offsets, s.columns, block);
    assert_int_equal(pivot, -1);

    cusparseSpMatDescr_t sparse;
    OK(cusparseCreateBsr(&sparse, m, m, s.count, block, block, s.offsets, s.columns, s.values, I32, I32, 1, a.type,
                         CUSPARSE_ORDER_COL));
    Full both = full_of(sparse, a), lower = triangle_of(both, false, !cholesky);
    Full product =
        times(lower, cholesky ? under(CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE, lower) : triangle_of(both, true, false));
    for (int i = 0; i < a.rows * a.rows; i++)
        product.at[i] *= a.at[i] != 0;
    assert_near(product, a, 1e-11);
    OK(cusparseDestroySpMat(sparse) | cusparseDestroyMatDescr(layout));
}

static void factors_incompletely(void **state)
{
    for (int round = 0; round < 12; round++)
        check_factors(round % 2, 1 + round % 3);
}

static void reports_and_boosts_zero_pivots(void **state)
{
    Full a = {3, 3, CUDA_R_32F, (Number[]){1, 2, 0, 2, 4, 0, 0, 0, 5}};
    cusparseMatDescr_t layout = layout_of(1);
    csrilu02Info_t info;
    int pivot;
    OK(cusparseCreateCsrilu02Info(&info));
    for (int boosts = 0; boosts < 2; boosts++) {
        Blocks s = csr_of(a, 1);
        OK(cusparseScsrilu02_numericBoost(handle, info, boosts, &(double){1e-6}, &(float){7}));
        OK(cusparseScsrilu02(handle, 3, s.count, layout, s.values, s.offsets, s.columns, info, POLICY, NULL));
        assert_int_equal(cusparseXcsrilu02_zeroPivot(handle, info, &pivot), boosts ? 0 : CUSPARSE_STATUS_ZERO_PIVOT);
        assert_int_equal(pivot, boosts ? -1 : 2);
        assert_true(get(s.values, a.type, 3) == 7 * boosts);
    }
    AT(a, 2, 2) = 0;
    Blocks s = csr_of(a, 1);
    OK(cusparseScsrilu02_analysis(handle, 3, s.count, layout, s.values, s.offsets, s.columns, info, POLICY, NULL));
    assert_int_equal(cusparseXcsrilu02_zeroPivot(handle, info, &pivot), CUSPARSE_STATUS_ZERO_PIVOT);
    assert_int_equal(pivot, 3);
    OK(cusparseDestroyCsrilu02Info(info) | cusparseDestroyMatDescr(layout));
}

static void solves_bare_blocks(void **state)
{
    Full a = dominant(12, CUDA_R_64F, 4), b = random_full(12, 5, a.type, 1);
    Blocks s = blocks_of(a, 3, 3, 0, true);
    Stored in = store(b, true), out = store(b, true);
    cusparseMatDescr_t layout = layout_of(0);
    const cusparseOperation_t op = CUSPARSE_OPERATION_TRANSPOSE;
    bsrsm2Info_t info;
    OK(cusparseCreateBsrsm2Info(&info));
    RUN(cusparseDbsrsm2_solve(handle, CUSPARSE_DIRECTION_ROW, op, op, 4, 5, s.count, &(double){1}, layout, s.values,
                              s.offsets, s.columns, 3, info, in.values, in.row_step, out.values, out.row_step, POLICY,
                              NULL));
    assert_near(times(under(op, triangle_of(a, false, false)), take(out)), take(in), 1e-12);
    OK(cusparseDestroyBsrsm2Info(info) | cusparseDestroyMatDescr(layout));
}

typedef enum { ONE_SYSTEM, STRIDED, INTERLEAVED, PENTADIAGONAL } Banded;

/* Every system of a batch is the same matrix, whose first pivot is zero. */
static void check_band(Banded form, int m, int n)
{
    int reach = form == PENTADIAGONAL ? 2 : 1;
    bool interleaved = form >= INTERLEAVED;
    Full a = random_full(m, m, CUDA_C_64F, 0), b = random_full(m, n, a.type, 1), x = random_full(m, n, a.type, 0);
    Number *band[5], *right = zeros((size_t)m * n, sizeof(Number));
    for (int d = -reach; d <= reach; d++) {
        band[d + reach] = zeros((size_t)m * n, sizeof(Number));
        for (int i = MAX(-d, 0); i < MIN(m - d, m); i++) {
            AT(a, i, i + d) = i || d ? small_number(a.type) + below(1000) / 1e4 : 0;
            for (int s = 0; s < n; s++)
                band[d + reach][interleaved ? i * n + s : s * m + i] = AT(a, i, i + d);
        }
    }
    memcpy(right, interleaved ? b.at : under(CUSPARSE_OPERATION_TRANSPOSE, b).at, sizeof(Number) * m * n);
    void *l = band[reach - 1], *d = band[reach], *u = band[reach + 1], *r = right;
    switch (form) {
    case ONE_SYSTEM: RUN(cusparseZgtsv2(handle, m, n, l, d, u, r, m, NULL)); break;
    case STRIDED: RUN(cusparseZgtsv2StridedBatch(handle, m, l, d, u, r, n, m, NULL)); break;
    case INTERLEAVED: RUN(cusparseZgtsvInterleavedBatch(handle, 1, m, l, d, u, r, n, NULL)); break;
    default: RUN(cusparseZgpsvInterleavedBatch(handle, 0, m, (void *)band[0], l, d, u, (void *)band[4], r, n, NULL));
    }
    x.at = interleaved ? right : under(CUSPARSE_OPERATION_TRANSPOSE, (Full){n, m, a.type, right}).at;
    assert_near(times(a, x), b, 1e-9);
}

static void solves_bands(void **state)
{
    for (int round = 0; round < 40; round++)
        check_band(round % 4, 3 + below(20), 1 + below(5));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solves_triangles),
        cmocka_unit_test(shares_levels_among_workers),
        cmocka_unit_test(updates_a_triangle),
        cmocka_unit_test(factors_incompletely),
        cmocka_unit_test(reports_and_boosts_zero_pivots),
        cmocka_unit_test(solves_bare_blocks),
        cmocka_unit_test(solves_bands),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
