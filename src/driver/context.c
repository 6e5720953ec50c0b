#include "driver/context.h"

#include "driver/capture.h"
#include "driver/run.h"
#include "driver/stream.h"

/* ---- The thread's stack ---- */

typedef struct {
    Context *current;
    VECTOR(Context *) below;
} Stack;

static _Thread_local Stack stack;
static pthread_key_t stack_key;

static void free_stack(void *ending) { vector_free(&((Stack *)ending)->below); }
static void make_stack_key(void) { pthread_key_create(&stack_key, free_stack); }

static CUresult push(Context *context)
{
    if (stack.current) {
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, make_stack_key);
        pthread_setspecific(stack_key, &stack);
        TRY(require_memory(vector_push(&stack.below, stack.current)));
    }
    stack.current = context;
    return CUDA_SUCCESS;
}

static void pop(void) { stack.current = stack.below.count ? stack.below.items[--stack.below.count] : NULL; }

static CUresult check_active(const Context *context)
{
    TRY(driver_check());
    if (!context && run_is_on_host_thread()) /* GCC's libgomp learns from this that it must free memory later. */
        return refuse(CUDA_ERROR_NOT_PERMITTED, "a host function in a stream must not call CUDA");
    if (!context)
        return refuse(CUDA_ERROR_INVALID_CONTEXT, "the thread has no current context");
    if (!object_is(context, OBJECT_CONTEXT) || !context->is_active)
        return refuse(CUDA_ERROR_CONTEXT_IS_DESTROYED, "the context was destroyed, reset or released");
    return CUDA_SUCCESS;
}

CUresult context_peek(Context **context)
{
    *context = stack.current;
    return check_active(*context);
}

CUresult context_find(CUcontext handle, Context **context)
{
    *context = handle ? handle : stack.current;
    TRY(check_active(*context));
    return context_status(*context);
}

CUresult context_current(Context **context) { return context_find(NULL, context); }

CUresult context_status(const Context *context)
{
    FaultKind fault = cpu_device_fault(context->cpu);
    if (fault == FAULT_NONE)
        return CUDA_SUCCESS;
    /* The call that would have written this is about to fail. */
    cpu_device_flush(context->cpu);
    switch (fault) {
    case FAULT_ADDRESS:
    case FAULT_STACK_OVERFLOW: return CUDA_ERROR_ILLEGAL_ADDRESS;
    case FAULT_MISALIGNED: return CUDA_ERROR_MISALIGNED_ADDRESS;
    case FAULT_ASSERT: return CUDA_ERROR_ASSERT;
    case FAULT_BAD_CALL: return CUDA_ERROR_INVALID_PC;
    default: return CUDA_ERROR_LAUNCH_FAILED;
    }
}

CUresult cpu_heddleCheckContext(CUcontext context) { return context_find(context, &context); }

void cpu_heddleSetPendingError(CUcontext context, CUresult result)
{
    if (object_check(context, OBJECT_CONTEXT) == CUDA_SUCCESS)
        context->settings.pending_error = result;
}

CUresult context_conclude(Context *context)
{
    cpu_device_flush(context->cpu);
    TRY(context_status(context));
    _Atomic CUresult *pending = &context->settings.pending_error;
    return *pending == CUDA_SUCCESS ? CUDA_SUCCESS : atomic_exchange(pending, CUDA_SUCCESS);
}

CUresult context_wait(Context *context)
{
    queue_wait_all(&context->queues);
    cpu_device_flush(context->cpu);
    return context_status(context);
}

CUresult cpu_cuCtxPushCurrent_v2(CUcontext context)
{
    TRY(driver_check());
    TRY(require_pointer(context));
    TRY(object_check(context, OBJECT_CONTEXT));
    return push(context);
}

CUresult cpu_cuCtxPopCurrent_v2(CUcontext *context)
{
    TRY(driver_check());
    OFFER(context, stack.current);
    if (!stack.current)
        return refuse(CUDA_ERROR_INVALID_CONTEXT, "the thread's stack of contexts is empty");
    pop();
    return CUDA_SUCCESS;
}

CUresult cpu_cuCtxSetCurrent(CUcontext context)
{
    TRY(context ? object_check(context, OBJECT_CONTEXT) : driver_check());
    if (context)
        stack.current = context;
    else
        pop();
    return CUDA_SUCCESS;
}

CUresult cpu_cuCtxGetCurrent(CUcontext *context)
{
    TRY(driver_check());
    return ANSWER(context, stack.current);
}

/* ---- Life and death ---- */

/* Guards the primary contexts, and every context's `uses` and `flags`. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static Context *new_context(CUdevice device)
{
    Context *context = object_new(OBJECT_CONTEXT, sizeof *context, NULL);
    if (context)
        context->device = device;
    return context;
}

static CUresult activate(Context *context)
{
    context->settings = (ContextSettings){
        .limits = {[CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT] = 2048, [CU_LIMIT_MAX_L2_FETCH_GRANULARITY] = 64},
    };
    context->cpu = cpu_device_new();
    TRY(require_memory(context->cpu != NULL));
    context->legacy_stream = stream_new(context, QUEUE_LEGACY);
    if (!context->legacy_stream) {
        cpu_device_free(context->cpu);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    context->life = object_next_id();
    context->is_active = true;
    return CUDA_SUCCESS;
}

/* Lets the context's work finish, and destroys all that it holds. Returns its last status. */
static CUresult deactivate(Context *context)
{
    CUresult status = context_wait(context);
    context->is_active = false;
    object_destroy_all(context);
    work_release(context->queues.gate);
    context->queues.gate = NULL;
    cpu_device_free(context->cpu);
    return status;
}

static CUresult check_flags(unsigned flags)
{
    TRY(require_flags(flags, CU_CTX_FLAGS_MASK));
    unsigned scheduling = flags & CU_CTX_SCHED_MASK;
    return require(!scheduling || is_power_of_two(scheduling), "several ways of scheduling");
}

CUresult cpu_cuCtxCreate_v2(CUcontext *created, unsigned flags, CUdevice device)
{
    TRY(device_check(device));
    TRY(require_pointer(created));
    TRY(check_flags(flags));
    Context *context = new_context(device);
    TRY(require_memory(context != NULL));
    context->flags = flags;
    context->uses = 1;
    CUresult result = activate(context);
    if (result == CUDA_SUCCESS && (result = push(context)) != CUDA_SUCCESS)
        deactivate(context);
    if (result == CUDA_SUCCESS)
        *created = context;
    else
        object_free(context);
    return result;
}

CUresult cpu_cuCtxCreate_v3(CUcontext *created, CUexecAffinityParam *affinities, int count, unsigned flags,
                            CUdevice device)
{
    if (affinities && count)
        return refuse(CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY, "the CPU device has no execution affinity");
    return cpu_cuCtxCreate_v2(created, flags, device);
}

CUresult cpu_cuCtxCreate_v4(CUcontext *created, CUctxCreateParams *params, unsigned flags, CUdevice device)
{
    if (!params)
        return cpu_cuCtxCreate_v2(created, flags, device);
    if (params->cigParams)
        return lack("sharing a context with a graphics API");
    return cpu_cuCtxCreate_v3(created, params->execAffinityParams, params->numExecAffinityParams, flags, device);
}

CUresult cpu_cuCtxDestroy_v2(CUcontext context)
{
    TRY(driver_check());
    TRY(require_pointer(context));
    TRY(check_active(context));
    if (context->is_primary)
        return refuse(CUDA_ERROR_INVALID_CONTEXT, "a primary context is released, not destroyed");
    deactivate(context);
    if (stack.current == context)
        pop();
    object_free(context);
    return CUDA_SUCCESS;
}

static unsigned add_uses(Context *context, int change)
{
    pthread_mutex_lock(&lock);
    unsigned uses = context->uses += (unsigned)change;
    pthread_mutex_unlock(&lock);
    return uses;
}

CUresult cpu_cuCtxAttach(CUcontext *attached, unsigned flags)
{
    Context *context;
    TRY(context_peek(&context));
    TRY(require_flags(flags, 0));
    TRY(ANSWER(attached, context));
    if (!context->is_primary)
        add_uses(context, 1);
    return CUDA_SUCCESS;
}

CUresult cpu_cuCtxDetach(CUcontext context)
{
    TRY(check_active(context));
    return context->is_primary || add_uses(context, -1) ? CUDA_SUCCESS : cpu_cuCtxDestroy_v2(context);
}

/* ---- Primary contexts ---- */

typedef struct {
    Context *context;
    bool is_lost; /* It ended after a fault. As on a GPU, only a new process gets the device back. */
} Primary;

static Primary primaries[MAX_DEVICES];

/* Takes the lock if it succeeds. */
static CUresult lock_primary(CUdevice device, Context **context)
{
    TRY(device_check(device));
    pthread_mutex_lock(&lock);
    if (!primaries[device].context && (primaries[device].context = new_context(device)))
        primaries[device].context->is_primary = true;
    *context = primaries[device].context;
    if (!*context)
        pthread_mutex_unlock(&lock);
    return require_memory(*context != NULL);
}

static CUresult unlock(CUresult result)
{
    pthread_mutex_unlock(&lock);
    return result;
}

/* Keeps the lock while the work drains, so that a retain gets either the old context or a fresh one. */
static void end_primary(Context *context)
{
    if (context->is_active && deactivate(context) != CUDA_SUCCESS)
        primaries[context->device].is_lost = true;
}

CUresult cpu_cuDevicePrimaryCtxRetain(CUcontext *retained, CUdevice device)
{
    Context *context;
    TRY(require_pointer(retained));
    TRY(lock_primary(device, &context));
    if (primaries[device].is_lost)
        return unlock(refuse(CUDA_ERROR_DEVICE_UNAVAILABLE, "a kernel on device %d has faulted", device));
    CUresult result = context->is_active ? CUDA_SUCCESS : activate(context);
    if (result == CUDA_SUCCESS) {
        context->uses++;
        *retained = context;
    }
    return unlock(result);
}

CUresult cpu_cuDevicePrimaryCtxRelease_v2(CUdevice device)
{
    Context *context;
    TRY(lock_primary(device, &context));
    if (!context->uses)
        return unlock(refuse(CUDA_ERROR_INVALID_CONTEXT, "the primary context is not retained"));
    if (--context->uses == 0)
        end_primary(context);
    return unlock(CUDA_SUCCESS);
}

CUresult cpu_cuDevicePrimaryCtxReset_v2(CUdevice device)
{
    Context *context;
    TRY(lock_primary(device, &context));
    end_primary(context);
    context->flags = 0;
    return unlock(CUDA_SUCCESS);
}

CUresult cpu_cuDevicePrimaryCtxSetFlags_v2(CUdevice device, unsigned flags)
{
    Context *context;
    TRY(check_flags(flags));
    TRY(lock_primary(device, &context));
    context->flags = flags;
    return unlock(CUDA_SUCCESS);
}

CUresult cpu_cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active)
{
    Context *context;
    TRY(require(flags && active, "a pointer is null"));
    TRY(lock_primary(device, &context));
    *flags = context->flags;
    *active = context->is_active;
    return unlock(CUDA_SUCCESS);
}

/* ---- Identity and flags ---- */

CUresult cpu_cuCtxGetDevice_v2(CUdevice *device, CUcontext handle)
{
    Context *context = handle ? handle : stack.current;
    /* A primary context still knows its device after a reset. */
    TRY(object_is(context, OBJECT_CONTEXT) ? driver_check() : check_active(context));
    return ANSWER(device, context->device);
}

CUresult cpu_cuCtxGetDevice(CUdevice *device) { return cpu_cuCtxGetDevice_v2(device, NULL); }

CUresult cpu_cuCtxGetId(CUcontext handle, unsigned long long *id)
{
    Context *context = handle ? handle : stack.current;
    TRY(check_active(context));
    return ANSWER(id, context->life);
}

CUresult cpu_cuCtxGetApiVersion(CUcontext handle, unsigned *version)
{
    TRY(check_active(handle ? handle : stack.current));
    return ANSWER(version, 3020);
}

CUresult cpu_cuCtxGetFlags(unsigned *flags)
{
    Context *context;
    TRY(context_peek(&context));
    pthread_mutex_lock(&lock);
    return unlock(ANSWER(flags, context->flags));
}

CUresult cpu_cuCtxSetFlags(unsigned flags)
{
    Context *context;
    TRY(context_peek(&context));
    TRY(check_flags(flags));
    pthread_mutex_lock(&lock);
    context->flags = flags;
    return unlock(CUDA_SUCCESS);
}

CUresult cpu_cuCtxSynchronize_v2(CUcontext handle)
{
    Context *context = handle ? handle : stack.current;
    TRY(check_active(context));
    TRY(capture_refuse_context(context));
    queue_wait_all(&context->queues);
    return context_conclude(context);
}

CUresult cpu_cuCtxSynchronize(void) { return cpu_cuCtxSynchronize_v2(NULL); }
