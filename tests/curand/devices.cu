// Every kind of generator gives the same numbers on the device as on the host, and the distributions whose streams are
// our own have the right shape.
// flags: -lcurand
#include <curand_kernel.h>

#include <algorithm>
#include <cstdio>
#include <vector>

static int failures;
#define EXPECT(condition, what) ((condition) ? 0 : (failures++, printf("line %d: %g\n", __LINE__, (double)(what))))

template <class T, class Fill> static std::vector<T> from_device(size_t count, Fill fill)
{
    std::vector<T> values(count);
    T *memory;
    cudaMalloc(&memory, count * sizeof(T));
    fill(memory);
    EXPECT(cudaMemcpy(values.data(), memory, count * sizeof(T), cudaMemcpyDeviceToHost) == cudaSuccess, count);
    cudaFree(memory);
    return values;
}

static void agree(curandRngType_t type)
{
    curandGenerator_t device, host;
    curandCreateGenerator(&device, type);
    curandCreateGeneratorHost(&host, type);
    for (curandGenerator_t g : {device, host}) {
        curandSetQuasiRandomGeneratorDimensions(g, 3);
        curandSetGeneratorOffset(g, 4099);
    }
    for (size_t count : {3, 30003, 9}) {
        std::vector<float> want(count);
        EXPECT(curandGenerateUniform(host, want.data(), count) == CURAND_STATUS_SUCCESS, type);
        EXPECT(want == from_device<float>(count, [&](float *p) { curandGenerateUniform(device, p, count); }), type);
    }
    curandDestroyGenerator(device);
    curandDestroyGenerator(host);
}

/* Scrambling keeps what makes a sequence even: 2^k points fall one into each of 2^k intervals. */
static void scrambled_points_are_even(curandRngType_t type)
{
    enum { POINTS = 1024, DIMENSIONS = 50 };
    std::vector<double> x(POINTS * DIMENSIONS);
    curandGenerator_t g;
    curandCreateGeneratorHost(&g, type);
    curandSetQuasiRandomGeneratorDimensions(g, DIMENSIONS);
    curandGenerateUniformDouble(g, x.data(), x.size());
    curandDestroyGenerator(g);
    for (auto row = x.begin(); row != x.end(); row += POINTS) {
        EXPECT(row[0] > 1e-9, type);
        std::sort(row, row + POINTS);
        for (int i = 0; i < POINTS; i++)
            EXPECT(ceil(row[i] * POINTS) == i + 1, type);
    }
}

/* The greatest distance between the sample's distribution function and Poisson's. */
static double poisson_distance(std::vector<unsigned> sample, double lambda)
{
    std::sort(sample.begin(), sample.end());
    double below = 0, worst = 0;
    for (unsigned k = 0; k <= sample.back(); k++) {
        below += exp(k * log(lambda) - lambda - lgamma(k + 1.0));
        double seen = std::upper_bound(sample.begin(), sample.end(), k) - sample.begin();
        worst = fmax(worst, fabs(seen / sample.size() - below));
    }
    return worst;
}

enum { DRAWS = 16384 };

__global__ void draw_discrete(curandDiscreteDistribution_t distribution, unsigned *out)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    curandStatePhilox4_32_10_t state;
    curand_init(5, i, 0, &state);
    out[i] = curand_discrete(&state, distribution);
}

static void poisson_is_right(double lambda)
{
    /* Sobol's points are so even that the distance is about one draw. */
    std::vector<unsigned> sample(DRAWS);
    curandGenerator_t g;
    curandCreateGeneratorHost(&g, CURAND_RNG_QUASI_SOBOL32);
    curandGeneratePoisson(g, sample.data(), DRAWS, lambda);
    curandDestroyGenerator(g);
    EXPECT(poisson_distance(sample, lambda) < 1.5 / DRAWS, lambda);

    curandDiscreteDistribution_t distribution;
    EXPECT(curandCreatePoissonDistribution(lambda, &distribution) == CURAND_STATUS_SUCCESS, lambda);
    sample = from_device<unsigned>(DRAWS, [&](unsigned *p) { draw_discrete<<<DRAWS / 128, 128>>>(distribution, p); });
    EXPECT(poisson_distance(sample, lambda) < 2 / sqrt(double(DRAWS)), lambda);
    EXPECT(curandDestroyDistribution(distribution) == CURAND_STATUS_SUCCESS, lambda);
}

int main()
{
    for (curandRngType_t type : {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_PHILOX4_32_10,
                                 CURAND_RNG_PSEUDO_MTGP32, CURAND_RNG_PSEUDO_MT19937, CURAND_RNG_QUASI_SOBOL32,
                                 CURAND_RNG_QUASI_SCRAMBLED_SOBOL32, CURAND_RNG_QUASI_SCRAMBLED_SOBOL64})
        agree(type);
    scrambled_points_are_even(CURAND_RNG_QUASI_SCRAMBLED_SOBOL32);
    scrambled_points_are_even(CURAND_RNG_QUASI_SCRAMBLED_SOBOL64);
    for (double lambda : {0.01, 3.5, 63.9, 64.0, 900.0, 1e5, 5e5})
        poisson_is_right(lambda);
    return failures != 0;
}
