/* Shapes, divergence and the contents of slots depend on one another, so they are found together: all start from the
 * best case, and get worse until nothing changes. */
#include "widen/region.h"

enum { SIZE_LIMIT = 400000 }; /* Instructions in all regions. Barriers under conditions make regions overlap. */

const Point *region_stop(const Regions *regions, Val inst)
{
    if (ir_marker(inst) != MARKER_SUSPEND)
        return NULL;
    return &regions->cut->points.items[LLVMConstIntGetZExtValue(ir_operand(inst, 0))];
}

static bool is_taken(const Slot *slot, const Point *point)
{
    return slot->points[point->number / 64] >> point->number % 64 & 1;
}

static const Slot *slot_of(const Regions *r, Val inst)
{
    return ir_pointer(inst) && ir_space(inst) == SPACE_FRAME ? cut_slot_accessed(r->u, r->cut, inst) : NULL;
}

/* ---- Analysis ---- */

static bool worsen(Shapes *shapes, Shape *shape, Shape other)
{
    Shape old = *shape;
    *shape = shape_join(shapes, old, other, LEVEL_BLOCK);
    return !shape_equal(old, *shape);
}

static bool analyse_phi(Regions *r, const Region *region, const CfgBlock *block, Val phi)
{
    Shape shape = {0};
    unsigned ways = 0;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (!LLVMIsUndef(LLVMGetIncomingValue(phi, i))) {
            shape = shape_join(r->shapes, shape, shape_of(r->shapes, LLVMGetIncomingValue(phi, i)), LEVEL_BLOCK);
            ways++;
        }
    if (!shape.span)
        shape = shape_uniform(r->shapes, LLVMTypeOf(phi), LEVEL_BLOCK);

    /* Lanes that bring the only real value by one edge agree on it, unless they bring it at different times. A gang
     * with no such lane does not have it. */
    const Node *before = flow_node(region->flow, block)->dominator;
    Level level = flow_join(region->flow, block);
    if (ways <= 1 && !(before && before->kind == NODE_LOOP))
        level = MIN(level, LEVEL_GANG);
    if (!shape_is_constant(shape))
        shape = shape_join(r->shapes, shape, shape, level);

    Shape recorded = shape_of(r->shapes, phi);
    bool changed = worsen(r->shapes, &recorded, shape);
    shape_record(r->shapes, phi, recorded);
    return changed;
}

static bool analyse_block(Regions *r, const Region *region, const CfgBlock *block)
{
    bool changed = false;
    for_each_inst (inst, block->bb) {
        const Slot *slot = slot_of(r, inst);
        if (ir_opcode(inst) == LLVMPHI)
            changed |= analyse_phi(r, region, block, inst);
        else if (ir_opcode(inst) == LLVMBr && block->successors.count == 2)
            changed |=
                flow_set_branch(flow_node(region->flow, block), shape_of(r->shapes, LLVMGetCondition(inst)).level);
        else if (!ir_has_kind(LLVMTypeOf(inst), LLVMVoidTypeKind))
            shape_record(r->shapes, inst, slot ? region->slots[slot->index] : shape_infer(r->shapes, inst));
    }
    return changed;
}

/* Passes what the region leaves in the slots on to the region after a barrier. */
static bool analyse_stop(Regions *r, const Region *region, const CfgBlock *block, Region *next)
{
    Shape *left = arena_copy(&r->u->arena, region->slots, r->cut->slots.count * sizeof *left);
    for_each_inst (inst, block->bb)
        if (ir_opcode(inst) == LLVMStore && slot_of(r, inst))
            left[slot_of(r, inst)->index] = shape_stored(r->shapes, shape_of(r->shapes, ir_operand(inst, 0)));

    bool partial = next->partial || region->partial || flow_level(flow_node(region->flow, block)) > LEVEL_BLOCK;
    bool changed = !next->reached || partial != next->partial;
    next->reached = true;
    next->partial = partial;
    for_each (slot, &r->cut->slots)
        if (is_taken(*slot, next->start))
            changed |= worsen(r->shapes, &next->slots[(*slot)->index], left[(*slot)->index]);
    return changed;
}

static bool analyse_region(Regions *r, const Region *region)
{
    const CfgBlocks *blocks = &region->flow->cfg->blocks;
    for (bool changed = true; changed;) {
        changed = false;
        for_each (block, blocks)
            changed |= analyse_block(r, region, *block);
    }

    bool changed = false;
    unsigned unsure_barriers = 0;
    for_each (block, blocks)
        for_each_inst (inst, (*block)->bb) {
            const Point *stop = region_stop(r, inst);
            if (stop && r->by_point[stop->number]) {
                changed |= analyse_stop(r, region, *block, r->by_point[stop->number]);
                unsure_barriers += flow_level(flow_node(region->flow, *block)) > LEVEL_BLOCK;
            } else if (stop) {
                r->can_park = true;
            }
        }
    r->can_park |= unsure_barriers > 1;
    return changed;
}

static void find_register_slots(Regions *r)
{
    r->in_register = NEW_ARRAY(&r->u->arena, bool, r->cut->slots.count);
    for_each (slot, &r->cut->slots) {
        bool same = true;
        for_each (region, &r->all)
            same &= (*region)->slots[(*slot)->index].level == LEVEL_BLOCK;
        r->in_register[(*slot)->index] = same;
    }
}

void regions_analyse(Regions *r, unsigned width)
{
    r->shapes = shapes_create(r->u, width, r->layout->huge_objects);
    r->can_park = false;
    for_each (at, &r->all) {
        Region *region = *at;
        region->flow = flow_build(r->u, region->function);
        region->slots = NEW_ARRAY(&r->u->arena, Shape, r->cut->slots.count);
        region->reached = !region->start->number;
        region->partial = false;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for_each (region, &r->all)
            if ((*region)->reached)
                changed |= analyse_region(r, *region);
    }
    find_register_slots(r);
}

/* ---- Building ---- */

static PointRule first_rule(const Point *point, uint32_t threads)
{
    switch (point->kind) {
    case WAIT_NONE: return POINT_STOPS;
    case WAIT_POLL: return POINT_TESTS;
    case WAIT_ARRIVE: return POINT_PARKS;
    case WAIT_BARRIER: {
        Val count = ir_operand(point->wait, 0);
        bool everyone = ir_is_constant(count, 0) || ir_is_constant(count, (int64_t)round_up(threads, WARP_SIZE));
        return everyone ? POINT_STOPS : POINT_PARKS;
    }
    default: return POINT_PASSES;
    }
}

static Val frames_address(Unit *u, const Cut *cut)
{
    Val warp = ir_resize(u, ir_binary_int(u, LLVMAnd, ir_mark(u, MARKER_POSITION, NULL, 0), -WARP_SIZE), u->i64);
    Val frames = ir_block_field(u, u->i64, offsetof(Block, frames));
    return ir_binary(u, LLVMAdd, frames, ir_binary_int(u, LLVMMul, warp, cut->frame_size));
}

static bool is_widenable(Val inst)
{
    Ty type = LLVMTypeOf(inst);
    if (ir_has_kind(type, LLVMStructTypeKind))
        return ir_opcode(inst) == LLVMCall || ir_opcode(inst) == LLVMAtomicCmpXchg;
    return !ir_has_kind(type, LLVMVectorTypeKind) && !ir_has_kind(type, LLVMArrayTypeKind) &&
           ir_opcode(inst) != LLVMAlloca && ir_opcode(inst) != LLVMGetElementPtr;
}

static const char *tidy(Regions *r, const Region *region, unsigned *size)
{
    for_each_block (block, region->function)
        for_each_inst (inst, block) {
            const Slot *slot = slot_of(r, inst);
            if (!is_widenable(inst))
                return "it has values that are not scalars";
            ir_before(r->u, inst);
            if (ir_marker(inst) == MARKER_FRAMES)
                ir_replace(inst, frames_address(r->u, r->cut));
            else if (slot && ir_opcode(inst) == LLVMStore && slot_of(r, ir_operand(inst, 0)) == slot)
                ir_replace(inst, NULL);
            ++*size;
        }
    if (!flow_build(r->u, region->function))
        return "its loops cannot be put in order";
    return *size > SIZE_LIMIT ? "it is too large" : NULL;
}

static const char *build_pieces(Regions *r)
{
    Unit *u = r->u;
    const Plan *plan = plan_pieces(u, r->cut, r->rules);
    Vals functions = {0};
    for_each (region, &r->all) {
        (*region)->function = piece_from(u, plan, (*region)->start);
        array_push(&u->arena, &functions, (*region)->function);
    }
    ir_run_passes(u, "sroa,instsimplify,early-cse,simplifycfg,adce,lower-switch", functions.items, functions.count);
    for_each (function, &functions)
        make_reducible(u, *function);
    ir_run_passes(u, "loop-simplify,unify-loop-exits,loop-simplify,lcssa", functions.items, functions.count);

    unsigned size = 0;
    const char *obstacle = NULL;
    for_each (region, &r->all)
        obstacle = obstacle ? obstacle : tidy(r, *region, &size);
    return obstacle;
}

void regions_erase(Regions *r)
{
    for_each (region, &r->all)
        LLVMDeleteFunction((*region)->function);
}

const char *regions_build(Regions *r, Unit *u, const Cut *cut, const Layout *layout, unsigned width)
{
    *r = (Regions){.u = u, .cut = cut, .layout = layout};
    uint32_t threads = layout->ntid[0] * layout->ntid[1] * layout->ntid[2];
    r->rules = NEW_ARRAY(&u->arena, PointRule, cut->points.count);
    r->by_point = NEW_ARRAY(&u->arena, Region *, cut->points.count);
    for_each (point, &cut->points)
        if ((r->rules[point->number] = first_rule(point, threads)) == POINT_STOPS) {
            Region *region = r->by_point[point->number] = NEW(&u->arena, Region);
            region->start = point;
            array_push(&u->arena, &r->all, region);
        }

    /* A test is one more way for lanes to part, so it may call for others. */
    for (;;) {
        const char *obstacle = build_pieces(r);
        if (obstacle)
            return obstacle;
        regions_analyse(r, width);
        bool changed = false;
        for_each (region, &r->all)
            changed |= (*region)->reached && meeting_add_tests(r, *region);
        if (!changed)
            return NULL;
        regions_erase(r);
    }
}
