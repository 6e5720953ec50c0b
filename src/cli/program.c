#include "cli/program.h"

#include "base/file.h"
#include "base/toolkit.h"
#include "cc/driver.h"
#include "cc/recall.h"
#include "cli/commands.h"
#include "cli/environment.h"

#include <dlfcn.h>
#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

typedef struct {
    Args words;
    const char *flag;
    Text *path;
} Request;

static bool find_cached(Job *job, CacheKey key, Text *program)
{
    const char *path = recall_find(job, key, &(Args){0});
    struct statvfs system;
    bool found = path && statvfs(path, &system) == 0 && !(system.f_flag & ST_NOEXEC) && access(path, X_OK) == 0;
    if (found)
        text_format(program, "%s", path);
    return found;
}

/* Without a cache, the program runs from memory, so that nothing is left to clean up. */
static bool hold_in_memory(Job *job, const char *program, Text *path)
{
    size_t size;
    const char *bytes = job_read(job, program, &size);
    if (!bytes)
        return false;
    int file = memfd_create("heddle-program", 0);
    if (file < 0 || !file_write_all(file, bytes, size))
        return job_fail(job, "cannot hold the program in memory: %s", strerror(errno));
    text_format(path, "/proc/self/fd/%d", file);
    return true;
}

/* The user need not name the toolkit's libraries: the linker keeps those that are used. */
static void add_all_libraries(Job *job, Options *options)
{
    glob_t found;
    if (glob(job_toolkit_path(job, "lib64/lib*.so"), GLOB_NOESCAPE, NULL, &found) != 0)
        return;
    array_push(job->arena, &options->inputs, (Input){INPUT_LINKER_FLAG, "--push-state"});
    array_push(job->arena, &options->inputs, (Input){INPUT_LINKER_FLAG, "--as-needed"});
    for (size_t i = 0; i < found.gl_pathc; i++)
        array_push(job->arena, &options->inputs,
                   (Input){INPUT_LINKER_FLAG, arena_format(job->arena, "%s", found.gl_pathv[i])});
    array_push(job->arena, &options->inputs, (Input){INPUT_LINKER_FLAG, "--pop-state"});
    globfree(&found);
}

static bool check_request(Job *job, const Options *options)
{
    if (options->goal != GOAL_PROGRAM || options->output || options->shared || options->device_link ||
        options->relocatable_link || options->dry_run)
        return job_fail(job, "these flags make no program to run; `heddle cc` takes them");
    for_each (input, &options->inputs)
        if (input->kind == INPUT_BINARY && access(input->path, F_OK) != 0)
            return job_fail(job, "cannot read %s: %s; arguments for the program go after --", input->path,
                            strerror(errno));
    return true;
}

static bool build(Job *job, void *context)
{
    const Request *request = context;
    Args words = {0}, dependencies = {0};
    args_add(job->arena, &words, "-O2", "-lineinfo", "-cudart=shared");
    if (request->flag)
        args_add(job->arena, &words, request->flag);
    args_extend(job->arena, &words, &request->words);
    Options options;
    if (!driver_parse(job, &words, &options) || !check_request(job, &options))
        return false;
    CacheKey key = recall_key(job, &options.words, true);
    if (find_cached(job, key, request->path))
        return true;

    struct timespec began = recall_now();
    add_all_libraries(job, &options);
    if (!job_prepare(job, &options))
        return false;
    const char *program = job->options->output = job_path(job, "program", "");
    if (!driver_build(job, &dependencies))
        return false;
    recall_keep(key, program, &dependencies, began);
    return find_cached(job, key, request->path) || hold_in_memory(job, program, request->path);
}

/* Many programs ignore CUDA's errors, and would seem to succeed without the device that was asked for. The driver says
 * what is wrong. */
static bool has_wanted_device(void)
{
    const char *wish = getenv("HEDDLE_DEVICE");
    if (!wish || !*wish || equal(wish, "auto") || equal(wish, "cpu"))
        return true;
    Text path = {0};
    text_format(&path, "%s/lib64/libcuda.so.1", toolkit_root());
    void *driver = dlopen(text_string(&path), RTLD_NOW);
    text_free(&path);
    int (*init)(unsigned) = driver ? dlsym(driver, "cuInit") : NULL;
    return !init || init(0) == 0;
}

int program_prepare(int argc, char **argv, const char *flag, Program *program)
{
    *program = (Program){.argv = argv + (argc && equal(argv[0], "--"))};
    if (!program->argv[0]) {
        diag_say("error: name a .cu file or a program to run");
        return EXIT_USAGE;
    }
    if (!has_wanted_device())
        return EXIT_FAILURE;
    if (program->argv != argv || (*argv[0] != '-' && file_kind(argv[0], NULL) != INPUT_CUDA)) {
        text_format(&program->path, "%s", program->argv[0]);
        return EXIT_SUCCESS;
    }

    int count = 0;
    while (count < argc && !equal(argv[count], "--"))
        count++;
    Request request = {{.items = (const char **)argv, .count = (uint32_t)count}, flag, &program->path};
    int status = driver_perform((Chore){build, &request});
    /* The program is named after its source, in the place of "--" or of the last flag. */
    program->argv = argv + count - (count == argc);
    for (int i = count - 1; i >= 0; i--)
        if (file_kind(argv[i], NULL) == INPUT_CUDA)
            program->argv[0] = argv[i];
    return status;
}

int program_execute(const Program *program)
{
    const char *path = text_string(&program->path);
    if (environment_enter())
        execvp(path, program->argv);
    int cause = errno;
    if (cause == ENOENT && !strchr(path, '/') && access(path, X_OK) == 0)
        diag_say("error: %s is not on PATH; for the one in this folder, write ./%s", path, path);
    else
        diag_say("error: cannot run %s: %s", program->argv[0], strerror(cause));
    return cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

int command_run(int argc, char **argv)
{
    Program program;
    int status = program_prepare(argc, argv, NULL, &program);
    if (!status)
        status = program_execute(&program);
    text_free(&program.path);
    return status;
}
