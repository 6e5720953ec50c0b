/* Sobol's direction vectors and scrambling constants. */
#pragma once
#include "base/base.h"

enum { SOBOL_DIMENSIONS = 20000 };

typedef struct {
    void *vectors;   /* [SOBOL_DIMENSIONS][bits] */
    void *constants; /* [SOBOL_DIMENSIONS]; zeros unless scrambled */
} Directions;

/* The table whose words have 32 or 64 bits, made on first use and never freed. NULL if memory ran out. */
const Directions *directions_get(unsigned bits, bool scrambled);
