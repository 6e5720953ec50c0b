/* Reducing the arrays of several ranks, element by element. */
#pragma once
#include "libs/common/elements.h"

/* The first five have NCCL's numbers. */
typedef enum {
    REDUCE_SUM,
    REDUCE_PRODUCT,
    REDUCE_MAX, /* A NaN counts as missing in these two. */
    REDUCE_MIN,
    REDUCE_AVERAGE,
    REDUCE_SCALED_SUM,
    REDUCE_AND,
    REDUCE_OR,
    REDUCE_XOR,
} Reduction;

typedef struct {
    const char *elements;
    Element scalar; /* For a scaled sum. */
} Operand;

/* Of a real type of 8 to 64 bits. */
size_t combine_size(cudaDataType type);

/* Reduces the operands in their order, so the result does not depend on where the ranks are. Floats of under 32 bits
 * are rounded only at the end. The result may be one of the operands. `shares` lets the workers help. */
void combine(void *result, const Operand *operands, int operand_count, size_t count, cudaDataType type, Reduction op,
             bool shares);
