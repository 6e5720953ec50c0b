#include "cc/dialect/tokens.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
    Arena *arena;
    const char *at, *line_start;
    Token place; /* The file and line of the next token. */
} Lexer;

/* Bytes beyond ASCII are parts of names. */
static bool is_word_part(char c) { return isalnum((unsigned char)c) || c == '_' || c == '$' || (c & 0x80); }

static const char *read_file_name(Lexer *lexer, const char **at)
{
    char *name = arena_alloc(lexer->arena, strcspn(*at, "\n") + 1, 1), *out = name;
    const char *in = *at;
    for (; *in && *in != '"' && *in != '\n'; in++) {
        if (*in != '\\' || !in[1]) {
            *out++ = *in;
        } else if (strspn(++in, "01234567") >= 3) {
            *out++ = (char)((in[0] - '0') << 6 | (in[1] - '0') << 3 | (in[2] - '0'));
            in += 2;
        } else {
            *out++ = *in == 't' ? '\t' : *in == 'n' ? '\n' : *in;
        }
    }
    *at = in;
    return name;
}

/* # LINE "FILE" FLAGS, where the flag 3 marks a system header. */
static void read_line_marker(Lexer *lexer)
{
    char *after;
    lexer->place.line = (uint32_t)strtoul(lexer->at + 1, &after, 10) - 1;
    const char *at = after + strspn(after, " \"");
    lexer->place.file = read_file_name(lexer, &at);
    lexer->at = at + strcspn(at, "\n");
    lexer->place.is_system = memchr(at, '3', (size_t)(lexer->at - at));
}

static const char *skip_quoted(const char *at)
{
    char quote = *at++;
    while (*at && *at != quote && *at != '\n')
        at += *at == '\\' && at[1] ? 2 : 1;
    return at + (*at == quote);
}

static const char *skip_raw_string(Lexer *lexer, const char *quote)
{
    int length = (int)MIN(strcspn(quote + 1, "("), 16);
    const char *ending = arena_format(lexer->arena, ")%.*s\"", length, quote + 1), *end = strstr(quote + 1, ending);
    return end ? end + strlen(ending) : skip_quoted(quote);
}

static const char *skip_number(const char *at)
{
    while (is_word_part(*at) || *at == '.' || (*at == '\'' && is_word_part(at[1])) ||
           ((*at == '+' || *at == '-') && strchr("eEpP", at[-1])))
        at++;
    return at;
}

static const char *skip_token(Lexer *lexer, TokenKind *kind)
{
    const char *at = lexer->at;
    if (*at == '#' && starts_with(at, "#pragma"))
        return *kind = TOKEN_PRAGMA, at + strcspn(at, "\n");
    if (isdigit((unsigned char)*at))
        return *kind = TOKEN_NUMBER, skip_number(at);
    if (*at == '"' || *at == '\'')
        return *kind = TOKEN_LITERAL, skip_quoted(at);
    if (!is_word_part(*at))
        return *kind = TOKEN_SYMBOL, at + 1;
    while (is_word_part(*at))
        at++;
    if (*at == '"' && at[-1] == 'R' && at - lexer->at <= 3)
        return *kind = TOKEN_LITERAL, skip_raw_string(lexer, at);
    return *kind = TOKEN_WORD, at;
}

static void advance(Lexer *lexer, const char *to)
{
    for (; lexer->at < to; lexer->at++) {
        if (*lexer->at == '\n') {
            lexer->place.line++;
            lexer->line_start = lexer->at + 1;
        }
    }
}

Tokens tokens_read(Arena *arena, const char *text)
{
    enum { ENDS = 8 }; /* A rule may look this far ahead or behind without a test. */
    Lexer lexer = {arena, text, text, {.file = "", .line = 1}};
    ARRAY(Token) all = {0};
    for (int i = 0; i < ENDS; i++)
        array_push(arena, &all, (Token){.text = "", .file = ""});
    for (;;) {
        advance(&lexer, lexer.at + strspn(lexer.at, " \t\n\r\f\v"));
        if (!*lexer.at)
            break;
        if (lexer.at == lexer.line_start && starts_with(lexer.at, "# ")) {
            read_line_marker(&lexer);
            continue;
        }
        TokenKind kind;
        const char *end = skip_token(&lexer, &kind);
        Token token = lexer.place;
        token.kind = kind;
        token.text = lexer.at;
        token.length = (uint32_t)(end - lexer.at);
        token.column = (uint32_t)(lexer.at - lexer.line_start) + 1;
        array_push(arena, &all, token);
        advance(&lexer, end);
    }
    for (int i = 0; i < ENDS; i++)
        array_push(arena, &all, (Token){.text = "", .file = ""});
    return (Tokens){.arena = arena, .text = text, .first = all.items + ENDS};
}

const char *tokens_write(const Tokens *tokens)
{
    Text out = {0};
    const char *copied = tokens->text;
    for_each_token (token, tokens) {
        if (!token->edited)
            continue;
        text_append(&out, copied, (size_t)(token->text - copied));
        text_format(&out, "%s", token->edited);
        copied = token->text + token->length;
    }
    text_append(&out, copied, strlen(copied));
    return text_keep(tokens->arena, &out);
}

Token *token_partner(Token *token)
{
    int step = token_among(token, ")]}") ? -1 : 1;
    for (int depth = 0; token->kind != TOKEN_END; token += step) {
        depth += token_among(token, "([{") - token_among(token, ")]}");
        if (!depth)
            break;
    }
    return token;
}

Token *token_skip(Token *token)
{
    if (token_among(token, "([{"))
        token = token_partner(token);
    return token + (token->kind != TOKEN_END);
}

Token *token_find(Token *token, const char *symbols)
{
    while (token->kind != TOKEN_END && !token_among(token, symbols))
        token = token_skip(token);
    return token;
}

const char *token_text(Tokens *tokens, const Token *token)
{
    return token->edited ? token->edited : arena_copy(tokens->arena, token->text, token->length);
}

void token_replace(Tokens *tokens, Token *token, const char *text)
{
    token->edited = text;
    tokens->is_edited = true;
}

void token_prepend(Tokens *tokens, Token *token, const char *text)
{
    token_replace(tokens, token, arena_format(tokens->arena, "%s%s", text, token_text(tokens, token)));
}

void token_append(Tokens *tokens, Token *token, const char *text)
{
    token_replace(tokens, token, arena_format(tokens->arena, "%s%s", token_text(tokens, token), text));
}

const char *tokens_cut(Tokens *tokens, Token *first, Token *last)
{
    Text line = {0};
    for (Token *token = first; token <= last; token++) {
        bool is_apart = token > first && token[-1].text + token[-1].length != token->text;
        if (token->kind != TOKEN_PRAGMA)
            text_format(&line, "%s%s", is_apart ? " " : "", token_text(tokens, token));
        token_replace(tokens, token, "");
    }
    return text_keep(tokens->arena, &line);
}
