#include "kernelc/kernelc.h"

#include "abi/markers.h"
#include "base/file.h"
#include "base/process.h"
#include "base/target.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

static LLVMValueRef take_function(LLVMModuleRef module, const char *symbol, const char *kernel, const char *form)
{
    LLVMValueRef function = LLVMGetNamedFunction(module, symbol);
    if (!function)
        return LLVMConstNull(LLVMPointerTypeInContext(LLVMGetModuleContext(module), 0));
    Text name = {0};
    text_format(&name, "%s.%s", kernel, form);
    LLVMSetValueName2(function, text_string(&name), name.size);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    text_free(&name);
    return function;
}

static LLVMValueRef take_sites(LLVMModuleRef module)
{
    LLVMValueRef sites = LLVMGetNamedGlobal(module, SITES_SYMBOL);
    if (!sites)
        return LLVMConstNull(LLVMPointerTypeInContext(LLVMGetModuleContext(module), 0));
    LLVMSetLinkage(sites, LLVMPrivateLinkage);
    return sites;
}

static LLVMValueRef add_constant(LLVMModuleRef module, const char *name, LLVMValueRef value, LLVMLinkage linkage)
{
    LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(value), name);
    LLVMSetInitializer(global, value);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, linkage);
    return global;
}

void object_add_info(LLVMModuleRef module, const char *kernel, const KernelInfo *info)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMValueRef note = LLVMConstStringInContext2(context, info->note, strlen(info->note), false);
    size_t pointers = offsetof(KernelInfo, frame_size); /* All that follows them is plain numbers. */
    LLVMValueRef fields[] = {
        take_function(module, RUN_BLOCK_SYMBOL, kernel, "vector"),
        take_function(module, RUN_THREAD_SYMBOL, kernel, "thread"),
        add_constant(module, "note", note, LLVMPrivateLinkage),
        take_sites(module),
        LLVMConstStringInContext2(context, (const char *)info + pointers, sizeof *info - pointers, true),
    };
    add_constant(module, KERNEL_INFO_SYMBOL, LLVMConstStructInContext(context, fields, COUNT_OF(fields), false),
                 LLVMExternalLinkage);
}

#ifdef HEDDLE_CROSS
#define LIBRARY(soname) "-l:" soname
#else
#define LIBRARY(soname) library_path(soname)

static const char *library_path(const char *soname)
{
    struct link_map *map = NULL;
    void *library = dlopen(soname, RTLD_LAZY);
    return library && !dlinfo(library, RTLD_DI_LINKMAP, (void *)&map) ? map->l_name : soname;
}
#endif

static bool run_linker(const char *object, const char *path, bool with_libraries, Error *error)
{
    const char *argv[16] = {TARGET_TOOL("ld"), "-shared",        "-z", "defs", "-z",
                            "noexecstack",     "--eh-frame-hdr", "-o", path,   object};
    if (with_libraries) {
        const char *more[] = {"--as-needed", LIBRARY("libm.so.6"), LIBRARY("libgcc_s.so.1"), LIBRARY("libc.so.6")};
        memcpy((void *)&argv[10], (const void *)more, sizeof more);
    }
    Text messages = {0};
    Process linker = {.argv = argv, .output = &messages, .errors = &messages};
    bool linked = process_run(&linker, error) &&
                  (!linker.status || error_set(error, ERROR_SYSTEM, "ld failed: %s", text_string(&messages)));
    text_free(&messages);
    return linked;
}

static bool link_object(LLVMMemoryBufferRef code, const char *path, Error *error)
{
    int descriptor = memfd_create("kernel.o", 0);
    if (descriptor < 0 || !file_write_all(descriptor, LLVMGetBufferStart(code), LLVMGetBufferSize(code)))
        return error_set(error, ERROR_SYSTEM, "cannot hold the kernel's object file: %m");
    char object[32];
    snprintf(object, sizeof object, "/proc/self/fd/%d", descriptor);
    /* Few kernels call the C library, and reading it takes the linker longer than all else. */
    return run_linker(object, path, false, NULL) || run_linker(object, path, true, error);
}

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && !strcmp(text + strlen(text) - strlen(end), end);
}

bool object_write(LLVMModuleRef module, const Target *target, const char *path, Error *error)
{
    char *message = NULL;
    if (ends_with(path, ".ll"))
        return !LLVMPrintModuleToFile(module, path, &message) || error_set(error, ERROR_SYSTEM, "%s", message);

    bool assembly = ends_with(path, ".s");
    LLVMMemoryBufferRef code;
    if (LLVMTargetMachineEmitToMemoryBuffer(target->machine, module, assembly ? LLVMAssemblyFile : LLVMObjectFile,
                                            &message, &code))
        return error_set(error, ERROR_SYSTEM, "LLVM cannot generate code: %s", message);
    return assembly ? file_write(path, LLVMGetBufferStart(code), LLVMGetBufferSize(code), error)
                    : link_object(code, path, error);
}
