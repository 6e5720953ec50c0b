/* Hides from LLVM 22's x86 back end two kinds of constant on which it goes wrong. */
#include "widen/passes.h"

/* The same integer or pointer, but LLVM cannot tell. */
static Val hidden(Unit *u, Val value)
{
    static const char constraints[] = "=r,0";
    Ty type = LLVMTypeOf(value);
    Val identity = LLVMGetInlineAsm(LLVMFunctionType(type, &type, 1, false), "", 0, constraints, sizeof constraints - 1,
                                    false, false, LLVMInlineAsmDialectATT, false);
    return ir_call_pointer(u, type, identity, VALS(value));
}

/* It can loop for ever, moving a constant base into a gather's indices and out again. */
static void hide_base(Unit *u, Val pointers)
{
    Val base = ir_operand(pointers, 0);
    if (LLVMIsConstant(base) && LLVMTypeOf(base) == u->ptr)
        LLVMSetOperand(pointers, 0, hidden(u, base));
}

/* Where a mask leaves one lane of a register, it makes a store that truncates into a scalar one that does not. */
static void hide_mask(Unit *u, Val store)
{
    unsigned last = LLVMGetNumArgOperands(store) - 1;
    Val mask = ir_operand(store, last);
    if (!LLVMIsConstant(mask) || !ir_bits(LLVMGetElementType(LLVMTypeOf(ir_operand(store, 0)))))
        return;
    Ty bits = LLVMIntTypeInContext(u->context, LLVMGetVectorSize(LLVMTypeOf(mask)));
    Val word = hidden(u, ir_resize(u, ir_bitcast(u, mask, bits), u->i64));
    LLVMSetOperand(store, last, ir_bitcast(u, ir_resize(u, word, bits), LLVMTypeOf(mask)));
}

void shield_back_end(Unit *u, Val function)
{
    for_each_block (block, function)
        for_each_inst (inst, block) {
            ir_before(u, inst);
            if (ir_opcode(inst) == LLVMGetElementPtr && ir_has_kind(LLVMTypeOf(inst), LLVMVectorTypeKind))
                hide_base(u, inst);
            else if (u->target->avx512 && ir_calls(inst, "masked.store"))
                hide_mask(u, inst);
        }
}
