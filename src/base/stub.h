/* A stub is code that opens one of the toolkit's shared libraries and jumps into it, as the toolkit's archives do.
 * However many copies a process holds, they share one state. A stub uses only the C library, since it is linked into
 * other programs. The build defines STUB_IN_ARCHIVE and the toolkit's folders for an archive. */
#pragma once
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

/* A function, and the variable that the stub jumps through to reach it. */
typedef struct {
    const char *name;
    void **target;
} StubSlot;

static void *stub_open_in(const char *folder, int length, const char *soname)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%.*s/%s", length, folder, soname) < (int)sizeof path ? dlopen(path, RTLD_LAZY)
                                                                                             : NULL;
}

#ifdef STUB_IN_ARCHIVE
/* The compiler driver defines this in each object that it writes. */
extern const char __heddle_library_folder[] __attribute__((weak, visibility("hidden")));

/* A program that only a host compiler has seen records no folder, so those of this toolkit are tried as well. */
static void *stub_open_own(const char *soname)
{
    const char *folders[] = {__heddle_library_folder, HEDDLE_INSTALLED_LIBRARIES, HEDDLE_BUILT_LIBRARIES};
    void *library = NULL;
    for (size_t i = 0; i < sizeof folders / sizeof *folders && !library; i++)
        library = folders[i] ? stub_open_in(folders[i], PATH_MAX, soname) : NULL;
    return library;
}
#else
static void *stub_open_own(const char *soname)
{
    Dl_info self;
    const char *slash = dladdr((void *)stub_open_own, &self) ? strrchr(self.dli_fname, '/') : NULL;
    return slash ? stub_open_in(self.dli_fname, (int)(slash - self.dli_fname), soname) : NULL;
}
#endif

static const char *stub_explanation(void) { return "a library of Heddle's was not found"; }

/* Without the library the slots keep their targets, but for the functions that turn a status into text. */
static void stub_connect(const char *soname, const StubSlot *slots, size_t count)
{
    void *library = dlopen(soname, RTLD_LAZY | RTLD_NOLOAD) ?: stub_open_own(soname) ?: dlopen(soname, RTLD_LAZY);
    if (!library)
        fprintf(stderr, "heddle: cannot load a CUDA library (%s); start this program with `heddle run`\n", dlerror());
    for (const StubSlot *slot = slots; slot < slots + count; slot++) {
        if (library)
            *slot->target = dlsym(library, slot->name) ?: *slot->target;
        else if (strstr(slot->name, "GetError") || strstr(slot->name, "GetStatus"))
            *slot->target = (void *)stub_explanation;
    }
}

/* Connects an array of slots before any constructor runs: modules register themselves at priority 101, the first that
 * a constructor may ask for. */
#define STUB_CONNECT_FIRST(soname, slots)                                                    \
    static void connect(void) { stub_connect(soname, slots, sizeof slots / sizeof *slots); } \
    __attribute__((used, section(".init_array.00100"))) static void (*connect_first)(void) = connect
