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
        if (ir_is_pure(next) || ir_marker(next) == MARKER_ALIGNED || ir_marker(next) == MARKER_PREFETCH)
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

static void move_if(Group *group, Val test, const Val *parts, unsigned span, Vec mask)
{
    Gang *g = group->g;
    Unit *u = g->u;
    Bb fast = ir_new_block(u), slow = ir_new_block(u), after = ir_new_block(u);
    ir_branch(u, LLVMBuildFreeze(u->b, test, ""), fast, slow, ODDS_LIKELY);
    ir_at_end(u, fast);
    Group other = *group;
    move_by_pattern(&other, parts, span, mask);
    LLVMBuildBr(u->b, after);

    ir_at_end(u, slow);
    move_anywhere(group);
    slow = LLVMGetInsertBlock(u->b);
    ir_jump_into(u, after);
    for (unsigned f = 0; f < group->count && !group->stores; f++)
        for (unsigned c = 0; c < g->chunks; c++) {
            Val phi = LLVMBuildPhi(u->b, gang_chunk(g, group->type), "");
            ir_add_incoming(phi, other.values[f][c], fast);
            ir_add_incoming(phi, group->values[f][c], slow);
            group->values[f][c] = phi;
        }
}

static void move(Group *group)
{
    Gang *g = group->g;
    bool likely = group->shape.grade == GRADE_LIKELY;
    unsigned span = likely ? MIN(group->shape.span, WARP_SIZE) : group->shape.span;
    Val parts[MAX_GANG], test = NULL;
    bool windowed = has_window(group, span), maskable = span > 1 && suits_masks(group, span);
    if (span == 1 || (!windowed && (likely || (g->mask && !maskable))) ||
        (likely && !(test = test_likely_shape(group, span, parts)))) {
        move_anywhere(group);
        return;
    }
    for (unsigned lane = 0; lane < g->width && !likely; lane += span)
        parts[lane / span] = part_pointer(group, gang_part_address(g, group->address, lane));
    if (g->mask && !maskable)
        test = gang_both(g, test, mask_all(g, g->mask));
    if (test)
        move_if(group, test, parts, span, maskable ? g->mask : NULL);
    else
        move_by_pattern(group, parts, span, g->mask);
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
