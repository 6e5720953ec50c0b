// Threads reuse shared memory that others read after the last barrier. That is a race, which a GPU hides.
#include <cstdio>
#include <initializer_list>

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

// The compiler sinks the load of `place` into the loop's branch.
__global__ void reuse_after_a_branch(int steps, const int *in, int *out)
{
    __shared__ int place;
    if (threadIdx.x == 0)
        place = in[7];
    __syncthreads();
    int each = place, sum = 1;
    for (int step = threadIdx.x; step < steps + (int)threadIdx.x; step++)
        sum += in[step % STEPS] * each;
    if (threadIdx.x == 0)
        place = sum;
    __syncthreads();
    out[threadIdx.x] = sum + place;
}

__global__ void reuse_of_an_array(int steps, const int *in, int *out)
{
    __shared__ int places[THREADS];
    places[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    int sum = places[THREADS - 1 - threadIdx.x];
    for (int step = 0; step < steps; step++)
        sum += in[step];
    places[threadIdx.x] = sum;
    __syncthreads();
    out[threadIdx.x] = sum + places[0];
}

int main()
{
    int *in, *out, wrong = 0;
    cudaMallocManaged(&in, STEPS * sizeof *in);
    cudaMallocManaged(&out, THREADS * sizeof *out);
    for (int i = 0; i < STEPS; i++)
        in[i] = 1;
    for (auto kernel : {reuse, reuse_after_a_branch, reuse_of_an_array}) {
        kernel<<<1, THREADS>>>(STEPS, in, out);
        wrong += cudaDeviceSynchronize() != cudaSuccess;
        for (int i = 0; i < THREADS; i++)
            wrong += out[i] != 2 * (1 + STEPS);
    }
    if (wrong)
        printf("%d wrong\n", wrong);
    return wrong != 0;
}
