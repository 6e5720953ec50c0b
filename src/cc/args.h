/* Lists of words, such as command lines, and the path and quoting rules that go with them.
 *
 * All of the compiler driver allocates from arenas that jump when memory runs out, so nothing here returns NULL. */
#pragma once
#include "base/arena.h"
#include "base/text.h"

#include <string.h>

typedef ARRAY(const char *) Args;

/* Appends each word that is not NULL, so a word can be conditional. */
#define args_add(arena, args, ...) \
    args_add_words(arena, args, (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

void args_add_words(Arena *arena, Args *args, const char *const *words, size_t count);
void args_extend(Arena *arena, Args *args, const Args *more);
bool args_contain(const Args *args, const char *word);

/* Appends those of `more` that are not yet there. */
void args_merge(Arena *arena, Args *args, const Args *more);

/* Appends the words of `line`, split as a shell would: at white space, minding quotes and backslashes. */
void args_split(Arena *arena, Args *args, const char *line);

/* Appends `word` so that a shell reads it back. */
void quote_for_shell(Text *text, const char *word);

/* Moves a text into the arena. */
char *text_keep(Arena *arena, Text *text);

const char *path_base(const char *path);

/* With its dot; empty if there is none. */
const char *path_extension(const char *path);

/* The base name without its extension. */
const char *path_stem(Arena *arena, const char *path);

static inline bool equal(const char *a, const char *b) { return strcmp(a, b) == 0; }
static inline bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }
