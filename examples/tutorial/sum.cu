// Squares a vector with a thread for each element, and sums the squares warp by warp.
#include "../check.h"

__global__ void square(int *x, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] *= x[i];
}

__global__ void sum(const int *x, int n, int *total)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int value = i < n ? x[i] : 0;
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_down_sync(0xffffffff, value, distance);
    if (threadIdx.x % 32 == 0)
        atomicAdd(total, value);
}

int main()
{
    const int n = 1000, threads = 256, blocks = (n + threads - 1) / threads;
    int *x, *total;
    CHECK(cudaMallocManaged(&x, n * sizeof *x));
    CHECK(cudaMallocManaged(&total, sizeof *total));
    for (int i = 0; i < n; i++)
        x[i] = i;
    *total = 0;

    square<<<blocks, threads>>>(x, n);
    sum<<<blocks, threads>>>(x, n, total);
    CHECK(cudaDeviceSynchronize());
    printf("the squares below %d add up to %d\n", n, *total);
    CHECK(cudaFree(x));
    CHECK(cudaFree(total));
}
