/* The markers of abi/markers.h as functions of a module. */
#pragma once
#include "abi/markers.h"
#include "base/llvm.h"

typedef struct {
    const char *name, *signature;
    MarkerClass class;
} MarkerInfo;

/* For MARKERS, in the initialiser of an array. */
#define MARKER_INFO(id, name, class, signature) [MARKER_##id] = {MARKER_PREFIX name, signature, MARKER_##class},

static inline LLVMValueRef marker_function(LLVMModuleRef module, const MarkerInfo *markers, int marker)
{
    enum { NO_MEMORY = 0, INACCESSIBLE_MEMORY = 3 << 2 };
    const MarkerInfo *info = &markers[marker];
    LLVMValueRef function = LLVMGetNamedFunction(module, info->name);
    if (function)
        return function;

    function = llvm_declare(module, info->name, info->signature);
    llvm_add_attribute(function, "nounwind", 0);
    if (info->class == MARKER_PURE) {
        llvm_add_attribute(function, "memory", NO_MEMORY);
        llvm_add_attribute(function, "speculatable", 0);
        llvm_add_attribute(function, "willreturn", 0);
    } else if (marker == MARKER_FAULT) {
        llvm_add_attribute(function, "noreturn", 0);
        llvm_add_attribute(function, "cold", 0);
    } else {
        llvm_add_attribute(function, "convergent", 0);
    }
    if (info->class == MARKER_COUNTS)
        llvm_add_attribute(function, "memory", INACCESSIBLE_MEMORY);
    return function;
}
