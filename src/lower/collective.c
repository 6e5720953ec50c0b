/* Barriers and warp collectives. */
#include "lower/instructions.h"

/* The last operand names the members, except in the old forms, which take whichever lanes are there. */
static Value members_of(Lowering *l, const PtxInst *inst)
{
    return ptx_has(inst, MOD_sync) ? source(l, inst->operand_count - 1) : MARK0(l, ACTIVE_MASK);
}

static Value reducing_barrier(Lowering *l, const PtxInst *inst)
{
    Value number = source(l, 1), threads = inst->operand_count == 4 ? source(l, 2) : const32(l, 0);
    Value vote = source(l, inst->operand_count - 1);
    if (ptx_has(inst, MOD_and))
        return ir_is(l, MARK(l, BARRIER, threads, number, ir_not(l, vote)), 0);
    Value votes = MARK(l, BARRIER, threads, number, vote);
    return ptx_has(inst, MOD_or) ? ir_is_set(l, votes) : votes;
}

Value lower_barrier(Lowering *l, const PtxInst *inst)
{
    if (ptx_has(inst, MOD_red))
        return reducing_barrier(l, inst);
    Value number = source(l, 0), threads = inst->operand_count == 2 ? source(l, 1) : const32(l, 0);
    if (ptx_has(inst, MOD_arrive))
        MARK(l, ARRIVE, threads, number);
    else
        MARK(l, BARRIER, threads, number, const1(l, false));
    return NULL;
}

Value lower_sync_warp(Lowering *l, const PtxInst *inst)
{
    (void)inst;
    MARK(l, SYNC_WARP, source(l, 0));
    return NULL;
}

Value lower_activemask(Lowering *l, const PtxInst *inst)
{
    (void)inst;
    return MARK0(l, ACTIVE_MASK);
}

Value lower_nanosleep(Lowering *l, const PtxInst *inst)
{
    (void)inst;
    MARK0(l, YIELD);
    return NULL;
}

/* The control word has a bound in its low bits, and from bit 8 on the lane bits that number a segment. */
Value lower_shfl(Lowering *l, const PtxInst *inst)
{
    Value lane = lane_id(l), b = ir_mask(l, source(l, 2), WARP_SIZE - 1), control = source(l, 3);
    Value segment_bits = ir_field(l, control, 8, 5, false), within = ir_not(l, segment_bits);
    Value first = ir_and(l, lane, segment_bits);
    Value bound = ir_or(l, first, ir_and(l, ir_mask(l, control, WARP_SIZE - 1), within));

    Value from;
    switch (ptx_mod(inst, GROUP_MODE)) {
    case MOD_up: from = ir_sub(l, lane, b); break;
    case MOD_down: from = ir_add(l, lane, b); break;
    case MOD_bfly: from = ir_xor(l, lane, b); break;
    default: from = ir_or(l, first, ir_and(l, b, within)); break;
    }
    Value in_range = ir_compare(l, ptx_has(inst, MOD_up) ? LLVMIntSGE : LLVMIntSLE, from, bound);
    Value result = MARK(l, SHUFFLE, members_of(l, inst), source(l, 1), ir_select(l, in_range, from, lane));
    write_second_result(l, in_range);
    return result;
}

Value lower_vote(Lowering *l, const PtxInst *inst)
{
    Value members = members_of(l, inst), vote = source(l, 1);
    Value ballot = MARK(l, BALLOT, members, ptx_has(inst, MOD_all) ? ir_not(l, vote) : vote);
    switch (ptx_mod(inst, GROUP_MODE)) {
    case MOD_all: return ir_is(l, ballot, 0);
    case MOD_any: return ir_is_set(l, ballot);
    case MOD_ballot: return ballot;
    default: return ir_or(l, ir_is(l, ballot, 0), ir_is(l, MARK(l, BALLOT, members, ir_not(l, vote)), 0));
    }
}

Value lower_elect(Lowering *l, const PtxInst *inst)
{
    Value present = MARK(l, BALLOT, members_of(l, inst), const1(l, true));
    Value leader = INTRINSIC(l, "cttz", present, const1(l, false));
    write_second_result(l, ir_compare(l, LLVMIntEQ, leader, lane_id(l)));
    return leader;
}

/* Runs a routine of routines/warp.c on the words of the first source, and returns the first word of the frame. */
static Value across_warp(Lowering *l, const PtxInst *inst, const char *routine)
{
    Value a = source(l, 1);
    for (unsigned word = 0; word < bits_of(a) / 32; word++)
        ir_store(l, frame_word(l, word), ir_extract(l, a, 32 * word, l->i32), 4);
    MARK(l, WARP_CALL, members_of(l, inst), routine_named(l, routine));
    return ir_load(l, frame_word(l, 0), l->i32, 4);
}

Value lower_match(Lowering *l, const PtxInst *inst)
{
    const char *mode = ptx_mod_name(ptx_mod(inst, GROUP_MODE));
    Value lanes = across_warp(l, inst, arena_format(&l->arena, "match_%s_%s", mode, ptx_types[inst->type].name));
    write_second_result(l, ir_is_set(l, lanes));
    return lanes;
}

Value lower_redux(Lowering *l, const PtxInst *inst)
{
    PtxMod operation = ptx_mod(inst, GROUP_OPERATION);
    bool is_signed = ptx_is_signed(inst->type) && operation != MOD_add;
    return across_warp(l, inst,
                       arena_format(&l->arena, "redux_%s%s", ptx_mod_name(operation), is_signed ? "_signed" : ""));
}
