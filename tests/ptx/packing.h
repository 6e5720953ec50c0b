/* Fat binaries that Heddle reads but does not write. */
#pragma once
#include "ptx/fatbin.h"

#include <lz4.h>
#include <string.h>
#include <zstd.h>

/* Offsets in a fat binary with one entry. */
enum { AT_KIND = 16, AT_COMPRESSED_SIZE = 32, AT_FLAGS = 56, AT_EXPANDED_SIZE = 72, AT_PAYLOAD = 96 };

typedef enum { PLAIN = 0, LZ4 = 0x2000, ZSTD = 0x8000 } Packing;
static const Packing packings[] = {PLAIN, LZ4, ZSTD};

static inline void patch(Text *fatbin, size_t offset, uint32_t value)
{
    memcpy(fatbin->bytes + offset, &value, sizeof value);
}

/* The text must shrink when it is compressed. */
static inline Text pack(const char *text, Packing packing)
{
    Text fatbin = {0};
    if (!fatbin_write(&text, 1, &fatbin, NULL) || packing == PLAIN)
        return fatbin;
    size_t size = strlen(text) + 1;
    char *payload = fatbin.bytes + AT_PAYLOAD;
    patch(&fatbin, AT_COMPRESSED_SIZE,
          packing == ZSTD ? ZSTD_compress(payload, size, text, size, 3)
                          : (size_t)LZ4_compress_default(text, payload, (int)size, (int)size));
    patch(&fatbin, AT_FLAGS, 0x11 | packing);
    patch(&fatbin, AT_EXPANDED_SIZE, size);
    return fatbin;
}
