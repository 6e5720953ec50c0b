// Prints what the device reports, and whether it holds to that.
#include <cooperative_groups.h>
#include <cstdio>

__global__ void use_shared(int *last, int size)
{
    extern __shared__ char bytes[];
    bytes[size - 1] = 7;
    *last = ((volatile char *)bytes)[size - 1];
}

__global__ void meet() { cooperative_groups::this_grid().sync(); }

static const char *try_shared(int *last, size_t size)
{
    cudaFuncSetAttribute(use_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, size);
    use_shared<<<1, 1, size>>>(last, size);
    return cudaGetLastError() || cudaDeviceSynchronize() || *last != 7 ? "false" : "true";
}

static const char *try_grid(int blocks)
{
    return cudaLaunchCooperativeKernel(meet, blocks, 1024, nullptr) || cudaDeviceSynchronize() ? "false" : "true";
}

int main()
{
    cudaDeviceProp device;
    int *last, resident;
    if (cudaGetDeviceProperties(&device, 0) || cudaMallocManaged(&last, sizeof *last) ||
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, meet, 1024, 0))
        return 1;
    size_t most = device.sharedMemPerBlockOptin;
    resident *= device.multiProcessorCount;
    printf("[%d, %d, %zu, %d, ", 10 * device.major + device.minor, device.multiProcessorCount, most, resident);
    printf("%s, ", try_shared(last, most));
    printf("%s, ", try_shared(last, most + 1));
    printf("%s, ", try_grid(resident));
    printf("%s]\n", try_grid(resident + 1));
}
