/* The machine under the CPU device. */
#pragma once
#include "base/base.h"

#include <time.h>

enum { CACHE_LINE = 64, HOST_FEATURE_WORDS = 12 };

/* The cores and the memory that this process may use, within its container's limits. */
unsigned host_cores(void);
size_t host_memory(void);

/* Words that differ between two CPUs if code for one may not suit the other. */
void host_features(uint32_t words[HOST_FEATURE_WORDS]);

/* The value of an environment variable that holds a number from 1 to `most`. Warns of any other value. */
uint64_t host_setting(const char *name, uint64_t most, uint64_t otherwise);

/* Starts a detached thread that may use all the process's cores, even if its creator is pinned to one, and that leaves
 * the application's signals to the application's threads. A `stack_size` of 0 is the system's default. */
bool host_start_thread(void *(*body)(void *), void *argument, size_t stack_size);

/* Reserves addresses, which fault until they are committed. NULL if there are too few. */
char *host_reserve(size_t size);
bool host_commit(char *start, size_t size, bool huge_pages);
void host_decommit(char *start, size_t size);

static inline uint64_t host_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static inline void host_sleep(long nanoseconds) { nanosleep(&(struct timespec){.tv_nsec = nanoseconds}, NULL); }

/* One turn of a spinning wait. */
static inline void host_pause(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#else
    __asm__ volatile("isb");
#endif
}
