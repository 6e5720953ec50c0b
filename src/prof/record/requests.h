/* What a request costs a GPU. The rules are those that tests/prof/requests.tsv shows of an H100. */
#pragma once
#include "abi/sites.h"
#include "prof/records.h"

typedef struct {
    uint32_t cost, least, lines; /* As in Totals. */
} RequestCost;

/* The site gives the space, the size and the kind of access. */
RequestCost request_cost(const Site *site, const Pattern *pattern);

/* Addresses that are a multiple of 4 GiB apart are taken for one. */
static inline uint32_t pattern_address(const Pattern *pattern, uint32_t lane)
{
    return (uint32_t)pattern->base + (uint32_t)pattern->offsets[lane];
}
