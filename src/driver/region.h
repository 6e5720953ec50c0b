/* All memory that CUDA knows of, and finding it by address. Thread-safe. */
#pragma once
#include "driver/context.h"

typedef struct CUmemPoolHandle_st Pool;
typedef struct Physical Physical;

/* Each is a bit, so that a look-up can accept several. */
typedef enum {
    /* Taken from the CPU device's range. */
    REGION_DEVICE = 1 << 0,
    REGION_MANAGED = 1 << 1,
    REGION_PINNED = 1 << 2,
    REGION_ARRAY = 1 << 3,
    /* Mapped by someone else. */
    REGION_REGISTERED = 1 << 4,
    REGION_MAPPED = 1 << 5,   /* By cuMemMap. */
    REGION_IMPORTED = 1 << 6, /* From another process. */
    REGION_LENT = 1 << 7,     /* By a library. */

    REGION_HOST = REGION_PINNED | REGION_REGISTERED,
    REGION_FREEABLE = REGION_DEVICE | REGION_MANAGED | REGION_PINNED | REGION_IMPORTED, /* If it is from a pool. */
    REGION_FOREIGN = REGION_REGISTERED | REGION_MAPPED | REGION_IMPORTED | REGION_LENT,
} RegionKind;

/* What managed memory was told. Nothing has to move here, so it is only kept, and for the allocation as a whole. */
typedef struct {
    bool read_mostly;
    CUmemLocation preferred, last_prefetch;
    uint64_t accessed_by; /* A bit for each device. */
    bool accessed_by_host;
} Advice;

struct Region {
    Object object; /* Its context is NULL if it outlives contexts, as memory from a pool does. */
    RegionKind kind;
    CUdevice device;
    char *base;
    size_t size;
    unsigned flags;   /* As the call that made it had them. */
    bool is_variable; /* It belongs to a module, so the application cannot free it. */
    bool is_exported;
    bool syncs_memops;

    /* Being allocated counts as a use, and so does each action that names it. The memory goes with the last. */
    unsigned uses;
    atomic_bool is_allocated;

    Pool *pool;
    Physical *physical;
    uint64_t readers, writers; /* Of a mapping: a bit for each device. */
    Advice advice;
};

/* Both make an allocated region. With a context, it is freed when that ends. */
CUresult region_new(RegionKind kind, size_t size, Context *context, Region **region);
/* For foreign memory. Fails with CUDA_ERROR_ALREADY_MAPPED if part of it is known already. */
CUresult region_enter(RegionKind kind, void *base, size_t size, Context *context, Region **region);

void region_retain(Region *region);
void region_release(Region *region);

/* Returns the state before. The region may be gone after it is set to false. */
bool region_set_allocated(Region *region, bool allocated);

/* Allocates a freed region again, unless its last use has gone meanwhile. */
bool region_revive(Region *region);

/* The region that holds the address, or NULL. */
Region *region_at(CUdeviceptr address);

/* The region, of one of these kinds, that starts at the address. */
CUresult region_find_start(CUdeviceptr address, unsigned kinds, Region **region);

/* The region that holds the whole range; or the first of adjacent mappings that hold it between them. */
CUresult region_find_range(CUdeviceptr address, size_t size, Region **region);

/* Whether a kernel of the context may touch the region on a GPU. That is so for its own device's memory, and for a
 * peer's once access has been enabled or granted. The CPU device does not enforce it. Takes no lock. */
bool region_is_reachable(const Region *region, const Context *context, bool writes);
CUmemAccess_flags pool_access(const Pool *pool, CUdevice device);

/* What other files do as a region changes: pools keep count, and memory shared with other processes is unmapped. */
void pool_count(const Region *region, bool allocated);
void pool_forget(const Region *region);
void ipc_withdraw(const Region *region);
