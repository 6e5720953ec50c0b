/* __managed__ variables in host code.
 *
 * clang takes such a variable for a __device__ one, and gives the host a shadow whose address only names it. Here each
 * use of the shadow becomes a call of NAME.managed(), which has the runtime load the module if it has not yet, and
 * returns the variable's true address. That function is as visible as the variable, so other objects can call it. */
#include "base/map.h"
#include "cc/bind/bind.h"

#include <string.h>

enum { REGISTER_VAR_ARGUMENTS = 8 };

typedef struct {
    Binder *binder;
    Map accessors;             /* From each shadow. */
    Map tainted;               /* The constants that hold a shadow's address. */
    ARRAY(LLVMValueRef) users; /* The instructions and variables that use those. */
} Rewriter;

static LLVMValueRef add_pointer(Binder *binder, const char *name)
{
    LLVMValueRef variable = LLVMAddGlobal(binder->module, binder->pointer, name);
    LLVMSetLinkage(variable, LLVMInternalLinkage);
    LLVMSetInitializer(variable, LLVMConstNull(binder->pointer));
    return variable;
}

/* The call of __cudaRegisterVar for a shadow, if this module defines it. */
static LLVMValueRef find_registration(Binder *binder, LLVMValueRef shadow)
{
    LLVMValueRef register_var = LLVMGetNamedFunction(binder->module, "__cudaRegisterVar");
    for (LLVMUseRef use = LLVMGetFirstUse(shadow); use; use = LLVMGetNextUse(use))
        if (LLVMIsACallInst(LLVMGetUser(use)) && LLVMGetCalledValue(LLVMGetUser(use)) == register_var)
            return LLVMGetUser(use);
    return NULL;
}

/* __cudaRegisterManagedVar takes the same arguments, but for the pointer in place of the shadow. */
static void register_as_managed(Binder *binder, LLVMValueRef call, LLVMValueRef address, LLVMValueRef handle)
{
    LLVMValueRef arguments[REGISTER_VAR_ARGUMENTS];
    for (unsigned i = 0; i < COUNT_OF(arguments); i++)
        arguments[i] = LLVMGetOperand(call, i);
    arguments[1] = address;
    LLVMTypeRef type = LLVMGetCalledFunctionType(call);
    LLVMPositionBuilderBefore(binder->builder, call);
    LLVMBuildStore(binder->builder, arguments[0], handle);
    LLVMBuildCall2(binder->builder, type, declare(binder, "__cudaRegisterManagedVar", type), arguments,
                   COUNT_OF(arguments), "");
    LLVMInstructionEraseFromParent(call);
}

static void define_accessor(Binder *binder, LLVMValueRef accessor, LLVMValueRef address, LLVMValueRef handle)
{
    LLVMBuilderRef builder = binder->builder;
    LLVMBasicBlockRef entry = LLVMAppendBasicBlockInContext(binder->context, accessor, "");
    LLVMBasicBlockRef load = LLVMAppendBasicBlockInContext(binder->context, accessor, "");
    LLVMBasicBlockRef ready = LLVMAppendBasicBlockInContext(binder->context, accessor, "");
    LLVMPositionBuilderAtEnd(builder, entry);
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, LLVMBuildLoad2(builder, binder->pointer, address, ""), ""), load,
                    ready);

    LLVMPositionBuilderAtEnd(builder, load);
    LLVMTypeRef type = LLVMFunctionType(LLVMInt8TypeInContext(binder->context), &binder->pointer, 1, false);
    LLVMValueRef module = LLVMBuildLoad2(builder, binder->pointer, handle, "");
    LLVMBuildCall2(builder, type, declare(binder, "__cudaInitModule", type), &module, 1, "");
    LLVMBuildBr(builder, ready);

    LLVMPositionBuilderAtEnd(builder, ready);
    LLVMBuildRet(builder, LLVMBuildLoad2(builder, binder->pointer, address, ""));
}

static LLVMValueRef add_accessor(Binder *binder, LLVMValueRef shadow)
{
    const char *name = arena_format(binder->arena, "%s.managed", name_of(shadow));
    LLVMValueRef accessor = LLVMAddFunction(binder->module, name, LLVMFunctionType(binder->pointer, NULL, 0, false));
    LLVMValueRef registration = find_registration(binder, shadow);
    if (registration) {
        LLVMValueRef address = add_pointer(binder, "managed.address"), handle = add_pointer(binder, "managed.module");
        register_as_managed(binder, registration, address, handle);
        define_accessor(binder, accessor, address, handle);
        LLVMSetLinkage(accessor, LLVMGetLinkage(shadow));
        LLVMSetVisibility(accessor, LLVMGetVisibility(shadow));
    }
    return accessor;
}

static void taint(Rewriter *rewriter, LLVMValueRef constant)
{
    Arena *arena = rewriter->binder->arena;
    if (map_get(&rewriter->tainted, constant))
        return;
    map_put(arena, &rewriter->tainted, constant, constant);
    for (LLVMUseRef use = LLVMGetFirstUse(constant); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user) || LLVMIsAGlobalVariable(user))
            array_push(arena, &rewriter->users, user);
        else if (!LLVMIsAGlobalValue(user))
            taint(rewriter, user);
    }
}

/* Computes a constant with instructions, from the true addresses. */
static LLVMValueRef compute(Rewriter *rewriter, LLVMValueRef constant)
{
    LLVMBuilderRef builder = rewriter->binder->builder;
    if (!map_get(&rewriter->tainted, constant))
        return constant;
    LLVMValueRef accessor = map_get(&rewriter->accessors, constant);
    if (accessor)
        return LLVMBuildCall2(builder, LLVMGlobalGetValueType(accessor), accessor, NULL, 0, "");

    unsigned count = (unsigned)LLVMGetNumOperands(constant);
    LLVMValueRef *operands = NEW_ARRAY(rewriter->binder->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        operands[i] = compute(rewriter, LLVMGetOperand(constant, i));
    if (!LLVMIsAConstantExpr(constant)) {
        LLVMValueRef aggregate = LLVMGetPoison(LLVMTypeOf(constant));
        for (unsigned i = 0; i < count; i++)
            aggregate = LLVMBuildInsertValue(builder, aggregate, operands[i], i, "");
        return aggregate;
    }
    LLVMOpcode opcode = LLVMGetConstOpcode(constant);
    if (opcode == LLVMGetElementPtr)
        return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(constant), operands[0], operands + 1, count - 1, "");
    return count == 1 ? LLVMBuildCast(builder, opcode, operands[0], LLVMTypeOf(constant), "")
                      : LLVMBuildBinOp(builder, opcode, operands[0], operands[1], "");
}

static void rewrite_instruction(Rewriter *rewriter, LLVMValueRef instruction)
{
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
        bool is_phi = LLVMIsAPHINode(instruction);
        LLVMValueRef place = is_phi ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(instruction, i)) : instruction;
        LLVMPositionBuilderBefore(rewriter->binder->builder, place);
        LLVMSetOperand(instruction, i, compute(rewriter, LLVMGetOperand(instruction, i)));
    }
}

/* A variable whose initial value holds a managed address gets that value when the program starts. */
static void rewrite_variable(Rewriter *rewriter, LLVMValueRef variable, LLVMValueRef *initializer)
{
    Binder *binder = rewriter->binder;
    LLVMValueRef value = LLVMGetInitializer(variable);
    const char *name = name_of(variable);
    if (!strncmp(name, "llvm.", strlen("llvm.")) || !map_get(&rewriter->tainted, value))
        return;
    LLVMSetInitializer(variable, LLVMConstNull(LLVMTypeOf(value)));
    if (!strcmp(name, "__clang_gpu_used_external"))
        return;
    if (!*initializer) {
        LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(binder->context), NULL, 0, false);
        *initializer = LLVMAddFunction(binder->module, "managed.initialize", type);
        LLVMSetLinkage(*initializer, LLVMInternalLinkage);
        LLVMPositionBuilderAtEnd(binder->builder, LLVMAppendBasicBlockInContext(binder->context, *initializer, ""));
        LLVMSetCurrentDebugLocation2(binder->builder, NULL);
        LLVMBuildRetVoid(binder->builder);
    }
    LLVMPositionBuilderBefore(binder->builder, LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(*initializer)));
    LLVMBuildStore(binder->builder, compute(rewriter, value), variable);
    LLVMSetGlobalConstant(variable, false);
}

LLVMValueRef bind_managed(Binder *binder)
{
    Rewriter rewriter = {.binder = binder};
    for_each_global (global, binder->module) {
        if (!is_in_section(global, MANAGED_SECTION))
            continue;
        map_put(binder->arena, &rewriter.accessors, global, add_accessor(binder, global));
        taint(&rewriter, global);
        LLVMSetSection(global, "");
    }
    LLVMValueRef initializer = NULL;
    for_each (user, &rewriter.users) {
        if (LLVMIsAInstruction(*user))
            rewrite_instruction(&rewriter, *user);
        else
            rewrite_variable(&rewriter, *user, &initializer);
    }
    return initializer;
}
