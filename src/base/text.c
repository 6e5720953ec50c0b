#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Lengthens the text, and returns the place for the new bytes. */
static char *extend(Text *text, size_t size)
{
    if (text->failed)
        return NULL;
    if (size >= text->capacity - text->size) {
        size_t capacity = MAX(2 * text->capacity, text->size + size + 64);
        char *bytes = size < PTRDIFF_MAX / 2 ? realloc(text->bytes, capacity) : NULL;
        if (!bytes) {
            text->failed = true;
            return NULL;
        }
        text->bytes = bytes;
        text->capacity = capacity;
    }
    text->size += size;
    text->bytes[text->size] = '\0';
    return text->bytes + text->size - size;
}

void text_append(Text *text, const void *bytes, size_t size)
{
    char *place = extend(text, size);
    if (place && size)
        memcpy(place, bytes, size);
}

void text_vformat(Text *text, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *place = extend(text, size);
    if (place)
        vsnprintf(place, size + 1, format, args);
}

void text_format(Text *text, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    text_vformat(text, format, args);
    va_end(args);
}

void text_free(Text *text)
{
    free(text->bytes);
    *text = (Text){0};
}

const char *text_without_byte_order_mark(const char *text)
{
    static const char mark[] = "\xef\xbb\xbf";
    return strncmp(text, mark, strlen(mark)) ? text : text + strlen(mark);
}
