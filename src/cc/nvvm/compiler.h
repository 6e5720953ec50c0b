/* The steps of heddle-nvvm. It answers one request and ends, so it frees nothing. */
#pragma once
#include "base/base.h"
#include "cc/nvvm/protocol.h"
#include "cc/walk.h"

#include <llvm-c/TargetMachine.h>

typedef struct {
    NvvmOptions options;
    LLVMContextRef context;
    LLVMTargetMachineRef machine;
    LLVMModuleRef module; /* All that has been linked so far. */
} Compiler;

/* Logs the message, and ends the process with that verdict. */
_Noreturn void nvvm_fail(nvvmResult verdict, const char *format, ...) PRINTF_LIKE(2, 3);

/* Reads the modules of a request, and links them with the built-in functions. */
void nvvm_link(Compiler *compiler, const char *modules, const char *end);

/* Lets multiplications and additions fuse. That would ruin libdevice, so it comes before linking. */
void nvvm_allow_fusing(LLVMModuleRef module);

/* Makes the linked module mean to LLVM what it means to NVVM. */
void nvvm_adapt(const Compiler *compiler);
