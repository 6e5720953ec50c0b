/* The bytes that a copy or a library call touches: slices of rows. */
#pragma once
#include "base/base.h"

typedef struct {
    uintptr_t start;
    size_t width, height, depth; /* None is 0. */
    size_t pitch, slice;
} Box;

typedef struct {
    uintptr_t start, end;
} Interval;

static inline size_t box_rows(const Box *box) { return box->height * box->depth; }

static inline uintptr_t box_row(const Box *box, size_t row)
{
    return box->start + row / box->height * box->slice + row % box->height * box->pitch;
}

static inline uintptr_t box_end(const Box *box) { return box_row(box, box_rows(box) - 1) + box->width; }

/* Whether the address lies in the box. `around` gets the row, or the gap between rows, in which it lies. */
static inline bool box_holds(const Box *box, uintptr_t address, Interval *around)
{
    if (address < box->start || address >= box_end(box)) {
        *around = address < box->start ? (Interval){0, box->start} : (Interval){box_end(box), UINTPTR_MAX};
        return false;
    }
    size_t offset = address - box->start;
    size_t z = box->depth > 1 ? MIN(offset / box->slice, box->depth - 1) : 0;
    size_t y = box->height > 1 ? MIN((offset - z * box->slice) / box->pitch, box->height - 1) : 0;
    size_t row = z * box->height + y;
    uintptr_t start = box_row(box, row), end = start + box->width;
    *around = address < end ? (Interval){start, end} : (Interval){end, box_row(box, row + 1)};
    return address < end;
}

/* The first address of the interval that lies in the box, or 0. */
static inline uintptr_t box_meets(const Box *box, Interval interval)
{
    Interval around;
    return box_holds(box, interval.start, &around) ? interval.start : around.end < interval.end ? around.end : 0;
}
