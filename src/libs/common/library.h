/* What every library shares: embedded files, and its way onto the device. */
#pragma once
#include "base/diag.h"
#include "base/embed.h"

#include <cuda.h>

/* The thread's context. Without one, this makes the first device's primary context current, as the runtime would. */
CUresult library_context(CUcontext *context);

/* An attribute of that context's device, or 0. */
int library_device_attribute(CUdevice_attribute attribute);

/* Whether the driver is NVIDIA's. */
bool library_on_gpu(void);

/* Whether a call that has both executors uses its kernels (kernels.h) rather than its task (call.h). */
bool library_uses_kernels(void);
