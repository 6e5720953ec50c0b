/* Triangular systems, incomplete factors and banded systems. */
#include "libs/cusparse/cpu/kernels.h"

#include <stdlib.h>
#include <string.h>

/* ---- Levels ---- */

/* An order of the rows in which each follows those that it needs. The rows of one level need none of each other. */
typedef struct {
    int64_t *order;
    int64_t *starts; /* Of the levels in the order, ending with the number of rows. It has room for one more. */
    int64_t *levels; /* One number: 0 where they are too narrow to share, and the order is the plain one. */
} Schedule;

static int64_t nth_row(const Rows *a, bool lower, int64_t n) { return lower ? n : a->rows - 1 - n; }

/* Returns how many there are. */
static int64_t find_levels(const Rows *a, bool lower, int64_t *level_of)
{
    int64_t levels = 0;
    for (int64_t n = 0; n < a->rows; n++) {
        int64_t row = nth_row(a, lower, n), level = 0;
        for (int64_t at = row_start(a, row); at < row_start(a, row + 1); at++) {
            int64_t column = column_at(a, at);
            if (lower ? column < row : column > row)
                level = MAX(level, level_of[column] + 1);
        }
        level_of[row] = level;
        levels = MAX(levels, level + 1);
    }
    return levels;
}

static void schedule_rows(Schedule s, const Rows *a, bool lower)
{
    double entries = (double)entry_count(a);
    int64_t *level_of = parts_for(entries) > 1 ? malloc(a->rows * sizeof *level_of) : NULL;
    int64_t levels = level_of ? find_levels(a, lower, level_of) : 0;
    *s.levels = levels && parts_for(entries / (double)levels) > 1 ? levels : 0;
    if (*s.levels) {
        memset(s.starts, 0, (levels + 2) * sizeof *s.starts);
        for (int64_t row = 0; row < a->rows; row++)
            s.starts[level_of[row] + 2]++;
        accumulate(longs(s.starts), levels + 1, 0);
        for (int64_t row = 0; row < a->rows; row++)
            s.order[s.starts[level_of[row] + 1]++] = row;
    } else {
        for (int64_t n = 0; n < a->rows; n++)
            s.order[n] = nth_row(a, lower, n);
    }
    free(level_of);
}

typedef struct {
    int64_t start;
    RangeWork *work;
    const void *context;
} Level;

static void run_in_level(const void *context, int64_t first, int64_t end)
{
    const Level *level = context;
    level->work(level->context, level->start + first, level->start + end);
}

static void run_schedule(Schedule s, const Rows *a, RangeWork *work, const void *context)
{
    if (!*s.levels)
        work(context, 0, a->rows);
    for (int64_t level = 0; level < *s.levels; level++) {
        int64_t rows = s.starts[level + 1] - s.starts[level];
        share_range(rows, (double)entry_count(a) * (double)rows / (double)a->rows, run_in_level,
                    &(Level){s.starts[level], work, context});
    }
}

/* ---- Triangular systems ---- */

/* What the analysis leaves in its buffer. The places say where in the matrix's array each value came from. */
typedef struct {
    Rows strict;
    void *diagonal;
    int64_t *diagonal_places; /* -1 where the matrix has none. */
    Schedule schedule;
    size_t size;
} Triangle;

static void *carve(uintptr_t *next, int64_t count, size_t size)
{
    uintptr_t start = round_up(*next, sizeof(Number));
    *next = start + count * size;
    return (void *)start;
}

static Triangle triangle_in(void *buffer, const Sparse *a)
{
    int64_t rows = a->rows, entries = value_count(a);
    uintptr_t next = (uintptr_t)buffer;
    Triangle t = {.strict = {rows, rows, .indices.type = rows > INT32_MAX ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I}};
    t.strict.offsets = longs(carve(&next, rows + 1, sizeof(int64_t)));
    t.strict.indices.data = carve(&next, entries, index_size(t.strict.indices));
    t.strict.values = carve(&next, entries, element_size(a->type));
    t.strict.places = carve(&next, entries, sizeof(int64_t));
    t.diagonal = carve(&next, rows, element_size(a->type));
    t.diagonal_places = carve(&next, rows, sizeof(int64_t));
    t.schedule.order = carve(&next, rows, sizeof(int64_t));
    t.schedule.starts = carve(&next, rows + 2, sizeof(int64_t));
    t.schedule.levels = carve(&next, 1, sizeof(int64_t));
    t.size = next - (uintptr_t)buffer;
    return t;
}

size_t triangle_size(const Sparse *a) { return triangle_in(NULL, a).size + sizeof(Number); }

static void load_values(const SolveTask *task, const void *values, bool diagonal_only)
{
    Triangle t = triangle_in(task->buffer, &task->a);
    Dense from = dense_columns(values, task->a.type, value_count(&task->a), 1, 1);
    from.conjugate = conjugates(task->op, from.type);
    for (int64_t row = 0; row < t.strict.rows; row++) {
        int64_t place = diagonal_only ? row : t.diagonal_places[row];
        value_set(t.diagonal, from.type, row, place < 0 ? 0 : dense_at(&from, place, 0));
    }
    for (int64_t at = 0, count = diagonal_only ? 0 : entry_count(&t.strict); at < count; at++)
        value_set(t.strict.values, from.type, at, dense_at(&from, t.strict.places[at], 0));
}

void run_analysis(const void *arguments)
{
    const SolveTask *task = arguments;
    Triangle t = triangle_in(task->buffer, &task->a);
    bool lower = (task->a.fill == CUSPARSE_FILL_MODE_LOWER) != transposes(task->op);
    Rows all;
    bool readable = rows_pattern(&all, &task->a, transposes(task->op));
    int64_t kept = 0, room = value_count(&task->a);
    index_set(t.strict.offsets, 0, 0);
    for (int64_t row = 0; row < all.rows; row++) {
        t.diagonal_places[row] = -1;
        for (int64_t at = readable ? row_start(&all, row) : 0; readable && at < row_start(&all, row + 1); at++) {
            int64_t column = column_at(&all, at);
            if (column == row) {
                t.diagonal_places[row] = place_at(&all, at);
            } else if ((column < row) == lower && kept < room) {
                index_set(t.strict.indices, kept, column);
                t.strict.places[kept++] = place_at(&all, at);
            }
        }
        index_set(t.strict.offsets, row + 1, kept);
    }
    rows_free(&all);
    load_values(task, task->a.values, false);
    schedule_rows(t.schedule, &t.strict, lower);
}

void run_update(const void *task)
{
    const SolveTask *t = task;
    load_values(t, t->new_values, t->diagonal_only);
}

enum { TOGETHER = 8 }; /* Columns that share a pass over the matrix, and hide each other's latency. */

static void solve_columns(const void *arguments, int64_t first, int64_t end)
{
    const SolveTask *task = arguments;
    Triangle t = triangle_in(task->buffer, &task->a);
    Substitution s = {t.strict, task->a.diagonal == CUSPARSE_DIAG_TYPE_UNIT ? NULL : t.diagonal, t.schedule.order,
                      task->x};
    for (int64_t column = first * TOGETHER; column < MIN(end * TOGETHER, task->x.columns); column += TOGETHER) {
        s.x.values = element_at(task->x.values, s.x.type, column * s.x.column_step);
        s.x.columns = MIN(TOGETHER, task->x.columns - column);
        run_schedule(t.schedule, &t.strict, arithmetic_of(s.x.type)->substitute, &s);
    }
}

/* b may be x itself, also under another order or operation. */
static bool load_right_sides(const Dense *x, const Dense *b)
{
    Dense copy;
    if (b->values != x->values) {
        dense_copy(x, b);
    } else if (b->row_step != x->row_step || b->column_step != x->column_step || b->conjugate) {
        if (!dense_clone(&copy, b, b->type))
            return false;
        dense_copy(x, &copy);
        free(copy.values);
    }
    return true;
}

void run_solve(const void *task)
{
    const SolveTask *t = task;
    if (!load_right_sides(&t->x, &t->b))
        return;
    dense_scale(&t->x, scalar_value(t->alpha));
    share_range((int64_t)divide_up(t->x.columns, TOGETHER), (double)value_count(&t->a) * (double)t->x.columns,
                solve_columns, t);
}

static int pivot_number(const Sparse *a, int64_t row)
{
    return row < a->rows ? (int)(row / a->block_rows + a->base) : NO_PIVOT;
}

void run_solve_once(const void *task)
{
    SolveTask t = *(const SolveTask *)task;
    t.buffer = call_allocate(triangle_size(&t.a), 1);
    if (!t.buffer)
        return;
    run_analysis(&t);
    run_solve(&t);
    const void *diagonal = triangle_in(t.buffer, &t.a).diagonal;
    int64_t row = t.a.diagonal == CUSPARSE_DIAG_TYPE_UNIT ? t.a.rows : 0;
    while (row < t.a.rows && value_at(diagonal, t.a.type, row) != 0)
        row++;
    *t.pivot = pivot_number(&t.a, row);
    free(t.buffer);
}

/* ---- Incomplete factors. A matrix of blocks is factored as the matrix of their entries. ---- */

static int64_t find_diagonal(const Rows *a, int64_t row)
{
    int64_t at = row_start(a, row);
    while (at < row_start(a, row + 1) && column_at(a, at) < row)
        at++;
    return at;
}

void run_find_missing_pivot(const void *task)
{
    const FactorTask *t = task;
    Rows blocks = {sparse_lines(&t->a), .base = t->a.base, .offsets = t->a.outer, .indices = t->a.inner};
    int64_t row = 0;
    while (row < blocks.rows && has_diagonal(&blocks, row, find_diagonal(&blocks, row)))
        row++;
    *t->pivot = pivot_number(&t->a, row * t->a.block_rows);
}

static bool has_pivot(const FactorTask *t, const Factoring *f, int64_t row)
{
    Number pivot = has_diagonal(&f->a, row, f->diagonal[row]) ? value_at(f->a.values, t->a.type, f->diagonal[row]) : 0;
    return t->cholesky ? creal(pivot) > 0 : pivot != 0;
}

/* `numbers` has room for three to a row, and two more. */
static void factor(const FactorTask *t, const Rows *a, int64_t *numbers)
{
    int64_t levels, *diagonal = numbers, row;
    Schedule schedule = {numbers + a->rows, numbers + 2 * a->rows, &levels};
    Factoring f = {*a, diagonal, schedule.order, t->boosts, creal(scalar_value(t->tolerance)), scalar_value(t->boost)};
    const Arithmetic *arithmetic = arithmetic_of(t->a.type);
    for (row = 0; row < a->rows; row++)
        diagonal[row] = find_diagonal(a, row);
    schedule_rows(schedule, a, true);
    run_schedule(schedule, a, t->cholesky ? arithmetic->factor_cholesky : arithmetic->factor_lu, &f);
    for (row = 0; row < a->rows && has_pivot(t, &f, row);)
        row++;
    *t->pivot = pivot_number(&t->a, row);
}

void run_factor(const void *task)
{
    const FactorTask *t = task;
    Rows a = {0};
    int64_t *numbers = call_allocate(3 * t->a.rows + 2, sizeof *numbers);
    if (numbers && rows_of(&a, &t->a, CUSPARSE_OPERATION_NON_TRANSPOSE, t->a.type)) {
        factor(t, &a, numbers);
        for (int64_t at = 0, count = a.places ? entry_count(&a) : 0; at < count; at++)
            value_copy(t->a.values, a.places[at], a.values, at, element_size(t->a.type));
    }
    rows_free(&a);
    free(numbers);
}

/* ---- Banded systems ---- */

static void solve_bands(const void *task, int64_t first, int64_t end)
{
    const BandTask *t = task;
    void *upper = call_allocate(t->size, MAX_DIAGONALS * element_size(t->type));
    for (int64_t system = first; upper && system < end; system++)
        arithmetic_of(t->type)->solve_band(t, system, upper);
    free(upper);
}

void run_band_solve(const void *task)
{
    const BandTask *t = task;
    share_range(t->systems, (double)t->systems * (double)t->size * MAX_DIAGONALS, solve_bands, t);
}
