#include "prof/record/sample.h"

#include "cpu/memory.h"

#include <string.h>

enum { FOLLOWED_BLOCKS = 8, FOLLOWED_REQUESTS = 8192 /* Of each. */ };

/* The first, the last, and others evenly between them. */
bool sample_wants_block(uint64_t index, uint64_t blocks)
{
    return index % MAX(blocks / (FOLLOWED_BLOCKS - 1), 1) == 0 || index == blocks - 1;
}

void sample_begin_block(Sampler *sampler)
{
    sampler->requests_left = FOLLOWED_REQUESTS;
    memset(sampler->cache, 0xff, sizeof sampler->cache);
}

static Extent *find_extent(Sightings *sightings, uint32_t kind, uint64_t address)
{
    for (Extent *extent = sightings->extents; extent < sightings->extents + sightings->extent_count; extent++)
        if (extent->kind == kind && address - extent->start < extent->size)
            return extent;
    return NULL;
}

static Extent *add_extent(Sightings *sightings, Extent extent)
{
    if (sightings->extent_count == SAMPLE_EXTENTS)
        return NULL;
    sightings->extents[sightings->extent_count] = extent;
    return &sightings->extents[sightings->extent_count++];
}

static void widen_extent(Extent *extent, uint64_t low, uint64_t high)
{
    extent->low = MIN(extent->low, low);
    extent->high = MAX(extent->high, high);
}

static void note_address(Sightings *sightings, const Site *site, uint64_t address)
{
    Allocation found;
    Extent *extent = find_extent(sightings, site->kind, address);
    if (!extent && memory_find((const void *)address, &found))
        extent = add_extent(sightings, (Extent){(uintptr_t)found.base, found.size, address, address, site->kind});
    if (extent)
        widen_extent(extent, address, address + site->size);
}

void sample_request(Sampler *sampler, const Site *site, const Pattern *pattern)
{
    Sightings *sightings = &sampler->sightings;
    sampler->requests_left--;
    uint32_t first = (uint32_t)__builtin_ctz(pattern->lanes), last = 31 - (uint32_t)__builtin_clz(pattern->lanes);
    note_address(sightings, site, pattern->base + (uint64_t)pattern->offsets[first]);
    note_address(sightings, site, pattern->base + (uint64_t)pattern->offsets[last]);
    if (site->kind != SITE_LOAD)
        return;
    sightings->sectors += request_cost(site, pattern).cost;
    for_each_bit (lane, pattern->lanes) {
        uint32_t sector = pattern_address(pattern, lane) / SECTOR_SIZE;
        uint32_t *slot = &sampler->cache[(sector * 0x9e3779b1 >> 16) % SAMPLE_CACHE_SECTORS];
        sightings->misses += *slot != sector;
        *slot = sector;
    }
}

void sample_move(Sightings *into, Sightings *from)
{
    into->sectors += from->sectors;
    into->misses += from->misses;
    for (const Extent *extent = from->extents; extent < from->extents + from->extent_count; extent++) {
        Extent *same = find_extent(into, extent->kind, extent->start);
        if (same)
            widen_extent(same, extent->low, extent->high);
        else
            add_extent(into, *extent);
    }
    from->sectors = from->misses = from->extent_count = 0;
}

Sample sample_sum(const Sightings *sightings)
{
    Sample sample = {.sectors = sightings->sectors, .misses = sightings->misses};
    for (const Extent *extent = sightings->extents; extent < sightings->extents + sightings->extent_count; extent++) {
        sample.footprint += extent->high - extent->low;
        sample.atomic_footprint += extent->kind == SITE_ATOMIC ? extent->high - extent->low : 0;
    }
    return sample;
}
