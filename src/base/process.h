/* Child processes. */
#pragma once
#include "base/diag.h"
#include "base/text.h"

/* The status of a child that the application reaped, or that SIGCHLD being ignored left no trace of. */
enum { PROCESS_STATUS_LOST = -1 };

typedef struct {
    const char *const *argv;        /* Ends in NULL. A name without a slash is looked up on PATH. */
    const char *const *environment; /* NULL inherits. */
    const void *input;              /* Standard input; NULL inherits. */
    size_t input_size;
    Text *output, *errors; /* Collect standard output and error; NULL inherits. They may be one text. */
    int status;            /* Set by the run: the exit status, 128 + a signal, or PROCESS_STATUS_LOST. */
} Process;

/* Runs the child to its end. Fails only if it could not be started. */
bool process_run(Process *process, Error *error);

/* The same for a program of the toolkit, without the loader's variables: they were meant for the application, which may
 * preload a sanitizer or bring another LLVM. */
bool process_run_own(Process *process, Error *error);
