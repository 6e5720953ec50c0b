/* Eigenvalues. All the Hermitian routines are one: reduce a pencil to a matrix, find every pair, keep those wanted. */
#include "libs/cusolver/blocked.h"
#include "libs/cusolver/jacobi.h"
#include "libs/cusolver/routines.h"

/* ---- Hermitian matrices ---- */

static int find_pairs(const Problem *p, View a, View values)
{
    Jacobi jacobi = jacobi_start(p);
    int info = p->by_jacobi && a.rows <= JACOBI_MAX_ORDER
                   ? jacobi_eigen(&jacobi, p->uplo, a, values)
                   : FORTRAN(syevd, a.type, &p->job, &p->uplo, INT(a.rows), MATRIX(a), values.data, WORK, REAL_WORK,
                             INTEGER_WORK, INFO);
    jacobi_finish(p, &jacobi);
    return p->by_jacobi && info > 0 ? (int)a.rows + 1 : info;
}

static int64_t count_up_to(View values, double limit)
{
    int64_t count = 0;
    while (count < values.rows && creal(view_get(values, count, 0)) <= limit)
        count++;
    return count;
}

static void store_count(View found, int64_t count)
{
    if (found.data && found.type == CUDA_R_64I)
        *(int64_t *)found.data = count;
    else if (found.data)
        *(int *)found.data = (int)count;
}

/* Moves the pairs in the range to the front. As on a GPU, the larger values follow them. */
static int find_some_pairs(const Problem *p, Scratch *scratch, int64_t *count)
{
    View a = scratch_copy(scratch, p->a), values = scratch_matrix(scratch, p->values.type, a.rows, 1);
    int info = scratch->failed ? INFO_NO_MEMORY : find_pairs(p, a, values);
    if (info) {
        *count = 0;
        return info;
    }
    int64_t first = p->range == 'V' ? count_up_to(values, p->low) : p->first - 1;
    *count = (p->range == 'V' ? count_up_to(values, p->high) : p->last) - first;
    view_copy(view_rows(p->values, 0, a.rows - first), view_rows(values, first, a.rows - first));
    if (p->job == 'V')
        view_copy(view_columns(p->a, 0, *count), view_columns(a, first, *count));
    return 0;
}

/* From the vectors of the reduced matrix to those of the pencil; `b` holds its Cholesky factor. */
static void restore_vectors(const Problem *p, View vectors)
{
    bool lower = p->uplo == 'L';
    if (p->pencil == CUSOLVER_EIG_TYPE_3)
        FORTRAN(trmm, p->b.type, "L", &p->uplo, lower ? "N" : "C", "N", SHAPE(vectors), SCALAR(p->b.type, 1),
                MATRIX(p->b), MATRIX(vectors));
    else
        blocked_solve('L', p->uplo, lower ? 'C' : 'N', 'N', p->b, vectors);
}

static int solve_hermitian(const Problem *p, Scratch *scratch)
{
    int64_t count = p->a.rows;
    store_count(p->found, 0);
    if (p->pencil) {
        int minor = blocked_cholesky(p->uplo, p->b);
        if (minor)
            return (int)p->a.rows + minor;
        FORTRAN(sygst, p->a.type, &p->pencil, &p->uplo, INT(p->a.rows), MATRIX(p->a), MATRIX(p->b), INFO);
    }
    int info = p->range == 'A' ? find_pairs(p, p->a, p->values) : find_some_pairs(p, scratch, &count);
    if (p->pencil && p->job == 'V')
        restore_vectors(p, view_columns(p->a, 0, count));
    store_count(p->found, count);
    return info;
}

Problem syevd(cusolverEigMode_t job, cublasFillMode_t uplo, View a, View values)
{
    return (Problem){solve_hermitian, .job = job_letter(job),    .uplo = uplo_letter(uplo),
                     .range = 'A',    .a = accessed(UPDATED, a), .values = accessed(WRITTEN, values)};
}

Problem with_pencil(Problem problem, cusolverEigType_t type, View b)
{
    if (type < CUSOLVER_EIG_TYPE_1 || type > CUSOLVER_EIG_TYPE_3)
        problem.fault = "not a cusolverEigType_t";
    problem.pencil = type;
    problem.b = accessed(UPDATED, b);
    return problem;
}

Problem with_range(Problem problem, cusolverEigRange_t range, double low, double high, int64_t first, int64_t last,
                   View found)
{
    int64_t n = problem.a.rows;
    problem.range = letter_among("AIV", range - CUSOLVER_EIG_RANGE_ALL);
    if (problem.range == 'V' && !(low < high))
        problem.fault = "the interval is empty";
    if (problem.range == 'I' && (first < 1 || first > MAX(n, 1) || last < MIN(n, first) || last > n))
        problem.fault = "the indices are not 1 <= il <= iu <= n";
    problem.low = low;
    problem.high = high;
    problem.first = first;
    problem.last = last;
    problem.found = found;
    return problem;
}

/* ---- General matrices ---- */

static int solve_geev(const Problem *p, Scratch *scratch)
{
    View a = p->a, w = p->spectrum;
    bool real = !element_is_complex(a.type), interleave = w.type != a.type;
    /* For real data, the real and imaginary parts; otherwise work space. */
    View parts = real && !interleave ? matrix(a.type, w.data, a.rows, 2, a.rows)
                                     : scratch_matrix(scratch, element_real_type(a.type), a.rows, 2);
    if (scratch->failed)
        return INFO_NO_MEMORY;
    int info = FORTRAN(geev, a.type, &p->side, &p->job, INT(a.rows), MATRIX(a), real ? parts.data : w.data,
                       real ? view_at(parts, 0, 1) : OMITTED, MATRIX(p->u), MATRIX(p->v), WORK,
                       real ? OMITTED : parts.data, INFO);
    for (int64_t i = 0; interleave && i < a.rows; i++)
        view_set(w, i, 0, CMPLX(creal(view_get(parts, i, 0)), creal(view_get(parts, i, 1))));
    return info;
}

Problem geev(cusolverEigMode_t left_job, cusolverEigMode_t right_job, View a, View spectrum, View left, View right)
{
    bool agree = spectrum.type == a.type || element_real_type(spectrum.type) == a.type;
    if (!element_is_complex(spectrum.type))
        spectrum = vector(spectrum.type, spectrum.data, 2 * spectrum.rows);
    return (Problem){
        .solve = solve_geev,
        .fault = agree ? NULL : "the data types do not agree",
        .side = job_letter(left_job),
        .job = job_letter(right_job),
        .a = accessed(UPDATED, a),
        .spectrum = accessed(WRITTEN, spectrum),
        .u = accessed(left_job ? WRITTEN : UNUSED, left),
        .v = accessed(right_job ? WRITTEN : UNUSED, right),
    };
}
