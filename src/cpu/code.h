/* The compiled forms of a kernel: chosen for each launch, and taken from the cache or compiled when first needed. */
#pragma once
#include "abi/launch.h"
#include "abi/sites.h"
#include "base/diag.h"

typedef struct CodeKernel CodeKernel;
typedef struct Code Code;

/* Copies the kernel's name, and the excerpt of its module that the compiler takes. NULL if memory ran out. A kernel
 * that `is_debug`, from a build with -G, can be stepped through if a debugger is attached. */
CodeKernel *code_kernel_new(const char *name, const char *ptx, size_t size, bool is_debug);

/* Takes NULL. The kernel may be neither running nor being selected. */
void code_kernel_free(CodeKernel *kernel);

/* The code for a launch of this shape, which lives as long as the kernel. Thread-safe, and without a lock once the code
 * is loaded; the first call may run the compiler, so hold no lock that other threads need. Fails with ERROR_INVALID or
 * ERROR_UNSUPPORTED for the kernel's faults, and ERROR_SYSTEM or ERROR_MEMORY for the machine's. Prints no error. */
Code *code_select(CodeKernel *kernel, const uint32_t nctaid[3], const uint32_t ntid[3], Error *error);

const KernelInfo *code_info(const Code *code);

/* A slot for a tool's own record of the code, which starts as NULL. */
void *_Atomic *code_tool(Code *code);

/* For grids. */

const char *code_name(const Code *code);

/* A number that no other code has had. */
uint64_t code_serial(const Code *code);

/* The same kernel in the thread form alone, which may have to be compiled. NULL if that fails. */
Code *code_in_thread_form(Code *code);

/* What the code's blocks have been seen to do. */
typedef struct {
    _Atomic bool polls, awaits_blocks, keeps_parking;
    _Atomic uint32_t parks; /* Rises with each block that parks, and falls with each that does not. */
} CodeHabits;

CodeHabits *code_habits(Code *code);
