/* make_float4 and its kin: one for each type in vector_types.h. */
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__
#include "vector_types.h"

#define __HEDDLE_MAKE(name, parameters, ...)                          \
    static __inline__ __host__ __device__ name make_##name parameters \
    {                                                                 \
        name v = {__VA_ARGS__};                                       \
        return v;                                                     \
    }
#define __HEDDLE_MAKE4(name, T) __HEDDLE_MAKE(name, (T x, T y, T z, T w), x, y, z, w)
#define __HEDDLE_MAKE_ALL(name, T)                   \
    __HEDDLE_MAKE(name##1, (T x), x)                 \
    __HEDDLE_MAKE(name##2, (T x, T y), x, y)         \
    __HEDDLE_MAKE(name##3, (T x, T y, T z), x, y, z) \
    __HEDDLE_MAKE4(name##4, T)
#define __HEDDLE_MAKE_ALIGNED(name, T) __HEDDLE_MAKE4(name##4_16a, T) __HEDDLE_MAKE4(name##4_32a, T)

__HEDDLE_VECTOR_FAMILIES(__HEDDLE_MAKE_ALL)
__HEDDLE_WIDE_VECTOR_FAMILIES(__HEDDLE_MAKE_ALIGNED)
#undef __HEDDLE_MAKE
#undef __HEDDLE_MAKE4
#undef __HEDDLE_MAKE_ALL
#undef __HEDDLE_MAKE_ALIGNED

#endif
