/* The contract between lower/ and widen/: the LLVM IR of one thread.
 *
 * Functions. The kernel is `void THREAD_ENTRY(ptr thread)`. Any other function that survives inlining is a lane
 * function: the vector form calls it once for each active lane. A lane function has no wait point, which means no
 * waiting marker, no volatile shared access and no polling loop. If it uses a marker, or the shared or local space,
 * its first parameter is the `ptr thread` of its caller. Calls through a pointer, as to services, are also made lane
 * by lane.
 *
 * Values are scalars of at most 64 bits, and i128 for an atomic access. A PTX vector access is one scalar access for
 * each element, and the first has the alignment of the whole; widen/ groups them again. Inactive lanes compute on
 * arbitrary values, so nothing but memory accesses, calls and integer division may trap or be undefined.
 *
 * Memory. An access to a PTX space goes through `inttoptr` to a pointer of that Space, and widen/ makes it fault if its
 * address lacks its `align`. Address space 0 is Heddle's own memory, which is not tested. Atomics are `atomicrmw`,
 * `cmpxchg`, atomic loads and stores and `fence`; a fence for the block alone is left out, or is "singlethread". */
#pragma once

#define THREAD_ENTRY "heddle.entry"
#define SITES_SYMBOL "heddle.sites" /* An instrumented kernel's SiteTable. */

/* Metadata on `atomicrmw fadd`: subnormal operands and results count as zero. */
#define METADATA_FLUSH "heddle.ftz"

typedef enum {
    SPACE_HOST = 0,
    SPACE_GLOBAL = 1,    /* An i64 host address. */
    SPACE_GENERIC = 2,   /* The same, but it may lie in shared or local memory. */
    SPACE_SHARED = 3,    /* An i32 offset from Block's `shared`. */
    SPACE_CONSTANT = 4,  /* An i64 host address of what is always readable and does not change during the block: the
                            Block, parameters, the symbol table. */
    SPACE_LOCAL = 5,     /* An i32 offset in the thread's local memory. */
    SPACE_FRAME = 6,     /* A constant i32 offset in the thread's frame. lower/ uses it for a WarpRoutine's words. */
    SPACE_READ_ONLY = 7, /* An i64 host address that the launch does not write: .const, and ld.global.nc. */
} Space;

typedef enum { DIRECTION_DOWN = 1, DIRECTION_UP, DIRECTION_TO_ZERO } Direction;

typedef enum {
    MARKER_PURE,   /* Declared memory(none) and speculatable. */
    MARKER_EFFECT, /* Has an effect, but does not wait. */
    MARKER_COUNTS, /* For abi/probes.h; declared convergent, and touching no memory that the kernel can reach. */
    MARKER_WAITS,  /* A wait point; declared convergent, and touching all memory. */
} MarkerClass;

/* The enumerator, the name after MARKER_PREFIX, the class, and the type as llvm_declare takes it. */
#define MARKERS(X)                                                                                                   \
    X(BLOCK, "block", PURE, "l")             /* The address of the Block. */                                         \
    X(TID, "tid", PURE, "ii")                /* (constant dimension) */                                              \
    X(NTID, "ntid", PURE, "ii")              /* (constant dimension) */                                              \
    X(INDEX, "index", PURE, "i")             /* The thread's number in its block; the lane is its low 5 bits. */     \
    X(LOCAL_BASE, "local_base", PURE, "l")   /* The generic address of local offset 0. Its use stops the */          \
                                             /* interleaving of local memory by lane. */                             \
    X(RCP, "rcp", PURE, "ff")                /* rcp.approx.ftz.f32, given an operand that is not subnormal. */       \
    X(RSQRT, "rsqrt", PURE, "ff")            /* rsqrt.approx.f32, for any operand. */                                \
    X(FMA, "fma", PURE, "ffffi")             /* (a, b, c, constant Direction), where the host can round so. */       \
    X(CLOCK, "clock", EFFECT, "l")           /* Nanoseconds. A loop that waits on it is a polling loop. */           \
    X(FAULT, "fault", EFFECT, "vil")         /* (FaultKind, address); noreturn. */                                   \
    X(COUNT_RUN, "count_run", COUNTS, "vib") /* (probe, whether the run ends in a taken branch) */                   \
    X(COUNT_REQUEST, "count_request", COUNTS, "vilbi") /* (probe, address, takes part, phase bits) */                \
    X(YIELD, "yield", WAITS, "v")                      /* Other lanes should run, as in nanosleep. */                \
    X(BARRIER, "barrier", WAITS, "iiib")               /* (thread count or 0, number, vote): how many voted true. */ \
    X(ARRIVE, "arrive", WAITS, "vii")                  /* (thread count, number) */                                  \
    X(ACTIVE_MASK, "active_mask", WAITS, "i")                                                                        \
    X(SYNC_WARP, "sync_warp", WAITS, "vi")  /* (members) */                                                          \
    X(BALLOT, "ballot", WAITS, "iib")       /* (members, vote): the members that take part and vote true. */         \
    X(SHUFFLE, "shuffle", WAITS, "iiii")    /* (members, value, lane from 0 to 31): that lane's value. */            \
    X(WARP_CALL, "warp_call", WAITS, "vip") /* (members, a WarpRoutine of this module), called once for all. */

#define MARKER_PREFIX "heddle."

#define X(id, name, class, type) MARKER_##id,
typedef enum { MARKERS(X) MARKER_NONE } Marker;
#undef X
