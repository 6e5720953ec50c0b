/* <<<...>>> in device code.
 *
 * clang asks the device runtime for a buffer, fills it, and only then names the kernel and the grid. On a GPU that pair
 * of calls refuses cudaStreamTailLaunch and cudaStreamFireAndForget. The pair that nvcc uses, which names the kernel
 * first, takes them. So the arguments are gathered on the stack, and copied once the other buffer is there. */
#include "cc/bind/bind.h"

enum { KERNEL, BUFFER, GRID, BLOCK, SHARED_BYTES, STREAM, LAUNCH_ARGUMENTS, SIZE = LAUNCH_ARGUMENTS };
enum { BUFFER_ALIGNMENT = 16 };

/* With a `launch`, the second and third arguments are dim3s, which are passed as it passes its own. */
static LLVMValueRef call_with_shape(Binder *binder, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                                    unsigned count, LLVMValueRef launch)
{
    LLVMTypeRef types[LAUNCH_ARGUMENTS];
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
    LLVMValueRef callee = declare(binder, name, type);
    LLVMValueRef call = LLVMBuildCall2(binder->builder, type, callee, arguments, count, "");
    for (unsigned i = 0; launch && i < 2; i++) {
        unsigned attribute_count = LLVMGetCallSiteAttributeCount(launch, GRID + 1 + i);
        LLVMAttributeRef *attributes = NEW_ARRAY(binder->arena, LLVMAttributeRef, attribute_count);
        LLVMGetCallSiteAttributes(launch, GRID + 1 + i, attributes);
        for (unsigned j = 0; j < attribute_count; j++) {
            LLVMAddAttributeAtIndex(callee, 2 + i, attributes[j]);
            LLVMAddCallSiteAttribute(call, 2 + i, attributes[j]);
        }
    }
    return call;
}

/* It takes what `launch` does, and then the size of the arguments. */
static LLVMValueRef define_launcher(Binder *binder, LLVMValueRef launch)
{
    LLVMBuilderRef builder = binder->builder;
    LLVMTypeRef types[] = {[SIZE] = LLVMInt64TypeInContext(binder->context)};
    LLVMGetParamTypes(LLVMGetCalledFunctionType(launch), types);
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(binder->context), types, COUNT_OF(types), false);
    LLVMValueRef launcher = LLVMAddFunction(binder->module, "__heddle_launch", type), given[COUNT_OF(types)];
    LLVMSetLinkage(launcher, LLVMInternalLinkage);
    LLVMAddAttributeAtIndex(launcher, LLVMAttributeFunctionIndex, llvm_attribute(binder->context, "alwaysinline", 0));
    LLVMGetParams(launcher, given);

    LLVMBasicBlockRef entry = LLVMAppendBasicBlockInContext(binder->context, launcher, "");
    LLVMBasicBlockRef granted = LLVMAppendBasicBlockInContext(binder->context, launcher, "");
    LLVMBasicBlockRef end = LLVMAppendBasicBlockInContext(binder->context, launcher, "");
    LLVMPositionBuilderAtEnd(builder, entry);
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMValueRef shape[] = {given[KERNEL], given[GRID], given[BLOCK], given[SHARED_BYTES]};
    LLVMValueRef buffer =
        call_with_shape(binder, "__cudaCDP2GetParameterBufferV2", binder->pointer, shape, COUNT_OF(shape), launch);
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, buffer, ""), end, granted);

    LLVMPositionBuilderAtEnd(builder, granted);
    LLVMBuildMemCpy(builder, buffer, sizeof(uint64_t), given[BUFFER], BUFFER_ALIGNMENT, given[SIZE]);
    call_with_shape(binder, "__cudaCDP2LaunchDeviceV2", LLVMTypeOf(launch), (LLVMValueRef[]){buffer, given[STREAM]}, 2,
                    NULL);
    LLVMBuildBr(builder, end);

    LLVMPositionBuilderAtEnd(builder, end);
    LLVMBuildRetVoid(builder);
    return launcher;
}

static bool calls(LLVMValueRef value, const char *name)
{
    return LLVMIsACallInst(value) && strcmp(name_of(LLVMGetCalledValue(value)), name) == 0;
}

/* Nothing is optimised yet, so a buffer that the source asked for itself would come out of a variable. */
static bool is_from_chevrons(LLVMValueRef launch)
{
    if (!calls(launch, "__cudaCDP2LaunchDevice") || LLVMGetFirstUse(launch))
        return false;
    LLVMValueRef request = LLVMGetOperand(launch, BUFFER);
    return calls(request, "__cudaCDP2GetParameterBuffer") && LLVMIsAConstantInt(LLVMGetOperand(request, 1));
}

static void rewrite_launch(Binder *binder, LLVMValueRef launch, LLVMValueRef launcher)
{
    LLVMValueRef request = LLVMGetOperand(launch, BUFFER), arguments[] = {[SIZE] = LLVMGetOperand(request, 1)};
    LLVMValueRef caller = LLVMGetBasicBlockParent(LLVMGetInstructionParent(launch));
    LLVMPositionBuilderBefore(binder->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(caller)));
    LLVMTypeRef bytes =
        LLVMArrayType2(LLVMInt8TypeInContext(binder->context), LLVMConstIntGetZExtValue(arguments[SIZE]));
    LLVMValueRef gathered = LLVMBuildAlloca(binder->builder, bytes, "");
    LLVMSetAlignment(gathered, 64); /* As clang's stores assume. */
    LLVMReplaceAllUsesWith(request, gathered);
    LLVMInstructionEraseFromParent(request);

    for (unsigned i = 0; i < LAUNCH_ARGUMENTS; i++)
        arguments[i] = LLVMGetOperand(launch, i);
    LLVMPositionBuilderBefore(binder->builder, launch);
    LLVMBuildCall2(binder->builder, LLVMGlobalGetValueType(launcher), launcher, arguments, COUNT_OF(arguments), "");
    LLVMInstructionEraseFromParent(launch);
}

void bind_launches(Binder *binder)
{
    LLVMValueRef old = LLVMGetNamedFunction(binder->module, "__cudaCDP2LaunchDevice"), launcher = NULL;
    for (LLVMUseRef use = old ? LLVMGetFirstUse(old) : NULL, next; use; use = next) {
        next = LLVMGetNextUse(use);
        LLVMValueRef launch = LLVMGetUser(use);
        if (!is_from_chevrons(launch))
            continue;
        launcher = launcher ? launcher : define_launcher(binder, launch);
        rewrite_launch(binder, launch, launcher);
    }
}
