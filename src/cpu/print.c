/* Each conversion goes to the host's printf, as in CUDA, with its length and its `*`s rewritten. */
#include "cpu/print.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FLAGS = 8, MAX_WIDTH = 1 << 20, ABSENT = -1 };

typedef struct {
    const char *bytes;
    size_t offset;
    int count;
} Arguments;

/* Each argument is aligned to its size. */
static uint64_t take(Arguments *arguments, size_t size)
{
    uint64_t value = 0;
    arguments->offset = round_up(arguments->offset, size);
    memcpy(&value, arguments->bytes + arguments->offset, size);
    arguments->offset += size;
    arguments->count++;
    return value;
}

static int take_width(const char **at, Arguments *arguments)
{
    long width = 0;
    if (**at == '*')
        ++*at, width = (int32_t)take(arguments, sizeof(int32_t));
    else if (**at >= '0' && **at <= '9')
        width = strtol(*at, (char **)at, 10);
    return (int)MAX(MIN(width, MAX_WIDTH), -MAX_WIDTH);
}

static void format_integer(Text *text, char *spec, int width, int precision, const char *length, char conversion,
                           Arguments *arguments)
{
    unsigned bits = *length == 'h' ? (length[1] == 'h' ? 8 : 16) : *length == conversion ? 32 : 64;
    uint64_t value = take(arguments, bits == 64 ? 8 : 4) & low_bits(bits);
    if ((conversion == 'd' || conversion == 'i') && value >> (bits - 1))
        value |= ~low_bits(bits);
    memcpy(strchr(spec, '\0') - 1, (char[]){'l', 'l', conversion, '\0'}, 4);
    text_format(text, spec, width, precision, (unsigned long long)value);
}

/* Formats the conversion whose % is at `start`, and returns what follows it. */
static const char *format_one(Text *text, const char *start, Arguments *arguments)
{
    int flags = (int)strspn(start + 1, "-+ #0");
    const char *at = start + 1 + flags;
    int width = take_width(&at, arguments), precision = ABSENT;
    if (*at == '.')
        at++, precision = take_width(&at, arguments);
    const char *length = at;
    at += strspn(at, "hlLjzt");

    char conversion = *at, spec[MAX_FLAGS + sizeof "%*.*lld"];
    snprintf(spec, sizeof spec, "%%%.*s*.*%c", MIN(flags, MAX_FLAGS), start + 1, conversion);
    if (!conversion) {
        text_append(text, start, (size_t)(at - start));
        return at;
    }
    if (strchr("diouxX", conversion)) {
        format_integer(text, spec, width, precision, length, conversion, arguments);
    } else if (strchr("aAeEfFgG", conversion)) {
        union {
            uint64_t bits;
            double value;
        } number = {take(arguments, sizeof number)};
        text_format(text, spec, width, precision, number.value);
    } else if (conversion == 'c') {
        text_format(text, spec, width, ABSENT, (int)take(arguments, sizeof(int)));
    } else if (conversion == 's' || conversion == 'p') {
        const char *pointer = (const char *)take(arguments, sizeof pointer);
        text_format(text, spec, width, precision, pointer || conversion == 'p' ? pointer : "(null)");
    } else if (conversion == '%') {
        text_append(text, "%", 1);
    } else {
        text_append(text, start, (size_t)(at + 1 - start));
    }
    return at + 1;
}

int print_format(Text *text, const char *format, const char *arguments)
{
    Arguments rest = {.bytes = arguments};
    while (*format) {
        size_t plain = strcspn(format, "%");
        text_append(text, format, plain);
        format = format[plain] ? format_one(text, format + plain, &rest) : format + plain;
    }
    return rest.count;
}
