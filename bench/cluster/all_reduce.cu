// ncclAllReduce against MPI_Allreduce, on the same device memory and ranks. The two take turns, so that both meet the
// same machine. Each time is the least of several, and that of the slowest rank.
#include "../../examples/ranks.h"

#include <algorithm>

constexpr int ROUNDS = 9;

template <class Run> static double seconds(int repeats, Run run)
{
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (int i = 0; i < repeats; i++)
        run();
    CHECK(cudaDeviceSynchronize());
    double time = (MPI_Wtime() - start) / repeats;
    MPI_Allreduce(MPI_IN_PLACE, &time, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return time;
}

static void compare(const Ranks &ranks, const char *name, size_t bytes, int repeats, bool in_place)
{
    float *input, *spare;
    int count = int(bytes / sizeof(float));
    CHECK(cudaMalloc(&input, bytes));
    CHECK(cudaMalloc(&spare, bytes));
    CHECK(cudaMemset(input, 0, bytes));
    CHECK(cudaDeviceSynchronize());
    float *output = in_place ? input : spare;
    double ours = 1e30, theirs = 1e30;
    for (int round = 0; round < ROUNDS; round++) {
        ours = std::min(ours, seconds(repeats, [&] {
                            CHECK(ncclAllReduce(input, output, count, ncclFloat, ncclSum, ranks.comm, ranks.stream));
                        }));
        theirs = std::min(theirs, seconds(repeats, [&] {
                              MPI_Allreduce(in_place ? MPI_IN_PLACE : input, output, count, MPI_FLOAT, MPI_SUM,
                                            MPI_COMM_WORLD);
                          }));
    }
    if (ranks.me == 0)
        printf("%d ranks, %-16s NCCL %9.3f ms   MPI %9.3f ms   %.2fx\n", ranks.count, name, ours * 1e3, theirs * 1e3,
               theirs / ours);
    CHECK(cudaFree(input));
    CHECK(cudaFree(spare));
}

int main()
{
    Ranks ranks;
    compare(ranks, "1 KB", 1 << 10, 100, false);
    compare(ranks, "1 MB", 1 << 20, 10, false);
    compare(ranks, "64 MB", 64 << 20, 1, false);
    compare(ranks, "64 MB in place", 64 << 20, 1, true);
}
