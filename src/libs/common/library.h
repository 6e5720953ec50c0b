/* What every library shares: embedded files, and its way onto the device. */
#pragma once
#include "base/diag.h"

#include <cuda.h>

/* Defines the array `name` as the bytes of a file that the build names with heddle_embed, and name_end after it. */
#define EMBED(name, file)                                                                                          \
    __asm__(".pushsection .rodata\n.balign 16\n.irp s, " #name ", " #name                                          \
            "_end\n.hidden \\s\n.globl \\s\n.endr\n" #name ": .incbin \"" file "\"\n" #name "_end:\n.popsection"); \
    __attribute__((visibility("hidden"))) extern const unsigned char name[], name##_end[]

/* The thread's context. Without one, this makes the first device's primary context current, as the runtime would. */
CUresult library_context(CUcontext *context);

/* An attribute of that context's device, or 0. */
int library_device_attribute(CUdevice_attribute attribute);

/* Whether the driver is NVIDIA's. */
bool library_on_gpu(void);

/* Whether a call that has both executors uses its kernels (kernels.h) rather than its task (call.h). */
bool library_uses_kernels(void);
