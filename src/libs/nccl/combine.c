#include "libs/nccl/combine.h"

#include "libs/common/call.h"
#include "libs/common/vectorize.h"

#include <string.h>

enum { BLOCK_LENGTH = 1024 };

/* Beside ncclSum to ncclMin: multiplying by the one element of `b`, and dividing by the int that `b` points to. */
enum { SCALE = ncclNumOps, DIVIDE };

typedef void Fold(void *result, const void *a, const void *b, size_t count, int op);

#define EACH(expression) _Pragma("omp simd") for (size_t i = 0; i < count; i++) r[i] = (expression)

/* A NaN counts as missing in a minimum or maximum. `Wide` holds both a T and the number of ranks. */
#define DEFINE_FOLD(T, Wide, is_nan)                                                                \
    VECTORIZED(fold_##T, (void *result, const void *left, const void *right, size_t count, int op), \
               (result, left, right, count, op))                                                    \
    {                                                                                               \
        T *r = result;                                                                              \
        const T *a = left, *b = right;                                                              \
        switch (op) {                                                                               \
        case ncclSum: EACH(a[i] + b[i]); break;                                                     \
        case ncclProd: EACH(a[i] * b[i]); break;                                                    \
        case ncclMax: EACH((a[i] < b[i]) | is_nan(a[i]) ? b[i] : a[i]); break;                      \
        case ncclMin: EACH((a[i] > b[i]) | is_nan(a[i]) ? b[i] : a[i]); break;                      \
        case SCALE: EACH(a[i] * b[0]); break;                                                       \
        default: EACH(a[i] / (Wide) * (const int *)right); break;                                   \
        }                                                                                           \
    }
#define NEVER(value) 0

DEFINE_FOLD(int8_t, int, NEVER)
DEFINE_FOLD(uint8_t, int, NEVER)
DEFINE_FOLD(int32_t, int, NEVER)
DEFINE_FOLD(uint32_t, uint32_t, NEVER)
DEFINE_FOLD(int64_t, int64_t, NEVER)
DEFINE_FOLD(uint64_t, uint64_t, NEVER)
DEFINE_FOLD(float, float, !!__builtin_isnan)
DEFINE_FOLD(double, double, !!__builtin_isnan)

typedef struct {
    const char *name;
    size_t size;
    Fold *fold;
    cudaDataType narrow; /* Set for a type that is reduced as floats. */
} Type;

#define TYPE(type, size, T, narrow) [type] = {#type, size, fold_##T, narrow}
static const Type types[ncclNumTypes] = {
    TYPE(ncclInt8, 1, int8_t, 0),
    TYPE(ncclUint8, 1, uint8_t, 0),
    TYPE(ncclInt32, 4, int32_t, 0),
    TYPE(ncclUint32, 4, uint32_t, 0),
    TYPE(ncclInt64, 8, int64_t, 0),
    TYPE(ncclUint64, 8, uint64_t, 0),
    TYPE(ncclFloat32, 4, float, 0),
    TYPE(ncclFloat64, 8, double, 0),
    TYPE(ncclFloat16, 2, float, CUDA_R_16F),
    TYPE(ncclBfloat16, 2, float, CUDA_R_16BF),
    TYPE(ncclFloat8e4m3, 1, float, CUDA_R_8F_E4M3),
    TYPE(ncclFloat8e5m2, 1, float, CUDA_R_8F_E5M2),
};

size_t type_size(ncclDataType_t type) { return types[type].size; }
const char *type_name(ncclDataType_t type) { return types[type].name; }

typedef struct {
    char *result;
    const Operand *operands;
    int operand_count;
    size_t count, parts;
    const Type *type;
    ncclRedOp_t op;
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
    if (c->op != SCALED_SUM)
        return elements;
    Element scalar;
    c->type->fold(room, elements, widen(c->type, &operand->scalar, 1, &scalar), count, SCALE);
    return room;
}

static void combine_block(const Combination *c, size_t offset, size_t count)
{
    const Type *type = c->type;
    Block total, next;
    void *result = c->result + offset, *last_target = type->narrow || c->op == ncclAvg ? &total : result;
    const void *so_far = prepare(c, c->operands, offset, count, &total);
    for (int i = 1; i < c->operand_count; i++) {
        void *target = i + 1 < c->operand_count ? &total : last_target;
        type->fold(target, so_far, prepare(c, &c->operands[i], offset, count, &next), count,
                   c->op < ncclAvg ? (int)c->op : ncclSum);
        so_far = target;
    }
    if (c->op == ncclAvg) {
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

void combine(void *result, const Operand *operands, int operand_count, size_t count, ncclDataType_t type,
             ncclRedOp_t op)
{
    Combination c = {result, operands, operand_count, count, call_parts((double)count), &types[type], op};
    call_in_parallel(c.parts, combine_part, &c);
}
