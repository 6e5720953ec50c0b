#include "lower/format.h"

#include "base/target.h"

#include <float.h>

typedef struct {
    unsigned fraction_bits;
    double smallest, largest; /* Of the normal numbers. */
} Format;

static const Format formats[TYPE_COUNT] = {
    [TYPE_e5m2] = {2, 0x1p-14, 57344},        [TYPE_e4m3] = {3, 0x1p-6, 448},
    [TYPE_bf16] = {7, FLT_MIN, 0x1.fep127},   [TYPE_f16] = {10, 0x1p-14, 65504},
    [TYPE_tf32] = {10, FLT_MIN, 0x1.ffcp127}, [TYPE_f32] = {23, FLT_MIN, FLT_MAX},
    [TYPE_f64] = {52, DBL_MIN, DBL_MAX},
};

/* Scaled by this, an e4m3 number has the exponent and fraction of an f16. */
static const double E4M3_TO_F16 = 0x1p-8;

PtxType element_type(PtxType type)
{
    switch (type) {
    case TYPE_f16x2: return TYPE_f16;
    case TYPE_bf16x2: return TYPE_bf16;
    case TYPE_e4m3x2: return TYPE_e4m3;
    case TYPE_e5m2x2: return TYPE_e5m2;
    default: return type;
    }
}

FloatMode float_mode(const PtxInst *inst)
{
    static const Rounding roundings[MOD_COUNT] = {
        [MOD_rna] = ROUND_AWAY, [MOD_rz] = ROUND_TO_ZERO, [MOD_rzi] = ROUND_TO_ZERO, [MOD_rm] = ROUND_DOWN,
        [MOD_rmi] = ROUND_DOWN, [MOD_rp] = ROUND_UP,      [MOD_rpi] = ROUND_UP,
    };
    return (FloatMode){
        .rounding = roundings[ptx_mod(inst, GROUP_ROUNDING)],
        .flush = ptx_has(inst, MOD_ftz),
        .stay_finite = ptx_has(inst, MOD_satfinite),
        .saturate = ptx_has(inst, MOD_sat),
        .relu = ptx_has(inst, MOD_relu),
    };
}

Value is_below(Lowering *l, Value x, double limit)
{
    return ir_fcompare(l, LLVMRealOLT, INTRINSIC(l, "fabs", x), real_like(x, limit));
}

Value flush_where(Lowering *l, Value condition, Value x)
{
    return ir_select(l, condition, INTRINSIC(l, "copysign", real_like(x, 0), x), x);
}

Value flush_subnormal(Lowering *l, Value x)
{
    return flush_where(l, is_below(l, x, LLVMTypeOf(x) == l->f32 ? FLT_MIN : DBL_MIN), x);
}

/* Whether a constant is right as the result whenever the other operand does not beat it: it is a number, and not
 * the zero that the other zero beats. */
static bool wins_ties(Value b, bool is_min)
{
    LLVMBool loses_precision;
    if (!LLVMIsAConstantFP(b))
        return false;
    double x = LLVMConstRealGetDouble(b, &loses_precision);
    return x == x && (x != 0 || (__builtin_signbit(x) != 0) == is_min);
}

/* -0 is less than +0, which LLVM's minnum and maxnum do not promise. */
Value float_extreme(Lowering *l, Value a, Value b, bool is_min)
{
    if (TARGET_IS_AARCH64) {
        /* LLVM would turn the select below into fminnm, which does not pass over a signalling NaN. */
        Value x = ir_select(l, ir_is_nan(l, a), b, a), y = ir_select(l, ir_is_nan(l, b), a, b);
        return is_min ? INTRINSIC(l, "minimum", x, y) : INTRINSIC(l, "maximum", x, y);
    }
    Value result = ir_select(l, ir_fcompare(l, is_min ? LLVMRealOLT : LLVMRealOGT, a, b), a, b);
    if (wins_ties(b, is_min))
        return result;
    Value of_equals = ir_bitcast(l, (is_min ? ir_or : ir_and)(l, ir_bits(l, a), ir_bits(l, b)), LLVMTypeOf(a));
    result = ir_select(l, ir_is_nan(l, b), a, result);
    return ir_select(l, ir_fcompare(l, LLVMRealOEQ, a, b), of_equals, result);
}

/* ---- From bits ---- */

static Value from_half(Lowering *l, Value bits) { return ir_fcast(l, ir_resize(l, bits, l->f16, false), l->f32); }

static Value from_e4m3(Lowering *l, Value bits)
{
    Value magnitude = ir_mask(l, bits, 0x7f);
    Value half = ir_or(l, ir_shl(l, ir_mask(l, bits, 0x80), 8), ir_shl(l, magnitude, 7));
    Value x = from_half(l, ir_select(l, ir_is(l, magnitude, 0x7f), int_like(bits, 0x7fff), half));
    return ir_fmul(l, x, real_like(x, 1 / E4M3_TO_F16));
}

static Value decode(Lowering *l, Value a, PtxType type, unsigned index)
{
    unsigned bits = ptx_bits(type);
    if (bits >= 32)
        return ir_bitcast(l, a, bits == 64 ? l->f64 : l->f32);

    Value element = ir_extract(l, a, index * bits, int_type(l, bits));
    switch (type) {
    case TYPE_f16: return from_half(l, element);
    case TYPE_bf16: return ir_bitcast(l, ir_shl(l, ir_resize(l, element, l->i32, false), 16), l->f32);
    case TYPE_e5m2: return from_half(l, ir_shl(l, ir_resize(l, element, l->i16, false), 8));
    default: return from_e4m3(l, ir_resize(l, element, l->i16, false));
    }
}

Value float_element(Lowering *l, Value a, PtxType type, unsigned index, bool flush)
{
    type = element_type(type);
    Value x = decode(l, a, type, index);
    return flush ? flush_where(l, is_below(l, x, formats[type].smallest), x) : x;
}

/* ---- To bits ---- */

static Value to_half(Lowering *l, Value x) { return ir_bits(l, ir_fcast(l, x, l->f16)); }

static Value to_e4m3(Lowering *l, Value x)
{
    Value half = to_half(l, ir_fmul(l, x, real_like(x, E4M3_TO_F16)));
    return ir_resize(l, ir_or(l, ir_mask(l, ir_lshr(l, half, 8), 0x80), ir_lshr(l, half, 7)), l->i8, false);
}

static Value to_bfloat(Lowering *l, Value x)
{
    Value bits = ir_bits(l, x), is_odd = ir_field(l, bits, 16, 1, false);
    return ir_extract(l, ir_add(l, ir_add(l, bits, is_odd), const32(l, 0x7fff)), 16, l->i16);
}

/* Rounds a float to the nearest f16 or bf16; for the other types it must be exact. */
static Value encode(Lowering *l, Value x, PtxType type)
{
    Value bits;
    switch (type) {
    case TYPE_f32: return x;
    case TYPE_tf32: bits = ir_bits(l, x); break;
    case TYPE_f16: bits = to_half(l, x); break;
    case TYPE_bf16: bits = to_bfloat(l, x); break;
    case TYPE_e5m2: bits = ir_extract(l, to_half(l, x), 8, l->i8); break;
    default: bits = to_e4m3(l, x); break;
    }
    return ir_select(l, ir_is_nan(l, x), int_like(bits, low_bits(ptx_bits(type) - 1)), bits);
}

/* Each of these limits is a number of the format, so it may be applied before rounding. */
static Value apply_limits(Lowering *l, Value x, const Format *format, FloatMode mode)
{
    Value zero = real_like(x, 0), one = real_like(x, 1);
    if (mode.saturate) {
        x = float_extreme(l, x, zero, false);
        x = ir_select(l, ir_fcompare(l, LLVMRealOLT, x, one), x, one);
    }
    if (mode.relu)
        x = ir_select(l, ir_fcompare(l, LLVMRealOLE, x, zero), zero, x);
    if (mode.stay_finite) {
        Value largest = real_like(x, format->largest);
        x = ir_select(l, ir_fcompare(l, LLVMRealOGT, INTRINSIC(l, "fabs", x), largest),
                      INTRINSIC(l, "copysign", largest, x), x);
    }
    return x;
}

Value float_result(Lowering *l, Value x, PtxType type, FloatMode mode)
{
    type = element_type(type);
    const Format *format = &formats[type];
    x = apply_limits(l, x, format, mode);

    bool from_float = LLVMTypeOf(x) == l->f32;
    if (type == TYPE_f64 || (type == TYPE_f32 && from_float)) {
        x = ir_fcast(l, x, value_type(l, type));
        return mode.flush ? flush_subnormal(l, x) : x;
    }

    bool is_direct = from_float ? ptx_bits(type) == 16 : type == TYPE_f32;
    if (!is_direct || mode.rounding != ROUND_NEAREST || mode.flush) {
        x = ROUTINE(l, "round_to_format", ir_fcast(l, x, l->f64), const32(l, format->fraction_bits),
                    LLVMConstReal(l->f64, format->smallest), LLVMConstReal(l->f64, format->largest),
                    const32(l, mode.rounding), const1(l, mode.flush));
    }
    return encode(l, ir_fcast(l, x, l->f32), type);
}
