// SGEMM and DGEMM against OpenBLAS with its own threads, and narrower types against our SGEMM. usage: gemm [SIDE]
// flags: -lcublas -lcublasLt
#include "ratio.h"

#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_fp8.h>

static int n = 2048;
static cublasHandle_t handle;

// Managed, so that the peer works on the same memory.
template <class T> static T *matrix()
{
    T *m;
    CHECK(cudaMallocManaged(&m, sizeof(T) * n * n));
    for (long i = 0; i < (long)n * n; i++)
        m[i] = T((float)(i * 37 % 17 - 8) / 8);
    return m;
}

template <class T, class Gemm> static void against_openblas(const char *name, Gemm gemm, const char *symbol)
{
    using Fortran = void(const char *, const char *, int *, int *, int *, T *, T *, int *, T *, int *, T *, T *, int *);
    T *a = matrix<T>(), *b = matrix<T>(), *c = matrix<T>(), one = 1, zero = 0;
    compare(
        name, [&] { CHECK(gemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, n, b, n, &zero, c, n)); },
        "OpenBLAS", [&] { openblas<Fortran>(symbol)("N", "N", &n, &n, &n, &one, a, &n, b, &n, &zero, c, &n); }, 0.95);
}

template <class In, class Out> static void against_sgemm(const char *name, cudaDataType in, cudaDataType out)
{
    static float *x = matrix<float>(), *y = matrix<float>(), *z = matrix<float>();
    In *a = matrix<In>(), *b = matrix<In>();
    Out *c = matrix<Out>();
    const float one = 1, zero = 0;
    const cublasOperation_t transposed = CUBLAS_OP_T;
    cublasLtMatmulDescOpaque_t desc;
    cublasLtMatrixLayoutOpaque_t inputs, output;
    CHECK(cublasLtMatmulDescInit(&desc, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    CHECK(cublasLtMatmulDescSetAttribute(&desc, CUBLASLT_MATMUL_DESC_TRANSA, &transposed, sizeof transposed));
    CHECK(cublasLtMatrixLayoutInit(&inputs, in, n, n, n));
    CHECK(cublasLtMatrixLayoutInit(&output, out, n, n, n));
    compare(
        name,
        [&] {
            CHECK(cublasLtMatmul((cublasLtHandle_t)handle, &desc, &one, a, &inputs, b, &inputs, &zero, c, &output, c,
                                 &output, nullptr, nullptr, 0, 0));
        },
        "cublasSgemm",
        [&] { CHECK(cublasSgemm(handle, transposed, CUBLAS_OP_N, n, n, n, &one, x, n, y, n, &zero, z, n)); }, 0.8);
}

int main(int argc, char **argv)
{
    n = argc > 1 ? atoi(argv[1]) : n;
    CHECK(cublasCreate(&handle));
    against_openblas<float>("SGEMM", cublasSgemm, "sgemm_");
    against_openblas<double>("DGEMM", cublasDgemm, "dgemm_");
    against_sgemm<__half, __half>("half GEMM", CUDA_R_16F, CUDA_R_16F);
    against_sgemm<__nv_fp8_e4m3, __nv_bfloat16>("FP8 GEMM", CUDA_R_8F_E4M3, CUDA_R_16BF);
}
