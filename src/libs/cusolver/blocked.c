#include "libs/cusolver/blocked.h"

#include "libs/cusolver/lapack.h"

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
    Matrix a, b, c;
    char side, uplo, op_a, op_b, diagonal;
    double alpha, beta;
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

static Matrix part_of(const Operation *o, Matrix m, bool by_rows, size_t part)
{
    size_t count = by_rows ? m.rows : m.columns;
    size_t first = part_start(count, part, o->parts, UNIT), end = part_start(count, part + 1, o->parts, UNIT);
    return (by_rows ? matrix_rows : matrix_columns)(m, first, end - first);
}

static void multiply(double alpha, char op_a, Matrix a, char op_b, Matrix b, double beta, Matrix c)
{
    LAPACK(gemm, c.type, &op_a, &op_b, SHAPE(c), INT(op_a == 'N' ? a.columns : a.rows), NUMBER(c.type, alpha),
           MATRIX(a), MATRIX(b), NUMBER(c.type, beta), MATRIX(c));
}

static void multiply_part(const void *context, size_t part)
{
    const Operation *o = context;
    Matrix a = o->by_rows ? part_of(o, o->a, o->op_a == 'N', part) : o->a;
    Matrix b = o->by_rows ? o->b : part_of(o, o->b, o->op_b != 'N', part);
    multiply(o->alpha, o->op_a, a, o->op_b, b, o->beta, part_of(o, o->c, o->by_rows, part));
}

void blocked_multiply(double alpha, char op_a, Matrix a, char op_b, Matrix b, double beta, Matrix c)
{
    Operation o = {a, b, c, .op_a = op_a, .op_b = op_b, .alpha = alpha, .beta = beta, .by_rows = c.rows > c.columns};
    share(&o, (double)a.rows * a.columns * c.columns, multiply_part);
}

static void solve_part(const void *context, size_t part)
{
    const Operation *o = context;
    Matrix a = o->a, c = part_of(o, o->c, o->by_rows, part);
    if (o->side == 'L' && c.columns == 1)
        LAPACK(trsv, c.type, &o->uplo, &o->op_a, &o->diagonal, INT(c.rows), MATRIX(a), c.data, INT(1));
    else
        LAPACK(trsm, c.type, &o->side, &o->uplo, &o->op_a, &o->diagonal, SHAPE(c), NUMBER(c.type, 1), MATRIX(a),
               MATRIX(c));
}

void blocked_solve(char side, char uplo, char op, char diagonal, Matrix a, Matrix b)
{
    Operation o = {
        .a = a, .c = b, .side = side, .uplo = uplo, .op_a = op, .diagonal = diagonal, .by_rows = side == 'R'};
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
    Matrix c = part_of(&s->operation, s->operation.c, false, part);
    LAPACK(laswp, c.type, INT(c.columns), MATRIX(c), &s->first, &s->last, s->pivots, &s->increment);
}

void blocked_swap_rows(Matrix a, int first, int last, const int *pivots, int increment)
{
    Swaps swaps = {{.c = a}, first, last, increment, pivots};
    if (pivots && first <= last)
        share(&swaps.operation, (double)SWAP_COST * (last - first) * a.columns, swap_part);
}

/* ---- Cholesky ---- */

/* A block of the lower triangle, or its mirror image in the upper. */
static Matrix half_block(char uplo, Matrix m, int64_t i, int64_t j, int64_t rows, int64_t columns)
{
    return uplo == 'L' ? matrix_block(m, i, j, rows, columns) : matrix_block(m, j, i, columns, rows);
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
    Matrix own = half_block(o->uplo, o->a, first, 0, width, depth);
    Matrix rest = half_block(o->uplo, o->a, end, 0, n - end, depth);
    Matrix corner = matrix_block(o->c, first, first, width, width);
    Matrix strip = half_block(o->uplo, o->c, end, first, n - end, width);
    cudaDataType type = o->c.type, real = element_real_type(type);
    LAPACK(syrk, type, &o->uplo, LETTER(lower ? 'N' : adjoint_letter(type)), INT(width), INT(depth), NUMBER(real, -1),
           MATRIX(own), NUMBER(real, 1), MATRIX(corner));
    if (lower)
        multiply(-1, 'N', rest, 'C', own, 1, strip);
    else
        multiply(-1, 'C', own, 'N', rest, 1, strip);
}

/* OpenBLAS takes a NaN for a positive pivot. */
static int serial_cholesky(char uplo, Matrix a)
{
    int info = LAPACK(potrf, a.type, &uplo, INT(a.rows), MATRIX(a), INFO);
    for (int i = 0; i < (info ?: a.rows); i++) {
        if (isnan(creal(matrix_get(a, i, i))))
            return i + 1;
    }
    return info;
}

int blocked_cholesky(char uplo, Matrix a)
{
    int64_t n = a.rows, step = MIN(round_up(n / 4, UNIT), DEPTH);
    if (n <= SMALL_ORDER || call_workers() == 1)
        return serial_cholesky(uplo, a);
    for (int64_t first = 0; first < n; first += step) {
        int64_t width = MIN(step, n - first), end = first + width, rest = n - end;
        Matrix corner = matrix_block(a, first, first, width, width);
        int info = blocked_cholesky(uplo, corner);
        if (info)
            return (int)first + info;
        Matrix panel = half_block(uplo, a, end, first, rest, width);
        blocked_solve(uplo == 'L' ? 'R' : 'L', uplo, 'C', 'N', corner, panel);
        Operation downdate = {.a = panel, .c = matrix_block(a, end, end, rest, rest), .uplo = uplo};
        share(&downdate, 0.5 * rest * rest * width, downdate_part);
    }
    return 0;
}

/* ---- LU, by halving the columns (Toledo, SIMAX 1997) ---- */

static int eliminate_column(Matrix a)
{
    if (matrix_get(a, 0, 0) == 0)
        return 1;
    blocked_solve('R', 'U', 'N', 'N', matrix_block(a, 0, 0, 1, 1), matrix_block(a, 1, 0, a.rows - 1, 1));
    return 0;
}

int blocked_lu(Matrix a, int *pivots)
{
    int k = (int)matrix_diagonal(a);
    if (k == 0)
        return 0;
    if (pivots && (k <= NARROW_PANEL || call_parts((double)a.rows * a.columns * k / 8) == 1))
        return LAPACK(getrf, a.type, SHAPE(a), MATRIX(a), pivots, INFO);
    if (k == 1)
        return eliminate_column(a);

    int half = k > 2 * UNIT ? (int)round_up(k / 2, UNIT) : k / 2;
    Matrix left = matrix_columns(a, 0, half), right = matrix_columns(a, half, a.columns - half);
    Matrix top = matrix_rows(right, 0, half), rest = matrix_rows(right, half, a.rows - half);
    int info = blocked_lu(left, pivots);
    blocked_swap_rows(right, 1, half, pivots, 1);
    blocked_solve('L', 'L', 'N', 'U', matrix_rows(left, 0, half), top);
    blocked_multiply(-1, 'N', matrix_rows(left, half, a.rows - half), 'N', top, 1, rest);
    int later_info = blocked_lu(rest, pivots ? pivots + half : NULL);
    for (int i = half; pivots && i < k; i++)
        pivots[i] += half;
    blocked_swap_rows(left, half + 1, k, pivots, 1);
    return info || !later_info ? info : half + later_info;
}

void blocked_lu_solve(char op, Matrix factors, const int *pivots, Matrix b)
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
