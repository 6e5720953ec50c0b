// --use_fast_math reaches into the library: it picks the fast functions, flushes subnormals, and divides roughly.
// flags: --use_fast_math
#include <cstdio>

#define EXPECT(...) ((__VA_ARGS__) ? 0 : (++*failures, printf("line %d\n", __LINE__)))

__global__ void check(float large, float subnormal, float huge, int *failures)
{
    EXPECT(sinf(large) == __sinf(large) && std::cos(large) == __cosf(large) && logf(large) == __logf(large));
    EXPECT(powf(large, 1.5f) == __powf(large, 1.5f));
    EXPECT(__float_as_int(__fadd_ru(subnormal, subnormal)) == 0 && __float_as_int(sqrtf(subnormal)) == 0);
    EXPECT(__float_as_int(expf(-large / 10000)) == 0 && isinf(rsqrtf(subnormal)));
    EXPECT(__float_as_int(__fmaf_ieee_rn(subnormal, 1, subnormal)) == 2 * __float_as_int(subnormal));
    EXPECT(large / huge == 0 && __fdividef(large, huge) == 0 && __fdiv_rn(large, huge) > 0);
    EXPECT(fabs(sin((double)large) + 0.34999350217129294) < 1e-15);
}

int main()
{
    int *failures;
    cudaMallocManaged(&failures, sizeof *failures);
    *failures = 0;
    check<<<1, 1>>>(1e6f, 1e-40f, 3e38f, failures);
    return cudaDeviceSynchronize() != cudaSuccess || *failures != 0;
}
