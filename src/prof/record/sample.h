/* Following a few blocks of a launch request by request, to guess how much of its traffic leaves a multiprocessor and
 * how much memory it covers. Only the estimate of its time depends on this. */
#pragma once
#include "prof/record/requests.h"

enum { SAMPLE_CACHE_SECTORS = 8192, SAMPLE_EXTENTS = 64 };

/* The part of an allocation that one kind of access has touched. */
typedef struct {
    uint64_t start, size, low, high;
    uint32_t kind;
} Extent;

typedef struct {
    uint64_t sectors, misses;
    uint32_t extent_count;
    Extent extents[SAMPLE_EXTENTS];
} Sightings;

typedef struct {
    uint32_t requests_left; /* 0 unless a block is being followed. */
    Sightings sightings;
    uint32_t cache[SAMPLE_CACHE_SECTORS];
} Sampler;

/* Whether the block of this index is one of those to follow. */
bool sample_wants_block(uint64_t index, uint64_t blocks);

void sample_begin_block(Sampler *sampler);

/* Takes a request of global memory. */
void sample_request(Sampler *sampler, const Site *site, const Pattern *pattern);

/* Adds `from` to `into`, and empties it. */
void sample_move(Sightings *into, Sightings *from);
Sample sample_sum(const Sightings *sightings);
