/* Follows addresses back to the local variables that they were derived from. A function's variables lie side by side,
 * so only that tells an overrun of one from an access to the next. An address that passes through memory loses its
 * bounds. */
#include "check/instrument/pass.h"

static bool keeps_bounds(Val user)
{
    LLVMOpcode op = ir_opcode(user);
    return op == LLVMAdd || op == LLVMSub || op == LLVMOr || op == LLVMSelect || op == LLVMPHI || op == LLVMTrunc ||
           op == LLVMZExt || op == LLVMSExt;
}

void bounds_find(Pass *p)
{
    for_each (block, &p->cfg->blocks)
        for_each_inst (inst, (*block)->bb)
            if (pass_calls(inst, CHECK_OBJECT_SYMBOL))
                pass_spread(p, &p->bounded, 1, inst, keeps_bounds);
}

static Val bounds_or_none(Pass *p, Val value) { return bounds_of(p, value) ?: ir_int(p->u->i64, 0); }

static Val bound_phi(Pass *p, Val phi)
{
    Unit *u = p->u;
    ir_before(u, phi);
    Val bounds = LLVMBuildPhi(u->b, u->i64, "");
    map_put(&u->arena, &p->bounds, phi, bounds);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        ir_add_incoming(bounds, bounds_or_none(p, LLVMGetIncomingValue(phi, i)), LLVMGetIncomingBlock(phi, i));
    return bounds;
}

static Val derive(Pass *p, Val inst)
{
    LLVMOpcode op = ir_opcode(inst);
    if (op == LLVMCall)
        return ir_operand(inst, 1);
    if (op == LLVMPHI)
        return bound_phi(p, inst);
    if (LLVMIsACastInst(inst))
        return bounds_or_none(p, ir_operand(inst, 0));
    unsigned first = op == LLVMSelect;
    Val a = bounds_or_none(p, ir_operand(inst, first)), b = bounds_or_none(p, ir_operand(inst, first + 1));
    ir_before(p->u, inst);
    return op == LLVMSelect ? ir_select(p->u, ir_operand(inst, 0), a, b)
                            : ir_binary(p->u, op == LLVMSub ? LLVMSub : LLVMAdd, a, b);
}

Val bounds_of(Pass *p, Val value)
{
    Val bounds = map_get(&p->bounds, value);
    if (!bounds && map_get(&p->bounded, value))
        map_put(&p->u->arena, &p->bounds, value, bounds = derive(p, value));
    return bounds;
}
