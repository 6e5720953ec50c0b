/* The checker's state for the block that a station is running. Only that block's threads touch it, one at a time. */
#pragma once
#include "abi/check.h"
#include "check/area.h"
#include "cpu/station.h"

enum { BLOCK_WARPS = MAX_BLOCK_THREADS / WARP_SIZE, AREA_VIEWS = 32, BLOCK_FLAGS = 256, FULL_BARRIERS = 16 };

/* A stretch of memory in which an access needs no more tests than those of its shadow. */
typedef struct {
    uintptr_t start;
    size_t size;   /* 0 once the view is stale. */
    Shadow shadow; /* Has no arrays for memory that is Heddle's own. */
    Cell floor;    /* Each cell below it precedes the whole grid. */
    MemoryKind kind;
    uint8_t tag; /* The grid's for this area, or 0. */
    bool may_write;
    bool is_mixed; /* Its cells may be those of jobs that do not precede this one. */
    bool is_open;  /* To the host or another process. */
    Area *area;    /* Counted. NULL for shared and local memory. */
    Ref name;      /* Of a shared variable. */
} View;

/* To whom a fence makes a thread's accesses visible. */
typedef enum { SCOPE_BLOCK, SCOPE_DEVICE, SCOPE_COUNT } Scope;

/* What a thread, or all threads of a block, have learnt through flags and partial barriers. */
typedef struct {
    Knowledge *known;
    Knowledge *observed;            /* It will be known after a fence. Until then the cache may be stale. */
    Knowledge *fenced[SCOPE_COUNT]; /* What a strong write hands on. */
} Learning;

typedef struct {
    Cell stamp; /* Of its accesses now. */
    uint32_t time;
    Learning learning;
    uint32_t stored; /* The site, plus one, of its last write since the block's last barrier. */
    uintptr_t lent;  /* What the device runtime last returned, which may be a buffer for parameters. */
} Lane;

/* The last time at which all of a warp, or all of a block, met: what any of them did before it precedes what any does
 * from then on. */
typedef struct {
    uint32_t time;
    Cell stamp;
} Meeting;

typedef struct {
    uint32_t arrived; /* Threads. */
    uint32_t first_thread;
    bool is_partial;
    Knowledge *known;
} BarrierState;

/* A thread that made a write and exited, while others went to a barrier or a collective that it belongs to. If one of
 * those ends with the same write, the thread has not returned early but passed the meeting by. */
typedef struct {
    uint32_t stored;     /* As its Lane had it; 0 if there is no such thread. */
    uint32_t first, end; /* The threads that the meeting was for. */
    FindingRecord finding;
} Skip;

/* The last answer for a site, where getting one takes a lock. */
typedef struct {
    uint64_t question[2];
    uintptr_t answer;
} Memo;

typedef struct {
    CheckPort port;
    Station *station;
    Job *job;
    uint64_t grid_id;
    Ref kernel;
    const SiteTable *sites;
    uint32_t thread_count;

    /* view.c's. */
    View *by_slot[UINT8_MAX + 1];
    View areas[AREA_VIEWS], local, passing;
    VECTOR(View) shared;
    Shadow shared_shadow;
    size_t shared_size, fresh_local_size;
    unsigned next_view, races_with_boxes;
    uint32_t generation;

    /* order.c's. */
    VECTOR(uint32_t) runs;
    Meeting block, warps[BLOCK_WARPS];
    uint32_t exchanged[BLOCK_WARPS]; /* When a whole warp last exchanged values, which it must have read by then. */
    bool has_learnt;                 /* Some Knowledge here is not empty. */
    bool is_subtle;                  /* Stamps alone do not tell what precedes what. */
    Learning learning;
    BarrierState barriers[BLOCK_BARRIERS];
    Knowledge *flags[BLOCK_FLAGS];

    /* meeting.c's. */
    uint32_t full_barriers[FULL_BARRIERS]; /* The sites, plus one, of some that all threads have come to. */
    Skip skip;

    /* deadlock.c's. */
    bool is_busy, polls_other_process;
    uint64_t polling_since;

    Memo origins[64], races[64];
    _Alignas(16) char scratch[16]; /* Where wrong accesses go. */
    Lane lanes[MAX_BLOCK_THREADS];
} Probe;

static inline Probe *probe_of(const Block *block) { return block->tool; }

/* The thread with this index in the block. */
Party probe_party(const Probe *probe, uint32_t thread, uint32_t site, Deed deed);

/* The same, at the wait or the call that it has last come to. */
static inline Party probe_waiter(const Probe *probe, uint32_t thread, Deed deed)
{
    return probe_party(probe, thread, probe->port.mail[thread].site, deed);
}

/* The slot for a question. If it held another, its answer is now 0. */
static inline Memo *memo_for(Memo memos[static 64], uint64_t first, uint64_t second)
{
    Memo *memo = &memos[(first * 31 + second) * UINT64_C(0x9e3779b97f4a7c15) >> 58];
    if (memo->question[0] != first || memo->question[1] != second)
        *memo = (Memo){{first, second}, 0};
    return memo;
}

/* The watcher's hooks. */
void probe_begin_block(Station *station);
void probe_end_block(Station *station);

/* access.c: fills in the port's hooks. */
void access_connect(CheckPort *port);

/* services.c: the station's services, with the checker between them and the kernel. */
const Services *checked_services(void);

/* What the thread that is calling the device runtime on this worker knows. */
Knowledge *services_caller_knowledge(void);
