/* The vector form: a gang of threads is a vector under a lane mask. */
#pragma once
#include "widen/cut.h"
#include "widen/passes.h"

typedef struct {
    Val function; /* RUN_BLOCK_SYMBOL, or NULL if the kernel is left to the thread form. */
    unsigned width;
    bool can_park;
    const char *note; /* Why that width, or why none. */
} VectorForm;

VectorForm vector_form(Unit *u, const Cut *cut, const Layout *layout);
