/* What the variant of a kernel that `heddle check` runs, and the checker, agree on.
 *
 * Taint. Beside each value that may be undefined, the kernel computes a mask of its undefined bits, and an origin: 0 if
 * it has none, and otherwise a number from the checker for the read that they came from. Where two origins meet, the
 * greater is kept. */
#pragma once
#include "abi/launch.h"

#include <stdbool.h>

/* Set in an origin for as long as the bits have only been moved, and not computed with. */
enum { ORIGIN_COPIED = 1 };

/* The static and dynamic variables of shared memory are spread over this much, so that no overrun reaches another. */
enum { CHECK_SHARED_SIZE = 16 << 20 };

/* A site's `detail`. */
enum {
    DETAIL_BLOCK_SCOPE = 1 << 0,
    DETAIL_UNCACHED = 1 << 1, /* A load that passes by the multiprocessor's cache. */
    DETAIL_ALIGNED = 1 << 2,  /* A barrier at which all threads must come to the same instruction. */
    DETAIL_PRINTS = 1 << 3,
    DETAIL_UNCHECKED = 1 << 4, /* Its accesses are Heddle's own. */
};

/* With whom an access may meet without a race. */
typedef enum {
    STRONG_NEVER,
    STRONG_VOLATILE, /* A volatile store, or a volatile load of data. Those two race with each other, but not with
                        atomics. */
    STRONG_IN_BLOCK,
    STRONG_IN_DEVICE,
    STRONG_UNLESS_SHARED, /* STRONG_VOLATILE in shared memory, and elsewhere STRONG_IN_DEVICE. */
} Strength;

/* Among which threads a stored value can be the same by design, and not just for this input. */
typedef enum { ALIKE_NEVER, ALIKE_IN_BLOCK, ALIKE_IN_GRID } Likeness;

/* What is known of an access when the kernel is compiled. */
typedef union {
    struct {
        uint32_t site : 24;
        uint32_t slot : 8;          /* Tells it from the accesses round it, which may have the same site. */
        uint8_t size, misalignment; /* The second has the bits that its address must not. */
        uint8_t strength : 4;
        uint8_t likeness : 4; /* Of a store. */
        bool is_shared : 1;   /* Its instruction names shared memory; */
        bool is_local : 1;    /* or local memory. */
        bool is_cached : 1;   /* A load that a stale line of the multiprocessor's cache could answer. */
        bool acquires : 1, releases : 1;
        bool writes : 1;
        bool is_observed : 1; /* The `observe` hook follows it. */
        bool exchanges : 1;   /* An atomic that replaces the value, whatever it was. */
    };
    uint64_t word;
} Access;

/* A local variable, as its offset in the thread's local memory times 2^32 plus its size; or 0 for none. The bounds of
 * a sum of addresses are the sum of their bounds, so p + (q - p) has those of q. */
typedef uint64_t Bounds;

/* What matters for the kernel's outcome whatever becomes of the value. */
typedef enum { USE_BRANCH, USE_ADDRESS, USE_ARGUMENT } Use;

typedef struct {
    uint64_t address;
    uint64_t origin; /* If it is not 0, the mask is in CheckPort's `loaded_mask`. */
} Checked;

/* A thread fills this in before each wait and each call of a service. */
typedef struct {
    uint32_t site;
    uint32_t mask, origin; /* Of what it gives to a shuffle or a vote, and afterwards of what it got. */
    uint32_t unused;
} CheckMail;

typedef Checked LoadHook(const Thread *thread, uint64_t address, uint64_t access);
typedef uint64_t StoreHook(const Thread *thread, uint64_t address, uint64_t access, uint64_t value, uint64_t mask,
                           uint32_t origin);

/* The Block's `tool`. The addresses are generic. Each hook for an access is called before it, and returns where the
 * access is to go: to a harmless place, if it is wrong. */
typedef struct {
    /* The first serves any access. The others are faster, for plain ones of 1, 2, 4 and 8 bytes. */
    LoadHook *loads[5];
    StoreHook *stores[5];
    Checked (*update)(const Thread *thread, uint64_t address, uint64_t access, uint32_t origin);
    /* Before those, for an address that was derived from a local variable's. */
    uint64_t (*confine)(const Thread *thread, uint64_t address, uint64_t access, Bounds bounds);
    /* After a strong load or an update, if what it read is used. */
    void (*observe)(const Thread *thread, uint64_t address, uint64_t access, uint64_t value);
    void (*fence)(const Thread *thread, uint32_t strength);
    void (*use)(const Thread *thread, uint32_t site, uint32_t use, uint32_t origin);
    void (*print)(const Thread *thread, uint32_t site, Bounds arguments);

    uint64_t loaded_mask;
    uint32_t has_progressed; /* Set when a thread changes memory or reads a clock. */
    CheckMail mail[MAX_BLOCK_THREADS];
} CheckPort;

/* Calls that lower/ leaves for check/instrument/. */
#define CHECK_SITE_SYMBOL "check.site"     /* void (i32 site, i32 detail): what follows belongs to the site. */
#define CHECK_OBJECT_SYMBOL "check.object" /* i64 (i64 address, i64 Bounds): the address of a local variable. */
