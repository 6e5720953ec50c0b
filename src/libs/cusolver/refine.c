/* The iterative refinement solvers. On a GPU they factorise in a low precision, for its tensor cores. Here they
 * factorise in the precision of the data, and refine once. */
#include "libs/cusolver/blocked.h"
#include "libs/cusolver/handles.h"

#pragma GCC diagnostic ignored "-Wunused-parameter" /* Work space, and settings for an iteration that is not needed. \
                                                     */

enum { REFINEMENTS = 1, DEFAULT_MAX_ITERATIONS = 50 };

struct cusolverDnIRSParams {
    cusolverPrecType_t main, lowest;
    cusolverIRSRefinement_t refinement;
    int max_iterations;
};

struct cusolverDnIRSInfos {
    int iterations, max_iterations;
};

/* ---- a v = b, by LU if `job` is 'L', and in the least-squares sense by QR if it is 'Q' ---- */

/* Leaves the solution in the first rows of `b`. */
static int substitute(const Problem *p, View factors, void *pivots_or_tau, View b)
{
    int64_t n = factors.columns;
    if (p->job == 'L') {
        blocked_lu_solve('N', factors, pivots_or_tau, b);
        return 0;
    }
    int info = FORTRAN(ormqr, b.type, "L", LETTER(adjoint_letter(b.type)), SHAPE(b), INT(n), MATRIX(factors),
                       pivots_or_tau, MATRIX(b), WORK, INFO);
    blocked_solve('L', 'U', 'N', 'N', view_rows(factors, 0, n), view_rows(b, 0, n));
    return info;
}

static int factorise(const Problem *p, View a, void *pivots_or_tau)
{
    if (p->job == 'L')
        return blocked_lu(a, pivots_or_tau);
    int info = FORTRAN(geqrf, a.type, SHAPE(a), MATRIX(a), pivots_or_tau, WORK, INFO);
    for (int i = 0; !info && i < a.columns; i++)
        info = view_get(a, i, i) == 0 ? i + 1 : 0;
    return info;
}

static int solve_refined(const Problem *p, Scratch *scratch)
{
    View factors = scratch_copy(scratch, p->a), first = scratch_copy(scratch, p->b), rest = scratch_copy(scratch, p->b);
    void *pivots_or_tau = p->pivots.data ?: scratch_array(scratch, p->a.type, p->a.columns);
    if (scratch->failed)
        return INFO_NO_MEMORY;
    int info = factorise(p, factors, pivots_or_tau) ?: substitute(p, factors, pivots_or_tau, first);
    if (info)
        return info;
    blocked_multiply(-1, 'N', p->a, 'N', view_rows(first, 0, p->v.rows), 1, rest);
    info = substitute(p, factors, pivots_or_tau, rest);
    for (int64_t j = 0; j < p->v.columns; j++) {
        for (int64_t i = 0; i < p->v.rows; i++)
            view_set(p->v, i, j, view_get(first, i, j) + view_get(rest, i, j));
    }
    return info;
}

static Problem refined(char job, cudaDataType type, int m, int n, int nrhs, void *a, int lda, int *pivots, void *b,
                       int ldb, void *x, int ldx)
{
    return (Problem){
        .solve = solve_refined,
        .fault = m < n ? "gels takes only m >= n" : NULL,
        .job = job,
        .a = accessed(READ, matrix(type, a, m, n, lda)),
        .b = accessed(READ, matrix(type, b, m, nrhs, ldb)),
        .v = accessed(WRITTEN, matrix(type, x, n, nrhs, ldx)),
        .pivots = accessed(pivots ? WRITTEN : UNUSED, vector(CUDA_R_32I, pivots, n)),
    };
}

static cusolverStatus_t submit(const char *name, cusolverDnHandle_t handle, Problem problem, int *iterations, int *info)
{
    cusolverStatus_t status = problem_submit(name, handle, problem, info);
    if (status == CUSOLVER_STATUS_SUCCESS && iterations)
        *iterations = REFINEMENTS;
    return status;
}

#define QUERY(problem) problem_query(__func__, handle, problem, bytes, &(size_t){0})

/* ---- Named for the precision of the data, and the lowest to use ---- */

#define GESV(type) refined('L', type, n, n, nrhs, A, lda, ipiv, B, ldb, X, ldx)
#define GELS(type) refined('Q', type, m, n, nrhs, A, lda, NULL, B, ldb, X, ldx)
#define DEFINE(P, T, type)                                                                                  \
    cusolverStatus_t cusolverDn##P##gesv_bufferSize(__HEDDLE_SOLVER_GESV(T), size_t *bytes)                 \
    {                                                                                                       \
        return QUERY(GESV(type));                                                                           \
    }                                                                                                       \
    cusolverStatus_t cusolverDn##P##gels_bufferSize(__HEDDLE_SOLVER_GELS(T), size_t *bytes)                 \
    {                                                                                                       \
        return QUERY(GELS(type));                                                                           \
    }                                                                                                       \
    cusolverStatus_t cusolverDn##P##gesv(__HEDDLE_SOLVER_GESV(T), size_t bytes, int *iterations, int *info) \
    {                                                                                                       \
        return submit(__func__, handle, GESV(type), iterations, info);                                      \
    }                                                                                                       \
    cusolverStatus_t cusolverDn##P##gels(__HEDDLE_SOLVER_GELS(T), size_t bytes, int *iterations, int *info) \
    {                                                                                                       \
        return submit(__func__, handle, GELS(type), iterations, info);                                      \
    }
__HEDDLE_SOLVER_MIXED_PRECISIONS(DEFINE)

/* ---- With the precisions in an object ---- */

static cusolverStatus_t find_type(cusolverDnIRSParams_t params, cudaDataType *type)
{
    if (!params)
        return CUSOLVER_STATUS_IRS_PARAMS_NOT_INITIALIZED;
    switch (params->main) {
    case CUSOLVER_R_32F: *type = CUDA_R_32F; break;
    case CUSOLVER_R_64F: *type = CUDA_R_64F; break;
    case CUSOLVER_C_32F: *type = CUDA_C_32F; break;
    case CUSOLVER_C_64F: *type = CUDA_C_64F; break;
    default: return CUSOLVER_STATUS_IRS_PARAMS_INVALID_PREC;
    }
    cusolverPrecType_t last = element_is_complex(*type) ? CUSOLVER_C_AP : CUSOLVER_R_AP;
    if (params->lowest < params->main || params->lowest > last)
        return CUSOLVER_STATUS_IRS_PARAMS_INVALID_PREC;
    bool named =
        params->refinement > CUSOLVER_IRS_REFINE_NOT_SET && params->refinement <= CUSOLVER_IRS_REFINE_GMRES_NOPCOND;
    return named ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_IRS_PARAMS_INVALID_REFINE;
}

cusolverStatus_t cusolverDnIRSXgels_bufferSize(cusolverDnHandle_t handle, cusolverDnIRSParams_t params, int m, int n,
                                               int nrhs, size_t *bytes)
{
    cudaDataType type;
    int leading = MAX(m, 1);
    return find_type(params, &type)
               ?: QUERY(refined('Q', type, m, n, nrhs, NULL, leading, NULL, NULL, leading, NULL, leading));
}

cusolverStatus_t cusolverDnIRSXgesv_bufferSize(cusolverDnHandle_t handle, cusolverDnIRSParams_t params, int n, int nrhs,
                                               size_t *bytes)
{
    return cusolverDnIRSXgels_bufferSize(handle, params, n, n, nrhs, bytes);
}

static cusolverStatus_t note_outcome(cusolverDnIRSParams_t params, cusolverDnIRSInfos_t infos)
{
    *infos = (struct cusolverDnIRSInfos){REFINEMENTS, params->max_iterations};
    return CUSOLVER_STATUS_SUCCESS;
}

#define SUBMIT_WITH_OBJECTS(problem) \
    (!infos ? CUSOLVER_STATUS_IRS_INFOS_NOT_INITIALIZED : find_type(params, &type) ?: submit(__func__, handle, problem, iterations, info) ?: note_outcome(params, infos))

cusolverStatus_t cusolverDnIRSXgesv(cusolverDnHandle_t handle, cusolverDnIRSParams_t params, cusolverDnIRSInfos_t infos,
                                    int n, int nrhs, void *A, int lda, void *B, int ldb, void *X, int ldx, void *work,
                                    size_t bytes, int *iterations, int *info)
{
    cudaDataType type;
    int *ipiv = NULL;
    return SUBMIT_WITH_OBJECTS(GESV(type));
}

cusolverStatus_t cusolverDnIRSXgels(cusolverDnHandle_t handle, cusolverDnIRSParams_t params, cusolverDnIRSInfos_t infos,
                                    int m, int n, int nrhs, void *A, int lda, void *B, int ldb, void *X, int ldx,
                                    void *work, size_t bytes, int *iterations, int *info)
{
    cudaDataType type;
    return SUBMIT_WITH_OBJECTS(GELS(type));
}

cusolverStatus_t cusolverDnIRSParamsCreate(cusolverDnIRSParams_t *params)
{
    return object_create(params, &(struct cusolverDnIRSParams){.max_iterations = DEFAULT_MAX_ITERATIONS},
                         sizeof **params);
}

cusolverStatus_t cusolverDnIRSInfosCreate(cusolverDnIRSInfos_t *infos)
{
    return object_create(infos, &(struct cusolverDnIRSInfos){0}, sizeof **infos);
}

cusolverStatus_t cusolverDnIRSParamsDestroy(cusolverDnIRSParams_t params)
{
    return object_destroy(params, CUSOLVER_STATUS_IRS_PARAMS_NOT_INITIALIZED);
}

cusolverStatus_t cusolverDnIRSInfosDestroy(cusolverDnIRSInfos_t infos)
{
    return object_destroy(infos, CUSOLVER_STATUS_IRS_INFOS_NOT_INITIALIZED);
}

#define PARAMS(Name, valid, assignment, ...)                                            \
    cusolverStatus_t cusolverDnIRSParams##Name(cusolverDnIRSParams_t p, ##__VA_ARGS__)  \
    {                                                                                   \
        return STORE(p, CUSOLVER_STATUS_IRS_PARAMS_NOT_INITIALIZED, valid, assignment); \
    }
PARAMS(SetRefinementSolver, true, p->refinement = solver, cusolverIRSRefinement_t solver)
PARAMS(SetSolverMainPrecision, true, p->main = data, cusolverPrecType_t data)
PARAMS(SetSolverLowestPrecision, true, p->lowest = lowest, cusolverPrecType_t lowest)
PARAMS(SetSolverPrecisions, true, (p->main = data, p->lowest = lowest), cusolverPrecType_t data,
       cusolverPrecType_t lowest)
PARAMS(SetMaxIters, true, p->max_iterations = count, int count)
PARAMS(GetMaxIters, count, *count = p->max_iterations, int *count)
PARAMS(SetMaxItersInner, true, (void)0, int count)
PARAMS(SetTol, true, (void)0, double tolerance)
PARAMS(SetTolInner, true, (void)0, double tolerance)
PARAMS(EnableFallback, true, (void)0)
PARAMS(DisableFallback, true, (void)0)

#define INFOS(Name, field)                                                                            \
    cusolverStatus_t cusolverDnIRSInfosGet##Name(cusolverDnIRSInfos_t infos, int *count)              \
    {                                                                                                 \
        return STORE(infos, CUSOLVER_STATUS_IRS_INFOS_NOT_INITIALIZED, count, *count = infos->field); \
    }
INFOS(Niters, iterations)
INFOS(OuterNiters, iterations)
INFOS(MaxIters, max_iterations)
