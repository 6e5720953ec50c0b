/* Running a program under a tool. */
#pragma once
#include "tool/reader.h"

typedef struct {
    const char *name;   /* Such as "--json". */
    const char **value; /* Gets the word after it, or what follows its "=". */
    bool *flag;         /* Set instead, for an option that takes no value. */
    bool is_report;     /* The value names a file that the tool will write. */
} SessionOption;

typedef struct Session Session;

/* The caller sets the fields down to `report`. */
struct Session {
    const char *tool;
    const SessionOption *options; /* Ends in one with no name. */
    const char *compiler_flag;    /* For a .cu file, besides -lineinfo. May be NULL. */
    /* Called once the options are read, to test them and to set variables for the program. May be NULL. */
    bool (*prepare)(Session *session, Error *error);
    /* Called once the program has ended. Returns the command's exit status. */
    int (*report)(Session *session);

    Arena arena; /* It ends the session if memory runs out. */
    const char *program;
    int status;        /* The program's exit status, or 128 + the signal that ended it. */
    Journals journals; /* One for each of its processes that used CUDA. */
};

/* Takes "[OPTION]... PROGRAM [ARGUMENT]...", or a source as `heddle run` does, and returns the command's exit status. A
 * signal that would end the command goes to the program instead, so there is still a report. */
int session_run(Session *session, int argc, char **argv);
