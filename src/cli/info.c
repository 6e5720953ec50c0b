/* `heddle info`: what a program would find here, and what stands in its way. */
#include "abi/compile.h"
#include "abi/driver.h"
#include "abi/libraries.h"
#include "base/process.h"
#include "base/toolkit.h"
#include "base/vendor.h"
#include "cc/bind/protocol.h"
#include "cc/driver.h"
#include "cc/version.h"
#include "cli/commands.h"
#include "cpu/cache.h"
#include "cpu/workers.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    Job *job;
    Args problems, notes; /* Each says its cure. Only problems fail the command. */
} Report;

#define SAY(report, list, ...) \
    args_add((report)->job->arena, &(report)->list, arena_format((report)->job->arena, __VA_ARGS__))

static const char *vector_instructions(void)
{
#if defined(__x86_64__)
    return __builtin_cpu_supports("avx512f") ? "AVX-512 (16 floats)"
           : __builtin_cpu_supports("avx2")  ? "AVX2 (8 floats)"
           : __builtin_cpu_supports("avx")   ? "AVX (8 floats)"
                                             : "SSE (4 floats)";
#else
    return "NEON (4 floats)";
#endif
}

#define DRIVER_CALL(driver, name, ...) ((__typeof__(&name))dlsym(driver, #name))(__VA_ARGS__)

static void show_device(void *driver, CUdevice device)
{
    char name[256] = "";
    int major = 0, minor = 0, processors = 0;
    size_t memory = 0;
    DRIVER_CALL(driver, cuDeviceGetName, name, sizeof name, device);
    DRIVER_CALL(driver, cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
    DRIVER_CALL(driver, cuDeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
    DRIVER_CALL(driver, cuDeviceGetAttribute, &processors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device);
    DRIVER_CALL(driver, cuDeviceTotalMem_v2, &memory, device);
    printf("Device %-5d %s: compute capability %d.%d, %d multiprocessors, %.1f GiB\n", device, name, major, minor,
           processors, (double)memory / (1 << 30));
}

static void show_library(const ForwardingLibrary *library, LibrariesWish wish)
{
    char path[PATH_MAX];
    bool own = wish != LIBRARIES_VENDOR, theirs = wish == LIBRARIES_AUTO || wish == LIBRARIES_VENDOR;
    printf("  %-10s ", library->name);
    if (own && library->whole) {
        puts("Heddle's kernels");
        return;
    }
    if (own && library->part)
        printf("Heddle's kernels for %s; otherwise ", library->part);
    if (theirs && vendor_find_library(library->soname, path))
        printf("NVIDIA's %s\n", path);
    else
        printf("calls fail, as NVIDIA's %s is %s\n", library->soname, theirs ? "not installed" : "ruled out");
}

static void show_libraries(Report *report, bool on_gpu)
{
    LibrariesWish wish = libraries_wish();
    const char *setting = wish == LIBRARIES_AUTO ? "auto" : getenv(LIBRARIES_VARIABLE);
    if (wish == LIBRARIES_UNKNOWN) {
        SAY(report, problems, LIBRARIES_VARIABLE " is \"%s\". Set it to " LIBRARIES_WISHES ".", setting);
        return;
    }
    printf("Libraries    %s (" LIBRARIES_VARIABLE "=%s)\n",
           on_gpu                      ? "as follows"
           : wish == LIBRARIES_KERNELS ? "Heddle's own, with their GPU kernels"
                                       : "Heddle's own",
           setting);
    for (size_t i = 0; on_gpu && i < COUNT_OF(forwarding_libraries); i++)
        show_library(&forwarding_libraries[i], wish);
}

static void show_devices(Report *report)
{
    void *driver = dlopen(job_toolkit_path(report->job, "lib64/libcuda.so.1"), RTLD_NOW);
    if (!driver) {
        SAY(report, problems, "The driver does not load (%s). Build or install Heddle again.", dlerror());
        return;
    }
    int count = 0;
    HeddleBackend backend = {0};
    CUresult result = DRIVER_CALL(driver, heddleGetBackend, &backend);
    printf("Runs on      %s, as %s\n",
           result != CUDA_SUCCESS ? "nothing"
           : backend.on_gpu       ? "the GPU"
                                  : "the CPU",
           backend.reason);
    if (result == CUDA_SUCCESS)
        result = DRIVER_CALL(driver, cuDeviceGetCount, &count);
    for (CUdevice device = 0; device < count; device++)
        show_device(driver, device);
    show_libraries(report, backend.on_gpu);
    if (result != CUDA_SUCCESS) {
        const char *name = "an unknown error";
        DRIVER_CALL(driver, cuGetErrorName, result, &name);
        SAY(report, problems, "There is no device (%s). Unset HEDDLE_DEVICE and CUDA_VISIBLE_DEVICES to get the CPU.",
            name);
    }
}

/* The first line that a program writes, and its status; NULL if it cannot start. */
static const char *ask(Arena *arena, const char *program, const char *flag, int *status)
{
    Text answer = {0};
    Process process = {(const char *[]){program, flag, NULL}, .input = "", .output = &answer, .errors = &answer};
    bool started = process_run(&process, NULL);
    *status = process.status;
    char *line = text_keep(arena, &answer);
    return started ? strsep(&line, "\n") : NULL;
}

static void show_compilers(Report *report)
{
    Arena *arena = report->job->arena;
    Error error;
    int status;
    const char *clang = find_clang(arena, &error), *version = clang ? ask(arena, clang, "-dumpversion", &status) : NULL;
    if (!version)
        SAY(report, problems, "Heddle %s.", clang ? "cannot start clang; install it again" : error.message);
    else if (strtol(version, NULL, 10) != HEDDLE_LLVM_VERSION)
        SAY(report, problems, "%s is not clang %d, which Heddle was built for. Set HEDDLE_CLANG to that.", clang,
            HEDDLE_LLVM_VERSION);
    else
        printf("Compiler     %s (clang %s)\n", clang, version);
    if (!find_program(arena, "g++") || !find_program(arena, "ld"))
        SAY(report, problems, "g++ and ld, which link programs and kernels, are not both on PATH. Install g++.");
}

static void check_toolkit(Report *report)
{
    enum { LOADER_FAILED = 127 };
    static const char *const programs[] = {KERNELC_PATH, BIND_PATH};
    static const char *const files[] = {"lib64/libcudart.so.13", "libexec/heddle-audit.so", "include/cuda_runtime.h",
                                        "nvvm/libdevice/libdevice.10.bc"};
    Job *job = report->job;
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        int status;
        const char *path = job_toolkit_path(job, programs[i]), *answer = ask(job->arena, path, NULL, &status);
        if (!answer)
            SAY(report, problems, "%s is missing. Build or install Heddle again.", path);
        else if (status == LOADER_FAILED)
            SAY(report, problems, "%s. Install libllvm%d.", answer, HEDDLE_LLVM_VERSION);
    }
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (access(job_toolkit_path(job, files[i]), R_OK) != 0)
            SAY(report, problems, "%s is missing. Build or install Heddle again.", job_toolkit_path(job, files[i]));
    if (access(job_toolkit_path(job, "include/cccl/thrust"), R_OK) != 0)
        SAY(report, notes, "Thrust, CUB and libcu++ are missing. `make setup` fetches them.");

    const char *nvcc = find_program(job->arena, "nvcc");
    char *target = nvcc ? realpath(nvcc, NULL) : NULL;
    if (nvcc && !(target && starts_with(target, job_toolkit_path(job, "bin/"))))
        SAY(report, notes, "The nvcc on PATH is %s. For Heddle's, run: eval \"$(heddle env)\"", nvcc);
    free(target);
}

static void show_cache(Report *report)
{
    CacheUsage usage;
    Error error;
    if (cache_usage(&usage, &error))
        printf("Cache        %s (%" PRIu64 " entries, %.1f MiB)\n", cache_folder(), usage.entries,
               (double)usage.bytes / (1 << 20));
    else
        SAY(report, notes,
            "There is no cache, so each run compiles its kernels anew: %s. Set HEDDLE_CACHE_DIR to a "
            "folder of your own.",
            error.message);
}

static bool examine(Job *job, void *context __attribute__((unused)))
{
    Report report = {.job = job};
    printf(HEDDLE_IDENTITY "\n\nToolkit      %s (CUDA " COMPATIBLE_RELEASE ")\n", toolkit_root());
    show_devices(&report);
    printf("Vectors      %s\nWorkers      %u\n", vector_instructions(), workers_count());
    show_compilers(&report);
    show_cache(&report);
    check_toolkit(&report);

    putchar('\n');
    for_each (note, &report.notes)
        printf("Note: %s\n", *note);
    for_each (problem, &report.problems)
        printf("Problem: %s\n", *problem);
    if (!report.problems.count)
        puts("No problems found.");
    return !report.problems.count;
}

int command_info(int argc, char **argv)
{
    if (!argc)
        return driver_perform((Chore){examine, NULL});
    diag_say("error: `heddle info` takes no arguments, but was given '%s'", argv[0]);
    return EXIT_USAGE;
}
