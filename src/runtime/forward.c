/* libcudart_static.a, and most of libcudart.so.12: stubs for the one shared runtime. */
#include "runtime/forward.h"

#include "base/stub.h"

#include <cuda_runtime_api.h>

/* Stands for every function if there is no runtime. The caller of a registration function does not use its result. */
static cudaError_t unavailable(void) { return cudaErrorInsufficientDriver; }

#define FUNCTION(name)                                                       \
    __attribute__((used)) void *heddle_runtime_##name = (void *)unavailable; \
    FORWARD(#name, #name)
#include "runtime/exports.def"

static const StubSlot slots[] = {
#define FUNCTION(name) {#name, &heddle_runtime_##name},
#include "runtime/exports.def"
};
STUB_CONNECT_FIRST("libcudart.so.13", slots);
