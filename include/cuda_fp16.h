/* IEEE half precision: __half, __half2 and their functions. */
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__
#include "vector_functions.h"

typedef struct __align__(2) {
    unsigned short x;
} __half_raw;
typedef struct __align__(4) {
    unsigned short x, y;
} __half2_raw;

#ifdef __cplusplus
#include "heddle/minifloat.h"

struct __nv_bfloat16;

#define __HEDDLE_NAMED(before, after) before##half##after
#define __HEDDLE_ONE __half
#define __HEDDLE_TWO __half2
#define __HEDDLE_RAW __half_raw
#define __HEDDLE_RAW2 __half2_raw
#define __HEDDLE_OTHER __nv_bfloat16
#define __HEDDLE_F "f16"
#define __HEDDLE_FTZ ".ftz"
#define __HEDDLE_IS_HALF 1
#define __HEDDLE_HAS_FMA __HEDDLE_SM(53)
#define __HEDDLE_HAS_ALL __HEDDLE_SM(53)
#ifndef __CUDA_NO_HALF_CONVERSIONS__
#define __HEDDLE_WITH_CONVERSIONS
#endif
#ifndef __CUDA_NO_HALF_OPERATORS__
#define __HEDDLE_WITH_OPERATORS
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
#define __HEDDLE_WITH_PAIR_OPERATORS
#endif
#include "heddle/float16/all.h"

#ifndef CUDA_NO_HALF
typedef __half half;
typedef __half2 half2;
typedef __half __nv_half;
typedef __half2 __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
typedef __half nv_half;
typedef __half2 nv_half2;
#endif

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#endif
#endif
