// Products of a sparse matrix with dense operands.
#include "libs/common/elements.cuh"
#include "libs/cusparse/gpu/job.h"

namespace
{
DEVICE int64_t index_at(const Job &job, const IndexArray &array, int64_t i)
{
    i += blockIdx.z * array.stride;
    return (array.wide ? __ldg(static_cast<const long long *>(array.data) + i)
                       : __ldg(static_cast<const int *>(array.data) + i)) -
           job.base;
}

DEVICE int64_t place_of(const Values &v, int64_t i, int64_t j)
{
    return blockIdx.z * v.stride + i * v.row_step + j * v.column_step;
}

// `native` promises that every operand has the type T, which leaves the loop that asks free of calls.
template <class T, bool native = false> DEVICE T value_at(const Values &v, int64_t place)
{
    return conjugated(native ? static_cast<const T *>(v.data)[place] : load<T>(v.data, v.type, place), v.conjugate);
}

// c(i, j) = value + beta c(i, j)
template <class T> DEVICE void blend(const Values &c, int64_t i, int64_t j, T value, T beta)
{
    int64_t place = place_of(c, i, j);
    store(c.data, c.type, place, beta == T{} ? value : value + beta * load<T>(c.data, c.type, place));
}

template <class T> DEVICE void add_atomically(const Values &c, int64_t i, int64_t j, T value)
{
    auto *parts = reinterpret_cast<Real<T> *>(static_cast<T *>(c.data) + place_of(c, i, j));
    atomicAdd(parts, real_part(value));
    if (is_complex<T>)
        atomicAdd(parts + 1, imaginary_part(value));
}

// ---- Any format: a team of lanes has a line ----

struct Team {
    int64_t line, column; // The lane's columns of c are `across` apart.
    unsigned rank;        // Among those that share the entries.

    DEVICE Team(const Job &job)
    {
        unsigned size = job.along * job.across;
        line = thread_in_grid() >> __builtin_ctz(size);
        rank = (threadIdx.x & (size - 1)) >> __builtin_ctz(job.across);
        column = int64_t(blockIdx.y) * job.across * COLUMNS + (threadIdx.x & (job.across - 1));
    }
};

// Calls visit(index across the line, place of the value) for this lane's share of a line's entries.
template <class Visit> DEVICE void walk_compressed(const Job &job, Team team, Visit visit)
{
    int64_t end = index_at(job, job.outer, team.line + 1);
#pragma unroll 2
    for (int64_t at = index_at(job, job.outer, team.line) + team.rank; at < end; at += job.along)
        visit(index_at(job, job.inner, at), at);
}

// The same for any storage. Its line is part of a group: a row of blocks, or a slice. Padding has a negative index.
template <class Visit> DEVICE void walk(const Job &job, Team team, Visit visit)
{
    int64_t group = team.line / job.block_rows, within = team.line - group * job.block_rows;
    int64_t first = group, count = 1;
    if (job.storage == BLOCKED_ELL) {
        count = job.padded / job.block_columns, first = group * count;
    } else if (job.storage != COORDINATES) {
        first = index_at(job, job.outer, group), count = index_at(job, job.outer, group + 1) - first;
        count /= job.storage == SLICED_ELL ? job.block_rows : 1;
    }
#pragma unroll 1
    for (int64_t e = team.rank; e < count * job.block_columns; e += job.along) {
        int64_t block = e / job.block_columns, j = e - block * job.block_columns;
        int64_t at = job.storage == SLICED_ELL ? first + block * job.block_rows + within : first + block;
        int64_t place = job.storage == BLOCKED_ELL ? team.line * job.padded + e
                        : job.storage == BLOCKS
                            ? at * job.block_rows * job.block_columns + within * job.a.row_step + j * job.a.column_step
                            : at;
        if (int64_t index = index_at(job, job.inner, at); index >= 0)
            visit(index * job.block_columns + j, place);
    }
}

// Each line is a row of c. The order of its sum is fixed.
template <class T, bool native> DEVICE void gather(const Job &job)
{
    Team team(job);
    T sums[COLUMNS] = {}, alpha = value_of<T>(job.alpha), beta = value_of<T>(job.beta);
    auto add = [&](int64_t k, int64_t place) {
        T entry = value_at<T, native>(job.a, blockIdx.z * job.a.stride + place);
#pragma unroll
        for (int64_t c = 0, j = team.column; c < COLUMNS; c++, j += job.across)
            if (j < job.columns)
                sums[c] = entry * value_at<T, native>(job.b, place_of(job.b, k, j)) + sums[c];
    };
    if (team.line < job.lines)
        native ? walk_compressed(job, team, add) : walk(job, team, add);
#pragma unroll
    for (int64_t c = 0, j = team.column; c < COLUMNS; c++, j += job.across) {
        if (c && job.columns == 1)
            break;
        T sum = join_lanes(sums[c], job.across, job.across * job.along);
        if (team.line < job.lines && team.rank == 0 && j < job.columns)
            blend(job.c, team.line, j, alpha * sum, beta);
    }
}

// The lines cross the rows of c, which has the type T. For COO, the host exchanges the indices to transpose.
template <class T> DEVICE void scatter(const Job &job)
{
    Team team(job);
    if (team.line >= job.lines)
        return;
    T alpha = value_of<T>(job.alpha);
    int64_t k = job.storage == COORDINATES ? index_at(job, job.outer, team.line) : team.line;
    walk(job, team, [&](int64_t i, int64_t place) {
        T entry = alpha * value_at<T>(job.a, blockIdx.z * job.a.stride + place);
#pragma unroll 1
        for (int64_t c = 0, j = team.column; c < COLUMNS && j < job.columns; c++, j += job.across)
            add_atomically(job.c, i, j, entry * value_at<T>(job.b, place_of(job.b, k, j)));
    });
}

// The same for COO and one column. A run of lanes that have the same row adds once.
template <class T> DEVICE void scatter_entries(const Job &job)
{
    int64_t at = thread_in_grid(), i = at < job.lines ? index_at(job, job.inner, at) : -1;
    unsigned lane = threadIdx.x % WARP;
    T sum = {};
    if (at < job.lines)
        sum = value_at<T>(job.a, blockIdx.z * job.a.stride + at) *
              value_at<T>(job.b, place_of(job.b, index_at(job, job.outer, at), 0));
    bool begins = from_lane(i, lane - 1) != i || lane == 0;
    unsigned later = __ballot_sync(ALL_LANES, begins) >> lane >> 1,
             rest = later ? __builtin_ctz(later) : WARP - 1 - lane;
    for (unsigned distance = 1; distance < WARP; distance *= 2) {
        T more = from_lane(sum, lane + distance);
        sum = distance <= rest ? sum + more : sum;
    }
    if (begins && i >= 0)
        add_atomically(job.c, i, 0, value_of<T>(job.alpha) * sum);
}

// c = b + beta c, where b has c's shape, or no data for zeros.
template <class T> DEVICE void add_dense(const Job &job)
{
    bool by_rows = job.c.column_step < job.c.row_step;
    int64_t inner = by_rows ? job.columns : job.rows, high = thread_in_grid() / inner,
            low = thread_in_grid() - high * inner;
    int64_t i = by_rows ? high : low, j = by_rows ? low : high;
    if (i < job.rows && j < job.columns)
        blend(job.c, i, j, job.b.data ? value_at<T>(job.b, place_of(job.b, i, j)) : T{}, value_of<T>(job.beta));
}

// ---- CSR times a vector, at the speed of memory whatever the lengths of the rows ----
//
// Each block takes the same number of rows plus entries (Merrill and Garland, "Merge-based parallel sparse
// matrix-vector multiplication", 2016). It streams the products into shared memory, and sums the rows there (Greathouse
// and Daga, "Efficient sparse matrix-vector multiplication on GPUs using the CSR storage format", 2014). Only long rows
// are cut by a boundary. Such a row is scaled beforehand, and each of its blocks adds a share atomically.

template <class T> constexpr int capacity = STREAM_CAPACITY(sizeof(T));

// A row's place is its number plus its offset, and a block begins in the last row whose place is not beyond its own. A
// thread finds the blocks that begin in its span of rows. One more row, which is empty, holds the end.
template <class T> DEVICE void find_boundaries(const Job &job)
{
    constexpr int share = capacity<T> - SHORT_ROW;
    auto place_at = [&](int64_t row) {
        return row > job.lines ? int64_t(job.blocks) * share + 1 : row + index_at(job, job.outer, row);
    };
    int64_t row = thread_in_grid() * job.span, end = row + job.span, last = min(place_at(end), place_at(job.lines + 1));
    for (int64_t block = row ? (place_at(row) + share - 1) / share : 0; block * share < last;) {
        for (unsigned step = job.span / 2; step; step /= 2)
            row += row + step < end && place_at(row + step) <= block * share ? step : 0;
        int64_t place = place_at(row), next = place_at(row + 1);
        do { // It ends even if the offsets are out of order.
            int64_t before = row < job.lines ? block * share - place : 0;
            job.boundaries[block] = {row, place - row + (before > SHORT_ROW ? before : 0)};
            if (before > SHORT_ROW && before <= SHORT_ROW + share) // No earlier boundary cuts this row.
                blend(job.c, row, 0, T{}, value_of<T>(job.beta));
        } while (++block * share < min(next, last));
    }
}

// The caches are better spent on the vector.
template <class T> DEVICE T read_once(const T *at) { return __ldcs(at); }
template <class R> DEVICE Complex<R> read_once(const Complex<R> *at) { return *at; }

template <class T> DEVICE T sum_of(const T *products, int first, int end, int step)
{
    T sum = {};
#pragma unroll 2
    for (int e = first; e < end; e += step)
        sum = sum + products[e + (e >> 5)];
    return sum;
}

template <class T, class Index> DEVICE void stream(const Job &job)
{
    constexpr int per_thread = capacity<T> / THREADS;
    __shared__ T
        products[capacity<T> + capacity<T> / 32]; // With gaps, so that rows of any length meet different banks.
    __shared__ short starts[capacity<T> + 2];
    Boundary from = job.boundaries[blockIdx.x], to = job.boundaries[blockIdx.x + 1];
    int entries = int(to.entry - from.entry), whole = int(to.row - from.row);
    const Index *indices = static_cast<const Index *>(job.inner.data) + from.entry;
    const T *values = static_cast<const T *>(job.a.data) + from.entry,
            *x = static_cast<const T *>(job.b.data) - job.base;

    Index columns[per_thread];
    T factors[per_thread];
#pragma unroll
    for (int p = 0, e = threadIdx.x; p < per_thread; p++, e += THREADS)
        if (e < entries)
            columns[p] = read_once(indices + e), factors[p] = read_once(values + e);
#pragma unroll 1
    for (int r = threadIdx.x; r <= whole + 1; r += THREADS)
        starts[r] = short(r > whole ? entries : max(index_at(job, job.outer, from.row + r) - from.entry, int64_t(-1)));
#pragma unroll
    for (int p = 0, e = threadIdx.x; p < per_thread; p++, e += THREADS)
        if (e < entries)
            factors[p] = conjugated(factors[p], job.a.conjugate) * x[columns[p]];
#pragma unroll
    for (int p = 0, e = threadIdx.x; p < per_thread; p++, e += THREADS)
        if (e < entries)
            products[e + (e >> 5)] = factors[p];
    __syncthreads();

    // A row has as many lanes as leaves none idle. One that is far longer than the others gets its whole warp.
    int rows = whole + (starts[whole] < entries), shift = min(max(__clz(max(rows - 1, 1)) - __clz(THREADS - 1), 0), 5);
    int lanes = 1 << shift, lane = threadIdx.x % WARP;
    T alpha = value_of<T>(job.alpha), beta = value_of<T>(job.beta);
    for (int top = 0; top < rows; top += THREADS >> shift) {
        int r = top + (threadIdx.x >> shift), first = r < rows ? max(starts[r], 0) : 0,
            end = r < rows ? starts[r + 1] : 0;
        bool is_long = end - first > 32 * lanes, leads = (lane & (lanes - 1)) == 0 && r < rows;
        T sum = join_lanes(sum_of(products, first + (lane & (lanes - 1)), is_long ? 0 : end, lanes), 1, lanes);
        for (unsigned waiting = __ballot_sync(ALL_LANES, is_long && leads); waiting; waiting &= waiting - 1) {
            int owner = __builtin_ctz(waiting);
            T total = join_lanes(sum_of(products, from_lane(first, owner) + lane, from_lane(end, owner), WARP));
            sum = lane == owner ? total : sum;
        }
        if (leads && (r == whole || starts[r] < 0))
            add_atomically(job.c, from.row + r, 0, alpha * sum);
        else if (leads)
            blend(job.c, from.row + r, 0, alpha * sum, beta);
    }
}
} // namespace

KERNEL_IN_PRECISIONS(gather, Job, THREADS, gather<T, false>(job))
KERNEL_IN_PRECISIONS(gather_native, Job, THREADS, gather<T, true>(job))
KERNEL_IN_PRECISIONS(scatter, Job, THREADS, scatter<T>(job))
KERNEL_IN_PRECISIONS(scatter_entries, Job, THREADS, scatter_entries<T>(job))
KERNEL_IN_PRECISIONS(add_dense, Job, THREADS, add_dense<T>(job))
KERNEL_IN_PRECISIONS(find_boundaries, Job, THREADS, find_boundaries<T>(job))
KERNEL_IN_PRECISIONS(stream_32, Job, THREADS, stream<T, int32_t>(job))
KERNEL_IN_PRECISIONS(stream_64, Job, THREADS, stream<T, int64_t>(job))
