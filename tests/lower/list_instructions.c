/* Writes or checks the list of instructions in a page, between two comments. */
#include "base/file.h"
#include "lower/lower.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char BEGIN[] =
    "<!-- Generated from src/lower/instructions.def by `ninja -C build instruction-list`. -->\n";
static const char END[] = "<!-- End of the generated list. -->";

enum { WIDTH = 116 };

typedef enum { SUPPORTED, MISSING, LATER, SUPPORT_COUNT } Support;

static const char *const headings[SUPPORT_COUNT] = {"Supported", "Not supported",
                                                    "Not supported, and only for targets after sm_89"};

static Support support_of(PtxOp op)
{
    return lower_supports(op) ? SUPPORTED : ptx_op_target(op) <= LOWER_TARGET ? MISSING : LATER;
}

static int by_name(const void *a, const void *b) { return strcmp(*(const char *const *)a, *(const char *const *)b); }

static void list(Text *page, Support support)
{
    const char *names[OP_COUNT];
    size_t count = 0;
    for (unsigned op = 0; op < OP_COUNT; op++)
        if (support_of((PtxOp)op) == support)
            names[count++] = ptx_op_name((PtxOp)op);
    if (!count)
        return;
    qsort((void *)names, count, sizeof *names, by_name);

    text_format(page, "**%s (%zu):**", headings[support], count);
    for (size_t i = 0, column = WIDTH; i < count; i++) {
        size_t length = strlen(names[i]) + strlen(" ``");
        bool wraps = column + length > WIDTH;
        text_format(page, "%c`%s`", wraps ? '\n' : ' ', names[i]);
        column = (wraps ? 0 : column) + length;
    }
    text_format(page, "\n\n");
}

static bool update(const char *path, bool writes, Error *error)
{
    Text old = {0}, page = {0};
    bool done = file_read(path, &old, error);
    const char *begin = strstr(text_string(&old), BEGIN), *end = begin ? strstr(begin, END) : NULL;
    if (done && end) {
        text_append(&page, old.bytes, (size_t)(begin - old.bytes));
        text_format(&page, "%s\n", BEGIN);
        for (unsigned support = 0; support < SUPPORT_COUNT; support++)
            list(&page, (Support)support);
        text_format(&page, "%s", end);
        if (strcmp(text_string(&page), old.bytes) != 0)
            done = writes
                       ? file_write(path, page.bytes, page.size, error)
                       : error_set(error, ERROR_INVALID, "%s is out of date: build the target instruction-list", path);
    } else if (done) {
        done = error_set(error, ERROR_INVALID, "%s has no place for the list", path);
    }
    text_free(&old);
    text_free(&page);
    return done;
}

int main(int argc, char **argv)
{
    Error error = {.message = "usage: list_instructions --check|--write PAGE"};
    if (argc == 3 && update(argv[2], !strcmp(argv[1], "--write"), &error))
        return 0;
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
