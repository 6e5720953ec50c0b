/* Products of a sparse matrix with dense operands, as kernels. They use no buffer of the caller's. */
#include "libs/common/kernels.h"
#include "libs/cusparse/gpu/job.h"
#include "libs/cusparse/tasks.h"

EMBED_KERNELS(products);

enum {
    LEAST_STREAMED = 1 << 15, /* Entries. For fewer, a second launch costs more than the longest row can. */
    ENTRIES_PER_LANE = 4,
    MOST_BLOCKS_ACROSS = 65535,
};

typedef struct {
    const ProductTask *task;
    CUstream stream;
} Queue;

static CUresult launch(Queue q, const char *kernel, const Job *job, uint64_t threads, uint64_t column_blocks)
{
    uint64_t blocks = divide_up(threads, THREADS);
    if (blocks > INT32_MAX || q.task->c.batches > MOST_BLOCKS_ACROSS)
        return CUDA_ERROR_NOT_SUPPORTED;
    Launch shape = {
        {(unsigned)blocks, (unsigned)column_blocks, (unsigned)q.task->c.batches}, {THREADS}, .stream = q.stream};
    return kernel_launch(&products_kernels, shape, job, "%s_%c", kernel, precision_letter(q.task->precision));
}

/* ---- Describing the operands ---- */

static Values values_of(const Dense *a)
{
    return (Values){a->values,   a->type,        a->conjugate,
                    a->row_step, a->column_step, a->batches > 1 ? a->batch_stride : 0};
}

static Storage storage_of(cusparseFormat_t format)
{
    switch (format) {
    case CUSPARSE_FORMAT_COO: return COORDINATES;
    case CUSPARSE_FORMAT_BSR: return BLOCKS;
    case CUSPARSE_FORMAT_BLOCKED_ELL: return BLOCKED_ELL;
    case CUSPARSE_FORMAT_SLICED_ELLPACK: return SLICED_ELL;
    default: return COMPRESSED;
    }
}

static Job job_of(const ProductTask *t)
{
    const Sparse *a = &t->a;
    bool by_rows = a->order == CUSPARSE_ORDER_ROW, batched = a->batches > 1;
    IndexArray outer = {a->outer.data, batched * a->outer_stride, is_wide(a->outer)};
    IndexArray inner = {a->inner.data, batched * a->inner_stride, is_wide(a->inner)};
    bool exchanges = a->format == CUSPARSE_FORMAT_COO && !transposes(t->op);
    return (Job){
        .storage = storage_of(a->format),
        .base = a->base,
        .lines = a->block_rows > 1 ? a->rows : sparse_lines(a),
        .block_rows = a->block_rows,
        .block_columns = a->block_columns,
        .padded = a->padded,
        .outer = exchanges ? inner : outer,
        .inner = exchanges ? outer : inner,
        .a = {a->values, a->type, conjugates(t->op, a->type), by_rows ? a->block_columns : 1,
              by_rows ? 1 : a->block_rows, batched * a->value_stride},
        .b = values_of(&t->b),
        .c = values_of(&t->c),
        .rows = t->c.rows,
        .columns = t->c.columns,
        .alpha = factor_from(t->alpha),
        .beta = factor_from(t->beta),
    };
}

/* ---- The ways to multiply ---- */

/* Lanes go across the columns if those are adjacent in the operand that is reached through the indices. */
static CUresult run_teams(Queue q, const char *kernel, Job job, const Values *indexed)
{
    int64_t length = value_count(&q.task->a) / MAX(job.lines, 1);
    job.across = indexed->column_step == 1 ? threads_for(job.columns, WARP) : 1;
    job.along = job.storage == SLICED_ELL ? 1 : threads_for(length / ENTRIES_PER_LANE, WARP / job.across);
    int64_t per_block = (int64_t)job.across * COLUMNS, per_grid = per_block * MOST_BLOCKS_ACROSS;
    CUresult result = CUDA_SUCCESS;
    for (int64_t first = 0; first < job.columns && !result; first += per_grid) {
        Job part = job;
        part.columns = MIN(job.columns - first, per_grid);
        part.b.data = element_at(job.b.data, job.b.type, first * job.b.column_step);
        part.c.data = element_at(job.c.data, job.c.type, first * job.c.column_step);
        result = launch(q, kernel, &part, (uint64_t)job.lines * job.along * job.across,
                        divide_up((uint64_t)part.columns, (uint64_t)per_block));
    }
    return result;
}

static CUresult run_streamed(Queue q, Job job)
{
    uint64_t share = STREAM_CAPACITY(element_size(q.task->precision)) - SHORT_ROW;
    uint64_t blocks = divide_up((uint64_t)(job.lines + q.task->a.nnz), share);
    job.blocks = (unsigned)blocks;
    job.span = threads_for(job.lines / (int64_t)blocks / 4, WARP);
    CUresult result = scratch_take(&job.boundaries, (blocks + 1) * sizeof(Boundary), q.stream)
                          ?: launch(q, "find_boundaries", &job, divide_up((uint64_t)job.lines + 1, job.span), 1)
                          ?: launch(q, job.inner.wide ? "stream_64" : "stream_32", &job, blocks * THREADS, 1);
    return scratch_return(result, job.boundaries, q.stream);
}

/* c = b + beta c */
static CUresult add_dense(Queue q, Job job, Values b, Factor beta)
{
    job.b = b;
    job.beta = beta;
    return launch(q, "add_dense", &job, (uint64_t)(job.rows * job.columns), 1);
}

/* A result that is narrower than the precision is summed aside. */
static CUresult run_scattered(Queue q, Job job)
{
    cudaDataType precision = q.task->precision;
    bool by_entries = job.storage == COORDINATES && job.columns == 1;
    if (job.c.type == precision)
        return add_dense(q, job, (Values){0}, job.beta)
                   ?: by_entries ? launch(q, "scatter_entries", &job, (uint64_t)job.lines, 1)
                                 : run_teams(q, "scatter", job, &job.c);
    Job aside = job;
    aside.c = (Values){NULL, precision, false, job.columns, 1, job.rows * job.columns};
    aside.beta = factor_constant(0);
    CUresult result = scratch_take(&aside.c.data, (size_t)(aside.c.stride * q.task->c.batches) * element_size(precision), q.stream)
                          ?: run_scattered(q, aside) ?: add_dense(q, job, aside.c, job.beta);
    return scratch_return(result, aside.c.data, q.stream);
}

CUresult queue_product(const ProductTask *t, bool repeatable, CUstream stream)
{
    Queue q = {t, stream};
    Job job = job_of(t);
    if (!t->c.rows || !t->c.columns)
        return CUDA_SUCCESS;
    if (!value_count(&t->a))
        return add_dense(q, job, (Values){0}, job.beta);
    if (job.storage == COORDINATES || transposes(t->op) != (t->a.format == CUSPARSE_FORMAT_CSC))
        return run_scattered(q, job);
    bool native = job.storage == COMPRESSED && t->a.type == t->precision && t->b.type == t->precision;
    bool of_vectors = t->c.columns == 1 && t->c.batches == 1 && t->b.row_step == 1 && !t->b.conjugate;
    if (native && of_vectors && t->c.type == t->precision && !repeatable && t->a.nnz >= LEAST_STREAMED)
        return run_streamed(q, job);
    return run_teams(q, native ? "gather_native" : "gather", job, &job.b);
}
