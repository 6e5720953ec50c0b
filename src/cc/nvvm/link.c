/* Reads the modules of a request, and links them. LLVM's readers bring the old IR that NVVM is based on up to date. */
#include "cc/args.h"
#include "cc/nvvm/compiler.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Linker.h>

/* builtins.ll defines llvm.nvvm.NAME as this and NAME. */
#define STAND_IN "heddle.nvvm."
#define INTRINSIC "llvm.nvvm."

/* The attribute of a function that was linkonce. */
#define HELD "heddle-held"

__asm__(".pushsection .rodata\n"
        "nvvm_builtins: .incbin \"" BUILTINS_PATH "\"\n"
        ".byte 0\n"
        ".popsection");
extern const char nvvm_builtins[] __attribute__((visibility("hidden")));

/* Of bitcode, `is_lazy` leaves each function unread until the linker takes it. */
static LLVMModuleRef read_module(const Compiler *compiler, const char *name, const char *bytes, size_t size,
                                 bool is_lazy)
{
    bool is_bitcode = size >= 4 && (!memcmp(bytes, "BC\xc0\xde", 4) || !memcmp(bytes, "\xde\xc0\x17\x0b", 4));
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes, is_bitcode ? size : strnlen(bytes, size), name);
    LLVMModuleRef module;
    char *message = NULL;
    if (is_bitcode && is_lazy ? LLVMGetBitcodeModuleInContext2(compiler->context, buffer, &module)
                              : LLVMParseIRInContext(compiler->context, buffer, &module, &message))
        nvvm_fail(compiler->options.only_verify ? NVVM_ERROR_INVALID_IR : NVVM_ERROR_COMPILATION, "%s",
                  message ? message : "the bitcode is damaged");
    LLVMSetTarget(module, LLVMGetTarget(compiler->module));
    LLVMSetModuleDataLayout(module, LLVMGetModuleDataLayout(compiler->module));
    return module;
}

static void check_version(LLVMModuleRef module, const char *name)
{
    unsigned count = LLVMGetNamedMetadataNumOperands(module, "nvvmir.version");
    LLVMValueRef *nodes = calloc(count + 1, sizeof *nodes);
    LLVMGetNamedMetadataOperands(module, "nvvmir.version", nodes);
    LLVMValueRef major = count && LLVMGetMDNodeNumOperands(*nodes) ? LLVMGetOperand(*nodes, 0) : NULL;
    free((void *)nodes);
    if (!LLVMIsAConstantInt(major) || LLVMConstIntGetZExtValue(major) != NVVM_IR_MAJOR)
        nvvm_fail(NVVM_ERROR_IR_VERSION_MISMATCH, "%s does not name version %d.%d in its !nvvmir.version", name,
                  NVVM_IR_MAJOR, NVVM_IR_MINOR);
}

static bool is_linkonce(LLVMValueRef value)
{
    return LLVMGetLinkage(value) == LLVMLinkOnceODRLinkage || LLVMGetLinkage(value) == LLVMLinkOnceAnyLinkage;
}

/* The linker takes such a definition only if something needs it. */
static void offer(LLVMValueRef value)
{
    if (!LLVMIsDeclaration(value) && LLVMGetLinkage(value) == LLVMExternalLinkage)
        LLVMSetLinkage(value, LLVMLinkOnceODRLinkage);
}

static void link_lazily(const Compiler *compiler, LLVMModuleRef library)
{
    for_each_function (function, library)
        offer(function);
    for_each_global (global, library)
        offer(global);
    LLVMLinkModules2(compiler->module, library);
}

static bool lacks_functions(LLVMModuleRef module)
{
    for_each_function (function, module)
        if (LLVMIsDeclaration(function) && !LLVMGetIntrinsicID(function))
            return true;
    return false;
}

static void link_builtins(const Compiler *compiler)
{
    for_each_function (function, compiler->module) {
        if (LLVMGetIntrinsicID(function) || !starts_with(name_of(function), INTRINSIC))
            continue;
        Text name = {0};
        text_format(&name, STAND_IN "%s", name_of(function) + strlen(INTRINSIC));
        LLVMSetValueName2(function, name.bytes, name.size);
        text_free(&name);
    }
    link_lazily(compiler, read_module(compiler, "builtins", nvvm_builtins, strlen(nvvm_builtins), true));
    for_each_function (function, compiler->module) {
        const char *name = name_of(function);
        if (!LLVMIsDeclaration(function) || !LLVMGetFirstUse(function) || LLVMGetIntrinsicID(function))
            continue;
        if (starts_with(name, STAND_IN))
            nvvm_fail(NVVM_ERROR_INVALID_IR, INTRINSIC "%s is not supported", name + strlen(STAND_IN));
        if (starts_with(name, "llvm."))
            nvvm_fail(NVVM_ERROR_INVALID_IR, "%s is not supported", name);
    }
}

/* The linker would drop a linkonce definition that only a later module needs. */
static void hold_linkonce(const Compiler *compiler, LLVMModuleRef module)
{
    for_each_global (global, module)
        if (is_linkonce(global))
            LLVMSetLinkage(global, LLVMWeakODRLinkage);
    for_each_function (function, module) {
        if (!is_linkonce(function))
            continue;
        LLVMSetLinkage(function, LLVMWeakODRLinkage);
        LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                LLVMCreateStringAttribute(compiler->context, HELD, strlen(HELD), "", 0));
    }
}

static void make_internal(LLVMValueRef value)
{
    LLVMSetComdat(value, NULL);
    LLVMSetLinkage(value, LLVMInternalLinkage);
}

/* Any other user of a linkonce definition has a copy of its own, so the result need not export it. */
static void hide_linkonce(LLVMModuleRef module)
{
    for_each_global (global, module)
        if (is_linkonce(global))
            make_internal(global);
    for_each_function (function, module)
        if (is_linkonce(function) ||
            LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, HELD, strlen(HELD)))
            make_internal(function);
}

void nvvm_link(Compiler *compiler, const char *modules, const char *end)
{
    LLVMModuleRef library = NULL; /* The lazy modules as one, as each may need any other. */
    while (modules < end) {
        NvvmModule header;
        memcpy(&header, modules, sizeof header);
        const char *name = modules + sizeof header, *bytes = name + header.name_size;
        modules = bytes + header.size;
        LLVMModuleRef module = read_module(compiler, name, bytes, header.size, header.is_lazy);
        if (!header.is_lazy) {
            check_version(module, name);
            hold_linkonce(compiler, module);
            if (compiler->options.fuse && compiler->options.optimization)
                nvvm_allow_fusing(module);
            LLVMLinkModules2(compiler->module, module);
        } else if (library) {
            LLVMLinkModules2(library, module);
        } else {
            library = module;
        }
    }
    if (library)
        link_lazily(compiler, library);
    if (lacks_functions(compiler->module))
        link_builtins(compiler);
    hide_linkonce(compiler->module);
}
