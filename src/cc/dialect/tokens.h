/* Preprocessed C++ as tokens that can be edited. Edits add no lines, so every location keeps its line number. */
#pragma once
#include "cc/args.h"

typedef enum {
    TOKEN_END, /* Stands before the first token and after the last. */
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_LITERAL,
    TOKEN_SYMBOL, /* Always one character. */
    TOKEN_PRAGMA, /* A whole line. */
} TokenKind;

typedef struct {
    const char *text;
    const char *edited; /* What stands in its place; NULL if nothing has changed. */
    const char *file;
    uint32_t length, line, column;
    TokenKind kind : 8;
    bool is_system; /* It is in a system header. */
} Token;

typedef struct {
    Arena *arena;
    const char *text;
    Token *first;
    bool is_edited;
} Tokens;

Tokens tokens_read(Arena *arena, const char *text);

/* The text with its edits. */
const char *tokens_write(const Tokens *tokens);

#define for_each_token(token, tokens) for (Token *token = (tokens)->first; token->kind != TOKEN_END; token++)

static inline bool token_is(const Token *token, const char *text)
{
    return *token->text == *text && token->length == strlen(text) && !memcmp(token->text, text, token->length);
}

/* Whether it is a symbol among these. */
static inline bool token_among(const Token *token, const char *symbols)
{
    return token->kind == TOKEN_SYMBOL && strchr(symbols, *token->text);
}

/* For a round, square or curly bracket, its partner, or an end if it has none. Any other token is its own. */
Token *token_partner(Token *token);

/* The token after this one, or after its partner if it opens a bracket. The last end stays. */
Token *token_skip(Token *token);

/* The first of these symbols at or after `token` and not within further brackets, or else the last end. */
Token *token_find(Token *token, const char *symbols);

/* The token as edited so far. */
const char *token_text(Tokens *tokens, const Token *token);

void token_replace(Tokens *tokens, Token *token, const char *text);
void token_prepend(Tokens *tokens, Token *token, const char *text);
void token_append(Tokens *tokens, Token *token, const char *text);

/* Removes the tokens from `first` to `last`, and returns them as one line. */
const char *tokens_cut(Tokens *tokens, Token *first, Token *last);
