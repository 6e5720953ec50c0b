/* The 6-bit floating-point types e2m3 and e3m2. Each value is stored in a byte. */
#ifndef __CUDA_FP6_H__
#define __CUDA_FP6_H__
#define __CUDA_FP6_TYPES_EXIST__
#include "cuda_fp8.h"

typedef unsigned char __nv_fp6_storage_t;
typedef unsigned short __nv_fp6x2_storage_t;
typedef unsigned __nv_fp6x4_storage_t;
typedef enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 } __nv_fp6_interpretation_t;

#ifdef __cplusplus
namespace __heddle
{
typedef minifloat<2, 3, no_specials> e2m3_format;
typedef minifloat<3, 2, no_specials> e3m2_format;

template <class _Real>
__HEDDLE_ANYWHERE unsigned to_fp6(_Real value, __nv_fp6_interpretation_t kind, cudaRoundMode mode)
{
    return kind == __NV_E2M3 ? e2m3_format::encode(value, mode) : e3m2_format::encode(value, mode);
}
template <class _Two>
__HEDDLE_ANYWHERE unsigned to_fp6x2(_Two value, __nv_fp6_interpretation_t kind, cudaRoundMode mode)
{
    return to_fp6(value.x, kind, mode) | to_fp6(value.y, kind, mode) << 8;
}
__HEDDLE_ANYWHERE __half2 from_fp6x2(unsigned codes, __nv_fp6_interpretation_t kind)
{
    return __float22half2_rn(kind == __NV_E2M3 ? codec<e2m3_format, 8>::decode2(codes)
                                               : codec<e3m2_format, 8>::decode2(codes));
}
} // namespace __heddle

__HEDDLE_NARROW_FUNCTIONS(fp6, __nv_fp6_interpretation_t, __nv_fp6_interpretation_t, cudaRoundMode)
__HEDDLE_NARROW_TYPES(fp6, e2m3, __heddle::codec<__heddle::e2m3_format, 8>)
__HEDDLE_NARROW_TYPES(fp6, e3m2, __heddle::codec<__heddle::e3m2_format, 8>)
#endif
#endif
