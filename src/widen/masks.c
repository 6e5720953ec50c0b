/* On a CPU with no mask registers, a mask is best kept as a vector of words. LLVM sees that within a block, but between
 * blocks it packs masks into narrower elements, and unpacks them at each use. This runs last, and leaves it no mask
 * that crosses a block. */
#include "widen/passes.h"

typedef struct {
    Unit *u;
    Ty mask, words;
    Map widened;
} Widener;

static bool is_logic(const Widener *w, Val value)
{
    LLVMOpcode op = ir_opcode(value);
    return LLVMTypeOf(value) == w->mask &&
           (op == LLVMPHI || op == LLVMAnd || op == LLVMOr || op == LLVMXor || op == LLVMSelect || op == LLVMFreeze);
}

static Val as_words(Widener *w, Val mask);

static Val widen_logic(Widener *w, Val mask)
{
    Unit *u = w->u;
    Val operands[3];
    for (unsigned i = 0; i < ir_operand_count(mask); i++)
        operands[i] =
            LLVMTypeOf(ir_operand(mask, i)) == w->mask ? as_words(w, ir_operand(mask, i)) : ir_operand(mask, i);
    ir_before(u, mask);
    if (ir_opcode(mask) == LLVMFreeze)
        return operands[0];
    if (ir_opcode(mask) != LLVMSelect)
        return ir_binary(u, ir_opcode(mask), operands[0], operands[1]);
    if (LLVMTypeOf(operands[0]) != w->words)
        return ir_select(u, operands[0], operands[1], operands[2]);
    /* Unlike a select, this lets poison through from lanes that are not chosen. Only code generation follows, to which
     * a comparison's result is just bits. */
    Val others = ir_binary(u, LLVMAnd, LLVMBuildNot(u->b, operands[0], ""), operands[2]);
    return ir_binary(u, LLVMOr, ir_binary(u, LLVMAnd, operands[0], operands[1]), others);
}

static Val as_words(Widener *w, Val mask)
{
    Unit *u = w->u;
    Val words = map_get(&w->widened, mask);
    if (words)
        return words;
    if (ir_opcode(mask) == LLVMPHI) {
        ir_before(u, mask);
        map_put(&u->arena, &w->widened, mask, words = LLVMBuildPhi(u->b, w->words, ""));
        for (unsigned i = 0; i < LLVMCountIncoming(mask); i++)
            ir_add_incoming(words, as_words(w, LLVMGetIncomingValue(mask, i)), LLVMGetIncomingBlock(mask, i));
        return words;
    }
    if (is_logic(w, mask)) {
        words = widen_logic(w, mask);
    } else if (ir_opcode(mask)) {
        ir_after(u, mask);
        words = LLVMBuildSExt(u->b, mask, w->words, "");
    } else {
        words = LLVMBuildSExt(u->b, LLVMIsUndef(mask) ? LLVMConstNull(w->mask) : mask, w->words, "");
    }
    map_put(&u->arena, &w->widened, mask, words);
    return words;
}

void widen_masks(Unit *u, Val function)
{
    Widener w = {u, LLVMVectorType(u->i1, u->target->lanes), LLVMVectorType(u->i32, u->target->lanes), {0}};
    Vals users = {0};
    for_each_block (block, function)
        for_each_inst (inst, block)
            if (!is_logic(&w, inst))
                array_push(&u->arena, &users, inst);
    for_each (user, &users)
        for (unsigned i = 0; i < ir_operand_count(*user); i++) {
            Val mask = ir_operand(*user, i);
            if (!ir_opcode(mask) || LLVMTypeOf(mask) != w.mask ||
                (!is_logic(&w, mask) && ir_block_of(mask) == ir_block_of(*user)))
                continue;
            Val words = as_words(&w, mask);
            ir_before(u, *user);
            LLVMSetOperand(*user, i, ir_compare_int(u, LLVMIntSLT, words, 0));
        }
    ir_run_passes(u, "adce", VALS(function));
}
