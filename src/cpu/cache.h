/* The kernel cache: a private folder of shared objects, each named by its key. Many processes may use it at once. */
#pragma once
#include "base/diag.h"
#include "base/text.h"

/* HEDDLE_CACHE_DIR, or else heddle/ in the user's cache folder; NULL if there is none. It may not exist yet. Kernels
 * lie in its subfolder kernels/. */
const char *cache_folder(void);

typedef struct {
    uint64_t entries, bytes;
    uint64_t limit; /* In bytes. Beyond it, the entries that were used longest ago are dropped. */
} CacheUsage;

/* Fails, with the reason, if kernels cannot be stored there. */
bool cache_usage(CacheUsage *usage, Error *error);

bool cache_clear(Error *error);

typedef struct {
    uint64_t words[2];
} CacheKey;

/* The key for `bytes` following whatever `key` stands for. Start from zero. */
CacheKey cache_extend_key(CacheKey key, const void *bytes, size_t size);

/* Whether there is a whole, unharmed entry; if so, gives its path. */
bool cache_find(CacheKey key, Text *path);

bool cache_store(CacheKey key, const Text *object, Error *error);
