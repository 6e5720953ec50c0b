/* A broadcast is a load from one place in shared memory by all threads, just after a barrier. Programs often reuse the
 * place later without another barrier. That is a race, which a GPU hides, as its warps all leave a barrier at once; but
 * here the first warp would run up to its store before the second had loaded. So a barrier follows such loads. */
#include "widen/passes.h"

enum { REACH = 32 }; /* How many instructions after the barrier a broadcast may come. */

static bool is_block_barrier(Val inst)
{
    return ir_marker(inst) == MARKER_BARRIER && ir_is_constant(ir_operand(inst, 0), 0);
}

/* The last broadcast before the thread does anything but load and compute, or NULL. */
static Val last_broadcast(const Invariance *invariance, Val barrier)
{
    Val last = NULL, inst = LLVMGetNextInstruction(barrier);
    for (int i = 0; i < REACH && (ir_is_pure(inst) || ir_opcode(inst) == LLVMLoad); i++) {
        if (ir_opcode(inst) == LLVMLoad && ir_space(inst) == SPACE_SHARED && seems_invariant(invariance, inst))
            last = inst;
        inst = LLVMGetNextInstruction(inst);
    }
    return last;
}

static bool stores_before_next_barrier(Unit *u, Cfg *cfg, Val from)
{
    Vals starts = {0};
    array_push(&u->arena, &starts, from);
    cfg_start_walk(cfg);
    while (starts.count) {
        for (Val inst = starts.items[--starts.count]; inst && !is_block_barrier(inst);
             inst = LLVMGetNextInstruction(inst)) {
            if (ir_pointer(inst) && ir_opcode(inst) != LLVMLoad && ir_space(inst) == SPACE_SHARED)
                return true;
            if (LLVMIsATerminatorInst(inst))
                for_each (to, &cfg_block_of(cfg, inst)->successors)
                    if (cfg_visit(cfg, *to))
                        array_push(&u->arena, &starts, LLVMGetFirstInstruction((*to)->bb));
        }
    }
    return false;
}

void guard_broadcasts(Unit *u, Val kernel)
{
    Cfg *cfg = cfg_build(u, kernel);
    Vals barriers = {0};
    for_each (block, &cfg->blocks)
        for_each_inst (inst, (*block)->bb)
            if (is_block_barrier(inst))
                array_push(&u->arena, &barriers, inst);
    const Invariance *invariance = barriers.count ? guess_invariance(u, cfg) : NULL;
    for_each (barrier, &barriers) {
        Val broadcast = last_broadcast(invariance, *barrier);
        if (broadcast && stores_before_next_barrier(u, cfg, broadcast)) {
            ir_after(u, broadcast);
            ir_clone(u, *barrier);
        }
    }
}
