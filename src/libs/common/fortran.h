/* Calling BLAS and LAPACK in a precision that is chosen at run time. Fortran passes everything by address, so one call
 * serves all four: FORTRAN(gemv, type, "N", INT(m), ...). */
#pragma once
#include "libs/common/elements.h"

enum { FORTRAN_MAX_ARGUMENTS = 13 };

typedef void FortranRoutine(const void *, const void *, const void *, const void *, const void *, const void *,
                            const void *, const void *, const void *, const void *, const void *, const void *,
                            const void *);

typedef struct {
    FortranRoutine *s, *d, *c, *z;
} Fortran;

/* These declare a routine's forms, and name them as an initialiser. */
#define DECLARE_SDCZ(name) FortranRoutine s##name##_, d##name##_, c##name##_, z##name##_
#define SDCZ(name) {s##name##_, d##name##_, c##name##_, z##name##_}

/* Arguments beyond those that the routine takes are harmless in the C calling conventions. */
static inline void fortran_call(const Fortran *forms, cudaDataType type, const void *const a[FORTRAN_MAX_ARGUMENTS])
{
    FortranRoutine *routine = type == CUDA_R_32F   ? forms->s
                              : type == CUDA_R_64F ? forms->d
                              : type == CUDA_C_32F ? forms->c
                                                   : forms->z;
    routine(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12]);
}

#define FORTRAN(name, type, ...) \
    fortran_call(&(Fortran)SDCZ(name), type, (const void *[FORTRAN_MAX_ARGUMENTS]){__VA_ARGS__})

/* Arguments that have no variable of their own. */
#define INT(value) (&(int){(int)(value)})
#define SCALAR(type, value) ((Element[]){element_of(type, value)})
