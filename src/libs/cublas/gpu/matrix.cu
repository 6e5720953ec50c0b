// Levels 2 and 3 besides the general product are made of these three kernels.
#include "libs/cublas/gpu/view.cuh"

namespace
{
// ---- Element by element ----

// Factors of 1 are left out, so that a copy keeps infinite parts as they are.
template <class T> DEVICE T term(T factor, const Member<T> &a, const Member<T> &x, int64_t i, int64_t j)
{
    T product = x.data ? a(i, j) * x(i, j) : a(i, j);
    return factor == number<T>(1) ? product : factor * product;
}

// A block has a tile. A thread's columns are adjacent, so it uses whole sectors of a matrix that is transposed.
template <class T> DEVICE void combine(const CombineJob &job)
{
    constexpr int columns = TILE * TILE / THREADS;
    unsigned down = unsigned((job.m + TILE - 1) / TILE), across = unsigned((job.n + TILE - 1) / TILE);
    unsigned member = blockIdx.x / down / across;
    int64_t i = int64_t(blockIdx.x % down) * TILE + threadIdx.x % TILE;
    int64_t first = int64_t(blockIdx.x / down % across) * TILE + threadIdx.x / TILE * columns;
    T alpha = value_of<T>(job.alpha), beta = conjugated(value_of<T>(job.beta), job.conjugates_beta);
    if (job.adds && alpha == T{})
        return;
    Member<T> a(job.a, member), x(job.x, member), b(job.b, member), y(job.y, member), c(job.c, member);
#pragma unroll 1
    for (int64_t j = first; i < job.m && j < min(first + columns, job.n); j++) {
        if (!c.stores(i, j))
            continue;
        T value = alpha == T{} ? T{} : term(alpha, a, x, i, j);
        value = beta == T{} ? value : value + term(beta, b, y, i, j);
        c.set(i, j, job.adds ? value + c(i, j) : value);
    }
}

// ---- A matrix times a vector ----

template <class T>
DEVICE T row_times(const Member<T> &a, const Member<T> &x, int64_t i, int64_t n, int64_t slice, int64_t slices)
{
    T sum = {};
    if (a.is_plain() && x.is_plain()) {
#pragma unroll 8
        for (int64_t j = slice; j < n; j += slices)
            sum = conjugated(a.plain(i, j), a.conjugate) * x.plain(j) + sum;
    } else {
#pragma unroll 1
        for (int64_t j = a.first_in(i) + slice; j < a.end_in(i, n); j += slices)
            sum = a(i, j) * x(j) + sum;
    }
    return sum;
}

template <class T> DEVICE void multiply(const MultiplyJob &job)
{
    __shared__ T sums[THREADS];
    unsigned slices = THREADS / job.rows, tiles = unsigned((job.m + job.rows - 1) / job.rows),
             member = blockIdx.x / tiles;
    unsigned slice_unit = job.rows_adjacent ? job.rows : 1, row_unit = job.rows_adjacent ? 1 : slices;
    unsigned slice = threadIdx.x / slice_unit % slices;
    int64_t i = int64_t(blockIdx.x % tiles) * job.rows + threadIdx.x / row_unit % job.rows;
    T alpha = value_of<T>(job.alpha), beta = value_of<T>(job.beta), sum = {};
    if (i < job.m && !(alpha == T{}))
        sum = row_times<T>({job.a, member}, {job.x, member}, i, job.n, blockIdx.y * slices + slice, gridDim.y * slices);
    for (unsigned half = slices / 2; half; half /= 2) {
        if (slice / half == 1)
            sums[threadIdx.x] = sum;
        __syncthreads();
        if (slice < half)
            sum = sum + sums[threadIdx.x + half * slice_unit];
    }
    Member<T> y(job.y, member);
    if (slice == 0 && i < job.m)
        y.set(i, blockIdx.y, beta == T{} ? alpha * sum : alpha * sum + beta * y(i));
}

// ---- A triangular system ----

// A warp has a column of b, and a lane one of the rows that are being solved. An upper triangle is turned round.
template <class T> DEVICE void solve(const SystemJob &job)
{
    int64_t warp = thread_in_grid() / WARP, member = warp / job.k, column = warp - member * job.k;
    if (member >= job.batch)
        return;
    Member<T> a(job.a, member), b(job.b, member);
    unsigned lane = threadIdx.x % WARP;
    auto turned = [&](int64_t i) { return a.above ? job.m - 1 - i : i; };
    for (int64_t top = 0; top < job.m; top += WARP) {
        bool is_row = top + lane < job.m;
        int64_t i = turned(is_row ? top + lane : top);
        T x = b(i, column), diagonal = a(i, i);
#pragma unroll 1
        for (int64_t j = max(top - a.below - a.above, int64_t(0)); j < top; j++)
            x = x - a(i, turned(j)) * b(turned(j), column);
#pragma unroll 1
        for (unsigned done = 0; done < WARP && top + done < job.m; done++) {
            T factor = a(i, turned(top + done));
            if (lane == done && !a.unit)
                x = x / diagonal;
            T known = from_lane(x, done);
            if (lane > done)
                x = x - factor * known;
        }
        __syncwarp();
        if (is_row)
            b.set(i, column, x);
        __syncwarp();
    }
}
} // namespace

KERNEL_IN_PRECISIONS(combine, CombineJob, THREADS, combine<T>(job))
KERNEL_IN_PRECISIONS(multiply, MultiplyJob, THREADS, multiply<T>(job))
KERNEL_IN_PRECISIONS(solve, SystemJob, THREADS, solve<T>(job))
