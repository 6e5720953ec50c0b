/* Clang assigns a struct with llvm.memcpy, which LLVM's back end moves 8 bytes at a time however it is aligned. That
 * doubles the requests and sectors of `out[i] = in[i]` for a float4, so such copies become vector loads and stores. */
#include "cc/bind/bind.h"

#include <llvm-c/DebugInfo.h>

enum { VECTOR_SIZE = 16, MOST_VECTORS = 8 };

/* At most VECTOR_SIZE. */
static unsigned alignment_of(LLVMValueRef call, unsigned argument)
{
    LLVMAttributeRef align = LLVMGetCallSiteEnumAttribute(call, argument + 1, llvm_attribute_kind("align"));
    return align ? (unsigned)MIN(LLVMGetEnumAttributeValue(align), VECTOR_SIZE) : 1;
}

/* The one scalar type that a type is made of, or NULL. */
static LLVMTypeRef scalar_of(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return scalar_of(LLVMGetElementType(type));
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return type;
    unsigned count = LLVMCountStructElementTypes(type);
    for (unsigned i = 1; i < count; i++)
        if (LLVMStructGetTypeAtIndex(type, i) != LLVMStructGetTypeAtIndex(type, 0))
            return NULL;
    return count ? scalar_of(LLVMStructGetTypeAtIndex(type, 0)) : NULL;
}

static LLVMValueRef variable_behind(LLVMValueRef pointer)
{
    while (LLVMIsAGetElementPtrInst(pointer) || LLVMIsAAddrSpaceCastInst(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    return LLVMIsAAllocaInst(pointer);
}

/* A variable is to end up in registers, so the vectors must be of what it holds. NULL if that is no one number. */
static LLVMTypeRef vector_for(Binder *binder, LLVMValueRef copy)
{
    LLVMValueRef variable = variable_behind(LLVMGetOperand(copy, 0)) ?: variable_behind(LLVMGetOperand(copy, 1));
    LLVMTypeRef word = LLVMInt32TypeInContext(binder->context);
    LLVMTypeRef scalar = variable ? scalar_of(LLVMGetAllocatedType(variable)) : word;
    if (scalar == word || scalar == LLVMFloatTypeInContext(binder->context))
        return LLVMVectorType(scalar, 4);
    if (scalar == LLVMInt64TypeInContext(binder->context) || scalar == LLVMDoubleTypeInContext(binder->context))
        return LLVMVectorType(scalar, 2);
    return NULL;
}

static LLVMValueRef vector_at(Binder *binder, LLVMTypeRef vector, LLVMValueRef pointer, unsigned index)
{
    LLVMValueRef number = LLVMConstInt(LLVMInt64TypeInContext(binder->context), index, false);
    return LLVMBuildInBoundsGEP2(binder->builder, vector, pointer, &number, 1, "");
}

static void rewrite(Binder *binder, LLVMValueRef copy)
{
    LLVMValueRef size = LLVMIsAConstantInt(LLVMGetOperand(copy, 2)), values[MOST_VECTORS];
    uint64_t bytes = size ? LLVMConstIntGetZExtValue(size) : 0, count = bytes / VECTOR_SIZE;
    bool is_plain = count && count <= MOST_VECTORS && bytes % VECTOR_SIZE == 0 && LLVMIsNull(LLVMGetOperand(copy, 3));
    unsigned to = alignment_of(copy, 0), from = alignment_of(copy, 1);
    LLVMTypeRef vector = is_plain && MAX(to, from) == VECTOR_SIZE ? vector_for(binder, copy) : NULL;
    if (!vector)
        return;
    LLVMPositionBuilderBefore(binder->builder, copy);
    LLVMSetCurrentDebugLocation2(binder->builder, LLVMInstructionGetDebugLoc(copy));
    for (unsigned i = 0; i < count; i++) {
        values[i] = LLVMBuildLoad2(binder->builder, vector, vector_at(binder, vector, LLVMGetOperand(copy, 1), i), "");
        LLVMSetAlignment(values[i], from);
    }
    for (unsigned i = 0; i < count; i++)
        LLVMSetAlignment(
            LLVMBuildStore(binder->builder, values[i], vector_at(binder, vector, LLVMGetOperand(copy, 0), i)), to);
    LLVMInstructionEraseFromParent(copy);
}

void bind_copies(Binder *binder)
{
    for_each_function (function, binder->module) {
        if (strncmp(name_of(function), "llvm.memcpy.p", strlen("llvm.memcpy.p")) != 0)
            continue;
        for (LLVMUseRef use = LLVMGetFirstUse(function), next; use; use = next) {
            next = LLVMGetNextUse(use);
            rewrite(binder, LLVMGetUser(use));
        }
    }
    LLVMSetCurrentDebugLocation2(binder->builder, NULL);
}
