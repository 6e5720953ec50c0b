/* What nvcc accepts and clang does not, rewritten in preprocessed text. */
#pragma once
#include "cc/args.h"

typedef struct {
    Arena *arena;
    bool device_by_default; /* What has no qualifier, outside system headers, is for the device. */
    Text *warnings;         /* Of rewrites whose result may not do what the author meant. */
    bool is_host;           /* The text is the host's view of the source. */
} Dialect;

/* Rewrites the constructs that can be told from their tokens. NULL if there are none. */
const char *dialect_rewrite(const Dialect *dialect, const char *text);

/* Rewrites the constructs that `messages`, which are clang's on this very text, complain of. NULL if there are none. */
const char *dialect_repair(const Dialect *dialect, const char *text, const char *messages);

/* Whether these messages, on any text, hold one that dialect_repair knows. */
bool dialect_may_repair(const Dialect *dialect, const char *messages);

/* Appends the cures that we know for these messages. */
void dialect_add_hints(const char *messages, Text *hints);

/* Whether a line of `messages` holds `pattern`, in which one '*' may stand for anything. */
bool message_matches(const char *messages, const char *pattern);
