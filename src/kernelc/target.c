#include "kernelc/kernelc.h"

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
#if defined(__x86_64__)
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
#else
    {" neon generic ", "generic", "", {.lanes = 4, .registers = 32}},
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

bool target_create(const char *name, Target *target, Error *error)
{
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    const char *triple = LLVMGetDefaultTargetTriple(), *features = LLVMGetHostCPUFeatures(),
               *cpu = LLVMGetHostCPUName();
    const Kind *kind = kinds;
    while (!strstr(features, kind->needs))
        kind++;
    if (name && *name && strcmp(name, "native") != 0) {
        kind = find_kind(name, kind, error);
        if (!kind)
            return false;
        cpu = kind->cpu;
        features = "";
    }

    LLVMTargetRef backend;
    char *message;
    if (LLVMGetTargetFromTriple(triple, &backend, &message))
        return error_set(error, ERROR_SYSTEM, "LLVM has no back end for %s: %s", triple, message);
    *target = kind->target;
    target->machine = LLVMCreateTargetMachine(backend, triple, cpu, features, LLVMCodeGenLevelDefault, LLVMRelocPIC,
                                              LLVMCodeModelSmall);
    return true;
}

LLVMModuleRef target_new_module(const Target *target, const char *name)
{
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext(name, LLVMContextCreate());
    LLVMSetTarget(module, LLVMGetTargetMachineTriple(target->machine));
    LLVMSetModuleDataLayout(module, LLVMCreateTargetDataLayout(target->machine));
    return module;
}
