/* Line tables, from .loc, with the calls that we inline. A kernel that has no .loc gets none. */
#include "lower/function.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

struct DebugInfo {
    LLVMDIBuilderRef builder;
    LLVMMetadataRef type, triple;
};

static LLVMMetadataRef file_named(Lowering *l, const char *path)
{
    return LLVMDIBuilderCreateFile(l->debug->builder, path, strlen(path), "", 0);
}

static void add_module_flag(Lowering *l, const char *name, uint32_t value)
{
    LLVMAddModuleFlag(l->module, LLVMModuleFlagBehaviorWarning, name, strlen(name),
                      LLVMValueAsMetadata(const32(l, value)));
}

static void begin_module(Lowering *l, const char *path)
{
    static const char producer[] = "Heddle";
    l->debug = NEW(&l->arena, DebugInfo);
    l->debug->builder = LLVMCreateDIBuilder(l->module);
    LLVMMetadataRef file = file_named(l, path);
    LLVMDIBuilderCreateCompileUnit(l->debug->builder, LLVMDWARFSourceLanguageC_plus_plus, file, producer,
                                   strlen(producer), true, "", 0, 0, "", 0, LLVMDWARFEmissionFull, 0, false, false, "",
                                   0, "", 0);
    l->debug->type = LLVMDIBuilderCreateSubroutineType(l->debug->builder, file, NULL, 0, LLVMDIFlagZero);
    add_module_flag(l, "Debug Info Version", LLVMDebugMetadataVersion());
    add_module_flag(l, "Dwarf Version", 4);
}

/* Makes a function's own scope the current one, unless it has no source lines. */
static void enter_scope(Lowering *l, FunctionPlan *plan, LLVMMetadataRef inlined_at)
{
    const PtxFunction *function = plan->function;
    const PtxLocation *first = NULL;
    for (uint32_t i = 0; i < function->body.count && !first; i++)
        first = function->body.items[i].location;
    if (!first)
        return;

    if (!l->debug)
        begin_module(l, first->file);
    const char *name = function->symbol->name;
    LLVMMetadataRef file = file_named(l, first->file);
    if (!plan->scope)
        plan->scope =
            LLVMDIBuilderCreateFunction(l->debug->builder, file, name, strlen(name), name, strlen(name), file,
                                        first->line, l->debug->type, true, true, first->line, LLVMDIFlagZero, true);
    l->output.scope = plan->scope;
    l->output.inlined_at = inlined_at;
    debug_locate(l, first);
}

void debug_begin_function(Lowering *l, FunctionPlan *plan)
{
    LLVMSetCurrentDebugLocation2(l->builder, NULL);
    enter_scope(l, plan, NULL);
    if (l->output.scope)
        LLVMSetSubprogram(l->output.function, l->output.scope);
}

void debug_begin_inlining(Lowering *l, FunctionPlan *plan)
{
    if (l->output.scope && l->output.scope != plan->scope)
        enter_scope(l, plan, LLVMGetCurrentDebugLocation2(l->builder));
}

/* Code that has no location of its own keeps the last one, which for an inlined function is that of its call. */
void debug_locate(Lowering *l, const PtxLocation *location)
{
    if (!location || !l->output.scope)
        return;
    LLVMMetadataRef scope =
        LLVMDIBuilderCreateLexicalBlockFile(l->debug->builder, l->output.scope, file_named(l, location->file), 0);
    LLVMSetCurrentDebugLocation2(
        l->builder,
        LLVMDIBuilderCreateDebugLocation(l->context, location->line, location->column, scope, l->output.inlined_at));
}

static LLVMMetadataRef triple_type(Lowering *l)
{
    enum { DW_ATE_UNSIGNED = 7 };
    static const char word[] = "unsigned int", name[] = "dim3";
    LLVMDIBuilderRef builder = l->debug->builder;
    LLVMMetadataRef members[3],
        type = LLVMDIBuilderCreateBasicType(builder, word, strlen(word), 32, DW_ATE_UNSIGNED, LLVMDIFlagZero);
    for (size_t i = 0; i < 3; i++)
        members[i] =
            LLVMDIBuilderCreateMemberType(builder, NULL, &"xyz"[i], 1, NULL, 0, 32, 0, 32 * i, LLVMDIFlagZero, type);
    return LLVMDIBuilderCreateStructType(builder, NULL, name, strlen(name), NULL, 0, 96, 0, LLVMDIFlagZero, NULL,
                                         members, 3, 0, NULL, "", 0);
}

void debug_describe_triple(Lowering *l, const char *name, Value slot, uint64_t *expression, size_t length)
{
    if (!l->output.scope)
        return;
    LLVMDIBuilderRef builder = l->debug->builder;
    if (!l->debug->triple)
        l->debug->triple = triple_type(l);
    LLVMMetadataRef variable = LLVMDIBuilderCreateAutoVariable(builder, l->output.scope, name, strlen(name), NULL, 0,
                                                               l->debug->triple, false, LLVMDIFlagZero, 0);
    LLVMDIBuilderInsertDeclareRecordAtEnd(
        builder, slot, variable, LLVMDIBuilderCreateExpression(builder, expression, length),
        LLVMDIBuilderCreateDebugLocation(l->context, 0, 0, l->output.scope, l->output.inlined_at), block_current(l));
}

void debug_finish(Lowering *l)
{
    if (!l->debug)
        return;
    LLVMDIBuilderFinalize(l->debug->builder);
    LLVMDisposeDIBuilder(l->debug->builder);
}
