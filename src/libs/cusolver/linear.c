/* Linear systems: the Cholesky, LU and symmetric indefinite factorisations, their solves, and inverses. */
#include "libs/cusolver/blocked.h"
#include "libs/cusolver/routines.h"

#include <stdlib.h>

/* ---- Pivots, which LAPACK has in 32 bits ---- */

static View optional(Access access, View m) { return accessed(m.data ? access : UNUSED, m); }

static int *narrow_pivots(View pivots, Scratch *scratch)
{
    if (pivots.type == CUDA_R_32I || !pivots.data)
        return pivots.data;
    int *narrow = scratch_array(scratch, CUDA_R_32I, pivots.rows);
    for (int64_t i = 0; narrow && pivots.access == READ && i < pivots.rows; i++)
        narrow[i] = (int)((const int64_t *)pivots.data)[i];
    return narrow;
}

/* ---- Cholesky and triangles ---- */

static Problem on_triangle(int (*solve)(const Problem *, Scratch *), cublasFillMode_t uplo, Access access, View a)
{
    return (Problem){solve, .uplo = uplo_letter(uplo), .a = accessed(access, a)};
}

static int solve_potrf(const Problem *p, Scratch *scratch)
{
    (void)scratch;
    return blocked_cholesky(p->uplo, p->a);
}

Problem potrf(cublasFillMode_t uplo, View a) { return on_triangle(solve_potrf, uplo, UPDATED, a); }

static int solve_potrs(const Problem *p, Scratch *scratch)
{
    (void)scratch;
    blocked_solve('L', p->uplo, p->uplo == 'L' ? 'N' : 'C', 'N', p->a, p->b);
    blocked_solve('L', p->uplo, p->uplo == 'L' ? 'C' : 'N', 'N', p->a, p->b);
    return 0;
}

Problem potrs(cublasFillMode_t uplo, View a, View b)
{
    Problem p = on_triangle(solve_potrs, uplo, READ, a);
    p.b = accessed(UPDATED, b);
    p.one_info = true;
    return p;
}

static int solve_potri(const Problem *p, Scratch *scratch)
{
    (void)scratch;
    return FORTRAN(potri, p->a.type, &p->uplo, INT(p->a.rows), MATRIX(p->a), INFO);
}

Problem potri(cublasFillMode_t uplo, View a) { return on_triangle(solve_potri, uplo, UPDATED, a); }

static int solve_lauum(const Problem *p, Scratch *scratch)
{
    (void)scratch;
    return FORTRAN(lauum, p->a.type, &p->uplo, INT(p->a.rows), MATRIX(p->a), INFO);
}

Problem lauum(cublasFillMode_t uplo, View a) { return on_triangle(solve_lauum, uplo, UPDATED, a); }

static int solve_trtri(const Problem *p, Scratch *scratch)
{
    (void)scratch;
    return FORTRAN(trtri, p->a.type, &p->uplo, &p->diagonal, INT(p->a.rows), MATRIX(p->a), INFO);
}

Problem trtri(cublasFillMode_t uplo, cublasDiagType_t diagonal, View a)
{
    Problem p = on_triangle(solve_trtri, uplo, UPDATED, a);
    p.diagonal = letter_among("NU", diagonal);
    return p;
}

/* ---- LU ---- */

static int solve_getrf(const Problem *p, Scratch *scratch)
{
    int *pivots = narrow_pivots(p->pivots, scratch);
    if (scratch->failed)
        return INFO_NO_MEMORY;
    int info = blocked_lu(p->a, pivots);
    for (int64_t i = 0; pivots != p->pivots.data && i < p->pivots.rows; i++)
        ((int64_t *)p->pivots.data)[i] = pivots[i];
    return info;
}

Problem getrf(View a, View pivots)
{
    return (Problem){solve_getrf, .a = accessed(UPDATED, a), .pivots = optional(WRITTEN, pivots)};
}

static int solve_getrs(const Problem *p, Scratch *scratch)
{
    const int *pivots = narrow_pivots(p->pivots, scratch);
    if (scratch->failed)
        return INFO_NO_MEMORY;
    blocked_lu_solve(p->op, p->a, pivots, p->b);
    return 0;
}

Problem getrs(cublasOperation_t op, View a, View pivots, View b)
{
    return (Problem){solve_getrs, .op = op_letter(op), .a = accessed(READ, a), .b = accessed(UPDATED, b),
                     .pivots = optional(READ, pivots)};
}

static int solve_laswp(const Problem *p, Scratch *scratch)
{
    (void)scratch;
    blocked_swap_rows(p->a, (int)p->first, (int)p->last, p->pivots.data, (int)p->increment);
    return 0;
}

Problem laswp(View a, int first, int last, const int *pivots, int increment)
{
    int64_t count = last < first ? 0 : first + ((int64_t)last - first) * llabs(increment);
    return (Problem){solve_laswp,
                     first < 1 ? "rows are counted from 1" : NULL,
                     .a = accessed(UPDATED, a),
                     .pivots = accessed(READ, vector(CUDA_R_32I, pivots, count)),
                     .first = first,
                     .last = last,
                     .increment = increment};
}

/* ---- L D L^T, which is symmetric and not Hermitian for complex data too ---- */

/* Without pivots. The factors lie as LAPACK leaves them when it swaps nothing: U D U^T starts from the last column. */
static int eliminate_symmetric(char uplo, View a)
{
    for (int64_t step = 0, n = a.rows; step < n; step++) {
        int64_t j = uplo == 'L' ? step : n - 1 - step, first = uplo == 'L' ? j + 1 : 0, rest = n - 1 - step;
        View column = view_block(a, first, j, rest, 1), trailing = view_block(a, first, first, rest, rest);
        Number pivot = view_get(a, j, j);
        if (pivot == 0)
            return (int)j + 1;
        FORTRAN(syr, a.type, &uplo, INT(rest), SCALAR(a.type, -1 / pivot), column.data, INT(1), MATRIX(trailing));
        blocked_solve('R', 'U', 'N', 'N', view_block(a, j, j, 1, 1), column);
    }
    return 0;
}

static int solve_sytrf(const Problem *p, Scratch *scratch)
{
    (void)scratch;
    if (!p->pivots.data)
        return eliminate_symmetric(p->uplo, p->a);
    return FORTRAN(sytrf, p->a.type, &p->uplo, INT(p->a.rows), MATRIX(p->a), p->pivots.data, WORK, INFO);
}

Problem sytrf(cublasFillMode_t uplo, View a, View pivots)
{
    Problem p = on_triangle(solve_sytrf, uplo, UPDATED, a);
    p.pivots = optional(WRITTEN, pivots);
    return p;
}

static const int *symmetric_pivots(const Problem *p, Scratch *scratch)
{
    if (p->pivots.data)
        return narrow_pivots(p->pivots, scratch);
    int *unswapped = scratch_array(scratch, CUDA_R_32I, p->a.rows);
    for (int i = 0; unswapped && i < p->a.rows; i++)
        unswapped[i] = i + 1;
    return unswapped;
}

static int solve_sytrs(const Problem *p, Scratch *scratch)
{
    const int *pivots = symmetric_pivots(p, scratch);
    if (scratch->failed)
        return INFO_NO_MEMORY;
    return FORTRAN(sytrs, p->a.type, &p->uplo, SHAPE(p->b), MATRIX(p->a), pivots, MATRIX(p->b), INFO);
}

Problem sytrs(cublasFillMode_t uplo, View a, View pivots, View b)
{
    Problem p = on_triangle(solve_sytrs, uplo, READ, a);
    p.pivots = optional(READ, pivots);
    p.b = accessed(UPDATED, b);
    return p;
}

static int solve_sytri(const Problem *p, Scratch *scratch)
{
    const int *pivots = symmetric_pivots(p, scratch);
    void *work = scratch_array(scratch, p->a.type, 2 * p->a.rows);
    if (scratch->failed)
        return INFO_NO_MEMORY;
    return FORTRAN(sytri, p->a.type, &p->uplo, INT(p->a.rows), MATRIX(p->a), pivots, work, INFO);
}

Problem sytri(cublasFillMode_t uplo, View a, View pivots)
{
    Problem p = on_triangle(solve_sytri, uplo, UPDATED, a);
    p.pivots = optional(READ, pivots);
    return p;
}
