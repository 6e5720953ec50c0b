/* nvcc's command line. */
#pragma once
#include "base/diag.h"
#include "cc/arch.h"

#include <stdio.h>

/* What is to be made. Of two that are asked for, the later one in this list wins. */
typedef enum {
    GOAL_PROGRAM,
    GOAL_ARCHIVE,
    GOAL_OBJECT,
    GOAL_FATBIN,
    GOAL_CUBIN,
    GOAL_PTX,
    GOAL_PREPROCESSED,
    GOAL_DEPENDENCIES,
    GOAL_REAL_ARCHS,
    GOAL_VIRTUAL_ARCHS,
    GOAL_VERSION,
    GOAL_HELP,
} Goal;

typedef enum { CUDART_STATIC, CUDART_SHARED, CUDART_NONE } RuntimeLinkage;

typedef enum {
    INPUT_CUDA,
    INPUT_C,
    INPUT_CXX,
    INPUT_IMAGE,       /* PTX, a cubin or a fat binary. */
    INPUT_BINARY,      /* For the linker: an object, an archive or a shared library. */
    INPUT_LINKER_FLAG, /* Kept among the files, as its place may matter. */
} InputKind;

typedef struct {
    InputKind kind;
    const char *path;
} Input;

typedef struct {
    Goal goal;
    Args words; /* All that was read, also from options files. */
    ARRAY(Input) inputs;
    const char *output, *output_folder;
    const char *language, *standard;
    bool device_link, no_device_link, shared, relocatable_link, run;
    Args run_arguments;

    /* In the form that gcc and clang take. */
    Args source_flags;   /* For every compilation: macros, folders and the like. */
    Args header_flags;   /* NVRTC's, for the program's own headers. */
    Args host_flags;     /* For compiling and linking host code. */
    Args clang_warnings; /* For CUDA sources. */
    const char *optimization, *host_compiler, *archiver;
    Args libraries, library_folders, archiver_flags;
    RuntimeLinkage runtime;

    ArchList archs;
    bool relocatable, device_debug, line_info, device_optimization, restrict_parameters;
    bool fast_math, flush_to_zero, precise_division, precise_root, fuse;
    bool per_thread_stream, no_warnings;
    bool is_runtime_compilation; /* By NVRTC. */
    bool device_by_default;      /* NVRTC's: what has no qualifier is for the device. */

    struct {
        bool wanted, without_system, phony;
        const char *file, *target;
    } dependencies;

    bool verbose, dry_run, keep;
    const char *keep_folder;
} Options;

/* `words` does not begin with the program's name. */
bool options_parse(Arena *arena, const Args *words, Options *options, Error *error);

/* Whether device code stays as it was written. */
static inline bool options_want_stepping(const Options *options)
{
    return options->device_debug && !options->device_optimization;
}

/* By its extension, or by `language`, which is the value of -x or NULL. */
InputKind file_kind(const char *path, const char *language);

void options_print_help(FILE *stream);
