/* The 8-bit floating-point types e4m3 and e5m2, and the scale factors e8m0. */
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__
#include "cuda_bf16.h"

#include <assert.h> /* Programs count on getting it from here. */

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus
#include "heddle/narrow_floats.h"

namespace __heddle
{
typedef minifloat<4, 3, nan_only> e4m3_format;
typedef minifloat<5, 2, infinity_and_nan> e5m2_format;

template <class _Real> __HEDDLE_ANYWHERE unsigned encode_fp8(_Real value, bool saturate, __nv_fp8_interpretation_t kind)
{
    return kind == __NV_E4M3 ? e4m3_format::encode(value, cudaRoundNearest, saturate)
                             : e5m2_format::encode(value, cudaRoundNearest, saturate);
}

template <class _Two>
__HEDDLE_ANYWHERE unsigned to_fp8x2(_Two value, __nv_saturation_t saturate, __nv_fp8_interpretation_t kind)
{
    unsigned short codes = 0;
    if (!__HEDDLE_SM(89) || sizeof value != sizeof(float2) || saturate == __NV_NOSAT)
        return encode_fp8(value.x, saturate, kind) | encode_fp8(value.y, saturate, kind) << 8;
    if (kind == __NV_E4M3)
        __HEDDLE_DEVICE_PTX("cvt.rn.satfinite.e4m3x2.f32 %0, %1, %2;" : "=h"(codes) : "f"((float)value.y),
                            "f"((float)value.x));
    else
        __HEDDLE_DEVICE_PTX("cvt.rn.satfinite.e5m2x2.f32 %0, %1, %2;" : "=h"(codes) : "f"((float)value.y),
                            "f"((float)value.x));
    return codes;
}

template <class _Real>
__HEDDLE_ANYWHERE unsigned to_fp8(_Real value, __nv_saturation_t saturate, __nv_fp8_interpretation_t kind)
{
    if (__HEDDLE_SM(89) && sizeof value == sizeof(float))
        return to_fp8x2(make_float2((float)value, 0), saturate, kind);
    return encode_fp8(value, saturate, kind);
}

__HEDDLE_ANYWHERE __half2 from_fp8x2(unsigned codes, __nv_fp8_interpretation_t kind)
{
    unsigned bits = 0;
    if (!__HEDDLE_SM(89))
        return __float22half2_rn(kind == __NV_E4M3 ? codec<e4m3_format, 8>::decode2(codes)
                                                   : codec<e5m2_format, 8>::decode2(codes));
    if (kind == __NV_E4M3)
        __HEDDLE_DEVICE_PTX("cvt.rn.f16x2.e4m3x2 %0, %1;" : "=r"(bits) : "h"((unsigned short)codes));
    else
        __HEDDLE_DEVICE_PTX("cvt.rn.f16x2.e5m2x2 %0, %1;" : "=r"(bits) : "h"((unsigned short)codes));
    return bit_cast<__half2>(bits);
}

template <__nv_fp8_interpretation_t _Kind, class _Format> struct fp8_codec {
    static const int stride = 8;

    template <class _Real> static __HEDDLE_ANYWHERE unsigned encode(_Real value)
    {
        return to_fp8(value, __NV_SATFINITE, _Kind);
    }
    static __HEDDLE_ANYWHERE unsigned encode(float x, float y)
    {
        return to_fp8x2(make_float2(x, y), __NV_SATFINITE, _Kind);
    }
    static __HEDDLE_ANYWHERE float decode(unsigned code) { return decode2(code).x; }
    static __HEDDLE_ANYWHERE float2 decode2(unsigned codes)
    {
        return __HEDDLE_SM(89) ? __half22float2(from_fp8x2(codes, _Kind)) : codec<_Format, 8>::decode2(codes);
    }
};

/* Powers of two from 2^-127 to 2^127, and NaN. A value's sign is ignored, and it rounds up or down. */
struct e8m0_format {
    template <class _Real> static __HEDDLE_ANYWHERE unsigned encode(_Real value, cudaRoundMode mode, bool saturate)
    {
        typedef ieee<_Real> Wide;
        typedef typename Wide::bits Bits;
        const Bits leading = (Bits)1 << Wide::fraction, least = bit_cast<Bits>((_Real)bit_cast<float>(0x400000));
        Bits magnitude = bit_cast<Bits>(value) << 1 >> 1;
        Bits carry = mode == cudaRoundPosInf || mode == cudaRoundNearest ? leading - 1 : 0;
        int code = magnitude <= least ? 0 : (int)((magnitude + carry) >> Wide::fraction) - Wide::bias + 127;
        return code < 255 ? code : saturate && value == value ? 254 : 255;
    }
    static __HEDDLE_ANYWHERE float decode(unsigned code)
    {
        code &= 255;
        return bit_cast<float>(code == 0 ? 0x400000 : code == 255 ? 0x7fffffff : code << 23);
    }
};

template <class _Real> __HEDDLE_ANYWHERE unsigned to_e8m0(_Real value, __nv_saturation_t saturate, cudaRoundMode mode)
{
    return e8m0_format::encode(value, mode, saturate);
}
template <class _Two> __HEDDLE_ANYWHERE unsigned to_e8m0x2(_Two value, __nv_saturation_t saturate, cudaRoundMode mode)
{
    return to_e8m0(value.x, saturate, mode) | to_e8m0(value.y, saturate, mode) << 8;
}
} // namespace __heddle

__HEDDLE_NARROW_FUNCTIONS(fp8, __nv_fp8_interpretation_t, __nv_saturation_t, __nv_fp8_interpretation_t)
__HEDDLE_NARROW_TYPES(fp8, e4m3, __heddle::fp8_codec<__NV_E4M3, __heddle::e4m3_format>)
__HEDDLE_NARROW_TYPES(fp8, e5m2, __heddle::fp8_codec<__NV_E5M2, __heddle::e5m2_format>)
__HEDDLE_NARROW_TYPES(fp8, e8m0, __heddle::codec<__heddle::e8m0_format, 8>)

#define __HEDDLE_TO_E8M0(name, Source, Storage, kind)                                               \
    __HEDDLE_ANYWHERE Storage __nv_cvt_##name##_to_##kind(Source value, __nv_saturation_t saturate, \
                                                          cudaRoundMode mode)                       \
    {                                                                                               \
        return (Storage)__heddle::to_##kind(__heddle::real(value), saturate, mode);                 \
    }
__HEDDLE_TO_E8M0(double, double, __nv_fp8_storage_t, e8m0)
__HEDDLE_TO_E8M0(float, float, __nv_fp8_storage_t, e8m0)
__HEDDLE_TO_E8M0(bfloat16raw, __nv_bfloat16_raw, __nv_fp8_storage_t, e8m0)
__HEDDLE_TO_E8M0(double2, double2, __nv_fp8x2_storage_t, e8m0x2)
__HEDDLE_TO_E8M0(float2, float2, __nv_fp8x2_storage_t, e8m0x2)
__HEDDLE_TO_E8M0(bfloat162raw, __nv_bfloat162_raw, __nv_fp8x2_storage_t, e8m0x2)
#undef __HEDDLE_TO_E8M0

__HEDDLE_ANYWHERE __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t code)
{
    return __float2bfloat16(__heddle::e8m0_format::decode(code));
}
__HEDDLE_ANYWHERE __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t codes)
{
    return __float22bfloat162_rn(__heddle::codec<__heddle::e8m0_format, 8>::decode2(codes));
}
#endif
#endif
