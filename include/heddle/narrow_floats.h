/* The classes of the 8-, 6- and 4-bit floating-point types, which only store and convert. A _Codec has:
 *
 *   stride            the bits that one value takes up in a vector
 *   encode(value)     the code for a float or a double
 *   encode(x, y)      the codes for two floats
 *   decode(code)      a float
 *   decode2(codes)    a float2 */
#pragma once
#include "../cuda_bf16.h"

namespace __heddle
{
/* The _Codec of a format that saturates, in software. */
template <class _Format, int _Stride> struct codec {
    static const int stride = _Stride;

    template <class _Real> static __HEDDLE_ANYWHERE unsigned encode(_Real value)
    {
        return _Format::encode(value, cudaRoundNearest, true);
    }
    static __HEDDLE_ANYWHERE unsigned encode(float x, float y) { return encode(x) | encode(y) << stride; }
    static __HEDDLE_ANYWHERE float decode(unsigned code) { return _Format::decode(code); }
    static __HEDDLE_ANYWHERE float2 decode2(unsigned codes)
    {
        return make_float2(decode(codes), decode(codes >> stride));
    }
};

template <class _Codec> struct narrow_scalar {
    unsigned char __x;

    narrow_scalar() = default;
    __HEDDLE_ANYWHERE explicit narrow_scalar(float value) : __x((unsigned char)_Codec::encode(value)) {}
    __HEDDLE_ANYWHERE explicit narrow_scalar(double value) : __x((unsigned char)_Codec::encode(value)) {}
    __HEDDLE_ANYWHERE explicit narrow_scalar(__half value) : narrow_scalar(__half2float(value)) {}
    __HEDDLE_ANYWHERE explicit narrow_scalar(__nv_bfloat16 value) : narrow_scalar(__bfloat162float(value)) {}

    __HEDDLE_ANYWHERE explicit operator float() const { return _Codec::decode(__x); }
    __HEDDLE_ANYWHERE explicit operator double() const { return _Codec::decode(__x); }
    __HEDDLE_ANYWHERE explicit operator __half() const { return __float2half(_Codec::decode(__x)); }
    __HEDDLE_ANYWHERE explicit operator __nv_bfloat16() const { return __float2bfloat16(_Codec::decode(__x)); }
    __HEDDLE_ANYWHERE explicit operator bool() const { return _Codec::decode(__x) != 0; }

#define __HEDDLE_TO(Type) \
    __HEDDLE_ANYWHERE explicit operator Type() const { return to_integer<Type>(_Codec::decode(__x), cudaRoundZero); }
#define __HEDDLE_BOTH_WAYS(Type)                                                                   \
    __HEDDLE_ANYWHERE explicit narrow_scalar(Type value) : narrow_scalar(integer_to_odd(value)) {} \
    __HEDDLE_TO(Type)
    __HEDDLE_TO(char)
    __HEDDLE_TO(signed char)
    __HEDDLE_TO(unsigned char)
    __HEDDLE_BOTH_WAYS(short)
    __HEDDLE_BOTH_WAYS(unsigned short)
    __HEDDLE_BOTH_WAYS(int)
    __HEDDLE_BOTH_WAYS(unsigned)
    __HEDDLE_BOTH_WAYS(long)
    __HEDDLE_BOTH_WAYS(unsigned long)
    __HEDDLE_BOTH_WAYS(long long)
    __HEDDLE_BOTH_WAYS(unsigned long long)
#undef __HEDDLE_BOTH_WAYS
#undef __HEDDLE_TO
};

template <class _Codec, class _Storage> struct narrow_pair {
    _Storage __x;

    narrow_pair() = default;
    __HEDDLE_ANYWHERE explicit narrow_pair(float2 value) : __x((_Storage)_Codec::encode(value.x, value.y)) {}
    __HEDDLE_ANYWHERE explicit narrow_pair(double2 value)
        : __x((_Storage)(_Codec::encode(value.x) | _Codec::encode(value.y) << _Codec::stride))
    {
    }
    __HEDDLE_ANYWHERE explicit narrow_pair(__half2 value) : narrow_pair(__half22float2(value)) {}
    __HEDDLE_ANYWHERE explicit narrow_pair(__nv_bfloat162 value) : narrow_pair(__bfloat1622float2(value)) {}

    __HEDDLE_ANYWHERE explicit operator float2() const { return _Codec::decode2(__x); }
    __HEDDLE_ANYWHERE explicit operator __half2() const { return __float22half2_rn(_Codec::decode2(__x)); }
    __HEDDLE_ANYWHERE explicit operator __nv_bfloat162() const { return __float22bfloat162_rn(_Codec::decode2(__x)); }
};

template <class _Codec, class _Storage> struct narrow_quad {
    _Storage __x;

    narrow_quad() = default;
    __HEDDLE_ANYWHERE explicit narrow_quad(float4 value)
        : __x(join(make_float2(value.x, value.y), make_float2(value.z, value.w)))
    {
    }
    template <class _Double4, class = typename enable_if<sizeof(_Double4::w) == sizeof(double)>::type>
    __HEDDLE_ANYWHERE explicit narrow_quad(const _Double4 &value)
        : __x(join(make_double2(value.x, value.y), make_double2(value.z, value.w)))
    {
    }
    __HEDDLE_ANYWHERE explicit narrow_quad(__half2 low, __half2 high) : __x(join(low, high)) {}
    __HEDDLE_ANYWHERE explicit narrow_quad(__nv_bfloat162 low, __nv_bfloat162 high) : __x(join(low, high)) {}

    __HEDDLE_ANYWHERE explicit operator float4() const
    {
        float2 low = _Codec::decode2(__x), high = _Codec::decode2(__x >> 2 * _Codec::stride);
        return make_float4(low.x, low.y, high.x, high.y);
    }

private:
    template <class _Two> static __HEDDLE_ANYWHERE _Storage join(_Two low, _Two high)
    {
        typedef narrow_pair<_Codec, unsigned> Pair;
        return (_Storage)(Pair(low).__x | Pair(high).__x << 2 * _Codec::stride);
    }
};

/* The argument of a conversion function as a real number, or two. */
__HEDDLE_ANYWHERE float real(float value) { return value; }
__HEDDLE_ANYWHERE double real(double value) { return value; }
__HEDDLE_ANYWHERE float real(__half_raw value) { return __half2float(value); }
__HEDDLE_ANYWHERE float real(__nv_bfloat16_raw value) { return __bfloat162float(value); }
__HEDDLE_ANYWHERE float2 real(float2 value) { return value; }
__HEDDLE_ANYWHERE double2 real(double2 value) { return value; }
__HEDDLE_ANYWHERE float2 real(__half2_raw value) { return __half22float2(value); }
__HEDDLE_ANYWHERE float2 real(__nv_bfloat162_raw value) { return __bfloat1622float2(value); }
} // namespace __heddle

/* Defines __nv_<size>_<kind> and its vectors of two and of four. */
#define __HEDDLE_NARROW_TYPES(size, kind, ...)                                                      \
    struct __nv_##size##_##kind : __heddle::narrow_scalar<__VA_ARGS__> {                            \
        using narrow_scalar::narrow_scalar;                                                         \
    };                                                                                              \
    struct __nv_##size##x2_##kind : __heddle::narrow_pair<__VA_ARGS__, __nv_##size##x2_storage_t> { \
        using narrow_pair::narrow_pair;                                                             \
    };                                                                                              \
    struct __nv_##size##x4_##kind : __heddle::narrow_quad<__VA_ARGS__, __nv_##size##x4_storage_t> { \
        using narrow_quad::narrow_quad;                                                             \
    };

/* Defines the conversion functions of a size, whose further parameters are of the types First and Second, from
 * __heddle::to_<size>(real, first, second), to_<size>x2(two reals, first, second) and from_<size>x2(codes, kind). */
#define __HEDDLE_NARROWING(name, Source, size, First, Second)                                                       \
    __HEDDLE_ANYWHERE __nv_##size##_storage_t __nv_cvt_##name##_to_##size(Source value, First first, Second second) \
    {                                                                                                               \
        return (__nv_##size##_storage_t)__heddle::to_##size(__heddle::real(value), first, second);                  \
    }
#define __HEDDLE_NARROW_FUNCTIONS(size, Kind, First, Second)                                                  \
    __HEDDLE_NARROWING(double, double, size, First, Second)                                                   \
    __HEDDLE_NARROWING(float, float, size, First, Second)                                                     \
    __HEDDLE_NARROWING(halfraw, __half_raw, size, First, Second)                                              \
    __HEDDLE_NARROWING(bfloat16raw, __nv_bfloat16_raw, size, First, Second)                                   \
    __HEDDLE_NARROWING(double2, double2, size##x2, First, Second)                                             \
    __HEDDLE_NARROWING(float2, float2, size##x2, First, Second)                                               \
    __HEDDLE_NARROWING(halfraw2, __half2_raw, size##x2, First, Second)                                        \
    __HEDDLE_NARROWING(bfloat16raw2, __nv_bfloat162_raw, size##x2, First, Second)                             \
    __HEDDLE_ANYWHERE __half2_raw __nv_cvt_##size##x2_to_halfraw2(__nv_##size##x2_storage_t codes, Kind kind) \
    {                                                                                                         \
        return __heddle::from_##size##x2(codes, kind);                                                        \
    }                                                                                                         \
    __HEDDLE_ANYWHERE __half_raw __nv_cvt_##size##_to_halfraw(__nv_##size##_storage_t code, Kind kind)        \
    {                                                                                                         \
        return __heddle::from_##size##x2(code, kind).x;                                                       \
    }
