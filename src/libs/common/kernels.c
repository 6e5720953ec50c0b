#include "libs/common/kernels.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <zstd.h>

enum {
    MAX_DEVICES = 64,
    MAX_NAME = 128,
    DEFAULT_SHARED = 48 << 10,
    KEPT_SHARE = 16, /* An idle pool holds on to so small a part of the device's memory, as mapping it is slow. */
};

typedef struct {
    CUkernel handle;
    unsigned shared[MAX_DEVICES]; /* The most that each device has been told to allow. */
} Kernel;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Arena arena;

static CUresult current_device(CUdevice *device)
{
    CUcontext context;
    return library_context(&context) ?: cuCtxGetDevice(device) ?: *device < MAX_DEVICES ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

/* ---- Loading ---- */

static bool expand(Kernels *kernels)
{
    char piece[1 << 14];
    ZSTD_DCtx *state = ZSTD_createDCtx();
    ZSTD_inBuffer in = {kernels->start, (size_t)(kernels->end - kernels->start), 0};
    size_t left = 1;
    while (state && left && !ZSTD_isError(left)) {
        ZSTD_outBuffer out = {piece, sizeof piece, 0};
        left = ZSTD_decompressStream(state, &out, &in);
        text_append(&kernels->ptx, piece, out.pos);
    }
    ZSTD_freeDCtx(state);
    if (left || kernels->ptx.failed)
        text_free(&kernels->ptx);
    return kernels->ptx.size;
}

/* All of a module but its other kernels. The compiler closes a function with the comment that is sought here. */
static void extract(const char *ptx, const char *name, Text *alone)
{
    static const char opening[] = "\n.visible .entry ", closing[] = "// -- End function\n}";
    size_t length = strlen(name);
    for (const char *start, *end; (start = strstr(ptx, opening)) && (end = strstr(start, closing));) {
        const char *its_name = start + strlen(opening);
        bool wanted = strncmp(its_name, name, length) == 0 && its_name[length] == '(';
        end += strlen(closing);
        text_append(alone, ptx, (size_t)((wanted ? end : start) - ptx));
        ptx = end;
    }
    text_append(alone, ptx, strlen(ptx));
}

static CUresult load(Kernels *kernels, const char *name, Kernel **loaded)
{
    Kernel *kernel = NEW(&arena, Kernel);
    const char *key = arena_copy(&arena, name, strlen(name));
    if (!kernel || !key || !(kernels->ptx.size || expand(kernels)))
        return CUDA_ERROR_OUT_OF_MEMORY;
    Text alone = {0};
    CUlibrary library;
    extract(kernels->ptx.bytes, name, &alone);
    diag_log("jit", "loading the library kernel %s from %zu bytes of PTX", name, alone.size);
    CUresult result = alone.failed ? CUDA_ERROR_OUT_OF_MEMORY
                                   : cuLibraryLoadData(&library, alone.bytes, NULL, NULL, 0, NULL, NULL, 0)
                                         ?: cuLibraryGetKernel(&kernel->handle, library, name);
    text_free(&alone);
    if (result != CUDA_SUCCESS) {
        diag_say("the driver did not load the library kernel %s (error %d)", name, result);
        return result;
    }
    *loaded = kernel;
    return map_put_bytes(&arena, &kernels->loaded, key, strlen(key), kernel) ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

static CUresult allow_shared(Kernel *kernel, size_t size, CUdevice device)
{
    if (size <= DEFAULT_SHARED / 2 || size <= kernel->shared[device]) /* The other half is for its own variables. */
        return CUDA_SUCCESS;
    CUresult result =
        cuKernelSetAttribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, (int)size, kernel->handle, device);
    if (result == CUDA_SUCCESS)
        kernel->shared[device] = (unsigned)size;
    return result;
}

CUresult kernel_find(Kernels *kernels, const char *name, size_t shared, CUfunction *found)
{
    CUdevice device;
    CUresult result = current_device(&device);
    if (result != CUDA_SUCCESS)
        return result;
    pthread_mutex_lock(&lock);
    Kernel *kernel = map_get_bytes(&kernels->loaded, name, strlen(name));
    result = (kernel ? CUDA_SUCCESS : load(kernels, name, &kernel)) ?: allow_shared(kernel, shared, device);
    pthread_mutex_unlock(&lock);
    if (result == CUDA_SUCCESS)
        *found = (CUfunction)kernel->handle;
    return result;
}

CUresult kernel_launch(Kernels *kernels, Launch l, const void *parameter, const char *format, ...)
{
    char name[MAX_NAME];
    va_list args;
    va_start(args, format);
    vsnprintf(name, sizeof name, format, args);
    va_end(args);
    CUfunction kernel;
    CUlaunchConfig config = {l.grid[0] ?: 1,  l.grid[1] ?: 1,     l.grid[2] ?: 1, l.block[0] ?: 1, l.block[1] ?: 1,
                             l.block[2] ?: 1, (unsigned)l.shared, l.stream,       l.attributes,    l.attribute_count};
    return kernel_find(kernels, name, l.shared, &kernel)
               ?: cuLaunchKernelEx(&config, kernel, (void *[]){(void *)parameter}, NULL);
}

/* ---- Temporaries ---- */

/* Making a pool is no work for a stream, but counts as unsafe while any thread captures one. */
static CUresult create_pool(CUdevice device, CUmemoryPool *pool)
{
    CUmemPoolProps properties = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                 .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = device}};
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    cuThreadExchangeStreamCaptureMode(&mode);
    size_t total;
    CUresult result = cuDeviceTotalMem(&total, device) ?: cuMemPoolCreate(pool, &properties);
    if (result == CUDA_SUCCESS)
        result = cuMemPoolSetAttribute(*pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &(cuuint64_t){total / KEPT_SHARE});
    cuThreadExchangeStreamCaptureMode(&mode);
    return result;
}

CUresult scratch_take(void *pointer_to_set, size_t size, CUstream stream)
{
    static CUmemoryPool pools[MAX_DEVICES];
    CUdevice device;
    CUdeviceptr memory = 0;
    CUresult result = current_device(&device);
    pthread_mutex_lock(&lock);
    if (result == CUDA_SUCCESS && !pools[device])
        result = create_pool(device, &pools[device]);
    pthread_mutex_unlock(&lock);
    result = result ?: cuMemAllocFromPoolAsync(&memory, MAX(size, 1), pools[device], stream);
    memcpy(pointer_to_set, &memory, sizeof memory);
    return result;
}

CUresult scratch_return(CUresult result, void *memory, CUstream stream)
{
    CUresult freed = memory ? cuMemFreeAsync((CUdeviceptr)memory, stream) : CUDA_SUCCESS;
    return result ?: freed;
}
