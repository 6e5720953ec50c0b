/* Reading device code, under the options that the application passes along with it. */
#pragma once
#include "driver/driver.h"
#include "ptx/ptx.h"

/* The options that matter here: the others tune a GPU's compiler. The pointers lead into the caller's array. */
typedef struct {
    char *errors;
    size_t room;
    void **errors_size;
} JitLog;

/* Adds to `log` what the options name, and sets their results to those of a quiet success. */
CUresult jit_read_options(JitLog *log, unsigned count, const CUjit_option *options, void **values);

/* Puts the message in the log, or if there is none, on standard error. Returns `result`. */
CUresult jit_fail(const JitLog *log, CUresult result, const char *message);

/* Finds the PTX in an image, and parses it. */
CUresult jit_parse(const JitLog *log, const void *image, size_t size, PtxModule **ptx);

CUresult jit_read_file(const char *path, Text *contents);
