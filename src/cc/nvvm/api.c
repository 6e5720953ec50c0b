/* libnvvm's entry points. They gather a request, and have heddle-nvvm or the cache answer it. */
#include "base/file.h"
#include "base/process.h"
#include "base/toolkit.h"
#include "cc/arch.h"
#include "cc/nvvm/protocol.h"
#include "cpu/cache.h"
#include "ptx/fatbin.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

typedef struct _nvvmProgram {
    Text request; /* It starts with room for the options. */
    Text log, result;
    bool is_for_lto;
} Program;

static nvvmResult PRINTF_LIKE(3, 4) fail(Program *program, nvvmResult result, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    text_format(&program->log, "heddle: error: ");
    text_vformat(&program->log, format, args);
    text_format(&program->log, "\n");
    va_end(args);
    return result;
}

/* ---- Options ---- */

/* These steer NVIDIA's code generator. As to lines and variables, the modules' own metadata decides. */
static bool is_ignored(const char *option)
{
    static const char *const with_values[] = {"-maxreg=", "-split-compile=", "-jump-table-density=", "-Ofast-compile="};
    for (size_t i = 0; i < COUNT_OF(with_values); i++)
        if (starts_with(option, with_values[i]))
            return true;
    return equal(option, "-g") || equal(option, "-generate-line-info");
}

/* The digit after `start`, or -1 if the option is something else. */
static int digit_of(const char *option, const char *start, int most)
{
    const char *value = starts_with(option, start) ? option + strlen(start) : "";
    return *value >= '0' && *value <= '0' + most && !value[1] ? *value - '0' : -1;
}

static bool read_switch(const char *option, const char *start, bool *value)
{
    int digit = digit_of(option, start, 1);
    if (digit >= 0)
        *value = digit;
    return digit >= 0;
}

static bool read_option(Program *program, const char *option, NvvmOptions *options, Arch *arch)
{
    int level = digit_of(option, "-opt=", 3);
    if (level >= 0)
        options->optimization = (uint8_t)level;
    program->is_for_lto |= equal(option, "-gen-lto");
    return level >= 0 || equal(option, "-gen-lto") || is_ignored(option) ||
           (starts_with(option, "-arch=compute_") && arch_parse(option + strlen("-arch="), arch)) ||
           read_switch(option, "-ftz=", &options->flush_to_zero) || read_switch(option, "-fma=", &options->fuse) ||
           read_switch(option, "-prec-div=", &options->precise_division) ||
           read_switch(option, "-prec-sqrt=", &options->precise_root);
}

static nvvmResult read_options(Program *program, int count, const char **words, NvvmOptions *options)
{
    *options = (NvvmOptions){.optimization = 3, .precise_division = true, .precise_root = true, .fuse = true};
    Arch arch = {.number = ARCH_DEFAULT};
    program->is_for_lto = false;
    for (int i = 0; i < count; i++)
        if (!words[i] || !read_option(program, words[i], options, &arch))
            return fail(program, NVVM_ERROR_INVALID_OPTION, "unknown option '%s'", words[i] ? words[i] : "");
    arch = arch_nearest_target(arch);
    snprintf(options->target, sizeof options->target, "sm_%u%s", arch.number % 1000, arch.is_specific ? "a" : "");
    snprintf(options->ptx_feature, sizeof options->ptx_feature, "%s", arch_ptx_feature());
    return NVVM_SUCCESS;
}

/* ---- Answering a request ---- */

static nvvmResult run_compiler(Program *program, const char *path)
{
    Text *output = &program->result;
    Process process = {.argv = (const char *[]){path, NULL},
                       .input = program->request.bytes,
                       .input_size = program->request.size,
                       .output = output,
                       .errors = &program->log};
    Error error;
    if (!process_run_own(&process, &error))
        return fail(program, NVVM_ERROR_COMPILATION, "%s", error.message);
    if (output->failed)
        return NVVM_ERROR_OUT_OF_MEMORY;
    if (!output->size || (uint8_t)output->bytes[output->size - 1] < NVVM_VERDICT)
        return fail(program, NVVM_ERROR_COMPILATION, "LLVM died on this IR");
    nvvmResult verdict = (uint8_t)output->bytes[--output->size] - NVVM_VERDICT;
    output->bytes[output->size] = '\0';
    return verdict;
}

static CacheKey key_of(const Program *program, const char *compiler)
{
    struct stat status = {0};
    stat(compiler, &status);
    const int64_t build[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    return cache_extend_key(cache_extend_key((CacheKey){0}, build, sizeof build), program->request.bytes,
                            program->request.size);
}

/* An entry is the result and a NUL. Only a success with an empty log has one. */
static bool recall(Program *program, CacheKey key)
{
    Text path = {0}, entry = {0};
    bool found = cache_find(key, &path) && file_read(text_string(&path), &entry, NULL);
    if (found)
        text_append(&program->result, entry.bytes, strlen(text_string(&entry)));
    text_free(&path);
    text_free(&entry);
    return found;
}

static nvvmResult answer(Program *program)
{
    char compiler[PATH_MAX];
    snprintf(compiler, sizeof compiler, "%s/" NVVM_PATH, toolkit_root());
    CacheKey key = key_of(program, compiler);
    if (recall(program, key))
        return program->result.failed ? NVVM_ERROR_OUT_OF_MEMORY : NVVM_SUCCESS;
    nvvmResult result = run_compiler(program, compiler);
    if (!result && !program->log.size)
        cache_store(key, &(Text){.bytes = program->result.bytes, .size = program->result.size + 1}, NULL);
    return result;
}

static nvvmResult wrap_for_lto(Program *program)
{
    Text ptx = program->result;
    program->result = (Text){0};
    Error error;
    bool is_wrapped = fatbin_write(&(const char *){text_string(&ptx)}, 1, &program->result, &error);
    text_free(&ptx);
    return is_wrapped ? NVVM_SUCCESS : fail(program, NVVM_ERROR_COMPILATION, "%s", error.message);
}

static nvvmResult perform(Program *program, int option_count, const char **words, bool only_verify)
{
    if (!program)
        return NVVM_ERROR_INVALID_PROGRAM;
    if (option_count < 0 || (option_count && !words))
        return NVVM_ERROR_INVALID_INPUT;
    text_free(&program->log);
    text_free(&program->result);
    NvvmOptions options;
    nvvmResult result = read_options(program, option_count, words, &options);
    if (result)
        return result;
    if (program->request.failed || program->request.size == sizeof options)
        return program->request.failed ? NVVM_ERROR_OUT_OF_MEMORY : NVVM_ERROR_NO_MODULE_IN_PROGRAM;
    options.only_verify = only_verify;
    memcpy(program->request.bytes, &options, sizeof options);
    result = answer(program);
    if (!result && program->is_for_lto && !only_verify)
        result = wrap_for_lto(program);
    if (result)
        text_free(&program->result);
    return result;
}

/* ---- Entry points ---- */

const char *nvvmGetErrorString(nvvmResult result)
{
#define NAME(result) #result,
    static const char *const names[] = {__HEDDLE_NVVM_RESULTS(NAME)};
    return (size_t)result < COUNT_OF(names) ? names[result] : "NVVM_ERROR not found";
}

static void offer(int *place, int value)
{
    if (place)
        *place = value;
}

nvvmResult nvvmVersion(int *major, int *minor) { return nvvmIRVersion(major, minor, NULL, NULL); }

nvvmResult nvvmIRVersion(int *major, int *minor, int *debug_major, int *debug_minor)
{
    offer(major, NVVM_IR_MAJOR);
    offer(minor, NVVM_IR_MINOR);
    offer(debug_major, NVVM_DEBUG_MAJOR);
    offer(debug_minor, NVVM_DEBUG_MINOR);
    return NVVM_SUCCESS;
}

nvvmResult nvvmCreateProgram(nvvmProgram *program)
{
    if (!program)
        return NVVM_ERROR_INVALID_PROGRAM;
    if (!(*program = calloc(1, sizeof **program)))
        return NVVM_ERROR_OUT_OF_MEMORY;
    text_append(&(*program)->request, &(NvvmOptions){0}, sizeof(NvvmOptions));
    return NVVM_SUCCESS;
}

nvvmResult nvvmDestroyProgram(nvvmProgram *program)
{
    if (!program || !*program)
        return NVVM_ERROR_INVALID_PROGRAM;
    text_free(&(*program)->request);
    text_free(&(*program)->log);
    text_free(&(*program)->result);
    free(*program);
    *program = NULL;
    return NVVM_SUCCESS;
}

static nvvmResult add_module(Program *program, const char *bytes, size_t size, const char *name, bool is_lazy)
{
    if (!program || !bytes)
        return program ? NVVM_ERROR_INVALID_INPUT : NVVM_ERROR_INVALID_PROGRAM;
    name = name && *name ? name : "<unnamed>";
    NvvmModule module = {size, (uint32_t)strlen(name) + 1, is_lazy};
    text_append(&program->request, &module, sizeof module);
    text_append(&program->request, name, module.name_size);
    text_append(&program->request, bytes, size);
    return program->request.failed ? NVVM_ERROR_OUT_OF_MEMORY : NVVM_SUCCESS;
}

nvvmResult nvvmAddModuleToProgram(nvvmProgram program, const char *bytes, size_t size, const char *name)
{
    return add_module(program, bytes, size, name, false);
}

nvvmResult nvvmLazyAddModuleToProgram(nvvmProgram program, const char *bytes, size_t size, const char *name)
{
    return add_module(program, bytes, size, name, true);
}

nvvmResult nvvmVerifyProgram(nvvmProgram program, int option_count, const char **options)
{
    return perform(program, option_count, options, true);
}

nvvmResult nvvmCompileProgram(nvvmProgram program, int option_count, const char **options)
{
    return perform(program, option_count, options, false);
}

/* Gives the size or the bytes of the log or of the result, whichever there is a place for. */
static nvvmResult get(const Program *program, bool is_log, size_t *size, char *bytes)
{
    if (!program || (!size && !bytes))
        return program ? NVVM_ERROR_INVALID_INPUT : NVVM_ERROR_INVALID_PROGRAM;
    const Text *text = is_log ? &program->log : &program->result;
    size_t length = text->size + (is_log || !program->is_for_lto || !text->size);
    if (size)
        *size = length;
    if (bytes)
        memcpy(bytes, text_string(text), length);
    return NVVM_SUCCESS;
}

nvvmResult nvvmGetCompiledResultSize(nvvmProgram program, size_t *size) { return get(program, false, size, NULL); }
nvvmResult nvvmGetCompiledResult(nvvmProgram program, char *result) { return get(program, false, NULL, result); }
nvvmResult nvvmGetProgramLogSize(nvvmProgram program, size_t *size) { return get(program, true, size, NULL); }
nvvmResult nvvmGetProgramLog(nvvmProgram program, char *log) { return get(program, true, NULL, log); }
