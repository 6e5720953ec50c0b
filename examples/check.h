// Stops the program if a CUDA call fails.
#pragma once
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

#define CHECK(call) check(call, __FILE__, __LINE__)

inline void check(cudaError_t result, const char *file, int line)
{
    if (result == cudaSuccess)
        return;
    fprintf(stderr, "%s:%d: %s\n", file, line, cudaGetErrorString(result));
    exit(EXIT_FAILURE);
}
