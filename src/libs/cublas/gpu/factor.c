/* LAPACK's routines on batches, as kernels. */
#include "libs/cublas/gpu/steps.h"

EMBED_KERNELS(factor);

static SystemJob job_of(const Request *r)
{
    return (SystemJob){.m = has(r, HAS_M) ? r->m : r->n,
                       .n = r->n,
                       .batch = r->batch,
                       .a = view_of(&r->a),
                       .pivots = r->pivots.data,
                       .infos = r->infos.data};
}

static void report(Steps *steps, const SystemJob *job)
{
    if (job->infos)
        step_launch(steps, &factor_kernels, "inspect", divide_up((uint64_t)job->batch, THREADS), THREADS, job);
}

static void factorise(Steps *steps, const char *kernel, const SystemJob *job)
{
    step_launch(steps, &factor_kernels, kernel, (uint64_t)job->batch, job->m <= WARP ? WARP : THREADS, job);
}

static void permute(Steps *steps, const SystemJob *job)
{
    if (job->pivots)
        step_launch(steps, &factor_kernels, "permute", divide_up((uint64_t)(job->k * job->batch), THREADS), THREADS,
                    job);
}

/* Divides b, of k columns, by op of the matrix whose factors the job has. */
static void solve(Steps *steps, SystemJob job, cublasOperation_t op, View b, int64_t k)
{
    View lower = view_under(op, view_triangle(job.a, false, true)),
         upper = view_under(op, view_triangle(job.a, true, false));
    job.b = b;
    job.k = k;
    job.backwards = op != CUBLAS_OP_N;
    if (!job.backwards)
        permute(steps, &job);
    step_solve(steps, job.n, k, job.backwards ? upper : lower, b);
    step_solve(steps, job.n, k, job.backwards ? lower : upper, b);
    if (job.backwards)
        permute(steps, &job);
}

static void invert(Steps *steps, const SystemJob *job, View inverse)
{
    report(steps, job);
    step_scale(steps, job->n, job->n, scalar_of(1), (View){0}, inverse); /* Ones, on the main diagonal alone. */
    solve(steps, *job, CUBLAS_OP_N, inverse, job->n);
}

void queue_getrf(Steps *steps, const Request *r)
{
    SystemJob job = job_of(r);
    factorise(steps, "lu", &job);
    report(steps, &job);
}

void queue_getrs(Steps *steps, const Request *r) { solve(steps, job_of(r), r->transa, view_of(&r->b), r->k); }

void queue_getri(Steps *steps, const Request *r)
{
    SystemJob job = job_of(r);
    invert(steps, &job, view_of(&r->c));
}

void queue_matinv(Steps *steps, const Request *r)
{
    SystemJob job = job_of(r);
    job.a = step_copy_aside(steps, r->n, r->n, job.a);
    job.pivots = step_allocate(steps, (size_t)(r->n * r->batch) * sizeof(int));
    factorise(steps, "lu", &job);
    invert(steps, &job, view_of(&r->c));
}

void queue_geqrf(Steps *steps, const Request *r)
{
    SystemJob job = job_of(r);
    job.tau = view_of(&r->y);
    factorise(steps, "qr", &job);
}

void queue_gels(Steps *steps, const Request *r)
{
    SystemJob job = job_of(r);
    job.b = view_of(&r->c);
    job.k = r->k;
    factorise(steps, "qr", &job);
    report(steps, &job);
    step_solve(steps, r->n, r->k, view_triangle(job.a, true, false), job.b);
}
