// cuBLAS on arrays of 1 GiB, where memory sets the pace. The figures count the bytes read plus those written.
// flags: -lcublas --extended-lambda
#include "harness.h"

#include <cmath>
#include <cublas_v2.h>

constexpr int SIDE = 1 << 14, N = SIDE * SIDE;

// The relative error of `got` in sums[0] / sums[1], over every 1021st element.
template <class Wanted> __global__ void compare(const float *got, int count, Wanted wanted, double *sums)
{
    if (long long i = (blockIdx.x * blockDim.x + threadIdx.x) * 1021LL; i < count) {
        double value = wanted(i);
        atomicAdd(sums, (got[i] - value) * (got[i] - value));
        atomicAdd(sums + 1, value * value);
    }
}

template <class Wanted> static double error_of(const float *got, int count, Wanted wanted)
{
    Array<double> sums(2, 0);
    compare<<<count / 1021 / 64 + 1, 64>>>(got, count, wanted, sums);
    return sqrt(sums.on_host()[0] / sums.on_host()[1]);
}

__global__ void exact_dot(const float *x, const float *y, double *total)
{
    double sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x)
        sum += double(x[i]) * y[i];
    atomicAdd(total, sum);
}

int main()
{
    cublasHandle_t h;
    CHECK(cublasCreate(&h) || cublasSetStream(h, timed_stream()));
    Array<float> xs(N), ys(N), zs(N), result(1);
    float *x = xs, *y = ys, *z = zs, half = 0.5, zero = 0;
    auto row = [](const char *name, double arrays, double goal, auto call, auto error) {
        CHECK(call());
        double wrong = error();
        report(
            {name, "GB/s", seconds_of([&] { CHECK(call()); }), arrays * N * sizeof(float) * 1e-9, wrong, 1e-5, goal});
    };

    row(
        "copy", 2, 1, [&] { return cublasScopy(h, N, y, 1, z, 1); },
        [&] { return error_of(z, N, [=] __device__(long long i) { return y[i]; }); });
    row(
        "axpy", 3, 1, [&] { return cublasSaxpy(h, N, &half, x, 1, z, 1); },
        [&] { return error_of(z, N, [=] __device__(long long i) { return 0.5 * x[i] + y[i]; }); });
    row(
        "geam, transposing", 2, 0,
        [&] { return cublasSgeam(h, CUBLAS_OP_T, CUBLAS_OP_N, SIDE, SIDE, &half, x, SIDE, &zero, z, SIDE, z, SIDE); },
        [&] { return error_of(z, N, [=] __device__(long long i) { return 0.5 * x[i % SIDE * SIDE + i / SIDE]; }); });
    for (cublasOperation_t op : {CUBLAS_OP_N, CUBLAS_OP_T}) {
        auto product = [=] __device__(long long i) {
            double sum = 0;
            for (int j = 0; j < SIDE; j++)
                sum += 0.5 * x[op ? i * SIDE + j : j * SIDE + i] * y[j];
            return sum;
        };
        row(
            op ? "gemv, transposed" : "gemv", 1, 0,
            [&] { return cublasSgemv(h, op, SIDE, SIDE, &half, x, SIDE, y, 1, &zero, z, 1); },
            [&] { return error_of(z, SIDE, product); });
    }

    Array<double> exact(2, 0);
    exact_dot<<<1024, 256>>>(x, y, exact.data);
    exact_dot<<<1024, 256>>>(x, x, exact.data + 1);
    CHECK(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE));
    row(
        "dot", 2, 1, [&] { return cublasSdot(h, N, x, 1, y, 1, result); },
        [&] { return fabs(result.on_host()[0] - exact.on_host()[0]) / sqrt(N); });
    row(
        "nrm2", 1, 0, [&] { return cublasSnrm2(h, N, x, 1, result); },
        [&] { return fabs(result.on_host()[0] / sqrt(exact.on_host()[1]) - 1); });
}
