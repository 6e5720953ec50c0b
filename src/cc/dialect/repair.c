/* The rules of the dialect that need types or scopes. clang knows those, so its messages say where each rule applies.
 */
#include "cc/bind/protocol.h"
#include "cc/dialect/declarations.h"
#include "cc/dialect/dialect.h"

#include <stdlib.h>

#define UNUSED " __attribute__((unused)) "
#define INSTANTIATION "note: in instantiation of"
#define TRAP_MARK "__attribute__((section(\"" TRAP_SECTION "\")))"

typedef struct {
    Tokens *tokens;
    Token *token; /* That the message points at. */
    Token *noted; /* That the rule's note points at. */
    const Dialect *dialect;
} Site;

static Spaces spaces_of_function(Token *name)
{
    Spaces spaces = attributes_between(declaration_start(name), name);
    return spaces ? spaces : SPACE_HOST;
}

static bool is_trap(Token *name)
{
    for (Token *token = declaration_start(name); token < name; token++)
        if (token_is(token, "\"" TRAP_SECTION "\""))
            return true;
    return false;
}

static void make_trap(Tokens *tokens, Token *body)
{
    tokens_cut(tokens, body + 1, token_partner(body) - 1);
    token_append(tokens, body, " __builtin_trap(); ");
}

/* Attributes may stand right before a function's name, whatever else its declaration holds. */
static void qualify_function(Tokens *tokens, Token *name, Spaces spaces, bool as_trap)
{
    Token *start = declaration_start(name), *place = qualified_start(name);
    if (place->edited || (attributes_between(start, name) == spaces && is_trap(name) >= as_trap))
        return;
    attributes_remove(tokens, start, name, SPACE_HOST | SPACE_DEVICE | SPACE_GLOBAL);
    token_prepend(tokens, place,
                  spaces == SPACE_GLOBAL ? " __attribute__((global)) "
                                         : " __attribute__((host)) __attribute__((device)) ");
    if (!as_trap)
        return;
    token_prepend(tokens, place, TRAP_MARK);
    Token *body = function_body(name);
    if (body)
        make_trap(tokens, body);
}

/* To clang, declarations with different qualifiers are overloads. nvcc gives one function all of their qualifiers. */
static void merge_qualifiers(const Site *site)
{
    if (site->noted->is_system)
        return;
    Spaces spaces = (spaces_of_function(site->token) | spaces_of_function(site->noted)) & SPACE_GLOBAL
                        ? SPACE_GLOBAL
                        : SPACE_HOST | SPACE_DEVICE;
    bool as_trap = is_trap(site->noted) || is_trap(site->token);
    qualify_function(site->tokens, site->token, spaces, as_trap);
    qualify_function(site->tokens, site->noted, spaces, as_trap);
}

/* clang does not note where the C functions that it has built in, such as exit, are declared. */
static Token *find_in_c_library(Tokens *tokens, const Token *use)
{
    const char *name = token_text(tokens, use);
    for_each_token (token, tokens)
        if (token->is_system && token_is(token, name) && token_is(token + 1, "(") &&
            token_is(declaration_start(token), "extern"))
            return token;
    return NULL;
}

/* nvcc only warns when a __host__ __device__ function calls a host function, and programs rely on never getting there
 * on the device. The device's copy of the callee becomes a trap. */
static void trap_host_function(const Site *site)
{
    const Token *call = site->token;
    Token *callee = site->noted ? site->noted : find_in_c_library(site->tokens, call);
    if (!callee || qualified_start(callee)->edited)
        return;
    /* A library's constructor or destructor, which the call does not name, would draw in all of its class's parts. */
    if (callee->is_system && !token_is(callee, "operator") && !token_is(callee, token_text(site->tokens, call)))
        return;
    text_format(site->dialect->warnings,
                "%s:%u: warning: a __host__ __device__ function calls the host function '%.*s'; a kernel that gets "
                "there will stop with an error\n",
                call->file, call->line, (int)callee->length, callee->text);
    qualify_function(site->tokens, callee, SPACE_HOST | SPACE_DEVICE, true);
}

/* Cuts out the specifiers that belong to a variable rather than to its type. */
static const char *cut_storage_specifiers(Tokens *tokens, Token *start, const Token *end)
{
    Text cut = {0};
    for (Token *token = start; token < end; token = token_skip(token)) {
        bool has_arguments = token_is(token, "__attribute__") || token_is(token, "alignas");
        if (has_arguments || token_is(token, "static"))
            text_format(&cut, "%s ", tokens_cut(tokens, token, has_arguments ? token_partner(token + 1) : token));
    }
    return text_keep(tokens->arena, &cut);
}

/* nvcc runs no constructor for a __shared__ variable. Nor does a union for its member, so "__shared__ T x[4];" becomes
 *     typedef T x_type[4]; __shared__ union { x_type value; } x_storage; constexpr x_type &x = x_storage.value; */
static void skip_shared_constructor(const Site *site)
{
    Tokens *tokens = site->tokens;
    Token *qualifier = site->token;
    while (qualifier->kind != TOKEN_END && attribute_at(qualifier) != SPACE_SHARED)
        qualifier--;
    if (qualifier->kind == TOKEN_END || qualifier->edited)
        return;
    Token *start = declaration_start(qualifier), *end = token_find(start, ";=");
    if (!token_is(end, ";") || end < site->token)
        return;
    const char *specifiers = cut_storage_specifiers(tokens, start, end);
    token_prepend(tokens, start, "typedef ");
    for (Token *name = next_declared_name(start); name < end; name = next_declared_name(name + 1)) {
        const char *x = arena_copy(tokens->arena, name->text, name->length);
        token_append(tokens, name, "__type");
        token_append(tokens, end,
                     arena_format(tokens->arena,
                                  " union %1$s__box { %1$s__type value; __attribute__((device)) %1$s__box() {}"
                                  " __attribute__((device)) ~%1$s__box() {} }; %2$s%1$s__box %1$s__storage;"
                                  " static constexpr %1$s__type &%1$s" UNUSED "= %1$s__storage.value;",
                                  x, specifiers));
    }
}

/* "int a[n] = {1, 2}" becomes "int a[n], *a_filled = (memset(a, 0, sizeof a), a[0] = 1, a[1] = 2, nullptr)". */
static void fill_variable_array(const Site *site)
{
    Tokens *tokens = site->tokens;
    Token *open = token_find(site->token, "{;"), *close = token_partner(open); /* The message points at the size. */
    Token *equals = open - token_is(open - 1, "="), *name = equals - 1;
    while (token_is(name, "]"))
        name = token_partner(name) - 1;
    if (!token_is(open, "{") || open->edited || name->kind != TOKEN_WORD)
        return;
    bool is_zero = true;
    for (Token *token = open; token < close; token++)
        is_zero &= token_among(token, "{,}") || token_is(token, "0");
    const char *array = token_text(tokens, name);
    const char *fill =
        arena_format(tokens->arena, ", *%1$s__filled" UNUSED "= (__builtin_memset(%1$s, 0, sizeof %1$s), ", array);
    unsigned index = 0;
    for (Token *item = open + 1, *end; !is_zero && item < close; item = end + 1) {
        end = token_find(item, ",}");
        fill = arena_format(tokens->arena, "%s%s[%u] = %s, ", fill, array, index++, tokens_cut(tokens, item, end - 1));
    }
    tokens_cut(tokens, equals, close);
    token_replace(tokens, equals, arena_format(tokens->arena, "%snullptr)", fill));
}

/* A jump may pass "int x; x = 1;", though not "int x = 1;". */
static void assign_after_declaring(const Site *site)
{
    Tokens *tokens = site->tokens;
    Token *start = declaration_start(site->token), *end = token_find(start, ";"), *first = next_declared_name(start);
    if (end->edited || end->kind == TOKEN_END || token_is(first - 1, "&"))
        return;
    Token *constant = NULL;
    for (Token *specifier = start; specifier < first; specifier++) {
        if (token_is(specifier, "auto") || token_is(specifier, "constexpr"))
            return;
        constant = token_is(specifier, "const") ? specifier : token_among(specifier, "*>") ? NULL : constant;
    }
    for (Token *name = first, *next; name < end; name = next) {
        Token *last = next = next_declared_name(name + 1);
        while (!token_among(last, ",;"))
            last--;
        if (!token_is(name + 1, "="))
            continue;
        const char *value = tokens_cut(tokens, name + 1, last - 1);
        token_append(tokens, end, arena_format(tokens->arena, " %s %s;", token_text(tokens, name), value));
    }
    if (constant && end->edited)
        token_replace(tokens, constant, "");
}

/* A program may define what its own toolkit lacked and our headers have: atomicAdd for doubles under an old one,
 * int64_t under NVRTC. The program's definition wins. A function has overloads that must stay, so only ours is renamed.
 */
static void yield_to_program(const Site *site)
{
    Token *name = site->token;
    if (!site->noted->is_system || name->is_system || name->kind != TOKEN_WORD || name->edited || site->noted->edited)
        return;
    if (token_is(name + 1, "(")) {
        token_append(site->tokens, site->noted, "__replaced");
        return;
    }
    const char *text = token_text(site->tokens, name);
    for (Token *use = name; use->kind != TOKEN_END; use++)
        if (!use->is_system && !use->edited && token_is(use, text))
            token_append(site->tokens, use, "__own");
}

static void insert_once(const Site *site, const char *keyword)
{
    if (!site->token->edited)
        token_prepend(site->tokens, site->token, keyword);
}

static void give_main_a_type(const Site *site)
{
    if (token_is(site->token, "main"))
        insert_once(site, "int ");
}

static void move_variable_to_device(const Site *site)
{
    Token *start = declaration_start(site->token);
    if (site->dialect->device_by_default && !start->is_system && !start->edited)
        token_prepend(site->tokens, start, "__attribute__((device)) ");
}

/* A guide makes no code, so without a qualifier it serves both sides. */
static void unqualify_guide(const Site *site)
{
    attributes_remove(site->tokens, declaration_start(site->token), site->token, SPACE_HOST | SPACE_DEVICE);
}

/* nvcc parses a template only when it is used, so device code may lack these. */
static void insert_typename(const Site *site) { insert_once(site, "typename "); }
static void insert_template(const Site *site) { insert_once(site, "template "); }

typedef struct {
    const char *message;
    const char *note; /* A later message that the repair needs, or NULL. With '?' before it, it can do without. */
    void (*repair)(const Site *site);
} Rule;

static const Rule rules[] = {
    {"[-Wnvcc-compat]", "previous declaration is here", merge_qualifiers},
    {"' cannot overload __", "previous declaration is here", merge_qualifiers},
    {"reference to __host__ function '*' in __host__ __device__ function", "?' declared here", trap_host_function},
    {"error: redefinition of '", "previous definition is here", yield_to_program},
    {"error: typedef redefinition with different types", "previous definition is here", yield_to_program},
    {"initialization is not supported for __shared__ variables", NULL, skip_shared_constructor},
    {"deduction guides may only be annotated with", NULL, unqualify_guide},
    {"note: host variable declared here", NULL, move_variable_to_device},
    {"variable-sized object may not be initialized", NULL, fill_variable_array},
    {"note: jump bypasses variable initialization", NULL, assign_after_declaring},
    {"a type specifier is required for all declarations", NULL, give_main_a_type},
    {"error: missing 'typename' prior to dependent type name", NULL, insert_typename},
    {"error: use 'template' keyword to treat", NULL, insert_template},
    {"error: missing 'template' keyword prior to", NULL, insert_template},
};

/* nvcc's host pass instantiates no device code, so a template may use what only exists under __CUDA_ARCH__. */
static bool may_fail_in_device_template(const Dialect *dialect, const char *messages)
{
    return dialect->is_host && strstr(messages, ": error: ") && strstr(messages, INSTANTIATION);
}

bool dialect_may_repair(const Dialect *dialect, const char *messages)
{
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (message_matches(messages, rules[i].message))
            return true;
    return may_fail_in_device_template(dialect, messages);
}

/* The token that a message of the form "FILE:LINE:COLUMN: ..." points at, after `token` or else from the first on. */
static Token *find_token(const Tokens *tokens, const char *message, Token *token)
{
    for (const char *colon = message; (colon = strchr(colon, ':')); colon++) {
        char *end;
        unsigned long line = strtoul(colon + 1, &end, 10), column = *end == ':' ? strtoul(end + 1, &end, 10) : 0;
        if (!line || !column || !starts_with(end, ": "))
            continue;
        size_t length = (size_t)(colon - message);
        for (token = token ? token + 1 : tokens->first; token->kind != TOKEN_END; token++)
            if (token->line == line && token->column == column && !strncmp(token->file, message, length) &&
                !token->file[length])
                return token;
        break;
    }
    return NULL;
}

static Token *find_noted(const Tokens *tokens, const Args *lines, uint32_t after, const char *note)
{
    for (uint32_t i = after + 1; i < lines->count && !strstr(lines->items[i], ": error: "); i++)
        if (strstr(lines->items[i], note + (note[0] == '?')))
            return find_token(tokens, lines->items[i], NULL);
    return NULL;
}

/* The '{' of the function with this qualifier, if the host needs nothing of its body. That of a lambda gives its
 * captures, and others give a type or a constant. */
static Token *needless_body(Token *qualifier)
{
    Token *start = declaration_start(qualifier), *open = token_find(qualifier + ATTRIBUTE_TOKENS, "(;{");
    Token *body = token_is(open, "(") ? function_body(open) : NULL;
    if (!body || token_is(body - 1, "=") || attributes_between(start, body) & SPACE_HOST)
        return NULL;
    for (Token *token = start; token < body; token = token_skip(token)) {
        bool captures = token < qualifier && token_is(token, "[") && !token_is(token + 1, "[");
        if (captures || token_is(token, "auto") || token_is(token, "constexpr") || token_is(token, "consteval"))
            return NULL;
    }
    return body;
}

/* Empties the device functions in which an error lies, or which instantiate a template that has one. */
static void empty_device_functions(Tokens *tokens, const Args *lines)
{
    for_each (line, lines) {
        Token *site =
            strstr(*line, ": error: ") || strstr(*line, INSTANTIATION) ? find_token(tokens, *line, NULL) : NULL;
        for (Token *token = site; site && !site->edited && token->kind != TOKEN_END; token--) {
            Token *body = attribute_at(token) & (SPACE_DEVICE | SPACE_GLOBAL) ? needless_body(token) : NULL;
            if (body && body < site && site < token_partner(body))
                make_trap(tokens, body);
        }
    }
}

const char *dialect_repair(const Dialect *dialect, const char *text, const char *messages)
{
    Arena *arena = dialect->arena;
    if (!dialect_may_repair(dialect, messages))
        return NULL;
    Args lines = {0};
    for (char *rest = arena_format(arena, "%s", messages), *line; (line = strsep(&rest, "\n"));)
        args_add(arena, &lines, line);

    Tokens tokens = tokens_read(arena, text);
    for (uint32_t i = 0; i < lines.count; i++) {
        for (const Rule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
            const char *line = lines.items[i];
            if (!message_matches(line, rule->message))
                continue;
            Site site = {&tokens, .noted = rule->note ? find_noted(&tokens, &lines, i, rule->note) : NULL,
                         .dialect = dialect};
            /* A header that is included twice has two tokens at each location. */
            while ((site.noted || !rule->note || rule->note[0] == '?') &&
                   (site.token = find_token(&tokens, line, site.token)))
                rule->repair(&site);
        }
    }
    if (!tokens.is_edited && may_fail_in_device_template(dialect, messages))
        empty_device_functions(&tokens, &lines);
    return tokens.is_edited ? tokens_write(&tokens) : NULL;
}
