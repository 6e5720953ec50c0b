#include "cc/args.h"

#include "base/map.h"

#include <ctype.h>

void args_add_words(Arena *arena, Args *args, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (words[i])
            array_push(arena, args, words[i]);
}

void args_extend(Arena *arena, Args *args, const Args *more) { args_add_words(arena, args, more->items, more->count); }

bool args_contain(const Args *args, const char *word)
{
    for_each (item, args)
        if (equal(*item, word))
            return true;
    return false;
}

void args_merge(Arena *arena, Args *args, const Args *more)
{
    Map seen = {0};
    for_each (word, args)
        map_put_bytes(arena, &seen, *word, strlen(*word), args);
    for_each (word, more) {
        if (map_get_bytes(&seen, *word, strlen(*word)))
            continue;
        map_put_bytes(arena, &seen, *word, strlen(*word), args);
        array_push(arena, args, *word);
    }
}

void args_split(Arena *arena, Args *args, const char *line)
{
    char *out = arena_alloc(arena, strlen(line) + 1, 1);
    for (const char *at = line; *at;) {
        if (isspace((unsigned char)*at)) {
            at++;
            continue;
        }
        array_push(arena, args, out);
        for (char quote = 0; *at && (quote || !isspace((unsigned char)*at)); at++) {
            if (*at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$`", at[1]))))
                *out++ = *++at;
            else if (quote ? *at == quote : *at == '"' || *at == '\'')
                quote = quote ? 0 : *at;
            else
                *out++ = *at;
        }
        *out++ = '\0';
    }
}

void quote_for_shell(Text *text, const char *word)
{
    bool plain = *word;
    for (const char *at = word; *at; at++)
        plain &= isalnum((unsigned char)*at) || strchr("+,-./:=@_", *at);
    text_append(text, "\"", !plain);
    for (const char *at = word; *at; at++) {
        text_append(text, "\\", strchr("\"\\$`", *at) != NULL);
        text_append(text, at, 1);
    }
    text_append(text, "\"", !plain);
}

char *text_keep(Arena *arena, Text *text)
{
    if (text->failed) {
        text_free(text);
        longjmp(*arena->on_full, 1);
    }
    char *kept = arena_copy(arena, text_string(text), text->size);
    text_free(text);
    return kept;
}

const char *path_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(path_base(path), '.');
    return dot ? dot : path + strlen(path);
}

const char *path_stem(Arena *arena, const char *path)
{
    const char *base = path_base(path);
    return arena_copy(arena, base, path_extension(path) - base);
}
