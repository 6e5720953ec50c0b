/* One thread's IR to code for a whole block. docs/architecture.md tells how. */
#pragma once
#include "abi/compile.h"
#include "abi/launch.h"
#include "base/diag.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

#define RUN_BLOCK_SYMBOL "heddle.run_block"
#define RUN_THREAD_SYMBOL "heddle.run_thread"

enum { WIDEN_NOTE_SIZE = 200 };

/* What the CPU's vector unit offers. */
typedef struct {
    LLVMTargetMachineRef machine;
    unsigned lanes;        /* 32-bit lanes in a register. */
    unsigned registers;    /* Vector registers. */
    unsigned masked_bytes; /* The smallest element that a masked load or store moves, or 0 if there are none. */
    bool gathers;
    bool avx2, avx512;
} Target;

typedef struct Unit Unit;

/* Replaces THREAD_ENTRY (abi/markers.h) with the functions RUN_BLOCK_SYMBOL, RUN_THREAD_SYMBOL or both, ready for code
 * generation. `shape` is NULL for the thread form alone. Fills in the fields of `info` that describe those functions,
 * and `note`. */
typedef void WidenFunction(Unit *u, const BlockShape *shape, KernelInfo *info, char note[WIDEN_NOTE_SIZE]);

WidenFunction widen_kernel;
WidenFunction widen_for_stepping; /* An uncut thread form, whatever the shape. */
