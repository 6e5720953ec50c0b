/* Texture and surface references, on the driver's. */
#include "runtime/array.h"
#include "runtime/registry.h"

#include <heddle/texture_references.h>

typedef const struct textureReference *Reference;
typedef const struct cudaChannelFormatDesc *Format;

static Result find_texture(const void *reference, CUtexref *texture)
{
    CUmodule module;
    const char *name;
    return registry_image(reference, &module, &name) || cuModuleGetTexRef(texture, module, name)
               ? cudaErrorInvalidTexture
               : cudaSuccess;
}

static Result find_surface(const void *reference, CUsurfref *surface)
{
    CUmodule module;
    const char *name;
    return registry_image(reference, &module, &name) || cuModuleGetSurfRef(surface, module, name)
               ? cudaErrorInvalidSurface
               : cudaSuccess;
}

/* Finds the driver's reference, and gives it the settings of ours. */
static Result configure(Reference from, CUtexref *texture)
{
    TRY(find_texture(from, texture));
    unsigned flags = (from->__heddle_read_mode == cudaReadModeElementType ? CU_TRSF_READ_AS_INTEGER : 0) |
                     (from->normalized ? CU_TRSF_NORMALIZED_COORDINATES : 0) | (from->sRGB ? CU_TRSF_SRGB : 0) |
                     (from->disableTrilinearOptimization ? CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION : 0);
    for (int i = 0; i < 3; i++)
        TRY(cuTexRefSetAddressMode(*texture, i, (CUaddress_mode)from->addressMode[i]));
    return cuTexRefSetFlags(*texture, flags)
               ?: cuTexRefSetFilterMode(*texture, (CUfilter_mode)from->filterMode)
               ?: cuTexRefSetMipmapFilterMode(*texture, (CUfilter_mode)from->mipmapFilterMode)
               ?: cuTexRefSetMipmapLevelBias(*texture, from->mipmapLevelBias)
               ?: cuTexRefSetMipmapLevelClamp(*texture, from->minMipmapLevelClamp, from->maxMipmapLevelClamp)
               ?: cuTexRefSetMaxAnisotropy(*texture, from->maxAnisotropy);
}

/* The default size stands for the rest of the allocation. */
static Result bind_linear(size_t *offset, Reference reference, const void *memory, Format format, size_t size)
{
    CUtexref texture;
    CUarray_format element;
    unsigned channels;
    TRY(require(format) ?: format_to_driver(format, &element, &channels) ?: configure(reference, &texture));
    CUdeviceptr base;
    size_t whole, skipped;
    if (cuMemGetAddressRange(&base, &whole, address_of(memory)) == CUDA_SUCCESS)
        size = MIN(size, base + whole - address_of(memory));
    TRY(cuTexRefSetFormat(texture, element, (int)channels)
            ?: cuTexRefSetAddress(&skipped, texture, address_of(memory), size));
    if (offset)
        *offset = skipped;
    return require(offset || !skipped);
}

static Result bind_pitched(size_t *offset, Reference reference, const void *memory, Format format, size_t width,
                           size_t height, size_t pitch)
{
    CUtexref texture;
    CUDA_ARRAY_DESCRIPTOR shape = {.Width = width, .Height = height};
    TRY(require(format) ?: format_to_driver(format, &shape.Format, &shape.NumChannels) ?: configure(reference, &texture));
    if (offset)
        *offset = 0;
    return cuTexRefSetAddress2D(texture, &shape, address_of(memory), pitch);
}

static Result bind_array(Reference reference, CUarray array, CUmipmappedArray mipmap)
{
    CUtexref texture;
    TRY(configure(reference, &texture));
    return mipmap ? cuTexRefSetMipmappedArray(texture, mipmap, CU_TRSA_OVERRIDE_FORMAT)
                  : cuTexRefSetArray(texture, array, CU_TRSA_OVERRIDE_FORMAT);
}

static Result unbind(Reference reference)
{
    CUtexref texture;
    size_t skipped;
    return find_texture(reference, &texture) ?: (Result)cuTexRefSetAddress(&skipped, texture, 0, 0);
}

static Result bind_surface(const struct surfaceReference *reference, CUarray array)
{
    CUsurfref surface;
    return find_surface(reference, &surface) ?: (Result)cuSurfRefSetArray(surface, array, 0);
}

CONTEXT_API(cudaBindTexture, (size_t *offset, Reference reference, const void *memory, Format format, size_t size),
            bind_linear(offset, reference, memory, format, size))
CONTEXT_API(cudaBindTexture2D,
            (size_t *offset, Reference reference, const void *memory, Format format, size_t width, size_t height,
             size_t pitch),
            bind_pitched(offset, reference, memory, format, width, height, pitch))
CONTEXT_API(cudaBindTextureToArray, (Reference reference, cudaArray_const_t array, Format format),
            require(format) ?: bind_array(reference, (CUarray)array, NULL))
CONTEXT_API(cudaBindTextureToMipmappedArray, (Reference reference, cudaMipmappedArray_const_t array, Format format),
            require(format) ?: bind_array(reference, NULL, (CUmipmappedArray)array))
CONTEXT_API(cudaUnbindTexture, (Reference reference), unbind(reference))
CONTEXT_API(cudaGetTextureReference, (Reference * reference, const void *symbol),
            require(reference) ?: find_texture(symbol, &(CUtexref){0}) ?: (*reference = symbol, cudaSuccess))
CONTEXT_API(cudaBindSurfaceToArray, (const struct surfaceReference *reference, cudaArray_const_t array, Format format),
            require(format) ?: bind_surface(reference, (CUarray)array))
CONTEXT_API(cudaGetSurfaceReference, (const struct surfaceReference **reference, const void *symbol),
            require(reference) ?: find_surface(symbol, &(CUsurfref){0}) ?: (*reference = symbol, cudaSuccess))
