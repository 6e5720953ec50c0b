/* Barrier objects in shared memory. PTX leaves their 64 bits opaque; here the low word counts the arrivals that are
 * still pending, the next 20 bits hold how many each phase expects, and the top bit is the phase. */
#include "lower/instructions.h"

enum { COUNT_BITS = 20, EXPECTED_AT = 32, PHASE_AT = 63 };

static Value pending_count(Lowering *l, Value state) { return ir_field(l, state, 0, COUNT_BITS, false); }

static Value add_to_state(Lowering *l, Address barrier, Value change)
{
    return LLVMBuildAtomicRMW(l->builder, LLVMAtomicRMWBinOpAdd, address_pointer(l, barrier), change,
                              LLVMAtomicOrderingAcquireRelease, false);
}

/* Returns the state before the arrival. */
static Value arrive(Lowering *l, Address barrier, Value count, bool drops)
{
    Value change = ir_neg(l, drops ? ir_or(l, count, ir_shl(l, count, EXPECTED_AT)) : count);
    Value before = add_to_state(l, barrier, change), after = ir_add(l, before, change);
    BasicBlock done = ir_if(l, ir_is(l, pending_count(l, after), 0));
    Value expected = ir_field(l, after, EXPECTED_AT, COUNT_BITS, false);
    add_to_state(l, barrier, ir_or(l, expected, const64(l, UINT64_C(1) << PHASE_AT)));
    block_enter(l, done);
    return before;
}

Value lower_mbarrier_init(Lowering *l, const PtxInst *inst)
{
    Value count = source(l, 1);
    ir_store(l, operand_address(l, &inst->operands[0], inst->space), ir_pack(l, VALUES(count, count)), 8);
    return NULL;
}

Value lower_mbarrier_arrive(Lowering *l, const PtxInst *inst)
{
    Value count = inst->operand_count > 2 ? ir_resize(l, source(l, 2), l->i64, false) : const64(l, 1);
    return arrive(l, operand_address(l, &inst->operands[1], inst->space), count, inst->op == OP_mbarrier_arrive_drop);
}

/* The copies are complete already. Without .noinc, the arrival only undoes the instruction's own increment. */
Value lower_cp_async_arrive(Lowering *l, const PtxInst *inst)
{
    if (ptx_has(inst, MOD_noinc))
        arrive(l, operand_address(l, &inst->operands[0], inst->space), const64(l, 1), false);
    return NULL;
}

Value lower_mbarrier_test(Lowering *l, const PtxInst *inst)
{
    Value state = ir_load(l, operand_address(l, &inst->operands[1], inst->space), l->i64, 8);
    LLVMSetOrdering(state, LLVMAtomicOrderingAcquire);
    Value awaited = ir_extract(l, source(l, 2), ptx_has(inst, MOD_parity) ? 0 : PHASE_AT, l->i1);
    return ir_xor(l, ir_extract(l, state, PHASE_AT, l->i1), awaited);
}

Value lower_mbarrier_pending(Lowering *l, const PtxInst *inst)
{
    (void)inst;
    return pending_count(l, source(l, 1));
}
