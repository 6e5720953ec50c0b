/* Accesses at addresses of which little is known. */
#include "widen/memory.h"

/* An address as base + index * scale. */
typedef struct {
    Val base;  /* A pointer. */
    Val index; /* A value of the region. */
    int64_t scale;
    bool is_signed;
} Indexed;

static Indexed decompose(const Group *group)
{
    Gang *g = group->g;
    Unit *u = g->u;
    if (group->space == SPACE_SHARED && group->shape.bits == 32) {
        int64_t offset = 0;
        Val root = ir_strip_offset(group->address, &offset);
        bool small = offset == (int16_t)offset;
        return (Indexed){ir_offset(u, g->place.shared, small ? offset : 0), small ? root : group->address, 1, true};
    }

    Val base = group->space == SPACE_SHARED ? ir_to_integer(u, g->place.shared, u->i64) : ir_int(u->i64, 0);
    Indexed indexed = {.index = group->address, .scale = 1};
    for (int64_t constant;;) {
        Val index = indexed.index;
        LLVMOpcode op = ir_opcode(index);
        if (op == LLVMAdd && (gang_is_uniform(g, ir_operand(index, 0)) || gang_is_uniform(g, ir_operand(index, 1)))) {
            unsigned term = gang_is_uniform(g, ir_operand(index, 1));
            base = ir_binary(u, LLVMAdd, base,
                             ir_binary_int(u, LLVMMul, gang_lane(g, ir_operand(index, term), 0), indexed.scale));
            indexed.index = ir_operand(index, !term);
        } else if ((op == LLVMMul || op == LLVMShl) && indexed.scale == 1 &&
                   ir_constant(ir_operand(index, 1), &constant) && constant > 0 &&
                   constant < (op == LLVMShl ? 16 : 1 << 16)) {
            indexed.scale = op == LLVMShl ? 1 << constant : constant;
            indexed.index = ir_operand(index, 0);
        } else {
            if ((op == LLVMSExt || op == LLVMZExt) && LLVMTypeOf(ir_operand(index, 0)) == u->i32)
                indexed.index = ir_operand(index, 0);
            indexed.is_signed = op == LLVMSExt;
            indexed.base = ir_from_integer(u, base, u->ptr);
            return indexed;
        }
    }
}

/* For scalars or vectors. The CPU's gathers take signed 32-bit indices, so an unsigned one is moved into that range. */
static Val indexed_pointer(Unit *u, const Indexed *indexed, Val index, int64_t offset)
{
    Ty type = LLVMTypeOf(index);
    if (type == ir_with_element(type, u->i32) && !indexed->is_signed) {
        if (ir_has_kind(type, LLVMVectorTypeKind)) {
            index = ir_binary_int(u, LLVMXor, index, INT32_MIN);
            offset -= indexed->scale * INT32_MIN;
        } else {
            index = ir_resize(u, index, u->i64);
        }
    }
    return ir_index(u, LLVMArrayType2(u->i8, (uint64_t)indexed->scale), ir_offset(u, indexed->base, offset), index);
}

/* The most compact way, and with few active lanes the fastest. */
static void move_by_lane(Group *group)
{
    Gang *g = group->g;
    Unit *u = g->u;
    Indexed indexed = decompose(group);
    Val indices = lanes_spill(g, gang_vector(g, indexed.index)), arrays[MOST_FIELDS];
    for (unsigned f = 0; f < group->count; f++)
        arrays[f] = group->stores ? lanes_spill(g, group->values[f]) : lanes_array(g);
    LaneLoop loop = lanes_begin(g);
    Val index = lanes_get(g, indices, LLVMTypeOf(indexed.index), loop.lane);
    for (unsigned f = 0; f < group->count; f++) {
        Val pointer = indexed_pointer(u, &indexed, index, group->offsets[f]);
        if (group->stores)
            finish_access(group, ir_store(u, lanes_get(g, arrays[f], group->type, loop.lane), pointer));
        else
            lanes_put(g, arrays[f], loop.lane, finish_access(group, ir_load(u, group->type, pointer)));
    }
    lanes_end(g, loop);
    for (unsigned f = 0; f < group->count && !group->stores; f++)
        group->values[f] = lanes_reload(g, arrays[f], group->type);
}

/* One load for all the fields of each lane, then a transposition. Lanes that are not active repeat one that is. */
static bool load_structs(Group *group)
{
    enum { LARGEST_STRUCT = 32 };
    Gang *g = group->g;
    Unit *u = g->u;
    int64_t lowest = 0, highest = 0;
    for (unsigned f = 0; f < group->count; f++) {
        lowest = MIN(lowest, group->offsets[f]);
        highest = MAX(highest, group->offsets[f]);
    }
    if (group->stores || group->count < 2 || highest - lowest >= LARGEST_STRUCT)
        return false;

    unsigned elements = (unsigned)((highest - lowest) / group->size + 1),
             padded = 2u << (31 - __builtin_clz(elements - 1));
    int widening[LARGEST_STRUCT], columns[16];
    for (unsigned i = 0; i < padded; i++)
        widening[i] = (int)MIN(i, elements - 1);
    Indexed indexed = decompose(group);
    Vec indices = gang_vector(g, indexed.index);
    if (g->mask) {
        Val safe = lanes_get(g, lanes_spill(g, indices), LLVMTypeOf(indexed.index), mask_first_active(g, 0, g->width));
        indices = mask_blend(g, g->mask, indices, gang_splat(g, safe));
    }
    Val array = lanes_spill(g, indices), structs[16];
    for (unsigned f = 0; f < group->count; f++)
        group->values[f] = gang_new_vec(g);
    for (unsigned c = 0; c < g->chunks; c++) {
        for (unsigned i = 0; i < g->lanes; i++) {
            Val index = lanes_get(g, array, LLVMTypeOf(indexed.index), ir_int(u->i32, c * g->lanes + i));
            LLVMSetVolatile(index, true); /* Else LLVM extracts it from the vector, which is slower. */
            Val whole = ir_load(u, LLVMVectorType(group->type, elements), indexed_pointer(u, &indexed, index, lowest));
            structs[i] = vector_shuffle(u, finish_access(group, whole), widening, padded);
        }
        Val all = vector_concat(u, structs, g->lanes);
        for (unsigned f = 0; f < group->count; f++) {
            for (unsigned i = 0; i < g->lanes; i++)
                columns[i] = (int)((int64_t)i * padded + (group->offsets[f] - lowest) / group->size);
            group->values[f][c] = vector_shuffle(u, all, columns, g->lanes);
        }
    }
    return true;
}

void move_anywhere(Group *group)
{
    if (load_structs(group))
        return;
    Gang *g = group->g;
    Unit *u = g->u;
    bool native = group->size >= 4 && (group->stores ? u->target->avx512 : u->target->gathers);
    if (g->mask && (!native || shape_flat_span(g->shapes, group->shape) > 1)) {
        move_by_lane(group);
        return;
    }
    Indexed indexed = decompose(group);
    Vec indices = gang_vector(g, indexed.index), mask = g->mask ? g->mask : gang_splat(g, ir_int(u->i1, true));
    for (unsigned f = 0; f < group->count; f++) {
        Vec loaded = gang_new_vec(g);
        for (unsigned c = 0; c < g->chunks; c++)
            loaded[c] = masked_access(group, group->stores ? "masked.scatter" : "masked.gather",
                                      gang_chunk(g, group->type), group->stores ? group->values[f][c] : NULL,
                                      indexed_pointer(u, &indexed, indices[c], group->offsets[f]), mask[c]);
        if (!group->stores)
            group->values[f] = loaded;
    }
}

/* Whether a 32-bit index can take the steps of a part without wrapping; NULL if it takes none. */
static Val stays_in_range(Gang *g, Val first, const int64_t *steps, unsigned count, bool is_signed)
{
    int64_t lowest = 0, highest = 0;
    for (unsigned i = 0; i < count; i++) {
        lowest = MIN(lowest, steps[i]);
        highest = MAX(highest, steps[i]);
    }
    Unit *u = g->u;
    int64_t least = is_signed ? INT32_MIN : 0, most = is_signed ? INT32_MAX : (int64_t)UINT32_MAX;
    return gang_both(g, lowest ? ir_compare_int(u, is_signed ? LLVMIntSGE : LLVMIntUGE, first, least - lowest) : NULL,
                     highest ? ir_compare_int(u, is_signed ? LLVMIntSLE : LLVMIntULE, first, most - highest) : NULL);
}

bool match_likely_shape(const Group *group, unsigned span, unsigned reference, Match *match)
{
    Gang *g = group->g;
    Unit *u = g->u;
    Indexed indexed = decompose(group);
    Ty type = gang_element(g, LLVMTypeOf(indexed.index));
    int64_t steps[MAX_GANG];
    Val constants[MAX_GANG], firsts[MAX_GANG];
    for (unsigned lane = 0; lane < g->width; lane++) {
        int64_t step = shape_step(group->shape, lane, span);
        if (step % indexed.scale || step != (int32_t)step)
            return false;
        constants[lane] = ir_int(type, steps[lane] = step / indexed.scale);
    }

    Vec indices = gang_vector(g, indexed.index);
    unsigned count = MIN(span, g->lanes);
    match->in_range = NULL;
    for (unsigned lane = 0; lane < g->width; lane += span) {
        unsigned known = lane + reference;
        Val first = LLVMBuildExtractElement(u->b, indices[known / g->lanes], ir_int(u->i32, known % g->lanes), "");
        first = ir_add_int(u, LLVMBuildFreeze(u->b, first, ""), -steps[known]);
        for (unsigned piece = lane / count; piece < (lane + span) / count; piece++)
            firsts[piece] = arithmetic_splat(u, first, count);
        match->parts[lane / span] = indexed_pointer(u, &indexed, first, 0);
        if (type == u->i32 && group->space != SPACE_SHARED && (g->mask || reference || g->shapes->huge_objects))
            match->in_range =
                gang_both(g, match->in_range, stays_in_range(g, first, steps + lane, span, indexed.is_signed));
    }
    match->others = gang_new_vec(g);
    for (unsigned c = 0, lane = 0; c < g->chunks; c++, lane += g->lanes) {
        Val expected = ir_binary(u, LLVMAdd, vector_concat(u, firsts + lane / count, g->lanes / count),
                                 LLVMConstVector(constants + lane, g->lanes));
        match->others[c] = ir_compare(u, LLVMIntNE, indices[c], expected);
    }
    match->others = mask_and(g, g->mask, match->others);
    return true;
}
