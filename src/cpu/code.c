#include "cpu/code.h"

#include "base/debugger.h"
#include "cpu/compiler.h"
#include "cpu/memory.h"
#include "cpu/watcher.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* A kernel that has had this many block shapes gets no more, except for a launch that repays the compiler. */
    MANY_SHAPES = 16,
    LARGE_LAUNCH = 1 << 20,
};

struct Code {
    Code *next;
    CodeKernel *kernel;
    BlockShape shape; /* Zero for the thread form alone. */
    uint64_t serial;
    LoadedKernel loaded;
    CodeHabits habits;
    void *_Atomic tool;
};

struct CodeKernel {
    Code *_Atomic codes; /* Only grows, so it is read with no lock. */
    _Atomic unsigned count;
    Instrument instrument;
    bool vectorize;
    pthread_mutex_t compiling;
    Error *refusal; /* The compiler's verdict on the kernel itself, which would only be repeated. */
    const char *name;
    size_t size;
    char ptx[];
};

static const BlockShape any_shape;

CodeKernel *code_kernel_new(const char *name, const char *ptx, size_t size, bool is_debug)
{
    CodeKernel *kernel = calloc(1, sizeof *kernel + size + strlen(name) + 1);
    if (!kernel)
        return NULL;
    const char *setting = getenv("HEDDLE_VECTORIZE");
    bool stepped = is_debug && !watcher.instrument && debugger_is_attached();
    if (stepped)
        workers_prefer_one();
    kernel->instrument = stepped ? INSTRUMENT_STEPPING : watcher.instrument;
    kernel->vectorize = !stepped && !watcher.needs_thread_form && (!setting || strcmp(setting, "0") != 0);
    pthread_mutex_init(&kernel->compiling, NULL);
    kernel->size = size;
    kernel->name = memcpy(mempcpy(kernel->ptx, ptx, size), name, strlen(name) + 1);
    return kernel;
}

void code_kernel_free(CodeKernel *kernel)
{
    if (!kernel)
        return;
    for (Code *code = kernel->codes, *next; code; code = next) {
        next = code->next;
        compiler_unload(&code->loaded);
        free(code);
    }
    free(kernel->refusal);
    free(kernel);
}

static Code *find(const CodeKernel *kernel, const BlockShape *shape)
{
    Code *code = kernel->codes;
    while (code && memcmp(&code->shape, shape, sizeof *shape) != 0)
        code = code->next;
    return code;
}

static Code *add(CodeKernel *kernel, const BlockShape *shape, Error *error)
{
    static _Atomic uint64_t serials;
    if (kernel->refusal) {
        *error = *kernel->refusal;
        return NULL;
    }
    Code *code = calloc(1, sizeof *code);
    if (!code) {
        error_set(error, ERROR_MEMORY, "out of memory");
        return NULL;
    }
    CompileRequest request = {kernel->ptx, kernel->size, kernel->name, shape->ntid[0] ? shape : NULL,
                              kernel->instrument};
    if (!compiler_load(&request, &code->loaded, error)) {
        if ((error->kind == ERROR_INVALID || error->kind == ERROR_UNSUPPORTED) &&
            (kernel->refusal = malloc(sizeof *error)))
            *kernel->refusal = *error;
        free(code);
        return NULL;
    }
    code->shape = *shape;
    code->kernel = kernel;
    code->serial = ++serials;
    code->next = kernel->codes;
    kernel->codes = code;
    kernel->count++;
    return code;
}

static Code *get(CodeKernel *kernel, const BlockShape *shape, Error *error)
{
    Code *code = find(kernel, shape);
    if (code)
        return code;
    Error ignored;
    pthread_mutex_lock(&kernel->compiling);
    if (!(code = find(kernel, shape)))
        code = add(kernel, shape, error ? error : &ignored);
    pthread_mutex_unlock(&kernel->compiling);
    return code;
}

Code *code_select(CodeKernel *kernel, const uint32_t nctaid[3], const uint32_t ntid[3], Error *error)
{
    BlockShape shape = {{ntid[0], ntid[1], ntid[2]}, memory_has_huge_object() || nctaid[0] >= huge_grid(ntid[0])};
    Code *code = find(kernel, &shape);
    if (code)
        return code;
    double threads = (double)nctaid[0] * nctaid[1] * nctaid[2] * ntid[0] * ntid[1] * ntid[2];
    bool shaped = kernel->vectorize && threads > (kernel->count < MANY_SHAPES ? 1 : LARGE_LAUNCH);
    return get(kernel, shaped ? &shape : &any_shape, error);
}

Code *code_in_thread_form(Code *code) { return get(code->kernel, &any_shape, NULL); }

const KernelInfo *code_info(const Code *code) { return code->loaded.info; }
void *_Atomic *code_tool(Code *code) { return &code->tool; }
const char *code_name(const Code *code) { return code->kernel->name; }
uint64_t code_serial(const Code *code) { return code->serial; }
CodeHabits *code_habits(Code *code) { return &code->habits; }
