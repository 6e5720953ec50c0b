#include "libs/cublas/gpu/steps.h"

EMBED_KERNELS(matrix);

enum {
    SMALL_TRIANGLE = 64,  /* Larger ones are halved. */
    ENOUGH_BLOCKS = 1024, /* To fill any GPU. It does not depend on the device, so neither does the order of sums. */
    LEAST_SLICE = 8,      /* Elements of a row that are worth a thread. */
};

static bool may_use_tf32(const Request *r, cublasHandle_t handle)
{
    unsigned math = handle->math & ~(unsigned)CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
    if (has(r, HAS_COMPUTE) && r->compute != CUBLAS_COMPUTE_32F)
        return allows_tf32(r->compute);
    return math == CUBLAS_TF32_TENSOR_OP_MATH || math == CUBLAS_TENSOR_OP_MATH;
}

Steps steps_begin(const Request *r, cublasHandle_t handle)
{
    return (Steps){.stream = handle->stream,
                   .precision = r->precision == NO_TYPE ? r->a.type : r->precision,
                   .batch = r->batch,
                   .tf32 = may_use_tf32(r, handle),
                   .workspace = handle->workspace,
                   .workspace_size = handle->workspace_size};
}

/* Gives back the temporaries that were taken since the steps were as `before`. */
static void return_temporaries(Steps *steps, const Steps *before)
{
    while (steps->temporary_count > before->temporary_count)
        steps->result = scratch_return(steps->result, steps->temporaries[--steps->temporary_count], steps->stream);
    steps->workspace = before->workspace;
    steps->workspace_size = before->workspace_size;
}

CUresult steps_end(Steps *steps)
{
    return_temporaries(steps, &(Steps){0});
    return steps->result;
}

static void launch(Steps *steps, Kernels *kernels, const char *name, uint64_t blocks, Launch shape, const void *job)
{
    shape.grid[0] = (unsigned)blocks;
    shape.stream = steps->stream;
    if (!steps->result && blocks)
        steps->result = blocks > INT32_MAX
                            ? CUDA_ERROR_NOT_SUPPORTED
                            : kernel_launch(kernels, shape, job, "%s_%c", name, precision_letter(steps->precision));
}

void step_launch(Steps *steps, Kernels *kernels, const char *name, uint64_t blocks, unsigned threads, const void *job)
{
    launch(steps, kernels, name, blocks, (Launch){.block = {threads}}, job);
}

void *step_allocate(Steps *steps, size_t size)
{
    size = round_up(size, WORKSPACE_ALIGNMENT);
    if (size <= steps->workspace_size) {
        steps->workspace_size -= size;
        steps->workspace += size;
        return steps->workspace - size;
    }
    assert(steps->temporary_count < MOST_TEMPORARIES);
    void **memory = &steps->temporaries[steps->temporary_count++];
    *memory = NULL;
    steps->result = steps->result ?: scratch_take(memory, size, steps->stream);
    return *memory;
}

View step_temporary(Steps *steps, int64_t m, int64_t n)
{
    int64_t ld = m > TILE ? (int64_t)round_up((uint64_t)m, 8) : m; /* Aligned columns suit the products. */
    void *data = step_allocate(steps, (size_t)(ld * n * steps->batch) * element_size(steps->precision));
    return view_of(&(Operand){.data = data, .type = steps->precision, .ld = ld, .stride = ld * n});
}

/* ---- Element by element ---- */

void step_combine(Steps *steps, CombineJob job)
{
    uint64_t tiles = divide_up((uint64_t)job.m, TILE) * divide_up((uint64_t)job.n, TILE);
    const View *views[] = {&job.x, &job.b, &job.y};
    bool plain = IS_PLAIN(job.a, steps->precision) && IS_PLAIN(job.c, steps->precision);
    for (size_t i = 0; i < COUNT_OF(views); i++)
        plain &= !views[i]->data || IS_PLAIN(*views[i], steps->precision);
    step_launch(steps, &matrix_kernels, plain ? "combine_plain" : "combine", tiles * (uint64_t)steps->batch,
                COMBINING_THREADS, &job);
}

void step_scale(Steps *steps, int64_t m, int64_t n, Scalar factor, View from, View to)
{
    step_combine(steps, (CombineJob){m, n, .alpha = factor_from(factor), .a = from, .c = to});
}

View step_copy_aside(Steps *steps, int64_t m, int64_t n, View from)
{
    View copy = step_temporary(steps, m, n);
    step_scale(steps, m, n, scalar_of(1), from, copy);
    return copy;
}

/* ---- Products ---- */

static uint64_t shape_multiply(const Steps *steps, MultiplyJob *job)
{
    int64_t length = MIN(job->n, job->a.below + job->a.above + 1);
    unsigned slices = threads_for(length / LEAST_SLICE, THREADS);
    job->rows_adjacent = job->a.row_step == 1;
    job->rows = MAX(THREADS / slices, job->rows_adjacent ? threads_for(job->m, WARP) : 1);
    return divide_up((uint64_t)job->m, job->rows) * (uint64_t)steps->batch;
}

/* Where few rows would leave the device idle, blocks share them, and their sums are multiplied by ones. */
void step_multiply(Steps *steps, int64_t m, int64_t n, Scalar alpha, View a, View x, Scalar beta, View y)
{
    MultiplyJob job = {m, n, factor_from(alpha), factor_from(beta), .a = a, .x = x, .y = y};
    const Steps before = *steps;
    uint64_t blocks = shape_multiply(steps, &job);
    int64_t per_thread = MIN(n, a.below + a.above + 1) / (THREADS / job.rows);
    int64_t shares = MIN(ENOUGH_BLOCKS / (int64_t)blocks, per_thread / (2 * LEAST_SLICE));
    if (shares > 1) {
        View sums = step_temporary(steps, m, shares);
        MultiplyJob first = job;
        first.beta = factor_constant(0);
        first.y = sums;
        launch(steps, &matrix_kernels, "multiply", blocks, (Launch){.grid[1] = (unsigned)shares, .block = {THREADS}},
               &first);
        job = (MultiplyJob){m, shares, factor_constant(1), job.beta, .a = sums, .x = view_of(&(Operand){0}), .y = y};
        blocks = shape_multiply(steps, &job);
    }
    step_launch(steps, &matrix_kernels, "multiply", blocks, THREADS, &job);
    return_temporaries(steps, &before);
}

static Matrices matrices_of(View v)
{
    Matrix first = {element_at(v.listed ? NULL : v.data, v.type, v.offset), v.type, v.row_step, v.column_step,
                    v.conjugate};
    return (Matrices){first, v.stride, v.listed ? v.data : NULL};
}

void step_product(Steps *steps, int64_t m, int64_t n, int64_t k, Scalar alpha, View a, View b, Scalar beta, View c)
{
    GpuGemm gemm = {m,
                    n,
                    k,
                    steps->batch,
                    steps->precision,
                    a.data && b.data ? alpha : scalar_of(0), /* One in device memory must then be 0. */
                    beta,
                    matrices_of(a),
                    matrices_of(b),
                    matrices_of(c),
                    matrices_of(c),
                    .tf32 = steps->tf32,
                    .workspace = steps->workspace,
                    .workspace_size = steps->workspace_size};
    gemm.epilogue.part = !c.below ? PART_UPPER : !c.above ? PART_LOWER : PART_ALL;
    steps->result = steps->result ?: gpu_gemm(&gemm, steps->stream);
}

/* ---- Triangular systems ---- */

void step_solve(Steps *steps, int64_t m, int64_t k, View a, View b)
{
    if (m <= SMALL_TRIANGLE || a.packing || a.below + a.above < EVERY_DIAGONAL) {
        SystemJob job = {.m = m, .k = k, .batch = steps->batch, .a = a, .b = b};
        step_launch(steps, &matrix_kernels, "solve", divide_up((uint64_t)(k * job.batch), THREADS / WARP), THREADS,
                    &job);
        return;
    }
    int64_t top = (int64_t)round_up((uint64_t)m / 2, SMALL_TRIANGLE);
    struct {
        int64_t start, size;
    } halves[] = {{0, top}, {top, m - top}}, first = halves[a.above != 0], second = halves[a.above == 0];
    View between = view_from(a, second.start, first.start), known = view_from(b, first.start, 0),
         rest = view_from(b, second.start, 0);
    between.below = between.above = EVERY_DIAGONAL;
    between.unit = false;
    step_solve(steps, first.size, k, view_from(a, first.start, first.start), known);
    if (k == 1)
        step_multiply(steps, second.size, first.size, scalar_of(-1), between, known, scalar_of(1), rest);
    else
        step_product(steps, second.size, k, first.size, scalar_of(-1), between, known, scalar_of(1), rest);
    step_solve(steps, second.size, k, view_from(a, second.start, second.start), rest);
}
