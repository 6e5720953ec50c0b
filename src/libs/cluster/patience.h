/* Waiting for other ranks by polling, which is how MPI makes progress, without keeping a core from them. */
#pragma once
#include "base/base.h"

/* One wait, in seconds. Zero-initialise it. */
typedef struct {
    double start, elapsed;
    bool has_warned;
} Patience;

/* Yields at first, and later sleeps for a small part of the time gone by. */
void patience_pause(Patience *patience);

/* Only notes the time. */
void patience_note(Patience *patience);

/* True once, when the wait has grown long enough to tell the user what it is for. */
bool patience_should_warn(Patience *patience);

/* Whether the wait has lasted HEDDLE_RANK_TIMEOUT. */
bool patience_is_over(const Patience *patience);
