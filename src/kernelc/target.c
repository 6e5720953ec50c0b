#include "kernelc/kernelc.h"

#include "base/target.h"
#include "base/text.h"

#include <llvm-c/Target.h>
#include <string.h>

typedef struct {
    const char *names; /* Those that HEDDLE_CPU may use, each between spaces. */
    const char *cpu;   /* LLVM's name for the least CPU of the kind. */
    const char *needs; /* A feature that tells the kind from those after it. */
    Target target;
} Kind;

static const Kind kinds[] = {
#if TARGET_IS_AARCH64
    {" neon generic cortex-a53 ", "generic", "", {.lanes = 4, .registers = 32}},
#else
    {" avx512 x86-64-v4 ",
     "x86-64-v4",
     "+avx512bw",
     {.lanes = 16, .registers = 32, .masked_bytes = 1, .gathers = true, .avx2 = true, .avx512 = true}},
    {" avx2 x86-64-v3 haswell ",
     "x86-64-v3",
     "+avx2",
     {.lanes = 8, .registers = 16, .masked_bytes = 4, .gathers = true, .avx2 = true}},
    {" sse4 x86-64-v2 ", "x86-64-v2", "+sse4.2", {.lanes = 4, .registers = 16}},
    {" sse2 x86-64 ", "x86-64", "", {.lanes = 4, .registers = 16}},
#endif
};

static const Kind *find_kind(const char *name, const Kind *best, Error *error)
{
    Text wanted = {0}, known = {0};
    text_format(&wanted, " %s ", name);
    const Kind *found = NULL;
    for (const Kind *kind = best; kind < kinds + COUNT_OF(kinds); kind++) {
        if (strstr(kind->names, text_string(&wanted)))
            found = kind;
        text_append(&known, kind->names, strlen(kind->names) - 1);
    }
    if (!found)
        error_set(error, ERROR_SYSTEM, "HEDDLE_CPU=%s is not a target that this CPU runs; it runs native%s", name,
                  text_string(&known));
    text_free(&wanted);
    text_free(&known);
    return found;
}

typedef struct {
    const char *triple, *cpu, *features;
} Machine;

/* Loads the back end for the machine that runs the kernels. */
static Machine open_machine(void)
{
#ifdef HEDDLE_CROSS
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64Target();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64AsmPrinter();
    return (Machine){LLVMNormalizeTargetTriple(HEDDLE_CROSS), "cortex-a76", ""};
#else
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    return (Machine){LLVMGetDefaultTargetTriple(), LLVMGetHostCPUName(), LLVMGetHostCPUFeatures()};
#endif
}

bool target_create(const char *name, Target *target, Error *error)
{
    Machine machine = open_machine();
    const Kind *kind = kinds;
    while (!strstr(machine.features, kind->needs))
        kind++;
    if (name && *name && strcmp(name, "native") != 0) {
        kind = find_kind(name, kind, error);
        if (!kind)
            return false;
        machine.cpu = kind->cpu;
        machine.features = "";
    }

    LLVMTargetRef backend;
    char *message;
    if (LLVMGetTargetFromTriple(machine.triple, &backend, &message))
        return error_set(error, ERROR_SYSTEM, "LLVM has no back end for %s: %s", machine.triple, message);
    *target = kind->target;
    target->machine = LLVMCreateTargetMachine(backend, machine.triple, machine.cpu, machine.features,
                                              LLVMCodeGenLevelDefault, LLVMRelocPIC, LLVMCodeModelSmall);
    return true;
}

void target_hasten(Target *target)
{
    LLVMTargetMachineRef old = target->machine;
    target->machine = LLVMCreateTargetMachine(LLVMGetTargetMachineTarget(old), LLVMGetTargetMachineTriple(old),
                                              LLVMGetTargetMachineCPU(old), LLVMGetTargetMachineFeatureString(old),
                                              LLVMCodeGenLevelNone, LLVMRelocPIC, LLVMCodeModelSmall);
}

LLVMModuleRef target_new_module(const Target *target, const char *name)
{
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext(name, LLVMContextCreate());
    LLVMSetTarget(module, LLVMGetTargetMachineTriple(target->machine));
    LLVMSetModuleDataLayout(module, LLVMCreateTargetDataLayout(target->machine));
    return module;
}
