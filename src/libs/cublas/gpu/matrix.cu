// Levels 2 and 3 besides the general product are made of these three kernels.
#include "libs/cublas/gpu/view.cuh"

namespace
{
// ---- Element by element ----

template <bool plain, class T> DEVICE T element(const Member<T> &a, int64_t i, int64_t j)
{
    return plain ? conjugated(a.plain(i, j), a.conjugate) : a.at(i, j);
}

// Factors of 1 are left out, so that a copy keeps infinite parts as they are.
template <bool plain, class T> DEVICE T term(T factor, const Member<T> &a, const Member<T> &x, int64_t i, int64_t j)
{
    T product = x.data ? element<plain>(a, i, j) * element<plain>(x, i, j) : element<plain>(a, i, j);
    return factor == number<T>(1) ? product : factor * product;
}

// A block has a tile, and a thread every fourth element of a row. If a matrix is transposed, a warp has four columns
// of eight rows, which lie in few lines of the cache either way.
template <class T, bool plain> DEVICE void combine(const CombineJob &job)
{
    constexpr int gap = COMBINING_THREADS / TILE, columns = TILE / gap, at_once = plain ? columns : 1;
    unsigned down = unsigned((job.m + TILE - 1) / TILE), across = unsigned((job.n + TILE - 1) / TILE);
    unsigned member = blockIdx.x / down / across;
    unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    bool transposes = job.a.column_step == 1 || job.b.column_step == 1;
    int64_t i = int64_t(blockIdx.x % down) * TILE + (transposes ? warp * columns + lane % columns : lane);
    int64_t first = int64_t(blockIdx.x / down % across) * TILE + (transposes ? lane / columns : warp);
    T alpha = value_of<T>(job.alpha), beta = conjugated(value_of<T>(job.beta), job.conjugates_beta);
    if (i >= job.m || (job.adds && alpha == T{}))
        return;
    Member<T> a(job.a, member), x(job.x, member), b(job.b, member), y(job.y, member), c(job.c, member);
#pragma unroll 1
    for (int64_t left = first; left < min(first + TILE, job.n); left += at_once * gap) {
        if (!plain && !c.stores(i, left))
            continue;
        T values[at_once];
        for (T &value : values)
            value = alpha == T{} && beta == T{} ? T{} : -T{}; // Adding to -0 changes nothing, not even a zero's sign.
        auto add = [&](bool wanted, auto value_at) {
#pragma unroll
            for (int j = 0; j < at_once && wanted; j++)
                values[j] = values[j] + value_at(left + j * gap < job.n ? left + j * gap : left);
        };
        add(!(alpha == T{}), [&](int64_t j) { return term<plain>(alpha, a, x, i, j); });
        add(!(beta == T{}), [&](int64_t j) { return term<plain>(beta, b, y, i, j); });
        add(job.adds, [&](int64_t j) { return element<plain>(c, i, j); });
#pragma unroll
        for (int j = 0; j < at_once && left + j * gap < job.n; j++)
            plain ? void(c.plain(i, left + j * gap) = values[j]) : c.set(i, left + j * gap, values[j]);
    }
}

// ---- A matrix times a vector ----

template <class T>
DEVICE T row_times(const Member<T> &a, const Member<T> &x, int64_t i, int64_t n, int64_t slice, int64_t slices)
{
    T sum = {};
    if (IS_PLAIN(a, Precision<T>::type) && IS_PLAIN(x, Precision<T>::type)) {
#pragma unroll 8
        for (int64_t j = slice; j < n; j += slices)
            sum = element<true>(a, i, j) * x.plain(j) + sum;
    } else if (a.type == Precision<T>::type && IS_PLAIN(x, Precision<T>::type)) {
#pragma unroll 4
        for (int64_t j = a.first_in(i) + slice; j < a.end_in(i, n); j += slices)
            sum = a.template at<true>(i, j) * x.plain(j) + sum;
    } else {
#pragma unroll 1
        for (int64_t j = slice; j < n; j += slices)
            sum = a.at(i, j) * x.at(j) + sum;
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
        y.set(i, blockIdx.y, beta == T{} ? alpha * sum : alpha * sum + beta * y.at(i));
}

// ---- A triangular system ----

// A warp has a column of b, and a lane one of the rows that are being solved. An upper triangle is turned round. A warp
// may be all that runs, so the loop is kept short: unless the matrix is packed, the next element of a row is a step
// away.
template <class T, bool packed> DEVICE void solve(const SystemJob &job)
{
    constexpr int at_once = 8;
    int64_t warp = thread_in_grid() / WARP, member = warp / job.k, column = warp - member * job.k;
    if (member >= job.batch)
        return;
    Member<T> a(job.a, member), b(job.b, member);
    int m = int(job.m), lane = threadIdx.x % WARP, band = int(min(a.below + a.above, job.m)), sign = a.above ? -1 : 1;
    auto turned = [&](int i) { return a.above ? m - 1 - i : i; };
    T *xs = &b.plain(turned(0), column);
    int64_t a_step = sign * a.column_step, x_step = sign * b.row_step;
    for (int top = 0; top < m; top += WARP) {
        int i = top + lane < m ? top + lane : top;
        const T *row = &a.plain(turned(i), turned(0));
        T x = xs[i * x_step], diagonal = a.template at<true>(turned(i), turned(i));
#pragma unroll 1
        for (int left = max(top - band, 0) / at_once * at_once; left < min(top + int(WARP), m); left += at_once) {
            T factors[at_once] = {}, known[at_once] = {};
#pragma unroll
            for (int s = 0, j = left; s < at_once; s++, j++) {
                if (j < i && i - j <= band)
                    factors[s] =
                        packed ? a.template at<true>(turned(i), turned(j)) : conjugated(row[j * a_step], a.conjugate);
                if (left < top)
                    known[s] = xs[j * x_step];
            }
#pragma unroll
            for (int s = 0, j = left; s < at_once; s++, j++) {
                if (left >= top) {
                    if (j == i && !a.unit)
                        x = x / diagonal;
                    known[s] = from_lane(x, j - top);
                }
                if (j < i)
                    x = x - factors[s] * known[s];
            }
        }
        __syncwarp();
        if (top + lane < m)
            xs[i * x_step] = x;
        __syncwarp();
    }
}
} // namespace

KERNEL_IN_PRECISIONS(combine, CombineJob, COMBINING_THREADS, combine<T, false>(job))
KERNEL_IN_PRECISIONS(combine_plain, CombineJob, COMBINING_THREADS, combine<T, true>(job))
KERNEL_IN_PRECISIONS(multiply, MultiplyJob, THREADS, multiply<T>(job))
KERNEL_IN_PRECISIONS(solve, SystemJob, THREADS, job.a.packing ? solve<T, true>(job) : solve<T, false>(job))
