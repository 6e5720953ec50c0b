#include "parts.h"

__managed__ int calls;
__constant__ int factor = 1;
static __device__ int offset = 100; // kernels.cu has one too.

__device__ int scaled(int value)
{
    atomicAdd(&calls, 1);
    return twice(value) * factor + offset++;
}
