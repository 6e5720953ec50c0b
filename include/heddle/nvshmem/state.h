/* What NVSHMEM's headers and its library agree on. Programs are compiled with these layouts, so a change needs a new
 * HEDDLE_SHMEM_FORMAT, and the library must go on serving the old ones. */
#pragma once
#include <stddef.h>
#include <stdint.h>

enum { HEDDLE_SHMEM_FORMAT = 1, HEDDLE_SHMEM_MAX_PES = 1024, HEDDLE_SHMEM_MAX_TEAMS = 64 };

typedef int32_t nvshmem_team_t;
enum { NVSHMEM_TEAM_INVALID = -1, NVSHMEM_TEAM_WORLD, NVSHMEM_TEAM_SHARED, NVSHMEMX_TEAM_NODE };
enum { NVSHMEM_CMP_EQ, NVSHMEM_CMP_NE, NVSHMEM_CMP_GT, NVSHMEM_CMP_LE, NVSHMEM_CMP_LT, NVSHMEM_CMP_GE };

/* What can be done to a word of 1, 2, 4 or 8 bytes. Those after the first two need 4 or 8. */
enum {
    HEDDLE_SHMEM_LOAD,
    HEDDLE_SHMEM_STORE,
    HEDDLE_SHMEM_SWAP,
    HEDDLE_SHMEM_COMPARE_SWAP,
    HEDDLE_SHMEM_ADD,
    HEDDLE_SHMEM_AND,
    HEDDLE_SHMEM_OR,
    HEDDLE_SHMEM_XOR,
    NVSHMEM_SIGNAL_SET = HEDDLE_SHMEM_STORE,
    NVSHMEM_SIGNAL_ADD = HEDDLE_SHMEM_ADD
};

/* What a wait or test gives: the one word, whether all words are met, the index of one, or the indices of several. */
enum { HEDDLE_SHMEM_ONE, HEDDLE_SHMEM_ALL, HEDDLE_SHMEM_ANY, HEDDLE_SHMEM_SOME };

/* How the elements of a reduction are read, and what is done to them. */
enum { HEDDLE_SHMEM_UNSIGNED, HEDDLE_SHMEM_SIGNED, HEDDLE_SHMEM_FLOAT, HEDDLE_SHMEM_BFLOAT };
enum {
    HEDDLE_SHMEM_sum,
    HEDDLE_SHMEM_prod,
    HEDDLE_SHMEM_min,
    HEDDLE_SHMEM_max,
    HEDDLE_SHMEM_and,
    HEDDLE_SHMEM_or,
    HEDDLE_SHMEM_xor
};

/* The collectives come last. */
// clang-format off
#define HEDDLE_SHMEM_ACTIONS(X)                                \
    X(put) X(get) X(word) X(test) X(wait) X(quiet) X(global_exit) \
    X(barrier) X(broadcast) X(fcollect) X(alltoall) X(reduce) X(reducescatter)

#define HEDDLE_SHMEM_ACTION(name) HEDDLE_SHMEM_##name,
enum { HEDDLE_SHMEM_ACTIONS(HEDDLE_SHMEM_ACTION) HEDDLE_SHMEM_ACTION_COUNT };
#undef HEDDLE_SHMEM_ACTION
// clang-format on

/* What every call of the API comes down to. Members that its action does not use are 0. */
typedef struct {
    int action;
    int pe; /* Or the root. */
    void *dest;
    const void *source;
    size_t count, size; /* Of elements. */
    int op;             /* On a word or a signal, or a comparison, or a reduction. */
    int number;         /* The kind of its elements. */
    uint64_t value, expected;
    uint64_t *signal;
    ptrdiff_t dest_gap, source_gap; /* A stride less one. */
    nvshmem_team_t team;
    int stage; /* The library's. */
    int answer;
    const int *skipped;
    size_t *indices;
} HeddleShmemCall;

/* A function of the library that kernels call. */
typedef uint64_t HeddleShmemEntry(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);

typedef struct {
    int32_t size, index; /* The size is 0 for a team that this PE is not in. */
    int32_t members[HEDDLE_SHMEM_MAX_PES];
} HeddleShmemTeam;

/* The start of a PE's symmetric heap. */
typedef struct {
    int32_t pe, pes;
    uint64_t heap_size, is_open;
    /* These two reach what is not mapped, and report what is out of bounds. */
    HeddleShmemEntry *far_word; /* (address, size, PE, op, value, expected) gives the earlier value. */
    HeddleShmemEntry *far_move; /* (address, size, PE, put or get, own address) */
    /* (call) takes a collective or an exit as far as it goes without waiting, and is true once that is done. */
    HeddleShmemEntry *advance;
    char *heaps[HEDDLE_SHMEM_MAX_PES]; /* As this PE sees them, or NULL for those that it cannot. */
    HeddleShmemTeam teams[HEDDLE_SHMEM_MAX_TEAMS];
} HeddleShmem;
