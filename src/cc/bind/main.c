/* heddle-bind: does to a module what nvcc does and clang's front end does not. See protocol.h. */
#include "base/file.h"
#include "cc/bind/bind.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdlib.h>
#include <string.h>

enum { NVPTX_SHARED = 3 }; /* An address space. */

static bool is_kernel(Binder *binder, LLVMValueRef function)
{
    if (LLVMGetFunctionCallConv(function) == LLVMPTXKernelCallConv)
        return true;
    /* LLVM 19 lists kernels as {function, "kernel", 1}; no other function has an annotation. */
    unsigned count = LLVMGetNamedMetadataNumOperands(binder->module, "nvvm.annotations");
    LLVMValueRef *nodes = NEW_ARRAY(binder->arena, LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(binder->module, "nvvm.annotations", nodes);
    for (unsigned i = 0; i < count; i++)
        if (LLVMGetOperand(nodes[i], 0) == function)
            return true;
    return false;
}

static void restrict_parameters(Binder *binder)
{
    for_each_function (function, binder->module)
        for (unsigned i = 0, count = is_kernel(binder, function) ? LLVMCountParams(function) : 0; i < count; i++)
            if (LLVMTypeOf(LLVMGetParam(function, i)) == binder->pointer)
                LLVMAddAttributeAtIndex(function, i + 1, llvm_attribute(binder->context, "noalias", 0));
}

/* Puts variables in registers, and gives inline assembly the constants that it demands. No line moves. */
static void tidy(Binder *binder)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMConsumeError(
        LLVMRunPasses(binder->module, "always-inline,function(sroa,instsimplify),globaldce", NULL, options));
    LLVMDisposePassBuilderOptions(options);
}

/* What a table of virtual functions holds for those that cannot be called. A device has no C++ library to define it. */
static bool is_virtual_stand_in(LLVMValueRef function)
{
    const char *name = name_of(function);
    return LLVMIsDeclaration(function) &&
           (!strcmp(name, "__cxa_pure_virtual") || !strcmp(name, "__cxa_deleted_virtual"));
}

/* One that the source defines is a trap already. */
static void define_traps(Binder *binder)
{
    unsigned id = LLVMLookupIntrinsicID("llvm.trap", strlen("llvm.trap"));
    for_each_function (function, binder->module) {
        if (!is_in_section(function, TRAP_SECTION) && !is_virtual_stand_in(function))
            continue;
        if (LLVMIsDeclaration(function)) {
            LLVMValueRef trap = LLVMGetIntrinsicDeclaration(binder->module, id, NULL, 0);
            LLVMPositionBuilderAtEnd(binder->builder, LLVMAppendBasicBlockInContext(binder->context, function, ""));
            LLVMBuildCall2(binder->builder, LLVMGlobalGetValueType(trap), trap, NULL, 0, "");
            LLVMBuildUnreachable(binder->builder);
            LLVMGlobalClearMetadata(function);
        }
        LLVMSetSection(function, "");
        LLVMSetLinkage(function, LLVMInternalLinkage);
    }
}

/* With -rdc, clang renames a static variable once it sees host code use it. Kernels before that keep the old name. */
static void unify_static_variables(Binder *binder)
{
    for_each_global (global, binder->module) {
        const char *name = name_of(global), *suffix = strstr(name, "__static__");
        LLVMValueRef old =
            suffix ? LLVMGetNamedGlobal(binder->module, arena_copy(binder->arena, name, suffix - name)) : NULL;
        if (old && LLVMIsDeclaration(old)) {
            LLVMReplaceAllUsesWith(old, global);
            LLVMDeleteGlobal(old);
        }
    }
}

/* nvcc keeps a static variable under its plain name, by which the host may read and write it. clang would fold it away,
 * as no host code here uses it. A constant with a value stays clang's: headers hold many, which nobody changes. */
static void expose_static_variables(Binder *binder)
{
    for_each_global (global, binder->module) {
        char *name;
        if (strncmp(name_of(global), "_ZL", 3) != 0 || strtoul(name_of(global) + 3, &name, 10) != strlen(name) ||
            LLVMIsDeclaration(global) || LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == NVPTX_SHARED ||
            (LLVMIsGlobalConstant(global) && !LLVMIsNull(LLVMGetInitializer(global))))
            continue;
        LLVMSetValueName2(global, arena_copy(binder->arena, name, strlen(name)), strlen(name));
        LLVMSetLinkage(global, LLVMExternalLinkage);
        LLVMSetExternallyInitialized(global, true);
    }
}

/* The back end writes .attribute(.managed) for a variable with this annotation. */
static void annotate_managed(Binder *binder)
{
    for_each_global (global, binder->module) {
        if (!is_in_section(global, MANAGED_SECTION))
            continue;
        LLVMMetadataRef parts[] = {
            LLVMValueAsMetadata(global),
            LLVMMDStringInContext2(binder->context, "managed", strlen("managed")),
            LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(binder->context), 1, false)),
        };
        LLVMMetadataRef node = LLVMMDNodeInContext2(binder->context, parts, COUNT_OF(parts));
        LLVMAddNamedMetadataOperand(binder->module, "nvvm.annotations", LLVMMetadataAsValue(binder->context, node));
        LLVMSetSection(global, "");
    }
}

static LLVMValueRef add_bytes(Binder *binder, const char *name, const void *bytes, size_t size)
{
    LLVMValueRef value = LLVMConstStringInContext2(binder->context, bytes, size, true);
    LLVMValueRef global = LLVMAddGlobal(binder->module, LLVMTypeOf(value), name);
    LLVMSetInitializer(global, value);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetAlignment(global, 8);
    return global;
}

/* The front end was given an empty fat binary, so that it need not wait for the device code. */
static void embed(Binder *binder, LLVMValueRef wrapper, const Text *fatbin)
{
    LLVMValueRef empty = LLVMGetOperand(LLVMGetInitializer(wrapper), 2);
    LLVMValueRef full = add_bytes(binder, "fatbin", fatbin->bytes, fatbin->size);
    LLVMSetSection(full, LLVMGetSection(empty));
    LLVMReplaceAllUsesWith(empty, full);
    LLVMDeleteGlobal(empty);
}

static void embed_relocatable(Binder *binder, const Text *fatbin, const char *id)
{
    PartHeader header = {.magic = PART_MAGIC, .version = PART_VERSION, .size = fatbin->size};
    memcpy(header.id, id, sizeof header.id);
    char *bytes = arena_alloc(binder->arena, sizeof header + fatbin->size, 1);
    memcpy(bytes, &header, sizeof header);
    memcpy(bytes + sizeof header, fatbin->bytes, fatbin->size);

    /* Visible, so that the optimiser keeps it; weak, as the same object may be linked twice. */
    LLVMValueRef part =
        add_bytes(binder, arena_format(binder->arena, "__heddle_part_%s", id), bytes, sizeof header + fatbin->size);
    LLVMSetLinkage(part, LLVMWeakAnyLinkage);
    LLVMSetVisibility(part, LLVMHiddenVisibility);
    LLVMSetSection(part, PART_SECTION);
    LLVMGlobalSetMetadata(part, llvm_metadata_kind(binder->context, "exclude"),
                          LLVMMDNodeInContext2(binder->context, NULL, 0));

    /* clang's names for these come from the file's name alone, and would clash. */
    const char *name = arena_format(binder->arena, PART_REGISTER_PREFIX "%s", id);
    for_each_function (function, binder->module)
        if (strstr(name_of(function), "__cudaRegisterLinkedBinary"))
            LLVMSetValueName2(function, name, strlen(name));
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(binder->module); alias; alias = LLVMGetNextGlobalAlias(alias))
        if (strstr(name_of(alias), "__fatbinwrap"))
            LLVMSetLinkage(alias, LLVMPrivateLinkage);
}

/* Lets libcudart_static.a find the shared runtime in a program that has no rpath. */
static void record_library_folder(Binder *binder, const char *folder)
{
    LLVMValueRef global = add_bytes(binder, "__heddle_library_folder", folder, strlen(folder) + 1);
    LLVMSetLinkage(global, LLVMWeakAnyLinkage);
    LLVMSetVisibility(global, LLVMHiddenVisibility);
}

static LLVMValueRef constructor_entry(Binder *binder, unsigned priority, LLVMValueRef function)
{
    LLVMValueRef fields[] = {LLVMConstInt(LLVMInt32TypeInContext(binder->context), priority, false), function,
                             LLVMConstNull(binder->pointer)};
    return LLVMConstStructInContext(binder->context, fields, COUNT_OF(fields), false);
}

/* clang registers the module after the file's other constructors, which could then launch no kernel. */
static void order_constructors(Binder *binder, LLVMValueRef managed_initializer)
{
    const char name[] = "llvm.global_ctors";
    LLVMValueRef list = LLVMGetNamedGlobal(binder->module, name);
    LLVMValueRef registrar = LLVMGetNamedFunction(binder->module, "__cuda_module_ctor");
    ARRAY(LLVMValueRef) entries = {0};
    for (int i = 0; list && i < LLVMGetNumOperands(LLVMGetInitializer(list)); i++) {
        LLVMValueRef entry = LLVMGetOperand(LLVMGetInitializer(list), (unsigned)i);
        bool registers = LLVMGetOperand(entry, 1) == registrar;
        array_push(binder->arena, &entries,
                   registers ? constructor_entry(binder, PRIORITY_REGISTER, registrar) : entry);
    }
    if (managed_initializer)
        array_push(binder->arena, &entries, constructor_entry(binder, PRIORITY_MANAGED_ADDRESSES, managed_initializer));
    if (!entries.count)
        return;
    if (list)
        LLVMDeleteGlobal(list);
    LLVMValueRef value = LLVMConstArray2(LLVMTypeOf(entries.items[0]), entries.items, entries.count);
    list = LLVMAddGlobal(binder->module, LLVMTypeOf(value), name);
    LLVMSetInitializer(list, value);
    LLVMSetLinkage(list, LLVMAppendingLinkage);
}

static bool bind_host(Binder *binder, const char *fatbin_path, const char *folder, const char *id, Error *error)
{
    Text fatbin = {0};
    bool ok = file_read(fatbin_path, &fatbin, error);
    LLVMValueRef wrapper = LLVMGetNamedGlobal(binder->module, "__cuda_fatbin_wrapper");
    if (ok && id)
        embed_relocatable(binder, &fatbin, id);
    else if (ok && wrapper)
        embed(binder, wrapper, &fatbin);
    text_free(&fatbin);
    record_library_folder(binder, folder);
    order_constructors(binder, bind_managed(binder));
    return ok;
}

static bool bind(Binder *binder, int argc, char **argv, Error *error)
{
    bool is_host = argc >= 5 && !strcmp(argv[1], "host") && (!argv[5] || strlen(argv[5]) == PART_ID_LENGTH);
    if (!is_host && (argc < 3 || strcmp(argv[1], "device") != 0))
        return error_set(error, ERROR_INVALID, "heddle-bind is a step of `heddle cc`, which runs it");

    Text bitcode = {0};
    bool ok = file_read(argv[2], &bitcode, error);
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(text_string(&bitcode), bitcode.size, "", false);
    ok = ok && (!LLVMParseBitcodeInContext2(binder->context, buffer, &binder->module) ||
                error_set(error, ERROR_INVALID, "%s is not bitcode", argv[2]));
    LLVMDisposeMemoryBuffer(buffer);
    text_free(&bitcode);
    if (!ok)
        return false;

    if (is_host) {
        ok = bind_host(binder, argv[3], argv[4], argv[5], error);
    } else {
        unify_static_variables(binder);
        annotate_managed(binder);
        define_traps(binder);
        bind_launches(binder);
        bind_copies(binder);
        for (char **word = argv + 3; *word; word++)
            (!strcmp(*word, "expose") ? expose_static_variables
             : !strcmp(*word, "tidy") ? tidy
                                      : restrict_parameters)(binder);
    }
    return ok && (!LLVMWriteBitcodeToFile(binder->module, argv[2]) ||
                  error_set(error, ERROR_SYSTEM, "cannot write %s", argv[2]));
}

int main(int argc, char **argv)
{
    /* Static, as they live until the process ends. */
    static Arena arena;
    static Binder binder = {.arena = &arena};
    jmp_buf on_full;
    arena.on_full = &on_full;
    if (setjmp(on_full)) {
        diag_say("error: out of memory");
        return 1;
    }
    binder.context = LLVMContextCreate();
    binder.builder = LLVMCreateBuilderInContext(binder.context);
    binder.pointer = LLVMPointerTypeInContext(binder.context, 0);
    Error error;
    if (bind(&binder, argc, argv, &error))
        return 0;
    diag_say("error: %s", error.message);
    return 1;
}
