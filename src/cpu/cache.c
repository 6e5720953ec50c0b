/* An entry is the compiler's shared object followed by a seal, which the loader ignores. Entries appear by rename and
 * never change, so processes need no lock between them; at worst two compile the same kernel. */
#include "cpu/cache.h"

#include "base/arena.h"
#include "base/file.h"
#include "cpu/host.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    DEFAULT_MEGABYTES = 1024,
    KEY_DIGITS = 32,
    TRIMS_PER_LIMIT = 32, /* How often the folder is measured while the limit's worth of entries is stored. */
    TOUCH_SECONDS = 3600, /* How exactly an entry's time tells its last use. */
};

static char folder[PATH_MAX - 64], kernels[PATH_MAX];
static uint64_t limit;

static void read_settings(void)
{
    static const struct {
        const char *variable, *suffix;
    } places[] = {{"HEDDLE_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/heddle"}, {"HOME", "/.cache/heddle"}};
    limit = host_setting("HEDDLE_CACHE_MAX_MB", UINT32_MAX, DEFAULT_MEGABYTES) << 20;
    for (size_t i = 0; i < COUNT_OF(places) && !*folder; i++) {
        const char *value = secure_getenv(places[i].variable);
        char here[PATH_MAX] = ""; /* The application may change its folder later. */
        if (!value || !*value || (*value != '/' && !getcwd(here, sizeof here)))
            continue;
        int length = snprintf(folder, sizeof folder, "%s%s%s%s", here, *here ? "/" : "", value, places[i].suffix);
        if (length >= (int)sizeof folder)
            *folder = '\0';
    }
    snprintf(kernels, sizeof kernels, "%s/kernels", folder);
}

const char *cache_folder(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
    return *folder ? folder : NULL;
}

/* We run what we find there, so nobody else may be able to put it there. */
static bool is_trusted(const struct stat *status)
{
    return (status->st_uid == geteuid() || status->st_uid == 0) && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

static bool check_folder(bool to_write, Error *error)
{
    if (!cache_folder())
        return error_set(error, ERROR_NOT_FOUND, "neither HEDDLE_CACHE_DIR nor HOME is set");
    if (to_write && !file_make_folders(kernels, S_IRWXU, error))
        return false;
    struct stat status;
    if (stat(kernels, &status) || (to_write && access(kernels, W_OK)))
        return error_set(error, errno == ENOENT ? ERROR_NOT_FOUND : ERROR_SYSTEM, "cannot use %s: %m", kernels);
    return is_trusted(&status) || error_set(error, ERROR_SYSTEM, "other users can write to %s", kernels);
}

CacheKey cache_extend_key(CacheKey key, const void *bytes, size_t size)
{
    const XXH128_hash_t parts[] = {{key.words[0], key.words[1]}, XXH3_128bits(bytes, size)};
    XXH128_hash_t whole = XXH3_128bits(parts, sizeof parts);
    return (CacheKey){{whole.low64, whole.high64}};
}

static void format_path(CacheKey key, Text *path)
{
    text_format(path, "%s/%016" PRIx64 "%016" PRIx64 ".so", kernels, key.words[0], key.words[1]);
}

static bool is_sealed(CacheKey key, const Text *entry)
{
    if (entry->size <= sizeof key)
        return false;
    CacheKey seal = cache_extend_key(key, entry->bytes, entry->size - sizeof seal);
    return !memcmp(&seal, entry->bytes + entry->size - sizeof seal, sizeof seal);
}

bool cache_find(CacheKey key, Text *path)
{
    if (!check_folder(false, NULL))
        return false;
    format_path(key, path);
    int file = open(text_string(path), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    struct stat status;
    Text entry = {0};
    bool whole = !fstat(file, &status) && S_ISREG(status.st_mode) && is_trusted(&status) &&
                 file_read_all(file, &entry) && is_sealed(key, &entry);
    if (whole && status.st_mtime < time(NULL) - TOUCH_SECONDS)
        futimens(file, NULL);
    close(file);
    text_free(&entry);
    return whole;
}

typedef struct {
    const char *name;
    uint64_t size;
    struct timespec used;
} Entry;

typedef struct {
    Arena arena;
    DIR *folder;
    ARRAY(Entry) entries;
    uint64_t bytes;
} Listing;

/* Lists the entries, and the temporary files of writers that may have died. */
static void list(Listing *listing)
{
    *listing = (Listing){.folder = opendir(kernels)};
    for (struct dirent *file; listing->folder && (file = readdir(listing->folder));) {
        struct stat status;
        if (strspn(file->d_name, "0123456789abcdef") != KEY_DIGITS ||
            fstatat(dirfd(listing->folder), file->d_name, &status, AT_SYMLINK_NOFOLLOW))
            continue;
        Entry entry = {arena_format(&listing->arena, "%s", file->d_name), (uint64_t)status.st_size, status.st_mtim};
        if (entry.name && array_push(&listing->arena, &listing->entries, entry))
            listing->bytes += entry.size;
    }
}

static void free_listing(Listing *listing)
{
    if (listing->folder)
        closedir(listing->folder);
    arena_free(&listing->arena);
}

static int by_use(const void *first, const void *second)
{
    struct timespec a = ((const Entry *)first)->used, b = ((const Entry *)second)->used;
    return a.tv_sec != b.tv_sec ? (a.tv_sec > b.tv_sec) - (a.tv_sec < b.tv_sec) : (int)(a.tv_nsec - b.tv_nsec);
}

/* Removes the entries used longest ago, until the rest hold fewer than `bytes`. */
static bool trim(uint64_t bytes, Error *error)
{
    Listing listing;
    list(&listing);
    if (listing.entries.count)
        qsort(listing.entries.items, listing.entries.count, sizeof(Entry), by_use);
    bool done = true;
    for_each (entry, &listing.entries) {
        if (listing.bytes < bytes)
            break;
        if (unlinkat(dirfd(listing.folder), entry->name, 0) && errno != ENOENT)
            done = error_set(error, ERROR_SYSTEM, "cannot remove %s/%s: %m", kernels, entry->name);
        listing.bytes -= entry->size;
    }
    free_listing(&listing);
    return done;
}

static bool write_entry(char *temporary, const char *path, const Text *object, CacheKey seal)
{
    int file = mkostemp(temporary, O_CLOEXEC);
    if (file < 0)
        return false;
    /* An entry may be a program, and may replace a twin that another process is about to run. */
    fchmod(file, S_IRWXU);
    bool written = file_write_all(file, object->bytes, object->size) && file_write_all(file, &seal, sizeof seal);
    if (!close(file) && written && !rename(temporary, path))
        return true;
    int cause = errno;
    unlink(temporary);
    errno = cause;
    return false;
}

bool cache_store(CacheKey key, const Text *object, Error *error)
{
    if (!check_folder(true, error))
        return false;
    /* Measuring the folder is slow, so the key decides, as a die would, with a chance that grows with the size. */
    uint64_t interval = limit / TRIMS_PER_LIMIT;
    if (key.words[0] % interval < object->size)
        trim(limit - 4 * interval, NULL);

    Text path = {0}, temporary = {0};
    format_path(key, &path);
    text_format(&temporary, "%s.XXXXXX", text_string(&path));
    CacheKey seal = cache_extend_key(key, object->bytes, object->size);
    bool stored = (!path.failed && !temporary.failed && write_entry(temporary.bytes, path.bytes, object, seal)) ||
                  error_set(error, ERROR_SYSTEM, "cannot write to %s: %m", kernels);
    text_free(&path);
    text_free(&temporary);
    return stored;
}

bool cache_usage(CacheUsage *usage, Error *error)
{
    bool usable = check_folder(true, error);
    *usage = (CacheUsage){.limit = limit};
    if (cache_folder()) {
        Listing listing;
        list(&listing);
        *usage = (CacheUsage){listing.entries.count, listing.bytes, limit};
        free_listing(&listing);
    }
    return usable;
}

bool cache_clear(Error *error) { return !cache_folder() || trim(0, error); }
