/* Stands in for NVIDIA's libcuda.so.1, with as many devices as MOCK_DEVICES says. */
#include "base/base.h"

#include <cuda.h>

HEDDLE_API CUresult cuDeviceGetCount(int *count)
{
    *count = atoi(getenv("MOCK_DEVICES"));
    return *count ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

HEDDLE_API CUresult cuInit(unsigned flags) { return cuDeviceGetCount(&(int){0}); }

HEDDLE_API CUresult cuDriverGetVersion(int *version)
{
    *version = 12080;
    return CUDA_SUCCESS;
}
