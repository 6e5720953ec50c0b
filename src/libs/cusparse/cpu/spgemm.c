/* Products and sums of two sparse matrices.
 *
 * A row of a product is gathered in a hash table (Gustavson, 1978). Where it belongs in the result is known only once
 * all earlier rows are, and there are two ways to live with that. The usual one stages each row in a buffer, in as much
 * room as it could need, and moves it later. The frugal one first only counts, and then makes each row in its place. */
#include "libs/cusparse/cpu/kernels.h"

#include <stdlib.h>
#include <string.h>

enum { PRODUCT_COST = 16 }; /* A guess at the steps for each entry of the left factor. */

typedef struct Pass Pass;

/* Does something with a row, which is in the table. */
typedef void RowWork(const Pass *pass, int64_t row, RowTable *table);

struct Pass {
    const PairTask *task;
    cudaDataType precision;
    Rows a, b;
    int64_t *offsets; /* Of the result, from 0. */
    Rows staged;      /* With gaps between the rows. */
    Number alpha, beta;
    bool with_values;
    RowWork *work;
    int64_t end; /* Of the range of rows that one worker has. */
};

size_t spgemm_buffer_size(const Sparse *c, int64_t staged)
{
    size_t entry = element_size(element_precision(c->type)) + index_size(c->inner);
    return 2 * (c->rows + 1) * sizeof(int64_t) + staged * entry;
}

static Pass begin_pass(const PairTask *t)
{
    Pass p = {t, element_precision(t->c.type), .offsets = t->buffer, .alpha = scalar_value(t->alpha),
              .beta = scalar_value(t->beta)};
    rows_pattern(&p.a, &t->a, false); /* Both are CSR, so this only borrows. */
    rows_pattern(&p.b, &t->b, false);
    if (t->staged) {
        p.staged.offsets = longs(p.offsets + t->c.rows + 1);
        p.staged.values = p.offsets + 2 * (t->c.rows + 1);
        p.staged.indices = (Indices){element_at(p.staged.values, p.precision, t->staged), t->c.inner.type};
    }
    return p;
}

static int64_t count_products(const Pass *p, int64_t row)
{
    int64_t products = 0;
    for (int64_t at = row_start(&p->a, row); at < row_start(&p->a, row + 1); at++) {
        int64_t inner = column_at(&p->a, at);
        products += row_start(&p->b, inner + 1) - row_start(&p->b, inner);
    }
    return products;
}

static int64_t row_bound(const Pass *p, int64_t row)
{
    int64_t products = count_products(p, row);
    return MIN(products, p->b.columns);
}

/* Leaves the table at most half full with so many entries. Its memory only grows, and `*room` is in slots. */
static bool fit_table(RowTable *table, size_t *room, int64_t entries)
{
    table->bits = 65 - __builtin_clzll(entries | 1);
    size_t slots = (size_t)1 << table->bits;
    if (slots <= *room)
        return true;
    free(table->sums);
    table->sums = call_allocate(slots, sizeof(Number) + sizeof(Pair) + sizeof(int64_t));
    if (!table->sums)
        return false;
    table->found = (Pair *)((Number *)table->sums + slots);
    table->columns = memset(table->found + slots, -1, slots * sizeof(int64_t));
    *room = slots;
    return true;
}

static void find_columns(RowTable *table, const Rows *a, const Rows *b, int64_t row)
{
    uint64_t slot;
    for (int64_t at = row_start(a, row), stop = row_start(a, row + 1); at < stop; at++)
        for (int64_t inner = column_at(a, at), k = row_start(b, inner), end = row_start(b, inner + 1); k < end; k++)
            table_enter(table, column_at(b, k), &slot);
}

static void gather_rows(const void *context, int64_t first, int64_t end)
{
    Pass own = *(const Pass *)context, *p = &own;
    own.end = end;
    RowTable table = {0};
    size_t room = 0;
    for (int64_t row = first; row < end && fit_table(&table, &room, row_bound(p, row)); row++) {
        (p->with_values ? arithmetic_of(p->precision)->multiply_row : find_columns)(&table, &p->a, &p->b, row);
        p->work(p, row, &table);
        while (table.count)
            table.columns[table.found[--table.count].value] = -1;
    }
    free(table.sums);
}

static void run_pass(Pass *p, RowWork *work, bool with_values)
{
    const cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
    p->work = work;
    p->with_values = with_values;
    if (!with_values ||
        (rows_of(&p->a, &p->task->a, plain, p->precision) && rows_of(&p->b, &p->task->b, plain, p->precision)))
        share_rows(&p->a, PRODUCT_COST, gather_rows, p);
    rows_free(&p->a);
    rows_free(&p->b);
}

static void estimate_rows(const void *context, int64_t first, int64_t end)
{
    const Pass *p = context;
    Tally tally = {0};
    for (int64_t row = first; row < end; row++) {
        int64_t products = count_products(p, row);
        tally.products += products;
        tally.bound += MIN(products, p->b.columns);
    }
    __atomic_fetch_add(&p->task->tally->products, tally.products, __ATOMIC_RELAXED);
    __atomic_fetch_add(&p->task->tally->bound, tally.bound, __ATOMIC_RELAXED);
}

void run_spgemm_estimate(const void *task)
{
    Pass p = begin_pass(task);
    *p.task->tally = (Tally){0};
    share_rows(&p.a, 1, estimate_rows, &p);
}

static void bound_rows(const void *context, int64_t first, int64_t end)
{
    const Pass *p = context;
    for (int64_t row = first; row < end; row++)
        index_set(p->staged.offsets, row + 1, row_bound(p, row));
}

static void count_row(const Pass *p, int64_t row, RowTable *table) { p->offsets[row + 1] = table->count; }

/* Moves the next row of the range up to this one's end, so that the room which is not needed is never touched. */
static void stage_row(const Pass *p, int64_t row, RowTable *table)
{
    size_t size = element_size(p->precision);
    count_row(p, row, table);
    sort_pairs(table->found, table->count);
    for (int64_t i = 0, at = row_start(&p->staged, row); i < table->count; i++, at++) {
        index_set(p->staged.indices, at, table->found[i].key);
        value_copy(p->staged.values, at, table->sums, table->found[i].value, size);
    }
    if (row + 1 < p->end)
        index_set(p->staged.offsets, row + 1, row_start(&p->staged, row) + table->count);
}

void run_spgemm_count(const void *task)
{
    const PairTask *t = task;
    Pass p = begin_pass(t);
    if (t->staged) {
        share_rows(&p.a, 1, bound_rows, &p);
        t->tally->bound = accumulate(p.staged.offsets, p.a.rows, 0);
        if (t->tally->bound > t->staged) /* The factors have changed since the estimate. */
            return;
    }
    run_pass(&p, t->staged ? stage_row : count_row, t->staged);
    t->tally->entries = accumulate(longs(p.offsets), p.a.rows, 0);
}

static void store_offsets(const Pass *p)
{
    const Sparse *c = &p->task->c;
    for (int64_t row = 0; c->outer.data && row <= c->rows; row++)
        index_set(c->outer, row, p->offsets[row] + c->base);
}

static void store_row(const Pass *p, int64_t row, RowTable *table)
{
    const Sparse *c = &p->task->c;
    int64_t start = index_at(c->outer, row) - c->base, room = index_at(c->outer, row + 1) - c->base - start;
    sort_pairs(table->found, table->count);
    for (int64_t i = 0; i < MIN(table->count, room); i++) {
        Pair found = table->found[i];
        if (p->offsets)
            index_set(c->inner, start + i, found.key + c->base);
        if (p->with_values)
            value_blend(c->values, c->type, start + i, p->alpha * value_at(table->sums, p->precision, found.value),
                        p->beta);
    }
}

static void unstage_rows(const void *context, int64_t first, int64_t end)
{
    const Pass *p = context;
    const Sparse *c = &p->task->c;
    for (int64_t row = first; row < end; row++)
        for (int64_t to = p->offsets[row], from = row_start(&p->staged, row); to < p->offsets[row + 1]; to++, from++) {
            index_set(c->inner, to, column_at(&p->staged, from) + c->base);
            value_blend(c->values, c->type, to, p->alpha * value_at(p->staged.values, p->precision, from), p->beta);
        }
}

void run_spgemm_copy(const void *task)
{
    const PairTask *t = task;
    Pass p = begin_pass(t);
    store_offsets(&p);
    if (t->staged)
        share_range(t->c.rows, (double)t->c.nnz, unstage_rows, &p);
    else
        run_pass(&p, store_row, true);
}

void run_spgemm_pattern(const void *task)
{
    Pass p = begin_pass(task);
    store_offsets(&p);
    run_pass(&p, store_row, false);
}

void run_spgemm_values(const void *task)
{
    Pass p = begin_pass(task);
    run_pass(&p, store_row, true);
}

/* ---- Sums, of rows that are sorted ---- */

/* Returns the length of the row. */
static int64_t merge_row(const Pass *p, int64_t row)
{
    const Sparse *c = &p->task->c;
    int64_t i = row_start(&p->a, row), i_end = row_start(&p->a, row + 1);
    int64_t j = row_start(&p->b, row), j_end = row_start(&p->b, row + 1), count = 0;
    for (; i < i_end || j < j_end; count++) {
        int64_t left = i < i_end ? column_at(&p->a, i) : INT64_MAX, right = j < j_end ? column_at(&p->b, j) : INT64_MAX;
        if (p->with_values) {
            int64_t at = index_at(c->outer, row) - c->base + count;
            Number from_a = left <= right ? p->alpha * value_at(p->task->a.values, c->type, i) : 0;
            Number from_b = right <= left ? p->beta * value_at(p->task->b.values, c->type, j) : 0;
            index_set(c->inner, at, MIN(left, right) + c->base);
            value_set(c->values, c->type, at, from_a + from_b);
        }
        i += left <= right;
        j += right <= left;
    }
    return count;
}

static void merge_rows(const void *context, int64_t first, int64_t end)
{
    const Pass *p = context;
    for (int64_t row = first; row < end; row++) {
        int64_t count = merge_row(p, row);
        if (!p->with_values)
            index_set(p->task->c.outer, row + 1, count);
    }
}

void run_sum_count(const void *task)
{
    const PairTask *t = task;
    Pass p = begin_pass(t);
    share_rows(&p.a, 2, merge_rows, &p);
    int64_t total = accumulate(t->c.outer, t->c.rows, t->c.base);
    if (t->total)
        *t->total = (int)total;
}

void run_sum(const void *task)
{
    Pass p = begin_pass(task);
    p.with_values = true;
    share_rows(&p.a, 4, merge_rows, &p);
}
