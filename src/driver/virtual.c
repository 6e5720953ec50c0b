/* Virtual memory: a reservation is an inaccessible mapping, and physical memory is a file in memory. */
#include "cpu/memory.h"
#include "driver/region.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { GRANULARITY = 2 << 20 };

struct Physical {
    Object object;
    CUmemAllocationProp properties;
    int file;
    size_t size;
    atomic_uint uses; /* Handles and mappings. */
};

typedef struct {
    CUdeviceptr address;
    size_t size;
} Reservation;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static VECTOR(Reservation) reservations;

static CUresult check_range(CUdeviceptr address, size_t size)
{
    TRY(driver_check());
    return require(size && size % GRANULARITY == 0 && address % GRANULARITY == 0 && size <= ~address,
                   "the range is empty, or not a multiple of the granularity");
}

/* ---- Addresses ---- */

static void *map_nothing(void *where, size_t size, int flags)
{
    memory_note_object(size);
    return mmap(where, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
}

static char *reserve(CUdeviceptr wish, size_t size, size_t alignment)
{
    char *mapped = wish && wish % alignment == 0 ? map_nothing(to_pointer(wish), size, 0) : MAP_FAILED;
    if (mapped != MAP_FAILED && to_address(mapped) == wish)
        return mapped;
    if (mapped != MAP_FAILED)
        munmap(mapped, size);
    if (size > SIZE_MAX - alignment || (mapped = map_nothing(NULL, size + alignment, 0)) == MAP_FAILED)
        return NULL;
    size_t before = -to_address(mapped) % alignment;
    if (before)
        munmap(mapped, before);
    munmap(mapped + before + size, alignment - before);
    return mapped + before;
}

CUresult cpu_cuMemAddressReserve(CUdeviceptr *address, size_t size, size_t alignment, CUdeviceptr wish,
                                 unsigned long long flags)
{
    TRY(check_range(0, size));
    TRY(require(address && !flags && (!alignment || is_power_of_two(alignment)), "bad flags, alignment or result"));
    char *start = reserve(wish, size, MAX(alignment, GRANULARITY));
    TRY(require_memory(start != NULL));
    pthread_mutex_lock(&lock);
    bool noted = vector_push(&reservations, (Reservation){to_address(start), size});
    pthread_mutex_unlock(&lock);
    if (!noted)
        munmap(start, size);
    *address = to_address(start);
    return require_memory(noted);
}

/* Reservations may be adjacent, and a range may span them. */
static bool is_reserved(CUdeviceptr address, size_t size)
{
    size_t covered = 0;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < reservations.count; i++) {
        const Reservation *r = &reservations.items[i];
        CUdeviceptr start = MAX(address, r->address), end = MIN(address + size, r->address + r->size);
        covered += start < end ? end - start : 0;
    }
    pthread_mutex_unlock(&lock);
    return covered == size;
}

CUresult cpu_cuMemAddressFree(CUdeviceptr address, size_t size)
{
    TRY(check_range(address, size));
    TRY(require(is_reserved(address, size), "the range is not reserved"));
    for (size_t offset = 0; offset < size; offset += GRANULARITY)
        TRY(require(!region_at(address + offset), "part of the range is still mapped"));
    pthread_mutex_lock(&lock);
    size_t at = 0;
    while (at < reservations.count &&
           (reservations.items[at].address != address || reservations.items[at].size != size))
        at++;
    bool found = at < reservations.count;
    if (found)
        vector_remove(&reservations, at);
    pthread_mutex_unlock(&lock);
    TRY(require(found, "the range is not one reservation"));
    munmap(to_pointer(address), size);
    return CUDA_SUCCESS;
}

/* ---- Physical memory ---- */

static CUresult check_properties(const CUmemAllocationProp *properties)
{
    TRY(driver_check());
    TRY(require(properties && properties->type == CU_MEM_ALLOCATION_TYPE_PINNED,
                "the type of allocation must be pinned"));
    if (properties->requestedHandleTypes & ~CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR)
        return lack("a shareable handle other than a file descriptor");
    return device_check_location(properties->location);
}

static CUresult find_physical(CUmemGenericAllocationHandle handle, Physical **physical)
{
    return object_check(*physical = to_pointer(handle), OBJECT_PHYSICAL);
}

/* Takes over the file. */
static CUresult new_physical(int file, size_t size, const CUmemAllocationProp *properties,
                             CUmemGenericAllocationHandle *handle)
{
    Physical *physical = object_new(OBJECT_PHYSICAL, sizeof *physical, NULL);
    if (!physical) {
        close(file);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    physical->properties = *properties;
    physical->properties.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_NONE;
    physical->file = file;
    physical->size = size;
    physical->uses = 1;
    *handle = to_address(physical);
    return CUDA_SUCCESS;
}

static void release_physical(Physical *physical)
{
    if (--physical->uses == 0) {
        close(physical->file);
        object_free(physical);
    }
}

CUresult cpu_cuMemGetAllocationGranularity(size_t *granularity, const CUmemAllocationProp *properties,
                                           CUmemAllocationGranularity_flags which)
{
    TRY(driver_check());
    TRY(require(properties && which <= CU_MEM_ALLOC_GRANULARITY_RECOMMENDED, "no properties, or unknown flags"));
    return ANSWER(granularity, GRANULARITY);
}

CUresult cpu_cuMemCreate(CUmemGenericAllocationHandle *handle, size_t size, const CUmemAllocationProp *properties,
                         unsigned long long flags)
{
    TRY(check_properties(properties));
    TRY(check_range(0, size));
    TRY(require(handle && !flags, "unknown flags, or no result"));
    int file = size <= memory_available() ? memfd_create("heddle-memory", MFD_CLOEXEC) : -1;
    TRY(require_memory(file >= 0));
    if (ftruncate(file, (off_t)size) == 0)
        return new_physical(file, size, properties, handle);
    close(file);
    return CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cpu_cuMemRelease(CUmemGenericAllocationHandle handle)
{
    Physical *physical;
    TRY(find_physical(handle, &physical));
    release_physical(physical);
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *properties,
                                                    CUmemGenericAllocationHandle handle)
{
    Physical *physical;
    TRY(find_physical(handle, &physical));
    return ANSWER(properties, physical->properties);
}

CUresult cpu_cuMemExportToShareableHandle(void *descriptor, CUmemGenericAllocationHandle handle,
                                          CUmemAllocationHandleType type, unsigned long long flags)
{
    Physical *physical;
    TRY(find_physical(handle, &physical));
    TRY(require(!flags && type && type == physical->properties.requestedHandleTypes,
                "that type of handle was not requested"));
    TRY(ANSWER((int *)descriptor, fcntl(physical->file, F_DUPFD_CLOEXEC, 0)));
    return *(int *)descriptor >= 0 ? CUDA_SUCCESS : CUDA_ERROR_OPERATING_SYSTEM;
}

CUresult cpu_cuMemImportFromShareableHandle(CUmemGenericAllocationHandle *handle, void *descriptor,
                                            CUmemAllocationHandleType type)
{
    CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                      .requestedHandleTypes = type,
                                      .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    struct stat status;
    TRY(check_properties(&properties));
    TRY(require(handle && type && fstat((int)(intptr_t)descriptor, &status) == 0, "no descriptor, or no result"));
    TRY(check_range(0, (size_t)status.st_size));
    int file = fcntl((int)(intptr_t)descriptor, F_DUPFD_CLOEXEC, 0);
    return file < 0 ? CUDA_ERROR_OPERATING_SYSTEM : new_physical(file, (size_t)status.st_size, &properties, handle);
}

/* ---- Mappings ---- */

CUresult cpu_cuMemMap(CUdeviceptr address, size_t size, size_t offset, CUmemGenericAllocationHandle handle,
                      unsigned long long flags)
{
    Physical *physical;
    Region *region;
    TRY(find_physical(handle, &physical));
    TRY(check_range(address, size));
    TRY(require(!flags && is_reserved(address, size), "unknown flags, or the range is not reserved"));
    if (offset || size != physical->size)
        return refuse(CUDA_ERROR_NOT_SUPPORTED, "CUDA maps an allocation only as a whole");
    CUresult result = region_enter(REGION_MAPPED, to_pointer(address), size, NULL, &region);
    TRY(result == CUDA_ERROR_ALREADY_MAPPED ? refuse(CUDA_ERROR_INVALID_VALUE, "the range is mapped already") : result);
    if (mmap(region->base, size, PROT_NONE, MAP_SHARED | MAP_FIXED, physical->file, 0) == MAP_FAILED) {
        region_set_allocated(region, false);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    const CUmemLocation *location = &physical->properties.location;
    region->device = location->type == CU_MEM_LOCATION_TYPE_DEVICE ? location->id : 0;
    region->flags = physical->properties.requestedHandleTypes;
    region->physical = physical;
    physical->uses++;
    return CUDA_SUCCESS;
}

/* Checks that whole mappings make up the range. */
static CUresult check_mappings(CUdeviceptr address, size_t size)
{
    TRY(check_range(address, size));
    CUdeviceptr at = address;
    for (Region *region; at < address + size; at += region->size)
        TRY(region_find_start(at, REGION_MAPPED, &region));
    return require(at == address + size, "the range ends inside a mapping");
}

CUresult cpu_cuMemUnmap(CUdeviceptr address, size_t size)
{
    TRY(check_mappings(address, size));
    Context *context;
    if (context_peek(&context) == CUDA_SUCCESS)
        context_wait(context);
    for (CUdeviceptr at = address; at < address + size;) {
        Region *region = region_at(at);
        at += region->size;
        release_physical(region->physical);
        region_set_allocated(region, false);
    }
    return map_nothing(to_pointer(address), size, MAP_FIXED) != MAP_FAILED ? CUDA_SUCCESS : CUDA_ERROR_UNMAP_FAILED;
}

/* The host shares the bit of the last possible device. */
static uint64_t bit_of(CUmemLocation location)
{
    return UINT64_C(1) << (location.type == CU_MEM_LOCATION_TYPE_DEVICE ? location.id : MAX_DEVICES - 1);
}

/* All devices share one address space, so the pages allow what any of them may do. */
static CUresult grant(Region *region, const CUmemAccessDesc *access)
{
    uint64_t bit = bit_of(access->location);
    region->readers = access->flags ? region->readers | bit : region->readers & ~bit;
    region->writers =
        access->flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE ? region->writers | bit : region->writers & ~bit;
    return require_memory(mprotect(region->base, region->size,
                                   (region->readers ? PROT_READ : 0) | (region->writers ? PROT_WRITE : 0)) == 0);
}

CUresult cpu_cuMemSetAccess(CUdeviceptr address, size_t size, const CUmemAccessDesc *accesses, size_t count)
{
    TRY(check_mappings(address, size));
    TRY(require(accesses && count, "no accesses"));
    for (size_t i = 0; i < count; i++) {
        TRY(device_check_location(accesses[i].location));
        TRY(require_flags(accesses[i].flags, CU_MEM_ACCESS_FLAGS_PROT_READWRITE));
        for (CUdeviceptr at = address; at < address + size; at += region_at(at)->size)
            TRY(grant(region_at(at), &accesses[i]));
    }
    return CUDA_SUCCESS;
}

static CUresult find_mapping(CUdeviceptr address, Region **region)
{
    TRY(driver_check());
    *region = region_at(address);
    return require(*region && (*region)->kind == REGION_MAPPED, "the address is not mapped");
}

CUresult cpu_cuMemGetAccess(unsigned long long *flags, const CUmemLocation *location, CUdeviceptr address)
{
    Region *region;
    TRY(find_mapping(address, &region));
    TRY(require_pointer(location));
    TRY(device_check_location(*location));
    return ANSWER(flags, region->writers & bit_of(*location)   ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE
                         : region->readers & bit_of(*location) ? CU_MEM_ACCESS_FLAGS_PROT_READ
                                                               : CU_MEM_ACCESS_FLAGS_PROT_NONE);
}

CUresult cpu_cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *handle, void *pointer)
{
    Region *region;
    TRY(find_mapping(to_address(pointer), &region));
    TRY(ANSWER(handle, to_address(region->physical)));
    region->physical->uses++;
    return CUDA_SUCCESS;
}
