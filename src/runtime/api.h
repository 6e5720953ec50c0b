/* How the runtime's entry points are written. Each is one row: its name, its parameters, and an expression that does
 * the work. The row's kind says what must be ready first; all of them keep a failure as the thread's last error. */
#pragma once
#include "base/base.h"

#include <cuda.h>
#include <cuda_runtime_api.h>

/* A cudaError_t or a CUresult: the two agree on every number that both have. `a ?: b` runs b if a succeeds. */
typedef int Result;

#define TRY(call)              \
    do {                       \
        Result tried = (call); \
        if (tried)             \
            return tried;      \
    } while (0)

static inline Result require(bool condition) { return condition ? cudaSuccess : cudaErrorInvalidValue; }

static inline CUdeviceptr address_of(const void *pointer) { return (CUdeviceptr)pointer; }
static inline void *pointer_to(CUdeviceptr address) { return (void *)address; }

/* A pointer to one API's structure, as a pointer to the other's that has the same layout. */
#define AS(Type, pointer) ((void)sizeof(char[sizeof(Type) == sizeof *(pointer) ? 1 : -1]), (Type *)(pointer))

void error_remember(Result result);

static inline cudaError_t api_return(Result result)
{
    if (result)
        error_remember(result);
    return (cudaError_t)result;
}

/* Makes sure that the thread has a usable context: the one that is current, else its device's primary one. */
Result context_enter(void);

/* Whether a call failed only because the driver API had reset the primary context, which is now back. */
bool context_revive(void);

/* Valid after context_enter. */
CUcontext context_current(void);
CUdevice context_device(void);

/* A device's primary context, started if need be. */
Result context_primary(int device, CUcontext *context);

#define UNPACK(...) __VA_ARGS__

#define DEFINE_IN_CONTEXT(name, parameters, prologue, ...)                     \
    HEDDLE_API cudaError_t(name) parameters                                    \
    {                                                                          \
        prologue;                                                              \
        Result result;                                                         \
        do                                                                     \
            result = context_enter() ?: (Result)(__VA_ARGS__);                 \
        while (result == CUDA_ERROR_CONTEXT_IS_DESTROYED && context_revive()); \
        return api_return(result);                                             \
    }

/* Needs nothing. */
#define API(name, parameters, ...) \
    HEDDLE_API cudaError_t(name) parameters { return api_return(__VA_ARGS__); }

/* Needs the driver, but no context. */
#define DRIVER_API(name, parameters, ...) API(name, parameters, (Result)cuInit(0) ?: (Result)(__VA_ARGS__))

/* Needs a context. */
#define CONTEXT_API(name, parameters, ...) DEFINE_IN_CONTEXT(name, parameters, , __VA_ARGS__)

static inline cudaStream_t stream_or_own(cudaStream_t stream) { return stream ? stream : cudaStreamPerThread; }

/* Needs a context and has a parameter `stream`. Also defines NAME_ptsz, for which stream 0 is the thread's own. */
#define STREAM_API(name, parameters, ...)      \
    CONTEXT_API(name, parameters, __VA_ARGS__) \
    DEFINE_IN_CONTEXT(name##_ptsz, parameters, stream = stream_or_own(stream), __VA_ARGS__)

/* When a copy or a fill takes place. */
typedef struct {
    enum { ORDER_BLOCKING, ORDER_BLOCKING_PER_THREAD, ORDER_ASYNC } mode;
    CUstream stream;
} Order;

/* A copy or a fill, whose expression sees an `order`. Also defines NAME_ptds. */
#define BLOCKING_API(name, parameters, ...)                                                  \
    DEFINE_IN_CONTEXT(name, parameters, Order order = {.mode = ORDER_BLOCKING}, __VA_ARGS__) \
    DEFINE_IN_CONTEXT(name##_ptds, parameters, Order order = {.mode = ORDER_BLOCKING_PER_THREAD}, __VA_ARGS__)

static inline Order in_stream(CUstream stream) { return (Order){ORDER_ASYNC, stream}; }

/* The same, with NAMEAsync and NAMEAsync_ptsz, which take a stream as well. */
#define TRANSFER_API(name, parameters, ...)                                                                   \
    BLOCKING_API(name, parameters, __VA_ARGS__)                                                               \
    DEFINE_IN_CONTEXT(name##Async, (UNPACK parameters, cudaStream_t stream), Order order = in_stream(stream), \
                      __VA_ARGS__)                                                                            \
    DEFINE_IN_CONTEXT(name##Async_ptsz, (UNPACK parameters, cudaStream_t stream),                             \
                      Order order = in_stream(stream_or_own(stream)), __VA_ARGS__)

/* Calls the form of a driver function that suits an order. `version` is empty or _v2. */
#define IN_ORDER(order, name, version, ...)                                              \
    (Result)((order).mode == ORDER_ASYNC      ? name##Async(__VA_ARGS__, (order).stream) \
             : (order).mode == ORDER_BLOCKING ? name##version(__VA_ARGS__)               \
                                              : name##version##_ptds(__VA_ARGS__))
