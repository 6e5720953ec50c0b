/* Floating-point arithmetic.
 *
 * The host rounds to nearest. For any other mode, and for a narrower format, an operation is carried out exactly or
 * rounded to odd in a wider type, and format.c rounds that once. */
#include "lower/format.h"
#include "lower/instructions.h"

#include <float.h>

typedef Value ElementOperation(Lowering *l, const PtxInst *inst, Value x[]);

/* The operation gets one element of each source, and gives one of the result. */
static Value each_element(Lowering *l, const PtxInst *inst, ElementOperation *operation, bool flush)
{
    Value results[2], x[3] = {0};
    unsigned count = ptx_types[inst->type].elements;
    for (unsigned element = 0; element < count; element++) {
        for (unsigned i = 1; i < inst->operand_count; i++)
            x[i - 1] = float_element(l, source(l, i), inst->type, element, flush);
        results[element] = operation(l, inst, x);
    }
    return ir_pack(l, results, count);
}

static Value unrounded_result(Lowering *l, const PtxInst *inst, Value x)
{
    return float_result(l, x, inst->type, (FloatMode){0});
}

/* ---- The operations that IEEE 754 defines ---- */

/* Turns sub into an addition and rcp into a division. */
static Operation normalize(Lowering *l, const PtxInst *inst, Value x[])
{
    switch (inst->op) {
    case OP_sub: x[1] = ir_fneg(l, x[1]); return OPERATION_ADD;
    case OP_add: return OPERATION_ADD;
    case OP_mul: return OPERATION_MULTIPLY;
    case OP_rcp:
        x[1] = x[0];
        x[0] = real_like(x[1], 1);
        return OPERATION_DIVIDE;
    case OP_div: return OPERATION_DIVIDE;
    case OP_sqrt: return OPERATION_SQRT;
    default: return OPERATION_FMA;
    }
}

static Value to_nearest(Lowering *l, Operation operation, const Value x[])
{
    switch (operation) {
    case OPERATION_ADD: return ir_fadd(l, x[0], x[1]);
    case OPERATION_MULTIPLY: return ir_fmul(l, x[0], x[1]);
    case OPERATION_DIVIDE: return ir_fdiv(l, x[0], x[1]);
    case OPERATION_SQRT: return INTRINSIC(l, "sqrt", x[0]);
    default: return INTRINSIC(l, "fma", x[0], x[1], x[2]);
    }
}

/* Doubles hold the product of two floats, and keep an inexact quotient or root apart from every float. */
static Value in_doubles(Lowering *l, Operation operation, Value x[], Rounding rounding)
{
    for (unsigned i = 0; i < 3 && x[i]; i++)
        x[i] = ir_fcast(l, x[i], l->f64);
    if (operation == OPERATION_ADD)
        return ROUTINE(l, "add_to_odd", x[0], x[1], const32(l, rounding));
    if (operation == OPERATION_FMA)
        return ROUTINE(l, "add_to_odd", ir_fmul(l, x[0], x[1]), x[2], const32(l, rounding));
    return to_nearest(l, operation, x);
}

static Value double_operation(Lowering *l, Operation operation, Value x[], Rounding rounding)
{
    if (rounding == ROUND_NEAREST)
        return to_nearest(l, operation, x);
    if (operation == OPERATION_ADD)
        return ROUTINE(l, "add_directed", x[0], x[1], const32(l, rounding));
    return ROUTINE(l, "operate_directed", const32(l, operation), x[0], x[1] ? x[1] : x[0], x[2] ? x[2] : x[0],
                   const32(l, rounding));
}

/* A product is flushed if it is tiny when rounded to full precision, which twice the product shows. */
static Value flushed_product(Lowering *l, Operation operation, const Value x[])
{
    Value twice[] = {ir_fadd(l, x[0], x[0]), x[1], x[2] ? ir_fadd(l, x[2], x[2]) : NULL};
    Value is_tiny = is_below(l, to_nearest(l, operation, twice), 2.0 * FLT_MIN);
    return flush_where(l, is_tiny, to_nearest(l, operation, x));
}

static Value directed_fma(Lowering *l, Value a, Value b, Value c, Rounding rounding)
{
    if (!l->host_rounds)
        return ROUTINE(l, "fma_directed", a, b, c, const32(l, rounding));
    Direction direction = rounding == ROUND_DOWN ? DIRECTION_DOWN
                          : rounding == ROUND_UP ? DIRECTION_UP
                                                 : DIRECTION_TO_ZERO;
    return MARK(l, FMA, a, b, c, const32(l, direction));
}

static Value single_operation(Lowering *l, Operation operation, Value x[], FloatMode *mode)
{
    bool is_sum = operation == OPERATION_ADD || operation == OPERATION_FMA; /* Math libraries' fast paths have these. */
    if (is_sum && mode->rounding != ROUND_NEAREST && !mode->flush)
        return directed_fma(l, x[0], x[2] ? x[1] : real_like(x[0], 1), x[2] ? x[2] : x[1], mode->rounding);
    if (mode->rounding != ROUND_NEAREST || (mode->flush && operation == OPERATION_DIVIDE))
        return in_doubles(l, operation, x, mode->rounding);
    if (!mode->flush || operation == OPERATION_ADD || operation == OPERATION_SQRT)
        return to_nearest(l, operation, x);
    mode->flush = false;
    return flushed_product(l, operation, x);
}

/* A float has over twice the precision of these formats, so only a fused operation suffers from rounding twice. */
static Value half_operation(Lowering *l, Operation operation, Value x[], PtxType type)
{
    if (operation != OPERATION_FMA)
        return to_nearest(l, operation, x);
    if (type == TYPE_f16)
        return ROUTINE(l, "add_floats_to_odd", ir_fmul(l, x[0], x[1]), x[2]);
    return in_doubles(l, operation, x, ROUND_NEAREST);
}

static Value flushed_reciprocal(Lowering *l, const PtxInst *inst, Value x)
{
    Value reciprocal = MARK(l, RCP, x);
    return must_flush(l, inst, TYPE_f32) ? flush_subnormal(l, reciprocal) : reciprocal;
}

/* A divisor above 2^126 counts as infinite, as its reciprocal is subnormal. */
static Value approximate_quotient(Lowering *l, const PtxInst *inst, Value a, Value b)
{
    if (ptx_has(inst, MOD_ftz))
        return ir_fmul(l, a, flushed_reciprocal(l, inst, b));
    Value is_huge = ir_fcompare(l, LLVMRealOGT, INTRINSIC(l, "fabs", b), real_like(b, 0x1p126));
    return ir_fdiv(l, a, ir_select(l, is_huge, ir_fmul(l, b, real_like(b, __builtin_inf())), b));
}

static Value arithmetic(Lowering *l, const PtxInst *inst, Value x[])
{
    PtxType type = element_type(inst->type);
    FloatMode mode = float_mode(inst);
    bool is_approximate = type == TYPE_f32 && ptx_has(inst, MOD_approx);
    if (is_approximate && inst->op == OP_rcp && mode.flush)
        return flushed_reciprocal(l, inst, x[0]);
    if (mode.rounding == ROUND_NEAREST || type == TYPE_f64)
        mode.flush = must_flush(l, inst, type);
    if (inst->op == OP_sub && mode.rounding == ROUND_NEAREST)
        return float_result(l, ir_fsub(l, x[0], x[1]), type, mode);

    Operation operation = normalize(l, inst, x);
    Value result;
    if (is_approximate && inst->op == OP_div)
        result = approximate_quotient(l, inst, x[0], x[1]);
    else if (is_approximate || ptx_has(inst, MOD_full))
        result = to_nearest(l, operation, x);
    else if (type == TYPE_f64)
        result = double_operation(l, operation, x, mode.rounding);
    else if (type == TYPE_f32)
        result = single_operation(l, operation, x, &mode);
    else
        result = half_operation(l, operation, x, type);
    return float_result(l, result, type, mode);
}

Value lower_arithmetic(Lowering *l, const PtxInst *inst)
{
    return each_element(l, inst, arithmetic, must_flush(l, inst, inst->type));
}

/* ---- Signs and extremes ---- */

static Value sign(Lowering *l, const PtxInst *inst, Value x[])
{
    return unrounded_result(l, inst, inst->op == OP_neg ? ir_fneg(l, x[0]) : INTRINSIC(l, "fabs", x[0]));
}

Value lower_float_sign(Lowering *l, const PtxInst *inst) { return each_element(l, inst, sign, ptx_has(inst, MOD_ftz)); }

Value lower_copysign(Lowering *l, const PtxInst *inst)
{
    (void)inst;
    return INTRINSIC(l, "copysign", source(l, 2), source(l, 1));
}

static Value extreme(Lowering *l, const PtxInst *inst, Value x[])
{
    Value a = x[0], b = x[1], result;
    if (ptx_has(inst, MOD_xorsign)) {
        Value signs = ir_bitcast(l, ir_xor(l, ir_bits(l, a), ir_bits(l, b)), LLVMTypeOf(a));
        result = float_extreme(l, INTRINSIC(l, "fabs", a), INTRINSIC(l, "fabs", b), inst->op == OP_min);
        result = INTRINSIC(l, "copysign", result, signs);
    } else {
        result = float_extreme(l, a, b, inst->op == OP_min);
    }
    if (ptx_has(inst, MOD_NaN))
        result = ir_select(l, ir_fcompare(l, LLVMRealUNO, a, b), real_like(a, __builtin_nan("")), result);
    return unrounded_result(l, inst, result);
}

Value lower_float_extreme(Lowering *l, const PtxInst *inst)
{
    return each_element(l, inst, extreme, ptx_has(inst, MOD_ftz));
}

/* ---- Approximations ---- */

static Value approximation(Lowering *l, const PtxInst *inst, Value x[])
{
    Value a = x[0], flush = const1(l, ptx_has(inst, MOD_ftz)), result;
    switch (inst->op) {
    case OP_sin: result = ROUTINE(l, "approximate_sin", a); break;
    case OP_cos: result = ROUTINE(l, "approximate_cos", a); break;
    case OP_lg2: result = ROUTINE(l, "approximate_lg2", a, flush); break;
    case OP_ex2: result = ROUTINE(l, "approximate_ex2", a, flush); break;
    case OP_tanh: result = ROUTINE(l, "approximate_tanh", a); break;
    default: result = inst->type == TYPE_f32 ? MARK(l, RSQRT, a) : ir_fdiv(l, real_like(a, 1), INTRINSIC(l, "sqrt", a));
    }
    return unrounded_result(l, inst, result);
}

Value lower_approximate(Lowering *l, const PtxInst *inst)
{
    return each_element(l, inst, approximation, must_flush(l, inst, inst->type));
}
