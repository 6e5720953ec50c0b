// Forward transforms, out of place, of about 1 GiB of signals. The figures count the input and the output once.
// flags: -lcufft
#include "harness.h"

#include <cmath>
#include <cufftXt.h>

constexpr int SAMPLES = 64;

struct Shape {
    long long rows, columns, kept; // A real signal's spectrum keeps half of its columns.
    int parts;                     // Of an element of the signal.
};

// A block computes one element of the last signal's spectrum by the definition, and adds its error to sums[0] /
// sums[1].
template <class R> __global__ void compare(const R *signal, const R *spectrum, Shape s, double *sums)
{
    __shared__ double wanted[2];
    long long place = hashed(blockIdx.x) % (s.rows * s.kept), row = place / s.kept, column = place % s.kept;
    double re = 0, im = 0, sine, cosine;
    wanted[threadIdx.x % 2] = 0;
    __syncthreads();
    for (long long i = threadIdx.x; i < s.rows * s.columns; i += blockDim.x) {
        sincospi(-2.0 * (i / s.columns * row % s.rows) / s.rows -
                     2.0 * (i % s.columns * column % s.columns) / s.columns,
                 &sine, &cosine);
        double x = signal[i * s.parts], y = s.parts == 2 ? signal[2 * i + 1] : 0;
        re += x * cosine - y * sine, im += x * sine + y * cosine;
    }
    atomicAdd(wanted, re);
    atomicAdd(wanted + 1, im);
    __syncthreads();
    if (unsigned part = threadIdx.x; part < 2) {
        atomicAdd(sums, pow(spectrum[2 * place + part] - wanted[part], 2));
        atomicAdd(sums + 1, wanted[part] * wanted[part]);
    }
}

template <class R> static void measure(long long rows, long long columns, bool real, double goal)
{
    constexpr bool single = sizeof(R) == 4;
    static Array<R> in((1 << 30) / sizeof(R)), out(in.count / 8 * 9);
    Shape s = {rows, columns, real ? columns / 2 + 1 : columns, real ? 1 : 2};
    long long n[] = {rows, columns}, in_size = rows * columns * s.parts, out_size = rows * s.kept * 2,
              batch = in.count / in_size;
    cudaDataType complex = single ? CUDA_C_32F : CUDA_C_64F, input = !real ? complex : single ? CUDA_R_32F : CUDA_R_64F;
    cufftHandle plan;
    size_t work;
    CHECK(cufftCreate(&plan) || cufftSetStream(plan, timed_stream()));
    CHECK(cufftXtMakePlanMany(plan, 1 + (rows > 1), n + (rows == 1), nullptr, 1, 0, input, nullptr, 1, 0, complex,
                              batch, &work, complex));
    double seconds = seconds_of([&] { CHECK(cufftXtExec(plan, in.data, out.data, CUFFT_FORWARD)); });
    CHECK(cufftDestroy(plan));

    Array<double> sums(2, 0);
    compare<<<SAMPLES, 256>>>(in.data + (batch - 1) * in_size, out.data + (batch - 1) * out_size, s, sums);
    std::string name = (real     ? single ? "R2C " : "D2Z "
                        : single ? "C2C "
                                 : "Z2Z ") +
                       (rows > 1 ? std::to_string(rows) + " x " : "") + std::to_string(columns);
    report({name, "GB/s", seconds, 1e-9 * batch * (in_size + out_size) * sizeof(R),
            sqrt(sums.on_host()[0] / sums.on_host()[1]), single ? 1e-6 : 2e-14, goal});
}

int main()
{
    for (int n = 8; n <= 16384; n *= 2)
        measure<float>(1, n, false, 0.85);
    for (int n : {64, 256, 1024, 4096, 8192})
        measure<double>(1, n, false, 0.85);
    measure<float>(1, 4096, true, 0.85);
    measure<float>(1, 1 << 16, false, 0.85);
    measure<float>(1, 1 << 20, false, 0.85);
    measure<float>(1024, 1024, false, 0.85);
    measure<float>(1, 100, false, 0);
    measure<float>(1, 1000, false, 0);
    measure<double>(1, 1000, false, 0);
    measure<float>(1, 1009, false, 0);
}
