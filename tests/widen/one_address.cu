// Atomics on one address, which a block gathers where no thread could tell.
#include <cstdio>

constexpr int BLOCKS = 3, THREADS = 160, ALL = BLOCKS * THREADS;

__global__ void in_a_loop(int steps, int *out)
{
    for (int step = 0; step < steps; step++)
        if (threadIdx.x % 2)
            atomicAdd(out + step / 2, step);
}

__global__ void read_back_by_its_thread(const int *alias, int *out)
{
    if (threadIdx.x == 77 && blockIdx.x == 0) {
        atomicAdd(out, 5);
        out[1] = *alias;
    }
}

__global__ void overwritten(int *alias, int *out)
{
    atomicAdd(out, 1);
    atomicAnd(alias + (threadIdx.x >> 10), 0);
}

__global__ void read_after_a_barrier(int *out)
{
    atomicAdd(out + 2 * blockIdx.x, 1);
    __syncthreads();
    if (threadIdx.x == 0)
        out[2 * blockIdx.x + 1] = out[2 * blockIdx.x];
}

__global__ void published(int *out)
{
    atomicAdd(out, 2);
    __threadfence();
    if (atomicAdd(out + 1, 1) == ALL - 1)
        out[2] = *(volatile int *)out;
}

static int *out, wrong;

static void expect(const char *kernel, int first, int second, int third)
{
    if (cudaDeviceSynchronize() != cudaSuccess || out[0] != first || out[1] != second || out[2] != third) {
        printf("%s: %d %d %d\n", kernel, out[0], out[1], out[2]);
        wrong++;
    }
    cudaMemset(out, 0, 2 * BLOCKS * sizeof *out);
}

int main()
{
    cudaMallocManaged(&out, 2 * BLOCKS * sizeof *out);
    cudaMemset(out, 0, 2 * BLOCKS * sizeof *out);
    in_a_loop<<<BLOCKS, THREADS>>>(5, out);
    expect("in_a_loop", ALL / 2, 5 * ALL / 2, 4 * ALL / 2);
    read_back_by_its_thread<<<BLOCKS, THREADS>>>(out, out);
    expect("read_back_by_its_thread", 5, 5, 0);
    overwritten<<<BLOCKS, THREADS>>>(out, out);
    expect("overwritten", 0, 0, 0);
    read_after_a_barrier<<<BLOCKS, THREADS>>>(out);
    expect("read_after_a_barrier", THREADS, THREADS, THREADS);
    published<<<BLOCKS, THREADS>>>(out);
    expect("published", 2 * ALL, ALL, 2 * ALL);
    return wrong;
}
