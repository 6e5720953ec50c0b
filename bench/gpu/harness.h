// What the programs of the script `libraries` share: random data on the GPU, timing, and the rows that it reads.
#pragma once
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <string>
#include <thread>
#include <vector>

#define CHECK(call) check((int)(call), #call)

inline void check(int status, const char *call)
{
    if (status != 0) {
        fprintf(stderr, "status %d from %s\n", status, call);
        exit(1);
    }
}

// Well mixed bits.
__host__ __device__ inline unsigned long long hashed(unsigned long long x)
{
    x = (x + 1) * 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

template <class T> __global__ void fill_normally(T *x, size_t count, size_t seed, float deviation)
{
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        unsigned long long bits = hashed(seed << 40 | i);
        float radius = sqrtf(-2 * logf(((bits >> 40) + 1) * 0x1p-24F));
        x[i] = T(deviation * radius * cospif((bits & 0xffffff) * 0x1p-23F));
    }
}

// Device memory that starts with normally distributed values.
template <class T> struct Array {
    T *data;
    size_t count;

    explicit Array(size_t count, float deviation = 1) : count(count)
    {
        static size_t seed;
        CHECK(cudaMalloc(&data, count * sizeof(T)));
        fill_normally<<<1024, 256>>>(data, count, seed++, deviation);
        CHECK(cudaDeviceSynchronize());
    }
    Array(const Array &) = delete;
    ~Array() { cudaFree(data); }
    operator T *() const { return data; }

    std::vector<T> on_host() const
    {
        std::vector<T> copy(count);
        CHECK(cudaMemcpy(copy.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost));
        return copy;
    }
};

// The stream on which timed work must be queued.
inline cudaStream_t timed_stream()
{
    static cudaStream_t stream;
    if (!stream)
        CHECK(cudaStreamCreate(&stream));
    return stream;
}

template <class Queue> double seconds_once(Queue queue)
{
    cudaEvent_t start, end;
    float milliseconds;
    CHECK(cudaEventCreate(&start) || cudaEventCreate(&end) || cudaEventRecord(start, timed_stream()));
    queue();
    CHECK(cudaEventRecord(end, timed_stream()) || cudaEventSynchronize(end));
    CHECK(cudaEventElapsedTime(&milliseconds, start, end) || cudaEventDestroy(start) || cudaEventDestroy(end));
    return milliseconds * 1e-3;
}

// The time of one call without the cost of launching it: the median of 15 runs of a graph of 1 to 50 calls.
template <class Call> double seconds_of(Call call)
{
    call();
    int calls = (int)std::clamp(1e-3 / seconds_once(call), 1.0, 50.0);
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    CHECK(cudaStreamBeginCapture(timed_stream(), cudaStreamCaptureModeGlobal));
    for (int i = 0; i < calls; i++)
        call();
    CHECK(cudaStreamEndCapture(timed_stream(), &graph) || cudaGraphInstantiate(&ready, graph, 0));
    std::this_thread::sleep_for(std::chrono::milliseconds(100)); // The clock recovers from the last row's load.
    std::vector<double> times(15);
    for (double &time : times)
        time = seconds_once([&] { CHECK(cudaGraphLaunch(ready, timed_stream())); }) / calls;
    CHECK(cudaGraphExecDestroy(ready) || cudaGraphDestroy(graph));
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

struct Row {
    std::string name;
    const char *unit; // The figure is amount / seconds if this ends in "/s", and else amount * seconds.
    double seconds, amount;
    double error, tolerance; // Relative to a reference in double precision.
    double goal;             // For Heddle's speed over NVIDIA's; or 0.
    const char *group = "";  // If set, the goal is for the group's mean.
};

inline void report(const Row &r)
{
    printf("%s\t%s\t%s\t%g\t%g\t%g\t%g\t%g\n", r.name.c_str(), r.group, r.unit, r.seconds, r.amount, r.error,
           r.tolerance, r.goal);
    fflush(stdout);
}
