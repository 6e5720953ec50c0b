// NVSHMEM on any number of PEs. Usage: pes START SCENARIO, where START is plain, or reversed for an MPI communicator.
#include "expect.h"

#include <csignal>
#include <map>
#include <mpi.h>
#include <nvshmem.h>
#include <nvshmemx.h>
#include <string>

constexpr int N = 1000, THREADS = 64;
static int me, pes, next, previous;

template <class T> static T *symmetric(size_t count)
{
    T *memory = (T *)nvshmem_calloc(count, sizeof(T));
    EXPECT(memory);
    return memory;
}

static void settle()
{
    OK(cudaDeviceSynchronize());
    nvshmem_barrier_all();
}

static void from_the_host()
{
    int *x = symmetric<int>(N), *y = symmetric<int>(2 * N);
    long *counter = symmetric<long>(2);
    Buffer<int> own(N, [](size_t i) { return me * N + i; });
    nvshmem_int_put(x, own, N, next);
    nvshmem_int_iput(y, own, 2, 1, 10, next);
    nvshmem_long_atomic_add(counter, -3, 0);
    nvshmem_long_wait_until(counter, NVSHMEM_CMP_LE, me == 0 ? -3 * pes : 0);
    long won = nvshmem_long_atomic_compare_swap(counter + 1, 0, me + 1, pes - 1);
    nvshmem_barrier_all();
    EXPECT(holds(x, N, [](size_t i) { return previous * N + i; }));
    EXPECT(holds(y, 30, [](size_t i) { return i % 2 || i >= 20 ? 0 : previous * N + i / 2; }));
    EXPECT(nvshmem_long_g(counter + 1, pes - 1) == (won ? won : me + 1));
    nvshmem_getmem(own, x + 1, 3 * sizeof(int), next);
    EXPECT(holds(own.data, 3, [](size_t i) { return me * N + i + 1; }));

    OK(nvshmem_int_max_reduce(NVSHMEM_TEAM_WORLD, x, x, N));
    EXPECT(holds(x, N, [](size_t i) { return (pes - 1) * N + i; }));
    const size_t many = 300001;
    __half *halves = symmetric<__half>(many);
    nvshmem_half_put(halves, Buffer<__half>(many, [](size_t i) { return float(i % 5 + me); }), many, me);
    OK(nvshmem_half_sum_reduce(NVSHMEM_TEAM_WORLD, halves, halves, many));
    EXPECT(holds(halves, many, [](size_t i) { return float(i % 5 * pes + pes * (pes - 1) / 2); }));
    EXPECT(nvshmem_ptr(x, me) == x && !nvshmem_ptr(own, me));
    nvshmem_free(x);
    EXPECT(nvshmem_malloc(N) == x && !nvshmem_malloc(size_t(1) << 50));
}

// Each block sends its part round the ring, and waits for the part that it is sent.
__global__ void pass_on(float *received, uint64_t *signals, int *count, double *sum)
{
    __shared__ float part[THREADS];
    int pe = nvshmem_my_pe(), i = blockIdx.x * THREADS + threadIdx.x;
    part[threadIdx.x] = pe * N + i;
    nvshmemx_float_put_signal_nbi_block(received + blockIdx.x * THREADS, part, THREADS, signals + blockIdx.x, 5,
                                        NVSHMEM_SIGNAL_ADD, (pe + 1) % nvshmem_n_pes());
    if (threadIdx.x == 0)
        nvshmem_signal_wait_until(signals + blockIdx.x, NVSHMEM_CMP_GE, 5);
    __syncthreads();
    received[i] += 0.5f;
    nvshmem_int_atomic_inc(count, 0);
    if (i == 0)
        nvshmemx_double_atomic_add(sum, 0.25, 0);
}

__global__ void collectives(int *source, int *sums, int *gathered, int *flags, size_t *found)
{
    int pe = nvshmem_my_pe();
    for (int i = threadIdx.x; i < N; i += blockDim.x)
        source[i] = pe + i;
    nvshmemx_int_sum_reduce_block(NVSHMEM_TEAM_WORLD, sums, source, N);
    if (threadIdx.x < 32)
        nvshmemx_int_fcollect_warp(NVSHMEM_TEAM_WORLD, gathered, source, 3);
    if (threadIdx.x == 0) {
        nvshmem_int_p(flags + 2, -1, (pe + 1) % nvshmem_n_pes());
        *found = nvshmem_int_wait_until_any(flags, 4, nullptr, NVSHMEM_CMP_LT, 0);
        nvshmem_barrier_all();
    }
}

static void from_kernels()
{
    float *received = symmetric<float>(2 * THREADS);
    int *count = symmetric<int>(1), *source = symmetric<int>(N), *sums = symmetric<int>(N);
    int *gathered = symmetric<int>(3 * pes), *flags = symmetric<int>(4);
    double *sum = symmetric<double>(1);
    size_t *found = symmetric<size_t>(1);
    pass_on<<<2, THREADS>>>(received, symmetric<uint64_t>(2), count, sum);
    void *arguments[] = {&source, &sums, &gathered, &flags, &found};
    OK(nvshmemx_collective_launch((const void *)collectives, 1, THREADS, arguments, 0, 0));
    settle();
    EXPECT(holds(received, 2 * THREADS, [](size_t i) { return previous * N + i + 0.5; }));
    EXPECT(nvshmem_int_g(count, 0) == 2 * THREADS * pes && nvshmem_double_g(sum, 0) == 0.25 * pes);
    EXPECT(holds(sums, N, [](size_t i) { return pes * i + pes * (pes - 1) / 2; }));
    EXPECT(holds(gathered, 3 * pes, [](size_t i) { return i / 3 + i % 3; }));
    EXPECT(download(found, 1)[0] == 2);
}

static void from_streams()
{
    cudaStream_t stream;
    OK(cudaStreamCreate(&stream));
    short *x = symmetric<short>(pes), *y = symmetric<short>(pes), *z = symmetric<short>(1);
    uint64_t *signal = symmetric<uint64_t>(1);
    Buffer<short> own(pes, [](size_t i) { return 10 * me + i; });
    nvshmemx_short_put_signal_on_stream(x, own, pes, signal, 1, NVSHMEM_SIGNAL_SET, next, stream);
    nvshmemx_signal_wait_until_on_stream(signal, NVSHMEM_CMP_EQ, 1, stream);
    OK(nvshmemx_short_alltoall_on_stream(NVSHMEM_TEAM_WORLD, y, x, 1, stream));
    OK(nvshmemx_short_min_reducescatter_on_stream(NVSHMEM_TEAM_WORLD, z, x, 1, stream));
    OK(nvshmemx_broadcastmem_on_stream(NVSHMEM_TEAM_WORLD, x, x, pes * sizeof *x, 0, stream));
    nvshmemx_barrier_all_on_stream(stream);
    EXPECT(holds(y, pes, [](size_t i) { return 10 * ((i + pes - 1) % pes) + me; }));
    EXPECT(download(z, 1)[0] == me);
    EXPECT(holds(x, pes, [](size_t i) { return 10 * (pes - 1) + i; }));
}

static void teams()
{
    nvshmem_team_t row, column, last;
    OK(nvshmem_team_split_2d(NVSHMEM_TEAM_WORLD, 2, nullptr, 0, &row, nullptr, 0, &column));
    EXPECT(nvshmem_team_my_pe(row) == me % 2 && nvshmem_team_my_pe(column) == me / 2);
    EXPECT(nvshmem_team_translate_pe(column, 0, NVSHMEM_TEAM_WORLD) == me % 2);
    unsigned *bits = symmetric<unsigned>(1);
    nvshmem_uint_p(bits, 1u << me, me);
    OK(nvshmem_uint_or_reduce(column, bits, bits, 1));
    EXPECT(download(bits, 1)[0] == (0x55555555u << me % 2 & ((1u << pes) - 1)));
    nvshmem_team_destroy(column);
    OK(nvshmem_team_split_strided(NVSHMEM_TEAM_WORLD, pes - 1, 1, 1, nullptr, 0, &last));
    EXPECT(nvshmem_team_n_pes(last) == (me == pes - 1 ? 1 : -1));
    EXPECT(nvshmem_team_split_strided(NVSHMEM_TEAM_WORLD, 0, 2, pes + 1, nullptr, 0, &last) != 0);
}

static void everything()
{
    for (auto part : {from_the_host, from_kernels, from_streams, teams})
        part();
    if (me == 0)
        printf("%d of %d PEs on this host\n", nvshmem_team_n_pes(NVSHMEMX_TEAM_NODE), pes);
}

// ---- What must end the job. PE 1 is at fault. ----

__global__ void store(int *x) { nvshmem_int_p(x, 1, 0); }

static const std::map<std::string, void (*)()> scenarios = {
    {"everything", everything},
    {"other_size", [] { nvshmem_malloc(me == 1 ? 8 : 16); }},
    {"finishes", [] { me == 1 ? void() : nvshmem_barrier_all(); }},
    {"not_symmetric", [] { me == 1 ? store<<<1, 1>>>(Buffer<int>(1)) : void(); }},
};

int main(int argc, char **argv)
{
    EXPECT(argc == 3);
    bool uses_mpi = std::string(argv[1]) == "reversed";
    if (uses_mpi) {
        int process;
        MPI_Comm reversed;
        MPI_Init(&argc, &argv);
        MPI_Comm_rank(MPI_COMM_WORLD, &process);
        MPI_Comm_split(MPI_COMM_WORLD, 0, -process, &reversed);
        nvshmemx_init_attr_t attributes = NVSHMEMX_INIT_ATTR_INITIALIZER;
        attributes.mpi_comm = &reversed;
        OK(nvshmemx_init_attr(NVSHMEMX_INIT_WITH_MPI_COMM, &attributes));
        EXPECT(nvshmem_my_pe() == nvshmem_n_pes() - 1 - process);
    } else {
        nvshmem_init();
    }
    me = nvshmem_my_pe(), pes = nvshmem_n_pes(), next = (me + 1) % pes, previous = (me + pes - 1) % pes;
    scenarios.at(argv[2])();
    nvshmem_finalize();
    if (uses_mpi)
        MPI_Finalize();
}
