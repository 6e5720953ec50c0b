#pragma once
#include <cuda_fp8.h>

static inline __host__ __device__ float mixture(__half2 pair, __nv_bfloat16 scale)
{
    return float(__nv_fp8_e4m3(__nv_bfloat16(pair.x + pair.y) * scale));
}
