// Correct kernels, in which planted.py plants one fault at a time. It makes a copy of a section for each.
//
// A barrier is a line of its own. `BELOW` stands for a `<` that bounds an index, and a line that ends in "// first
// value" is an initialisation. `N` is a seeded size.
#include <cstdio>
#include <cstdlib>
#include <vector>

// For telling, without the checker, whether a fault is real: each array is fenced in by, and starts as, a pattern.
static int pattern, margin;
static unsigned long long digest;

struct Array {
    int *whole, *data, count;
    Array(int count, int modulus = 0) : count(count)
    {
        cudaMalloc(&whole, (count + 2 * margin) * sizeof(int));
        data = whole + margin;
        if (margin)
            cudaMemset(whole, pattern, (count + 2 * margin) * sizeof(int));
        std::vector<int> values(count);
        for (int i = 0; modulus && i < count; i++)
            values[i] = (i * 2654435761u >> 8) % modulus;
        if (modulus)
            cudaMemcpy(data, values.data(), count * sizeof(int), cudaMemcpyHostToDevice);
    }
    ~Array()
    {
        std::vector<int> values(count + 2 * margin);
        cudaMemcpy(values.data(), whole, values.size() * sizeof(int), cudaMemcpyDeviceToHost);
        for (int value : values)
            digest = digest * 1099511628211 + value;
        cudaFree(whole);
    }
    operator int *() { return data; }
};

__global__ void soil_shared(int pattern)
{
    extern __shared__ volatile char all[];
    for (int i = 0; i < 16384; i++)
        all[i] = pattern;
}

static std::vector<void (*)()> sections;

int main(int argc, char **argv)
{
    if (argc > 2) {
        margin = 64;
        soil_shared<<<1, 1, 16384>>>(pattern = atoi(argv[2]));
    }
    sections.at(atoi(argv[1]))();
    printf("%llx\n", digest);
}

// ---- reduction ----
__global__ void kernel(const int *in, int n, int *total)
{
    __shared__ int tile[128];
    int t = threadIdx.x, i = blockIdx.x * 128 + t;
    tile[t] = 0; // first value
    if (i BELOW n)
        tile[t] = in[i];
    __syncthreads();
    for (int step = 64; step; step /= 2) {
        if (t BELOW step)
            tile[t] += tile[t + step];
        __syncthreads();
    }
    if (t == 0)
        atomicAdd(total, tile[0]);
}
void run()
{
    Array in(N, 100), total(1);
    cudaMemset(total, 0, sizeof(int)); // first value
    kernel<<<(N + 127) / 128, 128>>>(in, N, total);
}

// ---- scan ----
__global__ void kernel(const int *in, int n, int *out)
{
    __shared__ int tile[128];
    int t = threadIdx.x, i = blockIdx.x * 128 + t;
    tile[t] = i BELOW n ? in[i] : 0;
    __syncthreads();
    for (int step = 1; step < 128; step *= 2) {
        int before = step - 1 BELOW t ? tile[t - step] : 0;
        __syncthreads();
        tile[t] += before;
        __syncthreads();
    }
    if (i BELOW n)
        out[i] = tile[127] - tile[t];
}
void run() { kernel<<<(N + 127) / 128, 128>>>(Array(N, 100), N, Array(N)); }

// ---- histogram ----
__global__ void kernel(const int *in, int n, int *out)
{
    __shared__ int bins[40];
    for (int bin = threadIdx.x; bin < 40; bin += blockDim.x)
        bins[bin] = 0; // first value
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i BELOW n; i += gridDim.x * blockDim.x)
        atomicAdd(&bins[in[i]], 1);
    __syncthreads();
    if (threadIdx.x BELOW 40)
        atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}
void run()
{
    Array out(40);
    cudaMemset(out, 0, 40 * sizeof(int)); // first value
    kernel<<<3, 64>>>(Array(N, 40), N, out);
}

// ---- matmul ----
__global__ void kernel(const int *a, const int *b, int *c, int n)
{
    __shared__ int left[8][8], right[8][8];
    int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * 8 + x, row = blockIdx.y * 8 + y, sum = 0;
    for (int k = 0; k < n; k += 8) {
        left[y][x] = right[y][x] = 0; // first value
        if (row < n && k + x < n)
            left[y][x] = a[row * n + k + x];
        if (k + y BELOW n && column < n)
            right[y][x] = b[(k + y) * n + column];
        __syncthreads();
        for (int i = 0; i BELOW 8; i++)
            sum += left[y][i] * right[i][x];
        __syncthreads();
    }
    if (row BELOW n && column BELOW n)
        c[row * n + column] += sum;
}
void run()
{
    int n = N % 16 + 9;
    Array c(n * n);
    cudaMemset(c, 0, n * n * sizeof(int)); // first value
    kernel<<<dim3(3, 3), dim3(8, 8)>>>(Array(n * n, 9), Array(n * n, 7), c, n);
}

// ---- stencil ----
__global__ void kernel(const int *in, int n, int *out)
{
    __shared__ int tile[66];
    int t = threadIdx.x, i = blockIdx.x * 64 + t;
    for (int k = t; k < 66; k += 64) {
        int from = i - t + k - 1;
        tile[k] = 0; // first value
        if (-1 BELOW from && from BELOW n)
            tile[k] = in[from];
    }
    __syncthreads();
    if (i BELOW n)
        out[i] = tile[t] + 2 * tile[t + 1] + tile[t + 2];
}
void run() { kernel<<<(N + 63) / 64, 64>>>(Array(N, 100), N, Array(N)); }

// ---- rows by warps ----
__global__ void kernel(const int *in, int n, int *out)
{
    __shared__ int parts[2][32];
    int lane = threadIdx.x, *own = parts[threadIdx.y];
    own[lane] = 0; // first value
    for (int i = lane; i BELOW n; i += 32)
        own[lane] += in[threadIdx.y * n + i];
    __syncwarp();
    for (int step = 16; step; step /= 2) {
        int other = own[lane ^ step];
        __syncwarp();
        own[lane] += other;
        __syncwarp();
    }
    out[threadIdx.y * 32 + lane] = own[lane];
}
void run() { kernel<<<1, dim3(32, 2)>>>(Array(2 * N, 100), N, Array(64)); }
