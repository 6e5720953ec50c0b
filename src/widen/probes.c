/* The profiler's markers (abi/probes.h). Where a kernel has them, a gang is a warp and its mask the active lanes. */
#include "abi/probes.h"

#include "widen/gang.h"

enum {
    SMALLEST_COMPARED_PART = 8, /* With smaller parts, comparing vectors is cheaper than comparing scalars. */
    COMPARED_BY_LANE = 1,
};

static Val probes_of(Unit *u) { return ir_block_field(u, u->ptr, offsetof(Block, tool)); }

static Val probe_field(Unit *u, Val marker, size_t offset)
{
    size_t probe = LLVMConstIntGetZExtValue(ir_operand(marker, 0));
    return ir_offset(u, probes_of(u), (int64_t)(offsetof(Probes, items) + probe * sizeof(Probe) + offset));
}

/* To LLVM a probe is as private as a frame. */
static Val load_private(Unit *u, Ty type, Val pointer)
{
    Val load = bind_aliasing(u, ir_load(u, type, pointer), SPACE_FRAME);
    LLVMSetAlignment(load, sizeof(int32_t));
    return load;
}

static void add_to_count(Unit *u, Val marker, Val index, Val amount)
{
    Val count = ir_index(u, u->i64, probe_field(u, marker, offsetof(Probe, counts)), index);
    Val sum = ir_binary(u, LLVMAdd, load_private(u, u->i64, count), ir_resize(u, amount, u->i64));
    bind_aliasing(u, ir_store(u, sum, count), SPACE_FRAME);
}

static void count_run(Gang *g, Val marker)
{
    Unit *u = g->u;
    Val active = mask_bits(g, g->mask), condition = ir_operand(marker, 1);
    add_to_count(u, marker, ir_int(u->i64, RUN_WARPS), ir_int(u->i64, 1));
    if (g->mask)
        add_to_count(u, marker, ir_int(u->i64, RUN_IDLE_LANES),
                     ir_intrinsic(u, "ctpop", TYS(g->bits), VALS(LLVMBuildNot(u->b, active, ""))));
    if (gang_is_uniform(g, condition))
        return;
    Val taken = LLVMBuildFreeze(u->b, mask_bits(g, mask_and(g, g->mask, gang_vector(g, condition))), "");
    add_to_count(u, marker, ir_int(u->i64, RUN_DIVERGED),
                 gang_both(g, ir_compare_int(u, LLVMIntNE, taken, 0), ir_compare(u, LLVMIntNE, taken, active)));
}

/* ---- Requests ---- */

typedef struct {
    Val marker, address;
    Shape shape;
    Vec mask;
    Val base, key;
    Val deltas[WARP_SIZE / SMALLEST_COMPARED_PART]; /* From the base to each part, if the parts are compared; */
    Vec offsets;                                    /* and otherwise to each lane. */
} Request;

static Val key_of(Gang *g, Vec mask, uint32_t comparison)
{
    Unit *u = g->u;
    return ir_binary_int(u, LLVMOr, ir_resize(u, mask_bits(g, mask), u->i64), (int64_t)((uint64_t)comparison << 32));
}

/* The copies that unrolling makes of an access share its probe, and may differ in shape. */
static uint32_t hash_of(Shape shape)
{
    uint32_t hash = shape.span;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        hash = (hash ^ (uint32_t)shape_step(shape, lane, shape.span)) * 16777619;
    return hash | 1u << 31;
}

static Val stored_offsets(Unit *u, const Request *r, Ty type, unsigned lane)
{
    return load_private(u, type, probe_field(u, r->marker, offsetof(Probe, offsets) + lane * sizeof(int32_t)));
}

/* These two return whether the offsets are those of the probe, or NULL for true. */
static Val compare_parts(Gang *g, Request *r)
{
    Unit *u = g->u;
    Val same = NULL;
    r->base = LLVMBuildFreeze(u->b, gang_lane(g, r->address, 0), "");
    r->key = key_of(g, r->mask, hash_of(r->shape));
    r->deltas[0] = ir_int(u->i32, 0);
    for (unsigned lane = r->shape.span; lane < WARP_SIZE; lane += r->shape.span) {
        Val delta = ir_resize(u, ir_binary(u, LLVMSub, gang_lane(g, r->address, lane), r->base), u->i32);
        r->deltas[lane / r->shape.span] = delta = LLVMBuildFreeze(u->b, delta, "");
        same = gang_both(g, same, ir_compare(u, LLVMIntEQ, delta, stored_offsets(u, r, u->i32, lane)));
    }
    return same;
}

static Val compare_lanes(Gang *g, Request *r)
{
    Unit *u = g->u;
    Ty chunk = gang_chunk(g, u->i32);
    Vec addresses = gang_vector(g, r->address), differ = gang_new_vec(g);
    Val first = ir_intrinsic(u, "cttz", TYS(g->bits), VALS(mask_bits(g, r->mask), ir_int(u->i1, true)));
    r->base = r->mask ? lanes_get(g, lanes_spill(g, addresses), u->i64, first)
                      : LLVMBuildExtractElement(u->b, addresses[0], ir_int(u->i32, 0), "");
    r->key = key_of(g, r->mask, COMPARED_BY_LANE);
    r->offsets = gang_splat(g, ir_resize(u, r->base, u->i32));
    for (unsigned c = 0; c < g->chunks; c++) {
        Val offsets = ir_binary(u, LLVMSub, ir_resize(u, addresses[c], chunk), r->offsets[c]);
        r->offsets[c] = LLVMBuildFreeze(u->b, offsets, "");
        differ[c] = ir_compare(u, LLVMIntNE, r->offsets[c], stored_offsets(u, r, chunk, c * g->lanes));
    }
    return LLVMBuildNot(u->b, mask_any(g, mask_and(g, r->mask, differ)), "");
}

static Val spill_parts(Gang *g, const Request *r)
{
    Unit *u = g->u;
    Val array = lanes_array(g), steps[WARP_SIZE];
    unsigned span = r->shape.span, count = MIN(span, g->lanes);
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        steps[lane] = ir_int(u->i32, shape_step(r->shape, lane, span));
    for (unsigned lane = 0; lane < WARP_SIZE; lane += count)
        lanes_put(g, array, ir_int(u->i32, lane / count),
                  ir_binary(u, LLVMAdd, arithmetic_splat(u, r->deltas[lane / span], count),
                            LLVMConstVector(steps + lane, count)));
    return array;
}

static void count_request(Gang *g, Request *r)
{
    Unit *u = g->u;
    bool by_parts = shape_has_parts(r->shape) && r->shape.span >= SMALLEST_COMPARED_PART;
    Val same = by_parts ? compare_parts(g, r) : compare_lanes(g, r);
    Val key = load_private(u, u->i64, probe_field(u, r->marker, offsetof(Probe, key)));
    Bb fresh = ir_begin_if(u, gang_both(g, same, ir_compare(u, LLVMIntEQ, key, r->key)), ODDS_LIKELY);
    Bb after = ir_new_block(u);
    add_to_count(u, r->marker, ir_binary(u, LLVMAnd, r->base, ir_resize(u, ir_operand(r->marker, 3), u->i64)),
                 ir_int(u->i64, 1));
    LLVMBuildBr(u->b, after);

    ir_at_end(u, fresh);
    Val offsets = by_parts ? spill_parts(g, r) : lanes_spill(g, r->offsets), probes = probes_of(u);
    ir_call_pointer(u, u->none, ir_load(u, u->ptr, ir_offset(u, probes, offsetof(Probes, count_pattern))),
                    VALS(probes, ir_operand(r->marker, 0), r->key, r->base, offsets));
    ir_jump_into(u, after);
}

void emit_count(Gang *g, Val marker)
{
    if (ir_marker(marker) == MARKER_COUNT_RUN) {
        count_run(g, marker);
        return;
    }
    Val address = ir_operand(marker, 1), active = ir_operand(marker, 2);
    Request request = {marker, address, gang_shape(g, address), .mask = g->mask};
    Bb after = NULL;
    if (!ir_is_constant(active, -1)) {
        request.mask = mask_and(g, g->mask, gang_vector(g, active));
        after = ir_begin_if(g->u, mask_any(g, request.mask), ODDS_UNKNOWN);
    }
    count_request(g, &request);
    if (after)
        ir_end_if(g->u, after);
}
