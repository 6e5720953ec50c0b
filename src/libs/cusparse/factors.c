/* The entry points on bare arrays that report a zero pivot: incomplete factors, and triangular systems in blocks. Their
 * analysis looks only for a missing diagonal entry. */
#include "libs/cusparse/checks.h"

#include <stdlib.h>

/* Stands behind each of the API's opaque info types. Tasks write the pivot. */
typedef struct {
    int pivot;
    bool used, boosts;
    Scalar tolerance, boost;
} Info;

static Status create_info(const char *name, void *info)
{
    return create_object(name, info, &(Info){.pivot = NO_PIVOT}, sizeof(Info));
}

static Status destroy_info(Info *info)
{
    if (info && info->used)
        cuCtxSynchronize(); /* As freeing device memory does. */
    free(info);
    return CUSPARSE_STATUS_SUCCESS;
}

static int *pivot_of(Info *info)
{
    info->used = true;
    return &info->pivot;
}

static Status report_pivot(const char *name, Handle *handle, const Info *info, int *position)
{
    REQUIRE_HANDLE(handle);
    REQUIRE(info && position);
    CopyTask task = {&info->pivot, position};
    Call call = call_on(name, handle);
    call.waits = true;
    give_result(&call, handle, position, sizeof *position);
    TRY(SUBMIT(call, run_copy_int, task));
    return info->pivot == NO_PIVOT ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_ZERO_PIVOT;
}

static Status set_boost(const char *name, Handle *handle, Info *info, bool on, const double *tolerance,
                        const void *boost, cudaDataType type)
{
    REQUIRE_HANDLE(handle);
    REQUIRE(info && (!on || (tolerance && boost)));
    Call none = {0};
    info->boosts = on;
    info->tolerance = on ? take_scalar(&none, handle, tolerance, CUDA_R_64F) : scalar_of(0);
    info->boost = on ? take_scalar(&none, handle, boost, type) : scalar_of(0);
    return CUSPARSE_STATUS_SUCCESS;
}

typedef enum { WORK_NONE, WORK_ANALYSIS, WORK_LU, WORK_CHOLESKY } Work;

static Status factor(const char *name, Handle *handle, Arrays arrays, Info *info, cusparseSolvePolicy_t policy,
                     Work work)
{
    REQUIRE_HANDLE(handle);
    REQUIRE(info && is_flag(policy));
    FactorTask task = {
        .cholesky = work == WORK_CHOLESKY, .boosts = info->boosts, .tolerance = info->tolerance, .boost = info->boost};
    TRY(describe_general(name, arrays, &task.a));
    if (work == WORK_NONE)
        return CUSPARSE_STATUS_SUCCESS;
    REQUIRE(sparse_is_set(&task.a));
    task.pivot = pivot_of(info);
    Call call = call_on(name, handle);
    touch_sparse(&call, &task.a, call_reads, work == WORK_ANALYSIS ? call_reads : call_updates);
    return SUBMIT(call, work == WORK_ANALYSIS ? run_find_missing_pivot : run_factor, task);
}

static Status analyse_blocks(const char *name, Handle *handle, Arrays arrays, Info *info, cusparseSolvePolicy_t policy)
{
    bool unit = arrays.layout && arrays.layout->diagonal == CUSPARSE_DIAG_TYPE_UNIT;
    return factor(name, handle, arrays, info, policy, unit ? WORK_NONE : WORK_ANALYSIS);
}

/* The task's b and x are as they are stored, and op_x applies to both. */
static Status solve_blocks(const char *name, Handle *handle, Arrays arrays, SolveTask task, cusparseOperation_t op_x,
                           const void *alpha, Info *info)
{
    REQUIRE_HANDLE(handle);
    REQUIRE(info && alpha && is_operation(task.op) && is_operation(op_x));
    TRY(describe_general(name, arrays, &task.a));
    REQUIRE(task.x.rows >= 0 && task.x.columns >= 0 && task.b.column_step >= task.b.rows &&
            task.x.column_step >= task.x.rows);
    REQUIRE(sparse_is_set(&task.a) && dense_is_set(&task.b) && dense_is_set(&task.x));
    SUPPORT(op_x != CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE, "conjugating the right sides");
    task.b = dense_under(op_x, task.b);
    task.x = dense_under(op_x, task.x);
    task.pivot = pivot_of(info);
    Call call = call_on(name, handle);
    task.alpha = take_scalar(&call, handle, alpha, task.a.type);
    touch_sparse(&call, &task.a, call_reads, call_reads);
    touch_dense(&call, &task.b, call_reads);
    touch_dense(&call, &task.x, call_writes);
    return SUBMIT(call, run_solve_once, task);
}

/* The rest are entry points. */
#define name __func__

#define PIVOT_INFO(Kind, kind)                                                                   \
    Status cusparseCreate##Kind##Info(kind##Info_t *info) { return create_info(name, info); }    \
    Status cusparseDestroy##Kind##Info(kind##Info_t info) { return destroy_info((Info *)info); } \
    Status cusparseX##kind##_zeroPivot(Handle *handle, kind##Info_t info, int *position)         \
    {                                                                                            \
        return report_pivot(name, handle, (Info *)info, position);                               \
    }
PIVOT_INFO(Csrilu02, csrilu02)
PIVOT_INFO(Bsrilu02, bsrilu02)
PIVOT_INFO(Csric02, csric02)
PIVOT_INFO(Bsric02, bsric02)
PIVOT_INFO(Bsrsv2, bsrsv2)
PIVOT_INFO(Bsrsm2, bsrsm2)

/* The parameters that name a matrix, by the type of its values, and the matrix that they name. */
#define CSR_PARAMETERS(T) int m, int nnz, Layout *layout, T *values, const int *offsets, const int *columns
#define CSR_MATRIX(type) CSR_ARRAYS(layout, m, m, nnz, values, offsets, columns, type)
#define BSR_PARAMETERS(T) cusparseDirection_t direction, CSR_PARAMETERS(T), int block
#define BSR_MATRIX(type) BSR_ARRAYS(layout, m, m, nnz, values, offsets, columns, type, direction, block, block)
#define SV_PARAMETERS(T) cusparseDirection_t direction, cusparseOperation_t op, CSR_PARAMETERS(T), int block
#define SM_PARAMETERS(T)                                                                                    \
    cusparseDirection_t direction, cusparseOperation_t op, cusparseOperation_t op_x, int m, int n, int nnz, \
        Layout *layout, T *values, const int *offsets, const int *columns, int block

#define BUFFER_SIZE(function, kind, matrix, ask, Size, ...)                                         \
    Status function(Handle *handle, __VA_ARGS__, kind##Info_t info, Size *bytes)                    \
    {                                                                                               \
        TRY(factor(name, handle, matrix, (Info *)info, CUSPARSE_SOLVE_POLICY_NO_LEVEL, WORK_NONE)); \
        return ask(name, handle, bytes);                                                            \
    }
#define BUFFER_SIZES(P, kind, matrix, ...)                                                         \
    BUFFER_SIZE(cusparse##P##kind##_bufferSize, kind, matrix, ask_for_int_token, int, __VA_ARGS__) \
    BUFFER_SIZE(cusparse##P##kind##_bufferSizeExt, kind, matrix, ask_for_token, size_t, __VA_ARGS__)

#define FACTOR_STEP(function, kind, matrix, work, ...)                                                          \
    Status function(Handle *handle, __VA_ARGS__, kind##Info_t info, cusparseSolvePolicy_t policy, void *buffer) \
    {                                                                                                           \
        return factor(name, handle, matrix, (Info *)info, policy, work);                                        \
    }
#define FACTORISATION(P, kind, FORMAT, T, Analysed, type, work)                           \
    BUFFER_SIZES(P, kind, FORMAT##_MATRIX(type), FORMAT##_PARAMETERS(T))                  \
    FACTOR_STEP(cusparse##P##kind##_analysis, kind, FORMAT##_MATRIX(type), WORK_ANALYSIS, \
                FORMAT##_PARAMETERS(Analysed))                                            \
    FACTOR_STEP(cusparse##P##kind, kind, FORMAT##_MATRIX(type), work, FORMAT##_PARAMETERS(T))

#define BOOST(P, kind, T, type)                                                                                     \
    Status cusparse##P##kind##_numericBoost(Handle *handle, kind##Info_t info, int on, double *tolerance, T *boost) \
    {                                                                                                               \
        return set_boost(name, handle, (Info *)info, on, tolerance, boost, type);                                   \
    }

#define SOLVE_ANALYSIS(P, kind, FORM, T, type)                                                         \
    BUFFER_SIZES(P, kind, BSR_MATRIX(type), FORM##_PARAMETERS(T))                                      \
    Status cusparse##P##kind##_analysis(Handle *handle, FORM##_PARAMETERS(const T), kind##Info_t info, \
                                        cusparseSolvePolicy_t policy, void *buffer)                    \
    {                                                                                                  \
        REQUIRE(is_operation(op));                                                                     \
        return analyse_blocks(name, handle, BSR_MATRIX(type), (Info *)info, policy);                   \
    }

#define X(P, p, T, Real, type)                                      \
    FACTORISATION(P, csrilu02, CSR, T, const T, type, WORK_LU)      \
    FACTORISATION(P, bsrilu02, BSR, T, T, type, WORK_LU)            \
    FACTORISATION(P, csric02, CSR, T, const T, type, WORK_CHOLESKY) \
    FACTORISATION(P, bsric02, BSR, T, const T, type, WORK_CHOLESKY) \
    BOOST(P, csrilu02, T, type)                                     \
    BOOST(P, bsrilu02, T, type)                                     \
    SOLVE_ANALYSIS(P, bsrsv2, SV, T, type)                          \
    SOLVE_ANALYSIS(P, bsrsm2, SM, T, type)
PRECISIONS(X)
#undef X

#define X(P, p, T, Real, type)                                                                                         \
    Status cusparse##P##bsrsm2_solve(                                                                                  \
        Handle *handle, cusparseDirection_t direction, cusparseOperation_t op, cusparseOperation_t op_x, int m, int n, \
        int nnz, const T *alpha, Layout *layout, const T *values, const int *offsets, const int *columns, int block,   \
        bsrsm2Info_t info, const T *b, int ldb, T *x, int ldx, cusparseSolvePolicy_t policy, void *buffer)             \
    {                                                                                                                  \
        int64_t rows = (int64_t)m * block;                                                                             \
        SolveTask task = {                                                                                             \
            .op = op, .b = dense_before(op_x, b, type, rows, n, ldb), .x = dense_before(op_x, x, type, rows, n, ldx)}; \
        return solve_blocks(name, handle, BSR_MATRIX(type), task, op_x, alpha, (Info *)info);                          \
    }                                                                                                                  \
    Status cusparse##P##bsrsv2_solve(Handle *handle, cusparseDirection_t direction, cusparseOperation_t op, int m,     \
                                     int nnz, const T *alpha, Layout *layout, const T *values, const int *offsets,     \
                                     const int *columns, int block, bsrsv2Info_t info, const T *b, T *x,               \
                                     cusparseSolvePolicy_t policy, void *buffer)                                       \
    {                                                                                                                  \
        int64_t rows = (int64_t)m * block;                                                                             \
        SolveTask task = {                                                                                             \
            .op = op, .b = dense_columns(b, type, rows, 1, rows), .x = dense_columns(x, type, rows, 1, rows)};         \
        return solve_blocks(name, handle, BSR_MATRIX(type), task, CUSPARSE_OPERATION_NON_TRANSPOSE, alpha,             \
                            (Info *)info);                                                                             \
    }
PRECISIONS(X)
#undef X
