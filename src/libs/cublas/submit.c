/* From a request to a task on the CPU device, or to kernels. */
#include "libs/common/library.h"
#include "libs/cublas/request.h"

#include <stdlib.h>

static cublasStatus_t check(cublasHandle_t handle, Request *r)
{
    r->device_pointers = handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE;
    r->family->check(r);
    for (const Operand *o = r->operands; o < r->operands + OPERAND_COUNT && r->batch && !r->status; o++)
        if (is_touched(o) && !o->data && !o->optional)
            r->status = refuse(r->name, CUBLAS_STATUS_INVALID_VALUE, "a matrix, vector or result is null");
    return r->status;
}

/* ---- Running ---- */

typedef struct {
    Request request;
    size_t parts;
} Batch;

static void run_members(const void *context, size_t part)
{
    const Batch *batch = context;
    const Request *all = &batch->request;
    Request one = *all;
    size_t end = part_start((size_t)all->batch, part + 1, batch->parts, 1);
    for (size_t member = part_start((size_t)all->batch, part, batch->parts, 1); member < end; member++) {
        for (int i = 0; i < OPERAND_COUNT; i++) {
            const Operand *o = &all->operands[i];
            if (o->data && is_touched(o))
                one.operands[i].data =
                    o->listed ? ((void **)o->data)[member] : element_at(o->data, o->type, (int64_t)member * o->stride);
        }
        one.family->run(&one);
    }
}

static void run_request(const void *arguments)
{
    enum { COST_OF_MEMBER = 4096, SHARES_PER_WORKER = 4 };
    Batch batch = {*(const Request *)arguments, 1};
    Request *r = &batch.request;
    r->alpha = scalar_of(scalar_value(r->alpha));
    r->beta = scalar_of(scalar_value(r->beta));
    double cost = (double)(r->m ?: r->n) * (double)r->n * (double)MAX(r->k, 4) + COST_OF_MEMBER;
    size_t workers = call_parts(cost * (double)r->batch);
    if (workers > 1)
        batch.parts = MIN(workers * SHARES_PER_WORKER, (size_t)r->batch);
    call_in_parallel(batch.parts, run_members, &batch);
}

/* ---- Issuing ---- */

/* The members of a listed operand are not known until the call runs, so the tools see only the list. */
static void declare(Call *call, const Operand *o, int64_t batch)
{
    size_t size = element_size(o->type), rows = (size_t)o->rows, columns = (size_t)o->columns,
           ld = (size_t)llabs(o->ld);
    HeddleRange range = matrix_span(o->data, rows, ld ? columns : 1, ld, size);
    if (o->listed)
        range = span(o->data, (size_t)batch * sizeof(void *));
    else if (batch > 1 && o->stride)
        range = matrix_span(element_at(o->data, o->type, MIN(o->stride, 0) * (batch - 1)), ld * (columns - 1) + rows,
                            (size_t)batch, (size_t)llabs(o->stride), size);
    (o->listed || o->access == READ ? call_reads : o->access == WRITTEN ? call_writes : call_updates)(call, range);
}

static cublasStatus_t issue(cublasHandle_t handle, const Request *r)
{
    if (!r->batch)
        return CUBLAS_STATUS_SUCCESS;
    if (r->in_host_memory && !r->result.access) { /* All that it touches is. */
        run_request(r);
        return CUBLAS_STATUS_SUCCESS;
    }
    if (library_uses_kernels())
        return status_of(request_launch(handle, r));
    Call call = {.name = r->name, .stream = handle->stream, .waits = handle->waits || r->in_host_memory};
    for (const Operand *o = r->operands; o < r->operands + OPERAND_COUNT; o++)
        if (is_touched(o) && !(o == &r->result && r->in_host_memory))
            declare(&call, o, r->batch);
    call_reads(&call, span(r->alpha.pointer, element_size(r->alpha.type)));
    call_reads(&call, span(r->beta.pointer, element_size(r->beta.type)));
    return status_of(call_run(&call, run_request, r, sizeof *r));
}

/* ---- Groups of products ---- */

static int64_t integer_at(const Request *r, const void *array, int64_t i)
{
    return r->index_64 ? ((const int64_t *)array)[i] : ((const int *)array)[i];
}

/* The request for one group, whose first member is `first` of them all. */
static Request group_at(const Request *all, const Groups *groups, int64_t i, int64_t first)
{
    Request r = *all;
    cudaDataType type = has(all, HAS_COMPUTE) ? product_scalar_type(compute_base(r.compute), r.c.type) : r.alpha.type;
    r.transa = groups->transa[i];
    r.transb = groups->transb[i];
    r.m = integer_at(all, groups->m, i);
    r.n = integer_at(all, groups->n, i);
    r.k = integer_at(all, groups->k, i);
    r.a.ld = integer_at(all, groups->lda, i);
    r.b.ld = integer_at(all, groups->ldb, i);
    r.c.ld = integer_at(all, groups->ldc, i);
    r.batch = integer_at(all, groups->size, i);
    r.has |= HAS_M;
    r.alpha.pointer = element_at(r.alpha.pointer, type, i);
    r.beta.pointer = element_at(r.beta.pointer, type, i);
    for (Operand *o = r.operands; o < r.operands + OPERAND_COUNT; o++)
        o->data = o->data ? (void **)o->data + first : NULL;
    return r;
}

/* No group is issued unless all are sound. */
static cublasStatus_t submit_groups(cublasHandle_t handle, const Request *all, const Groups *g)
{
    bool complete = g->transa && g->transb && g->m && g->n && g->k && g->lda && g->ldb && g->ldc && g->size &&
                    all->alpha.pointer && all->beta.pointer;
    if (g->count < 0 || (g->count && !complete))
        return refuse(all->name, CUBLAS_STATUS_INVALID_VALUE, "the count of groups is negative, or an array is null");
    cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
    for (int issuing = 0; issuing < 2; issuing++)
        for (int64_t i = 0, first = 0; i < g->count && !status; first += integer_at(all, g->size, i++)) {
            Request r = group_at(all, g, i, first);
            status = check(handle, &r) ?: issuing ? issue(handle, &r) : CUBLAS_STATUS_SUCCESS;
        }
    return status;
}

cublasStatus_t request_submit(cublasHandle_t handle, Request *request, const Groups *groups)
{
    if (!handle)
        return refuse(request->name, CUBLAS_STATUS_NOT_INITIALIZED, "the handle is null");
    if (request->family == &family_grouped)
        return submit_groups(handle, request, groups);
    return check(handle, request) ?: issue(handle, request);
}
