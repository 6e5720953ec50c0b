// cuda_occupancy.h over a sweep of kernels, as one hash for each kind of device.
#include <cuda_occupancy.h>
#include <initializer_list>
#include <stdio.h>

static void sweep(int major, int minor, int threads, int shared_kb)
{
    cudaOccDeviceProp device;
    device.computeMajor = major, device.computeMinor = minor, device.numSms = 10, device.warpSize = 32;
    device.maxThreadsPerBlock = 1024, device.maxThreadsPerMultiprocessor = threads;
    device.regsPerBlock = device.regsPerMultiprocessor = 65536;
    device.sharedMemPerBlock = 48 << 10, device.sharedMemPerMultiprocessor = shared_kb << 10;
    device.reservedSharedMemPerBlock = major > 7 ? 1024 : 0;
    device.sharedMemPerBlockOptin = device.sharedMemPerMultiprocessor - device.reservedSharedMemPerBlock;

    unsigned blocks = 0, reasons = 0, best = 0;
    for (int registers : {0, 16, 33, 64, 90, 255})
        for (int shared : {0, 100, 5000, 20000, 49152, 60000, 120000})
            for (int carveout : {-1, 0, 30, 100}) {
                cudaOccFuncAttributes kernel;
                kernel.maxThreadsPerBlock = 1000, kernel.numRegs = registers,
                kernel.numBlockBarriers = 1 + registers % 5;
                kernel.shmemLimitConfig = registers % 3 ? FUNC_SHMEM_LIMIT_OPTIN : FUNC_SHMEM_LIMIT_DEFAULT;
                kernel.maxDynamicSharedSizeBytes = 64000;
                cudaOccDeviceState state;
                state.carveoutConfig = carveout;
                for (int size : {1, 64, 96, 250, 1024}) {
                    cudaOccResult result;
                    cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, size, shared);
                    blocks = blocks * 31 + result.activeBlocksPerMultiprocessor;
                    reasons = reasons * 31 + result.limitingFactors;
                }
                int grid, block;
                cudaOccMaxPotentialOccupancyBlockSize(&grid, &block, &device, &kernel, &state, shared);
                best = (best * 31 + grid) * 31 + block;
            }
    printf("%d.%d: blocks %08x, reasons %08x, best sizes %08x\n", major, minor, blocks, reasons, best);
}

int main()
{
    sweep(7, 0, 2048, 96);
    sweep(7, 5, 1024, 64);
    sweep(8, 0, 2048, 164);
    sweep(8, 6, 1536, 100);
    sweep(8, 9, 1536, 100);
    sweep(9, 0, 2048, 228);
    sweep(10, 0, 2048, 228);
    sweep(12, 0, 1536, 100);
}
