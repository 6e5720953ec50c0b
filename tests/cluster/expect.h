// Assertions for CUDA programs that run as several threads or processes.
#pragma once
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <vector>

#define EXPECT(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
#define OK(call) EXPECT((call) == 0)

[[noreturn]] inline void fail(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
    exit(EXIT_FAILURE);
}

template <class T> std::vector<T> download(const T *data, size_t count)
{
    std::vector<T> values(count);
    OK(cudaMemcpy(values.data(), data, count * sizeof(T), cudaMemcpyDefault));
    return values;
}

// Device memory on the current device, whose element i starts as value(i).
template <class T> struct Buffer {
    T *data = nullptr;
    size_t count;

    template <class Value> Buffer(size_t count, Value value) : count(count)
    {
        std::vector<T> values(count);
        for (size_t i = 0; i < count; i++)
            values[i] = T(value(i));
        OK(cudaMalloc(&data, count * sizeof(T)));
        OK(cudaMemcpy(data, values.data(), count * sizeof(T), cudaMemcpyDefault));
        OK(cudaStreamSynchronize(0));
    }
    explicit Buffer(size_t count) : Buffer(count, [](size_t) { return 0; }) {}
    Buffer(const Buffer &) = delete;
    ~Buffer() { cudaFree(data); }
    operator T *() const { return data; }
};

template <class T, class Value> bool holds(const T *data, size_t count, Value value)
{
    std::vector<T> values = download(data, count);
    for (size_t i = 0; i < count; i++)
        if (double(values[i]) != double(T(value(i))))
            return fprintf(stderr, "element %zu is %g, not %g\n", i, double(values[i]), double(T(value(i)))), false;
    return true;
}

template <class T, class Value> bool holds(const Buffer<T> &buffer, Value value)
{
    return holds(buffer.data, buffer.count, value);
}
