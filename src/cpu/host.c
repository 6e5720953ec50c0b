#include "cpu/host.h"

#include "base/file.h"

#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>
#if defined(__x86_64__)
#include <cpuid.h>
#endif

enum { MAX_CORES = 8192 };

/* Reads up to two numbers from a file. One that is missing, negative or "max" reads as 0. */
static void read_numbers(const char *folder, const char *name, uint64_t numbers[2])
{
    Text path = {0}, contents = {0};
    text_format(&path, "%s/%s", folder, name);
    file_read(text_string(&path), &contents, NULL);
    char *at = (char *)text_string(&contents);
    for (int i = 0; i < 2; i++) {
        long long number = strtoll(at, &at, 10);
        numbers[i] = (uint64_t)MAX(number, 0);
    }
    text_free(&path);
    text_free(&contents);
}

/* The limit that one control group sets, or 0. */
typedef uint64_t GroupLimit(const char *folder, bool unified);

static uint64_t core_limit(const char *folder, bool unified)
{
    uint64_t quota[2], period[2];
    read_numbers(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", quota);
    if (quota[0] && !unified) {
        read_numbers(folder, "cpu.cfs_period_us", period);
        quota[1] = period[0];
    }
    return quota[1] ? divide_up(quota[0], quota[1]) : 0;
}

static uint64_t memory_limit(const char *folder, bool unified)
{
    uint64_t limit[2];
    read_numbers(folder, unified ? "memory.max" : "memory.limit_in_bytes", limit);
    return limit[0];
}

/* A group is bound by its ancestors too. In a container only the last of them may be visible. */
static uint64_t limit_along(const char *hierarchy, const char *group, GroupLimit *limit_of, uint64_t least)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "/sys/fs/cgroup/%s%s/", hierarchy, group);
    for (char *slash; (slash = strrchr(folder + strlen("/sys/fs/cgroup/"), '/'));) {
        *slash = '\0';
        uint64_t limit = limit_of(folder, !*hierarchy);
        least = limit ? MIN(least, limit) : least;
    }
    return least;
}

static bool lists(char *controllers, const char *wanted)
{
    for (const char *name; (name = strsep(&controllers, ","));)
        if (!strcmp(name, wanted))
            return true;
    return false;
}

static uint64_t container_limit(const char *controller, GroupLimit *limit_of, uint64_t least)
{
    Text groups = {0};
    file_read("/proc/self/cgroup", &groups, NULL);
    for (char *rest = groups.bytes, *line; (line = strsep(&rest, "\n"));) {
        strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        if (line && !*controllers)
            least = limit_along("", line, limit_of, least);
        else if (line && lists(controllers, controller))
            least = limit_along(controller, line, limit_of, least);
    }
    text_free(&groups);
    return least;
}

unsigned host_cores(void)
{
    cpu_set_t mask[MAX_CORES / CPU_SETSIZE];
    int allowed = sched_getaffinity(getpid(), sizeof mask, mask) ? 1 : CPU_COUNT_S(sizeof mask, mask);
    return (unsigned)container_limit("cpu", core_limit, (uint64_t)allowed);
}

size_t host_memory(void)
{
    return container_limit("memory", memory_limit, (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)getpagesize());
}

void host_features(uint32_t words[HOST_FEATURE_WORDS])
{
    memset(words, 0, HOST_FEATURE_WORDS * sizeof *words);
#if defined(__x86_64__)
    uint32_t unused; /* These registers differ between the cores of one machine, or say nothing of instructions. */
    __cpuid(1, words[0], unused, words[1], words[2]);
    __get_cpuid_count(7, 0, &unused, &words[3], &words[4], &words[5]);
    __get_cpuid_count(7, 1, &words[6], &unused, &unused, &words[7]);
    __cpuid(0x80000001, unused, unused, words[8], words[9]);
    if (words[1] & bit_OSXSAVE)
        __asm__("xgetbv" : "=a"(words[10]), "=d"(words[11]) : "c"(0));
#else
    const uint64_t capabilities[] = {getauxval(AT_HWCAP), getauxval(AT_HWCAP2)};
    memcpy(words, capabilities, sizeof capabilities);
#endif
}

uint64_t host_setting(const char *name, uint64_t most, uint64_t otherwise)
{
    const char *text = getenv(name);
    if (!text || !*text)
        return otherwise;
    char *end;
    uint64_t value = strtoull(text, &end, 10);
    if (!*end && value >= 1 && value <= most)
        return value;
    diag_say("ignoring %s=%s, which is not a number from 1 to %ju", name, text, (uintmax_t)most);
    return otherwise;
}

bool host_start_thread(void *(*body)(void *), void *argument, size_t stack_size)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (stack_size)
        pthread_attr_setstacksize(&attributes, stack_size);
    cpu_set_t cores;
    if (!sched_getaffinity(getpid(), sizeof cores, &cores))
        pthread_attr_setaffinity_np(&attributes, sizeof cores, &cores);

    static const int own[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGSYS, SIGPROF};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(own); i++)
        sigdelset(&blocked, own[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    pthread_t thread; /* The second try is for thread-local data that did not fit the stack. */
    bool started =
        !pthread_create(&thread, &attributes, body, argument) || !pthread_create(&thread, NULL, body, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started && !pthread_detach(thread);
}

static char *map_nothing(char *start, size_t size, int flags)
{
    void *mapped = mmap(start, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
    return mapped == MAP_FAILED ? NULL : mapped;
}

char *host_reserve(size_t size) { return map_nothing(NULL, size, 0); }

bool host_commit(char *start, size_t size, bool huge_pages)
{
    madvise(start, size, huge_pages ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    return !mprotect(start, size, PROT_READ | PROT_WRITE);
}

void host_decommit(char *start, size_t size) { map_nothing(start, size, MAP_FIXED); }
