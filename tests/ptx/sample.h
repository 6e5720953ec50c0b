/* Modules for the tests. */
#pragma once
#include "base/file.h"
#include "ptx/ptx.h"
#include "unit.h"

#include <string.h>

#define HEADER ".version 8.0\n.target sm_80\n.address_size 64\n"

static inline PtxModule *must_parse(const char *text)
{
    Error error;
    PtxModule *module = ptx_parse(text, SIZE_MAX, &error);
    if (!module)
        fail_msg("%s", error.message);
    return module;
}

static inline PtxModule *parse_sample(const char *path)
{
    Text text = {0};
    assert_true(file_read(path, &text, NULL));
    PtxModule *module = must_parse(text.bytes);
    text_free(&text);
    return module;
}

static inline void assert_error(const Error *error, ErrorKind kind, const char *part)
{
    if (error->kind != kind || !strstr(error->message, part))
        fail_msg("expected error %d with \"%s\", but got %d: %s", kind, part, error->kind, error->message);
}
