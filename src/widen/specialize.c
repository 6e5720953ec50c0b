#include "widen/passes.h"

static bool depends_on_warps(Val inst)
{
    int marker = ir_marker(inst);
    if (ir_is_count(inst))
        return true;
    if (ir_is_wait(inst))
        return marker != MARKER_YIELD && !(marker == MARKER_BARRIER && ir_is_constant(ir_operand(inst, 0), 0));
    return ir_pointer(inst) && LLVMGetVolatile(inst) &&
           (ir_space(inst) == SPACE_SHARED || ir_space(inst) == SPACE_GENERIC);
}

static Layout choose_layout(Unit *u, Val kernel, const uint32_t ntid[3])
{
    Layout layout = {.ntid = {ntid[0], ntid[1], ntid[2]}, .row_pitch = ntid[0]};
    for_each_block (block, kernel)
        for_each_inst (inst, block)
            layout.warps_matter |= depends_on_warps(inst);

    /* Rows of odd length would start in the middle of a vector. Idle lanes cost less than the gathers would. */
    uint32_t rows = ntid[1] * ntid[2], lanes = u->target->lanes;
    if (!layout.warps_matter && rows > 1 && ntid[0] > 4 && ntid[0] % MIN(lanes, 8))
        layout.row_pitch = (uint32_t)round_up(ntid[0], ntid[0] < 8 ? 8 : lanes);

    uint32_t used = layout.row_pitch * rows;
    layout.positions = (uint32_t)round_up(used, layout.warps_matter ? WARP_SIZE : used > 2 ? lanes : 1);
    return layout;
}

/* The position, with its range for LLVM to fold comparisons by. */
static Val position_in(Unit *u, const Layout *layout)
{
    Val position = ir_mark(u, MARKER_POSITION, NULL, 0);
    ir_set_bound(position, layout->positions);
    return position;
}

static Val coordinate(Unit *u, const Layout *layout, unsigned dimension)
{
    const uint32_t extent[3] = {layout->row_pitch, layout->ntid[1], layout->ntid[2]};
    if (extent[dimension] == 1)
        return ir_int(u->i32, 0);
    uint32_t below = 1, above = 1;
    for (unsigned d = 0; d < 3; d++)
        if (d != dimension)
            *(d < dimension ? &below : &above) *= extent[d];
    Val value = ir_binary_int(u, LLVMUDiv, position_in(u, layout), below);
    return above > 1 ? ir_binary_int(u, LLVMURem, value, extent[dimension]) : value;
}

static Val index_in_block(Unit *u, const Layout *layout)
{
    Val position = position_in(u, layout), row = ir_binary_int(u, LLVMUDiv, position, layout->row_pitch);
    return ir_binary(u, LLVMSub, position, ir_binary_int(u, LLVMMul, row, layout->row_pitch - layout->ntid[0]));
}

static void replace_coordinates(Unit *u, const BlockShape *shape, const Layout *layout, Val inst)
{
    int marker = ir_marker(inst);
    if (marker != MARKER_TID && marker != MARKER_NTID && marker != MARKER_INDEX)
        return;
    ir_before(u, inst);
    if (marker == MARKER_INDEX) {
        ir_replace(inst, index_in_block(u, layout));
        return;
    }
    unsigned dimension = (unsigned)LLVMConstIntGetZExtValue(ir_operand(inst, 0));
    ir_replace(inst, marker == MARKER_TID ? coordinate(u, layout, dimension) : ir_int(u->i32, shape->ntid[dimension]));
}

/* A global index that cannot be negative is divided like an unsigned one. */
static void bound_grid(const BlockShape *shape, Val inst)
{
    for (int d = 0; d < 3; d++) {
        int64_t field = ir_block_field_loaded(inst) - 4 * (int64_t)d;
        uint64_t blocks = d ? 1 << 16 : shape->huge ? UINT64_C(1) << 31 : huge_grid(shape->ntid[0]);
        if (field == offsetof(Block, ctaid) || field == offsetof(Block, nctaid))
            ir_set_bound(inst, blocks);
    }
}

static void add_prologue(Unit *u, const Layout *layout, Val kernel)
{
    Bb body = LLVMGetEntryBasicBlock(kernel), entry = LLVMInsertBasicBlockInContext(u->context, body, "");
    ir_at_end(u, entry);
    LLVMSetCurrentDebugLocation2(u->b, NULL);
    Val position = position_in(u, layout);
    Val record = ir_binary_int(u, LLVMMul, ir_resize(u, position, u->i64), sizeof(Thread));
    Val thread = ir_binary(u, LLVMAdd, ir_block_field(u, u->i64, offsetof(Block, threads)), record);
    LLVMReplaceAllUsesWith(LLVMGetParam(kernel, 0), ir_space_pointer(u, SPACE_HOST, thread));

    uint32_t used = layout->row_pitch * layout->ntid[1] * layout->ntid[2];
    Val in_row = ir_compare_int(u, LLVMIntULT, coordinate(u, layout, 0), layout->ntid[0]);
    Val real = ir_binary(u, LLVMAnd, in_row, ir_compare_int(u, LLVMIntULT, position, used));
    Bb padding = ir_new_block(u);
    ir_branch(u, real, body, padding, ODDS_UNKNOWN);
    ir_at_end(u, padding);
    LLVMBuildRetVoid(u->b);
}

Layout specialize_for_block(Unit *u, Val kernel, const BlockShape *shape)
{
    uint32_t distinct[3];
    count_distinct_threads(kernel, shape->ntid, distinct);
    Layout layout = choose_layout(u, kernel, distinct);
    layout.huge_objects = shape->huge;
    for_each_function (function, u->module)
        for_each_block (block, function)
            for_each_inst (inst, block) {
                bound_grid(shape, inst);
                replace_coordinates(u, shape, &layout, inst);
            }
    add_prologue(u, &layout, kernel);
    return layout;
}
