/* What every library shares: names that it lacks, embedded files, and its way onto the device. */
#pragma once
#include "base/diag.h"

#include <cuda.h>

/* Defines an exported name that Heddle lacks, as programs that bind at load need every name to exist. A library lists
 * them in lacking.def, one LACKING(name) to a line, and includes that where LACKING passes its "not supported". */
#define DEFINE_LACKING(name, status)                 \
    HEDDLE_API int name(void)                        \
    {                                                \
        DIAG_SAY_ONCE("%s is not supported", #name); \
        return status;                               \
    }

/* Defines the array `name` as the bytes of a file that the build names with heddle_embed. */
#define EMBED(name, file)                                                                                       \
    __asm__(".pushsection .rodata\n.balign 16\n.hidden " #name "\n.globl " #name "\n" #name ": .incbin \"" file \
            "\"\n.popsection");                                                                                 \
    extern const unsigned char name[] __attribute__((visibility("hidden")))

/* A library's fat binary, which is loaded when the first kernel is wanted. Set only `image`. */
typedef struct {
    const void *image;
    CUlibrary loaded;
} Kernels;

/* The thread's context. Without one, this makes the first device's primary context current, as the runtime would. */
CUresult library_context(CUcontext *context);

/* Finds an extern "C" kernel. The handle serves in every context, and cuLaunchKernel takes it. Thread-safe. */
CUresult library_kernel(Kernels *kernels, const char *name, CUfunction *kernel);
