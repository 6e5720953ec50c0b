// Our headers among all the standard ones, with macros of the kind that programs define.
// flags: -std=c++20
#include <bits/stdc++.h>
using namespace std;
#define N 4
#define T float
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuComplex.h>
#include <cuda_awbarrier.h>
#include <cuda_fp4.h>

#include <complex.h>
#include <unistd.h>

__global__ void use(T *result)
{
    array<T, N> values = {1, 2, 3, 4};
    T *copy = new T[N], *zero = (T *)std::malloc(sizeof(T));
    std::memcpy(copy, values.data(), sizeof values);
    std::memset(zero, 0, sizeof(T));
    *result = std::min(copy[2], copy[3]) + *zero + (complex<T>(0, 2) * complex<T>(0, 1)).real();
    std::free(zero);
    delete[] copy;
}

int main()
{
    T *result, copy = 0;
    cudaMalloc(&result, sizeof *result);
    use<<<1, 1>>>(result);
    cudaMemcpy(&copy, result, sizeof copy, cudaMemcpyDeviceToHost);
    return copy != 1;
}
