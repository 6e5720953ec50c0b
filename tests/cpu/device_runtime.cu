// The runtime API in kernels: errors as a GPU gives them, events, copies, queries, and long chains of launches.
// flags: -rdc=true
#include <cstdio>
#include <memory>

#define EXPECT(condition) ((condition) ? (void)0 : (void)(printf("line %d: %s\n", __LINE__, #condition), failures++))

__device__ int failures;

__global__ void __launch_bounds__(64) append(unsigned *number, int digit) { *number = *number * 10 + digit; }

__global__ void refusals(unsigned *memory)
{
    cudaEvent_t event;
    void *huge;
    append<<<1, 2000>>>(memory, 1);
    EXPECT(cudaPeekAtLastError() == cudaErrorInvalidConfiguration);
    EXPECT(cudaGetLastError() == cudaErrorInvalidConfiguration && cudaGetLastError() == cudaSuccess);
    append<<<0, 1>>>(memory, 1);
    EXPECT(cudaGetLastError() == cudaErrorInvalidConfiguration);
    append<<<1, 1, 1 << 20>>>(memory, 1);
    EXPECT(cudaGetLastError() == cudaErrorInvalidConfiguration);
    EXPECT(cudaEventCreateWithFlags(&event, 0) == cudaErrorInvalidValue);
    EXPECT(cudaEventCreateWithFlags(&event, cudaEventDisableTiming) == cudaSuccess);
    EXPECT(cudaEventRecord(event, cudaStreamTailLaunch) == cudaErrorInvalidValue);
    EXPECT(cudaEventRecord(event, cudaStreamFireAndForget) == cudaErrorInvalidValue);
    EXPECT(cudaStreamDestroy(0) == cudaErrorInvalidValue);
    EXPECT(cudaMemcpyAsync(memory, memory + 1, 4, cudaMemcpyHostToDevice, 0) == cudaErrorInvalidMemcpyDirection);
    EXPECT(cudaMalloc(&huge, 1 << 30) == cudaErrorMemoryAllocation);
    EXPECT(cudaGetErrorString(cudaErrorInvalidValue)[0] == 'i' && cudaGetErrorName(cudaSuccess)[4] == 'S');
}

__global__ void queries()
{
    int value = -1;
    size_t limit = 0;
    cudaFuncAttributes attributes;
    EXPECT(cudaGetDevice(&value) == cudaSuccess && value == 0);
    EXPECT(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0) == cudaSuccess && value == 32);
    EXPECT(cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize) == cudaSuccess && limit == 8 << 20);
    EXPECT(cudaFuncGetAttributes(&attributes, append) == cudaSuccess && attributes.maxThreadsPerBlock == 64);
    EXPECT(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, append, 64, 0) == cudaSuccess && value > 0);
}

__global__ void check_order(unsigned *memory, unsigned *scratch)
{
    EXPECT(memory[0] == 12345 && memory[1] == 123 && memory[2] == 0x07070707 && memory[3] == 0 &&
           memory[4] == 0x07070707);
    EXPECT(cudaFree(scratch) == cudaSuccess);
}

__global__ void append_later(unsigned *number, int digit) { append<<<1, 1, 0, cudaStreamTailLaunch>>>(number, digit); }

__global__ void ordered(unsigned *memory)
{
    cudaStream_t first, second;
    cudaEvent_t event;
    unsigned *scratch;
    cudaMalloc(&scratch, sizeof *scratch);
    cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
    cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    append_later<<<1, 1, 0, cudaStreamTailLaunch>>>(memory, 5);
    check_order<<<1, 1, 0, cudaStreamTailLaunch>>>(memory, scratch);
    append<<<1, 1, 0, first>>>(memory, 1);
    append_later<<<1, 1, 0, first>>>(memory, 2);
    cudaEventRecord(event, first);
    cudaStreamWaitEvent(second, event, 0);
    append<<<1, 1, 0, second>>>(memory, 3);
    cudaMemcpyAsync(scratch, memory, 4, cudaMemcpyDeviceToDevice, second);
    append<<<1, 1, 0, second>>>(memory, 4);
    cudaMemcpyAsync(memory + 1, scratch, 4, cudaMemcpyDeviceToDevice, second);
    cudaMemset2DAsync(memory + 2, 8, 7, 4, 2, second);
    cudaEventDestroy(event);
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
    EXPECT(cudaGetLastError() == cudaSuccess);
}

__global__ void chain(unsigned *count, unsigned length)
{
    if (++*count < length)
        chain<<<1, 1, 0, cudaStreamTailLaunch>>>(count, length);
}

__global__ void count_one(unsigned *count) { atomicAdd(count, 1); }
__global__ void fan_out(unsigned *count) { count_one<<<2, 3>>>(count); }

int main()
{
    unsigned *memory, counts[2];
    cudaMalloc(&memory, 32);
    std::unique_ptr<void, decltype(&cudaFree)> owner(memory, cudaFree);
    cudaMemset(memory, 0, 32);
    refusals<<<1, 1>>>(memory);
    queries<<<1, 1>>>();
    ordered<<<1, 1>>>(memory);
    chain<<<1, 1>>>(memory + 6, 50000);
    fan_out<<<20, 100>>>(memory + 7);
    int failed = -1;
    cudaMemcpy(counts, memory + 6, sizeof counts, cudaMemcpyDeviceToHost);
    cudaMemcpyFromSymbol(&failed, failures, sizeof failed);
    printf("%u %u %s\n", counts[0], counts[1], cudaGetErrorName(cudaGetLastError()));
    return failed || counts[0] != 50000 || counts[1] != 12000;
}
