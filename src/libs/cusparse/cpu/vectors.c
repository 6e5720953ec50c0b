/* A sparse vector with a dense one. No index stands twice in a sparse vector, so its entries are independent. */
#include "libs/cusparse/cpu/formats.h"

static int64_t position(const SparseVector *x, int64_t at) { return index_at(x->indices, at) - x->base; }
static Number entry(const SparseVector *x, int64_t at) { return value_at(x->values, x->type, at); }
static void share_entries(const VectorTask *t, RangeWork *work) { share_range(t->x.nnz, (double)t->x.nnz, work, t); }

static void add_entries(const void *task, int64_t first, int64_t end)
{
    const VectorTask *t = task;
    Number alpha = scalar_value(t->alpha);
    for (int64_t at = first; at < end; at++)
        value_blend(t->y.values, t->y.type, position(&t->x, at), alpha * entry(&t->x, at), 1);
}

void run_axpby(const void *task)
{
    const VectorTask *t = task;
    dense_scale(&t->y, scalar_value(t->beta));
    share_entries(t, add_entries);
}

static void gather_entries(const void *task, int64_t first, int64_t end)
{
    const VectorTask *t = task;
    size_t size = element_size(t->x.type);
    for (int64_t at = first; at < end; at++)
        value_copy(t->x.values, at, t->y.values, position(&t->x, at), size);
}

void run_gather(const void *task) { share_entries(task, gather_entries); }

static void scatter_entries(const void *task, int64_t first, int64_t end)
{
    const VectorTask *t = task;
    size_t size = element_size(t->x.type);
    for (int64_t at = first; at < end; at++)
        value_copy(t->y.values, position(&t->x, at), t->x.values, at, size);
}

void run_scatter(const void *task) { share_entries(task, scatter_entries); }

static void rotate_entries(const void *task, int64_t first, int64_t end)
{
    const VectorTask *t = task;
    Number cosine = scalar_value(t->alpha), sine = scalar_value(t->beta);
    for (int64_t at = first; at < end; at++) {
        int64_t row = position(&t->x, at);
        Number x = entry(&t->x, at), y = dense_at(&t->y, row, 0);
        value_set(t->x.values, t->x.type, at, cosine * x + sine * y);
        value_set(t->y.values, t->y.type, row, cosine * y - sine * x);
    }
}

void run_rotation(const void *task) { share_entries(task, rotate_entries); }

static Number dot(const VectorTask *t, const Dense *a, int64_t row, int64_t first, int64_t end)
{
    Number sum = 0;
    for (int64_t at = first; at < end; at++)
        sum += (t->conjugate ? conj(entry(&t->x, at)) : entry(&t->x, at)) * dense_at(a, row, position(&t->x, at));
    return sum;
}

enum { DOT_PARTS = 64 }; /* However many workers there are, so that the sum is always the same. */

typedef struct {
    const VectorTask *task;
    Number *sums;
} Dot;

static void dot_parts(const void *context, int64_t first, int64_t end)
{
    const Dot *d = context;
    Dense y = dense_transposed(d->task->y);
    int64_t length = (int64_t)divide_up(d->task->x.nnz, DOT_PARTS);
    for (int64_t part = first; part < end; part++)
        d->sums[part] = dot(d->task, &y, 0, part * length, MIN((part + 1) * length, d->task->x.nnz));
}

void run_dot(const void *task)
{
    const VectorTask *t = task;
    Number sums[DOT_PARTS], sum = 0;
    share_range(DOT_PARTS, (double)t->x.nnz, dot_parts, &(Dot){t, sums});
    for (int part = 0; part < DOT_PARTS; part++)
        sum += sums[part];
    element_store(t->result, t->result_type, sum);
}

static void multiply_rows(const void *task, int64_t first, int64_t end)
{
    const VectorTask *t = task;
    Number alpha = scalar_value(t->alpha), beta = scalar_value(t->beta);
    for (int64_t row = first; row < end; row++)
        value_blend(t->y.values, t->y.type, row, alpha * dot(t, &t->matrix, row, 0, t->x.nnz), beta);
}

void run_gemvi(const void *task)
{
    const VectorTask *t = task;
    share_range(t->y.rows, (double)t->y.rows * (double)t->x.nnz, multiply_rows, t);
}
