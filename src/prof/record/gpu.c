/* The timeline of a GPU: the entry points of NVIDIA's driver that are wrapped, and what each adds to it. */
#include "base/jump.h"
#include "base/map.h"
#include "cpu/host.h"
#include "prof/record/timing.h"

#include <dlfcn.h>

enum { SLOW_LOAD = 500000 /* Nanoseconds from which loading a kernel shows as compilation. */ };

typedef struct {
    const char *symbol;
    CUresult (*theirs)(WORDS);
    const uintptr_t *words;
    CUstream default_stream;
    const void *caller;
} Call;

#ifdef __clang__
__attribute__((no_sanitize("function")))
#endif
static CUresult pass_on(const Call *call)
{
    const uintptr_t *w = call->words;
    return call->theirs(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10]);
}

static CUresult time_call(const Call *call, uintptr_t stream, ActivityRecord *activity, uint64_t bytes)
{
    Timing *timing = timing_begin(stream ? (CUstream)stream : call->default_stream);
    CUresult result = pass_on(call);
    timing_end(timing, result == CUDA_SUCCESS ? activity : NULL, bytes);
    return result;
}

/* ---- Kernels ---- */

static bool is_in_library(const void *code)
{
    static const char *const libraries[] = {"/libcublas",   "/libcudnn",    "/libcufft", "/libcurand",
                                            "/libcusolver", "/libcusparse", "/libnccl"};
    Dl_info info;
    for (size_t i = 0; i < COUNT_OF(libraries) && (i || dladdr(code, &info)); i++)
        if (strstr(info.dli_fname, libraries[i]))
            return true;
    return false;
}

/* The driver compiles a kernel at its first launch, which would count as the kernel's time. */
static void load_kernel(CUfunction function, bool is_kernel, const char *symbol)
{
    uint64_t start = host_nanoseconds();
    if (!is_kernel || cuKernelGetFunction(&function, (CUkernel)function) == CUDA_SUCCESS)
        cuFuncLoad(function);
    if (host_nanoseconds() - start > SLOW_LOAD)
        timeline_add_own(timeline_kernel_activity(ACTIVITY_COMPILATION, symbol), start);
}

static ActivityRecord *kernel_activity(CUfunction function, const void *caller)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static Arena arena;
    static Map known; /* By symbol, as handles are used again. */
    const char *symbol = NULL;
    bool is_kernel = function && cuFuncGetName(&symbol, function) != CUDA_SUCCESS;
    if (!function || (is_kernel && cuKernelGetName(&symbol, (CUkernel)function) != CUDA_SUCCESS))
        return timeline_activity(ACTIVITY_KERNEL, "(unnamed kernel)");

    size_t length = strlen(symbol);
    pthread_mutex_lock(&lock);
    ActivityRecord *activity = map_get_bytes(&known, symbol, length);
    const char *key = activity ? NULL : arena_copy(&arena, symbol, length);
    if (key) {
        activity = timeline_kernel_activity(is_in_library(caller) ? ACTIVITY_LIBRARY : ACTIVITY_KERNEL, symbol);
        map_put_bytes(&arena, &known, key, length, activity);
    }
    pthread_mutex_unlock(&lock);
    if (key)
        load_kernel(function, is_kernel, symbol);
    return activity;
}

static CUresult launch(const Call *call, uintptr_t function, uintptr_t stream)
{
    return time_call(call, stream, kernel_activity((CUfunction)function, call->caller), 0);
}

static CUresult launch_configured(const Call *call, uintptr_t config, uintptr_t function)
{
    return config ? launch(call, function, (uintptr_t)((const CUlaunchConfig *)config)->hStream) : pass_on(call);
}

static CUresult other_work(const Call *call, uintptr_t stream, ActivityKind kind, const char *name)
{
    return time_call(call, stream, timeline_activity(kind, name), 0);
}

/* ---- Copies and fills ---- */

static bool is_host(CUmemorytype type, CUdeviceptr address)
{
    if (type == CU_MEMORYTYPE_UNIFIED &&
        cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address) != CUDA_SUCCESS)
        return true;
    return type == CU_MEMORYTYPE_HOST;
}

static CUresult copy(const Call *call, uintptr_t stream, bool from_host, bool to_host, size_t bytes)
{
    return time_call(call, stream, timeline_copy_activity(from_host, to_host), bytes);
}

static CUresult copy_unified(const Call *call, uintptr_t stream, CUdeviceptr to, CUdeviceptr from, size_t bytes)
{
    return copy(call, stream, is_host(CU_MEMORYTYPE_UNIFIED, from), is_host(CU_MEMORYTYPE_UNIFIED, to), bytes);
}

#define DEFINE_COPY(name, Description, depth)                                                           \
    static CUresult name(const Call *call, uintptr_t stream, uintptr_t description)                     \
    {                                                                                                   \
        const Description *d = (const Description *)description;                                        \
        return d ? copy(call, stream, is_host(d->srcMemoryType, d->srcDevice),                          \
                        is_host(d->dstMemoryType, d->dstDevice), d->WidthInBytes * d->Height * (depth)) \
                 : pass_on(call);                                                                       \
    }
DEFINE_COPY(copy_2d, CUDA_MEMCPY2D, 1)
DEFINE_COPY(copy_3d, CUDA_MEMCPY3D, d->Depth)
DEFINE_COPY(copy_3d_peer, CUDA_MEMCPY3D_PEER, d->Depth)

static CUresult fill(const Call *call, uintptr_t stream, size_t bytes)
{
    return time_call(call, stream, timeline_activity(ACTIVITY_FILL, "memset"), bytes);
}

/* ---- The host ---- */

static CUresult load_code(const Call *call)
{
    uint64_t start = host_nanoseconds();
    CUresult result = pass_on(call);
    if (host_nanoseconds() - start > SLOW_LOAD)
        timeline_add_own(timeline_activity(ACTIVITY_COMPILATION, call->symbol), start);
    return result;
}

static CUresult synchronize(const Call *call)
{
    CUresult result = pass_on(call);
    timings_collect();
    return result;
}

static CUresult end_context(const Call *call)
{
    timings_close();
    return pass_on(call);
}

/* ---- The table ---- */

/* A symbol, and what stands for it, in terms of its arguments a to k. BLOCKING and STREAMED rows have a twin for the
 * per-thread stream. BOTH stands for one of each, where the last argument of the second is its stream. */
// clang-format off
#define WRAPPED(X) \
    STREAMED(X, cuLaunchKernel, launch(call, a, i))                                                      \
    STREAMED(X, cuLaunchCooperativeKernel, launch(call, a, i))                                           \
    STREAMED(X, cuLaunchKernelEx, launch_configured(call, a, b))                                         \
    STREAMED(X, cuGraphLaunch, other_work(call, b, ACTIVITY_GRAPH, "graph"))                             \
    STREAMED(X, cuLaunchHostFunc, other_work(call, a, ACTIVITY_HOST, "host function"))                   \
    STREAMED(X, cuMemcpyBatchAsync_v2, other_work(call, h, ACTIVITY_COPY, "batch"))                      \
    STREAMED(X, cuMemcpy3DBatchAsync_v2, other_work(call, d, ACTIVITY_COPY, "batch"))                    \
    BOTH(X, cuMemcpy, cuMemcpyAsync, d, copy_unified, a, b, c)                                           \
    BOTH(X, cuMemcpyHtoD_v2, cuMemcpyHtoDAsync_v2, d, copy, true, false, c)                              \
    BOTH(X, cuMemcpyDtoH_v2, cuMemcpyDtoHAsync_v2, d, copy, false, true, c)                              \
    BOTH(X, cuMemcpyDtoD_v2, cuMemcpyDtoDAsync_v2, d, copy, false, false, c)                             \
    BOTH(X, cuMemcpyHtoA_v2, cuMemcpyHtoAAsync_v2, e, copy, true, false, d)                              \
    BOTH(X, cuMemcpyAtoH_v2, cuMemcpyAtoHAsync_v2, e, copy, false, true, d)                              \
    BOTH(X, cuMemcpyPeer, cuMemcpyPeerAsync, f, copy, false, false, e)                                   \
    BOTH(X, cuMemcpy2D_v2, cuMemcpy2DAsync_v2, b, copy_2d, a)                                            \
    BLOCKING(X, cuMemcpy2DUnaligned_v2, copy_2d(call, 0, a))                                             \
    BOTH(X, cuMemcpy3D_v2, cuMemcpy3DAsync_v2, b, copy_3d, a)                                            \
    BOTH(X, cuMemcpy3DPeer, cuMemcpy3DPeerAsync, b, copy_3d_peer, a)                                     \
    BOTH(X, cuMemsetD8_v2, cuMemsetD8Async, d, fill, c)                                                  \
    BOTH(X, cuMemsetD16_v2, cuMemsetD16Async, d, fill, 2 * c)                                            \
    BOTH(X, cuMemsetD32_v2, cuMemsetD32Async, d, fill, 4 * c)                                            \
    BOTH(X, cuMemsetD2D8_v2, cuMemsetD2D8Async, f, fill, d * e)                                          \
    BOTH(X, cuMemsetD2D16_v2, cuMemsetD2D16Async, f, fill, 2 * d * e)                                    \
    BOTH(X, cuMemsetD2D32_v2, cuMemsetD2D32Async, f, fill, 4 * d * e)                                    \
    X(cuModuleLoad, LEGACY, load_code(call))                                                             \
    X(cuModuleLoadData, LEGACY, load_code(call))                                                         \
    X(cuModuleLoadDataEx, LEGACY, load_code(call))                                                       \
    X(cuModuleLoadFatBinary, LEGACY, load_code(call))                                                    \
    X(cuLibraryLoadData, LEGACY, load_code(call))                                                        \
    X(cuLibraryGetModule, LEGACY, load_code(call))                                                       \
    X(cuLinkComplete, LEGACY, load_code(call))                                                           \
    X(cuCtxSynchronize, LEGACY, synchronize(call))                                                       \
    X(cuCtxSynchronize_v2, LEGACY, synchronize(call))                                                    \
    STREAMED(X, cuStreamSynchronize, synchronize(call))                                                  \
    X(cuCtxDestroy_v2, LEGACY, end_context(call))                                                        \
    X(cuDevicePrimaryCtxReset, LEGACY, end_context(call))                                                \
    X(cuDevicePrimaryCtxReset_v2, LEGACY, end_context(call))                                             \
    X(cuDevicePrimaryCtxRelease, LEGACY, end_context(call))                                              \
    X(cuDevicePrimaryCtxRelease_v2, LEGACY, end_context(call))

#define BLOCKING(X, symbol, action) X(symbol, LEGACY, action) X(symbol##_ptds, PER_THREAD, action)
#define STREAMED(X, symbol, action) X(symbol, LEGACY, action) X(symbol##_ptsz, PER_THREAD, action)
#define BOTH(X, blocking, streamed, stream, handler, ...) \
    BLOCKING(X, blocking, handler(call, 0, __VA_ARGS__)) STREAMED(X, streamed, handler(call, stream, __VA_ARGS__))
// clang-format on

#define DEFINE_WRAPPER(symbol, stream, action)                                                              \
    static void *their_##symbol;                                                                            \
    static CUresult our_##symbol(WORDS)                                                                     \
    {                                                                                                       \
        const Call *call = &(Call){#symbol, their_##symbol, (uintptr_t[]){a, b, c, d, e, f, g, h, i, j, k}, \
                                   CU_STREAM_##stream, __builtin_return_address(0)};                        \
        return action;                                                                                      \
    }
WRAPPED(DEFINE_WRAPPER)

void *prof_wrap(const char *symbol, void *theirs)
{
#define ROW(symbol, stream, action) {#symbol, &their_##symbol, our_##symbol},
    static const struct {
        const char *symbol;
        void **theirs, *ours;
    } wrappers[] = {WRAPPED(ROW)};
    for (size_t i = 0; i < COUNT_OF(wrappers); i++)
        if (!strcmp(symbol, wrappers[i].symbol)) {
            *wrappers[i].theirs = theirs;
            return wrappers[i].ours;
        }
    return NULL;
}
