/* Hash maps in an arena, keyed either by pointers or by strings. */
#pragma once
#include "base/arena.h"

typedef struct {
    const void *key; /* NULL in an empty entry. */
    size_t length;
    uint64_t hash;
    void *value;
} MapEntry;

/* Zero-initialise it. A missing key reads as NULL. */
typedef struct {
    MapEntry *entries;
    size_t count, capacity;
} Map;

void *map_get(const Map *map, const void *pointer);
bool map_put(Arena *arena, Map *map, const void *pointer, void *value);

/* The key's bytes are not copied, and must outlive the map. */
void *map_get_bytes(const Map *map, const void *bytes, size_t length);
bool map_put_bytes(Arena *arena, Map *map, const void *bytes, size_t length, void *value);
