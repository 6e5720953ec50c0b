// Dense products through cuBLAS and cuBLASLt. An argument picks the rows whose names contain it.
// flags: -lcublas -lcublasLt
#include "product.h"

#include <chrono>
#include <cublasLt.h>
#include <cublas_v2.h>

static cublasHandle_t blas;
static const char *wanted = "";

static cublasOperation_t operation(bool turned) { return turned ? CUBLAS_OP_T : CUBLAS_OP_N; }

struct Case {
    const char *kind;
    double tolerance, goal;
    cublasComputeType_t compute = CUBLAS_COMPUTE_32F;
    const char *group = "";
    bool gelu = false, fast_accumulation = false;
};

template <class T> static void multiply(const Product<T, T> &p, cublasComputeType_t compute)
{
    const Shape &s = p.s;
    const std::conditional_t<sizeof(T) == 8, double, float> one = 1, zero = 0;
    CHECK(cublasGemmEx(blas, operation(s.a_turned), operation(s.b_turned), s.m, s.n, s.k, &one, p.a, type_of<T>,
                       s.lda(), p.b, type_of<T>, s.ldb(), &zero, p.d, type_of<T>, s.m, compute, CUBLAS_GEMM_DEFAULT));
}

// With the heuristic's first choice.
template <class In, class Out> static double seconds_in_lt(const Product<In, Out> &p, const Case &c)
{
    static cublasLtHandle_t lt;
    static Array<char> workspace(32 << 20);
    const Shape &s = p.s;
    const std::conditional_t<sizeof(In) == 8, double, float> one = 1, zero = 0;
    cublasLtMatmulDescOpaque_t desc;
    cublasLtMatrixLayoutOpaque_t a, b, d;
    cublasLtMatmulPreferenceOpaque_t preference;
    cublasLtMatmulHeuristicResult_t choice;
    int found;
    CHECK(lt ? 0 : cublasLtCreate(&lt));
    CHECK(cublasLtMatmulDescInit(&desc, c.compute, type_of<std::decay_t<decltype(one)>>));
    auto set = [&](cublasLtMatmulDescAttributes_t name, auto value) {
        CHECK(cublasLtMatmulDescSetAttribute(&desc, name, &value, sizeof value));
    };
    set(CUBLASLT_MATMUL_DESC_TRANSA, operation(s.a_turned));
    set(CUBLASLT_MATMUL_DESC_TRANSB, operation(s.b_turned));
    set(CUBLASLT_MATMUL_DESC_FAST_ACCUM, (int8_t)c.fast_accumulation);
    if (c.gelu) {
        set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_GELU_BIAS);
        set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, p.bias.data);
    }
    CHECK(cublasLtMatrixLayoutInit(&a, type_of<In>, s.lda(), s.a_turned ? s.m : s.k, s.lda()));
    CHECK(cublasLtMatrixLayoutInit(&b, type_of<In>, s.ldb(), s.b_turned ? s.k : s.n, s.ldb()));
    CHECK(cublasLtMatrixLayoutInit(&d, type_of<Out>, s.m, s.n, s.m));
    CHECK(cublasLtMatmulPreferenceInit(&preference));
    CHECK(cublasLtMatmulPreferenceSetAttribute(&preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &workspace.count,
                                               sizeof(size_t)));
    CHECK(cublasLtMatmulAlgoGetHeuristic(lt, &desc, &a, &b, &d, &d, &preference, 1, &choice, &found));
    return seconds_of([&] {
        CHECK(cublasLtMatmul(lt, &desc, &one, p.a, &a, p.b, &b, &zero, p.d, &d, p.d, &d, &choice.algo, workspace,
                             workspace.count, timed_stream()));
    });
}

template <class In, class Out = In> static void measure(const Case &c, Shape s)
{
    std::string name = c.kind + (" " + s.name());
    if (name.find(wanted) == std::string::npos)
        return;
    Product<In, Out> p{s};
    double seconds;
    if constexpr (std::is_same_v<In, Out>)
        seconds = c.gelu ? seconds_in_lt(p, c) : seconds_of([&] { multiply(p, c.compute); });
    else
        seconds = seconds_in_lt(p, c);
    report({name, "TFLOP/s", seconds, s.teraflops(), p.error(c.gelu), c.tolerance, c.goal, c.group});
}

// From before cublasCreate until the result is there. The driver has cached what an earlier process compiled.
static void measure_first_product()
{
    Product<float, float> p{{1024, 1024, 1024, "NN"}};
    int version;
    CHECK(cublasGetProperty(MAJOR_VERSION, &version)); // Opens NVIDIA's library, if that is wanted, outside the time.
    auto start = std::chrono::steady_clock::now();
    CHECK(cublasCreate(&blas));
    multiply(p, CUBLAS_COMPUTE_32F);
    CHECK(cudaDeviceSynchronize());
    std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    report({"the first product of a process", "ms", time.count(), 1e3, p.error(), 1e-5, 1});
}

int main(int argc, char **argv)
{
    wanted = argc > 1 ? argv[1] : "";
    measure_first_product();
    CHECK(cublasSetStream(blas, timed_stream()));
    constexpr cublasComputeType_t FLOAT = CUBLAS_COMPUTE_32F;
    for (int n : {4096, 8192}) {
        Shape plain{n, n, n, "NN"}, turned{n, n, n, "TN"};
        measure<Bfloat>({"bf16", 4e-3, 0.95}, plain);
        measure<Half>({"fp16", 5e-4, 0.95}, plain);
        measure<Bfloat>({"bf16, bias and GELU", 4e-3, 0, FLOAT, "", true}, turned);
        measure<Fp8, Bfloat>({"fp8", 4e-3, 0.9}, turned);
        measure<Fp8, Bfloat>({"fp8, bias and GELU", 4e-3, 0.9, FLOAT, "", true}, turned);
        measure<Fp8, Bfloat>({"fp8, fast sums", 1e-2, 0.9, FLOAT, "", false, true}, turned);
        measure<Fp8, Bfloat>({"fp8, fast sums, bias and GELU", 1e-2, 0.9, FLOAT, "", true, true}, turned);
        measure<float>({"tf32", 5e-4, 0.85, CUBLAS_COMPUTE_32F_FAST_TF32}, plain);
        measure<float>({"fp32", 1e-5, 0.85}, plain);
    }
    measure<double>({"fp64", 1e-13, 0, CUBLAS_COMPUTE_64F}, {4096, 4096, 4096, "NN"});

    // After two squares: the layers of GPT-2, with its odd vocabulary, and of Llama at a prompt and while decoding.
    const Shape shapes[] = {{1024, 1024, 1024, "NN"},  {2048, 2048, 2048, "NN"}, {2304, 8192, 768, "TN"},
                            {768, 3072, 8192, "NT"},   {50257, 2048, 768, "TN"}, {11008, 2047, 4096, "TN"},
                            {4096, 1000, 11008, "TN"}, {12288, 16, 4096, "TN"}};
    for (const Shape &s : shapes)
        measure<Bfloat>({"bf16", 4e-3, 0.8, FLOAT, "the other bf16 shapes"}, s);
}
