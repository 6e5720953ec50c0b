// What C++ leaves undefined, nvcc compiles as it is written, and programs rely on.
// flags: -w
#include "expect.h"

__managed__ int next, places[64];

__device__ int from_leader(int value) { return __shfl_sync(~0u, value, 0); }

__global__ void shuffle_unset()
{
    int lane = threadIdx.x % warpSize, first;
    if (lane == 0)
        first = atomicAdd(&next, warpSize);
    places[(from_leader(first) + lane) % 64]++;
}

__global__ void alias(float *real, int *bits)
{
    *real = 1;
    *bits = __float_as_int(2);
    next = *real;
}

__host__ __device__ int set_without_return(int value) { next = value; }
__global__ void fall_off() { set_without_return(7); }

int main()
{
    shuffle_unset<<<1, 64>>>();
    EXPECT(cudaDeviceSynchronize() == cudaSuccess && next == 64 && places[0] == 1 && places[63] == 1);

    alias<<<1, 1>>>((float *)places, places);
    EXPECT(cudaDeviceSynchronize() == cudaSuccess && next == 2);

    fall_off<<<1, 1>>>();
    EXPECT(cudaDeviceSynchronize() == cudaSuccess && next == 7);
    set_without_return(8);
    EXPECT(next == 8);
    return failures;
}
