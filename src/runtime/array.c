/* Arrays and mipmapped arrays. Their handles and flags are the driver's. */
#include "runtime/array.h"

static const struct Format {
    enum cudaChannelFormatKind kind;
    unsigned channels; /* 0 allows one, two or four. */
    int bits;
    CUarray_format element;
} formats[] = {
#define FORMAT(kind, channels, bits, element) {cudaChannelFormatKind##kind, channels, bits, CU_AD_FORMAT_##element},
    // clang-format off
    FORMAT(Unsigned, 0, 8, UNSIGNED_INT8)
    FORMAT(Unsigned, 0, 16, UNSIGNED_INT16)
    FORMAT(Unsigned, 0, 32, UNSIGNED_INT32)
    FORMAT(Signed, 0, 8, SIGNED_INT8)
    FORMAT(Signed, 0, 16, SIGNED_INT16)
    FORMAT(Signed, 0, 32, SIGNED_INT32)
    FORMAT(Float, 0, 16, HALF)
    FORMAT(Float, 0, 32, FLOAT)
    FORMAT(UnsignedNormalized1010102, 4, 10, UNORM_INT_101010_2)
    __HEDDLE_FIXED_CHANNEL_KINDS(FORMAT)
// clang-format on
#undef FORMAT
};

static struct cudaChannelFormatDesc spell(const struct Format *format, unsigned channels)
{
    int bits = format->bits, alpha = format->kind == cudaChannelFormatKindUnsignedNormalized1010102 ? 2 : bits;
    return (struct cudaChannelFormatDesc){bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0,
                                          channels > 3 ? alpha : 0, format->kind};
}

Result format_to_driver(const struct cudaChannelFormatDesc *format, CUarray_format *element, unsigned *channels)
{
    TRY(require(format));
    *channels = 1 + !!format->y + !!format->z + !!format->w;
    for (const struct Format *row = formats; row < formats + COUNT_OF(formats); row++) {
        struct cudaChannelFormatDesc known = spell(row, *channels);
        bool allowed = row->channels ? row->channels == *channels : *channels != 3;
        if (allowed && known.f == format->f && known.x == format->x && known.y == format->y && known.z == format->z &&
            known.w == format->w) {
            *element = row->element;
            return cudaSuccess;
        }
    }
    return cudaErrorInvalidChannelDescriptor;
}

Result format_from_driver(CUarray_format element, unsigned channels, struct cudaChannelFormatDesc *format)
{
    for (const struct Format *row = formats; row < formats + COUNT_OF(formats); row++) {
        if (row->element == element) {
            *format = spell(row, row->channels ? row->channels : channels);
            return cudaSuccess;
        }
    }
    return cudaErrorInvalidChannelDescriptor;
}

Result array_describe(const struct cudaChannelFormatDesc *format, struct cudaExtent extent, unsigned flags,
                      CUDA_ARRAY3D_DESCRIPTOR *descriptor)
{
    *descriptor = (CUDA_ARRAY3D_DESCRIPTOR){
        .Width = extent.width, .Height = extent.height, .Depth = extent.depth, .Flags = flags};
    return format_to_driver(format, &descriptor->Format, &descriptor->NumChannels);
}

Result array_info(cudaArray_const_t array, struct cudaChannelFormatDesc *format, struct cudaExtent *extent,
                  unsigned *flags)
{
    CUDA_ARRAY3D_DESCRIPTOR descriptor;
    TRY(cuArray3DGetDescriptor(&descriptor, (CUarray)array));
    if (extent)
        *extent = (struct cudaExtent){descriptor.Width, descriptor.Height, descriptor.Depth};
    if (flags)
        *flags = descriptor.Flags;
    return format ? format_from_driver(descriptor.Format, descriptor.NumChannels, format) : cudaSuccess;
}

Result array_sizes(cudaArray_const_t array, size_t *element, size_t *row)
{
    struct cudaChannelFormatDesc format;
    struct cudaExtent extent;
    TRY(array_info(array, &format, &extent, NULL));
    if (format.f >= cudaChannelFormatKindUnsignedBlockCompressed1 &&
        format.f <= cudaChannelFormatKindUnsignedBlockCompressed7SRGB)
        return cudaErrorNotSupported; /* Their elements have no size of their own. */
    *element = (size_t)(format.x + format.y + format.z + format.w) / 8;
    *row = *element * extent.width;
    return cudaSuccess;
}

static Result allocate_array(cudaArray_t *array, const struct cudaChannelFormatDesc *format, struct cudaExtent extent,
                             unsigned flags)
{
    CUDA_ARRAY3D_DESCRIPTOR descriptor;
    TRY(require(array));
    *array = NULL;
    return array_describe(format, extent, flags, &descriptor) ?: (Result)cuArray3DCreate((CUarray *)array, &descriptor);
}

static Result allocate_mipmap(cudaMipmappedArray_t *mipmap, const struct cudaChannelFormatDesc *format,
                              struct cudaExtent extent, unsigned levels, unsigned flags)
{
    CUDA_ARRAY3D_DESCRIPTOR descriptor;
    TRY(require(mipmap));
    *mipmap = NULL;
    TRY(array_describe(format, extent, flags, &descriptor));
    return cuMipmappedArrayCreate((CUmipmappedArray *)mipmap, &descriptor, levels);
}

static Result max_linear_width(size_t *width, const struct cudaChannelFormatDesc *format, int device)
{
    CUarray_format element;
    unsigned channels;
    TRY(format_to_driver(format, &element, &channels));
    return cuDeviceGetTexture1DLinearMaxWidth(width, element, channels, device);
}

HEDDLE_API struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                              enum cudaChannelFormatKind kind)
{
    return (struct cudaChannelFormatDesc){x, y, z, w, kind};
}

CONTEXT_API(cudaMallocArray,
            (cudaArray_t * array, const struct cudaChannelFormatDesc *format, size_t width, size_t height,
             unsigned flags),
            allocate_array(array, format, (struct cudaExtent){width, height, 0}, flags))
CONTEXT_API(cudaMalloc3DArray,
            (cudaArray_t * array, const struct cudaChannelFormatDesc *format, struct cudaExtent extent, unsigned flags),
            allocate_array(array, format, extent, flags))
CONTEXT_API(cudaFreeArray, (cudaArray_t array), array ? cuArrayDestroy((CUarray)array) : CUDA_SUCCESS)
CONTEXT_API(cudaArrayGetInfo,
            (struct cudaChannelFormatDesc * format, struct cudaExtent *extent, unsigned *flags, cudaArray_t array),
            array_info(array, format, extent, flags))
CONTEXT_API(cudaGetChannelDesc, (struct cudaChannelFormatDesc * format, cudaArray_const_t array),
            require(format) ?: array_info(array, format, NULL, NULL))
CONTEXT_API(cudaArrayGetPlane, (cudaArray_t * plane, cudaArray_t array, unsigned index),
            cuArrayGetPlane((CUarray *)plane, (CUarray)array, index))
CONTEXT_API(cudaArrayGetMemoryRequirements, (struct cudaArrayMemoryRequirements * needs, cudaArray_t array, int device),
            cuArrayGetMemoryRequirements(AS(CUDA_ARRAY_MEMORY_REQUIREMENTS, needs), (CUarray)array, device))
CONTEXT_API(cudaArrayGetSparseProperties, (struct cudaArraySparseProperties * properties, cudaArray_t array),
            cuArrayGetSparseProperties(AS(CUDA_ARRAY_SPARSE_PROPERTIES, properties), (CUarray)array))
DRIVER_API(cudaDeviceGetTexture1DLinearMaxWidth,
           (size_t *width, const struct cudaChannelFormatDesc *format, int device),
           max_linear_width(width, format, device))

CONTEXT_API(cudaMallocMipmappedArray,
            (cudaMipmappedArray_t * mipmap, const struct cudaChannelFormatDesc *format, struct cudaExtent extent,
             unsigned levels, unsigned flags),
            allocate_mipmap(mipmap, format, extent, levels, flags))
CONTEXT_API(cudaFreeMipmappedArray, (cudaMipmappedArray_t mipmap),
            mipmap ? cuMipmappedArrayDestroy((CUmipmappedArray)mipmap) : CUDA_SUCCESS)
CONTEXT_API(cudaGetMipmappedArrayLevel, (cudaArray_t * array, cudaMipmappedArray_const_t mipmap, unsigned level),
            cuMipmappedArrayGetLevel((CUarray *)array, (CUmipmappedArray)mipmap, level))
CONTEXT_API(cudaMipmappedArrayGetMemoryRequirements,
            (struct cudaArrayMemoryRequirements * needs, cudaMipmappedArray_t mipmap, int device),
            cuMipmappedArrayGetMemoryRequirements(AS(CUDA_ARRAY_MEMORY_REQUIREMENTS, needs), (CUmipmappedArray)mipmap,
                                                  device))
CONTEXT_API(cudaMipmappedArrayGetSparseProperties,
            (struct cudaArraySparseProperties * properties, cudaMipmappedArray_t mipmap),
            cuMipmappedArrayGetSparseProperties(AS(CUDA_ARRAY_SPARSE_PROPERTIES, properties), (CUmipmappedArray)mipmap))
