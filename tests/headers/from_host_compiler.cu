// A file of plain C++ and a kernel compute the same with the narrow types.
// flags: from_host_compiler.cpp
#include "from_host_compiler.h"

float on_host(__half2 pair, __nv_bfloat16 scale);
__global__ void on_device(float *result, __half2 pair, __nv_bfloat16 scale) { *result = mixture(pair, scale); }

int main()
{
    __half2 pair = __floats2half2_rn(1.25f, 0.3f);
    float *result, copy = 0;
    cudaMalloc(&result, sizeof *result);
    on_device<<<1, 1>>>(result, pair, 3);
    cudaMemcpy(&copy, result, sizeof copy, cudaMemcpyDeviceToHost);
    return !(copy == 4.5f && on_host(pair, 3) == 4.5f);
}
