// Data-parallel training of a small network that tells the points of a ring from those around it. Each rank has a share
// of the points and a copy of the weights. An all-reduce sums the gradients, so all copies take the same step.
//
//     mpirun -n 4 heddle run examples/data_parallel.cu -ccbin mpicxx
//
// flags: -ccbin mpicxx -lnccl
#include "ranks.h"

#include <random>
#include <vector>

constexpr int POINTS = 4096, HIDDEN = 32, STEPS = 400, THREADS = 128;
constexpr float LEARNING_RATE = 0.3f, MOMENTUM = 0.9f;

struct Point {
    float x, y, is_in_ring;
};

struct Network {
    float across[HIDDEN], down[HIDDEN], bias[HIDDEN], out[HIDDEN], out_bias;
};

// What one all-reduce adds up. Each point counts for 1 / POINTS.
struct Sums {
    Network gradient;
    float loss, accuracy;
};

constexpr int WEIGHTS = sizeof(Network) / sizeof(float);

__device__ void add_to(float *sum, float value)
{
    for (int distance = warpSize / 2; distance; distance /= 2)
        value += __shfl_down_sync(~0u, value, distance);
    if (threadIdx.x % warpSize == 0)
        atomicAdd(sum, value);
}

__device__ float activation(const Network *net, int unit, Point p)
{
    return tanhf(net->across[unit] * p.x + net->down[unit] * p.y + net->bias[unit]);
}

__global__ void learn(const Network *net, const Point *points, int count, Sums *sums)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    Point p = points[min(i, count - 1)];
    float share = i < count ? 1.0f / POINTS : 0, score = net->out_bias;
    for (int unit = 0; unit < HIDDEN; unit++)
        score += net->out[unit] * activation(net, unit, p);
    float error = share * (1 / (1 + expf(-score)) - p.is_in_ring);
    add_to(&sums->loss, share * log1pf(expf(p.is_in_ring ? -score : score)));
    add_to(&sums->accuracy, share * ((score > 0) == p.is_in_ring));

    Network &gradient = sums->gradient;
    add_to(&gradient.out_bias, error);
    for (int unit = 0; unit < HIDDEN; unit++) {
        float h = activation(net, unit, p), slope = error * net->out[unit] * (1 - h * h);
        add_to(&gradient.out[unit], error * h);
        add_to(&gradient.across[unit], slope * p.x);
        add_to(&gradient.down[unit], slope * p.y);
        add_to(&gradient.bias[unit], slope);
    }
}

__global__ void descend(float *weights, float *velocities, const float *gradient)
{
    int i = threadIdx.x;
    velocities[i] = MOMENTUM * velocities[i] - LEARNING_RATE * gradient[i];
    weights[i] += velocities[i];
}

template <class T> static T *upload(const T *values, size_t count)
{
    T *copy;
    CHECK(cudaMalloc(&copy, count * sizeof(T)));
    CHECK(cudaMemcpy(copy, values, count * sizeof(T), cudaMemcpyHostToDevice));
    return copy;
}

static std::vector<Point> all_points()
{
    std::mt19937 random(1);
    std::uniform_real_distribution<float> coordinate(-2, 2);
    std::vector<Point> points(POINTS);
    for (Point &p : points) {
        p.x = coordinate(random), p.y = coordinate(random);
        p.is_in_ring = fabsf(hypotf(p.x, p.y) - 1.3f) < 0.45f;
    }
    return points;
}

// Rank 0 chooses the first weights.
static float *first_weights(const Ranks &ranks)
{
    std::mt19937 random(2);
    std::normal_distribution<float> weight;
    std::vector<float> chosen(WEIGHTS);
    for (float &value : chosen)
        value = ranks.me == 0 ? weight(random) : 0;
    float *weights = upload(chosen.data(), WEIGHTS);
    CHECK(ncclBroadcast(weights, weights, WEIGHTS, ncclFloat, 0, ranks.comm, ranks.stream));
    return weights;
}

int main()
{
    Ranks ranks;
    int first = ranks.start(POINTS, ranks.me), count = ranks.start(POINTS, ranks.me + 1) - first;
    Point *points = upload(all_points().data() + first, count);
    float *weights = first_weights(ranks), *velocities = upload(std::vector<float>(WEIGHTS).data(), WEIGHTS);
    Sums seen = {}, *sums = upload(&seen, 1);

    for (int step = 0; step <= STEPS; step++) {
        CHECK(cudaMemsetAsync(sums, 0, sizeof *sums, ranks.stream));
        learn<<<(count + THREADS - 1) / THREADS, THREADS, 0, ranks.stream>>>((Network *)weights, points, count, sums);
        CHECK(ncclAllReduce(sums, sums, sizeof *sums / sizeof(float), ncclFloat, ncclSum, ranks.comm, ranks.stream));
        descend<<<1, WEIGHTS, 0, ranks.stream>>>(weights, velocities, (float *)&sums->gradient);
        if (step % 100)
            continue;
        CHECK(cudaMemcpy(&seen, sums, sizeof seen, cudaMemcpyDeviceToHost));
        if (ranks.me == 0)
            printf("step %3d: loss %.3f, accuracy %.1f%%\n", step, seen.loss, 100 * seen.accuracy);
    }
    for (void *memory : {(void *)points, (void *)weights, (void *)velocities, (void *)sums})
        CHECK(cudaFree(memory));
    return seen.accuracy > 0.95f ? EXIT_SUCCESS : EXIT_FAILURE;
}
