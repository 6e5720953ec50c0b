/* The heap behind malloc in kernels. Its user takes care of locking. */
#pragma once
#include "base/base.h"

/* Zero-initialise it. */
typedef struct {
    char *base;
    size_t units, cursor;
    size_t too_many;       /* A number of units that has been refused since the last free, or 0. */
    uint64_t *used, *last; /* A bit for each unit: whether it is in a block, and whether it ends one. */
} Heap;

bool heap_init(Heap *heap, size_t size);
void heap_destroy(Heap *heap);

/* Aligned to 16 bytes at least; NULL if there is no room, or `align` is no power of two. */
void *heap_alloc(Heap *heap, size_t size, size_t align);

/* False unless `block` is a live block. */
bool heap_free(Heap *heap, void *block);
