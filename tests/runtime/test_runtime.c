/* The runtime from plain C: registration, what it lacks, and the libraries that stand in for it. This program links the
 * static stub. */
#include "unit.h"

#include <cuda_gl_interop.h>
#include <cuda_runtime.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void *__cudaRegisterFatBinary(const void *wrapper);
void __cudaRegisterFunction(void *module, const void *stub, const char *unused, const char *name);
void __cudaUnregisterFatBinary(void *module);

#define CHECK(call) assert_int_equal(call, cudaSuccess)
#define STORES(value)                                                               \
    ".version 7.0\n.target sm_75\n.address_size 64\n.entry store(.param .u64 to) {" \
    " .reg .u64 a; ld.param.u64 a, [to]; st.u32 [a], " #value "; ret; }"

typedef struct {
    uint32_t magic, version;
    const void *image, *unused;
} Wrapper;

static const char stub;

static void *register_kernel(const Wrapper *wrapper)
{
    void *module = __cudaRegisterFatBinary(wrapper);
    __cudaRegisterFunction(module, &stub, "store", "store");
    return module;
}

/* What the kernel stores, or the launch's error, negated. */
static int launch(void)
{
    int *cell, found = 0;
    CHECK(cudaMalloc((void **)&cell, sizeof *cell));
    cudaError_t error = cudaLaunchKernel(&stub, (dim3){1, 1, 1}, (dim3){1, 1, 1}, (void *[]){&cell}, 0, NULL);
    CHECK(cudaMemcpy(&found, cell, sizeof found, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(cell));
    assert_int_equal(cudaGetLastError(), error);
    return error ? -(int)error : found;
}

/* As when libraries are opened and closed, and one comes to lie where another was. */
static void modules_come_and_go(void **state)
{
    (void)state;
    Wrapper one = {0x466243b1, 1, STORES(1), NULL}, two = {0x466243b1, 1, STORES(2), NULL};
    void *first = register_kernel(&one);
    assert_int_equal(launch(), 1);
    __cudaUnregisterFatBinary(first);
    assert_int_equal(launch(), -cudaErrorInvalidResourceHandle);

    void *second = register_kernel(&two), *twin = register_kernel(&two);
    assert_int_equal(launch(), 2);
    __cudaUnregisterFatBinary(twin);
    assert_int_equal(launch(), 2);
    __cudaUnregisterFatBinary(second);
}

static void a_module_is_not_read_until_it_is_used(void **state)
{
    (void)state;
    Wrapper unreadable = {0x466243b1, 1, (void *)8, NULL}, wrong = {0x466243b1, 1, ".version 7.0 nonsense", NULL};
    void *unused = __cudaRegisterFatBinary(&unreadable), *used = register_kernel(&wrong);
    assert_int_equal(launch(), -cudaErrorInvalidPtx);
    __cudaUnregisterFatBinary(used);
    __cudaUnregisterFatBinary(unused);
}

static void what_is_lacking_says_so_once(void **state)
{
    (void)state;
    FILE *log = tmpfile();
    int saved = dup(STDERR_FILENO);
    dup2(fileno(log), STDERR_FILENO);
    cudaError_t first = cudaGLSetGLDevice(0), second = cudaGLSetGLDevice(0);
    dup2(saved, STDERR_FILENO);
    close(saved);

    char said[200] = "";
    assert_true(pread(fileno(log), said, sizeof said - 1, 0) > 0);
    fclose(log);
    assert_string_equal(said, "heddle: cudaGLSetGLDevice is not supported\n");
    assert_true(first == cudaErrorNotSupported && second == first && cudaGetLastError() == first);
}

static void the_table_and_the_library_agree(void **state)
{
    (void)state;
    static const char *const names[] = {
#define FUNCTION(name) #name,
#include "runtime/exports.def"
    };
    void *runtime = dlopen("libcudart.so.13", RTLD_LAZY | RTLD_NOLOAD);
    assert_non_null(runtime);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (!dlvsym(runtime, names[i], "libcudart.so.13"))
            fail_msg("%s is missing", names[i]);
}

static void both_generations_of_signatures_work_in_c(void **state)
{
    (void)state;
    void *memory;
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    struct cudaMemLocation device = {cudaMemLocationTypeDevice, 0};
    CHECK(cudaMallocManaged(&memory, 64, cudaMemAttachGlobal));
    CHECK(cudaMemAdvise(memory, 64, cudaMemAdviseSetAccessedBy, 0));
    CHECK(cudaMemAdvise(memory, 64, cudaMemAdviseSetAccessedBy, (struct cudaMemLocation){cudaMemLocationTypeHost, 0}));
    CHECK(cudaMemPrefetchAsync(memory, 64, cudaCpuDeviceId, NULL));
    CHECK(cudaMemPrefetchAsync(memory, 64, device, 0, NULL));
    CHECK(cudaGraphCreate(&graph, 0));
    CHECK(cudaGraphInstantiate(&exec, graph, NULL, NULL, 0) || cudaGraphExecDestroy(exec));
    CHECK(cudaGraphInstantiate(&exec, graph, 0) || cudaGraphExecDestroy(exec));
    CHECK(cudaGraphDestroy(graph) || cudaThreadSynchronize() || cudaFree(memory));
}

#define OLD(name, ...) ((cudaError_t (*)(__VA_ARGS__))dlvsym(old, #name, "libcudart.so.12"))

static void cuda_12_keeps_its_layouts(void **state)
{
    (void)state;
    void *old = dlopen(LIBRARIES "/libcudart.so.12", RTLD_NOW), *memory;
    assert_non_null(old);
    int version, words[300];
    CHECK(OLD(cudaRuntimeGetVersion, int *)(&version));
    assert_int_equal(version / 1000, 12);

    struct cudaDeviceProp properties;
    memset(words, 0xff, sizeof words);
    CHECK(cudaGetDeviceProperties(&properties, 0));
    CHECK(OLD(cudaGetDeviceProperties_v2, void *, int)(words, 0));
    assert_int_equal(words[348 / 4], properties.clockRate);
    assert_int_equal(words[360 / 4], properties.major);
    assert_int_equal(words[388 / 4], properties.multiProcessorCount);
    assert_int_equal(words[1032 / 4], -1);

    memset(words, 0xff, sizeof words);
    CHECK(cudaMallocManaged(&memory, 64, cudaMemAttachGlobal));
    CHECK(OLD(cudaPointerGetAttributes, void *, void *)(words, memory));
    assert_int_equal(words[0], cudaMemoryTypeManaged);
    assert_int_equal(words[24 / 4], -1);
    CHECK(OLD(cudaThreadSynchronize, void)());

    /* One state serves both, and the stub. */
    assert_int_equal(OLD(cudaMemPrefetchAsync, void *, size_t, int, cudaStream_t)(memory, 64, 99, NULL),
                     cudaErrorInvalidDevice);
    assert_int_equal(cudaGetLastError(), cudaErrorInvalidDevice);
    CHECK(OLD(cudaFree, void *)(memory));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(modules_come_and_go),
        cmocka_unit_test(a_module_is_not_read_until_it_is_used),
        cmocka_unit_test(what_is_lacking_says_so_once),
        cmocka_unit_test(the_table_and_the_library_agree),
        cmocka_unit_test(both_generations_of_signatures_work_in_c),
        cmocka_unit_test(cuda_12_keeps_its_layouts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
