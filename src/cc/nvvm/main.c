/* heddle-nvvm: compiles NVVM IR to PTX with LLVM's own back end for that. See protocol.h. */
#include "base/file.h"
#include "cc/nvvm/compiler.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define TRIPLE "nvptx64-nvidia-cuda"

static _Noreturn void end_with(nvvmResult verdict)
{
    putchar(NVVM_VERDICT + (int)verdict);
    fflush(stdout);
    _exit(verdict != NVVM_SUCCESS);
}

void nvvm_fail(nvvmResult verdict, const char *format, ...)
{
    Text message = {0};
    va_list args;
    va_start(args, format);
    text_vformat(&message, format, args);
    va_end(args);
    fprintf(stderr, "heddle: error: %s\n", text_string(&message));
    end_with(verdict);
}

static void on_fatal_error(const char *reason) { nvvm_fail(NVVM_ERROR_COMPILATION, "%s", reason); }

static void on_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *context)
{
    (void)context;
    if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError)
        nvvm_fail(NVVM_ERROR_INVALID_IR, "%s", LLVMGetDiagInfoDescription(diagnostic));
    if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSWarning)
        fprintf(stderr, "heddle: warning: %s\n", LLVMGetDiagInfoDescription(diagnostic));
}

static LLVMTargetMachineRef open_machine(const NvvmOptions *options)
{
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    /* Loops are shaped as for CUDA C++; clang_generate says why. */
    const char *flags[] = {"heddle-nvvm", "-unroll-partial-threshold=300", "-disable-block-placement",
                           options->precise_division ? "-nvptx-prec-divf32=2" : "-nvptx-prec-divf32=1",
                           options->precise_root ? "-nvptx-prec-sqrtf32=1" : "-nvptx-prec-sqrtf32=0"};
    LLVMParseCommandLineOptions(COUNT_OF(flags), flags, NULL);

    LLVMTargetRef target;
    char *message;
    if (LLVMGetTargetFromTriple(TRIPLE, &target, &message))
        nvvm_fail(NVVM_ERROR_COMPILATION, "%s", message);
    LLVMTargetMachineRef machine =
        LLVMCreateTargetMachine(target, TRIPLE, options->target, options->ptx_feature,
                                (LLVMCodeGenOptLevel)options->optimization, LLVMRelocDefault, LLVMCodeModelDefault);
    LLVMSetTargetMachineAsmVerbosity(machine, true);
    return machine;
}

static void write_ptx(const Compiler *compiler)
{
    char passes[32], *message;
    snprintf(passes, sizeof passes, "globaldce,default<O%u>", compiler->options.optimization);
    LLVMErrorRef error = LLVMRunPasses(compiler->module, passes, compiler->machine, LLVMCreatePassBuilderOptions());
    if (error)
        nvvm_fail(NVVM_ERROR_COMPILATION, "%s", LLVMGetErrorMessage(error));
    LLVMMemoryBufferRef ptx;
    if (LLVMTargetMachineEmitToMemoryBuffer(compiler->machine, compiler->module, LLVMAssemblyFile, &message, &ptx))
        nvvm_fail(NVVM_ERROR_COMPILATION, "%s", message);
    fwrite(LLVMGetBufferStart(ptx), 1, LLVMGetBufferSize(ptx), stdout);
}

int main(int argc, char **argv)
{
    (void)argv;
    Text request = {0};
    Compiler compiler = {.context = LLVMContextCreate()};
    if (argc > 1 || !file_read_all(STDIN_FILENO, &request) || request.size < sizeof compiler.options)
        nvvm_fail(NVVM_ERROR_INVALID_INPUT, "heddle-nvvm is a part of libnvvm, which runs it");
    memcpy(&compiler.options, request.bytes, sizeof compiler.options);
    LLVMInstallFatalErrorHandler(on_fatal_error);
    LLVMContextSetDiagnosticHandler(compiler.context, on_diagnostic, NULL);
    compiler.machine = open_machine(&compiler.options);
    compiler.module = LLVMModuleCreateWithNameInContext("nvvm", compiler.context);
    LLVMSetTarget(compiler.module, TRIPLE);
    LLVMSetModuleDataLayout(compiler.module, LLVMCreateTargetDataLayout(compiler.machine));

    nvvm_link(&compiler, request.bytes + sizeof compiler.options, request.bytes + request.size);
    nvvm_adapt(&compiler);
    char *message;
    if (LLVMVerifyModule(compiler.module, LLVMReturnStatusAction, &message))
        nvvm_fail(NVVM_ERROR_INVALID_IR, "%s", message);
    if (!compiler.options.only_verify)
        write_ptx(&compiler);
    end_with(NVVM_SUCCESS);
}
