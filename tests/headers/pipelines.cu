// <cuda/pipeline> and <cuda/annotated_ptr>: each kernel passes the input through shared memory in stages.
#include <cooperative_groups.h>
#include <cstdio>
#include <cuda/annotated_ptr>
#include <cuda/pipeline>

namespace cg = cooperative_groups;
constexpr int THREADS = 64, STAGES = 3, BATCHES = 10, COUNT = THREADS * BATCHES;
using Input = cuda::annotated_ptr<const int, cuda::access_property::streaming>;
using State = cuda::pipeline_shared_state<cuda::thread_scope_block, STAGES>;

static_assert(sizeof(Input) == sizeof(int *));
static_assert(sizeof(cuda::annotated_ptr<int, cuda::access_property>) == 2 * sizeof(int *));
static_assert(sizeof(cuda::access_property(cuda::access_property::persisting(), 0.5F)) == 8);

__global__ void own_stages(Input in, int *out)
{
    __shared__ int tiles[STAGES][THREADS];
    auto pipe = cuda::make_pipeline();
    for (int used = 0, fetched = 0, t = threadIdx.x; used < BATCHES; used++) {
        for (; fetched < min(used + STAGES, BATCHES); fetched++) {
            pipe.producer_acquire();
            cuda::memcpy_async(&tiles[fetched % STAGES][t], &in[fetched * THREADS + t], sizeof(int), pipe);
            pipe.producer_commit();
        }
        used % 2 ? pipe.consumer_wait() : cuda::pipeline_consumer_wait_prior<0>(pipe);
        out[used * THREADS + t] = tiles[used % STAGES][t];
        pipe.consumer_release();
    }
}

__global__ void unified(Input in, int *out)
{
    alignas(16) __shared__ int tiles[STAGES][THREADS];
    __shared__ State state;
    auto block = cg::this_thread_block();
    auto pipe = cuda::make_pipeline(block, &state);
    for (int used = 0, fetched = 0, t = THREADS - 1 - threadIdx.x; used < BATCHES; used++) {
        for (; fetched < min(used + STAGES, BATCHES); fetched++) {
            pipe.producer_acquire();
            cuda::memcpy_async(block, tiles[fetched % STAGES], Input(&in[fetched * THREADS]),
                               cuda::aligned_size_t<16>(sizeof *tiles), pipe);
            pipe.producer_commit();
        }
        pipe.consumer_wait();
        out[used * THREADS + t] = tiles[used % STAGES][t];
        pipe.consumer_release();
    }
    out[COUNT + threadIdx.x] = pipe.quit();
}

// One producer serves all the others, and quits while they still consume.
__global__ void partitioned(Input in, int *out)
{
    __shared__ int tiles[STAGES][THREADS];
    __shared__ State state;
    auto pipe = cuda::make_pipeline(cg::this_thread_block(), &state, 1);
    for (int batch = 0, t = threadIdx.x - 1; batch < BATCHES; batch++) {
        if (threadIdx.x == 0) {
            pipe.producer_acquire();
            cuda::memcpy_async((void *)tiles[batch % STAGES], &in[batch * THREADS], sizeof *tiles, pipe);
            pipe.producer_commit();
        } else {
            while (!pipe.consumer_wait_for(cuda::std::chrono::microseconds(10)))
                ;
            out[batch * THREADS + t] = tiles[batch % STAGES][t];
            pipe.consumer_release();
        }
    }
}

static int *in, *out;

static bool passes(void (*kernel)(Input, int *), int threads, int last_to_quit)
{
    cudaMemset(out, 0, (COUNT + THREADS) * sizeof *out);
    kernel<<<1, threads>>>(Input(in), out);
    bool right = cudaDeviceSynchronize() == cudaSuccess && !memcmp(in, out, COUNT * sizeof *in);
    for (int t = 0; t < THREADS; t++)
        last_to_quit -= out[COUNT + t];
    return right && !last_to_quit;
}

int main()
{
    cudaMallocManaged(&in, COUNT * sizeof *in);
    cudaMallocManaged(&out, (COUNT + THREADS) * sizeof *out);
    for (int i = 0; i < COUNT; i++)
        in[i] = 7 * i + 1;
    int failed =
        !passes(own_stages, THREADS, 0) | !passes(unified, THREADS, 1) << 1 | !passes(partitioned, THREADS + 1, 0) << 2;
    if (failed)
        printf("failed: %#x\n", failed);
    return failed != 0;
}
