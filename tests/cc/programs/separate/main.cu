#include "parts.h"

static __managed__ int own;
static __global__ void kernel(int value) { own = value; } // kernels.cu has one too.
static const int early = run_kernel(3);

int main()
{
    kernel<<<1, 1>>>(5);
    cudaDeviceSynchronize();
    printf("%d %d %d\n", early, count_calls(), own);
}
