/* One run of the compiler driver: its memory, its folder of intermediate files, and the tools that it starts. */
#pragma once
#include "cc/options.h"

#include <signal.h>

typedef struct Job {
    Arena *arena;
    Options *options;
    const char *scratch;
    Text log;           /* What the user is to see: the tools' messages, and ours. */
    struct Job *helper; /* For a second thread. */
} Job;

typedef struct {
    bool (*work)(Job *job, void *context);
    void *context;
} Chore;

/* A signal handler may set this to stop every job before its next step. */
extern volatile sig_atomic_t job_interruption;

/* Does a chore in a new job, and turns running out of memory into a failure. The job's log is appended to `log`. */
bool job_perform(Chore chore, Text *log);

/* Does two chores at once. What they allocate lasts as long as the job. If the first fails, the second's messages are
 * dropped, as they mostly say the same. */
bool job_do_both(Job *job, Chore first, Chore second);

/* Makes the folder for intermediate files. It goes when the job ends, unless the user keeps it. */
bool job_prepare(Job *job, const Options *options);

/* Logs an error, and returns false. */
bool job_fail(Job *job, const char *format, ...) PRINTF_LIKE(2, 3);

/* Takes out of the log what it gained since it had this size. */
const char *job_take_messages(Job *job, size_t since);

/* A path among the intermediate files. */
const char *job_path(Job *job, const char *stem, const char *suffix);

/* A path in the toolkit folder. */
const char *job_toolkit_path(Job *job, const char *path);

/* Runs a tool and says whether it succeeded. What it writes to standard error is logged. */
bool job_run(Job *job, const Args *command);

/* Whole files. Failures are logged. In a dry run nothing is written, and every file reads as empty. */
const char *job_read(Job *job, const char *path, size_t *size);
bool job_write(Job *job, const char *path, const void *bytes, size_t size);

/* The clang that Heddle was built for, or NULL with the cure in `error`. */
const char *find_clang(Arena *arena, Error *error);

/* The program of that name on PATH, or NULL. A name with a slash is only tested. */
const char *find_program(Arena *arena, const char *name);

/* Start a command line with clang, or with the compiler for plain C and C++, which also links. */
bool job_start_clang(Job *job, Args *command);
bool job_start_host_compiler(Job *job, Args *command);
