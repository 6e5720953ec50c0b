/* Choosing between NVIDIA's driver and the CPU device. The choice is made as late as it can be, since a program may
 * still fork or set variables before it initialises CUDA. Until then both would answer "not initialised". */
#include "base/vendor.h"
#include "cpu/workers.h"
#include "dispatch/table.h"
#include "dispatch/tools.h"
#include "driver/observer.h"

#include <dlfcn.h>

typedef enum { WISH_AUTO, WISH_CPU, WISH_GPU, WISH_INVALID } Wish;

static Wish wish;
static void *vendor;
static Error reason;
static atomic_bool is_settled, on_gpu;

#define THEIRS(function) ((__typeof__(function) *)dlsym(vendor, #function))

static void load_vendor(void)
{
    static const char *const wishes[] = {[WISH_AUTO] = "auto", [WISH_CPU] = "cpu", [WISH_GPU] = "gpu"};
    const char *setting = getenv("HEDDLE_DEVICE");
    while (setting && *setting && wish < WISH_INVALID && strcmp(setting, wishes[wish]) != 0)
        wish++;
    if (wish == WISH_INVALID)
        error_set(&reason, ERROR_INVALID, "HEDDLE_DEVICE is \"%s\", but must be auto, cpu or gpu", setting);
    else if (wish == WISH_CPU)
        error_set(&reason, ERROR_NONE, "HEDDLE_DEVICE is cpu");
    else if (!(vendor = vendor_open("libcuda.so.1")))
        error_set(&reason, ERROR_NOT_FOUND, "NVIDIA's driver (libcuda.so.1) is not installed");

    if (vendor && (dlsym(vendor, "heddleGetBackend") || !THEIRS(cuInit) || !THEIRS(cuDeviceGetCount) ||
                   !THEIRS(cuDriverGetVersion))) {
        error_set(&reason, ERROR_NOT_FOUND, "the other libcuda.so.1 on this machine is not NVIDIA's driver");
        vendor = NULL;
    }
}

static bool has_vendor(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_vendor);
    return vendor != NULL;
}

static bool vendor_has_device(void)
{
    int count = 0;
    CUresult result = THEIRS(cuInit)(0);
    if (result == CUDA_SUCCESS)
        result = THEIRS(cuDeviceGetCount)(&count);
    const char *name = NULL;
    cpu_cuGetErrorName(result, &name);
    if (count > 0)
        error_set(&reason, ERROR_NONE, "NVIDIA's driver has a GPU");
    else if (result == CUDA_SUCCESS || result == CUDA_ERROR_NO_DEVICE)
        error_set(&reason, ERROR_NOT_FOUND, "NVIDIA's driver finds no GPU");
    else
        error_set(&reason, ERROR_SYSTEM, "NVIDIA's driver does not start: %s", name ? name : "unknown error");
    return count > 0;
}

static void choose(void)
{
    if (has_vendor() && vendor_has_device()) {
        table_bind(vendor);
        on_gpu = true;
    } else if (wish == WISH_GPU) {
        diag_say("HEDDLE_DEVICE is gpu, but %s", reason.message);
    } else if (wish == WISH_INVALID) {
        diag_say("%s", reason.message);
    }
    diag_log("device", "%s: %s", on_gpu ? "GPU" : "no GPU", reason.message);
    tools_start(on_gpu);
    is_settled = true;
}

/* Whether calls go to NVIDIA's driver. */
static bool settle(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose);
    return on_gpu;
}

CUresult dispatch_cuInit(unsigned flags)
{
    static __typeof__(cuInit) *_Atomic their_init;
    TRY(require_flags(flags, 0));
    if (!settle())
        return wish == WISH_AUTO || wish == WISH_CPU ? driver_start() : CUDA_ERROR_NO_DEVICE;
    if (!their_init)
        their_init = THEIRS(cuInit);
    return their_init(flags);
}

CUresult dispatch_cuDriverGetVersion(int *version)
{
    return has_vendor() && (on_gpu || !is_settled) ? THEIRS(cuDriverGetVersion)(version)
                                                   : ANSWER(version, CUDA_VERSION);
}

CUresult dispatch_cuGetProcAddress_v2(const char *name, void **function, int version, cuuint64_t flags,
                                      CUdriverProcAddressQueryResult *status)
{
    if (has_vendor() && settle() && THEIRS(cuGetProcAddress_v2)) {
        TRY(THEIRS(cuGetProcAddress_v2)(name, function, version, flags, status));
        if (*function)
            table_find_wrapped(name, version, flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, function);
        return CUDA_SUCCESS;
    }
    TRY(require(name && function && version <= CUDA_VERSION,
                "a pointer is null, or the version is newer than the driver"));
    TRY(require(flags <= CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, "unknown flags"));
    CUdriverProcAddressQueryResult found =
        table_find(name, version, flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, function);
    OFFER(status, found);
    return CUDA_SUCCESS;
}

CUresult dispatch_cuGetProcAddress(const char *name, void **function, int version, cuuint64_t flags)
{
    TRY(dispatch_cuGetProcAddress_v2(name, function, version, flags, NULL));
    return *function ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

/* This must not initialise NVIDIA's driver: compute-sanitizer asks for its tables first, and has to attach before. */
CUresult dispatch_cuGetExportTable(const void **table, const CUuuid *id)
{
    if (((has_vendor() && !is_settled) || settle()) && THEIRS(cuGetExportTable))
        return THEIRS(cuGetExportTable)(table, id);
    if (wish == WISH_AUTO || wish == WISH_CPU)
        DIAG_SAY_ONCE(
            "this program holds NVIDIA's own CUDA runtime or one of its libraries, which run only on NVIDIA's "
            "driver; rebuild it with `nvcc -cudart shared`, or with `heddle cc`");
    OFFER(table, NULL);
    return CUDA_ERROR_NOT_SUPPORTED;
}

HEDDLE_API CUresult heddleGetBackend(HeddleBackend *backend)
{
    CUresult result = dispatch_cuInit(0);
    *backend = (HeddleBackend){on_gpu, reason.message};
    return result;
}

HEDDLE_API void heddleShowKernels(const void *image) { cpu_heddleShowKernels(image); }

HEDDLE_API void heddleNoteErrorCollected(void) { OBSERVE(error_collected); }

HEDDLE_API CUresult heddleLaunchTask(const HeddleTask *task, CUstream stream)
{
    return on_gpu ? CUDA_ERROR_NOT_SUPPORTED : cpu_heddleLaunchTask(task, stream);
}

HEDDLE_API void heddleSetPendingError(CUcontext context, CUresult result)
{
    cpu_heddleSetPendingError(context, result);
}

HEDDLE_API CUresult heddleCheckContext(CUcontext context) { return cpu_heddleCheckContext(context); }

HEDDLE_API CUresult heddleLendMemory(void *base, size_t size)
{
    return on_gpu ? CUDA_ERROR_NOT_SUPPORTED : cpu_heddleLendMemory(base, size);
}

HEDDLE_API CUresult heddleTakeBackMemory(void *base) { return cpu_heddleTakeBackMemory(base); }

typedef struct {
    Task task;
    void (*run)(const void *context, size_t item);
    const void *context;
} Items;

static void run_items(Task *task, Share *share)
{
    const Items *items = CONTAINER_OF(task, Items, task);
    for (uint64_t item; share_next(share, &item);)
        items->run(items->context, item);
}

HEDDLE_API void heddleRunItems(size_t count, void (*run)(const void *context, size_t item), const void *context)
{
    Items items = {{.count = count, .run = run_items}, run, context};
    workers_run(&items.task);
}

HEDDLE_API unsigned heddleCountWorkers(void) { return workers_count(); }
