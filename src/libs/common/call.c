#include "libs/common/call.h"

#include "abi/libraries.h"
#include "libs/common/library.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    OPERATIONS_PER_PART = 1 << 18, /* Some ten microseconds, which is what waking a worker costs. */
    ALIGNMENT = 64,
};

static _Atomic bool starved;

static void add_range(Call *call, HeddleRange range, bool reads, bool writes)
{
    range.reads = reads;
    range.writes = writes;
    if (range.start && range.size && call->range_count < CALL_MAX_RANGES)
        call->ranges[call->range_count++] = range;
}

void call_reads(Call *call, HeddleRange range) { add_range(call, range, true, false); }
void call_writes(Call *call, HeddleRange range) { add_range(call, range, false, true); }
void call_updates(Call *call, HeddleRange range) { add_range(call, range, true, true); }

Scalar call_scalar(Call *call, const void *pointer, cudaDataType type, bool on_device)
{
    if (!on_device)
        return scalar_of(element_load(pointer, type));
    call_reads(call, span(pointer, element_size(type)));
    return (Scalar){.pointer = pointer, .type = type};
}

typedef struct {
    void (*run)(const void *arguments);
    _Alignas(16) char arguments[];
} Closure;

static void run_closure(const void *bytes, size_t item)
{
    const Closure *closure = bytes;
    (void)item;
    closure->run(closure->arguments);
}

static CUresult refuse_on_gpu(const char *name)
{
    LibrariesWish wish = libraries_wish();
    diag_say("%s is not supported on a GPU without NVIDIA's library, which %s", name,
             wish == LIBRARIES_OWN || wish == LIBRARIES_KERNELS
                 ? LIBRARIES_VARIABLE " rules out"
                 : "was not found. Add its folder to LD_LIBRARY_PATH, or set HEDDLE_DEVICE=cpu");
    return CUDA_ERROR_NOT_SUPPORTED;
}

CUresult call_run(const Call *call, void (*run)(const void *arguments), const void *arguments, size_t size)
{
    CUcontext context;
    CUresult result = library_context(&context);
    if (result != CUDA_SUCCESS)
        return result;
    if (library_on_gpu())
        return refuse_on_gpu(call->name);
    Closure *closure = malloc(sizeof *closure + size);
    if (!closure)
        return CUDA_ERROR_OUT_OF_MEMORY;
    closure->run = run;
    memcpy(closure->arguments, arguments, size);
    HeddleTask task = {call->name,   run_closure,       1,           closure, sizeof *closure + size,
                       call->ranges, call->range_count, call->blocks};
    result = heddleLaunchTask(&task, call->stream);
    free(closure);
    if (result == CUDA_SUCCESS && call->waits)
        result = cuStreamSynchronize(call->stream);
    return starved && atomic_exchange(&starved, false) ? CUDA_ERROR_OUT_OF_MEMORY : result;
}

unsigned call_workers(void) { return heddleCountWorkers(); }

void call_in_parallel(size_t count, void (*run)(const void *context, size_t item), const void *context)
{
    if (count == 1)
        run(context, 0);
    else if (count)
        heddleRunItems(count, run, context);
}

size_t call_parts(double operations)
{
    double parts = operations / OPERATIONS_PER_PART;
    return parts < 2 ? 1 : (size_t)MIN(parts, (double)call_workers());
}

void *call_allocate(size_t count, size_t size)
{
    size_t bytes;
    void *memory;
    if (!__builtin_mul_overflow(count, size, &bytes) && !posix_memalign(&memory, ALIGNMENT, MAX(bytes, 1)))
        return memory;
    diag_say("a library call has no result: no memory for %zu temporaries of %zu bytes", count, size);
    starved = true;
    return NULL;
}
