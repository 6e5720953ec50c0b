// nvJitLink links PTX with NVRTC's LTO IR and with a library's members, and refuses bad input as NVIDIA's does.
// flags: -lcuda -lnvrtc -lnvJitLink
#include "expect.h"

#include <cuda.h>
#include <nvJitLink.h>
#include <nvrtc.h>
#include <string>
#include <vector>

extern "C" nvJitLinkResult __nvJitLinkComplete_13_0(nvJitLinkHandle);

static const std::string kernel = R"(
.version 8.0
.target sm_75
.address_size 64
.extern .func set(.param .b64 out);
.visible .entry kernel(.param .b64 out) {
    .reg .b64 address;
    .param .b64 argument;
    ld.param.b64 address, [out];
    st.param.b64 [argument], address;
    call set, (argument);
    ret;
})";

static std::string lto_ir_of(const char *source)
{
    nvrtcProgram program;
    const char *option = "-dlto";
    size_t size = 0;
    nvrtcCreateProgram(&program, source, nullptr, 0, nullptr, nullptr);
    nvrtcCompileProgram(program, 1, &option);
    nvrtcGetLTOIRSize(program, &size);
    std::string ir(size, 0);
    nvrtcGetLTOIR(program, &ir[0]);
    nvrtcDestroyProgram(&program);
    return ir;
}

struct Link {
    nvJitLinkHandle handle;
    nvJitLinkResult created;
    Link(std::vector<const char *> options) : created(nvJitLinkCreate(&handle, options.size(), options.data())) {}
    ~Link() { nvJitLinkDestroy(&handle); }
    nvJitLinkResult add(nvJitLinkInputType type, const std::string &bytes)
    {
        return nvJitLinkAddData(handle, type, bytes.data(), bytes.size(), "part");
    }
    template <class Measure, class Copy> std::string get(Measure measure, Copy copy)
    {
        size_t size = 0;
        measure(handle, &size);
        std::string bytes(size, 0);
        copy(handle, &bytes[0]);
        return bytes;
    }
    bool logs(const char *part)
    {
        return get(nvJitLinkGetErrorLogSize, nvJitLinkGetErrorLog).find(part) != std::string::npos;
    }
};

static int result_of(const std::string &image)
{
    int *out;
    CUmodule module = nullptr;
    CUfunction function = nullptr;
    void *arguments[] = {&out};
    cudaMallocManaged(&out, sizeof *out);
    EXPECT(!cuModuleLoadData(&module, image.data()) && !cuModuleGetFunction(&function, module, "kernel"));
    EXPECT(!cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr) && !cuCtxSynchronize());
    return *out;
}

int main()
{
    const char *arch = "-arch=sm_80";
    std::string set = lto_ir_of("extern \"C\" __device__ void set(int *out) { *out = 42; }");

    Link whole({arch, "-lto", "-ptx", "-O3", "-maxrregcount=32"});
    EXPECT(!whole.add(NVJITLINK_INPUT_PTX, kernel) && !whole.add(NVJITLINK_INPUT_LTOIR, set));
    EXPECT(!__nvJitLinkComplete_13_0(whole.handle));
    EXPECT(result_of(whole.get(nvJitLinkGetLinkedPtxSize, nvJitLinkGetLinkedPtx)) == 42);

    // The first member is too new to read, and the third would clash with the second, were it linked.
    std::string too_new = set;
    too_new.replace(too_new.find(".version "), 12, ".version 9.9");
    Link with_library({arch});
    EXPECT(!with_library.add(NVJITLINK_INPUT_ANY, kernel));
    EXPECT(nvJitLinkComplete(with_library.handle) == NVJITLINK_ERROR_INTERNAL && with_library.logs("'set' in part"));
    EXPECT(!with_library.add(NVJITLINK_INPUT_LIBRARY, "!<arch>\n" + too_new + set + set) &&
           !nvJitLinkComplete(with_library.handle));
    EXPECT(result_of(with_library.get(nvJitLinkGetLinkedCubinSize, nvJitLinkGetLinkedCubin)) == 42);

    EXPECT(Link({}).created == NVJITLINK_ERROR_MISSING_ARCH);
    EXPECT(Link({arch, "-odd"}).created == NVJITLINK_ERROR_UNRECOGNIZED_OPTION && Link({arch, "-odd"}).logs("-odd"));
    EXPECT(Link({arch, "-ptx"}).created == NVJITLINK_ERROR_INCOMPATIBLE_OPTIONS);
    EXPECT(Link({"-arch=sm_999"}).created == NVJITLINK_ERROR_UNRECOGNIZED_ARCH);
    EXPECT(Link({arch}).add(NVJITLINK_INPUT_CUBIN, kernel) == NVJITLINK_ERROR_INCORRECT_INPUT_TYPE);
    EXPECT(Link({arch}).add(NVJITLINK_INPUT_ANY, "nonsense") == NVJITLINK_ERROR_UNRECOGNIZED_INPUT);
    EXPECT(Link({arch}).add(NVJITLINK_INPUT_LTOIR, set) == NVJITLINK_ERROR_LTO_NOT_ENABLED);
    EXPECT(Link({arch}).add(NVJITLINK_INPUT_PTX, kernel + "nonsense") == NVJITLINK_ERROR_PTX_COMPILE);
    EXPECT(Link({arch}).add(NVJITLINK_INPUT_FATBIN, set.substr(0, 100)) == NVJITLINK_ERROR_INVALID_INPUT);
    EXPECT(Link({"-arch=sm_70"}).add(NVJITLINK_INPUT_PTX, kernel) == NVJITLINK_ERROR_PTX_COMPILE);
    return failures;
}
