/* CUDA arrays, which here are plain rows of texels, and the textures that read them. */
#pragma once
#include "abi/texture.h"
#include "driver/region.h"

typedef struct CUarray_st Array;
typedef struct CUmipmappedArray_st Mipmap;

typedef struct {
    TexelKind kind;
    unsigned channel_size, channels;
    bool is_normalized; /* The format itself says that it is read as floats. */
} TexelFormat;

static inline size_t texel_size(TexelFormat format) { return (size_t)format.channel_size * format.channels; }

CUresult texel_format(CUarray_format format, unsigned channels, TexelFormat *texel);

struct CUarray_st {
    Object object;
    CUDA_ARRAY3D_DESCRIPTOR descriptor;
    TexelFormat format;
    TextureLevel level;
    Region *region;
    bool is_level; /* Of a mipmapped array, which owns it. */
};

struct CUmipmappedArray_st {
    Object object;
    unsigned level_count;
    Array *levels[TEXTURE_MAX_LEVELS];
};

/* A texture or surface object, or a reference: what the application asked for, and what kernels see. */
typedef struct {
    Object object;
    CUDA_RESOURCE_DESC resource;
    CUDA_TEXTURE_DESC sampling;
    CUDA_RESOURCE_VIEW_DESC view;
    bool has_view;
    Texture texture;
} Image;

/* Stands in for texels that are not there: it reads as zero. */
extern const TextureLevel blank_level;

/* Fills in `texture` from the descriptions. */
CUresult image_resolve(Image *image);

/* A texture or surface reference, which is bound to nothing. Freed by object_free. NULL if memory ran out. */
Image *reference_new(Context *context);
