/* Which context a thread works in. The driver's current context is the truth, so that the two APIs can be mixed; the
 * runtime only starts a primary context where there is none, or where a reset has ended it. Nothing here takes a lock.
 */
#include "runtime/api.h"

#include <cudaProfiler.h>
#include <cuda_profiler_api.h>
#include <stdatomic.h>

enum { MAX_DEVICES = 256 };

/* Each keeps its handle through a reset, and is never released. */
static _Atomic(CUcontext) primaries[MAX_DEVICES];

/* Counts resets, each of which makes every thread check its context again. */
static atomic_uint resets;

static _Thread_local struct {
    CUcontext checked; /* Was usable, and on `device`, after this many `resets`. */
    CUdevice device;
    unsigned resets;
    int default_device; /* Used while no context is current. */
} thread;

static Result primary_is_active(int device, int *active)
{
    unsigned flags;
    if (device < 0 || device >= MAX_DEVICES)
        return cudaErrorInvalidDevice;
    return cuDevicePrimaryCtxGetState(device, &flags, active);
}

/* After one of these, not even a reset gives the process its device back. */
static bool is_kernel_fault(Result result)
{
    return result == cudaErrorIllegalAddress || result == cudaErrorLaunchTimeout || result == cudaErrorAssert ||
           (result >= cudaErrorHardwareStackError && result <= cudaErrorLaunchFailure);
}

Result context_primary(int device, CUcontext *context)
{
    int active = 0;
    TRY(primary_is_active(device, &active));
    *context = primaries[device];
    if (!*context || !active) {
        Result result = cuDevicePrimaryCtxRetain(context, device);
        TRY(is_kernel_fault(result) ? cudaErrorDevicesUnavailable : result);
        primaries[device] = *context;
    }
    return cudaSuccess;
}

/* The device whose primary context this is known to be, or -1. */
static int owner_of(CUcontext context)
{
    for (int device = 0; context && device < MAX_DEVICES; device++)
        if (primaries[device] == context)
            return device;
    return -1;
}

static bool is_checked(CUcontext context) { return context && context == thread.checked && thread.resets == resets; }

/* Starts no context. */
static Result current_device(int *device)
{
    CUcontext context = NULL;
    if (cuCtxGetCurrent(&context) == CUDA_SUCCESS && is_checked(context)) {
        *device = thread.device;
        return cudaSuccess;
    }
    TRY(cuInit(0));
    *device = context ? owner_of(context) : thread.default_device;
    return *device >= 0 ? cudaSuccess : (Result)cuCtxGetDevice(device);
}

/* A program may have started the primary context through the driver API. Share it, so that it outlives their use. */
static Result adopt_primary(int device)
{
    int active = 0;
    CUcontext primary;
    TRY(primary_is_active(device, &active));
    return active ? context_primary(device, &primary) : cudaSuccess;
}

static Result bind_primary(int device, CUcontext *context)
{
    return context_primary(device, context) ?: (Result)cuCtxSetCurrent(*context);
}

Result context_enter(void)
{
    CUcontext context = NULL;
    if (cuCtxGetCurrent(&context) == CUDA_SUCCESS && is_checked(context))
        return cudaSuccess;

    unsigned resets_before = resets;
    int device;
    TRY(current_device(&device));
    TRY(context && owner_of(context) < 0 ? adopt_primary(device) : bind_primary(device, &context));
    thread.checked = context;
    thread.device = device;
    thread.resets = resets_before;
    return cudaSuccess;
}

bool context_revive(void)
{
    int active = 1;
    if (primary_is_active(owner_of(thread.checked), &active) || active)
        return false;
    resets++;
    return context_enter() == cudaSuccess;
}

CUcontext context_current(void) { return thread.checked; }
CUdevice context_device(void) { return thread.device; }

static Result set_device(int device)
{
    CUcontext context;
    TRY(bind_primary(device, &context));
    thread.default_device = device;
    return cudaSuccess;
}

static Result set_valid_devices(const int *devices, int count)
{
    TRY(require(count == 0 || (count > 0 && devices)));
    CUdevice handle;
    for (int i = 0; i < count; i++)
        TRY(cuDeviceGet(&handle, devices[i]));
    thread.default_device = count ? devices[0] : 0;
    return cudaSuccess;
}

static Result reset_device(void)
{
    int device;
    TRY(current_device(&device));
    TRY(adopt_primary(device));
    Result result = cuDevicePrimaryCtxReset(device);
    resets++;
    return result;
}

/* Host memory can always be mapped, so that flag is accepted and reported, but not passed on. */
static Result set_flags(int device, unsigned flags)
{
    unsigned schedule = flags & cudaDeviceScheduleMask;
    TRY(require(flags <= cudaDeviceMask && (!schedule || is_power_of_two(schedule))));
    return cuDevicePrimaryCtxSetFlags(device, flags & ~cudaDeviceMapHost);
}

static Result set_current_flags(unsigned flags)
{
    int device;
    return current_device(&device) ?: set_flags(device, flags);
}

static Result get_flags(unsigned *flags)
{
    int device, active;
    CUcontext context;
    TRY(require(flags) ?: current_device(&device) ?: (Result)cuCtxGetCurrent(&context));
    TRY(context && owner_of(context) < 0 ? cuCtxGetFlags(flags) : cuDevicePrimaryCtxGetState(device, flags, &active));
    *flags |= cudaDeviceMapHost;
    return cudaSuccess;
}

static Result init_device(int device, unsigned device_flags, unsigned flags)
{
    CUcontext context;
    TRY(require(flags <= cudaInitDeviceFlagsAreValid));
    if (flags)
        TRY(set_flags(device, device_flags));
    return context_primary(device, &context);
}

API(cudaGetDevice, (int *device), require(device) ?: current_device(device))
DRIVER_API(cudaSetDevice, (int device), set_device(device))
DRIVER_API(cudaSetValidDevices, (int *devices, int count), set_valid_devices(devices, count))
DRIVER_API(cudaInitDevice, (int device, unsigned device_flags, unsigned flags),
           init_device(device, device_flags, flags))
API(cudaSetDeviceFlags, (unsigned flags), set_current_flags(flags))
API(cudaGetDeviceFlags, (unsigned *flags), get_flags(flags))
API(cudaDeviceReset, (void), reset_device())

CONTEXT_API(cudaDeviceSynchronize, (void), cuCtxSynchronize())
CONTEXT_API(cudaDeviceSetLimit, (enum cudaLimit limit, size_t value), cuCtxSetLimit((CUlimit)limit, value))
CONTEXT_API(cudaDeviceGetLimit, (size_t *value, enum cudaLimit limit), cuCtxGetLimit(value, (CUlimit)limit))
CONTEXT_API(cudaDeviceSetCacheConfig, (enum cudaFuncCache config), cuCtxSetCacheConfig((CUfunc_cache)config))
CONTEXT_API(cudaDeviceGetCacheConfig, (enum cudaFuncCache * config), cuCtxGetCacheConfig(AS(CUfunc_cache, config)))
CONTEXT_API(cudaDeviceSetSharedMemConfig, (enum cudaSharedMemConfig config),
            cuCtxSetSharedMemConfig((CUsharedconfig)config))
CONTEXT_API(cudaDeviceGetSharedMemConfig, (enum cudaSharedMemConfig * config),
            cuCtxGetSharedMemConfig(AS(CUsharedconfig, config)))
CONTEXT_API(cudaCtxResetPersistingL2Cache, (void), cuCtxResetPersistingL2Cache())
CONTEXT_API(cudaProfilerStart, (void), cuProfilerStart())
CONTEXT_API(cudaProfilerStop, (void), cuProfilerStop())

/* As on a GPU, the error for a device that is its own peer depends on whether it has been started. */
static Result enable_peer(int device, unsigned flags)
{
    CUcontext peer;
    int own, active = 0;
    TRY(current_device(&own));
    TRY(primary_is_active(device, &active));
    if (device == own && !active)
        return cudaErrorInvalidDevice;
    return context_enter() ?: context_primary(device, &peer) ?: (Result)cuCtxEnablePeerAccess(peer, flags);
}

static Result disable_peer(int device)
{
    CUcontext peer;
    return context_primary(device, &peer) ?: (Result)cuCtxDisablePeerAccess(peer);
}

DRIVER_API(cudaDeviceEnablePeerAccess, (int device, unsigned flags), enable_peer(device, flags))
CONTEXT_API(cudaDeviceDisablePeerAccess, (int device), disable_peer(device))
