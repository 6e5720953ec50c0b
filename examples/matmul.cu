// Multiplies two square matrices through tiles in shared memory, and times it.
//
//     heddle run examples/matmul.cu -- 1024
#include "check.h"

constexpr int TILE = 16;

__global__ void multiply(const float *a, const float *b, float *product, int size)
{
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int column = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
    float sum = 0;
    for (int start = 0; start < size; start += TILE) {
        a_tile[y][x] = row < size && start + x < size ? a[row * size + start + x] : 0;
        b_tile[y][x] = start + y < size && column < size ? b[(start + y) * size + column] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    if (row < size && column < size)
        product[row * size + column] = sum;
}

int main(int argc, char **argv)
{
    const int size = argc > 1 ? atoi(argv[1]) : 500;
    if (size < 1 || size > 16384) {
        fprintf(stderr, "usage: matmul [SIZE], with a size from 1 to 16384\n");
        return 2;
    }
    float *a, *b, *product;
    for (float **matrix : {&a, &b, &product})
        CHECK(cudaMallocManaged(matrix, sizeof(float) * size * size));
    for (int i = 0; i < size * size; i++) { // Small integers, so that every sum is exact.
        a[i] = i % 7 - 3;
        b[i] = i % 5 - 2;
    }

    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    const dim3 tiles((size + TILE - 1) / TILE, (size + TILE - 1) / TILE), threads(TILE, TILE);
    multiply<<<tiles, threads>>>(a, b, product, size); // The first launch compiles the kernel for the device.
    CHECK(cudaEventRecord(start));
    multiply<<<tiles, threads>>>(a, b, product, size);
    CHECK(cudaEventRecord(stop));
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    float milliseconds;
    CHECK(cudaEventElapsedTime(&milliseconds, start, stop));

    int wrong = 0;
    for (int i = 0; i < size * size; i += size / 2 + 1) {
        float sum = 0;
        for (int k = 0; k < size; k++)
            sum += a[i / size * size + k] * b[k * size + i % size];
        wrong += product[i] != sum;
    }
    printf("%d x %d in %.2f ms, %.1f GFLOP/s; %d samples are wrong\n", size, size, milliseconds,
           2e-6 * size * size * size / milliseconds, wrong);
    for (float *matrix : {a, b, product})
        CHECK(cudaFree(matrix));
    return wrong != 0;
}
