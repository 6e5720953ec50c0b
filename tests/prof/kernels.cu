// Kernels whose counters kernels.tsv holds, as Nsight Compute recorded them. Each is launched once.
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>

#define KERNEL extern "C" __global__ void
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
#define FLAT (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z))

// ---- Sizes of access ----

template <typename T, int STRIDE, int SHIFT> __global__ void copy(const T *in, T *out)
{
    out[INDEX + SHIFT] = in[INDEX * STRIDE + SHIFT];
}

template <typename T, int STRIDE> __global__ void exchange(const T *in, T *out)
{
    __shared__ T s[64 * STRIDE];
    T value = in[INDEX];
    s[threadIdx.x * STRIDE] = value;
    __syncthreads();
    value = s[(63 - threadIdx.x) * STRIDE];
    out[INDEX] = value;
}

template <typename T, int GROUP> __global__ void share(const T *in, T *out)
{
    __shared__ T s[64];
    s[threadIdx.x] = in[INDEX / GROUP];
    __syncthreads();
    out[INDEX] = s[threadIdx.x / GROUP];
}

struct Pair {
    float a, b;
};
struct Six {
    float x, y, z, u, v, w;
};
struct Mixed {
    char tag;
    short id;
    double weight;
};

KERNEL one_field(const float4 *in, float *out) { out[INDEX] = in[INDEX].y; }
KERNEL two_fields(const float4 *in, float *out) { out[INDEX] = in[INDEX].x + in[INDEX].y; }
KERNEL far_fields(const float4 *in, float *out) { out[INDEX] = in[INDEX].x + in[INDEX].w; }
KERNEL three_fields(const float4 *in, float *out)
{
    float4 p = in[INDEX];
    out[INDEX] = p.x + p.y + p.z;
}
KERNEL mixed_fields(const Mixed *in, double *out) { out[INDEX] = in[INDEX].tag + in[INDEX].id + in[INDEX].weight; }
KERNEL neighbours(const float *in, float *out) { out[INDEX] = in[2 * INDEX] + in[2 * INDEX + 1]; }
KERNEL read_only(const float *__restrict__ in, float *__restrict__ out)
{
    out[INDEX] = in[INDEX] + __ldg(in + 3 * INDEX);
}
KERNEL read_twice(const float *in, float *out) { out[INDEX] = in[INDEX] * in[INDEX]; }
KERNEL through_volatile(const volatile float *in, volatile float *out) { out[INDEX] = in[INDEX] * in[INDEX]; }
KERNEL gather(const int *index, const float *in, float *out) { out[index[INDEX] % 1024] = in[index[INDEX]]; }

// ---- Neighbouring accesses to shared memory, which NVIDIA's assembler may join ----

template <typename T, int COUNT, int STRIDE, int FIRST> __global__ void run(const T *in, T *out)
{
    __shared__ T s[64 * STRIDE + COUNT + FIRST];
    T value = in[INDEX], sum = 0;
    for (int i = 0; i < COUNT; i++)
        s[threadIdx.x * STRIDE + FIRST + i] = value + T(i);
    __syncthreads();
    for (int i = 0; i < COUNT; i++)
        sum += s[(63 - threadIdx.x) * STRIDE + FIRST + i];
    out[INDEX] = sum;
}

template <int A, int B> __global__ void two_of_four(const float *in, float *out)
{
    __shared__ float s[256];
    s[4 * threadIdx.x + A] = in[INDEX];
    s[4 * threadIdx.x + B] = 1;
    __syncthreads();
    out[INDEX] = s[4 * (63 - threadIdx.x) + A] + s[4 * (63 - threadIdx.x) + B];
}

KERNEL run_in_dynamic(const float *in, float *out)
{
    extern __shared__ float dynamic[];
    for (int i = 0; i < 4; i++)
        dynamic[4 * threadIdx.x + i] = in[INDEX] + i;
    __syncthreads();
    const float *p = dynamic + 4 * (63 - threadIdx.x);
    out[INDEX] = p[0] + p[1] + p[2] + p[3];
}

KERNEL run_after_odd_array(const float *in, float *out)
{
    __shared__ float odd[65], s[256];
    odd[threadIdx.x] = in[INDEX];
    for (int i = 0; i < 4; i++)
        s[4 * threadIdx.x + i] = i;
    __syncthreads();
    const float *p = s + 4 * (63 - threadIdx.x);
    out[INDEX] = p[0] + p[1] + p[2] + p[3] + odd[63 - threadIdx.x];
}

KERNEL run_between_stores(const float *in, float *out)
{
    __shared__ float s[256];
    for (int i = 0; i < 4; i++)
        s[4 * threadIdx.x + i] = in[INDEX + 1024 * i];
    __syncthreads();
    for (int i = 0; i < 4; i++)
        out[INDEX + 1024 * i] = s[4 * (63 - threadIdx.x) + i];
}

KERNEL run_in_place(const float *in, float *out)
{
    __shared__ float s[128];
    s[threadIdx.x] = s[threadIdx.x + 64] = in[INDEX];
    __syncthreads();
    s[2 * threadIdx.x] += s[2 * threadIdx.x + 1];
    __syncthreads();
    out[INDEX] = s[threadIdx.x];
}

template <int PAD> __global__ void row_sums(const float *in, float *out)
{
    __shared__ float tile[32][32 + PAD];
    for (int i = 0; i < 32; i++)
        tile[i][threadIdx.x] = in[32 * i + threadIdx.x];
    __syncthreads();
    float sum = 0;
    for (int i = 0; i < 32; i++)
        sum += tile[threadIdx.x][i];
    out[INDEX] = sum;
}

KERNEL pairs_in_loop(const float *in, float *out, int n)
{
    __shared__ float s[1024];
    for (int i = 0; i < 16; i++)
        s[64 * i + threadIdx.x] = in[INDEX];
    __syncthreads();
    float sum = 0;
#pragma unroll 1
    for (int i = 0; i < n; i += 2)
        sum += s[8 * threadIdx.x + i] * s[8 * threadIdx.x + i + 1];
    out[INDEX] = sum;
}

template <int TILE, bool TRANSPOSED> __global__ void matmul(const float *a, const float *b, float *c, int n)
{
    __shared__ float as[TILE][TILE], bs[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;
    float sum = 0;
    for (int t = 0; t < n; t += TILE) {
        as[ty][tx] = a[row * n + t + tx];
        (TRANSPOSED ? bs[tx][ty] : bs[ty][tx]) = b[(t + ty) * n + col];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += as[ty][k] * (TRANSPOSED ? bs[tx][k] : bs[k][tx]);
        __syncthreads();
    }
    c[row * n + col] = sum;
}

// ---- Shapes of block ----

template <int X, int Y, int Z> __global__ void narrow(const float *in, float *out)
{
    __shared__ float s[Z * Y][32];
    int row = threadIdx.y + Y * threadIdx.z, i = row * 100 + blockIdx.x * X + threadIdx.x;
    s[row][threadIdx.x] = in[i];
    __syncthreads();
    out[i] = s[Z * Y - 1 - row][threadIdx.x];
}

KERNEL same_in_each_row(const float *in, float *out) { out[INDEX] = in[INDEX]; }

// ---- Partly active warps ----

KERNEL bounded(const float *in, float *out, int n)
{
    if (INDEX < n)
        out[INDEX] = in[INDEX];
}

KERNEL every_third(const double *in, double *out)
{
    if (INDEX % 3 == 0)
        out[INDEX] = in[INDEX];
}

KERNEL either_side(const float *in, float *out)
{
    if (threadIdx.x % 2)
        out[INDEX] = in[INDEX] + in[INDEX + 2048];
    else
        out[INDEX + 4096] = 1;
}

KERNEL either_array(const float *a, const float *b, float *out)
{
    out[INDEX] = threadIdx.x % 2 ? a[INDEX] : b[2 * INDEX];
}

KERNEL alike_sides(const float *in, float *out)
{
    if (threadIdx.x % 2)
        out[INDEX] = in[INDEX] * 2;
    else
        out[INDEX] = in[INDEX] + 3;
}

KERNEL four_ways(const float *in, float *out)
{
    float value = 0;
    switch (threadIdx.x % 4) {
    case 0: value = in[INDEX] + 1; break;
    case 1: value = in[INDEX + 1024] * in[INDEX + 2048]; break;
    case 2: value = sqrtf(in[3 * INDEX]); break;
    }
    out[INDEX] = value;
}

KERNEL early_exit(const float *in, float *out)
{
    if (threadIdx.x % 32 >= 20 || threadIdx.x / 32 == 1)
        return;
    out[INDEX] = in[2 * INDEX];
}

template <bool STRIDED> __global__ void reduce(const float *in, float *out)
{
    __shared__ float s[256];
    unsigned t = threadIdx.x;
    s[t] = in[INDEX];
    __syncthreads();
    for (unsigned step = 1; step < blockDim.x; step *= 2) {
        if (STRIDED ? 2 * step * t < blockDim.x : t % (2 * step) == 0)
            s[STRIDED ? 2 * step * t : t] += s[(STRIDED ? 2 * step * t : t) + step];
        __syncthreads();
    }
    if (t == 0)
        out[blockIdx.x] = s[0];
}

KERNEL reduce_in_warp(const float *in, float *out)
{
    __shared__ volatile float s[64];
    s[threadIdx.x] = in[INDEX];
    __syncthreads();
    if (threadIdx.x < 32)
        for (int step = 32; step; step /= 2)
            s[threadIdx.x] += s[threadIdx.x + step];
    if (threadIdx.x == 0)
        out[blockIdx.x] = s[0];
}

KERNEL reduce_by_shuffles(const float *in, float *out)
{
    float value = in[INDEX];
    for (int step = 16; step; step /= 2)
        value += __shfl_down_sync(~0u, value, step);
    if (threadIdx.x % 32 == 0)
        out[INDEX / 32] = value;
}

// ---- Ragged loops ----

KERNEL ragged(const float *in, float *out)
{
    float sum = 0;
#pragma unroll 1
    for (int i = 0; i < threadIdx.x % 7; i++)
        sum += in[i * 1024 + INDEX];
    out[INDEX] = sum;
}

KERNEL ragged_unrolled(const float *in, float *out)
{
    float sum = 0;
    for (int i = 0; i < threadIdx.x % 7; i++)
        sum += in[i * 1024 + INDEX];
    out[INDEX] = sum;
}

KERNEL ragged_long(const int *count, const float *in, float *out)
{
    float sum = 0;
    for (int i = 0, n = count[INDEX] % 40; i < n; i++)
        sum += in[i * 1024 + INDEX];
    out[INDEX] = sum;
}

KERNEL ragged_nest(const float *in, float *out)
{
    float sum = 0;
#pragma unroll 1
    for (int i = 0; i < threadIdx.x % 3 + 1; i++) {
#pragma unroll 1
        for (int j = 0; j < (threadIdx.x + i) % 5; j++)
            sum += in[(5 * i + j) * 1024 + INDEX];
        out[i * 1024 + INDEX] = sum;
    }
}

KERNEL search(const int *in, int *out)
{
    int i = 0;
#pragma unroll 1
    while (i < 20 && in[i * 1024 + INDEX] % 4)
        i++;
    out[INDEX] = i;
}

KERNEL skipping(const int *in, int *out, int n)
{
#pragma unroll 1
    for (int i = 0; i < n; i++) {
        int value = in[i * 1024 + INDEX];
        if (value % 3 == 0)
            continue;
        out[i * 1024 + INDEX] = value;
    }
}

KERNEL grid_stride(const float *in, float *out, int n)
{
    for (int i = INDEX; i < n; i += blockDim.x * gridDim.x)
        out[i] = in[i];
}

KERNEL block_stride(const float *in, float *out, int n)
{
    for (int i = threadIdx.x; i < n; i += 64)
        out[blockIdx.x * 1024 + i] = in[blockIdx.x * 1024 + i];
}

// ---- Other kinds of access ----

KERNEL atomics(const int *in, int *out)
{
    __shared__ int counts[64];
    counts[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&counts[in[INDEX] % 64], in[INDEX]);
    __syncthreads();
    atomicAdd(&out[threadIdx.x], counts[threadIdx.x]);
    out[1024 + INDEX] = atomicExch(&out[4096 + 2 * INDEX], 1);
}

KERNEL local_array(const int *in, int *out)
{
    int table[32];
    for (int i = 0; i < 32; i++)
        table[i] = i * threadIdx.x;
    out[INDEX] = table[in[INDEX] % 32];
}

__constant__ float weights[64];
__device__ float table[1024];
KERNEL variables(float *out) { out[INDEX] = weights[threadIdx.x] + table[INDEX]; }

__device__ __noinline__ float fetch(const float *from, int i) { return from[i]; }
KERNEL generic(const float *in, float *out)
{
    __shared__ float s[128];
    s[2 * threadIdx.x] = fetch(in, INDEX);
    __syncthreads();
    out[INDEX] = fetch(s, 2 * (63 - threadIdx.x));
}

template <typename T> __global__ void copy_async(const T *in, T *out)
{
    __shared__ T s[64];
    __pipeline_memcpy_async(&s[threadIdx.x], &in[INDEX], sizeof(T));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    out[INDEX] = s[63 - threadIdx.x];
}

template <int PITCH> __global__ void load_matrices(unsigned *out)
{
    __shared__ __align__(16) unsigned s[32 * PITCH];
    s[threadIdx.x] = 1;
    __syncthreads();
    unsigned a, b, c, d, row = (unsigned)__cvta_generic_to_shared(s + threadIdx.x * PITCH);
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
                 : "r"(row));
    out[INDEX] = a + b + c + d;
}

KERNEL tensor(const half *a, const half *b, float *c)
{
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, half, row_major> x;
    fragment<matrix_b, 16, 16, 16, half, col_major> y;
    fragment<accumulator, 16, 16, 16, float> sum;
    fill_fragment(sum, 0.0f);
    load_matrix_sync(x, a, 64);
    load_matrix_sync(y, b, 64);
    mma_sync(sum, x, y, sum);
    store_matrix_sync(c, sum, 64, mem_row_major);
}

// A barrier for half of the block, which the vector form hands to the thread form.
KERNEL named_barrier(const float *in, float *out)
{
    __shared__ float s[256];
    s[2 * threadIdx.x] = in[INDEX];
    asm volatile("bar.sync %0, 64;" ::"r"(1 + threadIdx.x / 64) : "memory");
    float sum = s[2 * (threadIdx.x ^ 32)];
#pragma unroll 1
    for (int i = 0; i < threadIdx.x % 5; i++)
        sum += in[i * 1024 + INDEX];
    out[INDEX] = sum;
}

// Converts to any pointer.
struct Buffer {
    void *bytes;
    template <typename T> operator T *() const { return (T *)bytes; }
};

template <typename T> static void launch_sizes(Buffer in, Buffer out)
{
    copy<T, 1, 0><<<4, 64>>>(in, out);
    copy<T, 3, 1><<<4, 64>>>(in, out);
    exchange<T, 1><<<4, 64>>>(in, out);
    exchange<T, 2><<<4, 64>>>(in, out);
    exchange<T, 16><<<4, 64>>>(in, out);
    share<T, 2><<<4, 64>>>(in, out);
}

template <int X, int Y, int Z> static void launch_narrow(Buffer in, Buffer out)
{
    narrow<X, Y, Z><<<3, dim3(X, Y, Z)>>>(in, out);
}

int main()
{
    const int WORDS = 1 << 16;
    static int numbers[WORDS];
    for (unsigned i = 0, state = 1; i < WORDS; i++)
        numbers[i] = (state = state * 1664525 + 1013904223) >> 20;
    Buffer in, out;
    cudaMalloc(&in.bytes, sizeof numbers);
    cudaMalloc(&out.bytes, sizeof numbers);
    cudaMemcpy(in.bytes, numbers, sizeof numbers, cudaMemcpyHostToDevice);

    launch_sizes<char>(in, out);
    launch_sizes<short>(in, out);
    launch_sizes<double>(in, out);
    launch_sizes<float2>(in, out);
    launch_sizes<float3>(in, out);
    launch_sizes<float4>(in, out);
    copy<uchar4, 1, 0><<<4, 64>>>(in, out);
    copy<uchar3, 1, 0><<<4, 64>>>(in, out);
    copy<double2, 1, 0><<<4, 64>>>(in, out);
    copy<Pair, 1, 0><<<4, 64>>>(in, out);
    copy<Six, 1, 0><<<4, 64>>>(in, out);
    copy<Mixed, 1, 0><<<4, 64>>>(in, out);
    exchange<Pair, 1><<<4, 64>>>(in, out);
    exchange<Six, 1><<<4, 64>>>(in, out);
    one_field<<<4, 64>>>(in, out);
    two_fields<<<4, 64>>>(in, out);
    far_fields<<<4, 64>>>(in, out);
    three_fields<<<4, 64>>>(in, out);
    mixed_fields<<<4, 64>>>(in, out);
    neighbours<<<4, 64>>>(in, out);
    read_only<<<4, 64>>>(in, out);
    read_twice<<<4, 64>>>(in, out);
    through_volatile<<<4, 64>>>(in, out);
    gather<<<4, 64>>>(in, in, out);

    run<float, 2, 2, 0><<<4, 64>>>(in, out);
    run<float, 2, 4, 1><<<4, 64>>>(in, out);
    run<float, 3, 4, 0><<<4, 64>>>(in, out);
    run<float, 3, 4, 1><<<4, 64>>>(in, out);
    run<float, 4, 4, 0><<<4, 64>>>(in, out);
    run<float, 4, 6, 0><<<4, 64>>>(in, out);
    run<float, 4, 5, 0><<<4, 64>>>(in, out);
    run<float, 8, 16, 2><<<4, 64>>>(in, out);
    run<double, 2, 2, 0><<<4, 64>>>(in, out);
    run<short, 4, 8, 0><<<4, 64>>>(in, out);
    run<char, 4, 8, 0><<<4, 64>>>(in, out);
    run<char, 16, 16, 0><<<4, 64>>>(in, out);
    two_of_four<0, 2><<<4, 64>>>(in, out);
    two_of_four<0, 3><<<4, 64>>>(in, out);
    run_in_dynamic<<<4, 64, 1024>>>(in, out);
    run_after_odd_array<<<4, 64>>>(in, out);
    run_between_stores<<<4, 64>>>(in, out);
    run_in_place<<<4, 64>>>(in, out);
    row_sums<0><<<2, 32>>>(in, out);
    row_sums<1><<<2, 32>>>(in, out);
    row_sums<2><<<2, 32>>>(in, out);
    pairs_in_loop<<<4, 64>>>(in, out, 6);
    matmul<16, false><<<dim3(2, 2), dim3(16, 16)>>>(in, in, out, 32);
    matmul<16, true><<<dim3(2, 2), dim3(16, 16)>>>(in, in, out, 32);
    matmul<8, true><<<dim3(2, 2), dim3(8, 8)>>>(in, in, out, 16);

    launch_narrow<1, 1, 1>(in, out);
    launch_narrow<1, 40, 1>(in, out);
    launch_narrow<4, 4, 1>(in, out);
    launch_narrow<8, 8, 1>(in, out);
    launch_narrow<7, 9, 1>(in, out);
    launch_narrow<20, 3, 2>(in, out);
    same_in_each_row<<<3, dim3(16, 4)>>>(in, out);

    bounded<<<4, 64>>>(in, out, 170);
    every_third<<<4, 48>>>(in, out);
    either_side<<<4, 64>>>(in, out);
    either_array<<<4, 64>>>(in, in, out);
    alike_sides<<<4, 64>>>(in, out);
    four_ways<<<4, 64>>>(in, out);
    early_exit<<<4, 96>>>(in, out);
    reduce<false><<<2, 256>>>(in, out);
    reduce<true><<<2, 256>>>(in, out);
    reduce_in_warp<<<4, 64>>>(in, out);
    reduce_by_shuffles<<<4, 64>>>(in, out);

    ragged<<<4, 64>>>(in, out);
    ragged_unrolled<<<4, 64>>>(in, out);
    ragged_long<<<4, 64>>>(in, in, out);
    ragged_nest<<<4, 64>>>(in, out);
    search<<<4, 64>>>(in, out);
    skipping<<<4, 64>>>(in, out, 5);
    grid_stride<<<4, 64>>>(in, out, 2003);
    block_stride<<<4, 64>>>(in, out, 777);

    atomics<<<4, 64>>>(in, out);
    local_array<<<4, 64>>>(in, out);
    variables<<<4, 64>>>(out);
    generic<<<4, 64>>>(in, out);
    copy_async<float><<<4, 64>>>(in, out);
    copy_async<float4><<<4, 64>>>(in, out);
    load_matrices<4><<<2, 32>>>(out);
    load_matrices<16><<<2, 32>>>(out);
    tensor<<<1, 32>>>(in, in, out);
    named_barrier<<<2, 128>>>(in, out);
    return cudaDeviceSynchronize() != cudaSuccess;
}
