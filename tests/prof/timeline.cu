// Some of each kind of work that a timeline shows. With a number, it launches one kernel that many times instead.
#include <cstdio>
#include <cstdlib>
#include <nvtx3/nvToolsExt.h>

template <typename T> __global__ void step(T *x) { x[threadIdx.x] += 1; } // </script><img src=x> &amp; <!--

__global__ void columns(const float *in, float *out)
{
    __shared__ float tile[32][32];
    tile[threadIdx.y][threadIdx.x] = in[32 * threadIdx.y + threadIdx.x];
    __syncthreads();
    out[32 * threadIdx.y + threadIdx.x] = 2 * tile[threadIdx.x][threadIdx.y];
}

static void replay(float *x, cudaStream_t stream)
{
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    step<<<1, 32, 0, stream>>>((int *)x);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&ready, graph);
    for (int i = 0; i < 3; i++)
        cudaGraphLaunch(ready, stream);
}

static void do_everything(float *x)
{
    static float host[1024];
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    nvtxRangePushA("outer </script><b>");
    nvtxRangeId_t crossing = nvtxRangeStartW(L"crossing \u00e9");
    cudaMemcpy(x, host, sizeof host, cudaMemcpyHostToDevice);
    nvtxRangePushA("inner");
    columns<<<1, dim3(32, 32)>>>(x, x + 1024);
    cudaMemsetAsync(x, 0, 256, stream);
    step<<<1, 32, 0, stream>>>(x);
    cudaLaunchHostFunc(stream, [](void *) {}, nullptr);
    nvtxRangePop();
    nvtxRangePop();
    replay(x, stream);
    cudaMemcpyAsync(host, x, 128, cudaMemcpyDefault, stream);
    cudaStreamSynchronize(stream);
    nvtxRangeEnd(crossing);
}

int main(int argc, char **argv)
{
    nvtxMarkA("before CUDA");
    float *x;
    cudaMalloc(&x, 2048 * sizeof *x);
    if (argc < 2)
        do_everything(x);
    for (int i = argc < 2 ? 0 : atoi(argv[1]); i > 0; i--) {
        char name[32];
        snprintf(name, sizeof name, "step %d", i);
        nvtxRangePushA(name);
        step<<<1, 32>>>(x);
        nvtxRangePop();
    }
    return cudaDeviceSynchronize() != cudaSuccess || cudaGetLastError() != cudaSuccess;
}
