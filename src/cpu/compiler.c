/* The compiler writes to a memory file, so nothing that is wrong with the cache can fail a launch. */
#include "cpu/compiler.h"

#include "abi/compile.h"
#include "base/file.h"
#include "base/process.h"
#include "base/toolkit.h"
#include "cpu/cache.h"
#include "cpu/host.h"
#include "cpu/report.h"
#include "cpu/watcher.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SHORT_TEXT = 64 };

static struct {
    char path[PATH_MAX];
    char cpu[SHORT_TEXT]; /* HEDDLE_CPU. */
    CacheKey key;         /* Of its build and its target. */
} compiler;

static void identify_compiler(void)
{
    snprintf(compiler.path, sizeof compiler.path, "%s/" KERNELC_PATH, toolkit_root());
    const char *cpu = getenv("HEDDLE_CPU");
    snprintf(compiler.cpu, sizeof compiler.cpu, "%s", cpu ? cpu : "");
    struct stat status = {0};
    stat(compiler.path, &status);
    const int64_t build[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    uint32_t features[HOST_FEATURE_WORDS];
    host_features(features);
    compiler.key = cache_extend_key(compiler.key, build, sizeof build);
    compiler.key = cache_extend_key(compiler.key, features, sizeof features);
    compiler.key = cache_extend_key(compiler.key, compiler.cpu, sizeof compiler.cpu);
}

static CacheKey key_of(const CompileRequest *request)
{
    CacheKey key = cache_extend_key(compiler.key, request->ptx, request->ptx_size);
    key = cache_extend_key(key, request->kernel, strlen(request->kernel));
    if (request->instrument)
        key = cache_extend_key(key, &request->instrument, sizeof request->instrument);
    return request->shape ? cache_extend_key(key, request->shape, sizeof *request->shape) : key;
}

static const char *last_line(Text *output)
{
    while (output->size && output->bytes[output->size - 1] == '\n')
        output->bytes[--output->size] = '\0';
    const char *newline = strrchr(text_string(output), '\n');
    return newline ? newline + 1 : text_string(output);
}

static bool read_verdict(const char *line, int status, Error *error)
{
    static const struct {
        const char *word;
        ErrorKind kind;
    } refusals[] = {{KERNELC_INVALID " ", ERROR_INVALID},
                    {KERNELC_UNSUPPORTED " ", ERROR_UNSUPPORTED},
                    {KERNELC_FAILED " ", ERROR_SYSTEM}};
    if (!strcmp(line, KERNELC_DONE))
        return true;
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        if (!strncmp(line, refusals[i].word, strlen(refusals[i].word)))
            return error_set(error, refusals[i].kind, "%s", line + strlen(refusals[i].word));
    if (status > 128)
        return error_set(error, ERROR_SYSTEM, "the kernel compiler died (%s)", strsignal(status - 128));
    return error_set(error, ERROR_SYSTEM, "the kernel compiler died");
}

static bool compile(const CompileRequest *request, const char *output_path, Error *error)
{
    char block[SHORT_TEXT];
    const char *argv[16] = {compiler.path, request->kernel, "--output", output_path}, **next = argv + 4;
    if (request->shape) {
        snprintf(block, sizeof block, "%u,%u,%u", request->shape->ntid[0], request->shape->ntid[1],
                 request->shape->ntid[2]);
        *next++ = "--block";
        *next++ = block;
        if (request->shape->huge)
            *next++ = "--huge";
    }
    if (*compiler.cpu) {
        *next++ = "--cpu";
        *next++ = compiler.cpu;
    }
    if (request->instrument) {
        *next++ = "--instrument";
        *next++ = instrument_name(request->instrument);
    }
    Text output = {0};
    Process process = {argv, NULL, request->ptx, request->ptx_size, .output = &output};
    bool done = process_run_own(&process, error) && read_verdict(last_line(&output), process.status, error);
    if (!done && error && error->kind == ERROR_NOT_FOUND)
        error->kind = ERROR_SYSTEM;
    text_free(&output);
    return done;
}

static bool load(const char *path, LoadedKernel *loaded, Error *error)
{
    loaded->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    loaded->info = loaded->library ? dlsym(loaded->library, KERNEL_INFO_SYMBOL) : NULL;
    if (loaded->info)
        return true;
    const char *cause = dlerror();
    error_set(error, ERROR_SYSTEM, "cannot load the compiled kernel: %s", cause);
    if (loaded->library)
        dlclose(loaded->library);
    return false;
}

static bool load_cached(CacheKey key, LoadedKernel *loaded)
{
    Text path = {0};
    bool done = cache_find(key, &path) && load(text_string(&path), loaded, NULL);
    text_free(&path);
    return done;
}

static bool store(CacheKey key, const char *path)
{
    Text object = {0};
    Error error;
    bool stored = file_read(path, &object, &error) && cache_store(key, &object, &error);
    if (!stored)
        diag_log("jit", "the cache is not in use: %s", error.message);
    text_free(&object);
    return stored;
}

static bool load_fresh(const CompileRequest *request, CacheKey key, LoadedKernel *loaded, Error *error)
{
    int file = memfd_create("heddle-kernel", MFD_CLOEXEC);
    if (file < 0)
        return error_set(error, ERROR_SYSTEM, "cannot make a file for the compiled kernel: %m");
    char path[SHORT_TEXT], process[SHORT_TEXT / 2] = ""; /* Our number in /proc, which getpid may not be. */
    bool done = (readlink("/proc/self", process, sizeof process - 1) > 0 ||
                 error_set(error, ERROR_SYSTEM, "compiling a kernel needs /proc: %m")) &&
                snprintf(path, sizeof path, "/proc/%s/fd/%d", process, file) && compile(request, path, error);
    if (done && !(store(key, path) && load_cached(key, loaded)) && (done = load(path, loaded, error)))
        loaded->memory_file = file; /* It stays open: the loader would take the next file of this number for it. */
    else
        close(file);
    return done;
}

static void log_load(const CompileRequest *request, const KernelInfo *info, bool cached, uint64_t nanoseconds)
{
    Text line = {0};
    report_name(&line, request->kernel);
    if (request->shape)
        text_format(&line, ", block %ux%ux%u", request->shape->ntid[0], request->shape->ntid[1],
                    request->shape->ntid[2]);
    diag_log("jit", "%s: %s; %s in %.1f ms", text_string(&line), info->note ? info->note : "no note",
             cached ? "loaded from the cache" : "compiled", (double)nanoseconds / 1e6);
    text_free(&line);
}

bool compiler_load(const CompileRequest *request, LoadedKernel *loaded, Error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    uint64_t start = host_nanoseconds();
    pthread_once(&once, identify_compiler);
    CacheKey key = key_of(request);
    loaded->memory_file = -1;
    bool cached = load_cached(key, loaded);
    if (!cached && !load_fresh(request, key, loaded, error))
        return false;
    if (!cached)
        WATCH(compiled, request->kernel, start);
    if (diag_logging("jit"))
        log_load(request, loaded->info, cached, host_nanoseconds() - start);
    return true;
}

void compiler_unload(LoadedKernel *loaded)
{
    dlclose(loaded->library);
    if (loaded->memory_file >= 0)
        close(loaded->memory_file);
}
