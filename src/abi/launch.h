/* What a compiled kernel and the CPU device agree on: the records that a kernel reads, and how it is entered.
 * These layouts live only in the kernel cache, whose key holds the compiler's build, so they may change freely. */
#pragma once
#include <stdint.h>

enum {
    WARP_SIZE = 32,
    MAX_BLOCK_THREADS = 1024,
    BLOCK_BARRIERS = 16,
    /* Room for a block's threads with the padding that the vector form may add to rows and gangs. */
    MAX_BLOCK_POSITIONS = 2 * MAX_BLOCK_THREADS,
    MAX_GANG = 256,
};

typedef struct Services Services;
typedef struct Thread Thread;

/* A running block. Each worker keeps one, and changes only `ctaid` from block to block of a launch. Nothing in it
 * changes while a block runs.
 *
 * Each thread has a position, which places its frame, its local memory and its Thread record:
 * tid.x + row_pitch * (tid.y + ntid.y * tid.z). The arrays have room for KernelInfo's `positions`, or where that is 0,
 * for the block's threads rounded up to whole warps. They are aligned to 128 bytes or more. */
typedef struct Block {
    uint32_t ctaid[3], nctaid[3], ntid[3];
    uint32_t dynamic_shared_size;
    uint32_t shared_size; /* Static and dynamic. */
    uint32_t
        local_size; /* For each thread, a multiple of 16: KernelInfo's `local_size`, and the stack if it has one. */
    uint32_t worker, workers;
    uint32_t awaits_blocks; /* What its polling loops wait for is probably another block. */
    uint64_t grid_id;
    const void *params;
    const uint64_t *symbols; /* The address or handle of each of the module's symbols, by its index. */
    const Services *services;
    /* Shared address 0. It is aligned to 1024, and what lies within 2 GiB of it is shared memory or faults. */
    char *shared;
    char *local;  /* local_size bytes for each position. */
    char *frames; /* KernelInfo's `frame_size` bytes for each position. */
    Thread *threads;
    void *grid_workspace; /* Zeroed memory for the grid barrier of a cooperative launch, else NULL. */
    void *owner;          /* For the services. */
    void *tool;           /* For the code that an instrument adds. */
} Block;

/* What never changes about a thread, from block to block of a launch. */
struct Thread {
    const Block *block;        /* NULL at a position that is padding. */
    struct WarpFrames *frames; /* Those of the 32 positions round its own. */
    uint32_t tid[3];
    uint32_t index; /* In the block, with x fastest. */
    uint32_t position;
};

/* Why a thread stopped. The comments name what it leaves in its frame. */
typedef enum {
    WAIT_NONE,        /* It has not started, or may go on. */
    WAIT_EXITED,      /* It has finished. */
    WAIT_YIELD,       /* Other lanes should run first. */
    WAIT_POLL,        /* It went round a polling loop. */
    WAIT_BARRIER,     /* members: the thread count or 0; a: the barrier's number; b: its vote. */
    WAIT_ARRIVE,      /* The same, but it does not wait. */
    WAIT_ACTIVE_MASK, /* Nothing. */
    WAIT_SYNC_WARP,   /* members. */
    WAIT_BALLOT,      /* members; a: its vote. */
    WAIT_SHUFFLE,     /* members; a: its value; b: the lane to read. */
    WAIT_WARP_CALL,   /* members; a and b: the low and high half of the routine's address. */
    WAIT_KINDS
} WaitKind;

/* Frames are interleaved by warp: an item at `offset` in the frame of the thread at `position` lies at
 *     frames + (position / 32 * frame_size + offset) * 32 + position % 32 * sizeof item. */
typedef struct WarpFrames {
    uint32_t point[WARP_SIZE]; /* Where it resumes: 0 at the start. Points are numbered in program order. */
    uint32_t wait[WARP_SIZE];  /* A WaitKind. */
    uint32_t members[WARP_SIZE], a[WARP_SIZE], b[WARP_SIZE];
    uint32_t result[WARP_SIZE];  /* What the wait gave. */
    uint32_t words[][WARP_SIZE]; /* A warp routine's operands and results, then the thread's live values. */
} WarpFrames;

/* Reads and writes the words in the columns of `lanes`, and leaves the other columns as they are. */
typedef void WarpRoutine(uint32_t words[][WARP_SIZE], uint32_t lanes);

/* A compiled kernel exports one of these, under the name KERNEL_INFO_SYMBOL. It has either form, or both. */
typedef struct {
    /* The vector form. Returns 0 once the block has finished, or 1 after it left every thread's frame
     * for the block scheduler. */
    uint32_t (*run_block)(const Block *block);
    /* The thread form: runs a thread from its `point` until it must wait. */
    void (*run_thread)(Thread *thread);
    const char *note;              /* The form, its width and the reason, for HEDDLE_LOG=jit. */
    const struct SiteTable *sites; /* NULL unless it is instrumented. */
    uint32_t frame_size;
    uint32_t local_size;
    uint32_t uses_stack;         /* Recursion or alloca: local memory must also hold the context's stack size. */
    uint32_t shared_size;        /* Static shared memory with its padding: dynamic shared memory starts here. */
    uint32_t flushes_subnormals; /* It must run with the host treating subnormal operands and results as zero. */
    uint32_t row_pitch;          /* 0 stands for ntid.x. */
    uint32_t positions;
    uint32_t reads_threads; /* Whether it needs the Thread records. */
    uint32_t waits;         /* Whether it has wait points. If not, one call of run_thread finishes a thread. */
} KernelInfo;

#define KERNEL_INFO_SYMBOL "heddle_kernel"
