/* Every function of the Math API is within CUDA's documented bound of MPFR's result, special values included.
 *
 *     accuracy [SAMPLES [SEED [NAME]]]
 *
 * Prints the greatest error of each. As in CUDA's table, that is the distance in representable values from the
 * correctly rounded result. */
#include "reference.h"

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <limits>
#include <random>
#include <vector>

/* Where a function is allowed an absolute error instead. */
enum Slack { NONE, PAST_8, PAST_ORDER, NEGATIVE_ZEROS };

/* Name, arguments, the range of x that matters most for float and for double, the two bounds, and the slack. */
#define FUNCTIONS(X)                                          \
    X(exp, (x), -105, 89, -746, 710, 2, 1, NONE)              \
    X(exp2, (x), -151, 129, -1076, 1025, 2, 1, NONE)          \
    X(exp10, (x), -46, 39, -325, 309, 2, 1, NONE)             \
    X(expm1, (x), -20, 89, -40, 710, 1, 1, NONE)              \
    X(log, (x), 0, 4, 0, 4, 1, 1, NONE)                       \
    X(log2, (x), 0, 4, 0, 4, 1, 1, NONE)                      \
    X(log10, (x), 0, 12, 0, 12, 2, 1, NONE)                   \
    X(log1p, (x), -1, 3, -1, 3, 1, 1, NONE)                   \
    X(sin, (x), -2e5, 2e5, -2e12, 2e12, 2, 2, NONE)           \
    X(cos, (x), -2e5, 2e5, -2e12, 2e12, 2, 2, NONE)           \
    X(tan, (x), -2e5, 2e5, -2e12, 2e12, 4, 2, NONE)           \
    X(sinpi, (x), -9, 9, -9, 9, 1, 2, NONE)                   \
    X(cospi, (x), -9, 9, -9, 9, 1, 2, NONE)                   \
    X(asin, (x), -1, 1, -1, 1, 2, 2, NONE)                    \
    X(acos, (x), -1, 1, -1, 1, 2, 2, NONE)                    \
    X(atan, (x), -4, 4, -4, 4, 2, 2, NONE)                    \
    X(atan2, (x, y), -9, 9, -9, 9, 3, 2, NONE)                \
    X(sinh, (x), -90, 90, -711, 711, 3, 2, NONE)              \
    X(cosh, (x), -90, 90, -711, 711, 2, 1, NONE)              \
    X(tanh, (x), -10, 10, -20, 20, 2, 1, NONE)                \
    X(asinh, (x), -9, 9, -9, 9, 3, 3, NONE)                   \
    X(acosh, (x), 1, 9, 1, 9, 4, 3, NONE)                     \
    X(atanh, (x), -1, 1, -1, 1, 3, 2, NONE)                   \
    X(pow, (x, y), -1, 4, -1, 4, 4, 2, NONE)                  \
    X(sqrt, (x), 0, 4, 0, 4, 0, 0, NONE)                      \
    X(rsqrt, (x), 0, 4, 0, 4, 2, 1, NONE)                     \
    X(cbrt, (x), -8, 8, -8, 8, 1, 1, NONE)                    \
    X(rcbrt, (x), -8, 8, -8, 8, 1, 1, NONE)                   \
    X(hypot, (x, y), -9, 9, -9, 9, 3, 2, NONE)                \
    X(rhypot, (x, y), -9, 9, -9, 9, 2, 1, NONE)               \
    X(norm3d, (x, y, z), -9, 9, -9, 9, 3, 2, NONE)            \
    X(rnorm3d, (x, y, z), -9, 9, -9, 9, 2, 1, NONE)           \
    X(norm4d, (x, y, z, y), -9, 9, -9, 9, 3, 2, NONE)         \
    X(rnorm4d, (x, y, z, y), -9, 9, -9, 9, 2, 1, NONE)        \
    X(erf, (x), -4, 4, -6, 6, 2, 2, NONE)                     \
    X(erfc, (x), -4, 11, -6, 28, 4, 5, NONE)                  \
    X(erfcx, (x), -10, 30, -27, 60, 4, 4, NONE)               \
    X(normcdf, (x), -15, 6, -39, 9, 5, 5, NONE)               \
    X(erfinv, (x), -1, 1, -1, 1, 2, 5, NONE)                  \
    X(erfcinv, (x), 0, 2, 0, 2, 4, 6, NONE)                   \
    X(normcdfinv, (x), 0, 1, 0, 1, 5, 8, NONE)                \
    X(lgamma, (x), -30, 30, -30, 30, 6, 4, NEGATIVE_ZEROS)    \
    X(tgamma, (x), -45, 36, -185, 172, 5, 10, NONE)           \
    X(j0, (x), -12, 12, -12, 12, 9, 7, PAST_8)                \
    X(j1, (x), -12, 12, -12, 12, 9, 7, PAST_8)                \
    X(y0, (x), 0, 12, 0, 12, 9, 7, PAST_8)                    \
    X(y1, (x), 0, 12, 0, 12, 9, 7, PAST_8)                    \
    X(jn, (order, x), -300, 300, -300, 300, 0, 0, PAST_ORDER) \
    X(yn, (order, x), 0, 300, 0, 300, 2, 64, PAST_ORDER)      \
    X(cyl_bessel_i0, (x), -93, 93, -715, 715, 6, 6, NONE)     \
    X(cyl_bessel_i1, (x), -93, 93, -715, 715, 6, 6, NONE)     \
    X(fmod, (x, y), -99, 99, -99, 99, 0, 0, NONE)             \
    X(remainder, (x, y), -99, 99, -99, 99, 0, 0, NONE)        \
    X(round, (x), -9, 9, -9, 9, 0, 0, NONE)                   \
    X(ldexp, (x, exponent), -9, 9, -9, 9, 0, 0, NONE)

template <class T> struct Sample {
    T x, y, z, result;
    int order, exponent;
};
template <class T> using Kernel = void (*)(Sample<T> *);
typedef Wide (*Reference)(const Wide &x, const Wide &y, const Wide &z, int order, int exponent);

#define KERNEL(T, name, arguments)                                          \
    __global__ void run_##name(Sample<T> *samples)                          \
    {                                                                       \
        Sample<T> &sample = samples[blockIdx.x * blockDim.x + threadIdx.x]; \
        [[maybe_unused]] auto [x, y, z, result, order, exponent] = sample;  \
        sample.result = name arguments;                                     \
    }
#define KERNELS(name, arguments, ...) KERNEL(float, name##f, arguments) KERNEL(double, name, arguments)
FUNCTIONS(KERNELS)

enum { BLOCK = 128 };
static int sample_count = 1024;
static unsigned seed = 1;
static const char *only;

template <class T> static T from_bits(uint64_t bits)
{
    T x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* Consecutive values have consecutive ranks; so do the two zeros. */
template <class T> static __int128 rank(T x)
{
    uint64_t magnitude = 0;
    T a = std::fabs(x);
    memcpy(&magnitude, &a, sizeof a);
    return std::signbit(x) ? -1 - (__int128)magnitude : magnitude;
}

template <class T> class Source
{
    using Limits = std::numeric_limits<T>;
    std::mt19937_64 random{seed};
    double unit() { return (random() >> 11) * 0x1p-53; }
    T nudged(T x) { return x * (1 + std::ldexp(unit() - 0.5, -int(random() % (Limits::digits + 4)))); }

public:
    static constexpr T special[] = {
        0, 1, 2, 0.5, 3, Limits::infinity(), Limits::quiet_NaN(), Limits::max(), Limits::min(), Limits::denorm_min()};
    static constexpr int specials = 2 * sizeof special / sizeof *special;
    static T signed_special(int i) { return i % 2 ? -special[i / 2] : special[i / 2]; }

    T draw(double low, double high)
    {
        /* Poles, zeros and the joints between formulas. */
        static const double delicate[] = {0.5,
                                          1,
                                          1,
                                          2,
                                          M_SQRT2,
                                          M_SQRT1_2,
                                          8,
                                          2.404825557695773,
                                          5.520078110286311,
                                          3.8317059702075125,
                                          7.015586669815619,
                                          0.8935769662791675,
                                          3.957678419314858,
                                          7.086051060301773,
                                          2.197141326031017,
                                          5.429681040794135};
        double anywhere = low + (high - low) * unit();
        switch (random() % 8) {
        case 0: return from_bits<T>(random());
        case 1: return std::ldexp(anywhere, -int(random() % 48));
        case 2: return std::ldexp(anywhere, -int(random() % 10));
        case 3: return nudged(delicate[random() % 16]) * (random() % 4 ? 1 : -1);
        case 4: return high > 1e5 ? std::rint(anywhere * unit() * M_2_PI) * M_PI_2l : nudged(std::rint(anywhere));
        default: return anywhere;
        }
    }

    Sample<T> sample(int i, double low, double high)
    {
        Sample<T> s = {draw(low, high),
                       draw(-9, 9),
                       draw(-9, 9),
                       0,
                       random() % 8 ? int(random() % 24) : 128,
                       int(random() % (5 * Limits::max_exponent)) - 5 * Limits::max_exponent / 2};
        /* A power that is near the ends of the range, where the logarithm's error counts most. */
        if (random() % 4 == 0)
            s.y = (2 * unit() - 1) * Limits::max_exponent / std::log2(std::fabs(s.x));
        if (i < specials * specials) {
            s.x = signed_special(i % specials);
            s.y = signed_special(i / specials);
        }
        return s;
    }
};

template <class T> static bool within_slack(Slack slack, const Sample<T> &s, double want)
{
    bool single = sizeof(T) == 4;
    double error = std::fabs(s.result - want), bessel_limit = single ? 2.2e-6 : 5e-12;
    switch (slack) {
    case PAST_8: return std::fabs(s.x) >= 8 && error <= bessel_limit;
    case PAST_ORDER: return error <= bessel_limit;
    case NEGATIVE_ZEROS:
        return s.x > (sizeof(T) == 4 ? -10.001 : -23.0001) && s.x < -2.2637 &&
               error <= std::numeric_limits<T>::epsilon();
    default: return false;
    }
}

template <class T> static bool launch(Kernel<T> kernel, std::vector<Sample<T>> &samples)
{
    size_t size = samples.size() * sizeof samples[0];
    void *device = nullptr, *arguments[] = {&device};
    cudaMalloc(&device, size);
    cudaMemcpy(device, samples.data(), size, cudaMemcpyHostToDevice);
    cudaLaunchKernel((const void *)kernel, samples.size() / BLOCK, BLOCK, arguments, 0, 0);
    cudaMemcpy(samples.data(), device, size, cudaMemcpyDeviceToHost);
    cudaFree(device);
    return cudaGetLastError() == cudaSuccess;
}

template <class T>
static bool check(const char *name, Kernel<T> kernel, Reference reference, double low, double high, int bound,
                  Slack slack)
{
    if (only && strcmp(only, name) != 0)
        return true;
    Source<T> source;
    std::vector<Sample<T>> samples((sample_count + BLOCK - 1) / BLOCK * BLOCK);
    for (size_t i = 0; i < samples.size(); i++)
        samples[i] = source.sample(i, low, high);
    if (!launch(kernel, samples)) {
        printf("%-16s FAIL: the kernel did not run\n", name);
        return false;
    }
    double worst = 0;
    for (const Sample<T> &s : samples) {
        Wide exact = reference(s.x, s.y, s.z, s.order, s.exponent);
        T want = sizeof(T) == 4 ? mpfr_get_flt(exact.value, MPFR_RNDN) : exact.near();
        double distance = std::fabs(double(rank(s.result) - rank(want)));
        if (std::isnan(want) || std::isnan(s.result))
            distance = std::isnan(want) == std::isnan(s.result) ? 0 : INFINITY;
        else if (distance != 0 && (mpfr_zero_p(exact.value) || mpfr_inf_p(exact.value)))
            distance = INFINITY;
        if (within_slack(slack, s, want))
            continue;
        if (distance > bound) {
            printf("%-16s FAIL at x=%a y=%a z=%a order=%d exponent=%d: got %a, want %a\n", name, s.x, s.y, s.z, s.order,
                   s.exponent, s.result, want);
            return false;
        }
        worst = std::fmax(worst, distance);
    }
    printf("%-16s %.0f of %d ulp\n", name, worst, bound);
    return true;
}

int main(int argc, char **argv)
{
    sample_count = argc > 1 ? atoi(argv[1]) : sample_count;
    seed = argc > 2 ? atoi(argv[2]) : seed;
    only = argc > 3 ? argv[3] : nullptr;
    bool ok = true;
#define CHECK(name, arguments, float_low, float_high, low, high, float_bound, bound, slack)             \
    {                                                                                                   \
        Reference exact = [](const Wide &x, const Wide &y, const Wide &z, int order, int exponent) {    \
            return reference::name arguments;                                                           \
        };                                                                                              \
        ok &= check<float>(#name "f", run_##name##f, exact, float_low, float_high, float_bound, slack); \
        ok &= check<double>(#name, run_##name, exact, low, high, bound, slack);                         \
    }
    FUNCTIONS(CHECK)
    return !ok;
}
