/* The libraries' own kernels, which serve a GPU, and the CPU device under HEDDLE_LIBRARIES=kernels.
 *
 *     heddle_kernels(cublas gpu_vector.c vector.cu -arch=compute_60)     in CMakeLists.txt
 *     EMBED_KERNELS(vector);                                             in gpu_vector.c
 *     kernel_launch(&vector_kernels, (Launch){{blocks}, {256}, .stream = stream}, &arguments, "axpy_%s", type);
 *
 * The driver is given each kernel by itself, when it is first launched. All of this is thread-safe. */
#pragma once
#include "base/map.h"
#include "base/text.h"
#include "libs/common/library.h"

/* The compressed PTX of one source file, whose kernels are extern "C" and have no variables in common. */
typedef struct {
    const unsigned char *start, *end;
    Text ptx;
    Map loaded;
} Kernels;

#define EMBED_KERNELS(name)                \
    EMBED(name##_image, #name ".ptx.zst"); \
    static Kernels name##_kernels = {.start = name##_image, .end = name##_image_end}

typedef struct {
    unsigned grid[3], block[3]; /* 0 stands for 1. */
    size_t shared;              /* Dynamic shared memory, up to the device's limit. */
    CUstream stream;
    CUlaunchAttribute *attributes;
    unsigned attribute_count;
} Launch;

/* The least power of two that is not below `count`, up to `most`. */
static inline unsigned threads_for(int64_t count, unsigned most)
{
    unsigned power = 1;
    while (power < count && power < most)
        power *= 2;
    return power;
}

/* Launches a kernel of one parameter in the thread's context. Its name is made as by printf. */
CUresult kernel_launch(Kernels *kernels, Launch launch, const void *parameter, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* For other uses. The handle serves in every context, and the current device allows it `shared` bytes. */
CUresult kernel_find(Kernels *kernels, const char *name, size_t shared, CUfunction *kernel);

/* Temporary memory in stream order, from a pool of the library's own; or in a graph, if the stream is being captured.
 */
CUresult scratch_take(void *pointer_to_set, size_t size, CUstream stream);

/* Gives it back, unless it is NULL, after the work that is queued so far. Returns `result`, or else its own failure. */
CUresult scratch_return(CUresult result, void *memory, CUstream stream);
