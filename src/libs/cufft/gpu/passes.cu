// Transforms of lines that fit in shared memory, and the steps from which longer ones are made.
//
// Only the forward transform is written: the inverse is the same between two conjugations. Both kernels are Stockham's
// algorithm, which needs no reordering. A stage of radix r makes transforms of length r * done from those of length
// `done`, by butterflies whose inputs are n / r apart. Roots of unity are computed, so a plan holds no memory.
#include "libs/common/elements.cuh"
#include "libs/cufft/gpu/pass.h"

namespace
{
extern __shared__ Complex<double> shared[];

// The point that is so many half circles along the unit circle.
template <class R> DEVICE Complex<R> turned(R angle)
{
    Complex<R> point;
    if constexpr (sizeof(R) == 4)
        sincospif(angle, &point.im, &point.re);
    else
        sincospi(angle, &point.im, &point.re);
    return point;
}

template <class T> DEVICE T times_minus_i(T x) { return {x.im, -x.re}; }

struct Line {
    int64_t offsets[TWIST + 1] = {};
    bool exists;

    DEVICE Line(const Pass &pass, uint64_t number) : exists(number < pass.lines)
    {
        unsigned rest = unsigned(number);
#pragma unroll 1
        for (int l = 0; l < pass.loop_count; l++) {
            unsigned count = unsigned(pass.loops[l].count), outer = l + 1 < pass.loop_count ? rest / count : 0;
#pragma unroll
            for (int o = IN; o <= TWIST; o++)
                offsets[o] += (rest - outer * count) * pass.loops[l].strides[o];
            rest = outer;
        }
    }
};

// Element k of a real line's spectrum is half of this, where a and b are elements k and n - k of the spectrum of its
// pairs, and `root` is k / n half circles backwards. Between two conjugations, the same leads back.
template <class T> DEVICE T fold(T a, T b, T root)
{
    return a + conjugated(b) + times_minus_i(root * (a - conjugated(b)));
}

// The first and last elements of a real line's spectrum count as real.
template <class T> DEVICE T unfold(T a, T b, T root, bool at_ends)
{
    return fold<T>({a.re, at_ends ? 0 : -a.im}, {b.re, at_ends ? 0 : -b.im}, root);
}

// ---- Powers of two: a thread keeps POINTS elements in registers ----

// x, turned backwards by so many 32nds of a circle: a constant below 16.
template <class R> DEVICE Complex<R> rotated(Complex<R> x, int steps)
{
    constexpr double cosines[] = {1,
                                  0.98078528040323044913,
                                  0.92387953251128675613,
                                  0.83146961230254523708,
                                  0.70710678118654752440,
                                  0.55557023301960222474,
                                  0.38268343236508977173,
                                  0.19509032201612826785};
    if (steps >= 8)
        x = times_minus_i(x), steps -= 8;
    return steps == 0 ? x : x * Complex<R>{R(cosines[steps]), R(-cosines[8 - steps])};
}

// The transform of `radix` elements that are `step` apart, in place.
template <int radix, int step, class T> DEVICE void butterfly(T *x)
{
    if constexpr (radix > 1) {
        butterfly<radix / 2, 2 * step>(x);
        butterfly<radix / 2, 2 * step>(x + step);
        T result[radix];
#pragma unroll
        for (int k = 0; k < radix / 2; k++) {
            T even = x[2 * k * step], odd = rotated(x[(2 * k + 1) * step], k * 32 / radix);
            result[k] = even + odd;
            result[k + radix / 2] = even - odd;
        }
#pragma unroll
        for (int k = 0; k < radix; k++)
            x[k * step] = result[k];
    }
}

// Turns element j by j times the angle. No factor is a product of more than four roots that were rounded once.
template <class R> DEVICE void twiddle(Complex<R> (&x)[POINTS], R angle)
{
    Complex<R> one = turned(angle), two = one * one, four = sizeof(R) == 4 ? turned(4 * angle) : two * two,
               eight = four * four;
    Complex<R> fine[] = {{}, one, two, one * two}, coarse[] = {{}, four, eight, four * eight};
#pragma unroll
    for (int j = 1; j < POINTS; j++)
        x[j] = x[j] * (j < 4 ? fine[j] : j % 4 == 0 ? coarse[j / 4] : fine[j % 4] * coarse[j / 4]);
}

// A gap after every 16 elements keeps the threads on different banks. padded(a + b) = padded(a) + padded(b) where the
// bits of a and b do not overlap, so each address is one that varies by thread plus one that does not.
DEVICE unsigned padded(unsigned i) { return i + i / 16; }

template <class R> struct Worker {
    using T = Complex<R>;
    const Pass &pass;
    unsigned team;    // The threads of a line. Thread t has the elements t + j * team.
    unsigned t, line; // Within the block.
    T x[POINTS];

    // Neighbouring threads get elements that are neighbours on that side. They may change places at any exchange.
    DEVICE void take_place(const Side &side)
    {
        unsigned inner = side.across ? pass.block_lines : team;
        unsigned low = threadIdx.x & (inner - 1), high = threadIdx.x >> __builtin_ctz(inner);
        t = side.across ? high : low;
        line = side.across ? low : high;
    }

    DEVICE Line locate() const { return {pass, uint64_t(blockIdx.x) * pass.block_lines + line}; }
    DEVICE T *row() const { return reinterpret_cast<T *>(shared) + line * pass.pitch; }
    DEVICE R angle(unsigned k, unsigned power_of_two) const
    {
        return -R(k) * R(__uint_as_float((127 - __builtin_ctz(power_of_two)) << 23));
    }

    DEVICE void load()
    {
        Line where = locate();
        const T *first = static_cast<const T *>(pass.in.data) + (where.exists ? where.offsets[IN] : 0);
        const T *from = first + t * pass.in.step, *mirror = first + (pass.n - t) * pass.in.step;
        int64_t step = team * pass.in.step;
#pragma unroll
        for (int j = 0; j < POINTS; j++)
            x[j] = from[j * step];
        if (pass.inverse && pass.folds) {
            T root = turned(angle(t, team * POINTS));
#pragma unroll
            for (int j = 0; j < POINTS; j++)
                x[j] = unfold(x[j], mirror[-j * step], rotated(root, j), j == 0 && t == 0);
        } else if (pass.inverse) {
            conjugate();
        }
    }

    DEVICE void conjugate()
    {
#pragma unroll
        for (T &element : x)
            element = conjugated(element);
    }

    // It needs no twiddles, so it is the one whose radix may be less than POINTS.
    template <int radix> DEVICE void first_stage()
    {
        constexpr int count = POINTS / radix;
#pragma unroll
        for (int b = 0; b < count; b++) {
            butterfly<radix, count>(x + b);
            T *to = row() + padded(t * radix) + padded(b * team * radix);
#pragma unroll
            for (int r = 0; r < radix; r++)
                to[r] = x[b + r * count];
        }
    }

    DEVICE void scatter(unsigned first, unsigned step)
    {
        __syncthreads();
        T *to = row() + padded(first);
#pragma unroll
        for (int j = 0; j < POINTS; j++)
            to[padded(j * step)] = x[j];
    }

    DEVICE void transform()
    {
        unsigned done = 2U << (__builtin_ctz(team) + 3) % 4;
        switch (done) {
        case 2: first_stage<2>(); break;
        case 4: first_stage<4>(); break;
        case 8: first_stage<8>(); break;
        default: first_stage<16>();
        }
        take_place(pass.out);
#pragma unroll 1
        for (;; done *= POINTS) {
            __syncthreads();
            const T *from = row() + padded(t);
#pragma unroll
            for (int j = 0; j < POINTS; j++)
                x[j] = from[padded(j * team)];
            unsigned k = t & (done - 1);
            twiddle(x, angle(2 * k, done * POINTS));
            butterfly<POINTS, 1>(x);
            if (done == team)
                break;
            scatter((t - k) * POINTS + k, done);
        }
    }

    // Returns the extra element, for thread 0.
    DEVICE T fold_result()
    {
        T root = turned(angle(t, team * POINTS)), last = {x[0].re - x[0].im, 0};
        scatter(t, team);
        __syncthreads();
#pragma unroll
        for (int j = 0; j < POINTS; j++)
            x[j] = R(0.5) * fold(x[j], row()[padded(-(t + j * team) & (team * POINTS - 1))], rotated(root, j));
        return last;
    }

    DEVICE void store()
    {
        Line where = locate();
        T *to = static_cast<T *>(pass.out.data) + where.offsets[OUT] + t * pass.out.step;
        int64_t step = team * pass.out.step;
        if (pass.folds && !pass.inverse) {
            T last = fold_result();
            if (t == 0 && where.exists)
                to[POINTS * step] = last;
        } else if (pass.turn != 0) {
            double turn = double(where.offsets[TWIST]) * pass.turn;
            T start = turned(R(turn * t));
            twiddle(x, R(turn * team));
#pragma unroll
            for (T &element : x)
                element = element * start;
        }
        if (pass.inverse)
            conjugate();
#pragma unroll
        for (int j = 0; j < POINTS; j++)
            if (where.exists)
                to[j * step] = x[j];
    }
};

template <class R> DEVICE void transform_power(const Pass &pass)
{
    Worker<R> worker = {pass, unsigned(pass.n) / POINTS};
    worker.take_place(pass.in);
    worker.load();
    worker.transform();
    worker.store();
}

// ---- Any length, type and side: a thread computes an element of a stage at a time ----

template <class T> DEVICE T read(const Pass &pass, const Line &line, int64_t i, int64_t n)
{
    bool mirrored = pass.in.halved && 2 * i > n;
    T value = load<T>(pass.in.data, pass.in.type, line.offsets[IN] + (mirrored ? n - i : i) * pass.in.step);
    return conjugated(value, mirrored != pass.inverse);
}

template <class T> DEVICE void write(const Pass &pass, const Line &line, int64_t i, T value)
{
    if (!pass.out.halved || 2 * i <= pass.n)
        store(pass.out.data, pass.out.type, line.offsets[OUT] + i * pass.out.step, conjugated(value, pass.inverse));
}

// Division by a number that is fixed for a loop. It is exact while the product of the two is below 2^32.
struct Divisor {
    unsigned value, inverse;

    DEVICE Divisor(unsigned d) : value(d), inverse(~0U / d + 1) {}
    DEVICE unsigned quotient(unsigned n) const { return value == 1 ? n : __umulhi(n, inverse); }
    DEVICE unsigned remainder(unsigned n) const { return n - quotient(n) * value; }
};

// Calls visit(line, index, place in a buffer) for each element of the block's lines, in the order that suits a side.
template <class Visit> DEVICE void for_each_element(const Pass &pass, const Side &side, Visit visit)
{
    unsigned n = unsigned(pass.n);
    Divisor inner(side.across ? pass.block_lines : n);
#pragma unroll 1
    for (unsigned e = threadIdx.x; e < pass.block_lines * n; e += blockDim.x) {
        unsigned number = side.across ? inner.remainder(e) : inner.quotient(e),
                 i = side.across ? inner.quotient(e) : inner.remainder(e);
        Line line(pass, uint64_t(blockIdx.x) * pass.block_lines + number);
        if (line.exists)
            visit(line, i, number * pass.pitch + i);
    }
}

template <class T>
DEVICE void run_stage(const Pass &pass, const T *roots, const T *from, T *to, Divisor done, unsigned radix)
{
    unsigned n = unsigned(pass.n), gap = n / radix;
    Divisor length(n), merged(done.value * radix);
    unsigned unit = n / merged.value;
    for (unsigned e = threadIdx.x; e < pass.block_lines * n; e += blockDim.x) {
        unsigned start = length.quotient(e) * pass.pitch, i = length.remainder(e), k = merged.remainder(i);
        const T *input = from + start + merged.quotient(i) * done.value + done.remainder(k);
        T sum = *input;
#pragma unroll 1
        for (unsigned r = 1, root = k * unit; r < radix; r++, root = min(root + k * unit, root + k * unit - n))
            sum = input[r * gap] * roots[root] + sum;
        to[start + i] = sum;
    }
}

template <class R> DEVICE void transform_mixed(const Pass &pass)
{
    using T = Complex<R>;
    int n = int(pass.n);
    T *roots = reinterpret_cast<T *>(shared), *from = roots + n, *to = from + pass.block_lines * pass.pitch;
    for (int k = threadIdx.x; k < n; k += blockDim.x)
        roots[k] = turned(R(2 * (2 * k > n ? n - k : -k)) / R(n));
    for_each_element(pass, pass.in,
                     [&](const Line &line, unsigned i, unsigned place) { from[place] = read<T>(pass, line, i, n); });
    __syncthreads();
    unsigned done = 1;
    for (uint64_t radices = pass.radices; radices; done *= uint8_t(radices), radices >>= 8) {
        run_stage(pass, roots, from, to, done, uint8_t(radices));
        T *old = from;
        from = to, to = old;
        __syncthreads();
    }
    for_each_element(pass, pass.out, [&](const Line &line, unsigned i, unsigned place) {
        write(pass, line, i,
              pass.turn == 0 ? from[place] : from[place] * turned(R(double(line.offsets[TWIST] * i) * pass.turn)));
    });
}

// ---- Steps that have a thread for each element ----

struct Element {
    Line line;
    int64_t i;

    static DEVICE Element mine(const Pass &pass, int64_t length)
    {
        int64_t inner = pass.out.across ? pass.lines : length, high = thread_in_grid() / inner,
                low = thread_in_grid() - high * inner;
        Element e = {{pass, uint64_t(pass.out.across ? low : high)}, pass.out.across ? high : low};
        e.line.exists &= e.i < length;
        return e;
    }
};

// With c(j) = exp(-i pi j^2 / n), the transform of x is c times the convolution of c x with the conjugate of c.
template <class R> DEVICE Complex<R> chirp(int64_t j, int64_t n)
{
    return turned(R(double(n - (j * j + n) % (2 * n)) / double(n)));
}

template <class R> DEVICE void copy(const Pass &pass)
{
    auto [line, i] = Element::mine(pass, pass.n);
    if (!line.exists)
        return;
    Complex<R> value = i < pass.filled ? read<Complex<R>>(pass, line, i, pass.filled) : Complex<R>{};
    write(pass, line, i, pass.chirp && i < pass.filled ? value * chirp<R>(i, pass.chirp) : value);
}

// The conjugate chirp, wrapped round one line, and scaled for the transform back.
template <class R> DEVICE void make_filter(const Pass &pass)
{
    auto [line, i] = Element::mine(pass, pass.n);
    int64_t j = min(i, pass.n - i);
    if (line.exists)
        write(pass, line, i, j < pass.chirp ? chirp<R>(j, pass.chirp) / R(pass.n) : Complex<R>{});
}

template <class R> DEVICE void apply_filter(const Pass &pass)
{
    using T = Complex<R>;
    auto [line, i] = Element::mine(pass, pass.n);
    T *element = static_cast<T *>(pass.out.data) + line.offsets[OUT] + i * pass.out.step;
    if (line.exists)
        *element = *element * static_cast<const T *>(pass.in.data)[i];
}

// A thread has the elements k and n - k, so this works in place.
template <class R> DEVICE void fold_lines(const Pass &pass)
{
    using T = Complex<R>;
    auto [line, k] = Element::mine(pass, pass.n / 2 + 1);
    if (!line.exists)
        return;
    const T *from = static_cast<const T *>(pass.in.data) + line.offsets[IN];
    T *to = static_cast<T *>(pass.out.data) + line.offsets[OUT];
    int64_t other = pass.n - k;
    T a = from[k * pass.in.step], b = from[(k || pass.inverse ? other : 0) * pass.in.step];
    auto result = [&, at_ends = k == 0](T own, T mirror, T root) {
        return pass.inverse ? conjugated(unfold(own, mirror, root, at_ends)) : R(0.5) * fold(own, mirror, root);
    };
    T root = turned(R(-double(k) / double(pass.n)));
    to[k * pass.out.step] = result(a, b, root);
    if (k || !pass.inverse)
        to[other * pass.out.step] = result(b, a, -conjugated(root));
}
} // namespace

KERNEL_FOR(power_S, float, Pass, MOST_THREADS_SINGLE, transform_power<T>(job))
KERNEL_FOR(power_D, double, Pass, MOST_THREADS_DOUBLE, transform_power<T>(job))
KERNEL_IN_REALS(mixed, Pass, MOST_THREADS_SINGLE, transform_mixed<T>(job))
KERNEL_IN_REALS(copy, Pass, THREADS, copy<T>(job))
KERNEL_IN_REALS(fold, Pass, THREADS, fold_lines<T>(job))
KERNEL_IN_REALS(make_filter, Pass, THREADS, make_filter<T>(job))
KERNEL_IN_REALS(apply_filter, Pass, THREADS, apply_filter<T>(job))
