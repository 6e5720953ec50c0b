/* The video instructions, which work on parts of words. Some scalar forms do not do on a GPU what the PTX manual
 * says; these do as the GPU does. */
#include "lower/instructions.h"

enum { INTERMEDIATE_BITS = 34 };

static bool is_comparison(const PtxInst *inst) { return ptx_mod(inst, GROUP_COMPARE) != MOD_NONE; }

/* Operand 0 is the destination, whose type a comparison does not state. */
static bool is_signed(const PtxInst *inst, unsigned operand)
{
    if (is_comparison(inst))
        return operand > 0 && ptx_is_signed(inst->types[operand - 1]);
    return ptx_is_signed(inst->types[operand]);
}

static Value shift_count(Lowering *l, const PtxInst *inst, Value count)
{
    return ptx_has(inst, MOD_wrap) ? ir_mask(l, count, 31) : ir_min(l, count, int_like(count, 32), false);
}

/* Halves round away from zero. */
static Value average(Lowering *l, Value a, Value b)
{
    Value sum = ir_add(l, a, b), is_positive = ir_compare(l, LLVMIntSGE, sum, int_like(sum, 0));
    return ir_shift_right(l, ir_add(l, sum, ir_resize(l, is_positive, LLVMTypeOf(sum), false)), const32(l, 1), true);
}

static Value operate(Lowering *l, const PtxInst *inst, Value a, Value b)
{
    switch (inst->op) {
    case OP_vadd:
    case OP_vadd2:
    case OP_vadd4: return ir_add(l, a, b);
    case OP_vsub:
    case OP_vsub2:
    case OP_vsub4: return ir_sub(l, a, b);
    case OP_vmin:
    case OP_vmin2:
    case OP_vmin4: return ir_min(l, a, b, true);
    case OP_vmax:
    case OP_vmax2:
    case OP_vmax4: return ir_max(l, a, b, true);
    case OP_vabsdiff:
    case OP_vabsdiff2:
    case OP_vabsdiff4: return INTRINSIC(l, "abs", ir_sub(l, a, b), const1(l, false));
    case OP_vavrg2:
    case OP_vavrg4: return average(l, a, b);
    case OP_vshl: return ir_shift_left(l, a, shift_count(l, inst, b));
    case OP_vshr: return ir_shift_right(l, a, shift_count(l, inst, b), true);
    default: return ir_resize(l, compare_integers(l, ptx_mod(inst, GROUP_COMPARE), a, b, true), LLVMTypeOf(a), false);
    }
}

static Value insert(Lowering *l, Value word, Value part, unsigned index, unsigned bits)
{
    uint64_t mask = low_bits(bits) << index * bits;
    return ir_or(l, ir_mask(l, word, ~mask), ir_mask(l, ir_shl(l, part, index * bits), mask));
}

/* ---- One part, in 64 bits ---- */

static Value selected_part(Lowering *l, const PtxInst *inst, unsigned index)
{
    const PtxOperand *operand = &inst->operands[index];
    Value a = source(l, index);
    if (operand->part_count)
        a = ir_field(l, a, operand->parts * operand->part_bits, operand->part_bits, is_signed(inst, index));
    return ir_resize(l, a, l->i64, is_signed(inst, index));
}

/* A GPU limits a part as if it were unsigned, and an unsigned sum only from below. */
static Value saturate_scalar(Lowering *l, const PtxInst *inst, Value a)
{
    const PtxOperand *destination = &inst->operands[0];
    if (destination->part_count)
        return ir_saturate(l, a, false, destination->part_bits, is_signed(inst, 0));
    if (inst->op == OP_vadd && !is_signed(inst, 0))
        return ir_max(l, a, const64(l, 0), true);
    return ir_saturate(l, a, true, 32, is_signed(inst, 0));
}

/* A GPU takes the high half-word from where it lies in the result. */
static Value merge(Lowering *l, const PtxOperand *destination, Value result, Value c)
{
    if (!destination->part_count)
        return result;
    if (destination->part_bits == 16)
        result = ir_lshr(l, result, 16 * destination->parts);
    return insert(l, c, result, destination->parts, destination->part_bits);
}

Value lower_video(Lowering *l, const PtxInst *inst)
{
    Value a = selected_part(l, inst, 1), b = selected_part(l, inst, 2);
    Value result = ir_field(l, operate(l, inst, a, b), 0, INTERMEDIATE_BITS, true);
    if (ptx_has(inst, MOD_sat))
        result = saturate_scalar(l, inst, result);
    if (inst->operand_count < 4)
        return result;

    bool has_sign = ptx_is_signed(inst->type);
    Value c = ir_resize(l, source(l, 3), l->i64, has_sign);
    switch (ptx_mod(inst, GROUP_OPERATION)) {
    case MOD_add: return ir_add(l, result, c);
    case MOD_min: return ir_min(l, result, c, has_sign);
    case MOD_max: return ir_max(l, result, c, has_sign);
    default: return merge(l, &inst->operands[0], result, c);
    }
}

/* A GPU takes c as signed even where the result is not. */
Value lower_vmad(Lowering *l, const PtxInst *inst)
{
    bool negates_product = inst->operands[1].negated != inst->operands[2].negated;
    bool negates_c = inst->operands[3].negated;
    bool has_sign = is_signed(inst, 1) || is_signed(inst, 2) || negates_product || negates_c;

    Value a = selected_part(l, inst, 1), product = ir_mul(l, a, selected_part(l, inst, 2));
    Value c = ir_resize(l, source(l, 3), l->i64, true);
    Value result = ir_add(l, negates_product ? ir_neg(l, product) : product, negates_c ? ir_neg(l, c) : c);
    result = ir_add(l, result, const64(l, ptx_has(inst, MOD_po)));
    unsigned scale = ptx_has(inst, MOD_shr7) ? 7 : ptx_has(inst, MOD_shr15) ? 15 : 0;
    result = ir_shift_right(l, result, const32(l, scale), true);
    return ptx_has(inst, MOD_sat) ? ir_saturate(l, result, true, 32, has_sign) : result;
}

/* ---- Two or four parts, in 32 bits each ---- */

/* A selector numbers the parts of both sources together. */
static Value simd_part(Lowering *l, const PtxInst *inst, unsigned index, unsigned lane, unsigned count)
{
    const PtxOperand *operand = &inst->operands[index];
    unsigned part = operand->part_count ? operand->parts >> 4 * lane & 15 : (index - 1) * count + lane;
    unsigned bits = 32 / count;
    return ir_field(l, source(l, part < count ? 1 : 2), part % count * bits, bits, is_signed(inst, index));
}

static bool is_written(const PtxOperand *destination, unsigned lane)
{
    for (unsigned i = 0; i < destination->part_count; i++)
        if ((destination->parts >> 4 * i & 15U) == lane)
            return true;
    return !destination->part_count;
}

static Value simd(Lowering *l, const PtxInst *inst, unsigned count)
{
    Value result = source(l, 3);
    for (unsigned lane = 0; lane < count; lane++) {
        if (!is_written(&inst->operands[0], lane))
            continue;
        Value a = simd_part(l, inst, 1, lane, count), b = simd_part(l, inst, 2, lane, count);
        Value part = operate(l, inst, a, b);
        if (ptx_has(inst, MOD_sat))
            part = ir_saturate(l, part, true, 32 / count, is_signed(inst, 0));
        result = ptx_has(inst, MOD_add) ? ir_add(l, result, part) : insert(l, result, part, lane, 32 / count);
    }
    return result;
}

Value lower_video_pair(Lowering *l, const PtxInst *inst) { return simd(l, inst, 2); }
Value lower_video_quad(Lowering *l, const PtxInst *inst) { return simd(l, inst, 4); }
