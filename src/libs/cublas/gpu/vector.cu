// Level 1: operations on each element, reductions, and making rotations.
#include "libs/common/elements.cuh"
#include "libs/cublas/gpu/jobs.h"

namespace
{
enum Use { NONE, IN, OUT, BOTH };

template <class T> struct alignas(PACK_BYTES) Pack {
    static constexpr int count = PACK_BYTES / sizeof(T);
    T at[count];
};

// Calls step(index, x, y) for this thread's elements. It loads `depth` packs before it uses one.
template <class T, Use x_use, Use y_use, int depth = 1, class Step> DEVICE void walk(const VectorJob &job, Step step)
{
    auto *xs = static_cast<Pack<T> *>(job.x.data), *ys = static_cast<Pack<T> *>(job.y.data);
    for (int64_t first = int64_t(blockIdx.x) * depth * THREADS + threadIdx.x; first < job.packs;
         first += depth * threads_in_grid()) {
        Pack<T> x[depth] = {}, y[depth] = {};
#pragma unroll
        for (int64_t d = 0, p = first; d < depth; d++, p += THREADS) {
            if (x_use & IN && p < job.packs)
                x[d] = xs[p];
            if (y_use & IN && p < job.packs)
                y[d] = ys[p];
        }
#pragma unroll
        for (int64_t d = 0, p = first; d < depth; d++, p += THREADS) {
            if (p >= job.packs)
                continue;
#pragma unroll
            for (int e = 0; e < Pack<T>::count; e++)
                step(p * Pack<T>::count + e, x[d].at[e], y[d].at[e]);
            if (x_use & OUT)
                xs[p] = x[d];
            if (y_use & OUT)
                ys[p] = y[d];
        }
    }
#pragma unroll 1
    for (int64_t i = job.packs * Pack<T>::count + thread_in_grid(); i < job.n; i += threads_in_grid()) {
        T x = x_use & IN ? load<T>(job.x.data, job.x.type, i * job.x.step) : T{};
        T y = y_use & IN ? load<T>(job.y.data, job.y.type, i * job.y.step) : T{};
        step(i, x, y);
        if (x_use & OUT)
            store(job.x.data, job.x.type, i * job.x.step, x);
        if (y_use & OUT)
            store(job.y.data, job.y.type, i * job.y.step, y);
    }
}

// ---- Element by element ----

template <class T> DEVICE void axpy(const VectorJob &job)
{
    T alpha = value_of<T>(job.factors[0]);
    if (!(alpha == T{}))
        walk<T, IN, BOTH>(job, [=](int64_t, T x, T &y) { y = alpha * x + y; });
}

template <class T> DEVICE void scale(const VectorJob &job)
{
    T alpha = value_of<T>(job.factors[0]);
    bool real = imaginary_part(alpha) == 0;
    walk<T, BOTH, NONE>(job, [=](int64_t, T &x, T) { x = real ? real_part(alpha) * x : alpha * x; });
}

template <class T> DEVICE void exchange(T &x, T &y)
{
    T old = x;
    x = y, y = old;
}

// (x, y) = (xx x + xy y, yx x + yy y)
template <class T> DEVICE void transform(const VectorJob &job, T xx, T xy, T yx, T yy)
{
    walk<T, BOTH, BOTH>(job, [=](int64_t, T &x, T &y) {
        T old = x;
        x = xx * old + xy * y;
        y = yx * old + yy * y;
    });
}

template <class T> DEVICE void rotate(const VectorJob &job)
{
    T c = number<T>(real_part(value_of<T>(job.factors[0]))), s = value_of<T>(job.factors[1]);
    transform(job, c, s, -conjugated(s), c);
}

// The flag says which elements of the matrix are implied.
enum { IDENTITY = -2, ALL_GIVEN = -1, DIAGONAL_IMPLIED = 0, DIAGONAL_GIVEN = 1 };

template <class T> DEVICE void rotate_modified(const VectorJob &job)
{
    T flag = value_of<T>(job.factors[0]);
    auto element = [&](int place, bool given, T implied) { return given ? value_of<T>(job.factors[place]) : implied; };
    if (flag != IDENTITY)
        transform(job, element(1, flag != 0, 1), element(3, flag <= 0, 1), element(2, flag <= 0, -1),
                  element(4, flag != 0, 1));
}

// ---- Reductions. Each has a total, which starts as `none`. ----

template <class T> struct Dot {
    static constexpr Use y_use = IN;
    T sum;

    static DEVICE Dot none() { return {}; }
    DEVICE void add(const VectorJob &job, int64_t, T x, T y) { sum = conjugated(x, job.variant) * y + sum; }
    DEVICE Dot operator+(Dot other) const { return {sum + other.sum}; }
    DEVICE void finish(const VectorJob &job) const { store(job.result, job.result_type, 0, sum); }
};

template <class T> struct Sizes {
    static constexpr Use y_use = NONE;
    Real<T> sum;

    static DEVICE Sizes none() { return {}; }
    DEVICE void add(const VectorJob &, int64_t, T x, T) { sum += size_of(x); }
    DEVICE Sizes operator+(Sizes other) const { return {sum + other.sum}; }
    DEVICE void finish(const VectorJob &job) const { store(job.result, job.result_type, 0, number<T>(sum)); }
};

// Squares of three magnitudes are summed apart, each scaled to stay in range (Blue, "A portable Fortran program to find
// the Euclidean norm of a vector", 1978).
template <class T> struct Norm {
    using R = Real<T>;
    static constexpr Use y_use = NONE;
    static constexpr R limit = R(sizeof(R) == 4 ? 0x1p40 : 0x1p400), scale = R(sizeof(R) == 4 ? 0x1p86 : 0x1p600);
    R small, medium, large;

    static DEVICE Norm none() { return {}; }
    DEVICE void add(const VectorJob &, int64_t, T x, T)
    {
        bool is_small = size_of(x)<1 / limit, is_large = size_of(x)> limit;
        x = (is_small ? scale : is_large ? 1 / scale : 1) * x;
        R square = real_part(x * conjugated(x));
        small += is_small ? square : 0;
        large += is_large ? square : 0;
        medium += is_small || is_large ? 0 : square;
    }
    DEVICE Norm operator+(Norm other) const
    {
        return {small + other.small, medium + other.medium, large + other.large};
    }
    DEVICE void finish(const VectorJob &job) const
    {
        R norm = large > 0     ? sqrt(large + medium / scale / scale) * scale
                 : medium == 0 ? sqrt(small) / scale
                               : sqrt(medium + small / scale / scale);
        store(job.result, job.result_type, 0, number<T>(norm));
    }
};

// The first of equals wins, and NaN loses.
template <class T> struct Search {
    static constexpr Use y_use = NONE;
    Real<T> score;
    int64_t index;

    static DEVICE Search none() { return {-INFINITY, INT64_MAX}; }
    DEVICE void add(const VectorJob &job, int64_t i, T x, T)
    {
        *this = *this + Search{fmax(job.variant ? -size_of(x) : size_of(x), none().score), i};
    }
    DEVICE Search operator+(Search other) const
    {
        bool loses = other.score > score || (other.score == score && other.index < index);
        return {loses ? other.score : score, loses ? other.index : index};
    }
    DEVICE void finish(const VectorJob &job) const
    {
        int64_t place = index == none().index ? 0 : index + 1;
        if (job.result_type == CUDA_R_64F) // It stands for its size.
            *static_cast<int64_t *>(job.result) = place;
        else
            *static_cast<int *>(job.result) = int(place);
    }
};

template <class T, class Total> DEVICE void reduce(const VectorJob &job)
{
    static_assert(sizeof(Total) <= PARTIAL_BYTES);
    Total total = Total::none(), *partials = static_cast<Total *>(job.partials);
    if (job.partial_count) {
        for (unsigned i = threadIdx.x; i < job.partial_count; i += THREADS)
            total = total + partials[i];
    } else {
        walk<T, IN, Total::y_use, Total::y_use ? 2 : 4>(job, [&](int64_t i, T x, T y) { total.add(job, i, x, y); });
    }
    total = join_block(total);
    if (threadIdx.x == 0 && gridDim.x == 1)
        total.finish(job);
    else if (threadIdx.x == 0)
        partials[blockIdx.x] = total;
}

// ---- Making rotations in device memory. cpu_vector.c makes those in host memory. ----

using Wide = Complex<double>;
template <class T = double> DEVICE T get(const Vector &v) { return load<T>(v.data, v.type); }
template <class T> DEVICE void put(const Vector &v, T value, int i = 0) { store(v.data, v.type, i, value); }
} // namespace

KERNEL_IN_PRECISIONS(axpy, VectorJob, THREADS, axpy<T>(job))
KERNEL_IN_PRECISIONS(scal, VectorJob, THREADS, scale<T>(job))
KERNEL_IN_PRECISIONS(copy, VectorJob, THREADS, walk<T, IN, OUT>(job, [](int64_t, T x, T &y) { y = x; }))
KERNEL_IN_PRECISIONS(swap, VectorJob, THREADS, walk<T, BOTH, BOTH>(job, [](int64_t, T &x, T &y) { exchange(x, y); }))
KERNEL_IN_PRECISIONS(rot, VectorJob, THREADS, rotate<T>(job))
KERNEL_IN_REALS(rotm, VectorJob, THREADS, rotate_modified<T>(job))
KERNEL_IN_PRECISIONS(dot, VectorJob, THREADS, reduce<T, Dot<T>>(job))
KERNEL_IN_PRECISIONS(asum, VectorJob, THREADS, reduce<T, Sizes<T>>(job))
KERNEL_IN_PRECISIONS(nrm2, VectorJob, THREADS, reduce<T, Norm<T>>(job))
KERNEL_IN_PRECISIONS(search, VectorJob, THREADS, reduce<T, Search<T>>(job))

extern "C" __global__ void rotg_real(const RotationJob job)
{
    double a = get(job.a), b = get(job.b);
    bool a_larger = fabs(a) > fabs(b);
    double length = copysign(hypot(a, b), a_larger ? a : b);
    double c = length != 0 ? a / length : 1, s = length != 0 ? b / length : 0;
    put(job.a, length);
    put(job.b, a_larger || length == 0 ? s : c != 0 ? 1 / c : 1);
    put(job.c, c);
    put(job.x, s);
}

extern "C" __global__ void rotg_complex(const RotationJob job)
{
    Wide a = get<Wide>(job.a), b = get<Wide>(job.b);
    double size = hypot(a.re, a.im), length = hypot(size, hypot(b.re, b.im));
    put(job.a, size == 0 ? b : length * (a / size));
    put(job.c, size == 0 ? 0 : size / length);
    put(job.x, size == 0 ? Wide{1, 0} : a / size * conjugated(b) / length);
}

// Lawson, Hanson, Kincaid and Krogh, "Basic linear algebra subprograms for Fortran usage", 1979, appendix A.
extern "C" __global__ void rotmg(const RotationJob job)
{
    constexpr double step = 4096, limit = step * step;
    double d1 = get(job.a), d2 = get(job.b), x = get(job.x), y = get(job.y);
    double xx = 1, xy = 1, yx = -1, yy = 1, flag = ALL_GIVEN;
    if (d1 >= 0 && d2 * y == 0)
        return put(job.c, double(IDENTITY));
    bool x_larger = fabs(d1 * x * x) > fabs(d2 * y * y);
    if (d1 < 0 || (!x_larger && d2 < 0)) {
        xx = xy = yx = yy = d1 = d2 = x = 0;
    } else if (x_larger) {
        flag = DIAGONAL_IMPLIED, yx = -y / x, xy = d2 * y / (d1 * x);
        double u = 1 - xy * yx;
        d1 /= u, d2 /= u, x *= u;
    } else {
        flag = DIAGONAL_GIVEN, xx = d1 * x / (d2 * y), yy = x / y;
        double u = 1 + xx * yy;
        exchange(d1, d2);
        d1 /= u, d2 /= u, x = y * u;
    }
    auto rescale = [&](double &d, double &left, double &right) {
        double all = 1;
        while (d != 0 && isfinite(d) && (fabs(d) <= 1 / limit || fabs(d) >= limit)) {
            double factor = fabs(d) < 1 ? 1 / step : step;
            flag = ALL_GIVEN, d /= factor * factor, all *= factor;
        }
        left *= all, right *= all;
        return all;
    };
    x *= rescale(d1, xx, xy);
    rescale(d2, yx, yy);
    put(job.a, d1), put(job.b, d2), put(job.x, x), put(job.c, flag);
    if (flag != DIAGONAL_IMPLIED)
        put(job.c, xx, 1), put(job.c, yy, 4);
    if (flag != DIAGONAL_GIVEN)
        put(job.c, yx, 2), put(job.c, xy, 3);
}
