#include "lower/function.h"
#include "lower/sites.h"

static void begin(Lowering *l)
{
    LLVMContextRef context = LLVMGetModuleContext(l->module);
    l->context = context;
    l->builder = LLVMCreateBuilderInContext(context);
    l->slot_builder = LLVMCreateBuilderInContext(context);
    l->i1 = int_type(l, 1);
    l->i8 = int_type(l, 8);
    l->i16 = int_type(l, 16);
    l->i32 = int_type(l, 32);
    l->i64 = int_type(l, 64);
    l->f16 = LLVMHalfTypeInContext(context);
    l->f32 = LLVMFloatTypeInContext(context);
    l->f64 = LLVMDoubleTypeInContext(context);
    l->ptr = LLVMPointerTypeInContext(context, SPACE_HOST);
    l->none = LLVMVoidTypeInContext(context);
    l->arena.on_full = &l->on_error;
}

static void end(Lowering *l)
{
    debug_finish(l);
    if (l->routines)
        LLVMDisposeModule(l->routines);
    LLVMDisposeBuilder(l->builder);
    LLVMDisposeBuilder(l->slot_builder);
    arena_free(&l->arena);
}

static bool try_lowering(Lowering *l, const PtxFunction *kernel, KernelNeeds *needs)
{
    error_set(l->error, ERROR_MEMORY, "out of memory"); /* The arena jumps without a word. */
    if (setjmp(l->on_error))
        return false;

    plan_kernel(l, kernel);
    if (l->instrumenter && l->instrumenter->begin)
        l->instrumenter->begin(l);
    begin_output(l, l->plan->kernel, THREAD_ENTRY, "vp");
    Activation *activation = activation_new(l, l->plan->kernel);
    activation->frame = const32(l, 0);
    lower_function(l, activation);
    LLVMBuildRetVoid(l->builder);
    link_routines(l);
    if (l->instrumenter && l->instrumenter->finish)
        l->instrumenter->finish(l);
    if (l->instrumenter)
        sites_finish(l);
    *needs = l->plan->needs;
    return true;
}

bool lower_kernel(const PtxModule *ptx, const char *name, LLVMModuleRef module, LowerOptions options,
                  KernelNeeds *needs, Error *error)
{
    const PtxSymbol *kernel = ptx_find(ptx, name);
    if (!kernel || kernel->kind != SYMBOL_KERNEL || !kernel->is_defined)
        return error_set(error, ERROR_NOT_FOUND, "there is no kernel named %s", name);

    Error reason;
    Lowering l = {.ptx = ptx,
                  .host_rounds = options.host_rounds,
                  .instrumenter = instrumenter_for(options.instrument),
                  .module = module,
                  .error = &reason};
    begin(&l);
    bool done = try_lowering(&l, kernel->function, needs);
    end(&l);
    return done || error_set(error, reason.kind, "%s", reason.message);
}
