/* The parameter of the kernels that prune, check, compress and expand. Host and device code share this header. */
#pragma once
#include "libs/gemm/product.h"

/* The dense matrices have the steps of `dense`, and k runs along their columns. */
typedef struct {
    int64_t rows, k, batch;
    Term dense;
    unsigned size;        /* Of an element. */
    void *other;          /* The pruned matrices, the verdict, or the blocks. */
    int64_t down, across; /* Blocks in a member. */
} Structure;

enum { STRUCTURE_THREADS = 256 };
