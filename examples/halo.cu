// Heat spreads in a square plate whose edges are kept cold. Each rank has a band of rows, and swaps its first and last
// with its neighbours before each step. The answer is the same to the last bit on any number of ranks.
//
//     mpirun -n 4 heddle run examples/halo.cu -ccbin mpicxx [-- SIDE STEPS]
//
// flags: -ccbin mpicxx -lnccl
#include "ranks.h"

#include <cmath>
#include <utility>

constexpr double RATE = 0.2;
constexpr int WAVES_ACROSS = 3, WAVES_DOWN = 5, THREADS = 128;

// A rank's rows, inside a frame one cell wide: the plate's edge, or a copy of a neighbour's row.
struct Band {
    int side, first_row, rows;
    double *cells;

    __host__ __device__ double *row(int y) const { return cells + size_t(y + 1) * (side + 2) + 1; }
    size_t bytes() const { return size_t(rows + 2) * (side + 2) * sizeof *cells; }
    dim3 grid() const { return dim3((side + THREADS - 1) / THREADS, rows); }
};

// This pattern keeps its shape and only fades, which gives an exact answer to compare with.
__device__ double pattern(const Band &band, int x, int y)
{
    double spacing = 1.0 / (band.side + 1);
    return sinpi(WAVES_ACROSS * (x + 1) * spacing) * sinpi(WAVES_DOWN * (band.first_row + y + 1) * spacing);
}

static double fading(int side, int steps)
{
    double angle = M_PI / (side + 1);
    return pow(1 - RATE * (4 - 2 * cos(WAVES_ACROSS * angle) - 2 * cos(WAVES_DOWN * angle)), steps);
}

__global__ void begin(Band band)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
    if (x < band.side)
        band.row(y)[x] = pattern(band, x, y);
}

__global__ void step(Band next, Band now)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
    if (x >= now.side)
        return;
    const double *here = now.row(y) + x;
    next.row(y)[x] = *here + RATE * (here[-1] + here[1] + now.row(y - 1)[x] + now.row(y + 1)[x] - 4 * *here);
}

// Integers add up alike in any order, and errors that are not negative compare as their bits do.
struct Summary {
    unsigned long long checksum;
    double worst_error;
};

__global__ void summarise(Band band, double faded, Summary *summary)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
    if (x >= band.side)
        return;
    double value = band.row(y)[x];
    unsigned long long weight = 2 * (1ULL * (band.first_row + y) * band.side + x) + 1;
    atomicAdd(&summary->checksum, __double_as_longlong(value) * weight);
    atomicMax((long long *)&summary->worst_error, __double_as_longlong(fabs(value - faded * pattern(band, x, y))));
}

static void swap_halos(const Ranks &ranks, const Band &band)
{
    auto swap_with = [&](int neighbour, int own_row, int halo_row) {
        CHECK(ncclSend(band.row(own_row), band.side, ncclDouble, neighbour, ranks.comm, ranks.stream));
        CHECK(ncclRecv(band.row(halo_row), band.side, ncclDouble, neighbour, ranks.comm, ranks.stream));
    };
    CHECK(ncclGroupStart());
    if (ranks.me > 0)
        swap_with(ranks.me - 1, 0, -1);
    if (ranks.me + 1 < ranks.count)
        swap_with(ranks.me + 1, band.rows - 1, band.rows);
    CHECK(ncclGroupEnd());
}

static Band new_band(const Ranks &ranks, int side)
{
    int first_row = ranks.start(side, ranks.me);
    Band band = {side, first_row, ranks.start(side, ranks.me + 1) - first_row, nullptr};
    CHECK(cudaMalloc(&band.cells, band.bytes()));
    CHECK(cudaMemsetAsync(band.cells, 0, band.bytes(), ranks.stream));
    return band;
}

static Summary summary_of(const Ranks &ranks, const Band &band, int steps)
{
    Summary *all, summary;
    CHECK(cudaMalloc(&all, sizeof *all));
    CHECK(cudaMemsetAsync(all, 0, sizeof *all, ranks.stream));
    summarise<<<band.grid(), THREADS, 0, ranks.stream>>>(band, fading(band.side, steps), all);
    CHECK(ncclAllReduce(&all->checksum, &all->checksum, 1, ncclUint64, ncclSum, ranks.comm, ranks.stream));
    CHECK(ncclAllReduce(&all->worst_error, &all->worst_error, 1, ncclInt64, ncclMax, ranks.comm, ranks.stream));
    CHECK(cudaMemcpy(&summary, all, sizeof summary, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(all));
    return summary;
}

int main(int argc, char **argv)
{
    Ranks ranks;
    int side = argc > 1 ? atoi(argv[1]) : 512, steps = argc > 2 ? atoi(argv[2]) : 500;
    if (side < ranks.count || side > 65535 || steps < 0) {
        fprintf(stderr, "usage: halo [SIDE [STEPS]], with a side from the number of ranks to 65535\n");
        return EXIT_FAILURE;
    }
    Band now = new_band(ranks, side), next = new_band(ranks, side);
    begin<<<now.grid(), THREADS, 0, ranks.stream>>>(now);
    for (int i = 0; i < steps; i++) {
        swap_halos(ranks, now);
        step<<<now.grid(), THREADS, 0, ranks.stream>>>(next, now);
        std::swap(now, next);
    }
    Summary summary = summary_of(ranks, now, steps);
    if (ranks.me == 0)
        printf("%d x %d cells after %d steps: checksum %016llx, largest error %.1e\n", side, side, steps,
               summary.checksum, summary.worst_error);
    CHECK(cudaFree(now.cells));
    CHECK(cudaFree(next.cells));
    return summary.worst_error < 1e-10 ? EXIT_SUCCESS : EXIT_FAILURE;
}
