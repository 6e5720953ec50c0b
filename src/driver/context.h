/* Contexts, and each thread's stack of them. */
#pragma once
#include "cpu/device.h"
#include "driver/device.h"
#include "driver/object.h"
#include "driver/queue.h"

/* What a context starts afresh with when it is reset. */
typedef struct {
    size_t limits[CU_LIMIT_MAX]; /* Those that `cpu` does not keep. */
    CUfunc_cache cache_config;
    _Atomic uint64_t peers; /* A bit for each device whose memory it may use. */
    _Atomic CUresult pending_error;
} ContextSettings;

struct CUctx_st {
    Object object;
    CUdevice device;
    bool is_primary;
    atomic_bool is_active; /* A primary context keeps its handle while it is not. */
    uint64_t life;         /* A new id for each activation. */
    unsigned flags;
    unsigned uses; /* Retains or attachments. */

    CpuDevice *cpu;
    QueueSet queues;
    CUstream legacy_stream;
    Link *objects;
    ContextSettings settings;
};

/* The calling thread's context, faulted or not. */
CUresult context_peek(Context **context);

/* The same, but fails as context_status does. */
CUresult context_current(Context **context);

/* The given context, or for NULL the current one. */
CUresult context_find(CUcontext handle, Context **context);

/* The sticky error of a context whose kernel has faulted. */
CUresult context_status(const Context *context);

/* Ends a call that synchronises: writes what kernels printed, and returns the status or the error that a task left. */
CUresult context_conclude(Context *context);

/* Waits for all its work, writes what its kernels printed, and returns its status. */
CUresult context_wait(Context *context);

CUresult context_limit(const Context *context, CUlimit limit, size_t *value);

/* For entry points that only need a healthy current context to exist. */
static inline CUresult context_check(void)
{
    Context *context;
    return context_current(&context);
}
