// A filter made of callbacks: one set by its address, and one linked from code that NVRTC makes.
// flags: -rdc=true -lcufft_static -lculibos -lnvrtc
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cufftXt.h>
#include <nvrtc.h>
#include <vector>

#define OK(call) ((call) == 0 ? (void)0 : (printf("failed: %s\n", #call), exit(1)))

constexpr int ROWS = 3, COLUMNS = 200, BATCH = 2, COUNT = BATCH * ROWS * COLUMNS;

__device__ float load_short(void *data, size_t offset, void *scale, void *)
{
    return ((short *)data)[offset] * *(float *)scale;
}
__device__ cufftCallbackLoadR load_address = load_short;

__device__ void store_negated(void *data, size_t offset, cufftComplex x, void *, void *)
{
    ((cufftComplex *)data)[offset] = {-x.x, -x.y};
}
__device__ cufftCallbackStoreC store_address = store_negated;

const char *source = "__device__ void store_sum(void *data, unsigned long long offset, float x, void *, void *)"
                     "{ ((float *)data)[offset] += x / 600; }";

int main()
{
    setenv("HEDDLE_LIBRARIES", "own", 1); // NVIDIA's shared library takes neither kind from us.
    short *samples;
    float *scale, *result;
    cufftComplex *spectrum;
    OK(cudaMallocManaged(&samples, COUNT * sizeof *samples));
    OK(cudaMallocManaged(&result, COUNT * sizeof *result));
    OK(cudaMallocManaged(&scale, sizeof *scale));
    OK(cudaMalloc(&spectrum, COUNT * sizeof *spectrum));
    *scale = 0.5f;
    for (int i = 0; i < COUNT; i++) {
        samples[i] = i * i % 17;
        result[i] = 100;
    }

    nvrtcProgram program;
    const char *options[] = {"-rdc=true", "-dlto"};
    size_t size, work;
    OK(nvrtcCreateProgram(&program, source, "sum.cu", 0, nullptr, nullptr));
    OK(nvrtcCompileProgram(program, 2, options));
    OK(nvrtcGetLTOIRSize(program, &size));
    std::vector<char> code(size);
    OK(nvrtcGetLTOIR(program, code.data()));

    cufftHandle forward, inverse;
    int n[] = {ROWS, COLUMNS};
    void *load, *store;
    OK(cudaMemcpyFromSymbol(&load, load_address, sizeof load));
    OK(cudaMemcpyFromSymbol(&store, store_address, sizeof store));
    OK(cufftPlanMany(&forward, 2, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_R2C, BATCH));
    OK(cufftXtSetCallback(forward, &load, CUFFT_CB_LD_REAL, (void **)&scale));
    OK(cufftXtSetCallback(forward, &store, CUFFT_CB_ST_COMPLEX, nullptr));
    OK(cufftCreate(&inverse));
    OK(!cufftXtSetJITCallback(inverse, "missing", code.data(), size, CUFFT_CB_ST_REAL, nullptr));
    OK(cufftXtSetJITCallback(inverse, "store_sum", code.data(), size, CUFFT_CB_ST_REAL, nullptr));
    OK(cufftMakePlanMany(inverse, 2, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2R, BATCH, &work));

    OK(cufftExecR2C(forward, (float *)samples, spectrum));
    OK(cufftExecC2R(inverse, spectrum, result));
    OK(cufftDestroy(forward) || cufftDestroy(inverse));
    OK(cudaDeviceSynchronize());
    for (int i = 0; i < COUNT; i++)
        OK(!(fabsf(result[i] - (100 - 0.5f * samples[i])) < 1e-3f));
}
