/* A Scalar as a kernel's parameter. Host and device code share this header. */
#pragma once
#include <library_types.h>

#define WARP 32U

typedef struct {
    const void *pointer; /* In device memory; or NULL, and then the parts hold. */
    cudaDataType type;
    double re, im;
} Factor;

#ifndef __cplusplus
#include "libs/common/call.h"

static inline Factor factor_from(Scalar s) { return (Factor){s.pointer, s.type, creal(s.value), cimag(s.value)}; }
static inline Factor factor_constant(double value) { return (Factor){.re = value}; }

/* What ends the name of a kernel that KERNEL_IN_PRECISIONS made. */
static inline char precision_letter(cudaDataType precision)
{
    return "SDCZ"[(element_real_type(precision) == CUDA_R_64F) + 2 * element_is_complex(precision)];
}
#endif
