/* Just enough of the grammar of declarations to edit one that is known to be there. */
#pragma once
#include "cc/dialect/tokens.h"

/* The attributes behind CUDA's qualifiers. */
typedef enum { SPACE_HOST = 1, SPACE_DEVICE = 2, SPACE_GLOBAL = 4, SPACE_SHARED = 8 } Spaces;

/* Which of those the attribute at `token` is, if any. It takes ATTRIBUTE_TOKENS tokens. */
Spaces attribute_at(const Token *token);
enum { ATTRIBUTE_TOKENS = 6 };

/* Those from `first` up to `end`. */
Spaces attributes_between(const Token *first, const Token *end);
void attributes_remove(Tokens *tokens, Token *first, const Token *end, Spaces spaces);

/* The first token of the declaration or statement that holds `token`. */
Token *declaration_start(Token *token);

/* Where a name starts, with the classes and namespaces before it. */
Token *qualified_start(Token *name);

/* The '{' of the function that is declared with this name, or NULL. */
Token *function_body(Token *name);

/* The next name that a declaration of variables declares, at or after `token`, or else its ';'. */
Token *next_declared_name(Token *token);
