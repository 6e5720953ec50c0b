/* The profiler's instrument (abi/probes.h), and what it knows of the machine code that NVIDIA makes of PTX. */
#pragma once
#include "abi/probes.h"
#include "lower/sites.h"

extern const Instrumenter counting_instrumenter;

/* ---- weights.c ---- */

/* Fills in the site's `detail`, `slots` and `operations`. */
void weigh_instruction(Site *site, const PtxInst *inst);

/* ---- joining.c ---- */

/* What becomes of a load or store. Zeros leave it as it is. */
typedef struct {
    uint8_t size;     /* It grows to this size, */
    int8_t shift;     /* and its address moves by this much. */
    bool is_absorbed; /* An earlier one does its work. */
    uint8_t words;    /* It becomes one load for each word whose bit is set here. */
} Joining;

/* One for each instruction of the function. */
const Joining *join_accesses(Lowering *l, const PtxFunction *function);

/* Whether control may go elsewhere than to the next instruction, or come to that from elsewhere. */
bool ends_run(const PtxInst *inst);

/* The registers that the instruction writes, as an operand; or NULL. */
static inline const PtxOperand *destination_of(const PtxInst *inst)
{
    const PtxOperand *first = inst->operand_count ? inst->operands : NULL;
    return first && (first->kind == OPERAND_REGISTER || first->kind == OPERAND_VECTOR) ? first : NULL;
}
