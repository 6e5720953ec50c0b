/* A built source takes two entries of the cache. The first, found by the command line, lists the files that the build
 * read; the second, found by that and their contents, is the program. */
#include "cli/program.h"

#include "base/file.h"
#include "cc/driver.h"
#include "cli/commands.h"
#include "cli/environment.h"
#include "cpu/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

typedef struct {
    Args words;
    Text *path;
} Request;

static CacheKey with_string(CacheKey key, const char *text)
{
    return cache_extend_key(key, text ? text : "", text ? strlen(text) : 0);
}

static CacheKey key_of_command(Job *job, const Options *options)
{
    static const char *const tools[] = {"bin/heddle", "libexec/heddle-bind", "nvvm/libdevice/libdevice.10.bc"};
    static const char *const variables[] = {"CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH", "NVCC_CCBIN",
                                            "HEDDLE_CLANG"};
    char folder[PATH_MAX];
    CacheKey key = with_string((CacheKey){{0}}, getcwd(folder, sizeof folder));
    for_each (word, &options->words)
        key = with_string(key, *word);
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        key = with_string(key, getenv(variables[i]));
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        const char *path = job_toolkit_path(job, tools[i]);
        struct stat status = {0};
        stat(path, &status);
        key = cache_extend_key(with_string(key, path), &status.st_mtim, sizeof status.st_mtim);
    }
    return key;
}

/* `files` holds paths, each ending in a NUL, and then another NUL. Fails if one is gone or was written after `since`.
 */
static bool key_of_program(CacheKey *key, const char *files, const struct timespec *since)
{
    bool ok = true;
    for (const char *file = files; ok && *file; file += strlen(file) + 1) {
        Text contents = {0};
        struct stat status;
        ok = file_read(file, &contents, NULL) && stat(file, &status) == 0;
        if (ok && since)
            ok = status.st_ctim.tv_sec != since->tv_sec ? status.st_ctim.tv_sec < since->tv_sec
                                                        : status.st_ctim.tv_nsec < since->tv_nsec;
        *key = cache_extend_key(with_string(*key, file), text_string(&contents), contents.size);
        text_free(&contents);
    }
    return ok;
}

static bool find_cached(CacheKey key, Text *program)
{
    Text path = {0}, files = {0};
    struct statvfs system;
    bool found = cache_find(key, &path) && file_read(path.bytes, &files, NULL) &&
                 key_of_program(&key, text_string(&files), NULL) && cache_find(key, program) &&
                 statvfs(program->bytes, &system) == 0 && !(system.f_flag & ST_NOEXEC) &&
                 (access(program->bytes, X_OK) == 0 || chmod(program->bytes, S_IRWXU) == 0);
    text_free(&path);
    text_free(&files);
    if (!found)
        text_free(program);
    return found;
}

static void store(CacheKey command, const Args *dependencies, const struct timespec *start, const Text *program)
{
    Text files = {0};
    for_each (file, dependencies)
        text_append(&files, *file, strlen(*file) + 1);
    text_append(&files, "", 1);
    CacheKey key = command;
    if (!files.failed && key_of_program(&key, files.bytes, start) && cache_store(key, program, NULL))
        cache_store(command, &files, NULL);
    text_free(&files);
}

/* Without a cache, the program runs from memory, so that nothing is left to clean up. */
static bool hold_in_memory(Job *job, const Text *program, Text *path)
{
    int file = memfd_create("heddle-program", 0);
    if (file < 0 || !file_write_all(file, program->bytes, program->size))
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
    args_extend(job->arena, &words, &request->words);
    Options options;
    if (!driver_parse(job, &words, &options) || !check_request(job, &options))
        return false;
    CacheKey key = key_of_command(job, &options);
    if (find_cached(key, request->path))
        return true;

    struct timespec start;
    clock_gettime(CLOCK_REALTIME, &start);
    add_all_libraries(job, &options);
    if (!job_prepare(job, &options))
        return false;
    job->options->output = job_path(job, "program", "");
    Text program = {0};
    if (!driver_build(job, &dependencies) ||
        !(program.bytes = (char *)job_read(job, job->options->output, &program.size)))
        return false;
    store(key, &dependencies, &start, &program);
    return find_cached(key, request->path) || hold_in_memory(job, &program, request->path);
}

int program_prepare(int argc, char **argv, Program *program)
{
    *program = (Program){.argv = argv + (argc && equal(argv[0], "--"))};
    if (!program->argv[0]) {
        diag_say("error: name a .cu file or a program to run");
        return EXIT_USAGE;
    }
    if (program->argv != argv || (*argv[0] != '-' && !equal(path_extension(argv[0]), ".cu"))) {
        text_format(&program->path, "%s", program->argv[0]);
        return EXIT_SUCCESS;
    }

    int count = 0;
    while (count < argc && !equal(argv[count], "--"))
        count++;
    Request request = {{.items = (const char **)argv, .count = (uint32_t)count}, &program->path};
    int status = driver_perform((Chore){build, &request});
    /* The program is named after its source, in the place of "--" or of the last flag. */
    program->argv = argv + count - (count == argc);
    for (int i = count - 1; i >= 0; i--)
        if (equal(path_extension(argv[i]), ".cu"))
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
    int status = program_prepare(argc, argv, &program);
    if (!status)
        status = program_execute(&program);
    text_free(&program.path);
    return status;
}
