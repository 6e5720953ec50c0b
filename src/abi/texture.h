/* Textures and surfaces as kernels see them. A texture or surface object is the address of a Texture, and so is the
 * symbol-table entry of a .texref or .surfref. The driver fills it in, and leaves it alone while a kernel uses it. */
#pragma once
#include <stdint.h>

enum { TEXTURE_MAX_LEVELS = 17 };

typedef enum { TEXEL_UNSIGNED, TEXEL_SIGNED, TEXEL_FLOAT } TexelKind;

/* In the order of CUaddress_mode. */
typedef enum { TEXTURE_WRAP, TEXTURE_CLAMP, TEXTURE_MIRROR, TEXTURE_BORDER } TextureAddressing;

/* Texels lie in rows, and rows in slices. A slice is a plane of a 3D array, a layer, or a face of a cube map (six to a
 * layer); a layer of a 1D array is a slice of one row. */
typedef struct {
    char *texels;
    uint64_t row_pitch, slice_pitch; /* In bytes. */
    uint32_t width, height, slices;  /* At least 1 each. */
} TextureLevel;

/* A surface uses only the format and levels[0]. Flags are 0 or 1. */
typedef struct {
    uint32_t kind;         /* A TexelKind. */
    uint32_t channel_size; /* 1, 2 or 4 bytes. */
    uint32_t channels;     /* 1, 2 or 4. */

    uint32_t addressing[3]; /* TextureAddressing, as the user gave it. */
    uint32_t normalized_coordinates;
    uint32_t normalized_read; /* Integers of 1 or 2 bytes are read as floats in [0, 1] or [-1, 1]. */
    uint32_t srgb;
    uint32_t seamless;                     /* Filtering crosses the edges of a cube map's faces. */
    uint32_t filter_texels, filter_levels; /* Linear, not nearest. */
    float level_bias, min_level, max_level;
    uint32_t border[4]; /* As a texel would hold it. */

    uint32_t level_count; /* At least 1. */
    TextureLevel levels[TEXTURE_MAX_LEVELS];
} Texture;
