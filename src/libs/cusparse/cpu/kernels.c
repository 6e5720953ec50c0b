#include "libs/cusparse/cpu/kernels.h"

#include "libs/common/vectorize.h"

#include <math.h>

enum {
    VECTOR_BYTES = 64,
    TILE_BYTES = 4 * VECTOR_BYTES, /* Of a row of the result: they stay in registers. */
    AHEAD = 256,                   /* How many entries ahead a matrix is prefetched. */
    LONG_ROW = 8,
};

#define CONJUGATE(x) _Generic((x), float _Complex: conjf(x), double _Complex: conj(x), default: (x))
#define MAGNITUDE(x) (fabs(creal(x)) + fabs(cimag(x))) /* Good enough to choose a pivot. */
#define KERNEL(...) VECTORIZED(__VA_ARGS__)            /* With the name expanded. */

#define T float
#define NAMED(name) name##_s
#include "libs/cusparse/cpu/kernels.inc"

#define T double
#define NAMED(name) name##_d
#include "libs/cusparse/cpu/kernels.inc"

#define T float _Complex
#define NAMED(name) name##_c
#include "libs/cusparse/cpu/kernels.inc"

#define T double _Complex
#define NAMED(name) name##_z
#include "libs/cusparse/cpu/kernels.inc"

const Arithmetic *arithmetic_of(cudaDataType precision)
{
#define X(P, p, Type, Real, type) [type] = &arithmetic_##p,
    static const Arithmetic *const table[] = {PRECISIONS(X)};
#undef X
    return table[precision];
}
