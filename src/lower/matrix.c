/* mma and wmma.mma. Each lane unpacks its fragments into its frame, one routine multiplies for the whole warp, and
 * each lane packs its sums again. So conversions become vector code with the rest of the kernel, and one routine serves
 * every type: a float holds a product of two of any of them exactly, and also the longest sum of integers. */
#include "lower/matrix.h"

#include "lower/format.h"
#include "lower/routines/matrix.h"

enum { TF32_BITS = ~0x1fff, FIRST_SUM = 1 };

/* A vector of registers, and the type of the elements in them. */
typedef struct {
    const PtxOperand *registers;
    PtxType type;
} Fragment;

typedef struct {
    Fragment d, a, b, c;
    MatrixProduct layout;
    unsigned sum_count;
    unsigned next_word;
} Product;

static void put(Lowering *l, Product *p, Value value)
{
    for (unsigned at = 0; at < bits_of(value); at += 32)
        ir_store(l, frame_word(l, p->next_word++), ir_extract(l, value, at, l->i32), 4);
}

static Value get(Lowering *l, unsigned index, Type type)
{
    unsigned count = type_bits(type) / 32;
    Value words[2];
    for (unsigned i = 0; i < count; i++)
        words[i] = ir_load(l, frame_word(l, FIRST_SUM + index * count + i), l->i32, 4);
    return ir_bitcast(l, ir_pack(l, words, count), type);
}

/* How many of the routine's values a register has. */
static unsigned values_in(PtxType type) { return type == TYPE_b1 ? 1 : packing_of(type); }

static Value element(Lowering *l, Fragment fragment, unsigned reg, unsigned index)
{
    Value word = read_operand(l, &fragment.registers->items[reg]);
    PtxType type = fragment.type;
    unsigned bits = ptx_bits(type);
    if (type == TYPE_tf32)
        return ir_mask(l, word, (uint32_t)TF32_BITS);
    if (bits >= 32 || type == TYPE_b1)
        return word;
    if (ptx_is_float(type))
        return float_element(l, word, type, index, false);
    return LLVMBuildSIToFP(l->builder, ir_field(l, word, index * bits, bits, ptx_is_signed(type)), l->f32, "");
}

/* The registers of a factor go by tile, then along k, and then by half. */
static void put_factor(Lowering *l, Product *p, Fragment factor, unsigned planes, unsigned halves)
{
    unsigned packing = values_in(factor.type);
    for (unsigned plane = 0; plane < planes; plane++)
        for (unsigned half = 0; half < halves; half++)
            put(l, p, element(l, factor, plane / packing * halves + half, plane % packing));
}

static Value addend(Lowering *l, const Product *p, unsigned index)
{
    unsigned packing = packing_of(p->c.type);
    return element(l, p->c, index / packing, index % packing);
}

/* Integers are summed from zero, as a float cannot hold C. */
static Value integer_sum(Lowering *l, const Product *p, unsigned index)
{
    Value sum =
        p->a.type == TYPE_b1 ? get(l, index, l->i32) : LLVMBuildFPToSI(l->builder, get(l, index, l->f32), l->i32, "");
    Value c = addend(l, p, index);
    return ptx_has(l->inst, MOD_satfinite) ? INTRINSIC(l, "sadd.sat", sum, c) : ir_add(l, sum, c);
}

static Value float_sum(Lowering *l, const Product *p, unsigned index)
{
    if (p->d.type == TYPE_f64)
        return get(l, index, l->f64);
    Value sum = get(l, index, l->f32);
    if (ptx_has(l->inst, MOD_satfinite)) {
        double largest = p->d.type == TYPE_f16 ? 65504 : 0x1.fffffep127;
        Value limit = INTRINSIC(l, "copysign", real_like(sum, largest), sum);
        sum = ir_select(l, ir_is_nan(l, sum), real_like(sum, 0), ir_select(l, is_below(l, sum, largest), sum, limit));
    }
    return p->d.type == TYPE_f16 ? float_result(l, sum, TYPE_f16, (FloatMode){.rounding = ROUND_NEAREST}) : sum;
}

/* All are read before any is written, as D and C may share registers in any order. */
static void write_sums(Lowering *l, const Product *p)
{
    Value sums[8];
    for (unsigned i = 0; i < p->sum_count; i++)
        sums[i] = p->d.type == TYPE_s32 ? integer_sum(l, p, i) : float_sum(l, p, i);
    unsigned packing = packing_of(p->d.type);
    for (unsigned i = 0; i < p->sum_count; i += packing)
        write_operand(l, &p->d.registers->items[i / packing], packing > 1 ? ir_pack(l, sums + i, packing) : sums[i]);
}

static bool is_sparse(const PtxInst *inst) { return ptx_has(inst, MOD_sp) || ptx_has(inst, MOD_sp_ordered); }
static bool is_in_quad_pairs(const Product *p, const PtxInst *inst)
{
    return inst->shape.k == 4 && p->a.type == TYPE_f16;
}

static Product describe(const PtxInst *inst)
{
    /* wmma leaves out the types of the factors if they are .f16. */
    bool is_short = !inst->types[2];
    Tiling tiling = tiling_of(inst);
    Fragment a = {&inst->operands[1], is_short ? TYPE_f16 : inst->types[1]};
    Fragment b = {&inst->operands[2], is_short ? TYPE_f16 : inst->types[2]};
    Product p = {.d = {&inst->operands[0], inst->type},
                 .a = tiling.is_transposed ? b : a,
                 .b = tiling.is_transposed ? a : b,
                 .c = {&inst->operands[3], inst->types[is_short ? 1 : 3]}};
    p.sum_count = p.d.registers->count * packing_of(p.d.type);
    p.layout = (MatrixProduct){
        .a_tiles = tiling.a_tiles,
        .b_tiles = tiling.b_tiles,
        .halves = tiling.halves,
        .planes = is_in_quad_pairs(&p, inst) ? 4 : inst->shape.k / 4 / (a.type == TYPE_b1 ? 32 : 1),
        .packing = values_in(a.type),
        .selector = is_sparse(inst) ? inst->operands[5].value & 3 : 0,
        .rounding = float_mode(inst).rounding,
        .is_xor = ptx_has(inst, MOD_xor),
        .a_by_column = ptx_mod(inst, GROUP_LAYOUT) == MOD_col,
        .b_by_row = ptx_second_mod(inst, GROUP_LAYOUT) == MOD_row,
        .c_is_f16 = p.c.type == TYPE_f16,
        .d_is_f16 = p.d.type == TYPE_f16,
    };
    return p;
}

static const char *routine_for(const Product *p, const PtxInst *inst)
{
    if (p->a.type == TYPE_f64)
        return p->layout.rounding == ROUND_NEAREST ? "multiply_doubles" : "multiply_doubles_directed";
    return p->a.type == TYPE_b1        ? "multiply_bits"
           : is_sparse(inst)           ? "multiply_sparse"
           : is_in_quad_pairs(p, inst) ? "multiply_in_quad_pairs"
                                       : "multiply_floats";
}

Value lower_mma(Lowering *l, const PtxInst *inst)
{
    Product p = describe(inst);
    MatrixProduct layout = p.layout;
    put(l, &p, const32(l, (MatrixWord){.product = layout}.word));
    for (unsigned i = 0; i < p.sum_count; i++)
        put(l, &p, p.c.type == TYPE_s32 ? const32(l, 0) : addend(l, &p, i));
    put_factor(l, &p, p.a, layout.a_tiles * layout.planes / (is_sparse(inst) ? 2 : 1), layout.halves);
    put_factor(l, &p, p.b, layout.b_tiles * layout.planes, 1);
    if (is_sparse(inst))
        put(l, &p, source(l, 4));
    MARK(l, WARP_CALL, whole_warp(l), routine_named(l, routine_for(&p, inst)));
    write_sums(l, &p);
    return NULL;
}
