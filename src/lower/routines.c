/* The C functions of routines/, which the build turns into bitcode. Only those that a kernel uses are ever read. */
#include "lower/emit.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <string.h>

__asm__(".pushsection .rodata\n"
        ".balign 16\n"
        "routines_start: .incbin \"" ROUTINES_BITCODE "\"\n"
        "routines_end:\n"
        ".popsection");

extern const char routines_start[] __attribute__((visibility("hidden")));
extern const char routines_end[] __attribute__((visibility("hidden")));

static void open_routines(Lowering *l)
{
    size_t size = (uintptr_t)routines_end - (uintptr_t)routines_start;
    LLVMMemoryBufferRef bitcode = LLVMCreateMemoryBufferWithMemoryRange(routines_start, size, "routines", false);
    if (LLVMGetBitcodeModuleInContext2(l->context, bitcode, &l->routines))
        fail(l, ERROR_SYSTEM, "LLVM cannot read Heddle's own bitcode");
    LLVMSetTarget(l->routines, LLVMGetTarget(l->module));
    LLVMSetDataLayout(l->routines, LLVMGetDataLayoutStr(l->module));
}

Value routine_named(Lowering *l, const char *name)
{
    Value declared = LLVMGetNamedFunction(l->module, name);
    if (declared)
        return declared;
    if (!l->routines)
        open_routines(l);
    Value routine = LLVMGetNamedFunction(l->routines, name);
    assert(routine);
    return LLVMAddFunction(l->module, name, LLVMGlobalGetValueType(routine));
}

Value call_routine(Lowering *l, const char *name, Value args[], unsigned count)
{
    Value routine = routine_named(l, name);
    assert(LLVMCountParams(routine) == count);
    for (unsigned i = 0; i < count; i++)
        args[i] = ir_resize(l, args[i], LLVMTypeOf(LLVMGetParam(routine, i)), false);
    return ir_call(l, routine, args, count);
}

/* Makes a linked routine fit for any CPU, and private. */
static void adopt(Value routine)
{
    static const char *const tuning[] = {"target-cpu", "target-features", "tune-cpu", "min-legal-vector-width",
                                         "frame-pointer"};
    for (size_t i = 0; i < COUNT_OF(tuning); i++)
        LLVMRemoveStringAttributeAtIndex(routine, LLVMAttributeFunctionIndex, tuning[i], strlen(tuning[i]));
    unsigned noinline = llvm_attribute_kind("noinline");
    if (!LLVMGetEnumAttributeAtIndex(routine, LLVMAttributeFunctionIndex, noinline))
        llvm_add_attribute(routine, "alwaysinline", 0);
    LLVMSetLinkage(routine, LLVMInternalLinkage);
}

void link_routines(Lowering *l)
{
    LLVMModuleRef routines = l->routines;
    if (!routines)
        return;
    /* The linker takes a linkonce function only if something needs it. */
    for (Value routine = LLVMGetFirstFunction(routines); routine; routine = LLVMGetNextFunction(routine))
        if (!LLVMIsDeclaration(routine) && LLVMGetLinkage(routine) == LLVMExternalLinkage)
            LLVMSetLinkage(routine, LLVMLinkOnceODRLinkage);

    l->routines = NULL;
    if (LLVMLinkModules2(l->module, routines))
        fail(l, ERROR_SYSTEM, "LLVM cannot link Heddle's own bitcode");

    Value entry = LLVMGetNamedFunction(l->module, THREAD_ENTRY);
    for (Value function = LLVMGetFirstFunction(l->module); function; function = LLVMGetNextFunction(function))
        if (function != entry && !LLVMIsDeclaration(function))
            adopt(function);
}
