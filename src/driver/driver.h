/* What every file of the driver uses. The driver is CUDA's driver API on the CPU device: for each entry point NAME that
 * entries.def marks as served it defines cpu_NAME, whose contract is CUDA's.
 *
 * Locks are taken in this order: contexts, modules, captures, queues, pools, regions, objects. None is held while
 * compiling or calling the application, and only the first while waiting for work. */
#pragma once
#define HEDDLE_EXPORTED_NAMES
#include "abi/driver.h"
#include "base/diag.h"

#include <cudaProfiler.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#define SERVED(name, revision, version, twin) extern __typeof__(name##revision) cpu_##name##revision;
#define ALIAS(...)
#define LACKED(...)
#define SETTLES(...)
#include "driver/entries.def"

extern __typeof__(heddleLaunchTask) cpu_heddleLaunchTask;
extern __typeof__(heddleSetPendingError) cpu_heddleSetPendingError;
extern __typeof__(heddleCheckContext) cpu_heddleCheckContext;
extern __typeof__(heddleLendMemory) cpu_heddleLendMemory;
extern __typeof__(heddleTakeBackMemory) cpu_heddleTakeBackMemory;
extern __typeof__(heddleShowKernels) cpu_heddleShowKernels;

#define UNUSED __attribute__((unused))

/* Returns from the calling function if the call fails. */
#define TRY(call)                  \
    do {                           \
        CUresult tried = (call);   \
        if (tried != CUDA_SUCCESS) \
            return tried;          \
    } while (0)

/* Starts the driver, at most once. */
CUresult driver_start(void);

/* Succeeds once the driver has started, but never in the child of a fork after that. */
CUresult driver_check(void);

/* Set during a call through a per-thread-stream twin. */
extern _Thread_local bool driver_per_thread_stream;

/* Returns `result`. HEDDLE_LOG=api shows the reason. */
CUresult refuse(CUresult result, const char *format, ...) PRINTF_LIKE(2, 3);

/* Says once that the CPU device lacks the feature, a static string, and returns CUDA_ERROR_NOT_SUPPORTED. */
CUresult lack(const char *feature);

static inline CUresult require(bool condition, const char *otherwise)
{
    if (!condition)
        refuse(CUDA_ERROR_INVALID_VALUE, "%s", otherwise);
    return condition ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static inline CUresult require_pointer(const void *pointer) { return require(pointer != NULL, "a pointer is null"); }
static inline CUresult require_flags(uint64_t flags, uint64_t known)
{
    return require(!(flags & ~known), "unknown flags");
}
static inline CUresult require_memory(bool obtained) { return obtained ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY; }

/* Stores a call's result through the caller's pointer, and is an error if that is null. */
#define ANSWER(pointer, ...) ((pointer) ? (*(pointer) = (__VA_ARGS__), CUDA_SUCCESS) : require_pointer(NULL))

/* The same, for a result that the caller may decline. */
#define OFFER(pointer, ...) ((pointer) ? (void)(*(pointer) = (__VA_ARGS__)) : (void)0)

static inline void *to_pointer(CUdeviceptr address) { return (void *)(uintptr_t)address; }
static inline CUdeviceptr to_address(const void *pointer) { return (uintptr_t)pointer; }
