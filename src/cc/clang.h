/* clang's three steps on a CUDA source, for one side: preprocessor, front end and back end. */
#pragma once
#include "cc/job.h"

/* One reading of a source, for the host or for one architecture. */
typedef struct {
    const char *source;
    const char *rewritten; /* The file of its preprocessed text, if it does not compile as it stands. */
    const char *id;        /* Tells this compilation from any other in a program; NULL for the prelude's. */
    const char *stem;      /* Of the pass's intermediate files. */
    const char *prelude;   /* May be NULL. */
    const char *standard;  /* The flag, or NULL for the default. */
    bool is_host;
    bool is_quiet; /* Another pass shows the warnings. */
    Arch arch;
    Args host_flags;   /* Those of the user's that clang can take. */
    Args dependencies; /* The files that it read. */
} Pass;

/* Sets `standard` and `host_flags`. */
void pass_choose_host_flags(Job *job, Pass *pass);

/* After a failure with these messages, drops the flags that only the host compiler knows. False if there are none. */
bool pass_drop_foreign_flags(Job *job, Pass *pass, const char *messages);

/* Most of a small source's time goes to cuda_runtime.h. This sets `prelude` to that header precompiled, from the cache
 * or else as `output`. If it fails, the pass can do without. */
bool clang_precompile(Job *job, Pass *pass, const char *output);

bool clang_preprocess(Job *job, Pass *pass, const char *output);

/* Write unoptimised bitcode, from the source or from its rewritten text. */
bool clang_translate(Job *job, Pass *pass, const char *bitcode);
bool clang_translate_rewritten(Job *job, Pass *pass, const char *bitcode);

/* Optimises bitcode, and writes an object for the host or PTX for the device. */
bool clang_generate(Job *job, const Pass *pass, const char *bitcode, const char *output);

/* The macros and header folders that every source gets, also one for the host compiler. */
void add_toolkit_flags(Job *job, Args *command);

/* The C++ standard that the user chose as a flag, or NULL. */
const char *standard_flag(Job *job);

/* Thrust and CUB served C++11 and C++14 until CUDA 13. If these messages are their refusal, this changes the flag to
 * the standard that they need now, and says that another try is worthwhile. */
bool raise_standard(const char **flag, const char *messages);
