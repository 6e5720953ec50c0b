#include "driver/region.h"

#include "cpu/memory.h"
#include "driver/observer.h"

/* Guards the table of foreign regions, and every region's uses. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static VECTOR(Region *) foreign; /* By address. */
static atomic_bool any_foreign;

/* The index of the first foreign region that ends after the address. */
static size_t foreign_after(const char *address)
{
    size_t low = 0, high = foreign.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (foreign.items[middle]->base + foreign.items[middle]->size <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void free_with_context(void *region) { region_set_allocated(region, false); }

static Region *new_region(RegionKind kind, size_t size, Context *context)
{
    Region *region = object_new(OBJECT_REGION, sizeof *region, context);
    if (region) {
        region->kind = kind;
        region->device = context ? context->device : 0;
        region->size = size;
        region->uses = 1;
        atomic_init(&region->is_allocated, true);
    }
    return region;
}

static CUresult conclude(CUresult result, Region *region)
{
    if (result != CUDA_SUCCESS) {
        object_free(region);
        return result;
    }
    OBSERVE(allocated, region);
    if (region->object.context)
        object_adopt(region, free_with_context);
    return result;
}

CUresult region_new(RegionKind kind, size_t size, Context *context, Region **made)
{
    Region *region = *made = new_region(kind, size, context);
    TRY(require_memory(region != NULL));
    region->base = (observer.isolates_regions ? memory_alloc_apart : memory_alloc)(size, region);
    return conclude(require_memory(region->base != NULL), region);
}

static CUresult insert_foreign(Region *region)
{
    size_t at = foreign_after(region->base);
    if (at < foreign.count && foreign.items[at]->base < region->base + region->size)
        return CUDA_ERROR_ALREADY_MAPPED;
    TRY(require_memory(vector_push(&foreign, region)));
    memmove(&foreign.items[at + 1], &foreign.items[at], (foreign.count - 1 - at) * sizeof(Region *));
    foreign.items[at] = region;
    any_foreign = true;
    return CUDA_SUCCESS;
}

CUresult region_enter(RegionKind kind, void *base, size_t size, Context *context, Region **made)
{
    Region *region = *made = new_region(kind, size, context);
    TRY(require_memory(region != NULL));
    region->base = base;
    memory_note_object(size);
    pthread_mutex_lock(&lock);
    CUresult result = insert_foreign(region);
    pthread_mutex_unlock(&lock);
    return conclude(result, region);
}

void region_retain(Region *region)
{
    pthread_mutex_lock(&lock);
    region->uses++;
    pthread_mutex_unlock(&lock);
}

void region_release(Region *region)
{
    pthread_mutex_lock(&lock);
    bool is_last = --region->uses == 0;
    if (is_last && region->kind & REGION_FOREIGN) {
        size_t at = foreign_after(region->base);
        vector_remove(&foreign, at);
    }
    pthread_mutex_unlock(&lock);
    if (!is_last)
        return;
    OBSERVE(released, region);
    if (region->pool)
        pool_forget(region);
    ipc_withdraw(region);
    if (!(region->kind & REGION_FOREIGN))
        memory_free(region->base);
    object_free(region);
}

bool region_set_allocated(Region *region, bool allocated)
{
    bool was = atomic_exchange(&region->is_allocated, allocated);
    if (was == allocated)
        return was;
    if (region->pool)
        pool_count(region, allocated);
    if (allocated)
        region_retain(region);
    else
        region_release(region);
    return was;
}

bool region_revive(Region *region)
{
    pthread_mutex_lock(&lock);
    bool revived = region->uses && !atomic_exchange(&region->is_allocated, true);
    region->uses += revived;
    pthread_mutex_unlock(&lock);
    return revived;
}

Region *region_at(CUdeviceptr address)
{
    const char *pointer = to_pointer(address);
    Allocation allocation;
    if (memory_find(pointer, &allocation))
        return allocation.owner;
    if (!any_foreign)
        return NULL;
    pthread_mutex_lock(&lock);
    size_t at = foreign_after(pointer);
    Region *region = at < foreign.count && foreign.items[at]->base <= pointer ? foreign.items[at] : NULL;
    pthread_mutex_unlock(&lock);
    return region;
}

bool region_is_reachable(const Region *region, const Context *context, bool writes)
{
    if (region->kind == REGION_MAPPED)
        return (writes ? region->writers : region->readers) >> context->device & 1;
    if (!(region->kind & (REGION_DEVICE | REGION_ARRAY)) || region->device == context->device)
        return true;
    if (region->pool)
        return pool_access(region->pool, context->device) >=
               (writes ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE : CU_MEM_ACCESS_FLAGS_PROT_READ);
    return context->settings.peers >> region->device & 1;
}

CUresult region_find_start(CUdeviceptr address, unsigned kinds, Region **found)
{
    Region *region = *found = region_at(address);
    if (region && region->kind & kinds && to_address(region->base) == address && !region->is_variable)
        return CUDA_SUCCESS;
    return refuse(CUDA_ERROR_INVALID_VALUE, "%#llx is not the start of an allocation of the right kind", address);
}

CUresult region_find_range(CUdeviceptr address, size_t size, Region **found)
{
    Region *region = *found = region_at(address);
    if (!region)
        return refuse(CUDA_ERROR_INVALID_VALUE, "%#llx lies in no allocation", address);
    for (;;) {
        CUdeviceptr end = to_address(region->base + region->size);
        if (region->kind == REGION_MAPPED && !region->readers)
            return refuse(CUDA_ERROR_INVALID_VALUE, "the mapping at %p has not been made accessible", region->base);
        if (size <= end - address)
            return CUDA_SUCCESS;
        if (region->kind != REGION_MAPPED || !(region = region_at(end)) || region->kind != REGION_MAPPED)
            return refuse(CUDA_ERROR_INVALID_VALUE, "%zu bytes at %#llx run past their allocation", size, address);
    }
}
