#include "cc/dialect/declarations.h"

Spaces attribute_at(const Token *token)
{
    static const char *const names[] = {"host", "device", "global", "shared"};
    if (!token_is(token, "__attribute__") || !token_is(token + 4, ")"))
        return 0;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (token_is(token + 3, names[i]))
            return 1 << i;
    return 0;
}

Spaces attributes_between(const Token *first, const Token *end)
{
    Spaces spaces = 0;
    for (const Token *token = first; token < end; token++)
        spaces |= attribute_at(token);
    return spaces;
}

void attributes_remove(Tokens *tokens, Token *first, const Token *end, Spaces spaces)
{
    for (Token *token = first; token < end; token++)
        if (attribute_at(token) & spaces)
            tokens_cut(tokens, token, token + ATTRIBUTE_TOKENS - 1);
}

static bool is_scope_operator(const Token *token) { return token_is(token, ":") && token_is(token + 1, ":"); }

Token *declaration_start(Token *token)
{
    for (;; token--) {
        Token *before = token - 1;
        if (token_among(before, ")]"))
            token = token_partner(before) + 1;
        else if (is_scope_operator(before - 1))
            token--;
        else if (before->kind == TOKEN_END || before->kind == TOKEN_PRAGMA || token_among(before, ";{}(") ||
                 (token_is(before, ":") && !is_scope_operator(before)))
            return token;
        if (token[-1].kind == TOKEN_END)
            return token;
    }
}

Token *qualified_start(Token *name)
{
    name -= token_is(name - 1, "~");
    while (is_scope_operator(name - 2)) {
        Token *scope = name - 3;
        for (int depth = 0; scope->kind != TOKEN_END && (depth += token_is(scope, ">")); scope--)
            depth -= token_is(scope, "<");
        if (scope->kind != TOKEN_WORD)
            return name - 2;
        name = scope;
    }
    return name;
}

Token *function_body(Token *name)
{
    Token *token = token_find(token_find(name, "("), "{;:");
    while (is_scope_operator(token)) /* In a trailing return type. */
        token = token_find(token + 2, "{;:");
    if (!token_is(token, ":"))
        return token_is(token, "{") ? token : NULL;
    /* Among a constructor's initialisers, a brace that follows a name belongs to that. */
    for (token = token_find(token, "{;"); token_is(token, "{") && !token_among(token - 1, ")}.");)
        token = token_find(token_skip(token), "{;");
    return token_is(token, "{") ? token : NULL;
}

static bool starts_declarator(const Token *token)
{
    while (token_is(token, "*"))
        token++;
    return token->kind == TOKEN_WORD && token_among(token + 1, "=[,;");
}

Token *next_declared_name(Token *token)
{
    int angles = 0;
    bool in_initializer = false;
    for (; token->kind != TOKEN_END && !token_is(token, ";"); token++) {
        if (token_among(token, "([{")) {
            if ((token = token_partner(token))->kind == TOKEN_END)
                break;
        } else if (in_initializer) {
            in_initializer = !(token_is(token, ",") && starts_declarator(token + 1));
        } else if (token_among(token, "<>")) {
            angles += token_is(token, "<") ? 1 : -1;
        } else if (!angles && token_is(token, "=")) {
            in_initializer = true;
        } else if (!angles && token->kind == TOKEN_WORD && starts_declarator(token)) {
            break;
        }
    }
    return token;
}
