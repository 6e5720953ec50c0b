/* The routines' entry points: typed.def in each precision, and then the 64-bit ones, which take types as arguments. */
#include "libs/cusolver/jacobi.h"
#include "libs/cusolver/routines.h"

#include <math.h>

#pragma GCC diagnostic ignored "-Wunused-parameter" /* The caller's work space, and its choice of algorithm. */

static View square(cudaDataType type, const void *data, int64_t n, int64_t leading)
{
    return matrix(type, data, n, n, leading);
}

/* For a query that gives only the sizes. */
static View shape(cudaDataType type, int64_t rows, int64_t columns)
{
    return matrix(type, NULL, rows, columns, MAX(rows, 1));
}

/* For singular vectors, whose shape the routine works out. */
static View unshaped(cudaDataType type, const void *data, int64_t leading) { return matrix(type, data, 0, 0, leading); }

static View indirect(View m)
{
    m.indirect = true;
    return m;
}

static View strided(View m, int64_t stride)
{
    m.stride = stride;
    return m;
}

static Problem unless(bool wrong, const char *fault, Problem problem)
{
    problem.fault = wrong ? fault : problem.fault;
    return problem;
}

static cusolverStatus_t query(const char *name, cusolverDnHandle_t handle, Problem problem, int *elements)
{
    size_t bytes;
    cusolverStatus_t status = problem_query(name, handle, problem, elements ? &bytes : NULL, &bytes);
    if (status == CUSOLVER_STATUS_SUCCESS)
        *elements = WORK_ELEMENTS;
    return status;
}

/* Each defines a function that takes the handle, and then the parameters that follow its problem. */
#define FUNCTION(name, result, ...) \
    cusolverStatus_t name(cusolverDnHandle_t handle, __VA_ARGS__) { return result; }
#define ROUTINE(name, problem, ...) FUNCTION(name, problem_submit(__func__, handle, problem, info), __VA_ARGS__)
#define QUERY(name, problem, ...) FUNCTION(name, query(__func__, handle, problem, lwork), __VA_ARGS__)

/* ---- By precision ---- */

#define T __HEDDLE_T
#define R __HEDDLE_REAL
#define TYPE _Generic((T){0}, PRECISIONS(TYPE_CASE) default: 0)
#define TYPE_CASE(P, p, Type, Real, type) \
    Type:                                 \
    type,
#define NAMED __HEDDLE_SOLVER
#define HERMITIAN __HEDDLE_HERMITIAN
#define UNITARY __HEDDLE_UNITARY

#define __HEDDLE_FOR_EACH_PRECISION "libs/cusolver/typed.def"
#include <heddle/cusolver/precisions.h>

/* ---- With 64-bit sizes ---- */

static Problem computed_in(cudaDataType type, Problem problem)
{
    return unless(type != problem.a.type, "the compute type is not that of the data", problem);
}

static double bound_at(const void *bound, cudaDataType type, cusolverEigRange_t range)
{
    bool readable = type == CUDA_R_32F || type == CUDA_R_64F;
    return bound && readable && range == CUSOLVER_EIG_RANGE_V ? creal(element_load(bound, type)) : NAN;
}

static cusolverStatus_t no_perturbation(double *error)
{
    if (error)
        *error = 0;
    return CUSOLVER_STATUS_SUCCESS;
}

/* A routine and its query share their first parameters, but for the constness of the arrays. */
#define SIZES __HEDDLE_SIZES
#define BUFFERS __HEDDLE_BUFFERS
#define X_QUERY(name, problem, ...)                                                                           \
    FUNCTION(cusolverDn##name##_bufferSize, problem_query(__func__, handle, problem, deviceBytes, hostBytes), \
             __VA_ARGS__)
#define X_PAIR(name, problem, parameters)            \
    X_QUERY(name, problem, parameters(const), SIZES) \
    ROUTINE(cusolverDn##name, problem, parameters(), BUFFERS, int *info)

#define A_SQUARE square(typeA, A, n, lda)
#define A_GENERAL matrix(typeA, A, m, n, lda)
#define B_COLUMNS matrix(typeB, B, n, nrhs, ldb)
#define PIVOTS(count) vector(CUDA_R_64I, ipiv, count)
#define EIGEN computed_in(computeType, syevd(jobz, uplo, A_SQUARE, vector(typeW, W, n)))
#define SINGULAR(count) A_GENERAL, vector(typeS, S, count), unshaped(typeU, U, ldu), unshaped(typeV, V, ldv)

X_PAIR(Xpotrf, computed_in(computeType, potrf(uplo, A_SQUARE)), __HEDDLE_XPOTRF)
ROUTINE(cusolverDnXpotrs, potrs(uplo, A_SQUARE, B_COLUMNS), __HEDDLE_XPOTRS, int *info)
X_PAIR(Xtrtri, trtri(uplo, diag, A_SQUARE), __HEDDLE_XTRTRI)
X_QUERY(Xgetrf, computed_in(computeType, getrf(A_GENERAL, (View){0})), __HEDDLE_XGETRF(const), cudaDataType computeType,
        SIZES)
ROUTINE(cusolverDnXgetrf, computed_in(computeType, getrf(A_GENERAL, PIVOTS(MIN(m, n)))), __HEDDLE_XGETRF(),
        int64_t *ipiv, cudaDataType computeType, BUFFERS, int *info)
ROUTINE(cusolverDnXgetrs, getrs(trans, A_SQUARE, PIVOTS(n), B_COLUMNS), __HEDDLE_XGETRS, int *info)
X_PAIR(Xsytrs, sytrs(uplo, A_SQUARE, PIVOTS(n), B_COLUMNS), __HEDDLE_XSYTRS)
X_PAIR(Xgeqrf, computed_in(computeType, geqrf(A_GENERAL, vector(typeTau, tau, MIN(m, n)))), __HEDDLE_XGEQRF)

#define LARFT                                                                                            \
    computed_in(computeType, larft(direct, storev, matrix(typeV, V, n, k, ldv), vector(typeTau, tau, k), \
                                   square(typeT, factor, k, ldt)))
X_QUERY(Xlarft, LARFT, __HEDDLE_XLARFT, SIZES)
FUNCTION(cusolverDnXlarft, problem_submit(__func__, handle, LARFT, NULL), __HEDDLE_XLARFT, BUFFERS)

X_PAIR(Xsyevd, EIGEN, __HEDDLE_XSYEVD)
X_QUERY(XsyevBatched, problem_batched(EIGEN, batch), __HEDDLE_XSYEVD(const), SIZES, int64_t batch)
ROUTINE(cusolverDnXsyevBatched, problem_batched(EIGEN, batch), __HEDDLE_XSYEVD(), BUFFERS, int *info, int64_t batch)
X_PAIR(Xsyevdx,
       with_range(EIGEN, range, bound_at(vl, typeW, range), bound_at(vu, typeW, range), il, iu,
                  vector(CUDA_R_64I, found, 1)),
       __HEDDLE_XSYEVDX)
X_PAIR(Xgeev,
       computed_in(computeType, geev(jobvl, jobvr, A_SQUARE, vector(typeW, W, n), square(typeVL, VL, n, ldvl),
                                     square(typeVR, VR, n, ldvr))),
       __HEDDLE_XGEEV)

X_PAIR(Xgesvd, computed_in(computeType, gesvd(jobu, jobvt, SINGULAR(MIN(m, n)))), __HEDDLE_XGESVD)
X_PAIR(Xgesvdr, computed_in(computeType, gesvdr(jobu, jobv, p, niters, SINGULAR(k))), __HEDDLE_XGESVDR)

#define GESVDP computed_in(computeType, gesvdj(jobz, econ, SINGULAR(MIN(m, n))))
X_QUERY(Xgesvdp, GESVDP, __HEDDLE_XGESVDP(const), SIZES)
FUNCTION(cusolverDnXgesvdp, problem_submit(__func__, handle, GESVDP, info) ?: no_perturbation(perturbation),
         __HEDDLE_XGESVDP(), BUFFERS, int *info, double *perturbation)
