// Simulates two-dimensional turbulence in a periodic box, by the pseudo-spectral method: derivatives are taken in
// Fourier space and products on the grid, with cuFFT in between. Small vortices merge into large ones.
//
//     heddle run examples/turbulence.cu -lcufft
// flags: -lcufft
#include "check.h"

#include <cmath>
#include <cufft.h>
#include <random>

constexpr int N = 128, HALF = N / 2 + 1, POINTS = N * N, MODES = N * HALF;
constexpr int THREADS = 128, STEPS = 400, REPORTS = 4;
constexpr float VISCOSITY = 1e-3f, DT = 0.01f;

void check(cufftResult result, const char *file, int line)
{
    if (result == CUFFT_SUCCESS)
        return;
    fprintf(stderr, "%s:%d: cuFFT error %d\n", file, line, result);
    exit(EXIT_FAILURE);
}

struct Wave {
    float x, y;
    __host__ __device__ explicit Wave(int mode) : x(mode % HALF), y((mode / HALF + N / 2) % N - N / 2) {}
    __host__ __device__ float squared() const { return x * x + y * y; }
    // Products would fold the top third of the waves onto the others.
    __host__ __device__ bool is_kept() const { return squared() > 0 && 9 * squared() < N * N; }
};

__device__ int thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ float2 times_i(float factor, float2 z) { return {-factor * z.y, factor * z.x}; }

// The spectra of the velocity and of the vorticity's gradient: four fields, for one batched transform.
__global__ void differentiate(const float2 *vorticity, float2 *fields)
{
    int i = thread_number();
    Wave k(i);
    float inverse = k.is_kept() ? 1 / k.squared() : 0;
    fields[i] = times_i(k.y * inverse, vorticity[i]);
    fields[i + MODES] = times_i(-k.x * inverse, vorticity[i]);
    fields[i + 2 * MODES] = times_i(k.x, vorticity[i]);
    fields[i + 3 * MODES] = times_i(k.y, vorticity[i]);
}

__global__ void advect(float *grid)
{
    int i = thread_number();
    grid[i] = -(grid[i] * grid[i + 2 * POINTS] + grid[i + POINTS] * grid[i + 3 * POINTS]) / POINTS;
}

// One stage of a Runge-Kutta step.
__global__ void advance(const float2 *stage, const float2 *start, const float2 *advection, float dt, float2 *result)
{
    int i = thread_number();
    Wave k(i);
    float damping = VISCOSITY * k.squared();
    float2 next = {start[i].x + dt * (advection[i].x - damping * stage[i].x),
                   start[i].y + dt * (advection[i].y - damping * stage[i].y)};
    result[i] = k.is_kept() ? next : float2{0, 0};
}

struct Totals {
    double energy = 0, enstrophy = 0;
};

Totals add_up(const float2 *vorticity)
{
    Totals totals;
    for (int i = 1; i < MODES; i++) {
        double power = (vorticity[i].x * vorticity[i].x + vorticity[i].y * vorticity[i].y) * (i % HALF ? 1 : 0.5);
        totals.energy += power / Wave(i).squared();
        totals.enstrophy += power;
    }
    return totals;
}

void stir(float2 *vorticity)
{
    std::mt19937 random(1);
    for (int i = 0; i < MODES; i++) {
        Wave k(i);
        float size = k.x > 0 && k.squared() > 25 && k.squared() < 81 ? 0.2f : 0, phase = random() % 628 * 0.01f;
        vorticity[i] = {size * cosf(phase), size * sinf(phase)};
    }
}

void draw(const float *vorticity)
{
    for (int y = 0; y < N; y += 4, putchar('\n')) {
        for (int x = 0; x < N; x += 2)
            putchar("@O:.   .-+#"[(int)fminf(fmaxf(vorticity[y * N + x] + 5.5f, 0), 10)]);
    }
}

int main()
{
    float2 *vorticity, *stage, *spectra;
    float *grid;
    CHECK(cudaMallocManaged(&vorticity, MODES * sizeof(float2)));
    CHECK(cudaMallocManaged(&grid, 4 * POINTS * sizeof(float)));
    CHECK(cudaMalloc(&stage, MODES * sizeof(float2)));
    CHECK(cudaMalloc(&spectra, 4 * MODES * sizeof(float2)));
    cufftHandle to_grid, to_spectrum, to_picture;
    int sizes[] = {N, N};
    CHECK(cufftPlanMany(&to_grid, 2, sizes, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2R, 4));
    CHECK(cufftPlan2d(&to_spectrum, N, N, CUFFT_R2C));
    CHECK(cufftPlan2d(&to_picture, N, N, CUFFT_C2R));

    stir(vorticity);
    Totals first = add_up(vorticity), last = first;
    double dissipated = 0;
    for (int step = 1; step <= STEPS; step++) {
        for (int part = 3; part >= 1; part--) {
            float2 *from = part == 3 ? vorticity : stage;
            differentiate<<<MODES / THREADS, THREADS>>>(from, spectra);
            CHECK(cufftExecC2R(to_grid, spectra, grid));
            advect<<<POINTS / THREADS, THREADS>>>(grid);
            CHECK(cufftExecR2C(to_spectrum, grid, spectra));
            advance<<<MODES / THREADS, THREADS>>>(from, vorticity, spectra, DT / part, part == 1 ? vorticity : stage);
        }
        CHECK(cudaDeviceSynchronize());
        Totals now = add_up(vorticity);
        dissipated += VISCOSITY * (last.enstrophy + now.enstrophy) * DT;
        last = now;
        if (step % (STEPS / REPORTS) == 0)
            printf("time %.0f: energy %.4f, enstrophy %.2f\n", step * DT, now.energy, now.enstrophy);
    }
    CHECK(cufftExecC2R(to_picture, vorticity, grid));
    CHECK(cudaDeviceSynchronize());
    draw(grid);

    // Only viscosity takes energy away, at a rate that the enstrophy gives.
    bool balanced = fabs(first.energy - last.energy - dissipated) < 0.01 * dissipated;
    printf("energy lost %.5f, dissipated by viscosity %.5f: %s\n", first.energy - last.energy, dissipated,
           balanced ? "balanced" : "WRONG");
    for (cufftHandle plan : {to_grid, to_spectrum, to_picture})
        CHECK(cufftDestroy(plan));
    for (void *buffer : std::initializer_list<void *>{vorticity, grid, stage, spectra})
        CHECK(cudaFree(buffer));
    return balanced ? EXIT_SUCCESS : EXIT_FAILURE;
}
