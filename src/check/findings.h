/* What the checker leaves in the journal for `heddle check` to report. */
#pragma once
#include "tool/journal.h"

enum { RECORD_FINDING = RECORD_OF_TOOL, RECORD_STACK, RECORD_FAULT, RECORD_GAP };

/* What the parties to each are, in their order. */
typedef enum {
    PROBLEM_OUT_OF_BOUNDS, /* The access. So also for those down to the next comment. */
    PROBLEM_WILD_POINTER,
    PROBLEM_MISALIGNED,
    PROBLEM_USE_AFTER_FREE,
    PROBLEM_HOST_MEMORY,
    PROBLEM_DEVICE_MEMORY,
    PROBLEM_PEER_MEMORY,
    PROBLEM_EARLY_FREE,        /* An access, and a free that is not ordered after it. */
    PROBLEM_RACE,              /* The later access and the earlier. */
    PROBLEM_UNINITIALIZED,     /* The first read, the last that only moved the value, and the use. */
    PROBLEM_ABSENT_SOURCE,     /* The same, but the first is a shuffle from a lane that took no part. */
    PROBLEM_DIVERGENT_BARRIER, /* Two threads at different barriers. */
    PROBLEM_SKIPPED_BARRIER,   /* A thread at a barrier, and maybe one that went on without it. */
    PROBLEM_OUTSIDE_MASK,      /* A thread that its own mask leaves out. */
    PROBLEM_MISSING_LANE,      /* A thread that waits, and the one that it waits for. */
    PROBLEM_STUCK_BARRIER,     /* Two threads that wait for each other, or one that waits in vain. */
    PROBLEM_ENDLESS_POLL,      /* The thread. */
    PROBLEM_LEAK,              /* The allocation. */
    PROBLEM_COUNT
} Problem;

/* RECORD_STACK: calls on the host, the innermost first, without Heddle's own. */
enum { MAX_FRAMES = 12 };
typedef struct {
    uint32_t count;
    bool is_from_library; /* One of Heddle's libraries made the call to the driver. */
    struct {
        Ref file;
        uint64_t address; /* As the file has it, and within the instruction. */
    } frames[MAX_FRAMES];
} StackRecord;

typedef enum { ACTOR_NONE, ACTOR_THREAD, ACTOR_HOST, ACTOR_COPY, ACTOR_FILL, ACTOR_LIBRARY } Actor;

typedef enum {
    DEED_READ,
    DEED_WRITE,
    DEED_UPDATE,
    DEED_ALLOCATE,
    DEED_FREE,
    DEED_WAIT,
    DEED_SKIP,
    DEED_ASK, /* For a copy that was refused. */
    DEED_MOVE,
    DEED_BRANCH,
    DEED_ADDRESS,
    DEED_PASS,
    DEED_PRINT,
    DEED_DELIVER, /* To the host. */
    DEED_COUNT
} Deed;

#define UNKNOWN_SITE UINT32_MAX

/* Who did what, and where in the program. */
typedef struct {
    uint8_t actor, deed;
    Ref name;      /* A thread's KernelRecord, or a library's function. */
    uint32_t site; /* Of a thread. */
    Ref stack;     /* Where the host did it, or asked for it. */
    uint32_t block[3], thread[3];
    uint64_t stream;
    uint64_t size; /* Of an access, or 0. */
} Party;

typedef enum {
    MEMORY_NONE,
    MEMORY_DEVICE,
    MEMORY_MANAGED,
    MEMORY_PINNED,
    MEMORY_HEAP, /* From malloc in a kernel. */
    MEMORY_SHARED,
    MEMORY_LOCAL,
    MEMORY_COUNT
} MemoryKind;

/* The memory that a finding is about. */
typedef struct {
    uint8_t kind;
    int32_t device;
    Ref name; /* The symbol of a variable. */
    uint64_t size;
    int64_t offset; /* Of the access. */
    Party made, freed;
} Target;

/* How far apart the two sides of a race are. */
typedef enum { APART_IN_WARP, APART_IN_BLOCK, APART_IN_GRID, APART_IN_STREAMS, APART_FROM_HOST } Distance;

/* RECORD_FINDING: the first time that a problem arose at one place, and how often it has. */
typedef struct {
    uint32_t problem;
    uint32_t detail;        /* A Distance, an alignment, or a warp's mask. */
    _Atomic uint64_t count; /* Of a leak: the allocations that are live now, */
    _Atomic uint64_t bytes; /* and their size. */
    uint64_t address;
    Party parties[3];
    Target target;
} FindingRecord;

/* RECORD_FAULT is empty: a kernel has failed, so the program cannot free its memory.
 * RECORD_GAP is a string that says what could not be checked. */
