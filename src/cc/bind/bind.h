/* The steps of heddle-bind. */
#pragma once
#include "base/arena.h"
#include "base/llvm.h"
#include "cc/bind/protocol.h"
#include "cc/walk.h"

#include <string.h>

typedef struct {
    Arena *arena;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTypeRef pointer;
} Binder;

static inline bool is_in_section(LLVMValueRef global, const char *name)
{
    const char *section = LLVMGetSection(global);
    return section && !strcmp(section, name);
}

static inline LLVMValueRef declare(Binder *binder, const char *name, LLVMTypeRef type)
{
    LLVMValueRef function = LLVMGetNamedFunction(binder->module, name);
    return function ? function : LLVMAddFunction(binder->module, name, type);
}

/* Makes device code copy a float4 and its like 16 bytes at a time, as nvcc's does. */
void bind_copies(Binder *binder);

/* Makes each <<<...>>> in device code call the device runtime as nvcc's does. */
void bind_launches(Binder *binder);

/* Makes host code reach each __managed__ variable through a pointer that the runtime fills in. Returns a function that
 * must run after registration, or NULL. */
LLVMValueRef bind_managed(Binder *binder);
