#include "libs/cusolver/blocked.h"

#include "libs/common/gemm.h"

#include <math.h>

enum {
    UNIT = 16,        /* Parts begin at multiples of this, which suits the kernels of BLAS. */
    DEPTH = 384,      /* Of a product that BLAS makes in one pass over its result. */
    SMALL_ORDER = 96, /* Not worth cutting up. */
    NARROW_PANEL = 32,
    SWAP_COST = 16, /* In multiply-adds. */
};

/* ---- Operations that are cut along their result, c ---- */

typedef struct {
    View a, c;
    char side, uplo, op, diagonal;
    bool by_rows;
    size_t parts;
} Operation;

static void share(Operation *o, double cost, void (*run)(const void *context, size_t part))
{
    if (!o->c.rows || !o->c.columns)
        return;
    o->parts = MIN(call_parts(cost), divide_up(o->by_rows ? o->c.rows : o->c.columns, UNIT));
    call_in_parallel(o->parts, run, o);
}

static View part_of(const Operation *o, View m, bool by_rows, size_t part)
{
    size_t count = by_rows ? m.rows : m.columns;
    size_t first = part_start(count, part, o->parts, UNIT), end = part_start(count, part + 1, o->parts, UNIT);
    return (by_rows ? view_rows : view_columns)(m, first, end - first);
}

void blocked_multiply(double alpha, char op_a, View a, char op_b, View b, double beta, View c)
{
    gemm_run(&(Gemm){c.rows, c.columns, op_a == 'N' ? a.columns : a.rows, c.type, alpha, beta, view_under(op_a, a),
                     view_under(op_b, b), view_under('N', c)});
}

static void solve_part(const void *context, size_t part)
{
    const Operation *o = context;
    View a = o->a, c = part_of(o, o->c, o->by_rows, part);
    if (o->side == 'L' && c.columns == 1)
        FORTRAN(trsv, c.type, &o->uplo, &o->op, &o->diagonal, INT(c.rows), MATRIX(a), c.data, INT(1));
    else
        FORTRAN(trsm, c.type, &o->side, &o->uplo, &o->op, &o->diagonal, SHAPE(c), SCALAR(c.type, 1), MATRIX(a),
                MATRIX(c));
}

void blocked_solve(char side, char uplo, char op, char diagonal, View a, View b)
{
    Operation o = {.a = a, .c = b, .side = side, .uplo = uplo, .op = op, .diagonal = diagonal, .by_rows = side == 'R'};
    share(&o, 0.5 * a.rows * b.rows * b.columns, solve_part);
}

typedef struct {
    Operation operation;
    int first, last, increment;
    const int *pivots;
} Swaps;

static void swap_part(const void *context, size_t part)
{
    const Swaps *s = context;
    View c = part_of(&s->operation, s->operation.c, false, part);
    FORTRAN(laswp, c.type, INT(c.columns), MATRIX(c), &s->first, &s->last, s->pivots, &s->increment);
}

void blocked_swap_rows(View a, int first, int last, const int *pivots, int increment)
{
    Swaps swaps = {{.c = a}, first, last, increment, pivots};
    if (pivots && first <= last)
        share(&swaps.operation, (double)SWAP_COST * (last - first) * a.columns, swap_part);
}

/* ---- Cholesky ---- */

/* A block of the lower triangle, or its mirror image in the upper. */
static View half_block(char uplo, View m, int64_t i, int64_t j, int64_t rows, int64_t columns)
{
    return uplo == 'L' ? view_block(m, i, j, rows, columns) : view_block(m, j, i, columns, rows);
}

/* Cuts a triangle into strips of equal area. */
static int64_t strip_start(int64_t n, size_t part, size_t parts)
{
    double start = n * (1 - sqrt(1 - (double)part / parts));
    return part == parts ? n : MIN(lround(start / UNIT) * UNIT, n);
}

/* c -= a a^H in the lower triangle, or a^H a in the upper. */
static void downdate_part(const void *context, size_t part)
{
    const Operation *o = context;
    bool lower = o->uplo == 'L';
    int64_t n = o->c.rows, depth = lower ? o->a.columns : o->a.rows;
    int64_t first = strip_start(n, part, o->parts), end = strip_start(n, part + 1, o->parts), width = end - first;
    View own = half_block(o->uplo, o->a, first, 0, width, depth);
    View rest = half_block(o->uplo, o->a, end, 0, n - end, depth);
    View corner = view_block(o->c, first, first, width, width);
    View strip = half_block(o->uplo, o->c, end, first, n - end, width);
    cudaDataType type = o->c.type, real = element_real_type(type);
    FORTRAN(syrk, type, &o->uplo, LETTER(lower ? 'N' : adjoint_letter(type)), INT(width), INT(depth), SCALAR(real, -1),
            MATRIX(own), SCALAR(real, 1), MATRIX(corner));
    View left = lower ? rest : own, right = lower ? own : rest;
    FORTRAN(gemm, type, lower ? "N" : "C", lower ? "C" : "N", SHAPE(strip), INT(depth), SCALAR(type, -1), MATRIX(left),
            MATRIX(right), SCALAR(type, 1), MATRIX(strip));
}

/* OpenBLAS takes a NaN for a positive pivot. */
static int serial_cholesky(char uplo, View a)
{
    int info = FORTRAN(potrf, a.type, &uplo, INT(a.rows), MATRIX(a), INFO);
    for (int i = 0; i < (info ?: a.rows); i++) {
        if (isnan(creal(view_get(a, i, i))))
            return i + 1;
    }
    return info;
}

int blocked_cholesky(char uplo, View a)
{
    int64_t n = a.rows, step = MIN(round_up(n / 4, UNIT), DEPTH);
    if (n <= SMALL_ORDER || call_workers() == 1)
        return serial_cholesky(uplo, a);
    for (int64_t first = 0; first < n; first += step) {
        int64_t width = MIN(step, n - first), end = first + width, rest = n - end;
        View corner = view_block(a, first, first, width, width);
        int info = blocked_cholesky(uplo, corner);
        if (info)
            return (int)first + info;
        View panel = half_block(uplo, a, end, first, rest, width);
        blocked_solve(uplo == 'L' ? 'R' : 'L', uplo, 'C', 'N', corner, panel);
        Operation downdate = {.a = panel, .c = view_block(a, end, end, rest, rest), .uplo = uplo};
        share(&downdate, 0.5 * rest * rest * width, downdate_part);
    }
    return 0;
}

/* ---- LU, by halving the columns (Toledo, SIMAX 1997) ---- */

static int eliminate_column(View a)
{
    if (view_get(a, 0, 0) == 0)
        return 1;
    blocked_solve('R', 'U', 'N', 'N', view_block(a, 0, 0, 1, 1), view_block(a, 1, 0, a.rows - 1, 1));
    return 0;
}

int blocked_lu(View a, int *pivots)
{
    int k = (int)view_diagonal(a);
    if (k == 0)
        return 0;
    if (pivots && (k <= NARROW_PANEL || call_parts((double)a.rows * a.columns * k / 8) == 1))
        return FORTRAN(getrf, a.type, SHAPE(a), MATRIX(a), pivots, INFO);
    if (k == 1)
        return eliminate_column(a);

    int half = k > 2 * UNIT ? (int)round_up(k / 2, UNIT) : k / 2;
    View left = view_columns(a, 0, half), right = view_columns(a, half, a.columns - half);
    View top = view_rows(right, 0, half), rest = view_rows(right, half, a.rows - half);
    int info = blocked_lu(left, pivots);
    blocked_swap_rows(right, 1, half, pivots, 1);
    blocked_solve('L', 'L', 'N', 'U', view_rows(left, 0, half), top);
    blocked_multiply(-1, 'N', view_rows(left, half, a.rows - half), 'N', top, 1, rest);
    int later_info = blocked_lu(rest, pivots ? pivots + half : NULL);
    for (int i = half; pivots && i < k; i++)
        pivots[i] += half;
    blocked_swap_rows(left, half + 1, k, pivots, 1);
    return info || !later_info ? info : half + later_info;
}

void blocked_lu_solve(char op, View factors, const int *pivots, View b)
{
    if (op == 'N') {
        blocked_swap_rows(b, 1, (int)b.rows, pivots, 1);
        blocked_solve('L', 'L', op, 'U', factors, b);
        blocked_solve('L', 'U', op, 'N', factors, b);
    } else {
        blocked_solve('L', 'U', op, 'N', factors, b);
        blocked_solve('L', 'L', op, 'U', factors, b);
        blocked_swap_rows(b, 1, (int)b.rows, pivots, -1);
    }
}
