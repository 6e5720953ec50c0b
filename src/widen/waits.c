/* Finds where a thread may wait for another with no barrier to say so. A mistake here in one direction only costs
 * time, so a loop counts as polling unless there is a plain reason why it does not. */
#include "widen/passes.h"

enum { LIGHT_LOOP = 80 }; /* Instructions. */

static bool observes(Unit *u, Map *callees, Val inst);

static bool function_observes(Unit *u, Map *callees, Val function)
{
    if (map_get(callees, function))
        return false;
    map_put(&u->arena, callees, function, function);
    for_each_block (block, function)
        for_each_inst (inst, block)
            if (observes(u, callees, inst))
                return true;
    return false;
}

/* Whether the instruction's result can change while the thread does nothing. */
static bool observes(Unit *u, Map *callees, Val inst)
{
    if (!LLVMGetFirstUse(inst))
        return false;
    if (ir_pointer(inst))
        return ir_is_ordered(inst);
    if (ir_opcode(inst) != LLVMCall || !LLVMIsAFunction(LLVMGetCalledValue(inst)))
        return false;
    return ir_marker(inst) == MARKER_CLOCK || function_observes(u, callees, LLVMGetCalledValue(inst));
}

typedef struct {
    Unit *u;
    const Cfg *cfg;
    const Loop *loop;
} Search;

static bool is_invariant(const Search *s, Val value)
{
    if (!loop_defines(s->cfg, s->loop, value) || ir_is_fixed(value))
        return true;
    if (!ir_is_pure(value) || ir_opcode(value) == LLVMCall)
        return false;
    for (unsigned i = 0; i < ir_operand_count(value); i++)
        if (loop_defines(s->cfg, s->loop, ir_operand(value, i)) && !ir_is_fixed(ir_operand(value, i)))
            return false;
    return true;
}

/* Takes invariant terms and changes of width off a value. */
static Val moving_part(const Search *s, Val value)
{
    while (loop_defines(s->cfg, s->loop, value)) {
        LLVMOpcode op = ir_opcode(value);
        if (LLVMIsACastInst(value) || ((op == LLVMAdd || op == LLVMSub) && is_invariant(s, ir_operand(value, 1))))
            value = ir_operand(value, 0);
        else if (op == LLVMAdd && is_invariant(s, ir_operand(value, 0)))
            value = ir_operand(value, 1);
        else
            break;
    }
    return value;
}

static bool is_counter(const Search *s, Val value)
{
    Val phi = moving_part(s, value);
    return ir_opcode(phi) == LLVMPHI && ir_block_of(phi) == s->loop->header->bb &&
           moving_part(s, ir_incoming(phi, s->loop->latches.items[0]->bb)) == phi;
}

static bool compares_counter(const Search *s, Val condition)
{
    while (ir_opcode(condition) == LLVMXor && LLVMIsConstant(ir_operand(condition, 1)))
        condition = ir_operand(condition, 0);
    if (ir_opcode(condition) != LLVMICmp)
        return false;
    Val a = ir_operand(condition, 0), b = ir_operand(condition, 1);
    return (is_counter(s, a) && is_invariant(s, b)) || (is_counter(s, b) && is_invariant(s, a));
}

/* Whether only counters decide when the loop ends. */
static bool is_counted(const Search *s)
{
    for_each (block, &s->loop->blocks)
        for_each (to, &(*block)->successors) {
            if (loop_contains(s->loop, *to))
                continue;
            Val branch = LLVMGetBasicBlockTerminator((*block)->bb);
            if (!cfg_dominates(*block, s->loop->latches.items[0]) || ir_opcode(branch) != LLVMBr ||
                !compares_counter(s, LLVMGetCondition(branch)))
                return false;
        }
    return s->loop->exits.count && s->loop->latches.count == 1;
}

typedef struct {
    Bb latch, header;
    bool polls;
    Patience patience;
} BackEdge;

/* A loop that has wait points of its own yields at its back edge, so that lanes that skipped one do not lap the rest.
 */
static bool needs_wait(const Search *s, BackEdge *edge)
{
    bool observing = false, looks_outside = false, watches_shared = false, stores = false, reconverges = false;
    unsigned size = 0;
    Map callees = {0};
    for_each (block, &s->loop->blocks)
        for_each_inst (inst, (*block)->bb) {
            if (observes(s->u, &callees, inst)) {
                observing = true;
                looks_outside |= ir_pointer(inst) ? ir_space(inst) != SPACE_SHARED : ir_marker(inst) != MARKER_CLOCK;
                watches_shared |= ir_pointer(inst) && ir_space(inst) == SPACE_SHARED;
            }
            stores |= ir_opcode(inst) == LLVMStore && ir_space(inst) != SPACE_LOCAL && ir_space(inst) != SPACE_FRAME;
            reconverges |= ir_marker(inst) == MARKER_YIELD || ir_marker(inst) == MARKER_ACTIVE_MASK;
            size++;
        }
    edge->polls = observing && !is_counted(s);
    bool heavy = size > LIGHT_LOOP || s->loop->has_inner_loop;
    edge->patience = watches_shared && !looks_outside && !(heavy && stores) ? PATIENCE_FOR_OWN_BLOCK
                     : heavy                                                ? PATIENCE_FOR_WORK
                                                                            : PATIENCE_USUAL;
    return edge->polls || reconverges;
}

void add_implicit_waits(Unit *u, Val kernel)
{
    const Cfg *cfg = cfg_build(u, kernel);
    for_each (block, &cfg->blocks)
        for_each_inst (inst, (*block)->bb)
            if (ir_pointer(inst) && LLVMGetVolatile(inst) &&
                (ir_space(inst) == SPACE_SHARED || ir_space(inst) == SPACE_GENERIC)) {
                ir_before(u, inst);
                ir_mark(u, MARKER_YIELD, NULL, 0);
            }

    ARRAY(BackEdge) edges = {0};
    for_each (loop, &cfg->loops) {
        BackEdge edge = {.header = (*loop)->header->bb};
        if (needs_wait(&(Search){u, cfg, *loop}, &edge))
            for_each (latch, &(*loop)->latches) {
                edge.latch = (*latch)->bb;
                array_push(&u->arena, &edges, edge);
            }
    }
    for_each (edge, &edges) {
        ir_before(u, LLVMGetBasicBlockTerminator(ir_split_edge(u, edge->latch, edge->header)));
        if (edge->polls)
            ir_mark(u, MARKER_POLL, VALS(ir_int(u->i32, edge->patience)));
        else
            ir_mark(u, MARKER_YIELD, NULL, 0);
    }
}
