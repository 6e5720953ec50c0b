/* What an instrument adds to the lowering, and the table of sites (abi/sites.h) that it fills. */
#pragma once
#include "lower/emit.h"

/* Any may be NULL. */
typedef struct Instrumenter {
    void (*begin)(Lowering *l);                      /* Once the kernel has been planned. */
    void (*ahead)(Lowering *l, const PtxInst *inst); /* Of each instruction and its guard. */
    /* Around each instruction, and inside the branch that its guard makes, if it makes one. */
    void (*before)(Lowering *l, const PtxInst *inst);
    void (*after)(Lowering *l, const PtxInst *inst);
    /* Once the module is whole. */
    void (*finish)(Lowering *l);
} Instrumenter;

extern const Instrumenter checking_instrumenter, stepping_instrumenter;

const Instrumenter *instrumenter_for(Instrument instrument);

/* The index of the instruction's site, which is added when it is first asked for. Copies that inlining makes of an
 * instruction share one. */
uint32_t site_of(Lowering *l, const PtxInst *inst);

/* A further site for the instruction, which is shared with nothing. */
uint32_t site_add(Lowering *l, const PtxInst *inst);

/* For amending a site. Good until the next is added. */
Site *site_at(Lowering *l, uint32_t index);

void sites_add_variable(Lowering *l, const char *name, uint32_t offset, uint32_t size);

/* Adds the table to the module as SITES_SYMBOL. */
void sites_finish(Lowering *l);
