// Four ways to multiply matrices, from the slowest on a GPU to the fastest. docs/tutorial.md goes through them.
#include "versions.h"

constexpr int N = 768, TILE = 16;

__global__ void by_columns(const float *a, const float *b, float *c)
{
    int row = blockIdx.x * TILE + threadIdx.x, column = blockIdx.y * TILE + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < N; k++)
        sum += a[row * N + k] * b[k * N + column];
    c[row * N + column] = sum;
}

__global__ void by_rows(const float *a, const float *b, float *c)
{
    int column = blockIdx.x * TILE + threadIdx.x, row = blockIdx.y * TILE + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < N; k++)
        sum += a[row * N + k] * b[k * N + column];
    c[row * N + column] = sum;
}

__global__ void tiled(const float *a, const float *b, float *c)
{
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
    float sum = 0;
    for (int start = 0; start < N; start += TILE) {
        a_tile[y][x] = a[row * N + start + x];
        b_tile[y][x] = b[(start + y) * N + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    c[row * N + column] = sum;
}

// Each thread keeps 4 x 4 results in registers, so a block makes 64 x 64.
__global__ void tuned(const float *a, const float *b, float *c)
{
    __shared__ __align__(16) float a_tile[4 * TILE][TILE], b_tile[TILE][4 * TILE];
    int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * 4 * TILE, top = blockIdx.y * 4 * TILE;
    float sums[4][4] = {};
    for (int start = 0; start < N; start += TILE) {
        for (int i = 0; i < 4; i++)
            a_tile[i * TILE + y][x] = a[(top + i * TILE + y) * N + start + x];
        *(float4 *)&b_tile[y][4 * x] = *(const float4 *)&b[(start + y) * N + left + 4 * x];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++)
                    sums[i][j] += a_tile[i * TILE + y][k] * b_tile[k][4 * x + j];
        __syncthreads();
    }
    for (int i = 0; i < 4; i++)
        *(float4 *)&c[(top + i * TILE + y) * N + left + 4 * x] = {sums[i][0], sums[i][1], sums[i][2], sums[i][3]};
}

template <void (*KERNEL)(const float *, const float *, float *), int SIDE = TILE>
void launch(const float *a, const float *b, float *c)
{
    KERNEL<<<dim3(N / SIDE, N / SIDE), dim3(TILE, TILE)>>>(a, b, c);
}

static float product_at(int row, int column)
{
    float sum = 0;
    for (int k = 0; k < N; k++)
        sum += a_at(row, k) * b_at(k, column);
    return sum;
}

int main(int argc, char **argv)
{
    std::vector<Version> versions = {{"by_columns", launch<by_columns>},
                                     {"by_rows", launch<by_rows>},
                                     {"tiled", launch<tiled>},
                                     {"tuned", launch<tuned, 4 * TILE>}};
    return run(versions, N, product_at, argc, argv);
}
