#include "base/diag.h"

#include "base/file.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool error_set(Error *error, ErrorKind kind, const char *format, ...)
{
    if (error) {
        Error made = {.kind = kind}; /* The arguments may quote the old message. */
        va_list args;
        va_start(args, format);
        vsnprintf(made.message, sizeof made.message, format, args);
        va_end(args);
        *error = made;
    }
    return false;
}

/* One write, so that the lines of several threads do not mix. */
static void write_line(const char *topic, const char *format, va_list args)
{
    Text line = {0};
    text_format(&line, "heddle: %s%s", topic, *topic ? ": " : "");
    text_vformat(&line, format, args);
    text_append(&line, "\n", 1);
    file_write_all(STDERR_FILENO, line.bytes, line.size);
    text_free(&line);
}

void diag_say(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    write_line("", format, args);
    va_end(args);
}

static bool is_word(const char *at, size_t length, const char *word)
{
    return strlen(word) == length && !memcmp(at, word, length);
}

bool diag_logging(const char *topic)
{
    for (const char *at = getenv("HEDDLE_LOG"); at && *at; at += *at == ',') {
        size_t length = strcspn(at, ",");
        if (is_word(at, length, topic) || is_word(at, length, "all"))
            return true;
        at += length;
    }
    return false;
}

void diag_log(const char *topic, const char *format, ...)
{
    if (!diag_logging(topic))
        return;
    va_list args;
    va_start(args, format);
    write_line(topic, format, args);
    va_end(args);
}
