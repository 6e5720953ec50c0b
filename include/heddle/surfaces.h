/* Reading and writing surfaces in device code, through an object or through a reference. x counts bytes. */
#pragma once
#include "../surface_types.h"
#include "textures.h"

/* `place` names the coordinates as %[x], %[y] and %[z]. */
#define __HEDDLE_SURFACE_ACCESS(size, format, registers, outputs, inputs, geometry, place, boundary)                   \
    if (_Size == size && _Store)                                                                                       \
        asm volatile("sust.b." geometry format boundary " [%[s], {" place "}], " registers ";" ::__HEDDLE_LIST inputs, \
                     [s] "l"(s), [x] "r"(x), [y] "r"(y), [z] "r"(z)                                                    \
                     : "memory");                                                                                      \
    else if (_Size == size)                                                                                            \
        asm volatile("suld.b." geometry format boundary " " registers ", [%[s], {" place "}];"                         \
                     : __HEDDLE_LIST outputs                                                                           \
                     : [s] "l"(s), [x] "r"(x), [y] "r"(y), [z] "r"(z)                                                  \
                     : "memory");
#define __HEDDLE_SURFACE_SIZES(...)                                                                                  \
    __HEDDLE_SURFACE_ACCESS(1, ".b8", "{%0}", ("=h"(v.half)), ("h"(v.half)), __VA_ARGS__)                            \
    __HEDDLE_SURFACE_ACCESS(2, ".b16", "{%0}", ("=h"(v.half)), ("h"(v.half)), __VA_ARGS__)                           \
    __HEDDLE_SURFACE_ACCESS(4, ".b32", "{%0}", ("=r"(w[0])), ("r"(w[0])), __VA_ARGS__)                               \
    __HEDDLE_SURFACE_ACCESS(8, ".v2.b32", "{%0, %1}", ("=r"(w[0]), "=r"(w[1])), ("r"(w[0]), "r"(w[1])), __VA_ARGS__) \
    __HEDDLE_SURFACE_ACCESS(16, ".v4.b32", "{%0, %1, %2, %3}", ("=r"(w[0]), "=r"(w[1]), "=r"(w[2]), "=r"(w[3])),     \
                            ("r"(w[0]), "r"(w[1]), "r"(w[2]), "r"(w[3])), __VA_ARGS__)

#define __HEDDLE_GEOMETRY(geometry, place)                                                                           \
    template <bool _Store, int _Size>                                                                                \
    __HEDDLE_DEVICE void access_##geometry(surface_bits &v, unsigned long long s, int x, int y, int z, int boundary) \
    {                                                                                                                \
        static_assert(_Size <= 16 && !(_Size & (_Size - 1)), "a surface access has 1, 2, 4, 8 or 16 bytes");         \
        unsigned *w = v.words;                                                                                       \
        if (boundary == cudaBoundaryModeZero) {                                                                      \
            __HEDDLE_SURFACE_SIZES(#geometry, place, ".zero")                                                        \
        } else if (boundary == cudaBoundaryModeClamp) {                                                              \
            __HEDDLE_SURFACE_SIZES(#geometry, place, ".clamp")                                                       \
        } else {                                                                                                     \
            __HEDDLE_SURFACE_SIZES(#geometry, place, ".trap")                                                        \
        }                                                                                                            \
    }

namespace __heddle
{
/* An access moves bits, whatever their type. */
union surface_bits {
    unsigned words[4];
    unsigned short half;
};

__HEDDLE_GEOMETRY(1d, "%[x]")
__HEDDLE_GEOMETRY(2d, "%[x], %[y]")
__HEDDLE_GEOMETRY(3d, "%[x], %[y], %[z], %[z]")
__HEDDLE_GEOMETRY(a1d, "%[z], %[x]")
__HEDDLE_GEOMETRY(a2d, "%[z], %[x], %[y], %[y]")
} // namespace __heddle

#define __HEDDLE_BOUNDARY cudaSurfaceBoundaryMode boundary = cudaBoundaryModeTrap
#define __HEDDLE_SURFACE(shape, geometry, parameters, arguments, place)                                                \
    template <class _Type>                                                                                             \
    __HEDDLE_DEVICE void surf##shape##read(_Type *result, cudaSurfaceObject_t s, __HEDDLE_LIST parameters,             \
                                           __HEDDLE_BOUNDARY)                                                          \
    {                                                                                                                  \
        __heddle::surface_bits v;                                                                                      \
        __heddle::access_##geometry<false, sizeof(_Type)>(v, s, __HEDDLE_LIST place, boundary);                        \
        __builtin_memcpy((void *)result, &v, sizeof(_Type));                                                           \
    }                                                                                                                  \
    template <class _Type, int _Shape>                                                                                 \
    __HEDDLE_DEVICE void surf##shape##read(_Type *result, __heddle::surface<void, _Shape> s, __HEDDLE_LIST parameters, \
                                           __HEDDLE_BOUNDARY)                                                          \
    {                                                                                                                  \
        surf##shape##read(result, __heddle::handle_of(s), __HEDDLE_LIST arguments, boundary);                          \
    }                                                                                                                  \
    template <class _Type, class _Surface>                                                                             \
    __HEDDLE_DEVICE _Type surf##shape##read(_Surface s, __HEDDLE_LIST parameters, __HEDDLE_BOUNDARY)                   \
    {                                                                                                                  \
        _Type result;                                                                                                  \
        surf##shape##read(&result, s, __HEDDLE_LIST arguments, boundary);                                              \
        return result;                                                                                                 \
    }                                                                                                                  \
    template <class _Type>                                                                                             \
    __HEDDLE_DEVICE void surf##shape##write(_Type value, cudaSurfaceObject_t s, __HEDDLE_LIST parameters,              \
                                            __HEDDLE_BOUNDARY)                                                         \
    {                                                                                                                  \
        __heddle::surface_bits v = {};                                                                                 \
        __builtin_memcpy(&v, (const void *)&value, sizeof value);                                                      \
        __heddle::access_##geometry<true, sizeof(_Type)>(v, s, __HEDDLE_LIST place, boundary);                         \
    }                                                                                                                  \
    template <class _Type, int _Shape>                                                                                 \
    __HEDDLE_DEVICE void surf##shape##write(_Type value, __heddle::surface<void, _Shape> s, __HEDDLE_LIST parameters,  \
                                            __HEDDLE_BOUNDARY)                                                         \
    {                                                                                                                  \
        surf##shape##write(value, __heddle::handle_of(s), __HEDDLE_LIST arguments, boundary);                          \
    }

__HEDDLE_SURFACE(1D, 1d, (int x), (x), (x, 0, 0))
__HEDDLE_SURFACE(2D, 2d, (int x, int y), (x, y), (x, y, 0))
__HEDDLE_SURFACE(3D, 3d, (int x, int y, int z), (x, y, z), (x, y, z))
__HEDDLE_SURFACE(1DLayered, a1d, (int x, int layer), (x, layer), (x, 0, layer))
__HEDDLE_SURFACE(2DLayered, a2d, (int x, int y, int layer), (x, y, layer), (x, y, layer))
__HEDDLE_SURFACE(Cubemap, a2d, (int x, int y, int face), (x, y, face), (x, y, face))
__HEDDLE_SURFACE(CubemapLayered, a2d, (int x, int y, int layer_face), (x, y, layer_face), (x, y, layer_face))

#undef __HEDDLE_SURFACE
#undef __HEDDLE_BOUNDARY
#undef __HEDDLE_GEOMETRY
#undef __HEDDLE_SURFACE_SIZES
#undef __HEDDLE_SURFACE_ACCESS
