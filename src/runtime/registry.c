/* The device code that compilers register from a program's constructors.
 *
 * Registration only takes notes: it does not start the driver, read the code or build an index. A module is loaded when
 * one of its symbols is first used, as a library, so that the driver sees to contexts, devices and resets. */
#include "runtime/registry.h"

#include "abi/driver.h"
#include "base/debugger.h"
#include "base/map.h"
#include "ptx/fatbin.h"
#include "runtime/device_runtime.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct Module Module;

typedef struct Symbol {
    struct Symbol *next;
    Module *module;
    enum SymbolKind { SYMBOL_KERNEL, SYMBOL_VARIABLE, SYMBOL_MANAGED, SYMBOL_IMAGE } kind;
    const char *name;
    void *host; /* A launch stub, a variable's shadow, or the pointer through which a managed one is reached. */
    _Atomic(CUkernel) kernel; /* Once looked up. */
} Symbol;

struct Module {
    Module *next;
    const FatbinWrapper *wrapper;
    Symbol *symbols;
    bool indexed, bound; /* Bound: the pointers to its managed variables are set. */

    pthread_mutex_t loading; /* Guards the rest, and binding. */
    CUlibrary library;
    Result load_error;
};

/* Its lock is not held while code is loaded: the driver may then call dlopen, and so wait for a thread whose new
 * library is registering itself. */
static struct {
    pthread_mutex_t lock; /* Guards the rest, and each module's list of symbols and flags. */
    Module *modules;
    Arena arena;
    Map index; /* From host addresses to symbols. It can be rebuilt from the modules at any time. */
} registry = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Counts the modules that have gone, each of which empties every thread's cache. */
static atomic_uint unloads;
static atomic_bool exiting;

/* Launches find their kernel here, without the lock. */
static _Thread_local struct RecentKernel {
    const void *host;
    CUkernel kernel;
    unsigned unloads;
} recent[31];

static void lock(void) { pthread_mutex_lock(&registry.lock); }
static void unlock(void) { pthread_mutex_unlock(&registry.lock); }
static void note_exit(void) { exiting = true; }

/* The thread that held the lock is not in the child, and a context is not either, so nothing will be loaded there. */
static void reset_lock(void) { pthread_mutex_init(&registry.lock, NULL); }
__attribute__((constructor)) static void prepare_for_fork(void) { pthread_atfork(NULL, NULL, reset_lock); }

static const void *image_of(const FatbinWrapper *wrapper) { return wrapper->version == 2 ? wrapper : wrapper->fatbin; }

static Result load_wrapped(CUlibrary *library, const FatbinWrapper *wrapper)
{
    if (wrapper->version == 1 && wrapper->needs && strcmp(wrapper->needs, FATBIN_DEVICE_RUNTIME) == 0)
        return device_runtime_load(library, wrapper->fatbin);
    return cuLibraryLoadData(library, image_of(wrapper), NULL, NULL, 0, NULL, NULL, 0);
}

static Result load_locked(Module *module)
{
    if (module->library || module->load_error)
        return module->load_error;

    /* Registered after the module's own handler, this runs before it. */
    atexit(note_exit);
    CUlibrary library;
    Result result = load_wrapped(&library, module->wrapper);
    if (result == CUDA_SUCCESS)
        module->library = library;
    else if (result != CUDA_ERROR_OUT_OF_MEMORY)
        module->load_error = result;
    return result;
}

static Result load(Module *module)
{
    pthread_mutex_lock(&module->loading);
    Result result = load_locked(module);
    pthread_mutex_unlock(&module->loading);
    return result;
}

/* Programs name a managed variable by its address, which is known only once the module is bound. */
static Result index_module(Module *module)
{
    for (Symbol *symbol = module->symbols; symbol; symbol = symbol->next) {
        bool indexed = map_put(&registry.arena, &registry.index, symbol->host, symbol);
        if (indexed && symbol->kind == SYMBOL_MANAGED && module->bound)
            indexed = map_put(&registry.arena, &registry.index, *(void **)symbol->host, symbol);
        if (!indexed)
            return cudaErrorMemoryAllocation;
    }
    module->indexed = true;
    return cudaSuccess;
}

/* Gives NULL for an address that nothing has registered. */
static Result find(const void *host, Symbol **symbol)
{
    Result result = cudaSuccess;
    lock();
    *symbol = host ? map_get(&registry.index, host) : NULL;
    for (Module *module = registry.modules; host && module && !*symbol && !result; module = module->next) {
        if (!module->indexed) {
            result = index_module(module);
            *symbol = map_get(&registry.index, host);
        }
    }
    unlock();
    return result;
}

static Result find_kernel(const void *kernel, CUkernel *handle)
{
    Symbol *symbol;
    TRY(find(kernel, &symbol));
    if (!symbol || symbol->kind != SYMBOL_KERNEL) {
        /* The driver's handles lie on the heap; anything in a program's image is an ordinary function. */
        Dl_info image;
        *handle = (CUkernel)kernel;
        return dladdr(kernel, &image) ? cudaErrorInvalidResourceHandle : cudaSuccess;
    }
    *handle = symbol->kernel;
    if (!*handle) {
        TRY(load(symbol->module) ?: (Result)cuLibraryGetKernel(handle, symbol->module->library, symbol->name));
        symbol->kernel = *handle;
    }
    return cudaSuccess;
}

Result registry_kernel(const void *kernel, CUkernel *handle)
{
    if (!kernel)
        return cudaErrorInvalidDeviceFunction;
    struct RecentKernel *slot = &recent[(uintptr_t)kernel % COUNT_OF(recent)];
    unsigned unloads_before = unloads;
    if (slot->host == kernel && slot->unloads == unloads_before) {
        *handle = slot->kernel;
        return cudaSuccess;
    }
    TRY(find_kernel(kernel, handle));
    *slot = (struct RecentKernel){kernel, *handle, unloads_before};
    return cudaSuccess;
}

Result registry_function(const void *kernel, CUfunction *function)
{
    CUkernel handle;
    TRY(registry_kernel(kernel, &handle));
    Result result = cuKernelGetFunction(function, handle);
    if (result != CUDA_ERROR_INVALID_HANDLE || handle != kernel)
        return result;
    *function = (CUfunction)kernel; /* Perhaps it is one already; the caller's use of it will tell. */
    return cudaSuccess;
}

static const void *find_host_function(CUfunction function)
{
    for (Module *module = registry.modules; module; module = module->next) {
        for (Symbol *symbol = module->symbols; symbol; symbol = symbol->next) {
            CUfunction loaded;
            if (symbol->kernel &&
                (symbol->kernel == (CUkernel)function ||
                 (cuKernelGetFunction(&loaded, symbol->kernel) == CUDA_SUCCESS && loaded == function)))
                return symbol->host;
        }
    }
    return NULL;
}

const void *registry_host_function(CUfunction function)
{
    lock();
    const void *host = find_host_function(function);
    unlock();
    return host;
}

/* The module must be loaded. */
static Result locate(const Symbol *symbol, CUdeviceptr *address, size_t *size)
{
    CUlibrary library = symbol->module->library;
    Result result = symbol->kind == SYMBOL_MANAGED ? cuLibraryGetManaged(address, size, library, symbol->name)
                                                   : cuLibraryGetGlobal(address, size, library, symbol->name);
    return result == CUDA_ERROR_NOT_FOUND ? cudaErrorInvalidSymbol : result;
}

Result registry_variable(const void *host, CUdeviceptr *address, size_t *size)
{
    Symbol *symbol;
    TRY(find(host, &symbol));
    if (!symbol || symbol->kind == SYMBOL_KERNEL)
        return cudaErrorInvalidSymbol;
    return load(symbol->module) ?: locate(symbol, address, size);
}

Result registry_image(const void *host, CUmodule *module, const char **name)
{
    Symbol *symbol;
    TRY(find(host, &symbol));
    if (!symbol || symbol->kind != SYMBOL_IMAGE)
        return cudaErrorInvalidSymbol;
    *name = symbol->name;
    return load(symbol->module) ?: (Result)cuLibraryGetModule(module, symbol->module->library);
}

static Result bind_managed(Module *module)
{
    if (module->bound)
        return cudaSuccess;
    for (Symbol *symbol = module->symbols; symbol; symbol = symbol->next) {
        if (symbol->kind == SYMBOL_MANAGED) {
            CUdeviceptr address;
            size_t size;
            TRY(load_locked(module) ?: locate(symbol, &address, &size));
            *(void **)symbol->host = pointer_to(address);
        }
    }
    lock();
    module->bound = true;
    module->indexed = false;
    unlock();
    return cudaSuccess;
}

/* Registration cannot report a failure, so a module that memory ran out for fails when it is used. */
static void add_symbol(Module *module, enum SymbolKind kind, void *host, const char *name)
{
    if (!module)
        return;
    Symbol *symbol = malloc(sizeof *symbol);
    lock();
    if (symbol) {
        *symbol = (Symbol){.next = module->symbols, .module = module, .kind = kind, .name = name, .host = host};
        module->symbols = symbol;
        module->indexed = false;
    } else {
        module->load_error = cudaErrorMemoryAllocation;
    }
    unlock();
}

static void remove_module(Module *module)
{
    for (Module **link = &registry.modules; *link; link = &(*link)->next) {
        if (*link == module) {
            *link = module->next;
            break;
        }
    }
    /* Another module may have registered the same template's stub, so the index starts afresh. */
    if (registry.index.count) {
        for (Module *other = registry.modules; other; other = other->next)
            other->indexed = false;
        arena_free(&registry.arena);
        registry.index = (Map){0};
    }
    unloads++;
}

/* What compilers call. Each declares more parameters than these use, which the calling conventions allow. */

HEDDLE_API Module *__cudaRegisterFatBinary(const FatbinWrapper *wrapper)
{
    Module *module = malloc(sizeof *module);
    if (module) {
        lock();
        *module = (Module){.next = registry.modules, .wrapper = wrapper, .loading = PTHREAD_MUTEX_INITIALIZER};
        registry.modules = module;
        unlock();
    }
    return module;
}

/* A process that loaded NVIDIA's libcuda first has only that one. */
#pragma weak heddleShowKernels

HEDDLE_API void __cudaRegisterFatBinaryEnd(Module *module)
{
    if (module && heddleShowKernels && debugger_is_attached())
        heddleShowKernels(image_of(module->wrapper));
}

#define REGISTER(function, kind)                                                               \
    HEDDLE_API void function(Module *module, void *host, const char *unused, const char *name) \
    {                                                                                          \
        (void)unused;                                                                          \
        add_symbol(module, kind, host, name);                                                  \
    }
REGISTER(__cudaRegisterFunction, SYMBOL_KERNEL)
REGISTER(__cudaRegisterVar, SYMBOL_VARIABLE)
REGISTER(__cudaRegisterManagedVar, SYMBOL_MANAGED)
REGISTER(__cudaRegisterTexture, SYMBOL_IMAGE)
REGISTER(__cudaRegisterSurface, SYMBOL_IMAGE)

/* Called before the host first touches a managed variable. Returns whether they can be used. */
HEDDLE_API char __cudaInitModule(Module *module)
{
    Result result = module ? context_enter() : cudaErrorMemoryAllocation;
    if (!result) {
        pthread_mutex_lock(&module->loading);
        result = bind_managed(module);
        pthread_mutex_unlock(&module->loading);
    }
    return (char)(api_return(result) == cudaSuccess);
}

/* Called by dlclose, and at exit. Then the module stays: later destructors may need it, and a kernel may still run. */
HEDDLE_API void __cudaUnregisterFatBinary(Module *module)
{
    if (!module || exiting)
        return;
    lock();
    remove_module(module);
    unlock();
    if (module->library)
        cuLibraryUnload(module->library);
    for (Symbol *symbol = module->symbols, *next; symbol; symbol = next) {
        next = symbol->next;
        free(symbol);
    }
    free(module);
}
