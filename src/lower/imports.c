/* The functions that a module may call without defining them. */
#include "abi/device_runtime.h"
#include "lower/function.h"

#include <string.h>

typedef struct Import Import;

struct Import {
    const char *name;
    void (*lower)(Lowering *l, const PtxInst *call, const Import *import);
    size_t service;        /* An offset in Services, or a DeviceCall. */
    const char *signature; /* As PTX calls it, in the letters of abi/markers.h. */
};

static void forward(Lowering *l, const PtxInst *call, const Import *import)
{
    unsigned count = (unsigned)strlen(import->signature) - 1;
    Value *args = NEW_ARRAY(&l->arena, Value, count);
    for (unsigned i = 0; i < count; i++)
        args[i] = call_argument(l, call, i, 0, llvm_type(l->context, import->signature[i + 1]));
    Type type = llvm_type(l->context, import->signature[0]);
    Value result = call_service(l, import->service, type, args, count);
    if (type != l->none)
        set_call_result(l, call, result);
}

static void fail_assertion(Lowering *l, const PtxInst *call, const Import *import)
{
    forward(l, call, import);
    ir_fault(l, FAULT_ASSERT);
}

/* The handle of a conditional node is the address of its value. */
static void set_condition(Lowering *l, const PtxInst *call, const Import *import)
{
    (void)import;
    Address value = address_in(l, SPACE_GLOBAL, call_argument(l, call, 0, 0, l->i64));
    ir_store(l, value, call_argument(l, call, 1, 0, l->i32), 4);
}

static void call_runtime(Lowering *l, const PtxInst *call, const Import *import)
{
    Value words[1 + DEVICE_CALL_WORDS] = {const32(l, (uint32_t)import->service)};
    unsigned count = 1, index = 0;
    for (const char *letter = import->signature + 1; *letter; letter++, index++) {
        unsigned members = *letter <= '9' ? (unsigned)(*letter++ - '0') : 1;
        Type type = llvm_type(l->context, *letter);
        for (unsigned i = 0; i < members; i++)
            words[count++] = ir_resize(l, call_argument(l, call, index, i * type_bits(type) / 8, type), l->i64, false);
    }
    while (count < COUNT_OF(words))
        words[count++] = const64(l, 0);
    Value result = call_service(l, offsetof(Services, device_runtime), l->i64, words, count);
    set_call_result(l, call, ir_resize(l, result, llvm_type(l->context, import->signature[0]), false));
}

static const Import imports[] = {{"vprintf", forward, offsetof(Services, vprintf), "ill"},
                                 {"__assertfail", fail_assertion, offsetof(Services, assert_fail), "vllil"},
                                 {"malloc", forward, offsetof(Services, malloc), "ll"},
                                 {"__cuda_syscall_aligned_malloc", forward, offsetof(Services, aligned_malloc), "lll"},
                                 {"__nv_aligned_device_malloc", forward, offsetof(Services, aligned_malloc), "lll"},
                                 {"cudaGraphSetConditional", set_condition, 0, "vli"},
                                 {"__heddle_call_host", forward, offsetof(Services, call_host), "llllllll"},
                                 {"free", forward, offsetof(Services, free), "vl"},
/* With per-thread streams a block's threads share one all the same, which only adds order. */
#define X(name, type)                                                                                       \
    {"cuda" #name, call_runtime, CALL_##name, type}, {"__cudaCDP2" #name, call_runtime, CALL_##name, type}, \
        {"__cudaCDP2" #name "_ptsz", call_runtime, CALL_##name, type},
                                 DEVICE_CALLS(X)
#undef X
};

static const Import *find_import(const PtxSymbol *function)
{
    for (size_t i = 0; i < COUNT_OF(imports); i++)
        if (!strcmp(imports[i].name, function->name))
            return &imports[i];
    return NULL;
}

bool is_import(const PtxSymbol *function) { return find_import(function) != NULL; }

void call_import(Lowering *l, const PtxInst *call, const PtxSymbol *function)
{
    const Import *import = find_import(function);
    if (!import)
        fail(l, ERROR_UNSUPPORTED, "the function %s is not supported", function->name);
    import->lower(l, call, import);
}
