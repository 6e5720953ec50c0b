#include "base/vendor.h"

#include "base/file.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool vendor_gpu_wanted(void)
{
    const char *device = getenv("HEDDLE_DEVICE");
    bool present = access("/dev/nvidiactl", F_OK) == 0 || access("/dev/dxg", F_OK) == 0; /* The second is WSL's. */
    return present && !(device && strcmp(device, "cpu") == 0);
}

static bool is_ours(const char *library)
{
    char mark[2 * PATH_MAX];
    snprintf(mark, sizeof mark, "%.*s/../include/heddle", (int)(strrchr(library, '/') - library), library);
    return access(mark, F_OK) == 0;
}

/* By path: asked for the soname, the loader would answer with our own library. */
static void *open_in(const char *folder, size_t length, const char *soname)
{
    char path[PATH_MAX], real[PATH_MAX];
    snprintf(path, sizeof path, "%.*s/%s", (int)MIN(length, PATH_MAX), folder, soname);
    if (!length || !realpath(path, real) || strstr(real, "/stubs/"))
        return NULL;
    return is_ours(real) ? NULL : dlopen(real, RTLD_NOW);
}

static void *open_on_path(const char *folders, const char *soname)
{
    void *library = NULL;
    while (folders && *folders && !library) {
        size_t length = strcspn(folders, ":");
        library = open_in(folders, length, soname);
        folders += length + (folders[length] == ':');
    }
    return library;
}

/* Each path in the loader's cache is a plain string, so its format need not be known. */
static void *open_cached(const char *soname)
{
    Text cache = {0};
    void *library = NULL;
    if (file_read("/etc/ld.so.cache", &cache, NULL)) {
        for (const char *at = cache.bytes; at && at < cache.bytes + cache.size && !library; at += strlen(at) + 1) {
            const char *slash = at[0] == '/' ? strrchr(at, '/') : NULL;
            if (slash && strcmp(slash + 1, soname) == 0)
                library = open_in(at, (size_t)(slash - at), soname);
        }
    }
    text_free(&cache);
    return library;
}

void *vendor_open(const char *soname)
{
    static const char usual[] = "/usr/lib/x86_64-linux-gnu:/usr/lib/aarch64-linux-gnu:/usr/lib64:/usr/lib:"
                                "/usr/local/nvidia/lib64:/usr/lib/wsl/lib";
    return open_on_path(getenv("LD_LIBRARY_PATH"), soname) ?: open_cached(soname) ?: open_on_path(usual, soname);
}

bool vendor_find_in_toolkit(const char *name, char path[static PATH_MAX])
{
    const char *roots[] = {getenv("CUDA_HOME"), getenv("CUDA_PATH"), "/usr/local/cuda", "/opt/cuda", "/usr"};
    static const char *const folders[] = {"lib64", "lib", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu"};
    for (size_t root = 0; root < COUNT_OF(roots); root++) {
        for (size_t folder = 0; roots[root] && *roots[root] && folder < COUNT_OF(folders); folder++) {
            char candidate[PATH_MAX];
            snprintf(candidate, sizeof candidate, "%s/%s/%s", roots[root], folders[folder], name);
            if (realpath(candidate, path) && !is_ours(path))
                return true;
        }
    }
    return false;
}
