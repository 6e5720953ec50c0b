/* The counters of a kernel or a line. */
#pragma once
#include "abi/sites.h"
#include "prof/records.h"

/* Those that reports give, by their names there. Loads, stores and atomics have theirs in the same order. */
// clang-format off
#define GLOBAL_COUNTERS(X, kind) X(global_##kind##_requests) X(global_##kind##_sectors) X(global_##kind##_bytes)
#define SHARED_COUNTERS(X, kind)                                                                      \
    X(shared_##kind##_instructions) X(shared_##kind##_wavefronts) X(shared_##kind##_bank_conflicts) \
    X(shared_##kind##_bytes)
#define PUBLIC_COUNTERS(X)                                                                       \
    GLOBAL_COUNTERS(X, load) GLOBAL_COUNTERS(X, store) GLOBAL_COUNTERS(X, atomic)                \
    SHARED_COUNTERS(X, load) SHARED_COUNTERS(X, store) SHARED_COUNTERS(X, atomic)                \
    X(global_excess_sectors) X(local_requests) X(local_bytes) X(texture_requests) X(shuffles)    \
    X(instructions) X(thread_instructions) X(branches) X(divergent_branches) X(barriers)         \
    X(fp16_operations) X(fp32_operations) X(fp64_operations) X(special_function_operations)     \
    X(tensor_operations)

/* Those that only the estimate needs. A slot is one instruction of a warp, however many lanes are active. */
#define PRIVATE_COUNTERS(X)                                                                   \
    X(cache_cycles)     /* That global and local requests keep a multiprocessor's cache busy. */ \
    X(round_trips)      /* For which a warp waits. */                                         \
    X(atomic_updates)   /* Those of global memory that remain once a warp has combined what it can. */ \
    X(fp32_slots) X(fp64_slots) X(special_slots)                                              \
    X(tensor_work)      /* Operations on halves that take as long. */
// clang-format on

#define X(name) double name;
typedef union {
    struct {
        PUBLIC_COUNTERS(X) PRIVATE_COUNTERS(X)
    };
#undef X
#define X(name) +1
    double all[PUBLIC_COUNTERS(X) PRIVATE_COUNTERS(X)];
} Counts;
#undef X

void counts_add(Counts *to, const Counts *from);

/* What a site adds, given the totals of its probe. */
Counts counts_of_site(const Site *site, const Totals *totals);

/* What it would add no more if each request had the best pattern, or for an instruction, if no lane were idle. */
Counts counts_wasted(const Site *site, const Totals *totals);

static inline double counts_operations(const Counts *c)
{
    return c->fp16_operations + c->fp32_operations + c->fp64_operations + c->special_function_operations +
           c->tensor_operations;
}

static inline double counts_sectors(const Counts *c)
{
    return c->global_load_sectors + c->global_store_sectors + c->global_atomic_sectors;
}

static inline double counts_conflicts(const Counts *c)
{
    return c->shared_load_bank_conflicts + c->shared_store_bank_conflicts + c->shared_atomic_bank_conflicts;
}

static inline double counts_active_lanes(const Counts *c)
{
    return c->instructions ? c->thread_instructions / c->instructions : 0;
}
