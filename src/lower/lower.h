/* A PTX kernel to the LLVM IR of one thread, as abi/markers.h describes it. */
#pragma once
#include "abi/sites.h"
#include "base/diag.h"
#include "ptx/ptx.h"

#include <llvm-c/Core.h>

enum { LOWER_TARGET = 89 }; /* Every instruction up to this target has a meaning. */

/* What the kernel needs, as in KernelInfo. */
typedef struct {
    uint32_t shared_size;
    uint32_t local_size;
    bool uses_stack, flushes_subnormals;
} KernelNeeds;

typedef struct {
    bool host_rounds; /* Allows MARKER_FMA. */
    Instrument instrument;
} LowerOptions;

/* Adds THREAD_ENTRY and what it calls to `module`, which is empty but has the host's triple and data layout. All
 * other definitions are internal. Registers may be left as allocas, and functions that must or should be inlined
 * are marked alwaysinline: the caller runs LLVM's passes. Source lines become debug locations. */
bool lower_kernel(const PtxModule *ptx, const char *name, LLVMModuleRef module, LowerOptions options,
                  KernelNeeds *needs, Error *error);

/* Whether the instruction is lowered, in its forms up to sm_90. */
bool lower_supports(PtxOp op);
