/* Copies the kernel from where a piece starts to where it stops. A saved value becomes a variable, which is loaded from
 * its slot at a start that needs it, and stored at a stop if the piece may have defined it. */
#include "widen/cut.h"

#include <llvm-c/DebugInfo.h>

#define METADATA_POINT "heddle.point"

struct Plan {
    const Cut *cut;
    const PointRule *rules;
    Vals *loads, *stores; /* By point. */
    bool *may_meet;       /* By block, if any point tests: a lane at its start may still matter to a collective. */
};

static bool stops(const Plan *plan, const Point *point) { return point && plan->rules[point->number] <= POINT_PARKS; }

/* Follows the value from its definition to the points that store it, and adds their blocks to `needed`. */
static void plan_stores(Unit *u, Plan *plan, Val value, const CfgBlocks *live, CfgBlocks *needed)
{
    const Cut *cut = plan->cut;
    Cfg *cfg = cut->cfg;
    uint32_t is_live = cfg->stamp;
    CfgBlocks work = {0};
    array_push(&u->arena, &work, cut_definition(cut, value));
    cfg_start_walk(cfg);
    cfg_visit(cfg, work.items[0]);
    while (work.count && live->count) {
        CfgBlock *block = work.items[--work.count];
        const Point *point = cut_point_ending(cut, block);
        for_each (to, &block->successors) {
            if ((*to)->stamp != is_live)
                continue;
            if (point && plan->rules[point->number] != POINT_PASSES) {
                array_push(&u->arena, &plan->stores[point->number], value);
                array_push(&u->arena, needed, block);
            }
            if (!stops(plan, point) && cfg_visit(cfg, *to))
                array_push(&u->arena, &work, *to);
        }
    }
}

/* Walks back from the blocks that need the value to the starts that must load it. */
static void plan_loads(Unit *u, Plan *plan, Val value, CfgBlocks *needed)
{
    const Cut *cut = plan->cut;
    for_each_use (use, value)
        for (unsigned i = 0; i < ir_operand_count(LLVMGetUser(use)); i++)
            if (ir_operand(LLVMGetUser(use), i) == value && cut_use_block(cut, LLVMGetUser(use), i))
                array_push(&u->arena, needed, cut_use_block(cut, LLVMGetUser(use), i));
    cfg_start_walk(cut->cfg);
    cfg_visit(cut->cfg, cut_definition(cut, value));
    while (needed->count) {
        CfgBlock *block = needed->items[--needed->count];
        if (!cfg_visit(cut->cfg, block))
            continue;
        const Point *point = cut_point_before(cut, block);
        if (stops(plan, point))
            array_push(&u->arena, &plan->loads[point->number], value);
        else
            for_each (from, &block->predecessors)
                array_push(&u->arena, needed, *from);
    }
}

static bool writes_memory(const CfgBlock *block)
{
    for_each_inst (inst, block->bb)
        if (ir_pointer(inst) && ir_opcode(inst) != LLVMLoad && ir_space(inst) != SPACE_HOST)
            return true;
    return false;
}

/* A lane that waits at a block barrier cannot come to a collective before the others have passed it, so it does not
 * matter. To __syncwarp, which orders memory, a lane matters as long as it may still store. */
static void plan_leaving(Unit *u, Plan *plan)
{
    const Cut *cut = plan->cut;
    bool tests = false, orders_memory = false;
    for_each (point, &cut->points) {
        tests |= plan->rules[point->number] == POINT_TESTS && point->kind != WAIT_POLL;
        orders_memory |= plan->rules[point->number] == POINT_TESTS && point->kind == WAIT_SYNC_WARP;
    }
    if (!tests)
        return;

    plan->may_meet = NEW_ARRAY(&u->arena, bool, cut->cfg->blocks.count);
    CfgBlocks work = {0};
    for_each (block, &cut->cfg->blocks) {
        const Point *point = cut_point_ending(cut, *block);
        if ((point && point->kind >= WAIT_SYNC_WARP) || (orders_memory && writes_memory(*block)))
            array_push(&u->arena, &work, *block);
    }
    while (work.count) {
        const CfgBlock *block = work.items[--work.count];
        const Point *before = cut_point_before(cut, block);
        if (!plan->may_meet[block->order] && !(before && plan->rules[before->number] == POINT_STOPS))
            for_each (from, &block->predecessors)
                array_push(&u->arena, &work, *from);
        plan->may_meet[block->order] = true;
    }
}

Plan *plan_pieces(Unit *u, const Cut *cut, const PointRule *rules)
{
    Plan *plan = NEW(&u->arena, Plan);
    plan->cut = cut;
    plan->rules = rules;
    plan->loads = NEW_ARRAY(&u->arena, Vals, cut->points.count);
    plan->stores = NEW_ARRAY(&u->arena, Vals, cut->points.count);
    CfgBlocks live = {0}, needed = {0};
    for_each (value, &cut->saved) {
        cut_find_live_blocks(u, cut, *value, &live);
        plan_stores(u, plan, *value, &live, &needed);
        plan_loads(u, plan, *value, &needed);
    }
    plan_leaving(u, plan);
    return plan;
}

typedef struct {
    Unit *u;
    const Plan *plan;
    Val function;
    bool marks_exit;
    Bb *blocks; /* The copies, by order. */
    Map copies, variables;
    Vals phis;
} Copier;

static Bb copy_of_block(Copier *c, const CfgBlock *block)
{
    if (!c->blocks[block->order])
        c->blocks[block->order] = ir_new_block(c->u);
    return c->blocks[block->order];
}

static void reach(Copier *c, CfgBlock *start)
{
    CfgBlocks work = {0};
    array_push(&c->u->arena, &work, start);
    while (work.count) {
        const CfgBlock *block = work.items[--work.count];
        if (!c->blocks[block->order] && !stops(c->plan, cut_point_ending(c->plan->cut, block)))
            for_each (to, &block->successors)
                array_push(&c->u->arena, &work, *to);
        copy_of_block(c, block);
    }
}

static Val variable_of(Copier *c, Val value)
{
    Val variable = map_get(&c->variables, value);
    if (!variable && (map_get(&c->plan->cut->slot_by_value, value) || map_get(&c->plan->cut->point_by_wait, value))) {
        variable = ir_variable(c->u, LLVMTypeOf(value));
        map_put(&c->u->arena, &c->variables, value, variable);
    }
    return variable;
}

static Val use(Copier *c, Val value)
{
    if (LLVMValueIsBasicBlock(value))
        return LLVMBasicBlockAsValue(copy_of_block(c, cfg_block(c->plan->cut->cfg, LLVMValueAsBasicBlock(value))));
    if (LLVMIsAArgument(value))
        return LLVMGetParam(c->function, 0);
    if (!ir_opcode(value))
        return value;
    Val variable = variable_of(c, value);
    return variable ? ir_read(c->u, variable) : map_get(&c->copies, value);
}

static void define(Copier *c, Val value, Val copy)
{
    if (ir_has_kind(LLVMTypeOf(value), LLVMVoidTypeKind))
        return;
    Val variable = variable_of(c, value);
    if (variable)
        ir_store(c->u, copy, variable);
    map_put(&c->u->arena, &c->copies, value, copy);
}

static Val copy_instruction(Copier *c, Val inst)
{
    Val copy = LLVMInstructionClone(inst);
    for (unsigned i = 0; i < ir_operand_count(inst); i++)
        LLVMSetOperand(copy, i, use(c, ir_operand(inst, i)));
    LLVMInsertIntoBuilder(c->u->b, copy);
    define(c, inst, copy);
    return copy;
}

static Val slot_pointer(Copier *c, Val value, Ty *type)
{
    const Slot *slot = map_get(&c->plan->cut->slot_by_value, value);
    *type = slot->size == 4 ? c->u->i32 : slot->size == 8 ? c->u->i64 : NULL;
    if (ir_has_kind(LLVMTypeOf(value), LLVMStructTypeKind) || !*type)
        *type = LLVMTypeOf(value);
    return ir_space_pointer(c->u, SPACE_FRAME, ir_int(c->u->i32, slot->offset));
}

static void start_after(Copier *c, const Point *point)
{
    Unit *u = c->u;
    for_each (value, &c->plan->loads[point->number]) {
        Ty type;
        Val pointer = slot_pointer(c, *value, &type), saved = ir_load(u, type, pointer);
        define(c, *value, type == LLVMTypeOf(*value) ? saved : ir_from_integer(u, saved, LLVMTypeOf(*value)));
    }
    if (point->wait && LLVMGetFirstUse(point->wait))
        define(c, point->wait, ir_mark(u, MARKER_RESULT, NULL, 0));
    LLVMBuildBr(u->b, copy_of_block(c, point->resume));
}

static void suspend(Copier *c, const Point *point)
{
    Val operands[WAIT_OPERANDS] = {0};
    for (unsigned i = 0; point->wait && i < LLVMGetNumArgOperands(point->wait); i++)
        operands[i] = use(c, ir_operand(point->wait, i));
    cut_mark_suspension(c->u, point, operands);
    LLVMBuildRetVoid(c->u->b);
}

static void stop_at(Copier *c, const Point *point)
{
    Unit *u = c->u;
    for_each (value, &c->plan->stores[point->number]) {
        Ty type;
        Val pointer = slot_pointer(c, *value, &type), current = use(c, *value);
        ir_store(u, type == LLVMTypeOf(current) ? current : ir_to_integer(u, current, type), pointer);
    }
    suspend(c, point);
}

uint32_t piece_point_of(const Unit *u, Val collective)
{
    Val node = LLVMGetMetadata(collective, llvm_metadata_kind(u->context, METADATA_POINT));
    return node ? (uint32_t)LLVMConstIntGetZExtValue(ir_operand(node, 0)) : 0;
}

/* Returns whether the piece goes on after the point. */
static bool copy_wait(Copier *c, const Point *point)
{
    Unit *u = c->u;
    if (stops(c->plan, point)) {
        stop_at(c, point);
        return false;
    }
    if (c->plan->rules[point->number] == POINT_TESTS) {
        Bb pass = ir_new_block(u), park = ir_new_block(u);
        int test = point->kind == WAIT_POLL ? MARKER_KEEP_POLLING : MARKER_CAN_PASS;
        ir_branch(u, ir_mark(u, test, VALS(use(c, ir_operand(point->wait, 0)))), pass, park, ODDS_LIKELY);
        ir_at_end(u, park);
        stop_at(c, point);
        ir_at_end(u, pass);
    }
    if (point->kind != WAIT_POLL && point->kind != WAIT_YIELD)
        LLVMSetMetadata(copy_instruction(c, point->wait), llvm_metadata_kind(u->context, METADATA_POINT),
                        LLVMMDNodeInContext(u->context, VALS(ir_int(u->i32, point->number))));
    return true;
}

static void mark_leaving(Copier *c, const CfgBlock *block, Val branch)
{
    const bool *may_meet = c->plan->may_meet;
    if (!may_meet || !may_meet[block->order])
        return;
    Unit *u = c->u;
    bool first = block->successors.count == 0 || !may_meet[block->successors.items[0]->order];
    bool second = block->successors.count == 2 ? !may_meet[block->successors.items[1]->order] : first;
    if (first && second) {
        ir_mark(u, MARKER_LEAVE, VALS(ir_int(u->i1, true)));
    } else if (first || second) {
        Val condition = use(c, LLVMGetCondition(branch));
        ir_mark(u, MARKER_LEAVE, VALS(first ? condition : LLVMBuildNot(u->b, condition, "")));
    }
}

static void copy_block(Copier *c, const CfgBlock *block)
{
    Unit *u = c->u;
    ir_at_end(u, c->blocks[block->order]);
    for_each_phi (phi, block->bb) {
        map_put(&u->arena, &c->copies, phi, LLVMBuildPhi(u->b, LLVMTypeOf(phi), ""));
        array_push(&u->arena, &c->phis, phi);
    }
    const Point *point = cut_point_ending(c->plan->cut, block);
    for_each_inst (inst, block->bb) {
        LLVMSetCurrentDebugLocation2(u->b, LLVMInstructionGetDebugLoc(inst));
        if (LLVMIsATerminatorInst(inst))
            mark_leaving(c, block, inst);
        if (ir_opcode(inst) == LLVMPHI)
            define(c, inst, map_get(&c->copies, inst));
        else if (ir_opcode(inst) == LLVMRet && c->marks_exit)
            suspend(c, &(Point){.kind = WAIT_EXITED});
        else if (!point || inst != point->wait)
            copy_instruction(c, inst);
        else if (!copy_wait(c, point))
            return;
    }
}

static Val copy_reached_blocks(Copier *c)
{
    const Cfg *cfg = c->plan->cut->cfg;
    for_each (block, &cfg->blocks)
        if (c->blocks[(*block)->order])
            copy_block(c, *block);
    for_each (phi, &c->phis)
        for (unsigned i = 0; i < LLVMCountIncoming(*phi); i++) {
            const CfgBlock *from = cfg_block(cfg, LLVMGetIncomingBlock(*phi, i));
            if (from && c->blocks[from->order]) {
                ir_before(c->u, LLVMGetBasicBlockTerminator(c->blocks[from->order]));
                ir_add_incoming(map_get(&c->copies, *phi), use(c, LLVMGetIncomingValue(*phi, i)),
                                c->blocks[from->order]);
            }
        }
    return c->function;
}

static Copier begin(Unit *u, const Plan *plan, const char *name)
{
    return (Copier){
        .u = u,
        .plan = plan,
        .function = ir_new_function(u, name, u->none),
        .blocks = NEW_ARRAY(&u->arena, Bb, plan->cut->cfg->blocks.count),
    };
}

Val piece_from(Unit *u, const Plan *plan, const Point *start)
{
    Copier c = begin(u, plan, arena_format(&u->arena, "piece.%u", start->number));
    reach(&c, start->resume);
    start_after(&c, start);
    return copy_reached_blocks(&c);
}

Val piece_for_thread(Unit *u, const Cut *cut)
{
    Copier c = begin(u, plan_pieces(u, cut, NEW_ARRAY(&u->arena, PointRule, cut->points.count)), RUN_THREAD_SYMBOL);
    c.marks_exit = cut->points.count > 1;
    for_each (point, &cut->points)
        reach(&c, point->resume);

    Bb start = ir_new_block(u);
    Val field = ir_space_pointer(u, SPACE_FRAME, ir_int(u->i32, offsetof(WarpFrames, point) / WARP_SIZE));
    Val choice = LLVMBuildSwitch(u->b, ir_load(u, u->i32, field), start, cut->points.count);
    for_each (point, &cut->points) {
        if (point->number)
            LLVMAddCase(choice, ir_int(u->i32, point->number), start = ir_new_block(u));
        ir_at_end(u, start);
        start_after(&c, point);
    }
    return copy_reached_blocks(&c);
}
