/* A collective is a barrier, after which each member fetches what it needs, and a second barrier. */
#include "libs/cluster/combine.h"
#include "libs/nvshmem/pe.h"

#include <stdlib.h>

enum { CHUNK_SIZE = 256 << 10 };
enum { STAGE_START, STAGE_GATHERING, STAGE_PARTING };

/* By kind of number and by size. */
static const cudaDataType types[][4] = {
    [HEDDLE_SHMEM_UNSIGNED] = {CUDA_R_8U, CUDA_R_16U, CUDA_R_32U, CUDA_R_64U},
    [HEDDLE_SHMEM_SIGNED] = {CUDA_R_8I, CUDA_R_16I, CUDA_R_32I, CUDA_R_64I},
    [HEDDLE_SHMEM_FLOAT] = {[1] = CUDA_R_16F, CUDA_R_32F, CUDA_R_64F},
    [HEDDLE_SHMEM_BFLOAT] = {[1] = CUDA_R_16BF},
};

static const Reduction reductions[] = {
    [HEDDLE_SHMEM_sum] = REDUCE_SUM, [HEDDLE_SHMEM_prod] = REDUCE_PRODUCT, [HEDDLE_SHMEM_min] = REDUCE_MIN,
    [HEDDLE_SHMEM_max] = REDUCE_MAX, [HEDDLE_SHMEM_and] = REDUCE_AND,      [HEDDLE_SHMEM_or] = REDUCE_OR,
    [HEDDLE_SHMEM_xor] = REDUCE_XOR,
};

/* `rooms` has a chunk for each member, and the first gets the result. The caller may be a kernel, so it works alone. */
static void reduce_chunk(const HeddleShmemCall *call, size_t offset, size_t size, Operand *operands, char *rooms)
{
    const HeddleShmemTeam *team = team_of(call->team);
    const char *source = (const char *)call->source + offset;
    for (int i = 0; i < team->size; i++) {
        char *mapped = heddle_shmem_map(&pe.header->state, source, size, team->members[i]),
             *room = rooms + (size_t)i * size;
        if (!mapped)
            nvshmem_getmem(room, source, size, team->members[i]);
        operands[i].elements = mapped ?: room;
    }
    combine(rooms, operands, team->size, size / call->size, types[call->number][__builtin_ctzl(call->size)],
            reductions[call->op], false);
}

/* Only one member reads each chunk, and that one writes it, so a reduction may be done in place. */
static void reduce(const HeddleShmemCall *call)
{
    const HeddleShmemTeam *team = team_of(call->team);
    bool scatters = call->action == HEDDLE_SHMEM_reducescatter;
    size_t size = call->count * call->size, own = (size_t)team->index, members = (size_t)team->size;
    Operand *operands = malloc(members * (sizeof *operands + MIN(size, CHUNK_SIZE)));
    if (!operands)
        pe_fail("PE %d is out of memory", nvshmem_my_pe());
    char *rooms = (char *)(operands + members);
    for (size_t at = scatters ? 0 : own * CHUNK_SIZE; at < size; at += CHUNK_SIZE * (scatters ? 1 : members)) {
        size_t part = MIN(size - at, CHUNK_SIZE);
        reduce_chunk(call, at + (scatters ? own * size : 0), part, operands, rooms);
        for (int i = 0; i < team->size; i++)
            if (!scatters || i == team->index)
                nvshmem_putmem((char *)call->dest + at, rooms, part, team->members[i]);
    }
    free(operands);
}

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
