/* The rules of the dialect that need only tokens. Each is shown every token, and changes nothing that clang accepts. */
#include "cc/dialect/declarations.h"
#include "cc/dialect/dialect.h"

#include <ctype.h>

static bool is_triple(const Token *token, const char *symbol)
{
    return token_is(token, symbol) && token_is(token + 1, symbol) && token_is(token + 2, symbol);
}

static void join_triple(Tokens *tokens, Token *token, const char *joined)
{
    if (token[2].text == token->text + 2)
        return;
    tokens_cut(tokens, token, token + 2);
    token_replace(tokens, token, joined);
}

/* kernel << <1, 1>> >(), as Visual Studio formats it. */
static void join_launch_brackets(Tokens *tokens, Token *token)
{
    if (!is_triple(token, "<") || token_is(token - 1, "operator"))
        return;
    Token *close = token_find(token + 3, ">;");
    while (token_is(close, ">") && !(is_triple(close, ">") && token_is(close + 3, "(")))
        close = token_find(close + 1, ">;");
    if (!token_is(close, ">"))
        return;
    join_triple(tokens, token, "<<<");
    join_triple(tokens, close, ">>>");
}

/* Whether a '%' with this after it refers to an operand, with or without a modifier, or is an escape. */
static bool is_meant_for_compiler(const char *after)
{
    after += isalpha((unsigned char)*after) && (isdigit((unsigned char)after[1]) || after[1] == '[');
    return !isalpha((unsigned char)*after) && *after != '_';
}

/* Macros piece these strings together, so they are joined first. */
static void escape_percent_signs(Tokens *tokens, Token *first, Token *last)
{
    Text joined = {0}, escaped = {0};
    for (Token *literal = first; literal <= last; literal++) {
        bool continues = literal > first && *literal->text == '"' && *literal[-1].text == '"';
        joined.size -= continues;
        text_append(&joined, " ", literal > first && !continues);
        text_append(&joined, literal->text + continues, literal->length - continues);
    }
    const char *text = text_keep(tokens->arena, &joined);
    for (const char *at = text; *at; at++) {
        text_append(&escaped, at, 1);
        if (at[0] == '%' && (at[1] == '%' || !is_meant_for_compiler(at + 1))) {
            text_append(&escaped, "%", 1);
            at += at[1] == '%';
        }
    }
    if (escaped.size != strlen(text)) {
        tokens_cut(tokens, first, last);
        token_replace(tokens, first, text_keep(tokens->arena, &escaped));
    }
    text_free(&escaped);
}

/* asm("mov.u32 %0, %laneid;" : ...), and operands with no comma between them: "r"(a) "l"(b). */
static void mend_assembly(Tokens *tokens, Token *token)
{
    if (!token_is(token, "asm") && !token_is(token, "__asm__") && !token_is(token, "__asm"))
        return;
    Token *first = token + 1;
    while (first->kind == TOKEN_WORD)
        first++;
    Token *end = token_is(first, "(") ? token_find(++first, ":)") : first;
    if (!token_is(end, ":") || first->kind != TOKEN_LITERAL)
        return;
    escape_percent_signs(tokens, first, end - 1);
    for (Token *operand = token_find(end, "()"); token_is(operand, "("); operand = token_find(operand + 1, "()")) {
        operand = token_partner(operand);
        if (operand[1].kind == TOKEN_LITERAL)
            token_append(tokens, operand, ",");
    }
}

static bool is_unroll_pragma(const Token *token)
{
    if (token->kind != TOKEN_PRAGMA)
        return false;
    const char *name = token->text + strlen("#pragma");
    name += strspn(name, " \t");
    return starts_with(name, "unroll") || starts_with(name, "nounroll");
}

/* #pragma unroll before anything but a loop, or before another. */
static void drop_stray_unroll(Tokens *tokens, Token *token)
{
    if (!is_unroll_pragma(token))
        return;
    Token *next = token + 1;
    while (next->kind == TOKEN_PRAGMA && !is_unroll_pragma(next))
        next++;
    if (!token_is(next, "for") && !token_is(next, "while") && !token_is(next, "do"))
        token_replace(tokens, token, "");
}

/* __device__ __shared__ int local;  extern __shared__ int dynamic[16]; */
static void simplify_shared(Tokens *tokens, Token *token)
{
    if (attribute_at(token) != SPACE_SHARED)
        return;
    Token *start = declaration_start(token), *name = next_declared_name(start);
    attributes_remove(tokens, start, name, SPACE_DEVICE);
    bool is_extern = false;
    for (Token *specifier = start; specifier < name; specifier++)
        is_extern |= token_is(specifier, "extern");
    for (; is_extern && name->kind == TOKEN_WORD; name = next_declared_name(name + 1))
        if (token_is(name + 1, "[") && !token_is(name + 2, "]"))
            tokens_cut(tokens, name + 2, token_partner(name + 1) - 1);
}

/* __device__ Type() = default;  nvcc ignores the qualifier, and makes the member for whichever side uses it. */
static void unqualify_defaulted(Tokens *tokens, Token *token)
{
    if (!token_is(token, "default") || !token_is(token - 1, "=") || token->is_system)
        return;
    Token *start = declaration_start(token);
    Spaces spaces = attributes_between(start, token);
    if (spaces != SPACE_HOST && spaces != SPACE_DEVICE)
        return;
    for (Token *colon = token_find(start, ":;"); token_is(colon, ":"); colon = token_find(colon + 1, ":;"))
        if (token_is(colon + 2, "(") || token_is(colon + 1, "~") || token_is(colon + 1, "operator"))
            return; /* Outside its class, it must match its declaration. */
    attributes_remove(tokens, start, token, spaces);
}

static bool declares_type(const Tokens *tokens, const char *name)
{
    for_each_token (token, tokens)
        if (!token->is_system && token_is(token, name) &&
            (token_is(token - 1, "struct") || token_is(token - 1, "class") || token_is(token - 1, "using")))
            return true;
    return false;
}

/* texture<float, 2> image;  The old templates are in our namespace, as newer programs use their names for other things.
 */
static void qualify_texture_reference(Tokens *tokens, Token *token)
{
    if (token->is_system || !(token_is(token, "texture") || token_is(token, "surface")) || !token_is(token + 1, "<") ||
        token_among(token - 1, ".>") || (token_is(token - 1, ":") && token_is(token - 2, ":")))
        return;
    Token *close = token + 2;
    while (close->kind == TOKEN_WORD || close->kind == TOKEN_NUMBER || token_among(close, ":,"))
        close++;
    if (token_is(close, ">") && (close[1].kind == TOKEN_WORD || token_among(close + 1, "&*")) &&
        !declares_type(tokens, token_text(tokens, token)))
        token_prepend(tokens, token, " ::__heddle::");
}

static void (*const rules[])(Tokens *tokens, Token *token) = {
    join_launch_brackets, mend_assembly,       drop_stray_unroll,
    simplify_shared,      unqualify_defaulted, qualify_texture_reference,
};

/* A kernel is declared with the pragma off, or it could not be declared again. */
static void default_to_device(Tokens *tokens)
{
    bool is_on = false;
    const Token *kernel_end = NULL;
    for_each_token (token, tokens) {
        if (attribute_at(token) == SPACE_GLOBAL)
            kernel_end = token_find(token, "{;");
        bool is_wanted = !token->is_system && (!kernel_end || token > kernel_end);
        if (token->kind == TOKEN_PRAGMA || is_on == is_wanted)
            continue;
        is_on = !is_on;
        token_prepend(tokens, token,
                      is_on ? "_Pragma(\"clang force_cuda_host_device begin\") "
                            : "_Pragma(\"clang force_cuda_host_device end\") ");
    }
}

const char *dialect_rewrite(const Dialect *dialect, const char *text)
{
    Tokens tokens = tokens_read(dialect->arena, text);
    for_each_token (token, &tokens)
        for (size_t i = 0; i < COUNT_OF(rules); i++)
            rules[i](&tokens, token);
    if (dialect->device_by_default)
        default_to_device(&tokens);
    return tokens.is_edited ? tokens_write(&tokens) : NULL;
}
