/* Products of a sparse matrix with dense operands. */
#include "libs/cusparse/cpu/kernels.h"

#include <stdlib.h>
#include <string.h>

enum { COLUMNS_PER_STEP = 8 }; /* Of a dense row, that cost as much as following one index. */

static bool is_vector(const Dense *a) { return a->columns == 1 && a->row_step == 1; }

static void multiply_by_rows(const ProductTask *t)
{
    const Arithmetic *arithmetic = arithmetic_of(t->precision);
    RowProduct p = {.b = t->b, .c = t->c, .alpha = scalar_value(t->alpha), .beta = scalar_value(t->beta)};
    RangeWork *work = is_vector(&p.b) && is_vector(&p.c) ? arithmetic->multiply_vector : arithmetic->multiply_matrix;
    if (rows_of(&p.a, &t->a, t->op, t->precision))
        share_rows(&p.a, 1 + (double)p.c.columns / COLUMNS_PER_STEP, work, &p);
    rows_free(&p.a);
}

/* Where lines share rows, each part but the first sums into a vector of its own. */
typedef struct {
    const ProductTask *task;
    EntryProduct product;
    size_t parts;
    void *partial_sums;
} Scattering;

static void *partial_sum(const Scattering *s, size_t part, int64_t row)
{
    return element_at(s->partial_sums, s->task->precision, (int64_t)(part - 1) * s->task->c.rows + row);
}

static void scatter_part(const void *context, size_t part)
{
    const Scattering *s = context;
    const ProductTask *t = s->task;
    EntryProduct product = s->product;
    if (part && s->partial_sums)
        product.y = memset(partial_sum(s, part, 0), 0, t->c.rows * element_size(t->precision));
    size_t lines = sparse_lines(&t->a), first = part_start(lines, part, s->parts, 1),
           end = part_start(lines, part + 1, s->parts, 1);
    sparse_visit(&t->a, transposes(t->op), (int64_t)first, (int64_t)end, arithmetic_of(t->precision)->add_products,
                 &product);
}

static void add_partial_sums(const void *context, int64_t first, int64_t end)
{
    const Scattering *s = context;
    cudaDataType precision = s->task->precision;
    for (size_t part = 1; part < s->parts; part++)
        arithmetic_of(precision)->add(element_at(s->product.y, precision, first), partial_sum(s, part, first),
                                      end - first);
}

/* For one vector, sorting the matrix into rows would cost far more than the product. */
static void multiply_by_entries(const ProductTask *t)
{
    int64_t count = value_count(&t->a);
    Dense values = dense_columns(t->a.values, t->a.type, count, 1, 1);
    values.conjugate = conjugates(t->op, t->a.type);
    void *owned = NULL;
    if (!dense_pack(&values, t->precision, &owned))
        return;
    Scattering s = {
        t, {values.values, t->b.values, t->c.values, scalar_value(t->alpha)}, parts_for((double)count), NULL};
    if (!lines_hold_rows(&t->a, transposes(t->op))) {
        s.parts = MIN(s.parts, (size_t)(1 + count / t->c.rows));
        s.partial_sums = s.parts > 1 ? malloc((s.parts - 1) * t->c.rows * element_size(t->precision)) : NULL;
        s.parts = s.partial_sums ? s.parts : 1;
    }
    dense_scale(&t->c, scalar_value(t->beta));
    call_in_parallel(s.parts, scatter_part, &s);
    if (s.partial_sums)
        share_range(t->c.rows, (double)t->c.rows * (double)s.parts, add_partial_sums, &s);
    free(s.partial_sums);
    free(owned);
}

static void multiply(ProductTask t)
{
    Dense result = t.c;
    void *b = NULL, *c = NULL;
    if (dense_pack(&t.b, t.precision, &b) && (t.c.type == t.precision || dense_pack(&t.c, t.precision, &c))) {
        if (is_vector(&t.b) && is_vector(&t.c) && !has_rows(&t.a, transposes(t.op)))
            multiply_by_entries(&t);
        else
            multiply_by_rows(&t);
        if (c)
            dense_copy(&result, &t.c);
    }
    free(b);
    free(c);
}

static ProductTask in_batch(ProductTask t, int batch)
{
    t.a = sparse_in_batch(t.a, batch);
    t.b = dense_in_batch(t.b, batch);
    t.c = dense_in_batch(t.c, batch);
    return t;
}

static void multiply_batches(const void *task, int64_t first, int64_t end)
{
    for (int64_t batch = first; batch < end; batch++)
        multiply(in_batch(*(const ProductTask *)task, (int)batch));
}

void run_product(const void *task)
{
    const ProductTask *t = task;
    if (t->c.rows && t->c.columns)
        share_range(t->c.batches, (double)value_count(&t->a) * t->c.batches, multiply_batches, t);
}

/* Here c is transposed, so that each entry is a product of two rows. */
static void sample_entries(const void *context, const Entries *entries)
{
    const ProductTask *t = context;
    const Arithmetic *arithmetic = arithmetic_of(t->precision);
    Number alpha = scalar_value(t->alpha), beta = scalar_value(t->beta);
    size_t size = element_size(t->precision);
    for (int i = 0; i < entries->count; i++) {
        const char *left = (const char *)t->b.values + entries->at[i].row * t->b.row_step * size;
        const char *right = (const char *)t->c.values + entries->at[i].column * t->c.row_step * size;
        value_blend(t->a.values, t->a.type, entries->at[i].place, alpha * arithmetic->dot(left, right, t->b.columns),
                    beta);
    }
}

void run_sampled_product(const void *task)
{
    const ProductTask *all = task;
    for (int batch = 0; batch < all->a.batches; batch++) {
        ProductTask t = in_batch(*all, batch);
        void *b = NULL, *c = NULL;
        t.c = dense_transposed(t.c);
        if (dense_pack(&t.b, t.precision, &b) && dense_pack(&t.c, t.precision, &c))
            sparse_visit_all(&t.a, sample_entries, &t);
        free(b);
        free(c);
    }
}
