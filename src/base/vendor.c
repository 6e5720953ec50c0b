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

/* A search for a library by path: asked for the soname, the loader would answer with our own. */
typedef struct {
    const char *soname;
    bool opens; /* One that does not load is passed over too. */
    char path[PATH_MAX];
    void *library;
} Search;

static bool find_in(const char *folder, size_t length, Search *search)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s/%s", (int)MIN(length, PATH_MAX), folder, search->soname);
    if (!length || !realpath(path, search->path) || strstr(search->path, "/stubs/") || is_ours(search->path))
        return false;
    return !search->opens || (search->library = dlopen(search->path, RTLD_NOW));
}

static bool find_on_path(const char *folders, Search *search)
{
    bool found = false;
    while (folders && *folders && !found) {
        size_t length = strcspn(folders, ":");
        found = find_in(folders, length, search);
        folders += length + (folders[length] == ':');
    }
    return found;
}

/* Each path in the loader's cache is a plain string, so its format need not be known. */
static bool find_cached(Search *search)
{
    Text cache = {0};
    bool found = false;
    if (file_read("/etc/ld.so.cache", &cache, NULL)) {
        for (const char *at = cache.bytes; at && at < cache.bytes + cache.size && !found; at += strlen(at) + 1) {
            const char *slash = at[0] == '/' ? strrchr(at, '/') : NULL;
            found = slash && strcmp(slash + 1, search->soname) == 0 && find_in(at, (size_t)(slash - at), search);
        }
    }
    text_free(&cache);
    return found;
}

static bool find(Search *search)
{
    static const char usual[] = "/usr/lib/x86_64-linux-gnu:/usr/lib/aarch64-linux-gnu:/usr/lib64:/usr/lib:"
                                "/usr/local/nvidia/lib64:/usr/lib/wsl/lib";
    return find_on_path(getenv("LD_LIBRARY_PATH"), search) || find_cached(search) || find_on_path(usual, search);
}

void *vendor_open(const char *soname)
{
    Search search = {.soname = soname, .opens = true};
    find(&search);
    return search.library;
}

bool vendor_find_library(const char *soname, char path[static PATH_MAX])
{
    Search search = {.soname = soname};
    return find(&search) ? memcpy(path, search.path, PATH_MAX) != NULL : vendor_find_in_toolkit(soname, path);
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
