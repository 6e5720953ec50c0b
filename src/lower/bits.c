/* Logic, shifts and bit fields. */
#include "lower/instructions.h"

Value apply_logic(Lowering *l, PtxMod operation, Value a, Value b)
{
    return (operation == MOD_and ? ir_and : operation == MOD_or ? ir_or : ir_xor)(l, a, b);
}

Value lower_logic(Lowering *l, const PtxInst *inst)
{
    Value a = source(l, 1);
    switch (inst->op) {
    case OP_and: return ir_and(l, a, source(l, 2));
    case OP_or: return ir_or(l, a, source(l, 2));
    case OP_xor: return ir_xor(l, a, source(l, 2));
    case OP_not: return ir_not(l, a);
    default: return ir_resize(l, ir_is(l, a, 0), LLVMTypeOf(a), false);
    }
}

/* The bits of `a` where `mask` is set, and else those of `b`. */
static Value blend(Lowering *l, Value mask, Value a, Value b)
{
    return a == b ? a : ir_or(l, ir_and(l, mask, a), ir_and(l, ir_not(l, mask), b));
}

/* The first input chooses between the halves of the table. */
static Value truth_table(Lowering *l, uint64_t table, const Value inputs[], unsigned count)
{
    if (count == 0)
        return const32(l, table & 1 ? UINT32_MAX : 0);
    unsigned half = 1U << (count - 1);
    Value if_set = truth_table(l, table >> half, inputs + 1, count - 1);
    return blend(l, inputs[0], if_set, truth_table(l, table, inputs + 1, count - 1));
}

Value lower_lop3(Lowering *l, const PtxInst *inst)
{
    Value inputs[] = {source(l, 1), source(l, 2), source(l, 3)};
    Value result = truth_table(l, (uint64_t)inst->operands[4].value, inputs, 3);
    if (inst->second_result)
        write_second_result(l, apply_logic(l, ptx_mod(inst, GROUP_OPERATION), ir_is_set(l, result), source(l, 5)));
    return result;
}

/* ---- Shifts ---- */

Value lower_shift(Lowering *l, const PtxInst *inst)
{
    Value a = source(l, 1), count = source(l, 2);
    return inst->op == OP_shl ? ir_shift_left(l, a, count) : ir_shift_right(l, a, count, ptx_is_signed(inst->type));
}

Value lower_shf(Lowering *l, const PtxInst *inst)
{
    Value low = source(l, 1), high = source(l, 2), count = source(l, 3);
    bool left = ptx_has(inst, MOD_l);
    Value wrapped = left ? INTRINSIC(l, "fshl", high, low, count) : INTRINSIC(l, "fshr", high, low, count);
    if (ptx_has(inst, MOD_wrap))
        return wrapped;
    return ir_select(l, ir_compare(l, LLVMIntULT, count, const32(l, 32)), wrapped, left ? low : high);
}

/* ---- Counting and searching ---- */

static Value leading_zeros(Lowering *l, Value a)
{
    return ir_resize(l, INTRINSIC(l, "ctlz", a, const1(l, false)), l->i32, false);
}

Value lower_count_bits(Lowering *l, const PtxInst *inst)
{
    return inst->op == OP_clz ? leading_zeros(l, source(l, 1)) : INTRINSIC(l, "ctpop", source(l, 1));
}

Value lower_bfind(Lowering *l, const PtxInst *inst)
{
    Value a = source(l, 1), top = const32(l, bits_of(a) - 1);
    if (ptx_is_signed(inst->type))
        a = ir_xor(l, a, ir_shift_right(l, a, top, true));
    if (ptx_has(inst, MOD_shiftamt))
        return ir_select(l, ir_is(l, a, 0), const32(l, UINT32_MAX), leading_zeros(l, a));
    return ir_sub(l, top, leading_zeros(l, a));
}

Value lower_fns(Lowering *l, const PtxInst *inst)
{
    (void)inst;
    return ROUTINE(l, "find_nth_set", source(l, 1), source(l, 2), source(l, 3));
}

Value lower_brev(Lowering *l, const PtxInst *inst)
{
    (void)inst;
    return INTRINSIC(l, "bitreverse", source(l, 1));
}

/* ---- Fields ---- */

static Value low_mask(Lowering *l, Value like, Value length)
{
    return ir_not(l, ir_shift_left(l, int_like(like, UINT64_MAX), length));
}

/* The low `length` bits, extended. A length may be 0, or more than the width. */
static Value extend_field(Lowering *l, Value a, Value length, bool is_signed)
{
    Value field = ir_and(l, a, low_mask(l, a, length));
    if (!is_signed)
        return field;
    Value sign = ir_shift_left(l, int_like(a, 1), ir_sub(l, length, const32(l, 1)));
    return ir_sub(l, ir_xor(l, field, sign), sign);
}

Value lower_bfe(Lowering *l, const PtxInst *inst)
{
    bool is_signed = ptx_is_signed(inst->type);
    Value shifted = ir_shift_right(l, source(l, 1), ir_mask(l, source(l, 2), 0xff), is_signed);
    return extend_field(l, shifted, ir_mask(l, source(l, 3), 0xff), is_signed);
}

Value lower_bfi(Lowering *l, const PtxInst *inst)
{
    (void)inst;
    Value field = source(l, 1), position = ir_mask(l, source(l, 3), 0xff);
    Value mask = ir_shift_left(l, low_mask(l, field, ir_mask(l, source(l, 4), 0xff)), position);
    return blend(l, mask, ir_shift_left(l, field, position), source(l, 2));
}

/* Shifts clamp by themselves. */
static Value wrapped_count(Lowering *l, const PtxInst *inst, unsigned operand)
{
    return ptx_has(inst, MOD_wrap) ? ir_mask(l, source(l, operand), 31) : source(l, operand);
}

Value lower_szext(Lowering *l, const PtxInst *inst)
{
    return extend_field(l, source(l, 1), wrapped_count(l, inst, 2), ptx_is_signed(inst->type));
}

Value lower_bmsk(Lowering *l, const PtxInst *inst)
{
    Value position = wrapped_count(l, inst, 1);
    return ir_shift_left(l, low_mask(l, position, wrapped_count(l, inst, 2)), position);
}

/* A mode stands for four selectors of 16 bits, among which the low two bits of the operand choose. */
static uint64_t selectors_of(PtxMod mode)
{
    switch (mode) {
    case MOD_f4e: return 0x6543543243213210;
    case MOD_b4e: return 0x0123701267015670;
    case MOD_rc8: return 0x3333222211110000;
    case MOD_ecl: return 0x3333322232113210;
    case MOD_ecr: return 0x3210221011100000;
    default: return 0x3232101032321010;
    }
}

Value lower_prmt(Lowering *l, const PtxInst *inst)
{
    Value selector = source(l, 3);
    PtxMod mode = ptx_mod(inst, GROUP_MODE);
    if (mode != MOD_NONE)
        selector = ir_shift_right(l, const64(l, selectors_of(mode)), ir_shl(l, ir_mask(l, selector, 3), 4), false);
    return ROUTINE(l, "permute_bytes", source(l, 1), source(l, 2), selector);
}
