/* What a PTX instruction costs a GPU: about how many machine instructions it becomes, and what arithmetic it does. */
#include "lower/counting.h"

/* The instructions of the sequences that stand for a division or a square root. */
enum { FLOAT_SEQUENCE = 9, DOUBLE_SEQUENCE = 12, DIVISION_32 = 14, DIVISION_64 = 30 };

static void weigh_float(Site *site, const PtxInst *inst)
{
    const PtxTypeInfo *type = &ptx_types[inst->type];
    unsigned bits = type->bits / type->elements;
    bool approximates = ptx_has(inst, MOD_approx) || ptx_has(inst, MOD_full);
    switch (inst->op) {
    case OP_add:
    case OP_sub:
    case OP_mul:
    case OP_mad:
    case OP_fma:
        site->detail = bits == 64 ? USES_FP64 : bits == 32 ? USES_FP32 : USES_FP16;
        site->operations = type->elements * (inst->op == OP_mad || inst->op == OP_fma ? 2 : 1);
        break;
    case OP_div:
    case OP_rcp:
    case OP_sqrt:
    case OP_rsqrt:
    case OP_sin:
    case OP_cos:
    case OP_lg2:
    case OP_ex2:
    case OP_tanh:
        site->detail = bits == 64 ? USES_FP64 : USES_SPECIAL;
        site->operations = type->elements;
        site->slots = bits == 64 ? DOUBLE_SEQUENCE : !approximates ? FLOAT_SEQUENCE : ptx_has(inst, MOD_ftz) ? 1 : 3;
        break;
    case OP_abs:
    case OP_neg: site->slots = 0; break; /* They become part of what uses them. */
    default: break;
    }
}

static void weigh_product(Site *site, const PtxInst *inst)
{
    unsigned products = inst->shape.m * inst->shape.n * inst->shape.k;
    site->detail = USES_TENSOR;
    site->operations = (uint16_t)(2 * products / WARP_SIZE);
    site->size = (uint8_t)(inst->types[2] ? ptx_bits(inst->types[1]) : 16);
    site->slots = (uint8_t)MAX(1, inst->shape.m * inst->shape.n / (16 * 8));
}

/* Whether registers and operands make up for it: it only renames a value, or reads a parameter. */
static bool is_free(const PtxInst *inst)
{
    if (inst->op == OP_mov)
        return inst->operands[1].kind != OPERAND_SPECIAL;
    if (inst->op == OP_cvt)
        return !ptx_is_float(inst->types[0]) && !ptx_is_float(inst->types[1]);
    return inst->op == OP_cvta || inst->space == PTX_PARAM;
}

void weigh_instruction(Site *site, const PtxInst *inst)
{
    site->slots = !is_free(inst);
    if (inst->op == OP_mma || inst->op == OP_wmma_mma)
        weigh_product(site, inst);
    else if (inst->op == OP_shfl)
        site->detail = USES_SHUFFLE;
    else if (inst->op == OP_tex || inst->op == OP_tld4 || inst->op == OP_suld || inst->op == OP_sust)
        site->detail = USES_TEXTURE;
    else if (inst->space == PTX_LOCAL && site->size)
        site->detail = USES_LOCAL;
    else if (ptx_is_float(inst->type))
        weigh_float(site, inst);
    else if (inst->op == OP_div || inst->op == OP_rem)
        site->slots = ptx_bits(inst->type) == 64 ? DIVISION_64 : DIVISION_32;
}
