/* The kernel compiler's parts. abi/compile.h has its command line. */
#pragma once
#include "widen/widen.h"

/* `name` is a value of HEDDLE_CPU, or NULL for this machine. */
bool target_create(const char *name, Target *target, Error *error);

/* Makes code generation several times quicker, and the code slower. */
void target_hasten(Target *target);

LLVMModuleRef target_new_module(const Target *target, const char *name);

/* Exports `info` with the widened functions in it, and names those after the kernel for debuggers and profilers. */
void object_add_info(LLVMModuleRef module, const char *kernel, const KernelInfo *info);

/* Writes a shared object; or, where `path` ends in .ll or .s, IR or assembly to read. */
bool object_write(LLVMModuleRef module, const Target *target, const char *path, Error *error);
