/* From the host's addresses for kernels and device variables to the driver's handles. All need a context. */
#pragma once
#include "runtime/api.h"

/* `kernel` is the address of a __global__ function, or already the driver's handle. */
Result registry_kernel(const void *kernel, CUkernel *handle);

/* The same, as loaded into the current context. */
Result registry_function(const void *kernel, CUfunction *function);

/* The address of the __global__ function that was loaded as `function`, or NULL. */
const void *registry_host_function(CUfunction function);

Result registry_variable(const void *symbol, CUdeviceptr *address, size_t *size);

/* Where the driver has the texture or surface reference that lies at `host`. */
Result registry_image(const void *host, CUmodule *module, const char **name);
