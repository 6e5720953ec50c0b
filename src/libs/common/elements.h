/* The types of the libraries' data: the four precisions of BLAS, and conversions among cudaDataTypes. */
#pragma once
#include "base/base.h"

#include <complex.h>
#include <library_types.h>

/* The letter in CUDA's names, that in BLAS's, the C type, its real part, and the cudaDataType. More may be passed
 * through: PRECISIONS(X, axpy) gives X(S, s, float, float, CUDA_R_32F, axpy) and so on. */
#define REAL_PRECISIONS(X, ...)                      \
    X(S, s, float, float, CUDA_R_32F, ##__VA_ARGS__) \
    X(D, d, double, double, CUDA_R_64F, ##__VA_ARGS__)
#define COMPLEX_PRECISIONS(X, ...)                       \
    X(C, c, cuComplex, float, CUDA_C_32F, ##__VA_ARGS__) \
    X(Z, z, cuDoubleComplex, double, CUDA_C_64F, ##__VA_ARGS__)
#define PRECISIONS(X, ...) REAL_PRECISIONS(X, ##__VA_ARGS__) COMPLEX_PRECISIONS(X, ##__VA_ARGS__)

#ifndef CMPLX /* Older glibc defines it only for gcc. */
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#endif

/* Holds a value of any type exactly. */
typedef double _Complex Number;

/* Bytes; 0 for a value that is no cudaDataType, and for the types that we lack (under 8 bits, 64-bit integers). */
size_t element_size(cudaDataType type);
bool element_is_complex(cudaDataType type);
bool element_is_integer(cudaDataType type);
static inline bool element_is_fp8(cudaDataType type) { return type == CUDA_R_8F_E4M3 || type == CUDA_R_8F_E5M2; }
static inline bool element_is_half(cudaDataType type) { return type == CUDA_R_16F || type == CUDA_R_16BF; }

/* The type of one part of a complex type; a real type itself. */
cudaDataType element_real_type(cudaDataType type);

/* The narrowest of the four precisions that holds every value of `type`. */
cudaDataType element_precision(cudaDataType type);

/* Stores round to nearest. Integers and 8-bit floats saturate, and a real type drops the imaginary part. */
Number element_load(const void *element, cudaDataType type);
void element_store(void *element, cudaDataType type, Number value);

static inline void *element_at(const void *base, cudaDataType type, int64_t index)
{
    return (char *)base + index * (int64_t)element_size(type);
}

/* Converts adjacent elements. It is vector code between one type and another if either is a precision, and both are
 * real or both complex. */
void elements_convert(void *to, cudaDataType to_type, const void *from, cudaDataType from_type, size_t count);

/* Room for one element of any type, as BLAS takes its scalars. */
typedef struct {
    _Alignas(16) char bytes[16];
} Element;

static inline Element element_of(cudaDataType type, Number value)
{
    Element element = {{0}};
    element_store(&element, type, value);
    return element;
}
