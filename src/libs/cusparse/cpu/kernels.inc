/* The loops of kernels.h for the type T. */

/* ---- Products ---- */

/* Inlined for each width of index, and for the usual matrix, whose offsets have that width too and start at 0. Four
 * sums keep a long row from waiting on its own additions. */
INLINED void NAMED(multiply_rows)(const RowProduct *p, int64_t first, int64_t end, cusparseIndexType_t width,
                                  bool is_usual)
{
    Rows a = p->a;
    if (is_usual) {
        a.offsets.type = width;
        a.base = 0;
    }
    const Indices columns = {a.indices.data, width};
    const T *values = a.values, *x = (const T *)p->b.values - a.base;
    const T alpha = (T)p->alpha, beta = (T)p->beta;
    const bool keeps = p->beta != 0;
    T *y = p->c.values;
    for (int64_t row = first, at = row_start(&a, first); row < end; row++) {
        int64_t stop = row_start(&a, row + 1);
        T sum = 0;
        __builtin_prefetch(values + at + AHEAD);
        if (stop - at >= LONG_ROW) {
            T sums[4] = {0};
            for (; at + 4 <= stop; at += 4) {
                __builtin_prefetch(values + at + AHEAD);
                __builtin_prefetch((const char *)columns.data + (at + AHEAD) * index_size(columns));
                for (int i = 0; i < 4; i++)
                    sums[i] += values[at + i] * x[index_at(columns, at + i)];
            }
            for (int i = 1; i < 4; i++) { /* The rest, with no branch to guess. */
                T choices[] = {0, values[stop - i] * x[index_at(columns, stop - i)]};
                sums[i] += choices[stop - i >= at];
            }
            sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        } else {
            for (int i = 0; i < LONG_ROW && at + i < stop; i++) /* The bound gets it unrolled, and not vectorised. */
                sum += values[at + i] * x[index_at(columns, at + i)];
        }
        at = stop;
        y[row] = keeps ? alpha * sum + beta * y[row] : alpha * sum;
    }
}

KERNEL(NAMED(multiply_vector), (const void *context, int64_t first, int64_t end), (context, first, end))
{
    const RowProduct *p = context;
    if (is_wide(p->a.indices))
        NAMED(multiply_rows)(p, first, end, CUSPARSE_INDEX_64I, false);
    else if (is_wide(p->a.offsets) || p->a.base)
        NAMED(multiply_rows)(p, first, end, CUSPARSE_INDEX_32I, false);
    else
        NAMED(multiply_rows)(p, first, end, CUSPARSE_INDEX_32I, true);
}

/* Makes as many runs of `width` elements of a row as fit from `column` on, and returns where they end. */
INLINED int64_t NAMED(multiply_tiles)(const RowProduct *p, int64_t row, int64_t column, int width)
{
    const T *values = p->a.values, alpha = (T)p->alpha, beta = (T)p->beta;
    int64_t start = row_start(&p->a, row), stop = row_start(&p->a, row + 1), step = p->c.column_step;
    for (; column + width <= p->c.columns; column += width) {
        T sums[TILE_BYTES / sizeof(T)];
        for (int j = 0; j < width; j++)
            sums[j] = 0;
        for (int64_t at = start; at < stop; at++) {
            const T *b = (const T *)p->b.values + column_at(&p->a, at) * p->b.row_step + column;
#pragma omp simd
            for (int j = 0; j < width; j++)
                sums[j] += values[at] * b[j];
        }
        T *c = (T *)p->c.values + dense_place(&p->c, row, column);
        for (int j = 0; j < width; j++)
            c[j * step] = beta == 0 ? alpha * sums[j] : alpha * sums[j] + beta * c[j * step];
    }
    return column;
}

KERNEL(NAMED(multiply_matrix), (const void *context, int64_t first, int64_t end), (context, first, end))
{
    const RowProduct p = *(const RowProduct *)context;
    for (int64_t row = first; row < end; row++) {
        int64_t column = NAMED(multiply_tiles)(&p, row, 0, TILE_BYTES / sizeof(T));
        column = NAMED(multiply_tiles)(&p, row, column, VECTOR_BYTES / sizeof(T));
        column = NAMED(multiply_tiles)(&p, row, column, VECTOR_BYTES / sizeof(T) / 4);
        NAMED(multiply_tiles)(&p, row, column, 1);
    }
}

static void NAMED(add_products)(const void *context, const Entries *entries)
{
    const EntryProduct *p = context;
    const T *values = p->values, *x = p->x, alpha = (T)p->alpha;
    T *y = p->y;
    for (int i = 0; i < entries->count; i++)
        y[entries->at[i].row] += alpha * (values[entries->at[i].place] * x[entries->at[i].column]);
}

KERNEL(NAMED(sum_products), (const T *x, const T *y, int64_t count, T *result), (x, y, count, result))
{
    T sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t i = 0; i < count; i++)
        sum += x[i] * y[i];
    *result = sum;
}

static Number NAMED(dot)(const void *x, const void *y, int64_t count)
{
    T sum;
    NAMED(sum_products)(x, y, count, &sum);
    return sum;
}

static void NAMED(add)(void *to, const void *from, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        ((T *)to)[i] += ((const T *)from)[i];
}

static void NAMED(multiply_row)(RowTable *shared, const Rows *a, const Rows *b, int64_t row)
{
    RowTable table = *shared;
    const Rows right = *b;
    T *sums = table.sums;
    for (int64_t at = row_start(a, row), stop = row_start(a, row + 1); at < stop; at++) {
        T factor = ((const T *)a->values)[at];
        int64_t inner = column_at(a, at);
        for (int64_t k = row_start(&right, inner), end = row_start(&right, inner + 1); k < end; k++) {
            uint64_t slot;
            T product = factor * ((const T *)right.values)[k];
            if (table_enter(&table, column_at(&right, k), &slot))
                sums[slot] = product;
            else
                sums[slot] += product;
        }
    }
    shared->count = table.count;
}

/* ---- Triangles ---- */

static void NAMED(substitute)(const void *context, int64_t first, int64_t end)
{
    const Substitution s = *(const Substitution *)context;
    const T *values = s.strict.values, *diagonal = s.diagonal;
    for (int64_t i = first; i < end; i++) {
        int64_t row = s.order[i], start = row_start(&s.strict, row), stop = row_start(&s.strict, row + 1);
        for (int64_t j = 0; j < s.x.columns; j++) {
            T *x = (T *)s.x.values + j * s.x.column_step, rest = x[row * s.x.row_step];
            for (int64_t at = start; at < stop; at++)
                rest -= values[at] * x[column_at(&s.strict, at) * s.x.row_step];
            x[row * s.x.row_step] = diagonal ? rest / diagonal[row] : rest;
        }
    }
}

INLINED T NAMED(pivot)(const Factoring *f, int64_t row)
{
    return has_diagonal(&f->a, row, f->diagonal[row]) ? ((const T *)f->a.values)[f->diagonal[row]] : 0;
}

/* Subtracts from the row's later entries a multiple of the row of U that the entry `at` lies under. */
INLINED void NAMED(eliminate)(const Factoring *f, int64_t at, int64_t stop)
{
    const Rows *a = &f->a;
    T *values = a->values;
    int64_t above = column_at(a, at), k = f->diagonal[above], end = row_start(a, above + 1);
    T factor = values[at] /= NAMED(pivot)(f, above);
    for (at++; at < stop && k < end;) {
        int64_t mine = column_at(a, at), theirs = column_at(a, k);
        if (mine == theirs)
            values[at] -= factor * values[k];
        at += mine <= theirs;
        k += theirs <= mine;
    }
}

static void NAMED(factor_lu)(const void *context, int64_t first, int64_t end)
{
    const Factoring *f = context;
    for (int64_t i = first; i < end; i++) {
        int64_t row = f->order[i], diagonal = f->diagonal[row];
        for (int64_t at = row_start(&f->a, row); at < diagonal; at++)
            NAMED(eliminate)(f, at, row_start(&f->a, row + 1));
        if (f->boosts && has_diagonal(&f->a, row, diagonal) && cabs((Number)NAMED(pivot)(f, row)) <= f->tolerance)
            ((T *)f->a.values)[diagonal] = (T)f->boost;
    }
}

/* The entry `stop` less the product of its row so far with the row of L that has the number of its column. */
INLINED T NAMED(remainder)(const Factoring *f, int64_t at, int64_t stop)
{
    const Rows *a = &f->a;
    const T *values = a->values;
    T rest = values[stop];
    for (int64_t other = column_at(a, stop), k = row_start(a, other); at < stop && k < f->diagonal[other];) {
        int64_t mine = column_at(a, at), theirs = column_at(a, k);
        if (mine == theirs)
            rest -= values[at] * CONJUGATE(values[k]);
        at += mine <= theirs;
        k += theirs <= mine;
    }
    return rest;
}

static void NAMED(factor_cholesky)(const void *context, int64_t first, int64_t end)
{
    const Factoring *f = context;
    T *values = f->a.values;
    for (int64_t i = first; i < end; i++) {
        int64_t row = f->order[i], start = row_start(&f->a, row), diagonal = f->diagonal[row];
        for (int64_t at = start; at < diagonal; at++)
            values[at] = NAMED(remainder)(f, start, at) / NAMED(pivot)(f, column_at(&f->a, at));
        if (has_diagonal(&f->a, row, diagonal))
            values[diagonal] = (T)sqrt(creal(NAMED(remainder)(f, start, diagonal)));
    }
}

/* ---- Bands ---- */

/* An equation, from the column that is being eliminated on. */
typedef struct {
    T terms[MAX_DIAGONALS], right;
} NAMED(Equation);

/* Equations past the last are all zeros, and so are never chosen as pivots. */
INLINED NAMED(Equation) NAMED(equation)(const BandTask *t, int64_t system, int reach, int64_t row, int64_t column)
{
    NAMED(Equation) e = {{0}, 0};
    if (row >= t->size)
        return e;
    for (int j = 0; j <= 2 * reach; j++)
        if (column + j <= row + reach && column + j < t->size)
            e.terms[j] = ((const T *)t->diagonals[column + j - row + reach])[row * t->step + system * t->stride];
    e.right = ((const T *)t->x)[row * t->step + system * t->x_stride];
    return e;
}

/* Gaussian elimination with partial pivoting, on a window of the equations that reach the column. */
INLINED void NAMED(solve_system)(const BandTask *t, int64_t system, T *upper, int reach)
{
    const int width = 2 * reach + 1;
    T *x = (T *)t->x + system * t->x_stride;
    NAMED(Equation) window[MAX_DIAGONALS / 2 + 1];
    for (int i = 0; i < reach; i++)
        window[i] = NAMED(equation)(t, system, reach, i, 0);
    for (int64_t column = 0; column < t->size; column++) {
        window[reach] = NAMED(equation)(t, system, reach, column + reach, column);
        NAMED(Equation) pivot = window[0];
        for (int i = 1; i <= reach; i++)
            if (MAGNITUDE(window[i].terms[0]) > MAGNITUDE(pivot.terms[0])) {
                NAMED(Equation) larger = window[i];
                window[i] = pivot;
                pivot = larger;
            }
        for (int i = 1; i <= reach; i++) {
            T factor = window[i].terms[0] / pivot.terms[0];
            for (int j = 1; j < width; j++)
                window[i - 1].terms[j - 1] = window[i].terms[j] - factor * pivot.terms[j];
            window[i - 1].terms[width - 1] = 0;
            window[i - 1].right = window[i].right - factor * pivot.right;
        }
        for (int j = 0; j < width; j++)
            upper[column * width + j] = pivot.terms[j];
        x[column * t->step] = pivot.right;
    }
    for (int64_t row = t->size - 1; row >= 0; row--) {
        T rest = x[row * t->step];
        for (int j = 1; j < width && row + j < t->size; j++)
            rest -= upper[row * width + j] * x[(row + j) * t->step];
        x[row * t->step] = rest / upper[row * width];
    }
}

static void NAMED(solve_band)(const BandTask *task, int64_t system, void *upper)
{
    if (task->reach == 1)
        NAMED(solve_system)(task, system, upper, 1);
    else
        NAMED(solve_system)(task, system, upper, 2);
}

static const Arithmetic NAMED(arithmetic) = {
    .multiply_vector = NAMED(multiply_vector),
    .multiply_matrix = NAMED(multiply_matrix),
    .add_products = NAMED(add_products),
    .substitute = NAMED(substitute),
    .factor_lu = NAMED(factor_lu),
    .factor_cholesky = NAMED(factor_cholesky),
    .dot = NAMED(dot),
    .add = NAMED(add),
    .multiply_row = NAMED(multiply_row),
    .solve_band = NAMED(solve_band),
};

#undef T
#undef NAMED
