// With per-thread default streams, stream 0 is the thread's own in launches, copies, fills and captures.
// flags: --default-stream per-thread
#include "report.h"

#include <atomic>
#include <thread>

__device__ int cell;
__global__ void twice() { cell *= 2; }

static void work()
{
    int *address, found = 0, start = 21;
    cudaGetSymbolAddress((void **)&address, cell);
    cudaMemset(address, 0, sizeof found);
    cudaMemcpyToSymbol(cell, &start, sizeof start);
    twice<<<1, 1>>>();
    cudaMemcpy2D(&found, 4, address, 4, 4, 1, cudaMemcpyDeviceToHost);
    value("result", found);
}

int main()
{
    work();

    // On the legacy stream, the other thread would wait for ever.
    static std::atomic<bool> go;
    cudaLaunchHostFunc(
        0,
        [](void *) {
            while (!go)
                std::this_thread::yield();
        },
        nullptr);
    std::thread(work).join();
    result("this thread's stream", cudaStreamQuery(cudaStreamPerThread));
    go = true;
    result("after it is let go", cudaStreamSynchronize(0));

    cudaGraph_t graph;
    size_t count = 0;
    cudaLaunchConfig_t config = {};
    result("capture stream 0", cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
    twice<<<1, 1>>>();
    config.gridDim = config.blockDim = 1;
    cudaLaunchKernelEx(&config, twice);
    result("end", cudaStreamEndCapture(0, &graph));
    cudaGraphGetNodes(graph, nullptr, &count);
    value("nodes", count);
}
