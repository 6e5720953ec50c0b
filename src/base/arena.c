#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 16, SMALLEST_CHUNK = 8 << 10, LARGEST_CHUNK = 4 << 20 };

typedef struct ArenaChunk {
    struct ArenaChunk *older;
    _Alignas(ALIGNMENT) char bytes[];
} ArenaChunk;

static void *exhausted(Arena *arena)
{
    if (arena->on_full)
        longjmp(*arena->on_full, 1);
    return NULL;
}

void *arena_alloc(Arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        return exhausted(arena);
    bytes = round_up(MAX(bytes, 1), ALIGNMENT);
    if (bytes > (uintptr_t)arena->end - (uintptr_t)arena->next) {
        size_t room = MAX(bytes, MIN(MAX(arena->reserved, SMALLEST_CHUNK), LARGEST_CHUNK));
        ArenaChunk *chunk = calloc(1, sizeof *chunk + room);
        if (!chunk)
            return exhausted(arena);
        chunk->older = arena->chunks;
        arena->chunks = chunk;
        arena->reserved += room;
        arena->next = chunk->bytes;
        arena->end = chunk->bytes + room;
    }
    arena->next += bytes;
    return arena->next - bytes;
}

void arena_free(Arena *arena)
{
    ArenaChunk *chunk = arena->chunks;
    *arena = (Arena){.on_full = arena->on_full}; /* First, as an arena may live in one of its own chunks. */
    while (chunk) {
        ArenaChunk *older = chunk->older;
        free(chunk);
        chunk = older;
    }
}

void *arena_copy(Arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_alloc(arena, 1, size + 1);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

char *arena_vformat(Arena *arena, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = arena_alloc(arena, 1, size);
    if (text)
        vsnprintf(text, size, format, args);
    return text;
}

char *arena_format(Arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = arena_vformat(arena, format, args);
    va_end(args);
    return text;
}

bool arena_make_room(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t size)
{
    if (count < *capacity)
        return true;
    uint32_t grown = count ? 2 * count : 4;
    void *old, *moved = grown > count ? arena_alloc(arena, grown, size) : exhausted(arena);
    if (!moved)
        return false;
    memcpy(&old, items, sizeof old);
    if (count)
        memcpy(moved, old, count * size);
    memcpy(items, &moved, sizeof moved);
    *capacity = grown;
    return true;
}
