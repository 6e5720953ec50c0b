/* What the grids of one context share: limits, the printf buffer, the heap, and the first fault. Thread-safe. */
#pragma once
#include "abi/services.h"
#include "base/base.h"

typedef struct CpuDevice CpuDevice;

typedef enum { CPU_LIMIT_STACK, CPU_LIMIT_PRINTF, CPU_LIMIT_HEAP, CPU_LIMIT_COUNT } CpuLimit;

/* NULL if memory ran out. */
CpuDevice *cpu_device_new(void);

/* None of its grids may be running. */
void cpu_device_free(CpuDevice *device);

/* Sizes in bytes, which start at CUDA's defaults. Setting the heap's fails once a kernel has used it. */
size_t cpu_device_limit(const CpuDevice *device, CpuLimit limit);
bool cpu_device_set_limit(CpuDevice *device, CpuLimit limit, size_t size);

/* Writes what kernels have printed to standard output. CUDA does so before a launch, after any synchronisation or
 * blocking copy, before a host function, and when a module or context goes. One load if there is nothing. */
void cpu_device_flush(CpuDevice *device);

/* The first fault of any of its grids, or FAULT_NONE. It has been reported on standard error by the time that grid is
 * done. From then on running grids stop early and new ones run no block. One load. */
FaultKind cpu_device_fault(const CpuDevice *device);

/* Stops its grids as a fault does, without a message: for destroying a context whose kernels may poll for ever. */
void cpu_device_cancel(CpuDevice *device);

/* For grids. */

/* Points to a flag that is set once the device's grids must stop. */
const _Atomic bool *cpu_device_stopped(const CpuDevice *device);

/* Stops the device. True for the first fault, whose caller must report it and then call cpu_device_reported; until then
 * cpu_device_fault waits, or the application could see the error and exit before the message. */
bool cpu_device_fail(CpuDevice *device, FaultKind kind);
void cpu_device_reported(CpuDevice *device);

void cpu_device_print(CpuDevice *device, const char *bytes, size_t size);
void *cpu_device_malloc(CpuDevice *device, size_t size, size_t align);
bool cpu_device_free_block(CpuDevice *device, void *block);
