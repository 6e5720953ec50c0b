/* Known zero bits, found optimistically: a phi starts with all bits zero, and loses them until nothing changes. */
#include "widen/passes.h"

struct KnownBits {
    Map zeros; /* Val to uint64_t, with the bits above the value's width set. */
};

static uint64_t above(Val value) { return ~low_bits(ir_bits(LLVMTypeOf(value))); }

uint64_t known_zeros(const KnownBits *known, Val value)
{
    int64_t constant;
    if (ir_constant(value, &constant))
        return ~(uint64_t)constant | above(value);
    const uint64_t *zeros = map_get(&known->zeros, value);
    return zeros ? *zeros : above(value);
}

static uint64_t zeros_above(uint64_t largest)
{
    return largest ? ~low_bits(64 - (unsigned)__builtin_clzll(largest)) : ~0ull;
}
static unsigned trailing(uint64_t zeros) { return ~zeros ? (unsigned)__builtin_ctzll(~zeros) : 64; }

static uint64_t phi_zeros(const KnownBits *known, Val phi)
{
    uint64_t zeros = UINT64_MAX;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        Val value = LLVMGetIncomingValue(phi, i);
        if (!ir_opcode(value) || map_get(&known->zeros, value))
            zeros &= known_zeros(known, value);
    }
    return zeros;
}

static uint64_t binary_zeros(LLVMOpcode op, uint64_t a, uint64_t b, bool b_is_constant)
{
    uint64_t largest, constant = b_is_constant ? ~b : 0;
    switch (op) {
    case LLVMAnd: return a | b;
    case LLVMOr:
    case LLVMXor: return a & b;
    case LLVMAdd:
        if (!(~a & ~b))
            return a & b;
        return low_bits(trailing(a & b)) | (__builtin_add_overflow(~a, ~b, &largest) ? 0 : zeros_above(largest));
    case LLVMSub: return low_bits(trailing(a & b));
    case LLVMMul:
        return low_bits(trailing(a) + trailing(b)) |
               (__builtin_mul_overflow(~a, ~b, &largest) ? 0 : zeros_above(largest));
    case LLVMShl: return b_is_constant && constant < 64 ? ~(~a << constant) : low_bits(trailing(a));
    case LLVMLShr: return b_is_constant && constant < 64 ? ~(~a >> constant) : zeros_above(~a);
    case LLVMUDiv: return zeros_above(constant ? ~a / constant : ~a);
    case LLVMURem: return zeros_above(constant ? MIN(~a, constant - 1) : ~a);
    default: return 0;
    }
}

static bool is_positive(const KnownBits *known, Val value)
{
    return known_zeros(known, value) >> (ir_bits(LLVMTypeOf(value)) - 1) & 1;
}

/* The simplest operation that does the same to these operands. */
static LLVMOpcode unsigned_form(const KnownBits *known, Val binary)
{
    LLVMOpcode op = ir_opcode(binary);
    Val a = ir_operand(binary, 0), b = ir_operand(binary, 1);
    if (op == LLVMAShr && is_positive(known, a))
        return LLVMLShr;
    if ((op == LLVMSDiv || op == LLVMSRem) && is_positive(known, a) && is_positive(known, b))
        return op == LLVMSDiv ? LLVMUDiv : LLVMURem;
    return (op == LLVMOr || op == LLVMXor) && !~(known_zeros(known, a) | known_zeros(known, b)) ? LLVMAdd : op;
}

static uint64_t zeros_of(const KnownBits *known, Val inst)
{
    LLVMOpcode op = ir_opcode(inst);
    if (op == LLVMPHI)
        return phi_zeros(known, inst);
    if (op == LLVMCall || op == LLVMLoad)
        return ir_bound(inst) ? zeros_above(ir_bound(inst) - 1) : 0;
    if (op == LLVMSelect)
        return known_zeros(known, ir_operand(inst, 1)) & known_zeros(known, ir_operand(inst, 2));
    if (op != LLVMZExt && op != LLVMSExt && op != LLVMTrunc && !LLVMIsABinaryOperator(inst))
        return 0;

    Val first = ir_operand(inst, 0);
    uint64_t a = known_zeros(known, first);
    unsigned bits = ir_bits(LLVMTypeOf(first));
    if (bits > 64)
        return 0;
    if (op == LLVMSExt && !is_positive(known, first))
        return a & ~above(first);
    if (!LLVMIsABinaryOperator(inst))
        return a;
    return binary_zeros(unsigned_form(known, inst), a, known_zeros(known, ir_operand(inst, 1)),
                        LLVMIsAConstantInt(ir_operand(inst, 1)));
}

KnownBits *known_bits(Unit *u, const Cfg *cfg)
{
    KnownBits *known = NEW(&u->arena, KnownBits);
    for (bool changed = true; changed;) {
        changed = false;
        for_each (block, &cfg->blocks)
            for_each_inst (inst, (*block)->bb) {
                if (!ir_has_kind(LLVMTypeOf(inst), LLVMIntegerTypeKind) || ir_bits(LLVMTypeOf(inst)) > 64)
                    continue;
                uint64_t found = zeros_of(known, inst) | above(inst), *zeros = map_get(&known->zeros, inst);
                if (!zeros) {
                    map_put(&u->arena, &known->zeros, inst, zeros = NEW(&u->arena, uint64_t));
                    *zeros = found;
                    changed = cfg->loops.count;
                } else if (*zeros & ~found) {
                    /* A counter would lose one high bit in each round, so a phi loses them all at once. */
                    *zeros &= ir_opcode(inst) == LLVMPHI ? low_bits(trailing(found)) | above(inst) : found;
                    changed = true;
                }
            }
    }
    return known;
}

void simplify_by_bits(Unit *u, Val kernel)
{
    const Cfg *cfg = cfg_build(u, kernel);
    const KnownBits *known = known_bits(u, cfg);
    Vals olds = {0}, news = {0};
    for_each (block, &cfg->blocks)
        for_each_inst (inst, (*block)->bb) {
            unsigned bits = ir_bits(LLVMTypeOf(inst));
            if (!LLVMIsABinaryOperator(inst) || bits < 2 || bits > 64)
                continue;
            bool is_zero = !~known_zeros(known, inst);
            LLVMOpcode op = unsigned_form(known, inst);
            if (!is_zero && op == ir_opcode(inst))
                continue;
            ir_before(u, inst);
            array_push(&u->arena, &olds, inst);
            array_push(&u->arena, &news,
                       is_zero ? LLVMConstNull(LLVMTypeOf(inst))
                               : ir_binary(u, op, ir_operand(inst, 0), ir_operand(inst, 1)));
        }
    for (uint32_t i = 0; i < olds.count; i++)
        ir_replace(olds.items[i], news.items[i]);
}
