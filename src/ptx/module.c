/* A module from its first directive to its last. */
#include "ptx/parser.h"
#include "ptx/print.h"

#include <stdlib.h>

/* ---- Symbols ---- */

PtxSymbol *add_symbol(Parser *p, const PtxSymbol *declared)
{
    PtxSymbol *symbol = NEW(p->arena, PtxSymbol);
    *symbol = *declared;
    symbol->index = p->module->symbols.count;
    array_push(p->arena, &p->module->symbols, symbol);
    if (!symbol->owner)
        map_put_bytes(p->arena, &p->module->names, symbol->name, strlen(symbol->name), symbol);
    return symbol;
}

void note_mention(Parser *p, PtxSymbol *symbol, Token name)
{
    Scope *scope = &p->scope;
    if (symbol->owner && symbol->space != PTX_GLOBAL && symbol->space != PTX_CONST)
        return;
    if (scope->function && !map_get(&scope->used, symbol)) {
        map_put(&scope->arena, &scope->used, symbol, symbol);
        array_push(p->arena, &scope->function->uses, symbol);
    }
    if (p->mentions && name.text && !symbol->owner) {
        uint32_t start = offset_of(p, name.text);
        array_push(p->arena, p->mentions, (Mention){{start, start + name.length}, .symbol = symbol});
    }
}

void take_address(Parser *p, PtxSymbol *symbol)
{
    if (symbol->kind == SYMBOL_FUNCTION && !symbol->is_address_taken)
        array_push(p->arena, &p->module->address_taken, symbol);
    symbol->is_address_taken = true;
}

const PtxSymbol *ptx_find(const PtxModule *module, const char *name)
{
    return map_get_bytes(&module->names, name, strlen(name));
}

/* ---- The header ---- */

/* Each target, with the version of the ISA that brought it. */
static const struct {
    uint8_t target, version;
} targets[] = {
    {10, 10}, {11, 10}, {12, 12}, {13, 12},  {20, 20},  {21, 20},  {30, 30},  {32, 40},  {35, 31},  {37, 41}, {50, 40},
    {52, 41}, {53, 42}, {60, 50}, {61, 50},  {62, 50},  {70, 60},  {72, 61},  {75, 63},  {80, 70},  {86, 71}, {87, 74},
    {88, 90}, {89, 78}, {90, 78}, {100, 86}, {101, 86}, {103, 88}, {110, 90}, {120, 87}, {121, 88},
};

static void parse_version(Parser *p)
{
    if (!accept_word(p, ".version"))
        fail_as(p, ERROR_NOT_FOUND, p->token.line, "this is not PTX, as it does not start with .version");
    char *end = NULL;
    unsigned long major = p->token.kind == TOKEN_NUMBER ? strtoul(p->token.text, &end, 10) : 0;
    if (!major || end + 2 != p->next || end[0] != '.' || end[1] < '0' || end[1] > '9')
        fail_expecting(p, "a version such as 8.0");
    p->module->version = 10 * MIN(major, 1000) + (end[1] - '0');
    if (p->module->version > PTX_NEWEST_VERSION)
        fail_as(p, ERROR_VERSION, p->token.line, "PTX version %.*s is newer than %d.%d, the newest that Heddle reads",
                TOKEN_TEXT(p->token), PTX_NEWEST_VERSION / 10, PTX_NEWEST_VERSION % 10);
    next_token(p);
}

static void set_architecture(Parser *p, Token name)
{
    PtxModule *module = p->module;
    size_t prefix = !strncmp(name.text, "sm_", 3) ? 3 : !strncmp(name.text, "compute_", 8) ? 8 : 0;
    char *suffix;
    unsigned long number = strtoul(name.text + prefix, &suffix, 10);
    size_t suffix_length = name.text + name.length - suffix;
    bool is_sound = prefix && (suffix_length == 0 || (suffix_length == 1 && number >= 90 && strchr("af", *suffix)));
    for (size_t i = 0; is_sound && i < COUNT_OF(targets); i++) {
        if (targets[i].target != number)
            continue;
        if (targets[i].version > module->version)
            fail_at(p, name.line, "the target '%.*s' needs PTX version %d.%d or later", TOKEN_TEXT(name),
                    targets[i].version / 10, targets[i].version % 10);
        module->target = number;
        module->target_suffix = suffix_length ? *suffix : '\0';
        return;
    }
    fail_at(p, name.line, "unknown target '%.*s'", TOKEN_TEXT(name));
}

static void parse_target(Parser *p)
{
    do {
        Token name = expect_name(p);
        if (token_is(name, "debug"))
            p->module->is_debug = true;
        else if (token_is(name, "texmode_independent"))
            p->module->has_independent_samplers = true;
        else if (token_is(name, "map_f64_to_f32"))
            p->maps_doubles = true;
        else if (!token_is(name, "texmode_unified"))
            set_architecture(p, name);
    } while (accept_token(p, ','));
}

static void parse_header(Parser *p)
{
    parse_version(p);
    while (accept_word(p, ".target"))
        parse_target(p);
    if (!p->module->target)
        fail_expecting(p, ".target and an architecture");
    if (accept_word(p, ".address_size")) {
        uint32_t line = p->token.line, size = parse_count(p);
        if (size != 64)
            fail_as(p, size == 32 ? ERROR_UNSUPPORTED : ERROR_INVALID, line, "addresses must have 64 bits, not %u",
                    size);
    }
}

/* ---- Directives ---- */

static Token expect_string(Parser *p)
{
    Token string = p->token;
    if (!accept_token(p, TOKEN_STRING))
        fail_expecting(p, "a string");
    return string;
}

static const char *unquote(Parser *p, Token string)
{
    char *text = arena_alloc(p->arena, string.length, 1), *out = text;
    for (const char *at = string.text + 1, *end = string.text + string.length - 1; at < end;) {
        bool is_escape = *at == '\\' && at + 1 < end;
        if (is_escape && strspn(at + 1, "01234567") >= 3) {
            *out++ = (char)((at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0'));
            at += 4;
        } else {
            at += is_escape && (at[1] == '\\' || at[1] == '"');
            *out++ = *at++;
        }
    }
    return text;
}

void parse_file_directive(Parser *p)
{
    uint32_t number = parse_count(p);
    const char *name = unquote(p, expect_string(p));
    if (p->token.kind == TOKEN_STRING) {
        const char *within = unquote(p, expect_string(p));
        name = within[0] == '/' ? within : arena_format(p->arena, "%s/%s", name, within);
    }
    while (accept_token(p, ','))
        parse_literal(p);
    map_put(p->arena, &p->module->files, number_key(number), (void *)name);
}

bool parse_pragma(Parser *p)
{
    bool no_unroll = false;
    do
        no_unroll |= token_is(expect_string(p), "\"nounroll\"");
    while (accept_token(p, ','));
    expect_token(p, ';');
    return no_unroll;
}

static PtxLinkage parse_linkage(Parser *p)
{
    for (PtxLinkage linkage = LINKAGE_VISIBLE; linkage <= LINKAGE_EXTERN; linkage++)
        if (accept_word(p, ptx_linkage_directives[linkage]))
            return linkage;
    return LINKAGE_INTERNAL;
}

static void parse_declaration(Parser *p)
{
    PtxLinkage linkage = parse_linkage(p);
    if (token_is(p->token, ".entry") || token_is(p->token, ".func"))
        parse_function(p, linkage);
    else if (starts_variable(p->token))
        parse_variables(p, linkage);
    else
        fail_expecting(p, "a declaration");
}

static void parse_directives(Parser *p)
{
    while (p->token.kind != TOKEN_END) {
        if (accept_word(p, ".file")) {
            parse_file_directive(p);
        } else if (accept_word(p, ".pragma")) {
            parse_pragma(p);
        } else if (accept_word(p, ".alias")) {
            parse_alias(p);
        } else if (accept_word(p, ".section")) {
            while (accept_token(p, TOKEN_DIRECTIVE) || accept_token(p, TOKEN_NAME))
                ;
            skip_braces(p);
        } else if (!accept_token(p, ';')) {
            parse_declaration(p);
        }
    }
}

/* ---- The whole ---- */

static void join_alias(Parser *p, Alias alias)
{
    PtxSymbol *symbol = map_get_bytes(&p->module->names, alias.name.text, alias.name.length);
    const PtxSymbol *other = map_get_bytes(&p->module->names, alias.other.text, alias.other.length);
    if (!symbol || symbol->kind != SYMBOL_FUNCTION || symbol->is_defined)
        fail_at(p, alias.name.line, "the alias '%.*s' must be a function with no body", TOKEN_TEXT(alias.name));
    if (!other || other->kind != SYMBOL_FUNCTION || !other->is_defined ||
        !same_signature(symbol->function, other->function))
        fail_at(p, alias.name.line, "'%.*s' must be a function with a body and the signature of its alias",
                TOKEN_TEXT(alias.other));
    symbol->function = other->function;
    symbol->is_defined = true;
}

static void apply_excerpt_line(Parser *p)
{
    for_each (symbol, &p->module->symbols) {
        (*symbol)->index = parse_count(p);
        if (accept_token(p, '*'))
            take_address(p, *symbol);
    }
}

static void start_at(Parser *p, const char *text)
{
    p->next = text;
    p->line = 1;
    next_token(p);
}

/* An excerpt does not name the files of such headers, as no instruction is left in them. */
bool ptx_is_toolkit_header(const char *file)
{
    static const char *const marks[] = {"/include/heddle/",
                                        "-linux/include/",
                                        "/include/cccl/",
                                        "/include/c++/",
                                        "/include/cooperative_groups",
                                        "/usr/include/",
                                        "/include/mma.h",
                                        "/include/cuda_pipeline",
                                        "/include/cuda_awbarrier",
                                        "/include/cuda_fp",
                                        "/include/cuda_bf16.h"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (strstr(file, marks[i]))
            return true;
    return !*file;
}

/* Callers come first, so theirs is settled already. */
static void settle_location(const PtxModule *module, PtxLocation *location)
{
    const char *file = map_get(&module->files, number_key(location->file_number));
    location->file = file ? file : "";
    if (location->inlined_at && ptx_is_toolkit_header(location->file))
        *location = *location->inlined_at;
}

static void parse_module(Parser *p, const char *text, size_t size, bool may_be_excerpt)
{
    PtxModule *module = p->module;
    module->text = arena_copy(p->arena, text, size);
    module->text_size = size;
    start_at(p, text_without_byte_order_mark(module->text));
    const char *excerpt_line = may_be_excerpt && accept_word(p, EXCERPT_WORD) ? p->token.text : NULL;
    while (excerpt_line && (accept_token(p, TOKEN_NUMBER) || accept_token(p, '*')))
        ;
    parse_header(p);
    parse_directives(p);

    for_each (alias, &p->aliases)
        join_alias(p, *alias);
    for_each (location, &p->locations)
        settle_location(module, *location);
    if (excerpt_line) {
        start_at(p, excerpt_line);
        apply_excerpt_line(p);
    }
}

/* The parser is the caller's, so that it keeps its value across the jump. An arena jumps without a message. */
static bool try_parse(Parser *p, const char *text, size_t size, bool may_be_excerpt)
{
    p->arena->on_full = p->scratch.on_full = &p->on_error;
    error_set(p->error, ERROR_MEMORY, "out of memory");
    if (setjmp(p->on_error))
        return false;
    parse_module(p, text, size, may_be_excerpt);
    return true;
}

static PtxModule *parse(const char *text, size_t size, bool may_be_excerpt, Mentions *mentions, Error *error)
{
    size = strnlen(text, MIN(size, (size_t)PTX_MAX_TEXT_SIZE + 1));
    if (size > PTX_MAX_TEXT_SIZE) {
        error_set(error, ERROR_INVALID, "the PTX text exceeds the limit of %d MiB", PTX_MAX_TEXT_SIZE >> 20);
        return NULL;
    }
    PtxModule *module = calloc(1, sizeof *module);
    if (!module) {
        error_set(error, ERROR_MEMORY, "out of memory");
        return NULL;
    }
    Error failure;
    Parser p = {.module = module, .arena = &module->arena, .error = &failure, .mentions = mentions};
    bool parsed = try_parse(&p, text, size, may_be_excerpt);
    module->arena.on_full = NULL;
    arena_free(&p.scope.arena);
    arena_free(&p.scratch);
    text_free(&p.initial);
    if (parsed)
        return module;
    error_set(error, failure.kind, "%s", failure.message);
    ptx_free(module);
    return NULL;
}

PtxModule *ptx_parse(const char *text, size_t size, Error *error) { return parse(text, size, false, NULL, error); }
PtxModule *ptx_parse_excerpt(const char *text, size_t size, Error *error)
{
    return parse(text, size, true, NULL, error);
}

PtxModule *ptx_parse_with_mentions(const char *text, size_t size, Mentions *mentions, Error *error)
{
    return parse(text, size, false, mentions, error);
}

bool ptx_parse_header(const char *text, PtxModule *header, Error *error)
{
    *header = (PtxModule){.text = text};
    Parser p = {.module = header, .error = error};
    if (setjmp(p.on_error))
        return false;
    start_at(&p, text);
    parse_header(&p);
    return true;
}

void ptx_free(PtxModule *module)
{
    if (module)
        arena_free(&module->arena);
    free(module);
}
