/* Splits the kernel's blocks at its wait points, and gives a slot in the frame to each value that is live across one.
 */
#include "widen/cut.h"

#include "widen/passes.h"

enum {
    FRAME_HEADER = offsetof(WarpFrames, words) / WARP_SIZE,
    RECOMPUTE_LIMIT = 40, /* Instructions. */
};

static WaitKind kind_of(Val wait)
{
    static const WaitKind kinds[MARKER_END] = {
        [MARKER_YIELD] = WAIT_YIELD,   [MARKER_POLL] = WAIT_POLL,           [MARKER_BARRIER] = WAIT_BARRIER,
        [MARKER_ARRIVE] = WAIT_ARRIVE, [MARKER_SYNC_WARP] = WAIT_SYNC_WARP, [MARKER_ACTIVE_MASK] = WAIT_ACTIVE_MASK,
        [MARKER_BALLOT] = WAIT_BALLOT, [MARKER_SHUFFLE] = WAIT_SHUFFLE,     [MARKER_WARP_CALL] = WAIT_WARP_CALL,
    };
    return kinds[ir_marker(wait)];
}

/* Moves the words of warp routines past the frame's header, and returns where they end. */
static uint32_t place_words(Unit *u, Val kernel)
{
    uint32_t end = FRAME_HEADER;
    for_each_block (block, kernel)
        for_each_inst (inst, block)
            if (ir_pointer(inst) && ir_space(inst) == SPACE_FRAME) {
                uint32_t offset = FRAME_HEADER + (uint32_t)LLVMConstIntGetZExtValue(ir_address(u, inst));
                LLVMSetOperand(inst, ir_pointer_index(inst), ir_space_pointer(u, SPACE_FRAME, ir_int(u->i32, offset)));
                end = MAX(end, offset + 4);
            }
    return end;
}

static void split_at_waits(Unit *u, Val kernel)
{
    for_each_block (block, kernel)
        for (Val inst = LLVMGetLastInstruction(block); inst; inst = LLVMGetPreviousInstruction(inst))
            if (ir_is_wait(inst))
                LLVMBuildBr(u->b, ir_split_after(u, inst));
}

static Val wait_ending(const CfgBlock *block)
{
    Val last = LLVMGetPreviousInstruction(LLVMGetBasicBlockTerminator(block->bb));
    return last && ir_is_wait(last) ? last : NULL;
}

static void find_points(Unit *u, Cut *cut)
{
    cut->cfg = cfg_build(u, cut->kernel);
    array_push(&u->arena, &cut->points, (Point){.resume = cut->cfg->blocks.items[0]});
    for_each (block, &cut->cfg->blocks) {
        Val wait = wait_ending(*block);
        if (wait)
            array_push(&u->arena, &cut->points,
                       (Point){cut->points.count, wait, kind_of(wait), (*block)->successors.items[0]});
    }
    for_each (point, &cut->points)
        if (point->wait)
            map_put(&u->arena, &cut->point_by_wait, point->wait, point);
}

void cut_mark_suspension(Unit *u, const Point *point, Val operands[WAIT_OPERANDS])
{
    Val unused = LLVMGetPoison(u->i32);
    Val record[WAIT_OPERANDS] = {unused, unused, point->kind == WAIT_ARRIVE ? ir_int(u->i32, 0) : unused};
    for (unsigned i = 0; i < WAIT_OPERANDS && operands[i] && point->kind != WAIT_POLL; i++)
        record[i] = ir_to_integer(u, operands[i], u->i32);
    if (point->kind == WAIT_WARP_CALL)
        record[2] = ir_resize(u, ir_binary_int(u, LLVMLShr, ir_to_integer(u, operands[1], u->i64), 32), u->i32);
    ir_mark(u, MARKER_SUSPEND,
            VALS(ir_int(u->i32, point->number), ir_int(u->i32, point->kind), record[0], record[1], record[2]));
}

const Point *cut_point_ending(const Cut *cut, const CfgBlock *block)
{
    Val last = LLVMGetPreviousInstruction(LLVMGetBasicBlockTerminator(block->bb));
    return last ? map_get(&cut->point_by_wait, last) : NULL;
}

const Point *cut_point_before(const Cut *cut, const CfgBlock *block)
{
    return block->predecessors.count == 1 ? cut_point_ending(cut, block->predecessors.items[0]) : NULL;
}

const Slot *cut_slot_accessed(const Unit *u, const Cut *cut, Val access)
{
    uint32_t offset = (uint32_t)LLVMConstIntGetZExtValue(ir_address(u, access));
    return map_get_bytes(&cut->slot_by_offset, &offset, sizeof offset);
}

CfgBlock *cut_definition(const Cut *cut, Val value)
{
    const Point *point = map_get(&cut->point_by_wait, value);
    return point ? point->resume : cfg_block_of(cut->cfg, value);
}

CfgBlock *cut_use_block(const Cut *cut, Val user, unsigned operand)
{
    return cfg_block(cut->cfg, ir_opcode(user) == LLVMPHI ? LLVMGetIncomingBlock(user, operand) : ir_block_of(user));
}

void cut_find_live_blocks(Unit *u, const Cut *cut, Val value, CfgBlocks *blocks)
{
    blocks->count = 0;
    cfg_start_walk(cut->cfg);
    cfg_visit(cut->cfg, cut_definition(cut, value));
    for_each_use (use, value) {
        Val user = LLVMGetUser(use);
        for (unsigned i = 0; i < ir_operand_count(user); i++) {
            CfgBlock *block = ir_operand(user, i) == value ? cut_use_block(cut, user, i) : NULL;
            if (block && cfg_visit(cut->cfg, block))
                array_push(&u->arena, blocks, block);
        }
    }
    for (uint32_t i = 0; i < blocks->count; i++) {
        const CfgBlock *block = blocks->items[i];
        for_each (from, &block->predecessors)
            if (cfg_visit(cut->cfg, *from))
                array_push(&u->arena, blocks, *from);
    }
}

/* Sets a bit for each point that the value is live across, and returns whether there is one. */
static bool find_crossed_points(Unit *u, const Cut *cut, Val value, CfgBlocks *scratch, uint64_t *points)
{
    bool crosses = false;
    cut_find_live_blocks(u, cut, value, scratch);
    for_each (block, scratch) {
        const Point *point = cut_point_before(cut, *block);
        if (point && points)
            points[point->number / 64] |= UINT64_C(1) << point->number % 64;
        crosses |= point != NULL;
    }
    return crosses;
}

static Vals find_saved_values(Unit *u, const Cut *cut)
{
    Vals saved = {0};
    CfgBlocks scratch = {0};
    for_each (block, &cut->cfg->blocks)
        for_each_inst (inst, (*block)->bb)
            if (find_crossed_points(u, cut, inst, &scratch, NULL))
                array_push(&u->arena, &saved, inst);
    return saved;
}

/* ---- Computing again instead of saving ---- */

typedef struct {
    Unit *u;
    const Invariance *invariance; /* NULL if only fixed values and coordinates are recomputed. */
    Map by_block;
} Recomputer;

typedef struct {
    Val first; /* The block's own first instruction. */
    Map copies;
} BlockCopies;

static bool is_cheap(const Recomputer *r, Val value)
{
    LLVMOpcode op = ir_opcode(value);
    if (!op)
        return false;
    if (ir_is_fixed(value) || op == LLVMIntToPtr)
        return true;
    if (op == LLVMCall)
        return ir_is_pure(value) && (ir_bits(LLVMTypeOf(value)) && (r->invariance || ir_marker(value) != MARKER_NONE));
    if (ir_is_division(op))
        return r->invariance && LLVMIsConstant(ir_operand(value, 1));
    return r->invariance && ir_is_pure(value) && op != LLVMFreeze && ir_bits(LLVMTypeOf(ir_operand(value, 0)));
}

static bool can_recompute(const Recomputer *r, Val value, int *budget)
{
    if (!is_cheap(r, value))
        return !ir_opcode(value) || (r->invariance && seems_invariant(r->invariance, value));
    *budget -= !ir_is_fixed(value);
    for (unsigned i = 0; i < ir_operand_count(value); i++)
        if (*budget < 0 || !can_recompute(r, ir_operand(value, i), budget))
            return false;
    return true;
}

static Val recompute(Recomputer *r, BlockCopies *block, Val value)
{
    Val copy = is_cheap(r, value) ? map_get(&block->copies, value) : value;
    if (copy)
        return copy;
    copy = LLVMInstructionClone(value);
    for (unsigned i = 0; i < ir_operand_count(value); i++)
        LLVMSetOperand(copy, i, recompute(r, block, ir_operand(value, i)));
    ir_before(r->u, block->first);
    LLVMInsertIntoBuilder(r->u->b, copy);
    map_put(&r->u->arena, &block->copies, value, copy);
    return copy;
}

static BlockCopies *copies_in(Recomputer *r, const CfgBlock *block)
{
    BlockCopies *copies = map_get(&r->by_block, block);
    if (!copies) {
        map_put(&r->u->arena, &r->by_block, block, copies = NEW(&r->u->arena, BlockCopies));
        copies->first = LLVMGetFirstInstruction(block->bb);
        while (ir_opcode(copies->first) == LLVMPHI)
            copies->first = LLVMGetNextInstruction(copies->first);
    }
    return copies;
}

/* Gives every block that uses such a value its own copy. Within a piece, LLVM merges them again. */
static void recompute_values(Unit *u, const Cut *cut, bool thoroughly)
{
    Recomputer r = {u, thoroughly ? guess_invariance(u, cut->cfg) : NULL, {0}};
    Vals saved = find_saved_values(u, cut), chosen = {0};
    for_each (value, &saved)
        if (is_cheap(&r, *value) && can_recompute(&r, *value, &(int){RECOMPUTE_LIMIT}))
            array_push(&u->arena, &chosen, *value);

    while (chosen.count) {
        Val value = chosen.items[--chosen.count];
        Vals users = {0};
        for_each_use (use, value)
            array_push(&u->arena, &users, LLVMGetUser(use));
        for_each (user, &users)
            for (unsigned i = 0; i < ir_operand_count(*user); i++) {
                const CfgBlock *block = ir_operand(*user, i) == value ? cut_use_block(cut, *user, i) : NULL;
                if (block && block->bb != ir_block_of(value))
                    LLVMSetOperand(*user, i, recompute(&r, copies_in(&r, block), value));
            }
    }
    ir_run_passes(u, "dce", VALS(cut->kernel));
}

/* ---- Slots ---- */

static bool slot_fits(const Cut *cut, const Slot *slot, const Slot *wanted)
{
    if (!slot || slot->size != wanted->size || slot->seems_invariant != wanted->seems_invariant)
        return false;
    for (uint32_t i = 0; i < divide_up(cut->points.count, 64); i++)
        if (slot->points[i] & wanted->points[i])
            return false;
    return true;
}

/* A value and the phis that it flows through are best kept in one slot, where passing it on moves nothing. */
static Slot *related_slot(const Cut *cut, Val value, const Slot *wanted, int depth)
{
    Slot *slot = map_get(&cut->slot_by_value, value);
    if (slot || !depth || !ir_opcode(value))
        return slot_fits(cut, slot, wanted) ? slot : NULL;
    if (ir_opcode(value) == LLVMPHI)
        for (unsigned i = 0; i < ir_operand_count(value) && !slot; i++)
            slot = related_slot(cut, ir_operand(value, i), wanted, depth - 1);
    for_each_use (use, value)
        if (!slot && ir_opcode(LLVMGetUser(use)) == LLVMPHI)
            slot = related_slot(cut, LLVMGetUser(use), wanted, depth - 1);
    return slot;
}

static Slot *find_slot(Unit *u, Cut *cut, Val value, const Slot *wanted)
{
    Slot *slot = related_slot(cut, value, wanted, 3);
    for (uint32_t i = 0; i < cut->slots.count && !slot; i++)
        if (slot_fits(cut, cut->slots.items[i], wanted))
            slot = cut->slots.items[i];
    if (slot) {
        for (uint32_t i = 0; i < divide_up(cut->points.count, 64); i++)
            slot->points[i] |= wanted->points[i];
        return slot;
    }
    slot = arena_copy(&u->arena, wanted, sizeof *wanted);
    slot->index = cut->slots.count;
    slot->offset = cut->frame_size;
    cut->frame_size += slot->size;
    array_push(&u->arena, &cut->slots, slot);
    map_put_bytes(&u->arena, &cut->slot_by_offset, &slot->offset, sizeof slot->offset, slot);
    return slot;
}

static void assign_slots(Unit *u, Cut *cut)
{
    const Invariance *invariance = guess_invariance(u, cut->cfg);
    CfgBlocks scratch = {0};
    cut->saved = find_saved_values(u, cut);
    for_each (value, &cut->saved) {
        Slot wanted = {
            .size = MAX(ir_size(u, LLVMTypeOf(*value)), 4),
            .seems_invariant = seems_invariant(invariance, *value),
            .points = NEW_ARRAY(&u->arena, uint64_t, divide_up(cut->points.count, 64)),
        };
        find_crossed_points(u, cut, *value, &scratch, wanted.points);
        map_put(&u->arena, &cut->slot_by_value, *value, find_slot(u, cut, *value, &wanted));
    }
}

Cut *cut_find_points(Unit *u, Val kernel)
{
    Cut *cut = NEW(&u->arena, Cut);
    cut->kernel = kernel;
    cut->frame_size = place_words(u, kernel);
    split_at_waits(u, kernel);
    find_points(u, cut);
    return cut;
}

Cut *cut_kernel(Unit *u, Val kernel, bool recompute)
{
    Cut *cut = cut_find_points(u, kernel);
    cut->frame_size = place_allocas(u, kernel, cut->frame_size);
    if (cut->points.count > 1) {
        recompute_values(u, cut, recompute);
        assign_slots(u, cut);
    }
    return cut;
}
