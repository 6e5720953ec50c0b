/* Vectors of one to four numbers, and dim3. */
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__
#include "heddle/qualifiers.h"

/* Each family of vectors: its name and the type of an element. */
#define __HEDDLE_VECTOR_FAMILIES(X) \
    X(char, signed char)            \
    X(uchar, unsigned char)         \
    X(short, short)                 \
    X(ushort, unsigned short)       \
    X(int, int)                     \
    X(uint, unsigned int)           \
    X(float, float)                 \
    __HEDDLE_WIDE_VECTOR_FAMILIES(X)

/* Those whose vectors of four also come with a chosen alignment, as double4_16a and double4_32a do. */
#define __HEDDLE_WIDE_VECTOR_FAMILIES(X) \
    X(long, long)                        \
    X(ulong, unsigned long)              \
    X(longlong, long long)               \
    X(ulonglong, unsigned long long)     \
    X(double, double)

#define __HEDDLE_VECTOR(name, alignment, members) \
    typedef struct __align__(alignment) name {    \
        members                                   \
    } name;

/* Vectors of two and four are aligned to their size, up to 16 bytes, so that one instruction can load them. */
#define __HEDDLE_VECTORS(name, T)                       \
    __HEDDLE_VECTOR(name##1, sizeof(T), T x;)           \
    __HEDDLE_VECTOR(name##2, 2 * sizeof(T), T x; T y;)  \
    __HEDDLE_VECTOR(name##3, sizeof(T), T x; T y; T z;) \
    __HEDDLE_VECTOR(name##4, sizeof(T) < 4 ? 4 * sizeof(T) : 16, T x; T y; T z; T w;)
#define __HEDDLE_ALIGNED_VECTORS(name, T)                 \
    __HEDDLE_VECTOR(name##4_16a, 16, T x; T y; T z; T w;) \
    __HEDDLE_VECTOR(name##4_32a, 32, T x; T y; T z; T w;)

__HEDDLE_VECTOR_FAMILIES(__HEDDLE_VECTORS)
__HEDDLE_WIDE_VECTOR_FAMILIES(__HEDDLE_ALIGNED_VECTORS)
#undef __HEDDLE_VECTOR
#undef __HEDDLE_VECTORS
#undef __HEDDLE_ALIGNED_VECTORS

#if defined(__cplusplus) && __cplusplus >= 201103L
#define __HEDDLE_CONSTEXPR constexpr
#else
#define __HEDDLE_CONSTEXPR
#endif

/* The shape of a grid or a block. In C++, a size that is left out is 1. */
typedef struct dim3 {
    unsigned int x, y, z;
#ifdef __cplusplus
    __host__ __device__ __HEDDLE_CONSTEXPR dim3(unsigned int vx = 1, unsigned int vy = 1, unsigned int vz = 1)
        : x(vx), y(vy), z(vz)
    {
    }
    __host__ __device__ __HEDDLE_CONSTEXPR dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
#ifdef __CUDA__
    /* From threadIdx or its kin. As a conversion of theirs, it would tie with the one to uint3 in `dim3 d(blockDim)`.
     */
    template <class _BuiltIn, class = typename _BuiltIn::__coordinates>
    __device__ dim3(const _BuiltIn &v) : x(v.x), y(v.y), z(v.z)
    {
    }
#endif
#if __cplusplus >= 201103L
    __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#else
    __host__ __device__ operator uint3() const
    {
        uint3 v = {x, y, z};
        return v;
    }
#endif
#endif
} dim3;

#endif
