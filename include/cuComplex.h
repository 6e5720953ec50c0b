/* Complex numbers for C, C++ and device code: x is the real part and y the imaginary. */
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_
#include <math.h>

#include "vector_types.h"

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

#define __HEDDLE_COMPLEX_FUNCTION static __inline__ __host__ __device__

/* The functions of one precision, whose names end in f. Division and the modulus scale their operands, so that no
 * square overflows. */
#define __HEDDLE_COMPLEX(Complex, Real, f)                                                                             \
    __HEDDLE_COMPLEX_FUNCTION Complex make_##Complex(Real real, Real imaginary)                                        \
    {                                                                                                                  \
        Complex z = {real, imaginary};                                                                                 \
        return z;                                                                                                      \
    }                                                                                                                  \
    __HEDDLE_COMPLEX_FUNCTION Real cuCreal##f(Complex z) { return z.x; }                                               \
    __HEDDLE_COMPLEX_FUNCTION Real cuCimag##f(Complex z) { return z.y; }                                               \
    __HEDDLE_COMPLEX_FUNCTION Complex cuConj##f(Complex z) { return make_##Complex(z.x, -z.y); }                       \
    __HEDDLE_COMPLEX_FUNCTION Complex cuCadd##f(Complex a, Complex b) { return make_##Complex(a.x + b.x, a.y + b.y); } \
    __HEDDLE_COMPLEX_FUNCTION Complex cuCsub##f(Complex a, Complex b) { return make_##Complex(a.x - b.x, a.y - b.y); } \
    __HEDDLE_COMPLEX_FUNCTION Complex cuCmul##f(Complex a, Complex b)                                                  \
    {                                                                                                                  \
        return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                                           \
    }                                                                                                                  \
    __HEDDLE_COMPLEX_FUNCTION Complex cuCfma##f(Complex a, Complex b, Complex c)                                       \
    {                                                                                                                  \
        return make_##Complex(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x);                               \
    }                                                                                                                  \
    __HEDDLE_COMPLEX_FUNCTION Complex cuCdiv##f(Complex a, Complex b)                                                  \
    {                                                                                                                  \
        Real scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                                                \
        Complex p = make_##Complex(a.x * scale, a.y * scale), q = make_##Complex(b.x * scale, b.y * scale);            \
        Real inverse = 1 / (q.x * q.x + q.y * q.y);                                                                    \
        return make_##Complex((p.x * q.x + p.y * q.y) * inverse, (p.y * q.x - p.x * q.y) * inverse);                   \
    }                                                                                                                  \
    __HEDDLE_COMPLEX_FUNCTION Real cuCabs##f(Complex z)                                                                \
    {                                                                                                                  \
        Real a = fabs##f(z.x), b = fabs##f(z.y), larger = a > b ? a : b, ratio = (a > b ? b : a) / larger;             \
        return ratio == ratio ? larger * sqrt##f(1 + ratio * ratio) : a + b;                                           \
    }
__HEDDLE_COMPLEX(cuFloatComplex, float, f)
__HEDDLE_COMPLEX(cuDoubleComplex, double, )

__HEDDLE_COMPLEX_FUNCTION cuComplex make_cuComplex(float real, float imaginary)
{
    return make_cuFloatComplex(real, imaginary);
}
__HEDDLE_COMPLEX_FUNCTION cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z)
{
    return make_cuDoubleComplex(z.x, z.y);
}
__HEDDLE_COMPLEX_FUNCTION cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z)
{
    return make_cuFloatComplex((float)z.x, (float)z.y);
}

#undef __HEDDLE_COMPLEX
#undef __HEDDLE_COMPLEX_FUNCTION
#endif
