/* What the lanes of a warp do together, and the tests that decide whether they can. A gang is one warp wherever there
 * are collectives. */
#include "widen/gang.h"

#include "abi/services.h"

static void define_scalar(Gang *g, Val marker, Val value) { gang_define(g, marker)->parts[0] = value; }

static Vec and_each(Gang *g, Val members, Val bits)
{
    Vec masks = gang_vector(g, members), result = gang_splat(g, bits);
    for (unsigned c = 0; c < g->chunks; c++)
        result[c] = ir_binary(g->u, LLVMAnd, masks[c], result[c]);
    return result;
}

static void emit_ballot(Gang *g, Val marker)
{
    Val members = ir_operand(marker, 0),
        votes = mask_bits(g, mask_and(g, g->mask, gang_vector(g, ir_operand(marker, 1))));
    if (gang_is_uniform(g, marker))
        define_scalar(g, marker, ir_binary(g->u, LLVMAnd, gang_lane(g, members, 0), votes));
    else
        gang_define(g, marker)->chunks = and_each(g, members, votes);
}

static Val permute(Gang *g, Vec values, Val lanes)
{
    Unit *u = g->u;
    if (LLVMIsConstant(lanes)) {
        int indices[WARP_SIZE];
        for (unsigned i = 0; i < g->lanes; i++) {
            int64_t lane = 0;
            ir_constant(LLVMGetAggregateElement(lanes, i), &lane);
            indices[i] = (int)(lane & (WARP_SIZE - 1));
        }
        return vector_shuffle(u, vector_concat(u, values, g->chunks), indices, g->lanes);
    }
    lanes = LLVMBuildFreeze(u->b, lanes, "");
    if (u->target->avx512)
        return ir_intrinsic(u, "x86.avx512.vpermi2var.d.512", NULL, 0, VALS(values[0], lanes, values[1]));
    if (!u->target->avx2)
        return NULL;
    Val result = NULL, chunk = ir_binary_int(u, LLVMLShr, lanes, 3);
    for (unsigned c = 0; c < g->chunks; c++) {
        Val taken = ir_intrinsic(u, "x86.avx2.permd", NULL, 0, VALS(values[c], lanes));
        result = c ? ir_select(u, ir_compare_int(u, LLVMIntEQ, chunk, c), taken, result) : taken;
    }
    return result;
}

static Val pick(Gang *g, Val array, Val lane)
{
    Unit *u = g->u;
    return lanes_get(g, array, u->i32, ir_binary_int(u, LLVMAnd, LLVMBuildFreeze(u->b, lane, ""), WARP_SIZE - 1));
}

static void emit_shuffle(Gang *g, Val marker)
{
    Unit *u = g->u;
    Vec values = mask_blend(g, g->mask, gang_vector(g, ir_operand(marker, 1)), gang_splat(g, ir_int(u->i32, 0)));
    Val source = ir_operand(marker, 2), array = NULL;
    if (gang_is_uniform(g, marker)) {
        Val lane = gang_lane(g, source, 0);
        define_scalar(g, marker,
                      LLVMIsConstant(lane)
                          ? LLVMBuildExtractElement(u->b, vector_concat(u, values, g->chunks), lane, "")
                          : pick(g, lanes_spill(g, values), lane));
        return;
    }
    Vec lanes = gang_vector(g, source), result = gang_new_vec(g);
    for (unsigned c = 0; c < g->chunks; c++) {
        if ((result[c] = permute(g, values, lanes[c])))
            continue;
        array = array ? array : lanes_spill(g, values);
        result[c] = LLVMGetPoison(LLVMTypeOf(values[0]));
        for (unsigned i = 0; i < g->lanes; i++) {
            Val at = ir_int(u->i32, i), value = pick(g, array, LLVMBuildExtractElement(u->b, lanes[c], at, ""));
            result[c] = LLVMBuildInsertElement(u->b, result[c], value, at, "");
        }
    }
    gang_define(g, marker)->chunks = result;
}

/* The routine runs once for each group of members, when the loop comes to the group's first lane. */
static void emit_warp_call(Gang *g, Val marker)
{
    Unit *u = g->u;
    Val members = ir_operand(marker, 0), routine = ir_operand(marker, 1), active = mask_bits(g, g->mask);
    Val words = ir_offset(u, gang_frames(g), offsetof(WarpFrames, words));
    if (gang_is_uniform(g, members)) {
        ir_call_pointer(u, u->none, routine, VALS(words, active));
        return;
    }
    Val array = lanes_spill(g, gang_vector(g, members));
    LaneLoop loop = lanes_begin(g);
    Val group = ir_binary(u, LLVMAnd, lanes_get(g, array, u->i32, loop.lane), active);
    Val earlier = ir_binary(u, LLVMAnd, group, LLVMBuildNot(u->b, loop.rest, ""));
    Bb after = ir_begin_if(u, ir_compare_int(u, LLVMIntEQ, earlier, 0), ODDS_UNKNOWN);
    ir_call_pointer(u, u->none, routine, VALS(words, group));
    ir_end_if(u, after);
    lanes_end(g, loop);
}

static Val can_pass(Gang *g, Val members)
{
    Unit *u = g->u;
    Val absent = LLVMBuildNot(u->b, ir_binary(u, LLVMOr, ir_read(u, g->tally.gone), mask_bits(g, g->mask)), "");
    if (gang_is_uniform(g, members))
        return ir_compare_int(u, LLVMIntEQ, ir_binary(u, LLVMAnd, gang_lane(g, members, 0), absent), 0);
    Vec missing = and_each(g, members, absent);
    for (unsigned c = 0; c < g->chunks; c++)
        missing[c] = ir_compare_int(u, LLVMIntNE, missing[c], 0);
    return LLVMBuildNot(u->b, mask_any(g, mask_and(g, g->mask, missing)), "");
}

static Val is_multiple(Unit *u, Val count, int64_t of)
{
    return ir_compare_int(u, LLVMIntEQ, ir_binary_int(u, LLVMURem, count, of), 0);
}

static Val keep_polling(Gang *g, Patience patience)
{
    Unit *u = g->u;
    const Tally *tally = &g->tally;
    Val pollers = mask_bits(g, g->mask), same = ir_compare(u, LLVMIntEQ, pollers, ir_read(u, tally->pollers));
    Val spins = ir_select(u, same, ir_add_int(u, ir_read(u, tally->spins), 1), ir_int(u->i32, 1));
    ir_store(u, pollers, tally->pollers);
    ir_store(u, spins, tally->spins);

    Val polls = ir_add_int(u, ir_read(u, tally->polls), 1);
    ir_store(u, polls, tally->polls);

    Bb after = ir_begin_if(
        u, ir_binary(u, LLVMOr, is_multiple(u, spins, patience == PATIENCE_USUAL ? 4 : 64), is_multiple(u, polls, 256)),
        ODDS_UNLIKELY);
    bind_call_service(u, &g->place, offsetof(Services, relax), u->none, VALS(g->place.block, spins));
    ir_end_if(u, after);

    Val awaits_blocks = ir_compare_int(u, LLVMIntNE, ir_block_field(u, u->i32, offsetof(Block, awaits_blocks)), 0);
    Patience longer = patience == PATIENCE_USUAL ? PATIENCE_FOR_GRID : patience;
    return ir_compare(u, LLVMIntULT, spins,
                      ir_select(u, awaits_blocks, ir_int(u->i32, longer), ir_int(u->i32, patience)));
}

void emit_collective(Gang *g, Val marker)
{
    Unit *u = g->u;
    switch (ir_marker(marker)) {
    case MARKER_SYNC_WARP: break;
    case MARKER_ACTIVE_MASK: define_scalar(g, marker, mask_bits(g, g->mask)); break;
    case MARKER_BALLOT: emit_ballot(g, marker); break;
    case MARKER_SHUFFLE: emit_shuffle(g, marker); break;
    case MARKER_WARP_CALL: emit_warp_call(g, marker); break;
    case MARKER_RESULT: define_scalar(g, marker, ir_read(u, g->tally.last_votes)); break;
    case MARKER_CAN_PASS: define_scalar(g, marker, can_pass(g, ir_operand(marker, 0))); break;
    case MARKER_KEEP_POLLING:
        define_scalar(g, marker, keep_polling(g, LLVMConstIntGetZExtValue(ir_operand(marker, 0))));
        break;
    case MARKER_LEAVE: {
        Val leaving = mask_bits(g, mask_and(g, g->mask, gang_vector(g, ir_operand(marker, 0))));
        ir_store(u, ir_binary(u, LLVMOr, ir_read(u, g->tally.gone), leaving), g->tally.gone);
        break;
    }
    default: UNREACHABLE();
    }
}
