/* The commands of `heddle`. Each takes the words after its name, and returns the exit status. */
#pragma once

enum { EXIT_USAGE = 2 };

int command_run(int argc, char **argv);
int command_check(int argc, char **argv);
int command_prof(int argc, char **argv);
int command_info(int argc, char **argv);
int command_env(int argc, char **argv);
int command_cache(int argc, char **argv);
int command_bin2c(int argc, char **argv);
