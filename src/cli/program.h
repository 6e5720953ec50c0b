/* The program that a command such as `heddle run` is given. */
#pragma once
#include "base/text.h"

typedef struct {
    Text path;   /* To be looked up on PATH, if it has no slash. */
    char **argv; /* Ends in NULL. */
} Program;

/* Reads "PROGRAM [ARGUMENT]..." or "FILE.cu [FLAG | FILE]... [-- ARGUMENT...]". A source is compiled, unless the cache
 * has the result, with `flag` unless that is NULL. Returns 0, or an exit status after a message. `argv` is changed, and
 * must outlive the program. */
int program_prepare(int argc, char **argv, const char *flag, Program *program);

/* Becomes the program, on Heddle's libraries. If it cannot, returns an exit status after a message. */
int program_execute(const Program *program);
