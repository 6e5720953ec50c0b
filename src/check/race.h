/* Testing an access against a word's History, and entering it there. This is the checker's inner loop. */
#pragma once
#include "check/order.h"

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

/* For two accesses to the same bytes, of which one writes, and that their stamps do not order. */
void race_judge(const Touch *touch, Cell now, Cell earlier);

/* May be false for a cell that does precede: that only costs a call of race_judge, or a slot. */
static inline bool race_is_past(const Touch *touch, Cell floor, Cell now, Cell cell)
{
    const Probe *probe = touch->probe;
    Cell difference = cell ^ now;
    if (cell < floor)
        return true;
    if (!(difference >> CELL_RUN_AT)) {
        if (cell < probe->block.stamp || !cell_thread(difference))
            return true;
        if (cell_thread(difference) < WARP_SIZE && cell < probe->warps[touch->thread / WARP_SIZE].stamp)
            return true;
    }
    return (probe->is_subtle || touch->view->is_mixed) &&
           order_precedes(probe, touch->thread, cell, touch->access.is_cached);
}

/* Whether all that would race with the earlier access, which precedes it, would race with this one. */
static inline bool race_supersedes(Cell now, Cell earlier)
{
    return !(earlier & ~now & (CELL_WRITES | CELL_BYTES)) && (!earlier || cell_strength(now) <= cell_strength(earlier));
}

/* 0 for one thread, then one warp, one run, and any others. */
static inline unsigned race_distance(Cell a, Cell b)
{
    return cell_run(a ^ b) ? 3 : cell_thread(a ^ b) >= WARP_SIZE ? 2 : cell_thread(a ^ b) != 0;
}

/* The slot for an access that is not to be the word's one write, or 0 if the two that are there serve as well. Memory
 * that many blocks read is then left alone, and stays in all workers' caches. */
static inline unsigned race_choose_slot(const Touch *touch, Cell now, const Cell cells[3], const bool is_past[3])
{
    if (is_past[1] && race_supersedes(now, cells[1]))
        return 1;
    if (is_past[2] || is_past[1])
        return is_past[2] ? 2 : 1;
    unsigned apart = race_distance(cells[1], cells[2]);
    return race_distance(now, cells[1]) > apart || touch->view->is_mixed ? 2 : 0;
}

static inline __attribute__((always_inline)) void race_touch(const Touch *touch, Cell floor, Cell now)
{
    _Atomic Cell *slots = shadow_history(&touch->view->shadow, touch->address)->cells;
    bool writes = touch->deed != DEED_READ, is_past[3];
    Cell cells[3];
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; i++) {
        Cell cell = cells[i] = atomic_load_explicit(&slots[i], memory_order_acquire);
        is_past[i] = race_is_past(touch, floor, now, cell);
        bool clashes = (writes || cell & CELL_WRITES) && cell & now & CELL_BYTES;
        bool are_atomic = cell_strength(cell) == STRONG_IN_DEVICE && cell_strength(now) == STRONG_IN_DEVICE;
        if (__builtin_expect(clashes && !are_atomic && !is_past[i], false))
            race_judge(touch, now, cell);
    }
    /* Whoever sees this cell must see the value too, to tell whether its own is the same. */
    if (touch->deed == DEED_WRITE && cell_strength(now) == STRONG_NEVER)
        memcpy(to_pointer(touch->address), &touch->value, MIN(touch->access.size, 4));

    if (writes && is_past[0] && (cells[0] < floor || race_supersedes(now, cells[0]))) {
        atomic_store_explicit(&slots[0], now, memory_order_release);
        for (unsigned i = 1; i < 3; i++)
            if (cells[i] && is_past[i] && race_supersedes(now, cells[i]))
                atomic_store_explicit(&slots[i], 0, memory_order_relaxed);
        return;
    }
    unsigned slot = race_choose_slot(touch, now, cells, is_past);
    if (slot)
        atomic_store_explicit(&slots[slot], now, memory_order_release);
}
