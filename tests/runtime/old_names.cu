// Code for CUDA 10 to 12 that CUDA 13 refuses. It fails by its exit status.
#include <assert.h>

__global__ void increment(int *cell) { ++*cell; }

#define CHECK(call) assert((call) == cudaSuccess)

int main()
{
    cudaDeviceProp properties;
    int rate, *cell;
    CHECK(cudaGetDeviceProperties(&properties, 0));
    CHECK(cudaDeviceGetAttribute(&rate, cudaDevAttrClockRate, 0));
    assert(properties.clockRate == rate && properties.memoryClockRate > 0 && properties.deviceOverlap);

    CHECK(cudaMallocManaged(&cell, sizeof *cell));
    *cell = 0;
    CHECK(cudaMemAdvise(cell, sizeof *cell, cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId));
    CHECK(cudaMemPrefetchAsync(cell, sizeof *cell, 0));
    CHECK(cudaMemPrefetchAsync(cell, sizeof *cell, cudaCpuDeviceId, NULL));

    cudaStream_t stream;
    cudaStreamCaptureStatus status;
    cudaGraph_t graph;
    const cudaGraphNode_t *last;
    size_t count;
    CHECK(cudaStreamCreate(&stream));
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    increment<<<1, 1, 0, stream>>>(cell);
    CHECK(cudaStreamGetCaptureInfo(stream, &status, NULL, &graph, &last, &count));
    assert(count == 1);
    cudaGraphNode_t first = *last, from, to, failed;
    CHECK(cudaStreamUpdateCaptureDependencies(stream, &first, 1, cudaStreamSetCaptureDependencies));
    increment<<<1, 1, 0, stream>>>(cell);
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphGetEdges(graph, &from, &to, &count));
    assert(count == 1 && from == first);
    CHECK(cudaGraphRemoveDependencies(graph, &from, &to, 1));
    CHECK(cudaGraphAddDependencies(graph, &to, &from, 1));

    cudaGraphExec_t exec;
    cudaGraphExecUpdateResult update;
    CHECK(cudaGraphInstantiate(&exec, graph, NULL, NULL, 0));
    CHECK(cudaGraphExecUpdate(exec, graph, &failed, &update));
    assert(update == cudaGraphExecUpdateSuccess);
    CHECK(cudaGraphLaunch(exec, stream));
    CHECK(cudaThreadSynchronize());
    assert(*cell == 2);
    CHECK(cudaThreadExit());
}
