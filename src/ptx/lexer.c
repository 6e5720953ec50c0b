/* Text to tokens, one at a time. */
#include "ptx/parser.h"

#include <stdio.h>

void fail_as(Parser *p, ErrorKind kind, uint32_t line, const char *format, ...)
{
    char cause[sizeof p->error->message];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    error_set(p->error, kind, "line %u: %s", line, cause);
    longjmp(p->on_error, 1);
}

void fail_expecting(Parser *p, const char *what)
{
    if (p->token.kind == TOKEN_END)
        fail(p, "expected %s, but the text ends", what);
    if (p->token.kind < ' ' || (p->token.kind > '~' && p->token.kind < TOKEN_NAME))
        fail(p, "expected %s, but found the byte 0x%02x", what, (unsigned)p->token.kind);
    fail(p, "expected %s, but found '%.*s'", what, TOKEN_TEXT(p->token));
}

enum { SPACE = 1, DIGIT = 2, LETTER = 4 };

static const uint8_t classes[256] = {
    [' '] = SPACE,          ['\t' ... '\r'] = SPACE, ['0' ... '9'] = DIGIT, ['a' ... 'z'] = LETTER,
    ['A' ... 'Z'] = LETTER, ['_'] = LETTER,          ['$'] = LETTER,
};

static bool has_class(char c, unsigned class) { return classes[(unsigned char)c] & class; }

static const char *skip_word(const char *at)
{
    while (has_class(*at, LETTER | DIGIT))
        at++;
    return at;
}

static const char *skip_block_comment(Parser *p, const char *at, uint32_t *line)
{
    uint32_t first_line = *line;
    for (at += 2; at[0] != '*' || at[1] != '/'; at++) {
        if (!*at)
            fail_at(p, first_line, "a comment is not closed");
        *line += *at == '\n';
    }
    return at + 2;
}

/* The line markers that a C preprocessor leaves count as comments. */
static bool is_line_marker(const char *at)
{
    const char *word = at + 1 + strspn(at + 1, " \t");
    return has_class(*word, DIGIT) || !strncmp(word, "line", 4);
}

static inline const char *skip_space(Parser *p, const char *at, uint32_t *line)
{
    for (;;) {
        for (; has_class(*at, SPACE); at++)
            *line += *at == '\n';
        if ((at[0] == '/' && at[1] == '/') || (at[0] == '#' && is_line_marker(at)))
            at = strchrnul(at, '\n');
        else if (at[0] == '/' && at[1] == '*')
            at = skip_block_comment(p, at, line);
        else
            return at;
    }
}

static const char *skip_number(const char *start)
{
    bool is_decimal = start[0] != '0' || !has_class(start[1], LETTER) || (start[1] | 0x20) == 'e';
    const char *at = skip_word(start);
    if (is_decimal && *at == '.')
        at = skip_word(at + 1);
    if (is_decimal && (at[-1] | 0x20) == 'e' && (*at == '+' || *at == '-'))
        at = skip_word(at + 1);
    return at;
}

static const char *skip_string(Parser *p, const char *at)
{
    for (at++; *at != '"'; at++) {
        at += at[0] == '\\' && (at[1] == '"' || at[1] == '\\');
        if (!*at || *at == '\n')
            fail_at(p, p->line, "a string is not closed");
    }
    return at + 1;
}

static int two_character_operator(const char *at)
{
    switch (at[0]) {
    case '<': return at[1] == '<' ? TOKEN_SHIFT_LEFT : at[1] == '=' ? TOKEN_LESS_EQUAL : 0;
    case '>': return at[1] == '>' ? TOKEN_SHIFT_RIGHT : at[1] == '=' ? TOKEN_GREATER_EQUAL : 0;
    case '=': return at[1] == '=' ? TOKEN_EQUAL : 0;
    case '!': return at[1] == '=' ? TOKEN_NOT_EQUAL : 0;
    case '&': return at[1] == '&' ? TOKEN_AND : 0;
    case '|': return at[1] == '|' ? TOKEN_OR : 0;
    default: return 0;
    }
}

void next_token(Parser *p)
{
    const char *at = skip_space(p, p->next, &p->line), *end;
    int kind;
    if (has_class(*at, LETTER) || (*at == '%' && has_class(at[1], LETTER | DIGIT))) {
        kind = TOKEN_NAME;
        end = skip_word(at + 1);
    } else if (has_class(*at, DIGIT) || (*at == '.' && has_class(at[1], DIGIT))) {
        kind = TOKEN_NUMBER;
        end = skip_number(at);
    } else if (*at == '.' && has_class(at[1], LETTER)) {
        kind = TOKEN_DIRECTIVE;
        end = skip_word(at + 1);
    } else if (*at == '"') {
        kind = TOKEN_STRING;
        end = skip_string(p, at);
    } else if ((kind = two_character_operator(at))) {
        end = at + 2;
    } else {
        kind = (unsigned char)*at;
        end = at + (kind != TOKEN_END);
    }
    p->token = (Token){kind, at, end - at, p->line};
    p->last_end = p->next;
    p->next = end;
}

char peek_character(Parser *p)
{
    uint32_t line = p->line;
    return *skip_space(p, p->next, &line);
}

void extend_to_mnemonic(Parser *p)
{
    const char *at = p->next;
    while (*at == '.' || (at[0] == ':' && at[1] == ':'))
        at = skip_word(at + (*at == '.' ? 1 : 2));
    p->token.length = at - p->token.text;
    p->next = at;
}

void skip_braces(Parser *p)
{
    expect_token(p, '{');
    while (!accept_token(p, '}')) {
        if (p->token.kind == TOKEN_END)
            fail_expecting(p, "'}'");
        next_token(p);
    }
}

void expect_token(Parser *p, char kind)
{
    if (!accept_token(p, kind))
        fail_expecting(p, (char[]){'\'', kind, '\'', '\0'});
}

Token expect_name(Parser *p)
{
    Token name = p->token;
    if (!accept_token(p, TOKEN_NAME))
        fail_expecting(p, "a name");
    return name;
}

void enter_nesting(Parser *p)
{
    if (++p->nesting > PTX_MAX_NESTING)
        fail(p, "nesting is deeper than the limit of %d", PTX_MAX_NESTING);
}
