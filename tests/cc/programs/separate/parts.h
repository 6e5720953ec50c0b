#pragma once

int run_kernel(int value);
int count_calls();

#ifdef __CUDACC__
extern __managed__ int calls;
extern __constant__ int factor;
__device__ int scaled(int value);
template <class T> __device__ __noinline__ T twice(T value) { return 2 * value; }
#endif
