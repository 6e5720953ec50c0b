/* What has no vector form runs in a loop over the active lanes, with its operands and results in arrays. */
#include "widen/gang.h"

#include <llvm-c/DebugInfo.h>

enum { LARGEST_ELEMENT = 16, UNROLLED_LANES = 8 };

Val lanes_array(Gang *g)
{
    if (g->scratch_used == g->scratch.count) {
        Val array = ir_variable(g->u, LLVMArrayType2(g->u->i8, (uint64_t)g->width * LARGEST_ELEMENT));
        LLVMSetAlignment(array, 128);
        array_push(&g->u->arena, &g->scratch, array);
    }
    return g->scratch.items[g->scratch_used++];
}

/* A vector of bits is packed in memory, and an array of them is not. */
static Val to_stored(Unit *u, Val value)
{
    Ty type = LLVMTypeOf(value);
    return type == ir_with_element(type, u->i1) ? ir_resize(u, value, ir_with_element(type, u->i8)) : value;
}

static Val load_stored(Unit *u, Ty type, Val array, Val index)
{
    Ty stored = type == ir_with_element(type, u->i1) ? ir_with_element(type, u->i8) : type;
    Val value = ir_load(u, stored, ir_index(u, stored, array, index));
    LLVMSetAlignment(value, MIN(ir_size(u, stored), 64));
    return stored == type ? value : ir_resize(u, value, type);
}

void lanes_put(Gang *g, Val array, Val lane, Val value)
{
    Unit *u = g->u;
    value = to_stored(u, value);
    LLVMSetAlignment(ir_store(u, value, ir_index(u, LLVMTypeOf(value), array, lane)),
                     MIN(ir_size(u, LLVMTypeOf(value)), 64));
}

Val lanes_get(Gang *g, Val array, Ty element, Val lane)
{
    return load_stored(g->u, gang_element(g, element), array, lane);
}

Val lanes_spill(Gang *g, Vec vector)
{
    Val array = lanes_array(g);
    for (unsigned c = 0; c < g->chunks; c++)
        lanes_put(g, array, ir_int(g->u->i32, c), vector[c]);
    return array;
}

Vec lanes_reload(Gang *g, Val array, Ty element)
{
    Vec vector = gang_new_vec(g);
    for (unsigned c = 0; c < g->chunks; c++)
        vector[c] = load_stored(g->u, gang_chunk(g, element), array, ir_int(g->u->i32, c));
    return vector;
}

LaneLoop lanes_begin(Gang *g)
{
    Unit *u = g->u;
    LaneLoop loop = {0};
    Val active = mask_bits(g, g->mask);
    Bb before = LLVMGetInsertBlock(u->b);
    ir_jump_into(u, loop.body = ir_new_block(u));
    loop.rest = LLVMBuildPhi(u->b, g->bits, "");
    ir_add_incoming(loop.rest, active, before);
    loop.lane = ir_resize(u, ir_intrinsic(u, "cttz", TYS(g->bits), VALS(loop.rest, ir_int(u->i1, true))), u->i32);
    return loop;
}

void lanes_end(Gang *g, LaneLoop loop)
{
    Unit *u = g->u;
    Val rest = ir_binary(u, LLVMAnd, loop.rest, ir_binary(u, LLVMSub, loop.rest, ir_int(g->bits, 1)));
    ir_add_incoming(loop.rest, rest, LLVMGetInsertBlock(u->b));
    Bb after = ir_new_block(u);
    ir_forbid_unrolling(u, LLVMBuildCondBr(u->b, ir_compare_int(u, LLVMIntNE, rest, 0), loop.body, after));
    ir_at_end(u, after);
}

Val lanes_operand(const Gang *g, Val inst, unsigned index)
{
    return ir_pointer(inst) && index == ir_pointer_index(inst) ? ir_address(g->u, inst) : ir_operand(inst, index);
}

Val lanes_copy(Gang *g, Val inst, const Val *operands)
{
    Unit *u = g->u;
    Val copy = LLVMInstructionClone(inst);
    for (unsigned i = 0; i < ir_operand_count(inst); i++) {
        Val old = ir_operand(inst, i);
        if (!ir_has_kind(LLVMTypeOf(old), LLVMPointerTypeKind))
            LLVMSetOperand(copy, i, operands[i]);
        else if (ir_opcode(old))
            LLVMSetOperand(copy, i, ir_from_integer(u, operands[i], LLVMTypeOf(old)));
    }
    LLVMInstructionSetDebugLoc(copy, NULL);
    LLVMInsertIntoBuilder(u->b, copy);
    return ir_has_kind(LLVMTypeOf(copy), LLVMPointerTypeKind) ? ir_to_integer(u, copy, u->i64) : copy;
}

Val lanes_copy_for(Gang *g, Val inst, unsigned lane)
{
    Val *operands = NEW_ARRAY(&g->u->arena, Val, ir_operand_count(inst));
    for (unsigned i = 0; i < ir_operand_count(inst); i++)
        operands[i] = gang_lane(g, lanes_operand(g, inst, i), lane);
    return lanes_copy(g, inst, operands);
}

typedef struct {
    Val inst;
    Val *arrays; /* By operand; NULL for a uniform one. */
    Vals results;
} LaneWork;

static void run_lane(Gang *g, const LaneWork *work, Val lane)
{
    Val *operands = NEW_ARRAY(&g->u->arena, Val, ir_operand_count(work->inst));
    for (unsigned i = 0; i < ir_operand_count(work->inst); i++) {
        Val operand = lanes_operand(g, work->inst, i);
        operands[i] =
            work->arrays[i] ? lanes_get(g, work->arrays[i], LLVMTypeOf(operand), lane) : gang_lane(g, operand, 0);
    }
    Val result = lanes_copy(g, work->inst, operands);
    bool has_fields = ir_has_kind(LLVMTypeOf(result), LLVMStructTypeKind);
    for (unsigned i = 0; i < work->results.count; i++)
        lanes_put(g, work->results.items[i], lane, has_fields ? LLVMBuildExtractValue(g->u->b, result, i, "") : result);
}

static void run_lanes(Gang *g, const LaneWork *work)
{
    Unit *u = g->u;
    if (g->mask) {
        LaneLoop loop = lanes_begin(g);
        run_lane(g, work, loop.lane);
        lanes_end(g, loop);
        return;
    }
    /* An atomic on shared memory is cheaper than a turn of the loop. */
    bool cheap = ir_opcode(work->inst) == LLVMAtomicRMW && ir_space(work->inst) == SPACE_SHARED;
    unsigned unrolled = cheap ? MIN(g->width, UNROLLED_LANES) : 1;
    Counter counter = ir_count_begin(u, g->width / unrolled);
    Val first = ir_binary_int(u, LLVMMul, ir_resize(u, counter.index, u->i64), unrolled);
    for (unsigned i = 0; i < unrolled; i++)
        run_lane(g, work, ir_add_int(u, first, i));
    ir_count_end(u, counter, false);
}

void lanes_run(Gang *g, Val inst)
{
    Unit *u = g->u;
    Ty type = LLVMTypeOf(inst);
    bool has_fields = ir_has_kind(type, LLVMStructTypeKind), used = LLVMGetFirstUse(inst);
    if (g->width == 1) {
        Val result = lanes_copy_for(g, inst, 0);
        if (used)
            gang_define(g, inst)->parts[0] = result;
        return;
    }

    LaneWork work = {inst, NEW_ARRAY(&u->arena, Val, ir_operand_count(inst)), {0}};
    for (unsigned i = 0; i < ir_operand_count(inst); i++)
        if (!gang_is_uniform(g, lanes_operand(g, inst, i)))
            work.arrays[i] = lanes_spill(g, gang_vector(g, lanes_operand(g, inst, i)));
    for (unsigned i = 0; used && i < (has_fields ? LLVMCountStructElementTypes(type) : 1); i++)
        array_push(&u->arena, &work.results, lanes_array(g));
    run_lanes(g, &work);
    if (!used)
        return;

    Wide *wide = gang_define(g, inst);
    wide->fields = NEW_ARRAY(&u->arena, Vec, work.results.count);
    for (unsigned i = 0; i < work.results.count; i++)
        wide->fields[i] = lanes_reload(g, work.results.items[i], has_fields ? LLVMStructGetTypeAtIndex(type, i) : type);
    wide->chunks = wide->fields[0];
}
