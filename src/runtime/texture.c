/* Texture and surface objects. */
#include "runtime/array.h"

static Result resource_to_driver(const struct cudaResourceDesc *from, CUDA_RESOURCE_DESC *to)
{
    TRY(require(from));
    *to = (CUDA_RESOURCE_DESC){.resType = (CUresourcetype)from->resType, .res.reserved = {{0}}};
    switch (from->resType) {
    case cudaResourceTypeArray: to->res.array.hArray = (CUarray)from->res.array.array; return cudaSuccess;
    case cudaResourceTypeMipmappedArray:
        to->res.mipmap.hMipmappedArray = (CUmipmappedArray)from->res.mipmap.mipmap;
        return cudaSuccess;
    case cudaResourceTypeLinear:
        to->res.linear.devPtr = address_of(from->res.linear.devPtr);
        to->res.linear.sizeInBytes = from->res.linear.sizeInBytes;
        return format_to_driver(&from->res.linear.desc, &to->res.linear.format, &to->res.linear.numChannels);
    case cudaResourceTypePitch2D:
        to->res.pitch2D.devPtr = address_of(from->res.pitch2D.devPtr);
        to->res.pitch2D.width = from->res.pitch2D.width;
        to->res.pitch2D.height = from->res.pitch2D.height;
        to->res.pitch2D.pitchInBytes = from->res.pitch2D.pitchInBytes;
        return format_to_driver(&from->res.pitch2D.desc, &to->res.pitch2D.format, &to->res.pitch2D.numChannels);
    }
    return cudaErrorInvalidValue;
}

static Result resource_from_driver(const CUDA_RESOURCE_DESC *from, struct cudaResourceDesc *to)
{
    *to = (struct cudaResourceDesc){.resType = (enum cudaResourceType)from->resType, .res.reserved = {{0}}};
    switch (to->resType) {
    case cudaResourceTypeArray: to->res.array.array = (cudaArray_t)from->res.array.hArray; return cudaSuccess;
    case cudaResourceTypeMipmappedArray:
        to->res.mipmap.mipmap = (cudaMipmappedArray_t)from->res.mipmap.hMipmappedArray;
        return cudaSuccess;
    case cudaResourceTypeLinear:
        to->res.linear.devPtr = pointer_to(from->res.linear.devPtr);
        to->res.linear.sizeInBytes = from->res.linear.sizeInBytes;
        return format_from_driver(from->res.linear.format, from->res.linear.numChannels, &to->res.linear.desc);
    case cudaResourceTypePitch2D:
        to->res.pitch2D.devPtr = pointer_to(from->res.pitch2D.devPtr);
        to->res.pitch2D.width = from->res.pitch2D.width;
        to->res.pitch2D.height = from->res.pitch2D.height;
        to->res.pitch2D.pitchInBytes = from->res.pitch2D.pitchInBytes;
        return format_from_driver(from->res.pitch2D.format, from->res.pitch2D.numChannels, &to->res.pitch2D.desc);
    }
    return cudaErrorInvalidValue;
}

static Result resource_format(const struct cudaResourceDesc *resource, struct cudaChannelFormatDesc *format)
{
    CUarray level;
    switch (resource->resType) {
    case cudaResourceTypeArray: return array_info(resource->res.array.array, format, NULL, NULL);
    case cudaResourceTypeMipmappedArray:
        TRY(cuMipmappedArrayGetLevel(&level, (CUmipmappedArray)resource->res.mipmap.mipmap, 0));
        return array_info((cudaArray_t)level, format, NULL, NULL);
    case cudaResourceTypeLinear: *format = resource->res.linear.desc; return cudaSuccess;
    case cudaResourceTypePitch2D: *format = resource->res.pitch2D.desc; return cudaSuccess;
    }
    return cudaErrorInvalidValue;
}

/* Only integers of 8 and 16 bits can be normalised, and only what is read as floats can be filtered. */
static Result check_sampling(const struct cudaResourceDesc *resource, const struct cudaTextureDesc *sampler)
{
    struct cudaChannelFormatDesc format;
    TRY(resource_format(resource, &format));
    bool integers = format.f == cudaChannelFormatKindSigned || format.f == cudaChannelFormatKindUnsigned;
    if (sampler->readMode == cudaReadModeNormalizedFloat)
        return format.x == 32 || format.f == cudaChannelFormatKindFloat ? cudaErrorInvalidNormSetting : cudaSuccess;
    return integers && sampler->filterMode == cudaFilterModeLinear ? cudaErrorInvalidFilterSetting : cudaSuccess;
}

/* The fields that both APIs have, under one name. */
#define COPY_SAMPLER(to, from)                               \
    for (int i = 0; i < 3; i++)                              \
        (to)->addressMode[i] = (int)(from)->addressMode[i];  \
    for (int i = 0; i < 4; i++)                              \
        (to)->borderColor[i] = (from)->borderColor[i];       \
    (to)->filterMode = (int)(from)->filterMode;              \
    (to)->mipmapFilterMode = (int)(from)->mipmapFilterMode;  \
    (to)->maxAnisotropy = (from)->maxAnisotropy;             \
    (to)->mipmapLevelBias = (from)->mipmapLevelBias;         \
    (to)->minMipmapLevelClamp = (from)->minMipmapLevelClamp; \
    (to)->maxMipmapLevelClamp = (from)->maxMipmapLevelClamp

static CUDA_TEXTURE_DESC sampler_to_driver(const struct cudaTextureDesc *from)
{
    CUDA_TEXTURE_DESC to = {0};
    COPY_SAMPLER(&to, from);
    to.flags |= from->readMode == cudaReadModeElementType ? CU_TRSF_READ_AS_INTEGER : 0;
    to.flags |= from->normalizedCoords ? CU_TRSF_NORMALIZED_COORDINATES : 0;
    to.flags |= from->sRGB ? CU_TRSF_SRGB : 0;
    to.flags |= from->disableTrilinearOptimization ? CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION : 0;
    to.flags |= from->seamlessCubemap ? CU_TRSF_SEAMLESS_CUBEMAP : 0;
    return to;
}

static Result get_sampler(struct cudaTextureDesc *to, cudaTextureObject_t texture)
{
    CUDA_TEXTURE_DESC from;
    TRY(require(to) ?: (Result)cuTexObjectGetTextureDesc(&from, texture));
    COPY_SAMPLER(to, &from);
    to->readMode = from.flags & CU_TRSF_READ_AS_INTEGER ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
    to->normalizedCoords = !!(from.flags & CU_TRSF_NORMALIZED_COORDINATES);
    to->sRGB = !!(from.flags & CU_TRSF_SRGB);
    to->disableTrilinearOptimization = !!(from.flags & CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION);
    to->seamlessCubemap = !!(from.flags & CU_TRSF_SEAMLESS_CUBEMAP);
    return cudaSuccess;
}

static Result create_texture(cudaTextureObject_t *texture, const struct cudaResourceDesc *resource,
                             const struct cudaTextureDesc *sampler, const struct cudaResourceViewDesc *view)
{
    CUDA_RESOURCE_DESC converted;
    TRY(require(texture && sampler) ?: resource_to_driver(resource, &converted));
    if (!view || view->format == cudaResViewFormatNone)
        TRY(check_sampling(resource, sampler));
    CUDA_TEXTURE_DESC sampling = sampler_to_driver(sampler);
    return cuTexObjectCreate(texture, &converted, &sampling, AS(const CUDA_RESOURCE_VIEW_DESC, view));
}

static Result create_surface(cudaSurfaceObject_t *surface, const struct cudaResourceDesc *resource)
{
    CUDA_RESOURCE_DESC converted;
    return resource_to_driver(resource, &converted) ?: (Result)cuSurfObjectCreate(surface, &converted);
}

static Result get_resource(CUresult (*get)(CUDA_RESOURCE_DESC *, unsigned long long), struct cudaResourceDesc *resource,
                           unsigned long long object)
{
    CUDA_RESOURCE_DESC found;
    return require(resource) ?: (Result)get(&found, object) ?: resource_from_driver(&found, resource);
}

CONTEXT_API(cudaCreateTextureObject,
            (cudaTextureObject_t * texture, const struct cudaResourceDesc *resource,
             const struct cudaTextureDesc *sampler, const struct cudaResourceViewDesc *view),
            create_texture(texture, resource, sampler, view))
CONTEXT_API(cudaDestroyTextureObject, (cudaTextureObject_t texture),
            texture ? cuTexObjectDestroy(texture) : CUDA_SUCCESS)
CONTEXT_API(cudaGetTextureObjectResourceDesc, (struct cudaResourceDesc * resource, cudaTextureObject_t texture),
            get_resource(cuTexObjectGetResourceDesc, resource, texture))
CONTEXT_API(cudaGetTextureObjectTextureDesc, (struct cudaTextureDesc * sampler, cudaTextureObject_t texture),
            get_sampler(sampler, texture))
CONTEXT_API(cudaGetTextureObjectResourceViewDesc, (struct cudaResourceViewDesc * view, cudaTextureObject_t texture),
            cuTexObjectGetResourceViewDesc(AS(CUDA_RESOURCE_VIEW_DESC, view), texture))

CONTEXT_API(cudaCreateSurfaceObject, (cudaSurfaceObject_t * surface, const struct cudaResourceDesc *resource),
            create_surface(surface, resource))
CONTEXT_API(cudaDestroySurfaceObject, (cudaSurfaceObject_t surface),
            surface ? cuSurfObjectDestroy(surface) : CUDA_SUCCESS)
CONTEXT_API(cudaGetSurfaceObjectResourceDesc, (struct cudaResourceDesc * resource, cudaSurfaceObject_t surface),
            get_resource(cuSurfObjectGetResourceDesc, resource, surface))
