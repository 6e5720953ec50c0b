#include "cc/foreign.h"

#include "base/toolkit.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Whether the file, with links followed, lies at most `depth` folders below one that holds `mark`. */
static bool lies_beside(const char *file, const char *mark, unsigned depth)
{
    char folder[PATH_MAX], path[2 * PATH_MAX];
    for (char *slash = realpath(file, folder); depth-- && slash && (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        snprintf(path, sizeof path, "%s/%s", folder, mark);
        if (access(path, F_OK) == 0)
            return true;
    }
    return false;
}

/* A distribution may put NVIDIA's headers among all the others. */
static bool names_nvidia(const char *path)
{
    char start[512];
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return memmem(start, size, "NVIDIA", strlen("NVIDIA")) != NULL;
}

void foreign_report_headers(Job *job, const Args *files)
{
    for_each (file, files) {
        if (job->options->no_warnings || starts_with(*file, toolkit_root()) ||
            !lies_beside(*file, "crt/host_runtime.h", 3) || !names_nvidia(*file))
            continue;
        text_format(&job->log, "heddle: warning: %s is from NVIDIA's toolkit, as Heddle has no such header\n", *file);
        return;
    }
}

static bool is_named_as_cudas(const char *library)
{
    static const char *const families[] = {"cublas",   "cudnn",    "cufft",    "cufile", "cupti", "curand",
                                           "cusolver", "cusparse", "cutensor", "nccl",   "npp",   "nv"};
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (starts_with(library, families[i]))
            return true;
    return false;
}

static const char *find_library(Job *job, const Args *folders, const char *name)
{
    for_each (folder, folders) {
        for (int is_archive = 0; is_archive < 2; is_archive++) {
            const char *path = arena_format(job->arena, "%s/lib%s.%s", *folder, name, is_archive ? "a" : "so");
            if (access(path, F_OK) == 0)
                return path;
        }
    }
    return NULL;
}

void foreign_report_libraries(Job *job)
{
    Args folders = {0};
    args_add(job->arena, &folders, job_toolkit_path(job, "lib64"));
    args_extend(job->arena, &folders, &job->options->library_folders);
    for (const char *at = getenv("LIBRARY_PATH"); at && *at; at += *at == ':') {
        size_t length = strcspn(at, ":");
        args_add(job->arena, &folders, arena_copy(job->arena, at, length));
        at += length;
    }
    args_add(job->arena, &folders, "/usr/local/lib", "/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu",
             "/usr/lib64", "/usr/lib");

    for_each (name, &job->options->libraries) {
        const char *path = is_named_as_cudas(*name) ? find_library(job, &folders, *name) : NULL;
        if (path && !job->options->no_warnings && !starts_with(path, toolkit_root()) &&
            lies_beside(path, "libcudadevrt.a", 2))
            text_format(&job->log,
                        "heddle: warning: Heddle has no lib%s, so NVIDIA's %s is linked, which needs a GPU\n", *name,
                        path);
    }
}
