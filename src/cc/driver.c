#include "cc/driver.h"

#include "base/toolkit.h"
#include "cc/depend.h"
#include "cc/link.h"
#include "cc/unit.h"
#include "cc/version.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Job *job;
    InputList binaries; /* What is to be linked. */
    Args stems;
    Args *dependencies;
    Text rules; /* For make, with -M. */
} Build;

static void flush_log(Job *job)
{
    fputs(text_string(&job->log), stderr);
    text_free(&job->log);
}

/* -o's path, or else the default name in -odir's folder. */
static const char *output_path(Job *job, const char *stem, const char *extension)
{
    const Options *options = job->options;
    if (options->output)
        return options->output;
    return options->output_folder ? arena_format(job->arena, "%s/%s%s", options->output_folder, stem, extension)
                                  : arena_format(job->arena, "%s%s", stem, extension);
}

static const char *unique_stem(Build *build, const char *path)
{
    Arena *arena = build->job->arena;
    const char *plain = path_stem(arena, path), *stem = plain;
    for (unsigned copy = 2; args_contain(&build->stems, stem); copy++)
        stem = arena_format(arena, "%s-%u", plain, copy);
    args_add(arena, &build->stems, stem);
    return stem;
}

static bool write_ptx(Job *job, Unit *unit, const char *output)
{
    const char *ptx;
    return unit_make_ptx(job, unit, &ptx) && job_write(job, output, ptx, strlen(ptx));
}

static bool only_read(Job *job, Unit *unit, const char *output __attribute__((unused)))
{
    return unit_preprocess(job, unit, "/dev/null");
}

/* What each source becomes, for each goal. */
static const struct {
    bool (*make)(Job *job, Unit *unit, const char *output);
    const char *extension;
    bool is_device_code;
} products[] = {
    [GOAL_PROGRAM] = {unit_make_object, ".o", false},     [GOAL_ARCHIVE] = {unit_make_object, ".o", false},
    [GOAL_OBJECT] = {unit_make_object, ".o", false},      [GOAL_FATBIN] = {unit_make_fatbin, ".fatbin", true},
    [GOAL_CUBIN] = {unit_make_fatbin, ".cubin", true},    [GOAL_PTX] = {write_ptx, ".ptx", true},
    [GOAL_PREPROCESSED] = {unit_preprocess, NULL, false}, [GOAL_DEPENDENCIES] = {only_read, ".o", false},
};

static bool links(const Options *options) { return options->goal <= GOAL_ARCHIVE || options->device_link; }

static bool write_rule(Build *build, const Unit *unit, const char *product)
{
    Job *job = build->job;
    const Options *options = job->options;
    const char *target = options->dependencies.target, *file = options->dependencies.file;
    depend_format(&build->rules, target ? target : product, &unit->dependencies, options->dependencies.phony);
    if (options->goal == GOAL_DEPENDENCIES)
        return true;
    if (!file)
        file = arena_format(job->arena, "%.*s.d", (int)(path_extension(product) - product), product);
    const char *rule = text_keep(job->arena, &build->rules);
    return job_write(job, file, rule, strlen(rule));
}

static bool compile(Build *build, Input input)
{
    Job *job = build->job;
    const Options *options = job->options;
    Goal goal = links(options) ? GOAL_OBJECT : options->goal;
    bool is_device_code = input.kind == INPUT_CUDA || input.kind == INPUT_IMAGE;
    if (input.kind == INPUT_BINARY || (products[goal].is_device_code ? !is_device_code : input.kind == INPUT_IMAGE))
        return job_fail(job, "%s is not a source that this can be made from; -x names a source's language", input.path);

    Unit unit = {.input = input, .stem = unique_stem(build, input.path)};
    const char *stem = path_stem(job->arena, input.path), *extension = products[goal].extension;
    const char *product = extension ? output_path(job, stem, extension) : options->output ? options->output : "-";
    const char *output = links(options) ? job_path(job, unit.stem, ".o") : product;
    if (goal == GOAL_DEPENDENCIES && options->output)
        product = arena_format(job->arena, "%s.o", stem);
    if (!products[goal].make(job, &unit, output))
        return false;
    array_push(job->arena, &build->binaries, (Input){INPUT_BINARY, output});
    args_merge(job->arena, build->dependencies, &unit.dependencies);
    return !(options->dependencies.wanted || goal == GOAL_DEPENDENCIES) || write_rule(build, &unit, product);
}

static bool link_device_only(Build *build)
{
    Job *job = build->job;
    Goal goal = job->options->goal;
    const char *output = output_path(job, "a_dlink", products[goal].extension ? products[goal].extension : "");
    if (!products[goal].is_device_code)
        return link_device_object(job, &build->binaries, output, false, &(bool){0});
    Args texts = {0};
    if (!link_device_code(job, &build->binaries, &texts))
        return false;
    return goal == GOAL_PTX && texts.count ? job_write(job, output, texts.items[0], strlen(texts.items[0]))
                                           : write_fatbin(job, &texts, output);
}

static bool link_all(Build *build)
{
    Job *job = build->job;
    const Options *options = job->options;
    if (options->device_link && options->goal != GOAL_ARCHIVE)
        return link_device_only(build);

    for_each (library, &options->libraries)
        args_add(job->arena, build->dependencies, link_find_archive(job, *library));
    bool made = false;
    const char *object = job_path(job, "device-link", ".o");
    bool links_device = options->goal == GOAL_ARCHIVE ? options->device_link : !options->no_device_link;
    if (links_device && !link_device_object(job, &build->binaries, object, true, &made))
        return false;
    if (made)
        array_push(job->arena, &build->binaries, (Input){INPUT_BINARY, object});
    return options->goal == GOAL_ARCHIVE ? link_archive(job, &build->binaries, output_path(job, "a", ".a"))
                                         : link_host(job, &build->binaries, output_path(job, "a", ".out"));
}

static bool check_inputs(Job *job)
{
    const Options *options = job->options;
    struct stat input_status, output_status;
    bool output_exists = options->output && stat(options->output, &output_status) == 0;
    unsigned files = 0;
    for_each (input, &options->inputs) {
        if (input->kind == INPUT_LINKER_FLAG)
            continue;
        files++;
        if (options->dry_run)
            continue;
        if (stat(input->path, &input_status) != 0 || access(input->path, R_OK) != 0)
            return job_fail(job, "cannot read %s: %s", input->path, strerror(errno));
        if (S_ISDIR(input_status.st_mode))
            return job_fail(job, "cannot read %s: %s", input->path, strerror(EISDIR));
        if (output_exists && S_ISREG(input_status.st_mode) && input_status.st_dev == output_status.st_dev &&
            input_status.st_ino == output_status.st_ino)
            return job_fail(job, "the output would overwrite the input %s", input->path);
    }
    if (!files && !(links(options) && options->libraries.count))
        return job_fail(job, "no input files; --help lists the options");
    if (files > 1 && options->output && !links(options) && options->goal != GOAL_DEPENDENCIES)
        return job_fail(job, "-o names one file, but each of the %u inputs would make its own", files);
    return true;
}

static bool build_all(Build *build)
{
    Job *job = build->job;
    const Options *options = job->options;
    for_each (input, &options->inputs) {
        if (input->kind == INPUT_LINKER_FLAG || (links(options) && input->kind >= INPUT_IMAGE)) {
            array_push(job->arena, &build->binaries, *input);
            args_add(job->arena, build->dependencies, input->kind == INPUT_LINKER_FLAG ? NULL : input->path);
        } else if (!compile(build, *input)) {
            return false;
        }
        flush_log(job);
    }
    if (options->goal != GOAL_DEPENDENCIES)
        return !links(options) || link_all(build);
    const char *file = options->dependencies.file ? options->dependencies.file : options->output;
    return job_write(job, file ? file : "-", build->rules.bytes, build->rules.size);
}

bool driver_build(Job *job, Args *dependencies)
{
    Build build = {.job = job, .dependencies = dependencies};
    bool ok = check_inputs(job) && build_all(&build);
    text_free(&build.rules);
    return ok;
}

/* CMake reads the toolkit's layout and the default architecture from these lines. */
static void describe_toolkit(Job *job)
{
    const char *root = toolkit_root();
    text_format(&job->log, "#$ TOP=%s\n#$ NVVMIR_LIBRARY_DIR=%s/nvvm/libdevice\n", root, root);
    text_format(&job->log, "#$ INCLUDES=\"-I%s/include\"\n#$ SYSTEM_INCLUDES=\"-isystem\" \"%s/include/cccl\"\n", root,
                root);
    text_format(&job->log, "#$ LIBRARIES=");
    quote_for_shell(&job->log, link_folder_flag(job));
    text_format(&job->log, "\n");
    for_each (arch, &job->options->archs)
        text_format(&job->log, "#$ : -arch compute_%s\n", arch_suffix(job->arena, *arch));
}

/* Answers the goals that are questions. */
static bool answer(Goal goal)
{
    size_t count;
    const int *numbers = arch_current(&count);
    if (goal == GOAL_HELP) {
        puts("Usage: heddle cc [FLAG | FILE]...\n\nCompiles and links CUDA, C and C++. The flags are nvcc's:\n");
        options_print_help(stdout);
    } else if (goal == GOAL_VERSION) {
        puts(HEDDLE_IDENTITY "\nFor build systems, which search for them, it prints these two lines:\n"
                             "nvcc: NVIDIA (R) Cuda compiler driver\n" COMPATIBLE_RELEASE_LINE);
    } else {
        for (size_t i = 0; i < count; i++)
            printf("%s_%d\n", goal == GOAL_REAL_ARCHS ? "sm" : "compute", numbers[i]);
    }
    return true;
}

static bool run_product(Job *job)
{
    const char *path = output_path(job, "a", ".out");
    Args command = {0};
    args_add(job->arena, &command, strchr(path, '/') ? path : arena_format(job->arena, "./%s", path));
    args_extend(job->arena, &command, &job->options->run_arguments);
    return job_run(job, &command);
}

static void add_variable(Job *job, Args *words, const char *name)
{
    const char *value = getenv(name);
    args_split(job->arena, words, value ? value : "");
}

bool driver_parse(Job *job, const Args *given, Options *options)
{
    Args words = {0};
    add_variable(job, &words, "NVCC_PREPEND_FLAGS");
    args_extend(job->arena, &words, given);
    add_variable(job, &words, "NVCC_APPEND_FLAGS");
    Error error;
    return options_parse(job->arena, &words, options, &error) || job_fail(job, "%s", error.message);
}

static bool obey(Job *job, void *context)
{
    Args dependencies = {0};
    Options options;
    if (!driver_parse(job, context, &options))
        return false;
    if (options.goal > GOAL_DEPENDENCIES)
        return answer(options.goal);
    if (!job_prepare(job, &options))
        return false;
    if (options.verbose)
        describe_toolkit(job);
    return driver_build(job, &dependencies) && (!options.run || options.goal != GOAL_PROGRAM || run_product(job));
}

static void interrupt(int signal) { job_interruption = signal; }

int driver_perform(Chore chore)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction before[COUNT_OF(signals)];
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        if (sigaction(signals[i], NULL, &before[i]) == 0 && before[i].sa_handler != SIG_IGN)
            signal(signals[i], interrupt);
    Text log = {0};
    bool ok = job_perform(chore, &log);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &before[i], NULL);
    if (job_interruption)
        raise(job_interruption);
    fputs(text_string(&log), stderr);
    text_free(&log);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

int driver_main(int argc, char **argv)
{
    Args words = {.items = (const char **)argv, .count = (uint32_t)argc};
    return driver_perform((Chore){obey, &words});
}
