/* The entry points for products and sums of two sparse matrices. A step that is given no buffer only says how large
 * that must be. cpu/spgemm.c tells how the algorithms differ. */
#include "libs/cusparse/checks.h"

#include <stdlib.h>

typedef enum { STAGE_NEW, STAGE_ESTIMATED, STAGE_COUNTED, STAGE_PATTERN_MADE } Stage;

typedef struct cusparseSpGEMMDescr {
    Stage stage;
    Tally tally;
    void *buffer; /* These two as in PairTask. */
    int64_t staged;
} Plan;

typedef struct {
    const char *name;
    Handle *handle;
    cusparseOperation_t op_a, op_b;
    const Sparse *a, *b;
    Sparse *c;
    cusparseSpGEMMAlg_t algorithm;
    Plan *plan;
    bool has_values; /* Whether the step takes the last three. */
    const void *alpha, *beta;
    cudaDataType compute;
} Step;

static bool is_frugal(cusparseSpGEMMAlg_t algorithm)
{
    return algorithm == CUSPARSE_SPGEMM_ALG2 || algorithm == CUSPARSE_SPGEMM_ALG3;
}

static Status check_step(const Step *s, Stage needed)
{
    const char *name = s->name;
    const Sparse *a = s->a, *b = s->b, *c = s->c;
    REQUIRE(s->handle && a && b && c && s->plan && is_operation(s->op_a) && is_operation(s->op_b));
    REQUIRE((unsigned)s->algorithm <= CUSPARSE_SPGEMM_ALG3 && (!s->has_values || (s->alpha && s->beta)));
    SUPPORT(!transposes(s->op_a) && !transposes(s->op_b), "transposing");
    SUPPORT(a->format == CUSPARSE_FORMAT_CSR && b->format == a->format && c->format == a->format, "formats but CSR");
    SUPPORT(a->batches == 1 && b->batches == 1 && c->batches == 1, "batches");
    REQUIRE(a->rows == c->rows && a->columns == b->rows && b->columns == c->columns && sparse_is_set(a) &&
            sparse_is_set(b));
    SUPPORT(a->type == c->type && types_multiply(a->type, b->type, c->type, s->has_values ? s->compute : c->type),
            "these types together");
    REQUIRE(s->plan->stage >= needed);
    return CUSPARSE_STATUS_SUCCESS;
}

static PairTask begin_task(const Step *s, Call *call)
{
    PairTask task = {*s->a, *s->b, *s->c, .buffer = s->plan->buffer, .staged = s->plan->staged};
    *call = call_on(s->name, s->handle);
    touch_sparse(call, s->a, call_reads, call_reads);
    touch_sparse(call, s->b, call_reads, call_reads);
    call_updates(call, span(task.buffer, spgemm_buffer_size(s->c, task.staged)));
    if (s->has_values) {
        task.alpha = take_scalar(call, s->handle, s->alpha, s->compute);
        task.beta = take_scalar(call, s->handle, s->beta, s->compute);
    }
    return task;
}

static Status take_tally(const Step *s, void (*run)(const void *task))
{
    Call call;
    PairTask task = begin_task(s, &call);
    task.tally = &s->plan->tally;
    call.waits = true;
    return SUBMIT(call, run, task);
}

static Status estimate_work(Step s, size_t *bytes, void *buffer)
{
    TRY(check_step(&s, STAGE_NEW));
    if (!buffer)
        return ask_for_token(s.name, s.handle, bytes);
    *s.plan = (Plan){0};
    TRY(take_tally(&s, run_spgemm_estimate));
    s.plan->stage = STAGE_ESTIMATED;
    return CUSPARSE_STATUS_SUCCESS;
}

/* Stages that many entries if the buffer has room for them. */
static Status count_entries(const Step *s, int64_t staged, size_t *bytes, void *buffer)
{
    const char *name = s->name;
    Plan *plan = s->plan;
    REQUIRE(bytes);
    if (!buffer) {
        *bytes = spgemm_buffer_size(s->c, staged);
        return CUSPARSE_STATUS_SUCCESS;
    }
    REQUIRE((uintptr_t)buffer % sizeof(int64_t) == 0);
    if (*bytes < spgemm_buffer_size(s->c, 0))
        return CUSPARSE_STATUS_INSUFFICIENT_RESOURCES;
    plan->stage = STAGE_ESTIMATED;
    plan->buffer = buffer;
    plan->staged = *bytes < spgemm_buffer_size(s->c, staged) ? 0 : staged;
    TRY(take_tally(s, run_spgemm_count));
    if ((plan->staged && plan->tally.bound > staged) || (!is_wide(s->c->outer) && plan->tally.entries >= INT32_MAX))
        return CUSPARSE_STATUS_INSUFFICIENT_RESOURCES;
    plan->stage = STAGE_COUNTED;
    s->c->nnz = plan->tally.entries;
    return CUSPARSE_STATUS_SUCCESS;
}

static Status fill_result(const Step *s, void (*run)(const void *task))
{
    const char *name = s->name;
    REQUIRE(s->c->nnz == s->plan->tally.entries && sparse_is_set(s->c));
    Call call;
    PairTask task = begin_task(s, &call);
    touch_sparse(&call, s->c, s->plan->buffer ? call_writes : call_reads, call_updates);
    return SUBMIT(call, run, task);
}

/* Without alpha and beta, this only counts. */
static Status add(const char *name, Handle *handle, const void *alpha, Arrays a, const void *beta, Arrays b, Arrays c,
                  int *total)
{
    PairTask task = {.total = total};
    TRY(describe_general(name, a, &task.a));
    TRY(describe_general(name, b, &task.b));
    TRY(describe_general(name, c, &task.c));
    REQUIRE_HANDLE(handle);
    REQUIRE(c.offsets && (a.offsets || !a.rows) && (b.offsets || !b.rows) && (a.indices || !a.nnz) &&
            (b.indices || !b.nnz));
    Call call = call_on(name, handle);
    if (alpha) {
        REQUIRE(sparse_is_set(&task.a) && sparse_is_set(&task.b) && ((c.values && c.indices) || (!a.nnz && !b.nnz)));
        task.alpha = take_scalar(&call, handle, alpha, c.type);
        task.beta = take_scalar(&call, handle, beta, c.type);
    } else {
        give_result(&call, handle, total, sizeof *total);
    }
    touch_sparse(&call, &task.a, call_reads, call_reads);
    touch_sparse(&call, &task.b, call_reads, call_reads);
    touch_sparse(&call, &task.c, alpha ? call_reads : call_writes, call_writes);
    return SUBMIT(call, alpha ? run_sum : run_sum_count, task);
}

/* The rest are entry points. */
#define name __func__

Status cusparseSpGEMM_createDescr(Plan **plan) { return create_object(name, plan, &(Plan){0}, sizeof(Plan)); }

Status cusparseSpGEMM_destroyDescr(Plan *plan)
{
    free(plan);
    return CUSPARSE_STATUS_SUCCESS;
}

Status cusparseSpGEMM_getNumProducts(Plan *plan, int64_t *products)
{
    REQUIRE(plan && products);
    *products = plan->tally.products;
    return CUSPARSE_STATUS_SUCCESS;
}

#define PATTERN_PARAMETERS                                                                                           \
    Handle *handle, cusparseOperation_t op_a, cusparseOperation_t op_b, const Sparse *a, const Sparse *b, Sparse *c, \
        cusparseSpGEMMAlg_t algorithm, Plan *plan
#define PATTERN_STEP ((Step){name, handle, op_a, op_b, a, b, c, algorithm, plan, .has_values = false})
#define VALUE_PARAMETERS                                                                                    \
    Handle *handle, cusparseOperation_t op_a, cusparseOperation_t op_b, const void *alpha, const Sparse *a, \
        const Sparse *b, const void *beta, Sparse *c, cudaDataType compute, cusparseSpGEMMAlg_t algorithm, Plan *plan
#define VALUE_STEP ((Step){name, handle, op_a, op_b, a, b, c, algorithm, plan, true, alpha, beta, compute})

Status cusparseSpGEMM_workEstimation(VALUE_PARAMETERS, size_t *bytes, void *buffer)
{
    return estimate_work(VALUE_STEP, bytes, buffer);
}

Status cusparseSpGEMM_estimateMemory(VALUE_PARAMETERS, float fraction, size_t *bytes, void *buffer,
                                     size_t *compute_bytes)
{
    TRY(check_step(&VALUE_STEP, STAGE_ESTIMATED));
    SUPPORT(is_frugal(algorithm), "algorithms but ALG2 and ALG3");
    REQUIRE(algorithm == CUSPARSE_SPGEMM_ALG2 || (fraction > 0 && fraction <= 1));
    REQUIRE(buffer ? compute_bytes : bytes);
    if (compute_bytes)
        *compute_bytes = spgemm_buffer_size(c, 0);
    return buffer ? CUSPARSE_STATUS_SUCCESS : ask_for_token(name, handle, bytes);
}

Status cusparseSpGEMM_compute(VALUE_PARAMETERS, size_t *bytes, void *buffer)
{
    TRY(check_step(&VALUE_STEP, STAGE_ESTIMATED));
    return count_entries(&VALUE_STEP, is_frugal(algorithm) ? 0 : plan->tally.bound, bytes, buffer);
}

Status cusparseSpGEMM_copy(VALUE_PARAMETERS)
{
    TRY(check_step(&VALUE_STEP, STAGE_COUNTED));
    REQUIRE(plan->buffer);
    return fill_result(&VALUE_STEP, run_spgemm_copy);
}

Status cusparseSpGEMMreuse_workEstimation(PATTERN_PARAMETERS, size_t *bytes, void *buffer)
{
    return estimate_work(PATTERN_STEP, bytes, buffer);
}

/* Of the three buffers, the caller keeps the last the longest. */
Status cusparseSpGEMMreuse_nnz(PATTERN_PARAMETERS, size_t *bytes2, void *buffer2, size_t *bytes3, void *buffer3,
                               size_t *bytes4, void *buffer4)
{
    TRY(check_step(&PATTERN_STEP, STAGE_ESTIMATED));
    REQUIRE(bytes2 && bytes3 && bytes4);
    if (!buffer4)
        *bytes2 = *bytes3 = TOKEN_BYTES;
    return count_entries(&PATTERN_STEP, 0, bytes4, buffer4);
}

Status cusparseSpGEMMreuse_copy(PATTERN_PARAMETERS, size_t *bytes, void *buffer)
{
    TRY(check_step(&PATTERN_STEP, STAGE_COUNTED));
    if (!buffer)
        return ask_for_token(name, handle, bytes);
    REQUIRE(plan->buffer);
    TRY(fill_result(&PATTERN_STEP, run_spgemm_pattern));
    plan->stage = STAGE_PATTERN_MADE;
    plan->buffer = NULL;
    plan->staged = 0;
    return CUSPARSE_STATUS_SUCCESS;
}

Status cusparseSpGEMMreuse_compute(VALUE_PARAMETERS)
{
    TRY(check_step(&VALUE_STEP, STAGE_PATTERN_MADE));
    return fill_result(&VALUE_STEP, run_spgemm_values);
}

#define TERM(x, nnz, values, type) CSR_ARRAYS(layout_##x, m, n, nnz, values, offsets_##x, columns_##x, type)

Status cusparseXcsrgeam2Nnz(Handle *handle, int m, int n, Layout *layout_a, int nnz_a, const int *offsets_a,
                            const int *columns_a, Layout *layout_b, int nnz_b, const int *offsets_b,
                            const int *columns_b, Layout *layout_c, int *offsets_c, int *total, void *buffer)
{
    const int *columns_c = NULL;
    return add(name, handle, NULL, TERM(a, nnz_a, NULL, CUDA_R_32F), NULL, TERM(b, nnz_b, NULL, CUDA_R_32F),
               TERM(c, UNKNOWN_COUNT, NULL, CUDA_R_32F), total);
}

#define TERM_PARAMETERS(T, scale, x) \
    const T *scale, Layout *layout_##x, int nnz_##x, const T *values_##x, const int *offsets_##x, const int *columns_##x
#define X(P, p, T, Real, type)                                                                                   \
    Status cusparse##P##csrgeam2_bufferSizeExt(Handle *handle, int m, int n, TERM_PARAMETERS(T, alpha, a),       \
                                               TERM_PARAMETERS(T, beta, b), Layout *layout_c, const T *values_c, \
                                               const int *offsets_c, const int *columns_c, size_t *bytes)        \
    {                                                                                                            \
        REQUIRE(m >= 0 && n >= 0 && nnz_a >= 0 && nnz_b >= 0);                                                   \
        return ask_for_token(name, handle, bytes);                                                               \
    }                                                                                                            \
    Status cusparse##P##csrgeam2(Handle *handle, int m, int n, TERM_PARAMETERS(T, alpha, a),                     \
                                 TERM_PARAMETERS(T, beta, b), Layout *layout_c, T *values_c, int *offsets_c,     \
                                 int *columns_c, void *buffer)                                                   \
    {                                                                                                            \
        REQUIRE(alpha && beta);                                                                                  \
        return add(name, handle, alpha, TERM(a, nnz_a, values_a, type), beta, TERM(b, nnz_b, values_b, type),    \
                   TERM(c, UNKNOWN_COUNT, values_c, type), NULL);                                                \
    }
PRECISIONS(X)
#undef X
