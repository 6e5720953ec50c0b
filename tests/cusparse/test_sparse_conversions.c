/* Conversions and sorts, against the arrays that the dense matrix gives directly. */
#include "matrices.h"

enum { M = 24, N = 36 };

static Blocks room(void) { return csr_of(random_full(N, N, CUDA_R_64F, 0), 0); }

static void expands_every_format(void **state)
{
    for (size_t f = 0; f < COUNT_OF(FORMATS); f++) {
        Full a = random_full(M, N, f % 2 ? CUDA_R_8I : CUDA_C_64F, 5);
        cusparseSpMatDescr_t sparse = sparse_of(a, FORMATS[f]);
        assert_near(full_of(sparse, random_full(M, N, a.type, 1)), a, 0);
        OK(cusparseDestroySpMat(sparse));
    }
}

static void changes_blocks(void **state)
{
    cusparseMatDescr_t from = layout_of(0), to = layout_of(1);
    for (int round = 0; round < 30; round++) {
        Full a = random_full(M, N, CUDA_R_64F, 15);
        int height = 1 + below(4), width = 1 + below(4), by_rows = below(2);
        cusparseDirection_t direction = by_rows ? CUSPARSE_DIRECTION_ROW : CUSPARSE_DIRECTION_COLUMN;
        Blocks s = csr_of(a, 0), b = room(), back = room();
        OK(cusparseXcsr2gebsrNnz(handle, direction, M, N, from, s.offsets, s.columns, to, b.offsets, height, width,
                                 &b.count, NULL));
        RUN(cusparseDcsr2gebsr(handle, direction, M, N, from, s.values, s.offsets, s.columns, to, b.values, b.offsets,
                               b.columns, height, width, NULL));
        assert_same_blocks(b, blocks_of(a, height, width, 1, by_rows), M / height, sizeof(double) * height * width);

        RUN(cusparseDgebsr2csr(handle, direction, M / height, N / width, to, b.values, b.offsets, b.columns, height,
                               width, from, back.values, back.offsets, back.columns));
        assert_int_equal(back.offsets[M], b.count * height * width);
        Blocks kept = room();
        OK(cusparseDnnz_compress(handle, M, from, back.values, back.offsets, kept.rows, &kept.count, 0));
        RUN(cusparseDcsr2csr_compress(handle, M, N, from, back.values, back.columns, back.offsets, back.offsets[M],
                                      kept.rows, kept.values, kept.columns, kept.offsets, 0));
        assert_same_blocks(kept, s, M, sizeof(double));
    }
    OK(cusparseDestroyMatDescr(from) | cusparseDestroyMatDescr(to));
}

static void pads_the_last_blocks(void **state)
{
    cusparseMatDescr_t layout = layout_of(0);
    Blocks s = csr_of((Full){3, 3, CUDA_R_64F, (Number[]){1, 0, 0, 0, 0, 0, 0, 0, 2}}, 0), b = room();
    OK(cusparseXcsr2bsrNnz(handle, 0, 3, 3, layout, s.offsets, s.columns, 2, layout, b.offsets, &b.count));
    RUN(cusparseDcsr2bsr(handle, 0, 3, 3, layout, s.values, s.offsets, s.columns, 2, layout, b.values, b.offsets,
                         b.columns));
    assert_same_blocks(b, (Blocks){2, (int[]){0, 1, 2}, NULL, (int[]){0, 1}, (double[]){1, 0, 0, 0, 2, 0, 0, 0}}, 2,
                       4 * sizeof(double));
    OK(cusparseDestroyMatDescr(layout));
}

static void adds_and_counts(void **state)
{
    cusparseMatDescr_t layout = layout_of(1);
    Full a = random_full(M, N, CUDA_R_64F, 4), b = random_full(M, N, a.type, 4);
    Blocks x = csr_of(a, 1), y = csr_of(b, 1), z = room();
    OK(cusparseXcsrgeam2Nnz(handle, M, N, layout, x.count, x.offsets, x.columns, layout, y.count, y.offsets, y.columns,
                            layout, z.offsets, &z.count, NULL));
    RUN(cusparseDcsrgeam2(handle, M, N, &(double){1}, layout, x.count, x.values, x.offsets, x.columns, &(double){10},
                          layout, y.count, y.values, y.offsets, y.columns, layout, z.values, z.offsets, z.columns,
                          NULL));
    assert_same_blocks(z, csr_of(blend(1, a, 10, b), 1), M, sizeof(double));

    Stored dense = store(b, false);
    OK(cusparseDnnz(handle, CUSPARSE_DIRECTION_ROW, M, N, layout, dense.values, dense.column_step, z.rows, &z.count));
    assert_int_equal(z.count, y.count);
    for (int row = 0; row < M; row++)
        assert_int_equal(z.rows[row], y.offsets[row + 1] - y.offsets[row]);
    take(dense);
    OK(cusparseDestroyMatDescr(layout));
}

static void sorts(void **state)
{
    cusparseMatDescr_t layout = layout_of(0);
    Full a = random_full(M, 3 * N, CUDA_R_64F, 2);
    Blocks sorted = csr_of(a, 0), by_columns = csr_of(under(CUSPARSE_OPERATION_TRANSPOSE, a), 0), s = csr_of(a, 0);
    size_t bytes = s.count * sizeof(int);
    int *moves = zeros(bytes, 1);
    RUN(cusparseCreateIdentityPermutation(handle, s.count, moves));
    RUN(cusparseXcoosortByColumn(handle, M, 3 * N, s.count, s.rows, s.columns, moves, NULL));
    assert_memory_equal(s.rows, by_columns.columns, bytes);
    assert_memory_equal(s.columns, by_columns.rows, bytes);
    for (int i = 0; i < s.count; i++)
        assert_true(get(sorted.values, a.type, moves[i]) == get(by_columns.values, a.type, i));
    RUN(cusparseXcoosortByRow(handle, M, 3 * N, s.count, s.rows, s.columns, moves, NULL));

    for (int i = 0; i < s.count; i++) {
        assert_int_equal(moves[i], i);
        moves[i] = s.offsets[s.rows[i]] + s.offsets[s.rows[i] + 1] - 1 - i; /* Each row backwards. */
        s.columns[i] = sorted.columns[moves[i]];
    }
    RUN(cusparseXcsrsort(handle, M, 3 * N, s.count, layout, s.offsets, s.columns, moves, NULL));
    assert_memory_equal(s.columns, sorted.columns, bytes);
    for (int i = 0; i < s.count; i++)
        assert_int_equal(moves[i], i);
    OK(cusparseDestroyMatDescr(layout));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expands_every_format),
        cmocka_unit_test(changes_blocks),
        cmocka_unit_test(pads_the_last_blocks),
        cmocka_unit_test(adds_and_counts),
        cmocka_unit_test(sorts),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
