/* Memory that is freed all at once, and arrays that grow in it. */
#pragma once
#include "base/base.h"

#include <setjmp.h>
#include <stdarg.h>

/* Zero-initialise it. When memory runs out, the arena jumps to `on_full` if that is set, and else returns NULL. */
typedef struct {
    struct ArenaChunk *chunks;
    char *next, *end;
    size_t reserved;
    jmp_buf *on_full;
} Arena;

/* Zeroed, and aligned to 16 bytes. */
void *arena_alloc(Arena *arena, size_t count, size_t size);
void arena_free(Arena *arena);

/* A copy, followed by a NUL. */
void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_vformat(Arena *arena, const char *format, va_list args);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

#define NEW(arena, Type) ((Type *)arena_alloc(arena, 1, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, count, sizeof(Type)))

/* A growing array; zero-initialise it. Growth moves the items. */
#define ARRAY(Type)               \
    struct {                      \
        Type *items;              \
        uint32_t count, capacity; \
    }

/* Appends an item, and is false if memory ran out. */
#define array_push(arena, array, ...)                                                                    \
    (arena_make_room(arena, &(array)->items, (array)->count, &(array)->capacity, sizeof *(array)->items) \
         ? ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true)                      \
         : false)

/* `item` points to each item in turn. */
#define for_each(item, array) \
    for (__typeof__(*(array)->items) *item = (array)->items; item && item < (array)->items + (array)->count; item++)

bool arena_make_room(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t size);
