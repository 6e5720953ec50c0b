/* libcudart_static.a, and most of libcudart.so.12: opens the one shared runtime and jumps into it. However many copies
 * of this a process holds, they share one state. It uses only the C library, since it is linked into other programs. */
#include "runtime/forward.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#define SONAME "libcudart.so.13"

/* The compiler driver defines this in each object that it writes. */
extern const char __heddle_library_folder[] __attribute__((weak, visibility("hidden")));

/* Stands for every function if there is no runtime. The caller of a registration function does not use its result. */
static cudaError_t unavailable(void) { return cudaErrorInsufficientDriver; }
static const char *unavailable_text(void) { return "Heddle's " SONAME " was not found"; }

#define FUNCTION(name)                                                       \
    __attribute__((used)) void *heddle_runtime_##name = (void *)unavailable; \
    FORWARD(#name, #name)
#include "runtime/exports.def"

static void *open_in(const char *folder, int length)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%.*s/" SONAME, length, folder) < (int)sizeof path ? dlopen(path, RTLD_LAZY)
                                                                                          : NULL;
}

#ifdef FORWARD_FROM_ARCHIVE
/* A program that only a host compiler has seen records no folder, so those of this toolkit are tried as well. */
static void *open_own_runtime(void)
{
    const char *folders[] = {__heddle_library_folder, HEDDLE_INSTALLED_LIBRARIES, HEDDLE_BUILT_LIBRARIES};
    void *runtime = NULL;
    for (size_t i = 0; i < sizeof folders / sizeof *folders && !runtime; i++)
        runtime = folders[i] ? open_in(folders[i], PATH_MAX) : NULL;
    return runtime;
}
#else
static void *open_own_runtime(void)
{
    Dl_info self;
    const char *slash = dladdr((void *)open_own_runtime, &self) ? strrchr(self.dli_fname, '/') : NULL;
    return slash ? open_in(self.dli_fname, (int)(slash - self.dli_fname)) : NULL;
}
#endif

static void connect(void)
{
    void *runtime = dlopen(SONAME, RTLD_LAZY | RTLD_NOLOAD) ?: open_own_runtime() ?: dlopen(SONAME, RTLD_LAZY);
    if (!runtime) {
        fprintf(stderr, "heddle: cannot load the CUDA runtime (%s); start this program with `heddle run`\n", dlerror());
        heddle_runtime_cudaGetErrorName = heddle_runtime_cudaGetErrorString = (void *)unavailable_text;
        return;
    }
    static const struct {
        const char *name;
        void **slot;
    } slots[] = {
#define FUNCTION(name) {#name, &heddle_runtime_##name},
#include "runtime/exports.def"
    };
    for (size_t i = 0; i < sizeof slots / sizeof *slots; i++)
        *slots[i].slot = dlsym(runtime, slots[i].name) ?: *slots[i].slot;
}

/* Modules register themselves at priority 101, the first that a constructor may ask for. */
__attribute__((used, section(".init_array.00100"))) static void (*connect_first)(void) = connect;
