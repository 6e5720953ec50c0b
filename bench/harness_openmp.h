/* The host side of harness.h, for a set's openmp.c. */
#pragma once
#include "harness.h"

static inline int min(int a, int b) { return a < b ? a : b; }
static inline int max(int a, int b) { return a > b ? a : b; }

static void *dev_alloc(size_t bytes)
{
    void *dev = aligned_alloc(64, (bytes + 63) / 64 * 64);
    if (!dev)
        fail("buffer", "cannot allocate");
    return dev;
}

static void dev_free(void *dev) { free(dev); }
static void dev_write(void *dev, const void *host, size_t bytes) { memcpy(dev, host, bytes); }
static void dev_read(void *host, void *dev, size_t bytes) { memcpy(host, dev, bytes); }
static void dev_sync(void) {}
