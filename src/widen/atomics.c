/* Atomics. Those of a gang on one address are combined first, so that the memory is updated once. */
#include "widen/gang.h"

/* The operand that changes nothing; NULL if the operation cannot be combined. */
static Val identity_of(const Gang *g, Val atomic)
{
    Ty type = LLVMTypeOf(atomic);
    unsigned bits = ir_bits(type);
    switch ((int)LLVMGetAtomicRMWBinOp(atomic)) {
    case LLVMAtomicRMWBinOpAdd:
    case LLVMAtomicRMWBinOpOr:
    case LLVMAtomicRMWBinOpXor:
    case LLVMAtomicRMWBinOpUMax: return LLVMConstNull(type);
    case LLVMAtomicRMWBinOpAnd:
    case LLVMAtomicRMWBinOpUMin: return LLVMConstAllOnes(type);
    case LLVMAtomicRMWBinOpMin: return ir_int(type, (int64_t)low_bits(bits - 1));
    case LLVMAtomicRMWBinOpMax: return ir_int(type, (int64_t)~low_bits(bits - 1));
    case LLVMAtomicRMWBinOpFAdd:
        /* The lanes' results would not add up to what is stored, as the sums round differently. */
        return (type == g->u->f32 || type == g->u->f64) && !LLVMGetFirstUse(atomic) ? LLVMConstReal(type, -0.0) : NULL;
    default: return NULL;
    }
}

static Val combine(Gang *g, Val atomic, Vec operands)
{
    Unit *u = g->u;
    Val total = operands[0];
    for (unsigned c = 1; c < g->chunks; c++)
        total = arithmetic_update(u, atomic, total, operands[c]);
    for (unsigned half = g->lanes / 2; half; half /= 2)
        total = arithmetic_update(u, atomic, vector_slice(u, total, 0, half), vector_slice(u, total, half, half));
    return LLVMBuildExtractElement(u->b, total, ir_int(u->i32, 0), "");
}

/* What each lane would have found, had they gone in order. */
static Vec spread_results(Gang *g, Val atomic, Vec operands, Val first)
{
    Unit *u = g->u;
    Ty type = LLVMTypeOf(atomic);
    Val array = lanes_spill(g, operands), running = ir_variable(u, type);
    ir_store(u, first, running);
    LaneLoop loop = lanes_begin(g);
    Val found = ir_read(u, running);
    ir_store(u, arithmetic_update(u, atomic, found, lanes_get(g, array, type, loop.lane)), running);
    lanes_put(g, array, loop.lane, found);
    lanes_end(g, loop);
    return lanes_reload(g, array, type);
}

void emit_atomic(Gang *g, Val atomic)
{
    Val address = ir_address(g->u, atomic);
    Val identity = ir_opcode(atomic) == LLVMAtomicRMW && g->width > 1 ? identity_of(g, atomic) : NULL;
    if (!identity || !gang_is_uniform(g, address)) {
        lanes_run(g, atomic);
        return;
    }
    Vec operands = mask_blend(g, g->mask, gang_vector(g, ir_operand(atomic, 1)), gang_splat(g, identity));
    Val first = lanes_copy(g, atomic, (Val[]){gang_lane(g, address, 0), combine(g, atomic, operands)});
    if (LLVMGetFirstUse(atomic))
        gang_define(g, atomic)->chunks = spread_results(g, atomic, operands, first);
}
