/* The runtime API that kernels call. Its results are the runtime's error codes, which agree with the driver's wherever
 * both have one. A stream, an event or a buffer is good only in the grid that made it. */
#include "abi/attributes.h"
#include "driver/family.h"
#include "driver/module.h"

#include <cuda_device_runtime_api.h>

/* What NVIDIA's device runtime gives. */
enum { DEVICE_RUNTIME_VERSION = 6000 };

typedef struct {
    Grid *grid;
    const Thread *thread;
    const Module *module;
    Context *context;
} Caller;

/* A launch between the two calls that make it. */
typedef struct {
    uint64_t words[8]; /* The kernel, the grid, the block and the shared memory. */
    size_t size;
    _Alignas(16) char parameters[];
} Buffer;

/* ---- What the grid's threads share ---- */

static Family *lock(const Caller *caller)
{
    Family *family = family_of(caller->grid);
    if (family)
        pthread_mutex_lock(&family->lock);
    return family;
}

static int unlock(Family *family, int result)
{
    if (family)
        pthread_mutex_unlock(&family->lock);
    return family ? result : cudaErrorMemoryAllocation;
}

/* Odd, so that it is no handle. */
static const void *key_of(const Thread *thread, bool per_thread)
{
    const Block *block = thread->block;
    uint64_t index =
        block->ctaid[0] + block->nctaid[0] * (block->ctaid[1] + (uint64_t)block->nctaid[1] * block->ctaid[2]);
    return to_pointer((index * (MAX_BLOCK_THREADS + 1) + (per_thread ? thread->index : MAX_BLOCK_THREADS)) * 2 + 1);
}

/* Gives the thread's last error, and unless `next` is negative replaces it. */
static int swap_error(const Caller *caller, int next)
{
    Family *family = caller->grid->family || next > 0 ? lock(caller) : NULL;
    if (!family)
        return cudaSuccess;
    const void *key = key_of(caller->thread, true);
    int last = (int)to_address(map_get(&family->errors, key));
    if (next >= 0 && next != last)
        map_put(&family->arena, &family->errors, key, to_pointer((unsigned)next));
    return unlock(family, last);
}

static Mark *add_mark(Family *family, Map *map, const void *key)
{
    Mark *mark = NEW(&family->arena, Mark);
    return mark && map_put(&family->arena, map, key ? key : mark, mark) ? mark : NULL;
}

static Mark *find_mark(const Map *map, uint64_t handle)
{
    return handle % 2 || !handle ? NULL : map_get(map, to_pointer(handle));
}

/* Gives NULL for the stream that has no order. */
static int find_stream(const Caller *caller, Family *family, uint64_t handle, Mark **stream)
{
    cudaStream_t named = to_pointer(handle);
    if (named == cudaStreamTailLaunch || named == cudaStreamFireAndForget) {
        *stream = named == cudaStreamTailLaunch ? &family->tail : NULL;
        return cudaSuccess;
    }
    if (named && named != cudaStreamLegacy && named != cudaStreamPerThread)
        return (*stream = find_mark(&family->streams, handle)) ? cudaSuccess : cudaErrorInvalidValue;
    const void *key = key_of(caller->thread, named == cudaStreamPerThread);
    *stream = map_get(&family->streams, key) ?: add_mark(family, &family->streams, key);
    return *stream ? cudaSuccess : cudaErrorMemoryAllocation;
}

static int issue(const Caller *caller, uint64_t handle, Action *action)
{
    Mark *stream;
    Family *family = lock(caller);
    int result = family ? find_stream(caller, family, handle, &stream) : cudaErrorMemoryAllocation;
    if (result)
        action_drop(action);
    else if (!family_add(family, stream, NULL, action))
        result = cudaErrorMemoryAllocation;
    return unlock(family, result);
}

/* ---- Streams and events ---- */

static int create(const Caller *caller, bool is_event, void **handle)
{
    Family *family = lock(caller);
    Mark *mark = family ? add_mark(family, is_event ? &family->events : &family->streams, NULL) : NULL;
    unlock(family, 0);
    *handle = mark;
    return mark ? cudaSuccess : cudaErrorMemoryAllocation;
}

static int destroy(const Caller *caller, bool is_event, uint64_t handle)
{
    Family *family = lock(caller);
    Map *map = !family ? NULL : is_event ? &family->events : &family->streams;
    bool found = map && find_mark(map, handle) && map_put(&family->arena, map, to_pointer(handle), NULL);
    return unlock(family, found ? cudaSuccess : cudaErrorInvalidValue);
}

static int use_event(const Caller *caller, uint64_t event_handle, uint64_t stream_handle, bool waits)
{
    Family *family = lock(caller);
    Mark *event = family ? find_mark(&family->events, event_handle) : NULL, *stream = NULL;
    if (!event || find_stream(caller, family, stream_handle, &stream) || !stream || stream == &family->tail)
        return unlock(family, cudaErrorInvalidValue);
    if (!waits)
        event->last = stream->last;
    bool done = !waits || family_add(family, stream, event->last, &(Action){.kind = ACTION_EMPTY});
    return unlock(family, done ? cudaSuccess : cudaErrorMemoryAllocation);
}

/* ---- Kernels ---- */

static int find_function(const Caller *caller, uint64_t handle, Function **function)
{
    const Library *library = caller->module->library;
    for_each (symbol, &library->ptx->symbols) {
        uint32_t index = (*symbol)->index;
        if (caller->module->addresses[index] == handle && (*symbol)->kind == SYMBOL_KERNEL && library->members[index])
            return function_find(library->members[index], caller->context, function);
    }
    return cudaErrorInvalidDeviceFunction;
}

static int get_attributes(const Caller *caller, struct cudaFuncAttributes *attributes, uint64_t handle)
{
    Function *function;
    int values[CU_FUNC_ATTRIBUTE_MAX];
    TRY(find_function(caller, handle, &function));
    for (int i = 0; i < CU_FUNC_ATTRIBUTE_MAX; i++)
        values[i] = function_attribute(function, (CUfunction_attribute)i);
    return ANSWER(attributes, attributes_from(values));
}

static int get_occupancy(const Caller *caller, const uint64_t *words)
{
    Function *function;
    TRY(find_function(caller, words[1], &function));
    return cpu_cuOccupancyMaxActiveBlocksPerMultiprocessor(to_pointer(words[0]), function, (int)words[2], words[3]);
}

static uint64_t new_buffer(const Caller *caller, size_t size, const uint64_t *words)
{
    Family *family = lock(caller);
    Buffer *buffer =
        family && size <= PTX_MAX_PARAM_SIZE ? arena_alloc(&family->arena, 1, sizeof *buffer + size) : NULL;
    bool made = buffer && map_put(&family->arena, &family->buffers, buffer->parameters, buffer);
    unlock(family, 0);
    if (!made) {
        swap_error(caller, cudaErrorMemoryAllocation);
        return 0;
    }
    buffer->size = size;
    memcpy(buffer->words, words, sizeof buffer->words);
    return to_address(buffer->parameters);
}

static uint64_t new_buffer_for(const Caller *caller, const uint64_t *words)
{
    Function *function;
    int result = find_function(caller, words[0], &function);
    if (!result)
        return new_buffer(caller, function->kernel->symbol->function->param_size, words);
    swap_error(caller, result);
    return 0;
}

static Buffer *find_buffer(const Caller *caller, uint64_t parameters)
{
    Family *family = lock(caller);
    Buffer *buffer = family && parameters ? map_get(&family->buffers, to_pointer(parameters)) : NULL;
    unlock(family, 0);
    return buffer;
}

/* `shape` is the grid, the block and the shared memory. A kernel without parameters needs no buffer. */
static int launch(const Caller *caller, uint64_t kernel, Buffer *buffer, const uint64_t *shape, uint64_t stream)
{
    Function *function;
    TRY(find_function(caller, kernel, &function));
    size_t size = function->kernel->symbol->function->param_size;
    TRY(require(buffer || !size, "the buffer of parameters is not this grid's"));
    size = buffer ? MIN(size, buffer->size) : 0;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, buffer ? buffer->parameters : NULL, CU_LAUNCH_PARAM_BUFFER_SIZE,
                     &size, CU_LAUNCH_PARAM_END};
    CUgraphNodeParams node = {.type = CU_GRAPH_NODE_TYPE_KERNEL};
    node.kernel = (CUDA_KERNEL_NODE_PARAMS_v3){function,
                                               (unsigned)shape[0],
                                               (unsigned)shape[1],
                                               (unsigned)shape[2],
                                               (unsigned)shape[3],
                                               (unsigned)shape[4],
                                               (unsigned)shape[5],
                                               (unsigned)shape[6],
                                               NULL,
                                               extra,
                                               NULL,
                                               NULL};
    Action action;
    CUresult result = action_make(&action, caller->context, &node);
    return result == CUDA_ERROR_INVALID_VALUE ? cudaErrorInvalidConfiguration : (int)result ?: issue(caller, stream, &action);
}

static int launch_buffer(const Caller *caller, Buffer *buffer, uint64_t stream)
{
    return buffer ? launch(caller, buffer->words[0], buffer, buffer->words + 1, stream) : cudaErrorInvalidValue;
}

/* ---- Memory ---- */

/* A bad address should fault now, as the kernel's doing, and not later in a worker. */
static void touch_ends(const Transfer *transfer, const volatile char *start, size_t pitch, size_t slice)
{
    (void)start[0];
    (void)start[(transfer->depth - 1) * slice + (transfer->height - 1) * pitch + transfer->width - 1];
}

static int transfer(const Caller *caller, Transfer transfer, bool copies, uint64_t stream)
{
    if (!transfer.width || !transfer.height || !transfer.depth)
        return cudaSuccess;
    if (transfer.height > 1 &&
        transfer.width > (copies ? MIN(transfer.to_pitch, transfer.from_pitch) : transfer.to_pitch))
        return cudaErrorInvalidPitchValue;
    touch_ends(&transfer, transfer.to, transfer.to_pitch, transfer.to_slice);
    if (copies)
        touch_ends(&transfer, transfer.from, transfer.from_pitch, transfer.from_slice);
    return issue(caller, stream, &(Action){.kind = copies ? ACTION_COPY : ACTION_FILL, .transfer = transfer});
}

static struct cudaPitchedPtr pitched(uint64_t address, size_t pitch, size_t rows)
{
    return (struct cudaPitchedPtr){to_pointer(address), pitch, pitch, rows};
}

static char *address_at(struct cudaPitchedPtr memory, struct cudaPos place)
{
    return to_pointer(to_address(memory.ptr) + (place.z * memory.ysize + place.y) * memory.pitch + place.x);
}

static int copy(const Caller *caller, const struct cudaMemcpy3DParms *copy, uint64_t stream)
{
    TRY(require(copy && !copy->srcArray && !copy->dstArray, "a kernel cannot copy arrays"));
    if (copy->kind != cudaMemcpyDeviceToDevice && copy->kind != cudaMemcpyDefault)
        return cudaErrorInvalidMemcpyDirection;
    struct cudaPitchedPtr to = copy->dstPtr, from = copy->srcPtr;
    return transfer(caller,
                    (Transfer){.to = address_at(to, copy->dstPos),
                               .from = address_at(from, copy->srcPos),
                               .width = copy->extent.width,
                               .height = copy->extent.height,
                               .depth = copy->extent.depth,
                               .to_pitch = to.pitch,
                               .to_slice = to.pitch * to.ysize,
                               .from_pitch = from.pitch,
                               .from_slice = from.pitch * from.ysize},
                    true, stream);
}

/* The words are those of cudaMemcpy2DAsync. */
static int copy_rows(const Caller *caller, const uint64_t *w)
{
    struct cudaMemcpy3DParms rows = {.dstPtr = pitched(w[0], w[1], w[5]),
                                     .srcPtr = pitched(w[2], w[3], w[5]),
                                     .extent = {w[4], w[5], 1},
                                     .kind = (enum cudaMemcpyKind)w[6]};
    return copy(caller, &rows, w[7]);
}

static int fill(const Caller *caller, struct cudaPitchedPtr to, uint64_t byte, struct cudaExtent extent,
                uint64_t stream)
{
    return transfer(caller,
                    (Transfer){.to = to.ptr,
                               .width = extent.width,
                               .height = extent.height,
                               .depth = extent.depth,
                               .to_pitch = to.pitch,
                               .to_slice = to.pitch * to.ysize,
                               .pattern = (uint8_t)byte * 0x01010101U},
                    false, stream);
}

static int allocate(const Caller *caller, void **pointer, size_t size)
{
    TRY(require_pointer(pointer));
    *pointer = cpu_device_malloc(caller->grid->device, size, 1);
    return require_memory(*pointer != NULL);
}

/* ---- The calls ---- */

static const char *error_text(cudaError_t error, bool as_name)
{
    const char *text;
    if (!as_name && cpu_cuGetErrorString((CUresult)error, &text) == CUDA_SUCCESS)
        return text;
    switch (error) {
#define X(name, value) \
    case name: return #name;
        __HEDDLE_RUNTIME_ERRORS(X)
#undef X
    }
    return "unrecognized error code";
}

static int serve(const Caller *caller, DeviceCall call, const uint64_t *w)
{
    void *first = to_pointer(w[0]);
    int *number = first;
    switch (call) {
    case CALL_GetDevice: return ANSWER(number, caller->context->device);
    case CALL_GetDeviceCount: return ANSWER(number, device_count());
    case CALL_RuntimeGetVersion: return ANSWER(number, DEVICE_RUNTIME_VERSION);
    case CALL_DeviceGetAttribute: return cpu_cuDeviceGetAttribute(number, (CUdevice_attribute)w[1], (CUdevice)w[2]);
    case CALL_DeviceGetLimit: return context_limit(caller->context, (CUlimit)w[1], first);
    case CALL_DeviceGetCacheConfig: return ANSWER(number, (int)caller->context->settings.cache_config);
    case CALL_DeviceGetSharedMemConfig: return ANSWER(number, cudaSharedMemBankSizeFourByte);
    case CALL_FuncGetAttributes: return get_attributes(caller, first, w[1]);
    case CALL_OccupancyMaxActiveBlocksPerMultiprocessor:
    case CALL_OccupancyMaxActiveBlocksPerMultiprocessorWithFlags: return get_occupancy(caller, w);
    case CALL_Malloc: return allocate(caller, first, w[1]);
    case CALL_Free: return require(!first || cpu_device_free_block(caller->grid->device, first), "not from the heap");
    case CALL_StreamCreateWithFlags:
        return (int)require_flags(w[1], cudaStreamNonBlocking) ?: create(caller, false, first);
    case CALL_EventCreateWithFlags:
        return w[1] == cudaEventDisableTiming ? create(caller, true, first) : cudaErrorInvalidValue;
    case CALL_StreamDestroy: return destroy(caller, false, w[0]);
    case CALL_EventDestroy: return destroy(caller, true, w[0]);
    case CALL_StreamWaitEvent: return use_event(caller, w[1], w[0], true);
    case CALL_EventRecord:
    case CALL_EventRecordWithFlags: return use_event(caller, w[0], w[1], false);
    case CALL_MemcpyAsync: return copy_rows(caller, (const uint64_t[]){w[0], 0, w[1], 0, w[2], 1, w[3], w[4]});
    case CALL_Memcpy2DAsync: return copy_rows(caller, w);
    case CALL_Memcpy3DAsync: return copy(caller, first, w[1]);
    case CALL_MemsetAsync: return fill(caller, pitched(w[0], 0, 0), w[1], (struct cudaExtent){w[2], 1, 1}, w[3]);
    case CALL_Memset2DAsync:
        return fill(caller, pitched(w[0], w[1], 0), w[2], (struct cudaExtent){w[3], w[4], 1}, w[5]);
    case CALL_Memset3DAsync:
        return fill(caller, pitched(w[0], w[1], w[3]), w[4], (struct cudaExtent){w[5], w[6], w[7]}, w[8]);
    case CALL_LaunchDevice: return launch(caller, w[0], find_buffer(caller, w[1]), w + 2, w[9]);
    case CALL_LaunchDeviceV2: return launch_buffer(caller, find_buffer(caller, w[0]), w[1]);
    default: return cudaErrorNotSupported;
    }
}

uint64_t device_runtime(Grid *grid, const Thread *thread, DeviceCall call, const uint64_t *words)
{
    const Action *root = &((const Work *)grid->owner)->action;
    const Caller caller = {grid, thread, root->launch.function->module, root->context};
    switch (call) {
    case CALL_GetLastError: return (uint64_t)swap_error(&caller, cudaSuccess);
    case CALL_PeekAtLastError: return (uint64_t)swap_error(&caller, -1);
    case CALL_GetErrorName:
    case CALL_GetErrorString: return to_address(error_text((cudaError_t)words[0], call == CALL_GetErrorName));
    case CALL_GetParameterBuffer: return new_buffer(&caller, words[1], words);
    case CALL_GetParameterBufferV2: return new_buffer_for(&caller, words);
    default: break;
    }
    int result = serve(&caller, call, words);
    if (result)
        swap_error(&caller, result);
    return (uint64_t)result;
}
