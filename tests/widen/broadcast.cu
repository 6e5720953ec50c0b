// The first thread reuses the place of a broadcast with no barrier before. That is a race, which a GPU hides.
#include <cstdio>

constexpr int THREADS = 256, STEPS = 1000;

__global__ void reuse(int steps, const int *in, int *out)
{
    __shared__ int place;
    if (threadIdx.x == 0)
        place = in[7];
    __syncthreads();
    int sum = place;
    for (int step = 0; step < steps; step++)
        sum += in[step];
    if (threadIdx.x == 0)
        place = sum;
    __syncthreads();
    out[threadIdx.x] = sum + place;
}

int main()
{
    int *in, *out;
    cudaMallocManaged(&in, STEPS * sizeof *in);
    cudaMallocManaged(&out, THREADS * sizeof *out);
    for (int i = 0; i < STEPS; i++)
        in[i] = 1;
    reuse<<<1, THREADS>>>(STEPS, in, out);
    int wrong = cudaDeviceSynchronize() != cudaSuccess;
    for (int i = 0; i < THREADS; i++)
        wrong += out[i] != 2 * (1 + STEPS);
    if (wrong)
        printf("%d wrong\n", wrong);
    return wrong != 0;
}
