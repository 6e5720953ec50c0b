// Prints results, for comparison with those recorded on NVIDIA's stack.
#pragma once
#include <cuda_runtime.h>
#include <stdio.h>
#include <string.h>

inline void result(const char *what, cudaError_t error)
{
    printf("%s: %s\n", what, cudaGetErrorName(error));
    cudaGetLastError();
}

inline void value(const char *what, long long number) { printf("%s: %lld\n", what, number); }

template <class T> void values(const char *what, const T *numbers, int count)
{
    printf("%s:", what);
    for (int i = 0; i < count; i++)
        printf(" %d", (int)numbers[i]);
    printf("\n");
}
