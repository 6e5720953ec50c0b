/* cudaCreateChannelDesc<T>(): the format of a texture whose elements are of type T. */
#ifndef __CHANNEL_DESCRIPTOR_H__
#define __CHANNEL_DESCRIPTOR_H__
#include "cuda_runtime_api.h"

#ifdef __cplusplus
extern "C++" {

inline cudaChannelFormatDesc __heddle_channels(int count, int bits, cudaChannelFormatKind kind)
{
    cudaChannelFormatDesc format = {count > 0 ? bits : 0, count > 1 ? bits : 0, count > 2 ? bits : 0,
                                    count > 3 ? bits : 0, kind};
    return format;
}

template <class T> inline cudaChannelFormatDesc cudaCreateChannelDesc()
{
    return __heddle_channels(0, 0, cudaChannelFormatKindNone);
}

#define __HEDDLE_FORMAT(T, count, bits, kind) \
    template <> inline cudaChannelFormatDesc cudaCreateChannelDesc<T>() { return __heddle_channels(count, bits, kind); }
#define __HEDDLE_FORMATS(T, vector, bits, kind)                      \
    __HEDDLE_FORMAT(T, 1, bits, cudaChannelFormatKind##kind)         \
    __HEDDLE_FORMAT(vector##1, 1, bits, cudaChannelFormatKind##kind) \
    __HEDDLE_FORMAT(vector##2, 2, bits, cudaChannelFormatKind##kind) \
    __HEDDLE_FORMAT(vector##4, 4, bits, cudaChannelFormatKind##kind)
__HEDDLE_FORMAT(char, 1, 8, char(-1) < 0 ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned)
__HEDDLE_FORMATS(signed char, char, 8, Signed)
__HEDDLE_FORMATS(unsigned char, uchar, 8, Unsigned)
__HEDDLE_FORMATS(short, short, 16, Signed)
__HEDDLE_FORMATS(unsigned short, ushort, 16, Unsigned)
__HEDDLE_FORMATS(int, int, 32, Signed)
__HEDDLE_FORMATS(unsigned, uint, 32, Unsigned)
__HEDDLE_FORMATS(float, float, 32, Float)
#undef __HEDDLE_FORMAT
#undef __HEDDLE_FORMATS

static inline cudaChannelFormatDesc cudaCreateChannelDescHalf()
{
    return __heddle_channels(1, 16, cudaChannelFormatKindFloat);
}
static inline cudaChannelFormatDesc cudaCreateChannelDescHalf1()
{
    return __heddle_channels(1, 16, cudaChannelFormatKindFloat);
}
static inline cudaChannelFormatDesc cudaCreateChannelDescHalf2()
{
    return __heddle_channels(2, 16, cudaChannelFormatKindFloat);
}
static inline cudaChannelFormatDesc cudaCreateChannelDescHalf4()
{
    return __heddle_channels(4, 16, cudaChannelFormatKindFloat);
}
static inline cudaChannelFormatDesc cudaCreateChannelDescNV12()
{
    return __heddle_channels(3, 8, cudaChannelFormatKindNV12);
}

/* The format of a kind that fixes its channels by itself. */
template <cudaChannelFormatKind kind> inline cudaChannelFormatDesc cudaCreateChannelDesc()
{
    switch (kind) {
#define __HEDDLE_CASE(name, count, bits, driver_format) \
    case cudaChannelFormatKind##name: return __heddle_channels(count, bits, kind);
        __HEDDLE_FIXED_CHANNEL_KINDS(__HEDDLE_CASE)
#undef __HEDDLE_CASE
    case cudaChannelFormatKindUnsignedNormalized1010102: return cudaCreateChannelDesc(10, 10, 10, 2, kind);
    default: return __heddle_channels(0, 0, cudaChannelFormatKindNone);
    }
}
}
#endif
#endif
