#include "cli/session.h"

#include "cc/driver.h"
#include "cli/commands.h"
#include "cli/program.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns how many words the option takes: 0 if the first is none of the tool's, and -1 if a value is missing. */
static int read_option(const SessionOption *option, char **argv)
{
    for (; option->name; option++) {
        const char *rest = starts_with(argv[0], option->name) ? argv[0] + strlen(option->name) : "?";
        if (option->flag && !*rest)
            return *option->flag = true;
        if (!option->flag && (!*rest || *rest == '=')) {
            *option->value = *rest ? rest + 1 : argv[1];
            if (!*option->value || !**option->value || (!*rest && starts_with(*option->value, "--")))
                return -1;
            return *rest ? 1 : 2;
        }
    }
    return 0;
}

/* Returns how many words they take, or -1 after a message. Any other flag is the compiler's, and needs a source. */
static int read_options(const Session *session, int argc, char **argv)
{
    int at = 0;
    for (int taken; at < argc && (taken = read_option(session->options, argv + at)); at += taken)
        if (taken < 0) {
            diag_say("error: %s needs a value", argv[at]);
            return -1;
        }
    if (at == argc || *argv[at] != '-' || equal(argv[at], "--"))
        return at;
    for (int i = at; i < argc; i++)
        if (file_kind(argv[i], NULL) == INPUT_CUDA)
            return at;
    diag_say("error: unknown option '%s'; `heddle %s --help` lists them", argv[at], session->tool);
    return -1;
}

/* ---- Reports. A bad path is refused before the run, which may be long. ---- */

static bool are_one_file(const char *a, const char *b)
{
    struct stat first, second;
    if (stat(a, &first))
        return equal(a, b);
    return S_ISREG(first.st_mode) && !stat(b, &second) && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* Sets errno if not. */
static bool can_write(const char *path)
{
    struct stat status;
    if (stat(path, &status)) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%s", path);
        return errno == ENOENT && !access(dirname(folder), W_OK | X_OK);
    }
    errno = EISDIR;
    return !S_ISDIR(status.st_mode) && !access(path, W_OK);
}

static bool check_report(const SessionOption *options, const SessionOption *report, char **words, Error *error)
{
    const char *path = *report->value;
    bool is_input = file_kind(path, NULL) != INPUT_BINARY; /* It is named as a source is. */
    for (; *words; words++)
        is_input |= !access(*words, F_OK) && are_one_file(path, *words);
    if (is_input)
        return error_set(error, ERROR_INVALID, "%s takes the name of a report to write, and %s looks like an input",
                         report->name, path);
    for (const SessionOption *other = options; other < report; other++)
        if (other->is_report && *other->value && are_one_file(path, *other->value))
            return error_set(error, ERROR_INVALID, "%s and %s both name %s", other->name, report->name, path);
    return can_write(path) || error_set(error, ERROR_SYSTEM, "cannot write %s: %m", path);
}

/* ---- The run ---- */

static volatile sig_atomic_t child;

/* What the terminal sends has reached the program already. */
static void pass_on(int number, siginfo_t *info, void *context)
{
    (void)context;
    if (child > 0 && info->si_code != SI_KERNEL)
        kill(child, number);
}

static void pass_signals_on(void)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaction(numbers[i], &(struct sigaction){.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART}, NULL);
}

/* False, after a message, if the program did not start. The child says so through a pipe that exec closes. */
static bool run_program(Session *session, const Program *program)
{
    int failure[2], status = 0;
    session->status = EXIT_FAILURE;
    signal(SIGCHLD, SIG_DFL);
    if (pipe2(failure, O_CLOEXEC) || (child = fork()) < 0) {
        diag_say("error: cannot start a process: %m");
        return false;
    }
    if (!child) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        status = program_execute(program);
        _exit(write(failure[1], "", 1) == 1 ? status : EXIT_FAILURE);
    }
    pass_signals_on();
    close(failure[1]);
    bool started = read(failure[0], &(char){0}, 1) == 0;
    close(failure[0]);
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        ;
    child = 0;
    signal(SIGPIPE, SIG_IGN); /* The files are still wanted if the reader of the summary has gone. */
    if (WIFSIGNALED(status))
        diag_say("%s ended with signal %d (%s)", session->program, WTERMSIG(status), strsignal(WTERMSIG(status)));
    session->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    return started;
}

static int fail(const Error *error, int status)
{
    diag_say("error: %s", error->message);
    return status;
}

static int watch(Session *session, const Program *program)
{
    Error error;
    const char *parent = getenv("TMPDIR");
    char *folder =
        arena_format(&session->arena, "%s/heddle-%s-XXXXXX", parent && *parent == '/' ? parent : "/tmp", session->tool);
    if (!mkdtemp(folder) || setenv(TOOL_FOLDER_VARIABLE, folder, true) || setenv(TOOL_VARIABLE, session->tool, true)) {
        error_set(&error, ERROR_SYSTEM, "cannot make the folder %s: %m", folder);
        return fail(&error, EXIT_FAILURE);
    }
    session->program = program->argv[0];
    bool started = run_program(session, program);
    if (!reader_collect(folder, &session->arena, &session->journals, &error))
        return fail(&error, EXIT_FAILURE);
    for_each (journal, &session->journals)
        if (journal->header->is_full)
            diag_say("warning: there was no room in %s for all that process %d recorded", folder, journal->header->pid);
    return started ? session->report(session) : session->status;
}

static int try_watching(Session *session, const Program *program)
{
    jmp_buf out_of_memory;
    session->arena.on_full = &out_of_memory;
    int status = setjmp(out_of_memory) ? fail(&(Error){ERROR_MEMORY, "out of memory"}, EXIT_FAILURE) : EXIT_SUCCESS;
    if (!status)
        status = watch(session, program);
    session->arena.on_full = NULL;
    return status;
}

int session_run(Session *session, int argc, char **argv)
{
    Error error;
    int taken = read_options(session, argc, argv);
    if (taken < 0)
        return EXIT_USAGE;
    for (const SessionOption *option = session->options; option->name; option++)
        if (option->is_report && *option->value && !check_report(session->options, option, argv + taken, &error))
            return fail(&error, error.kind == ERROR_INVALID ? EXIT_USAGE : EXIT_FAILURE);
    if (session->prepare && !session->prepare(session, &error))
        return fail(&error, EXIT_USAGE);
    Program program;
    int status = program_prepare(argc - taken, argv + taken, session->compiler_flag, &program);
    if (!status)
        status = try_watching(session, &program);
    text_free(&program.path);
    arena_free(&session->arena);
    return status;
}
