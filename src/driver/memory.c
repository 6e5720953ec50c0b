/* Device, managed and host allocations, and questions about pointers. */
#include "cpu/memory.h"
#include "driver/capture.h"
#include "driver/observer.h"
#include "driver/region.h"

static CUresult allocate(RegionKind kind, size_t size, unsigned flags, CUdeviceptr *address)
{
    Context *context;
    Region *region;
    TRY(context_current(&context));
    TRY(ANSWER(address, 0));
    TRY(require(size || kind == REGION_PINNED, "the size is zero"));
    TRY(capture_refuse_unsafe());
    if (!size)
        return CUDA_SUCCESS;
    TRY(region_new(kind, size, context, &region));
    region->flags = flags;
    OBSERVE(handed_out, region);
    *address = to_address(region->base);
    return CUDA_SUCCESS;
}

/* Waits for the work that may use the memory: the caller's, and that of the context which it belongs to. */
static CUresult release(Region *region, Context *context)
{
    TRY(capture_refuse_unsafe());
    TRY(context_wait(context));
    Context *owner = region->object.context;
    if (owner && owner != context && owner->is_active)
        context_wait(owner);
    return require(region_set_allocated(region, false), "the memory has been freed already");
}

static CUresult free_memory(CUdeviceptr address, unsigned kinds)
{
    Context *context;
    Region *region;
    TRY(context_current(&context));
    if (!address)
        return CUDA_SUCCESS;
    CUresult found = region_find_start(address, kinds | REGION_FREEABLE, &region);
    if (found != CUDA_SUCCESS)
        OBSERVE(refused, address, 0);
    TRY(found);
    TRY(require(region->kind & kinds || region->pool, "another call frees such memory"));
    return release(region, context);
}

CUresult cpu_cuMemAlloc_v2(CUdeviceptr *address, size_t size) { return allocate(REGION_DEVICE, size, 0, address); }

CUresult cpu_cuMemAllocPitch_v2(CUdeviceptr *address, size_t *pitch, size_t width, size_t height, unsigned element_size)
{
    TRY(context_check());
    TRY(require(element_size == 4 || element_size == 8 || element_size == 16, "elements have 4, 8 or 16 bytes"));
    TRY(ANSWER(pitch, round_up(width, MEMORY_ALIGNMENT)));
    size_t size;
    TRY(require_memory(*pitch >= width && !__builtin_mul_overflow(*pitch, height, &size)));
    return allocate(REGION_DEVICE, size, 0, address);
}

CUresult cpu_cuMemAllocManaged(CUdeviceptr *address, size_t size, unsigned flags)
{
    TRY(context_check());
    TRY(require(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST, "unknown flags"));
    return allocate(REGION_MANAGED, size, flags, address);
}

CUresult cpu_cuMemFree_v2(CUdeviceptr address) { return free_memory(address, REGION_DEVICE | REGION_MANAGED); }

CUresult cpu_cuMemGetInfo_v2(size_t *available, size_t *total)
{
    TRY(context_check());
    OFFER(available, memory_available());
    OFFER(total, memory_total());
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemGetAddressRange_v2(CUdeviceptr *base, size_t *size, CUdeviceptr address)
{
    TRY(context_check());
    const Region *region = region_at(address);
    if (!region)
        return refuse(CUDA_ERROR_NOT_FOUND, "%#llx lies in no allocation", address);
    OFFER(base, to_address(region->base));
    OFFER(size, region->size);
    return CUDA_SUCCESS;
}

/* ---- Host memory ---- */

CUresult cpu_cuMemHostAlloc(void **pointer, size_t size, unsigned flags)
{
    CUdeviceptr address;
    TRY(context_check());
    TRY(require_pointer(pointer));
    TRY(require_flags(flags, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP | CU_MEMHOSTALLOC_WRITECOMBINED));
    TRY(allocate(REGION_PINNED, size, flags, &address));
    return ANSWER(pointer, to_pointer(address));
}

CUresult cpu_cuMemAllocHost_v2(void **pointer, size_t size) { return cpu_cuMemHostAlloc(pointer, size, 0); }
CUresult cpu_cuMemFreeHost(void *pointer) { return free_memory(to_address(pointer), REGION_PINNED); }

CUresult cpu_cuMemHostRegister_v2(void *pointer, size_t size, unsigned flags)
{
    Context *context;
    Region *region;
    TRY(context_current(&context));
    TRY(require(pointer && size && size < -to_address(pointer), "the range is empty or wraps round"));
    TRY(require_flags(flags, CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP | CU_MEMHOSTREGISTER_IOMEMORY |
                                 CU_MEMHOSTREGISTER_READ_ONLY));
    TRY(require(!memory_is_device(pointer), "CUDA allocated this memory"));
    TRY(capture_refuse_unsafe());
    CUresult result = region_enter(REGION_REGISTERED, pointer, size, context, &region);
    if (result == CUDA_SUCCESS)
        region->flags = flags;
    return result == CUDA_ERROR_ALREADY_MAPPED ? CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED : result;
}

CUresult cpu_cuMemHostUnregister(void *pointer)
{
    TRY(context_check());
    TRY(require_pointer(pointer));
    if (!region_at(to_address(pointer)))
        return refuse(CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED, "%p is not registered", pointer);
    return free_memory(to_address(pointer), REGION_REGISTERED);
}

static CUresult find_host_memory(void *pointer, unsigned kinds, Region **region)
{
    TRY(context_check());
    *region = region_at(to_address(pointer));
    return require(*region && (*region)->kind & kinds, "the memory is neither pinned nor registered");
}

CUresult cpu_cuMemHostGetDevicePointer_v2(CUdeviceptr *address, void *pointer, unsigned flags)
{
    Region *region;
    TRY(find_host_memory(pointer, REGION_HOST | REGION_MANAGED, &region));
    TRY(require_flags(flags, 0));
    return ANSWER(address, to_address(pointer));
}

/* As on a GPU: all such memory is mapped, and only write-combined memory admits to being portable. */
CUresult cpu_cuMemHostGetFlags(unsigned *flags, void *pointer)
{
    Region *region;
    TRY(find_host_memory(pointer, REGION_HOST, &region));
    unsigned hidden = region->flags & CU_MEMHOSTALLOC_WRITECOMBINED ? 0 : CU_MEMHOSTALLOC_PORTABLE;
    return ANSWER(flags, (region->flags & ~hidden) | CU_MEMHOSTALLOC_DEVICEMAP);
}

/* ---- Pointers ---- */

/* Stores the attribute of an address in `region`, or if that is NULL, what an unknown address has. */
static CUresult describe(void *value, CUpointer_attribute attribute, const Region *region, CUdeviceptr address)
{
    static const Region none = {.device = CU_DEVICE_INVALID};
    const Region *in = region ? region : &none;
    bool is_read_only =
        in->kind == REGION_REGISTERED ? in->flags & CU_MEMHOSTREGISTER_READ_ONLY : in->readers && !in->writers;
    bool is_accessible = region && (in->kind != REGION_MAPPED || in->readers);
    TRY(require_pointer(value));
#define GIVE(Type, ...) return *(Type *)value = (__VA_ARGS__), CUDA_SUCCESS
    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT: GIVE(CUcontext, in->object.context);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        GIVE(unsigned, !region ? 0 : in->kind & REGION_HOST ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: GIVE(CUdeviceptr, region ? address : 0);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
        GIVE(CUdeviceptr, !region || in->kind & (REGION_HOST | REGION_MANAGED) ? address : 0);
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS: GIVE(unsigned, in->syncs_memops);
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
    case CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID: GIVE(unsigned long long, in->object.id);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED: GIVE(unsigned, in->kind == REGION_MANAGED);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: GIVE(int, in->device);
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE: GIVE(unsigned, in->kind == REGION_DEVICE && !in->pool);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
    case CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR: GIVE(void *, in->base);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
    case CU_POINTER_ATTRIBUTE_MAPPING_SIZE: GIVE(size_t, in->size);
    case CU_POINTER_ATTRIBUTE_MAPPED: GIVE(unsigned, region != NULL);
    case CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES: GIVE(uint64_t, in->kind == REGION_MAPPED ? in->flags : 0);
    case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
    case CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE: GIVE(unsigned, false);
    case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS:
        GIVE(unsigned, !is_accessible ? CU_POINTER_ATTRIBUTE_ACCESS_FLAG_NONE
                       : is_read_only ? CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READ
                                      : CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE);
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE: GIVE(CUmemoryPool, in->pool);
    case CU_POINTER_ATTRIBUTE_P2P_TOKENS: return lack("CU_POINTER_ATTRIBUTE_P2P_TOKENS");
    }
#undef GIVE
    return refuse(CUDA_ERROR_INVALID_VALUE, "unknown attribute");
}

CUresult cpu_cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr address)
{
    Region *region;
    TRY(driver_check());
    TRY(require((region = region_at(address)) != NULL, "the address lies in no allocation"));
    TRY(describe(value, attribute, region, address));
    return require(attribute != CU_POINTER_ATTRIBUTE_HOST_POINTER || *(void **)value,
                   "the host cannot use device memory");
}

CUresult cpu_cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **values, CUdeviceptr address)
{
    TRY(driver_check());
    TRY(require(count && attributes && values, "no attributes"));
    const Region *region = region_at(address);
    for (unsigned i = 0; i < count; i++)
        TRY(describe(values[i], attributes[i], region, address));
    return CUDA_SUCCESS;
}

CUresult cpu_cuPointerSetAttribute(const void *value, CUpointer_attribute attribute, CUdeviceptr address)
{
    Region *region;
    TRY(driver_check());
    TRY(require(value && attribute == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, "the attribute cannot be set"));
    TRY(region_find_range(address, 1, &region));
    region->syncs_memops = *(const bool *)value;
    return CUDA_SUCCESS;
}
