#include "libs/common/elements.h"

#include "libs/common/vectorize.h"

#include <math.h>
#include <string.h>

/* ---- Floats narrower than float, without branches so that loops vectorise ---- */

typedef struct {
    unsigned exponent, fraction; /* Bits. */
    uint32_t largest;            /* The code of the largest finite number. */
    bool has_infinity, saturates;
} Format;

static const Format HALF = {5, 10, 0x7bff, true, false};
static const Format E4M3 = {4, 3, 0x7e, false, true};
static const Format E5M2 = {5, 2, 0x7b, true, true};

enum { FLOAT_FRACTION = 23, FLOAT_BIAS = 127, FLOAT_INFINITY = 0x7f800000, FLOAT_NAN = 0x7fffffff };

typedef union {
    float value;
    uint32_t bits;
} Float;

INLINED uint32_t bits_of(float value) { return (Float){.value = value}.bits; }
INLINED float float_of(uint32_t bits) { return (Float){.bits = bits}.value; }
INLINED uint32_t choose(bool first, uint32_t a, uint32_t b) { return b ^ ((a ^ b) & -(uint32_t)first); }
INLINED uint32_t rebias(Format f) { return (FLOAT_BIAS + 1 - (1U << (f.exponent - 1))) << FLOAT_FRACTION; }

INLINED uint32_t shift_to_nearest(uint32_t bits, unsigned shift)
{
    return (bits + (1U << (shift - 1)) - 1 + (bits >> shift & 1)) >> shift;
}

INLINED float decode(uint32_t code, Format f)
{
    unsigned width = f.exponent + f.fraction;
    uint32_t magnitude = code & ((1U << width) - 1), smallest = rebias(f) + (1U << FLOAT_FRACTION);
    uint32_t shifted = magnitude << (FLOAT_FRACTION - f.fraction);
    uint32_t subnormal = bits_of(float_of(shifted + smallest) - float_of(smallest));
    uint32_t finite = choose(magnitude >> f.fraction, shifted + rebias(f), subnormal);
    uint32_t special = choose(f.has_infinity && magnitude == f.largest + 1, FLOAT_INFINITY, FLOAT_NAN);
    return float_of(choose(magnitude > f.largest, special, finite) | code >> width << 31);
}

INLINED uint32_t encode(float value, Format f)
{
    unsigned width = f.exponent + f.fraction, dropped = FLOAT_FRACTION - f.fraction;
    uint32_t magnitude = bits_of(value) & FLOAT_NAN, smallest = rebias(f) + (1U << FLOAT_FRACTION);
    uint32_t aligner = smallest + (dropped << FLOAT_FRACTION); /* Its last place is that of the subnormals. */
    uint32_t subnormal = bits_of(float_of(magnitude) + float_of(aligner)) - aligner;
    uint32_t code = choose(magnitude < smallest, subnormal, shift_to_nearest(magnitude - rebias(f), dropped));
    code = MIN(code, f.largest + !f.saturates) | bits_of(value) >> 31 << width;
    return choose(magnitude > FLOAT_INFINITY, (1U << width) - 1, code);
}

INLINED uint32_t encode_bfloat(float value)
{
    return choose(isnan(value), 0x7fff, shift_to_nearest(bits_of(value), 16));
}

/* Keeps a trace of what it drops, so that rounding once more gives the nearest. */
INLINED float round_to_odd(double value)
{
    float nearest = (float)value;
    return float_of((bits_of(nearest) - (fabs((double)nearest) > fabs(value))) | ((double)nearest != value));
}

INLINED double saturate(double value, double least, double greatest)
{
    return isnan(value) ? 0 : nearbyint(value < least ? least : value > greatest ? greatest : value);
}

/* ---- The types ---- */

#define NO_COMPLEX (-1)
#define SINGLE(v) _Generic((v), float: (v), default: round_to_odd(v))

/* The real type and its complex form; how it is stored; the precision that holds it; the value of a stored v, and how
 * a float or double v is stored. */
#define TYPES(X)                                                                                      \
    X(CUDA_R_32F, CUDA_C_32F, float, 32F, v, v)                                                       \
    X(CUDA_R_64F, CUDA_C_64F, double, 64F, v, v)                                                      \
    X(CUDA_R_16F, CUDA_C_16F, uint16_t, 32F, decode(v, HALF), encode(SINGLE(v), HALF))                \
    X(CUDA_R_16BF, CUDA_C_16BF, uint16_t, 32F, float_of((uint32_t)v << 16), encode_bfloat(SINGLE(v))) \
    X(CUDA_R_8F_E4M3, NO_COMPLEX, uint8_t, 32F, decode(v, E4M3), encode(SINGLE(v), E4M3))             \
    X(CUDA_R_8F_E5M2, NO_COMPLEX, uint8_t, 32F, decode(v, E5M2), encode(SINGLE(v), E5M2))             \
    X(CUDA_R_8I, CUDA_C_8I, int8_t, 32F, v, saturate(v, INT8_MIN, INT8_MAX))                          \
    X(CUDA_R_8U, CUDA_C_8U, uint8_t, 32F, v, saturate(v, 0, UINT8_MAX))                               \
    X(CUDA_R_16I, CUDA_C_16I, int16_t, 32F, v, saturate(v, INT16_MIN, INT16_MAX))                     \
    X(CUDA_R_16U, CUDA_C_16U, uint16_t, 32F, v, saturate(v, 0, UINT16_MAX))                           \
    X(CUDA_R_32I, CUDA_C_32I, int32_t, 64F, v, saturate(v, INT32_MIN, INT32_MAX))                     \
    X(CUDA_R_32U, CUDA_C_32U, uint32_t, 64F, v, saturate(v, 0, UINT32_MAX))

typedef void Converter(void *restrict to, const void *restrict from, size_t count);

#define CONVERTER(name, To, From, expression)                                                         \
    VECTORIZED(name, (void *restrict to, const void *restrict from, size_t count), (to, from, count)) \
    {                                                                                                 \
        for (size_t i = 0; i < count; i++) {                                                          \
            From v = ((const From *)from)[i];                                                         \
            ((To *)to)[i] = (To)(expression);                                                         \
        }                                                                                             \
    }
#define X(real, pair, Stored, precision, value, stored) \
    CONVERTER(real##_to_float, float, Stored, value)    \
    CONVERTER(real##_to_double, double, Stored, value)  \
    CONVERTER(real##_from_float, Stored, float, stored) \
    CONVERTER(real##_from_double, Stored, double, stored)
TYPES(X)
#undef X

typedef struct {
    size_t size;
    cudaDataType real, precision;
    bool is_complex;
    Converter *to[2], *from[2]; /* By CUDA_R_32F and CUDA_R_64F. */
} Type;

enum { TYPE_COUNT = CUDA_R_4F_E2M1 + 1 };

#define CONVERTERS(prefix) \
    {prefix##to_float, prefix##to_double}, { prefix##from_float, prefix##from_double }
#define X(real, pair, Stored, precision, value, stored)                                                          \
    [real] = {sizeof(Stored), real, CUDA_R_##precision, false, CONVERTERS(real##_)},                             \
    [(pair) == NO_COMPLEX ? TYPE_COUNT + (real) : (pair)] = {2 * sizeof(Stored), real, CUDA_C_##precision, true, \
                                                             CONVERTERS(real##_)},
static const Type types[] = {TYPES(X)}; /* Rows from TYPE_COUNT on are never read. */
#undef X

static const Type *type_of(cudaDataType type)
{
    static const Type unknown;
    return (unsigned)type < TYPE_COUNT ? &types[type] : &unknown;
}

size_t element_size(cudaDataType type) { return type_of(type)->size; }
bool element_is_complex(cudaDataType type) { return type_of(type)->is_complex; }
cudaDataType element_real_type(cudaDataType type) { return type_of(type)->real; }
cudaDataType element_precision(cudaDataType type) { return type_of(type)->precision; }

bool element_is_integer(cudaDataType type)
{
    Element half = element_of(type, 0.5);
    return element_size(type) && element_load(&half, type) == 0;
}

Number element_load(const void *element, cudaDataType type)
{
    const Type *t = type_of(type);
    union {
        double parts[2];
        Number number;
    } value = {{0}};
    if (t->size)
        t->to[CUDA_R_64F](value.parts, element, 1 + t->is_complex);
    return value.number;
}

void element_store(void *element, cudaDataType type, Number value)
{
    const Type *t = type_of(type);
    double parts[] = {creal(value), cimag(value)};
    if (t->size)
        t->from[CUDA_R_64F](element, parts, 1 + t->is_complex);
}

void elements_convert(void *to, cudaDataType to_type, const void *from, cudaDataType from_type, size_t count)
{
    const Type *target = type_of(to_type), *source = type_of(from_type);
    bool alike = target->is_complex == source->is_complex;
    if (to_type == from_type)
        memmove(to, from, count * source->size);
    else if (alike && target->precision == to_type)
        source->to[target->real](to, from, count << source->is_complex);
    else if (alike && source->precision == from_type)
        target->from[source->real](to, from, count << source->is_complex);
    else
        for (size_t i = 0; i < count; i++)
            element_store((char *)to + i * target->size, to_type,
                          element_load((const char *)from + i * source->size, from_type));
}
