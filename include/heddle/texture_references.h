/* Texture and surface references, which CUDA 12 dropped. A reference's settings take effect when it is bound. */
#pragma once
#include "../channel_descriptor.h"
#include "../surface_types.h"
#include "../texture_types.h"

struct textureReference {
    int normalized;
    enum cudaTextureFilterMode filterMode;
    enum cudaTextureAddressMode addressMode[3];
    struct cudaChannelFormatDesc channelDesc;
    int sRGB;
    unsigned maxAnisotropy;
    enum cudaTextureFilterMode mipmapFilterMode;
    float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
    int disableTrilinearOptimization;
    enum cudaTextureReadMode __heddle_read_mode;
    int __cudaReserved[13];
};

struct surfaceReference {
    struct cudaChannelFormatDesc channelDesc;
};

#ifdef __cplusplus
extern "C" {
#endif
cudaError_t cudaBindTexture(size_t *offset, const struct textureReference *reference, const void *memory,
                            const struct cudaChannelFormatDesc *format, size_t size __dv(~0u));
cudaError_t cudaBindTexture2D(size_t *offset, const struct textureReference *reference, const void *memory,
                              const struct cudaChannelFormatDesc *format, size_t width, size_t height, size_t pitch);
cudaError_t cudaBindTextureToArray(const struct textureReference *reference, cudaArray_const_t array,
                                   const struct cudaChannelFormatDesc *format);
cudaError_t cudaBindTextureToMipmappedArray(const struct textureReference *reference, cudaMipmappedArray_const_t array,
                                            const struct cudaChannelFormatDesc *format);
cudaError_t cudaUnbindTexture(const struct textureReference *reference);
cudaError_t cudaGetTextureReference(const struct textureReference **reference, const void *symbol);
cudaError_t cudaBindSurfaceToArray(const struct surfaceReference *reference, cudaArray_const_t array,
                                   const struct cudaChannelFormatDesc *format);
cudaError_t cudaGetSurfaceReference(const struct surfaceReference **reference, const void *symbol);
#ifdef __cplusplus
}

extern "C++" {
#ifdef __CUDA__
#define __HEDDLE_BUILTIN(kind) __attribute__((device_builtin_##kind##_type))
#else
#define __HEDDLE_BUILTIN(kind)
#endif

/* Newer programs use these two words for their own ends, so the templates lie in our namespace. The compiler driver
 * qualifies the names where they are meant. */
namespace __heddle
{
template <class _Type, int _Shape = cudaTextureType1D, cudaTextureReadMode _Mode = cudaReadModeElementType>
struct __HEDDLE_BUILTIN(texture) texture : textureReference {
    texture(int normalize = 0, cudaTextureFilterMode filter = cudaFilterModePoint,
            cudaTextureAddressMode addressing = cudaAddressModeClamp,
            cudaChannelFormatDesc format = cudaCreateChannelDesc<_Type>())
        : textureReference()
    {
        normalized = normalize;
        filterMode = filter;
        addressMode[0] = addressMode[1] = addressMode[2] = addressing;
        channelDesc = format;
        __heddle_read_mode = _Mode;
    }
};

template <class _Type, int _Shape = cudaSurfaceType1D> struct __HEDDLE_BUILTIN(surface) surface : surfaceReference {
    surface(cudaChannelFormatDesc format = cudaCreateChannelDesc<_Type>()) { channelDesc = format; }
};
} // namespace __heddle
#undef __HEDDLE_BUILTIN

/* The same functions for the reference itself. Without a format they take the reference's, or the array's. */
inline cudaError_t cudaBindTexture(size_t *offset, const textureReference &reference, const void *memory,
                                   const cudaChannelFormatDesc &format, size_t size = ~0u)
{
    return cudaBindTexture(offset, &reference, memory, &format, size);
}
inline cudaError_t cudaBindTexture(size_t *offset, const textureReference &reference, const void *memory,
                                   size_t size = ~0u)
{
    return cudaBindTexture(offset, &reference, memory, &reference.channelDesc, size);
}
inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &reference, const void *memory,
                                     const cudaChannelFormatDesc &format, size_t width, size_t height, size_t pitch)
{
    return cudaBindTexture2D(offset, &reference, memory, &format, width, height, pitch);
}
inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &reference, const void *memory,
                                     size_t width, size_t height, size_t pitch)
{
    return cudaBindTexture2D(offset, &reference, memory, &reference.channelDesc, width, height, pitch);
}
#define __HEDDLE_BIND_ARRAY(name, Reference, Array)                                                       \
    inline cudaError_t name(const Reference &reference, Array array, const cudaChannelFormatDesc &format) \
    {                                                                                                     \
        return name(&reference, array, &format);                                                          \
    }                                                                                                     \
    inline cudaError_t name(const Reference &reference, Array array)                                      \
    {                                                                                                     \
        return name(&reference, array, &reference.channelDesc);                                           \
    }
__HEDDLE_BIND_ARRAY(cudaBindTextureToArray, textureReference, cudaArray_const_t)
__HEDDLE_BIND_ARRAY(cudaBindTextureToMipmappedArray, textureReference, cudaMipmappedArray_const_t)
__HEDDLE_BIND_ARRAY(cudaBindSurfaceToArray, surfaceReference, cudaArray_const_t)
#undef __HEDDLE_BIND_ARRAY
inline cudaError_t cudaUnbindTexture(const textureReference &reference) { return cudaUnbindTexture(&reference); }
}
#endif
