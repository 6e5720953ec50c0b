/* What NVSHMEM's calls do, for kernels and for the library alike. The heaps of one host's PEs are mapped into each
 * other, so an access is a load or a store; the rest is left to the library. Each is complete when it returns, so
 * ordering needs only a fence. */
#pragma once
#include "state.h"

#include <string.h>

/* The threads that make a call together. */
enum { HEDDLE_SHMEM_THREAD, HEDDLE_SHMEM_WARP, HEDDLE_SHMEM_BLOCK };

typedef struct {
    int scope;
    unsigned index, size;
} HeddleShmemGroup;

/* ---- What differs between the two ---- */

#ifdef __CUDACC__
#define HEDDLE_SHMEM_INLINE static __device__ __forceinline__
#define HEDDLE_SHMEM_CALL(entry, ...) __heddle_call_host((uint64_t)(entry), __VA_ARGS__)
/* Lanes take turns at each volatile access that might be to shared memory. */
#define HEDDLE_SHMEM_VOLATILE(Word, address) (*(volatile Word __attribute__((address_space(1))) *)(uintptr_t)(address))
#define HEDDLE_SHMEM_UNTIL(condition) \
    for (; !(condition);) {           \
    }
#define HEDDLE_SHMEM_FENCE() __threadfence_system()
#define HEDDLE_SHMEM_FETCH(Name, name, word, value) atomic##Name##_system(word, value)
#define HEDDLE_SHMEM_EXCHANGE(word, value) atomicExch_system(word, value)
#define HEDDLE_SHMEM_REPLACE(word, expected, value) atomicCAS_system(word, expected, value)

extern "C" __device__ uint64_t __heddle_call_host(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);

HEDDLE_SHMEM_INLINE HeddleShmemGroup heddle_shmem_group(int scope)
{
    unsigned index = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    unsigned size = blockDim.x * blockDim.y * blockDim.z, rest = size - index / 32 * 32;
    if (scope == HEDDLE_SHMEM_WARP)
        return {scope, index % 32, rest < 32 ? rest : 32};
    return scope == HEDDLE_SHMEM_BLOCK ? HeddleShmemGroup{scope, index, size} : HeddleShmemGroup{scope, 0, 1};
}

HEDDLE_SHMEM_INLINE void heddle_shmem_gather(HeddleShmemGroup group)
{
    if (group.scope == HEDDLE_SHMEM_BLOCK)
        __syncthreads();
    if (group.scope == HEDDLE_SHMEM_WARP)
        __syncwarp(~0u >> (32 - group.size));
}

template <class Word>
HEDDLE_SHMEM_INLINE void heddle_shmem_copy_words(void *to, const void *from, size_t size, HeddleShmemGroup group)
{
#pragma unroll 1
    for (size_t i = group.index; i < size / sizeof(Word); i += group.size)
        static_cast<Word *>(to)[i] = static_cast<const Word *>(from)[i];
}

HEDDLE_SHMEM_INLINE void heddle_shmem_copy(void *to, const void *from, size_t size, HeddleShmemGroup group)
{
    if (((uintptr_t)to | (uintptr_t)from | size) % 4 == 0)
        heddle_shmem_copy_words<uint32_t>(to, from, size, group);
    else
        heddle_shmem_copy_words<char>(to, from, size, group);
}
#else /* The library, which defines HEDDLE_SHMEM_UNTIL. */
#define HEDDLE_SHMEM_INLINE static inline
#define HEDDLE_SHMEM_CALL(entry, ...) (entry)(__VA_ARGS__)
#define HEDDLE_SHMEM_VOLATILE(Word, address) (*(volatile Word *)(address))
#define HEDDLE_SHMEM_FENCE() __sync_synchronize()
#define HEDDLE_SHMEM_FETCH(Name, name, word, value) __sync_fetch_and_##name(word, value)
#define HEDDLE_SHMEM_EXCHANGE(word, value) __atomic_exchange_n(word, value, __ATOMIC_SEQ_CST)
#define HEDDLE_SHMEM_REPLACE(word, expected, value) __sync_val_compare_and_swap(word, expected, value)

HEDDLE_SHMEM_INLINE void heddle_shmem_gather(HeddleShmemGroup group) { (void)group; }

HEDDLE_SHMEM_INLINE void heddle_shmem_copy(void *to, const void *from, size_t size, HeddleShmemGroup group)
{
    (void)group;
    memmove(to, from, size);
}
#endif

/* ---- Words ---- */

#define HEDDLE_SHMEM_ACCESS(Word)                                      \
    return op == HEDDLE_SHMEM_LOAD ? HEDDLE_SHMEM_VOLATILE(Word, word) \
                                   : (HEDDLE_SHMEM_VOLATILE(Word, word) = (Word)value, 0)

#define HEDDLE_SHMEM_UPDATE(Word)                                                                           \
    switch (op) {                                                                                           \
    case HEDDLE_SHMEM_SWAP: return HEDDLE_SHMEM_EXCHANGE((Word *)word, (Word)value);                        \
    case HEDDLE_SHMEM_COMPARE_SWAP: return HEDDLE_SHMEM_REPLACE((Word *)word, (Word)expected, (Word)value); \
    case HEDDLE_SHMEM_ADD: return HEDDLE_SHMEM_FETCH(Add, add, (Word *)word, (Word)value);                  \
    case HEDDLE_SHMEM_AND: return HEDDLE_SHMEM_FETCH(And, and, (Word *)word, (Word)value);                  \
    case HEDDLE_SHMEM_OR: return HEDDLE_SHMEM_FETCH(Or, or, (Word *)word, (Word)value);                     \
    case HEDDLE_SHMEM_XOR: return HEDDLE_SHMEM_FETCH(Xor, xor, (Word *)word, (Word)value);                  \
    default: HEDDLE_SHMEM_ACCESS(Word);                                                                     \
    }

/* Gives the word's earlier value, unless it stores. */
HEDDLE_SHMEM_INLINE uint64_t heddle_shmem_apply(void *word, size_t size, int op, uint64_t value, uint64_t expected)
{
    switch (size) {
    case 1: HEDDLE_SHMEM_ACCESS(uint8_t);
    case 2: HEDDLE_SHMEM_ACCESS(uint16_t);
    case 4: HEDDLE_SHMEM_UPDATE(unsigned);
    default: HEDDLE_SHMEM_UPDATE(unsigned long long);
    }
}

HEDDLE_SHMEM_INLINE uint64_t heddle_shmem_load(const void *word, size_t size)
{
    return heddle_shmem_apply((void *)word, size, HEDDLE_SHMEM_LOAD, 0, 0);
}

/* ---- Reaching a PE ---- */

/* Where a PE's copy of a symmetric range is mapped, or NULL. */
HEDDLE_SHMEM_INLINE char *heddle_shmem_map(const HeddleShmem *state, const void *far, size_t size, int pe)
{
    uintptr_t offset = (uintptr_t)far - (uintptr_t)state;
    int is_sound =
        ((unsigned)pe < (unsigned)state->pes) & (offset <= state->heap_size) & (size <= state->heap_size - offset);
    char *heap = state->heaps[(unsigned)pe % HEDDLE_SHMEM_MAX_PES];
    return is_sound && heap ? heap + offset : NULL;
}

HEDDLE_SHMEM_INLINE uint64_t heddle_shmem_update(const HeddleShmem *state, void *far, size_t size, int pe, int op,
                                                 uint64_t value, uint64_t expected)
{
    char *word = heddle_shmem_map(state, far, size, pe);
    if (word && (unsigned)op <= HEDDLE_SHMEM_XOR)
        return heddle_shmem_apply(word, size, op, value, expected);
    return HEDDLE_SHMEM_CALL(state->far_word, (uintptr_t)far, size, (uint64_t)pe, (uint64_t)op, value, expected);
}

/* The action is a put or a get. */
HEDDLE_SHMEM_INLINE void heddle_shmem_move(const HeddleShmem *state, int action, void *dest, const void *source,
                                           size_t size, int pe, HeddleShmemGroup group)
{
    int puts = action == HEDDLE_SHMEM_put;
    const void *far = puts ? dest : source, *near = puts ? source : dest;
    char *mapped = heddle_shmem_map(state, far, size, pe);
    if (mapped)
        heddle_shmem_copy(puts ? mapped : dest, puts ? source : mapped, size, group);
    else if (group.index == 0 && size)
        HEDDLE_SHMEM_CALL(state->far_move, (uintptr_t)far, size, (uint64_t)pe, (uint64_t)action, (uintptr_t)near, 0);
}

HEDDLE_SHMEM_INLINE HeddleShmemGroup heddle_shmem_alone(void)
{
    HeddleShmemGroup group = {HEDDLE_SHMEM_THREAD, 0, 1};
    return group;
}

HEDDLE_SHMEM_INLINE void heddle_shmem_transfer(const HeddleShmem *state, const HeddleShmemCall *call,
                                               HeddleShmemGroup group)
{
    heddle_shmem_gather(group);
    if (call->dest_gap || call->source_gap)
        for (size_t at = group.index * call->size; at < call->count * call->size; at += group.size * call->size)
            heddle_shmem_move(state, call->action, (char *)call->dest + (ptrdiff_t)at * (call->dest_gap + 1),
                              (const char *)call->source + (ptrdiff_t)at * (call->source_gap + 1), call->size, call->pe,
                              heddle_shmem_alone());
    else if (call->count)
        heddle_shmem_move(state, call->action, call->dest, call->source, call->count * call->size, call->pe, group);
    heddle_shmem_gather(group);
    if (call->signal && group.index == 0) {
        HEDDLE_SHMEM_FENCE();
        heddle_shmem_update(state, call->signal, 8, call->pe, call->op, call->value, 0);
    }
}

/* ---- Waiting ---- */

/* Words are compared at the top of 64 bits, with the sign turned over if they have one. */
HEDDLE_SHMEM_INLINE int heddle_shmem_is_met(const HeddleShmemCall *call, uint64_t word, uint64_t wanted)
{
    uint64_t sign = (uint64_t)(call->number == HEDDLE_SHMEM_SIGNED) << 63;
    uint64_t a = word << (64 - 8 * call->size) ^ sign, b = wanted << (64 - 8 * call->size) ^ sign;
    switch (call->op) {
    case NVSHMEM_CMP_EQ: return a == b;
    case NVSHMEM_CMP_NE: return a != b;
    case NVSHMEM_CMP_GT: return a > b;
    case NVSHMEM_CMP_LE: return a <= b;
    case NVSHMEM_CMP_LT: return a < b;
    default: return a >= b;
    }
}

/* Looks once at the words in `dest`, against those in `source` or else `value`. True if a wait for them is over. */
HEDDLE_SHMEM_INLINE int heddle_shmem_look(const HeddleShmemCall *call, uint64_t *answer)
{
    uint64_t word = 0, watched = 0, met = 0, first = SIZE_MAX;
    for (size_t i = 0; i < call->count; i++) {
        if (call->skipped && call->skipped[i])
            continue;
        watched++;
        word = heddle_shmem_load((char *)call->dest + i * call->size, call->size);
        uint64_t wanted = call->value;
        if (call->source)
            memcpy(&wanted, (const char *)call->source + i * call->size, call->size);
        if (!heddle_shmem_is_met(call, word, wanted))
            continue;
        if (call->indices)
            call->indices[met] = i;
        first = met++ ? first : i;
    }
    switch (call->answer) {
    case HEDDLE_SHMEM_ONE: *answer = word; return met != 0;
    case HEDDLE_SHMEM_ALL: *answer = met == watched; return met == watched;
    default: *answer = call->answer == HEDDLE_SHMEM_ANY ? first : met; return met || !watched;
    }
}

/* ---- All of them ---- */

/* One thread has the library do it, and lets other blocks run meanwhile. */
HEDDLE_SHMEM_INLINE void heddle_shmem_delegate(const HeddleShmem *state, HeddleShmemCall call, HeddleShmemGroup group)
{
    heddle_shmem_gather(group);
    if (group.index == 0)
        HEDDLE_SHMEM_UNTIL(HEDDLE_SHMEM_CALL(state->advance, (uintptr_t)&call, 0, 0, 0, 0, 0) ||
                           !heddle_shmem_load(&state->is_open, 8));
    heddle_shmem_gather(group);
}

/* In a kernel the action is a constant, so only one case remains. */
HEDDLE_SHMEM_INLINE uint64_t heddle_shmem_act(const HeddleShmem *state, HeddleShmemCall call, HeddleShmemGroup group)
{
    uint64_t answer = 0;
    switch (call.action) {
    case HEDDLE_SHMEM_put:
    case HEDDLE_SHMEM_get: heddle_shmem_transfer(state, &call, group); return 0;
    case HEDDLE_SHMEM_word:
        return heddle_shmem_update(state, call.dest, call.size, call.pe, call.op, call.value, call.expected);
    case HEDDLE_SHMEM_test: heddle_shmem_look(&call, &answer); break;
    case HEDDLE_SHMEM_wait: HEDDLE_SHMEM_UNTIL(heddle_shmem_look(&call, &answer)); break;
    case HEDDLE_SHMEM_quiet: break;
    default: heddle_shmem_delegate(state, call, group); return 0;
    }
    HEDDLE_SHMEM_FENCE();
    return answer;
}
