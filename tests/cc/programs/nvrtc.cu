// NVRTC takes what programs written for NVIDIA's hand it: headers, their own standard types, and no qualifiers.
// flags: -lcuda -lnvrtc
#include "expect.h"

#include <cuda.h>
#include <filesystem>
#include <fstream>
#include <nvrtc.h>
#include <string>

static const char *const header_names[] = {"types/own.h"};
static const char *const headers[] = {R"(
typedef long long int64_t;
#define NAN __int_as_float(0x7fffffff)
namespace std { template <class A, class B> struct is_same { static const int value = 100; }; }
)"};
static const char source[] = R"(
#include "types/own.h"
int thousand = 1000;
int64_t lane() { int id; asm("mov.u32 %0, %laneid;" : "=r"(id)); return id; }
template <class T> __global__ void fill(T *out) { out[threadIdx.x] = SUM(lane(), thousand) + std::is_same<T, T>::value; }
template __global__ void fill(float *);
)";

static std::string ptx_of(const char *text, const char *option)
{
    nvrtcProgram program;
    size_t size = 0;
    nvrtcCreateProgram(&program, text, nullptr, 0, nullptr, nullptr);
    nvrtcCompileProgram(program, 1, &option);
    nvrtcGetPTXSize(program, &size);
    std::string ptx(size, 0);
    nvrtcGetPTX(program, &ptx[0]);
    nvrtcDestroyProgram(&program);
    return ptx;
}

int main()
{
    const char *options[] = {"-arch=sm_80", "-default-device", "--std c++17", "-DSUM(a,b)=a+b", "--minimal"};
    const char *expression = "fill<int64_t>", *name = "";
    nvrtcProgram program;
    nvrtcCreateProgram(&program, source, "fill.cu", 1, headers, header_names);
    nvrtcAddNameExpression(program, expression);
    EXPECT(nvrtcCompileProgram(program, 5, options) == NVRTC_SUCCESS);
    EXPECT(nvrtcGetLoweredName(program, expression, &name) == NVRTC_SUCCESS && name == std::string("_Z4fillIxEvPT_"));

    size_t size = 0;
    nvrtcGetProgramLogSize(program, &size);
    EXPECT(size == 1);
    nvrtcGetCUBINSize(program, &size);
    std::string cubin(size, 0);
    nvrtcGetCUBIN(program, &cubin[0]);

    long long *out;
    CUmodule module = nullptr;
    CUfunction function = nullptr;
    void *arguments[] = {&out};
    cudaMallocManaged(&out, 4 * sizeof *out);
    EXPECT(!cuModuleLoadData(&module, cubin.data()) && !cuModuleGetFunction(&function, module, name));
    EXPECT(!cuLaunchKernel(function, 1, 1, 1, 4, 1, 1, 0, nullptr, arguments, nullptr) && !cuCtxSynchronize());
    EXPECT(out[3] == 1103);
    nvrtcDestroyProgram(&program);

    // A package's copy of NVIDIA's header is passed over, and the cache notices a header that has changed.
    char folder[] = "/tmp/heddle-nvrtc-XXXXXX";
    std::filesystem::current_path(mkdtemp(folder));
    std::ofstream("cuda_fp16.h") << "#error NVIDIA's";
    std::ofstream("cuda_fp16.hpp");
    for (const char *value : {"1111", "1111", "2222"}) {
        std::ofstream("value.h") << "__device__ int value = " << value << ";";
        EXPECT(ptx_of("#include <cuda_fp16.h>\n#include <value.h>", "-I.").find(value) != std::string::npos);
    }
    std::filesystem::remove_all(folder);
    return failures;
}
