/* Seeded random numbers for these tests. */
#pragma once
#include <stdint.h>

static inline uint64_t random_below(uint64_t *seed, uint64_t bound)
{
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return (*seed >> 24) % bound;
}
