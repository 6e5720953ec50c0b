/* Arrays, and the resources that textures and surfaces read. */
#pragma once
#include "handles.h"

#include <stddef.h>

#define cudaArrayDefault 0
#define cudaArrayLayered 1
#define cudaArraySurfaceLoadStore 2
#define cudaArrayCubemap 4
#define cudaArrayTextureGather 8
#define cudaArrayColorAttachment 0x20
#define cudaArraySparse 0x40
#define cudaArrayDeferredMapping 0x80
#define cudaArraySparsePropertiesSingleMipTail 1

enum cudaChannelFormatKind {
    cudaChannelFormatKindSigned = 0,
    cudaChannelFormatKindUnsigned = 1,
    cudaChannelFormatKindFloat = 2,
    cudaChannelFormatKindNone = 3,
    cudaChannelFormatKindNV12 = 4,
    cudaChannelFormatKindUnsignedNormalized8X1 = 5,
    cudaChannelFormatKindUnsignedNormalized8X2 = 6,
    cudaChannelFormatKindUnsignedNormalized8X4 = 7,
    cudaChannelFormatKindUnsignedNormalized16X1 = 8,
    cudaChannelFormatKindUnsignedNormalized16X2 = 9,
    cudaChannelFormatKindUnsignedNormalized16X4 = 10,
    cudaChannelFormatKindSignedNormalized8X1 = 11,
    cudaChannelFormatKindSignedNormalized8X2 = 12,
    cudaChannelFormatKindSignedNormalized8X4 = 13,
    cudaChannelFormatKindSignedNormalized16X1 = 14,
    cudaChannelFormatKindSignedNormalized16X2 = 15,
    cudaChannelFormatKindSignedNormalized16X4 = 16,
    cudaChannelFormatKindUnsignedBlockCompressed1 = 17,
    cudaChannelFormatKindUnsignedBlockCompressed1SRGB = 18,
    cudaChannelFormatKindUnsignedBlockCompressed2 = 19,
    cudaChannelFormatKindUnsignedBlockCompressed2SRGB = 20,
    cudaChannelFormatKindUnsignedBlockCompressed3 = 21,
    cudaChannelFormatKindUnsignedBlockCompressed3SRGB = 22,
    cudaChannelFormatKindUnsignedBlockCompressed4 = 23,
    cudaChannelFormatKindSignedBlockCompressed4 = 24,
    cudaChannelFormatKindUnsignedBlockCompressed5 = 25,
    cudaChannelFormatKindSignedBlockCompressed5 = 26,
    cudaChannelFormatKindUnsignedBlockCompressed6H = 27,
    cudaChannelFormatKindSignedBlockCompressed6H = 28,
    cudaChannelFormatKindUnsignedBlockCompressed7 = 29,
    cudaChannelFormatKindUnsignedBlockCompressed7SRGB = 30,
    cudaChannelFormatKindUnsignedNormalized1010102 = 31
};

/* The kinds that fix their channels: name, number of channels, bits in each, and the driver's name for the format. */
#define __HEDDLE_FIXED_CHANNEL_KINDS(X)                   \
    X(UnsignedNormalized8X1, 1, 8, UNORM_INT8X1)          \
    X(UnsignedNormalized8X2, 2, 8, UNORM_INT8X2)          \
    X(UnsignedNormalized8X4, 4, 8, UNORM_INT8X4)          \
    X(UnsignedNormalized16X1, 1, 16, UNORM_INT16X1)       \
    X(UnsignedNormalized16X2, 2, 16, UNORM_INT16X2)       \
    X(UnsignedNormalized16X4, 4, 16, UNORM_INT16X4)       \
    X(SignedNormalized8X1, 1, 8, SNORM_INT8X1)            \
    X(SignedNormalized8X2, 2, 8, SNORM_INT8X2)            \
    X(SignedNormalized8X4, 4, 8, SNORM_INT8X4)            \
    X(SignedNormalized16X1, 1, 16, SNORM_INT16X1)         \
    X(SignedNormalized16X2, 2, 16, SNORM_INT16X2)         \
    X(SignedNormalized16X4, 4, 16, SNORM_INT16X4)         \
    X(UnsignedBlockCompressed1, 4, 8, BC1_UNORM)          \
    X(UnsignedBlockCompressed1SRGB, 4, 8, BC1_UNORM_SRGB) \
    X(UnsignedBlockCompressed2, 4, 8, BC2_UNORM)          \
    X(UnsignedBlockCompressed2SRGB, 4, 8, BC2_UNORM_SRGB) \
    X(UnsignedBlockCompressed3, 4, 8, BC3_UNORM)          \
    X(UnsignedBlockCompressed3SRGB, 4, 8, BC3_UNORM_SRGB) \
    X(UnsignedBlockCompressed7, 4, 8, BC7_UNORM)          \
    X(UnsignedBlockCompressed7SRGB, 4, 8, BC7_UNORM_SRGB) \
    X(UnsignedBlockCompressed4, 1, 8, BC4_UNORM)          \
    X(SignedBlockCompressed4, 1, 8, BC4_SNORM)            \
    X(UnsignedBlockCompressed5, 2, 8, BC5_UNORM)          \
    X(SignedBlockCompressed5, 2, 8, BC5_SNORM)            \
    X(UnsignedBlockCompressed6H, 3, 16, BC6H_UF16)        \
    X(SignedBlockCompressed6H, 3, 16, BC6H_SF16)          \
    X(NV12, 3, 8, NV12)

/* The bits in each of an element's four channels, and what they mean. */
struct cudaChannelFormatDesc {
    int x, y, z, w;
    enum cudaChannelFormatKind f;
};

struct cudaArraySparseProperties {
    struct {
        unsigned width, height, depth;
    } tileExtent;
    unsigned miptailFirstLevel;
    unsigned long long miptailSize;
    unsigned flags;
    unsigned reserved[4];
};

struct cudaArrayMemoryRequirements {
    size_t size, alignment;
    unsigned reserved[4];
};

enum cudaResourceType {
    cudaResourceTypeArray = 0,
    cudaResourceTypeMipmappedArray = 1,
    cudaResourceTypeLinear = 2,
    cudaResourceTypePitch2D = 3
};

struct cudaResourceDesc {
    enum cudaResourceType resType;
    union {
        struct {
            cudaArray_t array;
        } array;
        struct {
            cudaMipmappedArray_t mipmap;
        } mipmap;
        struct {
            void *devPtr;
            struct cudaChannelFormatDesc desc;
            size_t sizeInBytes;
        } linear;
        struct {
            void *devPtr;
            struct cudaChannelFormatDesc desc;
            size_t width, height, pitchInBytes;
        } pitch2D;
        struct {
            int reserved[32];
        } reserved;
    } res;
    unsigned flags;
};

enum cudaResourceViewFormat {
    cudaResViewFormatNone = 0,
    cudaResViewFormatUnsignedChar1 = 1,
    cudaResViewFormatUnsignedChar2 = 2,
    cudaResViewFormatUnsignedChar4 = 3,
    cudaResViewFormatSignedChar1 = 4,
    cudaResViewFormatSignedChar2 = 5,
    cudaResViewFormatSignedChar4 = 6,
    cudaResViewFormatUnsignedShort1 = 7,
    cudaResViewFormatUnsignedShort2 = 8,
    cudaResViewFormatUnsignedShort4 = 9,
    cudaResViewFormatSignedShort1 = 10,
    cudaResViewFormatSignedShort2 = 11,
    cudaResViewFormatSignedShort4 = 12,
    cudaResViewFormatUnsignedInt1 = 13,
    cudaResViewFormatUnsignedInt2 = 14,
    cudaResViewFormatUnsignedInt4 = 15,
    cudaResViewFormatSignedInt1 = 16,
    cudaResViewFormatSignedInt2 = 17,
    cudaResViewFormatSignedInt4 = 18,
    cudaResViewFormatHalf1 = 19,
    cudaResViewFormatHalf2 = 20,
    cudaResViewFormatHalf4 = 21,
    cudaResViewFormatFloat1 = 22,
    cudaResViewFormatFloat2 = 23,
    cudaResViewFormatFloat4 = 24,
    cudaResViewFormatUnsignedBlockCompressed1 = 25,
    cudaResViewFormatUnsignedBlockCompressed2 = 26,
    cudaResViewFormatUnsignedBlockCompressed3 = 27,
    cudaResViewFormatUnsignedBlockCompressed4 = 28,
    cudaResViewFormatSignedBlockCompressed4 = 29,
    cudaResViewFormatUnsignedBlockCompressed5 = 30,
    cudaResViewFormatSignedBlockCompressed5 = 31,
    cudaResViewFormatUnsignedBlockCompressed6H = 32,
    cudaResViewFormatSignedBlockCompressed6H = 33,
    cudaResViewFormatUnsignedBlockCompressed7 = 34
};

struct cudaResourceViewDesc {
    enum cudaResourceViewFormat format;
    size_t width, height, depth;
    unsigned firstMipmapLevel, lastMipmapLevel, firstLayer, lastLayer;
    unsigned reserved[16];
};
