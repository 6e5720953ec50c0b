/* One call of cuSOLVER, described apart from its precision and its integer width.
 *
 * A function of routines.h makes the description from the call's arguments. The description alone then says how to
 * check them, what memory the call touches, and how to find each member of a batch. */
#pragma once
#include "libs/cusolver/view.h"

#include <cusolverDn.h>

struct cusolverDnContext {
    CUstream stream;
    cusolverDeterministicMode_t determinism;
    cusolverMathMode_t math;
    cudaEmulationStrategy_t emulation;
};

/* What both syevjInfo_t and gesvdjInfo_t hold. */
typedef struct {
    double tolerance, residual; /* A tolerance of 0 stands for the precision's own. */
    int max_sweeps, sweeps;
    bool sorts, after_batch;
} Jacobi;

struct syevjInfo {
    Jacobi jacobi;
};

struct gesvdjInfo {
    Jacobi jacobi;
};

extern const Jacobi jacobi_defaults;

typedef struct Problem Problem;

struct Problem {
    /* Solves one member of the batch, on a worker, and returns its info. */
    int (*solve)(const Problem *p, Scratch *scratch);
    const char *fault; /* Why the arguments are wrong, if the routine has a reason of its own. */
    union {
        struct {
            View a, b, tau, row_tau, u, v; /* In the problem's precision. */
            View values, off_diagonal;     /* In its real part. */
            View spectrum, pivots;
        };
        View operands[10];
    };
    union {
        struct {
            char uplo, op, side, diagonal, job, range, direction, storage; /* LAPACK's letters, or BAD_LETTER. */
        };
        char letters[8];
    };
    int64_t first, last, increment; /* Of the rows to swap, or the eigenvalues to find. */
    double low, high;
    int64_t oversampling, iterations;
    int pencil; /* A cusolverEigType_t. */
    bool v_is_adjoint, by_jacobi;
    Jacobi jacobi;

    bool batched, one_info;
    int64_t batch, member;

    /* Results in host memory, which the call waits for. */
    View found;
    Jacobi *outcome;
    double *residuals;
};

enum { BAD_LETTER = '?' };

static inline char letter_among(const char *letters, unsigned value)
{
    return value < __builtin_strlen(letters) ? letters[value] : BAD_LETTER;
}

static inline char uplo_letter(cublasFillMode_t uplo) { return letter_among("LU", uplo); }
static inline char side_letter(cublasSideMode_t side) { return letter_among("LR", side); }
static inline char op_letter(cublasOperation_t op) { return letter_among("NTC", op); }
static inline char job_letter(cusolverEigMode_t job) { return letter_among("NV", job); }

static inline View accessed(Access access, View m)
{
    m.access = access;
    return m;
}

/* The problem for each of `count` members. Those of its operands that have no stride follow one another. */
Problem problem_batched(Problem problem, int64_t count);

/* Logs the reason under HEDDLE_LOG=api. */
cusolverStatus_t problem_refuse(const char *name, cusolverStatus_t status, const char *reason);

/* Checks all but the addresses, which a query for the size of the work space need not give. */
cusolverStatus_t problem_check(const char *name, cusolverDnHandle_t handle, const Problem *problem);

/* Checks the problem, and solves it in stream order. `info` is in device memory, and may be NULL. */
cusolverStatus_t problem_submit(const char *name, cusolverDnHandle_t handle, Problem problem, int *info);

/* Routines allocate what they need, but programs expect to be asked for some work space. */
enum { WORK_ELEMENTS = 1, WORK_BYTES = 16 };

/* Checks the problem, and answers a query in bytes. */
cusolverStatus_t problem_query(const char *name, cusolverDnHandle_t handle, Problem problem, size_t *on_device,
                               size_t *on_host);
