// LU and QR of a batch of plain matrices. A block factorises one, a column at a time, where it lies.
#include "libs/cublas/gpu/view.cuh"

namespace
{
template <class T> DEVICE void exchange_rows(const Member<T> &a, int i, int other, int64_t column)
{
    T old = a.plain(i, column);
    a.plain(i, column) = a.plain(other, column);
    a.plain(other, column) = old;
}

template <class R> struct Pivot {
    R size;
    int row;

    DEVICE Pivot operator+(Pivot other) const
    {
        return other.size > size || (other.size == size && other.row < row) ? other : *this;
    }
};

// The row of the largest element on or below the diagonal.
template <class T> DEVICE Pivot<Real<T>> find_largest(const Member<T> &a, int m, int j)
{
    Pivot<Real<T>> best = {0, j};
    for (int i = j + threadIdx.x; i < m; i += blockDim.x)
        best = best + Pivot<Real<T>>{size_of(a.plain(i, j)), i};
    return join_block(best);
}

template <class T> DEVICE void factor_lu(const SystemJob &job)
{
    Member<T> a(job.a, blockIdx.x);
    int n = int(job.n);
    for (int j = 0; j < n; j++) {
        if (job.pivots) {
            int row = find_largest(a, n, j).row;
            if (threadIdx.x == 0)
                job.pivots[blockIdx.x * job.n + j] = row + 1;
            for (int column = threadIdx.x; row != j && column < n; column += blockDim.x)
                exchange_rows(a, j, row, column);
            __syncthreads();
        }
        T pivot = a.plain(j, j);
        for (int i = j + 1 + threadIdx.x; i < n && !(pivot == T{}); i += blockDim.x)
            a.plain(i, j) = a.plain(i, j) / pivot;
        __syncthreads();
        for (int i = j + 1 + threadIdx.x % WARP; i < n; i += WARP) {
            T multiplier = a.plain(i, j);
#pragma unroll 1
            for (int column = j + 1 + threadIdx.x / WARP; column < n; column += blockDim.x / WARP)
                a.plain(i, column) = a.plain(i, column) - multiplier * a.plain(j, column);
        }
        __syncthreads();
    }
}

// Turns column j into LAPACK's form of a Householder reflector, and returns its tau.
template <class T> DEVICE T make_reflector(const Member<T> &a, int m, int j)
{
    Real<T> scale = find_largest(a, m, j).size, squares = 0;
    T top = a.plain(j, j);
    for (int i = j + 1 + threadIdx.x; i < m && scale != 0; i += blockDim.x)
        squares += real_part(a.plain(i, j) / scale * conjugated(a.plain(i, j) / scale));
    squares = join_block(squares);
    if (squares == 0 && imaginary_part(top) == 0)
        return T{};
    Real<T> length = scale * sqrt(squares + real_part(top / scale * conjugated(top / scale)));
    T diagonal = number<T>(-copysign(length, real_part(top)));
    for (int i = j + threadIdx.x; i < m; i += blockDim.x)
        a.plain(i, j) = i == j ? diagonal : a.plain(i, j) / (top - diagonal);
    return (diagonal - top) / real_part(diagonal);
}

// Applies that reflector to the columns of b from `first` on, each of which has a warp.
template <class T> DEVICE void reflect(const Member<T> &a, int m, int j, T tau, const Member<T> &b, int first, int end)
{
    auto vector = [&](int i) { return i == j ? number<T>(1) : a.plain(i, j); };
    for (int column = first + threadIdx.x / WARP; column < end; column += blockDim.x / WARP) {
        T sum = {};
#pragma unroll 1
        for (int i = j + threadIdx.x % WARP; i < m; i += WARP)
            sum = conjugated(vector(i)) * b.plain(i, column) + sum;
        sum = conjugated(tau) * join_lanes(sum);
#pragma unroll 1
        for (int i = j + threadIdx.x % WARP; i < m; i += WARP)
            b.plain(i, column) = b.plain(i, column) - vector(i) * sum;
    }
}

// Also multiplies b by the inverse of Q.
template <class T> DEVICE void factor_qr(const SystemJob &job)
{
    Member<T> a(job.a, blockIdx.x), b(job.b, blockIdx.x), taus(job.tau, blockIdx.x);
    int m = int(job.m);
    for (int j = 0; j < min(job.m, job.n); j++) {
        T tau = make_reflector(a, m, j);
        if (threadIdx.x == 0 && taus.data)
            taus.plain(j) = tau;
        __syncthreads();
        reflect(a, m, j, tau, a, j + 1, int(job.n));
        reflect(a, m, j, tau, b, 0, int(job.k));
        __syncthreads();
    }
}

// A thread has a column of b.
template <class T> DEVICE void permute(const SystemJob &job)
{
    int64_t member = thread_in_grid() / job.k, column = thread_in_grid() % job.k;
    if (member >= job.batch)
        return;
    Member<T> b(job.b, member);
#pragma unroll 1
    for (int step = 0; step < job.m; step++) {
        int i = job.backwards ? int(job.m) - 1 - step : step;
        exchange_rows(b, i, job.pivots[member * job.m + i] - 1, column);
    }
}

// A thread has a member, whose info is the first zero on its diagonal, counted from 1.
template <class T> DEVICE void inspect(const SystemJob &job)
{
    int64_t member = thread_in_grid();
    if (member >= job.batch)
        return;
    Member<T> a(job.a, member);
    int info = 0;
    for (int i = int(job.n) - 1; i >= 0; i--)
        info = a.plain(i, i) == T{} ? i + 1 : info;
    job.infos[member] = info;
}
} // namespace

KERNEL_IN_PRECISIONS(lu, SystemJob, THREADS, factor_lu<T>(job))
KERNEL_IN_PRECISIONS(qr, SystemJob, THREADS, factor_qr<T>(job))
KERNEL_IN_PRECISIONS(permute, SystemJob, THREADS, permute<T>(job))
KERNEL_IN_PRECISIONS(inspect, SystemJob, THREADS, inspect<T>(job))
