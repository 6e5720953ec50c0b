// Four ways to transpose a matrix, of which `hasty` has a bug. docs/tutorial.md goes through them.
#include "versions.h"

constexpr int N = 1024;

__global__ void direct(const float *in, float *out)
{
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
    out[x * N + y] = in[y * N + x];
}

__global__ void hasty(const float *in, float *out)
{
    __shared__ float tile[32][32];
    int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * 32, top = blockIdx.y * 32;
    tile[y][x] = in[(top + y) * N + left + x];
    out[(left + y) * N + top + x] = tile[x][y];
}

template <int PADDING> __global__ void tiled(const float *in, float *out)
{
    __shared__ float tile[32][32 + PADDING];
    int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * 32, top = blockIdx.y * 32;
    tile[y][x] = in[(top + y) * N + left + x];
    __syncthreads();
    out[(left + y) * N + top + x] = tile[x][y];
}

template <void (*KERNEL)(const float *, float *)> void launch(const float *in, const float *, float *out)
{
    KERNEL<<<dim3(N / 32, N / 32), dim3(32, 32)>>>(in, out);
}

int main(int argc, char **argv)
{
    std::vector<Version> versions = {{"direct", launch<direct>},
                                     {"hasty", launch<hasty>},
                                     {"tiled", launch<tiled<0>>},
                                     {"padded", launch<tiled<1>>}};
    return run(versions, N, [](int row, int column) { return a_at(column, row); }, argc, argv);
}
