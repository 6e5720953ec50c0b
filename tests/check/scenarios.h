// One program holds many scenarios, so that it is compiled once. scenarios.py runs each under `heddle check`.
//
// A line that ends in "// NAME: KIND" is where the scenario of that name must have a finding of that kind. It may have
// no other. A scenario with no such line must have none, and must pass its own checks.
#pragma once
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>
#include <vector>

static std::map<std::string, void (*)()> scenarios;

#define SCENARIO(name)                                        \
    static void run_##name();                                 \
    static bool has_##name = (scenarios[#name] = run_##name); \
    static void run_##name()

#define EXPECT(condition) ((condition) ? (void)0 : (printf("line %d: not %s\n", __LINE__, #condition), exit(1)))

// Device memory for the length of a scope, with no value until it is given one.
template <class T> struct Array {
    T *data;
    size_t count;
    explicit Array(size_t count) : count(count) { cudaMalloc(&data, count * sizeof(T)); }
    Array(size_t count, T value) : Array(count)
    {
        cudaMemcpy(data, std::vector<T>(count, value).data(), count * sizeof(T), cudaMemcpyHostToDevice);
    }
    Array(const Array &) = delete;
    ~Array() { cudaFree(data); }
    operator T *() const { return data; }
    std::vector<T> get() const
    {
        std::vector<T> host(count);
        cudaMemcpy(host.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost);
        return host;
    }
};

struct Stream {
    cudaStream_t handle;
    explicit Stream(unsigned flags = cudaStreamNonBlocking) { cudaStreamCreateWithFlags(&handle, flags); }
    ~Stream() { cudaStreamSynchronize(handle), cudaStreamDestroy(handle); }
    operator cudaStream_t() const { return handle; }
};

int main(int argc, char **argv)
{
    if (argc > 1)
        scenarios.at(argv[1])();
    else
        for (auto &scenario : scenarios)
            puts(scenario.first.c_str());
}
