/* Cyclic Jacobi rotations (Golub and Van Loan, sections 8.5 and 8.6), in double precision whatever the data's.
 *
 * A column holds its real parts and then its imaginary parts. A complex rotation is then a change of one column's
 * phase followed by a real rotation of two plain arrays, and real data skips all that is imaginary. */
#include "libs/cusolver/jacobi.h"

#include "libs/cusolver/routines.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { N = JACOBI_MAX_ORDER };

typedef struct {
    int rows, columns, length; /* Of a column, in doubles. */
    double at[N][2 * N];
} Small;

typedef struct {
    double c, s, shift;
    Number phase;
} Rotation;

const Jacobi jacobi_defaults = {.max_sweeps = 100, .sorts = true};

Problem with_jacobi(Problem problem, void *info)
{
    Jacobi *jacobi = info;
    if (!jacobi) {
        problem.fault = "null Jacobi parameters";
        return problem;
    }
    problem.by_jacobi = true;
    problem.jacobi = *jacobi;
    problem.jacobi.sorts |= !problem.batched;
    problem.outcome = problem.batched ? NULL : jacobi;
    jacobi->after_batch = problem.batched;
    return problem;
}

/* ---- Columns ---- */

static Number get(const Small *m, int i, int j)
{
    return CMPLX(m->at[j][i], m->length > m->rows ? m->at[j][m->rows + i] : 0);
}

static void set(Small *m, int i, int j, Number x)
{
    m->at[j][i] = creal(x);
    if (m->length > m->rows)
        m->at[j][m->rows + i] = cimag(x);
}

static void set_identity(Small *m, cudaDataType type, int64_t rows, int64_t columns)
{
    m->rows = (int)rows;
    m->columns = (int)columns;
    m->length = m->rows * (element_is_complex(type) ? 2 : 1);
    for (int j = 0; j < columns; j++) {
        memset(m->at[j], 0, m->length * sizeof(double));
        m->at[j][j] = 1;
    }
}

static double dot(const double *x, const double *y, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += x[i] * y[i];
    return sum;
}

static double norm_squared(const Small *m, int j) { return dot(m->at[j], m->at[j], m->length); }

/* Column p, conjugated, times column q. */
static Number inner_product(const Small *m, int p, int q)
{
    const double *x = m->at[p], *y = m->at[q];
    int imaginary = m->length - m->rows;
    return CMPLX(dot(x, y, m->length), dot(x, y + m->rows, imaginary) - dot(x + m->rows, y, imaginary));
}

static void scale_column(Small *m, int j, Number factor)
{
    for (int i = 0; i < m->rows; i++)
        set(m, i, j, get(m, i, j) * factor);
}

/* Brings the largest element near 1, so that no square overflows. Returns the power of two that undoes it. */
static int normalise(Small *m)
{
    double largest = 0;
    int exponent = 0;
    for (int j = 0; j < m->columns; j++) {
        for (int i = 0; i < m->length; i++)
            largest = MAX(largest, fabs(m->at[j][i]));
    }
    if (isnormal(largest))
        exponent = ilogb(largest);
    for (int j = 0; j < m->columns; j++)
        scale_column(m, j, ldexp(1, -exponent));
    return exponent;
}

static void store_columns(View to, const Small *from, const int *order)
{
    for (int j = 0; j < to.columns; j++) {
        for (int i = 0; i < to.rows; i++)
            view_set(to, i, j, get(from, i, order[j]));
    }
}

/* The first `count` indices by ascending key, if `sorts`; the others stay. */
static void find_order(int order[N], const double *keys, int count, bool sorts)
{
    for (int j = 0; j < N; j++) {
        int place = j;
        for (; sorts && j < count && place > 0 && keys[order[place - 1]] > keys[j]; place--)
            order[place] = order[place - 1];
        order[place] = j;
    }
}

/* ---- Rotations ---- */

/* Diagonalises the Hermitian matrix with rows (pp, pq) and (conj pq, qq), into pp - shift and qq + shift. */
static Rotation rotation_for(double pp, double qq, Number pq)
{
    double off = cimag(pq) == 0 ? creal(pq) : cabs(pq), zeta = (qq - pp) / (2 * off);
    double t = (zeta < 0 ? -1 : 1) / (fabs(zeta) + sqrt(1 + zeta * zeta)), c = 1 / sqrt(1 + t * t);
    return (Rotation){c, t * c, t * off, conj(pq) / off};
}

static void rotate(Small *m, int p, int q, const Rotation *r)
{
    if (r->phase != 1)
        scale_column(m, q, r->phase);
    double *restrict x = m->at[p], *restrict y = m->at[q], c = r->c, s = r->s;
    for (int i = 0; i < m->length; i++) {
        double first = x[i], second = y[i];
        x[i] = c * first - s * second;
        y[i] = s * first + c * second;
    }
}

static double tolerance_for(const Jacobi *jacobi, cudaDataType type)
{
    double own = element_real_type(type) == CUDA_R_32F ? FLT_EPSILON / 2 : DBL_EPSILON / 2;
    return jacobi->tolerance > 0 ? jacobi->tolerance : own;
}

/* ---- Eigenvalues: rotations on both sides ---- */

static double off_norm(const Small *a)
{
    double sum = 0;
    for (int j = 0; j < a->columns; j++) {
        for (int i = 0; i < a->length; i++)
            sum += i == j ? 0 : a->at[j][i] * a->at[j][i];
    }
    return sqrt(sum);
}

static void annihilate(Small *a, Small *v, int p, int q)
{
    double pp = a->at[p][p], qq = a->at[q][q];
    Rotation r = rotation_for(pp, qq, get(a, p, q));
    rotate(a, p, q, &r);
    rotate(v, p, q, &r);
    for (int j = 0; j < a->columns; j++) {
        set(a, p, j, conj(get(a, j, p)));
        set(a, q, j, conj(get(a, j, q)));
    }
    set(a, p, p, pp - r.shift);
    set(a, q, q, qq + r.shift);
    set(a, p, q, 0);
    set(a, q, p, 0);
}

int jacobi_eigen(Jacobi *jacobi, char uplo, View matrix, View values)
{
    Small a, v;
    int n = (int)matrix.rows, order[N];
    set_identity(&a, matrix.type, n, n);
    set_identity(&v, matrix.type, n, n);
    for (int j = 0; j < n; j++) {
        for (int i = j; i < n; i++) {
            Number x = uplo == 'L' ? view_get(matrix, i, j) : conj(view_get(matrix, j, i));
            set(&a, i, j, x);
            set(&a, j, i, i == j ? creal(x) : conj(x));
        }
    }
    int exponent = normalise(&a);
    double total = 0, diagonal[N];
    for (int j = 0; j < n; j++)
        total += norm_squared(&a, j);
    double limit = tolerance_for(jacobi, matrix.type) * sqrt(total), off = off_norm(&a);
    for (jacobi->sweeps = 0; !(off <= limit) && jacobi->sweeps < jacobi->max_sweeps; jacobi->sweeps++) {
        for (int p = 0; p < n; p++) {
            for (int q = p + 1; q < n; q++) {
                if (get(&a, p, q) != 0)
                    annihilate(&a, &v, p, q);
            }
        }
        off = off_norm(&a);
    }
    jacobi->residual = ldexp(off, exponent);

    for (int j = 0; j < n; j++)
        diagonal[j] = ldexp(a.at[j][j], exponent);
    find_order(order, diagonal, n, jacobi->sorts);
    for (int j = 0; j < n; j++)
        view_set(values, j, 0, diagonal[order[j]]);
    store_columns(matrix, &v, order);
    return off <= limit ? 0 : n + 1;
}

/* ---- Singular values: rotations on the right, until the columns are orthogonal ---- */

/* Rotates the pairs that are further from orthogonal than `tolerance`, unless `v` is NULL. Returns whether there were
 * any, and the norm of the part of U^H A V that is off the diagonal. */
static bool sweep_columns(Small *a, Small *v, double tolerance, double negligible, double *residual)
{
    bool found = false;
    double sum = 0;
    for (int p = 0; p < a->columns; p++) {
        for (int q = p + 1; q < a->columns; q++) {
            double pp = norm_squared(a, p), qq = norm_squared(a, q);
            if (pp <= negligible || qq <= negligible)
                continue;
            Number pq = inner_product(a, p, q);
            double squared = creal(pq) * creal(pq) + cimag(pq) * cimag(pq);
            sum += squared / MAX(pp, qq);
            if (squared <= tolerance * tolerance * pp * qq)
                continue;
            found = true;
            if (v) {
                Rotation r = rotation_for(pp, qq, pq);
                rotate(a, p, q, &r);
                rotate(v, p, q, &r);
            }
        }
    }
    *residual = sqrt(sum);
    return found;
}

/* Makes column j a unit vector that is orthogonal to those that are `known`, from the axis that is furthest from them.
 */
static void complete_column(Small *u, int j, const bool *known)
{
    double covered[N] = {0};
    int axis = 0;
    for (int k = 0; k < u->rows; k++) {
        for (int i = 0; known[k] && i < u->length; i++)
            covered[i % u->rows] += u->at[k][i] * u->at[k][i];
    }
    for (int i = 0; i < u->rows; i++)
        axis = covered[i] < covered[axis] ? i : axis;
    memset(u->at[j], 0, sizeof u->at[j]);
    u->at[j][axis] = 1;
    for (int k = 0; k < u->rows; k++) {
        Number along = known[k] ? inner_product(u, k, j) : 0;
        for (int i = 0; along != 0 && i < u->rows; i++)
            set(u, i, j, get(u, i, j) - along * get(u, i, k));
    }
    scale_column(u, j, 1 / sqrt(norm_squared(u, j)));
}

int jacobi_singular(Jacobi *jacobi, View matrix, View values, View left, View right)
{
    bool wide = matrix.rows < matrix.columns, known[N] = {false};
    int m = (int)MAX(matrix.rows, matrix.columns), n = (int)view_diagonal(matrix), order[N];
    Small a, v;
    set_identity(&a, matrix.type, m, n);
    set_identity(&v, matrix.type, n, n);
    for (int j = 0; j < n; j++) {
        for (int i = 0; i < m; i++)
            set(&a, i, j, wide ? conj(view_get(matrix, j, i)) : view_get(matrix, i, j));
    }
    int exponent = normalise(&a);
    /* Rounding leaves columns this far from orthogonal, and this much of one that should vanish. */
    double tolerance = MAX(tolerance_for(jacobi, matrix.type), sqrt(m) * DBL_EPSILON);
    double negligible = DBL_EPSILON * DBL_EPSILON, keys[N], residual = 0;
    jacobi->sweeps = 0;
    while (jacobi->sweeps < jacobi->max_sweeps && sweep_columns(&a, &v, tolerance, negligible, &residual))
        jacobi->sweeps++;
    bool failed = jacobi->sweeps == jacobi->max_sweeps && sweep_columns(&a, NULL, tolerance, negligible, &residual);
    jacobi->residual = ldexp(residual, exponent);

    for (int j = 0; j < n; j++) {
        double norm = sqrt(norm_squared(&a, j));
        keys[j] = -ldexp(norm, exponent);
        known[j] = norm_squared(&a, j) > negligible;
        scale_column(&a, j, known[j] ? 1 / norm : 0);
    }
    find_order(order, keys, n, jacobi->sorts);
    View tall = wide ? right : left;
    for (int j = 0; j < tall.columns; j++) {
        if (!known[order[j]])
            complete_column(&a, order[j], known);
        known[order[j]] = true;
    }
    for (int j = 0; j < values.rows; j++)
        view_set(values, j, 0, -keys[order[j]]);
    store_columns(tall, &a, order);
    store_columns(wide ? left : right, &v, order);
    return failed ? n + 1 : 0;
}
