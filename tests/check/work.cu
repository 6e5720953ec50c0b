// flags: -rdc=true -lcudadevrt -lcublas
// Races between kernels, copies, library calls and the host.
#include "scenarios.h"

#include <cublas_v2.h>

__global__ void fill(float *p, float value)
{
    p[threadIdx.x] = value; // copy_overtakes_kernel legacy_and_non_blocking event_recorded_too_soon: race
}
__global__ void add(const float *from, float *to)
{
    to[threadIdx.x] += from[threadIdx.x]; // kernel_overtakes_copy graph_without_edge library_in_other_stream: race
}

template <class T> struct Pinned {
    T *data;
    explicit Pinned(size_t count) { cudaMallocHost(&data, count * sizeof(T)), memset(data, 0, count * sizeof(T)); }
    ~Pinned() { cudaFreeHost(data); }
    operator T *() const { return data; }
};

// ---- Streams ----

SCENARIO(copy_overtakes_kernel)
{
    Array<float> a(32);
    Pinned<float> host(32);
    Stream first, second;
    fill<<<1, 32, 0, first>>>(a, 1);
    cudaMemcpyAsync(host, a, 128, cudaMemcpyDeviceToHost, second);
}
SCENARIO(kernel_overtakes_copy)
{
    Array<float> a(32), b(32, 0);
    float host[32] = {};
    Stream first, second;
    cudaMemcpyAsync(a, host, 128, cudaMemcpyHostToDevice, first);
    add<<<1, 32, 0, second>>>(a, b);
}
SCENARIO(two_copies)
{
    Array<float> a(32), b(32, 0);
    Stream first, second;
    cudaMemsetAsync(a, 0, 128, first);
    cudaMemcpyAsync(b, a + 31, 4, cudaMemcpyDeviceToDevice, second); // two_copies: race
}
SCENARIO(pipeline_of_chunks)
{
    Array<float> a(128), b(128, 1);
    Pinned<float> host(128);
    Stream streams[4];
    for (int i = 0; i < 4; i++) {
        cudaMemcpyAsync(a + 32 * i, host + 32 * i, 128, cudaMemcpyHostToDevice, streams[i]);
        add<<<1, 32, 0, streams[i]>>>(b, a + 32 * i);
        cudaMemcpyAsync(host + 32 * i, a + 32 * i, 128, cudaMemcpyDeviceToHost, streams[i]);
    }
    cudaDeviceSynchronize();
    EXPECT(host[127] == 1);
}
SCENARIO(interleaved_rows)
{
    Array<float> a(128);
    Stream first, second;
    cudaMemset2DAsync(a, 256, 0, 128, 2, first);
    cudaMemset2DAsync(a + 32, 256, 0, 128, 2, second);
    fill<<<1, 32, 0, second>>>(a + 32, 1);
}

static void fill_twice(unsigned flags)
{
    Array<float> a(32);
    Stream stream(flags);
    fill<<<1, 32>>>(a, 1);
    fill<<<1, 32, 0, stream>>>(a, 2);
}
SCENARIO(legacy_and_blocking) { fill_twice(cudaStreamDefault); }
SCENARIO(legacy_and_non_blocking) { fill_twice(cudaStreamNonBlocking); }

SCENARIO(event_recorded_too_soon)
{
    Array<float> a(32), b(32, 0);
    Stream first, second;
    cudaEvent_t event;
    cudaEventCreate(&event);
    cudaEventRecord(event, first);
    fill<<<1, 32, 0, first>>>(a, 1);
    cudaStreamWaitEvent(second, event);
    add<<<1, 32, 0, second>>>(a, b);
}

// ---- Graphs ----

static void fork_and_join(bool joins_first)
{
    Array<float> a(32, 0), b(32, 0);
    Stream main, side;
    cudaEvent_t fork, join;
    cudaEventCreate(&fork), cudaEventCreate(&join);
    cudaStreamBeginCapture(main, cudaStreamCaptureModeGlobal);
    cudaEventRecord(fork, main), cudaStreamWaitEvent(side, fork);
    fill<<<1, 32, 0, side>>>(a, 1);
    cudaEventRecord(join, side);
    if (joins_first)
        cudaStreamWaitEvent(main, join);
    add<<<1, 32, 0, main>>>(a, b);
    cudaStreamWaitEvent(main, join);
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamEndCapture(main, &graph);
    EXPECT(cudaGraphInstantiate(&executable, graph) == cudaSuccess);
    for (int i = 0; i < 100; i++)
        cudaGraphLaunch(executable, main);
}
SCENARIO(graph_with_edge) { fork_and_join(true); }
SCENARIO(graph_without_edge) { fork_and_join(false); }

// ---- Libraries ----

static void scale_then_add(bool in_one_stream, int count, bool is_written = true)
{
    Array<float> a(32), b(32, 0);
    if (is_written)
        cudaMemcpy(a, std::vector<float>(32).data(), 128, cudaMemcpyHostToDevice);
    Stream first, second;
    cublasHandle_t handle;
    cublasCreate(&handle);
    cublasSetStream(handle, first);
    float two = 2;
    cublasSscal(handle, count, &two, a, 1); // library_overrun: out-of-bounds; library_input_unset: uninitialized
    if (count == 32)
        add<<<1, 32, 0, in_one_stream ? first : second>>>(a, b);
    cublasDestroy(handle);
}
SCENARIO(library_in_same_stream) { scale_then_add(true, 32); }
SCENARIO(library_in_other_stream) { scale_then_add(false, 32); }
SCENARIO(library_overrun) { scale_then_add(true, 33); }
SCENARIO(library_input_unset) { scale_then_add(true, 32, false); }

// ---- The host ----

static void read_managed(bool waits)
{
    float *p;
    cudaMallocManaged(&p, 128);
    fill<<<1, 32>>>(p, 1);
    if (waits)
        cudaDeviceSynchronize();
    printf("%g\n", p[3]); // managed_read_too_soon: race
    cudaFree(p);
}
SCENARIO(managed_read_too_soon) { read_managed(false); }
SCENARIO(managed_read_in_time) { read_managed(true); }

SCENARIO(pinned_reused_too_soon)
{
    Array<float> a(32);
    Pinned<float> host(32);
    Stream stream;
    cudaMemcpyAsync(a, host, 128, cudaMemcpyHostToDevice, stream);
    host.data[0] = 1; // pinned_reused_too_soon: race
}

__global__ void answer(volatile int *mail, const float *data, float *result)
{
    while (mail[0] == 0) {
    }
    __threadfence_system();
    *result = *data;
    __threadfence_system();
    mail[1] = 1;
}
SCENARIO(flags_between_host_and_kernel)
{
    Array<float> data(32);
    Pinned<int> mail(2);
    Pinned<float> result(1);
    Stream first, second;
    fill<<<1, 32, 0, second>>>(data, 6);
    cudaStreamSynchronize(second);
    answer<<<1, 1, 0, first>>>(mail, data, result);
    fill<<<1, 32, 0, second>>>(data, 7);
    cudaStreamSynchronize(second);
    ((volatile int *)mail.data)[0] = 1;
    while (((volatile int *)mail.data)[1] == 0) {
    }
    EXPECT(result[0] == 7);
}

// ---- Child grids ----

__global__ void parent(float *from, float *to, bool syncs, bool in_tail)
{
    from[threadIdx.x] = 1; // child_without_barrier: race
    if (syncs)
        __syncthreads();
    if (threadIdx.x == 0)
        for (int i = 0; i < 2; i++)
            add<<<1, 64, 0, in_tail ? cudaStreamTailLaunch : nullptr>>>(from, to);
}
static float launch_children(bool syncs, bool in_tail)
{
    Array<float> from(64), to(64, 0);
    parent<<<1, 64>>>(from, to, syncs, in_tail);
    return to.get()[63];
}
SCENARIO(child_after_barrier) { EXPECT(launch_children(true, false) == 2); }
SCENARIO(child_in_tail) { EXPECT(launch_children(false, true) == 2); }
SCENARIO(child_without_barrier) { launch_children(false, false); }
