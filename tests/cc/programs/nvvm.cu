// libnvvm takes IR in NVVM's dialect, with typed pointers and intrinsics that LLVM lacks, and refuses bad IR by name.
// flags: -lcuda -lnvvm
#include "expect.h"

#include <cuda.h>
#include <nvvm.h>
#include <string>
#include <vector>

static const std::string version = "!nvvmir.version = !{!9}\n!9 = !{i32 2, i32 0}\n";

// It comes first, although only the next module needs it.
static const std::string helper = version + R"(
define linkonce_odr i32 @"thread.rank"() {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %first = mul i32 %block, 32
  %rank = add i32 %first, %thread
  ret i32 %rank
}
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x() nounwind readnone
declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() nounwind readnone
)";

static const std::string library = R"(
define i32 @hundredfold(i32 %x) { %y = mul i32 %x, 100  ret i32 %y }
define i32 @unwanted() { ret i32 0 }
)";

// Each thread adds 1 to out[64]. After the grid's barrier, out[rank] = 100 * out[64] + (rank ^ 1) + ballot(rank < 3).
static const std::string kernel = version + R"(
define void @kernel(i32* %out) {
  %rank = call i32 @"thread.rank"()
  %counter = getelementptr i32, i32* %out, i32 64
  call i32 @llvm.nvvm.atomic.load.inc.32.p0i32(i32* %counter, i32 1000)
  call void @llvm.nvvm.membar(i32 0)
  %grid = call i64 @cudaCGGetIntrinsicHandle(i32 1)
  call i32 @cudaCGSynchronize(i64 %grid, i32 0)
  %count = load i32, i32* %counter
  %scaled = call i32 @hundredfold(i32 %count)
  %shuffled = call {i32, i1} @llvm.nvvm.shfl.sync.i32(i32 -1, i32 3, i32 %rank, i32 1, i32 31)
  %neighbour = extractvalue {i32, i1} %shuffled, 0
  %is_early = icmp ult i32 %rank, 3
  %vote = call {i32, i1} @llvm.nvvm.vote.sync(i32 -1, i32 3, i1 %is_early)
  %ballot = extractvalue {i32, i1} %vote, 0
  %some = add i32 %scaled, %neighbour
  %all = add i32 %some, %ballot
  %place = getelementptr i32, i32* %out, i32 %rank
  store i32 %all, i32* %place
  ret void
}
declare i32 @"thread.rank"()
declare i32 @hundredfold(i32)
declare i32 @llvm.nvvm.atomic.load.inc.32.p0i32(i32*, i32)
declare void @llvm.nvvm.membar(i32)
declare {i32, i1} @llvm.nvvm.shfl.sync.i32(i32, i32, i32, i32, i32)
declare {i32, i1} @llvm.nvvm.vote.sync(i32, i32, i1)
declare i64 @cudaCGGetIntrinsicHandle(i32)
declare i32 @cudaCGSynchronize(i64, i32)
!nvvm.annotations = !{!0}
!0 = !{void (i32*)* @kernel, !"kernel", i32 1}
)";

static const std::string arithmetic = version + R"(
define float @"a.b"(float %x, float %y) {
  %product = fmul float %x, %y
  %sum = fadd float %product, %y
  %quotient = fdiv float %sum, %x
  ret float %quotient
}
)";

struct Outcome {
    nvvmResult result;
    std::string text; // The log after a failure.
    bool has(const char *part) const { return text.find(part) != std::string::npos; }
};

static Outcome compile(std::vector<std::string> modules, std::vector<const char *> options = {},
                       decltype(nvvmCompileProgram) step = nvvmCompileProgram)
{
    nvvmProgram program;
    nvvmCreateProgram(&program);
    for (const std::string &module : modules)
        (module == library ? nvvmLazyAddModuleToProgram : nvvmAddModuleToProgram)(program, module.c_str(),
                                                                                  module.size(), "m");
    nvvmResult result = step(program, (int)options.size(), options.data());
    size_t size = 0;
    (result ? nvvmGetProgramLogSize : nvvmGetCompiledResultSize)(program, &size);
    std::string text(size, 0);
    (result ? nvvmGetProgramLog : nvvmGetCompiledResult)(program, &text[0]);
    nvvmDestroyProgram(&program);
    return {result, text};
}

static void expect_to_run(const char *option)
{
    Outcome code = compile({library, helper, kernel}, {option});
    EXPECT(code.result == NVVM_SUCCESS && !code.has("unwanted") && !code.has(".weak"));
    int *out;
    CUmodule module = nullptr;
    CUfunction function = nullptr;
    void *arguments[] = {&out};
    cudaMallocManaged(&out, 65 * sizeof *out);
    out[64] = 0;
    EXPECT(!cuModuleLoadData(&module, code.text.data()) && !cuModuleGetFunction(&function, module, "kernel"));
    EXPECT(!cuLaunchCooperativeKernel(function, 2, 1, 1, 32, 1, 1, 0, nullptr, arguments) && !cuCtxSynchronize());
    for (int rank = 0; rank < 64; rank++)
        EXPECT(out[rank] == 6400 + (rank ^ 1) + (rank < 32 ? 7 : 0));
}

static bool is_refused(Outcome outcome, nvvmResult result, const char *cause)
{
    return outcome.result == result && outcome.has(cause);
}

int main()
{
    for (const char *option : {"-opt=0", "-opt=3", "-gen-lto"})
        expect_to_run(option);

    Outcome plain = compile({arithmetic}, {"-arch=compute_80"});
    EXPECT(plain.has(".target sm_80") && plain.has("a_$_b") && plain.has("fma.rn.f32") && plain.has("div.rn.f32"));
    EXPECT(compile({arithmetic}, {"-opt=0"}).has("mul.rn.f32"));
    Outcome rough = compile({arithmetic}, {"-fma=0", "-ftz=1", "-prec-div=0"});
    EXPECT(rough.has("mul.rn.ftz.f32") && rough.has("div.full.ftz.f32"));

    EXPECT(compile({arithmetic}, {}, nvvmVerifyProgram).result == NVVM_SUCCESS);
    EXPECT(compile({}).result == NVVM_ERROR_NO_MODULE_IN_PROGRAM);
    EXPECT(is_refused(compile({arithmetic}, {"-ftz=2"}), NVVM_ERROR_INVALID_OPTION, "-ftz=2"));
    EXPECT(is_refused(compile({"\nnonsense"}), NVVM_ERROR_COMPILATION, "m:2:1"));
    EXPECT(is_refused(compile({"BC\xc0\xde...."}, {}, nvvmVerifyProgram), NVVM_ERROR_INVALID_IR, "error"));
    EXPECT(is_refused(compile({"define void @f() { ret void }"}), NVVM_ERROR_IR_VERSION_MISMATCH, "nvvmir.version"));
    EXPECT(is_refused(compile({arithmetic, arithmetic}, {}, nvvmVerifyProgram), NVVM_ERROR_INVALID_IR, "a.b"));
    EXPECT(is_refused(
        compile({version + "declare void @llvm.nvvm.odd() define void @f() { call void @llvm.nvvm.odd() ret void }"}),
        NVVM_ERROR_INVALID_IR, "llvm.nvvm.odd is not supported"));
    return failures;
}
