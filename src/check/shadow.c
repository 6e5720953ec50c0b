#include "check/shadow.h"

#include "check/finding.h"
#include "cpu/host.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    LARGE = 16 << 10, /* A shadow for this much is mapped, so that only what is touched takes memory. */
    HUGE = 1 << 20,
    SLACK = 32,
};

static size_t bytes_for(size_t size) { return size + size + size / 4 * (sizeof(History) + 1); }

static char *map(size_t size)
{
    char *bytes = host_reserve(bytes_for(size));
    if (bytes && !host_commit(bytes, bytes_for(size), size >= HUGE)) {
        munmap(bytes, bytes_for(size));
        return NULL;
    }
    return bytes;
}

bool shadow_init(Shadow *shadow, uintptr_t start, size_t size)
{
    size = round_up(size + SLACK, SLACK);
    char *bytes = size < LARGE ? calloc(1, bytes_for(size)) : map(size);
    if (!bytes) {
        finding_gap("there was no room for the shadow of some memory, so only its bounds were checked");
        *shadow = (Shadow){0};
        return false;
    }
    *shadow = (Shadow){start & ~(uintptr_t)3,
                       (uint8_t *)bytes,
                       (uint32_t *)(bytes + size),
                       (History *)(bytes + 2 * size),
                       (uint8_t *)bytes + bytes_for(size) - size / 4,
                       size};
    return true;
}

void shadow_destroy(Shadow *shadow)
{
    if (shadow->size < LARGE)
        free(shadow->defined);
    else
        munmap(shadow->defined, bytes_for(shadow->size));
    *shadow = (Shadow){0};
}

void shadow_shrink(const Shadow *shadow)
{
    if (shadow->size >= LARGE)
        madvise(shadow->defined, bytes_for(shadow->size), MADV_DONTNEED);
}

void shadow_define(const Shadow *shadow, uintptr_t start, size_t size)
{
    if (shadow->defined)
        memset(shadow_defined(shadow, start), 0xff, size);
}

void shadow_undefine(const Shadow *shadow, uintptr_t start, size_t size)
{
    if (!shadow->defined || !size)
        return;
    memset(shadow_defined(shadow, start), 0, size);
    uint32_t *first = shadow_origin(shadow, start), *last = shadow_origin(shadow, start + size - 1);
    memset(first, 0, (size_t)(last - first + 1) * sizeof *first);
}

/* The offset of the first byte from `at` on that is not `byte`, or `size`. */
static size_t skip(const uint8_t *bytes, size_t at, size_t size, uint8_t byte)
{
    for (uint64_t eight; at + 8 <= size && (memcpy(&eight, bytes + at, 8), eight == byte * (UINT64_MAX / 0xff));)
        at += 8;
    while (at < size && bytes[at] == byte)
        at++;
    return at;
}

void shadow_copy(const Shadow *to, uintptr_t to_start, const Shadow *from, uintptr_t from_start, size_t size)
{
    if (!from->defined || !to->defined) {
        shadow_define(to, to_start, size);
        return;
    }
    uint8_t *bits = memmove(shadow_defined(to, to_start), shadow_defined(from, from_start), size);
    for (size_t at = 0; (at = skip(bits, at, size, 0xff)) < size; at++) {
        uint32_t *origin = shadow_origin(to, to_start + at), wanted = *shadow_origin(from, from_start + at);
        if (*origin != wanted) /* Pages that are only read take no memory. */
            *origin = wanted;
    }
}

bool shadow_has_defined(const Shadow *shadow, uintptr_t start, size_t size)
{
    return !shadow->defined || skip(shadow_defined(shadow, start), 0, size, 0) < size;
}

uint32_t shadow_find_origin(const Shadow *shadow, uintptr_t start, size_t size, uint32_t without)
{
    for (size_t at = 0; shadow->defined && (at = skip(shadow_defined(shadow, start), at, size, 0xff)) < size; at++) {
        uint32_t origin = *shadow_origin(shadow, start + at);
        if (origin && !(origin & without))
            return origin;
    }
    return 0;
}
