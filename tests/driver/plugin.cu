// A library that holds a kernel, for a program to open and close.
__device__ int calls;
__global__ void count(int *result) { *result = ++calls; }

// Leaves a launch queued behind it.
extern "C" int run_plugin()
{
    int *result, value = -1;
    cudaMalloc(&result, sizeof value);
    count<<<1, 1>>>(result);
    cudaMemcpy(&value, result, sizeof value, cudaMemcpyDeviceToHost);
    count<<<64, 1>>>(result);
    return value;
}
