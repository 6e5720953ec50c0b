/* NCCL's types, and reducing them. */
#pragma once
#include "libs/common/elements.h"
#include "libs/nccl/errors.h"

/* What every operator from ncclRedOpCreatePreMulSum becomes. */
#define SCALED_SUM ncclNumOps

size_t type_size(ncclDataType_t type);
const char *type_name(ncclDataType_t type);

typedef struct {
    const char *elements;
    Element scalar; /* For SCALED_SUM. */
} Operand;

/* Reduces the operands in their order, so the result does not depend on where the ranks are. Floats of under 32 bits
 * are rounded only at the end. The result may be one of the operands. */
void combine(void *result, const Operand *operands, int operand_count, size_t count, ncclDataType_t type,
             ncclRedOp_t op);
