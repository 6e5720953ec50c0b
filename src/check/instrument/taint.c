/* Computes, beside each value, which of its bits are undefined. Operations that move bits move the mask, so padding and
 * bit fields are followed exactly. Any other makes its whole result undefined if a bit of an operand is. */
#include "check/instrument/pass.h"

static bool is_source(const Pass *p, Val inst)
{
    int marker = ir_marker(inst);
    return (pass_is_checked(p, inst) && ir_opcode(inst) != LLVMStore) || marker == MARKER_SHUFFLE ||
           marker == MARKER_BALLOT;
}

static bool takes_taint(Val user)
{
    if (ir_opcode(user) == LLVMCall)
        return LLVMIsAFunction(LLVMGetCalledValue(user)) && !ir_is_wait(user) && LLVMGetFirstUse(user);
    return ir_is_pure(user) || ir_opcode(user) == LLVMPHI;
}

void taint_find(Pass *p)
{
    for_each (block, &p->cfg->blocks)
        for_each_inst (inst, (*block)->bb)
            if (is_source(p, inst))
                pass_spread(p, &p->taints, sizeof(Taint), inst, takes_taint);
}

Taint taint_of(const Pass *p, Val value)
{
    const Taint *taint = map_get(&p->taints, value);
    return taint ? *taint : (Taint){0};
}

void taint_set(Pass *p, Val value, Taint taint) { *(Taint *)map_get(&p->taints, value) = taint; }

/* ---- Origins and masks ---- */

static Ty mask_type(const Pass *p, Val value)
{
    return LLVMIntTypeInContext(p->u->context, (unsigned)LLVMSizeOfTypeInBits(p->u->layout, LLVMTypeOf(value)));
}

static Val is_set(Unit *u, Val value) { return ir_compare_int(u, LLVMIntNE, value, 0); }
static Val both(Unit *u, Val a, Val b) { return ir_binary(u, LLVMAnd, a, b); }
static Val any(Unit *u, Val a, Val b) { return ir_binary(u, LLVMOr, a, b); }

Val taint_origin(Pass *p, Val value) { return taint_of(p, value).origin ?: ir_int(p->u->i32, 0); }

Val taint_mask(Pass *p, Val value)
{
    Taint taint = taint_of(p, value);
    if (!taint.origin)
        return LLVMConstNull(mask_type(p, value));
    return taint.mask ?: LLVMBuildSExtOrBitCast(p->u->b, is_set(p->u, taint.origin), mask_type(p, value), "");
}

/* Either may be NULL. */
static Val either(Unit *u, Val a, Val b)
{
    return a && b && a != b ? ir_intrinsic(u, "umax", TYS(u->i32), VALS(a, b)) : a ?: b;
}

static Val computed(Unit *u, Val origin) { return origin ? ir_binary_int(u, LLVMAnd, origin, ~ORIGIN_COPIED) : NULL; }

static Val origin_of_operands(Pass *p, Val inst)
{
    Val origin = NULL;
    for (unsigned i = 0; i < ir_operand_count(inst); i++)
        origin = either(p->u, origin, taint_of(p, ir_operand(inst, i)).origin);
    return origin;
}

static Val origin_if(Unit *u, Val condition, Val origin) { return ir_select(u, condition, origin, ir_int(u->i32, 0)); }

/* For a mask that may have lost the last of the origin's bits. */
static Taint masked(Unit *u, Val origin, Val mask) { return (Taint){origin_if(u, is_set(u, mask), origin), mask}; }

/* ---- Instructions ---- */

/* A defined 0 decides an `and`, and a defined 1 an `or`. Two values that are packed into one meet only with zeros. */
static Taint through_logic(Pass *p, Val inst)
{
    Unit *u = p->u;
    Val a = ir_operand(inst, 0), b = ir_operand(inst, 1), a_mask = taint_mask(p, a), b_mask = taint_mask(p, b);
    Val origin = origin_of_operands(p, inst);
    if (ir_opcode(inst) == LLVMOr) {
        if (!LLVMIsConstant(a) && !LLVMIsConstant(b)) {
            Val overlap = any(u, both(u, a_mask, any(u, b, b_mask)), both(u, b_mask, a));
            origin = ir_select(u, is_set(u, overlap), computed(u, origin), origin);
        }
        a = LLVMBuildNot(u->b, a, "");
        b = LLVMBuildNot(u->b, b, "");
    }
    return masked(u, origin, any(u, both(u, a_mask, any(u, b, b_mask)), both(u, b_mask, a)));
}

/* The mask goes through a copy of the instruction, whose first `moved` operands are moved by the rest. */
static Taint through_move(Pass *p, Val inst, unsigned moved)
{
    Val masks[2], steering = NULL;
    for (unsigned i = 0; i < ir_operand_count(inst); i++)
        if (i < moved)
            masks[i] = taint_mask(p, ir_operand(inst, i));
        else
            steering = either(p->u, steering, taint_of(p, ir_operand(inst, i)).origin);
    Val mask = ir_opcode(inst) == LLVMCall ? ir_clone(p->u, inst)
               : LLVMIsACastInst(inst)     ? LLVMBuildCast(p->u->b, ir_opcode(inst), masks[0], LLVMTypeOf(inst), "")
                                           : ir_binary(p->u, ir_opcode(inst), masks[0], ir_operand(inst, 1));
    for (unsigned i = 0; ir_opcode(inst) == LLVMCall && i < moved; i++)
        LLVMSetOperand(mask, i, masks[i]);
    Val origin = origin_of_operands(p, inst);
    if (steering) {
        Val astray = is_set(p->u, steering);
        mask = ir_select(p->u, astray, LLVMConstAllOnes(LLVMTypeOf(mask)), mask);
        origin = ir_select(p->u, astray, computed(p->u, origin), origin);
    }
    return masked(p->u, origin, mask);
}

static Taint through_select(Pass *p, Val inst)
{
    Unit *u = p->u;
    Val test = ir_operand(inst, 0), a = ir_operand(inst, 1), b = ir_operand(inst, 2);
    Val doubt = computed(u, taint_of(p, test).origin);
    Taint taint = {.origin = either(u, doubt, ir_select(u, test, taint_origin(p, a), taint_origin(p, b)))};
    if (taint_of(p, a).mask || taint_of(p, b).mask) {
        taint.mask = ir_select(u, test, taint_mask(p, a), taint_mask(p, b));
        if (doubt)
            taint.mask = ir_select(u, is_set(u, doubt), LLVMConstAllOnes(LLVMTypeOf(taint.mask)), taint.mask);
    }
    return taint;
}

/* An integer times a defined 0 is defined, which code without branches counts on. */
static Taint through_product(Pass *p, Val inst)
{
    Unit *u = p->u;
    Val origin = computed(u, origin_of_operands(p, inst));
    for (unsigned i = 0; i < 2; i++) {
        Val factor = ir_operand(inst, i);
        if (!LLVMIsConstant(factor) && taint_of(p, ir_operand(inst, !i)).origin)
            origin = origin_if(u, any(u, is_set(u, factor), is_set(u, taint_origin(p, factor))), origin);
    }
    return (Taint){.origin = origin};
}

static Taint through(Pass *p, Val inst)
{
    bool is_integer = ir_has_kind(LLVMTypeOf(inst), LLVMIntegerTypeKind);
    switch (ir_opcode(inst)) {
    case LLVMBitCast:
    case LLVMFreeze: return taint_of(p, ir_operand(inst, 0));
    case LLVMExtractValue: return (Taint){.origin = taint_of(p, ir_operand(inst, 0)).origin};
    case LLVMSelect: return through_select(p, inst);
    case LLVMAnd:
    case LLVMOr:
        if (is_integer)
            return through_logic(p, inst);
        break;
    case LLVMMul:
        if (is_integer)
            return through_product(p, inst);
        break;
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
        if (is_integer)
            return through_move(p, inst, 1);
        break;
    default:
        if (is_integer && (ir_calls(inst, "bswap") || ir_calls(inst, "bitreverse")))
            return through_move(p, inst, 1);
        if (is_integer && (ir_calls(inst, "fshl") || ir_calls(inst, "fshr")))
            return through_move(p, inst, 2);
    }
    return (Taint){.origin = computed(p->u, origin_of_operands(p, inst))};
}

void taint_propagate(Pass *p, Val inst)
{
    if (map_get(&p->taints, inst) && ir_opcode(inst) != LLVMPHI && origin_of_operands(p, inst))
        taint_set(p, inst, through(p, inst));
}

/* ---- Phis ---- */

void taint_begin_phis(Pass *p)
{
    Unit *u = p->u;
    for_each (block, &p->cfg->blocks)
        for_each_phi (phi, (*block)->bb)
            if (map_get(&p->taints, phi)) {
                Ty type = LLVMTypeOf(phi);
                bool has_bits = ir_has_kind(type, LLVMIntegerTypeKind) && type != u->i1;
                ir_before(u, phi);
                taint_set(p, phi,
                          (Taint){LLVMBuildPhi(u->b, u->i32, ""), has_bits ? LLVMBuildPhi(u->b, type, "") : NULL});
            }
}

static void finish_phi(Pass *p, Val phi, Taint taint)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        Bb from = LLVMGetIncomingBlock(phi, i);
        Val value = LLVMGetIncomingValue(phi, i);
        ir_add_incoming(taint.origin, taint_origin(p, value), from);
        if (!taint.mask)
            continue;
        bool is_repeated = false; /* A switch may lead here twice, and both entries must be one value. */
        for (unsigned earlier = 0; earlier < i; earlier++)
            is_repeated |= LLVMGetIncomingBlock(phi, earlier) == from;
        ir_before(p->u, LLVMGetBasicBlockTerminator(from));
        ir_add_incoming(taint.mask, is_repeated ? ir_incoming(taint.mask, from) : taint_mask(p, value), from);
    }
}

void taint_finish_phis(Pass *p, const Vals *program)
{
    for_each (inst, program)
        if (ir_opcode(*inst) == LLVMPHI && taint_of(p, *inst).origin)
            finish_phi(p, *inst, taint_of(p, *inst));
}
