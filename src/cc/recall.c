/* A thing takes two entries. The first, found by its key, lists the files; the second, found by the key and the files'
 * contents, is the thing. */
#include "cc/recall.h"

#include "base/file.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static CacheKey with_string(CacheKey key, const char *text)
{
    return cache_extend_key(key, text ? text : "", text ? strlen(text) : 0);
}

static CacheKey with_tool(CacheKey key, const char *path)
{
    struct stat status = {0};
    if (path)
        stat(path, &status);
    return cache_extend_key(with_string(key, path), &status.st_mtim, sizeof status.st_mtim);
}

CacheKey recall_key(Job *job, const Args *words, bool depends_on_folder)
{
    /* Whether CCCL is there changes what our headers define. */
    static const char *const tools[] = {"bin/heddle", "libexec/heddle-bind", "nvvm/libdevice/libdevice.10.bc",
                                        "include/cccl"};
    static const char *const variables[] = {"CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH", "NVCC_CCBIN"};
    char folder[PATH_MAX];
    CacheKey key = with_string((CacheKey){{0}}, depends_on_folder ? getcwd(folder, sizeof folder) : NULL);
    for_each (word, words)
        key = with_string(key, *word);
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        key = with_string(key, getenv(variables[i]));
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        key = with_tool(key, job_toolkit_path(job, tools[i]));
    return with_tool(key, find_clang(job->arena, NULL));
}

static bool add_contents(CacheKey *key, const Args *files)
{
    bool ok = true;
    for_each (file, files) {
        Text contents = {0};
        ok = ok && file_read(*file, &contents, NULL);
        *key = cache_extend_key(with_string(*key, *file), text_string(&contents), contents.size);
        text_free(&contents);
    }
    return ok;
}

static const char *find_entry(Job *job, CacheKey key)
{
    Text path = {0};
    bool found = cache_find(key, &path);
    const char *kept = text_keep(job->arena, &path);
    return found ? kept : NULL;
}

const char *recall_find(Job *job, CacheKey key, Args *files)
{
    const char *path = find_entry(job, key);
    Text list = {0};
    bool listed = path && file_read(path, &list, NULL);
    Args named = {0};
    for (const char *file = text_keep(job->arena, &list); listed && *file; file += strlen(file) + 1)
        args_add(job->arena, &named, file);
    if (!listed || !add_contents(&key, &named) || !(path = find_entry(job, key)))
        return NULL;
    args_merge(job->arena, files, &named);
    return path;
}

static bool is_older(const char *path, struct timespec time)
{
    struct stat status;
    return stat(path, &status) == 0 && (status.st_ctim.tv_sec != time.tv_sec ? status.st_ctim.tv_sec < time.tv_sec
                                                                             : status.st_ctim.tv_nsec < time.tv_nsec);
}

void recall_keep(CacheKey key, const char *path, const Args *files, struct timespec began)
{
    CacheKey whole = key;
    Text list = {0}, built = {0};
    bool ok = add_contents(&whole, files);
    for_each (file, files) {
        ok = ok && is_older(*file, began);
        text_append(&list, *file, strlen(*file) + 1);
    }
    text_append(&list, "", 1);
    if (ok && !list.failed && file_read(path, &built, NULL) && cache_store(whole, &built, NULL))
        cache_store(key, &list, NULL);
    text_free(&list);
    text_free(&built);
}

struct timespec recall_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now;
}
