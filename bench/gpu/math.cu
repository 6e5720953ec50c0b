// Kernels that do nothing but call math functions. The figures are the whole GPU's time for a call.
// peer: nvcc
#include "harness.h"

#include <cmath>

constexpr int THREADS = 128, STEPS = 512;

// Arguments differ across a warp and cover the usual range, so both sides of a branch are paid for.
// clang-format off
#define FUNCTIONS(X)                                                                                                  \
    X(sin, sin(8 * x)) X(cos, cos(8 * x)) X(exp, exp(-x)) X(log, log(x)) X(pow, pow(x, x - 1)) X(erf, erf(x))         \
    X(tanh, tanh(x)) X(mixed, sin(8 * x) + cos(x) + exp(-x) + log(x) + pow(x, x - 1) + erf(x) + tanh(x))
// clang-format on

#define X(name, value)                                                            \
    struct Of_##name {                                                            \
        template <class T> __host__ __device__ static T at(T x) { return value; } \
    };
FUNCTIONS(X)
#undef X

template <class Function, class T> __host__ __device__ T sum_from(T x, int steps, T step)
{
    T sum = 0;
    for (int i = 0; i < steps; i++, x += step)
        sum += Function::at(x);
    return sum;
}

template <class Function, class T> __global__ void sum_all(T *out, int steps, T step)
{
    out[blockIdx.x * THREADS + threadIdx.x] = sum_from<Function>(T(1 + 4 * (threadIdx.x % 32)) / 64, steps, step);
}

template <class Function, class T> static void measure(const std::string &name, int blocks)
{
    Array<T> out(size_t(blocks) * THREADS);
    double seconds =
        seconds_of([&] { sum_all<Function, T><<<blocks, THREADS, 0, timed_stream()>>>(out, STEPS, T(1) / STEPS); });
    double error = fabs(out.on_host()[0] - sum_from<Function>(1.0 / 64, STEPS, 1.0 / STEPS)) / STEPS;
    report({name + (sizeof(T) == 4 ? ", float" : ", double"), "fs", seconds, 1e15 / (double(out.count) * STEPS), error,
            sizeof(T) == 4 ? 1e-5 : 1e-13, 1 / 1.15});
}

int main()
{
    int processors;
    CHECK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
#define X(name, value) \
    measure<Of_##name, float>(#name, 64 * processors), measure<Of_##name, double>(#name, 64 * processors);
    FUNCTIONS(X)
}
