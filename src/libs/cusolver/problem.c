#include "libs/cusolver/problem.h"

#include "base/diag.h"

#include <limits.h>
#include <string.h>

typedef struct {
    Problem problem;
    int *info;
} Job;

#define for_each(m, p) for (__auto_type m = &(p)->operands[0]; m < (p)->operands + COUNT_OF((p)->operands); m++)

static int64_t member_count(const Problem *p) { return p->batched ? p->batch : 1; }
static bool is_touched(const View *m) { return m->access != UNUSED && m->rows > 0 && m->columns > 0; }

Problem problem_batched(Problem problem, int64_t count)
{
    problem.batched = true;
    problem.batch = count;
    for_each (m, &problem) {
        if (!m->stride && is_touched(m))
            m->stride = m->leading * m->columns;
    }
    return problem;
}

/* ---- Checks ---- */

cusolverStatus_t problem_refuse(const char *name, cusolverStatus_t status, const char *reason)
{
    diag_log("api", "%s: %s", name, reason);
    return status;
}

static const char *operand_fault(const Problem *p, const View *m)
{
    cudaDataType wanted = m < &p->values ? p->a.type : m < &p->spectrum ? element_real_type(p->a.type) : m->type;
    if (m->type != wanted)
        return "the data types do not agree";
    if (m->rows < 0 || m->columns < 0)
        return "a size is negative";
    return m->leading < MAX(m->rows, 1) ? "a leading dimension is too small" : NULL;
}

static const char *find_fault(const Problem *p)
{
    if (!element_size(p->a.type) || element_precision(p->a.type) != p->a.type)
        return "the data type is none of the four precisions";
    if (memchr(p->letters, BAD_LETTER, sizeof p->letters))
        return "a mode or job has no such value";
    if (p->batch < 0)
        return "the batch is negative";
    for_each (m, p) {
        const char *fault = m->access == UNUSED ? NULL : operand_fault(p, m);
        if (fault)
            return fault;
    }
    return p->fault;
}

cusolverStatus_t problem_check(const char *name, cusolverDnHandle_t handle, const Problem *problem)
{
    if (!handle)
        return problem_refuse(name, CUSOLVER_STATUS_NOT_INITIALIZED, "null handle");
    const char *fault = find_fault(problem);
    if (fault)
        return problem_refuse(name, CUSOLVER_STATUS_INVALID_VALUE, fault);
    for_each (m, problem) {
        if (m->access != UNUSED && MAX(m->leading, m->columns) > INT_MAX) {
            diag_say("%s is not supported with a dimension beyond 32 bits", name);
            return CUSOLVER_STATUS_NOT_SUPPORTED;
        }
    }
    return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t problem_query(const char *name, cusolverDnHandle_t handle, Problem problem, size_t *on_device,
                               size_t *on_host)
{
    if (!on_device || !on_host)
        problem.fault = "null result pointer";
    cusolverStatus_t status = problem_check(name, handle, &problem);
    if (status == CUSOLVER_STATUS_SUCCESS) {
        *on_device = WORK_BYTES;
        *on_host = 0;
    }
    return status;
}

/* ---- Running ---- */

static void solve_member(const void *context, size_t member)
{
    const Job *job = context;
    Problem p = job->problem;
    p.member = member;
    for_each (m, &p) {
        if (p.batched && is_touched(m))
            m->data = m->indirect ? ((void **)m->data)[member] : view_at(*m, m->stride * member, 0);
    }
    Scratch scratch = {0};
    int info = p.solve(&p, &scratch);
    scratch_free(&scratch);
    if (job->info && (member == 0 || !p.one_info))
        job->info[member] = info;
}

static void solve_batch(const void *arguments)
{
    const Job *job = arguments;
    call_in_parallel(member_count(&job->problem), solve_member, job);
}

static void declare(Call *call, const Problem *p, const View *m)
{
    size_t size = view_element_size(*m);
    HeddleRange range = matrix_span(m->data, m->rows, m->columns, m->leading, size);
    if (m->indirect) {
        call_reads(call, span(m->data, p->batch * sizeof(void *)));
        return;
    }
    if (p->batched)
        range = matrix_span(m->data, (m->columns - 1) * m->leading + m->rows, p->batch, m->stride, size);
    (m->access == READ ? call_reads : m->access == WRITTEN ? call_writes : call_updates)(call, range);
}

cusolverStatus_t problem_submit(const char *name, cusolverDnHandle_t handle, Problem problem, int *info)
{
    cusolverStatus_t status = problem_check(name, handle, &problem);
    if (status != CUSOLVER_STATUS_SUCCESS || member_count(&problem) == 0)
        return status;
    Call call = {.name = name, .stream = handle->stream};
    call.waits = problem.found.data || problem.outcome || problem.residuals;
    for_each (m, &problem) {
        if (is_touched(m) && !m->data)
            return problem_refuse(name, CUSOLVER_STATUS_INVALID_VALUE, "an array is null");
        if (is_touched(m))
            declare(&call, &problem, m);
    }
    call_writes(&call, span(info, (problem.one_info ? 1 : member_count(&problem)) * sizeof *info));
    CUresult result = call_run(&call, solve_batch, &(Job){problem, info}, sizeof(Job));
    switch (result) {
    case CUDA_SUCCESS: return CUSOLVER_STATUS_SUCCESS;
    case CUDA_ERROR_OUT_OF_MEMORY: return CUSOLVER_STATUS_ALLOC_FAILED;
    case CUDA_ERROR_NOT_SUPPORTED: return CUSOLVER_STATUS_NOT_SUPPORTED;
    default: return CUSOLVER_STATUS_EXECUTION_FAILED;
    }
}
