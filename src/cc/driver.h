/* The compiler driver: `heddle cc`, and nvcc. */
#pragma once
#include "cc/job.h"

/* Reads the words of a command line, and the flags that the environment adds. */
bool driver_parse(Job *job, const Args *words, Options *options);

/* Makes what the job's options ask for, and adds the sources, headers and binaries that it was made from. */
bool driver_build(Job *job, Args *dependencies);

/* Does a chore of the command line: shows its messages, and cleans up if it is interrupted. Returns the exit status. */
int driver_perform(Chore chore);

/* The arguments do not begin with the program's name. */
int driver_main(int argc, char **argv);
