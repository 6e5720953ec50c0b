#include "cpu/device.h"

#include "base/text.h"
#include "cpu/heap.h"
#include "cpu/host.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { REPORT_POLL_NANOSECONDS = 200000 };

struct CpuDevice {
    _Atomic bool stopped, reported, has_output;
    _Atomic FaultKind fault;
    _Atomic size_t limits[CPU_LIMIT_COUNT];
    char apart[CACHE_LINE]; /* Every block reads the above. */
    pthread_mutex_t output_lock, heap_lock;
    Text output;
    Heap heap;
};

CpuDevice *cpu_device_new(void)
{
    CpuDevice *device = calloc(1, sizeof *device);
    if (!device)
        return NULL;
    device->limits[CPU_LIMIT_STACK] = 1024;
    device->limits[CPU_LIMIT_PRINTF] = 8 << 20;
    device->limits[CPU_LIMIT_HEAP] = 8 << 20;
    pthread_mutex_init(&device->output_lock, NULL);
    pthread_mutex_init(&device->heap_lock, NULL);
    return device;
}

void cpu_device_free(CpuDevice *device)
{
    if (!device)
        return;
    cpu_device_flush(device);
    heap_destroy(&device->heap);
    free(device);
}

size_t cpu_device_limit(const CpuDevice *device, CpuLimit limit) { return device->limits[limit]; }

bool cpu_device_set_limit(CpuDevice *device, CpuLimit limit, size_t size)
{
    pthread_mutex_lock(&device->heap_lock);
    bool allowed = limit != CPU_LIMIT_HEAP || !device->heap.base;
    if (allowed)
        device->limits[limit] = size;
    pthread_mutex_unlock(&device->heap_lock);
    return allowed;
}

void cpu_device_flush(CpuDevice *device)
{
    if (!device->has_output)
        return;
    pthread_mutex_lock(&device->output_lock);
    fwrite(text_string(&device->output), 1, device->output.size, stdout);
    fflush(stdout);
    text_free(&device->output);
    device->has_output = false;
    pthread_mutex_unlock(&device->output_lock);
}

/* Where a GPU's full buffer loses its oldest text, ours is written early. */
void cpu_device_print(CpuDevice *device, const char *bytes, size_t size)
{
    pthread_mutex_lock(&device->output_lock);
    text_append(&device->output, bytes, size);
    device->has_output = true;
    bool full = device->output.failed || device->output.size > device->limits[CPU_LIMIT_PRINTF];
    pthread_mutex_unlock(&device->output_lock);
    if (full)
        cpu_device_flush(device);
}

void *cpu_device_malloc(CpuDevice *device, size_t size, size_t align)
{
    pthread_mutex_lock(&device->heap_lock);
    bool ready = device->heap.base || heap_init(&device->heap, device->limits[CPU_LIMIT_HEAP]);
    void *block = ready ? heap_alloc(&device->heap, size, align) : NULL;
    pthread_mutex_unlock(&device->heap_lock);
    return block;
}

bool cpu_device_free_block(CpuDevice *device, void *block)
{
    pthread_mutex_lock(&device->heap_lock);
    bool freed = heap_free(&device->heap, block);
    pthread_mutex_unlock(&device->heap_lock);
    return freed;
}

FaultKind cpu_device_fault(const CpuDevice *device)
{
    FaultKind kind = device->fault;
    while (kind != FAULT_NONE && !device->reported)
        host_sleep(REPORT_POLL_NANOSECONDS);
    return kind;
}

bool cpu_device_fail(CpuDevice *device, FaultKind kind)
{
    FaultKind none = FAULT_NONE;
    bool first = !device->stopped && atomic_compare_exchange_strong(&device->fault, &none, kind);
    device->stopped = true;
    return first;
}

void cpu_device_reported(CpuDevice *device) { device->reported = true; }
void cpu_device_cancel(CpuDevice *device) { device->stopped = true; }
const _Atomic bool *cpu_device_stopped(const CpuDevice *device) { return &device->stopped; }
