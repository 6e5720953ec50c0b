/* The upper half of a float: __nv_bfloat16, __nv_bfloat162 and their functions. */
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__
#include "cuda_fp16.h"

typedef struct __align__(2) {
    unsigned short x;
} __nv_bfloat16_raw;
typedef struct __align__(4) {
    unsigned short x, y;
} __nv_bfloat162_raw;

#ifdef __cplusplus
#define __HEDDLE_NAMED(before, after) before##bfloat16##after
#define __HEDDLE_ONE __nv_bfloat16
#define __HEDDLE_TWO __nv_bfloat162
#define __HEDDLE_RAW __nv_bfloat16_raw
#define __HEDDLE_RAW2 __nv_bfloat162_raw
#define __HEDDLE_OTHER __half
#define __HEDDLE_F "bf16"
#define __HEDDLE_FTZ ""
#define __HEDDLE_IS_HALF 0
#define __HEDDLE_HAS_FMA __HEDDLE_SM(80)
#define __HEDDLE_HAS_ALL __HEDDLE_SM(90)
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __HEDDLE_WITH_CONVERSIONS
#endif
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define __HEDDLE_WITH_OPERATORS
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define __HEDDLE_WITH_PAIR_OPERATORS
#endif
#include "heddle/float16/all.h"

#ifndef __CUDA_NO_HALF_CONVERSIONS__
__HEDDLE_ANYWHERE __half::__half(__nv_bfloat16 value) : __half(__float2half(__bfloat162float(value))) {}
#endif
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
__HEDDLE_ANYWHERE __nv_bfloat16::__nv_bfloat16(__half value) : __nv_bfloat16(__float2bfloat16(__half2float(value))) {}
#endif

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#endif
#endif
