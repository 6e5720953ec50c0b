#include "driver/module.h"

#include "cpu/memory.h"
#include "driver/array.h"
#include "driver/jit.h"
#include "ptx/fatbin.h"

/* Guards each library's list of modules, and whatever is made on first use. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static CUresult unlock(CUresult result)
{
    pthread_mutex_unlock(&lock);
    return result;
}

/* ---- Variables ---- */

static bool is_reference(const PtxSymbol *symbol)
{
    return symbol->kind == SYMBOL_VARIABLE && ptx_types[symbol->type].class == CLASS_OPAQUE;
}

static bool is_variable(const PtxSymbol *symbol)
{
    return symbol->kind == SYMBOL_VARIABLE && symbol->is_defined && !is_reference(symbol) &&
           (symbol->space == PTX_GLOBAL || symbol->space == PTX_CONST);
}

static bool is_managed(const PtxSymbol *symbol) { return is_variable(symbol) && symbol->is_managed; }
static bool is_kernel(const PtxSymbol *symbol) { return symbol->kind == SYMBOL_KERNEL && symbol->is_defined; }

static CUdeviceptr variable_address(const PtxSymbol *symbol, const Region *region)
{
    return round_up(to_address(region->base), MAX(symbol->align, 1));
}

static CUresult new_variable(const PtxSymbol *symbol, CUdevice device, void **member)
{
    Region *region;
    size_t size = MAX(symbol->size, 1) + (symbol->align > MEMORY_ALIGNMENT ? symbol->align : 0);
    TRY(region_new(symbol->is_managed ? REGION_MANAGED : REGION_DEVICE, size, NULL, &region));
    region->is_variable = true;
    region->device = device;
    char *start = to_pointer(variable_address(symbol, region));
    if (symbol->initial_size)
        memcpy(start, symbol->initial, symbol->initial_size);
    memset(start + symbol->initial_size, 0, symbol->size - symbol->initial_size);
    *member = region;
    return CUDA_SUCCESS;
}

static void relocate(const PtxSymbol *symbol, const uint64_t *addresses)
{
    for_each (place, &symbol->relocations) {
        uint64_t value = (addresses[place->symbol->index] + (uint64_t)place->addend) >> place->shift;
        memcpy(to_pointer(addresses[symbol->index] + place->offset), &value, place->size);
    }
}

/* ---- Libraries ---- */

static void free_kernel(Kernel *kernel)
{
    code_kernel_free(kernel->code);
    object_free(kernel);
}

static void free_library(Library *library)
{
    for_each (symbol, &library->ptx->symbols) {
        void *member = library->members ? library->members[(*symbol)->index] : NULL;
        if (member && is_kernel(*symbol))
            free_kernel(member);
        else if (member)
            region_set_allocated(member, false);
    }
    ptx_free(library->ptx);
    arena_free(&library->arena);
    object_free(library);
}

static CUresult new_kernel(Library *library, const PtxSymbol *symbol)
{
    KernelOnDevice *devices = NEW_ARRAY(&library->arena, KernelOnDevice, (size_t)device_count());
    Kernel *kernel = devices ? object_new(OBJECT_KERNEL, sizeof *kernel, NULL) : NULL;
    TRY(require_memory(kernel != NULL));
    kernel->library = library;
    kernel->symbol = symbol;
    kernel->devices = devices;
    library->members[symbol->index] = kernel;
    library->kernel_count++;
    return CUDA_SUCCESS;
}

static CUresult fill_library(Library *library, const JitLog *log)
{
    const PtxSymbol *missing = ptx_find_unresolved(library->ptx);
    if (missing) {
        Error error;
        error_set(&error, ERROR_NOT_FOUND, "line %u: '%s' is used but not defined", missing->line, missing->name);
        return jit_fail(log, CUDA_ERROR_INVALID_PTX, error.message);
    }
    TRY(require_memory((library->members = NEW_ARRAY(&library->arena, void *, library->ptx->symbols.count + 1)) !=
                       NULL));
    for_each (symbol, &library->ptx->symbols) {
        if (is_kernel(*symbol))
            TRY(new_kernel(library, *symbol));
        else if (is_managed(*symbol))
            TRY(new_variable(*symbol, 0, &library->members[(*symbol)->index]));
    }
    return CUDA_SUCCESS;
}

/* Device code and its options, as a call gives them: an image, or if there is a path, the file that holds one. */
typedef struct {
    const void *image;
    const char *path;
    unsigned option_count;
    const CUjit_option *options;
    void **values;
} Source;

static CUresult load_library(Source source, Library **loaded)
{
    JitLog log = {0};
    Text contents = {0};
    PtxModule *ptx;
    TRY(driver_check());
    TRY(require_pointer(loaded));
    TRY(jit_read_options(&log, source.option_count, source.options, source.values));
    if (source.path)
        TRY(jit_read_file(source.path, &contents));
    CUresult result = source.path ? jit_parse(&log, text_string(&contents), contents.size, &ptx)
                                  : jit_parse(&log, source.image, IMAGE_SIZE_UNKNOWN, &ptx);
    text_free(&contents);
    TRY(result);

    Library *library = object_new(OBJECT_LIBRARY, sizeof *library, NULL);
    if (!library) {
        ptx_free(ptx);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    library->ptx = ptx;
    result = fill_library(library, &log);
    if (result == CUDA_SUCCESS)
        *loaded = library;
    else
        free_library(library);
    return result;
}

static CUresult find_symbol(const Library *library, const char *name, bool (*is_wanted)(const PtxSymbol *),
                            const PtxSymbol **symbol)
{
    TRY(require_pointer(name));
    *symbol = ptx_find(library->ptx, name);
    return *symbol && is_wanted(*symbol) ? CUDA_SUCCESS : refuse(CUDA_ERROR_NOT_FOUND, "no '%s' of that kind", name);
}

/* ---- Modules ---- */

static void free_function(Function *function)
{
    Function *expected = function;
    atomic_compare_exchange_strong(&function->kernel->devices[function->object.context->device].latest, &expected,
                                   NULL);
    free(function->staging);
    object_free(function);
}

/* Under the lock. None of its kernels may be running. */
static void free_module(Module *module)
{
    for_each (symbol, &module->library->ptx->symbols) {
        void *member = module->members ? module->members[(*symbol)->index] : NULL;
        if (member && is_kernel(*symbol))
            free_function(member);
        else if (member && is_reference(*symbol))
            object_free(member);
        else if (member)
            region_set_allocated(member, false);
    }
    list_remove(&module->link);
    free(module->members);
    free(module->addresses);
    object_free(module);
}

static void destroy_module(void *handle)
{
    Module *module = handle;
    Library *library = module->library;
    pthread_mutex_lock(&lock);
    free_module(module);
    pthread_mutex_unlock(&lock);
    if (library->is_private)
        free_library(library);
}

static CUresult place_symbol(Module *module, const PtxSymbol *symbol)
{
    void **member = &module->members[symbol->index];
    uint64_t *address = &module->addresses[symbol->index];
    if (is_managed(symbol)) {
        *address = variable_address(symbol, module->library->members[symbol->index]);
    } else if (is_variable(symbol)) {
        TRY(new_variable(symbol, module->object.context->device, member));
        *address = variable_address(symbol, *member);
    } else if (is_reference(symbol)) {
        Image *image = *member = reference_new(module->object.context);
        TRY(require_memory(image != NULL));
        *address = to_address(&image->texture);
    } else {
        /* The handle of a function need only differ from all others, and be the same for an alias. */
        *address = to_address(symbol->function);
    }
    return CUDA_SUCCESS;
}

static CUresult fill_module(Module *module)
{
    Library *library = module->library;
    const PtxSymbols *symbols = &library->ptx->symbols;
    module->addresses = calloc(symbols->count + 1, sizeof(uint64_t));
    module->members = calloc(symbols->count + 1, sizeof(void *));
    TRY(require_memory(module->addresses && module->members));
    for_each (symbol, symbols)
        TRY(place_symbol(module, *symbol));
    for_each (symbol, symbols)
        if (is_variable(*symbol) && !(is_managed(*symbol) && library->has_relocated))
            relocate(*symbol, module->addresses);
    library->has_relocated = true;
    return CUDA_SUCCESS;
}

/* Under the lock: the library's module in the context, which is made if there is none. */
static CUresult module_in(Library *library, Context *context, Module **found)
{
    for (Link *link = library->modules; link; link = link->next)
        if ((*found = CONTAINER_OF(link, Module, link))->object.context == context)
            return CUDA_SUCCESS;
    Module *module = object_new(OBJECT_MODULE, sizeof *module, context);
    TRY(require_memory(module != NULL));
    module->library = library;
    list_add(&library->modules, &module->link);
    CUresult result = fill_module(module);
    if (result == CUDA_SUCCESS)
        object_adopt(*found = module, destroy_module);
    else
        free_module(module);
    return result;
}

static CUresult load_module(Source source, Module **module)
{
    Context *context;
    Library *library;
    TRY(context_current(&context));
    TRY(require_pointer(module));
    TRY(load_library(source, &library));
    library->is_private = true;
    pthread_mutex_lock(&lock);
    CUresult result = unlock(module_in(library, context, module));
    if (result != CUDA_SUCCESS)
        free_library(library);
    return result;
}

/* ---- Kernels and functions ---- */

static CUresult measure(Kernel *kernel)
{
    kernel->is_measured =
        kernel->is_measured || ptx_footprint(kernel->library->ptx, kernel->symbol, &kernel->footprint);
    return require_memory(kernel->is_measured);
}

CUresult kernel_measure(Kernel *kernel)
{
    pthread_mutex_lock(&lock);
    return unlock(measure(kernel));
}

/* Under the lock. */
static CUresult function_in(Kernel *kernel, Context *context, Function **found)
{
    Module *module;
    TRY(module_in(kernel->library, context, &module));
    TRY(measure(kernel));
    Function *function = module->members[kernel->symbol->index];
    if (!function) {
        TRY(require_memory((function = object_new(OBJECT_FUNCTION, sizeof *function, context)) != NULL));
        function->kernel = kernel;
        function->module = module;
        module->members[kernel->symbol->index] = function;
    }
    *found = kernel->devices[context->device].latest = function;
    return CUDA_SUCCESS;
}

CUresult function_find(CUfunction handle, Context *context, Function **function)
{
    if (!object_is(handle, OBJECT_KERNEL))
        return object_check(*function = handle, OBJECT_FUNCTION);
    if (!context)
        TRY(context_current(&context));
    Kernel *kernel = (Kernel *)handle;
    *function = kernel->devices[context->device].latest;
    if (*function && (*function)->object.context == context)
        return CUDA_SUCCESS;
    pthread_mutex_lock(&lock);
    return unlock(function_in(kernel, context, function));
}

CodeKernel *kernel_new_code(const PtxModule *ptx, const PtxSymbol *symbol)
{
    Text excerpt = {0};
    CodeKernel *code = ptx_excerpt(ptx, symbol, &excerpt)
                           ? code_kernel_new(symbol->name, excerpt.bytes, excerpt.size, ptx->is_debug)
                           : NULL;
    text_free(&excerpt);
    return code;
}

/* Under the lock. */
static CUresult prepare_code(Kernel *kernel)
{
    if (!kernel->code)
        kernel->code = kernel_new_code(kernel->library->ptx, kernel->symbol);
    return require_memory(kernel->code != NULL);
}

CUresult kernel_code(Kernel *kernel, const uint32_t grid[3], const uint32_t block[3], Code **code)
{
    if (!kernel->code) {
        pthread_mutex_lock(&lock);
        TRY(unlock(prepare_code(kernel)));
    }
    Error error;
    if ((*code = code_select(kernel->code, grid, block, &error)))
        return CUDA_SUCCESS;
    if (!atomic_exchange(&kernel->has_complained, true))
        diag_say("cannot launch %s: %s", kernel->symbol->name, error.message);
    switch (error.kind) {
    case ERROR_UNSUPPORTED: return CUDA_ERROR_NOT_SUPPORTED;
    case ERROR_INVALID: return CUDA_ERROR_INVALID_PTX;
    case ERROR_MEMORY: return CUDA_ERROR_OUT_OF_MEMORY;
    default: return CUDA_ERROR_JIT_COMPILER_NOT_FOUND;
    }
}

/* ---- cuLibrary* ---- */

CUresult cpu_cuLibraryLoadData(CUlibrary *library, const void *image, CUjit_option *options, void **values,
                               unsigned count, UNUSED CUlibraryOption *library_options, UNUSED void **library_values,
                               UNUSED unsigned library_count)
{
    return load_library((Source){image, NULL, count, options, values}, library);
}

CUresult cpu_cuLibraryLoadFromFile(CUlibrary *library, const char *path, CUjit_option *options, void **values,
                                   unsigned count, UNUSED CUlibraryOption *library_options,
                                   UNUSED void **library_values, UNUSED unsigned library_count)
{
    return load_library((Source){NULL, path, count, options, values}, library);
}

CUresult cpu_cuLibraryUnload(CUlibrary library)
{
    TRY(object_check(library, OBJECT_LIBRARY));
    pthread_mutex_lock(&lock);
    while (library->modules) {
        Module *module = CONTAINER_OF(library->modules, Module, link);
        object_disown(module);
        pthread_mutex_unlock(&lock);
        context_wait(module->object.context);
        pthread_mutex_lock(&lock);
        free_module(module);
    }
    pthread_mutex_unlock(&lock);
    free_library(library);
    return CUDA_SUCCESS;
}

CUresult cpu_cuLibraryGetModule(CUmodule *module, CUlibrary library)
{
    Context *context;
    TRY(object_check(library, OBJECT_LIBRARY));
    TRY(context_current(&context));
    TRY(require_pointer(module));
    pthread_mutex_lock(&lock);
    return unlock(module_in(library, context, module));
}

CUresult cpu_cuLibraryGetKernel(CUkernel *kernel, CUlibrary library, const char *name)
{
    const PtxSymbol *symbol;
    TRY(object_check(library, OBJECT_LIBRARY));
    TRY(find_symbol(library, name, is_kernel, &symbol));
    return ANSWER(kernel, library->members[symbol->index]);
}

CUresult cpu_cuLibraryGetKernelCount(unsigned *count, CUlibrary library)
{
    TRY(object_check(library, OBJECT_LIBRARY));
    return ANSWER(count, library->kernel_count);
}

CUresult cpu_cuLibraryEnumerateKernels(CUkernel *kernels, unsigned room, CUlibrary library)
{
    TRY(object_check(library, OBJECT_LIBRARY));
    TRY(require_pointer(kernels));
    unsigned count = 0;
    for_each (symbol, &library->ptx->symbols)
        if (is_kernel(*symbol) && count < room)
            kernels[count++] = library->members[(*symbol)->index];
    return CUDA_SUCCESS;
}

CUresult cpu_cuLibraryGetGlobal(CUdeviceptr *address, size_t *size, CUlibrary library, const char *name)
{
    Module *module;
    TRY(cpu_cuLibraryGetModule(&module, library));
    return cpu_cuModuleGetGlobal_v2(address, size, module, name);
}

CUresult cpu_cuLibraryGetManaged(CUdeviceptr *address, size_t *size, CUlibrary library, const char *name)
{
    const PtxSymbol *symbol;
    Module *module;
    TRY(object_check(library, OBJECT_LIBRARY));
    TRY(find_symbol(library, name, is_managed, &symbol));
    if (symbol->relocations.count)
        TRY(cpu_cuLibraryGetModule(&module, library));
    OFFER(address, variable_address(symbol, library->members[symbol->index]));
    OFFER(size, symbol->size);
    return require(address || size, "no result is wanted");
}

CUresult cpu_cuKernelGetFunction(CUfunction *function, CUkernel kernel)
{
    TRY(object_check(kernel, OBJECT_KERNEL));
    TRY(require_pointer(function));
    return function_find((CUfunction)kernel, NULL, function);
}

CUresult cpu_cuKernelGetLibrary(CUlibrary *library, CUkernel kernel)
{
    TRY(object_check(kernel, OBJECT_KERNEL));
    return ANSWER(library, kernel->library);
}

/* ---- cuModule* ---- */

CUresult cpu_cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count, CUjit_option *options,
                                void **values)
{
    return load_module((Source){image, NULL, count, options, values}, module);
}

CUresult cpu_cuModuleLoadData(CUmodule *module, const void *image)
{
    return load_module((Source){.image = image}, module);
}
CUresult cpu_cuModuleLoadFatBinary(CUmodule *module, const void *image) { return cpu_cuModuleLoadData(module, image); }
CUresult cpu_cuModuleLoad(CUmodule *module, const char *path) { return load_module((Source){.path = path}, module); }

CUresult cpu_cuModuleUnload(CUmodule module)
{
    TRY(object_check(module, OBJECT_MODULE));
    if (!module->library->is_private)
        return refuse(CUDA_ERROR_NOT_PERMITTED, "the module belongs to a library");
    TRY(context_wait(module->object.context));
    destroy_module(module);
    return CUDA_SUCCESS;
}

CUresult cpu_cuModuleGetLoadingMode(CUmoduleLoadingMode *mode)
{
    TRY(driver_check());
    return ANSWER(mode, CU_MODULE_LAZY_LOADING);
}

CUresult cpu_cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    Kernel *kernel;
    TRY(object_check(module, OBJECT_MODULE));
    TRY(require_pointer(function));
    TRY(cpu_cuLibraryGetKernel(&kernel, module->library, name));
    return function_find((CUfunction)kernel, module->object.context, function);
}

CUresult cpu_cuModuleGetFunctionCount(unsigned *count, CUmodule module)
{
    TRY(object_check(module, OBJECT_MODULE));
    return ANSWER(count, module->library->kernel_count);
}

CUresult cpu_cuModuleEnumerateFunctions(CUfunction *functions, unsigned room, CUmodule module)
{
    TRY(object_check(module, OBJECT_MODULE));
    TRY(require_pointer(functions));
    unsigned count = 0;
    for_each (symbol, &module->library->ptx->symbols)
        if (is_kernel(*symbol) && count < room)
            TRY(function_find(module->library->members[(*symbol)->index], module->object.context, &functions[count++]));
    return CUDA_SUCCESS;
}

CUresult cpu_cuModuleGetGlobal_v2(CUdeviceptr *address, size_t *size, CUmodule module, const char *name)
{
    const PtxSymbol *symbol;
    TRY(object_check(module, OBJECT_MODULE));
    TRY(find_symbol(module->library, name, is_variable, &symbol));
    OFFER(address, module->addresses[symbol->index]);
    OFFER(size, symbol->size);
    return require(address || size, "no result is wanted");
}

CUresult cpu_cuModuleGetTexRef(CUtexref *reference, CUmodule module, const char *name)
{
    const PtxSymbol *symbol;
    TRY(object_check(module, OBJECT_MODULE));
    TRY(find_symbol(module->library, name, is_reference, &symbol));
    return ANSWER(reference, module->members[symbol->index]);
}

CUresult cpu_cuModuleGetSurfRef(CUsurfref *reference, CUmodule module, const char *name)
{
    CUtexref found;
    TRY(cpu_cuModuleGetTexRef(&found, module, name));
    return ANSWER(reference, (CUsurfref)found);
}
