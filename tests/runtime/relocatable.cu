// A kernel that uses a function and variables from another file.
// flags: -rdc=true relocatable_part.cu
#include "report.h"

extern __device__ int base;
extern __managed__ int answer;
__device__ int scaled(int n);

__global__ void combine() { answer += base + scaled(threadIdx.x + 4); }

int main()
{
    int larger = 20;
    result("set a variable of the other file", cudaMemcpyToSymbol(base, &larger, sizeof larger));
    combine<<<1, 1>>>();
    result("launch", cudaGetLastError());
    result("wait", cudaDeviceSynchronize());
    value("answer", answer);
}
