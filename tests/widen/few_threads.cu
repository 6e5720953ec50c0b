// Kernels in which few of a block's threads count.
#include <cstdio>

constexpr int BLOCKS = 5, STEPS = 100;

// Only the first thread has the value, so the other warps must not pass theirs across the barrier.
__global__ void set_by_one(int total, int *out)
{
    int value;
    if (threadIdx.x == 0)
        value = total / (int)(blockIdx.x + 1);
    __syncthreads();
    if (threadIdx.x == 0)
        out[blockIdx.x] = value;
}

// All rows of a block do the same. That is a race, which a GPU hides by keeping them in step.
__global__ void same_in_each_row(int steps, const int *in, int *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int step = 0; step < steps; step++)
        out[i] += in[step] * blockDim.y;
}

__global__ void counted_in_each_row(int *out) { atomicAdd(out + threadIdx.x, 1); }

int main()
{
    int *in, *out, wrong = 0;
    cudaMallocManaged(&in, STEPS * sizeof *in);
    cudaMallocManaged(&out, BLOCKS * 32 * sizeof *out);
    for (int i = 0; i < STEPS; i++)
        in[i] = i + 1;

    set_by_one<<<BLOCKS, 256>>>(600, out);
    cudaDeviceSynchronize();
    for (int i = 0; i < BLOCKS; i++)
        wrong += out[i] != 600 / (i + 1);

    cudaMemset(out, 0, BLOCKS * 32 * sizeof *out);
    same_in_each_row<<<BLOCKS, dim3(32, 8)>>>(STEPS, in, out);
    counted_in_each_row<<<1, dim3(32, 4, 2)>>>(out);
    wrong += cudaDeviceSynchronize() != cudaSuccess;
    for (int i = 0; i < BLOCKS * 32; i++)
        wrong += out[i] != 8 * STEPS * (STEPS + 1) / 2 + (i < 32 ? 8 : 0);
    if (wrong)
        printf("%d wrong\n", wrong);
    return wrong != 0;
}
