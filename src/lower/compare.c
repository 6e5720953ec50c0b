/* Comparison and selection. */
#include "lower/format.h"
#include "lower/instructions.h"

#include <float.h>

static const struct {
    LLVMIntPredicate for_signed, for_unsigned;
    LLVMRealPredicate for_floats;
} comparisons[MOD_COUNT] = {
    [MOD_eq] = {LLVMIntEQ, LLVMIntEQ, LLVMRealOEQ},
    [MOD_ne] = {LLVMIntNE, LLVMIntNE, LLVMRealONE},
    [MOD_lt] = {LLVMIntSLT, LLVMIntULT, LLVMRealOLT},
    [MOD_le] = {LLVMIntSLE, LLVMIntULE, LLVMRealOLE},
    [MOD_gt] = {LLVMIntSGT, LLVMIntUGT, LLVMRealOGT},
    [MOD_ge] = {LLVMIntSGE, LLVMIntUGE, LLVMRealOGE},
    [MOD_lo] = {.for_signed = LLVMIntULT, .for_unsigned = LLVMIntULT},
    [MOD_ls] = {.for_signed = LLVMIntULE, .for_unsigned = LLVMIntULE},
    [MOD_hi] = {.for_signed = LLVMIntUGT, .for_unsigned = LLVMIntUGT},
    [MOD_hs] = {.for_signed = LLVMIntUGE, .for_unsigned = LLVMIntUGE},
    [MOD_equ] = {.for_floats = LLVMRealUEQ},
    [MOD_neu] = {.for_floats = LLVMRealUNE},
    [MOD_ltu] = {.for_floats = LLVMRealULT},
    [MOD_leu] = {.for_floats = LLVMRealULE},
    [MOD_gtu] = {.for_floats = LLVMRealUGT},
    [MOD_geu] = {.for_floats = LLVMRealUGE},
    [MOD_num] = {.for_floats = LLVMRealORD},
    [MOD_nan] = {.for_floats = LLVMRealUNO},
};

Value compare_integers(Lowering *l, PtxMod comparison, Value a, Value b, bool is_signed)
{
    return ir_compare(l, is_signed ? comparisons[comparison].for_signed : comparisons[comparison].for_unsigned, a, b);
}

static Value compare(Lowering *l, const PtxInst *inst, PtxType type, unsigned element)
{
    PtxMod comparison = ptx_mod(inst, GROUP_COMPARE);
    Value a = source(l, 1), b = source(l, 2);
    if (!ptx_is_float(type))
        return compare_integers(l, comparison, a, b, ptx_is_signed(type));
    bool flush = must_flush(l, inst, type);
    a = float_element(l, a, type, element, flush);
    b = float_element(l, b, type, element, flush);
    return ir_fcompare(l, comparisons[comparison].for_floats, a, b);
}

/* With the predicate that may follow the operands. */
static Value combine(Lowering *l, const PtxInst *inst, Value truth)
{
    PtxMod operation = ptx_mod(inst, GROUP_OPERATION);
    return operation == MOD_NONE ? truth : apply_logic(l, operation, truth, source(l, 3));
}

Value lower_setp(Lowering *l, const PtxInst *inst)
{
    Value truth = compare(l, inst, inst->type, 0), first = combine(l, inst, truth);
    if (inst->second_result) {
        bool is_pair = ptx_types[inst->type].elements == 2;
        write_second_result(l, combine(l, inst, is_pair ? compare(l, inst, inst->type, 1) : ir_not(l, truth)));
    }
    return first;
}

Value lower_set(Lowering *l, const PtxInst *inst)
{
    unsigned count = ptx_types[inst->types[1]].elements;
    Value yes = ptx_is_float(inst->type) ? float_result(l, LLVMConstReal(l->f32, 1), inst->type, (FloatMode){0})
                                         : constant(int_type(l, ptx_bits(inst->type) / count), UINT64_MAX);
    Value results[2];
    for (unsigned i = 0; i < count; i++)
        results[i] =
            ir_select(l, combine(l, inst, compare(l, inst, inst->types[1], i)), yes, LLVMConstNull(LLVMTypeOf(yes)));
    return ir_pack(l, results, count);
}

/* selp and slct. */
Value lower_select(Lowering *l, const PtxInst *inst)
{
    Value choice = source(l, 3);
    if (inst->types[1] == TYPE_s32)
        choice = ir_compare(l, LLVMIntSGE, choice, const32(l, 0));
    else if (inst->types[1] == TYPE_f32)
        choice = ir_fcompare(l, LLVMRealOGE, float_element(l, choice, TYPE_f32, 0, ptx_has(inst, MOD_ftz)),
                             real_like(choice, 0));
    Type type = moving_type(l, &inst->operands[0]);
    Value a = read_as(l, &inst->operands[1], type), b = read_as(l, &inst->operands[2], type);
    return ir_select(l, choice, a, b);
}

Value lower_testp(Lowering *l, const PtxInst *inst)
{
    Value x = source(l, 1), is_finite = is_below(l, x, __builtin_inf());
    Value is_tiny = is_below(l, x, inst->type == TYPE_f32 ? FLT_MIN : DBL_MIN);
    Value is_subnormal = ir_and(l, is_tiny, ir_fcompare(l, LLVMRealONE, x, real_like(x, 0)));
    switch (ptx_mod(inst, GROUP_MODE)) {
    case MOD_finite: return is_finite;
    case MOD_infinite: return ir_fcompare(l, LLVMRealOEQ, INTRINSIC(l, "fabs", x), real_like(x, __builtin_inf()));
    case MOD_number: return ir_not(l, ir_is_nan(l, x));
    case MOD_notanumber: return ir_is_nan(l, x);
    case MOD_normal: return ir_and(l, is_finite, ir_not(l, is_subnormal)); /* Zeros count as normal. */
    default: return is_subnormal;
    }
}
