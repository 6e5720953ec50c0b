#include "widen/passes.h"

static bool only_informs(Val inst)
{
    static const char *const intrinsics[] = {"lifetime", "assume", "dbg", "experimental.noalias.scope.decl"};
    for (size_t i = 0; i < COUNT_OF(intrinsics); i++)
        if (ir_calls(inst, intrinsics[i]))
            return true;
    return false;
}

static void expand_element_pointer(Unit *u, Val gep)
{
    ir_before(u, gep);
    Val address = ir_to_integer(u, ir_operand(gep, 0), u->i64);
    Ty type = LLVMGetGEPSourceElementType(gep);
    for (unsigned i = 1; i < ir_operand_count(gep); i++) {
        Val index = ir_operand(gep, i);
        if (i > 1 && ir_has_kind(type, LLVMStructTypeKind)) {
            unsigned field = (unsigned)LLVMConstIntGetZExtValue(index);
            address = ir_add_int(u, address, (int64_t)LLVMOffsetOfElement(u->layout, type, field));
            type = LLVMStructGetTypeAtIndex(type, field);
            continue;
        }
        if (i > 1)
            type = LLVMGetElementType(type);
        index = LLVMBuildIntCast2(u->b, index, u->i64, true, "");
        address = ir_binary(u, LLVMAdd, address, ir_binary_int(u, LLVMMul, index, ir_size(u, type)));
    }
    ir_replace(gep, ir_from_integer(u, address, LLVMTypeOf(gep)));
}

static void forget_noreturn(Val call)
{
    unsigned noreturn = llvm_attribute_kind("noreturn");
    LLVMRemoveCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, noreturn);
    if (LLVMIsAFunction(LLVMGetCalledValue(call)))
        LLVMRemoveEnumAttributeAtIndex(LLVMGetCalledValue(call), LLVMAttributeFunctionIndex, noreturn);
}

/* A block that ends in a fault never gets to its end, so it may as well go on to where its predecessor goes otherwise.
 * An assert is then a small `if`, and not one more exit that the lanes might take. */
static void close_dead_end(Unit *u, const CfgBlock *block)
{
    ir_replace(LLVMGetBasicBlockTerminator(block->bb), NULL);
    ir_at_end(u, block->bb);
    const CfgBlock *from = block->predecessors.count == 1 ? block->predecessors.items[0] : NULL;
    const CfgBlock *other = from && from->successors.count == 2 ? from->successors.items[0] : NULL;
    if (other == block)
        other = from->successors.items[1];
    if (!other || !other->successors.count) {
        LLVMBuildRetVoid(u->b);
        return;
    }
    LLVMBuildBr(u->b, other->bb);
    for_each_phi (phi, other->bb)
        ir_add_incoming(phi, ir_incoming(phi, from->bb), block->bb);
}

void canonicalize(Unit *u, Val kernel)
{
    const Cfg *cfg = cfg_build(u, kernel);
    for_each (block, &cfg->blocks)
        for_each_inst (inst, (*block)->bb) {
            if (only_informs(inst))
                ir_replace(inst, NULL);
            else if (ir_opcode(inst) == LLVMCall)
                forget_noreturn(inst);
            else if (ir_opcode(inst) == LLVMGetElementPtr)
                expand_element_pointer(u, inst);
            else if (ir_opcode(inst) == LLVMUnreachable)
                close_dead_end(u, *block);
        }
}

static bool is_reducible(const Cfg *cfg)
{
    for_each (from, &cfg->blocks)
        for_each (to, &(*from)->successors)
            if ((*to)->order <= (*from)->order && !cfg_dominates(*to, *from))
                return false;
    return true;
}

/* fix-irreducible goes wrong on a block that branches to two entries of a cycle, unless those edges are split. */
void make_reducible(Unit *u, Val function)
{
    if (!is_reducible(cfg_build(u, function)))
        ir_run_passes(u, "lower-switch,break-crit-edges,fix-irreducible", VALS(function));
}

static Val narrow(Unit *u, Map *narrowed, Val wide);

static Val narrow_phi(Unit *u, Map *narrowed, Val wide)
{
    ir_before(u, wide);
    Val phi = LLVMBuildPhi(u->b, u->i32, "");
    map_put(&u->arena, narrowed, wide, phi);
    for (unsigned i = 0; i < LLVMCountIncoming(wide); i++)
        ir_add_incoming(phi, narrow(u, narrowed, LLVMGetIncomingValue(wide, i)), LLVMGetIncomingBlock(wide, i));
    return phi;
}

static Val narrow_instruction(Unit *u, Map *narrowed, Val wide)
{
    LLVMOpcode op = ir_opcode(wide);
    int64_t count;
    bool small_shift = op == LLVMShl && ir_constant(ir_operand(wide, 1), &count) && (uint64_t)count < 32;
    if (op == LLVMPHI)
        return narrow_phi(u, narrowed, wide);
    if (small_shift || op == LLVMAdd || op == LLVMSub || op == LLVMMul || op == LLVMAnd || op == LLVMOr ||
        op == LLVMXor || op == LLVMSelect) {
        unsigned first = op == LLVMSelect;
        Val a = narrow(u, narrowed, ir_operand(wide, first)), b = narrow(u, narrowed, ir_operand(wide, first + 1));
        ir_before(u, wide);
        return op == LLVMSelect ? ir_select(u, ir_operand(wide, 0), a, b) : ir_binary(u, op, a, b);
    }
    ir_after(u, wide);
    if (op == LLVMSExt || op == LLVMZExt)
        return LLVMBuildIntCast2(u->b, ir_operand(wide, 0), u->i32, op == LLVMSExt, "");
    return ir_resize(u, wide, u->i32);
}

/* The low half of a 64-bit value. */
static Val narrow(Unit *u, Map *narrowed, Val wide)
{
    if (!ir_opcode(wide))
        return LLVMConstTrunc(wide, u->i32);
    Val low = map_get(narrowed, wide);
    if (!low) {
        low = narrow_instruction(u, narrowed, wide);
        map_put(&u->arena, narrowed, wide, low);
    }
    return low;
}

void narrow_offsets(Unit *u, Val kernel)
{
    Map narrowed = {0};
    for_each_block (block, kernel)
        for_each_inst (inst, block) {
            if (!ir_pointer(inst) || (ir_space(inst) != SPACE_SHARED && ir_space(inst) != SPACE_LOCAL))
                continue;
            int64_t offset = 0;
            Val root = ir_strip_offset(ir_address(u, inst), &offset);
            if (ir_opcode(root) == LLVMTrunc && LLVMTypeOf(ir_operand(root, 0)) == u->i64 && LLVMGetFirstUse(root))
                LLVMReplaceAllUsesWith(root, narrow(u, &narrowed, ir_operand(root, 0)));
        }
}
