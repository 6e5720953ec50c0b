// Kernels whose operations, branches and occupancy can be counted on paper. Each runs as 2 blocks of 64 threads.
#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <mma.h>

__global__ void floats(float *x, double *y, __half2 *z)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    x[i] = __sinf(fmaf(x[i], x[i], 1));
    y[i] *= 3;
    z[i] = __hfma2(z[i], z[i], z[i]);
}

__global__ void branches(float *x)
{
    if (threadIdx.x < 40)
        x[threadIdx.x] = 1;
}

__global__ void tensor(const half *a, float *c)
{
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, half, row_major> x;
    fragment<matrix_b, 16, 16, 16, half, col_major> y;
    fragment<accumulator, 16, 16, 16, float> sum;
    fill_fragment(sum, 0.0f);
    load_matrix_sync(x, a, 16);
    load_matrix_sync(y, a, 16);
    mma_sync(sum, x, y, sum);
    store_matrix_sync(c + 256 * (2 * blockIdx.x + threadIdx.x / 32), sum, 16, mem_row_major);
}

int main()
{
    float *x;
    cublasHandle_t handle;
    cudaMalloc(&x, 1 << 16);
    cudaMemset(x, 0, 1 << 16);
    floats<<<2, 64>>>(x, (double *)(x + 1024), (__half2 *)(x + 2048));
    branches<<<2, 64, 40 << 10>>>(x);
    tensor<<<2, 64>>>((half *)x, x + 4096);
    const float two = 2;
    return cublasCreate(&handle) || cublasSscal(handle, 1024, &two, x, 1) || cudaDeviceSynchronize();
}
