// A kernel that does nothing, though the compiler cannot tell.
#include "harness_cuda.h"
#include "launch.h"

__global__ void scale(int n, float *x)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] *= 2.0f;
}

static void launch_once(void *buffer) { scale<<<1, 32>>>(0, (float *)buffer); }

int main() { return report_launches(now(CLOCK_MONOTONIC)); }
