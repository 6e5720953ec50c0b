#include "dispatch/vendor.h"

#include "abi/compile.h"
#include "base/file.h"
#include "base/toolkit.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Containers and WSL put the driver in these without always telling the loader's cache. */
static const char usual_folders[] = "/usr/local/nvidia/lib64:/usr/lib/wsl/lib:/usr/lib64:/run/opengl-driver/lib";

/* Whether the folder is the lib64 of this Heddle or of another. */
static bool is_heddle_folder(const char *folder)
{
    char path[PATH_MAX + sizeof KERNELC_PATH + 8];
    size_t length = strlen(toolkit_root());
    snprintf(path, sizeof path, "%s/../" KERNELC_PATH, folder);
    return access(path, F_OK) == 0 ||
           (strncmp(folder, toolkit_root(), length) == 0 && strcmp(folder + length, "/lib64") == 0);
}

static void *try_path(const char *path, Error *error)
{
    char real[PATH_MAX];
    if (!realpath(path, real) || strstr(real, "/stubs/"))
        return NULL;
    char *slash = strrchr(real, '/');
    *slash = '\0';
    if (is_heddle_folder(real))
        return NULL;
    *slash = '/';
    void *library = dlopen(real, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        error_set(error, ERROR_SYSTEM, "NVIDIA's library does not load: %s", dlerror());
    return library;
}

static void *try_folders(const char *folders, const char *soname, Error *error)
{
    void *library = NULL;
    for (const char *at = folders; at && *at && !library;) {
        size_t length = strcspn(at, ":");
        char path[PATH_MAX];
        if (length && snprintf(path, sizeof path, "%.*s/%s", (int)length, at, soname) < PATH_MAX)
            library = try_path(path, error);
        at += length + (at[length] == ':');
    }
    return library;
}

/* Every format of the cache holds whole paths as plain strings. */
static void *try_cache(const char *soname, Error *error)
{
    Text cache = {0};
    void *library = NULL;
    size_t size = strlen(soname) + 1;
    if (file_read("/etc/ld.so.cache", &cache, NULL) && cache.size) {
        const char *end = cache.bytes + cache.size;
        for (const char *at = cache.bytes; !library && (at = memmem(at, (size_t)(end - at), soname, size));
             at += size) {
            const char *path = at;
            while (path > cache.bytes && path[-1])
                path--;
            if (*path == '/' && at[-1] == '/')
                library = try_path(path, error);
        }
    }
    text_free(&cache);
    return library;
}

void *vendor_open(const char *soname, Error *error)
{
    error_set(error, ERROR_NOT_FOUND, "NVIDIA's %s was not found", soname);
    void *library = try_folders(secure_getenv("LD_LIBRARY_PATH"), soname, error);
    library = library ? library : try_cache(soname, error);
    return library ? library : try_folders(usual_folders, soname, error);
}
