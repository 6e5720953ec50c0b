#include "libs/cusparse/cpu/formats.h"

#include "base/diag.h"
#include "libs/common/vectorize.h"

#include <stdlib.h>
#include <string.h>

enum {
    ENTRY_COST = 16,     /* In the multiply-adds of dense vector code. */
    RANGES_PER_PART = 8, /* So that a worker that starts late, or gets slow rows, holds nobody up. */
    SHORT_RUN = 24,      /* Sorted by insertion. */
    TILE = 32,           /* The rows of a dense matrix that are copied together. */
};

/* ---- Sharing out work ---- */

typedef struct {
    const Rows *rows; /* Or NULL for ranges of equal length. */
    int64_t count;
    size_t ranges;
    RangeWork *work;
    const void *context;
} Sharing;

size_t parts_for(double entries) { return call_parts(entries * ENTRY_COST); }

static int64_t range_start(const Sharing *s, size_t range)
{
    if (!s->rows || range == 0 || range == s->ranges)
        return (int64_t)part_start(s->count, range, s->ranges, 1);
    int64_t target = (int64_t)part_start(entry_count(s->rows) + s->count, range, s->ranges, 1);
    int64_t low = 0, high = s->count;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (row_start(s->rows, middle) + middle < target)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void run_range(const void *context, size_t range)
{
    const Sharing *s = context;
    int64_t first = range_start(s, range), end = range_start(s, range + 1);
    if (first < end)
        s->work(s->context, first, end);
}

static void share(const Rows *rows, int64_t count, double entries, RangeWork *work, const void *context)
{
    size_t parts = parts_for(entries);
    Sharing s = {rows, count, MIN(parts > 1 ? parts * RANGES_PER_PART : 1, (size_t)count), work, context};
    call_in_parallel(s.ranges, run_range, &s);
}

void share_range(int64_t count, double entries, RangeWork *work, const void *context)
{
    share(NULL, count, entries, work, context);
}

void share_rows(const Rows *a, double cost, RangeWork *work, const void *context)
{
    share(a, a->rows, (double)(entry_count(a) + a->rows) * cost, work, context);
}

/* ---- Entries ---- */

/* Its functions are inlined, so that all but the entries stays in registers. */
typedef struct {
    Sparse a;
    uint64_t lines, across; /* The matrix's size, as it is stored. */
    bool swaps;
    int count;
    Entries *entries;
    Visitor *visitor;
    const void *context;
} Walk;

INLINED void flush(Walk *w)
{
    w->entries->count = w->count;
    w->visitor(w->context, w->entries);
    w->count = 0;
}

INLINED void emit(Walk *w, int64_t line, int64_t across, int64_t place)
{
    if (__builtin_expect((uint64_t)line >= w->lines || (uint64_t)across >= w->across, false)) {
        DIAG_SAY_ONCE("cuSPARSE leaves out an entry whose indices lie outside its matrix");
        return;
    }
    w->entries->at[w->count].row = w->swaps ? across : line;
    w->entries->at[w->count].column = w->swaps ? line : across;
    w->entries->at[w->count].place = place;
    if (++w->count == ENTRIES_AT_ONCE)
        flush(w);
}

INLINED int64_t inner_at(const Walk *w, int64_t at) { return index_at(w->a.inner, at) - w->a.base; }

/* Kept within the arrays, as buffers are sized by those. */
INLINED int64_t line_start(const Walk *w, int64_t line)
{
    int64_t start = MAX(index_at(w->a.outer, line) - w->a.base, 0);
    return w->a.nnz == UNKNOWN_COUNT ? start : MIN(start, inner_count(&w->a));
}

INLINED void walk_block(Walk *w, int64_t line, int64_t column, int64_t place, int64_t row_step, int64_t column_step)
{
    for (int64_t i = 0; i < w->a.block_rows; i++)
        for (int64_t j = 0; j < w->a.block_columns; j++)
            emit(w, line * w->a.block_rows + i, column * w->a.block_columns + j,
                 place + i * row_step + j * column_step);
}

INLINED void walk_line(Walk *w, int64_t line)
{
    int64_t height = w->a.block_rows, width = w->a.block_columns;
    switch (w->a.format) {
    case CUSPARSE_FORMAT_COO: emit(w, index_at(w->a.outer, line) - w->a.base, inner_at(w, line), line); break;
    case CUSPARSE_FORMAT_CSR:
    case CUSPARSE_FORMAT_CSC:
        for (int64_t at = line_start(w, line), end = line_start(w, line + 1); at < end; at++)
            emit(w, line, inner_at(w, at), at);
        break;
    case CUSPARSE_FORMAT_BSR:
        for (int64_t at = line_start(w, line), end = line_start(w, line + 1); at < end; at++) {
            bool by_rows = w->a.order == CUSPARSE_ORDER_ROW;
            walk_block(w, line, inner_at(w, at), at * height * width, by_rows ? width : 1, by_rows ? 1 : height);
        }
        break;
    case CUSPARSE_FORMAT_BLOCKED_ELL:
        for (int64_t block = 0, blocks = w->a.padded / width; block < blocks; block++) {
            int64_t column = inner_at(w, line * blocks + block);
            if (column >= 0)
                walk_block(w, line, column, line * height * w->a.padded + block * width, w->a.padded, 1);
        }
        break;
    case CUSPARSE_FORMAT_SLICED_ELLPACK:
        for (int64_t at = line_start(w, line), end = line_start(w, line + 1), i = 0; at < end; at++) {
            if (inner_at(w, at) >= 0)
                emit(w, line * height + i, inner_at(w, at), at);
            i = i + 1 < height ? i + 1 : 0;
        }
        break;
    }
}

void sparse_visit(const Sparse *a, bool transposed, int64_t first, int64_t end, Visitor *visitor, const void *context)
{
    Entries entries;
    bool by_columns = a->format == CUSPARSE_FORMAT_CSC;
    Walk w = {*a,
              by_columns ? a->columns : a->rows,
              by_columns ? a->rows : a->columns,
              transposed != by_columns,
              0,
              &entries,
              visitor,
              context};
    for (int64_t line = first; line < end; line++)
        walk_line(&w, line);
    flush(&w);
}

typedef struct {
    const Sparse *a;
    Visitor *visitor;
    const void *context;
} Visit;

static void visit_lines(const void *context, int64_t first, int64_t end)
{
    const Visit *v = context;
    sparse_visit(v->a, false, first, end, v->visitor, v->context);
}

void sparse_visit_all(const Sparse *a, Visitor *visitor, const void *context)
{
    enum { VISIT_COST = 8 };
    share_range(sparse_lines(a), (double)value_count(a) * VISIT_COST, visit_lines, &(Visit){a, visitor, context});
}

bool lines_hold_rows(const Sparse *a, bool transposed)
{
    return a->format != CUSPARSE_FORMAT_COO && transposed == (a->format == CUSPARSE_FORMAT_CSC);
}

Sparse sparse_in_batch(Sparse a, int batch)
{
    if (a.batches > 1 && batch) {
        a.outer.data = (char *)a.outer.data + batch * a.outer_stride * index_size(a.outer);
        a.inner.data = (char *)a.inner.data + batch * a.inner_stride * index_size(a.inner);
        a.values = element_at(a.values, a.type, batch * a.value_stride);
    }
    return a;
}

/* ---- Rows ---- */

int64_t accumulate(Indices offsets, int64_t lines, int64_t base)
{
    int64_t sum = 0;
    index_set(offsets, 0, base);
    for (int64_t line = 1; line <= lines; line++) {
        sum += index_at(offsets, line);
        index_set(offsets, line, base + sum);
    }
    return sum;
}

/* A counting sort. Row r is counted two places on, so that filling it leaves its end at r + 1. */
static void count_entries(const void *context, const Entries *entries)
{
    int64_t *offsets = ((const Rows *)context)->offsets.data;
    for (int i = 0; i < entries->count; i++)
        offsets[entries->at[i].row + 2]++;
}

static void place_entries(const void *context, const Entries *entries)
{
    const Rows *rows = context;
    int64_t *offsets = rows->offsets.data;
    for (int i = 0; i < entries->count; i++) {
        int64_t at = offsets[entries->at[i].row + 1]++;
        index_set(rows->indices, at, entries->at[i].column);
        rows->places[at] = entries->at[i].place;
    }
}

bool has_rows(const Sparse *a, bool transposed)
{
    return a->format == (transposed ? CUSPARSE_FORMAT_CSC : CUSPARSE_FORMAT_CSR);
}

bool rows_pattern(Rows *rows, const Sparse *a, bool transposed)
{
    *rows = (Rows){.rows = transposed ? a->columns : a->rows, .columns = transposed ? a->rows : a->columns};
    if (has_rows(a, transposed)) {
        rows->base = a->base;
        rows->offsets = a->outer;
        rows->indices = a->inner;
        return true;
    }
    size_t offsets = rows->rows + 2;
    rows->offsets = longs(rows->owned[0] = call_allocate(offsets, sizeof(int64_t)));
    if (!rows->owned[0])
        return false;
    memset(rows->owned[0], 0, offsets * sizeof(int64_t));
    sparse_visit(a, transposed, 0, sparse_lines(a), count_entries, rows);
    int64_t count = accumulate(rows->offsets, rows->rows + 1, 0);

    rows->indices.type = rows->columns > INT32_MAX ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;
    rows->places = call_allocate(count, sizeof(int64_t) + index_size(rows->indices));
    if (!rows->places)
        return false;
    rows->indices.data = rows->places + count;
    sparse_visit(a, transposed, 0, sparse_lines(a), place_entries, rows);
    return true;
}

bool rows_of(Rows *rows, const Sparse *a, cusparseOperation_t op, cudaDataType precision)
{
    if (!rows_pattern(rows, a, transposes(op)))
        return false;
    int64_t count = entry_count(rows);
    Dense values = dense_columns(a->values, a->type, count, 1, 1);
    values.conjugate = conjugates(op, a->type);
    if (!rows->places) {
        bool packed = dense_pack(&values, precision, &rows->owned[1]);
        rows->values = values.values;
        return packed;
    }
    rows->values = rows->owned[1] = call_allocate(count, element_size(precision));
    for (int64_t at = 0; rows->values && at < count; at++)
        value_set(rows->values, precision, at, dense_at(&values, rows->places[at], 0));
    return rows->values;
}

void rows_free(Rows *rows)
{
    free(rows->places);
    free(rows->owned[0]);
    free(rows->owned[1]);
}

static void merge_sort(Pair *pairs, int64_t count, Pair *spare)
{
    if (count <= SHORT_RUN) {
        for (int64_t i = 1, j; i < count; i++) {
            Pair pair = pairs[i];
            for (j = i; j > 0 && pairs[j - 1].key > pair.key; j--)
                pairs[j] = pairs[j - 1];
            pairs[j] = pair;
        }
        return;
    }
    int64_t half = count / 2;
    merge_sort(pairs, half, spare);
    merge_sort(pairs + half, count - half, spare);
    memcpy(spare, pairs, half * sizeof *pairs);
    for (int64_t left = 0, right = half, to = 0; left < half; to++)
        pairs[to] = right < count && pairs[right].key < spare[left].key ? pairs[right++] : spare[left++];
}

void sort_pairs(Pair *pairs, int64_t count) { merge_sort(pairs, count, pairs + count); }

/* ---- Dense matrices ---- */

Dense dense_in_batch(Dense a, int batch)
{
    if (a.batches > 1 && batch)
        a.values = element_at(a.values, a.type, batch * a.batch_stride);
    return a;
}

static bool is_one_run(const Dense *a) { return (a->columns == 1 || a->column_step == 1) && a->row_step == a->columns; }

static void copy_rows(const void *context, int64_t first, int64_t end)
{
    const Dense *to = context, *from = to + 1;
    if (is_one_run(to) && is_one_run(from) && !from->conjugate) {
        int64_t start = first * to->columns;
        elements_convert(element_at(to->values, to->type, start), to->type, element_at(from->values, from->type, start),
                         from->type, (end - first) * to->columns);
        return;
    }
    size_t same_size = to->type == from->type && !from->conjugate ? element_size(to->type) : 0;
    for (; first < end; first += TILE)
        for (int64_t j = 0; j < to->columns; j++)
            for (int64_t i = first; i < MIN(first + TILE, end); i++)
                if (same_size)
                    value_copy(to->values, dense_place(to, i, j), from->values, dense_place(from, i, j), same_size);
                else
                    value_set(to->values, to->type, dense_place(to, i, j), dense_at(from, i, j));
}

void dense_copy(const Dense *to, const Dense *from)
{
    if (to->columns)
        share_range(to->rows, (double)to->rows * (double)to->columns, copy_rows, (Dense[]){*to, *from});
}

typedef struct {
    Dense a; /* With contiguous columns. */
    Number factor;
} Scaling;

/* Counts elements through the columns, so that one long column is shared out too. */
static void scale_elements(const void *context, int64_t first, int64_t end)
{
    const Scaling *s = context;
    for (int64_t count; first < end; first += count) {
        int64_t row = first % s->a.rows;
        void *run = element_at(s->a.values, s->a.type, dense_place(&s->a, row, first / s->a.rows));
        count = MIN(end - first, s->a.rows - row);
        if (s->factor == 0)
            memset(run, 0, count * element_size(s->a.type));
        else
            for (int64_t i = 0; i < count; i++)
                value_blend(run, s->a.type, i, 0, s->factor);
    }
}

void dense_scale(const Dense *a, Number factor)
{
    int64_t count = a->rows * a->columns;
    if (factor != 1)
        share_range(count, (double)count, scale_elements,
                    &(Scaling){a->row_step == 1 ? *a : dense_transposed(*a), factor});
}

bool dense_clone(Dense *copy, const Dense *a, cudaDataType precision)
{
    void *values = call_allocate(a->rows * a->columns, element_size(precision));
    *copy = dense_transposed(dense_columns(values, precision, a->columns, a->rows, a->columns));
    if (values)
        dense_copy(copy, a);
    return values;
}

bool dense_pack(Dense *a, cudaDataType precision, void **owned)
{
    Dense original = *a;
    if (a->type == precision && !a->conjugate && (a->column_step == 1 || a->columns == 1))
        return true;
    bool copied = dense_clone(a, &original, precision);
    *owned = a->values;
    return copied;
}
