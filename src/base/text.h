/* A growing string of bytes, on the heap. */
#pragma once
#include "base/base.h"

#include <stdarg.h>

/* Zero-initialise it. Once memory has run out, `failed` stays set and appending does nothing. */
typedef struct {
    char *bytes; /* Ends in a NUL that `size` does not count; NULL until the first append. */
    size_t size, capacity;
    bool failed;
} Text;

void text_append(Text *text, const void *bytes, size_t size);
void text_vformat(Text *text, const char *format, va_list args);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_free(Text *text);

static inline const char *text_string(const Text *text) { return text->bytes ? text->bytes : ""; }

/* Steps over the mark with which some editors start a file. */
const char *text_without_byte_order_mark(const char *text);
