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

// One that does not exist may be read: it is the first again.
struct Line {
    int64_t offsets[TWIST + 1] = {};
    bool exists;

    DEVICE Line(const Pass &pass, uint64_t number) : exists(number < pass.lines)
    {
        unsigned rest = exists ? unsigned(number) : 0;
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

// ---- Powers of two: a thread keeps its points in registers ----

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
template <class R, int points> DEVICE void twiddle(Complex<R> (&x)[points], R angle)
{
    Complex<R> one = turned(angle), two = one * one, four = sizeof(R) == 4 ? turned(4 * angle) : two * two,
               eight = four * four;
    Complex<R> fine[] = {{}, one, two, one * two}, coarse[] = {{}, four, eight, four * eight};
#pragma unroll
    for (int j = 1; j < points; j++)
        x[j] = x[j] * (j < 4 ? fine[j] : j % 4 == 0 ? coarse[j / 4] : fine[j % 4] * coarse[j / 4]);
}

// A gap after every 16 elements keeps the threads on different banks. padded(a + b) = padded(a) + padded(b) where the
// bits of a and b do not overlap, so each address is one that varies by thread plus one that does not.
DEVICE unsigned padded(unsigned i) { return i + i / 16; }

template <class R, int points> struct Worker {
    using T = Complex<R>;
    const Pass &pass;
    unsigned team;    // The threads of a line. Thread t has the elements t + j * team.
    unsigned t, line; // Within the block.
    T x[points];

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
        const T *first = static_cast<const T *>(pass.in.data) + locate().offsets[IN];
        const T *from = first + t * pass.in.step, *mirror = first + (pass.n - t) * pass.in.step;
        int64_t step = team * pass.in.step;
#pragma unroll
        for (int j = 0; j < points; j++)
            x[j] = from[j * step];
        if (pass.inverse && pass.folds) {
            T root = turned(angle(t, team * points));
#pragma unroll
            for (int j = 0; j < points; j++)
                x[j] = unfold(x[j], mirror[-j * step], rotated(root, j * 16 / points), j == 0 && t == 0);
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

    // It needs no twiddles, so it is the one whose radix may be less than the points.
    template <int radix> DEVICE void first_stage(unsigned wanted)
    {
        if constexpr (radix > 2) {
            if (wanted < radix)
                return first_stage<radix / 2>(wanted);
        }
        constexpr int count = points / radix;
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
        for (int j = 0; j < points; j++)
            to[padded(j * step)] = x[j];
    }

    DEVICE void transform()
    {
        unsigned done = 2U << (__builtin_ctz(team) - 1) % __builtin_ctz(points);
        first_stage<points>(done);
        take_place(pass.out);
#pragma unroll 1
        for (;; done *= points) {
            __syncthreads();
            const T *from = row() + padded(t);
#pragma unroll
            for (int j = 0; j < points; j++)
                x[j] = from[padded(j * team)];
            unsigned k = t & (done - 1);
            twiddle(x, angle(2 * k, done * points));
            butterfly<points, 1>(x);
            if (done == team)
                break;
            scatter((t - k) * points + k, done);
        }
    }

    // Returns the extra element, for thread 0.
    DEVICE T fold_result()
    {
        T root = turned(angle(t, team * points)), last = {x[0].re - x[0].im, 0};
        scatter(t, team);
        __syncthreads();
#pragma unroll
        for (int j = 0; j < points; j++)
            x[j] = R(0.5) *
                   fold(x[j], row()[padded(-(t + j * team) & (team * points - 1))], rotated(root, j * 16 / points));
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
                to[points * step] = last;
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
        for (int j = 0; j < points; j++)
            if (where.exists)
                to[j * step] = x[j];
    }
};

template <class R, int points> DEVICE void transform_power(const Pass &pass)
{
    Worker<R, points> worker = {pass, unsigned(pass.n) / points};
    worker.take_place(pass.in);
    worker.load();
    worker.transform();
    worker.store();
}

// ---- Any length, type and side ----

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

// The transform of a prime number of elements, in pairs that have conjugate roots. Root j is roots[j - 1].
template <int radix, class T> DEVICE void odd_butterfly(T *x, const T *roots)
{
    constexpr int half = radix / 2;
    T first = x[0], sums[half], differences[half];
#pragma unroll
    for (int j = 1; j <= half; j++) {
        sums[j - 1] = x[j] + x[radix - j];
        differences[j - 1] = times_minus_i(x[radix - j] - x[j]);
        x[0] = x[0] + sums[j - 1];
    }
#pragma unroll
    for (int k = 1; k <= half; k++) {
        T even = first, odd = {};
#pragma unroll
        for (int j = 1; j <= half; j++) {
            int power = j * k % radix;
            T root = power <= half ? roots[power - 1] : conjugated(roots[radix - power - 1]);
            even = even + root.re * sums[j - 1];
            odd = odd + root.im * differences[j - 1];
        }
        x[k] = even + odd;
        x[radix - k] = even - odd;
    }
}

// The block's lines pass from one buffer in shared memory to another at each stage.
template <class R> struct Buffers {
    using T = Complex<R>;
    const Pass &pass;
    unsigned n, done = 1;
    Line *lines;
    T *roots, *from, *to;

    DEVICE Buffers(const Pass &pass) : pass(pass), n(unsigned(pass.n)), lines(reinterpret_cast<Line *>(shared))
    {
        static_assert(sizeof(Line) == LINE_BYTES);
        roots = reinterpret_cast<T *>(lines + pass.block_lines), from = roots + n,
        to = from + pass.block_lines * pass.pitch;
        if (threadIdx.x < pass.block_lines)
            lines[threadIdx.x] = Line(pass, uint64_t(blockIdx.x) * pass.block_lines + threadIdx.x);
        for (unsigned k = threadIdx.x; 2 * k <= n; k += blockDim.x) {
            T root = turned(-R(2 * k) / R(n));
            roots[k ? n - k : 0] = conjugated(root);
            roots[k] = root;
        }
    }

    // Calls visit(line, index, element) for each element, in the order that suits a side.
    template <int unrolled, class Visit> DEVICE void visit_all(const Side &side, Visit visit)
    {
        Divisor inner(side.across ? pass.block_lines : n);
#pragma unroll unrolled
        for (unsigned e = threadIdx.x; e < pass.block_lines * n; e += blockDim.x) {
            unsigned high = inner.quotient(e), low = e - high * inner.value;
            unsigned line = side.across ? low : high, i = side.across ? high : low;
            visit(lines[line], i, from[line * pass.pitch + i]);
        }
    }

    // A thread has a butterfly.
    template <int radix> DEVICE void run_stage()
    {
        Divisor gap(n / radix), length(done);
        unsigned unit = gap.value / done;
        T own_roots[radix / 2];
#pragma unroll
        for (int j = 0; j < radix / 2; j++)
            own_roots[j] = roots[(j + 1) * gap.value];
#pragma unroll 1
        for (unsigned e = threadIdx.x; e < pass.block_lines * gap.value; e += blockDim.x) {
            unsigned start = gap.quotient(e) * pass.pitch, u = gap.remainder(e), k = length.remainder(u);
            T x[radix];
#pragma unroll
            for (int j = 0; j < radix; j++)
                x[j] = from[start + u + j * gap.value];
#pragma unroll
            for (int j = 1; j < radix && done > 1; j++)
                x[j] = x[j] * roots[j * k * unit];
            if constexpr (radix % 2)
                odd_butterfly<radix>(x, own_roots);
            else
                butterfly<radix, 1>(x);
#pragma unroll
            for (int j = 0; j < radix; j++)
                to[start + (u - k) * radix + k + j * done] = x[j];
        }
    }

    // For a larger radix, a thread has one result of a butterfly.
    DEVICE void run_long_stage(unsigned radix)
    {
        Divisor whole(n), length(done), merged(done * radix);
        unsigned gap = n / radix, unit = gap / done;
        for (unsigned e = threadIdx.x; e < pass.block_lines * n; e += blockDim.x) {
            unsigned start = whole.quotient(e) * pass.pitch, i = whole.remainder(e), k = merged.remainder(i);
            const T *input = from + start + merged.quotient(i) * done + length.remainder(k);
            T sum = *input;
#pragma unroll 2
            for (unsigned j = 1, root = k * unit; j < radix; j++, root = min(root + k * unit, root + k * unit - n))
                sum = input[j * gap] * roots[root] + sum;
            to[start + i] = sum;
        }
    }

    DEVICE void advance(unsigned radix)
    {
        switch (radix) {
        case 2: run_stage<2>(); break;
        case 3: run_stage<3>(); break;
        case 4: run_stage<4>(); break;
        case 5: run_stage<5>(); break;
        case 7: run_stage<7>(); break;
        case 8: run_stage<8>(); break;
        default: run_long_stage(radix);
        }
        T *old = from;
        from = to, to = old, done *= radix;
    }
};

template <class R> DEVICE void transform_mixed(const Pass &pass)
{
    using T = Complex<R>;
    Buffers<R> buffers(pass);
    __syncthreads();
    if (pass.in.type == Precision<T>::type && !pass.in.halved) // Without branches, several loads are under way at once.
        buffers.template visit_all<8>(pass.in, [&](const Line &line, unsigned i, T &x) {
            x = conjugated(static_cast<const T *>(pass.in.data)[line.offsets[IN] + i * pass.in.step], pass.inverse);
        });
    else
        buffers.template visit_all<1>(pass.in,
                                      [&](const Line &line, unsigned i, T &x) { x = read<T>(pass, line, i, pass.n); });
    __syncthreads();
    for (uint64_t radices = pass.radices; radices; radices >>= 8) {
        buffers.advance(uint8_t(radices));
        __syncthreads();
    }
    buffers.template visit_all<1>(pass.out, [&](const Line &line, unsigned i, const T &x) {
        if (line.exists)
            write(pass, line, i, pass.turn == 0 ? x : x * turned(R(double(line.offsets[TWIST] * i) * pass.turn)));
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

KERNEL_FOR(power_S, float, Pass, MOST_THREADS_SINGLE, transform_power<T, POINTS>(job))
KERNEL_FOR(power_D, double, Pass, MOST_THREADS_DOUBLE, transform_power<T, POINTS>(job))
KERNEL_IN_REALS(short_power, Pass, THREADS, transform_power<T, FEW_POINTS>(job))
KERNEL_FOR(mixed_S, float, Pass, MOST_THREADS_SINGLE, transform_mixed<T>(job))
KERNEL_FOR(mixed_D, double, Pass, MOST_THREADS_DOUBLE, transform_mixed<T>(job))
KERNEL_IN_REALS(copy, Pass, THREADS, copy<T>(job))
KERNEL_IN_REALS(fold, Pass, THREADS, fold_lines<T>(job))
KERNEL_IN_REALS(make_filter, Pass, THREADS, make_filter<T>(job))
KERNEL_IN_REALS(apply_filter, Pass, THREADS, apply_filter<T>(job))
