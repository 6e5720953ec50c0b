/* Testing an access against a word's History, and entering it there. This is the checker's inner loop. */
#pragma once
#include "check/order.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* One thread's access to the bytes of one word. */
typedef struct {
    Probe *probe;
    const View *view;
    uint32_t thread;
    Access access;
    Deed deed;
    uintptr_t address;
    uint32_t value; /* That it stores. */
} Touch;

/* For two accesses to the same bytes, of which one writes, and that nothing orders. */
void race_judge(Touch touch, Cell now, Cell earlier);

/* May be false for a cell that does precede. */
ALWAYS_INLINE bool race_stamps_order(const Touch *touch, Cell floor, Cell now, Cell cell)
{
    Cell difference = cell ^ now;
    if (cell < floor)
        return true;
    if (cell_run(difference))
        return false;
    return cell < touch->probe->block.stamp || !cell_thread(difference) ||
           (cell_thread(difference) < WARP_SIZE && cell < touch->probe->warps[touch->thread / WARP_SIZE].stamp);
}

/* Whether all that would race with the earlier access, which precedes it, would race with this one. */
ALWAYS_INLINE bool race_supersedes(Cell now, Cell earlier)
{
    return !(earlier & ~now & (CELL_WRITES | CELL_BYTES)) && (!earlier || cell_strength(now) <= cell_strength(earlier));
}

typedef enum { IN_THREAD, IN_WARP, IN_RUN, IN_SEVERAL_RUNS } Spread;

ALWAYS_INLINE Spread race_spread(Cell a, Cell b)
{
    return cell_run(a ^ b)                   ? IN_SEVERAL_RUNS
           : cell_thread(a ^ b) >= WARP_SIZE ? IN_RUN
           : cell_thread(a ^ b)              ? IN_WARP
                                             : IN_THREAD;
}

/* The slot for an access that is not to be the word's one write, or 0 if the two that are there serve as well. Memory
 * that many blocks read is then left alone, and stays in all workers' caches. */
ALWAYS_INLINE unsigned race_choose_slot(const Touch *touch, Cell now, const Cell cells[3], const bool is_past[3])
{
    if (is_past[1] && race_supersedes(now, cells[1]))
        return 1;
    if (is_past[2] || is_past[1])
        return is_past[2] ? 2 : 1;
    return race_spread(now, cells[1]) > race_spread(cells[1], cells[2]) || touch->view->is_mixed ? 2 : 0;
}

/* Whether the word's history says all that further reads by this grid could add. */
ALWAYS_INLINE bool race_is_saturated(Cell floor, const Cell cells[3])
{
    const Cell manner = CELL_BYTES | CELL_WRITES | 3 << CELL_STRENGTH_AT;
    return cells[0] < floor && (cells[1] & manner) == CELL_BYTES && (cells[2] & manner) == CELL_BYTES &&
           race_spread(cells[1], cells[2]) == IN_SEVERAL_RUNS;
}

/* In haste it calls nothing: where it would have to, it changes nothing and returns false. A read in haste is of a
 * defined word. */
ALWAYS_INLINE bool race_touch(const Touch *touch, Cell floor, Cell now, bool in_haste)
{
    const View *view = touch->view;
    _Atomic Cell *slots = shadow_history(&view->shadow, touch->address)->cells;
    bool writes = touch->deed != DEED_READ, is_past[3], is_subtle = touch->probe->is_subtle || view->is_mixed;
    Cell cells[3];
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; i++) {
        Cell cell = cells[i] = atomic_load_explicit(&slots[i], memory_order_relaxed);
        if ((is_past[i] = race_stamps_order(touch, floor, now, cell)))
            continue;
        bool are_atomic = cell_strength(cell) == STRONG_IN_DEVICE && cell_strength(now) == STRONG_IN_DEVICE;
        bool clashes = (writes || cell & CELL_WRITES) && cell & now & CELL_BYTES && !are_atomic;
        if (!clashes && !is_subtle)
            continue;
        if (in_haste)
            return false;
        is_past[i] = order_precedes(touch->probe, touch->thread, cell, touch->access.is_cached);
        if (clashes && !is_past[i])
            race_judge(*touch, now, cell);
    }
    /* Whoever sees this cell must see the value too, to tell whether its own is the same. */
    if (touch->deed == DEED_WRITE && cell_strength(now) == STRONG_NEVER)
        memcpy(to_pointer(touch->address), &touch->value, MIN(touch->access.size, 4));
    uint8_t *tag = shadow_tag(&view->shadow, touch->address);
    if (writes && *tag)
        *tag = 0;

    if (writes && is_past[0] && (cells[0] < floor || race_supersedes(now, cells[0]))) {
        atomic_store_explicit(&slots[0], now, memory_order_release);
#pragma GCC unroll 2
        for (unsigned i = 1; i < 3; i++)
            if (cells[i] && is_past[i] && race_supersedes(now, cells[i]))
                atomic_store_explicit(&slots[i], 0, memory_order_relaxed);
        return true;
    }
    unsigned slot = race_choose_slot(touch, now, cells, is_past);
    if (slot)
        atomic_store_explicit(&slots[slot], now, memory_order_release);
    else if (in_haste && !writes && touch->access.size >= 4 && race_is_saturated(floor, cells))
        *tag = view->tag;
    return true;
}
