// What programs written for old toolkits and old GPUs do, and the newer functions on such a target.
// flags: -arch=sm_52 -std=c++11
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>
#include <cuda_pipeline.h>
#include <device_functions.h>
#include <device_launch_parameters.h>
#include <sm_20_atomic_functions.h>
#include <surface_functions.h>
#include <texture_fetch_functions.h>

/* These stand in for functions that CUDA once lacked, and their results show that they were chosen. */
__device__ double atomicAdd(double *, double) { return -1; }
__device__ double __shfl_down(double, unsigned, int = 32) { return -2; }
template <class T> __device__ T __ldg(const T *) { return T{-3}; }

struct Wrapped {
    int value;
};
struct Totals {
    double real;
    Wrapped wrapped;
    __half halves[2];
    int passed;
};

__global__ void check(Totals *totals)
{
    dim3 shape(blockDim), blocks = gridDim;
    uint3 place(threadIdx);
    assert(shape.x == 64 && blocks.y == 1 && place.x == threadIdx.x);

    int lane = threadIdx.x % warpSize;
    assert(atomicAdd(&totals->real, 1.0) == -1 && __shfl_down(1.0, 1) == -2);
    assert(__ldg(&totals->wrapped).value == -3 && __ldg(&totals->wrapped.value) == 0);
    assert(__shfl(lane, 3) == 3 && __shfl_xor(lane + 0.5f, 1) == (lane ^ 1) + 0.5f);
    assert(__shfl_up(1ll << lane << 20, 1) == 1ll << max(lane - 1, 0) << 20);
    assert(__ballot(lane < 4) == 15 && __any(lane == 9) && !__all(lane));

    /* The product is a tie, so the tiny addend decides; rounding twice would lose it. */
    assert(__hfma(__nv_bfloat16(1.0625f), __nv_bfloat16(1.0625f), __nv_bfloat16(1e-30f)) == __nv_bfloat16(1.1328125f));
    atomicAdd(&totals->halves[lane % 2], __half(1));

    namespace cg = cooperative_groups;
    assert(cg::reduce(cg::tiled_partition<64>(cg::this_thread_block()), lane, cg::plus<int>()) == 31 * 32);

    __shared__ int copies[64];
    __shared__ __mbarrier_t barrier;
    if (threadIdx.x == 0)
        __mbarrier_init(&barrier, 64);
    copies[threadIdx.x] = 7;
    __syncthreads();
    __pipeline_memcpy_async(&copies[threadIdx.x], &totals->wrapped.value, sizeof(int));
    __pipeline_arrive_on(&barrier);
    for (auto token = __mbarrier_arrive(&barrier); !__mbarrier_test_wait(&barrier, token);) {
    }
    atomicAdd(&totals->passed, copies[63 - threadIdx.x] == 0);
}

int main()
{
    dim3 gridDim(1), blockDim(64);
    Totals totals = {}, *on_device;
    cudaMalloc(&on_device, sizeof totals);
    cudaMemcpy(on_device, &totals, sizeof totals, cudaMemcpyHostToDevice);
    check<<<gridDim, blockDim>>>(on_device);
    cudaMemcpy(&totals, on_device, sizeof totals, cudaMemcpyDeviceToHost);
    return !(totals.passed == 64 && totals.halves[0] == __half(32) && totals.halves[1] == __half(32));
}
