/* Declarations of variables, registers and parameters, and their initialisers. */
#include "ptx/parser.h"

enum { MAX_DIMENSIONS = 16, MAX_NUMBERED_VARIABLES = 256 };
static const uint64_t MAX_VARIABLE_SIZE = UINT64_C(1) << 48;

/* A vector counts as the last dimension. Only the first may be 0, which leaves it to the initialiser. */
typedef struct {
    uint64_t lengths[MAX_DIMENSIONS + 1], strides[MAX_DIMENSIONS + 1];
    unsigned count;
} Extent;

static PtxSpace space_of(Token token)
{
    return token.kind == TOKEN_DIRECTIVE ? ptx_space_named(token.text + 1, token.length - 1) : PTX_GENERIC;
}

bool starts_variable(Token token)
{
    return space_of(token) || token_is(token, ".attribute") || token_is(token, ".align");
}

void skip_attributes(Parser *p, bool *is_managed)
{
    expect_token(p, '(');
    do {
        if (accept_word(p, ".managed")) {
            *is_managed = true;
        } else if (accept_word(p, ".unified")) {
            expect_token(p, '(');
            parse_integer(p);
            expect_token(p, ',');
            parse_integer(p);
            expect_token(p, ')');
        } else {
            fail_expecting(p, "an attribute");
        }
    } while (accept_token(p, ','));
    expect_token(p, ')');
}

static uint32_t parse_alignment(Parser *p)
{
    uint32_t align = parse_count(p);
    if (!is_power_of_two(align))
        fail(p, "the alignment %u is not a power of two", align);
    return align;
}

static unsigned element_size(const PtxSymbol *variable) { return divide_up(ptx_bits(variable->type), 8); }

/* What comes before the name. After .ptr, a space and an alignment are those of what is pointed to. */
static PtxSymbol parse_specifiers(Parser *p)
{
    PtxSymbol v = {.vector = 1, .owner = p->scope.function};
    bool is_pointer = false;
    while (p->token.kind == TOKEN_DIRECTIVE) {
        Token word = p->token;
        PtxType type = v.type ? TYPE_NONE : ptx_type_named(word.text + 1, word.length - 1);
        next_token(p);
        if (type) {
            v.type = type;
        } else if (space_of(word) && (is_pointer || !v.space)) {
            v.space = is_pointer ? v.space : space_of(word);
        } else if (token_is(word, ".align")) {
            uint32_t align = parse_alignment(p);
            v.align = is_pointer ? v.align : align;
        } else if (token_is(word, ".v2") || token_is(word, ".v4") || token_is(word, ".v8")) {
            v.vector = word.text[2] - '0';
        } else if (token_is(word, ".attribute")) {
            skip_attributes(p, &v.is_managed);
        } else if (token_is(word, ".ptr") && v.space == PTX_PARAM) {
            is_pointer = true;
        } else {
            fail_at(p, word.line, "a declaration cannot hold '%.*s' here", TOKEN_TEXT(word));
        }
    }
    if (!v.space || !v.type)
        fail_expecting(p, v.space ? "a type" : "a state space");
    if (v.type == TYPE_pred && v.space != PTX_REG)
        fail(p, "a predicate must be a register");
    if (v.is_managed && v.space != PTX_GLOBAL)
        fail(p, "a managed variable must be in .global space");
    v.align = v.align ? v.align : element_size(&v) * v.vector;
    return v;
}

static uint64_t array_size(Parser *p, uint64_t length, uint64_t stride)
{
    if (stride && length > MAX_VARIABLE_SIZE / stride)
        fail(p, "an array is too large");
    return length * stride;
}

static Extent parse_extent(Parser *p, PtxSymbol *v)
{
    Extent extent = {0};
    while (accept_token(p, '[')) {
        if (extent.count == MAX_DIMENSIONS)
            fail(p, "an array has more than %d dimensions", MAX_DIMENSIONS);
        extent.lengths[extent.count] = p->token.kind == ']' ? 0 : (uint64_t)parse_integer(p);
        if (extent.count && !extent.lengths[extent.count])
            fail(p, "only an array's first dimension may be left open");
        extent.count++;
        v->is_array = true;
        expect_token(p, ']');
    }
    if (v->vector > 1)
        extent.lengths[extent.count++] = v->vector;
    v->size = element_size(v);
    for (unsigned i = extent.count; i-- > 0;) {
        extent.strides[i] = v->size;
        v->size = array_size(p, extent.lengths[i], v->size);
    }
    return extent;
}

/* ---- Initialisers ---- */

static void write_initial(Parser *p, uint64_t offset, uint64_t bits, unsigned size)
{
    static const char zeros[4096];
    if (p->initialized_size + offset + size > PTX_MAX_INITIALIZED_SIZE)
        fail(p, "initialisers exceed the limit of %d MiB", PTX_MAX_INITIALIZED_SIZE >> 20);
    while (p->initial.size < offset && !p->initial.failed)
        text_append(&p->initial, zeros, MIN(sizeof zeros, offset - p->initial.size));
    text_append(&p->initial, &bits, MIN(size, sizeof bits));
    if (p->initial.failed)
        fail_as(p, ERROR_MEMORY, p->token.line, "out of memory");
}

static bool starts_address(Token token) { return token.kind == TOKEN_NAME && !token_is(token, "WARP_SZ"); }

static PtxRelocation parse_address(Parser *p)
{
    PtxRelocation relocation = {0};
    Token name = expect_name(p);
    if (token_is(name, "generic") && accept_token(p, '(')) {
        relocation.generic = true;
        name = expect_name(p);
        expect_token(p, ')');
    }
    PtxSymbol *symbol = scope_resolve_symbol(p, name);
    if (symbol->kind == SYMBOL_VARIABLE && symbol->space != PTX_GLOBAL && symbol->space != PTX_CONST)
        fail(p, "an initialiser cannot hold the address of '%s', which is in .%s space", symbol->name,
             ptx_space_name(symbol->space));
    take_address(p, symbol);
    relocation.symbol = symbol;
    if (p->token.kind == '+' || p->token.kind == '-')
        relocation.addend = parse_integer(p);
    return relocation;
}

/* The opening of 0xff00(x), which stands for one byte of x. Returns that byte's place in bits. */
static unsigned parse_byte_mask(Parser *p)
{
    uint64_t mask = parse_literal(p).bits;
    unsigned shift = mask ? __builtin_ctzll(mask) : 0;
    if (shift % 8 || mask >> shift != 0xff)
        fail(p, "a mask must select one whole byte");
    expect_token(p, '(');
    return shift;
}

static void parse_element(Parser *p, PtxSymbol *v, uint64_t offset)
{
    bool is_masked = p->token.kind == TOKEN_NUMBER && peek_character(p) == '(';
    unsigned shift = is_masked ? parse_byte_mask(p) : 0;
    uint64_t bits = 0;
    if (starts_address(p->token)) {
        PtxRelocation relocation = parse_address(p);
        relocation.offset = offset;
        relocation.shift = shift;
        relocation.size = is_masked ? 1 : MIN(element_size(v), sizeof bits);
        array_push(p->arena, &v->relocations, relocation);
    } else if (is_masked) {
        bits = (uint64_t)parse_integer(p) >> shift & 0xff;
    } else {
        Constant c = parse_constant(p);
        if (!constant_to_bits(c, v->type, &bits) && (c.bits || ptx_is_float(c.type)))
            fail(p, "the initialiser of '%s' does not suit its type .%s", v->name, ptx_types[v->type].name);
    }
    if (is_masked)
        expect_token(p, ')');
    write_initial(p, offset, bits, element_size(v));
}

/* Returns how many items the braces held. */
static uint64_t parse_items(Parser *p, PtxSymbol *v, const Extent *extent, unsigned dimension, uint64_t offset)
{
    if (dimension == extent->count) {
        parse_element(p, v, offset);
        return 1;
    }
    uint64_t count = 0;
    expect_token(p, '{');
    for (; !accept_token(p, '}'); count++) {
        if (count)
            expect_token(p, ',');
        if (count && count == extent->lengths[dimension])
            fail(p, "'%s' has too many initialisers", v->name);
        parse_items(p, v, extent, dimension + 1, offset + array_size(p, count, extent->strides[dimension]));
    }
    return count;
}

static void parse_initializer(Parser *p, PtxSymbol *v, const Extent *extent)
{
    if (!v->is_defined || (v->space != PTX_GLOBAL && v->space != PTX_CONST))
        fail(p, "'%s' cannot have an initialiser, as it is .%s", v->name,
             v->is_defined ? ptx_space_name(v->space) : "extern");
    if (ptx_types[v->type].class == CLASS_OPAQUE) {
        skip_braces(p);
        return;
    }
    p->initial.size = 0;
    uint64_t count = parse_items(p, v, extent, 0, 0);
    if (!v->size)
        v->size = array_size(p, count, extent->strides[0]);
    v->initial = arena_copy(p->arena, p->initial.bytes, p->initial.size);
    v->initial_size = p->initial.size;
    p->initialized_size += v->initial_size;
}

/* ---- Declarations ---- */

static PtxSymbol *add_variable_to(Parser *p, PtxFunction *function, const PtxSymbol *declared)
{
    PtxSymbol *v = NEW(p->arena, PtxSymbol);
    *v = *declared;
    v->owner = function;
    v->index = function->variables.count;
    array_push(p->arena, &function->variables, v);
    return v;
}

PtxSymbol *parse_parameter(Parser *p, PtxFunction *function, Token *name)
{
    PtxSymbol v = parse_specifiers(p);
    if (v.space != PTX_PARAM && v.space != PTX_REG)
        fail(p, "a parameter must be in .param or .reg space");
    *name = expect_name(p);
    v.name = arena_copy(p->arena, name->text, name->length);
    v.line = name->line;
    v.is_defined = true;
    parse_extent(p, &v);
    if (v.is_array && v.space == PTX_REG)
        fail(p, "a register cannot be an array");
    return add_variable_to(p, function, &v);
}

static PtxSymbol *redeclare(Parser *p, PtxSymbol *old, const PtxSymbol *v)
{
    if (old->kind != SYMBOL_VARIABLE || old->space != v->space || (old->is_defined && v->is_defined))
        fail_at(p, v->line, "'%s' is already declared, on line %u", v->name, old->line);
    if (v->is_defined) {
        PtxSymbol before = *old;
        *old = *v;
        old->index = before.index;
        old->is_used = before.is_used;
        old->is_address_taken = before.is_address_taken;
    }
    return old;
}

static PtxSymbol *declare(Parser *p, Token name, const PtxSymbol *declared)
{
    PtxFunction *function = p->scope.function;
    PtxSymbol *v = function ? NULL : map_get_bytes(&p->module->names, name.text, name.length);
    if (v)
        return redeclare(p, v, declared);
    bool is_static = !function || declared->space == PTX_GLOBAL || declared->space == PTX_CONST;
    v = is_static ? add_symbol(p, declared) : add_variable_to(p, function, declared);
    if (function)
        scope_bind(p, name, 0, (PtxOperand){OPERAND_SYMBOL, .symbol = v});
    return v;
}

static void parse_variable(Parser *p, Token name, PtxSymbol declared)
{
    declared.name = arena_copy(p->arena, name.text, name.length);
    declared.line = name.line;
    declared.header.start = offset_of(p, p->last_end);
    Extent extent = parse_extent(p, &declared);
    declared.header.end = declared.end = offset_of(p, p->last_end);
    PtxSymbol *v = declare(p, name, &declared);
    if (accept_token(p, '=')) {
        parse_initializer(p, declared.is_defined ? v : &declared, &extent);
        v->end = offset_of(p, p->last_end);
    }
    if (v->owner && (v->space == PTX_GLOBAL || v->space == PTX_CONST))
        note_mention(p, v, (Token){0});
    if (declared.is_defined && v->space == PTX_CONST && (p->module->const_size += v->size) > PTX_MAX_CONST_SIZE)
        fail_at(p, name.line, "constant data exceeds the limit of %d bytes", PTX_MAX_CONST_SIZE);
}

static void parse_declarator(Parser *p, const PtxSymbol *declared)
{
    Token name = expect_name(p);
    bool is_numbered = accept_token(p, '<');
    uint32_t count = is_numbered ? parse_count(p) : 0;
    if (is_numbered)
        expect_token(p, '>');
    if (declared->space == PTX_REG) {
        if (count || !is_numbered)
            scope_bind(p, name, count, (PtxOperand){OPERAND_REGISTER, .type = declared->type})->vector =
                declared->vector;
    } else if (!is_numbered) {
        parse_variable(p, name, *declared);
    } else if (count > MAX_NUMBERED_VARIABLES || name.length > MAX_NUMBERED_VARIABLES) {
        fail(p, "a numbered variable's count and the length of its name are limited to %d", MAX_NUMBERED_VARIABLES);
    } else {
        for (uint32_t i = 0; i < count; i++) {
            const char *text = arena_format(&p->scratch, "%.*s%u", (int)name.length, name.text, i);
            parse_variable(p, (Token){TOKEN_NAME, text, strlen(text), name.line}, *declared);
        }
    }
}

void parse_variables(Parser *p, PtxLinkage linkage)
{
    PtxSymbol declared = parse_specifiers(p);
    declared.linkage = linkage;
    declared.is_defined = linkage != LINKAGE_EXTERN;
    if (!p->scope.function && (declared.space == PTX_REG || declared.space == PTX_PARAM))
        fail(p, "a variable in .%s space must be inside a function", ptx_space_name(declared.space));
    if (linkage == LINKAGE_COMMON && declared.space != PTX_GLOBAL)
        fail(p, "a .common variable must be in .global space");
    do
        parse_declarator(p, &declared);
    while (accept_token(p, ','));
    expect_token(p, ';');
}
