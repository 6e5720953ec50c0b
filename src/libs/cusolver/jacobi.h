/* Jacobi's methods, for small matrices. They return LAPACK's info, and leave the residual and sweeps in `jacobi`. */
#pragma once
#include "libs/cusolver/problem.h"

/* Beyond this many rows or columns LAPACK's direct methods are much faster. They count as one sweep. */
enum { JACOBI_MAX_ORDER = 32 };

/* Replaces a Hermitian matrix by its eigenvectors. The values ascend, if they are sorted. */
int jacobi_eigen(Jacobi *jacobi, char uplo, View a, View values);

/* Fills `u` and `v`, which may have any number of columns. The values descend, if they are sorted. */
int jacobi_singular(Jacobi *jacobi, View a, View values, View u, View v);

static inline Jacobi jacobi_start(const Problem *p)
{
    Jacobi jacobi = p->jacobi;
    jacobi.sweeps = 1;
    jacobi.residual = 0;
    return jacobi;
}

static inline void jacobi_finish(const Problem *p, const Jacobi *jacobi)
{
    if (p->outcome) {
        p->outcome->sweeps = jacobi->sweeps;
        p->outcome->residual = jacobi->residual;
    }
}
