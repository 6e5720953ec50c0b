/* Calls, in the three ways that plan.h describes, and their arguments. */
#include "lower/function.h"
#include "lower/instructions.h"

static const PtxOperand *results_of(const PtxInst *call) { return &call->operands[0]; }
static const PtxOperand *arguments_of(const PtxInst *call) { return &call->operands[2]; }

/* What a call passes is either a .param variable, or a register or constant. */
static bool is_variable(const PtxOperand *operand)
{
    return operand->kind == OPERAND_SYMBOL && operand->symbol->kind == SYMBOL_VARIABLE &&
           operand->symbol->space == PTX_PARAM;
}

static void copy_variable(Lowering *l, Address to, Address from, const PtxSymbol *param, const PtxSymbol *other)
{
    uint64_t size = MIN(param->size, other->size), unit = MAX(MIN(MIN(param->align, other->align), 8), 1);
    for (uint64_t at = 0; at < size; at += unit) {
        while (unit > size - at)
            unit /= 2;
        Value part = ir_load(l, address_add(l, from, (int64_t)at), int_type(l, 8 * unit), unit);
        ir_store(l, address_add(l, to, (int64_t)at), part, unit);
    }
}

static Type item_type(Lowering *l, const PtxOperand *operand, const PtxSymbol *param)
{
    return int_type(l, 8 * MIN(param->size / item_count(operand), 8));
}

static void pass(Lowering *l, const PtxOperand *argument, const PtxSymbol *param, Address to)
{
    if (is_variable(argument)) {
        copy_variable(l, to, variable_address(l, argument->symbol), param, argument->symbol);
        return;
    }
    Type type = item_type(l, argument, param);
    for (unsigned i = 0; i < item_count(argument); i++)
        ir_store(l, address_add(l, to, i * type_bits(type) / 8), read_as(l, item_of(argument, i), type), 1);
}

static void take(Lowering *l, const PtxOperand *result, const PtxSymbol *param, Address from)
{
    if (is_variable(result)) {
        copy_variable(l, variable_address(l, result->symbol), from, param, result->symbol);
        return;
    }
    Type type = item_type(l, result, param);
    for (unsigned i = 0; i < item_count(result); i++)
        write_operand(l, item_of(result, i), ir_load(l, address_add(l, from, i * type_bits(type) / 8), type, 1));
}

void pass_arguments(Lowering *l, const PtxInst *call, const FunctionPlan *callee, Value frame)
{
    const PtxSymbols *params = &callee->function->params;
    for (uint32_t i = 0; i < MIN(params->count, arguments_of(call)->count); i++)
        if (callee->frame_offsets[params->items[i]->index] != NOT_IN_FRAME)
            pass(l, &arguments_of(call)->items[i], params->items[i], frame_address(l, callee, frame, params->items[i]));
}

void take_results(Lowering *l, const PtxInst *call, const FunctionPlan *callee, Value frame)
{
    const PtxSymbols *params = &callee->function->results;
    for (uint32_t i = 0; i < MIN(params->count, results_of(call)->count); i++)
        if (callee->frame_offsets[params->items[i]->index] != NOT_IN_FRAME)
            take(l, &results_of(call)->items[i], params->items[i], frame_address(l, callee, frame, params->items[i]));
}

Value call_argument(Lowering *l, const PtxInst *call, unsigned index, unsigned offset, Type type)
{
    if (index >= arguments_of(call)->count)
        fail(l, ERROR_INVALID, "a function of the device library is called with too few arguments");
    const PtxOperand *argument = &arguments_of(call)->items[index];
    if (!is_variable(argument))
        return read_as(l, argument, type);
    return ir_load(l, address_add(l, variable_address(l, argument->symbol), offset), type, 1);
}

void set_call_result(Lowering *l, const PtxInst *call, Value result)
{
    const PtxOperand *operand = results_of(call)->items;
    if (results_of(call)->count && is_variable(operand))
        ir_store(l, variable_address(l, operand->symbol), result, 1);
    else if (results_of(call)->count)
        write_operand(l, operand, result);
}

/* ---- In line ---- */

/* A parameter that needs no address is the caller's variable itself, or else a new slot. */
static void bind(Lowering *l, Activation *callee, const PtxSymbols *params, const PtxOperand *list, bool is_input)
{
    for (uint32_t i = 0; i < MIN(params->count, list->count); i++) {
        const PtxSymbol *param = params->items[i];
        Address *address = &callee->variables[param->index];
        if (callee->plan->frame_offsets[param->index] != NOT_IN_FRAME)
            continue;
        if (is_variable(&list->items[i])) {
            *address = variable_address(l, list->items[i].symbol);
            continue;
        }
        *address = (Address){SPACE_HOST, slot_new(l, LLVMArrayType2(l->i8, param->size))};
        if (is_input)
            pass(l, &list->items[i], param, *address);
    }
}

static void call_in_line(Lowering *l, const PtxInst *call, FunctionPlan *plan, Value frame)
{
    const PtxSymbols *results = &plan->function->results;
    Activation *callee = activation_new(l, plan);
    callee->frame = frame;
    bind(l, callee, &plan->function->params, arguments_of(call), true);
    bind(l, callee, results, results_of(call), false);

    lower_function(l, callee);

    for (uint32_t i = 0; i < MIN(results->count, results_of(call)->count); i++) {
        Address address = callee->variables[results->items[i]->index];
        if (address.base && !is_variable(&results_of(call)->items[i]))
            take(l, &results_of(call)->items[i], results->items[i], address);
    }
}

/* ---- Out of line ---- */

/* void (ptr thread, i32 frame). Its name has a prefix, lest it be taken for one of the C library's. */
static Value lane_function(Lowering *l, FunctionPlan *plan)
{
    if (plan->lane_function)
        return plan->lane_function;

    Output caller = l->output;
    BasicBlock resume = block_current(l);
    LLVMMetadataRef location = LLVMGetCurrentDebugLocation2(l->builder);

    begin_output(l, plan, arena_format(&l->arena, "lane.%s", plan->function->symbol->name), "vpi");
    plan->lane_function = l->output.function;
    LLVMSetLinkage(plan->lane_function, LLVMInternalLinkage);
    llvm_add_attribute(plan->lane_function, "noinline", 0);
    Activation *activation = activation_new(l, plan);
    activation->frame = LLVMGetParam(plan->lane_function, 1);
    lower_function(l, activation);
    LLVMBuildRetVoid(l->builder);

    l->output = caller;
    LLVMPositionBuilderAtEnd(l->builder, resume);
    LLVMSetCurrentDebugLocation2(l->builder, location);
    return plan->lane_function;
}

/* ---- Any call ---- */

static void call_function(Lowering *l, const PtxInst *call, const PtxSymbol *symbol)
{
    FunctionPlan *callee = plan_of(l, symbol->function);
    if (!callee) {
        call_import(l, call, symbol);
    } else if (callee->component == l->activation->plan->component) {
        call_within_cycle(l, call, callee);
    } else {
        Value frame = stack_top(l);
        pass_arguments(l, call, callee, frame);
        if (callee->component->is_outlined)
            ir_call(l, lane_function(l, callee), VALUES(current_thread(l), frame));
        else
            call_in_line(l, call, callee, frame);
        take_results(l, call, callee, frame);
    }
}

/* A function's address is a handle, which is compared with that of each function that it may be. */
static void call_indirectly(Lowering *l, const PtxInst *call)
{
    PtxSymbols targets = call_targets(l, call);
    Value handle = read_as(l, &call->operands[1], l->i64);
    BasicBlock done = block_new(l);
    for_each (target, &targets) {
        BasicBlock next = ir_if(l, ir_compare(l, LLVMIntEQ, handle, symbol_value(l, *target)));
        call_function(l, call, *target);
        if (block_is_open(l))
            ir_jump(l, done);
        block_enter(l, next);
    }
    ir_fault(l, FAULT_BAD_CALL);
    block_enter(l, done);
}

Value lower_call(Lowering *l, const PtxInst *inst)
{
    if (inst->operands[1].kind == OPERAND_SYMBOL)
        call_function(l, inst, inst->operands[1].symbol);
    else
        call_indirectly(l, inst);
    return NULL;
}
