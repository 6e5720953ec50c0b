/* The entry points for triangular systems in the generic API, and for banded systems. */
#include "libs/cusparse/checks.h"

#include <stdlib.h>

/* The task of the analysis, whose buffer is NULL until there has been one. */
typedef struct cusparseSpSVDescr {
    SolveTask analysed;
} VectorPlan;

typedef struct cusparseSpSMDescr {
    SolveTask analysed;
} MatrixPlan;

typedef enum { STEP_SIZE, STEP_ANALYSE, STEP_SOLVE } Step;

typedef struct {
    const char *name;
    Step step;
    size_t *bytes;
    void *buffer;
} Request;

static HeddleRange triangle_span(const SolveTask *task) { return span(task->buffer, triangle_size(&task->a)); }

static Status analyse(const char *name, Handle *handle, SolveTask task, SolveTask *analysed)
{
    REQUIRE(task.buffer && sparse_is_set(&task.a));
    Call call = call_on(name, handle);
    touch_sparse(&call, &task.a, call_reads, call_reads);
    call_writes(&call, triangle_span(&task));
    TRY(SUBMIT(call, run_analysis, task));
    *analysed = task;
    return CUSPARSE_STATUS_SUCCESS;
}

static Status solve(const char *name, Handle *handle, SolveTask task, const void *alpha, const SolveTask *analysed)
{
    REQUIRE(analysed->buffer && task.op == analysed->op && task.a.rows == analysed->a.rows &&
            task.a.type == analysed->a.type);
    REQUIRE(dense_is_set(&task.b) && dense_is_set(&task.x));
    task.a = analysed->a;
    task.buffer = analysed->buffer;
    Call call = call_on(name, handle);
    task.alpha = take_scalar(&call, handle, alpha, task.a.type);
    call_reads(&call, triangle_span(&task));
    touch_dense(&call, &task.b, call_reads);
    touch_dense(&call, &task.x, call_writes);
    return SUBMIT(call, run_solve, task);
}

static Status take_step(Request request, Handle *handle, SolveTask task, const void *alpha, cudaDataType compute,
                        SolveTask *analysed)
{
    const char *name = request.name;
    const Sparse *a = &task.a;
    REQUIRE(handle && alpha && is_operation(task.op) && a->rows == a->columns);
    REQUIRE(task.b.rows == a->rows && task.x.rows == a->rows && task.b.columns == task.x.columns);
    SUPPORT(is_precision(compute) && a->type == compute && task.b.type == compute && task.x.type == compute,
            "these types together");
    SUPPORT(a->batches == 1 && task.b.batches == 1 && task.x.batches == 1, "batches");
    task.buffer = request.buffer;
    if (request.step != STEP_SIZE)
        return request.step == STEP_ANALYSE ? analyse(name, handle, task, analysed)
                                            : solve(name, handle, task, alpha, analysed);
    REQUIRE(request.bytes);
    *request.bytes = triangle_size(a);
    return CUSPARSE_STATUS_SUCCESS;
}

#define SPSV_PARAMETERS                                                                                               \
    Handle *handle, cusparseOperation_t op, const void *alpha, const Sparse *a, const DenseVector *b, DenseVector *x, \
        cudaDataType compute, cusparseSpSVAlg_t algorithm, VectorPlan *plan
#define SPSV_ARGUMENTS handle, op, alpha, a, b, x, compute, algorithm, plan

static Status step_SPSV(Request request, SPSV_PARAMETERS)
{
    const char *name = request.name;
    REQUIRE(a && plan && algorithm == CUSPARSE_SPSV_ALG_DEFAULT && ((b && x) || request.step != STEP_SOLVE));
    DenseVector absent = {a->rows, NULL, a->type};
    SolveTask task = {*a, op, .b = dense_vector(b ? b : &absent), .x = dense_vector(x ? x : &absent)};
    return take_step(request, handle, task, alpha, compute, &plan->analysed);
}

#define SPSM_PARAMETERS                                                                                     \
    Handle *handle, cusparseOperation_t op_a, cusparseOperation_t op_b, const void *alpha, const Sparse *a, \
        const DenseMatrix *b, DenseMatrix *x, cudaDataType compute, cusparseSpSMAlg_t algorithm, MatrixPlan *plan
#define SPSM_ARGUMENTS handle, op_a, op_b, alpha, a, b, x, compute, algorithm, plan

static Status step_SPSM(Request request, SPSM_PARAMETERS)
{
    const char *name = request.name;
    REQUIRE(a && b && x && plan && algorithm == CUSPARSE_SPSM_ALG_DEFAULT && is_operation(op_b));
    SolveTask task = {*a, op_a, .b = dense_under(op_b, b->dense), .x = x->dense};
    return take_step(request, handle, task, alpha, compute, &plan->analysed);
}

static Status update(const char *name, Handle *handle, SolveTask task, const void *values, bool diagonal_only)
{
    REQUIRE(handle && task.buffer && values);
    task.new_values = values;
    task.diagonal_only = diagonal_only;
    Call call = call_on(name, handle);
    call_reads(&call, span(values, (diagonal_only ? task.a.rows : value_count(&task.a)) * element_size(task.a.type)));
    call_updates(&call, triangle_span(&task));
    return SUBMIT(call, run_update, task);
}

/* ---- Bands. All pivot, whatever the routine or the algorithm. ---- */

static HeddleRange band_span(const BandTask *task, const void *start, int64_t stride)
{
    size_t element = element_size(task->type);
    if (task->step > 1)
        return span(start, task->size * task->systems * element);
    return matrix_span(start, task->size, stride ? task->systems : 1, stride, element);
}

static Status solve_bands(const char *name, Handle *handle, BandTask task)
{
    REQUIRE_HANDLE(handle);
    REQUIRE(task.x || !task.systems);
    Call call = call_on(name, handle);
    for (int i = 0; i <= 2 * task.reach; i++) {
        REQUIRE(task.diagonals[i] || !task.systems);
        call_reads(&call, band_span(&task, task.diagonals[i], task.stride));
    }
    call_updates(&call, band_span(&task, task.x, task.x_stride));
    return SUBMIT(call, run_band_solve, task);
}

/* The rest are entry points. */
#define name __func__

#define SOLVER(Routine, ROUTINE, Plan)                                                                     \
    Status cusparse##Routine##_createDescr(Plan **plan)                                                    \
    {                                                                                                      \
        return create_object(name, plan, &(Plan){0}, sizeof(Plan));                                        \
    }                                                                                                      \
    Status cusparse##Routine##_destroyDescr(Plan *plan)                                                    \
    {                                                                                                      \
        free(plan);                                                                                        \
        return CUSPARSE_STATUS_SUCCESS;                                                                    \
    }                                                                                                      \
    Status cusparse##Routine##_bufferSize(ROUTINE##_PARAMETERS, size_t *bytes)                             \
    {                                                                                                      \
        return step_##ROUTINE((Request){name, STEP_SIZE, .bytes = bytes}, ROUTINE##_ARGUMENTS);            \
    }                                                                                                      \
    Status cusparse##Routine##_analysis(ROUTINE##_PARAMETERS, void *buffer)                                \
    {                                                                                                      \
        return step_##ROUTINE((Request){name, STEP_ANALYSE, .buffer = buffer}, ROUTINE##_ARGUMENTS);       \
    }                                                                                                      \
    Status cusparse##Routine##_solve(ROUTINE##_PARAMETERS)                                                 \
    {                                                                                                      \
        return step_##ROUTINE((Request){name, .step = STEP_SOLVE}, ROUTINE##_ARGUMENTS);                   \
    }                                                                                                      \
    Status cusparse##Routine##_updateMatrix(Handle *handle, Plan *plan, void *values,                      \
                                            cusparse##Routine##Update_t part)                              \
    {                                                                                                      \
        REQUIRE(plan && is_flag(part));                                                                    \
        return update(name, handle, plan->analysed, values, part == CUSPARSE_##ROUTINE##_UPDATE_DIAGONAL); \
    }
SOLVER(SpSV, SPSV, VectorPlan)
SOLVER(SpSM, SPSM, MatrixPlan)

/* A routine and its question for a buffer. `parameters` is a macro that takes the type of the arrays. */
#define BAND_SOLVER(function, T, parameters, valid, ...)                                \
    Status function##_bufferSizeExt(Handle *handle, parameters(const T), size_t *bytes) \
    {                                                                                   \
        REQUIRE(m > 0 && n >= 0 && (valid));                                            \
        return ask_for_token(name, handle, bytes);                                      \
    }                                                                                   \
    Status function(Handle *handle, parameters(T), void *buffer)                        \
    {                                                                                   \
        REQUIRE(m > 0 && n >= 0 && (valid));                                            \
        return solve_bands(name, handle, (BandTask){__VA_ARGS__});                      \
    }
#define THREE(T) const __typeof__(T) *dl, const __typeof__(T) *d, const __typeof__(T) *du
#define ONE_SYSTEM(T) int m, int n, THREE(T), T *x, int ldx
#define STRIDED(T) int m, THREE(T), T *x, int n, int stride
#define INTERLEAVED_3(T) int algorithm, int m, T *dl, T *d, T *du, T *x, int n
#define INTERLEAVED_5(T) int algorithm, int m, T *ds, T *dl, T *d, T *du, T *dw, T *x, int n

#define X(P, p, T, Real, type)                                                                                         \
    BAND_SOLVER(cusparse##P##gtsv2, T, ONE_SYSTEM, m > 1 && ldx >= m, 1, {dl, d, du}, (void *)x, type, m, n, 1, 0,     \
                ldx)                                                                                                   \
    BAND_SOLVER(cusparse##P##gtsv2_nopivot, T, ONE_SYSTEM, m > 1 && ldx >= m, 1, {dl, d, du}, (void *)x, type, m, n,   \
                1, 0, ldx)                                                                                             \
    BAND_SOLVER(cusparse##P##gtsv2StridedBatch, T, STRIDED, m > 1 && stride >= m, 1, {dl, d, du}, (void *)x, type, m,  \
                n, 1, stride, stride)                                                                                  \
    BAND_SOLVER(cusparse##P##gtsvInterleavedBatch, T, INTERLEAVED_3, algorithm >= 0 && algorithm <= 2, 1, {dl, d, du}, \
                (void *)x, type, m, n, n, 1, 1)                                                                        \
    BAND_SOLVER(cusparse##P##gpsvInterleavedBatch, T, INTERLEAVED_5, algorithm == 0, 2, {ds, dl, d, du, dw},           \
                (void *)x, type, m, n, n, 1, 1)
PRECISIONS(X)
#undef X
