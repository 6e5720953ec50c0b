/* Calls BLAS and LAPACK in a precision chosen at run time. Fortran takes every argument by address, so one function
 * serves all routines:
 *
 *     int info = FORTRAN(geqrf, type, INT(m), INT(n), a, INT(lda), tau, WORK, INFO);
 */
#pragma once
#include "libs/common/elements.h"

enum { FORTRAN_MAX_ARGUMENTS = 20 };

/* Arguments beyond those that a routine takes are harmless in the C calling conventions. */
#define FIVE_ADDRESSES const void *, const void *, const void *, const void *, const void *
typedef void FortranRoutine(FIVE_ADDRESSES, FIVE_ADDRESSES, FIVE_ADDRESSES, FIVE_ADDRESSES);

typedef struct {
    FortranRoutine *s, *d, *c, *z;
} Fortran;

/* Each routine's name for real data, by which we know it, and its name for complex data. */
// clang-format off
#define FORTRAN_ROUTINES(X) \
    X(gebrd, gebrd) X(geev, geev) X(gels, gels) X(gemm, gemm) X(gemv, gemv) X(geqrf, geqrf) X(gesdd, gesdd) \
    X(getrf, getrf) X(getrs, getrs) X(larft, larft) X(larnv, larnv) X(laswp, laswp) X(lauum, lauum) X(orgbr, ungbr) \
    X(orgqr, ungqr) X(orgtr, ungtr) X(ormqr, unmqr) X(ormtr, unmtr) X(potrf, potrf) X(potri, potri) X(rot, rot) \
    X(swap, swap) X(syevd, heevd) X(sygst, hegst) X(syr, syr) X(syrk, herk) X(sytrd, hetrd) X(sytrf, sytrf) \
    X(sytri, sytri) X(sytrs, sytrs) X(trmm, trmm) X(trsm, trsm) X(trsv, trsv) X(trtri, trtri)
// clang-format on

#define X(real, complex)                                                 \
    FortranRoutine s##real##_, d##real##_, c##complex##_, z##complex##_; \
    static const Fortran fortran_##real = {s##real##_, d##real##_, c##complex##_, z##complex##_};
FORTRAN_ROUTINES(X)
#undef X

/* Arguments that have no variable of their own. */
#define INT(value) (&(int){(int)(value)})
#define LETTER(value) (&(char){value})
#define SCALAR(type, value) ((Element[]){element_of(type, value)})

/* Each WORK stands for an array and its length, which the routine is first asked for. Real routines get no REAL_WORK.
 * INFO stands for the result. */
extern const char fortran_markers[5];
#define WORK (fortran_markers + 0)
#define REAL_WORK (fortran_markers + 1)
#define INTEGER_WORK (fortran_markers + 2)
#define INFO (fortran_markers + 3)
#define OMITTED (fortran_markers + 4)

/* The info of a routine that got no memory. */
enum { INFO_NO_MEMORY = -1010 };

int fortran_call(const Fortran *forms, cudaDataType type, const void *const *arguments, size_t count);

#define FORTRAN_FORMS(forms, type, ...) \
    fortran_call(forms, type, (const void *[]){__VA_ARGS__}, sizeof((const void *[]){__VA_ARGS__}) / sizeof(void *))
#define FORTRAN(name, type, ...) FORTRAN_FORMS(&fortran_##name, type, __VA_ARGS__)

/* The letter for the conjugate transpose, which some real routines know only as the transpose. */
static inline char adjoint_letter(cudaDataType type) { return element_is_complex(type) ? 'C' : 'T'; }
