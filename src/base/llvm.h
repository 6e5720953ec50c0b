/* Look-ups by name that LLVM's C API makes long. Only the parts that link LLVM include this. */
#pragma once
#include <llvm-c/Core.h>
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
