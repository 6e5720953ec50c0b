#include "lower/plan.h"

#include "lower/format.h"
#include "lower/function.h"
#include "lower/instructions.h"

enum {
    ALWAYS_INLINE_SIZE = 24,
    MAX_INLINE_GROWTH = 2000,
    MAX_KERNEL_SIZE = 4 << 20,
    MAX_MEMORY_SIZE = 1 << 30, /* Far beyond what a launch allows; it only keeps offsets from overflowing. */
    /* Our frames can be larger than a GPU's, so a program gets this much stack besides what it asked for. */
    STACK_ALLOWANCE = 2048,
};

typedef struct {
    Lowering *l;
    FunctionPlans all, stack;
    ARRAY(Component *) components; /* Callees first. */
    bool flushes, needs_subnormals;
} Planner;

/* ---- The call graph ---- */

static bool same_sizes(const PtxSymbols *a, const PtxSymbols *b)
{
    if (a->count != b->count)
        return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (round_up(a->items[i]->size, 4) != round_up(b->items[i]->size, 4))
            return false;
    return true;
}

static bool is_callable(const PtxSymbol *symbol)
{
    return symbol->kind == SYMBOL_FUNCTION && (symbol->function->body.count || is_import(symbol));
}

PtxSymbols call_targets(Lowering *l, const PtxInst *call)
{
    PtxSymbols targets = {0};
    const PtxOperand *callee = &call->operands[1];
    if (callee->kind == OPERAND_SYMBOL) {
        array_push(&l->arena, &targets, (PtxSymbol *)callee->symbol);
        return targets;
    }

    const PtxOperand *possible = &call->operands[3];
    if (possible->kind == OPERAND_LIST) {
        for (uint32_t i = 0; i < possible->count; i++)
            if (is_callable(possible->items[i].symbol))
                array_push(&l->arena, &targets, (PtxSymbol *)possible->items[i].symbol);
        return targets;
    }

    const PtxFunction *prototype = possible->symbol->function;
    for_each (symbol, &l->ptx->symbols) {
        const PtxFunction *function = (*symbol)->function;
        if (is_callable(*symbol) && (*symbol)->is_address_taken && same_sizes(&function->params, &prototype->params) &&
            same_sizes(&function->results, &prototype->results))
            array_push(&l->arena, &targets, *symbol);
    }
    return targets;
}

static bool is_reserved_shared(const PtxOperand *operand)
{
    return operand->kind == OPERAND_SPECIAL && operand->special >= SREG_reserved_smem_offset_begin &&
           operand->special <= SREG_reserved_smem_offset_1;
}

static FunctionPlan *visit(Planner *p, const PtxFunction *function);

static void visit_call(Planner *p, FunctionPlan *caller, const PtxInst *call)
{
    PtxSymbols targets = call_targets(p->l, call);
    for_each (target, &targets) {
        if (!(*target)->function->body.count)
            continue;
        FunctionPlan *callee = visit(p, (*target)->function);
        callee->call_sites++;
        array_push(&p->l->arena, &caller->callees, callee);
        if (!callee->component)
            caller->low_link = MIN(caller->low_link, callee->low_link);
    }
}

static void close_component(Planner *p, const FunctionPlan *root)
{
    Component *component = NEW(&p->l->arena, Component);
    while (!root->component) {
        FunctionPlan *member = p->stack.items[--p->stack.count];
        member->component = component;
        array_push(&p->l->arena, &component->members, member);
    }
    array_push(&p->l->arena, &p->components, component);
}

/* Tarjan's search for strongly connected components. */
static FunctionPlan *visit(Planner *p, const PtxFunction *function)
{
    Lowering *l = p->l;
    FunctionPlan *plan = plan_of(l, function);
    if (plan)
        return plan;

    plan = NEW(&l->arena, FunctionPlan);
    *plan = (FunctionPlan){.function = function, .number = p->all.count, .low_link = p->all.count};
    map_put(&l->arena, &l->plan->functions, function, plan);
    array_push(&l->arena, &p->all, plan);
    array_push(&l->arena, &p->stack, plan);

    for_each (inst, &function->body) {
        plan->must_inline |= inst->op == OP_exit || may_wait(inst);
        plan->allocates |= inst->op == OP_alloca || inst->op == OP_stackrestore;
        l->plan->uses_reserved_shared |= inst->operand_count > 1 && is_reserved_shared(&inst->operands[1]);
        p->flushes |= ptx_has(inst, MOD_ftz);
        p->needs_subnormals |= needs_subnormals(inst);
        if (inst->op == OP_call)
            visit_call(p, plan, inst);
    }
    if (plan->low_link == plan->number)
        close_component(p, plan);
    return plan;
}

static void decide_inlining(Planner *p, Component *component)
{
    for_each (member, &component->members) {
        component->must_inline |= (*member)->must_inline;
        component->size += (*member)->function->body.count;
        for_each (callee, &(*member)->callees) {
            const Component *other = (*callee)->component;
            component->is_cycle |= other == component;
            component->must_inline |= other->must_inline;
            if (other != component && !other->is_outlined)
                component->size += other->size;
        }
        p->l->plan->needs.uses_stack |= component->is_cycle || (*member)->allocates;
    }
    if (component->size > MAX_KERNEL_SIZE)
        fail(p->l, ERROR_UNSUPPORTED, "it has more than %d instructions once its calls are inlined", MAX_KERNEL_SIZE);

    uint32_t sites = component->members.items[0]->call_sites;
    bool grows = component->size > ALWAYS_INLINE_SIZE && sites > 1 && component->size * (sites - 1) > MAX_INLINE_GROWTH;
    component->is_outlined = !component->must_inline && (component->is_cycle || grows);
}

/* ---- Memory ---- */

/* Returns where the item starts. */
static uint32_t allocate(Lowering *l, uint32_t *top, uint64_t size, uint32_t align)
{
    uint64_t start = round_up(*top, MAX(align, 1));
    if (size > MAX_MEMORY_SIZE || start + size > MAX_MEMORY_SIZE)
        fail(l, ERROR_INVALID, "its shared or local variables take more than %d bytes", MAX_MEMORY_SIZE);
    *top = (uint32_t)(start + size);
    return (uint32_t)start;
}

static bool *find_addressed_variables(Lowering *l, const PtxFunction *function)
{
    bool *addressed = NEW_ARRAY(&l->arena, bool, function->variables.count);
    for_each (inst, &function->body)
        for (unsigned i = 0; i < inst->operand_count; i++) {
            const PtxOperand *operand = &inst->operands[i];
            if (operand->kind == OPERAND_SYMBOL && operand->symbol->kind == SYMBOL_VARIABLE &&
                operand->symbol->space == PTX_PARAM)
                addressed[operand->symbol->index] = true;
        }
    return addressed;
}

static void lay_out_frame(Lowering *l, FunctionPlan *plan)
{
    const PtxFunction *function = plan->function;
    const bool *addressed = find_addressed_variables(l, function);
    bool passes_in_memory = plan->component->is_outlined || plan->component->is_cycle;
    plan->frame_offsets = NEW_ARRAY(&l->arena, uint32_t, function->variables.count);

    for (uint32_t i = 0; i < function->variables.count; i++) {
        const PtxSymbol *variable = function->variables.items[i];
        bool is_passed = i < function->results.count + function->params.count;
        bool in_frame = variable->space == PTX_LOCAL || addressed[i] || (is_passed && passes_in_memory);
        plan->frame_offsets[i] = NOT_IN_FRAME;
        if (in_frame && !(is_passed && plan == l->plan->kernel)) {
            if (is_passed && variable->is_array && !variable->size)
                fail(l, ERROR_UNSUPPORTED, "the function %s has a parameter of unknown size", function->symbol->name);
            plan->frame_offsets[i] = allocate(l, &plan->frame_size, variable->size, variable->align);
            l->plan->frame_align = MAX(l->plan->frame_align, variable->align);
        }
    }
}

static void measure_extent(Lowering *l, Component *component)
{
    for_each (member, &component->members) {
        uint32_t deepest = 0;
        for_each (callee, &(*member)->callees)
            if ((*callee)->component != component)
                deepest = MAX(deepest, (*callee)->component->extent);
        uint32_t extent = (*member)->frame_size;
        (*member)->frame_size = allocate(l, &extent, deepest, l->plan->frame_align);
        component->extent = MAX(component->extent, extent);
    }
}

static void lay_out_local(Planner *p)
{
    KernelPlan *plan = p->l->plan;
    plan->frame_align = 8;
    for_each (function, &p->all)
        lay_out_frame(p->l, *function);
    for_each (component, &p->components)
        measure_extent(p->l, *component);
    uint32_t size = plan->kernel->component->extent + (plan->needs.uses_stack ? STACK_ALLOWANCE : 0);
    plan->needs.local_size = (uint32_t)round_up(size, MAX(plan->frame_align, 16));
}

static void place_shared(Lowering *l, const PtxSymbols *symbols, uint32_t *dynamic_align)
{
    for_each (symbol, symbols) {
        const PtxSymbol *variable = *symbol;
        if (variable->kind != SYMBOL_VARIABLE || variable->space != PTX_SHARED || !variable->is_used ||
            map_get(&l->plan->shared_offsets, variable))
            continue;
        if (!variable->is_defined) {
            *dynamic_align = MAX(*dynamic_align, variable->align);
            continue;
        }
        uint32_t *offset = NEW(&l->arena, uint32_t);
        *offset = allocate(l, &l->plan->needs.shared_size, variable->size, variable->align);
        map_put(&l->arena, &l->plan->shared_offsets, variable, offset);
        array_push(&l->arena, &l->plan->shared, *symbol);
    }
}

static void lay_out_shared(Planner *p)
{
    Lowering *l = p->l;
    uint32_t *size = &l->plan->needs.shared_size, dynamic_align = 16;
    if (l->plan->uses_reserved_shared)
        l->plan->reserved_shared = allocate(l, size, RESERVED_SHARED_SIZE, 1);
    for_each (function, &p->all) {
        place_shared(l, &(*function)->function->uses, &dynamic_align);
        place_shared(l, &(*function)->function->variables, &dynamic_align);
    }
    l->plan->dynamic_shared = allocate(l, size, 0, dynamic_align);
}

uint32_t shared_offset(Lowering *l, const PtxSymbol *variable)
{
    const uint32_t *offset = map_get(&l->plan->shared_offsets, variable);
    return offset ? *offset : l->plan->dynamic_shared;
}

void plan_kernel(Lowering *l, const PtxFunction *kernel)
{
    Planner p = {.l = l};
    l->plan = NEW(&l->arena, KernelPlan);
    l->plan->kernel = visit(&p, kernel);
    for_each (component, &p.components)
        decide_inlining(&p, *component);
    l->plan->needs.flushes_subnormals = p.flushes && !p.needs_subnormals;
    lay_out_local(&p);
    lay_out_shared(&p);
    for_each (function, &p.all)
        (*function)->register_types = choose_register_types(l, (*function)->function);
}
