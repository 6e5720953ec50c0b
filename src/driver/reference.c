/* Texture and surface references, the old way to bind an image. Kernels see a reference as they see an object, so each
 * change first waits for those that are running. */
#include "driver/array.h"

struct CUtexref_st {
    Image image;
    CUarray_format format; /* For memory, which has none of its own. */
    unsigned channels;
};

Image *reference_new(Context *context)
{
    CUtexref reference = object_new(OBJECT_REFERENCE, sizeof *reference, context);
    if (!reference)
        return NULL;
    reference->format = CU_AD_FORMAT_FLOAT;
    reference->channels = 1;
    for (int i = 0; i < 3; i++)
        reference->image.sampling.addressMode[i] = CU_TR_ADDRESS_MODE_CLAMP;
    reference->image.texture =
        (Texture){.kind = TEXEL_FLOAT, .channel_size = 4, .channels = 1, .level_count = 1, .levels = {blank_level}};
    return &reference->image;
}

static CUresult check(CUtexref reference) { return object_check(reference, OBJECT_REFERENCE); }

static CUresult bind(CUtexref reference, CUDA_RESOURCE_DESC resource)
{
    TRY(check(reference));
    TRY(context_wait(reference->image.object.context));
    Image changed = {.resource = resource, .sampling = reference->image.sampling};
    TRY(image_resolve(&changed));
    reference->image.resource = resource;
    reference->image.texture = changed.texture;
    return CUDA_SUCCESS;
}

/* Applies changed settings. What the reference is bound to may be missing, or have been freed since. */
static CUresult refresh(CUtexref reference)
{
    CUDA_RESOURCE_DESC resource = reference->image.resource;
    if (resource.resType == CU_RESOURCE_TYPE_LINEAR) {
        resource.res.linear.format = reference->format;
        resource.res.linear.numChannels = reference->channels;
    }
    bind(reference, resource);
    return context_status(reference->image.object.context);
}

CUresult cpu_cuTexRefCreate(CUtexref *reference)
{
    Context *context;
    TRY(context_current(&context));
    TRY(ANSWER(reference, (CUtexref)reference_new(context)));
    TRY(require_memory(*reference != NULL));
    object_adopt(*reference, object_free);
    return CUDA_SUCCESS;
}

CUresult cpu_cuTexRefDestroy(CUtexref reference)
{
    TRY(check(reference));
    TRY(require(reference->image.object.destroy != NULL, "the reference belongs to a module"));
    object_free(reference);
    return CUDA_SUCCESS;
}

/* ---- Binding ---- */

CUresult cpu_cuTexRefSetArray(CUtexref reference, CUarray array, unsigned flags)
{
    TRY(require_flags(flags, CU_TRSA_OVERRIDE_FORMAT));
    TRY(bind(reference, (CUDA_RESOURCE_DESC){.resType = CU_RESOURCE_TYPE_ARRAY, .res.array = {array}}));
    reference->format = array->descriptor.Format;
    reference->channels = array->descriptor.NumChannels;
    return CUDA_SUCCESS;
}

CUresult cpu_cuTexRefSetMipmappedArray(CUtexref reference, CUmipmappedArray mipmap, unsigned flags)
{
    TRY(require_flags(flags, CU_TRSA_OVERRIDE_FORMAT));
    return bind(reference, (CUDA_RESOURCE_DESC){.resType = CU_RESOURCE_TYPE_MIPMAPPED_ARRAY, .res.mipmap = {mipmap}});
}

CUresult cpu_cuTexRefSetAddress_v2(size_t *offset, CUtexref reference, CUdeviceptr address, size_t size)
{
    TRY(check(reference));
    size_t before = address % DEVICE(TEXTURE_ALIGNMENT);
    OFFER(offset, before);
    if (!address)
        return CUDA_SUCCESS;
    return bind(reference, (CUDA_RESOURCE_DESC){.resType = CU_RESOURCE_TYPE_LINEAR,
                                                .res.linear = {address - before, reference->format, reference->channels,
                                                               size + before}});
}

CUresult cpu_cuTexRefSetAddress2D_v3(CUtexref reference, const CUDA_ARRAY_DESCRIPTOR *shape, CUdeviceptr address,
                                     size_t pitch)
{
    TRY(require_pointer(shape));
    return bind(reference, (CUDA_RESOURCE_DESC){.resType = CU_RESOURCE_TYPE_PITCH2D,
                                                .res.pitch2D = {address, shape->Format, shape->NumChannels,
                                                                shape->Width, shape->Height, pitch}});
}

static CUresult check_bound(CUtexref reference, CUresourcetype type, CUresourcetype or_type)
{
    TRY(check(reference));
    const CUDA_RESOURCE_DESC *resource = &reference->image.resource;
    return require((resource->resType == type || resource->resType == or_type) && resource->res.linear.devPtr,
                   "the reference is not bound to such a resource");
}

CUresult cpu_cuTexRefGetArray(CUarray *array, CUtexref reference)
{
    TRY(check_bound(reference, CU_RESOURCE_TYPE_ARRAY, CU_RESOURCE_TYPE_ARRAY));
    return ANSWER(array, reference->image.resource.res.array.hArray);
}

CUresult cpu_cuTexRefGetMipmappedArray(CUmipmappedArray *mipmap, CUtexref reference)
{
    TRY(check_bound(reference, CU_RESOURCE_TYPE_MIPMAPPED_ARRAY, CU_RESOURCE_TYPE_MIPMAPPED_ARRAY));
    return ANSWER(mipmap, reference->image.resource.res.mipmap.hMipmappedArray);
}

CUresult cpu_cuTexRefGetAddress_v2(CUdeviceptr *address, CUtexref reference)
{
    TRY(check_bound(reference, CU_RESOURCE_TYPE_LINEAR, CU_RESOURCE_TYPE_PITCH2D));
    return ANSWER(address, reference->image.resource.res.linear.devPtr);
}

CUresult cpu_cuSurfRefSetArray(CUsurfref reference, CUarray array, unsigned flags)
{
    TRY(require_flags(flags, 0));
    return cpu_cuTexRefSetArray((CUtexref)reference, array, 0);
}

CUresult cpu_cuSurfRefGetArray(CUarray *array, CUsurfref reference)
{
    return cpu_cuTexRefGetArray(array, (CUtexref)reference);
}

/* ---- Settings ---- */

/* The bodies of a setter and a getter for a member of CUDA_TEXTURE_DESC. */
#define SET(member, value)                      \
    TRY(check(reference));                      \
    reference->image.sampling.member = (value); \
    return refresh(reference)
#define GET(pointer, member) \
    TRY(check(reference));   \
    return ANSWER(pointer, reference->image.sampling.member)

static CUresult check_dimension(int dimension) { return require(dimension >= 0 && dimension < 3, "no such dimension"); }
static CUresult check_filter(CUfilter_mode filter)
{
    return require(filter <= CU_TR_FILTER_MODE_LINEAR, "unknown filter");
}

CUresult cpu_cuTexRefSetAddressMode(CUtexref reference, int dimension, CUaddress_mode mode)
{
    TRY(check_dimension(dimension));
    TRY(require(mode <= CU_TR_ADDRESS_MODE_BORDER, "unknown mode of addressing"));
    SET(addressMode[dimension], mode);
}

CUresult cpu_cuTexRefGetAddressMode(CUaddress_mode *mode, CUtexref reference, int dimension)
{
    TRY(check_dimension(dimension));
    GET(mode, addressMode[dimension]);
}

CUresult cpu_cuTexRefSetFilterMode(CUtexref reference, CUfilter_mode filter)
{
    TRY(check_filter(filter));
    SET(filterMode, filter);
}

CUresult cpu_cuTexRefSetMipmapFilterMode(CUtexref reference, CUfilter_mode filter)
{
    TRY(check_filter(filter));
    SET(mipmapFilterMode, filter);
}

CUresult cpu_cuTexRefSetFlags(CUtexref reference, unsigned flags) { SET(flags, flags); }
CUresult cpu_cuTexRefSetMaxAnisotropy(CUtexref reference, unsigned anisotropy) { SET(maxAnisotropy, anisotropy); }
CUresult cpu_cuTexRefSetMipmapLevelBias(CUtexref reference, float bias) { SET(mipmapLevelBias, bias); }
CUresult cpu_cuTexRefGetFilterMode(CUfilter_mode *filter, CUtexref reference) { GET(filter, filterMode); }
CUresult cpu_cuTexRefGetMipmapFilterMode(CUfilter_mode *filter, CUtexref reference) { GET(filter, mipmapFilterMode); }
CUresult cpu_cuTexRefGetFlags(unsigned *flags, CUtexref reference) { GET(flags, flags); }
CUresult cpu_cuTexRefGetMaxAnisotropy(int *anisotropy, CUtexref reference) { GET(anisotropy, maxAnisotropy); }
CUresult cpu_cuTexRefGetMipmapLevelBias(float *bias, CUtexref reference) { GET(bias, mipmapLevelBias); }

CUresult cpu_cuTexRefSetMipmapLevelClamp(CUtexref reference, float lowest, float highest)
{
    TRY(check(reference));
    reference->image.sampling.minMipmapLevelClamp = lowest;
    reference->image.sampling.maxMipmapLevelClamp = highest;
    return refresh(reference);
}

CUresult cpu_cuTexRefGetMipmapLevelClamp(float *lowest, float *highest, CUtexref reference)
{
    TRY(check(reference));
    TRY(ANSWER(lowest, reference->image.sampling.minMipmapLevelClamp));
    return ANSWER(highest, reference->image.sampling.maxMipmapLevelClamp);
}

CUresult cpu_cuTexRefSetBorderColor(CUtexref reference, float *colour)
{
    TRY(check(reference));
    TRY(require_pointer(colour));
    memcpy(reference->image.sampling.borderColor, colour, 4 * sizeof(float));
    return refresh(reference);
}

CUresult cpu_cuTexRefGetBorderColor(float *colour, CUtexref reference)
{
    TRY(check(reference));
    TRY(require_pointer(colour));
    memcpy(colour, reference->image.sampling.borderColor, 4 * sizeof(float));
    return CUDA_SUCCESS;
}

CUresult cpu_cuTexRefSetFormat(CUtexref reference, CUarray_format format, int channels)
{
    TexelFormat texel;
    TRY(check(reference));
    TRY(texel_format(format, (unsigned)channels, &texel));
    reference->format = format;
    reference->channels = (unsigned)channels;
    return refresh(reference);
}

CUresult cpu_cuTexRefGetFormat(CUarray_format *format, int *channels, CUtexref reference)
{
    TRY(check(reference));
    OFFER(format, reference->format);
    OFFER(channels, (int)reference->channels);
    return CUDA_SUCCESS;
}
