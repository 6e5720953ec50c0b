/* Integer arithmetic. */
#include "lower/function.h"
#include "lower/instructions.h"

static bool is_signed(const PtxInst *inst) { return ptx_is_signed(inst->type); }

static Value doubled(Lowering *l, const PtxInst *inst, Value a)
{
    return ir_resize(l, a, int_type(l, 2 * bits_of(a)), is_signed(inst));
}

typedef Value BinaryOperation(Lowering *l, const PtxInst *inst, Value a, Value b);

/* Applies the operation to each element of a packed type, or else to the whole. */
static Value each_element(Lowering *l, const PtxInst *inst, BinaryOperation *operation)
{
    Value a = source(l, 1), b = source(l, 2), results[2];
    unsigned count = ptx_types[inst->type].elements, bits = bits_of(a) / count;
    Type element = int_type(l, bits);
    for (unsigned i = 0; i < count; i++)
        results[i] = operation(l, inst, ir_extract(l, a, i * bits, element), ir_extract(l, b, i * bits, element));
    return ir_pack(l, results, count);
}

/* ---- Sums ---- */

static bool takes_carry(const PtxInst *inst)
{
    return inst->op == OP_addc || inst->op == OP_subc || inst->op == OP_madc;
}

/* A GPU subtracts by adding the complement, so a set flag means that nothing was borrowed. */
static Value sum_with_carry(Lowering *l, const PtxInst *inst, Value a, Value b, bool subtracts)
{
    Value carry = takes_carry(inst) ? read_hidden(l, HIDDEN_CARRY) : const1(l, subtracts);
    Value sum = ir_add(l, ir_add(l, a, subtracts ? ir_not(l, b) : b), ir_resize(l, carry, LLVMTypeOf(a), false));
    if (ptx_has(inst, MOD_cc)) {
        Value wrapped = ir_select(l, carry, ir_compare(l, LLVMIntULE, sum, a), ir_compare(l, LLVMIntULT, sum, a));
        write_hidden(l, HIDDEN_CARRY, wrapped);
    }
    return sum;
}

static Value sum(Lowering *l, const PtxInst *inst, Value a, Value b)
{
    bool subtracts = inst->op == OP_sub || inst->op == OP_subc;
    if (ptx_has(inst, MOD_cc) || takes_carry(inst))
        return sum_with_carry(l, inst, a, b, subtracts);
    if (ptx_has(inst, MOD_sat))
        return subtracts ? INTRINSIC(l, "ssub.sat", a, b) : INTRINSIC(l, "sadd.sat", a, b);
    return subtracts ? ir_sub(l, a, b) : ir_add(l, a, b);
}

Value lower_add(Lowering *l, const PtxInst *inst) { return each_element(l, inst, sum); }

Value lower_sad(Lowering *l, const PtxInst *inst)
{
    Value a = source(l, 1), b = source(l, 2);
    Value distance = ir_sub(l, ir_max(l, a, b, is_signed(inst)), ir_min(l, a, b, is_signed(inst)));
    return ir_add(l, source(l, 3), distance);
}

/* ---- Products ---- */

Value lower_mul(Lowering *l, const PtxInst *inst)
{
    Value a = source(l, 1), b = source(l, 2);
    bool is_24 = inst->op == OP_mul24 || inst->op == OP_mad24;
    if (is_24) {
        a = ir_field(l, a, 0, 24, is_signed(inst));
        b = ir_field(l, b, 0, 24, is_signed(inst));
    }
    if (!ptx_has(inst, MOD_hi) && !ptx_has(inst, MOD_wide))
        return ir_mul(l, a, b);
    if (bits_of(a) == 64)
        return ROUTINE(l, "multiply_high", a, b, const1(l, is_signed(inst)));

    Value whole = ir_mul(l, doubled(l, inst, a), doubled(l, inst, b));
    return ptx_has(inst, MOD_wide) ? whole : ir_extract(l, whole, is_24 ? 16 : bits_of(a), LLVMTypeOf(a));
}

Value lower_mad(Lowering *l, const PtxInst *inst)
{
    Value product = lower_mul(l, inst);
    return sum(l, inst, product, source(l, 3));
}

/* dp4a and dp2a. */
Value lower_dot(Lowering *l, const PtxInst *inst)
{
    Value a = source(l, 1), b = source(l, 2), total = source(l, 3);
    unsigned count = inst->op == OP_dp4a ? 4 : 2, bits = 32 / count, first = ptx_has(inst, MOD_hi) ? 2 : 0;
    for (unsigned i = 0; i < count; i++) {
        Value x = ir_field(l, a, i * bits, bits, ptx_is_signed(inst->types[0]));
        Value y = ir_field(l, b, (first + i) * 8, 8, ptx_is_signed(inst->types[1]));
        total = ir_add(l, total, ir_mul(l, x, y));
    }
    return total;
}

/* The divisors that would trap are replaced by 1. Dividing by zero gives all ones, as it does on a GPU. */
Value lower_divide(Lowering *l, const PtxInst *inst)
{
    Value a = source(l, 1), b = source(l, 2);
    Value by_zero = ir_is(l, b, 0), by_minus_one = is_signed(inst) ? ir_is(l, b, UINT64_MAX) : const1(l, false);
    Value divisor = ir_select(l, ir_or(l, by_zero, by_minus_one), int_like(b, 1), b), result;
    if (inst->op == OP_rem) {
        result = LLVMBuildBinOp(l->builder, is_signed(inst) ? LLVMSRem : LLVMURem, a, divisor, "");
    } else {
        result = LLVMBuildBinOp(l->builder, is_signed(inst) ? LLVMSDiv : LLVMUDiv, a, divisor, "");
        result = ir_select(l, by_minus_one, ir_neg(l, a), result);
    }
    return ir_select(l, by_zero, int_like(a, UINT64_MAX), result);
}

/* ---- Signs and extremes ---- */

Value lower_sign(Lowering *l, const PtxInst *inst)
{
    return inst->op == OP_neg ? ir_neg(l, source(l, 1)) : INTRINSIC(l, "abs", source(l, 1), const1(l, false));
}

static Value extreme(Lowering *l, const PtxInst *inst, Value a, Value b)
{
    Value result = (inst->op == OP_min ? ir_min : ir_max)(l, a, b, is_signed(inst));
    return ptx_has(inst, MOD_relu) ? ir_max(l, result, int_like(a, 0), true) : result;
}

Value lower_extreme(Lowering *l, const PtxInst *inst) { return each_element(l, inst, extreme); }
