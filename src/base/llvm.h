/* Short ways to do what LLVM's C API makes long. Only the parts that link LLVM include this. */
#pragma once
#include <assert.h>
#include <llvm-c/Core.h>
#include <stdbool.h>
#include <string.h>

static inline unsigned llvm_metadata_kind(LLVMContextRef context, const char *name)
{
    return LLVMGetMDKindIDInContext(context, name, (unsigned)strlen(name));
}

static inline unsigned llvm_attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

static inline LLVMAttributeRef llvm_attribute(LLVMContextRef context, const char *name, uint64_t value)
{
    return LLVMCreateEnumAttribute(context, llvm_attribute_kind(name), value);
}

static inline void llvm_add_attribute(LLVMValueRef function, const char *name, uint64_t value)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, llvm_attribute(context, name, value));
}

/* v void, b i1, i i32, l i64, f float, d double, p ptr. */
static inline LLVMTypeRef llvm_type(LLVMContextRef context, char letter)
{
    switch (letter) {
    case 'v': return LLVMVoidTypeInContext(context);
    case 'b': return LLVMInt1TypeInContext(context);
    case 'i': return LLVMInt32TypeInContext(context);
    case 'l': return LLVMInt64TypeInContext(context);
    case 'f': return LLVMFloatTypeInContext(context);
    case 'd': return LLVMDoubleTypeInContext(context);
    default: return LLVMPointerTypeInContext(context, 0);
    }
}

/* Adds a function. The signature has the letter of its result, and then those of its parameters. */
static inline LLVMValueRef llvm_declare(LLVMModuleRef module, const char *name, const char *signature)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMTypeRef parameters[16];
    unsigned count = 0;
    for (const char *letter = signature + 1; *letter; letter++) {
        assert(count < sizeof parameters / sizeof *parameters);
        parameters[count++] = llvm_type(context, *letter);
    }
    return LLVMAddFunction(module, name, LLVMFunctionType(llvm_type(context, *signature), parameters, count, false));
}
