/* The syntax of an instruction. check.c then holds its operands against its form. */
#include "ptx/parser.h"

#include <stdio.h>

enum { MAX_MNEMONIC_LENGTH = 256, MAX_OPERANDS = 32 };

void append_instruction(Parser *p, PtxInst inst)
{
    Scope *scope = &p->scope;
    inst.location = scope->location;
    inst.no_unroll = scope->no_unroll;
    inst.is_labelled = scope->next_is_labelled;
    scope->no_unroll = scope->next_is_labelled = false;
    array_push(&p->scratch, &p->body, inst);
}

static const Mnemonic *find_mnemonic(Parser *p, const char *text, size_t length, uint32_t line)
{
    Mnemonic *mnemonic = map_get_bytes(&p->mnemonics, text, length);
    if (mnemonic)
        return mnemonic;
    Error error;
    mnemonic = NEW(&p->scratch, Mnemonic);
    if (!mnemonic_decode(arena_copy(p->arena, text, length), mnemonic, &error))
        fail_at(p, line, "%s", error.message);
    map_put_bytes(&p->scratch, &p->mnemonics, mnemonic->inst.mnemonic, length, mnemonic);
    return mnemonic;
}

/* Space may stand before a modifier. */
static const Mnemonic *parse_mnemonic(Parser *p)
{
    char text[MAX_MNEMONIC_LENGTH];
    size_t length = 0;
    uint32_t line = p->token.line;
    if (p->token.kind != TOKEN_NAME)
        fail_expecting(p, "an instruction");
    do {
        extend_to_mnemonic(p);
        if (length + p->token.length > sizeof text)
            fail(p, "unknown instruction '%.*s'", TOKEN_TEXT(p->token));
        memcpy(text + length, p->token.text, p->token.length);
        length += p->token.length;
        next_token(p);
    } while (p->token.kind == TOKEN_DIRECTIVE);
    return find_mnemonic(p, text, length, line);
}

static PtxOperand *keep(Parser *p, const PtxOperand *operands, size_t count)
{
    return count ? memcpy(NEW_ARRAY(p->arena, PtxOperand, count), operands, count * sizeof *operands) : NULL;
}

/* Pops all that was pushed since `first`. */
static PtxOperand gather(Parser *p, PtxOperandKind kind, uint32_t first)
{
    uint32_t count = p->pending.count - first;
    p->pending.count = first;
    return (PtxOperand){kind, .items = count ? keep(p, p->pending.items + first, count) : NULL, .count = count};
}

static void push(Parser *p, PtxOperand operand) { array_push(&p->scratch, &p->pending, operand); }

/* ---- Names ---- */

/* Families are spelled %envreg3, %pm3 and %pm3_64. */
static bool find_family_member(Token name, PtxOperand *operand)
{
    for (unsigned number = 0; number < ptx_specials[SREG_envreg].count; number++) {
        const PtxSpecial families[] = {SREG_envreg, SREG_pm, SREG_pm_64};
        for (const PtxSpecial *family = families; family < families + COUNT_OF(families); family++) {
            char text[32];
            snprintf(text, sizeof text, "%%%s%u%s", *family == SREG_envreg ? "envreg" : "pm", number,
                     *family == SREG_pm_64 ? "_64" : "");
            if (number < ptx_specials[*family].count && token_is(name, text)) {
                *operand = (PtxOperand){OPERAND_SPECIAL, .special = *family, .component = number};
                return true;
            }
        }
    }
    return false;
}

static bool find_special(Token name, PtxOperand *operand, unsigned *vector)
{
    Token bare = {.text = name.text + 1, .length = name.length - 1};
    for (PtxSpecial special = 0; special < SREG_COUNT && name.text[0] == '%'; special++) {
        if (ptx_specials[special].count <= 4 && token_is(bare, ptx_specials[special].name)) {
            *operand = (PtxOperand){OPERAND_SPECIAL, .special = special};
            *vector = ptx_specials[special].count;
            return true;
        }
    }
    return find_family_member(name, operand);
}

static PtxOperand element_of(PtxOperand vector, unsigned index)
{
    if (vector.kind == OPERAND_REGISTER)
        vector.reg += index;
    else
        vector.component = index;
    return vector;
}

static PtxOperand parse_vector_use(Parser *p, PtxOperand vector, unsigned length)
{
    static const char components[] = "xyzwrgba";
    if (p->token.kind != TOKEN_DIRECTIVE) {
        uint32_t first = p->pending.count;
        for (unsigned i = 0; i < length; i++)
            push(p, element_of(vector, i));
        return gather(p, OPERAND_VECTOR, first);
    }
    const char *component = p->token.length == 2 ? strchr(components, p->token.text[1]) : NULL;
    if (!component || (unsigned)(component - components) % 4 >= length)
        fail_expecting(p, "a component of the vector");
    next_token(p);
    return element_of(vector, (component - components) % 4);
}

static void parse_selector(Parser *p, PtxOperand *operand)
{
    const char *text = p->token.text;
    unsigned count = p->token.length - 2;
    if ((text[1] != 'b' && text[1] != 'h') || count < 1 || count > (text[1] == 'b' ? 4 : 2) ||
        strspn(text + 2, text[1] == 'b' ? "01234567" : "0123") != count)
        fail_expecting(p, "',' or ';'");
    operand->part_bits = text[1] == 'b' ? 8 : 16;
    operand->part_count = count;
    for (unsigned i = 0; i < count; i++)
        operand->parts = operand->parts << 4 | (text[2 + i] - '0');
    next_token(p);
}

static PtxOperand parse_name(Parser *p)
{
    Token name = expect_name(p);
    PtxOperand operand = {.kind = OPERAND_SINK};
    unsigned vector = 1;
    if (!token_is(name, "_") && !scope_resolve(p, name, &operand, &vector) && !find_special(name, &operand, &vector))
        fail_at(p, name.line, "'%.*s' is not declared", TOKEN_TEXT(name));
    if (vector > 1)
        return parse_vector_use(p, operand, vector);
    if (p->token.kind == TOKEN_DIRECTIVE)
        parse_selector(p, &operand);
    return operand;
}

static bool starts_name(Token token) { return token.kind == TOKEN_NAME && !token_is(token, "WARP_SZ"); }
static bool starts_offset(Token token) { return token.kind == '+' || token.kind == '-'; }

/* ---- Operands ---- */

/* An operand that takes an instruction of its own. `operands[0]` is for the result. */
static PtxOperand compute(Parser *p, const char *name, PtxType type, PtxOperand *operands, uint32_t count)
{
    const Mnemonic *mnemonic = find_mnemonic(p, name, strlen(name), p->token.line);
    operands[0] = (PtxOperand){OPERAND_REGISTER, type, .reg = scope_add_register(p, type, "operand")};
    PtxInst inst = mnemonic->inst;
    inst.line = p->token.line;
    inst.operand_count = count;
    inst.operands = keep(p, operands, count);
    check_instruction(p, mnemonic, &inst);
    append_instruction(p, inst);
    return operands[0];
}

#define COMPUTE(p, name, type, ...) \
    compute(p, name, type, (PtxOperand[]){{0}, __VA_ARGS__}, 1 + COUNT_OF(((PtxOperand[]){__VA_ARGS__})))

static PtxOperand immediate(int64_t value) { return (PtxOperand){OPERAND_IMMEDIATE, TYPE_s64, .value = value}; }

static PtxOperand add_to_register(Parser *p, PtxOperand source, int64_t offset)
{
    char name[32];
    snprintf(name, sizeof name, "add.u%u", ptx_bits(source.type));
    return COMPUTE(p, name, source.type, source, immediate(offset));
}

/* With a register for its index, an element's address is computed first. To `mov` that is a value. */
static PtxOperand parse_element(Parser *p, PtxOperand array)
{
    uint64_t stride = (uint64_t)(ptx_bits(array.symbol->type) / 8) * array.symbol->vector;
    PtxOperand index = starts_name(p->token) ? parse_name(p) : immediate(0);
    if (index.kind == OPERAND_IMMEDIATE || starts_offset(p->token))
        array.value = (int64_t)((uint64_t)parse_integer(p) * stride);
    expect_token(p, ']');
    if (index.kind == OPERAND_IMMEDIATE)
        return array;

    const PtxInst *inst = p->instruction;
    char widen[32];
    snprintf(widen, sizeof widen, "cvt.s64.s%u", index.kind == OPERAND_REGISTER ? ptx_bits(index.type) : 32);
    PtxOperand start = COMPUTE(p, "mov.u64", TYPE_u64, array);
    if (inst->op != OP_mov && !inst->space) {
        char to_generic[32];
        snprintf(to_generic, sizeof to_generic, "cvta.%s.u64", ptx_space_name(array.symbol->space));
        start = COMPUTE(p, to_generic, TYPE_u64, start);
    }
    PtxOperand wide = COMPUTE(p, widen, TYPE_s64, index);
    PtxOperand address = COMPUTE(p, "mad.lo.u64", TYPE_u64, wide, immediate((int64_t)stride), start);
    if (inst->op != OP_mov)
        return (PtxOperand){OPERAND_ADDRESS, .base = keep(p, &address, 1)};
    return ptx_bits(inst->type) == 32 ? COMPUTE(p, "cvt.u32.u64", TYPE_u32, address) : address;
}

static PtxOperand parse_named_value(Parser *p)
{
    PtxOperand operand = parse_name(p);
    if (operand.kind == OPERAND_SYMBOL && accept_token(p, '['))
        return parse_element(p, operand);
    if (operand.kind == OPERAND_REGISTER && starts_offset(p->token))
        return add_to_register(p, operand, parse_integer(p));
    if (operand.kind == OPERAND_SYMBOL && starts_offset(p->token))
        operand.value = parse_integer(p);
    return operand;
}

static bool starts_negated_name(Parser *p)
{
    if (p->token.kind != '!' && p->token.kind != '-')
        return false;
    char next = peek_character(p);
    return next == '%' || next == '_' || next == '$' || ((next | 0x20) >= 'a' && (next | 0x20) <= 'z');
}

/* An immediate has its constant's type until it is checked. */
static PtxOperand parse_scalar(Parser *p)
{
    if (starts_negated_name(p)) {
        bool is_minus = p->token.kind == '-';
        next_token(p);
        if (is_minus && accept_word(p, "WARP_SZ"))
            return (PtxOperand){OPERAND_IMMEDIATE, TYPE_s64, .value = -32};
        PtxOperand operand = parse_name(p);
        operand.negated = true;
        return operand;
    }
    if (starts_name(p->token))
        return parse_named_value(p);
    if (p->token.kind == ',' || p->token.kind == ';' || p->token.kind == TOKEN_END)
        fail_expecting(p, "an operand");
    Constant constant = parse_constant(p);
    return (PtxOperand){OPERAND_IMMEDIATE, constant.type, .value = (int64_t)constant.bits};
}

static PtxOperand parse_items(Parser *p, PtxOperandKind kind, char close)
{
    uint32_t first = p->pending.count;
    while (!accept_token(p, close)) {
        if (p->pending.count > first)
            expect_token(p, ',');
        push(p, parse_scalar(p));
    }
    return gather(p, kind, first);
}

static PtxOperand parse_value(Parser *p)
{
    return accept_token(p, '{') ? parse_items(p, OPERAND_VECTOR, '}') : parse_scalar(p);
}

static PtxOperand parse_brackets(Parser *p)
{
    PtxOperand address = {.kind = OPERAND_ADDRESS};
    if (starts_name(p->token)) {
        PtxOperand base = parse_name(p);
        if (p->token.kind == ',') {
            uint32_t first = p->pending.count;
            for (push(p, base); accept_token(p, ',');)
                push(p, parse_value(p));
            expect_token(p, ']');
            return gather(p, OPERAND_IMAGE, first);
        }
        address.base = keep(p, &base, 1);
    }
    if (!address.base || starts_offset(p->token))
        address.value = parse_integer(p);
    expect_token(p, ']');
    accept_word(p, ".unified");
    return address;
}

static PtxOperand parse_operand(Parser *p) { return accept_token(p, '[') ? parse_brackets(p) : parse_value(p); }

static void parse_operands(Parser *p, PtxInst *inst)
{
    if (p->token.kind == ';')
        return;
    push(p, parse_operand(p));
    if (accept_token(p, '|')) {
        PtxOperand second = parse_name(p);
        inst->second_result = keep(p, &second, 1);
    }
    while (p->pending.count < MAX_OPERANDS && accept_token(p, ','))
        push(p, parse_operand(p));
}

static void parse_call_operands(Parser *p)
{
    PtxOperand none = {.kind = OPERAND_LIST};
    bool has_results = accept_token(p, '(');
    push(p, has_results ? parse_items(p, OPERAND_LIST, ')') : none);
    if (has_results)
        expect_token(p, ',');
    push(p, parse_name(p));
    bool has_more = accept_token(p, ','), has_arguments = has_more && accept_token(p, '(');
    push(p, has_arguments ? parse_items(p, OPERAND_LIST, ')') : none);
    if (has_arguments ? accept_token(p, ',') : has_more)
        push(p, parse_name(p));
}

void parse_instruction(Parser *p)
{
    PtxOperand *guard = NULL;
    if (accept_token(p, '@')) {
        bool negated = accept_token(p, '!');
        guard = keep(p, (PtxOperand[]){parse_name(p)}, 1);
        guard->negated = negated;
    }
    uint32_t line = p->token.line;
    const Mnemonic *mnemonic = parse_mnemonic(p);
    PtxInst inst = mnemonic->inst;
    inst.line = line;
    inst.guard = guard;
    p->instruction = &mnemonic->inst;

    RuleKind last_rule = mnemonic->rule_count ? mnemonic->rules[mnemonic->rule_count - 1].kind : RULE_VALUE;
    Token label = {0};
    if (last_rule == RULE_CALL) {
        parse_call_operands(p);
    } else if (last_rule == RULE_LABEL || last_rule == RULE_LABELS) {
        if (last_rule == RULE_LABELS) {
            push(p, parse_scalar(p));
            expect_token(p, ',');
        }
        label = expect_name(p);
        push(p, (PtxOperand){0});
    } else {
        parse_operands(p, &inst);
    }
    if (!accept_token(p, ';'))
        fail_expecting(p, "',' or ';'");

    PtxOperand all = gather(p, OPERAND_LIST, 0);
    inst.operands = all.items;
    inst.operand_count = all.count;
    if (label.text)
        scope_use_label(p, &inst.operands[all.count - 1], label, last_rule == RULE_LABELS);
    check_instruction(p, mnemonic, &inst);
    append_instruction(p, inst);
}
