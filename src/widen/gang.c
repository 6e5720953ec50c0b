#include "widen/gang.h"

Ty gang_element(const Gang *g, Ty type) { return ir_has_kind(type, LLVMPointerTypeKind) ? g->u->i64 : type; }

Wide *gang_define(Gang *g, Val value)
{
    Wide *wide = NEW(&g->u->arena, Wide);
    Shape shape = gang_shape(g, value);
    if (shape_has_parts(shape))
        wide->parts = NEW_ARRAY(&g->u->arena, Val, g->width / shape.span);
    map_put(&g->u->arena, &g->wides, value, wide);
    return wide;
}

Val gang_lane(Gang *g, Val value, unsigned lane)
{
    Ty type = gang_element(g, LLVMTypeOf(value));
    if (!ir_opcode(value))
        return type == LLVMTypeOf(value) || (LLVMIsAFunction(value) && LLVMGetIntrinsicID(value))
                   ? value
                   : LLVMConstPtrToInt(value, type);
    Shape shape = gang_shape(g, value);
    if (shape_is_constant(shape))
        return ir_int(type, shape.offsets[lane]);
    const Wide *wide = map_get(&g->wides, value);
    return ir_add_int(g->u, wide->parts[lane / shape.span], shape_step(shape, lane, shape.span));
}

Val gang_both(Gang *g, Val a, Val b) { return a && b && a != b ? ir_binary(g->u, LLVMAnd, a, b) : a ? a : b; }

Vec gang_splat(Gang *g, Val scalar)
{
    Vec vector = gang_new_vec(g);
    for (unsigned c = 0; c < g->chunks; c++)
        vector[c] = c ? vector[0] : arithmetic_splat(g->u, scalar, g->lanes);
    return vector;
}

static Val chunk_from_parts(Gang *g, const Wide *wide, Shape shape, unsigned first)
{
    Unit *u = g->u;
    unsigned count = MIN(shape.span, g->lanes);
    Val pieces[MAX_GANG], steps[MAX_GANG];
    for (unsigned i = 0; i < g->lanes / count; i++)
        pieces[i] = arithmetic_splat(u, wide->parts[(first + i * count) / shape.span], count);
    Val chunk = vector_concat(u, pieces, g->lanes / count);
    if (shape_flat_span(g->shapes, shape) == shape.span)
        return chunk;
    for (unsigned i = 0; i < g->lanes; i++)
        steps[i] = ir_int(LLVMTypeOf(wide->parts[0]), shape_step(shape, first + i, shape.span));
    return ir_binary(u, LLVMAdd, chunk, LLVMConstVector(steps, g->lanes));
}

/* Takes uniform terms off a sum, as a long chain of them is best taken in one step. */
static Val without_uniform_terms(Gang *g, Val value)
{
    while (ir_opcode(value) == LLVMAdd) {
        unsigned term = gang_is_uniform(g, ir_operand(value, 1));
        if (!gang_is_uniform(g, ir_operand(value, term)))
            break;
        value = ir_operand(value, !term);
    }
    return value;
}

static Val uniform_terms(Gang *g, Val sum, Val rest, unsigned lane)
{
    return ir_binary(g->u, LLVMSub, gang_lane(g, sum, lane), gang_lane(g, rest, lane));
}

/* The parts of a modular value do not give its lanes, so those are computed where they are wanted, which is seldom. */
static Vec compute_modular(Gang *g, Val value)
{
    Val rest = without_uniform_terms(g, value);
    if (rest == value)
        return emit_vector_operation(g, value);
    Vec from = gang_vector(g, rest), sum = gang_splat(g, uniform_terms(g, value, rest, 0));
    for (unsigned c = 0; c < g->chunks; c++)
        sum[c] = ir_binary(g->u, LLVMAdd, from[c], sum[c]);
    return sum;
}

Val gang_step(Gang *g, Shape shape, unsigned first, unsigned span, Val lane)
{
    Unit *u = g->u;
    Ty type = LLVMIntTypeInContext(u->context, shape.bits);
    Val steps[MAX_GANG];
    uint64_t stride = span > 1 ? (uint64_t)shape_step(shape, first + 1, span) : 0;
    bool even = true;
    for (unsigned i = 0; i < span; i++) {
        steps[i] = ir_int(type, shape_step(shape, first + i, span));
        even &= steps[i] == ir_int(type, (int64_t)(stride * i));
    }
    return even ? ir_binary_int(u, LLVMMul, ir_resize(u, lane, type), (int64_t)stride)
                : LLVMBuildExtractElement(u->b, LLVMConstVector(steps, span), lane, "");
}

/* The true value in one of `span` lanes from `first`, which is chosen as the code runs. */
static Val value_in_lane(Gang *g, Val value, unsigned first, unsigned span, Val lane)
{
    Unit *u = g->u;
    Shape shape = gang_shape(g, value);
    if (shape_is_uniform(shape))
        return gang_lane(g, value, 0);
    if (shape.grade == GRADE_EXACT)
        return ir_binary(u, LLVMAdd, gang_lane(g, value, first), gang_step(g, shape, first, span, lane));
    Val rest = without_uniform_terms(g, value), operands[3];
    if (rest != value)
        return ir_binary(u, LLVMAdd, value_in_lane(g, rest, first, span, lane), uniform_terms(g, value, rest, first));
    if (ir_opcode(value) == LLVMPHI)
        return LLVMBuildExtractElement(u->b, vector_of_lanes(g, gang_vector(g, value), first, span), lane, "");
    for (unsigned i = 0; i < ir_operand_count(value); i++)
        operands[i] = value_in_lane(g, ir_operand(value, i), first, span, lane);
    return lanes_copy(g, value, operands);
}

Val gang_part_address(Gang *g, Val address, unsigned first)
{
    Unit *u = g->u;
    Shape shape = gang_shape(g, address);
    if (shape.grade == GRADE_EXACT || !g->mask)
        return gang_lane(g, address, first);
    int64_t offset = 0;
    Val lane = mask_first_active(g, first, shape.span), root = ir_strip_offset(address, &offset);
    Val active = value_in_lane(g, root, first, shape.span, lane);
    return ir_add_int(u, ir_binary(u, LLVMSub, active, gang_step(g, shape, first, shape.span, lane)), offset);
}

Vec gang_vector(Gang *g, Val value)
{
    if (!ir_opcode(value))
        return gang_splat(g, gang_lane(g, value, 0));
    Shape shape = gang_shape(g, value);
    Wide *wide = map_get(&g->wides, value);
    bool constant = shape_is_constant(shape);
    if (!constant && wide->chunks && (!wide->chunks_in || wide->chunks_in == LLVMGetInsertBlock(g->u->b)))
        return wide->chunks;

    Vec vector = shape.grade == GRADE_MODULAR ? compute_modular(g, value) : gang_new_vec(g);
    for (unsigned c = 0; c < g->chunks && shape.grade != GRADE_MODULAR; c++)
        vector[c] = constant ? shape_constant(g->shapes, shape, c * g->lanes, g->lanes)
                             : chunk_from_parts(g, wide, shape, c * g->lanes);
    if (!constant) {
        wide->chunks = vector;
        wide->chunks_in = LLVMGetInsertBlock(g->u->b);
    }
    return vector;
}

static Val shuffle_pair(Unit *u, Val a, Val b, const int *indices, unsigned count)
{
    Val *elements = NEW_ARRAY(&u->arena, Val, count);
    for (unsigned i = 0; i < count; i++)
        elements[i] = ir_int(u->i32, indices[i] < 0 ? (int)LLVMGetVectorSize(LLVMTypeOf(a)) : indices[i]);
    return LLVMBuildShuffleVector(u->b, a, b, LLVMConstVector(elements, count), "");
}

static const int *counting_from(Unit *u, unsigned first, unsigned count)
{
    int *indices = NEW_ARRAY(&u->arena, int, count);
    for (unsigned i = 0; i < count; i++)
        indices[i] = (int)(first + i);
    return indices;
}

Val vector_shuffle(Unit *u, Val vector, const int *indices, unsigned count)
{
    bool same = count == LLVMGetVectorSize(LLVMTypeOf(vector));
    for (unsigned i = 0; i < count; i++)
        same &= indices[i] == (int)i;
    return same ? vector : shuffle_pair(u, vector, LLVMConstNull(LLVMTypeOf(vector)), indices, count);
}

Val vector_slice(Unit *u, Val vector, unsigned first, unsigned count)
{
    return vector_shuffle(u, vector, counting_from(u, first, count), count);
}

Val vector_concat(Unit *u, const Val *vectors, unsigned count)
{
    if (count == 1)
        return vectors[0];
    unsigned half = 1u << (31 - __builtin_clz(count - 1));
    Val a = vector_concat(u, vectors, half), b = vector_concat(u, vectors + half, count - half);
    unsigned a_size = LLVMGetVectorSize(LLVMTypeOf(a)), b_size = LLVMGetVectorSize(LLVMTypeOf(b));
    if (b_size < a_size) {
        int *padded = NEW_ARRAY(&u->arena, int, a_size);
        for (unsigned i = 0; i < a_size; i++)
            padded[i] = i < b_size ? (int)i : -1;
        b = vector_shuffle(u, b, padded, a_size);
    }
    return shuffle_pair(u, a, b, counting_from(u, 0, a_size + b_size), a_size + b_size);
}

Vec mask_blend(Gang *g, Vec mask, Vec active, Vec inactive)
{
    if (!mask)
        return active;
    Vec blend = gang_new_vec(g);
    for (unsigned c = 0; c < g->chunks; c++)
        blend[c] = ir_select(g->u, mask[c], active[c], inactive[c]);
    return blend;
}

/* By a select, as the condition may be poison in the other lanes. */
Vec mask_and(Gang *g, Vec mask, Vec condition)
{
    return mask_blend(g, mask, condition, gang_splat(g, ir_int(g->u->i1, 0)));
}

Vec mask_not(Gang *g, Vec condition)
{
    Vec inverse = gang_new_vec(g);
    for (unsigned c = 0; c < g->chunks; c++)
        inverse[c] = LLVMBuildNot(g->u->b, condition[c], "");
    return inverse;
}

static Val fold_chunks(Gang *g, LLVMOpcode op, const Val *chunks, unsigned count)
{
    if (count == 1)
        return chunks[0];
    return ir_binary(g->u, op, fold_chunks(g, op, chunks, count / 2),
                     fold_chunks(g, op, chunks + count / 2, count / 2));
}

static Val chunk_bits(Gang *g, Val chunk)
{
    return ir_bitcast(g->u, chunk, LLVMIntTypeInContext(g->u->context, g->lanes));
}

Val mask_any(Gang *g, Vec mask)
{
    if (!mask)
        return ir_int(g->u->i1, true);
    return ir_compare_int(g->u, LLVMIntNE, chunk_bits(g, fold_chunks(g, LLVMOr, mask, g->chunks)), 0);
}

Val mask_all(Gang *g, Vec mask)
{
    if (!mask)
        return ir_int(g->u->i1, true);
    return ir_compare_int(g->u, LLVMIntEQ, chunk_bits(g, fold_chunks(g, LLVMAnd, mask, g->chunks)), -1);
}

Val mask_bits(Gang *g, Vec mask)
{
    return mask ? ir_bitcast(g->u, vector_concat(g->u, mask, g->chunks), g->bits) : LLVMConstAllOnes(g->bits);
}

Vec mask_from_bits(Gang *g, Val bits)
{
    Unit *u = g->u;
    Vec mask = gang_new_vec(g);
    for (unsigned c = 0; c < g->chunks; c++) {
        Val own = ir_binary_int(u, LLVMLShr, bits, (int64_t)c * g->lanes);
        mask[c] = ir_bitcast(u, ir_resize(u, own, LLVMIntTypeInContext(u->context, g->lanes)), gang_chunk(g, u->i1));
    }
    return mask;
}

Val vector_of_lanes(Gang *g, Vec vector, unsigned first, unsigned count)
{
    return count < g->lanes ? vector_slice(g->u, vector[first / g->lanes], first % g->lanes, count)
                            : vector_concat(g->u, vector + first / g->lanes, count / g->lanes);
}

static Val bits_of(Gang *g, unsigned first, unsigned count)
{
    return ir_bitcast(g->u, vector_of_lanes(g, g->mask, first, count), LLVMIntTypeInContext(g->u->context, count));
}

Val mask_any_of(Gang *g, unsigned first, unsigned count)
{
    return g->mask ? ir_compare_int(g->u, LLVMIntNE, bits_of(g, first, count), 0) : ir_int(g->u->i1, true);
}

Val mask_first_active(Gang *g, unsigned first, unsigned count)
{
    Unit *u = g->u;
    if (!g->mask)
        return ir_int(u->i32, 0);
    Val bits = bits_of(g, first, count);
    Ty type = LLVMTypeOf(bits);
    bits = ir_binary(u, LLVMOr, bits, ir_binary_int(u, LLVMShl, ir_int(type, 1), count - 1));
    return ir_resize(u, ir_intrinsic(u, "cttz", TYS(type), VALS(bits, ir_int(u->i1, true))), u->i32);
}
