/* Flushing subnormals in software makes an operation several times slower, and under --use_fast_math every operation
 * is .ftz. So a kernel runs with the host's own flushing on, unless that would change some other instruction. */
#include "lower/format.h"
#include "lower/plan.h"

#include <float.h>

/* Whether the host, which works on these as floats and doubles, meets their subnormals as its own. */
static bool reaches_host_subnormals(PtxType type)
{
    type = element_type(type);
    return type == TYPE_f32 || type == TYPE_f64 || type == TYPE_bf16 || type == TYPE_tf32;
}

static bool conversion_needs_subnormals(const PtxInst *inst)
{
    PtxType to = element_type(inst->types[0]), from = element_type(inst->types[1]);
    FloatMode mode = float_mode(inst);
    if (from == TYPE_f32 && to == TYPE_f16)
        return mode.rounding != ROUND_NEAREST;
    if (!reaches_host_subnormals(from) || (mode.flush && (from == TYPE_f32 || to == TYPE_f32)))
        return false;
    bool moves_bits = (from == TYPE_f32 && to == TYPE_bf16) || (from == TYPE_bf16 && to == TYPE_f32);
    return !moves_bits || mode.rounding != ROUND_NEAREST || mode.relu || mode.saturate;
}

bool needs_subnormals(const PtxInst *inst)
{
    switch (inst->op) {
    case OP_mov:
    case OP_ld:
    case OP_ldu:
    case OP_st:
    case OP_selp:
    case OP_abs:
    case OP_neg:
    case OP_copysign:
    case OP_tanh: return false;
    case OP_cvt: return conversion_needs_subnormals(inst);
    case OP_atom:
    case OP_red: return inst->type == TYPE_f32 ? inst->space == PTX_SHARED : reaches_host_subnormals(inst->type);
    default: break;
    }
    if (ptx_has(inst, MOD_nan) || ptx_has(inst, MOD_num))
        return false;
    for (unsigned i = 0; i < PTX_MAX_TYPES; i++)
        if (reaches_host_subnormals(inst->types[i]) && !(inst->types[i] == TYPE_f32 && ptx_has(inst, MOD_ftz)))
            return true;
    return false;
}

/* LLVM folds x * 1 and x + -0 to x, and constants as IEEE 754 says, so the host never sees those operations. */
static bool may_fold(const PtxInst *inst, const PtxOperand *operand)
{
    union {
        uint32_t bits;
        float x;
    } magnitude = {(uint32_t)operand->value & INT32_MAX};
    if (operand->kind != OPERAND_IMMEDIATE || operand->type != TYPE_f32)
        return false;
    if (magnitude.x == 1)
        return inst->op == OP_mul || inst->op == OP_div;
    return magnitude.x == 0 ? inst->op == OP_add || inst->op == OP_sub : magnitude.x < FLT_MIN;
}

bool must_flush(Lowering *l, const PtxInst *inst, PtxType type)
{
    if (type == TYPE_f64) /* A GPU ignores .ftz on the exact reciprocal. */
        return ptx_has(inst, MOD_ftz) && ptx_has(inst, MOD_approx);
    if (!ptx_has(inst, MOD_ftz) || type != TYPE_f32 || !l->plan->needs.flushes_subnormals)
        return ptx_has(inst, MOD_ftz);
    for (unsigned i = 1; i < inst->operand_count; i++)
        if (may_fold(inst, &inst->operands[i]))
            return true;
    return false;
}
