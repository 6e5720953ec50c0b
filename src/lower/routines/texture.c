/* Textures and surfaces, for one thread. These are inlined and widened with the kernel: a texture's format and modes
 * are the same in every lane, so the branches on them stay cheap, and each texel is one gather for each channel that
 * the kernel uses. The arithmetic follows what NVIDIA's hardware was recorded to do (tests/cpu/texture_sampling.cu). */
#include "abi/texture.h"

#include "abi/markers.h"
#include "lower/routines/routine.h"

#include <stdbool.h>
#include <stddef.h>

#define ROLLED _Pragma("clang loop unroll(disable)")
#define UNROLLED _Pragma("clang loop unroll(full)")

typedef uint32_t Word __attribute__((aligned(1))); /* So that nothing tests its address. */
typedef uint64_t Long __attribute__((aligned(1)));
#define READ(Type, address) (*(const __attribute__((address_space(SPACE_READ_ONLY))) Type *)(address))
#define FIELD(texture, field) READ(Word, (texture) + offsetof(Texture, field))
#define ITEM(texture, field, index) READ(Word, (texture) + offsetof(Texture, field) + (index) * sizeof(Word))

enum { CHANNELS = 4, FACES = 6 };

/* Weights and levels of detail have eight bits of fraction. */
enum { ONE = 256 };

HELPER int32_t least(int32_t a, int32_t b) { return a < b ? a : b; }
HELPER int32_t clamp(int32_t i, int32_t size) { return __builtin_elementwise_max(least(i, size - 1), 0); }
HELPER float lesser(float a, float b) { return a < b ? a : b; }
HELPER float greater(float a, float b) { return a > b ? a : b; }
HELPER float limit(float x, float low, float high) { return lesser(greater(x, low), high); } /* NaN gives `low`. */
HELPER int32_t share(int32_t weight, int32_t fraction) { return (weight * fraction + ONE / 2) >> 8; }

/* ---- Texels ---- */

typedef struct {
    uint64_t texels, row_pitch, slice_pitch;
    int32_t size[3];
} Level;

HELPER Level level_of(uint64_t texture, uint32_t number)
{
    uint64_t at = texture + offsetof(Texture, levels) + number * sizeof(TextureLevel);
#define OF_LEVEL(Type, field) READ(Type, at + offsetof(TextureLevel, field))
    return (Level){OF_LEVEL(Long, texels),
                   OF_LEVEL(Long, row_pitch),
                   OF_LEVEL(Long, slice_pitch),
                   {(int32_t)OF_LEVEL(Word, width), (int32_t)OF_LEVEL(Word, height), (int32_t)OF_LEVEL(Word, slices)}};
}

HELPER uint32_t texel_size(uint64_t texture) { return FIELD(texture, channel_size) * FIELD(texture, channels); }

HELPER uint64_t row_address(const Level *level, int32_t y, int32_t z)
{
    return level->texels + (uint64_t)(uint32_t)y * (uint32_t)level->row_pitch + (uint32_t)z * level->slice_pitch;
}

HELPER uint64_t texel_address(uint64_t texture, const Level *level, int32_t x, int32_t y, int32_t z)
{
    return row_address(level, y, z) + (uint64_t)((uint32_t)x * texel_size(texture));
}

HELPER float from_srgb(float x)
{
    /* y^2.4 is y^2 times its own fifth root. */
    float y = (x + 0.055f) / 1.055f, square = y * y, root = 0.3f + 0.7f * y;
    ROLLED
    for (int step = 0; step < 5; step++)
        root = 0.8f * root + 0.2f * square / (root * root * root * root);
    return x <= 0.04045f ? x / 12.92f : square * root;
}

/* What a kernel sees of a channel of 8 or 16 bits, which lie at the bottom of `bits`. */
HELPER uint32_t widen_channel(uint64_t texture, uint32_t bits, uint32_t channel)
{
    uint32_t kind = FIELD(texture, kind), spare = 32 - 8 * FIELD(texture, channel_size);
    if (kind == TEXEL_FLOAT)
        return float_bits((float)__builtin_bit_cast(_Float16, (uint16_t)bits));
    bool is_signed = kind == TEXEL_SIGNED;
    int32_t integer = is_signed ? (int32_t)(bits << spare) >> spare : (int32_t)(bits << spare >> spare);
    if (!FIELD(texture, normalized_read))
        return (uint32_t)integer;
    float value = greater((float)integer / (float)(int32_t)(UINT32_MAX >> spare >> is_signed), -1);
    if (channel < 3 && FIELD(texture, srgb))
        value = from_srgb(value);
    return float_bits(value);
}

/* The address is valid even for a lane that is not `inside`, which gets `otherwise`. A narrow channel is read with the
 * word around it, as CPUs gather only words. */
HELPER uint32_t read_channel(uint64_t texture, uint64_t texel, uint32_t channel, bool inside, uint32_t otherwise)
{
    uint32_t size = FIELD(texture, channel_size);
    if (channel && channel >= FIELD(texture, channels))
        return 0;
    if (size == sizeof(Word)) {
        uint32_t word = READ(Word, texel + channel * sizeof(Word));
        return inside ? word : otherwise;
    }
    uint64_t address = texel + channel * size;
    uint32_t bits = READ(Word, address & -sizeof(Word)) >> (uint32_t)address % sizeof(Word) * 8;
    return widen_channel(texture, inside ? bits : otherwise, channel);
}

/* With integer coordinates there is no filter, and whatever lies outside is zero. */
void texture_fetch(uint64_t texture, uint32_t number, int32_t x, int32_t y, int32_t z, uint32_t *result)
{
    Level level = level_of(texture, number < FIELD(texture, level_count) ? number : 0);
    bool inside = (uint32_t)x < (uint32_t)level.size[0] && (uint32_t)y < (uint32_t)level.size[1] &&
                  (uint32_t)z < (uint32_t)level.size[2];
    UNROLLED
    for (uint32_t channel = 0; channel < CHANNELS; channel++)
        result[channel] = 0;
    if (!inside)
        return;
    uint64_t texel = texel_address(texture, &level, x, y, z);
    UNROLLED
    for (uint32_t channel = 0; channel < CHANNELS; channel++)
        result[channel] = read_channel(texture, texel, channel, true, 0);
}

/* ---- Coordinates ---- */

typedef struct {
    float at[3];
    int32_t offset[3];
    uint32_t layer; /* Of a cube map: its first face. */
    uint32_t face;
} Place;

/* The texel at or before a coordinate, and the weight of the next. */
typedef struct {
    int32_t index, fraction;
    int32_t period; /* In texels, if the texture repeats; otherwise 0. */
    bool bordered;
    uint64_t unused; /* A smaller structure is returned packed in 64-bit words, and stays so when it is inlined. */
} Axis;

HELPER Axis axis_of(uint64_t texture, uint32_t dimension, float x, int32_t offset, int32_t size, bool linear, bool cube)
{
    uint32_t mode = cube && FIELD(texture, seamless) ? TEXTURE_CLAMP : ITEM(texture, addressing, dimension);
    Axis axis = {.bordered = mode == TEXTURE_BORDER};
    if (cube || FIELD(texture, normalized_coordinates)) {
        if (mode == TEXTURE_WRAP || mode == TEXTURE_MIRROR) {
            int32_t copies = mode == TEXTURE_MIRROR ? 2 : 1;
            x -= (float)copies * __builtin_floorf(x * (mode == TEXTURE_MIRROR ? 0.5f : 1));
            axis.period = copies * size;
        }
        float steps = size <= 1 << 13 ? 0x1p21f : size <= 1 << 14 ? 0x1p22f : 0x1p25f; /* It is cut to fixed point. */
        x = __builtin_floorf(x * steps) * ((float)size / steps);
    }
    x = limit(x == x ? x : 0, -0x1p22f, 0x1p22f);
    float whole = __builtin_floorf(x);
    axis.index = (int32_t)whole + offset;
    if (linear) {
        int32_t from_centre = (int32_t)((x - whole) * ONE + 0.5f) - ONE / 2;
        axis.index += from_centre >> 8;
        /* Clamping comes before the weights, which shows in how those of a 3D texture round. */
        bool clamped = !cube && !axis.period && !axis.bordered && (uint32_t)axis.index >= (uint32_t)size - 1;
        axis.fraction = clamped ? 0 : from_centre & (ONE - 1);
    }
    return axis;
}

HELPER int32_t index_along(const Axis *axis, int32_t step, int32_t size, bool *inside)
{
    int32_t i = axis->index + step;
    if (axis->period) {
        i -= axis->period * (int32_t)__builtin_floorf(((float)i + 0.5f) * (1 / (float)axis->period));
        i = i < size ? i : axis->period - 1 - i;
    }
    *inside &= !axis->bordered | ((uint32_t)i < (uint32_t)size);
    return clamp(i, size);
}

/* A direction's coordinates along a face's rows and columns, and away from the cube's centre. */
HELPER void onto_face(uint32_t face, float x, float y, float z, float local[3])
{
    float sign = face % 2 ? -1 : 1;
    local[0] = face < 2 ? -sign * z : face < 4 ? x : sign * x;
    local[1] = face / 2 == 1 ? sign * z : -y;
    local[2] = sign * (face < 2 ? x : face < 4 ? y : z);
}

HELPER uint32_t face_towards(float x, float y, float z)
{
    float ax = __builtin_fabsf(x), ay = __builtin_fabsf(y), az = __builtin_fabsf(z);
    return az >= greater(ax, ay) ? 4 + (z < 0) : ay >= ax ? 2 + (y < 0) : x < 0;
}

HELPER void aim(Place *place, float x, float y, float z)
{
    float local[3];
    place->face = face_towards(x, y, z);
    onto_face(place->face, x, y, z, local);
    place->at[0] = 0.5f * local[0] / local[2] + 0.5f;
    place->at[1] = 0.5f * local[1] / local[2] + 0.5f;
}

/* Moves a texel that lies just off its face onto the next face. */
HELPER void cross_edge(int32_t index[3], uint32_t face, int32_t size)
{
    float s = (float)(2 * index[0] + 1 - size), t = (float)(2 * index[1] + 1 - size), sign = face % 2 ? -1 : 1;
    float out = sign * (float)size;
    Place place;
    aim(&place,
        face < 2   ? out
        : face < 4 ? s
                   : sign * s,
        face / 2 == 1 ? out : -t,
        face < 2   ? -sign * s
        : face < 4 ? sign * t
                   : out);
    index[0] = clamp((int32_t)(place.at[0] * (float)size), size);
    index[1] = clamp((int32_t)(place.at[1] * (float)size), size);
    index[2] += (int32_t)(place.face - face);
}

/* ---- Sampling ---- */

typedef struct {
    Level level;
    Axis axes[3];
} Footprint;

/* To the hardware a 1D texture is a row, sampled at its upper edge. That shows only if there is a border above it. */
HELPER bool is_half_border(uint64_t texture, uint32_t dimensions, bool linear)
{
    return dimensions == 1 && linear && ITEM(texture, addressing, 1) == TEXTURE_BORDER;
}

HELPER Footprint footprint_of(uint64_t texture, uint32_t number, const Place *place, uint32_t dimensions, bool linear,
                              bool cube)
{
    Footprint footprint = {level_of(texture, number), {}};
    UNROLLED
    for (uint32_t d = 0; d < dimensions; d++)
        footprint.axes[d] = axis_of(texture, d, place->at[d], place->offset[d], footprint.level.size[d], linear, cube);
    if (is_half_border(texture, dimensions, linear))
        footprint.axes[1] = (Axis){-1, ONE / 2, .bordered = true};
    return footprint;
}

/* `corner` has a bit for each dimension. */
HELPER uint64_t corner_address(uint64_t texture, const Footprint *footprint, const Place *place, uint32_t corner,
                               uint32_t dimensions, bool cube, bool *inside)
{
    const Level *level = &footprint->level;
    uint32_t last = (uint32_t)level->size[2] - (cube ? FACES : 1);
    int32_t index[3] = {0, 0, (int32_t)((place->layer < last ? place->layer : last) + place->face)};
    UNROLLED
    for (uint32_t d = 0; d < (dimensions == 3 ? 3 : 2); d++)
        index[d] = index_along(&footprint->axes[d], corner >> d & 1, level->size[d], inside);
    if (cube && FIELD(texture, seamless)) {
        UNROLLED
        for (uint32_t d = 0; d < 2; d++)
            index[d] = footprint->axes[d].index + (int32_t)(corner >> d & 1);
        cross_edge(index, place->face, level->size[0]);
    }
    return texel_address(texture, level, index[0], index[1], clamp(index[2], level->size[2]));
}

/* The hardware divides `weight` along z, then x, then y, and rounds each time. */
HELPER int32_t corner_weight(const Axis axes[3], uint32_t corner, int32_t weight)
{
    int32_t far = share(weight, axes[2].fraction);
    weight = corner & 4 ? far : weight - far;
    int32_t right = share(weight, axes[0].fraction);
    weight = corner & 1 ? right : weight - right;
    int32_t diagonal = share(weight, corner & 1 ? axes[1].fraction : ONE - axes[1].fraction);
    return (corner ^ corner >> 1) & 1 ? weight - diagonal : diagonal;
}

/* Narrow channels are filtered with 16 bits. */
HELPER float round_filtered(uint64_t texture, float value)
{
    uint32_t kind = FIELD(texture, kind);
    if (FIELD(texture, channel_size) == sizeof(float))
        return value;
    if (kind == TEXEL_FLOAT)
        return (float)(_Float16)value;
    float steps = kind == TEXEL_SIGNED ? INT16_MAX : UINT16_MAX;
    return __builtin_floorf(value * steps + 0.5f) / steps;
}

HELPER void sample(uint64_t texture, const Place *place, int32_t detail, uint32_t dimensions, bool cube,
                   uint32_t *result)
{
    bool linear = FIELD(texture, filter_texels);
    uint32_t levels = FIELD(texture, level_count), blends = FIELD(texture, filter_levels) & (levels > 1);
    uint32_t first = (uint32_t)(detail + (blends ? 0 : ONE / 2)) / ONE;
    uint32_t corners = linear ? 1U << (dimensions + is_half_border(texture, dimensions, linear)) : 1;
    int32_t upper_weight = blends ? detail % ONE : 0;
    bool filters = linear | blends;

    uint32_t sums[CHANNELS] = {0};
    ROLLED
    for (uint32_t upper = 0; upper <= blends; upper++) {
        uint32_t number = (uint32_t)least((int32_t)(first + upper), (int32_t)levels - 1);
        Footprint footprint = footprint_of(texture, number, place, dimensions, linear, cube);
        ROLLED
        for (uint32_t corner = 0; corner < corners; corner++) {
            bool inside = true;
            uint64_t texel = corner_address(texture, &footprint, place, corner, dimensions, cube, &inside);
            uint32_t values[CHANNELS];
            UNROLLED
            for (uint32_t c = 0; c < CHANNELS; c++)
                values[c] = read_channel(texture, texel, c, inside, ITEM(texture, border, c));
            if (filters) {
                int32_t weight = corner_weight(footprint.axes, corner, upper ? upper_weight : ONE - upper_weight);
                UNROLLED
                for (uint32_t c = 0; c < CHANNELS; c++)
                    values[c] =
                        float_bits(float_from(sums[c]) + (float)weight / ONE * float_from(weight ? values[c] : 0));
            }
            UNROLLED
            for (uint32_t c = 0; c < CHANNELS; c++)
                sums[c] = values[c];
        }
    }
    UNROLLED
    for (uint32_t c = 0; c < CHANNELS; c++)
        result[c] = filters ? float_bits(round_filtered(texture, float_from(sums[c]))) : sums[c];
}

/* One channel of the four texels that a linear filter would blend, anticlockwise from the lower left. */
HELPER void gather(uint64_t texture, const Place *place, uint32_t channel, bool cube, uint32_t *result)
{
    Footprint footprint = footprint_of(texture, 0, place, 2, true, cube);
    UNROLLED
    for (uint32_t i = 0; i < 4; i++) {
        bool inside = true;
        uint64_t texel = corner_address(texture, &footprint, place, i ^ i >> 1 ^ 2, 2, cube, &inside);
        result[i] = read_channel(texture, texel, channel, inside, ITEM(texture, border, channel));
    }
}

/* They all take the same arguments. `choice` is a level of detail, or the channel to gather. */
#define LOOKUP(name, cube, ...)                                                                                     \
    void texture_##name(uint64_t texture, float x, float y, float z, int32_t dx, int32_t dy, int32_t dz,            \
                        uint32_t layer, int32_t choice, uint32_t *result)                                           \
    {                                                                                                               \
        Place place = {{x, y, z}, {dx, dy, dz}, (layer > UINT16_MAX ? UINT16_MAX : layer) * (cube ? FACES : 1), 0}; \
        if (cube)                                                                                                   \
            aim(&place, x, y, z);                                                                                   \
        __VA_ARGS__;                                                                                                \
    }
LOOKUP(sample_1d, false, sample(texture, &place, choice, 1, false, result))
LOOKUP(sample_2d, false, sample(texture, &place, choice, 2, false, result))
LOOKUP(sample_3d, false, sample(texture, &place, choice, 3, false, result))
LOOKUP(sample_cube, true, sample(texture, &place, choice, 2, true, result))
LOOKUP(gather_2d, false, gather(texture, &place, (uint32_t)choice, false, result))
LOOKUP(gather_cube, true, gather(texture, &place, (uint32_t)choice, true, result))

/* ---- Levels of detail ---- */

int32_t texture_detail(uint64_t texture, float level, uint32_t biased)
{
    level = __builtin_truncf(level * ONE) / ONE + (biased ? float_from(FIELD(texture, level_bias)) : 0);
    level = limit(level, float_from(FIELD(texture, min_level)), float_from(FIELD(texture, max_level)));
    return (int32_t)(limit(level, 0, (float)(FIELD(texture, level_count) - 1)) * ONE);
}

/* The hardware's estimate of a vector's length. */
HELPER float rough_length(float x, float y, float z)
{
    x = __builtin_fabsf(x), y = __builtin_fabsf(y), z = __builtin_fabsf(z);
    float low = lesser(x, y), high = greater(x, y);
    return greater(high, z) + 11 / 32.f * limit(z, low, high) + lesser(low, z) / 4;
}

/* The longest reach of a pixel, along its sides or its diagonals, as a power of two. */
HELPER float level_for(const float a[3], const float b[3])
{
    float sides = greater(rough_length(a[0], a[1], a[2]), rough_length(b[0], b[1], b[2]));
    float diagonals = greater(rough_length(a[0] + b[0], a[1] + b[1], a[2] + b[2]),
                              rough_length(a[0] - b[0], a[1] - b[1], a[2] - b[2]));
    uint32_t bits = float_bits(greater(sides, 11 / 16.f * diagonals));
    float mantissa = float_from((bits & 0x7fffff) | float_bits(1)), r = (mantissa - 1) / (mantissa + 1);
    return (float)((int32_t)(bits >> 23) - 127) + r * (2.88539f + r * r * (0.9618f + r * r * 0.62f));
}

float texture_level_by_slopes(uint64_t texture, float ax, float ay, float az, float bx, float by, float bz)
{
    Level level = level_of(texture, 0);
    float a[3] = {ax, ay, az}, b[3] = {bx, by, bz};
    UNROLLED
    for (uint32_t d = 0; d < 3; d++) {
        float scale = FIELD(texture, normalized_coordinates) ? (float)level.size[d] : 1;
        a[d] *= scale, b[d] *= scale;
    }
    return level_for(a, b);
}

float texture_level_on_cube(uint64_t texture, float ax, float ay, float az, float bx, float by, float bz, float x,
                            float y, float z)
{
    uint32_t face = face_towards(x, y, z);
    float at[3], a[3], b[3];
    onto_face(face, x, y, z, at);
    onto_face(face, ax, ay, az, a);
    onto_face(face, bx, by, bz, b);
    float scale = 0.5f * (float)level_of(texture, 0).size[0] / at[2];
    UNROLLED
    for (uint32_t d = 0; d < 3; d++) {
        a[d] = (a[d] - a[2] * at[d] / at[2]) * scale;
        b[d] = (b[d] - b[2] * at[d] / at[2]) * scale;
    }
    return level_for(a, b);
}

/* ---- Queries ---- */

uint32_t texture_size(uint64_t texture, uint32_t dimension, int32_t number)
{
    Level level = level_of(texture, (uint32_t)clamp(number, (int32_t)FIELD(texture, level_count)));
    return (uint32_t)(dimension == 0 ? level.size[0] : dimension == 1 ? level.size[1] : level.size[2]);
}

/* PTX gives formats in OpenCL's numbers. */
uint32_t texture_channel_type(uint64_t texture)
{
    enum { SNORM_8 = 0x10d0, UNORM_8 = 0x10d2, SIGNED_8 = 0x10d7, UNSIGNED_8 = 0x10da, HALF = 0x10dd };
    uint32_t kind = FIELD(texture, kind), doublings = FIELD(texture, channel_size) / 2;
    if (kind == TEXEL_FLOAT)
        return HALF + doublings - 1;
    if (FIELD(texture, normalized_read) && doublings < 2)
        return (kind == TEXEL_SIGNED ? SNORM_8 : UNORM_8) + doublings;
    return (kind == TEXEL_SIGNED ? SIGNED_8 : UNSIGNED_8) + doublings;
}

uint32_t texture_channel_order(uint64_t texture)
{
    enum { R = 0x10b0, RG = 0x10b2, RGBA = 0x10b5 };
    uint32_t channels = FIELD(texture, channels);
    return channels == 1 ? R : channels == 2 ? RG : RGBA;
}

/* ---- Surfaces ---- */

uint32_t surface_texel_size(uint64_t surface) { return texel_size(surface); }

/* Where `size` bytes lie that start `x` bytes into a row. If that is outside, 0 or with `clamps` the nearest place. */
uint64_t surface_address(uint64_t surface, int32_t x, int32_t y, int32_t z, int32_t size, uint32_t clamps)
{
    Level level = level_of(surface, 0);
    int32_t starts = ((level.size[0] * (int32_t)texel_size(surface) - size) & -size) + 1;
    int32_t i = clamp(x, starts), j = clamp(y, level.size[1]), k = clamp(z, level.size[2]);
    bool found = (starts > 0) & (clamps | ((i == x) & (j == y) & (k == z)));
    return found ? row_address(&level, j, k) + (uint32_t)i : 0;
}

/* Converts a value to the surface's format, and stores it in one channel of a texel. */
void surface_store_channel(uint64_t surface, uint64_t texel, uint32_t channel, uint32_t value)
{
#define WRITE(Type) (*(__attribute__((address_space(SPACE_GLOBAL))) Type *)(texel + channel * sizeof(Type)))
    uint32_t kind = FIELD(surface, kind), size = FIELD(surface, channel_size), most = UINT32_MAX >> (32 - 8 * size);
    if (channel >= FIELD(surface, channels))
        return;
    if (size == sizeof(Word)) {
        WRITE(Word) = value;
        return;
    }
    int32_t half = (int32_t)(most / 2);
    if (kind == TEXEL_FLOAT)
        value = __builtin_bit_cast(uint16_t, (_Float16)float_from(value));
    else if (kind == TEXEL_SIGNED)
        value = (uint32_t)((int32_t)value < ~half ? ~half : least((int32_t)value, half));
    else
        value = value < most ? value : most;
    if (size == 1)
        WRITE(uint8_t) = (uint8_t)value;
    else
        WRITE(uint16_t) = (uint16_t)value;
}
