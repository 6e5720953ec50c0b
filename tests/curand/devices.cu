// Every kind of generator gives the same numbers on the device as on the host, which are those recorded from
// NVIDIA's library, and Poisson values have the right distribution.
// flags: -lcurand
#include <curand_kernel.h>

#include <algorithm>
#include <cstdint>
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

/* More words than MT19937's first state gives, in calls that end inside a round of either twister. */
static void bits_are_as_recorded(curandRngType_t type, uint64_t recorded)
{
    curandGenerator_t g;
    curandCreateGenerator(&g, type);
    curandSetPseudoRandomGeneratorSeed(g, 1234);
    uint64_t sum = 0, weight = 1;
    for (size_t count : {3, 70001, 5129999})
        for (unsigned word : from_device<unsigned>(count, [&](unsigned *p) { curandGenerate(g, p, count); }))
            sum += word * weight, weight += 2;
    EXPECT(sum == recorded, type);
    curandDestroyGenerator(g);
}

/* Each captured call has a histogram for its own mean, whatever calls come between the launches. */
static void graph_keeps_its_means()
{
    curandGenerator_t g;
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    curandCreateGenerator(&g, CURAND_RNG_PSEUDO_XORWOW);
    curandSetPseudoRandomGeneratorSeed(g, 1234);
    cudaStreamCreate(&stream);
    curandSetStream(g, stream);
    curandGenerateSeeds(g);
    std::vector<unsigned> k = from_device<unsigned>(12, [&](unsigned *p) {
        cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
        EXPECT(curandGeneratePoisson(g, p, 6, 10) == CURAND_STATUS_SUCCESS, 10);
        EXPECT(curandGeneratePoisson(g, p + 6, 6, 1999) == CURAND_STATUS_SUCCESS, 1999);
        cudaStreamEndCapture(stream, &graph);
        cudaGraphInstantiate(&executable, graph);
        curandGeneratePoisson(g, p, 1, 500);
        cudaGraphLaunch(executable, stream);
    });
    EXPECT(std::equal(k.begin(), k.begin() + 6, std::begin({14u, 7u, 10u, 12u, 6u, 7u})), k[0]);
    EXPECT(*std::min_element(k.begin() + 6, k.end()) > 1700, k[6]);
    cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
    curandDestroyGenerator(g);
    cudaStreamDestroy(stream);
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
    /* Sobol's points are so even that the distance is a few draws. */
    std::vector<unsigned> sample(DRAWS);
    curandGenerator_t g;
    curandCreateGeneratorHost(&g, CURAND_RNG_QUASI_SOBOL32);
    curandGeneratePoisson(g, sample.data(), DRAWS, lambda);
    curandDestroyGenerator(g);
    EXPECT(poisson_distance(sample, lambda) < 8.0 / DRAWS, lambda);

    curandDiscreteDistribution_t distribution;
    EXPECT(curandCreatePoissonDistribution(lambda, &distribution) == CURAND_STATUS_SUCCESS, lambda);
    sample = from_device<unsigned>(DRAWS, [&](unsigned *p) { draw_discrete<<<DRAWS / 128, 128>>>(distribution, p); });
    EXPECT(poisson_distance(sample, lambda) < 2 / sqrt(double(DRAWS)), lambda);
    EXPECT(curandDestroyDistribution(distribution) == CURAND_STATUS_SUCCESS, lambda);
}

int main()
{
    for (curandRngType_t type : {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_PHILOX4_32_10,
                                 CURAND_RNG_PSEUDO_MTGP32, CURAND_RNG_QUASI_SOBOL32, CURAND_RNG_QUASI_SCRAMBLED_SOBOL32,
                                 CURAND_RNG_QUASI_SCRAMBLED_SOBOL64})
        agree(type);
    bits_are_as_recorded(CURAND_RNG_PSEUDO_MT19937, 0x00b5307cd3674402);
    bits_are_as_recorded(CURAND_RNG_PSEUDO_MTGP32, 0x8a02e1508d0f8e19);
    bits_are_as_recorded(CURAND_RNG_QUASI_SCRAMBLED_SOBOL32, 0xdf96e50731494753);
    graph_keeps_its_means();
    for (double lambda : {0.01, 3.5, 63.9, 64.0, 900.0, 1e5, 5e5})
        poisson_is_right(lambda);
    return failures != 0;
}
