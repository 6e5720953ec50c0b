/* The pipeline. */
#include "widen/bind.h"
#include "widen/passes.h"
#include "widen/stepping.h"
#include "widen/vector.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Support.h>
#include <llvm/Config/llvm-config.h>
#include <stdio.h>

/* instcombine runs only after widening: it turns sums into `or` and `xor`, which hides the shapes of addresses. */
#define SIMPLIFY "instsimplify,early-cse,simplifycfg,adce"
#if LLVM_VERSION_MAJOR < 20 /* There the parameter is an option of the process. */
#define SCALARIZE "scalarizer"
#else
#define SCALARIZE "scalarizer<load-store>"
#endif
#define COMBINE "instcombine<no-verify-fixpoint>"
#define FINISH_THREAD "sroa,early-cse," COMBINE ",simplifycfg,loop-mssa(licm),adce"
#define FINISH_BLOCK                                                                                            \
    "sroa,early-cse,simplifycfg," COMBINE ",jump-threading,simplifycfg,loop-mssa(licm),loop(loop-unroll-full)," \
    "early-cse<memssa>," COMBINE ",simplifycfg,adce"

static Layout prepare(Unit *u, Val kernel, const BlockShape *shape)
{
    Layout layout = {.positions = MAX_BLOCK_THREADS};
    ir_run_passes(u, "always-inline,globaldce,function(sroa," SIMPLIFY ")", NULL, 0);
    if (shape) {
        layout = specialize_for_block(u, kernel, shape);
#if LLVM_VERSION_MAJOR < 20
        LLVMParseCommandLineOptions(2, (const char *[]){"", "-scalarize-load-store"}, NULL);
#endif
        ir_run_passes(u, SCALARIZE "," SIMPLIFY ",loop(loop-unroll-full),sroa," SIMPLIFY, VALS(kernel));
    }
    canonicalize(u, kernel);
    make_reducible(u, kernel);
    ir_run_passes(u, "lower-switch,loop-simplify", VALS(kernel));
    guard_broadcasts(u, kernel);
    add_implicit_waits(u, kernel);
    if (shape) {
        narrow_offsets(u, kernel);
        simplify_by_bits(u, kernel);
        ir_run_passes(u, "instsimplify,early-cse,adce,loop-simplify", VALS(kernel));
        split_inductions(u, kernel);
        add_prefetches(u, kernel);
    }
    for_each_function (function, u->module)
        if (!LLVMIsDeclaration(function))
            test_alignment(u, function, shape);
    place_local_memory(u, shape && layout.positions >= u->target->lanes);
    ir_run_passes(u, "instsimplify,early-cse,adce", VALS(kernel));
    return layout;
}

/* Left to itself, LLVM uses only half of an AVX-512 register, and lets a large frame jump over the stack's guard. */
static void set_target_attributes(Unit *u, Val function)
{
    const char *bits = arena_format(&u->arena, "%u", 32 * u->target->lanes);
    LLVMAddTargetDependentFunctionAttr(function, "prefer-vector-width", bits);
    LLVMAddTargetDependentFunctionAttr(function, "min-legal-vector-width", bits);
    LLVMAddTargetDependentFunctionAttr(function, "probe-stack", "inline-asm");
}

static void leave_unoptimized(Val function)
{
    ir_set_attribute(function, "noinline", true);
    ir_set_attribute(function, "optnone", true);
}

/* A thread form that only takes over after parking is compiled in haste, and without the kernel's line table, which
 * can belong to one function only. A kernel that keeps parking, or faults, gets a thread form of its own. */
static void finish_in_haste(Unit *u, Val run_thread)
{
    for_each_block (block, run_thread)
        for_each_inst (inst, block)
            LLVMInstructionSetDebugLoc(inst, NULL);
    ir_run_passes(u, "mem2reg,early-cse,adce", VALS(run_thread));
    leave_unoptimized(run_thread);
}

static void finish(Unit *u, Val kernel, Val run_block, Val run_thread)
{
    LLVMMetadataRef lines = LLVMGetSubprogram(kernel);
    LLVMDeleteFunction(kernel);
    if (lines)
        LLVMSetSubprogram(run_block ? run_block : run_thread, lines);

    Vals others = {0};
    for_each_function (function, u->module) {
        if (LLVMIsDeclaration(function))
            continue;
        set_target_attributes(u, function);
        if (function != run_block)
            bind_function(u, function, NULL);
        if (function != run_block && function != run_thread)
            array_push(&u->arena, &others, function);
    }
    if (others.count)
        ir_run_passes(u, "default<O3>", others.items, others.count);
    ir_run_passes(u, run_block ? FINISH_BLOCK : FINISH_THREAD, VALS(run_block ? run_block : run_thread));
    if (run_block)
        shield_back_end(u, run_block);
    if (run_block && !u->target->avx512)
        widen_masks(u, run_block);
    if (run_block && run_thread)
        finish_in_haste(u, run_thread);
}

static bool calls_out(Val kernel)
{
    for_each_block (block, kernel)
        for_each_inst (inst, block)
            if (ir_opcode(inst) == LLVMCall && ir_marker(inst) == MARKER_NONE && !ir_is_pure(inst))
                return true;
    return false;
}

void widen_kernel(Unit *u, const BlockShape *shape, KernelInfo *info, char note[WIDEN_NOTE_SIZE])
{
    Val kernel = LLVMGetNamedFunction(u->module, THREAD_ENTRY);
    Layout layout = prepare(u, kernel, shape);
    Cut *cut = cut_kernel(u, kernel, shape);
    VectorForm vector = {.note = "it serves every block shape"};
    if (shape)
        vector = vector_form(u, cut, &layout);
    Val run_thread = !vector.function || vector.can_park ? piece_for_thread(u, cut) : NULL;

    info->frame_size = cut->frame_size;
    info->row_pitch = layout.row_pitch;
    info->positions = shape ? layout.positions : 0;
    info->waits = cut->points.count > 1;
    info->reads_threads = run_thread || calls_out(kernel);
    if (vector.function)
        snprintf(note, WIDEN_NOTE_SIZE, "vector form, width %u%s: %s", vector.width,
                 vector.can_park ? ", can park" : "", vector.note);
    else
        snprintf(note, WIDEN_NOTE_SIZE, "thread form: %s", vector.note);

    finish(u, kernel, vector.function, run_thread);
}

void widen_for_stepping(Unit *u, const BlockShape *shape, KernelInfo *info, char note[WIDEN_NOTE_SIZE])
{
    (void)shape;
    Val kernel = LLVMGetNamedFunction(u->module, THREAD_ENTRY);
    prepare(u, kernel, NULL);
    Cut *cut = cut_find_points(u, kernel);
    stepping_form(u, cut);
    for_each_function (function, u->module)
        if (!LLVMIsDeclaration(function)) {
            bind_function(u, function, NULL);
            set_target_attributes(u, function);
            leave_unoptimized(function);
        }
    info->frame_size = cut->frame_size;
    info->waits = info->reads_threads = true;
    snprintf(note, WIDEN_NOTE_SIZE, "thread form: for the debugger");
}
