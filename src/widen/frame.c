/* A gang's frames: the slots, the words of warp routines, and the record of a wait. */
#include "widen/gang.h"

Val gang_frames(Gang *g)
{
    Unit *u = g->u;
    Val frames = ir_from_integer(u, ir_block_field(u, u->i64, offsetof(Block, frames)), u->ptr);
    Val warp =
        ir_resize(u, g->width < WARP_SIZE ? ir_binary_int(u, LLVMAnd, g->position, -WARP_SIZE) : g->position, u->i64);
    return ir_index(u, u->i8, frames, ir_binary_int(u, LLVMMul, warp, g->regions->cut->frame_size));
}

/* The item of one of the gang's lanes. `offset` is that of the item's row in WarpFrames. */
static Val item_pointer(Gang *g, Val frames, size_t offset, Ty type, unsigned lane)
{
    Unit *u = g->u;
    if (g->width < WARP_SIZE)
        frames = ir_index(u, type, frames, ir_binary_int(u, LLVMAnd, g->position, WARP_SIZE - 1));
    size_t warp = (size_t)(lane & -WARP_SIZE) * g->regions->cut->frame_size;
    return ir_offset(u, frames, (int64_t)(warp + offset + (size_t)(lane % WARP_SIZE) * ir_size(u, type)));
}

static Val as_frame_access(Gang *g, Val access)
{
    LLVMSetAlignment(access, 4);
    return bind_aliasing(g->u, access, SPACE_FRAME);
}

static Vec load_row(Gang *g, size_t offset, Ty type)
{
    Val frames = gang_frames(g);
    Vec row = gang_new_vec(g);
    for (unsigned c = 0; c < g->chunks; c++)
        row[c] =
            as_frame_access(g, ir_load(g->u, gang_chunk(g, type), item_pointer(g, frames, offset, type, c * g->lanes)));
    return row;
}

static void store_row(Gang *g, size_t offset, Vec values, Vec mask)
{
    Ty type = LLVMGetElementType(LLVMTypeOf(values[0]));
    Val frames = gang_frames(g);
    if (mask)
        values = mask_blend(g, mask, values, load_row(g, offset, type));
    for (unsigned c = 0; c < g->chunks; c++)
        as_frame_access(g, ir_store(g->u, values[c], item_pointer(g, frames, offset, type, c * g->lanes)));
}

void gang_set_frame_field(Gang *g, size_t offset, Vec values) { store_row(g, offset, values, g->mask); }

/* A part's scalar, from a lane that was active when the slot was written. */
static Val load_part(Gang *g, size_t offset, Ty type, Shape shape, unsigned first)
{
    Unit *u = g->u;
    if (!g->mask || !g->regions->can_park)
        return as_frame_access(g, ir_load(u, type, item_pointer(g, gang_frames(g), offset, type, first)));
    Val lane = mask_first_active(g, first, shape.span);
    Val value = lanes_get(g, lanes_spill(g, load_row(g, offset, type)), type, ir_add_int(u, lane, first));
    return ir_binary(u, LLVMSub, value, gang_step(g, shape, first, shape.span, lane));
}

void emit_frame_access(Gang *g, Val access)
{
    Unit *u = g->u;
    const Regions *regions = g->regions;
    const Slot *slot = cut_slot_accessed(u, regions->cut, access);
    size_t offset = LLVMConstIntGetZExtValue(ir_address(u, access)) * WARP_SIZE;
    bool in_register = slot && regions->in_register[slot->index];

    if (ir_opcode(access) == LLVMStore) {
        Val value = ir_operand(access, 0);
        const Point *stop =
            region_stop(regions, LLVMGetPreviousInstruction(LLVMGetBasicBlockTerminator(ir_block_of(access))));
        if (in_register && regions->by_point[stop->number])
            ir_store(u, gang_lane(g, value, 0), g->tally.new_slots[slot->index]);
        /* Where nothing can park, the lanes that are not active at a barrier have exited. */
        if (!in_register || regions->can_park)
            store_row(g, offset, gang_vector(g, value), slot && !regions->can_park ? NULL : g->mask);
        return;
    }

    Ty type = LLVMTypeOf(access);
    Shape shape = gang_shape(g, access);
    Wide *wide = gang_define(g, access);
    if (in_register)
        wide->parts[0] = ir_read(u, g->tally.slots[slot->index]);
    else if (wide->parts)
        for (unsigned lane = 0; lane < g->width; lane += shape.span)
            wide->parts[lane / shape.span] = load_part(g, offset, type, shape, lane);
    else
        wide->chunks = load_row(g, offset, type);
}

static void add_to(Unit *u, LLVMOpcode op, Val variable, Val value)
{
    ir_store(u, ir_binary(u, op, ir_read(u, variable), value), variable);
}

void emit_suspend(Gang *g, Val marker)
{
    Unit *u = g->u;
    const Tally *tally = &g->tally;
    const Point *point = region_stop(g->regions, marker);
    bool at_barrier = g->regions->by_point[point->number];
    Val next = ir_int(u->i32, at_barrier ? (int64_t)point->number : NEXT_PARK);
    if (g->regions->can_park) {
        for (unsigned i = 0; i < LLVMGetNumArgOperands(marker); i++)
            if (!LLVMIsUndef(ir_operand(marker, i)))
                gang_set_frame_field(g, i * sizeof(uint32_t[WARP_SIZE]), gang_vector(g, ir_operand(marker, i)));
        Val others = ir_read(u, tally->next);
        Val agreed =
            ir_binary(u, LLVMOr, ir_compare_int(u, LLVMIntEQ, others, 0), ir_compare(u, LLVMIntEQ, others, next));
        next = ir_select(u, agreed, next, ir_int(u->i32, NEXT_PARK));
    }
    ir_store(u, next, tally->next);
    add_to(u, LLVMOr, tally->alive, mask_bits(g, g->mask));

    if (at_barrier && LLVMGetFirstUse(point->wait)) {
        Vec votes = gang_vector(g, ir_operand(marker, 4)), yes = gang_new_vec(g);
        for (unsigned c = 0; c < g->chunks; c++)
            yes[c] = ir_compare_int(u, LLVMIntNE, votes[c], 0);
        Val count = ir_intrinsic(u, "ctpop", TYS(g->bits), VALS(mask_bits(g, mask_and(g, g->mask, yes))));
        add_to(u, LLVMAdd, tally->votes, ir_resize(u, count, u->i32));
    }
}
