#include "tool/source.h"

#include "base/file.h"
#include "tool/utf8.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_SOURCE_SIZE = 64 << 20 };

/* As for the compiler, a line ends in LF, CR, or both. */
static void split(Arena *arena, char *text, size_t size, SourceLines *lines)
{
    char *line = (char *)text_without_byte_order_mark(text);
    for (char *at = line, *end = text + size; line < end; at++)
        if (at == end || *at == '\n' || *at == '\r') {
            bool is_pair = *at == '\r' && at[1] == '\n';
            *at = '\0';
            array_push(arena, lines, utf8_repair(line));
            at += is_pair;
            line = at + 1;
        } else if (*at != '\t' && iscntrl((unsigned char)*at)) {
            *at = ' ';
        }
}

const SourceLines *source_lines(Sources *sources, const char *path)
{
    Arena *arena = sources->arena;
    size_t length = strlen(path);
    SourceLines *lines = map_get_bytes(&sources->files, path, length);
    if (lines)
        return lines;
    lines = NEW(arena, SourceLines);
    map_put_bytes(arena, &sources->files, arena_copy(arena, path, length), length, lines);

    /* The name comes from the program, and may be that of a pipe or a device. */
    struct stat status;
    Text text = {0};
    if (!stat(path, &status) && S_ISREG(status.st_mode) && status.st_size <= MAX_SOURCE_SIZE &&
        file_read(path, &text, NULL))
        split(arena, arena_copy(arena, text_string(&text), text.size), text.size, lines);
    text_free(&text);
    return lines;
}

const char *source_line(Sources *sources, const char *path, uint32_t line)
{
    const SourceLines *lines = source_lines(sources, path);
    return line && line <= lines->count ? lines->items[line - 1] : NULL;
}
