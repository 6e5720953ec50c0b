/* The steps of heddle-bind. */
#pragma once
#include "base/arena.h"
#include "cc/bind/protocol.h"

#include <llvm-c/Core.h>

typedef struct {
    Arena *arena;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTypeRef pointer;
} Binder;

#define for_each_global(global, module) \
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global; global = LLVMGetNextGlobal(global))

static inline const char *name_of(LLVMValueRef value) { return LLVMGetValueName2(value, &(size_t){0}); }

bool is_managed(LLVMValueRef value);

/* Makes host code reach each __managed__ variable through a pointer that the runtime fills in. Returns a function that
 * must run after registration, or NULL. */
LLVMValueRef bind_managed(Binder *binder);
