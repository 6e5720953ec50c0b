// A grid of two blocks, each of three threads.
#include <cstdio>

__global__ void hello() { printf("block %d, thread %d\n", blockIdx.x, threadIdx.x); }

int main()
{
    hello<<<2, 3>>>();
    return cudaDeviceSynchronize() != cudaSuccess;
}
