/* Vector clocks with an entry for any of millions of threads: maps from keys to times, which never change and share
 * their parts. Joining two costs as much as they differ, so passing one down a chain of blocks takes linear time where
 * copying would take quadratic. NULL is the empty one. Thread-safe. */
#pragma once
#include "base/base.h"

typedef struct Knowledge Knowledge;

/* 0 for a key that it lacks. */
uint32_t knowledge_time(const Knowledge *knowledge, uint64_t key);

/* Each replaces the reference in `into`. Times only rise. */
void knowledge_note(Knowledge **into, uint64_t key, uint32_t time);
void knowledge_learn(Knowledge **into, Knowledge *other);
void knowledge_forget(Knowledge **into);
