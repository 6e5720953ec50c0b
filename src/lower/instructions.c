#include "lower/instructions.h"

#include "lower/function.h"
#include "lower/sites.h"

#include <string.h>

/* What sm_90 added to older instructions is lowered too, as programs that are built for it use that unasked. */
enum { NEWEST_FORMS = 90 };

typedef enum {
    PURE,  /* It may run whatever its guard says, which becomes a select on what it writes. */
    ACTS,  /* Its guard is a branch. */
    WAITS, /* The same, and it cannot be in a lane function. */
} Effect;

static const struct {
    InstructionLowering *lower, *lower_floats;
    Effect effect;
} instructions[OP_COUNT] = {
#define INSTRUCTION(op, effect, lowering) [OP_##op] = {lower_##lowering, lower_##lowering, effect},
#define NUMERIC(op, integers, floats) [OP_##op] = {lower_##integers, lower_##floats, PURE},
#include "lower/instructions.def"
};

bool lower_supports(PtxOp op) { return instructions[op].lower != NULL; }

static bool reads_clock(const PtxInst *inst)
{
    const PtxOperand *from = inst->operand_count > 1 ? &inst->operands[1] : NULL;
    return from && from->kind == OPERAND_SPECIAL && from->special >= SREG_clock && from->special <= SREG_globaltimer_hi;
}

bool may_wait(const PtxInst *inst)
{
    PtxMod order = ptx_mod(inst, GROUP_ORDER);
    bool is_strong = (inst->op == OP_ld || inst->op == OP_st) && order != MOD_NONE && order != MOD_weak;
    return instructions[inst->op].effect == WAITS || is_strong || reads_clock(inst);
}

/* The parser drops these modifiers of sm_90, which change a result. */
static bool has_unknown_modifier(const PtxInst *inst)
{
    return inst->target > LOWER_TARGET && (strstr(inst->mnemonic, ".oob") || strstr(inst->mnemonic, ".expect_tx"));
}

void lower_instruction(Lowering *l, const PtxInst *inst)
{
    l->inst = inst;
    if (!lower_supports(inst->op) || inst->target > NEWEST_FORMS || has_unknown_modifier(inst))
        refuse(l);
    debug_locate(l, inst->location);

    if (l->instrumenter && l->instrumenter->ahead)
        l->instrumenter->ahead(l, inst);
    BasicBlock skip = NULL;
    if (inst->guard && instructions[inst->op].effect == PURE)
        l->guard = read_as(l, inst->guard, l->i1);
    else if (inst->guard)
        skip = ir_if(l, read_as(l, inst->guard, l->i1));

    if (l->instrumenter && l->instrumenter->before)
        l->instrumenter->before(l, inst);
    bool on_floats = ptx_is_float(inst->type);
    Value result = (on_floats ? instructions[inst->op].lower_floats : instructions[inst->op].lower)(l, inst);
    if (result)
        write_operand(l, &inst->operands[0], result);
    if (l->instrumenter && l->instrumenter->after)
        l->instrumenter->after(l, inst);

    l->guard = NULL;
    if (skip)
        block_enter(l, skip);
}

Value lower_nothing(Lowering *l, const PtxInst *inst)
{
    (void)l, (void)inst;
    return NULL;
}
