#include "widen/passes.h"

struct Invariance {
    Map varying;
};

static bool varies_by_itself(Val inst)
{
    switch (ir_opcode(inst)) {
    case LLVMCall: {
        int marker = ir_marker(inst);
        return marker == MARKER_POSITION || marker == MARKER_TID || marker == MARKER_INDEX || marker == MARKER_FRAMES ||
               (!ir_is_pure(inst) && marker != MARKER_BARRIER);
    }
    case LLVMLoad: return ir_space(inst) == SPACE_FRAME || ir_space(inst) == SPACE_LOCAL;
    default: return ir_pointer(inst) || ir_opcode(inst) == LLVMAlloca;
    }
}

Invariance *guess_invariance(Unit *u, const Cfg *cfg)
{
    Invariance *invariance = NEW(&u->arena, Invariance);
    Vals work = {0};
    for_each (block, &cfg->blocks)
        for_each_inst (inst, (*block)->bb)
            if (varies_by_itself(inst))
                array_push(&u->arena, &work, inst);
    while (work.count) {
        Val value = work.items[--work.count];
        if (map_get(&invariance->varying, value))
            continue;
        map_put(&u->arena, &invariance->varying, value, value);
        for_each_use (use, value)
            if (ir_marker(LLVMGetUser(use)) != MARKER_BARRIER)
                array_push(&u->arena, &work, LLVMGetUser(use));
    }
    return invariance;
}

bool seems_invariant(const Invariance *invariance, Val value) { return !map_get(&invariance->varying, value); }

/* If `value` is the phi plus invariant steps, returns `counter` plus the same steps; `counter` may be NULL to ask. */
static Val follow_steps(Unit *u, const Invariance *invariance, Val phi, Val value, Val counter)
{
    if (value == phi)
        return counter ? counter : phi;
    LLVMOpcode op = ir_opcode(value);
    if (op != LLVMAdd && op != LLVMSub)
        return NULL;
    unsigned step = op == LLVMSub || seems_invariant(invariance, ir_operand(value, 1));
    if (!seems_invariant(invariance, ir_operand(value, step)))
        return NULL;
    Val before = follow_steps(u, invariance, phi, ir_operand(value, !step), counter);
    if (!before || !counter)
        return before;
    ir_before(u, value);
    return ir_binary(u, op, before, ir_operand(value, step));
}

static void split_induction(Unit *u, Invariance *invariance, Val phi, Bb preheader, Bb latch)
{
    Ty type = LLVMTypeOf(phi);
    Val start = ir_incoming(phi, preheader), next = ir_incoming(phi, latch);
    if (seems_invariant(invariance, start) || !follow_steps(u, invariance, phi, next, NULL))
        return;
    ir_before(u, phi);
    Val counter = LLVMBuildPhi(u->b, type, "");
    ir_add_incoming(counter, ir_int(type, 0), preheader);
    ir_add_incoming(counter, follow_steps(u, invariance, phi, next, counter), latch);
    ir_after(u, phi);
    Val sum = ir_binary(u, LLVMAdd, start, counter);
    map_put(&u->arena, &invariance->varying, sum, sum);
    LLVMReplaceAllUsesWith(phi, sum);
}

/* The one term of a sum that varies. */
static Val varying_term(const Invariance *invariance, Val value)
{
    while (ir_opcode(value) == LLVMAdd) {
        unsigned term = seems_invariant(invariance, ir_operand(value, 1));
        if (!seems_invariant(invariance, ir_operand(value, term)))
            break;
        value = ir_operand(value, !term);
    }
    return value;
}

static Val invariant_terms(Unit *u, const Invariance *invariance, Val sum, Val varying)
{
    if (sum == varying)
        return ir_int(LLVMTypeOf(sum), 0);
    unsigned term = seems_invariant(invariance, ir_operand(sum, 1));
    return ir_binary(u, LLVMAdd, invariant_terms(u, invariance, ir_operand(sum, !term), varying),
                     ir_operand(sum, term));
}

/* Compilers end a counted loop by comparing a pointer with its last value. The thread's own part is in both. */
static void cancel_varying_term(Unit *u, const Invariance *invariance, Val compare)
{
    Val varying = varying_term(invariance, ir_operand(compare, 0));
    if (LLVMGetICmpPredicate(compare) > LLVMIntNE || !ir_has_kind(LLVMTypeOf(varying), LLVMIntegerTypeKind) ||
        varying != varying_term(invariance, ir_operand(compare, 1)))
        return;
    ir_before(u, compare);
    for (unsigned i = 0; i < 2; i++)
        LLVMSetOperand(compare, i, invariant_terms(u, invariance, ir_operand(compare, i), varying));
}

void split_inductions(Unit *u, Val kernel)
{
    const Cfg *cfg = cfg_build(u, kernel);
    Invariance *invariance = guess_invariance(u, cfg);
    for_each (at, &cfg->loops) {
        const Loop *loop = *at;
        if (loop_preheader(loop) && loop->latches.count == 1)
            for_each_phi (phi, loop->header->bb)
                if (ir_has_kind(LLVMTypeOf(phi), LLVMIntegerTypeKind))
                    split_induction(u, invariance, phi, loop_preheader(loop)->bb, loop->latches.items[0]->bb);
    }
    for_each (block, &cfg->blocks)
        for_each_inst (inst, (*block)->bb)
            if (ir_opcode(inst) == LLVMICmp)
                cancel_varying_term(u, invariance, inst);
}
