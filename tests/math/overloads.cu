// The C++ face of the Math API on both sides: overloads, promotions, std::complex, and CUDA's extra functions.
#include <algorithm>
#include <complex>
#include <cstdio>
#include <math_constants.h>
#include <type_traits>

#define HAS_TYPE(T, ...) static_assert(std::is_same<T, decltype(__VA_ARGS__)>::value, #__VA_ARGS__)
#define EXPECT(...) ((__VA_ARGS__) ? 0 : (++*failures, printf("line %d\n", __LINE__)))

__host__ __device__ static bool near(double x, double y) { return fabs(x - y) <= 1e-6 * fabs(y); }

/* `one` is 1, which the compiler cannot know. */
__host__ __device__ static void check(int one, int *failures)
{
    float x = one;
    HAS_TYPE(float, std::sin(x));
    HAS_TYPE(float, rsqrt(x));
    HAS_TYPE(double, sqrt(one));
    HAS_TYPE(double, pow(x, one));
    HAS_TYPE(double, min(x, 2.0));
    HAS_TYPE(unsigned, min(one, 2u));
    HAS_TYPE(float, abs(x));
    HAS_TYPE(bool, isnan(x));

    EXPECT(near(std::sin(x), 0.8414709848) && near(std::exp(one), 2.718281828) && near(atan2(x, one), CUDART_PIO4));
    EXPECT(pow(3 * x, 2) == 9 && powf(2 * x, 10) == 1024 && pow(-2.0 * x, 3) == -8 && pow(10.0 * x, 15) == 1e15);
    EXPECT(exp(x - 1) == 1 && cos(x - 1) == 1 && erfc(x - 1) == 1 && log2(8 * x) == 3 && cbrt(8.0 * x) == 2);
    EXPECT(tgamma(6.0 * x) == 120 && std::fma(one, 2, 3.f) == 5 && std::ldexp(one, 3) == 8 &&
           std::lround(2.5f * x) == 3);
    EXPECT(min(-one, 2u) == 2 && max(x, CUDART_NAN_F) == 1 && ullmax(one, 7) == 7 && std::abs(-2LL * one) == 2);
    EXPECT(std::isinf(x * CUDART_INF_F) && std::fpclassify(x * CUDART_MIN_DENORM_F) == FP_SUBNORMAL && signbit(-x));

    int quotient;
    EXPECT(remquo(-29.0 * x, 4.0, &quotient) == -1 && quotient == -7);
    EXPECT(isnan(nan("0x12")) && isnan(nanf("")));
    float sine, cosine;
    sincospi(x / 6, &sine, &cosine);
    EXPECT(near(sine, 0.5) && near(cosine, 0.8660254038) && sinpi(3.0 * x) == 0 && cospi(x) == -1);
    sincos(x, &sine, &cosine);
    EXPECT(near(sine, 0.8414709848) && near(cosine, 0.5403023059));
    EXPECT(near(rsqrtf(4 * x), 0.5) && near(rcbrt(-8.0 * x), -0.5) && near(erfcx(20.0 * x), 0.02817434874));
    EXPECT(near(erfinv(x / 4), 0.2253120550) && near(erfcinv(1e-100 * x), 15.06557470) && isinf(erfinv(x)));
    EXPECT(near(normcdf(x), 0.8413447461) && near(normcdfinv(0.975 * x), 1.959963985));

    std::complex<float> a(x, 2), b(3, 4 * x);
    EXPECT(a * b == std::complex<float>(-5, 10) && near((a / b).real(), 0.44) && std::norm(b) == 25);
}

__global__ void check_on_device(int one, int *failures)
{
    check(one, failures);
    double v[] = {1.0 * one, 2, 2};
    EXPECT(norm(3, v) == 3 && near(rnorm(3, v), 1.0 / 3) && powi(2.0, -3 * one) == 0.125);
    EXPECT(near(std::abs(std::complex<double>(3 * one, 4)), 5));
    EXPECT(near(std::exp(std::complex<double>(0, one)).imag(), 0.8414709848));
    EXPECT(near(std::sqrt(std::complex<float>(-4 * one, 0)).imag(), 2));
}

int main(int argc, char **)
{
    int *failures;
    cudaMallocManaged(&failures, sizeof *failures);
    *failures = 0;
    check(argc, failures);
    check_on_device<<<1, 1>>>(argc, failures);
    return cudaDeviceSynchronize() != cudaSuccess || *failures != 0;
}
