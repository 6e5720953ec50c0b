/* Names inside a function: nested blocks, labels that are used before they are declared, and registers.
 * A register gets its index when it is first used, so declaring %r<1000000> costs nothing. */
#include "ptx/parser.h"

void scope_open(Parser *p, PtxFunction *function)
{
    p->scope = (Scope){.function = function, .arena.on_full = &p->on_error};
    scope_open_block(p);
}

void scope_close(Parser *p)
{
    scope_close_block(p);
    for_each (use, &p->scope.label_uses)
        fail_at(p, use->name.line, "the label '%.*s' is not defined", TOKEN_TEXT(use->name));
    arena_free(&p->scope.arena);
    p->scope = (Scope){0};
}

void scope_open_block(Parser *p)
{
    Scope *scope = &p->scope;
    enter_nesting(p);
    array_push(&scope->arena, &scope->blocks, (Block){scope->bindings.count, scope->label_uses.count});
}

static Binding *find(const Map *map, const char *name, size_t length) { return map_get_bytes(map, name, length); }

/* False if the innermost block does not declare the label. */
static bool resolve_label(Parser *p, const LabelUse *use)
{
    const Binding *label = find(&p->scope.names, use->name.text, use->name.length);
    if (!label || label->depth != p->scope.blocks.count)
        return false;
    bool is_list = label->value.kind == OPERAND_LIST && label->value.items[0].kind == OPERAND_LABEL;
    if (use->wants_list ? !is_list : label->value.kind != OPERAND_LABEL)
        fail_at(p, use->name.line, "'%.*s' is not a %s", TOKEN_TEXT(use->name),
                use->wants_list ? "list of branch targets" : "label");
    *use->operand = label->value;
    if (!use->wants_list && label->value.target < p->body.count)
        p->body.items[label->value.target].is_labelled = true;
    else if (!use->wants_list)
        p->scope.next_is_labelled = true;
    return true;
}

void scope_close_block(Parser *p)
{
    Scope *scope = &p->scope;
    Block block = scope->blocks.items[scope->blocks.count - 1];
    uint32_t kept = block.first_label_use;
    for (uint32_t i = kept; i < scope->label_uses.count; i++)
        if (!resolve_label(p, &scope->label_uses.items[i]))
            scope->label_uses.items[kept++] = scope->label_uses.items[i];
    scope->label_uses.count = kept;

    while (scope->bindings.count > block.first_binding) {
        Binding *binding = scope->bindings.items[--scope->bindings.count];
        map_put_bytes(&scope->arena, binding->count ? &scope->families : &scope->names, binding->name.text,
                      binding->name.length, binding->shadowed);
    }
    scope->blocks.count--;
    leave_nesting(p);
}

Binding *scope_bind(Parser *p, Token name, uint32_t count, PtxOperand value)
{
    Scope *scope = &p->scope;
    Map *map = count ? &scope->families : &scope->names;
    Binding *binding = NEW(&scope->arena, Binding), *shadowed = find(map, name.text, name.length);
    if (shadowed && shadowed->depth == scope->blocks.count)
        fail_at(p, name.line, "'%.*s' is already declared, on line %u", TOKEN_TEXT(name), shadowed->name.line);
    *binding = (Binding){shadowed, name, scope->blocks.count, count, value, .serial = scope->serial++};
    map_put_bytes(&scope->arena, map, name.text, name.length, binding);
    array_push(&scope->arena, &scope->bindings, binding);
    return binding;
}

void scope_use_label(Parser *p, PtxOperand *operand, Token name, bool wants_list)
{
    operand->kind = wants_list ? OPERAND_LIST : OPERAND_LABEL;
    array_push(&p->scope.arena, &p->scope.label_uses, (LabelUse){operand, name, wants_list});
}

uint32_t scope_add_register(Parser *p, PtxType type, const char *name)
{
    PtxFunction *function = p->scope.function;
    array_push(p->arena, &function->registers, (PtxRegister){type, name});
    return function->registers.count - 1;
}

static uint32_t register_index(Parser *p, Binding *binding, uint32_t number)
{
    Scope *scope = &p->scope;
    const void *key = number_key((uint64_t)binding->serial << 32 | number);
    uintptr_t known = (uintptr_t)map_get(&scope->registers, key);
    if (known)
        return known - 1;
    if (!binding->register_name)
        binding->register_name = arena_copy(p->arena, binding->name.text, binding->name.length);
    uint32_t first = scope->function->registers.count;
    for (unsigned i = 0; i < binding->vector; i++)
        scope_add_register(p, binding->value.type, binding->register_name);
    map_put(&scope->arena, &scope->registers, key, (void *)number_key(first));
    return first;
}

/* The innermost declaration such as %r<9> that covers a name such as %r5. The prefix may itself end in digits. */
static Binding *find_family(const Scope *scope, Token name, uint32_t *number)
{
    Binding *best = NULL;
    uint64_t value = 0, unit = 1;
    uint32_t digits = name.length;
    for (; unit < UINT32_MAX && name.text[digits - 1] >= '0' && name.text[digits - 1] <= '9'; unit *= 10)
        value += unit * (name.text[--digits] - '0');
    for (; !best && digits < name.length; digits++, unit /= 10, value %= unit) {
        best = find(&scope->families, name.text, digits);
        while (best && value >= best->count)
            best = best->shadowed;
        *number = value;
    }
    return best;
}

bool scope_resolve(Parser *p, Token name, PtxOperand *operand, unsigned *vector)
{
    uint32_t number = 0;
    Binding *binding = find(&p->scope.names, name.text, name.length), *family = find_family(&p->scope, name, &number);
    if (family && (!binding || family->depth > binding->depth))
        binding = family;
    *vector = 1;
    if (binding) {
        *operand = binding->value;
    } else {
        *operand = (PtxOperand){OPERAND_SYMBOL, .symbol = map_get_bytes(&p->module->names, name.text, name.length)};
        if (!operand->symbol)
            return false;
    }
    if (operand->kind == OPERAND_REGISTER) {
        operand->reg = register_index(p, binding, binding->count ? number : 0);
        *vector = binding->vector;
    } else if (operand->kind == OPERAND_SYMBOL) {
        ((PtxSymbol *)operand->symbol)->is_used = true;
        note_mention(p, (PtxSymbol *)operand->symbol, name);
    }
    return true;
}

PtxSymbol *scope_resolve_symbol(Parser *p, Token name)
{
    PtxOperand operand;
    unsigned vector;
    if (!scope_resolve(p, name, &operand, &vector) || operand.kind != OPERAND_SYMBOL ||
        operand.symbol->kind == SYMBOL_PROTOTYPE)
        fail_at(p, name.line, "'%.*s' is not a variable or function that has been declared", TOKEN_TEXT(name));
    return (PtxSymbol *)operand.symbol;
}
