#include "check/deadlock.h"
#include "check/meeting.h"
#include "check/order.h"
#include "check/view.h"

#include <driver_types.h>

enum { HEAP_ALIGNMENT = 16 };

static void fault(const Block *block, const Thread *thread, uint32_t kind, uint64_t address)
{
    if (kind == FAULT_DEADLOCK && thread)
        meeting_report_stuck(probe_of(block), thread);
    deadlock_end_block(probe_of(block));
    station_services.fault(block, thread, kind, address);
}

static void *allocate_aligned(const Thread *thread, uint64_t size, uint64_t alignment)
{
    void *block = station_services.aligned_malloc(thread, size, alignment);
    if (!block)
        return NULL;
    Party party = probe_waiter(probe_of(thread->block), thread->index, DEED_ALLOCATE);
    void *memory = area_from_heap(block, size, MAX(alignment, HEAP_ALIGNMENT), &party);
    if (!memory)
        station_services.free(thread, block);
    return memory;
}

static void *allocate(const Thread *thread, uint64_t size) { return allocate_aligned(thread, size, 1); }

static void release(const Thread *thread, void *memory)
{
    Probe *probe = probe_of(thread->block);
    Party party = probe_waiter(probe, thread->index, DEED_FREE);
    station_services.free(thread, memory ? area_to_heap(memory, &party) : NULL);
    views_refresh(probe);
}

/* ---- The device runtime ---- */

static _Thread_local const Thread *caller;

Knowledge *services_caller_knowledge(void)
{
    return caller ? order_snapshot(probe_of(caller->block), caller->index) : NULL;
}

/* The size of what a call stores through its first argument. */
static size_t result_size(DeviceCall call)
{
    switch (call) {
    case CALL_Malloc:
    case CALL_StreamCreateWithFlags:
    case CALL_EventCreateWithFlags:
    case CALL_DeviceGetLimit: return sizeof(uint64_t);
    case CALL_FuncGetAttributes: return sizeof(struct cudaFuncAttributes);
    case CALL_GetDevice:
    case CALL_GetDeviceCount:
    case CALL_RuntimeGetVersion:
    case CALL_DeviceGetAttribute:
    case CALL_DeviceGetCacheConfig:
    case CALL_DeviceGetSharedMemConfig:
    case CALL_OccupancyMaxActiveBlocksPerMultiprocessor:
    case CALL_OccupancyMaxActiveBlocksPerMultiprocessorWithFlags: return sizeof(int);
    default: return 0;
    }
}

static uint64_t call_runtime(const Thread *thread, uint32_t call, uint64_t a, uint64_t b, uint64_t c, uint64_t d,
                             uint64_t e, uint64_t f, uint64_t g, uint64_t h, uint64_t i, uint64_t j)
{
    Probe *probe = probe_of(thread->block);
    Access access = {.site = probe->port.mail[thread->index].site, .size = (uint8_t)result_size(call)};
    const View *view = access.size && a ? view_of(probe, thread, a, access, DEED_WRITE) : NULL;
    if (view)
        shadow_define(&view->shadow, a, access.size);
    caller = thread;
    uint64_t result = station_services.device_runtime(thread, call, a, b, c, d, e, f, g, h, i, j);
    caller = NULL;
    if (result > UINT16_MAX) /* No error code. */
        probe->lanes[thread->index].lent = result;
    return result;
}

static Services services;

static void wrap_services(void)
{
    services = station_services;
    services.fault = fault;
    services.relax = deadlock_relax;
    services.malloc = allocate;
    services.aligned_malloc = allocate_aligned;
    services.free = release;
    services.device_runtime = call_runtime;
}

const Services *checked_services(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, wrap_services);
    return &services;
}
