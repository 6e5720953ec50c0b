/* The 4-bit floating-point type e2m1. */
#ifndef __CUDA_FP4_H__
#define __CUDA_FP4_H__
#define __CUDA_FP4_TYPES_EXIST__
#include "cuda_fp6.h"

typedef unsigned char __nv_fp4_storage_t;
typedef unsigned char __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp4x4_storage_t;
typedef enum __nv_fp4_interpretation_t { __NV_E2M1 } __nv_fp4_interpretation_t;

#ifdef __cplusplus
namespace __heddle
{
typedef minifloat<2, 1, no_specials> e2m1_format;

template <class _Real> __HEDDLE_ANYWHERE unsigned to_fp4(_Real value, __nv_fp4_interpretation_t, cudaRoundMode mode)
{
    return e2m1_format::encode(value, mode);
}
template <class _Two>
__HEDDLE_ANYWHERE unsigned to_fp4x2(_Two value, __nv_fp4_interpretation_t kind, cudaRoundMode mode)
{
    return to_fp4(value.x, kind, mode) | to_fp4(value.y, kind, mode) << 4;
}
__HEDDLE_ANYWHERE __half2 from_fp4x2(unsigned codes, __nv_fp4_interpretation_t)
{
    return __float22half2_rn(codec<e2m1_format, 4>::decode2(codes));
}
} // namespace __heddle

__HEDDLE_NARROW_FUNCTIONS(fp4, __nv_fp4_interpretation_t, __nv_fp4_interpretation_t, cudaRoundMode)
__HEDDLE_NARROW_TYPES(fp4, e2m1, __heddle::codec<__heddle::e2m1_format, 4>)
#endif
#endif
