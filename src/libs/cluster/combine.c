#include "libs/cluster/combine.h"

#include "libs/common/call.h"
#include "libs/common/vectorize.h"

#include <string.h>

enum { BLOCK_LENGTH = 1024 };

/* Beside the reductions: multiplying by the one element of `right`, and dividing by the int that it points to. */
enum { SCALE = REDUCE_XOR + 1, DIVIDE };

typedef void Fold(void *result, const void *left, const void *right, size_t count, int op);

#define EACH(expression) _Pragma("omp simd") for (size_t i = 0; i < count; i++) r[i] = (expression)

#define DEFINE_FOLD(name, T, cases)                                                                    \
    VECTORIZED(fold_##name, (void *result, const void *left, const void *right, size_t count, int op), \
               (result, left, right, count, op))                                                       \
    {                                                                                                  \
        T *r = result;                                                                                 \
        const T *a = left, *b = right;                                                                 \
        switch (op) {                                                                                  \
            cases                                                                                      \
        }                                                                                              \
    }

/* `Wide` holds both an element and the number of ranks. */
#define ARITHMETIC(Wide, is_nan)                                            \
    case REDUCE_PRODUCT: EACH(a[i] * b[i]); break;                          \
    case REDUCE_MAX: EACH(((a[i] < b[i]) | (is_nan)) ? b[i] : a[i]); break; \
    case REDUCE_MIN: EACH(((a[i] > b[i]) | (is_nan)) ? b[i] : a[i]); break; \
    case SCALE: EACH(a[i] * b[0]); break;                                   \
    case DIVIDE: EACH(a[i] / (Wide)(*(const int *)right)); break;           \
    default: EACH(a[i] + b[i]);

#define BITWISE                                \
    case REDUCE_AND: EACH(a[i] & b[i]); break; \
    case REDUCE_OR: EACH(a[i] | b[i]); break;  \
    default: EACH(a[i] ^ b[i]);

// clang-format off
#define NATIVE_TYPES(X)                                           \
    X(8I, int8_t, int, 0)       X(8U, uint8_t, int, 0)            \
    X(16I, int16_t, int, 0)     X(16U, uint16_t, int, 0)          \
    X(32I, int32_t, int, 0)     X(32U, uint32_t, uint32_t, 0)     \
    X(64I, int64_t, int64_t, 0) X(64U, uint64_t, uint64_t, 0)     \
    X(32F, float, float, a[i] != a[i]) X(64F, double, double, a[i] != a[i])

#define X(name, T, Wide, is_nan) DEFINE_FOLD(name, T, ARITHMETIC(Wide, is_nan))
NATIVE_TYPES(X)
#undef X
DEFINE_FOLD(bits, uint8_t, BITWISE)

typedef struct {
    size_t size;
    Fold *fold;
    cudaDataType narrow; /* Set for a type that is reduced as floats. */
} Type;

#define X(name, T, Wide, is_nan) [CUDA_R_##name] = {sizeof(T), fold_##name, 0},
#define NARROW(type, size) [type] = {size, fold_32F, type},
static const Type bytes = {1, fold_bits, 0}, types[] = {
    NATIVE_TYPES(X)
    NARROW(CUDA_R_16F, 2) NARROW(CUDA_R_16BF, 2) NARROW(CUDA_R_8F_E4M3, 1) NARROW(CUDA_R_8F_E5M2, 1)
};
#undef X
// clang-format on

size_t combine_size(cudaDataType type) { return types[type].size; }

typedef struct {
    char *result;
    const Operand *operands;
    int operand_count;
    size_t count, parts;
    const Type *type;
    Reduction op;
} Combination;

typedef struct {
    _Alignas(64) char bytes[BLOCK_LENGTH * sizeof(double)];
} Block;

static const void *widen(const Type *type, const void *elements, size_t count, void *room)
{
    if (!type->narrow)
        return elements;
    elements_convert(room, CUDA_R_32F, elements, type->narrow, count);
    return room;
}

/* An operand's elements as they are folded, in `room` unless they need no change. */
static const void *prepare(const Combination *c, const Operand *operand, size_t offset, size_t count, Block *room)
{
    const void *elements = widen(c->type, operand->elements + offset, count, room);
    if (c->op != REDUCE_SCALED_SUM)
        return elements;
    Element scalar;
    c->type->fold(room, elements, widen(c->type, &operand->scalar, 1, &scalar), count, SCALE);
    return room;
}

static void combine_block(const Combination *c, size_t offset, size_t count)
{
    const Type *type = c->type;
    Block total, next;
    void *result = c->result + offset, *last_target = type->narrow || c->op == REDUCE_AVERAGE ? &total : result;
    const void *so_far = prepare(c, c->operands, offset, count, &total);
    for (int i = 1; i < c->operand_count; i++) {
        void *target = i + 1 < c->operand_count ? &total : last_target;
        type->fold(target, so_far, prepare(c, &c->operands[i], offset, count, &next), count, c->op);
        so_far = target;
    }
    if (c->op == REDUCE_AVERAGE) {
        type->fold(&total, so_far, &c->operand_count, count, DIVIDE);
        so_far = &total;
    }
    if (type->narrow)
        elements_convert(result, type->narrow, so_far, CUDA_R_32F, count);
    else if (so_far != result)
        memcpy(result, so_far, count * type->size);
}

static void combine_part(const void *context, size_t part)
{
    const Combination *c = context;
    size_t end = part_start(c->count, part + 1, c->parts, BLOCK_LENGTH);
    for (size_t at = part_start(c->count, part, c->parts, BLOCK_LENGTH); at < end; at += BLOCK_LENGTH)
        combine_block(c, at * c->type->size, MIN(end - at, BLOCK_LENGTH));
}

void combine(void *result, const Operand *operands, int operand_count, size_t count, cudaDataType type, Reduction op,
             bool shares)
{
    Combination c = {result, operands, operand_count, count, shares ? call_parts((double)count) : 1, &types[type], op};
    if (op >= REDUCE_AND) {
        c.count *= c.type->size;
        c.type = &bytes;
    }
    call_in_parallel(c.parts, combine_part, &c);
}
