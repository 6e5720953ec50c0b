/* Calls BLAS and LAPACK in a precision chosen at run time. Fortran takes every argument by address, so one function
 * serves all routines:
 *
 *     int info = LAPACK(geqrf, a.type, SHAPE(a), MATRIX(a), tau.data, WORK, INFO);
 */
#pragma once
#include "libs/cusolver/matrix.h"

/* Each routine's name for real data, by which we know it, and its name for complex data. */
// clang-format off
#define LAPACK_ROUTINES(X) \
    X(gebrd, gebrd) X(geev, geev) X(gemm, gemm) X(geqrf, geqrf) X(gesdd, gesdd) X(getrf, getrf) X(larft, larft) \
    X(larnv, larnv) X(laswp, laswp) X(lauum, lauum) X(orgbr, ungbr) X(orgqr, ungqr) X(orgtr, ungtr) X(ormqr, unmqr) \
    X(ormtr, unmtr) X(potrf, potrf) X(potri, potri) X(syevd, heevd) X(sygst, hegst) X(syr, syr) X(syrk, herk) \
    X(sytrd, hetrd) X(sytrf, sytrf) X(sytri, sytri) X(sytrs, sytrs) X(trmm, trmm) X(trsm, trsm) X(trsv, trsv) \
    X(trtri, trtri)
// clang-format on

#define X(real, complex) LAPACK_##real,
typedef enum { LAPACK_ROUTINES(X) } LapackRoutine;
#undef X

#define INT(x) (&(int){(int)(x)})
#define LETTER(x) (&(char){x})
#define NUMBER(type, x) ((Element[]){element_of(type, x)})
#define SHAPE(m) INT((m).rows), INT((m).columns)
#define MATRIX(m) (m).data, INT(MAX((m).leading, 1))

/* Each WORK stands for an array and its length, which the routine is first asked for. Real routines get no REAL_WORK.
 * INFO stands for the result. */
extern const char lapack_markers[5];
#define WORK (lapack_markers + 0)
#define REAL_WORK (lapack_markers + 1)
#define INTEGER_WORK (lapack_markers + 2)
#define INFO (lapack_markers + 3)
#define OMITTED (lapack_markers + 4)

int lapack_call(LapackRoutine routine, cudaDataType type, const void *const *arguments, size_t count);

#define LAPACK(name, type, ...)                                     \
    lapack_call(LAPACK_##name, type, (const void *[]){__VA_ARGS__}, \
                sizeof((const void *[]){__VA_ARGS__}) / sizeof(void *))

/* The letter for the conjugate transpose, which some real routines know only as the transpose. */
static inline char adjoint_letter(cudaDataType type) { return element_is_complex(type) ? 'C' : 'T'; }
