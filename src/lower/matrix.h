/* The shape of a tensor-core instruction, as tiles. routines/matrix.h describes those. */
#pragma once
#include "lower/instructions.h"

/* wmma's fragments are laid out as on GPUs from sm_80 on, because programs rely on that: a fragment is those of mma for
 * one or two tiles, and m8n32 is the transpose of m32n8, with A and B trading places. */
typedef struct {
    unsigned a_tiles, b_tiles, halves;
    bool is_transposed;
} Tiling;

static inline Tiling tiling_of(const PtxInst *inst)
{
    unsigned rows = MAX(inst->shape.m, inst->shape.n), columns = MIN(inst->shape.m, inst->shape.n);
    return (Tiling){divide_up(rows, 16), columns / 8, MIN(rows, 16) / 8, inst->shape.n > inst->shape.m};
}

/* How many elements share a register. */
static inline unsigned packing_of(PtxType type) { return MAX(32 / ptx_bits(type), 1); }

static inline Value whole_warp(Lowering *l) { return const32(l, UINT32_MAX); }
