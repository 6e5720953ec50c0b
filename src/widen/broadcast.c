/* Programs often read shared memory just after a barrier, and overwrite it much later with no barrier between. That is
 * a race, which a GPU hides, as its warps all leave a barrier at once; but here the first warp would run up to its
 * store before the second had loaded. So a barrier follows such loads where it costs little: if they are broadcasts,
 * which leave nothing to save for each thread, or if a loop comes after them. */
#include "widen/passes.h"

enum { REACH = 32 }; /* How many instructions after the barrier such a load may come. */

static bool is_block_barrier(Val inst)
{
    return ir_marker(inst) == MARKER_BARRIER && ir_is_constant(ir_operand(inst, 0), 0);
}

static bool is_shared_load(Val inst) { return ir_opcode(inst) == LLVMLoad && ir_space(inst) == SPACE_SHARED; }
static bool only_looks(Val inst) { return ir_is_pure(inst) || (ir_opcode(inst) == LLVMLoad && !ir_is_ordered(inst)); }

/* What may follow a barrier before the next. */
typedef struct {
    bool stores, loops;
} Sequel;

static Sequel find_sequel(Unit *u, Cfg *cfg, Val barrier)
{
    Sequel sequel = {0};
    Vals starts = {0};
    array_push(&u->arena, &starts, LLVMGetNextInstruction(barrier));
    cfg_start_walk(cfg);
    while (starts.count) {
        Val inst = starts.items[--starts.count];
        const CfgBlock *block = cfg_block_of(cfg, inst);
        for (; inst && !is_block_barrier(inst); inst = LLVMGetNextInstruction(inst))
            sequel.stores |= ir_pointer(inst) && ir_opcode(inst) != LLVMLoad && ir_space(inst) == SPACE_SHARED;
        if (inst)
            continue;
        for_each (to, &block->successors) {
            bool goes_back = (*to)->order <= block->order;
            sequel.loops |= goes_back && !loop_contains((*to)->loop, cfg_block_of(cfg, barrier));
            if (cfg_visit(cfg, *to))
                array_push(&u->arena, &starts, LLVMGetFirstInstruction((*to)->bb));
        }
    }
    return sequel;
}

static bool cannot_fault(const Unit *u, Val load)
{
    enum { ALWAYS_MAPPED = 16 << 10 };
    int64_t address;
    return ir_constant(ir_address(u, load), &address) && address >= 0 && address < ALWAYS_MAPPED &&
           address % LLVMGetAlignment(load) == 0;
}

/* A compiler sinks a load into the branch that needs it. One from a constant address can come back. */
static void raise_loads(Unit *u, const Cfg *cfg, Val barrier, Val from, int reach)
{
    for (Val inst = from, next; reach-- > 0; inst = next) {
        next = LLVMGetNextInstruction(inst);
        if (!next) {
            for_each (to, &cfg_block_of(cfg, inst)->successors)
                if ((*to)->predecessors.count == 1)
                    raise_loads(u, cfg, barrier, LLVMGetFirstInstruction((*to)->bb), reach);
            return;
        }
        if (!only_looks(inst))
            return;
        if (is_shared_load(inst) && cannot_fault(u, inst) && ir_block_of(inst) != ir_block_of(barrier)) {
            ir_after(u, barrier);
            LLVMInstructionRemoveFromParent(inst);
            LLVMInsertIntoBuilder(u->b, inst);
        }
    }
}

/* The last load worth guarding before the thread does anything but load and compute, or NULL. */
static Val last_early_load(const Invariance *invariance, Val barrier, Sequel sequel)
{
    Val last = NULL, inst = LLVMGetNextInstruction(barrier);
    for (int i = 0; i < REACH && only_looks(inst); i++, inst = LLVMGetNextInstruction(inst))
        if (is_shared_load(inst) && (sequel.loops || seems_invariant(invariance, inst)))
            last = inst;
    return last;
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
        Sequel sequel = find_sequel(u, cfg, *barrier);
        if (!sequel.stores)
            continue;
        if (sequel.loops)
            raise_loads(u, cfg, *barrier, LLVMGetNextInstruction(*barrier), REACH);
        Val load = last_early_load(invariance, *barrier, sequel);
        if (load) {
            ir_after(u, load);
            ir_clone(u, *barrier);
        }
    }
}
