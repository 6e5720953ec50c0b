/* Walking an LLVM module, for the compiler driver's programs that link LLVM. */
#pragma once
#include <llvm-c/Core.h>

#define for_each_global(global, module) \
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global; global = LLVMGetNextGlobal(global))
#define for_each_function(function, module) \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))

static inline const char *name_of(LLVMValueRef value) { return LLVMGetValueName2(value, &(size_t){0}); }
