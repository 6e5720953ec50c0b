/* Rules for make that list the files which a compilation read. */
#pragma once
#include "cc/job.h"

/* Asks gcc or clang to write such a rule to `path`. */
void depend_request(Job *job, Args *command, const char *path, bool without_system);

/* Adds the files in a rule that depend_request asked for. */
bool depend_collect(Job *job, const char *path, Args *files);

/* Appends a rule. With `phony`, each file but the first gets an empty rule, so that make survives its removal. */
void depend_format(Text *rule, const char *target, const Args *files, bool phony);
