/* Times the hot functions. Build it with each compiler and compare the lines: tests/math/compare-speed does. */
#include <cstdio>

enum { THREADS = 128 };

/* Arguments differ across a warp and cover the usual range, so both sides of a branch are paid for. */
#define FUNCTIONS(X)      \
    X(sin, sin(8 * x))    \
    X(cos, cos(8 * x))    \
    X(exp, exp(-x))       \
    X(log, log(x))        \
    X(pow, pow(x, x - 1)) \
    X(erf, erf(x)) X(tanh, tanh(x)) X(mixed, sin(8 * x) + cos(x) + exp(-x) + log(x) + pow(x, x - 1) + erf(x) + tanh(x))

#define KERNEL(name, value)                                                     \
    template <class T> __global__ void name##_kernel(T *out, int steps, T step) \
    {                                                                           \
        T x = T(0.01) + T(0.06) * (threadIdx.x % 32), sum = 0;                  \
        for (int i = 0; i < steps; i++, x += step)                              \
            sum += value;                                                       \
        out[blockIdx.x * THREADS + threadIdx.x] = sum;                          \
    }
FUNCTIONS(KERNEL)

template <class T> static void measure(const char *name, void (*kernel)(T *, int, T), int blocks)
{
    const int steps = 512;
    T *out;
    cudaMalloc(&out, blocks * THREADS * sizeof(T));
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    float best = 1e30f, ms;
    for (int run = 0; run < 6; run++) {
        cudaEventRecord(start);
        kernel<<<blocks, THREADS>>>(out, steps, T(1) / steps);
        cudaEventRecord(stop);
        cudaEventSynchronize(stop);
        cudaEventElapsedTime(&ms, start, stop);
        best = ms < best ? ms : best;
    }
    printf("%s%s %.4f\n", name, sizeof(T) == 4 ? "f" : "", best * 1e9 / ((double)blocks * THREADS * steps));
    cudaFree(out);
}

/* Prints picoseconds a call. */
int main()
{
    int processors;
    cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
#define MEASURE(name, value)                               \
    measure(#name, name##_kernel<float>, 64 * processors); \
    measure(#name, name##_kernel<double>, 64 * processors);
    FUNCTIONS(MEASURE)
    return cudaGetLastError() != cudaSuccess;
}
