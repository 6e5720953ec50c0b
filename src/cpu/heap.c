/* Next fit over bitmaps. They lie outside device memory, so a kernel that overruns a block cannot harm them. */
#include "cpu/heap.h"

#include "cpu/memory.h"

#include <stdlib.h>

enum { UNIT = 16, WORD = 64 };

bool heap_init(Heap *heap, size_t size)
{
    size_t units = size / UNIT, words = units / WORD + 1;
    *heap = (Heap){.base = memory_alloc(size, NULL), .units = units};
    if (heap->base && (heap->used = calloc(2 * words, sizeof *heap->used))) {
        heap->last = heap->used + words;
        return true;
    }
    heap_destroy(heap);
    return false;
}

void heap_destroy(Heap *heap)
{
    memory_free(heap->base);
    free(heap->used);
    *heap = (Heap){0};
}

static bool bit_at(const uint64_t *bits, size_t at) { return bits[at / WORD] >> at % WORD & 1; }

/* The first bit from `at` with this value, or `end`. */
static size_t find_bit(const uint64_t *bits, size_t at, size_t end, bool value)
{
    for (; at < end; at += WORD - at % WORD) {
        uint64_t word = (value ? bits[at / WORD] : ~bits[at / WORD]) >> at % WORD;
        if (word)
            return MIN(at + (size_t)__builtin_ctzll(word), end);
    }
    return end;
}

static void flip_bits(uint64_t *bits, size_t at, size_t end)
{
    for (; at < end; at += WORD - at % WORD)
        bits[at / WORD] ^= low_bits((unsigned)MIN(end - at, WORD)) << at % WORD;
}

static void flip_block(Heap *heap, size_t first, size_t end)
{
    flip_bits(heap->used, first, end);
    flip_bits(heap->last, end - 1, end);
}

static size_t aligned_unit(const Heap *heap, size_t at, size_t align)
{
    return (round_up((uintptr_t)heap->base + at * UNIT, align) - (uintptr_t)heap->base) / UNIT;
}

static void *alloc_from(Heap *heap, size_t at, size_t units, size_t align)
{
    while ((at = aligned_unit(heap, find_bit(heap->used, at, heap->units, false), align)) + units <= heap->units) {
        size_t end = find_bit(heap->used, at, at + units, true);
        if (end == at + units) {
            flip_block(heap, at, end);
            heap->cursor = end;
            return heap->base + at * UNIT;
        }
        at = end + 1;
    }
    return NULL;
}

void *heap_alloc(Heap *heap, size_t size, size_t align)
{
    size_t units = size ? (size - 1) / UNIT + 1 : 1;
    if (units > heap->units || !is_power_of_two(align) || (heap->too_many && units >= heap->too_many))
        return NULL;
    void *block = alloc_from(heap, heap->cursor, units, align);
    if (!block && !(block = alloc_from(heap, 0, units, align)) && align <= UNIT)
        heap->too_many = units;
    return block;
}

bool heap_free(Heap *heap, void *block)
{
    size_t offset = (uintptr_t)block - (uintptr_t)heap->base, first = offset / UNIT;
    if (offset % UNIT || first >= heap->units || !bit_at(heap->used, first) ||
        (first && bit_at(heap->used, first - 1) && !bit_at(heap->last, first - 1)))
        return false;
    size_t end = find_bit(heap->last, first, heap->units, true) + 1;
    flip_block(heap, first, end);
    heap->too_many = 0;
    if (heap->cursor == end) /* Memory that was just in use is still in the CPU's cache. */
        heap->cursor = first;
    return true;
}
