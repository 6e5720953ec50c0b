/* Operations that both forms need, or that LLVM does badly on vectors. */
#include "widen/bind.h"

#include <math.h>

static Ty element_of(Val value)
{
    Ty type = LLVMTypeOf(value);
    return ir_has_kind(type, LLVMVectorTypeKind) ? LLVMGetElementType(type) : type;
}

static Val unary(Unit *u, const char *name, Val x) { return ir_intrinsic(u, name, TYS(LLVMTypeOf(x)), VALS(x)); }
static Val binary(Unit *u, const char *name, Val x, Val y)
{
    return ir_intrinsic(u, name, TYS(LLVMTypeOf(x)), VALS(x, y));
}
static Val fused(Unit *u, Val x, Val y, Val z) { return ir_intrinsic(u, "fma", TYS(LLVMTypeOf(x)), VALS(x, y, z)); }
static Val real_like(Val like, double value) { return ir_splat_real(LLVMTypeOf(like), value); }

static Val compare_real(Unit *u, LLVMRealPredicate how, Val x, double bound)
{
    return LLVMBuildFCmp(u->b, how, x, real_like(x, bound), "");
}

Val arithmetic_splat(Unit *u, Val scalar, unsigned lanes)
{
    Val empty = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), lanes));
    Val one = LLVMBuildInsertElement(u->b, empty, scalar, ir_int(u->i32, 0), "");
    return LLVMBuildShuffleVector(u->b, one, empty, LLVMConstNull(LLVMVectorType(u->i32, lanes)), "");
}

bool arithmetic_flushes(const Unit *u, Val atomic)
{
    return LLVMGetMetadata(atomic, llvm_metadata_kind(u->context, METADATA_FLUSH));
}

static Val flush(Unit *u, Val x)
{
    Val tiny = compare_real(u, LLVMRealOLT, unary(u, "fabs", x), element_of(x) == u->f64 ? 0x1p-1022 : 0x1p-126);
    return ir_select(u, tiny, binary(u, "copysign", real_like(x, 0), x), x);
}

Val arithmetic_update(Unit *u, Val atomic, Val old, Val operand)
{
    switch ((int)LLVMGetAtomicRMWBinOp(atomic)) {
    case LLVMAtomicRMWBinOpXchg: return operand;
    case LLVMAtomicRMWBinOpAdd: return ir_binary(u, LLVMAdd, old, operand);
    case LLVMAtomicRMWBinOpSub: return ir_binary(u, LLVMSub, old, operand);
    case LLVMAtomicRMWBinOpAnd: return ir_binary(u, LLVMAnd, old, operand);
    case LLVMAtomicRMWBinOpOr: return ir_binary(u, LLVMOr, old, operand);
    case LLVMAtomicRMWBinOpXor: return ir_binary(u, LLVMXor, old, operand);
    case LLVMAtomicRMWBinOpMax: return binary(u, "smax", old, operand);
    case LLVMAtomicRMWBinOpMin: return binary(u, "smin", old, operand);
    case LLVMAtomicRMWBinOpUMax: return binary(u, "umax", old, operand);
    case LLVMAtomicRMWBinOpUMin: return binary(u, "umin", old, operand);
    case LLVMAtomicRMWBinOpFMax: return binary(u, "maxnum", old, operand);
    case LLVMAtomicRMWBinOpFMin: return binary(u, "minnum", old, operand);
    case LLVMAtomicRMWBinOpFAdd:
        if (arithmetic_flushes(u, atomic))
            return flush(u, ir_binary(u, LLVMFAdd, flush(u, old), flush(u, operand)));
        return ir_binary(u, LLVMFAdd, old, operand);
    case LLVMAtomicRMWBinOpUIncWrap:
        return ir_select(u, ir_compare(u, LLVMIntUGE, old, operand), LLVMConstNull(LLVMTypeOf(old)),
                         ir_add_int(u, old, 1));
    case LLVMAtomicRMWBinOpUDecWrap: {
        Val less = ir_add_int(u, old, -1);
        return ir_select(u, ir_compare(u, LLVMIntUGE, less, operand), operand, less);
    }
    default: UNREACHABLE();
    }
}

/* AVX-512's estimate, good to 14 bits. */
static Val estimate14(Unit *u, const char *operation, Val x)
{
    bool scalar = !ir_has_kind(LLVMTypeOf(x), LLVMVectorTypeKind);
    Val wide = scalar ? arithmetic_splat(u, x, 4) : x;
    unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(wide));
    const char *name = arena_format(&u->arena, "x86.avx512.%s14.ps.%u", operation, 32 * lanes);
    Val all = LLVMConstAllOnes(LLVMIntTypeInContext(u->context, MAX(lanes, 8)));
    Val y = ir_intrinsic(u, name, NULL, 0, VALS(wide, LLVMConstNull(LLVMTypeOf(wide)), all));
    return scalar ? LLVMBuildExtractElement(u->b, y, ir_int(u->i32, 0), "") : y;
}

static Val reciprocal(Unit *u, Val x, bool root)
{
    Val one = real_like(x, 1);
    if (!u->target->avx512)
        return ir_binary(u, LLVMFDiv, one, root ? unary(u, "sqrt", x) : x);

    /* One step of Newton's method. At zero and infinity the error is NaN; as 1, it leaves the estimate alone. */
    Val y = estimate14(u, root ? "rsqrt" : "rcp", x);
    Val error = fused(u, LLVMBuildFNeg(u->b, root ? ir_binary(u, LLVMFMul, x, y) : x, ""), y, one);
    error = ir_select(u, compare_real(u, LLVMRealOLT, error, 1), error, one);
    return fused(u, root ? ir_binary(u, LLVMFMul, y, real_like(y, 0.5)) : y, error, y);
}

/* AVX-512 takes the rounding mode from the instruction, which then raises no exception. */
static Val directed_fma(Unit *u, const Val *x, Direction direction)
{
    Val rounding = ir_int(u->i32, 8 | direction);
    const char *name = LLVMTypeOf(x[0]) == u->f32 ? "x86.avx512.vfmadd.f32" : "x86.avx512.vfmadd.ps.512";
    return ir_intrinsic(u, name, NULL, 0, VALS(x[0], x[1], x[2], rounding));
}

bool arithmetic_is_marker(int marker) { return marker == MARKER_RCP || marker == MARKER_RSQRT || marker == MARKER_FMA; }

Val arithmetic_marker(Unit *u, Val call, const Val *operands)
{
    if (ir_marker(call) == MARKER_FMA)
        return directed_fma(u, operands, (Direction)LLVMConstIntGetZExtValue(ir_operand(call, 3)));
    return reciprocal(u, operands[0], ir_marker(call) == MARKER_RSQRT);
}

Val arithmetic_divide(Unit *u, LLVMOpcode op, Val dividend, Val divisor)
{
    bool is_signed = op == LLVMSDiv || op == LLVMSRem;
    Ty type = LLVMTypeOf(dividend), words = ir_with_element(type, u->i32);
    unsigned lanes = LLVMGetVectorSize(type);
    LLVMOpcode to_real = is_signed ? LLVMSIToFP : LLVMUIToFP;
    Val x = LLVMBuildCast(u->b, to_real, dividend, ir_with_element(type, u->f64), "");
    Val y = LLVMBuildCast(u->b, to_real, divisor, ir_with_element(LLVMTypeOf(divisor), u->f64), "");

    Val quotient;
    if (LLVMTypeOf(divisor) == type) {
        quotient = ir_binary(u, LLVMFDiv, x, y);
    } else {
        /* Rounding could take a whole quotient just below itself. A reciprocal that is 2^-40 too large prevents that,
         * and takes no other quotient up to the next, which is at least 2^-32 of it away. */
        Val inverse = ir_binary(u, LLVMFDiv, real_like(y, 1 + 0x1p-40), y);
        quotient = ir_binary(u, LLVMFMul, x, arithmetic_splat(u, inverse, lanes));
        divisor = arithmetic_splat(u, divisor, lanes);
    }
    quotient = ir_resize(u, LLVMBuildCast(u->b, is_signed ? LLVMFPToSI : LLVMFPToUI, quotient, words, ""), type);
    if (op == LLVMSDiv || op == LLVMUDiv)
        return quotient;
    return ir_binary(u, LLVMSub, dividend, ir_binary(u, LLVMMul, quotient, divisor));
}

Val arithmetic_saturate(Unit *u, Val real, Ty integer, bool is_signed)
{
    unsigned bits = LLVMGetIntTypeWidth(integer) - is_signed;
    Ty type = ir_with_element(LLVMTypeOf(real), integer);
    Val result = LLVMBuildCast(u->b, is_signed ? LLVMFPToSI : LLVMFPToUI, real, type, "");
    Val largest = ir_splat_int(type, (int64_t)low_bits(bits)), zero = LLVMConstNull(type);
    result = ir_select(u, compare_real(u, LLVMRealOGE, real, ldexp(1, (int)bits)), largest, result);
    if (!is_signed)
        return ir_select(u, compare_real(u, LLVMRealOGT, real, 0), result, zero);
    result = ir_select(u, compare_real(u, LLVMRealOLE, real, -ldexp(1, (int)bits)), LLVMConstNot(largest), result);
    return ir_select(u, LLVMBuildFCmp(u->b, LLVMRealORD, real, real, ""), result, zero);
}
