/* Loads and stores. The shape of the address decides how: a window of neighbouring elements, one element for a whole
 * part, or a gather. A shape that is not certain is tested first. */
#include "widen/memory.h"

#include <llvm/Config/llvm-config.h>
#include <stdlib.h>

static Ty accessed_type(const Gang *g, Val access)
{
    return gang_element(g, LLVMTypeOf(ir_opcode(access) == LLVMLoad ? access : ir_operand(access, 0)));
}

Val finish_access(const Group *group, Val access)
{
    LLVMSetAlignment(access, 1);
    return bind_aliasing(group->g->u, access, group->space);
}

Val masked_access(const Group *group, const char *name, Ty type, Val value, Val pointer, Val mask)
{
    Unit *u = group->g->u;
    Val arguments[4], *next = arguments;
    if (value)
        *next++ = value;
    *next++ = pointer;
#if LLVM_VERSION_MAJOR < 22
    *next++ = ir_int(u->i32, 1);
#endif
    *next++ = mask;
    if (!value)
        *next++ = LLVMConstNull(type);
    Val call = ir_intrinsic(u, name, TYS(type, LLVMTypeOf(pointer)), arguments, (size_t)(next - arguments));
    return bind_aliasing(u, call, group->space);
}

static Val part_pointer(const Group *group, Val address)
{
    return bind_pointer(group->g->u, &group->g->place, group->space, address);
}

/* ---- Grouping ---- */

static bool may_overlap(Space a, Space b)
{
    bool constant = a == SPACE_CONSTANT || a == SPACE_READ_ONLY || b == SPACE_CONSTANT || b == SPACE_READ_ONLY;
    return !constant && (a == b || a == SPACE_GENERIC || b == SPACE_GENERIC);
}

static bool try_adding(Group *group, Val access, int64_t reach)
{
    Unit *u = group->g->u;
    int64_t own = 0, offset = 0;
    if (ir_opcode(access) != ir_opcode(group->members[0]) || ir_space(access) != group->space ||
        ir_is_ordered(access) || ir_size(u, accessed_type(group->g, access)) != group->size ||
        ir_strip_offset(ir_address(u, access), &offset) != ir_strip_offset(group->address, &own))
        return false;
    offset = (int64_t)((uint64_t)offset - (uint64_t)own);
    for (unsigned i = 0; i < group->count; i++)
        if (offset == group->offsets[i] || offset % group->size || offset <= group->offsets[i] - reach ||
            offset >= group->offsets[i] + reach)
            return false;
    group->members[group->count] = access;
    group->offsets[group->count++] = offset;
    return true;
}

/* Loads move up to the first of their group, and stores down to the last, past nothing that could tell. */
static void find_fields(Group *group, const Map *done)
{
    int64_t stride = group->shape.span > 1 ? llabs(shape_step(group->shape, 1, 2)) : MOST_FIELDS * group->size;
    if (stride <= group->size || ir_is_ordered(group->members[0]))
        return;
    for (Val next = group->members[0]; group->count < MOST_FIELDS && (next = LLVMGetNextInstruction(next));) {
        if (ir_is_pure(next) || ir_is_count(next) || ir_marker(next) == MARKER_ALIGNED ||
            ir_marker(next) == MARKER_PREFETCH)
            continue;
        if (!ir_pointer(next) || ir_is_ordered(next))
            return;
        if (!map_get(done, next) && try_adding(group, next, MIN(stride, MOST_FIELDS * group->size)))
            continue;
        if ((group->stores || ir_opcode(next) != LLVMLoad) && may_overlap(group->space, ir_space(next)))
            return;
    }
}

/* ---- Choosing ---- */

/* Ways of moving the group that are tried in turn, and the values that they loaded. */
typedef struct {
    Bb after;
    Vec phis[MOST_FIELDS];
} Attempts;

static Attempts begin_attempts(const Group *group)
{
    Gang *g = group->g;
    Bb here = LLVMGetInsertBlock(g->u->b);
    Attempts attempts = {.after = ir_new_block(g->u)};
    ir_at_end(g->u, attempts.after);
    for (unsigned f = 0; f < group->count && !group->stores; f++) {
        attempts.phis[f] = gang_new_vec(g);
        for (unsigned c = 0; c < g->chunks; c++)
            attempts.phis[f][c] = LLVMBuildPhi(g->u->b, gang_chunk(g, group->type), "");
    }
    ir_at_end(g->u, here);
    return attempts;
}

static void succeed(const Group *group, const Attempts *attempts, Bb next)
{
    Unit *u = group->g->u;
    for (unsigned f = 0; f < group->count && !group->stores; f++)
        for (unsigned c = 0; c < group->g->chunks; c++)
            ir_add_incoming(attempts->phis[f][c], group->values[f][c], LLVMGetInsertBlock(u->b));
    LLVMBuildBr(u->b, attempts->after);
    ir_at_end(u, next);
}

static Bb attempt_if(Gang *g, Val test) { return ir_begin_if(g->u, LLVMBuildFreeze(g->u->b, test, ""), ODDS_LIKELY); }

static Val has_no_lane(Gang *g, Vec mask) { return LLVMBuildNot(g->u->b, mask_any(g, mask), ""); }

/* The lanes of a part often form two runs: across the end of a row, or after a loop that some left a turn earlier. */
static void attempt_two_runs(Group *group, const Attempts *attempts, unsigned span, const Match *first)
{
    Gang *g = group->g;
    Match last;
    match_likely_shape(group, span, span - 1, &last);
    Val covered = has_no_lane(g, mask_and(g, first->others, last.others));
    Bb next = attempt_if(g, gang_both(g, gang_both(g, first->in_range, last.in_range), covered));
    Group early = *group;
    move_by_pattern(&early, first->parts, span, mask_and(g, g->mask, mask_not(g, first->others)));
    move_by_pattern(group, last.parts, span, first->others);
    for (unsigned f = 0; f < group->count && !group->stores; f++)
        group->values[f] = mask_blend(g, first->others, group->values[f], early.values[f]);
    succeed(group, attempts, next);
}

static void move(Group *group)
{
    Gang *g = group->g;
    bool likely = group->shape.grade == GRADE_LIKELY;
    unsigned span = likely ? MIN(group->shape.span, WARP_SIZE) : group->shape.span;
    bool windowed = has_window(group, span), maskable = span > 1 && suits_masks(group, span);
    Match match = {0};
    if (span == 1 || (!windowed && (likely || (g->mask && !maskable))) ||
        (likely && !match_likely_shape(group, span, 0, &match))) {
        move_anywhere(group);
        return;
    }
    for (unsigned lane = 0; lane < g->width && !likely; lane += span)
        match.parts[lane / span] = part_pointer(group, gang_part_address(g, group->address, lane));
    Val test = likely ? gang_both(g, match.in_range, has_no_lane(g, match.others)) : NULL;
    if (g->mask && !maskable)
        test = gang_both(g, test, mask_all(g, g->mask));
    if (!test) {
        move_by_pattern(group, match.parts, span, g->mask);
        return;
    }

    Attempts attempts = begin_attempts(group);
    Bb next = attempt_if(g, test);
    move_by_pattern(group, match.parts, span, maskable ? g->mask : NULL);
    succeed(group, &attempts, next);
    if (likely && maskable && !g->mask && cfg_block_of(g->region->flow->cfg, group->members[0])->loop)
        attempt_two_runs(group, &attempts, span, &match);
    move_anywhere(group);
    succeed(group, &attempts, attempts.after);
    for (unsigned f = 0; f < group->count && !group->stores; f++)
        group->values[f] = attempts.phis[f];
}

/* A vector access moves each element whole, so only the order has to be kept. */
static void keep_order(const Group *group, bool before)
{
    Val access = group->members[0];
    if (!ir_is_ordered(access) || group->space == SPACE_SHARED)
        return;
    LLVMAtomicOrdering needed = before ? LLVMAtomicOrderingRelease : LLVMAtomicOrderingAcquire;
    LLVMBuildFence(group->g->u->b, needed, LLVMGetOrdering(access) != needed, "");
}

static void emit_group(Group *group)
{
    Gang *g = group->g;
    for (unsigned f = 0; f < group->count && group->stores; f++) {
        Vec value = gang_vector(g, ir_operand(group->members[f], 0));
        group->values[f] = gang_new_vec(g);
        for (unsigned c = 0; c < g->chunks; c++)
            group->values[f][c] = ir_bitcast(g->u, value[c], gang_chunk(g, group->type));
    }
    keep_order(group, true);
    move(group);
    keep_order(group, false);
    for (unsigned f = 0; f < group->count && !group->stores; f++) {
        for (unsigned c = 0; c < g->chunks; c++)
            group->values[f][c] = ir_bitcast(g->u, group->values[f][c], gang_chunk(g, LLVMTypeOf(group->members[f])));
        gang_define(g, group->members[f])->chunks = group->values[f];
    }
}

static void load_parts(Gang *g, Val load)
{
    Unit *u = g->u;
    Shape shape = gang_shape(g, load);
    Wide *wide = gang_define(g, load);
    if (shape_is_uniform(shape)) {
        wide->parts[0] = lanes_copy_for(g, load, 0);
        return;
    }
    Group group = {.g = g, .space = ir_space(load)};
    for (unsigned lane = 0; lane < g->width; lane += shape.span) {
        Val pointer = part_pointer(&group, gang_lane(g, ir_address(u, load), lane));
        if (g->mask)
            pointer = ir_select(u, mask_any_of(g, lane, shape.span), pointer, g->place.block);
        wide->parts[lane / shape.span] = finish_access(&group, ir_load(u, accessed_type(g, load), pointer));
    }
}

static void store_once(Gang *g, Val store)
{
    Val value = ir_operand(store, 0), address = gang_lane(g, ir_address(g->u, store), 0);
    Val chosen = gang_is_uniform(g, value) ? gang_lane(g, value, 0)
                                           : lanes_get(g, lanes_spill(g, gang_vector(g, value)), LLVMTypeOf(value),
                                                       mask_first_active(g, 0, g->width));
    lanes_copy(g, store, (Val[]){chosen, address});
}

void emit_access(Gang *g, Val access, Map *done)
{
    Unit *u = g->u;
    Group *group = map_get(done, access);
    bool stores = ir_opcode(access) == LLVMStore;
    if (!group) {
        Val address = ir_address(u, access);
        Ty type = accessed_type(g, access);
        if (stores ? gang_is_uniform(g, address) : shape_has_parts(gang_shape(g, access))) {
            (stores ? store_once : load_parts)(g, access);
            return;
        }
        if (type == u->i1 || ir_size(u, type) > 8 ||
            LLVMGetOrdering(access) == LLVMAtomicOrderingSequentiallyConsistent) {
            lanes_run(g, access);
            return;
        }
        group = NEW(&u->arena, Group);
        *group = (Group){.g = g,
                         .members = {access},
                         .count = 1,
                         .stores = stores,
                         .space = ir_space(access),
                         .type = type,
                         .size = ir_size(u, type),
                         .address = address,
                         .shape = gang_shape(g, address)};
        find_fields(group, done);
        for (unsigned f = 0; f < group->count; f++)
            map_put(&u->arena, done, group->members[f], group);
    }
    if (access == group->members[stores ? group->count - 1 : 0])
        emit_group(group);
}
