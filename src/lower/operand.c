#include "lower/operand.h"

#include "lower/function.h"

#include <string.h>

Type value_type(Lowering *l, PtxType type)
{
    return type == TYPE_f32 ? l->f32 : type == TYPE_f64 ? l->f64 : int_type(l, ptx_bits(type));
}

/* ---- The types of registers ----
 *
 * A compiler may keep floats in .b32 registers. Holding those as integers would leave casts around every load and phi,
 * so registers that are copied to one another form a class, whose uses vote on its type. */

typedef struct {
    uint32_t parent;
    int32_t votes; /* For holding floats. */
} RegisterClass;

static RegisterClass *find_class(RegisterClass *classes, uint32_t reg)
{
    while (classes[reg].parent != reg)
        reg = classes[reg].parent = classes[classes[reg].parent].parent;
    return &classes[reg];
}

static void join_classes(RegisterClass *classes, const PtxOperand *a, const PtxOperand *b)
{
    if (a->kind != OPERAND_REGISTER || b->kind != OPERAND_REGISTER)
        return;
    RegisterClass *kept = find_class(classes, a->reg), *joined = find_class(classes, b->reg);
    if (kept != joined) {
        kept->votes += joined->votes;
        joined->parent = kept->parent;
    }
}

static void vote(RegisterClass *classes, const PtxInst *inst)
{
    bool copies = inst->op == OP_mov || inst->op == OP_selp;
    bool only_moves = copies || inst->op == OP_ld || inst->op == OP_st || inst->op == OP_shfl;
    for (unsigned i = 0; i < inst->operand_count; i++) {
        const PtxOperand *operand = &inst->operands[i];
        if (operand->kind != OPERAND_REGISTER || operand->type == TYPE_pred)
            continue;
        bool is_float = operand->type == TYPE_f32 || operand->type == TYPE_f64;
        find_class(classes, operand->reg)->votes += is_float ? 1 : only_moves ? 0 : -1;
        if (copies)
            join_classes(classes, &inst->operands[0], operand);
    }
}

Type *choose_register_types(Lowering *l, const PtxFunction *function)
{
    uint32_t count = function->registers.count;
    RegisterClass *classes = NEW_ARRAY(&l->arena, RegisterClass, count);
    for (uint32_t reg = 0; reg < count; reg++)
        classes[reg].parent = reg;
    for_each (inst, &function->body)
        vote(classes, inst);

    Type *types = NEW_ARRAY(&l->arena, Type, slot_count(function));
    for (uint32_t reg = 0; reg < count; reg++) {
        PtxType type = function->registers.items[reg].type;
        if (find_class(classes, reg)->votes > 0)
            type = type == TYPE_b32 ? TYPE_f32 : type == TYPE_b64 ? TYPE_f64 : type;
        types[reg] = type == TYPE_b128 ? l->i64 : value_type(l, type);
        types[count + HIDDEN_COUNT + reg] = l->i64;
    }
    types[count + HIDDEN_CARRY] = l->i1;
    types[count + HIDDEN_STACK_TOP] = l->i32;
    return types;
}

/* ---- Registers ---- */

static Value register_slot(Lowering *l, uint32_t reg)
{
    Activation *activation = l->activation;
    if (!activation->registers[reg])
        activation->registers[reg] = slot_new(l, activation->plan->register_types[reg]);
    return activation->registers[reg];
}

static Value read_register(Lowering *l, uint32_t reg) { return slot_get(l, register_slot(l, reg)); }

static void write_register(Lowering *l, uint32_t reg, Value a, bool is_signed)
{
    a = ir_resize(l, a, l->activation->plan->register_types[reg], is_signed);
    slot_set(l, register_slot(l, reg), l->guard ? ir_select(l, l->guard, a, read_register(l, reg)) : a);
}

static uint32_t first_hidden(Lowering *l) { return l->activation->plan->function->registers.count; }
static uint32_t high_half(Lowering *l, uint32_t reg) { return first_hidden(l) + HIDDEN_COUNT + reg; }

Value read_hidden(Lowering *l, HiddenRegister hidden) { return read_register(l, first_hidden(l) + hidden); }
void write_hidden(Lowering *l, HiddenRegister hidden, Value a)
{
    write_register(l, first_hidden(l) + hidden, a, false);
}

/* ---- Operands ---- */

Type moving_type(Lowering *l, const PtxOperand *operand)
{
    Type held = operand->kind == OPERAND_REGISTER ? l->activation->plan->register_types[operand->reg] : NULL;
    return held && type_bits(held) == ptx_bits(operand->type) ? held : value_type(l, operand->type);
}

static Value read_symbol(Lowering *l, const PtxOperand *operand)
{
    if (operand->symbol->kind != SYMBOL_VARIABLE)
        return symbol_value(l, operand->symbol);
    return address_add(l, variable_address(l, operand->symbol), operand->value).base;
}

/* In whatever type it has. */
static Value read_plain(Lowering *l, const PtxOperand *operand)
{
    switch (operand->kind) {
    case OPERAND_REGISTER: return read_register(l, operand->reg);
    case OPERAND_IMMEDIATE: return const64(l, operand->type == TYPE_pred ? operand->value != 0 : operand->value);
    case OPERAND_SPECIAL: return read_special(l, operand->special, operand->component);
    case OPERAND_SYMBOL: return read_symbol(l, operand);
    case OPERAND_SINK: return const64(l, 0);
    default: refuse(l);
    }
}

Value read_as(Lowering *l, const PtxOperand *operand, Type type)
{
    Value a = ir_resize(l, read_plain(l, operand), type, false);
    return operand->negated && type == l->i1 ? ir_not(l, a) : a;
}

void write_operand(Lowering *l, const PtxOperand *operand, Value a)
{
    if (operand->kind == OPERAND_REGISTER)
        write_register(l, operand->reg, a, ptx_is_signed(operand->type));
    else if (operand->kind != OPERAND_SINK)
        refuse(l);
}

void write_second_result(Lowering *l, Value a)
{
    if (l->inst->second_result)
        write_operand(l, l->inst->second_result, a);
}

static bool is_b128(const PtxOperand *operand) { return operand->type == TYPE_b128; }

unsigned part_count(const PtxOperand *operand) { return item_count(operand) * (is_b128(operand) ? 2 : 1); }

Type part_type(Lowering *l, const PtxOperand *operand, unsigned index)
{
    return is_b128(operand) ? l->i64 : moving_type(l, item_of(operand, index));
}

Parts read_parts(Lowering *l, const PtxOperand *operand)
{
    Parts parts = {.count = part_count(operand)};
    if (parts.count > MAX_PARTS)
        refuse(l);
    for (unsigned i = 0; i < parts.count; i++) {
        const PtxOperand *item = item_of(operand, is_b128(operand) ? i / 2 : i);
        if (!is_b128(operand) || i % 2 == 0)
            parts.values[i] = read_as(l, item, part_type(l, operand, i));
        else
            parts.values[i] =
                item->kind == OPERAND_REGISTER ? read_register(l, high_half(l, item->reg)) : const64(l, 0);
    }
    return parts;
}

void write_parts(Lowering *l, const PtxOperand *operand, const Value values[])
{
    for (unsigned i = 0; i < part_count(operand); i++) {
        const PtxOperand *item = item_of(operand, is_b128(operand) ? i / 2 : i);
        if (!is_b128(operand) || i % 2 == 0)
            write_operand(l, item, values[i]);
        else if (item->kind == OPERAND_REGISTER)
            write_register(l, high_half(l, item->reg), values[i], false);
    }
}

/* ---- Addresses ---- */

static Space space_of(Lowering *l, PtxSpace space)
{
    switch (space) {
    case PTX_GLOBAL: return SPACE_GLOBAL;
    case PTX_SHARED: return SPACE_SHARED;
    case PTX_CONST: return SPACE_READ_ONLY;
    case PTX_LOCAL: return SPACE_LOCAL;
    /* A function's parameter moves to local memory when its address is taken. */
    case PTX_PARAM:
        return l->activation->plan == l->plan->kernel || strstr(l->inst->mnemonic, "::entry") ? SPACE_READ_ONLY
                                                                                              : SPACE_LOCAL;
    default: return SPACE_GENERIC;
    }
}

/* A 32-bit address of a constant or a kernel's parameter is the low half of its host address. */
static Value widen_address(Lowering *l, Value low, PtxSpace space)
{
    Value near = space == PTX_PARAM ? BLOCK_FIELD(l, params, l->i64) : NULL;
    for_each (symbol, &l->ptx->symbols)
        if (!near && (*symbol)->kind == SYMBOL_VARIABLE && (*symbol)->space == PTX_CONST)
            near = symbol_value(l, *symbol);
    if (!near)
        return low;
    return ir_add(l, near, ir_resize(l, ir_sub(l, low, ir_resize(l, near, l->i32, false)), l->i64, true));
}

Address operand_address(Lowering *l, const PtxOperand *operand, PtxSpace space)
{
    const PtxOperand *base = operand->base;
    if (base && base->kind == OPERAND_SYMBOL)
        return address_add(l, variable_address(l, base->symbol), operand->value);

    Value integer = base ? ir_bits(l, read_plain(l, base)) : const64(l, 0);
    if (space_of(l, space) == SPACE_READ_ONLY && bits_of(integer) == 32)
        integer = widen_address(l, integer, space);
    return address_add(l, address_in(l, space_of(l, space), integer), operand->value);
}
