/* What the checker keeps beside each word of the program's memory. */
#pragma once
#include "base/base.h"

#include <stdatomic.h>

/* One earlier access to a word. From the lowest bits up: the bytes that it touched, whether it wrote, its Strength, its
 * site, and its stamp. The stamp is the thread, then the thread's time within a run, then the run (check/order.h). So a
 * later access of a block has a greater cell. 0 is no access.
 *
 * Workers read and write cells with no lock. Each cell is whole in itself, so that can hide a race but not make one up.
 */
typedef uint64_t Cell;

enum {
    CELL_BYTES = 0xf,
    CELL_WRITES = 1 << 4,
    CELL_STRENGTH_AT = 5,
    CELL_SITE_AT = 7,
    CELL_THREAD_AT = 17,
    CELL_WARP_AT = 22,
    CELL_TIME_AT = 27,
    CELL_RUN_AT = 35,

    CELL_LAST_SITE = (1 << (CELL_THREAD_AT - CELL_SITE_AT)) - 1, /* Stands for all from it on. */
    TIMES_IN_RUN = 1 << (CELL_RUN_AT - CELL_TIME_AT),
};

static inline uint32_t cell_field(Cell cell, unsigned from, unsigned to)
{
    return (uint32_t)(cell >> from & low_bits(to - from));
}
static inline uint32_t cell_strength(Cell cell) { return cell_field(cell, CELL_STRENGTH_AT, CELL_SITE_AT); }
static inline uint32_t cell_site(Cell cell) { return cell_field(cell, CELL_SITE_AT, CELL_THREAD_AT); }
static inline uint32_t cell_thread(Cell cell) { return cell_field(cell, CELL_THREAD_AT, CELL_TIME_AT); }
static inline uint32_t cell_time(Cell cell) { return cell_field(cell, CELL_TIME_AT, CELL_RUN_AT); }
static inline uint32_t cell_run(Cell cell) { return (uint32_t)(cell >> CELL_RUN_AT); }

/* The bytes of the word at `word` that lie in [start, end). */
static inline Cell cell_bytes(uintptr_t word, uintptr_t start, uintptr_t end)
{
    return low_bits((unsigned)MIN(end - word, 4)) & ~low_bits((unsigned)(MAX(start, word) - word));
}

/* The first holds a write. The others hold the rest of the accesses that nothing has superseded, or two that lie far
 * apart among them: a later write that races with any of those then races with one of the two. */
typedef struct {
    _Atomic Cell cells[3];
} History;

/* Some eight times the size of the memory, of which the origins are seldom touched. */
typedef struct {
    uintptr_t base;    /* The address that the first of each array stands for; a multiple of 4. */
    uint8_t *defined;  /* A bit for each bit. NULL if there is no shadow. */
    uint32_t *origins; /* For each word: that of its undefined bits, or 0 if they were never written. */
    History *histories;
    uint8_t *tags; /* For each word: the tag of the last grid whose reads of it needed no more checking, or 0. */
    size_t size;
} Shadow;

/* All is undefined at first. False, with a note for the report, if memory ran out. */
bool shadow_init(Shadow *shadow, uintptr_t start, size_t size);
void shadow_destroy(Shadow *shadow);

/* Gives the pages of a large shadow back, but leaves it usable. */
void shadow_shrink(const Shadow *shadow);

static inline uint8_t *shadow_defined(const Shadow *s, uintptr_t address) { return s->defined + (address - s->base); }
static inline uint32_t *shadow_origin(const Shadow *s, uintptr_t address)
{
    return s->origins + (address - s->base) / 4;
}
static inline History *shadow_history(const Shadow *s, uintptr_t address)
{
    return s->histories + (address - s->base) / 4;
}

static inline uint8_t *shadow_tag(const Shadow *s, uintptr_t address) { return s->tags + (address - s->base) / 4; }

void shadow_define(const Shadow *shadow, uintptr_t start, size_t size);
void shadow_undefine(const Shadow *shadow, uintptr_t start, size_t size);
void shadow_copy(const Shadow *to, uintptr_t to_start, const Shadow *from, uintptr_t from_start, size_t size);

bool shadow_has_defined(const Shadow *shadow, uintptr_t start, size_t size);

/* The origin of some undefined bits in the range that has none of the flags `without`, or 0. */
uint32_t shadow_find_origin(const Shadow *shadow, uintptr_t start, size_t size, uint32_t without);
