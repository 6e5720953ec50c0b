/* Includes the file __HEDDLE_FOR_EACH_PRECISION once for each precision, in which __HEDDLE_T is the element and
 * __HEDDLE_REAL its real part. The other macros give a routine's name: for double and then for cuComplex,
 *
 *     __HEDDLE_SOLVER(getrf)     cusolverDnDgetrf   cusolverDnCgetrf
 *     __HEDDLE_HERMITIAN(evd)    cusolverDnDsyevd   cusolverDnCheevd
 *     __HEDDLE_UNITARY(mqr)      cusolverDnDormqr   cusolverDnCunmqr
 */
#define __HEDDLE_T __HEDDLE_PRECISION(__HEDDLE_PICK_T, _)
#define __HEDDLE_REAL __HEDDLE_PRECISION(__HEDDLE_PICK_R, _)
#define __HEDDLE_SOLVER(name) __HEDDLE_PRECISION(__HEDDLE_PICK_SOLVER, name)
#define __HEDDLE_HERMITIAN(name) __HEDDLE_PRECISION(__HEDDLE_PICK_HERMITIAN, name)
#define __HEDDLE_UNITARY(name) __HEDDLE_PRECISION(__HEDDLE_PICK_UNITARY, name)

#define __HEDDLE_PICK_T(element, real, named, hermitian, unitary) element
#define __HEDDLE_PICK_R(element, real, named, hermitian, unitary) real
#define __HEDDLE_PICK_SOLVER(element, real, named, hermitian, unitary) named
#define __HEDDLE_PICK_HERMITIAN(element, real, named, hermitian, unitary) hermitian
#define __HEDDLE_PICK_UNITARY(element, real, named, hermitian, unitary) unitary

#define __HEDDLE_PRECISION(pick, x) pick(float, float, cusolverDnS##x, cusolverDnSsy##x, cusolverDnSor##x)
#include __HEDDLE_FOR_EACH_PRECISION
#undef __HEDDLE_PRECISION

#define __HEDDLE_PRECISION(pick, x) pick(double, double, cusolverDnD##x, cusolverDnDsy##x, cusolverDnDor##x)
#include __HEDDLE_FOR_EACH_PRECISION
#undef __HEDDLE_PRECISION

#define __HEDDLE_PRECISION(pick, x) pick(cuComplex, float, cusolverDnC##x, cusolverDnChe##x, cusolverDnCun##x)
#include __HEDDLE_FOR_EACH_PRECISION
#undef __HEDDLE_PRECISION

#define __HEDDLE_PRECISION(pick, x) pick(cuDoubleComplex, double, cusolverDnZ##x, cusolverDnZhe##x, cusolverDnZun##x)
#include __HEDDLE_FOR_EACH_PRECISION
#undef __HEDDLE_PRECISION

#undef __HEDDLE_FOR_EACH_PRECISION
