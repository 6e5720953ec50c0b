#include "cc/job.h"

#include "base/file.h"
#include "base/process.h"
#include "base/target.h"
#include "base/toolkit.h"

#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

volatile sig_atomic_t job_interruption;

static void remove_folder(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
    rmdir(path);
}

static bool guard(Job *job, Chore chore)
{
    jmp_buf on_full, *outer = job->arena->on_full;
    job->arena->on_full = &on_full;
    bool ok;
    if (setjmp(on_full))
        ok = job_fail(job, "out of memory");
    else
        ok = chore.work(job, chore.context);
    job->arena->on_full = outer;
    return ok;
}

bool job_perform(Chore chore, Text *log)
{
    Arena arenas[2] = {{0}};
    Job helper = {.arena = &arenas[1]}, job = {.arena = &arenas[0], .helper = &helper};
    bool ok = guard(&job, chore);
    if (job.scratch && !job.options->keep)
        remove_folder(job.scratch);
    text_append(log, job.log.bytes, job.log.size);
    text_free(&job.log);
    arena_free(job.arena);
    arena_free(helper.arena);
    return ok;
}

typedef struct {
    Job *job;
    Chore chore;
    bool ok;
} Errand;

static void *run_errand(void *context)
{
    Errand *errand = context;
    errand->ok = guard(errand->job, errand->chore);
    return NULL;
}

bool job_do_both(Job *job, Chore first, Chore second)
{
    Errand errand = {job->helper, second, false};
    job->helper->options = job->options;
    job->helper->scratch = job->scratch;
    pthread_t thread;
    bool is_threaded = pthread_create(&thread, NULL, run_errand, &errand) == 0;
    bool ok = guard(job, first);
    if (is_threaded)
        pthread_join(thread, NULL);
    else
        run_errand(&errand);
    if (ok)
        text_append(&job->log, job->helper->log.bytes, job->helper->log.size);
    text_free(&job->helper->log);
    return ok && errand.ok;
}

bool job_prepare(Job *job, const Options *options)
{
    job->options = memcpy(NEW(job->arena, Options), options, sizeof *options);
    if (options->keep) {
        Error error;
        job->scratch = options->keep_folder ? options->keep_folder : ".";
        return file_make_folders(job->scratch, 0777, &error) || job_fail(job, "%s", error.message);
    }
    const char *folder = getenv("TMPDIR");
    folder = folder && *folder ? folder : "/tmp";
    job->scratch = mkdtemp(arena_format(job->arena, "%s/heddle-XXXXXX", folder));
    return job->scratch || job_fail(job, "cannot make a folder in %s: %s; set TMPDIR", folder, strerror(errno));
}

bool job_fail(Job *job, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    text_format(&job->log, "heddle: error: ");
    text_vformat(&job->log, format, args);
    text_format(&job->log, "\n");
    va_end(args);
    return false;
}

const char *job_take_messages(Job *job, size_t since)
{
    const char *messages = arena_format(job->arena, "%s", text_string(&job->log) + since);
    if (job->log.bytes)
        job->log.bytes[job->log.size = since] = '\0';
    return messages;
}

const char *job_path(Job *job, const char *stem, const char *suffix)
{
    return arena_format(job->arena, "%s/%s%s", job->scratch, stem, suffix);
}

const char *job_toolkit_path(Job *job, const char *path)
{
    return arena_format(job->arena, "%s/%s", toolkit_root(), path);
}

bool job_run(Job *job, const Args *command)
{
    if (job->options->verbose) {
        text_format(&job->log, "#$");
        for_each (word, command) {
            text_format(&job->log, " ");
            quote_for_shell(&job->log, *word);
        }
        text_format(&job->log, "\n");
    }
    if (job->options->dry_run || job_interruption)
        return !job_interruption;

    const char **argv = NEW_ARRAY(job->arena, const char *, command->count + 1);
    memcpy(argv, command->items, command->count * sizeof *argv);
    Process process = {.argv = argv, .errors = &job->log};
    Error error;
    size_t logged = job->log.size;
    if (!process_run(&process, &error))
        return job_fail(job, "%s", error.message);
    if (process.status == PROCESS_STATUS_LOST) /* NVRTC's caller may reap our children. */
        return !strstr(text_string(&job->log) + logged, "error");
    if (process.status > 128 && !job_interruption)
        return job_fail(job, "%s was ended by a signal: %s", path_base(argv[0]), strsignal(process.status - 128));
    return process.status == 0;
}

const char *job_read(Job *job, const char *path, size_t *size)
{
    Text contents = {0};
    Error error;
    if (!job->options->dry_run && !file_read(path, &contents, &error)) {
        text_free(&contents);
        job_fail(job, "%s", error.message);
        return NULL;
    }
    if (size)
        *size = contents.size;
    return text_keep(job->arena, &contents);
}

bool job_write(Job *job, const char *path, const void *bytes, size_t size)
{
    Error error;
    if (job->options->dry_run)
        return true;
    if (equal(path, "-"))
        return file_write_all(STDOUT_FILENO, bytes, size) || job_fail(job, "cannot write: %s", strerror(errno));
    return file_write(path, bytes, size, &error) || job_fail(job, "%s", error.message);
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

const char *find_program(Arena *arena, const char *name)
{
    if (strchr(name, '/'))
        return access(name, X_OK) == 0 && !is_folder(name) ? name : NULL;
    const char *folders = getenv("PATH");
    for (const char *at = folders ? folders : "/usr/bin:/bin"; *at;) {
        int length = (int)strcspn(at, ":");
        const char *path = length ? find_program(arena, arena_format(arena, "%.*s/%s", length, at, name)) : NULL;
        if (path)
            return path;
        at += length + (at[length] == ':');
    }
    return NULL;
}

const char *find_clang(Arena *arena, Error *error)
{
    const char *chosen = getenv("HEDDLE_CLANG"), *clang;
    if (chosen && *chosen) {
        if (!(clang = find_program(arena, chosen)))
            error_set(error, ERROR_NOT_FOUND, "cannot find clang at %s, which HEDDLE_CLANG names; it must be clang %d",
                      chosen, HEDDLE_LLVM_VERSION);
        return clang;
    }
    const char *name = arena_format(arena, "clang-%d", HEDDLE_LLVM_VERSION);
    if (!(clang = find_program(arena, HEDDLE_CLANG_PATH)) && !(clang = find_program(arena, name)))
        error_set(error, ERROR_NOT_FOUND,
                  "cannot find %s, which compiles CUDA sources; install the package %s, or set HEDDLE_CLANG", name,
                  name);
    return clang;
}

bool job_start_clang(Job *job, Args *command)
{
    Error error;
    const char *clang = find_clang(job->arena, &error);
    args_add(job->arena, command, clang, "--driver-mode=g++", "-Qunused-arguments", "-fno-crash-diagnostics");
#ifdef HEDDLE_CROSS
    args_add(job->arena, command, "--target=" HEDDLE_CROSS);
#endif
    return clang || job_fail(job, "%s", error.message);
}

bool job_start_host_compiler(Job *job, Args *command)
{
    const char *name = job->options->host_compiler ? job->options->host_compiler : getenv("NVCC_CCBIN");
    if (!name || !*name)
        name = TARGET_TOOL("g++");
    else if (is_folder(name))
        name = arena_format(job->arena, "%s/" TARGET_TOOL("g++"), name);
    args_add(job->arena, command, name);
    return find_program(job->arena, name) ||
           job_fail(job, "cannot find the host compiler %s; install g++, or name another with -ccbin", name);
}
