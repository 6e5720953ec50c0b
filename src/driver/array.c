#include "driver/array.h"

#include "driver/capture.h"
#include "driver/observer.h"

CUresult texel_format(CUarray_format format, unsigned channels, TexelFormat *texel)
{
    if (format >= CU_AD_FORMAT_UNORM_INT8X1 && format <= CU_AD_FORMAT_SNORM_INT16X4) {
        /* These come in the order of sign, then size, then channels. */
        unsigned index = format - CU_AD_FORMAT_UNORM_INT8X1;
        *texel = (TexelFormat){index < 6 ? TEXEL_UNSIGNED : TEXEL_SIGNED, 1 + index / 3 % 2, 1U << index % 3, true};
        return require(channels == texel->channels, "the format has another number of channels");
    }
    switch (format) {
    case CU_AD_FORMAT_UNSIGNED_INT8: *texel = (TexelFormat){TEXEL_UNSIGNED, 1, channels, false}; break;
    case CU_AD_FORMAT_UNSIGNED_INT16: *texel = (TexelFormat){TEXEL_UNSIGNED, 2, channels, false}; break;
    case CU_AD_FORMAT_UNSIGNED_INT32: *texel = (TexelFormat){TEXEL_UNSIGNED, 4, channels, false}; break;
    case CU_AD_FORMAT_SIGNED_INT8: *texel = (TexelFormat){TEXEL_SIGNED, 1, channels, false}; break;
    case CU_AD_FORMAT_SIGNED_INT16: *texel = (TexelFormat){TEXEL_SIGNED, 2, channels, false}; break;
    case CU_AD_FORMAT_SIGNED_INT32: *texel = (TexelFormat){TEXEL_SIGNED, 4, channels, false}; break;
    case CU_AD_FORMAT_HALF: *texel = (TexelFormat){TEXEL_FLOAT, 2, channels, false}; break;
    case CU_AD_FORMAT_FLOAT: *texel = (TexelFormat){TEXEL_FLOAT, 4, channels, false}; break;
    default:
        if (format == CU_AD_FORMAT_UNORM_INT_101010_2 ||
            (format >= CU_AD_FORMAT_BC1_UNORM && format <= CU_AD_FORMAT_YUV444_16bit_SemiPlanar))
            return lack("a compressed, packed or video format of texels");
        return refuse(CUDA_ERROR_INVALID_VALUE, "unknown format of texels");
    }
    return require(channels == 1 || channels == 2 || channels == 4, "a texel has 1, 2 or 4 channels");
}

static bool fits(const CUDA_ARRAY3D_DESCRIPTOR *shape, size_t width, size_t height, size_t depth)
{
    return shape->Width <= width && shape->Height <= height && shape->Depth <= depth;
}

static bool has_valid_shape(const CUDA_ARRAY3D_DESCRIPTOR *shape)
{
    bool is_layered = shape->Flags & CUDA_ARRAY3D_LAYERED;
    if (!shape->Width || (is_layered && !shape->Depth))
        return false;
    if (shape->Flags & CUDA_ARRAY3D_CUBEMAP) {
        size_t side = DEVICE(MAXIMUM_TEXTURECUBEMAP_WIDTH);
        return shape->Width == shape->Height && shape->Depth && shape->Depth % 6 == 0 &&
               fits(shape, side, side, is_layered ? DEVICE(MAXIMUM_TEXTURECUBEMAP_LAYERED_LAYERS) : 6);
    }
    if (is_layered)
        return fits(shape, DEVICE(MAXIMUM_TEXTURE2D_LAYERED_WIDTH), DEVICE(MAXIMUM_TEXTURE2D_LAYERED_HEIGHT),
                    DEVICE(MAXIMUM_TEXTURE2D_LAYERED_LAYERS));
    if (!shape->Depth)
        return fits(shape, DEVICE(MAXIMUM_TEXTURE2D_WIDTH), DEVICE(MAXIMUM_TEXTURE2D_HEIGHT), 0);
    return shape->Height &&
           (fits(shape, DEVICE(MAXIMUM_TEXTURE3D_WIDTH), DEVICE(MAXIMUM_TEXTURE3D_HEIGHT),
                 DEVICE(MAXIMUM_TEXTURE3D_DEPTH)) ||
            fits(shape, DEVICE(MAXIMUM_TEXTURE3D_WIDTH_ALTERNATE), DEVICE(MAXIMUM_TEXTURE3D_HEIGHT_ALTERNATE),
                 DEVICE(MAXIMUM_TEXTURE3D_DEPTH_ALTERNATE)));
}

static CUresult check_shape(const CUDA_ARRAY3D_DESCRIPTOR *shape, const void *result, Context **context)
{
    TRY(context_current(context));
    TRY(require(shape && result, "a pointer is null"));
    if (shape->Flags & (CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING))
        return lack("an array that is sparse or mapped later");
    TRY(require_flags(shape->Flags, CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_SURFACE_LDST | CUDA_ARRAY3D_CUBEMAP |
                                        CUDA_ARRAY3D_TEXTURE_GATHER | CUDA_ARRAY3D_DEPTH_TEXTURE |
                                        CUDA_ARRAY3D_COLOR_ATTACHMENT));
    TRY(require(!(shape->Flags & CUDA_ARRAY3D_TEXTURE_GATHER) || (shape->Height && !shape->Depth),
                "gathering needs a 2D array"));
    TRY(require(has_valid_shape(shape), "no array can have this shape"));
    return capture_refuse_unsafe();
}

static void destroy_array(void *handle)
{
    Array *array = handle;
    region_set_allocated(array->region, false);
    object_free(array);
}

static CUresult new_array(const CUDA_ARRAY3D_DESCRIPTOR *shape, Context *context, Array **made)
{
    TexelFormat format;
    Region *region;
    TRY(texel_format(shape->Format, shape->NumChannels, &format));
    TextureLevel level = {.width = (uint32_t)shape->Width,
                          .height = (uint32_t)MAX(shape->Height, 1),
                          .slices = (uint32_t)MAX(shape->Depth, 1)};
    level.row_pitch = level.width * texel_size(format);
    level.slice_pitch = level.row_pitch * level.height;
    TRY(region_new(REGION_ARRAY, level.slice_pitch * level.slices, NULL, &region));
    region->device = context->device;
    level.texels = region->base;
    OBSERVE(handed_out, region);

    Array *array = *made = object_new(OBJECT_ARRAY, sizeof *array, context);
    if (array)
        object_fill(array, &(Array){.descriptor = *shape, .format = format, .level = level, .region = region},
                    sizeof *array);
    else
        region_set_allocated(region, false);
    return require_memory(array != NULL);
}

CUresult cpu_cuArray3DCreate_v2(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *shape)
{
    Context *context;
    TRY(check_shape(shape, array, &context));
    TRY(new_array(shape, context, array));
    object_adopt(*array, destroy_array);
    return CUDA_SUCCESS;
}

CUresult cpu_cuArrayCreate_v2(CUarray *array, const CUDA_ARRAY_DESCRIPTOR *shape)
{
    TRY(require_pointer(shape));
    return cpu_cuArray3DCreate_v2(
        array, &(CUDA_ARRAY3D_DESCRIPTOR){shape->Width, shape->Height, 0, shape->Format, shape->NumChannels, 0});
}

CUresult cpu_cuArrayDestroy(CUarray array)
{
    TRY(object_check(array, OBJECT_ARRAY));
    TRY(context_wait(array->object.context));
    if (!array->is_level)
        destroy_array(array);
    return CUDA_SUCCESS;
}

CUresult cpu_cuArray3DGetDescriptor_v2(CUDA_ARRAY3D_DESCRIPTOR *shape, CUarray array)
{
    TRY(object_check(array, OBJECT_ARRAY));
    return ANSWER(shape, array->descriptor);
}

CUresult cpu_cuArrayGetDescriptor_v2(CUDA_ARRAY_DESCRIPTOR *shape, CUarray array)
{
    CUDA_ARRAY3D_DESCRIPTOR whole;
    TRY(cpu_cuArray3DGetDescriptor_v2(&whole, array));
    TRY(require(!whole.Depth, "the array has three dimensions"));
    return ANSWER(shape, (CUDA_ARRAY_DESCRIPTOR){whole.Width, whole.Height, whole.Format, whole.NumChannels});
}

CUresult cpu_cuDeviceGetTexture1DLinearMaxWidth(size_t *width, CUarray_format format, unsigned channels,
                                                CUdevice device)
{
    TexelFormat texel;
    TRY(device_check(device));
    TRY(texel_format(format, channels, &texel));
    return ANSWER(width, DEVICE(MAXIMUM_TEXTURE1D_LINEAR_WIDTH));
}

/* ---- Mipmapped arrays ---- */

static void destroy_mipmap(void *handle)
{
    Mipmap *mipmap = handle;
    while (mipmap->level_count)
        destroy_array(mipmap->levels[--mipmap->level_count]);
    object_free(mipmap);
}

static size_t halve(size_t extent) { return extent > 1 ? extent / 2 : extent; }

/* As many levels as asked for, but at least one, and none after the first of a single texel. */
static CUresult add_levels(Mipmap *mipmap, CUDA_ARRAY3D_DESCRIPTOR shape, unsigned wanted)
{
    bool has_layers = shape.Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP);
    for (;;) {
        TRY(require(mipmap->level_count < TEXTURE_MAX_LEVELS, "too many levels"));
        TRY(new_array(&shape, mipmap->object.context, &mipmap->levels[mipmap->level_count]));
        mipmap->levels[mipmap->level_count++]->is_level = true;
        if (mipmap->level_count >= wanted ||
            (shape.Width <= 1 && shape.Height <= 1 && (has_layers || shape.Depth <= 1)))
            return CUDA_SUCCESS;
        shape.Width = halve(shape.Width);
        shape.Height = halve(shape.Height);
        shape.Depth = has_layers ? shape.Depth : halve(shape.Depth);
    }
}

CUresult cpu_cuMipmappedArrayCreate(CUmipmappedArray *created, const CUDA_ARRAY3D_DESCRIPTOR *shape, unsigned levels)
{
    Context *context;
    TRY(check_shape(shape, created, &context));
    Mipmap *mipmap = object_new(OBJECT_MIPMAP, sizeof *mipmap, context);
    TRY(require_memory(mipmap != NULL));
    CUresult result = add_levels(mipmap, *shape, levels);
    if (result == CUDA_SUCCESS)
        object_adopt(*created = mipmap, destroy_mipmap);
    else
        destroy_mipmap(mipmap);
    return result;
}

CUresult cpu_cuMipmappedArrayGetLevel(CUarray *array, CUmipmappedArray mipmap, unsigned level)
{
    TRY(object_check(mipmap, OBJECT_MIPMAP));
    TRY(require(level < mipmap->level_count, "no such level"));
    return ANSWER(array, mipmap->levels[level]);
}

CUresult cpu_cuMipmappedArrayDestroy(CUmipmappedArray mipmap)
{
    TRY(object_check(mipmap, OBJECT_MIPMAP));
    TRY(context_wait(mipmap->object.context));
    destroy_mipmap(mipmap);
    return CUDA_SUCCESS;
}
