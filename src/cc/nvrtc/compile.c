/* NVRTC as a use of the compiler driver: the program becomes files, and its options become nvcc's. */
#include "base/file.h"
#include "cc/nvrtc/program.h"
#include "cc/recall.h"
#include "cc/unit.h"
#include "ptx/fatbin.h"

#include <ctype.h>

/* Name expression N is the initial value of this variable with N appended, where the PTX shows its lowered name. */
#define NAME_VARIABLE "__heddle_name_expression_"

enum { OLDEST_ARCH = 50 };

typedef struct {
    Program *program;
    Args words;
    nvrtcResult failure; /* What a failure would mean at this point. */
    bool device_by_default, is_real_arch, is_for_lto, without_cache;
} Compilation;

/* Options that nvcc lacks, and that change no result here. */
static const char *const ignored_options[] = {
    "builtin-move-forward",
    "builtin-initializer-list",
    "device-int128",
    "device-float128",
    "minimal",
    "no-source-include",
    "no-cache",
    "pch",
    "create-pch",
    "use-pch",
    "pch-dir",
    "pch-verbose",
    "pch-messages",
    "instantiate-templates-in-pch",
    "modify-stack-limit",
    "version-ident",
    "dQ",
    "time",
    "fdevice-time-trace",
    "fdevice-syntax-only",
};

static bool is_ignored(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(ignored_options); i++)
        if (equal(name, ignored_options[i]))
            return true;
    return false;
}

/* Adds an option as nvcc would take it. Here a value may follow a space, and commas in a macro separate nothing. */
static void translate_option(Job *job, Compilation *compilation, const char *option, Args *words)
{
    option += strspn(option, " ");
    const char *start = option + strspn(option, "-");
    const char *name = arena_copy(job->arena, start, strcspn(start, "= "));
    const char *value = start + strlen(name) + strspn(start + strlen(name), "= ");
    compilation->is_for_lto |= equal(name, "dlto") || equal(name, "dlink-time-opt");
    compilation->without_cache |= equal(name, "no-cache");
    if (equal(name, "arch") || equal(name, "gpu-architecture"))
        compilation->is_real_arch = starts_with(value, "sm_");

    if (equal(name, "default-device") || equal(name, "device-as-default-execution-space")) {
        compilation->device_by_default = true;
    } else if (starts_with(option, "-D") || equal(name, "define-macro")) {
        Text escaped = {0};
        for (const char *at = option[1] == 'D' ? option + 2 + strspn(option + 2, " ") : value; *at; at++)
            text_format(&escaped, "%s%c", *at == ',' ? "\\" : "", *at);
        args_add(job->arena, words, "-D", escaped.size ? text_keep(job->arena, &escaped) : NULL);
    } else if (start[strlen(name)] == ' ' && start != option && (!name[1] || !isupper((unsigned char)*name))) {
        args_add(job->arena, words, arena_format(job->arena, "-%s", name), *value ? value : NULL);
    } else if (!is_ignored(name)) {
        args_add(job->arena, words, option);
    }
}

static bool read_options(Job *job, Compilation *compilation, Options *options)
{
    Args words = {0};
    for_each (word, &compilation->words) {
        translate_option(job, compilation, *word, &words);
        const char *value = strrchr(*word, '=');
        Arch arch;
        if (value && strstr(*word, "arch") && arch_parse(value + 1, &arch) && arch.number < OLDEST_ARCH)
            return job_fail(job, "the architecture %s is too old", value + 1);
    }
    Error error;
    if (!options_parse(job->arena, &words, options, &error))
        return job_fail(job, "%s", error.message);
    if (options->inputs.count)
        return job_fail(job, "unknown option '%s'", options->inputs.items[0].path);
    options->goal = GOAL_PTX;
    options->is_runtime_compilation = true;
    options->device_by_default = compilation->device_by_default;
    options->relocatable |= compilation->is_for_lto;
    options->keep = options->dry_run = false;
    /* Programs supply the macros of the C library, which NVIDIA's NVRTC lacks. */
    args_add(job->arena, &options->clang_warnings, "-Wno-macro-redefined");
    return true;
}

/* Appends a source so that messages and __FILE__ name it as its owner does. */
static void append_source(Text *file, const Source *source)
{
    text_format(file, "#line 1 \"");
    for (const unsigned char *at = (const unsigned char *)source->name; *at; at++)
        text_format(file, *at < ' ' || strchr("\"\\", *at) ? "\\%03o" : "%c", *at);
    text_format(file, "\"\n%s\n\n", text_without_byte_order_mark(source->text));
}

static bool write_text(Job *job, const char *path, Text *text)
{
    const char *kept = text_keep(job->arena, text);
    return job_write(job, path, kept, strlen(kept));
}

/* A header's name may be any path, so clang is told to see it there while it lies in our folder. */
static bool write_headers(Job *job, const Program *program)
{
    Args flags = {0};
    const char *name = program->main.name;
    args_add(job->arena, &flags, arena_format(job->arena, "-I%s", job->scratch), "-iquote",
             arena_format(job->arena, "%.*s.", (int)(path_base(name) - name), name));
    for_each (header, &program->headers) {
        const char *path =
            job_path(job, arena_format(job->arena, "heddle-header-%td", header - program->headers.items), "");
        const char *seen = *header->name == '/' ? header->name : job_path(job, header->name, "");
        Text text = {0};
        append_source(&text, header);
        if (!write_text(job, path, &text))
            return false;
        args_add(job->arena, &flags, "-Xclang", "-remap-file", "-Xclang",
                 arena_format(job->arena, "%s;%s", seen, path));
    }
    job->options->header_flags = flags;
    return true;
}

static bool write_main(Job *job, const Program *program, const char *path)
{
    Text text = {0};
    append_source(&text, &program->main);
    text_format(&text, "#line 1 \"name expressions\"\n");
    for_each (name, &program->names)
        text_format(&text,
                    "extern \"C\" { __device__ const volatile void *" NAME_VARIABLE
                    "%td = (const volatile void *)(%s); }\n",
                    name - program->names.items, name->expression);
    return write_text(job, path, &text);
}

/* Reads the name from "NAME_VARIABLE7 = name;" or "... = generic(name);". */
static void lower_name(Program *program, const char *variable)
{
    char *after;
    unsigned long index = strtoul(variable + strlen(NAME_VARIABLE), &after, 10);
    const char *value = after + strspn(after, " =");
    value += starts_with(value, "generic(") ? strlen("generic(") : 0;
    size_t length = strcspn(value, ");+");
    if (index < program->names.count && length)
        program->names.items[index].lowered = arena_copy(&program->arena, value, length);
}

/* Copies the PTX but for the variables of the name expressions. */
static void take_ptx(Program *program, const char *ptx)
{
    for (const char *variable; (variable = strstr(ptx, NAME_VARIABLE));) {
        const char *line = variable;
        while (line > ptx && line[-1] != '\n')
            line--;
        text_append(&program->products[PRODUCT_PTX], ptx, (size_t)(line - ptx));
        lower_name(program, variable);
        ptx = variable + strcspn(variable, "\n");
    }
    text_append(&program->products[PRODUCT_PTX], ptx, strlen(ptx));
}

static CacheKey key_of(Job *job, const Compilation *compilation)
{
    const Program *program = compilation->program;
    Args words = {0};
    args_add(job->arena, &words, "nvrtc", program->main.name, program->main.text,
             arena_format(job->arena, "%u %u", program->headers.count, program->names.count));
    for_each (header, &program->headers)
        args_add(job->arena, &words, header->name, header->text);
    for_each (name, &program->names)
        args_add(job->arena, &words, name->expression);
    args_extend(job->arena, &words, &compilation->words);
    return recall_key(job, &words, true);
}

/* The files in the job's folder hold only what the key does. */
static void keep_ptx(Job *job, CacheKey key, const Unit *unit, const char *ptx, struct timespec began)
{
    Args files = {0};
    for_each (file, &unit->dependencies)
        args_add(job->arena, &files, starts_with(*file, job->scratch) ? NULL : *file);
    const char *path = job_path(job, unit->stem, ".kept");
    if (file_write(path, ptx, strlen(ptx) + 1, NULL))
        recall_keep(key, path, &files, began);
}

/* Python's libraries compile the same source for each kernel that uses it. One with warnings is compiled each time. */
static const char *make_ptx(Job *job, Compilation *compilation)
{
    CacheKey key = key_of(job, compilation);
    const char *kept = compilation->without_cache ? NULL : recall_find(job, key, &(Args){0}), *ptx;
    Text entry = {0};
    bool is_recalled = kept && file_read(kept, &entry, NULL);
    ptx = text_keep(job->arena, &entry);
    if (is_recalled)
        return ptx;

    struct timespec began = recall_now();
    Unit unit = {{INPUT_CUDA, job_path(job, "heddle-program", ".cu")}, .stem = "heddle-program"};
    if (!write_headers(job, compilation->program) || !write_main(job, compilation->program, unit.input.path))
        return NULL;
    compilation->failure = NVRTC_ERROR_COMPILATION;
    if (!unit_make_ptx(job, &unit, &ptx))
        return NULL;
    if (!compilation->without_cache && !job->log.size)
        keep_ptx(job, key, &unit, ptx, began);
    return ptx;
}

static bool compile(Job *job, void *context)
{
    Compilation *compilation = context;
    Program *program = compilation->program;
    Options options;
    compilation->failure = NVRTC_ERROR_INVALID_OPTION;
    if (!read_options(job, compilation, &options))
        return false;

    compilation->failure = NVRTC_ERROR_INTERNAL_ERROR;
    if (!job_prepare(job, &options) || !job_start_clang(job, &(Args){0}))
        return false;
    const char *ptx = make_ptx(job, compilation);
    if (!ptx)
        return false;

    compilation->failure = NVRTC_ERROR_COMPILATION;
    take_ptx(program, ptx);
    ptx = text_string(&program->products[PRODUCT_PTX]);
    if (!compilation->is_real_arch && !compilation->is_for_lto)
        return true;
    Error error;
    Text *image = &program->products[compilation->is_for_lto ? PRODUCT_LTO_IR : PRODUCT_CUBIN];
    return check_ptx(job, program->main.name, ptx) &&
           (fatbin_write(&ptx, 1, image, &error) || job_fail(job, "%s", error.message));
}

nvrtcResult program_compile(Program *program, int option_count, const char *const *options)
{
    for (int i = 0; i < option_count; i++)
        if (!options[i])
            return NVRTC_ERROR_INVALID_OPTION;
    Compilation compilation = {program,
                               {.items = (const char **)options, .count = (uint32_t)option_count},
                               .failure = NVRTC_ERROR_OUT_OF_MEMORY};
    if (!job_perform((Chore){compile, &compilation}, &program->products[PRODUCT_LOG]))
        return compilation.failure;
    return program->products[PRODUCT_PTX].failed ? NVRTC_ERROR_OUT_OF_MEMORY : NVRTC_SUCCESS;
}
