#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool failed(Error *error, const char *verb, const char *path)
{
    return error_set(error, errno == ENOENT ? ERROR_NOT_FOUND : ERROR_SYSTEM, "cannot %s %s: %m", verb, path);
}

bool file_read_all(int descriptor, Text *contents)
{
    char buffer[8192];
    ssize_t size;
    do {
        size = TEMP_FAILURE_RETRY(read(descriptor, buffer, sizeof buffer));
        text_append(contents, buffer, (size_t)MAX(size, 0));
    } while (size > 0 && !contents->failed);
    return size == 0 && !contents->failed;
}

bool file_read(const char *path, Text *contents, Error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return failed(error, "read", path);
    bool done = file_read_all(descriptor, contents) || failed(error, "read", path);
    close(descriptor);
    return done;
}

bool file_write_all(int descriptor, const void *bytes, size_t size)
{
    for (size_t at = 0; at < size;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, (const char *)bytes + at, size - at));
        if (written < 0)
            return false;
        at += (size_t)written;
    }
    return true;
}

bool file_write(const char *path, const void *bytes, size_t size, Error *error)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return failed(error, "write", path);
    bool done = file_write_all(descriptor, bytes, size) || failed(error, "write", path);
    if (close(descriptor) && done)
        return failed(error, "write", path);
    return done;
}

bool file_make_folders(const char *path, unsigned mode, Error *error)
{
    char prefix[PATH_MAX];
    if (snprintf(prefix, sizeof prefix, "%s/", path) >= (int)sizeof prefix)
        return error_set(error, ERROR_INVALID, "the path %.200s... is too long", path);
    for (char *slash = strchr(prefix + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(prefix, mode) && errno != EEXIST)
            return failed(error, "make the folder", prefix);
        *slash = '/';
    }
    return true;
}
