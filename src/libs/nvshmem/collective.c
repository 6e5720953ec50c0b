/* A collective is a barrier, after which each member fetches what it needs, and a second barrier. */
#include "libs/common/elements.h"
#include "libs/nvshmem/pe.h"

#include <stdlib.h>

enum { CHUNK_SIZE = 256 << 10 };
enum { STAGE_START, STAGE_GATHERING, STAGE_PARTING };

/* ---- Folding ---- */

typedef void Fold(void *totals, const void *operands, size_t count, int op);

#define EACH(expression)               \
    for (size_t i = 0; i < count; i++) \
    a[i] = (expression)
#define DEFINE_FOLD(T, more_cases)                                                 \
    static void fold_##T(void *totals, const void *operands, size_t count, int op) \
    {                                                                              \
        T *restrict a = totals;                                                    \
        const T *restrict b = operands;                                            \
        switch (op) {                                                              \
        case HEDDLE_SHMEM_sum: EACH(a[i] + b[i]); break;                           \
        case HEDDLE_SHMEM_prod: EACH(a[i] * b[i]); break;                          \
        case HEDDLE_SHMEM_min: EACH(MIN(a[i], b[i])); break;                       \
        case HEDDLE_SHMEM_max:                                                     \
            EACH(MAX(a[i], b[i]));                                                 \
            break;                                                                 \
            more_cases                                                             \
        }                                                                          \
    }
#define BITWISE                                      \
    case HEDDLE_SHMEM_and: EACH(a[i] & b[i]); break; \
    case HEDDLE_SHMEM_or: EACH(a[i] | b[i]); break;  \
    case HEDDLE_SHMEM_xor: EACH(a[i] ^ b[i]); break;
#define DEFINE_INTEGER_FOLDS(bits) DEFINE_FOLD(int##bits##_t, ) DEFINE_FOLD(uint##bits##_t, BITWISE)

DEFINE_INTEGER_FOLDS(8)
DEFINE_INTEGER_FOLDS(16)
DEFINE_INTEGER_FOLDS(32)
DEFINE_INTEGER_FOLDS(64)
DEFINE_FOLD(float, )
DEFINE_FOLD(double, )

/* By kind of number and by size. Floats of 16 bits are folded as floats. */
static Fold *const folds[][4] = {
    [HEDDLE_SHMEM_UNSIGNED] = {fold_uint8_t, fold_uint16_t, fold_uint32_t, fold_uint64_t},
    [HEDDLE_SHMEM_SIGNED] = {fold_int8_t, fold_int16_t, fold_int32_t, fold_int64_t},
    [HEDDLE_SHMEM_FLOAT] = {NULL, fold_float, fold_float, fold_double},
    [HEDDLE_SHMEM_BFLOAT] = {NULL, fold_float},
};

typedef struct {
    char elements[CHUNK_SIZE], totals[2 * CHUNK_SIZE], operands[2 * CHUNK_SIZE];
} Scratch;

/* Folds a chunk of all members' sources, in their order, and says where the result is. */
static const void *fold_chunk(const HeddleShmemCall *call, size_t offset, size_t size, Scratch *scratch)
{
    const HeddleShmemTeam *team = team_of(call->team);
    bool is_narrow = call->number >= HEDDLE_SHMEM_FLOAT && call->size == 2;
    cudaDataType narrow = call->number == HEDDLE_SHMEM_FLOAT ? CUDA_R_16F : CUDA_R_16BF;
    size_t count = size / call->size;
    for (int i = 0; i < team->size; i++) {
        char *room = i ? scratch->operands : scratch->totals;
        nvshmem_getmem(is_narrow ? scratch->elements : room, (const char *)call->source + offset, size,
                       team->members[i]);
        if (is_narrow)
            elements_convert(room, CUDA_R_32F, scratch->elements, narrow, count);
        if (i)
            folds[call->number][__builtin_ctzl(call->size)](scratch->totals, room, count, call->op);
    }
    if (is_narrow)
        elements_convert(scratch->elements, narrow, scratch->totals, CUDA_R_32F, count);
    return is_narrow ? scratch->elements : scratch->totals;
}

/* Only one member reads each chunk, and that one writes it, so a reduction may be done in place. */
static void reduce(const HeddleShmemCall *call)
{
    const HeddleShmemTeam *team = team_of(call->team);
    bool scatters = call->action == HEDDLE_SHMEM_reducescatter;
    size_t size = call->count * call->size, own = (size_t)team->index;
    size_t step = CHUNK_SIZE * (scatters ? 1 : (size_t)team->size);
    Scratch *scratch = malloc(sizeof *scratch);
    if (!scratch)
        pe_fail("PE %d is out of memory", nvshmem_my_pe());
    for (size_t at = scatters ? 0 : own * CHUNK_SIZE; at < size; at += step) {
        size_t part = MIN(size - at, CHUNK_SIZE);
        const void *result = fold_chunk(call, at + (scatters ? own * size : 0), part, scratch);
        for (int i = 0; i < team->size; i++)
            if (!scatters || i == team->index)
                nvshmem_putmem((char *)call->dest + at, result, part, team->members[i]);
    }
    free(scratch);
}

/* ---- The others ---- */

static void collect(const HeddleShmemCall *call)
{
    const HeddleShmemTeam *team = team_of(call->team);
    size_t size = call->count * call->size,
           offset = call->action == HEDDLE_SHMEM_alltoall ? (size_t)team->index * size : 0;
    for (int i = 0; i < team->size; i++)
        nvshmem_getmem((char *)call->dest + (size_t)i * size, (const char *)call->source + offset, size,
                       team->members[i]);
}

static void broadcast(const HeddleShmemCall *call)
{
    const HeddleShmemTeam *team = team_of(call->team);
    if (call->pe < 0 || call->pe >= team->size)
        pe_fail("PE %d names root %d in a team of %d", nvshmem_my_pe(), call->pe, team->size);
    if (call->pe != team->index || call->dest != call->source)
        nvshmem_getmem(call->dest, call->source, call->count * call->size, team->members[call->pe]);
}

static void arrive(HeddleShmemCall *call, int stage)
{
    uint64_t details = (uint64_t)call->pe << 8 | (uint64_t)call->op << 4 | (uint64_t)call->number;
    barrier_arrive(call->team, call->action, call->count * call->size ^ details << 40);
    call->stage = stage;
}

static bool advance(HeddleShmemCall *call)
{
    if (call->action == HEDDLE_SHMEM_global_exit)
        pe_end_job((int)call->value);
    if (call->stage == STAGE_START)
        arrive(call, call->action == HEDDLE_SHMEM_barrier ? STAGE_PARTING : STAGE_GATHERING);
    if (call->stage == STAGE_GATHERING && barrier_is_over(call->team)) {
        (call->action >= HEDDLE_SHMEM_reduce      ? reduce
         : call->action == HEDDLE_SHMEM_broadcast ? broadcast
                                                  : collect)(call);
        arrive(call, STAGE_PARTING);
    }
    return call->stage == STAGE_PARTING && barrier_is_over(call->team);
}

uint64_t collective_advance(uint64_t call, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f)
{
    (void)b, (void)c, (void)d, (void)e, (void)f;
    return advance((HeddleShmemCall *)(uintptr_t)call);
}
