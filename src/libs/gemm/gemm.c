/* The plan of a product. The fast kernels take only what is common, and the rest is brought to that form:
 *
 * - A factor that lies badly for them is first packed into a temporary.
 * - A complex product is made as a real one (complex.c).
 * - If there are few tiles, k is split, and each split leaves its sums in a temporary.
 * - So do products with a rare epilogue. A last kernel then adds the splits up, and applies the whole epilogue. */
#include "libs/gemm/path.h"

#include <stdlib.h>
#include <string.h>

enum {
    LINE_ALIGNMENT = 16,
    SCRATCH_ALIGNMENT = 256,
    BAND_ROWS = 2048,
    SPLIT_UNIT = 128,         /* A whole number of stages in every kernel. */
    SKINNY = 64,              /* Tiles come narrower than they come low. */
    WORTH_PACKING = 1 << 24,  /* Multiply-adds. */
    MOST_EXACT_INT8 = 1 << 17 /* No sum of fewer products overflows. */
};

#define X(name, a, b, size, sum, inputs, capability) {#name, a, b, size, capability},
const FormatInfo formats[FORMAT_NONE] = {FORMATS(X)};
#undef X

/* ---- Terms ---- */

static Term term_of(Matrices x)
{
    Matrix a = x.first;
    return (Term){a.data, a.type, a.row_step, a.column_step, x.stride, x.pointers, a.conjugate};
}

static bool is_present(const Term *t) { return t->data || t->pointers; }

static Term transposed(Term t)
{
    return (Term){t.data, t.type, t.column_step, t.row_step, t.stride, t.pointers, t.conjugate};
}

/* A temporary whose columns are adjacent elements, with no data yet. */
static Term temporary(cudaDataType type, int64_t rows, int64_t columns)
{
    int64_t leading = (int64_t)round_up((uint64_t)rows, LINE_BYTES / element_size(type));
    return (Term){.type = type, .row_step = 1, .column_step = leading, .stride = leading * columns};
}

bool has_aligned_lines(const Term *t, bool along_columns)
{
    int64_t size = (int64_t)element_size(t->type), limit = (INT64_C(1) << 40) / size;
    int64_t within = along_columns ? t->column_step : t->row_step,
            between = along_columns ? t->row_step : t->column_step;
    return !t->pointers && within == 1 && between > 0 && between < limit && t->stride >= 0 && t->stride < limit &&
           ((uintptr_t)t->data | (uintptr_t)((between | t->stride) * size)) % LINE_ALIGNMENT == 0;
}

static Divisor divisor_of(unsigned value)
{
    unsigned shift = value > 1 ? 32 - (unsigned)__builtin_clz(value - 1) : 0;
    return (Divisor){value, (unsigned)((((UINT64_C(1) << shift) - value) << 32) / value + 1), shift};
}

bool lay_tiles(Product *p, unsigned rows, unsigned columns, unsigned splits)
{
    if (tiles_of(p, rows, columns) * splits > INT32_MAX)
        return false;
    unsigned down = (unsigned)divide_up((uint64_t)p->m, rows), across = (unsigned)divide_up((uint64_t)p->n, columns);
    unsigned height = MIN(BAND_ROWS / rows, down);
    p->tiling = (Tiling){.count = down * across * p->batch * splits,
                         .across = across,
                         .full_bands = down / height,
                         .per_slice = divisor_of(down * across),
                         .per_band = divisor_of(height * across),
                         .height = divisor_of(height),
                         .last_height = divisor_of(down % height ?: height),
                         .splits = divisor_of(splits)};
    return true;
}

/* ---- The job ---- */

static Job job_of(const GpuGemm *g, CUstream stream)
{
    Job job = {.precision = g->precision, .stream = stream};
    job.capability = 10 * library_device_attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                     library_device_attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    job.multiprocessors = library_device_attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    job.product = (Product){.m = g->m,
                            .n = g->n,
                            .k = g->k,
                            .depth = g->k,
                            .batch = (unsigned)g->batch,
                            .splits = 1,
                            .a = term_of(g->a),
                            .b = transposed(term_of(g->b)),
                            .c = may_count(g->beta) ? term_of(g->c) : (Term){0},
                            .d = term_of(g->d),
                            .alpha = factor_from(g->alpha),
                            .beta = factor_from(g->beta),
                            .epilogue = g->epilogue};
    return job;
}

/* Turns all that is m by n, but for a. */
static void transpose_result(Product *p)
{
    Epilogue *e = &p->epilogue;
    Term *terms[] = {&p->c, &p->d, &e->a_scales, &e->b_scales, &e->bias, &e->alphas, &e->betas, &e->aux, &e->unscaled};
    for (size_t i = 0; i < COUNT_OF(terms); i++)
        *terms[i] = transposed(*terms[i]);
    int64_t m = p->m;
    p->m = p->n;
    p->n = m;
    e->part = e->part == PART_LOWER ? PART_UPPER : e->part == PART_UPPER ? PART_LOWER : PART_ALL;
}

static bool lies_by_rows(const Term *t) { return t->column_step == 1 && t->row_step != 1; }

/* Kernels store columns best, and can be narrow. So some products are better made as their transposes. */
static bool is_better_turned(const Product *p) { return MIN(p->m, p->n) <= SKINNY ? p->m < p->n : lies_by_rows(&p->d); }

/* The user may overrule the program, except for sparse floats, which have no other kernel. */
static bool rounds_to_tf32(const GpuGemm *g)
{
    return g->tf32 && (g->sparse || strcmp(getenv("NVIDIA_TF32_OVERRIDE") ?: "", "0") != 0);
}

static Format format_of(const GpuGemm *g, const Product *p)
{
    bool exact = p->a.type == CUDA_R_8I && p->k < MOST_EXACT_INT8;
    for (Format f = 0; f < FORMAT_NONE; f++)
        if (formats[f].a == p->a.type && formats[f].b == p->b.type && (f != FORMAT_tf32 || rounds_to_tf32(g)) &&
            (f == FORMAT_s8 ? exact : g->precision == element_precision(p->a.type)))
            return f;
    return FORMAT_NONE;
}

/* Floats are multiplied as outer products; tensor cores want k adjacent, but can transpose some sizes. */
static bool needs_packing(const Job *job, const Term *t)
{
    int size = formats[job->format].size;
    bool along = job->format != FORMAT_f32, across = !along || size == 2 || size == 8;
    return !(along && has_aligned_lines(t, true)) && !(across && has_aligned_lines(t, false));
}

static bool is_better_as_real(const Job *job)
{
    const Product *p = &job->product;
    return element_is_complex(job->precision) && job->capability >= 80 && MIN(MIN(p->m, p->n), p->k) >= SKINNY &&
           (double)p->m * (double)p->n * (double)p->k * p->batch >= WORTH_PACKING;
}

/* Narrow types are so much faster in tensor cores that an empty part of a tile does not matter. */
static bool wastes_large_tiles(const Job *job)
{
    const Product *p = &job->product;
    if (job->format == FORMAT_f32)
        return p->n <= SKINNY || 4 * tiles_of(p, AMPERE_SIDE, AMPERE_SIDE) < job->multiprocessors;
    return job->format == FORMAT_f64 && p->n <= SKINNY / 4;
}

static const Path *path_for(const Job *job)
{
    const Product *p = &job->product;
    if (job->kind == KIND_sparse)
        return &hopper_path;
    if (job->format == FORMAT_NONE || job->capability < formats[job->format].capability ||
        MAX(MAX(p->m, p->n), p->k) > INT32_MAX / 16)
        return &plain_path;
    bool is_small = (double)p->m * (double)p->n * (double)p->k * p->batch < WORTH_PACKING || p->n <= NARROW_COLUMNS;
    if ((is_small && (needs_packing(job, &p->a) || needs_packing(job, &p->b))) || wastes_large_tiles(job))
        return &plain_path;
    return job->format < FORMAT_f32 && job->capability == 90 ? &hopper_path : &ampere_path;
}

/* ---- The epilogue ---- */

static bool is_usual(cudaDataType type, cudaDataType precision)
{
    return type == precision || (precision == CUDA_R_32F && element_is_half(type));
}

static bool is_rare(const Epilogue *e)
{
    return e->activation > ACTIVATION_GELU || e->alphas.data || e->betas.data || e->aux.data || e->unscaled.data ||
           e->d_scale || e->d_amax || e->gain != 0;
}

static bool can_fuse(const Job *job, const Path *path)
{
    const Product *p = &job->product;
    const Epilogue *e = &p->epilogue;
    if (p->splits > 1 || is_rare(e))
        return false;
    if (!path->is_fast)
        return true;
    if (job->format == FORMAT_s8) /* Integers can only pass through. */
        return p->d.type == CUDA_R_32I && !p->alpha.pointer && p->alpha.re == 1 && !is_present(&p->c) &&
               !e->activation && !e->bias.data && !e->a_scale && !e->b_scale && !e->a_scales.data && !e->b_scales.data;
    return is_usual(p->d.type, job->precision) && (!is_present(&p->c) || is_usual(p->c.type, job->precision)) &&
           (!e->bias.data || is_usual(e->bias.type, job->precision));
}

/* A mask's bits must run down the columns, as they did before the product was turned. */
static CUresult finish(Job *job, bool is_turned)
{
    Product *p = &job->product;
    if (p->epilogue.aux.data ? is_turned : lies_by_rows(&p->d)) {
        transpose_result(p);
        p->a = transposed(p->a);
    }
    return launch_finish(job);
}

/* ---- Carrying it out ---- */

/* A temporary, and its place among the job's. */
typedef struct {
    Term term;
    size_t offset;
    bool wanted;
} Temporary;

static Temporary reserve(size_t *total, Term term, size_t members)
{
    Temporary t = {term, *total, true};
    *total += round_up(members * (size_t)term.stride * element_size(term.type), SCRATCH_ALIGNMENT);
    return t;
}

static Term placed(Temporary t, char *scratch)
{
    t.term.data = scratch + t.offset;
    return t.term;
}

/* All members may be one matrix. */
static unsigned members_of(const Product *p, const Term *t) { return t->stride || t->pointers ? p->batch : 1; }

static Temporary reserve_packed(size_t *total, const Job *job, const Term *t, int64_t rows)
{
    if (!needs_packing(job, t))
        return (Temporary){0};
    const Product *p = &job->product;
    Term packed =
        job->format == FORMAT_f32 ? temporary(t->type, rows, p->k) : transposed(temporary(t->type, p->k, rows));
    return reserve(total, packed, members_of(p, t));
}

static CUresult pack(const Job *job, Term *t, int64_t rows, Temporary to, char *scratch)
{
    if (!to.wanted)
        return CUDA_SUCCESS;
    Job copy = {.stream = job->stream};
    copy.product = (Product){.m = rows, .n = job->product.k, .batch = members_of(&job->product, t), .splits = 1};
    copy.product.a = *t;
    copy.product.d = *t = placed(to, scratch);
    t->stride = copy.product.batch > 1 ? t->stride : 0;
    return launch_pack(&copy);
}

/* Leaves the bare sums in a temporary, and makes them the first factor of the job that is to finish them. */
static void divert(Product *p, Term sums, Job *rest)
{
    rest->product = *p;
    rest->product.a = sums;
    p->c = (Term){0};
    p->d = sums;
    p->alpha = factor_constant(1);
    p->epilogue = (Epilogue){0};
}

static CUresult carry_out(const GpuGemm *g, Job job, const Path *path, bool is_turned)
{
    Product *p = &job.product;
    p->depth = (int64_t)round_up(divide_up((uint64_t)p->k, p->splits), SPLIT_UNIT);
    p->splits = (unsigned)divide_up((uint64_t)p->k, (uint64_t)p->depth);

    bool integers = path->is_fast && job.format == FORMAT_s8;
    size_t size = 0;
    Temporary a = {0}, b = {0}, sums = {0};
    if (path->is_fast && job.kind != KIND_sparse)
        a = reserve_packed(&size, &job, &p->a, p->m);
    if (path->is_fast)
        b = reserve_packed(&size, &job, &p->b, p->n);
    if (!can_fuse(&job, path))
        sums =
            reserve(&size, temporary(integers ? CUDA_R_32I : job.precision, p->m, p->n), (size_t)p->batch * p->splits);

    bool fits = !size || (g->workspace && size <= g->workspace_size && (uintptr_t)g->workspace % LINE_ALIGNMENT == 0);
    char *scratch = g->workspace;
    CUresult result = fits ? CUDA_SUCCESS : scratch_take(&scratch, size, job.stream);
    if (result != CUDA_SUCCESS)
        return result;

    Job rest = job;
    if (sums.wanted)
        divert(p, placed(sums, scratch), &rest);
    if (integers) /* They pass through the kernel's epilogue as the floats that have their bits. */
        p->d.type = CUDA_R_32F;
    result = pack(&job, &p->a, p->m, a, scratch) ?: pack(&job, &p->b, p->n, b, scratch) ?: path->launch(&job);
    if (result == CUDA_SUCCESS && sums.wanted)
        result = finish(&rest, is_turned);
    return scratch_return(result, fits ? NULL : scratch, job.stream);
}

/* Kernels lack the integers that no product has. */
static bool has_known_types(const Product *p)
{
    const Term *terms[] = {&p->a, &p->b, &p->c, &p->d, &p->epilogue.bias, &p->epilogue.aux};
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        cudaDataType type = terms[i]->type, part = element_real_type(type);
        if (part == CUDA_R_8U || part == CUDA_R_16I || part == CUDA_R_16U || part == CUDA_R_32U || type == CUDA_C_32I) {
            diag_log("api", "kernels take no unsigned or 16-bit integers, nor complex ones of 32 bits");
            return false;
        }
    }
    return true;
}

CUresult gpu_gemm_finish(const GpuGemm *g, CUstream stream)
{
    Job job = job_of(g, stream);
    job.product.splits = may_count(g->alpha);
    if (!has_known_types(&job.product))
        return CUDA_ERROR_NOT_SUPPORTED;
    return g->m > 0 && g->n > 0 && g->batch > 0 ? finish(&job, false) : CUDA_SUCCESS;
}

static void choose_format(Job *job, const GpuGemm *g)
{
    job->format = format_of(g, &job->product);
    bool is_fp8 = job->format >= FORMAT_e4m3 && job->format <= FORMAT_e5m2_e4m3;
    job->kind = g->sparse ? KIND_sparse : is_fp8 && !g->fast_accumulation ? KIND_promoted : KIND_dense;
}

CUresult gpu_gemm(const GpuGemm *g, CUstream stream)
{
    if (g->m <= 0 || g->n <= 0 || g->batch <= 0 || !g->k || !may_count(g->alpha)) {
        GpuGemm without_product = *g;
        without_product.alpha = scalar_of(0);
        return gpu_gemm_finish(&without_product, stream);
    }
    Job job = job_of(g, stream);
    Product *p = &job.product;
    bool is_turned = !g->sparse && is_better_turned(p);
    if (is_turned) {
        Term a = p->a;
        p->a = p->b;
        p->b = a;
        transpose_result(p);
    }
    choose_format(&job, g);
    if (!has_known_types(p) || (g->sparse && (job.format >= FORMAT_f32 || job.capability != 90)))
        return CUDA_ERROR_NOT_SUPPORTED;

    const Path *path = path_for(&job);
    path->divide(&job);
    CUresult result = is_better_as_real(&job) ? multiply_as_real(g, stream) : carry_out(g, job, path, is_turned);
    if (result != CUDA_ERROR_OUT_OF_MEMORY || g->sparse)
        return result;
    plain_path.divide(&job); /* Slow, but it needs no temporaries. */
    p->splits = 1;
    return carry_out(g, job, &plain_path, is_turned);
}
