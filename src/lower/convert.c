/* Conversions. */
#include "lower/format.h"
#include "lower/instructions.h"

static Value between_integers(Lowering *l, const PtxInst *inst, PtxType to, PtxType from)
{
    Value a = source(l, 1);
    if (ptx_has(inst, MOD_sat))
        a = ir_saturate(l, a, ptx_is_signed(from), ptx_bits(to), ptx_is_signed(to));
    return ir_resize(l, a, value_type(l, to), ptx_is_signed(from));
}

/* ---- From integers ---- */

static Value to_real(Lowering *l, Value a, bool is_signed, Type type)
{
    return LLVMBuildCast(l->builder, is_signed ? LLVMSIToFP : LLVMUIToFP, a, type, "");
}

static Value from_integer(Lowering *l, const PtxInst *inst, PtxType to, PtxType from)
{
    Value a = source(l, 1), x;
    bool is_signed = ptx_is_signed(from);
    FloatMode mode = float_mode(inst);
    mode.flush = false;

    /* What a float cannot hold exactly is beyond the range of f16. */
    bool rounds_once = mode.rounding == ROUND_NEAREST && to != TYPE_bf16;
    if (rounds_once || bits_of(a) <= 16) {
        x = to_real(l, a, is_signed, to == TYPE_f64 ? l->f64 : l->f32);
    } else if (bits_of(a) == 32) {
        x = to_real(l, a, is_signed, l->f64);
    } else {
        Value high = to_real(l, ir_mask(l, a, ~(uint64_t)UINT32_MAX), is_signed, l->f64);
        Value low = to_real(l, ir_mask(l, a, UINT32_MAX), false, l->f64);
        x = ROUTINE(l, to == TYPE_f64 ? "add_directed" : "add_to_odd", high, low, const32(l, mode.rounding));
    }
    return float_result(l, x, to, mode);
}

/* ---- From floats ---- */

static Value round_to_integral(Lowering *l, const PtxInst *inst, Value x)
{
    switch (ptx_mod(inst, GROUP_ROUNDING)) {
    case MOD_rni: return INTRINSIC(l, "rint", x);
    case MOD_rzi: return INTRINSIC(l, "trunc", x);
    case MOD_rmi: return INTRINSIC(l, "floor", x);
    case MOD_rpi: return INTRINSIC(l, "ceil", x);
    default: return x;
    }
}

/* In a conversion, .ftz concerns only .f32, and a GPU ignores it on the way to .f16. */
static Value source_element(Lowering *l, const PtxInst *inst, unsigned operand, unsigned element)
{
    PtxType from = inst->types[1];
    return float_element(l, source(l, operand), from, element,
                         from == TYPE_f32 && inst->type != TYPE_f16 && ptx_has(inst, MOD_ftz));
}

/* It saturates. LLVM's own saturating conversion is not vectorised on x86. */
static Value to_integer(Lowering *l, const PtxInst *inst, PtxType to, PtxType from)
{
    Value x = source_element(l, inst, 1, 0);
    if (!ptx_has(inst, MOD_rzi))
        x = round_to_integral(l, inst, x);

    bool is_signed = ptx_is_signed(to);
    unsigned bits = ptx_bits(to);
    Type type = value_type(l, to);
    uint64_t top = UINT64_C(1) << (bits - 1);
    Value lowest = real_like(x, is_signed ? -(double)top : 0), limit = real_like(x, (is_signed ? 1 : 2) * (double)top);
    Value is_over = ir_fcompare(l, LLVMRealOGE, x, limit);
    Value bounded = ir_select(l, ir_fcompare(l, LLVMRealOGT, x, lowest), x, lowest);
    Value result = LLVMBuildCast(l->builder, is_signed ? LLVMFPToSI : LLVMFPToUI, bounded, type, "");
    result = ir_select(l, is_over, constant(type, low_bits(bits - is_signed)), result);
    return ir_select(l, ir_is_nan(l, x), constant(type, from == TYPE_f64 || bits == 64 ? top : 0), result);
}

/* Of two sources, the first becomes the high element. */
static Value between_floats(Lowering *l, const PtxInst *inst, PtxType to, PtxType from)
{
    FloatMode mode = float_mode(inst);
    mode.flush &= to == TYPE_f32 && from != TYPE_f32;
    if (to == from)
        mode.rounding = ROUND_NEAREST;

    Value results[2];
    unsigned count = ptx_types[to].elements;
    for (unsigned i = 0; i < count; i++) {
        Value x = inst->operand_count == 3 ? source_element(l, inst, 2 - i, 0) : source_element(l, inst, 1, i);
        results[i] = float_result(l, round_to_integral(l, inst, x), to, mode);
    }
    return ir_pack(l, results, count);
}

Value lower_cvt(Lowering *l, const PtxInst *inst)
{
    PtxType to = inst->types[0], from = inst->types[1];
    if (ptx_is_float(from))
        return (ptx_is_float(to) ? between_floats : to_integer)(l, inst, to, from);
    return (ptx_is_float(to) ? from_integer : between_integers)(l, inst, to, from);
}

Value lower_cvt_pack(Lowering *l, const PtxInst *inst)
{
    unsigned bits = ptx_bits(inst->type);
    Value result = inst->operand_count > 3 ? source(l, 3) : const32(l, 0);
    for (unsigned i = 1; i <= 2; i++) {
        Value element = ir_saturate(l, source(l, i), true, bits, ptx_is_signed(inst->type));
        result = ir_or(l, ir_shl(l, result, bits), ir_mask(l, element, low_bits(bits)));
    }
    return result;
}
