/* Advice about managed memory. The host and the device share one memory here, so prefetching moves nothing. */
#include "driver/capture.h"
#include "driver/region.h"

static CUresult find_managed(CUdeviceptr address, size_t size, Advice **advice)
{
    Region *region;
    TRY(driver_check());
    TRY(region_find_range(address, size, &region));
    *advice = &region->advice;
    return require(size && region->kind == REGION_MANAGED, "the range is empty, or not managed memory");
}

static CUmemLocation location_of(CUdevice device)
{
    return device == CU_DEVICE_CPU ? (CUmemLocation){CU_MEM_LOCATION_TYPE_HOST, 0}
                                   : (CUmemLocation){CU_MEM_LOCATION_TYPE_DEVICE, device};
}

static CUdevice device_of(CUmemLocation location)
{
    if (location.type == CU_MEM_LOCATION_TYPE_INVALID)
        return CU_DEVICE_INVALID;
    return location.type == CU_MEM_LOCATION_TYPE_DEVICE ? location.id : CU_DEVICE_CPU;
}

static void set_accessed(Advice *advice, CUmemLocation by, bool accessed)
{
    if (by.type != CU_MEM_LOCATION_TYPE_DEVICE)
        advice->accessed_by_host = accessed;
    else
        advice->accessed_by = (advice->accessed_by & ~(UINT64_C(1) << by.id)) | (uint64_t)accessed << by.id;
}

CUresult cpu_cuMemAdvise_v2(CUdeviceptr address, size_t size, CUmem_advise kind, CUmemLocation location)
{
    Advice *advice;
    TRY(find_managed(address, size, &advice));
    switch (kind) {
    case CU_MEM_ADVISE_SET_READ_MOSTLY:
    case CU_MEM_ADVISE_UNSET_READ_MOSTLY: return ANSWER(&advice->read_mostly, kind == CU_MEM_ADVISE_SET_READ_MOSTLY);
    case CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION: return ANSWER(&advice->preferred, (CUmemLocation){0});
    case CU_MEM_ADVISE_SET_PREFERRED_LOCATION:
        TRY(device_check_location(location));
        return ANSWER(&advice->preferred, location);
    case CU_MEM_ADVISE_SET_ACCESSED_BY:
    case CU_MEM_ADVISE_UNSET_ACCESSED_BY:
        TRY(device_check_location(location));
        set_accessed(advice, location, kind == CU_MEM_ADVISE_SET_ACCESSED_BY);
        return CUDA_SUCCESS;
    }
    return refuse(CUDA_ERROR_INVALID_VALUE, "unknown advice");
}

CUresult cpu_cuMemAdvise(CUdeviceptr address, size_t size, CUmem_advise kind, CUdevice device)
{
    return cpu_cuMemAdvise_v2(address, size, kind, location_of(device));
}

CUresult cpu_cuMemPrefetchAsync_v2(CUdeviceptr address, size_t size, CUmemLocation location, unsigned flags,
                                   CUstream handle)
{
    Stream *stream;
    Advice *advice;
    TRY(stream_use(handle, &stream));
    TRY(require_flags(flags, 0));
    TRY(device_check_location(location));
    TRY(find_managed(address, size, &advice));
    advice->last_prefetch = location;
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemPrefetchAsync(CUdeviceptr address, size_t size, CUdevice device, CUstream stream)
{
    return cpu_cuMemPrefetchAsync_v2(address, size, location_of(device), 0, stream);
}

CUresult cpu_cuMemPrefetchBatchAsync(CUdeviceptr *addresses, size_t *sizes, size_t count, CUmemLocation *locations,
                                     size_t *first_uses, size_t location_count, unsigned long long flags,
                                     CUstream stream)
{
    TRY(require(addresses && sizes && count && locations && first_uses && location_count && !first_uses[0],
                "a bad batch"));
    TRY(require_flags(flags, 0));
    for (size_t i = 0, at = 0; i < count; i++) {
        at += at + 1 < location_count && first_uses[at + 1] == i;
        TRY(cpu_cuMemPrefetchAsync_v2(addresses[i], sizes[i], locations[at], 0, stream));
    }
    return CUDA_SUCCESS;
}

/* Discarded memory may hold anything, such as what it held. */
CUresult cpu_cuMemDiscardBatchAsync(CUdeviceptr *addresses, size_t *sizes, size_t count, unsigned long long flags,
                                    CUstream handle)
{
    Stream *stream;
    Advice *advice;
    TRY(stream_use(handle, &stream));
    TRY(require(addresses && sizes && count && !flags, "a bad batch"));
    for (size_t i = 0; i < count; i++)
        TRY(find_managed(addresses[i], sizes[i], &advice));
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemDiscardAndPrefetchBatchAsync(CUdeviceptr *addresses, size_t *sizes, size_t count,
                                               CUmemLocation *locations, size_t *first_uses, size_t location_count,
                                               unsigned long long flags, CUstream stream)
{
    return cpu_cuMemPrefetchBatchAsync(addresses, sizes, count, locations, first_uses, location_count, flags, stream);
}

CUresult cpu_cuStreamAttachMemAsync(CUstream handle, CUdeviceptr address, size_t size, unsigned flags)
{
    Stream *stream;
    Advice *advice;
    TRY(stream_use(handle, &stream));
    TRY(require(is_power_of_two(flags) && flags <= CU_MEM_ATTACH_SINGLE, "unknown flags"));
    TRY(require(flags != CU_MEM_ATTACH_SINGLE || stream->kind != QUEUE_LEGACY,
                "nothing attaches to the legacy stream alone"));
    TRY(capture_refuse(&stream->frontier, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED));
    return find_managed(address, MAX(size, 1), &advice);
}

static void list_accessors(const Advice *advice, int *devices, size_t room)
{
    size_t count = 0;
    for (CUdevice device = CU_DEVICE_CPU; device < device_count() && count < room; device++)
        if (device == CU_DEVICE_CPU ? advice->accessed_by_host : advice->accessed_by >> device & 1)
            devices[count++] = device;
    while (count < room)
        devices[count++] = CU_DEVICE_INVALID;
}

CUresult cpu_cuMemRangeGetAttribute(void *data, size_t data_size, CUmem_range_attribute attribute, CUdeviceptr address,
                                    size_t size)
{
    Advice *advice;
    int *value = data;
    TRY(find_managed(address, size, &advice));
    bool is_list = attribute == CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY;
    TRY(require(data && (is_list ? data_size && data_size % sizeof(int) == 0 : data_size == sizeof(int)),
                "wrong size of result"));
    switch (attribute) {
    case CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY:
        list_accessors(advice, value, data_size / sizeof(int));
        return CUDA_SUCCESS;
    case CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY: return ANSWER(value, advice->read_mostly);
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION: return ANSWER(value, device_of(advice->preferred));
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE: return ANSWER(value, (int)advice->preferred.type);
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_ID: return ANSWER(value, advice->preferred.id);
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION: return ANSWER(value, device_of(advice->last_prefetch));
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE: return ANSWER(value, (int)advice->last_prefetch.type);
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_ID: return ANSWER(value, advice->last_prefetch.id);
    }
    return refuse(CUDA_ERROR_INVALID_VALUE, "unknown attribute");
}

CUresult cpu_cuMemRangeGetAttributes(void **data, size_t *data_sizes, CUmem_range_attribute *attributes, size_t count,
                                     CUdeviceptr address, size_t size)
{
    TRY(require(data && data_sizes && attributes && count, "no attributes"));
    for (size_t i = 0; i < count; i++)
        TRY(cpu_cuMemRangeGetAttribute(data[i], data_sizes[i], attributes[i], address, size));
    return CUDA_SUCCESS;
}
