/* The driver as a guest in other people's processes. Each case runs in a child, as this process never starts CUDA. */
#include "abi/driver.h"
#include "fixture.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>

/* For children, whose failure must not return into cmocka. */
#define REQUIRE(...) ((__VA_ARGS__) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #__VA_ARGS__), _exit(1)))

static char errors[4096];

static pid_t start(void (*body)(void), FILE *log)
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        if (log)
            dup2(fileno(log), STDERR_FILENO);
        body();
        exit(0);
    }
    return child;
}

static bool succeeds(pid_t child)
{
    int status = -1;
    return waitpid(child, &status, 0) == child && status == 0;
}

/* Runs the body to a normal exit, and checks that it wrote just one line that holds `message`, or for NULL nothing. */
static void run(void (*body)(void), const char *message)
{
    FILE *log = tmpfile();
    bool succeeded = succeeds(start(body, log));
    rewind(log);
    errors[fread(errors, 1, sizeof errors - 1, log)] = '\0';
    fclose(log);
    if (!succeeded || (message ? !strstr(errors, message) || strchr(errors, '\n') != strrchr(errors, '\n') : *errors))
        fail_msg("the child %s, and wrote: %s", succeeded ? "succeeded" : "failed", errors);
}

static void compute(void)
{
    CUdeviceptr number;
    unsigned value = 4;
    REQUIRE(!set_up(NULL) && !cuMemAlloc(&number, 4) && !cuMemcpyHtoD(number, &value, 4));
    REQUIRE(!launch(append, NULL, number, 2) && !cuMemcpyDtoH(&value, number, 4) && value == 42);
}

/* ---- fork and exit ---- */

static void fork_early(void)
{
    int version;
    void *function;
    REQUIRE(!cuDriverGetVersion(&version) && !cuGetProcAddress("cuInit", &function, version, 0, NULL));
    REQUIRE(succeeds(start(compute, NULL)));
    compute();
}

static void a_child_forked_before_initialisation_works(void **state) { run(fork_early, NULL); }

static void be_refused(void)
{
    REQUIRE(cuInit(0) == CUDA_ERROR_NOT_INITIALIZED && cuCtxSynchronize() == CUDA_ERROR_NOT_INITIALIZED);
    REQUIRE(launch(nothing, NULL, 0, 0) == CUDA_ERROR_NOT_INITIALIZED &&
            cuModuleUnload(module) == CUDA_ERROR_NOT_INITIALIZED);
    if (SANITIZED)
        _exit(0); /* The leak checker misses the threads that the child did not inherit. */
}

static atomic_uint *start_spinning(void)
{
    atomic_uint *flags;
    REQUIRE(!set_up(NULL) && !cuMemAllocHost((void **)&flags, 8));
    flags[0] = flags[1] = 0;
    REQUIRE(!launch(spin, NULL, (CUdeviceptr)flags, 0));
    while (!flags[1])
        usleep(100);
    return flags;
}

static void fork_late(void)
{
    atomic_uint *flags = start_spinning();
    REQUIRE(succeeds(start(be_refused, NULL)));
    flags[0] = 1;
    REQUIRE(!cuCtxSynchronize());
}

static void a_child_forked_after_initialisation_is_refused_and_can_exit(void **state) { run(fork_late, NULL); }

static void leave_spinning(void) { start_spinning(); }
static void exit_does_not_wait_for_a_kernel(void **state) { run(leave_spinning, NULL); }

static atomic_bool is_compiling;

static void *compile_for_ever(void *unused)
{
    cuCtxSetCurrent(context);
    for (unsigned i = 0;; i++) {
        char text[200];
        CUmodule loaded;
        CUfunction function;
        snprintf(text, sizeof text, ".version 7.0\n.target sm_70\n.address_size 64\n.entry k%d_%u() { ret; }", getpid(),
                 i);
        REQUIRE(!cuModuleLoadData(&loaded, text) && !cuModuleEnumerateFunctions(&function, 1, loaded));
        is_compiling = true;
        REQUIRE(!launch(function, NULL, 0, 0));
    }
    return NULL;
}

static void leave_compiling(void)
{
    pthread_t thread;
    REQUIRE(!set_up(NULL) && !pthread_create(&thread, NULL, compile_for_ever, NULL));
    hold(&is_compiling);
    usleep(3000);
}

static void exit_does_not_wait_for_the_compiler(void **state) { run(leave_compiling, NULL); }

static void open_and_close(void)
{
    for (int i = 0; i < 3; i++) {
        void *plugin = dlopen(PLUGIN, RTLD_NOW);
        REQUIRE(plugin && ((int (*)(void))dlsym(plugin, "run_plugin"))() == 1);
        REQUIRE(!dlclose(plugin) && !dlopen(PLUGIN, RTLD_NOW | RTLD_NOLOAD));
    }
    compute();
}

static void a_library_with_kernels_can_be_closed_and_opened_again(void **state) { run(open_and_close, NULL); }

/* ---- Sharing with another process ---- */

static struct {
    CUipcMemHandle memory[2];
    CUipcEventHandle event;
    CUmemPoolPtrExportData pooled;
    int pool;
    atomic_bool is_offered, is_recorded;
} *mailbox;

static void import_and_append(void)
{
    CUdeviceptr number;
    CUevent event;
    REQUIRE(!set_up(NULL));
    hold(&mailbox->is_offered);
    REQUIRE(!cuIpcOpenEventHandle(&event, mailbox->event));
    for (unsigned i = 0; i < 2; i++) {
        REQUIRE(!cuIpcOpenMemHandle(&number, mailbox->memory[i], CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
        REQUIRE(!launch(append, NULL, number, 2 + i));
    }

    /* Opening the descriptor through /proc stands in for passing it over a socket. */
    char path[64];
    CUmemoryPool pool;
    CUdeviceptr pooled;
    snprintf(path, sizeof path, "/proc/%d/fd/%d", getppid(), mailbox->pool);
    REQUIRE(!cuMemPoolImportFromShareableHandle(&pool, (void *)(intptr_t)open(path, O_RDONLY),
                                                CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0));
    REQUIRE(!cuMemPoolImportPointer(&pooled, pool, &mailbox->pooled) && !launch(append, NULL, pooled, 4));
    REQUIRE(!cuMemFreeAsync(pooled, NULL) && !cuMemPoolDestroy(pool));

    REQUIRE(!cuEventRecord(event, NULL));
    mailbox->is_recorded = true;
    REQUIRE(!cuIpcCloseMemHandle(number) && !cuEventDestroy(event));
}

/* The two small allocations share a page. */
static void export_and_read(void)
{
    CUdeviceptr numbers[3];
    CUmemoryPool pool;
    CUmemPoolProps properties = {
        CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    CUevent event;
    mailbox = mmap(NULL, sizeof *mailbox, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t importer = start(import_and_append, NULL);
    REQUIRE(!set_up(NULL) && !cuEventCreate(&event, CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING));
    for (int i = 0; i < 2; i++)
        REQUIRE(!cuMemAlloc(&numbers[i], 4) && !cuMemsetD32(numbers[i], 1, 1) &&
                !cuIpcGetMemHandle(&mailbox->memory[i], numbers[i]));
    REQUIRE(!cuIpcGetEventHandle(&mailbox->event, event));
    REQUIRE(!cuMemPoolCreate(&pool, &properties) && !cuMemAllocFromPoolAsync(&numbers[2], 1 << 21, pool, NULL) &&
            !cuMemsetD32(numbers[2], 1, 1));
    REQUIRE(!cuMemPoolExportToShareableHandle(&mailbox->pool, pool, properties.handleTypes, 0) &&
            !cuMemPoolExportPointer(&mailbox->pooled, numbers[2]));
    mailbox->is_offered = true;
    hold(&mailbox->is_recorded);
    REQUIRE(!cuStreamWaitEvent(NULL, event, 0));
    for (unsigned i = 0, value; i < 3; i++)
        REQUIRE(!cuMemcpyDtoH(&value, numbers[i], 4) && value == 12 + i && !cuMemFree(numbers[i]));
    REQUIRE(succeeds(importer));
}

static void processes_share_memory_and_events(void **state) { run(export_and_read, NULL); }

/* ---- Messages ---- */

static void ask_for_private_tables(void)
{
    const void *table;
    for (int i = 0; i < 2; i++)
        REQUIRE(cuGetExportTable(&table, &(CUuuid){{(char)i}}) == CUDA_ERROR_NOT_SUPPORTED);
}

static void a_static_runtime_is_told_how_to_rebuild(void **state) { run(ask_for_private_tables, "-cudart shared"); }

static void load_machine_code(void)
{
    /* A fat binary whose one entry is a cubin for sm_80. */
    static const uint32_t image[22] = {0xba55ed50, 0x100001, 72, 0, 0x1010002, 64, 8, [11] = 80, [14] = 0x11};
    CUmodule loaded;
    REQUIRE(!set_up(NULL));
    for (int i = 0; i < 2; i++)
        REQUIRE(cuModuleLoadData(&loaded, image) == CUDA_ERROR_NO_BINARY_FOR_GPU);
}

static void a_binary_without_ptx_is_told_how_to_rebuild(void **state) { run(load_machine_code, "-gencode"); }

static void call_what_is_lacking(void)
{
    for (int i = 0; i < 2; i++)
        REQUIRE(cuGraphicsUnregisterResource(NULL) == CUDA_ERROR_NOT_SUPPORTED);
}

static void a_missing_entry_point_says_so_once(void **state)
{
    run(call_what_is_lacking, "cuGraphicsUnregisterResource is not supported");
}

/* ---- The choice of device ---- */

static const char *wish, *mock_devices;

static HeddleBackend choose(CUresult expected)
{
    HeddleBackend backend;
    setenv("HEDDLE_DEVICE", wish, 1);
    setenv("LD_LIBRARY_PATH", OWN_FOLDER ":" MOCK_FOLDER, 1);
    setenv("MOCK_DEVICES", mock_devices, 1);
    REQUIRE(cuInit(0) == expected && heddleGetBackend(&backend) == expected && *backend.reason);
    return backend;
}

static void get_no_device(void) { choose(CUDA_ERROR_NO_DEVICE); }

static void get_the_cpu(void)
{
    REQUIRE(!choose(CUDA_SUCCESS).on_gpu);
    compute();
}

static void get_the_gpu(void)
{
    int count, version;
    REQUIRE(choose(CUDA_SUCCESS).on_gpu);
    REQUIRE(!cuDeviceGetCount(&count) && count == 3 && !cuDriverGetVersion(&version) && version == 12080);
    REQUIRE(cuCtxSynchronize() == CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER);
}

static void the_setting_and_the_gpus_choose_the_device(void **state)
{
    static const struct {
        const char *wish, *devices;
        void (*body)(void);
        const char *message;
    } cases[] = {
        {"auto", "3", get_the_gpu, "driver lacks"},
        {"gpu", "3", get_the_gpu, "driver lacks"},
        {"cpu", "3", get_the_cpu, NULL},
        {"", "0", get_the_cpu, NULL},
        {"gpu", "0", get_no_device, "HEDDLE_DEVICE is gpu, but NVIDIA's driver finds no GPU"},
        {"tpu", "3", get_no_device, "must be auto, cpu or gpu"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        wish = cases[i].wish;
        mock_devices = cases[i].devices;
        run(cases[i].body, cases[i].message);
    }
}

int main(void)
{
    setenv("HEDDLE_DEVICE", "cpu", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_child_forked_before_initialisation_works),
        cmocka_unit_test(a_child_forked_after_initialisation_is_refused_and_can_exit),
        cmocka_unit_test(exit_does_not_wait_for_a_kernel),
        cmocka_unit_test(exit_does_not_wait_for_the_compiler),
        cmocka_unit_test(a_library_with_kernels_can_be_closed_and_opened_again),
        cmocka_unit_test(processes_share_memory_and_events),
        cmocka_unit_test(a_static_runtime_is_told_how_to_rebuild),
        cmocka_unit_test(a_binary_without_ptx_is_told_how_to_rebuild),
        cmocka_unit_test(a_missing_entry_point_says_so_once),
        cmocka_unit_test(the_setting_and_the_gpus_choose_the_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
