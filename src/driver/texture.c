/* Texture and surface objects. A handle is the address of the Texture that kernels read. */
#include "driver/array.h"

static char blank_texel[16];
const TextureLevel blank_level = {blank_texel, sizeof blank_texel, sizeof blank_texel, 1, 1, 1};

static CUresult resolve_memory(Texture *texture, CUdeviceptr address, TextureLevel level)
{
    Region *region;
    level.texels = to_pointer(address);
    level.slice_pitch = level.row_pitch * level.height;
    texture->levels[0] = level;
    TRY(require(address % DEVICE(TEXTURE_ALIGNMENT) == 0, "the memory is not aligned for a texture"));
    return region_find_range(address, level.slice_pitch - level.row_pitch + 1, &region);
}

static CUresult resolve_resource(const CUDA_RESOURCE_DESC *resource, Texture *texture, TexelFormat *format)
{
    texture->level_count = 1;
    switch (resource->resType) {
    case CU_RESOURCE_TYPE_ARRAY:
        TRY(object_check(resource->res.array.hArray, OBJECT_ARRAY));
        texture->levels[0] = resource->res.array.hArray->level;
        return ANSWER(format, resource->res.array.hArray->format);
    case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY: {
        const Mipmap *mipmap = resource->res.mipmap.hMipmappedArray;
        TRY(object_check(mipmap, OBJECT_MIPMAP));
        texture->level_count = mipmap->level_count;
        for (unsigned i = 0; i < mipmap->level_count; i++)
            texture->levels[i] = mipmap->levels[i]->level;
        return ANSWER(format, mipmap->levels[0]->format);
    }
    case CU_RESOURCE_TYPE_LINEAR: {
        TRY(texel_format(resource->res.linear.format, resource->res.linear.numChannels, format));
        size_t size = resource->res.linear.sizeInBytes, width = size / texel_size(*format);
        TRY(require(width <= DEVICE(MAXIMUM_TEXTURE1D_LINEAR_WIDTH), "the texture is too wide"));
        if (!width)
            return ANSWER(texture->levels, blank_level);
        return resolve_memory(texture, resource->res.linear.devPtr,
                              (TextureLevel){NULL, size, 0, (uint32_t)width, 1, 1});
    }
    case CU_RESOURCE_TYPE_PITCH2D: {
        TRY(texel_format(resource->res.pitch2D.format, resource->res.pitch2D.numChannels, format));
        size_t width = resource->res.pitch2D.width, height = resource->res.pitch2D.height,
               pitch = resource->res.pitch2D.pitchInBytes;
        TRY(require(width && width <= DEVICE(MAXIMUM_TEXTURE2D_LINEAR_WIDTH) && height &&
                        height <= DEVICE(MAXIMUM_TEXTURE2D_LINEAR_HEIGHT),
                    "the texture is empty or too large"));
        TRY(require(pitch >= width * texel_size(*format) && pitch <= DEVICE(MAXIMUM_TEXTURE2D_LINEAR_PITCH) &&
                        pitch % DEVICE(TEXTURE_PITCH_ALIGNMENT) == 0,
                    "no texture can have this pitch"));
        return resolve_memory(texture, resource->res.pitch2D.devPtr,
                              (TextureLevel){NULL, pitch, 0, (uint32_t)width, (uint32_t)height, 1});
    }
    }
    return refuse(CUDA_ERROR_INVALID_VALUE, "unknown type of resource");
}

/* The plain formats of a view come in threes, with 1, 2 and 4 channels. */
static CUresult apply_view_format(CUresourceViewFormat view, TexelFormat *format)
{
    static const CUarray_format plain[] = {
        CU_AD_FORMAT_UNSIGNED_INT8,  CU_AD_FORMAT_SIGNED_INT8,  CU_AD_FORMAT_UNSIGNED_INT16, CU_AD_FORMAT_SIGNED_INT16,
        CU_AD_FORMAT_UNSIGNED_INT32, CU_AD_FORMAT_SIGNED_INT32, CU_AD_FORMAT_HALF,           CU_AD_FORMAT_FLOAT,
    };
    if (view == CU_RES_VIEW_FORMAT_NONE)
        return CUDA_SUCCESS;
    unsigned index = view - CU_RES_VIEW_FORMAT_UINT_1X8;
    size_t size = texel_size(*format);
    TRY(texel_format(index / 3 < COUNT_OF(plain) ? plain[index / 3] : CU_AD_FORMAT_BC1_UNORM, 1U << index % 3, format));
    return require(texel_size(*format) == size, "the view's texels differ in size from the array's");
}

static CUresult apply_view(const Image *image, Texture *texture, TexelFormat *format)
{
    const CUDA_RESOURCE_VIEW_DESC *view = &image->view;
    bool is_mipmap = image->resource.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
    TRY(require(is_mipmap || image->resource.resType == CU_RESOURCE_TYPE_ARRAY, "only an array has views"));
    TRY(apply_view_format(view->format, format));
    TRY(require(view->firstMipmapLevel <= view->lastMipmapLevel && view->lastMipmapLevel < texture->level_count,
                "no such levels"));
    texture->level_count = view->lastMipmapLevel - view->firstMipmapLevel + 1;
    memmove(texture->levels, &texture->levels[view->firstMipmapLevel], texture->level_count * sizeof(TextureLevel));

    const Array *array =
        is_mipmap ? image->resource.res.mipmap.hMipmappedArray->levels[0] : image->resource.res.array.hArray;
    if (!(array->descriptor.Flags & CUDA_ARRAY3D_LAYERED))
        return require(!view->firstLayer && !view->lastLayer, "the array has no layers");
    TRY(require(view->firstLayer <= view->lastLayer && view->lastLayer < array->level.slices, "no such layers"));
    for (TextureLevel *level = texture->levels; level < texture->levels + texture->level_count; level++) {
        level->texels += view->firstLayer * level->slice_pitch;
        level->slices = view->lastLayer - view->firstLayer + 1;
    }
    return CUDA_SUCCESS;
}

/* What is read as floats is rounded to the format. An integer texture takes the colour's bits. */
static uint32_t border_channel(const Texture *texture, float colour)
{
    uint32_t bits;
    memcpy(&bits, &colour, sizeof bits);
    if (texture->kind == TEXEL_FLOAT && texture->channel_size == 2) {
        /* Scaling moves the exponent to a half's bias, and serves subnormal halves too. */
        float scaled = MIN(colour < 0 ? -colour : colour, 65536.0F) * 0x1p-112F;
        uint32_t magnitude;
        memcpy(&magnitude, &scaled, sizeof magnitude);
        return (bits >> 16 & 0x8000) | ((magnitude & INT32_MAX) + 0x1000) >> 13;
    }
    if (!texture->normalized_read)
        return bits;
    bool is_signed = texture->kind == TEXEL_SIGNED;
    double steps = MIN(MAX(colour, -is_signed), 1) * (double)low_bits(8 * texture->channel_size - is_signed);
    return (uint32_t)(int32_t)(steps + (steps < 0 ? -0.5 : 0.5));
}

static CUresult apply_sampling(const CUDA_TEXTURE_DESC *sampling, TexelFormat format, Texture *texture)
{
    TRY(require_flags(sampling->flags, CU_TRSF_READ_AS_INTEGER | CU_TRSF_NORMALIZED_COORDINATES | CU_TRSF_SRGB |
                                           CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION | CU_TRSF_SEAMLESS_CUBEMAP));
    TRY(require((sampling->filterMode | sampling->mipmapFilterMode) <= CU_TR_FILTER_MODE_LINEAR, "unknown filter"));
    for (int i = 0; i < 3; i++) {
        TRY(require(sampling->addressMode[i] <= CU_TR_ADDRESS_MODE_BORDER, "unknown mode of addressing"));
        texture->addressing[i] = sampling->addressMode[i];
    }
    texture->kind = format.kind;
    texture->channel_size = format.channel_size;
    texture->channels = format.channels;
    texture->normalized_coordinates = (sampling->flags & CU_TRSF_NORMALIZED_COORDINATES) != 0;
    texture->normalized_read = format.kind != TEXEL_FLOAT && format.channel_size < 4 &&
                               (format.is_normalized || !(sampling->flags & CU_TRSF_READ_AS_INTEGER));
    texture->srgb = (sampling->flags & CU_TRSF_SRGB) != 0;
    texture->seamless = (sampling->flags & CU_TRSF_SEAMLESS_CUBEMAP) != 0;
    texture->filter_texels = sampling->filterMode;
    texture->filter_levels = sampling->mipmapFilterMode;
    texture->level_bias = sampling->mipmapLevelBias;
    texture->min_level = sampling->minMipmapLevelClamp;
    texture->max_level = sampling->maxMipmapLevelClamp;
    for (int i = 0; i < 4; i++)
        texture->border[i] = border_channel(texture, sampling->borderColor[i]);
    return CUDA_SUCCESS;
}

CUresult image_resolve(Image *image)
{
    Texture texture = {0};
    TexelFormat format;
    TRY(require_flags(image->resource.flags, 0));
    TRY(resolve_resource(&image->resource, &texture, &format));
    if (image->has_view)
        TRY(apply_view(image, &texture, &format));
    TRY(apply_sampling(&image->sampling, format, &texture));
    texture.normalized_coordinates |= image->resource.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY; /* As on a GPU. */
    image->texture = texture;
    return CUDA_SUCCESS;
}

static CUresult find_image(CUtexObject handle, Image **image)
{
    *image = handle > sizeof(Image) ? CONTAINER_OF(to_pointer(handle), Image, texture) : NULL;
    return object_check(*image, OBJECT_TEXTURE);
}

CUresult cpu_cuTexObjectCreate(CUtexObject *handle, const CUDA_RESOURCE_DESC *resource,
                               const CUDA_TEXTURE_DESC *sampling, const CUDA_RESOURCE_VIEW_DESC *view)
{
    Context *context;
    TRY(context_current(&context));
    TRY(require(handle && resource && sampling, "a pointer is null"));
    Image wanted = {.resource = *resource,
                    .sampling = *sampling,
                    .view = view ? *view : (CUDA_RESOURCE_VIEW_DESC){0},
                    .has_view = view != NULL};
    TRY(image_resolve(&wanted));
    Image *image = object_new(OBJECT_TEXTURE, sizeof *image, context);
    TRY(require_memory(image != NULL));
    object_fill(image, &wanted, sizeof wanted);
    object_adopt(image, object_free);
    return ANSWER(handle, to_address(&image->texture));
}

/* Programs destroy a texture right after the launch that reads it, and on a GPU that does no harm. */
CUresult cpu_cuTexObjectDestroy(CUtexObject handle)
{
    Image *image;
    if (!handle)
        return context_check();
    TRY(find_image(handle, &image));
    TRY(context_wait(image->object.context));
    object_free(image);
    return CUDA_SUCCESS;
}

CUresult cpu_cuTexObjectGetResourceDesc(CUDA_RESOURCE_DESC *resource, CUtexObject handle)
{
    Image *image;
    TRY(find_image(handle, &image));
    return ANSWER(resource, image->resource);
}

CUresult cpu_cuTexObjectGetTextureDesc(CUDA_TEXTURE_DESC *sampling, CUtexObject handle)
{
    Image *image;
    TRY(find_image(handle, &image));
    return ANSWER(sampling, image->sampling);
}

CUresult cpu_cuTexObjectGetResourceViewDesc(CUDA_RESOURCE_VIEW_DESC *view, CUtexObject handle)
{
    Image *image;
    TRY(find_image(handle, &image));
    TRY(require(image->has_view, "the texture has no view"));
    return ANSWER(view, image->view);
}

CUresult cpu_cuSurfObjectCreate(CUsurfObject *handle, const CUDA_RESOURCE_DESC *resource)
{
    TRY(require(resource && resource->resType == CU_RESOURCE_TYPE_ARRAY, "a surface needs an array"));
    return cpu_cuTexObjectCreate(handle, resource, &(CUDA_TEXTURE_DESC){.flags = CU_TRSF_READ_AS_INTEGER}, NULL);
}

CUresult cpu_cuSurfObjectDestroy(CUsurfObject handle) { return cpu_cuTexObjectDestroy(handle); }

CUresult cpu_cuSurfObjectGetResourceDesc(CUDA_RESOURCE_DESC *resource, CUsurfObject handle)
{
    return cpu_cuTexObjectGetResourceDesc(resource, handle);
}
