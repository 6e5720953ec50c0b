/* The allocations that kernels can reach, live or lately freed. The driver keeps each far from the next, so an address
 * that lies in none belongs to the nearest. */
#pragma once
#include "check/box.h"
#include "check/job.h"
#include "check/shadow.h"
#include "driver/region.h"

/* A job that has touched the area. A kernel's accesses are in the shadow; any other's are its box. */
typedef struct {
    Epoch epoch;
    Party party;
    Box box;
    bool writes;
} Visit;

typedef struct Area {
    uintptr_t start;
    size_t size;
    _Atomic unsigned references;
    _Atomic bool is_freed;
    _Atomic bool has_computed_undefined; /* It may hold what was computed from undefined values. */

    _Atomic bool may_signal; /* A copy has written it while a kernel may have been polling it. */

    /* Under the lock. */
    Region *region;            /* NULL for the heap's, and once it is freed. */
    void *heap_block, *gapped; /* Of the heap's: see area_from_heap. */
    Target target;
    FindingRecord *leak;
    Shadow shadow;
    Epoch first_visitor; /* Of managed memory that is not wholly defined. */
    VECTOR(Visit) visits;
    Epoch tagged; /* The last kernel to visit, */
    uint8_t tag;  /* and what it marks words with. */

    /* guard.c's. */
    int protection;
    bool is_listed, is_unguarded;
} Area;

/* Guards the set of areas and their members. Nothing under it may touch the program's memory. */
void areas_lock(void);
void areas_unlock(void);

/* Rises whenever an area is freed. */
extern _Atomic uint32_t areas_generation;

/* ---- Under the lock ---- */

/* The area that holds the address, or that it is close enough to for an overrun; otherwise NULL. */
Area *area_near(uintptr_t address);

static inline bool area_holds(const Area *area, uintptr_t start, size_t size)
{
    return start - area->start < area->size && size <= area->size - (start - area->start);
}

/* Whether the host, or another process, may write it unseen. */
bool area_is_open_to_others(const Area *area);

/* Makes the shadow and the memory ready for a job, and adds its visit. */
void area_visit(Area *area, const Job *job, const Visit *visit);

/* For when something has written it unseen. */
void area_define(Area *area);

/* What to say about an access at this address. */
Target area_target(const Area *area, uintptr_t address);

/* Reports an access for which area_near gave `area`, unless that is live and holds it. Returns whether it did. */
bool area_refuses(const Area *area, uintptr_t address, const Party *party);

/* ---- Without it ---- */

Area *area_keep(Area *area);
void area_drop(Area *area);

void area_allocated(Region *region);
void area_handed_out(Region *region);
void area_released(Region *region);

/* A call that the driver refused is a finding, until its thread collects the error. */
void area_refused(CUdeviceptr address, size_t size);
void area_forgive(void);

/* A graph's memory stays where it is from one launch to the next. */
void area_set_freed(const Region *region, bool is_freed);

/* The program has asked for it to be freed in stream order. */
void area_given_back(const Region *region);

/* For malloc in a kernel: memory to use in place of the heap's block, which only keeps the heap's accounts. */
void *area_from_heap(void *block, size_t size, size_t alignment, const Party *party);

/* Returns the heap's block; NULL after a report; or `memory` itself if the heap never gave it. */
void *area_to_heap(void *memory, const Party *party);
