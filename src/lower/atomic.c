/* Atomics and fences. */
#include "lower/format.h"
#include "lower/instructions.h"

static LLVMAtomicRMWBinOp llvm_operation(const PtxInst *inst)
{
    bool is_signed = ptx_is_signed(inst->type);
    switch (ptx_mod(inst, GROUP_OPERATION)) {
    case MOD_and: return LLVMAtomicRMWBinOpAnd;
    case MOD_or: return LLVMAtomicRMWBinOpOr;
    case MOD_xor: return LLVMAtomicRMWBinOpXor;
    case MOD_add: return ptx_is_float(inst->type) ? LLVMAtomicRMWBinOpFAdd : LLVMAtomicRMWBinOpAdd;
    case MOD_min: return is_signed ? LLVMAtomicRMWBinOpMin : LLVMAtomicRMWBinOpUMin;
    case MOD_max: return is_signed ? LLVMAtomicRMWBinOpMax : LLVMAtomicRMWBinOpUMax;
    case MOD_inc: return LLVMAtomicRMWBinOpUIncWrap;
    case MOD_dec: return LLVMAtomicRMWBinOpUDecWrap;
    default: return LLVMAtomicRMWBinOpXchg;
    }
}

Value atomic_modify(Lowering *l, const PtxInst *inst, Address address, Value b)
{
    Value pointer = address_pointer(l, address);
    Value old = LLVMBuildAtomicRMW(l->builder, llvm_operation(inst), pointer, b, memory_order(inst), false);
    if (inst->type == TYPE_f32 && address.space != SPACE_SHARED) {
        unsigned kind = llvm_metadata_kind(l->context, METADATA_FLUSH);
        LLVMSetMetadata(old, kind, LLVMMetadataAsValue(l->context, LLVMMDNodeInContext2(l->context, NULL, 0)));
    }
    return old;
}

static Value compare_and_swap(Lowering *l, const PtxInst *inst, Address address, Value expected, Value desired)
{
    LLVMAtomicOrdering order = memory_order(inst);
    bool acquires = order == LLVMAtomicOrderingAcquire || order == LLVMAtomicOrderingAcquireRelease;
    Value pair = LLVMBuildAtomicCmpXchg(l->builder, address_pointer(l, address), expected, desired, order,
                                        acquires ? LLVMAtomicOrderingAcquire : LLVMAtomicOrderingMonotonic, false);
    return LLVMBuildExtractValue(l->builder, pair, 0, "");
}

static Value combine_halves(Lowering *l, const PtxInst *inst, Value a, Value b)
{
    Value results[2];
    unsigned count = ptx_types[inst->type].elements;
    for (unsigned i = 0; i < count; i++) {
        Value x = float_element(l, a, inst->type, i, false), y = float_element(l, b, inst->type, i, false);
        Value z = ptx_has(inst, MOD_add) ? ir_fadd(l, x, y) : float_extreme(l, x, y, ptx_has(inst, MOD_min));
        results[i] = float_result(l, z, inst->type, (FloatMode){0});
    }
    return ir_pack(l, results, count);
}

/* The first guess is zero; a failed swap gives the next. */
static Value modify_halves(Lowering *l, const PtxInst *inst, Address address, Value b)
{
    Value guess = slot_new(l, LLVMTypeOf(b));
    slot_set(l, guess, int_like(b, 0));
    BasicBlock retry = block_new(l), done = block_new(l);
    block_enter(l, retry);
    Value expected = slot_get(l, guess);
    Value old = compare_and_swap(l, inst, address, expected, combine_halves(l, inst, expected, b));
    slot_set(l, guess, old);
    LLVMBuildCondBr(l->builder, ir_compare(l, LLVMIntEQ, old, expected), done, retry);
    block_enter(l, done);
    return old;
}

static Value read_whole(Lowering *l, const PtxOperand *operand)
{
    if (operand->type != TYPE_b128)
        return read_operand(l, operand);
    return ir_pack(l, read_parts(l, operand).values, 2);
}

/* atom and red. Each element of a vector is an atomic operation of its own. */
Value lower_atomic(Lowering *l, const PtxInst *inst)
{
    const PtxOperand *operands = &inst->operands[inst->op == OP_atom];
    Address address = operand_address(l, &operands[0], inst->space);
    bool on_halves = element_type(inst->type) == TYPE_f16 || element_type(inst->type) == TYPE_bf16;

    Value old[MAX_PARTS];
    for (unsigned i = 0; i < item_count(&operands[1]); i++) {
        Address at = address_add(l, address, i * ptx_bits(inst->type) / 8);
        Value b = read_whole(l, item_of(&operands[1], i));
        if (ptx_has(inst, MOD_cas))
            old[i] = compare_and_swap(l, inst, at, b, read_whole(l, &operands[2]));
        else
            old[i] = (on_halves ? modify_halves : atomic_modify)(l, inst, at, b);
    }
    if (inst->type == TYPE_b128) {
        old[1] = ir_extract(l, old[0], 64, l->i64);
        old[0] = ir_extract(l, old[0], 0, l->i64);
    }
    if (inst->op == OP_atom)
        write_parts(l, &inst->operands[0], old);
    return NULL;
}

/* A block runs on one core, and a CPU has no proxies: those fences only bind the compiler. */
Value lower_fence(Lowering *l, const PtxInst *inst)
{
    PtxMod scope = ptx_mod(inst, GROUP_SCOPE);
    bool is_total = inst->op == OP_membar || ptx_has(inst, MOD_sc);
    LLVMBuildFence(l->builder, is_total ? LLVMAtomicOrderingSequentiallyConsistent : LLVMAtomicOrderingAcquireRelease,
                   scope == MOD_cta || scope == MOD_NONE, "");
    return NULL;
}
