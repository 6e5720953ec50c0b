/* Loads and stores. The shape of the address decides how: a window of neighbouring elements, one element for a whole
 * part, or a gather. A shape that is not certain is tested first. */
#include "widen/gang.h"

#include "abi/services.h"

#include <llvm/Config/llvm-config.h>
#include <stdlib.h>

enum {
    MOST_FIELDS = 8,
    SPARSEST_WINDOW = 4, /* Elements in a window for each that is wanted. */
    LARGEST_WINDOW = 8 * 16,
};

/* Accesses of one kind and size to the fields of one struct in each lane. They are done together. */
typedef struct {
    Gang *g;
    Val members[MOST_FIELDS];
    int64_t offsets[MOST_FIELDS]; /* From `address`. */
    Vec values[MOST_FIELDS];      /* Those to store, or those loaded. */
    unsigned count;
    bool stores;
    Space space;
    Ty type;
    int64_t size;
    Val address;
    Shape shape;
} Group;

/* An address as base + index * scale. */
typedef struct {
    Val base;  /* A pointer. */
    Val index; /* A value of the region. */
    int64_t scale;
    bool is_signed;
} Indexed;

static Ty accessed_type(const Gang *g, Val access)
{
    return gang_element(g, LLVMTypeOf(ir_opcode(access) == LLVMLoad ? access : ir_operand(access, 0)));
}

static Val plain(const Group *group, Val access)
{
    LLVMSetAlignment(access, 1);
    return bind_aliasing(group->g->u, access, group->space);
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

/* ---- Known patterns ---- */

/* Some neighbouring lanes of one chunk and one part. */
typedef struct {
    unsigned first, count;
    int64_t start;   /* The offset of the lowest byte that they touch from the address of the part's first lane. */
    unsigned extent; /* In elements from there; 0 if they are too far apart for a window. */
    bool flat, repeats;
    int elements[MOST_FIELDS * 16]; /* Where each field of each lane is, by field and then lane. */
} Run;

static Run run_at(const Group *group, unsigned span, unsigned first)
{
    Run run = {.first = first, .count = MIN(span, group->g->lanes), .start = INT64_MAX, .flat = true};
    int64_t places[MOST_FIELDS * 16], end = INT64_MIN, lead = shape_step(group->shape, first, span);
    unsigned total = group->count * run.count;
    bool regular = true;
    for (unsigned i = 0; i < total; i++) {
        int64_t step = shape_step(group->shape, first + i % run.count, span);
        run.flat &= step == lead;
        regular &= step % group->size == 0 && step > INT32_MIN && step < INT32_MAX;
        places[i] = regular ? step + group->offsets[i / run.count] : 0;
        run.start = MIN(run.start, places[i]);
        end = MAX(end, places[i]);
    }
    int64_t extent = (end - run.start) / group->size + 1;
    if (!regular || extent > MIN(SPARSEST_WINDOW * total, LARGEST_WINDOW))
        return run;
    run.extent = (unsigned)extent;
    bool taken[LARGEST_WINDOW] = {0};
    for (unsigned i = 0; i < total; i++) {
        run.elements[i] = (int)((places[i] - run.start) / group->size);
        run.repeats |= taken[run.elements[i]];
        taken[run.elements[i]] = true;
    }
    return run;
}

static Val masked_access(const Group *group, const char *name, Ty type, Val value, Val pointer, Val mask)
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

/* Loads a window or stores to it, a register at a time. `sources` says which of the run's values belongs at each of its
 * elements. */
static Val move_window(const Group *group, const Run *run, Val pointer, Val mask, Val values)
{
    Unit *u = group->g->u;
    int sources[LARGEST_WINDOW], lanes[LARGEST_WINDOW];
    for (unsigned i = 0; i < LARGEST_WINDOW; i++)
        sources[i] = lanes[i] = -1;
    for (unsigned i = 0; i < group->count * run->count; i++) {
        sources[run->elements[i]] = (int)i;
        lanes[run->elements[i]] = (int)(i % run->count);
    }

    unsigned size = 1, pieces = 0;
    while (size < run->extent && size * group->size < 4 * group->g->lanes)
        size *= 2;
    Ty type = LLVMVectorType(group->type, size);
    Val loaded[LARGEST_WINDOW], all = LLVMConstAllOnes(LLVMVectorType(u->i1, run->count));
    for (unsigned at = 0; at < run->extent; at += size) {
        Val place = ir_offset(u, pointer, run->start + at * group->size);
        Val wanted = vector_shuffle(u, mask ? mask : all, lanes + at, size);
        Val value = values ? vector_shuffle(u, values, sources + at, size) : NULL;
        if (value)
            masked_access(group, "masked.store", type, value, place, wanted);
        else if (!mask && at + size <= run->extent) /* What lies between two readable elements is readable. */
            loaded[pieces++] = plain(group, ir_load(u, type, place));
        else
            loaded[pieces++] = masked_access(group, "masked.load", type, NULL, place, wanted);
    }
    return values ? NULL : vector_concat(u, loaded, pieces);
}

static Val field_pointer(const Group *group, Val part, unsigned span, unsigned lane, unsigned field)
{
    return ir_offset(group->g->u, part, shape_step(group->shape, lane, span) + group->offsets[field]);
}

/* A pointer for a run that is the same in all its lanes, and safe to read even if none of them is active. */
static Val if_active(Gang *g, Val pointer, Val mask)
{
    Unit *u = g->u;
    if (!mask)
        return pointer;
    Val bits = ir_bitcast(u, mask, LLVMIntTypeInContext(u->context, LLVMGetVectorSize(LLVMTypeOf(mask))));
    return ir_select(u, ir_compare_int(u, LLVMIntNE, bits, 0), pointer, g->place.block);
}

static void load_run(const Group *group, const Run *run, Val part, unsigned span, Val mask, Val *fields)
{
    Unit *u = group->g->u;
    Val window = run->extent && !run->flat ? move_window(group, run, part, mask, NULL) : NULL;
    for (unsigned f = 0; f < group->count; f++) {
        if (window) {
            fields[f] = vector_shuffle(u, window, run->elements + (size_t)f * run->count, run->count);
        } else if (run->flat) {
            Val pointer = if_active(group->g, field_pointer(group, part, span, run->first, f), mask);
            fields[f] = arithmetic_splat(u, plain(group, ir_load(u, group->type, pointer)), run->count);
        } else {
            fields[f] = LLVMGetPoison(LLVMVectorType(group->type, run->count));
            for (unsigned i = 0; i < run->count; i++) {
                Val value = plain(group, ir_load(u, group->type, field_pointer(group, part, span, run->first + i, f)));
                fields[f] = LLVMBuildInsertElement(u->b, fields[f], value, ir_int(u->i32, i), "");
            }
        }
    }
}

static void store_run(const Group *group, const Run *run, Val part, unsigned span, Val mask)
{
    Gang *g = group->g;
    Unit *u = g->u;
    Val fields[MOST_FIELDS];
    for (unsigned f = 0; f < group->count; f++)
        fields[f] = vector_slice(u, group->values[f][run->first / g->lanes], run->first % g->lanes, run->count);
    if (run->extent) {
        move_window(group, run, part, mask, vector_concat(u, fields, group->count));
        return;
    }
    for (unsigned i = 0; i < run->count; i++)
        for (unsigned f = 0; f < group->count; f++)
            plain(group, ir_store(u, LLVMBuildExtractElement(u->b, fields[f], ir_int(u->i32, i), ""),
                                  field_pointer(group, part, span, run->first + i, f)));
}

/* `parts` has a pointer for the first lane of each part. */
static void move_by_pattern(Group *group, const Val *parts, unsigned span, Vec mask)
{
    Gang *g = group->g;
    unsigned count = MIN(span, g->lanes);
    for (unsigned f = 0; f < group->count && !group->stores; f++)
        group->values[f] = gang_new_vec(g);
    for (unsigned c = 0; c < g->chunks; c++) {
        Val pieces[MOST_FIELDS][16], fields[MOST_FIELDS];
        for (unsigned i = 0; i < g->lanes / count; i++) {
            Run run = run_at(group, span, c * g->lanes + i * count);
            Val active = mask ? vector_slice(g->u, mask[c], i * count, count) : NULL;
            if (group->stores) {
                store_run(group, &run, parts[run.first / span], span, active);
                continue;
            }
            load_run(group, &run, parts[run.first / span], span, active, fields);
            for (unsigned f = 0; f < group->count; f++)
                pieces[f][i] = fields[f];
        }
        for (unsigned f = 0; f < group->count && !group->stores; f++)
            group->values[f][c] = vector_concat(g->u, pieces[f], g->lanes / count);
    }
}

/* Whether the pattern can be followed under a mask. */
static bool suits_masks(const Group *group, unsigned span)
{
    unsigned smallest = group->g->u->target->masked_bytes;
    for (unsigned first = 0; first < group->g->width; first += MIN(span, group->g->lanes)) {
        Run run = run_at(group, span, first);
        if (!(run.flat && !group->stores) && !(run.extent && !run.repeats && smallest && group->size >= smallest))
            return false;
    }
    return true;
}

/* ---- Any addresses ---- */

static bool is_uniform(const Gang *g, Val value) { return shape_is_uniform(gang_shape(g, value)); }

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
        if (op == LLVMAdd && (is_uniform(g, ir_operand(index, 0)) || is_uniform(g, ir_operand(index, 1)))) {
            unsigned term = is_uniform(g, ir_operand(index, 1));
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
            plain(group, ir_store(u, lanes_get(g, arrays[f], group->type, loop.lane), pointer));
        else
            lanes_put(g, arrays[f], loop.lane, plain(group, ir_load(u, group->type, pointer)));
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
            structs[i] = vector_shuffle(u, plain(group, whole), widening, padded);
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

static void move_anywhere(Group *group)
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

/* ---- Choosing ---- */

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

/* Compares the lanes' indices with the likely shape. Returns NULL if no test could pass. */
static Val test_likely_shape(const Group *group, unsigned span, Val *parts)
{
    Gang *g = group->g;
    Unit *u = g->u;
    Indexed indexed = decompose(group);
    Ty type = gang_element(g, LLVMTypeOf(indexed.index));
    int64_t steps[MAX_GANG];
    Val constants[MAX_GANG], firsts[MAX_GANG], guard = NULL;
    for (unsigned lane = 0; lane < g->width; lane++) {
        int64_t step = shape_step(group->shape, lane, span);
        if (step % indexed.scale || step != (int32_t)step)
            return NULL;
        constants[lane] = ir_int(type, steps[lane] = step / indexed.scale);
    }

    Vec indices = gang_vector(g, indexed.index), differs = gang_new_vec(g);
    unsigned count = MIN(span, g->lanes);
    for (unsigned lane = 0; lane < g->width; lane += count) {
        if (lane % span) {
            firsts[lane / count] = firsts[lane / count - 1];
            continue;
        }
        Val first = LLVMBuildExtractElement(u->b, indices[lane / g->lanes], ir_int(u->i32, lane % g->lanes), "");
        first = LLVMBuildFreeze(u->b, first, "");
        firsts[lane / count] = arithmetic_splat(u, first, count);
        parts[lane / span] = indexed_pointer(u, &indexed, first, 0);
        if (type == u->i32 && group->space != SPACE_SHARED && (g->mask || g->shapes->huge_objects))
            guard = gang_both(g, guard, stays_in_range(g, first, steps + lane, span, indexed.is_signed));
    }
    for (unsigned c = 0, lane = 0; c < g->chunks; c++, lane += g->lanes) {
        Val expected = ir_binary(u, LLVMAdd, vector_concat(u, firsts + lane / count, g->lanes / count),
                                 LLVMConstVector(constants + lane, g->lanes));
        differs[c] = ir_compare(u, LLVMIntNE, indices[c], expected);
    }
    return gang_both(g, guard, LLVMBuildNot(u->b, mask_any(g, mask_and(g, g->mask, differs)), ""));
}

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
    Run first = run_at(group, span, 0);
    bool windowed = first.extent && !(first.flat && group->stores), maskable = span > 1 && suits_masks(group, span);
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
        wide->parts[lane / shape.span] = plain(&group, ir_load(u, accessed_type(g, load), pointer));
    }
}

static void store_once(Gang *g, Val store)
{
    Val value = ir_operand(store, 0), address = gang_lane(g, ir_address(g->u, store), 0);
    Val chosen = is_uniform(g, value) ? gang_lane(g, value, 0)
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
        if (stores ? is_uniform(g, address) : shape_has_parts(gang_shape(g, access))) {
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

void emit_alignment_test(Gang *g, Val marker)
{
    Unit *u = g->u;
    Val value = ir_operand(marker, 0), bits = ir_operand(marker, 1), seen = NULL;
    Shape shape = gang_shape(g, value);
    bool by_parts = shape_has_parts(shape) && (!g->mask || shape.span == g->width);
    for (unsigned lane = 0; by_parts && lane < g->width; lane++)
        by_parts = !((uint64_t)shape_step(shape, lane, shape.span) & LLVMConstIntGetZExtValue(bits));

    if (by_parts) {
        for (unsigned lane = 0; lane < g->width; lane += shape.span)
            seen = seen ? ir_binary(u, LLVMOr, seen, gang_lane(g, value, lane)) : gang_lane(g, value, lane);
        ir_mark(u, MARKER_ALIGNED, VALS(seen, bits, seen));
        return;
    }
    Vec values = gang_vector(g, value), odd = gang_splat(g, ir_resize(u, bits, u->i32));
    for (unsigned c = 0; c < g->chunks; c++)
        odd[c] =
            ir_compare_int(u, LLVMIntNE, ir_binary(u, LLVMAnd, ir_resize(u, values[c], LLVMTypeOf(odd[c])), odd[c]), 0);
    Bb after = ir_begin_if(u, mask_any(g, mask_and(g, g->mask, odd)), ODDS_UNLIKELY);
    ir_mark(u, MARKER_FAULT, VALS(ir_int(u->i32, FAULT_MISALIGNED), ir_int(u->i64, 0)));
    ir_end_if(u, after);
}

void emit_prefetch(Gang *g, Val marker)
{
    enum { LINE = 64, WIDEST_LANE = 64 };
    Unit *u = g->u;
    Val address = ir_operand(marker, 0), distance = ir_operand(marker, 1);
    Shape shape = gang_shape(g, address);
    if (!shape_has_parts(shape) || !is_uniform(g, distance) || shape_flat_span(g->shapes, shape) == shape.span)
        return;
    for (unsigned first = 0; first < g->width; first += shape.span) {
        int64_t last = shape_step(shape, first + shape.span - 1, shape.span);
        if (last < 0 || last > (int64_t)WIDEST_LANE * shape.span)
            continue;
        Val start =
            ir_from_integer(u, ir_binary(u, LLVMAdd, gang_lane(g, address, first), gang_lane(g, distance, 0)), u->ptr);
        for (int64_t offset = 0; offset <= last; offset += LINE)
            ir_intrinsic(u, "prefetch", TYS(u->ptr),
                         VALS(ir_offset(u, start, offset), ir_int(u->i32, 0), ir_int(u->i32, 3), ir_int(u->i32, 1)));
    }
}
