// A product on random data, in column order, and its error against sums in double precision.
#pragma once
#include "harness.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <library_types.h>

using Half = __half;
using Bfloat = __nv_bfloat16;
using Fp8 = __nv_fp8_e4m3;

template <class T> constexpr cudaDataType type_of = sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F;
template <> constexpr cudaDataType type_of<Half> = CUDA_R_16F;
template <> constexpr cudaDataType type_of<Bfloat> = CUDA_R_16BF;
template <> constexpr cudaDataType type_of<Fp8> = CUDA_R_8F_E4M3;

struct Shape {
    int m, n, k;
    bool a_turned, b_turned;

    Shape(int m, int n, int k, const char *ops) : m(m), n(n), k(k), a_turned(ops[0] == 'T'), b_turned(ops[1] == 'T') {}
    int lda() const { return a_turned ? k : m; }
    int ldb() const { return b_turned ? n : k; }
    double teraflops() const { return 2e-12 * m * n * k; }
    std::string name() const
    {
        std::string sizes = std::to_string(m);
        if (m != n || n != k)
            sizes += "x" + std::to_string(n) + "x" + std::to_string(k);
        return sizes + " " + "NT"[a_turned] + "NT"[b_turned];
    }
};

template <class T> __device__ double widened(T x) { return sizeof(T) == 8 ? double(x) : float(x); }

// Each thread makes one element of d again. With a bias, GELU follows.
template <class In, class Out>
__global__ void sample(Shape s, const In *a, const In *b, const Out *bias, const Out *d, double2 *pairs)
{
    unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    size_t i = thread ? hashed(2 * thread) % s.m : s.m - 1, j = thread ? hashed(2 * thread + 1) % s.n : s.n - 1;
    double x = 0;
    for (size_t l = 0; l < s.k; l++)
        x += widened(a[s.a_turned ? i * s.k + l : l * s.m + i]) * widened(b[s.b_turned ? l * s.n + j : j * s.k + l]);
    if (bias) {
        x += widened(bias[i]);
        x *= (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))) / 2;
    }
    pairs[thread] = {x, widened(d[j * s.m + i])};
}

template <class In, class Out> struct Product {
    Shape s;
    Array<In> a{(size_t)s.m * s.k}, b{(size_t)s.k * s.n};
    Array<Out> bias{(size_t)s.m}, d{(size_t)s.m * s.n};

    // The norm of the differences over that of the reference, for elements drawn at random.
    double error(bool with_gelu = false) const
    {
        constexpr int SAMPLES = 8192;
        Array<double> pairs(2 * SAMPLES);
        sample<In, Out><<<SAMPLES / 32, 32>>>(s, a, b, with_gelu ? bias.data : nullptr, d, (double2 *)pairs.data);
        std::vector<double> x = pairs.on_host();
        double differences = 0, references = 0;
        for (int i = 0; i < 2 * SAMPLES; i += 2) {
            differences += (x[i] - x[i + 1]) * (x[i] - x[i + 1]);
            references += x[i] * x[i];
        }
        return sqrt(differences / references);
    }
};
