#include "parts.h"

__managed__ int calls;
__constant__ int factor = 1;
static __device__ int offset = 100; // kernels.cu has one too.

// The table of an abstract class names a function that no source defines.
struct Step {
    __device__ __noinline__ Step() {}
    __device__ virtual int apply(int value) const = 0;
};
struct Scale : Step {
    __device__ int apply(int value) const override { return value * factor; }
};

__device__ int scaled(int value)
{
    atomicAdd(&calls, 1);
    return Scale().apply(twice(value)) + offset++;
}
