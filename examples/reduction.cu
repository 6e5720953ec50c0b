// Sums an array: within each warp by shuffles, within each block through shared memory, and across blocks by atomics.
//
//     heddle run examples/reduction.cu
#include "check.h"

constexpr int THREADS = 256;

__managed__ unsigned long long total;

__device__ unsigned sum_over_warp(unsigned value)
{
    for (int distance = warpSize / 2; distance > 0; distance /= 2)
        value += __shfl_down_sync(0xffffffff, value, distance);
    return value;
}

__global__ void sum(const unsigned *values, int count)
{
    __shared__ unsigned warp_sums[THREADS / 32];
    unsigned mine = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        mine += values[i];

    int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
    mine = sum_over_warp(mine);
    if (lane == 0)
        warp_sums[warp] = mine;
    __syncthreads();
    if (warp == 0) {
        mine = sum_over_warp(lane < THREADS / 32 ? warp_sums[lane] : 0);
        if (lane == 0)
            atomicAdd(&total, mine);
    }
}

int main()
{
    const int count = 1 << 20;
    unsigned *values;
    CHECK(cudaMallocManaged(&values, count * sizeof *values));
    unsigned long long expected = 0;
    for (int i = 0; i < count; i++)
        expected += values[i] = i % 1000;

    sum<<<64, THREADS>>>(values, count);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(values));
    printf("The sum is %llu, and should be %llu\n", total, expected);
    return total != expected;
}
