/* What NVVM takes from its options or for granted, and LLVM wants to find in the module. */
#include "base/llvm.h"
#include "base/text.h"
#include "cc/nvvm/compiler.h"

#include <ctype.h>
#include <string.h>

#define for_each_instruction(instruction, function)                                                               \
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) \
        for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;                              \
             instruction = LLVMGetNextInstruction(instruction))

void nvvm_allow_fusing(LLVMModuleRef module)
{
    for_each_function (function, module) {
        for_each_instruction (instruction, function) {
            LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
            if (opcode == LLVMFAdd || opcode == LLVMFSub || opcode == LLVMFMul)
                LLVMSetFastMathFlags(instruction, LLVMGetFastMathFlags(instruction) | LLVMFastMathAllowContract);
        }
    }
}

/* Any function or piece of assembly may hold a barrier. The optimiser finds out which do not. */
static void assume_convergent(const Compiler *compiler, LLVMValueRef function)
{
    LLVMAttributeRef convergent = llvm_attribute(compiler->context, "convergent", 0);
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, convergent);
    for_each_instruction (instruction, function) {
        LLVMValueRef assembly = LLVMIsACallInst(instruction) ? LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)) : NULL;
        if (assembly && LLVMGetInlineAsmHasSideEffects(assembly))
            LLVMAddCallSiteAttribute(instruction, LLVMAttributeFunctionIndex, convergent);
    }
}

static void remove_attribute(LLVMValueRef function, const char *name)
{
    LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, (unsigned)strlen(name));
}

static void follow_options(const Compiler *compiler, LLVMValueRef function)
{
    remove_attribute(function, "target-cpu");
    remove_attribute(function, "target-features");
    remove_attribute(function, "denormal-fp-math");
    if (compiler->options.flush_to_zero)
        LLVMAddTargetDependentFunctionAttr(function, "denormal-fp-math-f32", "preserve-sign,preserve-sign");
}

/* libdevice asks for this through __nvvm_reflect. */
static void announce_flushing(const Compiler *compiler)
{
    const char name[] = "nvvm-reflect-ftz";
    LLVMValueRef one = LLVMConstInt(LLVMInt32TypeInContext(compiler->context), 1, false);
    if (!LLVMGetModuleFlag(compiler->module, name, strlen(name)))
        LLVMAddModuleFlag(compiler->module, LLVMModuleFlagBehaviorOverride, name, strlen(name),
                          LLVMValueAsMetadata(one));
}

/* The back end does this only for internal names, and dies on the others. */
static void spell_for_ptx(LLVMValueRef value)
{
    if (!strncmp(name_of(value), "llvm.", strlen("llvm.")))
        return;
    Text name = {0};
    for (const char *at = name_of(value); *at; at++)
        if (isalnum((unsigned char)*at) || *at == '_' || *at == '$')
            text_append(&name, at, 1);
        else
            text_format(&name, "_$_");
    LLVMSetValueName2(value, text_string(&name), name.size);
    text_free(&name);
}

void nvvm_adapt(const Compiler *compiler)
{
    if (compiler->options.flush_to_zero)
        announce_flushing(compiler);
    for_each_global (global, compiler->module)
        spell_for_ptx(global);
    for_each_function (function, compiler->module) {
        if (LLVMGetIntrinsicID(function))
            continue;
        spell_for_ptx(function);
        assume_convergent(compiler, function);
        follow_options(compiler, function);
    }
}
