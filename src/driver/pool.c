/* An allocation is made at once, as that is always early enough. Freeing is queued as an action that holds the memory
 * until its turn comes. The CPU device's allocator keeps freed memory for reuse by itself, so a pool is a ledger, and a
 * short memory of frees that are still queued: a loop that runs ahead of its stream gets the same block again. */
#include "driver/pool.h"

#include "base/file.h"
#include "driver/capture.h"
#include "driver/ipc.h"
#include "driver/observer.h"

#include <sys/mman.h>
#include <unistd.h>

enum { RECENT_FREES = 16 };

/* Names a pool among all processes. */
typedef struct {
    uint64_t process, id;
} Origin;

struct CUmemPoolHandle_st {
    Object object;
    CUmemPoolProps properties;
    bool is_default, is_for_graphs, is_imported, is_destroyed;
    Origin origin; /* Of one that was imported. */
    int reuse[3];  /* The three CU_MEMPOOL_ATTR_REUSE_ settings. */
    uint64_t threshold, used, most_used, reserved, most_reserved;
    CUmemAccess_flags access[MAX_DEVICES + 1]; /* By place. */
};

/* Guards all pools. It comes between the locks of the queues and of the regions. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

typedef enum { POOL_DEFAULT, POOL_CURRENT, POOL_GRAPHS, POOL_ROLES } PoolRole;

/* By place, and by whether the memory is managed. */
static Pool *pools[MAX_DEVICES + 1][2][POOL_ROLES];

/* A device's number, or the one after all those for the host. */
static int place_of(CUmemLocation location)
{
    return location.type == CU_MEM_LOCATION_TYPE_DEVICE ? location.id : MAX_DEVICES;
}

static CUmemLocation on_device(CUdevice device) { return (CUmemLocation){CU_MEM_LOCATION_TYPE_DEVICE, device}; }

static CUresult check_kind(const CUmemLocation *location, CUmemAllocationType type)
{
    TRY(driver_check());
    TRY(require(location && (type == CU_MEM_ALLOCATION_TYPE_PINNED || type == CU_MEM_ALLOCATION_TYPE_MANAGED),
                "unknown type of allocation"));
    bool is_anywhere = type == CU_MEM_ALLOCATION_TYPE_MANAGED && location->type == CU_MEM_LOCATION_TYPE_NONE;
    return is_anywhere ? CUDA_SUCCESS : device_check_location(*location);
}

static Pool **roles_of(CUmemLocation location, CUmemAllocationType type)
{
    return pools[place_of(location)][type == CU_MEM_ALLOCATION_TYPE_MANAGED];
}

static Pool *new_pool(const CUmemPoolProps *properties)
{
    Pool *pool = object_new(OBJECT_POOL, sizeof *pool, NULL);
    if (pool) {
        pool->properties = *properties;
        pool->reuse[0] = pool->reuse[1] = pool->reuse[2] = 1;
        pool->access[place_of(properties->location)] = CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
    }
    return pool;
}

static CUresult find_pool(const CUmemLocation *location, CUmemAllocationType type, PoolRole role, Pool **found)
{
    TRY(check_kind(location, type));
    TRY(require_pointer(found));
    pthread_mutex_lock(&lock);
    Pool **roles = roles_of(*location, type);
    if (role == POOL_CURRENT && !roles[role])
        role = POOL_DEFAULT;
    if (!roles[role] && (roles[role] = new_pool(&(CUmemPoolProps){.allocType = type, .location = *location}))) {
        roles[role]->is_default = true;
        roles[role]->is_for_graphs = role == POOL_GRAPHS;
    }
    *found = roles[role];
    pthread_mutex_unlock(&lock);
    return require_memory(*found != NULL);
}

static CUresult find_device_pool(CUdevice device, PoolRole role, Pool **pool)
{
    CUmemLocation location = on_device(device);
    return find_pool(&location, CU_MEM_ALLOCATION_TYPE_PINNED, role, pool);
}

static CUresult check_pool(const Pool *pool)
{
    TRY(object_check(pool, OBJECT_POOL));
    return require(!pool->is_destroyed, "the pool was destroyed");
}

/* A destroyed pool lasts until its last allocation is freed. */
static void unlock_pool(Pool *pool)
{
    bool is_spent = pool->is_destroyed && !pool->used;
    pthread_mutex_unlock(&lock);
    if (is_spent)
        object_free(pool);
}

void pool_count(const Region *region, bool allocated)
{
    Pool *pool = region->pool;
    pthread_mutex_lock(&lock);
    pool->used += allocated ? region->size : -region->size;
    pool->reserved = MAX(pool->used, MIN(pool->reserved, pool->threshold));
    pool->most_used = MAX(pool->most_used, pool->used);
    pool->most_reserved = MAX(pool->most_reserved, pool->reserved);
    unlock_pool(pool);
}

/* ---- Allocating and freeing ---- */

static void join_pool(Region *region, Pool *pool)
{
    const CUmemLocation *location = &pool->properties.location;
    region->device = location->type == CU_MEM_LOCATION_TYPE_DEVICE ? location->id : 0;
    region->pool = pool;
    if (region->is_allocated)
        pool_count(region, true);
}

static CUresult allocate(Pool *pool, size_t size, Region **made)
{
    const CUmemPoolProps *properties = &pool->properties;
    pthread_mutex_lock(&lock);
    bool fits = !properties->maxSize || size <= properties->maxSize - MIN(pool->used, properties->maxSize);
    pthread_mutex_unlock(&lock);
    TRY(require_memory(fits));

    bool is_on_device = properties->location.type == CU_MEM_LOCATION_TYPE_DEVICE;
    RegionKind kind = properties->allocType == CU_MEM_ALLOCATION_TYPE_MANAGED ? REGION_MANAGED
                      : is_on_device                                          ? REGION_DEVICE
                                                                              : REGION_PINNED;
    TRY(region_new(kind, size, NULL, made));
    join_pool(*made, pool);
    return CUDA_SUCCESS;
}

CUresult pool_reserve_for_graph(CUDA_MEM_ALLOC_NODE_PARAMS_v2 *allocation, Region **region)
{
    Pool *pool;
    TRY(find_pool(&allocation->poolProps.location, allocation->poolProps.allocType, POOL_GRAPHS, &pool));
    TRY(require(allocation->bytesize && !allocation->poolProps.handleTypes,
                "the size is zero, or the memory is to be shared"));
    TRY(region_new(REGION_DEVICE, allocation->bytesize, NULL, region));
    (*region)->is_allocated = false;
    join_pool(*region, pool);
    allocation->dptr = to_address((*region)->base);
    return CUDA_SUCCESS;
}

bool pool_is_for_graphs(const Region *region) { return region->pool && region->pool->is_for_graphs; }

/* The latest frees that are still queued, as a ring. */
static struct {
    Region *region; /* NULL once the free has run. */
    uint64_t stream_id;
} recent[RECENT_FREES];

static void note_free(Region *region, const Stream *stream)
{
    static unsigned next;
    pthread_mutex_lock(&lock);
    recent[next].region = region;
    recent[next].stream_id = stream->object.id;
    next = (next + 1) % RECENT_FREES;
    pthread_mutex_unlock(&lock);
}

void pool_forget(const Region *region)
{
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < RECENT_FREES; i++)
        if (recent[i].region == region)
            recent[i].region = NULL;
    pthread_mutex_unlock(&lock);
}

/* A block of this size whose free is still queued in this stream, allocated again. */
static Region *reuse_block(const Pool *pool, size_t size, const Stream *stream)
{
    Region *found = NULL;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < RECENT_FREES && !found; i++) {
        Region *region = recent[i].region;
        if (region && region->pool == pool && region->size == size && recent[i].stream_id == stream->object.id) {
            recent[i].region = NULL;
            found = region_revive(region) ? region : NULL;
        }
    }
    pthread_mutex_unlock(&lock);
    if (found)
        pool_count(found, true);
    return found;
}

static CUresult capture_allocation(CUdeviceptr *address, size_t size, const Pool *pool, Stream *stream)
{
    Region *region;
    CUgraphNodeParams node = {.type = CU_GRAPH_NODE_TYPE_MEM_ALLOC, .alloc = {pool->properties, .bytesize = size}};
    TRY(pool_reserve_for_graph(&node.alloc, &region));
    CUresult result = stream_submit(stream, &node);
    region_release(region);
    *address = result == CUDA_SUCCESS ? node.alloc.dptr : 0;
    return result;
}

CUresult cpu_cuMemAllocFromPoolAsync(CUdeviceptr *address, size_t size, CUmemoryPool pool, CUstream handle)
{
    Stream *stream;
    TRY(stream_use(handle, &stream));
    TRY(check_pool(pool));
    TRY(require(!pool->is_imported, "nothing is allocated from an imported pool"));
    TRY(ANSWER(address, 0));
    if (!size)
        return CUDA_SUCCESS;
    if (stream_captures(stream))
        return capture_allocation(address, size, pool, stream);
    Region *region = reuse_block(pool, size, stream);
    if (!region)
        TRY(allocate(pool, size, &region));
    OBSERVE(handed_out, region);
    *address = to_address(region->base);
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemAllocAsync(CUdeviceptr *address, size_t size, CUstream handle)
{
    Stream *stream;
    Pool *pool;
    TRY(stream_find(handle, &stream));
    TRY(find_device_pool(stream->object.context->device, POOL_CURRENT, &pool));
    return cpu_cuMemAllocFromPoolAsync(address, size, pool, stream);
}

CUresult cpu_cuMemFreeAsync(CUdeviceptr address, CUstream handle)
{
    Stream *stream;
    Region *region;
    TRY(stream_use(handle, &stream));
    if (!address)
        return CUDA_SUCCESS;
    TRY(region_find_start(address, REGION_FREEABLE, &region));
    if (!region->pool && region->kind != REGION_DEVICE)
        return refuse(region->kind == REGION_MANAGED ? CUDA_ERROR_NOT_SUPPORTED : CUDA_ERROR_INVALID_VALUE,
                      "such memory is not freed in stream order");
    bool is_captured = stream_captures(stream);
    TRY(require(is_captured ? pool_is_for_graphs(region) : region->is_allocated, "the memory cannot be freed here"));

    region_retain(region);
    CUresult result =
        stream_submit(stream, &(CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_MEM_FREE, .free = {address}});
    if (result == CUDA_SUCCESS && !is_captured && region->pool)
        note_free(region, stream);
    region_release(region);
    return result;
}

/* ---- The pools themselves ---- */

CUresult cpu_cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *properties)
{
    TRY(require_pointer(properties));
    TRY(check_kind(&properties->location, properties->allocType));
    if (properties->handleTypes & ~CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR)
        return lack("a shareable handle other than a file descriptor");
    TRY(ANSWER(pool, new_pool(properties)));
    return require_memory(*pool != NULL);
}

CUresult cpu_cuMemPoolDestroy(CUmemoryPool pool)
{
    TRY(check_pool(pool));
    TRY(require(!pool->is_default, "a default pool cannot be destroyed"));
    pthread_mutex_lock(&lock);
    Pool **roles = roles_of(pool->properties.location, pool->properties.allocType);
    if (roles[POOL_CURRENT] == pool)
        roles[POOL_CURRENT] = NULL;
    pool->is_destroyed = true;
    unlock_pool(pool);
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemGetDefaultMemPool(CUmemoryPool *pool, CUmemLocation *location, CUmemAllocationType type)
{
    return find_pool(location, type, POOL_DEFAULT, pool);
}

CUresult cpu_cuMemGetMemPool(CUmemoryPool *pool, CUmemLocation *location, CUmemAllocationType type)
{
    return find_pool(location, type, POOL_CURRENT, pool);
}

CUresult cpu_cuMemSetMemPool(CUmemLocation *location, CUmemAllocationType type, CUmemoryPool pool)
{
    TRY(check_kind(location, type));
    TRY(check_pool(pool));
    Pool **roles = roles_of(*location, type);
    TRY(require(roles == roles_of(pool->properties.location, pool->properties.allocType),
                "the pool is for other memory"));
    pthread_mutex_lock(&lock);
    roles[POOL_CURRENT] = pool;
    pthread_mutex_unlock(&lock);
    return CUDA_SUCCESS;
}

CUresult cpu_cuDeviceGetDefaultMemPool(CUmemoryPool *pool, CUdevice device)
{
    return find_device_pool(device, POOL_DEFAULT, pool);
}
CUresult cpu_cuDeviceGetMemPool(CUmemoryPool *pool, CUdevice device)
{
    return find_device_pool(device, POOL_CURRENT, pool);
}

CUresult cpu_cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool)
{
    CUmemLocation location = on_device(device);
    return cpu_cuMemSetMemPool(&location, CU_MEM_ALLOCATION_TYPE_PINNED, pool);
}

/* Where the pool keeps an attribute, and its size. */
static CUresult find_attribute(Pool *pool, CUmemPool_attribute attribute, const void *value, void **place, size_t *size)
{
    TRY(check_pool(pool));
    TRY(require(value && attribute >= CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES &&
                    attribute <= CU_MEMPOOL_ATTR_USED_MEM_HIGH,
                "no such attribute, or no value"));
    void *places[] = {&pool->reuse[0], &pool->reuse[1],      &pool->reuse[2], &pool->threshold,
                      &pool->reserved, &pool->most_reserved, &pool->used,     &pool->most_used};
    *place = places[attribute - CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES];
    *size = attribute < CU_MEMPOOL_ATTR_RELEASE_THRESHOLD ? sizeof(int) : sizeof(uint64_t);
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value)
{
    void *place;
    size_t size;
    TRY(find_attribute(pool, attribute, value, &place, &size));
    pthread_mutex_lock(&lock);
    memcpy(value, place, size);
    pthread_mutex_unlock(&lock);
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value)
{
    void *place;
    size_t size;
    TRY(find_attribute(pool, attribute, value, &place, &size));
    bool is_mark = place == &pool->most_used || place == &pool->most_reserved;
    TRY(require(place != &pool->used && place != &pool->reserved, "the attribute cannot be set"));
    TRY(require(!is_mark || *(const uint64_t *)value == 0, "a high-water mark can only be reset"));
    pthread_mutex_lock(&lock);
    memcpy(place, value, size);
    pool->most_used = MAX(pool->most_used, pool->used);
    pool->most_reserved = MAX(pool->most_reserved, pool->reserved);
    pthread_mutex_unlock(&lock);
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemPoolTrimTo(CUmemoryPool pool, size_t kept)
{
    TRY(check_pool(pool));
    pthread_mutex_lock(&lock);
    pool->reserved = MAX(pool->used, MIN(pool->reserved, kept));
    pthread_mutex_unlock(&lock);
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc *accesses, size_t count)
{
    TRY(check_pool(pool));
    TRY(require(accesses || !count, "no accesses"));
    for (size_t i = 0; i < count; i++) {
        TRY(device_check_location(accesses[i].location));
        TRY(require_flags(accesses[i].flags, CU_MEM_ACCESS_FLAGS_PROT_READWRITE));
        pool->access[place_of(accesses[i].location)] = accesses[i].flags;
    }
    return CUDA_SUCCESS;
}

/* A graph grants access for each allocation, which is not kept. */
CUmemAccess_flags pool_access(const Pool *pool, CUdevice device)
{
    return pool->is_for_graphs ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE : pool->access[device];
}

CUresult cpu_cuMemPoolGetAccess(CUmemAccess_flags *flags, CUmemoryPool pool, CUmemLocation *location)
{
    TRY(check_pool(pool));
    TRY(require_pointer(location));
    TRY(device_check_location(*location));
    return ANSWER(flags, pool->access[place_of(*location)]);
}

/* ---- Sharing. Each allocation is shared by itself, so a pool's handle is only a file that holds its properties. ----
 */

typedef struct {
    CUmemPoolProps properties;
    Origin origin;
} PoolFile;

/* An exported pointer's data ends with its pool's origin. */
enum { ORIGIN_AT = CU_IPC_HANDLE_SIZE - sizeof(Origin) };
static_assert((size_t)ORIGIN_AT >= IPC_TICKET_SIZE, "there is room for it");

static Origin origin_of(const Pool *pool)
{
    return pool->is_imported ? pool->origin : (Origin){(uint64_t)getpid(), pool->object.id};
}

CUresult cpu_cuMemPoolExportToShareableHandle(void *descriptor, CUmemoryPool pool, CUmemAllocationHandleType type,
                                              unsigned long long flags)
{
    TRY(check_pool(pool));
    TRY(require(descriptor && !flags && type && type == pool->properties.handleTypes,
                "that type of handle was not requested"));
    int file = memfd_create("heddle-pool", MFD_CLOEXEC);
    if (file >= 0 && file_write_all(file, &(PoolFile){pool->properties, origin_of(pool)}, sizeof(PoolFile)))
        return ANSWER((int *)descriptor, file);
    if (file >= 0)
        close(file);
    return CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cpu_cuMemPoolImportFromShareableHandle(CUmemoryPool *pool, void *descriptor, CUmemAllocationHandleType type,
                                                unsigned long long flags)
{
    PoolFile file;
    TRY(require(pread((int)(intptr_t)descriptor, &file, sizeof file, 0) == sizeof file &&
                    type == file.properties.handleTypes && !flags,
                "the handle is no pool's"));
    TRY(cpu_cuMemPoolCreate(pool, &file.properties));
    (*pool)->is_imported = true;
    (*pool)->origin = file.origin;
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemPoolExportPointer(CUmemPoolPtrExportData *data, CUdeviceptr address)
{
    Region *region;
    TRY(driver_check());
    TRY(region_find_start(address, REGION_DEVICE | REGION_PINNED, &region));
    TRY(require(data && region->pool && region->pool->properties.handleTypes,
                "the memory is not from a shareable pool"));
    TRY(ipc_export(region, data->reserved));
    Origin origin = origin_of(region->pool);
    memcpy(data->reserved + ORIGIN_AT, &origin, sizeof origin);
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemPoolImportPointer(CUdeviceptr *address, CUmemoryPool pool, CUmemPoolPtrExportData *data)
{
    Region *region;
    TRY(check_pool(pool));
    TRY(require(address && data && pool->is_imported, "a pointer is null, or the pool was not imported"));
    TRY(require(!memcmp(data->reserved + ORIGIN_AT, &pool->origin, sizeof(Origin)), "the memory is from another pool"));
    TRY(ipc_import(data->reserved, NULL, &region));
    join_pool(region, pool);
    return ANSWER(address, to_address(region->base));
}

/* ---- The memory of graphs, which each device keeps in a pool of its own ---- */

static CUresult find_graph_attribute(CUdevice device, CUgraphMem_attribute attribute, Pool **pool,
                                     CUmemPool_attribute *same)
{
    static const CUmemPool_attribute attributes[] = {CU_MEMPOOL_ATTR_USED_MEM_CURRENT, CU_MEMPOOL_ATTR_USED_MEM_HIGH,
                                                     CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT,
                                                     CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH};
    TRY(require(attribute < COUNT_OF(attributes), "unknown attribute"));
    *same = attributes[attribute];
    return find_device_pool(device, POOL_GRAPHS, pool);
}

CUresult cpu_cuDeviceGetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute, void *value)
{
    Pool *pool;
    CUmemPool_attribute same;
    TRY(find_graph_attribute(device, attribute, &pool, &same));
    return cpu_cuMemPoolGetAttribute(pool, same, value);
}

CUresult cpu_cuDeviceSetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute, void *value)
{
    Pool *pool;
    CUmemPool_attribute same;
    TRY(find_graph_attribute(device, attribute, &pool, &same));
    return cpu_cuMemPoolSetAttribute(pool, same, value);
}

CUresult cpu_cuDeviceGraphMemTrim(CUdevice device)
{
    Pool *pool;
    TRY(find_device_pool(device, POOL_GRAPHS, &pool));
    return cpu_cuMemPoolTrimTo(pool, 0);
}
