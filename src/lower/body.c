/* A function's body: its control flow, its frame and its variables. */
#include "lower/function.h"
#include "lower/instructions.h"

Activation *activation_new(Lowering *l, FunctionPlan *plan)
{
    const PtxFunction *function = plan->function;
    Activation *activation = NEW(&l->arena, Activation);
    *activation = (Activation){
        .plan = plan,
        .registers = NEW_ARRAY(&l->arena, Value, slot_count(function)),
        .variables = NEW_ARRAY(&l->arena, Address, function->variables.count),
        .labels = NEW_ARRAY(&l->arena, BasicBlock, function->body.count),
    };
    return activation;
}

void begin_output(Lowering *l, FunctionPlan *plan, const char *name, const char *signature)
{
    l->output = (Output){.function = llvm_declare(l->module, name, signature)};
    llvm_add_attribute(l->output.function, "nounwind", 0);
    llvm_add_attribute(l->output.function, "null_pointer_is_valid", 0);
    LLVMPositionBuilderAtEnd(l->builder, block_new(l));
    debug_begin_function(l, plan);
}

/* ---- The stack ---- */

Value current_frame(Lowering *l)
{
    return l->activation->cycle ? cycle_frame(l, l->activation->cycle) : l->activation->frame;
}

static Value frame_end(Lowering *l) { return ir_add(l, current_frame(l), const32(l, l->activation->plan->frame_size)); }

Value stack_top(Lowering *l)
{
    return l->activation->plan->allocates ? read_hidden(l, HIDDEN_STACK_TOP) : frame_end(l);
}

void check_stack(Lowering *l, Value start, Value size)
{
    Value limit = BLOCK_FIELD(l, local_size, l->i32);
    Value room = ir_sub(l, limit, ir_min(l, start, limit, false));
    ir_fault_if(l, ir_compare(l, LLVMIntUGT, size, ir_resize(l, room, LLVMTypeOf(size), false)), FAULT_STACK_OVERFLOW);
}

static Value align_up(Lowering *l, Value offset, uint64_t align)
{
    return ir_mask(l, ir_add(l, offset, int_like(offset, align - 1)), ~(align - 1));
}

Value lower_alloca(Lowering *l, const PtxInst *inst)
{
    const FunctionPlan *plan = l->activation->plan;
    uint32_t frame_align = l->plan->frame_align;
    Value start = align_up(l, stack_top(l), inst->operand_count > 2 ? MAX(inst->operands[2].value, 1) : 1);
    Value size = ir_resize(l, source(l, 1), l->i64, false);
    size = align_up(l, ir_min(l, size, const64(l, UINT32_MAX), false), frame_align);
    check_stack(l, start, ir_add(l, size, const64(l, plan->component->extent - plan->frame_size)));
    write_hidden(l, HIDDEN_STACK_TOP, ir_add(l, start, ir_resize(l, size, l->i32, false)));
    return start;
}

Value lower_stacksave(Lowering *l, const PtxInst *inst)
{
    (void)inst;
    return stack_top(l);
}

Value lower_stackrestore(Lowering *l, const PtxInst *inst)
{
    write_hidden(l, HIDDEN_STACK_TOP, read_operand(l, &inst->operands[0]));
    return NULL;
}

/* ---- Variables ---- */

Value symbol_value(Lowering *l, const PtxSymbol *symbol)
{
    return load_constant(l, BLOCK_FIELD(l, symbols, l->i64), symbol->index * sizeof(uint64_t), l->i64);
}

Address frame_address(Lowering *l, const FunctionPlan *plan, Value frame, const PtxSymbol *variable)
{
    return address_add(l, (Address){SPACE_LOCAL, frame}, plan->frame_offsets[variable->index]);
}

static Address private_address(Lowering *l, const PtxSymbol *variable)
{
    Activation *activation = l->activation;
    const FunctionPlan *plan = activation->plan;
    if (variable->owner != plan->function)
        fail(l, ERROR_UNSUPPORTED, "the .%s variable %s is declared outside a function",
             ptx_space_name(variable->space), variable->name);
    if (plan == l->plan->kernel && variable->index < plan->function->params.count)
        return address_add(l, (Address){SPACE_CONSTANT, BLOCK_FIELD(l, params, l->i64)}, variable->offset);
    if (plan->frame_offsets[variable->index] != NOT_IN_FRAME)
        return frame_address(l, plan, current_frame(l), variable);

    Address *address = &activation->variables[variable->index];
    if (!address->base)
        *address = (Address){SPACE_HOST, slot_new(l, LLVMArrayType2(l->i8, round_up(variable->size, 4)))};
    return *address;
}

Address variable_address(Lowering *l, const PtxSymbol *variable)
{
    switch (variable->space) {
    case PTX_SHARED: return (Address){SPACE_SHARED, const32(l, shared_offset(l, variable))};
    case PTX_CONST: return (Address){SPACE_READ_ONLY, symbol_value(l, variable)};
    case PTX_LOCAL:
    case PTX_PARAM:
    case PTX_REG: return private_address(l, variable);
    default: return (Address){SPACE_GLOBAL, symbol_value(l, variable)};
    }
}

/* Parameters in .reg space are passed as any others are, and copied at the start and at the end. */
static void copy_register_params(Lowering *l, const PtxSymbols *params, bool to_registers)
{
    for_each (param, params)
        for (unsigned i = 0; (*param)->space == PTX_REG && i < (*param)->vector; i++) {
            PtxOperand reg = {.kind = OPERAND_REGISTER, .type = (*param)->type, .reg = (*param)->reg + i};
            unsigned size = MAX(ptx_bits(reg.type) / 8, 1);
            Address address = address_add(l, variable_address(l, *param), (int64_t)i * size);
            if (to_registers)
                write_operand(l, &reg, ir_load(l, address, int_type(l, 8 * size), 1));
            else
                ir_store(l, address, read_as(l, &reg, int_type(l, 8 * size)), 1);
        }
}

/* ---- Control flow ---- */

static BasicBlock label_block(Lowering *l, uint32_t index)
{
    BasicBlock *block = &l->activation->labels[index];
    if (!*block)
        *block = block_new(l);
    return *block;
}

Value lower_bra(Lowering *l, const PtxInst *inst)
{
    BasicBlock target = label_block(l, inst->operands[0].target);
    if (l->guard) {
        BasicBlock next = block_new(l);
        LLVMBuildCondBr(l->builder, l->guard, target, next);
        block_enter(l, next);
    } else {
        ir_jump(l, target);
    }
    return NULL;
}

/* An index out of range is undefined, and goes to the last label. */
Value lower_brx(Lowering *l, const PtxInst *inst)
{
    const PtxOperand *labels = &inst->operands[1];
    uint32_t last = labels->count - 1;
    Value choice = LLVMBuildSwitch(l->builder, source(l, 0), label_block(l, labels->items[last].target), last);
    for (uint32_t i = 0; i < last; i++)
        LLVMAddCase(choice, const32(l, i), label_block(l, labels->items[i].target));
    return NULL;
}

Value lower_ret(Lowering *l, const PtxInst *inst)
{
    (void)inst;
    copy_register_params(l, &l->activation->plan->function->results, false);
    ir_jump(l, l->activation->exit);
    return NULL;
}

/* This is the kernel's own function, as whatever exits is inlined. */
Value lower_exit(Lowering *l, const PtxInst *inst)
{
    (void)inst;
    LLVMBuildRetVoid(l->builder);
    return NULL;
}

Value lower_trap(Lowering *l, const PtxInst *inst)
{
    (void)inst;
    ir_fault(l, FAULT_TRAP);
    return NULL;
}

void lower_body(Lowering *l, Activation *activation)
{
    Activation *caller = l->activation;
    const PtxInst *call = l->inst;
    const PtxFunction *function = activation->plan->function;
    Output output = l->output;
    LLVMMetadataRef location = LLVMGetCurrentDebugLocation2(l->builder);
    l->activation = activation;
    debug_begin_inlining(l, activation->plan);

    copy_register_params(l, &function->params, true);
    if (activation->plan->allocates)
        write_hidden(l, HIDDEN_STACK_TOP, frame_end(l));
    for (uint32_t i = 0; i < function->body.count; i++) {
        const PtxInst *inst = &function->body.items[i];
        if (inst->is_labelled)
            block_enter(l, label_block(l, i));
        if (block_is_open(l))
            lower_instruction(l, inst);
    }

    l->activation = caller;
    l->inst = call;
    l->output = output;
    LLVMSetCurrentDebugLocation2(l->builder, location);
}

void lower_function(Lowering *l, Activation *activation)
{
    if (activation->plan->component->is_cycle) {
        lower_cycle(l, activation);
    } else {
        activation->exit = block_new(l);
        lower_body(l, activation);
        block_enter(l, activation->exit);
    }
}
