/* Singular values. The routines differ in how many vectors they want, and where; one decomposition serves them all. */
#include "libs/cusolver/blocked.h"
#include "libs/cusolver/jacobi.h"
#include "libs/cusolver/routines.h"

#include <math.h>

enum { GESDD_SAW_NAN = -4, LARNV_NORMAL = 3 };

/* ---- The decomposition ---- */

/* Fills as much of each result as it has room for. `v` has a vector to a row if `v_is_adjoint`. Keeps `a`. */
static int divide_and_conquer(View a, View values, View u, View v, bool v_is_adjoint, Scratch *scratch)
{
    int64_t m = a.rows, n = a.columns, k = MIN(m, n), wanted = MAX(u.columns, v_is_adjoint ? v.rows : v.columns);
    char job = wanted == 0 ? 'N' : wanted <= k ? 'S' : 'A';
    View copy = scratch_copy(scratch, a), all_values = scratch_matrix(scratch, values.type, k, 1);
    View left = scratch_matrix(scratch, a.type, m, job == 'A' ? m : job == 'S' ? k : 0);
    View right = scratch_matrix(scratch, a.type, job == 'A' ? n : job == 'S' ? k : 0, n);
    int64_t real_work = job == 'N' ? 7 * k : k * MAX(5 * k + 7, 2 * (m + n) + 1);
    const void *reals = element_is_complex(a.type) ? scratch_array(scratch, values.type, real_work) : OMITTED;
    const void *integers = scratch_array(scratch, CUDA_R_32I, 8 * k);
    if (scratch->failed)
        return INFO_NO_MEMORY;
    if (k == 0)
        return 0;
    int info = FORTRAN(gesdd, a.type, &job, SHAPE(a), MATRIX(copy), all_values.data, MATRIX(left), MATRIX(right), WORK,
                       reals, integers, INFO);
    if (info == GESDD_SAW_NAN) {
        for (int64_t i = 0; i < values.rows; i++)
            view_set(values, i, 0, NAN);
        return (int)k;
    }
    view_copy(values, all_values);
    view_copy(u, left);
    (v_is_adjoint ? view_copy : view_copy_adjoint)(v, right);
    return info;
}

static int decompose(const Problem *p, View a, View u, Scratch *scratch)
{
    Jacobi jacobi = jacobi_start(p);
    int info = p->by_jacobi && MAX(a.rows, a.columns) <= JACOBI_MAX_ORDER
                   ? jacobi_singular(&jacobi, a, p->values, u, p->v)
                   : divide_and_conquer(a, p->values, u, p->v, p->v_is_adjoint, scratch);
    jacobi_finish(p, &jacobi);
    return info;
}

/* The Frobenius norm of A - U S V^H. */
static double find_residual(const Problem *p, Scratch *scratch)
{
    View rest = scratch_copy(scratch, p->a), scaled = scratch_copy(scratch, p->v);
    if (scratch->failed)
        return NAN;
    for (int64_t j = 0; j < scaled.columns; j++) {
        for (int64_t i = 0; i < scaled.rows; i++)
            view_set(scaled, i, j, view_get(scaled, i, j) * view_get(p->values, j, 0));
    }
    blocked_multiply(-1, 'N', p->u, 'C', scaled, 1, rest);
    double sum = 0;
    for (int64_t i = 0; i < rest.rows * rest.columns; i++) {
        Number x = view_get(rest, i, 0);
        sum += creal(x) * creal(x) + cimag(x) * cimag(x);
    }
    return sqrt(sum);
}

static int solve_singular(const Problem *p, Scratch *scratch)
{
    int info = decompose(p, p->a, p->u, scratch);
    if (p->residuals)
        p->residuals[p->member] = find_residual(p, scratch);
    return info;
}

/* ---- The routines ---- */

static View vectors_in(View m, int64_t rows, int64_t columns)
{
    m.rows = rows;
    m.columns = columns;
    return accessed(rows && columns ? WRITTEN : UNUSED, m);
}

static Problem singular(View a, View values, View u, int64_t u_count, View v, int64_t v_count)
{
    return (Problem){
        .solve = solve_singular,
        .fault = values.rows > view_diagonal(a) ? "the rank exceeds a dimension" : NULL,
        .a = accessed(READ, a),
        .values = accessed(WRITTEN, values),
        .u = vectors_in(u, a.rows, u_count),
        .v = vectors_in(v, a.columns, v_count),
        .by_jacobi = true,
        .jacobi = jacobi_defaults,
    };
}

static bool is_gesvd_job(int job) { return job == 'A' || job == 'S' || job == 'O' || job == 'N'; }

Problem gesvd(int u_job, int v_job, View a, View values, View u, View v_adjoint)
{
    int64_t u_count = u_job == 'A' ? a.rows : u_job == 'N' ? 0 : a.columns;
    Problem p = singular(a, values, u_job == 'O' ? a : u, u_count, v_job == 'O' ? a : v_adjoint, a.columns);
    p.v = vectors_in(p.v, v_job == 'N' ? 0 : a.columns, a.columns);
    p.v_is_adjoint = true;
    p.by_jacobi = false;
    if (!is_gesvd_job(u_job) || !is_gesvd_job(v_job) || (u_job == 'O' && v_job == 'O'))
        p.job = BAD_LETTER;
    if (a.rows < a.columns)
        p.fault = "gesvd takes only m >= n";
    return p;
}

Problem gesvdj(cusolverEigMode_t job, bool thin, View a, View values, View u, View v)
{
    int64_t u_count = thin ? values.rows : a.rows, v_count = thin ? values.rows : a.columns;
    Problem p = singular(a, values, u, job ? u_count : 0, v, job ? v_count : 0);
    p.job = job_letter(job);
    return p;
}

Problem gesvda(cusolverEigMode_t job, View a, View values, View u, View v, double *residuals)
{
    Problem p = gesvdj(job, true, a, values, u, v);
    p.residuals = job ? residuals : NULL;
    if (a.rows < a.columns)
        p.fault = "gesvda takes only m >= n";
    return p;
}

/* ---- By random projection (Halko, Martinsson and Tropp, SIAM Review 2011, algorithms 4.4 and 5.1) ---- */

static int orthonormalise(View a, void *tau)
{
    return FORTRAN(geqrf, a.type, SHAPE(a), MATRIX(a), tau, WORK, INFO)
               ?: FORTRAN(orgqr, a.type, SHAPE(a), INT(a.columns), MATRIX(a), tau, WORK, INFO);
}

static int solve_gesvdr(const Problem *p, Scratch *scratch)
{
    View a = p->a;
    int64_t width = p->values.rows + p->oversampling;
    if (width >= view_diagonal(a))
        return solve_singular(p, scratch);
    View range = scratch_matrix(scratch, a.type, a.rows, width),
         probe = scratch_matrix(scratch, a.type, a.columns, width);
    View projected = scratch_matrix(scratch, a.type, width, a.columns),
         u = scratch_matrix(scratch, a.type, width, p->u.columns);
    void *tau = scratch_array(scratch, a.type, width);
    if (scratch->failed)
        return INFO_NO_MEMORY;

    int seed[] = {1, 2, 3, 5}, info = 0;
    for (int64_t j = 0; j < width; j++)
        FORTRAN(larnv, a.type, INT(LARNV_NORMAL), seed, INT(probe.rows), view_at(probe, 0, j));
    for (int64_t pass = 0; pass <= p->iterations && !info; pass++) {
        if (pass > 0) {
            blocked_multiply(1, 'C', a, 'N', range, 0, probe);
            info = orthonormalise(probe, tau);
        }
        blocked_multiply(1, 'N', a, 'N', probe, 0, range);
        info = info ?: orthonormalise(range, tau);
    }
    blocked_multiply(1, 'C', range, 'N', a, 0, projected);
    info = info ?: decompose(p, projected, u, scratch);
    blocked_multiply(1, 'N', range, 'N', u, 0, p->u);
    return info;
}

Problem gesvdr(int u_job, int v_job, int64_t oversampling, int64_t iterations, View a, View values, View u, View v)
{
    Problem p = singular(a, values, u, u_job == 'S' ? values.rows : 0, v, v_job == 'S' ? values.rows : 0);
    p.solve = solve_gesvdr;
    p.oversampling = MIN(oversampling, a.rows);
    p.iterations = iterations;
    if ((u_job != 'S' && u_job != 'N') || (v_job != 'S' && v_job != 'N'))
        p.job = BAD_LETTER;
    if (oversampling < 0 || iterations < 0)
        p.fault = "the oversampling or the number of iterations is negative";
    return p;
}
