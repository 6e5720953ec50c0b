/* What libnvvm and heddle-nvvm agree on. The second is a program of its own, so that LLVM never meets the application's
 * copy, which Numba for one has.
 *
 * Its standard input is an NvvmOptions, and then for each module an NvvmModule, the name, a NUL and the bytes. It
 * writes the log to standard error, and to standard output the PTX and last of all one byte, NVVM_VERDICT plus an
 * nvvmResult. The application may reap it, so its exit status means nothing. */
#pragma once
#include <nvvm.h>
#include <stdbool.h>
#include <stdint.h>

#define NVVM_PATH "libexec/heddle-nvvm" /* In the toolkit folder. */

enum { NVVM_VERDICT = 0xf0 };
enum { NVVM_IR_MAJOR = 2, NVVM_IR_MINOR = 0, NVVM_DEBUG_MAJOR = 3, NVVM_DEBUG_MINOR = 2 };

/* Neither has padding, as a request is also its key in the cache. */
typedef struct {
    char target[8], ptx_feature[8]; /* As LLVM names them. */
    uint8_t optimization;
    bool only_verify, flush_to_zero, precise_division, precise_root, fuse;
} NvvmOptions;

typedef struct {
    uint64_t size;
    uint32_t name_size, is_lazy;
} NvvmModule;
