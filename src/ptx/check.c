/* Holds an instruction's operands against the rules of its form, gives each its type, and puts it in the one shape
 * that ptx.h promises. Until then a register or an immediate has the type that it was declared or written with. */
#include "ptx/parser.h"

#include <stdio.h>

typedef struct {
    Parser *p;
    PtxInst *inst;
    unsigned position; /* Of the operand in hand, from 1. */
} Check;

static _Noreturn void refuse(const Check *c, const char *format, ...) PRINTF_LIKE(2, 3);

static void refuse(const Check *c, const char *format, ...)
{
    char cause[sizeof c->p->error->message];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    fail_at(c->p, c->inst->line, "operand %u of '%s' %s", c->position, c->inst->mnemonic, cause);
}

static const char *name_of(PtxType type) { return ptx_types[type].name; }
static bool is_integer(PtxType type) { return ptx_types[type].class == CLASS_UNSIGNED || ptx_is_signed(type); }
static bool is_real(PtxType type) { return type == TYPE_f32 || type == TYPE_f64; }

static PtxType bits_type(unsigned bits)
{
    return bits == 8 ? TYPE_b8 : bits == 16 ? TYPE_b16 : bits == 32 ? TYPE_b32 : bits == 64 ? TYPE_b64 : TYPE_NONE;
}

static PtxOperand wrap(const Check *c, PtxOperandKind kind, PtxOperand item)
{
    return (PtxOperand){kind, .items = arena_copy(c->p->arena, &item, sizeof item), .count = 1};
}

/* ---- Values ---- */

static bool register_fits(PtxType declared, const OperandRule *rule)
{
    unsigned have = ptx_bits(declared), want = ptx_bits(rule->type);
    if ((is_real(declared) && is_integer(rule->type)) || (is_integer(declared) && is_real(rule->type)))
        return false;
    return have == want || (have > want && rule->may_be_wider);
}

static void check_immediate(const Check *c, PtxOperand *operand, PtxType type)
{
    uint64_t bits;
    if (!constant_to_bits((Constant){operand->type, (uint64_t)operand->value}, type, &bits))
        refuse(c, "is %s constant, but must be .%s", ptx_is_float(operand->type) ? "a floating-point" : "an integer",
               name_of(type));
    operand->value = (int64_t)bits;
}

static void check_special(const Check *c, const PtxOperand *operand, PtxType type)
{
    const PtxSpecialInfo *special = &ptx_specials[operand->special];
    if ((special->type == TYPE_pred) != (type == TYPE_pred) || ptx_bits(type) > ptx_bits(special->type))
        refuse(c, "is %%%s, which is .%s, but must be .%s", special->name, name_of(special->type), name_of(type));
    c->inst->target = MAX(c->inst->target, special->target);
}

static PtxType own_type(const PtxOperand *operand)
{
    switch (operand->kind) {
    case OPERAND_REGISTER: return operand->type;
    case OPERAND_IMMEDIATE: return ptx_is_float(operand->type) ? operand->type : TYPE_u64;
    case OPERAND_SPECIAL: return ptx_specials[operand->special].type;
    default: return TYPE_u64;
    }
}

static void check_scalar(const Check *c, PtxOperand *operand, const OperandRule *rule)
{
    PtxType type = rule->type ? rule->type : own_type(operand);
    if (rule->is_result && operand->kind != OPERAND_REGISTER && operand->kind != OPERAND_SINK)
        refuse(c, "must be a register");
    if (rule->is_immediate && operand->kind != OPERAND_IMMEDIATE)
        refuse(c, "must be a constant");
    if (operand->negated && (!rule->may_negate || operand->kind != OPERAND_REGISTER))
        refuse(c, "cannot be negated");
    if (operand->part_count && !rule->may_select)
        refuse(c, "cannot have a selector");
    switch (operand->kind) {
    case OPERAND_SINK:
        if (!rule->is_result && c->inst->vector < 4)
            refuse(c, "cannot be '_'");
        break;
    case OPERAND_REGISTER:
        if (rule->type && !register_fits(operand->type, rule))
            refuse(c, "is a .%s register, but must be .%s", name_of(operand->type), name_of(type));
        break;
    case OPERAND_IMMEDIATE: check_immediate(c, operand, type); break;
    case OPERAND_SPECIAL: check_special(c, operand, type); break;
    case OPERAND_SYMBOL:
        if (operand->symbol->kind == SYMBOL_PROTOTYPE || ptx_is_float(type) || !bits_type(ptx_bits(type)))
            refuse(c, "cannot be the address of '%s'", operand->symbol->name);
        take_address(c->p, (PtxSymbol *)operand->symbol);
        break;
    default: refuse(c, "must be a single .%s value", name_of(type));
    }
    operand->type = type;
}

static void check_vector(const Check *c, PtxOperand *operand, const OperandRule *rule)
{
    if (operand->kind != OPERAND_VECTOR)
        *operand = wrap(c, OPERAND_VECTOR, *operand);
    if (rule->length == LENGTH_ANY ? !operand->count : operand->count != rule->length)
        refuse(c, "must be a vector of %u", rule->length == LENGTH_ANY ? 1 : rule->length);
    if (operand->negated)
        refuse(c, "cannot be negated");
    for (uint32_t i = 0; i < operand->count; i++)
        check_scalar(c, &operand->items[i], rule);
    operand->type = rule->type;
}

static void check_packed(const Check *c, PtxOperand *operand, const OperandRule *whole)
{
    OperandRule part = {.type = bits_type(ptx_bits(whole->type) / operand->count),
                        .length = operand->count,
                        .is_result = whole->is_result};
    if ((operand->count != 2 && operand->count != 4) || !part.type)
        refuse(c, "must be a vector of 2 or 4 whole parts of a .%s value", name_of(whole->type));
    if (c->position == 2 && c->inst->operands[0].kind == OPERAND_VECTOR)
        refuse(c, "cannot be a vector if the first is one too");
    check_vector(c, operand, &part);
}

static void check_value(const Check *c, PtxOperand *operand, const OperandRule *rule)
{
    bool is_vector = operand->kind == OPERAND_VECTOR;
    if (rule->length != LENGTH_SCALAR) {
        check_vector(c, operand, rule);
    } else if (is_vector && operand->count > 1 && rule->may_pack) {
        check_packed(c, operand, rule);
    } else {
        if (is_vector && operand->count == 1)
            *operand = operand->items[0];
        check_scalar(c, operand, rule);
    }
}

/* ---- Addresses ---- */

static void check_address(const Check *c, PtxOperand *operand, const OperandRule *rule)
{
    if (operand->kind == OPERAND_SYMBOL && operand->symbol->is_array) {
        PtxOperand symbol = {OPERAND_SYMBOL, .symbol = operand->symbol};
        *operand = (PtxOperand){OPERAND_ADDRESS, .base = wrap(c, OPERAND_LIST, symbol).items, .value = operand->value};
    }
    if (operand->kind != OPERAND_ADDRESS)
        refuse(c, "must be an address in brackets");
    operand->type = c->inst->type;
    PtxOperand *base = operand->base;
    if (!base)
        return;
    if (base->kind == OPERAND_REGISTER && !ptx_is_float(base->type) && !base->part_count &&
        ptx_bits(base->type) >= 16 && ptx_bits(base->type) <= 64)
        return;
    if (base->kind != OPERAND_SYMBOL || base->symbol->kind != SYMBOL_VARIABLE)
        refuse(c, "must be based on a variable or an integer register");
    if (!rule->any_space && c->inst->space && c->inst->space != base->symbol->space)
        refuse(c, "names '%s', which is in .%s space", base->symbol->name, ptx_space_name(base->symbol->space));
    base->type = TYPE_u64;
}

static unsigned coordinate_count(PtxMod geometry)
{
    switch (geometry) {
    case MOD_NONE:
    case MOD_1d: return 1;
    case MOD_2d:
    case MOD_a1d: return 2;
    case MOD_acube:
    case MOD_a2dms: return 4;
    default: return 3;
    }
}

static void check_image(const Check *c, PtxOperand *operand, const OperandRule *rule)
{
    if (operand->kind == OPERAND_ADDRESS && operand->base && !operand->value)
        *operand = wrap(c, OPERAND_IMAGE, *operand->base);
    bool is_query = c->inst->op == OP_txq || c->inst->op == OP_suq;
    if (operand->kind != OPERAND_IMAGE || operand->count > 3 || (operand->count == 1) != is_query)
        refuse(c, "must be a texture or surface%s in brackets", is_query ? "" : " and coordinates");
    unsigned handles = operand->count - !is_query;
    for (unsigned i = 0; i < handles; i++)
        check_scalar(c, &operand->items[i], &(OperandRule){.type = TYPE_u64});
    if (is_query)
        return;

    /* The index of a layer or a sample is an integer among coordinates of either type. */
    PtxOperand *coordinates = &operand->items[handles];
    if (coordinates->kind != OPERAND_VECTOR)
        *coordinates = wrap(c, OPERAND_VECTOR, *coordinates);
    unsigned needed = coordinate_count(ptx_mod(c->inst, GROUP_GEOMETRY));
    if (coordinates->count < needed)
        refuse(c, "needs %u coordinates", needed);
    for (PtxOperand *item = coordinates->items; item < coordinates->items + coordinates->count; item++) {
        bool is_whole = item->kind == OPERAND_IMMEDIATE && !ptx_is_float(item->type);
        bool is_float = item->kind == OPERAND_IMMEDIATE && !is_whole;
        check_scalar(c, item, &(OperandRule){.type = is_float ? TYPE_f32 : TYPE_b32});
        item->type = is_whole ? TYPE_s32 : rule->type;
    }
    coordinates->type = rule->type;
}

/* ---- Calls ---- */

static bool same_parameters(const PtxSymbols *a, const PtxSymbols *b)
{
    for (uint32_t i = 0; i < a->count && a->count == b->count; i++)
        if (a->items[i]->size != b->items[i]->size)
            return false;
    return a->count == b->count;
}

bool same_signature(const PtxFunction *a, const PtxFunction *b)
{
    return same_parameters(&a->results, &b->results) && same_parameters(&a->params, &b->params);
}

/* A last parameter of unknown size takes any argument, or none. */
static void check_arguments(Check *c, PtxOperand *list, const PtxSymbols *formals, bool are_results)
{
    bool is_open = formals->count && !formals->items[formals->count - 1]->size;
    c->position = are_results ? 1 : 3;
    if (list->count != formals->count && !(is_open && list->count + 1 == formals->count))
        refuse(c, "lists %u %s, but the callee has %u", list->count, are_results ? "results" : "arguments",
               formals->count);
    for (uint32_t i = 0; i < list->count; i++) {
        PtxOperand *actual = &list->items[i];
        const PtxSymbol *formal = formals->items[i];
        if (actual->kind == OPERAND_SYMBOL && actual->symbol->space == PTX_PARAM) {
            if (formal->size && actual->symbol->size != formal->size)
                refuse(c, "passes '%s', whose size is not that of the callee's parameter", actual->symbol->name);
            actual->type = formal->type;
        } else if (formal->is_array) {
            refuse(c, "must pass an array as a variable in .param space");
        } else {
            OperandRule rule = {.type = formal->type,
                                .length = formal->vector > 1 ? formal->vector : LENGTH_SCALAR,
                                .is_result = are_results};
            check_value(c, actual, &rule);
        }
    }
}

/* The functions in a table's initialiser. */
static PtxOperand list_call_table(const Check *c, PtxSymbol *table)
{
    Parser *p = c->p;
    PtxOperand *list = map_get(&p->call_tables, table);
    if (list)
        return *list;
    list = NEW(&p->scratch, PtxOperand);
    *list = (PtxOperand){OPERAND_LIST, .items = NEW_ARRAY(p->arena, PtxOperand, table->relocations.count)};
    for_each (relocation, &table->relocations)
        list->items[list->count++] = (PtxOperand){OPERAND_SYMBOL, .symbol = relocation->symbol};
    table->is_call_table = true;
    map_put(&p->scratch, &p->call_tables, table, list);
    return *list;
}

static const PtxFunction *check_indirect_callee(Check *c)
{
    PtxOperand *targets = &c->inst->operands[3];
    check_scalar(c, &c->inst->operands[1], &(OperandRule){.type = TYPE_u64});
    c->p->scope.function->calls_indirectly = true;
    c->position = 4;
    if (targets->kind == OPERAND_SYMBOL && targets->symbol->kind == SYMBOL_PROTOTYPE)
        return targets->symbol->function;
    if (targets->kind == OPERAND_SYMBOL)
        *targets = list_call_table(c, (PtxSymbol *)targets->symbol);
    if (targets->kind != OPERAND_LIST || !targets->count)
        refuse(c, "must be a prototype or a list of functions");
    if (!map_get(&c->p->call_tables, targets->items))
        for (const PtxOperand *item = targets->items; item < targets->items + targets->count; item++)
            if (item->kind != OPERAND_SYMBOL || item->symbol->kind != SYMBOL_FUNCTION ||
                !same_signature(item->symbol->function, targets->items[0].symbol->function))
                refuse(c, "must list only functions, all of one signature");
    map_put(&c->p->scratch, &c->p->call_tables, targets->items, targets);
    return targets->items[0].symbol->function;
}

static void check_call(Check *c)
{
    PtxOperand *operands = c->inst->operands;
    bool is_direct = operands[1].kind == OPERAND_SYMBOL && operands[1].symbol->kind == SYMBOL_FUNCTION;
    c->position = 2;
    if (c->inst->operand_count == 3 ? !is_direct : operands[1].kind != OPERAND_REGISTER)
        refuse(c, "must be a function, or else a register with a prototype or a list of functions after the arguments");
    const PtxFunction *callee = is_direct ? operands[1].symbol->function : check_indirect_callee(c);
    check_arguments(c, &operands[0], &callee->results, true);
    check_arguments(c, &operands[2], &callee->params, false);
}

/* ---- Instructions ---- */

static void check_operand(Check *c, PtxOperand *operand, const OperandRule *rule)
{
    c->inst->target = MAX(c->inst->target, rule->target);
    if (rule->kind == RULE_VALUE)
        check_value(c, operand, rule);
    else if (rule->kind == RULE_ADDRESS)
        check_address(c, operand, rule);
    else if (rule->kind == RULE_IMAGE)
        check_image(c, operand, rule);
}

static void check_operands(Check *c, const Mnemonic *mnemonic)
{
    PtxInst *inst = c->inst;
    const OperandRule *rule = mnemonic->rules, *end = rule + mnemonic->rule_count;
    bool takes_rest = rule < end && end[-1].kind == RULE_REST;
    if (inst->operand_count < mnemonic->required_count || (inst->operand_count > mnemonic->rule_count && !takes_rest))
        fail_at(c->p, inst->line, "'%s' takes %u operands, but has %u", inst->mnemonic,
                inst->operand_count < mnemonic->required_count ? mnemonic->required_count : mnemonic->rule_count,
                inst->operand_count);
    for (unsigned spare = inst->operand_count - mnemonic->required_count; rule < end; rule++) {
        /* Of tex's offsets and depth, either may come alone. */
        if (rule->is_optional &&
            (!spare || (rule->length && spare == 1 && inst->operands[c->position].kind != OPERAND_VECTOR)))
            continue;
        spare -= rule->is_optional;
        check_operand(c, &inst->operands[c->position++], rule);
    }
}

static void check_target(Parser *p, const PtxInst *inst)
{
    const PtxModule *module = p->module;
    if (inst->target > module->target)
        fail_at(p, inst->line, "'%s' needs .target sm_%u or later", inst->mnemonic, inst->target);
    if (p->maps_doubles && (inst->types[0] == TYPE_f64 || inst->types[1] == TYPE_f64))
        fail_as(p, ERROR_UNSUPPORTED, inst->line, "'%s' on .f64 is not supported with map_f64_to_f32", inst->mnemonic);
    if ((inst->op == OP_shfl || inst->op == OP_vote) && !ptx_has(inst, MOD_sync) && module->target >= 70 &&
        module->version >= 64)
        fail_at(p, inst->line, "'%s' needs .sync from sm_70 on", inst->mnemonic);
}

void check_instruction(Parser *p, const Mnemonic *mnemonic, PtxInst *inst)
{
    Check c = {p, inst, 0};
    if (inst->guard && (inst->guard->kind != OPERAND_REGISTER || inst->guard->type != TYPE_pred))
        fail_at(p, inst->line, "the guard of '%s' must be a predicate register", inst->mnemonic);
    if (inst->op == OP_call)
        check_call(&c);
    else
        check_operands(&c, mnemonic);
    if (inst->second_result) {
        c.position = 1;
        if (!mnemonic->rules[0].has_second && mnemonic->rules[0].kind != RULE_REST)
            refuse(&c, "cannot be a pair");
        check_scalar(&c, inst->second_result, &(OperandRule){.type = TYPE_pred, .is_result = true});
    }
    check_target(p, inst);
}
