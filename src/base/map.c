#include "base/map.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* The length that marks a key as a pointer. */
static const size_t IDENTITY = SIZE_MAX;

static MapEntry probe_for(const void *key, size_t length)
{
    uint64_t hash = length == IDENTITY ? (uintptr_t)key * UINT64_C(0x9e3779b97f4a7c15) >> 32 : XXH3_64bits(key, length);
    return (MapEntry){.key = key, .length = length, .hash = hash};
}

static MapEntry *find(const Map *map, const MapEntry *probe)
{
    for (size_t at = probe->hash;; at++) {
        MapEntry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->key)
            return entry;
        if (entry->hash != probe->hash || entry->length != probe->length)
            continue;
        if (entry->key == probe->key || (probe->length != IDENTITY && !memcmp(entry->key, probe->key, probe->length)))
            return entry;
    }
}

static bool grow(Arena *arena, Map *map)
{
    Map grown = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 8};
    grown.entries = NEW_ARRAY(arena, MapEntry, grown.capacity);
    if (!grown.entries)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].key)
            *find(&grown, &map->entries[i]) = map->entries[i];
    *map = grown;
    return true;
}

void *map_get_bytes(const Map *map, const void *bytes, size_t length)
{
    MapEntry probe = probe_for(bytes, length);
    return map->count ? find(map, &probe)->value : NULL;
}

bool map_put_bytes(Arena *arena, Map *map, const void *bytes, size_t length, void *value)
{
    assert(bytes);
    if (2 * map->count >= map->capacity && !grow(arena, map))
        return false;
    MapEntry probe = probe_for(bytes, length), *entry = find(map, &probe);
    map->count += !entry->key;
    *entry = probe;
    entry->value = value;
    return true;
}

void *map_get(const Map *map, const void *pointer) { return map_get_bytes(map, pointer, IDENTITY); }

bool map_put(Arena *arena, Map *map, const void *pointer, void *value)
{
    return map_put_bytes(arena, map, pointer, IDENTITY, value);
}
