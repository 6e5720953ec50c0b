// Several CPU devices in one process: their memory, peer access, copies and events.
#include "expect.h"

__global__ void add(int *x, int amount) { x[blockIdx.x * blockDim.x + threadIdx.x] += amount; }
__global__ void await(volatile int *flag)
{
    while (!*flag) {
    }
}
__device__ int variable;

constexpr int N = 256;
static auto counting(int from)
{
    return [=](size_t i) { return from + int(i); };
}

static void peer_access()
{
    int can = 0;
    OK(cudaDeviceCanAccessPeer(&can, 0, 2));
    EXPECT(can);
    OK(cudaDeviceCanAccessPeer(&can, 1, 1));
    EXPECT(!can);
    EXPECT(cudaDeviceCanAccessPeer(&can, 0, 3) == cudaErrorInvalidDevice);

    OK(cudaSetDevice(2));
    Buffer<int> far(N, counting(0));
    cudaPointerAttributes attributes;
    OK(cudaSetDevice(0));
    OK(cudaPointerGetAttributes(&attributes, far));
    EXPECT(attributes.device == 2 && attributes.type == cudaMemoryTypeDevice);
    EXPECT(cudaDeviceDisablePeerAccess(2) == cudaErrorPeerAccessNotEnabled);
    OK(cudaDeviceEnablePeerAccess(2, 0));
    EXPECT(cudaDeviceEnablePeerAccess(2, 0) == cudaErrorPeerAccessAlreadyEnabled);
    EXPECT(cudaDeviceEnablePeerAccess(0, 0) == cudaErrorPeerAccessUnsupported);
    add<<<1, N>>>(far, 5);
    OK(cudaDeviceSynchronize());
    EXPECT(holds(far, counting(5)));
    OK(cudaDeviceDisablePeerAccess(2));
    cudaGetLastError();
}

// Device 1 copies what device 0 computes, which is held up until all is queued.
static void events_and_copies()
{
    int *flag;
    cudaStream_t streams[2];
    cudaEvent_t computed;
    OK(cudaMallocHost(&flag, sizeof *flag));
    *flag = 0;
    OK(cudaSetDevice(1));
    Buffer<int> target(N);
    OK(cudaStreamCreate(&streams[1]));
    OK(cudaSetDevice(0));
    Buffer<int> source(N, counting(0));
    OK(cudaStreamCreate(&streams[0]));
    OK(cudaEventCreate(&computed));

    await<<<1, 1, 0, streams[0]>>>(flag);
    add<<<1, N, 0, streams[0]>>>(source, 7);
    OK(cudaEventRecord(computed, streams[0]));
    OK(cudaSetDevice(1));
    OK(cudaDeviceSynchronize());
    EXPECT(cudaEventRecord(computed, streams[1]) == cudaErrorInvalidResourceHandle);
    OK(cudaStreamWaitEvent(streams[1], computed));
    OK(cudaMemcpyPeerAsync(target, 1, source, 0, N * sizeof(int), streams[1]));
    EXPECT(cudaStreamQuery(streams[1]) == cudaErrorNotReady);
    *(volatile int *)flag = 1;
    OK(cudaStreamSynchronize(streams[1]));
    EXPECT(holds(target, counting(7)));

    add<<<1, N>>>(target, 1);
    OK(cudaMemcpyPeer(source, 0, target, 1, N * sizeof(int)));
    EXPECT(holds(source, counting(8)));
    cudaGetLastError();
}

static void separate_state()
{
    for (int device = 0; device < 3; device++) {
        OK(cudaSetDevice(device));
        OK(cudaMemcpyToSymbol(variable, &device, sizeof device));
    }
    OK(cudaDeviceReset());
    for (int device = 0, value; device < 3; device++) {
        OK(cudaSetDevice(device));
        OK(cudaMemcpyFromSymbol(&value, variable, sizeof value));
        EXPECT(value == (device == 2 ? 0 : device));
    }
}

int main()
{
    setenv("HEDDLE_DEVICE", "cpu", 1);
    setenv("HEDDLE_CPU_DEVICES", "3", 1);
    int count;
    OK(cudaGetDeviceCount(&count));
    EXPECT(count == 3);
    peer_access();
    events_and_copies();
    separate_state();
}
