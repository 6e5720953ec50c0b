/* The passes that rewrite one thread's IR before it is cut at its wait points. Each keeps the thread's meaning. */
#pragma once
#include "widen/cfg.h"

/* Where a block's threads stand: see Block in abi/launch.h. */
typedef struct {
    uint32_t ntid[3]; /* Without twins. */
    uint32_t row_pitch, positions;
    bool warps_matter; /* Its threads can tell which warp they are in, so a gang must be one. */
    bool huge_objects;
} Layout;

/* ---- specialize.c ---- */

/* Chooses the layout for a block shape, and rewrites the thread's coordinates as functions of its position. Padding
 * returns at once. */
Layout specialize_for_block(Unit *u, Val kernel, const BlockShape *block);

/* ---- twins.c ---- */

/* The block's extents, with 1 for each dimension along which one thread can stand for all. */
void count_distinct_threads(Val kernel, const uint32_t ntid[3], uint32_t distinct[3]);

/* ---- canonical.c ---- */

/* Drops the intrinsics that only inform LLVM, turns getelementptr into integer arithmetic, and lets a fault fall
 * through instead of leaving loops and regions. */
void canonicalize(Unit *u, Val kernel);

/* Leaves no cycle that is not a natural loop. */
void make_reducible(Unit *u, Val function);

/* Computes in 32 bits the shared and local offsets that PTX computes in 64. */
void narrow_offsets(Unit *u, Val kernel);

/* ---- bits.c ---- */

/* Which bits of each integer are always zero, even in lanes that are not active. */
typedef struct KnownBits KnownBits;
KnownBits *known_bits(Unit *u, const Cfg *cfg);
uint64_t known_zeros(const KnownBits *known, Val value);

/* Turns `or` back into the `add` that an earlier compiler made it from, and drops the handling of signs that cannot
 * occur: shapes follow sums and unsigned arithmetic. */
void simplify_by_bits(Unit *u, Val kernel);

/* ---- invariance.c ---- */

/* A guess at the values that are the same in all threads, from data flow alone. Only speed depends on it. */
typedef struct Invariance Invariance;
Invariance *guess_invariance(Unit *u, const Cfg *cfg);
bool seems_invariant(const Invariance *invariance, Val value);

/* Rewrites p = phi(start, p + step), where only the start differs between threads, as start + phi(0, k + step). The
 * loop then carries a scalar, and p has the shape of its start. */
void split_inductions(Unit *u, Val kernel);

/* ---- alignment.c ---- */

/* Adds MARKER_ALIGNED for each access whose alignment is not proved. With `share`, a test serves the accesses that it
 * dominates and moves out of loops, at the price of the address in the fault's report. */
void test_alignment(Unit *u, Val function, bool share);

/* ---- masks.c: after widening, for a CPU with no mask registers ---- */

void widen_masks(Unit *u, Val function);

/* ---- shields.c: after all other passes ---- */

void shield_back_end(Unit *u, Val function);

/* ---- prefetch.c ---- */

void add_prefetches(Unit *u, Val kernel);

/* ---- local.c ---- */

/* Turns accesses to local memory into host accesses, interleaved by lane if allowed and possible. */
void place_local_memory(Unit *u, bool may_interleave);

/* Moves the kernel's allocas into its frame after `offset`, and returns the offset of their end. */
uint32_t place_allocas(Unit *u, Val kernel, uint32_t offset);

/* ---- broadcast.c ---- */

void guard_broadcasts(Unit *u, Val kernel);

/* ---- waits.c ---- */

/* Adds the wait points that PTX leaves implicit: polling loops, and volatile accesses to shared memory. */
void add_implicit_waits(Unit *u, Val kernel);
