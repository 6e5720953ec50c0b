/* The heddle command. Under the name of one of the toolkit's other programs, it is that program. */
#include "cc/driver.h"
#include "cc/ptxas.h"
#include "cc/version.h"
#include "cli/commands.h"

#include <stdlib.h>

typedef struct {
    const char *name;
    const char *program; /* The name that runs it directly, if it has one. */
    int (*run)(int argc, char **argv);
    const char *summary;
    const char *help; /* NULL if it answers --help itself. */
} Command;

static const Command commands[] = {
    {"run", NULL, command_run, "Run a CUDA source, or any program, on Heddle",
     "Usage: heddle run FILE.cu [FLAG | FILE]... [-- ARGUMENT...]\n"
     "       heddle run PROGRAM [ARGUMENT]...\n\n"
     "The first form compiles with nvcc's flags, unless the cache has the result, and runs it. The second runs any\n"
     "program on Heddle's libraries, wherever it would look for CUDA's."},
    {"prof", NULL, command_prof, "Show a program's timeline, and how its kernels would behave on a GPU",
     "Usage: heddle prof [OPTION]... FILE.cu [FLAG | FILE]... [-- ARGUMENT...]\n"
     "       heddle prof [OPTION]... PROGRAM [ARGUMENT]...\n\n"
     "Runs the program as `heddle run` does. On the CPU device it counts coalescing, bank conflicts, divergence and\n"
     "arithmetic for each source line, and estimates a GPU's time. Line numbers need -lineinfo.\n\n"
     "  --gpu NAME     The GPU to estimate for: orin, a100, rtx4090 or h100 (the default)\n"
     "  --html FILE    Write a page with the timeline, the roofline and the annotated source\n"
     "  --json FILE    Write the counters, estimates and problems\n"
     "  --trace FILE   Write the timeline as a Chrome trace, which Perfetto opens\n"
     "  --no-counters  Record only the timeline, with kernels at full speed"},
    {"cc", "nvcc", driver_main, "Compile and link, with nvcc's flags", NULL},
    {"ptxas", "ptxas", ptxas_main, "Check PTX, and wrap it so that it loads as a cubin does", NULL},
    {"bin2c", "bin2c", command_bin2c, "Print a file as a C array",
     "Usage: bin2c [--name NAME] [--type char|short|int|longlong] [--padd BYTE,...] [--const] [--static] [--length]\n"
     "             [--stdint] FILE"},
    {"check", NULL, command_check, "Find memory errors and races, without a GPU",
     "Usage: heddle check [OPTION]... FILE.cu [FLAG | FILE]... [-- ARGUMENT...]\n"
     "       heddle check [OPTION]... PROGRAM [ARGUMENT]...\n\n"
     "Runs the program on the CPU device, and reports its faults when it ends. The status is 86 if there are any, and\n"
     "otherwise the program's. For line numbers, build it with -g -lineinfo.\n\n"
     "  --json FILE      Also write the findings as JSON\n"
     "  --sarif FILE     Also write them as SARIF, for code scanning\n"
     "  --ignore KINDS   Leave out these kinds, separated by commas: out-of-bounds, misaligned, use-after-free,\n"
     "                   host-pointer, uninitialized, race, barrier, leak"},
    {"info", NULL, command_info, "Show the devices, and what is wrong with the set-up",
     "Usage: heddle info\n\nShows the devices and the set-up. The status is 1 if there is a problem."},
    {"env", NULL, command_env, "Print shell lines that make Heddle the CUDA toolkit",
     "Usage: eval \"$(heddle env)\"\n\nMakes make, CMake, pkg-config and Python packages find Heddle as the CUDA "
     "toolkit."},
    {"cache", NULL, command_cache, "Show or clear the cache of compiled code",
     "Usage: heddle cache [show | clear | path]\n\nThe cache holds kernels compiled for the CPU, precompiled headers, "
     "and what `heddle run` "
     "built."},
};

static void print_help(FILE *stream)
{
    fputs("Usage: heddle COMMAND [ARGUMENT]...\n\n"
          "Builds and runs CUDA programs: on an NVIDIA GPU where there is one, and else on the CPU.\n\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-7s %s\n", commands[i].name, commands[i].summary);
    fputs("\n`heddle COMMAND --help` says more, and `heddle --version` gives the version.\n\n"
          "Variables:\n"
          "  HEDDLE_DEVICE       auto, cpu or gpu\n"
          "  HEDDLE_LIBRARIES    auto, own, vendor or kernels: who runs library calls on a GPU\n"
          "  HEDDLE_THREADS      How many workers run kernels on the CPU\n"
          "  HEDDLE_CPU_DEVICES  How many devices the CPU shows\n"
          "  HEDDLE_GPU_MODEL    The CPU device takes on the limits of orin, a100, rtx4090 or h100\n"
          "  HEDDLE_CACHE_DIR    Where compiled code is kept\n"
          "  HEDDLE_VECTORIZE    0 runs threads one at a time\n"
          "  HEDDLE_LOG          Topics to log, such as jit or all\n",
          stream);
}

static bool asks_for_help(const char *word) { return equal(word, "--help") || equal(word, "-h"); }

static int start(const Command *command, int argc, char **argv)
{
    if (command->help && argc && asks_for_help(argv[0]))
        return puts(command->help) < 0;
    return command->run(argc, argv);
}

static int dispatch(int argc, char **argv)
{
    const Command *end = commands + COUNT_OF(commands);
    for (const Command *command = commands; argc && command < end; command++)
        if (command->program && equal(path_base(argv[0]), command->program))
            return start(command, argc - 1, argv + 1);
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (equal(argv[1], "--version") || equal(argv[1], "-V"))
        return puts(HEDDLE_IDENTITY "\nIt is compatible with CUDA " COMPATIBLE_RELEASE ".") < 0;

    bool wants_help = asks_for_help(argv[1]) || equal(argv[1], "help");
    if (wants_help && argc == 2) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    const char *name = argv[1 + wants_help];
    for (const Command *command = commands; command < end; command++)
        if (equal(name, command->name))
            return wants_help ? start(command, 1, (char *[]){"--help", NULL}) : start(command, argc - 2, argv + 2);
    if (file_kind(name, NULL) == INPUT_CUDA)
        diag_say("error: '%s' is not a command; to run it: heddle run %s", name, name);
    else
        diag_say("error: '%s' is not a command; `heddle --help` lists them", name);
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    int status = dispatch(argc, argv);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    diag_say("error: cannot write to standard output: %m");
    return EXIT_FAILURE;
}
