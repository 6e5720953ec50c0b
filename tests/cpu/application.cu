// An application that takes its steps from its command line, for test_application.py. Each prints what became of it.
#include <cassert>
#include <csetjmp>
#include <csignal>
#include <dirent.h>
#include <dlfcn.h>
#include <fstream>
#include <functional>
#include <map>
#include <string>
#include <sys/resource.h>
#include <unistd.h>
#include <vector>

enum { BLOCKS = 64, THREADS = 96, BAD_BLOCK = 41, BAD_THREAD = 70 };

static int *memory;

__global__ void squares(int *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = i * i;
}

__global__ void large_locals(int *out, int step)
{
    int table[16384];
    for (int i = 0; i < 16384; i++)
        table[i * step % 16384] = i + threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = table[step * (threadIdx.x + 1) % 16384];
}

__device__ bool is_bad() { return blockIdx.x == BAD_BLOCK && threadIdx.x == BAD_THREAD; }

__global__ void stray(int *out, long distance)
{
    out[is_bad() ? distance : threadIdx.x] = 1; // LINE stray
}

__global__ void stray_shared(int *out, int distance)
{
    __shared__ int row[THREADS];
    row[is_bad() ? distance : threadIdx.x] = 1; // LINE shared
    __syncthreads();
    out[threadIdx.x] = row[THREADS - 1 - threadIdx.x];
}

__global__ void misaligned(int *out, int shift)
{
    *(int *)((char *)(out + threadIdx.x) + (is_bad() ? shift : 0)) = 1; // LINE misaligned
}

__device__ __noinline__ int descend(volatile int *out, int depth)
{
    return depth ? descend(out, depth + 1) ^ descend(out, out[depth % 8]) : 0;
}
__global__ void recursion(int *out) { out[threadIdx.x] = descend(out, is_bad()); }

__global__ void bad_string(const char *text) { printf("%.0d%s", 0, is_bad() ? text : ""); }
__global__ void asserts() { assert(blockIdx.x != BAD_BLOCK || threadIdx.x < 1 || threadIdx.x > 3); }
__global__ void bad_free(int *out) { free(is_bad() ? out : nullptr); }

static std::string status()
{
    cudaError_t launched = cudaGetLastError();
    return cudaGetErrorName(launched ? launched : cudaDeviceSynchronize());
}

static std::string check(int count, std::function<int(int)> wanted)
{
    std::string result = status();
    std::vector<int> values(count);
    cudaMemcpy(values.data(), memory, count * sizeof(int), cudaMemcpyDeviceToHost);
    for (int i = 0; i < count && result == "cudaSuccess"; i++)
        if (values[i] != wanted(i))
            return "wrong";
    return result;
}

static std::string run_squares(int threads)
{
    squares<<<BLOCKS, threads>>>(memory);
    return check(BLOCKS * threads, [](int i) { return i * i; });
}

// As crash reporters do, this handler passes on what it does not expect.
static struct sigaction older;
static sigjmp_buf recovery;
static volatile bool expects_crash;

static void on_crash(int number, siginfo_t *info, void *context)
{
    if (expects_crash)
        siglongjmp(recovery, 1);
    (void)!write(STDOUT_FILENO, "passed-on ", 10);
    if (older.sa_flags & SA_SIGINFO)
        older.sa_sigaction(number, info, context);
    else
        signal(number, SIG_DFL);
}

static std::string crash(bool expected)
{
    fflush(stdout);
    expects_crash = expected;
    if (!sigsetjmp(recovery, 1))
        *(volatile int *)8 = 0;
    expects_crash = false;
    return "recovered";
}

static std::string count_workers()
{
    int count = 0;
    DIR *tasks = opendir("/proc/self/task");
    for (std::string name; dirent *task = readdir(tasks); count += name == "heddle-worker")
        name.clear(), std::ifstream(std::string("/proc/self/task/") + task->d_name + "/comm") >> name;
    closedir(tasks);
    return std::to_string(count);
}

// Sleeping threads are neither scheduled nor charged any time.
static std::string idle()
{
    rusage before, after;
    usleep(200000);
    getrusage(RUSAGE_SELF, &before);
    usleep(200000);
    getrusage(RUSAGE_SELF, &after);
    auto spent = [](const rusage &use) {
        return (use.ru_utime.tv_sec + use.ru_stime.tv_sec) * 1000000 + use.ru_utime.tv_usec + use.ru_stime.tv_usec;
    };
    return after.ru_nvcsw - before.ru_nvcsw < 10 && spent(after) - spent(before) < 20000 ? "idle" : "busy";
}

static const std::map<std::string, std::function<std::string()>> steps = {
    {"run", [] { return run_squares(THREADS); }},
    {"shapes",
     [] {
         std::string result = "cudaSuccess";
         for (int threads = 1; threads <= 40 && result == "cudaSuccess"; threads++)
             result = run_squares(threads);
         return result;
     }},
    {"locals", [] { return large_locals<<<1, 1024>>>(memory, 3), check(1024, [](int i) { return 2 * i + 1; }); }},
    {"near", [] { return stray<<<BLOCKS, THREADS>>>(memory, 0), status(); }},
    {"stray", [] { return stray<<<BLOCKS, THREADS>>>(memory, 1 << 20), status(); }},
    {"wild", [] { return stray<<<BLOCKS, THREADS>>>(memory, 1L << 58), status(); }},
    {"shared", [] { return stray_shared<<<BLOCKS, THREADS>>>(memory, 1 << 20), status(); }},
    {"misaligned", [] { return misaligned<<<BLOCKS, THREADS>>>(memory, 1), status(); }},
    {"recursion", [] { return recursion<<<BLOCKS, THREADS>>>(memory), status(); }},
    {"string", [] { return bad_string<<<BLOCKS, THREADS>>>((const char *)8), status(); }},
    {"asserts", [] { return asserts<<<BLOCKS, THREADS>>>(), status(); }},
    {"free", [] { return bad_free<<<BLOCKS, THREADS>>>(memory), status(); }},
    {"handler",
     [] {
         struct sigaction action = {};
         action.sa_sigaction = on_crash;
         action.sa_flags = SA_SIGINFO;
         return sigaction(SIGSEGV, &action, &older) ? "failed" : "installed";
     }},
    {"expected-crash", [] { return crash(true); }},
    {"crash", [] { return crash(false); }},
    {"ignore-children", [] { return signal(SIGCHLD, SIG_IGN), "ignored"; }},
    {"load-llvm", [] { return dlopen(getenv("LLVM_LIBRARY"), RTLD_NOW | RTLD_GLOBAL) ? "loaded" : dlerror(); }},
    {"find-llvm", [] { return dlsym(RTLD_DEFAULT, "LLVMContextCreate") ? "found" : "absent"; }},
    {"workers", count_workers},
    {"idle", idle},
};

int main(int argc, char **argv)
{
    if (cudaMalloc(&memory, BLOCKS * THREADS * sizeof(int)))
        return 1;
    for (int i = 1; i < argc; i++)
        printf("%s ", steps.at(argv[i])().c_str());
}
