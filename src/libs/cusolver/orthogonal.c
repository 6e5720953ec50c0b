/* Householder reductions to triangular, bidiagonal and tridiagonal form, and the matrices of their reflectors. */
#include "libs/cusolver/routines.h"

static char reflector_op(cublasOperation_t op, cudaDataType type)
{
    return letter_among(element_is_complex(type) ? "N?C" : "NTT", op);
}

/* ---- QR ---- */

static int solve_geqrf(const Problem *p, Scratch *scratch)
{
    (void)scratch;
    return FORTRAN(geqrf, p->a.type, SHAPE(p->a), MATRIX(p->a), p->tau.data, WORK, INFO);
}

Problem geqrf(View a, View tau)
{
    return (Problem){solve_geqrf, .a = accessed(UPDATED, a), .tau = accessed(WRITTEN, tau)};
}

static int solve_orgqr(const Problem *p, Scratch *scratch)
{
    (void)scratch;
    return FORTRAN(orgqr, p->a.type, SHAPE(p->a), INT(p->tau.rows), MATRIX(p->a), p->tau.data, WORK, INFO);
}

Problem orgqr(View a, View tau)
{
    const char *fault = a.columns > a.rows || tau.rows > a.columns ? "the sizes are not m >= n >= k" : NULL;
    return (Problem){solve_orgqr, fault, .a = accessed(UPDATED, a), .tau = accessed(READ, tau)};
}

/* LAPACK writes to the reflectors while it applies them, and another stream may be reading them: so it gets a copy. */
static int solve_ormqr(const Problem *p, Scratch *scratch)
{
    View a = scratch_copy(scratch, p->a);
    if (scratch->failed)
        return INFO_NO_MEMORY;
    if (p->uplo)
        return FORTRAN(ormtr, a.type, &p->side, &p->uplo, &p->op, SHAPE(p->b), MATRIX(a), p->tau.data, MATRIX(p->b),
                       WORK, INFO);
    return FORTRAN(ormqr, a.type, &p->side, &p->op, SHAPE(p->b), INT(a.columns), MATRIX(a), p->tau.data, MATRIX(p->b),
                   WORK, INFO);
}

static int64_t order_on_side(cublasSideMode_t side, View c) { return side == CUBLAS_SIDE_LEFT ? c.rows : c.columns; }

Problem ormqr(cublasSideMode_t side, cublasOperation_t op, int k, const void *a, int lda, const void *tau, View c)
{
    int64_t order = order_on_side(side, c);
    return (Problem){
        .solve = solve_ormqr,
        .fault = k > order ? "there are more reflectors than the order of Q" : NULL,
        .side = side_letter(side),
        .op = reflector_op(op, c.type),
        .a = accessed(READ, matrix(c.type, a, order, k, lda)),
        .tau = accessed(READ, vector(c.type, tau, k)),
        .b = accessed(UPDATED, c),
    };
}

static int solve_larft(const Problem *p, Scratch *scratch)
{
    (void)scratch;
    int64_t order = p->storage == 'C' ? p->a.rows : p->a.columns;
    return FORTRAN(larft, p->a.type, &p->direction, &p->storage, INT(order), INT(p->tau.rows), MATRIX(p->a),
                   p->tau.data, MATRIX(p->b));
}

Problem larft(cusolverDirectMode_t direction, cusolverStorevMode_t storage, View v, View tau, View t)
{
    return (Problem){
        .solve = solve_larft,
        .fault = v.columns > v.rows ? "there are more reflectors than their order" : NULL,
        .direction = letter_among("FB", direction),
        .storage = letter_among("CR", storage),
        .a =
            accessed(READ, storage == CUBLAS_STOREV_ROWWISE ? matrix(v.type, v.data, v.columns, v.rows, v.leading) : v),
        .tau = accessed(READ, tau),
        .b = accessed(WRITTEN, t),
    };
}

/* ---- Bidiagonal and tridiagonal forms ---- */

static Problem reduction(int (*solve)(const Problem *, Scratch *), View a, const void *diagonal,
                         const void *off_diagonal)
{
    cudaDataType real = element_real_type(a.type);
    int64_t k = view_diagonal(a);
    return (Problem){
        .solve = solve,
        .a = accessed(UPDATED, a),
        .values = accessed(WRITTEN, vector(real, diagonal, k)),
        .off_diagonal = accessed(WRITTEN, vector(real, off_diagonal, MAX(k - 1, 0))),
    };
}

static int solve_gebrd(const Problem *p, Scratch *scratch)
{
    (void)scratch;
    if (!view_diagonal(p->a))
        return 0;
    return FORTRAN(gebrd, p->a.type, SHAPE(p->a), MATRIX(p->a), p->values.data, p->off_diagonal.data, p->tau.data,
                   p->row_tau.data, WORK, INFO);
}

Problem gebrd(View a, void *diagonal, void *off_diagonal, void *column_tau, void *row_tau)
{
    Problem p = reduction(solve_gebrd, a, diagonal, off_diagonal);
    p.tau = accessed(WRITTEN, vector(a.type, column_tau, p.values.rows));
    p.row_tau = accessed(WRITTEN, vector(a.type, row_tau, p.values.rows));
    return p;
}

static int solve_orgbr(const Problem *p, Scratch *scratch)
{
    (void)scratch;
    return FORTRAN(orgbr, p->a.type, &p->side, SHAPE(p->a), INT(p->last), MATRIX(p->a), p->tau.data, WORK, INFO);
}

Problem orgbr(cublasSideMode_t side, int k, View a, const void *tau)
{
    int64_t order = order_on_side(side, a), formed = side == CUBLAS_SIDE_LEFT ? a.columns : a.rows;
    return (Problem){
        .solve = solve_orgbr,
        .fault = formed > order || formed < MIN(order, k) ? "the sizes do not fit the side" : NULL,
        .side = letter_among("QP", side),
        .last = k,
        .a = accessed(UPDATED, a),
        .tau = accessed(READ, vector(a.type, tau, MIN(order, k))),
    };
}

static View tridiagonal_tau(View a, const void *tau) { return vector(a.type, tau, MAX(a.rows - 1, 0)); }

static int solve_sytrd(const Problem *p, Scratch *scratch)
{
    (void)scratch;
    return FORTRAN(sytrd, p->a.type, &p->uplo, INT(p->a.rows), MATRIX(p->a), p->values.data, p->off_diagonal.data,
                   p->tau.data, WORK, INFO);
}

Problem sytrd(cublasFillMode_t uplo, View a, const void *diagonal, const void *off_diagonal, const void *tau)
{
    Problem p = reduction(solve_sytrd, a, diagonal, off_diagonal);
    p.uplo = uplo_letter(uplo);
    p.tau = accessed(WRITTEN, tridiagonal_tau(a, tau));
    return p;
}

static int solve_orgtr(const Problem *p, Scratch *scratch)
{
    (void)scratch;
    return FORTRAN(orgtr, p->a.type, &p->uplo, INT(p->a.rows), MATRIX(p->a), p->tau.data, WORK, INFO);
}

Problem orgtr(cublasFillMode_t uplo, View a, const void *tau)
{
    return (Problem){solve_orgtr, .uplo = uplo_letter(uplo), .a = accessed(UPDATED, a),
                     .tau = accessed(READ, tridiagonal_tau(a, tau))};
}

Problem ormtr(cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t op, const void *a, int lda,
              const void *tau, View c)
{
    Problem p = ormqr(side, op, (int)order_on_side(side, c), a, lda, tau, c);
    p.uplo = uplo_letter(uplo);
    p.tau = accessed(READ, tridiagonal_tau(p.a, tau));
    return p;
}
