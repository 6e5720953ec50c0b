/* Things built from files, kept in the cache for as long as those files stay the same. */
#pragma once
#include "cc/job.h"
#include "cpu/cache.h"

#include <time.h>

/* The key for building by these words, with this toolkit and the variables that compilers read. */
CacheKey recall_key(Job *job, const Args *words, bool depends_on_folder);

/* The path of what was built, or NULL. Adds the files that it was built from. */
const char *recall_find(Job *job, CacheKey key, Args *files);

/* Keeps the file at `path` if it can, unless one of `files` has changed since its build began. */
void recall_keep(CacheKey key, const char *path, const Args *files, struct timespec began);

struct timespec recall_now(void);
