/* Conversions between formats, and sorting. */
#include "libs/cusparse/cpu/formats.h"

#include <stdlib.h>
#include <string.h>

enum { SORT_COST = 8 }; /* Steps for each entry. */

static int64_t offset_at(const Sparse *a, int64_t line) { return index_at(a->outer, line) - a->base; }

static void give_total(const ConversionTask *t, int64_t total)
{
    if (t->total.data)
        index_set(t->total, 0, total);
}

static void add_counts(const ConversionTask *t, int64_t lines)
{
    int64_t total = 0;
    for (int64_t line = 0; line < lines; line++)
        total += index_at(t->counts, line);
    give_total(t, total);
}

/* ---- Dense matrices ---- */

static void store_entries(const void *task, const Entries *entries)
{
    const ConversionTask *t = task;
    size_t size = element_size(t->dense.type);
    for (int i = 0; i < entries->count; i++)
        value_copy(t->dense.values, dense_place(&t->dense, entries->at[i].row, entries->at[i].column), t->from.values,
                   entries->at[i].place, size);
}

void run_to_dense(const void *task)
{
    const ConversionTask *t = task;
    dense_scale(&t->dense, 0);
    sparse_visit_all(&t->from, store_entries, t);
}

static void share_dense(const ConversionTask *t, RangeWork *work)
{
    share_range(t->dense.rows, (double)t->dense.rows * (double)t->dense.columns, work, t);
}

static void count_dense_rows(const void *task, int64_t first, int64_t end)
{
    const ConversionTask *t = task;
    for (int64_t row = first; row < end; row++) {
        int64_t count = 0;
        for (int64_t column = 0; column < t->dense.columns; column++)
            count += dense_at(&t->dense, row, column) != 0;
        index_set(t->counts, row, count);
    }
}

/* Returns the offsets, from 0, that the rows of the dense matrix have when compressed; to be given to `free`. */
static int64_t *find_dense_offsets(ConversionTask t)
{
    int64_t *offsets = call_allocate(t.dense.rows + 1, sizeof *offsets);
    if (offsets) {
        t.counts = longs(offsets + 1);
        share_dense(&t, count_dense_rows);
        accumulate(longs(offsets), t.dense.rows, 0);
    }
    return offsets;
}

static void store_dense_offsets(const ConversionTask *t, const int64_t *offsets)
{
    if (t->to.outer.data && t->to.format != CUSPARSE_FORMAT_COO)
        for (int64_t row = 0; row <= t->dense.rows; row++)
            index_set(t->to.outer, row, offsets[row] + t->to.base);
}

void run_count_dense(const void *task)
{
    const ConversionTask *t = task;
    int64_t *offsets = find_dense_offsets(*t);
    if (!offsets)
        return;
    for (int64_t row = 0; t->counts.data && row < t->dense.rows; row++)
        index_set(t->counts, row, offsets[row + 1] - offsets[row]);
    store_dense_offsets(t, offsets);
    give_total(t, offsets[t->dense.rows]);
    free(offsets);
}

static void append_entry(const ConversionTask *t, int64_t row, int64_t column, int64_t at)
{
    if (t->to.format == CUSPARSE_FORMAT_COO)
        index_set(t->to.outer, at, row + t->to.base);
    index_set(t->to.inner, at, column + t->to.base);
    value_copy(t->to.values, at, t->dense.values, dense_place(&t->dense, row, column), element_size(t->dense.type));
}

/* Here the counts are the offsets of the rows. A GPU does not sort a row that is not contiguous: it lists the finds of
 * one lane of a warp after those of another. So does this, lest a program come to rely on sorted rows. */
static void compress_dense_rows(const void *task, int64_t first, int64_t end)
{
    const ConversionTask *t = task;
    int lanes = t->dense.column_step == 1 ? 1 : 32;
    for (int64_t row = first, at = index_at(t->counts, first); row < end; row++)
        for (int lane = 0; lane < lanes; lane++)
            for (int64_t column = lane; column < t->dense.columns && at < t->to.nnz; column += lanes)
                if (dense_at(&t->dense, row, column) != 0)
                    append_entry(t, row, column, at++);
}

static void load_entries(const void *task, const Entries *entries)
{
    const ConversionTask *t = task;
    size_t size = element_size(t->dense.type);
    for (int i = 0; i < entries->count; i++)
        value_copy(t->to.values, entries->at[i].place, t->dense.values,
                   dense_place(&t->dense, entries->at[i].row, entries->at[i].column), size);
}

void run_from_dense(const void *task)
{
    ConversionTask t = *(const ConversionTask *)task;
    if (t.to.format == CUSPARSE_FORMAT_BLOCKED_ELL) { /* The caller has chosen the blocks. */
        Dense values = dense_columns(t.to.values, t.to.type, value_count(&t.to), 1, 1);
        dense_scale(&values, 0);
        sparse_visit_all(&t.to, load_entries, &t);
        return;
    }
    t.counts = longs(find_dense_offsets(t));
    if (!t.counts.data)
        return;
    store_dense_offsets(&t, t.counts.data);
    share_dense(&t, compress_dense_rows);
    free(t.counts.data);
}

/* ---- Transposing and changing blocks ---- */

typedef struct {
    const ConversionTask *task;
    Rows rows;
    bool counts_only;
} Regrouping;

static void store_rows(const void *context, int64_t first, int64_t end)
{
    const Regrouping *r = context;
    const ConversionTask *t = r->task;
    for (int64_t row = first; row < end; row++)
        index_set(t->to.outer, row + 1, row_start(&r->rows, row + 1) + t->to.base);
    for (int64_t at = row_start(&r->rows, first); at < row_start(&r->rows, end); at++) {
        index_set(t->to.inner, at, column_at(&r->rows, at) + t->to.base);
        if (t->value_size)
            value_copy(t->to.values, at, t->from.values, place_at(&r->rows, at), t->value_size);
    }
}

void run_transpose(const void *task)
{
    Regrouping r = {.task = task};
    if (rows_pattern(&r.rows, &r.task->from, true)) {
        index_set(r.task->to.outer, 0, r.task->to.base);
        share_rows(&r.rows, 1, store_rows, &r);
    }
    rows_free(&r.rows);
}

/* The first entry of a row of the new blocks. The last of those may reach past the matrix. */
static int64_t block_row_start(const Regrouping *r, int64_t line)
{
    return row_start(&r->rows, MIN(line * r->task->to.block_rows, r->rows.rows));
}

/* Copies an entry of the given row of blocks into its block. */
static void store_in_block(const Regrouping *r, int64_t line, int64_t block, int64_t at)
{
    const Sparse *to = &r->task->to;
    int64_t i = 0, j = column_at(&r->rows, at) % to->block_columns;
    while (row_start(&r->rows, line * to->block_rows + i + 1) <= at)
        i++;
    int64_t within = to->order == CUSPARSE_ORDER_ROW ? i * to->block_columns + j : j * to->block_rows + i;
    value_copy(to->values, block * to->block_rows * to->block_columns + within, r->task->from.values,
               place_at(&r->rows, at), element_size(to->type));
}

/* `pairs` are the entries of a row of blocks, sorted by their blocks. */
static void store_blocks(const Regrouping *r, int64_t line, const Pair *pairs, int64_t count)
{
    const Sparse *to = &r->task->to;
    size_t block_size = to->block_rows * to->block_columns * element_size(to->type);
    for (int64_t i = 0, block = offset_at(to, line) - 1; i < count; i++) {
        bool begins = !i || pairs[i].key != pairs[i - 1].key;
        if (begins)
            index_set(to->inner, ++block, pairs[i].key + to->base);
        if (begins && to->values)
            memset((char *)to->values + block * block_size, 0, block_size);
        if (to->values)
            store_in_block(r, line, block, pairs[i].value);
    }
}

static void regroup_lines(const void *context, int64_t first, int64_t end)
{
    const Regrouping *r = context;
    int64_t longest = 0;
    for (int64_t line = first; line < end; line++)
        longest = MAX(longest, block_row_start(r, line + 1) - block_row_start(r, line));
    Pair *pairs = call_allocate(2 * longest, sizeof *pairs);
    for (int64_t line = first; pairs && line < end; line++) {
        int64_t start = block_row_start(r, line), count = block_row_start(r, line + 1) - start, blocks = 0;
        for (int64_t i = 0; i < count; i++)
            pairs[i] = (Pair){column_at(&r->rows, start + i) / r->task->to.block_columns, start + i};
        sort_pairs(pairs, count);
        for (int64_t i = 0; i < count; i++)
            blocks += !i || pairs[i].key != pairs[i - 1].key;
        if (r->counts_only)
            index_set(r->task->to.outer, line + 1, blocks);
        else
            store_blocks(r, line, pairs, count);
    }
    free(pairs);
}

static void regroup(const ConversionTask *t, bool counts_only)
{
    Regrouping r = {.task = t, .counts_only = true};
    int64_t lines = sparse_lines(&t->to);
    if (rows_pattern(&r.rows, &t->from, false)) {
        double cost = (double)entry_count(&r.rows) * SORT_COST;
        share_range(lines, cost, regroup_lines, &r);
        give_total(t, accumulate(t->to.outer, lines, t->to.base));
        r.counts_only = counts_only;
        if (!counts_only)
            share_range(lines, cost, regroup_lines, &r);
    }
    rows_free(&r.rows);
}

void run_count_blocks(const void *task) { regroup(task, true); }
void run_reblock(const void *task) { regroup(task, false); }

/* ---- Dropping small entries ---- */

static bool is_large(const ConversionTask *t, int64_t at)
{
    return !(cabs(value_at(t->from.values, t->from.type, at)) <= t->tolerance);
}

void run_count_large(const void *task)
{
    const ConversionTask *t = task;
    for (int64_t row = 0; row < t->from.rows; row++) {
        int64_t count = 0;
        for (int64_t at = offset_at(&t->from, row); at < offset_at(&t->from, row + 1); at++)
            count += is_large(t, at);
        index_set(t->counts, row, count);
    }
    add_counts(t, t->from.rows);
}

void run_keep_large(const void *task)
{
    const ConversionTask *t = task;
    size_t size = element_size(t->from.type);
    index_set(t->to.outer, 0, t->to.base);
    for (int64_t row = 0; row < t->from.rows; row++) {
        int64_t kept = offset_at(&t->to, row), end = kept + index_at(t->counts, row);
        for (int64_t at = offset_at(&t->from, row); at < offset_at(&t->from, row + 1) && kept < end; at++)
            if (is_large(t, at)) {
                index_set(t->to.inner, kept, index_at(t->from.inner, at));
                value_copy(t->to.values, kept++, t->from.values, at, size);
            }
        index_set(t->to.outer, row + 1, end + t->to.base);
    }
}

/* ---- Indices alone ---- */

void run_compress_rows(const void *task)
{
    const ConversionTask *t = task;
    for (int64_t row = 0, at = 0; row <= t->to.rows; row++) {
        while (at < t->from.nnz && offset_at(&t->from, at) < row)
            at++;
        index_set(t->to.outer, row, at + t->to.base);
    }
}

void run_expand_rows(const void *task)
{
    const ConversionTask *t = task;
    for (int64_t row = 0; t->to.nnz && row < t->from.rows; row++)
        for (int64_t at = offset_at(&t->from, row); at < MIN(offset_at(&t->from, row + 1), t->to.nnz); at++)
            index_set(t->to.outer, at, row + t->to.base);
}

/* Sorts a run of entries. Those of COO go by both their indices, which have 32 bits each. */
static void sort_run(const ConversionTask *t, int64_t start, int64_t count, Pair *pairs)
{
    bool both = t->to.format == CUSPARSE_FORMAT_COO;
    int *outer = t->to.outer.data, *inner = t->to.inner.data;
    for (int64_t i = 0, at = start; i < count; i++, at++)
        pairs[i] = (Pair){(both ? outer[at] * (INT64_C(1) << 32) : 0) + (uint32_t)inner[at],
                          t->permutation ? t->permutation[at] : 0};
    sort_pairs(pairs, count);
    for (int64_t i = 0, at = start; i < count; i++, at++) {
        inner[at] = (int)(uint32_t)pairs[i].key;
        if (both)
            outer[at] = (int)(pairs[i].key >> 32);
        if (t->permutation)
            t->permutation[at] = (int)pairs[i].value;
    }
}

static int64_t run_start(const Sparse *a, int64_t run)
{
    return a->format == CUSPARSE_FORMAT_COO ? run * a->nnz : offset_at(a, run);
}

static void sort_runs(const void *task, int64_t first, int64_t end)
{
    const ConversionTask *t = task;
    int64_t longest = 0;
    for (int64_t run = first; run < end; run++)
        longest = MAX(longest, run_start(&t->to, run + 1) - run_start(&t->to, run));
    Pair *pairs = call_allocate(2 * longest, sizeof *pairs);
    for (int64_t run = first; pairs && run < end; run++)
        sort_run(t, run_start(&t->to, run), run_start(&t->to, run + 1) - run_start(&t->to, run), pairs);
    free(pairs);
}

void run_sort(const void *task)
{
    const ConversionTask *t = task;
    share_range(t->to.format == CUSPARSE_FORMAT_COO ? 1 : t->to.rows, (double)t->to.nnz * SORT_COST, sort_runs, t);
}

void run_identity(const void *task)
{
    const ConversionTask *t = task;
    for (int i = 0; i < t->to.nnz; i++)
        t->permutation[i] = i;
}

void run_copy_int(const void *task)
{
    const CopyTask *t = task;
    *t->to = *t->from;
}
