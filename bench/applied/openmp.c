/* The OpenMP form: the same results from plain loop nests in an order that suits a CPU. No intrinsics. */
#include "harness_openmp.h"
#include "problems.h"

static void run_particles(void **b)
{
    Particle *p = b[0];
#pragma omp parallel for simd
    for (int i = 0; i < PARTICLES; i++) {
        p[i].vz -= TIME_STEP * p[i].mass;
        p[i].x += TIME_STEP * p[i].vx;
        p[i].y += TIME_STEP * p[i].vy;
        p[i].z += TIME_STEP * p[i].vz;
    }
}

static void run_grayscale(void **b)
{
    const uint8_t *rgb = b[0];
    uint8_t *gray = b[1];
#pragma omp parallel for simd
    for (size_t i = 0; i < (size_t)IMAGE_W * IMAGE_H; i++)
        gray[i] = (uint8_t)((77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8);
}

static void run_heat(void **b)
{
    const double *in = b[0];
    double *out = b[1];
    const int n = HEAT_N;
#pragma omp parallel for
    for (int z = 1; z < n - 1; z++)
        for (int y = 1; y < n - 1; y++)
#pragma omp simd
            for (int i = (z * n + y) * n + 1; i < (z * n + y + 1) * n - 1; i++)
                out[i] = 0.25 * in[i] +
                         0.125 * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n]);
}

static void run_blur(void **b)
{
    const float *in = b[0], *weights = b[1];
    float *out = b[2];
#pragma omp parallel for
    for (int y = 0; y < BLUR_H; y++)
#pragma omp simd
        for (int x = 0; x < BLUR_W; x++) {
            float sum = 0.0f;
            for (int j = -2; j <= 2; j++)
                for (int i = -2; i <= 2; i++)
                    sum += weights[(j + 2) * 5 + i + 2] *
                           in[min(max(y + j, 0), BLUR_H - 1) * BLUR_W + min(max(x + i, 0), BLUR_W - 1)];
            out[y * BLUR_W + x] = sum;
        }
}

static void run_life(void **b)
{
    const uint8_t *in = b[0];
    uint8_t *out = b[1];
#pragma omp parallel for
    for (int y = 0; y < LIFE_H; y++) {
        int up = (y + LIFE_H - 1) % LIFE_H * LIFE_W, row = y * LIFE_W, down = (y + 1) % LIFE_H * LIFE_W;
        for (int x = 0; x < LIFE_W; x++) {
            int left = x ? x - 1 : LIFE_W - 1, right = x + 1 < LIFE_W ? x + 1 : 0;
            int around = in[up + left] + in[up + x] + in[up + right] + in[row + left] + in[row + right] +
                         in[down + left] + in[down + x] + in[down + right];
            out[row + x] = around == 3 || (around == 2 && in[row + x]);
        }
    }
}

static void run_gemv(void **b)
{
    const float *A = b[0], *x = b[1];
    float *y = b[2];
#pragma omp parallel for
    for (int row = 0; row < ROWS; row++) {
        float sum = 0.0f;
#pragma omp simd reduction(+ : sum)
        for (int j = 0; j < COLUMNS; j++)
            sum += A[row * COLUMNS + j] * x[j];
        y[row] = sum;
    }
}

static void run_softmax(void **b)
{
#pragma omp parallel for
    for (size_t row = 0; row < ROWS; row++) {
        const float *in = (float *)b[0] + row * COLUMNS;
        float *out = (float *)b[1] + row * COLUMNS, top = -INFINITY, sum = 0.0f;
#pragma omp simd reduction(max : top)
        for (int j = 0; j < COLUMNS; j++)
            top = in[j] > top ? in[j] : top;
#pragma omp simd reduction(+ : sum)
        for (int j = 0; j < COLUMNS; j++)
            sum += out[j] = expf(in[j] - top);
        float scale = 1.0f / sum;
        for (int j = 0; j < COLUMNS; j++)
            out[j] *= scale;
    }
}

static void run_chunks(void **b)
{
    const unsigned *in = b[0];
    unsigned *hashes = b[1];
#pragma omp parallel for
    for (int i = 0; i < CHUNKS; i++) {
        unsigned hash = 2166136261u;
        for (int j = 0; j < CHUNK; j++)
            hash = (hash ^ in[i * CHUNK + j]) * 16777619u;
        hashes[i] = hash >> 8;
    }
}

static void run_neighbours(void **b)
{
    const float (*position)[4] = b[0];
    const int *count = b[1], *list = b[2];
    float (*force)[4] = b[3];
#pragma omp parallel for
    for (int i = 0; i < ATOMS; i++) {
        float fx = 0.0f, fy = 0.0f, fz = 0.0f;
        for (int k = 0; k < count[i]; k++) {
            const float *p = position[i], *q = position[list[k * ATOMS + i]];
            float dx = p[0] - q[0], dy = p[1] - q[1], dz = p[2] - q[2];
            float inverse = 1.0f / (dx * dx + dy * dy + dz * dz + 1.0f), cube = inverse * inverse * inverse;
            float s = inverse * cube * (2.0f * cube - 1.0f);
            fx += dx * s;
            fy += dy * s;
            fz += dz * s;
        }
        force[i][0] = fx, force[i][1] = fy, force[i][2] = fz;
    }
}

/* Orders each of `count` keys with the one `count` places on. */
static void compare_runs(int *keys, int count, int ascending)
{
#pragma omp simd
    for (int i = 0; i < count; i++) {
        int low = min(keys[i], keys[i + count]), high = max(keys[i], keys[i + count]);
        keys[i] = ascending ? low : high;
        keys[i + count] = ascending ? high : low;
    }
}

static void run_bitonic(void **b)
{
#pragma omp parallel for
    for (size_t block = 0; block < SORT_BLOCKS; block++)
        for (int size = 2; size <= SORT_N; size *= 2)
            for (int stride = size / 2; stride > 0; stride /= 2)
                for (int at = 0; at < SORT_N; at += 2 * stride)
                    compare_runs((int *)b[0] + block * SORT_N + at, stride, !(at & size));
}

static void run_scan(void **b)
{
    const int *in = b[0];
    int *out = b[1];
#pragma omp parallel for
    for (int base = 0; base < SCAN_N; base += 256)
        for (int i = base, sum = 0; i < min(base + 256, SCAN_N); i++)
            out[i] = sum += in[i];
}

static void run_waves(void **b)
{
    const float *in = b[0];
    float *out = b[1];
#pragma omp parallel for simd
    for (int i = 0; i < WAVES_N; i++) {
        float x = in[i];
        out[i] = sinf(x) * cosf(0.5f * x) + powf(x, 0.3f) * tanhf(logf(x)) + atan2f(x, 3.0f) + erff(0.1f * x);
    }
}

static void run_census(void **b)
{
    const int *in = b[0];
    int count = 0, largest = 0;
#pragma omp parallel for simd reduction(+ : count) reduction(max : largest)
    for (int i = 0; i < CENSUS_N; i++)
        if (in[i] % 4 == 0) {
            count++;
            largest = max(largest, in[i] / 256);
        }
    ((int *)b[1])[0] = count;
    ((int *)b[1])[1] = largest;
}

static void multiply(const float *A, const float *B, float *C)
{
#pragma omp parallel for
    for (int i = 0; i < GEMM_N; i++)
        for (int k = 0; k < GEMM_N; k++)
#pragma omp simd
            for (int j = 0; j < GEMM_N; j++)
                C[i * GEMM_N + j] += A[i * GEMM_N + k] * B[k * GEMM_N + j];
}

static void run_sgemm(void **b) { multiply(b[0], b[1], b[2]); }

/* Widens the halves, which are all normal numbers, and multiplies floats. */
static void run_tensor_gemm(void **b)
{
    static union {
        uint32_t bits[GEMM_N * GEMM_N];
        float values[GEMM_N * GEMM_N];
    } wide[2];
    for (int m = 0; m < 2; m++) {
        const uint16_t *halves = b[m];
#pragma omp parallel for simd
        for (int i = 0; i < GEMM_N * GEMM_N; i++)
            wide[m].bits[i] = (halves[i] & 0x8000u) << 16 | (((halves[i] & 0x7fffu) << 13) + (112u << 23));
    }
    multiply(wide[0].values, wide[1].values, b[2]);
}

int main(int argc, char **argv)
{
    static const Problem problems[] = {PROBLEMS(PROBLEM){0}};
    return bench_main(argc, argv, problems);
}
