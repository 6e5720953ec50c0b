// A fully unrolled kernel with hundreds of values that live across barriers and shuffles.
#include <cstdio>

constexpr int VALUES = 300, ROUNDS = 4, THREADS = 96;

__host__ __device__ inline void stir(unsigned (&v)[VALUES], unsigned salt)
{
#pragma unroll
    for (int i = 0; i < VALUES; i++)
        v[i] = v[i] * (2 * i + 3) + (v[(i + 7) % VALUES] ^ salt);
}

__global__ void churn(unsigned *data)
{
    __shared__ unsigned passed[THREADS];
    unsigned v[VALUES], t = threadIdx.x;
#pragma unroll
    for (int i = 0; i < VALUES; i++)
        v[i] = data[i * THREADS + t];
#pragma unroll
    for (int round = 0; round < ROUNDS; round++) {
        passed[t] = __shfl_xor_sync(~0u, v[round], 1);
        __syncthreads();
        stir(v, passed[THREADS - 1 - t]);
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < VALUES; i++)
        data[i * THREADS + t] = v[i];
}

int main()
{
    static unsigned expected[THREADS][VALUES];
    unsigned *data, salts[THREADS];
    cudaMallocManaged(&data, sizeof expected);
    for (int i = 0; i < VALUES * THREADS; i++)
        data[i] = expected[i % THREADS][i / THREADS] = i * 2654435761u;
    for (int round = 0; round < ROUNDS; round++) {
        for (int t = 0; t < THREADS; t++)
            salts[t] = expected[(THREADS - 1 - t) ^ 1][round];
        for (int t = 0; t < THREADS; t++)
            stir(expected[t], salts[t]);
    }
    churn<<<1, THREADS>>>(data);
    int wrong = cudaDeviceSynchronize() != cudaSuccess;
    for (int i = 0; i < VALUES * THREADS; i++)
        wrong += data[i] != expected[i % THREADS][i / THREADS];
    if (wrong)
        printf("%d wrong\n", wrong);
    return wrong != 0;
}
