/* Level 1 as kernels. */
#include "libs/cublas/gpu/steps.h"

EMBED_KERNELS(vector);

enum { MOST_BLOCKS = 1 << 30, PACKS_PER_SUM = 8 }; /* The least for a thread of a reduction. */

static Vector vector_of(const Operand *x) { return (Vector){as_column(x).data, x->type, x->ld}; }

static bool is_in_packs(const Operand *x, cudaDataType precision)
{
    return !x->access || (x->ld == 1 && x->type == precision && (uintptr_t)x->data % PACK_BYTES == 0);
}

static VectorJob job_of(const Request *r)
{
    VectorJob job = {.n = r->n,
                     .x = vector_of(&r->x),
                     .y = vector_of(&r->y),
                     .factors = {factor_from(r->alpha), factor_from(r->beta)},
                     .variant = r->family->variant};
    if (is_in_packs(&r->x, r->precision) && is_in_packs(&r->y, r->precision))
        job.packs = r->n / (PACK_BYTES / (int64_t)element_size(r->precision));
    return job;
}

static uint64_t blocks_for(const VectorJob *job, unsigned per_thread, uint64_t most)
{
    return MAX(MIN(divide_up((uint64_t)(job->packs ?: job->n), (uint64_t)per_thread * THREADS), most), 1);
}

/* ---- Element by element ---- */

static void walk(Steps *steps, const char *kernel, VectorJob job)
{
    step_launch(steps, &vector_kernels, kernel, blocks_for(&job, 1, MOST_BLOCKS), THREADS, &job);
}

void queue_axpy(Steps *steps, const Request *r) { walk(steps, "axpy", job_of(r)); }
void queue_scal(Steps *steps, const Request *r) { walk(steps, "scal", job_of(r)); }
void queue_copy(Steps *steps, const Request *r) { walk(steps, "copy", job_of(r)); }
void queue_swap(Steps *steps, const Request *r) { walk(steps, "swap", job_of(r)); }
void queue_rot(Steps *steps, const Request *r) { walk(steps, "rot", job_of(r)); }

void queue_rotm(Steps *steps, const Request *r)
{
    VectorJob job = job_of(r);
    for (int i = 0; i < ROTM_PARAMETERS; i++)
        job.factors[i] = r->a.access ? (Factor){.pointer = element_at(r->a.data, r->a.type, i), .type = r->a.type}
                                     : factor_constant(r->rotation[i]);
    walk(steps, "rotm", job);
}

/* ---- Reductions. The order of a sum depends on the arguments alone. ---- */

static void reduce(Steps *steps, const char *kernel, const Request *r)
{
    VectorJob job = job_of(r);
    uint64_t blocks = blocks_for(&job, PACKS_PER_SUM, MOST_PARTIALS);
    if (blocks > 1 || r->in_host_memory)
        job.partials = step_allocate(steps, (blocks + 1) * PARTIAL_BYTES);
    job.result = r->in_host_memory ? (char *)job.partials + blocks * PARTIAL_BYTES : r->result.data;
    job.result_type = r->result.type;
    step_launch(steps, &vector_kernels, kernel, blocks, THREADS, &job);
    job.partial_count = (unsigned)blocks;
    step_launch(steps, &vector_kernels, kernel, blocks > 1, THREADS, &job);
    if (r->in_host_memory && !steps->result)
        steps->result =
            cuMemcpyDtoHAsync(r->result.data, (CUdeviceptr)job.result, element_size(r->result.type), steps->stream);
}

void queue_dot(Steps *steps, const Request *r) { reduce(steps, "dot", r); }
void queue_asum(Steps *steps, const Request *r) { reduce(steps, "asum", r); }
void queue_nrm2(Steps *steps, const Request *r) { reduce(steps, "nrm2", r); }
void queue_search(Steps *steps, const Request *r) { reduce(steps, "search", r); }

/* ---- Making rotations ---- */

static void make_rotation(Steps *steps, const char *kernel, const Request *r)
{
    RotationJob job = {vector_of(&r->a), vector_of(&r->b), vector_of(&r->c), vector_of(&r->x), vector_of(&r->y)};
    steps->result = kernel_launch(&vector_kernels, (Launch){.stream = steps->stream}, &job, "%s", kernel);
}

void queue_rotg(Steps *steps, const Request *r)
{
    make_rotation(steps, element_is_complex(r->a.type) ? "rotg_complex" : "rotg_real", r);
}

void queue_rotmg(Steps *steps, const Request *r) { make_rotation(steps, "rotmg", r); }
