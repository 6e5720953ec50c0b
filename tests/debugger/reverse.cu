// test_gdb.py finds lines by the words in their comments.
#include <cstdio>

__device__ float twice(float value)
{
    return 2 * value; // callee
}

__global__ void reverse(float *data, float *stray)
{
    __shared__ float tile[64];
    int i = blockIdx.x * blockDim.x + threadIdx.x;          // first
    tile[threadIdx.x] = data[i];                            // fill
    __syncthreads();                                        // barrier
    float mirrored = twice(tile[63 - threadIdx.x]);         // call
    data[i] = mirrored + __shfl_xor_sync(~0u, mirrored, 1); // last
    if (stray && i == 100)
        *stray = 1; // fault
}

int main(int argc, char **)
{
    float *data;
    cudaMallocManaged(&data, 256 * sizeof *data);
    for (int i = 0; i < 256; i++)
        data[i] = (float)i;
    reverse<<<4, 64>>>(data, argc > 1 ? (float *)16 : nullptr);
    cudaDeviceSynchronize();
    printf("result %g %g\n", data[0], data[255]);
}
