// heddle run examples/hello.cu
#include "check.h"

__global__ void hello() { printf("Hello from thread %u of block %u\n", threadIdx.x, blockIdx.x); }

int main()
{
    hello<<<2, 4>>>();
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
}
