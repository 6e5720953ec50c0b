/* The child's streams are memory files rather than pipes: nothing can block on them, and no SIGPIPE can reach the
 * application. */
#include "base/process.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3 };

/* A descriptor above the standard ones, even in an application that has closed those. */
static int memory_file(void)
{
    int first = memfd_create("heddle", MFD_CLOEXEC);
    if (first < 0 || first >= STREAMS)
        return first;
    int moved = fcntl(first, F_DUPFD_CLOEXEC, STREAMS);
    close(first);
    return moved;
}

static bool open_streams(const Process *process, int streams[STREAMS])
{
    const bool wanted[STREAMS] = {process->input, process->output, process->errors};
    for (int i = 0; i < STREAMS; i++) {
        if (!wanted[i])
            continue;
        bool shared = i == STDERR_FILENO && process->errors == process->output;
        streams[i] = shared ? fcntl(streams[STDOUT_FILENO], F_DUPFD_CLOEXEC, STREAMS) : memory_file();
        if (streams[i] < 0)
            return false;
    }
    return !process->input ||
           (file_write_all(streams[0], process->input, process->input_size) && lseek(streams[0], 0, SEEK_SET) == 0);
}

/* Returns 0 or an errno value. The child starts with default signal handling, whatever ours is. */
static int spawn(const Process *process, const int streams[STREAMS], pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < STREAMS; i++)
        if (streams[i] >= 0)
            posix_spawn_file_actions_adddup2(&actions, streams[i], i);

    posix_spawnattr_t attributes;
    sigset_t signals;
    posix_spawnattr_init(&attributes);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    char *const *environment = process->environment ? (char *const *)process->environment : environ;
    int code = posix_spawnp(child, process->argv[0], &actions, &attributes, (char *const *)process->argv, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

static int wait_for(pid_t child)
{
    int status;
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) != child)
        return PROCESS_STATUS_LOST;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static void collect(int stream, Text *text)
{
    if (text && lseek(stream, 0, SEEK_SET) == 0)
        file_read_all(stream, text);
}

bool process_run(Process *process, Error *error)
{
    int streams[STREAMS] = {-1, -1, -1};
    pid_t child = 0;
    int code = open_streams(process, streams) ? spawn(process, streams, &child) : errno;
    if (!code) {
        process->status = wait_for(child);
        collect(streams[STDOUT_FILENO], process->output);
        if (process->errors != process->output)
            collect(streams[STDERR_FILENO], process->errors);
    }
    for (int i = 0; i < STREAMS; i++)
        if (streams[i] >= 0)
            close(streams[i]);
    return !code || error_set(error, code == ENOENT ? ERROR_NOT_FOUND : ERROR_SYSTEM, "cannot run %s: %s",
                              process->argv[0], strerror(code));
}

bool process_run_own(Process *process, Error *error)
{
    size_t count = 0;
    while (environ && environ[count])
        count++;
    const char **kept = calloc(count + 1, sizeof *kept), **next = kept;
    for (size_t i = 0; kept && i < count; i++)
        if (strncmp(environ[i], "LD_", 3) != 0)
            *next++ = environ[i];
    process->environment = kept;
    bool ran = process_run(process, error);
    process->environment = NULL;
    free((void *)kept);
    return ran;
}
