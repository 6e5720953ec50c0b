/* Linking PTX modules into one PTX text, which NVIDIA's driver takes too. */
#pragma once
#include "base/diag.h"
#include "base/text.h"

typedef struct {
    const char *name; /* For messages; may be NULL. */
    const char *text; /* Ends at `size` or at a NUL. */
    size_t size;
    bool is_library; /* It is linked only if it defines something that is otherwise missing. */
} PtxLinkInput;

typedef enum {
    LINK_COMPLETE, /* What ptx_find_unresolved would find is an error. */
    LINK_PARTIAL,  /* It stays .extern. */
} PtxLinkMode;

/* Appends the linked text, which has the newest version and target among the inputs. A .visible definition beats
 * .common ones, which beat .weak ones; of .common ones the largest is kept, and of .weak ones the first. An internal
 * name that clashes is changed in all but the first module that has it. Fails as ptx_parse does, with ERROR_INVALID
 * for a symbol that is defined twice or declared in two ways, and with ERROR_NOT_FOUND for one that is missing. */
bool ptx_link(const PtxLinkInput *inputs, size_t count, PtxLinkMode mode, Text *linked, Error *error);
