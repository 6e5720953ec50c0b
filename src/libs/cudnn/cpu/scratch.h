/* A job's temporaries. Their memory is kept for later jobs, as fresh pages cost more than most layers do. */
#pragma once
#include "libs/cudnn/tensor.h"

typedef struct {
    struct Block *blocks;
} Scratch;

/* NULL if there is no memory, which call_allocate reports. */
void *scratch_bytes(Scratch *scratch, size_t size);

/* A packed tensor with the shape of `like`, and as near as may be its layout. It has no data if there is no memory. */
Tensor scratch_tensor(Scratch *scratch, Tensor like, cudaDataType type);

void scratch_release(Scratch *scratch);
