// Kernels for test_forms.py, which reads the comment before each: the block shape, and what its vector form must be.
#define KERNEL extern "C" __global__ void

// 256,1,1: no gather, no parking
KERNEL contiguous(int n, const float *in, float *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = in[i] + in[n - 1 - i];
}

// 16,16,1: no gather, no parking
KERNEL rows(int n, const float *a, const float *b, float *c)
{
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
}

// 18,18,1: no gather, no parking
KERNEL odd_rows(int n, const float *in, float *out)
{
    out[threadIdx.y * n + threadIdx.x] = in[threadIdx.y * n + threadIdx.x];
}

// 128,1,1: no gather, no parking
KERNEL structs(float4 *p)
{
    float4 v = p[threadIdx.x];
    p[threadIdx.x] = make_float4(v.y, v.z + 1, v.w, v.x * v.y);
}

// 256,1,1: no gather, no parking
KERNEL across_barrier(int n, const int *offsets, float *data)
{
    __shared__ float tile[256];
    int i = offsets[blockIdx.x] + threadIdx.x;
    for (int k = 0; k < n; k++, i += 256) {
        tile[threadIdx.x] = data[i];
        __syncthreads();
        data[i] = tile[255 - threadIdx.x];
        __syncthreads();
    }
}

// 64,1,1: no gather, no parking
KERNEL local_array(int n, float *data)
{
    float values[64];
    for (int i = 0; i < n; i++)
        values[i] = data[i * 64 + threadIdx.x];
    for (int i = 0; i < n; i++)
        data[i * 64 + threadIdx.x] = values[n - 1 - i];
}

// 256,1,1: no gather, no parking
KERNEL warp_per_row(int rows, int n, const float *in, float *out)
{
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    if (row >= rows)
        return;
    float sum = 0;
    for (int i = threadIdx.x % 32; i < n; i += 32)
        sum += in[row * n + i];
    for (int step = 16; step; step /= 2)
        sum += __shfl_down_sync(~0u, sum, step);
    if (threadIdx.x % 32 == 0)
        atomicAdd(out + row, sum);
}

// 256,1,1: no parking
KERNEL early_return(int n, int *data)
{
    if (threadIdx.x >= n)
        return;
    int sum = __shfl_xor_sync(~0u, data[threadIdx.x], 1);
    __syncthreads();
    if (threadIdx.x < 32)
        sum += __shfl_xor_sync(~0u, sum, 2);
    data[threadIdx.x] = __shfl_xor_sync(~0u, sum, 4);
}

// 64,1,1: parking
KERNEL lock(int *mutex, volatile int *total)
{
    while (atomicCAS(mutex, 0, 1))
        ;
    *total = *total + 1;
    atomicExch(mutex, 0);
}

// 256,1,1: width 1
KERNEL sparse_rows(const int *start, const int *column, const float *value, const float *x, float *y)
{
    float sum = 0;
    for (int j = start[threadIdx.x]; j < start[threadIdx.x + 1]; j++)
        sum += value[j] * x[column[j]];
    y[threadIdx.x] = sum;
}
