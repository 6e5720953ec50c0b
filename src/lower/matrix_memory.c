/* Moving fragments: wmma.load, wmma.store, ldmatrix, stmatrix and movmatrix. Each lane makes ordinary accesses of its
 * own, so they fault and are checked as any others are. The warp meets around them, as these instructions are .sync. */
#include "lower/matrix.h"

#include "abi/launch.h"

/* ---- wmma ---- */

/* Quads count along a matrix's outer dimension, and the members of a quad along its inner one. */
typedef struct {
    unsigned outer, inner;
} Place;

typedef struct {
    enum { FIRST_FACTOR, SECOND_FACTOR, SUM } role;
    Tiling tiling;
    unsigned bits, packing;
    unsigned register_count; /* A fragment of .f16 repeats these until it has eight. */
    unsigned k_blocks;       /* The registers along k. */
    bool inner_is_contiguous;
    Address lane_start;
    Value stride; /* In bytes. */
} Access;

/* Of the first element of one of lane 0's registers. */
static Place place_of(const Access *a, unsigned reg)
{
    unsigned halves = a->role == SECOND_FACTOR ? 1 : a->tiling.halves;
    if (a->role != SUM)
        return (Place){8 * (reg / (halves * a->k_blocks) * halves + reg % halves),
                       reg / halves % a->k_blocks * 4 * a->packing};
    unsigned index = reg * a->packing, tile = index / 4;
    return (Place){index / 2 % 2 * 8 + (a->tiling.a_tiles - 1) * 16 * tile,
                   index % 2 + (a->tiling.b_tiles - 1) * 8 * tile};
}

static Address element_address(Lowering *l, const Access *a, Place place)
{
    unsigned strides = a->inner_is_contiguous ? place.outer : place.inner;
    unsigned along = a->inner_is_contiguous ? place.inner : place.outer;
    Address line = {a->lane_start.space,
                    ir_add(l, a->lane_start.base, ir_mul(l, a->stride, int_like(a->stride, strides)))};
    return address_add(l, line, along * a->bits / 8);
}

static Value times_eighths(Lowering *l, Value count, unsigned bits)
{
    return bits % 8 ? ir_lshr(l, ir_mul(l, count, int_like(count, bits)), 3)
                    : ir_mul(l, count, int_like(count, bits / 8));
}

static Access plan_access(Lowering *l, const PtxInst *inst, const PtxOperand *address)
{
    bool is_a = ptx_has(inst, MOD_a), is_b = ptx_has(inst, MOD_b), by_rows = ptx_has(inst, MOD_row);
    unsigned rows = is_b ? inst->shape.k : inst->shape.m, columns = is_a ? inst->shape.k : inst->shape.n;
    Access a = {.tiling = tiling_of(inst), .bits = ptx_bits(inst->type), .packing = packing_of(inst->type)};
    a.role = !is_a && !is_b ? SUM : is_b == a.tiling.is_transposed ? FIRST_FACTOR : SECOND_FACTOR;
    a.register_count = rows * columns / WARP_SIZE / a.packing;
    a.k_blocks = inst->shape.k / 4 / a.packing;
    a.inner_is_contiguous = by_rows == (a.role == SUM ? !a.tiling.is_transposed : is_a);
    if (a.bits < 8 && !a.inner_is_contiguous)
        fail(l, ERROR_INVALID, "'%s' must be .row for A and .col for B", inst->mnemonic);

    a.lane_start = operand_address(l, address, inst->space);
    Type offset = LLVMTypeOf(a.lane_start.base);
    Value stride = inst->operand_count > 2 ? source(l, 2) : const32(l, by_rows ? columns : rows);
    a.stride = times_eighths(l, ir_resize(l, stride, offset, false), a.bits);
    Value lane = ir_resize(l, lane_id(l), offset, false), outer = ir_lshr(l, lane, 2), member = ir_mask(l, lane, 3);
    unsigned run = a.role == SUM ? 2 : a.packing;
    Value start = a.inner_is_contiguous ? ir_add(l, ir_mul(l, outer, a.stride), times_eighths(l, member, run * a.bits))
                                        : ir_add(l, ir_mul(l, ir_mul(l, member, int_like(member, run)), a.stride),
                                                 times_eighths(l, outer, a.bits));
    a.lane_start.base = ir_add(l, a.lane_start.base, start);
    return a;
}

/* A register is one access if its elements are neighbours. */
static unsigned pieces_of(const Access *a) { return a->inner_is_contiguous ? 1 : a->packing; }

static Value load_register(Lowering *l, const Access *a, unsigned reg, Type type)
{
    Place place = place_of(a, reg);
    unsigned count = pieces_of(a), bits = type_bits(type) / count;
    Value pieces[4];
    for (unsigned i = 0; i < count; i++, place.inner++)
        pieces[i] = ir_load(l, element_address(l, a, place), count > 1 ? int_type(l, bits) : type, bits / 8);
    return count > 1 ? ir_pack(l, pieces, count) : pieces[0];
}

Value lower_wmma_load(Lowering *l, const PtxInst *inst)
{
    const PtxOperand *fragment = &inst->operands[0];
    MARK(l, SYNC_WARP, whole_warp(l));
    Access a = plan_access(l, inst, &inst->operands[1]);
    Value values[8];
    for (unsigned i = 0; i < fragment->count; i++) {
        values[i] = i < a.register_count ? load_register(l, &a, i, value_type(l, fragment->type))
                                         : values[i - a.register_count];
        write_operand(l, &fragment->items[i], values[i]);
    }
    MARK(l, SYNC_WARP, whole_warp(l));
    return NULL;
}

Value lower_wmma_store(Lowering *l, const PtxInst *inst)
{
    const PtxOperand *fragment = &inst->operands[1];
    MARK(l, SYNC_WARP, whole_warp(l));
    Access a = plan_access(l, inst, &inst->operands[0]);
    for (unsigned reg = 0; reg < fragment->count; reg++) {
        Value value = read_operand(l, &fragment->items[reg]);
        Place place = place_of(&a, reg);
        unsigned count = pieces_of(&a), bits = bits_of(value) / count;
        for (unsigned i = 0; i < count; i++, place.inner++)
            ir_store(l, element_address(l, &a, place),
                     count > 1 ? ir_extract(l, value, i * bits, int_type(l, bits)) : value, bits / 8);
    }
    MARK(l, SYNC_WARP, whole_warp(l));
    return NULL;
}

/* ---- ldmatrix and its kin ---- */

enum { ROW_WORDS = 4, ROW_BYTES = 4 * ROW_WORDS };

/* The first eight lanes for each matrix move a row between memory and the frame. The others' addresses are ignored. */
static void move_rows(Lowering *l, const PtxOperand *operand, unsigned matrices, bool to_memory)
{
    BasicBlock done = matrices < 4 ? ir_if(l, ir_compare(l, LLVMIntULT, lane_id(l), const32(l, 8 * matrices))) : NULL;
    Address row = operand_address(l, operand, l->inst->space);
    Value words[ROW_WORDS];
    for (unsigned i = 0; i < ROW_WORDS; i++)
        words[i] = to_memory ? ir_load(l, frame_word(l, i), l->i32, 4)
                             : ir_load(l, address_add(l, row, 4 * i), l->i32, i ? 4 : ROW_BYTES);
    for (unsigned i = 0; i < ROW_WORDS; i++)
        ir_store(l, to_memory ? address_add(l, row, 4 * i) : frame_word(l, i), words[i],
                 to_memory && !i ? ROW_BYTES : 4);
    if (done)
        block_enter(l, done);
}

Value lower_ldmatrix(Lowering *l, const PtxInst *inst)
{
    const PtxOperand *fragments = &inst->operands[0];
    MARK(l, SYNC_WARP, whole_warp(l));
    move_rows(l, &inst->operands[1], fragments->count, false);
    MARK(l, WARP_CALL, whole_warp(l),
         routine_named(l, ptx_has(inst, MOD_trans) ? "columns_to_fragments" : "rows_to_fragments"));
    for (unsigned i = 0; i < fragments->count; i++)
        write_operand(l, &fragments->items[i], ir_load(l, frame_word(l, i), l->i32, 4));
    return NULL;
}

Value lower_stmatrix(Lowering *l, const PtxInst *inst)
{
    const PtxOperand *fragments = &inst->operands[1];
    for (unsigned i = 0; i < fragments->count; i++)
        ir_store(l, frame_word(l, i), read_operand(l, &fragments->items[i]), 4);
    MARK(l, WARP_CALL, whole_warp(l),
         routine_named(l, ptx_has(inst, MOD_trans) ? "fragments_to_columns" : "fragments_to_rows"));
    move_rows(l, &inst->operands[0], fragments->count, true);
    MARK(l, SYNC_WARP, whole_warp(l));
    return NULL;
}

Value lower_movmatrix(Lowering *l, const PtxInst *inst)
{
    (void)inst;
    ir_store(l, frame_word(l, 0), source(l, 1), 4);
    MARK(l, WARP_CALL, whole_warp(l), routine_named(l, "transpose_fragment"));
    return ir_load(l, frame_word(l, 0), l->i32, 4);
}
