/* Reading textures in device code, through an object or through a reference. */
#pragma once
#include "../texture_types.h"
#include "../vector_types.h"
#include "intrinsic.h"
#include "texture_references.h"

namespace __heddle
{
/* What a lookup can return: `count` channels of a type, each of which arrives in a register of type `wide`. */
template <class _Type> struct texel {
};
#define __HEDDLE_TEXEL(Type, Channel, Wide, channels, Normalized) \
    template <> struct texel<Type> {                              \
        typedef Type type;                                        \
        typedef Channel channel;                                  \
        typedef Wide wide;                                        \
        typedef Normalized normalized;                            \
        enum { count = channels };                                \
    };
#define __HEDDLE_TEXELS(Channel, vector, Wide)          \
    __HEDDLE_TEXEL(Channel, Channel, Wide, 1, float)    \
    __HEDDLE_TEXEL(vector##1, Channel, Wide, 1, float1) \
    __HEDDLE_TEXEL(vector##2, Channel, Wide, 2, float2) \
    __HEDDLE_TEXEL(vector##4, Channel, Wide, 4, float4) \
    vector##4 four_of(Channel);
__HEDDLE_TEXEL(char, char, int, 1, float)
char4 four_of(char);
__HEDDLE_TEXELS(signed char, char, int)
__HEDDLE_TEXELS(unsigned char, uchar, unsigned)
__HEDDLE_TEXELS(short, short, int)
__HEDDLE_TEXELS(unsigned short, ushort, unsigned)
__HEDDLE_TEXELS(int, int, int)
__HEDDLE_TEXELS(unsigned, uint, unsigned)
__HEDDLE_TEXELS(float, float, float)
#undef __HEDDLE_TEXELS
#undef __HEDDLE_TEXEL

template <class _Type> __HEDDLE_DEVICE _Type narrow_texel(const typename texel<_Type>::wide (&wide)[4])
{
    typename texel<_Type>::channel channels[texel<_Type>::count];
    for (int i = 0; i < texel<_Type>::count; i++)
        channels[i] = wide[i];
    return bit_cast<_Type>(channels);
}

/* What a reference of this type and mode reads, and gathers. */
template <class _Type, cudaTextureReadMode> struct reading {
    typedef typename texel<_Type>::type type;
    typedef decltype(four_of(typename texel<_Type>::channel())) four;
};
template <class _Type> struct reading<_Type, cudaReadModeNormalizedFloat> {
    typedef typename texel<_Type>::normalized type;
    typedef float4 four;
};

/* clang passes a reference by value as its handle. */
template <class _Reference> __HEDDLE_DEVICE unsigned long long handle_of(_Reference reference)
{
    unsigned long long handle;
    asm("mov.b64 %0, %1;" : "=l"(handle) : "l"(reference));
    return handle;
}
} // namespace __heddle

#define __HEDDLE_LIST(...) __VA_ARGS__

/* Defines __heddle::lookup_NAME for one type of register. In `operands`, %4 is the texture. */
#define __HEDDLE_LOOKUP_OF(Wide, suffix, letter, name, instruction, coordinate, operands, parameters, inputs) \
    __HEDDLE_DEVICE void lookup_##name(Wide(&v)[4], unsigned long long t, __HEDDLE_LIST parameters)           \
    {                                                                                                         \
        asm(instruction ".v4." suffix "." coordinate " {%0, %1, %2, %3}, " operands ";"                       \
            : "=" letter(v[0]), "=" letter(v[1]), "=" letter(v[2]), "=" letter(v[3])                          \
            : "l"(t), __HEDDLE_LIST inputs);                                                                  \
    }
#define __HEDDLE_LOOKUP(...)                              \
    namespace __heddle                                    \
    {                                                     \
    __HEDDLE_LOOKUP_OF(int, "s32", "r", __VA_ARGS__)      \
    __HEDDLE_LOOKUP_OF(unsigned, "u32", "r", __VA_ARGS__) \
    __HEDDLE_LOOKUP_OF(float, "f32", "f", __VA_ARGS__)    \
    }

/* A function for an object, for an object with a pointer to the result, and for a reference. */
#define __HEDDLE_TEXTURE_FORMS(name, shape, member, parameters, arguments)                                            \
    template <class _Type> __HEDDLE_DEVICE _Type name(cudaTextureObject_t t, __HEDDLE_LIST parameters)                \
    {                                                                                                                 \
        typename __heddle::texel<_Type>::wide v[4];                                                                   \
        __heddle::lookup_##name(v, t, __HEDDLE_LIST arguments);                                                       \
        return __heddle::narrow_texel<_Type>(v);                                                                      \
    }                                                                                                                 \
    template <class _Type> __HEDDLE_DEVICE void name(_Type *result, cudaTextureObject_t t, __HEDDLE_LIST parameters)  \
    {                                                                                                                 \
        *result = name<_Type>(t, __HEDDLE_LIST arguments);                                                            \
    }                                                                                                                 \
    template <class _Type, cudaTextureReadMode _Mode,                                                                 \
              class _Result = typename __heddle::reading<_Type, _Mode>::member>                                       \
    __HEDDLE_DEVICE _Result name(__heddle::texture<_Type, cudaTextureType##shape, _Mode> t, __HEDDLE_LIST parameters) \
    {                                                                                                                 \
        return name<_Result>(__heddle::handle_of(t), __HEDDLE_LIST arguments);                                        \
    }

#define __HEDDLE_TEXTURE(name, shape, instruction, coordinate, operands, parameters, arguments, inputs) \
    __HEDDLE_LOOKUP(name, instruction, coordinate, operands, parameters, inputs)                        \
    __HEDDLE_TEXTURE_FORMS(name, shape, type, parameters, arguments)

/* A shape's three functions: plain, with a level of detail, and with gradients. */
#define __HEDDLE_SHAPE(shape, geometry, place, parameters, arguments, inputs, Slope, slopes, slope_inputs)          \
    __HEDDLE_TEXTURE(tex##shape, shape, "tex." geometry, "f32", "[%4, {" place "}]", parameters, arguments, inputs) \
    __HEDDLE_TEXTURE(tex##shape##Lod, shape, "tex.level." geometry, "f32", "[%4, {" place "}], %[level]",           \
                     (__HEDDLE_LIST parameters, float level), (__HEDDLE_LIST arguments, level),                     \
                     (__HEDDLE_LIST inputs, [level] "f"(level)))                                                    \
    __HEDDLE_TEXTURE(tex##shape##Grad, shape, "tex.grad." geometry, "f32", "[%4, {" place "}], " slopes,            \
                     (__HEDDLE_LIST parameters, Slope dx, Slope dy), (__HEDDLE_LIST arguments, dx, dy),             \
                     (__HEDDLE_LIST inputs, __HEDDLE_LIST slope_inputs))
#define __HEDDLE_SHAPE_1(...) __HEDDLE_SHAPE(__VA_ARGS__, float, "{%[a]}, {%[d]}", ([a] "f"(dx), [d] "f"(dy)))
#define __HEDDLE_SHAPE_2(...)                                         \
    __HEDDLE_SHAPE(__VA_ARGS__, float2, "{%[a], %[b]}, {%[d], %[e]}", \
                   ([a] "f"(dx.x), [b] "f"(dx.y), [d] "f"(dy.x), [e] "f"(dy.y)))
#define __HEDDLE_SHAPE_3(...)                                                                 \
    __HEDDLE_SHAPE(__VA_ARGS__, float4, "{%[a], %[b], %[c], %[c]}, {%[d], %[e], %[f], %[f]}", \
                   ([a] "f"(dx.x), [b] "f"(dx.y), [c] "f"(dx.z), [d] "f"(dy.x), [e] "f"(dy.y), [f] "f"(dy.z)))

/* clang-format off */
__HEDDLE_TEXTURE(tex1Dfetch, 1D, "tex.1d", "s32", "[%4, {%5}]", (int x), (x), ("r"(x)))
__HEDDLE_SHAPE_1(1D, "1d", "%5", (float x), (x), ("f"(x)))
__HEDDLE_SHAPE_2(2D, "2d", "%5, %6", (float x, float y), (x, y), ("f"(x), "f"(y)))
__HEDDLE_SHAPE_3(3D, "3d", "%5, %6, %7, %7", (float x, float y, float z), (x, y, z), ("f"(x), "f"(y), "f"(z)))
__HEDDLE_SHAPE_3(Cubemap, "cube", "%5, %6, %7, %7", (float x, float y, float z), (x, y, z), ("f"(x), "f"(y), "f"(z)))
__HEDDLE_SHAPE_1(1DLayered, "a1d", "%5, %6", (float x, int layer), (x, layer), ("r"(layer), "f"(x)))
__HEDDLE_SHAPE_2(2DLayered, "a2d", "%5, %6, %7, %7", (float x, float y, int layer), (x, y, layer),
                 ("r"(layer), "f"(x), "f"(y)))
__HEDDLE_SHAPE_3(CubemapLayered, "acube", "%5, %6, %7, %8", (float x, float y, float z, int layer), (x, y, z, layer),
                 ("r"(layer), "f"(x), "f"(y), "f"(z)))
/* clang-format on */

#define __HEDDLE_GATHER(channel)                                                                           \
    __HEDDLE_LOOKUP(gather_##channel, "tld4." #channel ".2d", "f32", "[%4, {%5, %6}]", (float x, float y), \
                    ("f"(x), "f"(y)))
__HEDDLE_GATHER(r)
__HEDDLE_GATHER(g)
__HEDDLE_GATHER(b)
__HEDDLE_GATHER(a)

namespace __heddle
{
template <class _Wide>
__HEDDLE_DEVICE void lookup_tex2Dgather(_Wide (&v)[4], unsigned long long t, float x, float y, int channel)
{
    switch (channel) {
    case 1: return lookup_gather_g(v, t, x, y);
    case 2: return lookup_gather_b(v, t, x, y);
    case 3: return lookup_gather_a(v, t, x, y);
    default: return lookup_gather_r(v, t, x, y);
    }
}
} // namespace __heddle
__HEDDLE_TEXTURE_FORMS(tex2Dgather, 2D, four, (float x, float y, int channel = 0), (x, y, channel))

#undef __HEDDLE_GATHER
#undef __HEDDLE_SHAPE_3
#undef __HEDDLE_SHAPE_2
#undef __HEDDLE_SHAPE_1
#undef __HEDDLE_SHAPE
#undef __HEDDLE_TEXTURE
#undef __HEDDLE_TEXTURE_FORMS
#undef __HEDDLE_LOOKUP
#undef __HEDDLE_LOOKUP_OF
