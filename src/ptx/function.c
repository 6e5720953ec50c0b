/* Kernels and functions: their headers, and the statements of their bodies other than instructions. */
#include "ptx/parser.h"

typedef ARRAY(Token) Tokens;

/* ---- Headers ---- */

static void parse_parameters(Parser *p, PtxFunction *function, PtxSymbols *list, Tokens *names)
{
    if (!accept_token(p, '(') || accept_token(p, ')'))
        return;
    do {
        Token name;
        PtxSymbol *parameter = parse_parameter(p, function, &name);
        array_push(p->arena, list, parameter);
        array_push(&p->scratch, names, name);
    } while (accept_token(p, ','));
    expect_token(p, ')');
}

static void lay_out_kernel_parameters(Parser *p, PtxFunction *kernel)
{
    uint64_t size = 0;
    for_each (entry, &kernel->params) {
        PtxSymbol *parameter = *entry;
        if (parameter->space != PTX_PARAM)
            fail_at(p, parameter->line, "a kernel's parameter must be in .param space");
        size = round_up(size, parameter->align);
        parameter->offset = size;
        size += parameter->size;
        if (size > PTX_MAX_PARAM_SIZE)
            fail_at(p, parameter->line, "a kernel's parameters exceed the limit of %d bytes", PTX_MAX_PARAM_SIZE);
    }
    kernel->param_size = size;
}

static void parse_dimensions(Parser *p, uint32_t sizes[3])
{
    for (unsigned i = 0; i < 3; i++)
        sizes[i] = i == 0 || accept_token(p, ',') ? parse_count(p) : 1;
    if (!sizes[0] || !sizes[1] || !sizes[2])
        fail(p, "a dimension cannot be 0");
}

/* What bears on calls, and so belongs to every declaration of a function. */
static void parse_calling_directives(Parser *p, PtxFunction *function)
{
    for (;;) {
        if (accept_word(p, ".noreturn"))
            function->is_noreturn = true;
        else if (accept_word(p, ".abi_preserve") || accept_word(p, ".abi_preserve_control"))
            parse_count(p);
        else
            return;
    }
}

static void parse_tuning_directives(Parser *p, PtxFunction *function)
{
    while (p->token.kind == TOKEN_DIRECTIVE) {
        if (accept_word(p, ".maxntid"))
            parse_dimensions(p, function->max_threads);
        else if (accept_word(p, ".reqntid"))
            parse_dimensions(p, function->required_threads);
        else if (accept_word(p, ".reqnctapercluster"))
            parse_dimensions(p, function->required_cluster);
        else if (accept_word(p, ".minnctapersm") || accept_word(p, ".maxnctapersm"))
            function->min_blocks = parse_count(p);
        else if (accept_word(p, ".maxnreg") || accept_word(p, ".local_maxnreg"))
            function->max_registers = parse_count(p);
        else if (accept_word(p, ".maxclusterrank"))
            function->max_cluster_rank = parse_count(p);
        else if (accept_word(p, ".explicitcluster") || accept_word(p, ".blocksareclusters"))
            function->is_explicit_cluster = true;
        else if (accept_word(p, ".pragma"))
            parse_pragma(p);
        else
            return;
    }
}

/* ---- Bodies ---- */

/* It repeats an earlier .loc, which says whether the caller was inlined in turn. */
static const PtxLocation *parse_caller(Parser *p)
{
    enum { MAX_SEARCHED = 256 };
    PtxLocation *caller = NEW(p->arena, PtxLocation);
    caller->file_number = parse_count(p);
    caller->line = parse_count(p);
    caller->column = parse_count(p);
    for (uint32_t back = 1; back <= MIN(p->locations.count, MAX_SEARCHED); back++) {
        const PtxLocation *known = p->locations.items[p->locations.count - back];
        if (known->file_number == caller->file_number && known->line == caller->line && known->column == caller->column)
            return known;
    }
    array_push(&p->scratch, &p->locations, caller);
    return caller;
}

static void parse_location(Parser *p, const char *start)
{
    PtxLocation *location = NEW(p->arena, PtxLocation);
    location->file_number = parse_count(p);
    location->line = parse_count(p);
    location->column = p->token.kind == TOKEN_NUMBER ? parse_count(p) : 0;
    while (accept_token(p, ',')) {
        if (accept_word(p, "function_name")) {
            if (!accept_token(p, TOKEN_NAME) && !accept_token(p, TOKEN_DIRECTIVE))
                fail_expecting(p, "a label");
            if (accept_token(p, '+'))
                parse_count(p);
        } else if (accept_word(p, "inlined_at")) {
            location->inlined_at = parse_caller(p);
        } else {
            fail_expecting(p, "'function_name' or 'inlined_at'");
        }
    }
    array_push(&p->scratch, &p->locations, location);
    if (p->mentions)
        array_push(p->arena, p->mentions,
                   (Mention){{offset_of(p, start), offset_of(p, p->last_end)}, .location = location});
    p->scope.location = location;
}

static PtxOperand parse_prototype(Parser *p, Token label)
{
    PtxSymbol *symbol = NEW(p->arena, PtxSymbol);
    PtxFunction *function = NEW(p->arena, PtxFunction);
    *symbol = (PtxSymbol){arena_copy(p->arena, label.text, label.length), SYMBOL_PROTOTYPE, .owner = p->scope.function,
                          .line = label.line, .function = function};
    function->symbol = symbol;
    Tokens names = {0};
    parse_parameters(p, function, &function->results, &names);
    expect_name(p);
    parse_parameters(p, function, &function->params, &names);
    parse_calling_directives(p, function);
    expect_token(p, ';');
    return (PtxOperand){OPERAND_SYMBOL, .symbol = symbol};
}

static PtxOperand parse_targets(Parser *p, bool are_labels)
{
    Tokens names = {0};
    do {
        Token name = expect_name(p);
        array_push(&p->scope.arena, &names, name);
    } while (accept_token(p, ','));
    expect_token(p, ';');
    PtxOperand list = {OPERAND_LIST, .items = NEW_ARRAY(p->arena, PtxOperand, names.count), .count = names.count};
    for (uint32_t i = 0; i < names.count; i++) {
        if (are_labels)
            scope_use_label(p, &list.items[i], names.items[i], false);
        else
            list.items[i] = (PtxOperand){OPERAND_SYMBOL, .symbol = scope_resolve_symbol(p, names.items[i])};
    }
    return list;
}

static void parse_label(Parser *p)
{
    Token name = expect_name(p);
    expect_token(p, ':');
    PtxOperand value = {OPERAND_LABEL, .target = p->body.count};
    if (accept_word(p, ".callprototype"))
        value = parse_prototype(p, name);
    else if (accept_word(p, ".branchtargets"))
        value = parse_targets(p, true);
    else if (accept_word(p, ".calltargets"))
        value = parse_targets(p, false);
    scope_bind(p, name, 0, value);
}

static void parse_directive(Parser *p)
{
    const char *start = p->token.text;
    if (accept_word(p, ".loc"))
        parse_location(p, start);
    else if (accept_word(p, ".pragma"))
        p->scope.no_unroll |= parse_pragma(p);
    else if (accept_word(p, ".file"))
        parse_file_directive(p);
    else if (accept_word(p, ".extern"))
        parse_variables(p, LINKAGE_EXTERN);
    else if (starts_variable(p->token))
        parse_variables(p, LINKAGE_INTERNAL);
    else
        fail_expecting(p, "an instruction or a declaration");
}

static void parse_statements(Parser *p)
{
    expect_token(p, '{');
    scope_open_block(p);
    while (p->scope.blocks.count > 1) {
        if (p->token.kind == TOKEN_NAME && peek_character(p) == ':')
            parse_label(p);
        else if (p->token.kind == TOKEN_NAME || p->token.kind == '@')
            parse_instruction(p);
        else if (p->token.kind == TOKEN_DIRECTIVE)
            parse_directive(p);
        else if (accept_token(p, '{'))
            scope_open_block(p);
        else if (accept_token(p, '}'))
            scope_close_block(p);
        else if (!accept_token(p, ';'))
            fail_expecting(p, "an instruction or '}'");
    }
}

static void bind_parameter(Parser *p, PtxSymbol *parameter, Token name)
{
    if (parameter->space == PTX_PARAM) {
        scope_bind(p, name, 0, (PtxOperand){OPERAND_SYMBOL, .symbol = parameter});
        return;
    }
    scope_bind(p, name, 0, (PtxOperand){OPERAND_REGISTER, .type = parameter->type})->vector = parameter->vector;
    PtxOperand first;
    scope_resolve(p, name, &first, &(unsigned){0});
    parameter->reg = first.reg;
}

static void parse_body(Parser *p, PtxFunction *function, const Tokens *parameter_names)
{
    scope_open(p, function);
    for (uint32_t i = 0; i < parameter_names->count; i++)
        bind_parameter(p, function->variables.items[i], parameter_names->items[i]);
    p->body.count = 0;
    parse_statements(p);

    const PtxInst *last = p->body.count ? &p->body.items[p->body.count - 1] : NULL;
    if (!last || last->op != OP_ret || last->guard || p->scope.next_is_labelled)
        append_instruction(p, (PtxInst){OP_ret, .vector = 1, .line = p->token.line, .mnemonic = "ret"});
    scope_close(p);
    function->body.items = arena_copy(p->arena, p->body.items, p->body.count * sizeof(PtxInst));
    function->body.count = function->body.capacity = p->body.count;
}

/* ---- Declarations ---- */

static PtxSymbol *declare(Parser *p, const PtxSymbol *declared)
{
    PtxSymbol *old = map_get_bytes(&p->module->names, declared->name, strlen(declared->name));
    if (!old)
        return add_symbol(p, declared);
    if (old->is_defined && declared->is_defined)
        fail_at(p, declared->line, "'%s' is already defined, on line %u", old->name, old->line);
    if (old->kind != declared->kind || !same_signature(old->function, declared->function))
        fail_at(p, declared->line, "'%s' was declared in another way on line %u", old->name, old->line);
    if (declared->is_defined) {
        old->is_defined = true;
        old->linkage = declared->linkage;
        old->line = declared->line;
        old->header = declared->header;
        old->function = declared->function;
    }
    return old;
}

void parse_function(Parser *p, PtxLinkage linkage)
{
    PtxFunction *function = NEW(p->arena, PtxFunction);
    PtxSymbol declared = {.kind = token_is(p->token, ".entry") ? SYMBOL_KERNEL : SYMBOL_FUNCTION,
                          .linkage = linkage,
                          .header.start = offset_of(p, p->token.text),
                          .function = function};
    Tokens names = {0};
    next_token(p);
    if (accept_word(p, ".attribute"))
        skip_attributes(p, &(bool){false});
    if (declared.kind == SYMBOL_FUNCTION)
        parse_parameters(p, function, &function->results, &names);
    Token name = expect_name(p);
    declared.name = arena_copy(p->arena, name.text, name.length);
    declared.line = name.line;
    parse_parameters(p, function, &function->params, &names);
    if (declared.kind == SYMBOL_KERNEL)
        lay_out_kernel_parameters(p, function);
    parse_calling_directives(p, function);
    declared.header.end = declared.end = offset_of(p, p->last_end);
    parse_tuning_directives(p, function);

    declared.is_defined = p->token.kind == '{';
    if (declared.is_defined && linkage == LINKAGE_EXTERN)
        fail(p, "'%s' is .extern, so it cannot have a body", declared.name);
    if (p->token.kind == TOKEN_END)
        fail_expecting(p, "'{' or ';'");
    PtxSymbol *symbol = declare(p, &declared);
    function->symbol = symbol;
    note_mention(p, symbol, name);
    if (declared.is_defined) {
        parse_body(p, function, &names);
        symbol->end = offset_of(p, p->last_end);
    }
}

/* What an alias stands for may be defined later, so module.c joins the two at the end. */
void parse_alias(Parser *p)
{
    Token name = expect_name(p);
    expect_token(p, ',');
    Token other = expect_name(p);
    expect_token(p, ';');
    array_push(&p->scratch, &p->aliases, (Alias){name, other});
}
