/* Fat binaries. A container is a header and then entries, each a header and a payload; all are little-endian. */
#include "ptx/fatbin.h"

#include "ptx/link.h"
#include "ptx/parser.h"

#include <lz4.h>
#include <stdlib.h>
#include <zstd.h>

static const uint32_t CONTAINER_MAGIC = 0xba55ed50;

enum { ENTRY_PTX = 1 };
enum {
    FLAG_64_BIT = 0x1,
    FLAG_LINUX = 0x10,
    FLAG_LZ4 = 0x2000,
    FLAG_ZSTD = 0x8000,
    FLAG_A = 0x100000,
    FLAG_F = 0x200000
};

typedef struct {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t payload_size;
    uint32_t compressed_size;
    uint32_t options_record; /* The offset of an offset and a length. */
    uint16_t ptx_minor, ptx_major;
    uint32_t target;
    uint32_t name_offset, name_length;
    uint64_t flags;
    uint64_t unused;
    uint64_t expanded_size;
} Entry;

static_assert(sizeof(FatbinContainer) == 16 && sizeof(Entry) == 64, "these are stored layouts");

/* A text may be shorter than any magic number, so this stops at the first difference. */
static bool starts_with(const void *image, size_t size, uint32_t magic)
{
    for (size_t i = 0; i < sizeof magic; i++)
        if (i >= size || ((const uint8_t *)image)[i] != (uint8_t)(magic >> 8 * i))
            return false;
    return true;
}

ImageKind image_kind(const void *image, size_t size)
{
    return starts_with(image, size, CONTAINER_MAGIC)        ? IMAGE_FATBIN
           : starts_with(image, size, FATBIN_WRAPPER_MAGIC) ? IMAGE_WRAPPER
           : starts_with(image, size, 0x464c457f)           ? IMAGE_CUBIN
                                                            : IMAGE_TEXT;
}

/* ---- Reading ---- */

bool fatbin_search(const char **at, const char *end, size_t *size)
{
    const FatbinContainer start = {CONTAINER_MAGIC, 1, sizeof start, 0};
    *at = memmem(*at, (size_t)(end - *at), &start, offsetof(FatbinContainer, entries_size));
    if (!*at || (size_t)(end - *at) <= sizeof start)
        return false;
    *size = MIN(MAX(fatbin_size(*at), sizeof start), (size_t)(end - *at));
    return true;
}

static bool damaged(Error *error, const char *how)
{
    return error_set(error, ERROR_INVALID, "the fat binary is damaged: %s", how);
}

static bool refuse_machine_code(Error *error, unsigned target)
{
    target = target ? target : 75;
    return error_set(error, ERROR_UNSUPPORTED,
                     "the device code holds no PTX, only machine code for NVIDIA GPUs; rebuild it with "
                     "-gencode arch=compute_%u,code=compute_%u added, or with heddle cc",
                     target, target);
}

typedef struct {
    Entry entry;
    const char *payload; /* NULL if there is no PTX. */
    unsigned machine_target;
} Choice;

/* Of two for one target, the one without a suffix has the fewer instructions that we lack. */
static bool suits_better(const Entry *a, const Entry *b, unsigned target)
{
    if (a->target == b->target)
        return (b->flags & (FLAG_A | FLAG_F)) && !(a->flags & (FLAG_A | FLAG_F));
    return a->target <= target && b->target <= target ? a->target > b->target : a->target < b->target;
}

static bool choose_entry(const char *image, size_t size, unsigned target, Choice *choice, Error *error)
{
    FatbinContainer container;
    *choice = (Choice){0};
    if (size < sizeof container || image_kind(image, size) != IMAGE_FATBIN)
        return damaged(error, "it has no header");
    memcpy(&container, image, sizeof container);
    uint64_t end = container.header_size + container.entries_size;
    /* The last byte may be missing. */
    if (container.header_size < sizeof container || end < container.entries_size || end - 1 > size)
        return damaged(error, "it is shorter than its header says");

    for (uint64_t at = container.header_size; at < end;) {
        Entry entry;
        if (end - at <= sizeof entry)
            return damaged(error, "an entry is cut short");
        memcpy(&entry, image + at, sizeof entry);
        if (entry.header_size < sizeof entry || entry.header_size > end - at ||
            entry.payload_size > end - at - entry.header_size)
            return damaged(error, "an entry does not fit in it");
        uint64_t payload = at + entry.header_size;
        at = payload + entry.payload_size;
        entry.payload_size -= entry.payload_size && at > size;
        if (entry.kind != ENTRY_PTX)
            choice->machine_target = choice->machine_target ? MIN(choice->machine_target, entry.target) : entry.target;
        else if (entry.payload_size && (!choice->payload || suits_better(&entry, &choice->entry, target)))
            *choice = (Choice){entry, image + payload, choice->machine_target};
    }
    return true;
}

static bool append_text(Text *ptx, const char *text, size_t size, Error *error)
{
    size = strnlen(text, MIN(size, (size_t)PTX_MAX_TEXT_SIZE + 1));
    if (size > PTX_MAX_TEXT_SIZE)
        return error_set(error, ERROR_INVALID, "the PTX text exceeds the limit of %d MiB", PTX_MAX_TEXT_SIZE >> 20);
    text_append(ptx, text, size);
    return !ptx->failed || error_set(error, ERROR_MEMORY, "out of memory");
}

static bool expand(const Choice *choice, char *text)
{
    const Entry *entry = &choice->entry;
    if (entry->flags & FLAG_ZSTD)
        return ZSTD_decompress(text, entry->expanded_size, choice->payload, entry->compressed_size) ==
               entry->expanded_size;
    int size = (int)entry->expanded_size;
    return LZ4_decompress_safe(choice->payload, text, (int)entry->compressed_size, size) == size;
}

static bool read_entry(const Choice *choice, Text *ptx, Error *error)
{
    const Entry *entry = &choice->entry;
    if (!(entry->flags & (FLAG_ZSTD | FLAG_LZ4)))
        return append_text(ptx, choice->payload, entry->payload_size, error);
    if (entry->expanded_size > PTX_MAX_TEXT_SIZE || entry->compressed_size > PTX_MAX_TEXT_SIZE)
        return error_set(error, ERROR_INVALID, "the compressed PTX expands beyond the limit of %d MiB",
                         PTX_MAX_TEXT_SIZE >> 20);
    if (entry->compressed_size > entry->payload_size)
        return damaged(error, "compressed data does not fit in its entry");
    char *text = malloc(entry->expanded_size + 1);
    bool done = !text                  ? error_set(error, ERROR_MEMORY, "out of memory")
                : expand(choice, text) ? append_text(ptx, text, entry->expanded_size, error)
                                       : damaged(error, "its PTX does not decompress");
    free(text);
    return done;
}

static bool read_container(const void *image, size_t size, unsigned target, Text *ptx, Error *error)
{
    Choice choice;
    if (!choose_entry(image, size, target, &choice, error))
        return false;
    return choice.payload ? read_entry(&choice, ptx, error) : refuse_machine_code(error, choice.machine_target);
}

bool ptx_is_device_runtime(const Text *ptx) { return strstr(text_string(ptx), "__cuda_syscall_cnp") != NULL; }

/* A part with no PTX matters only if something is then missing: NVIDIA's device runtime may be such a part. */
static bool link_parts(const void *const *parts, size_t count, unsigned target, Text *texts, PtxLinkInput *inputs,
                       Text *ptx, Error *error)
{
    size_t found = 0;
    Choice choice, lacking = {0};
    for (size_t i = 0; i < count; i++) {
        if (!choose_entry(parts[i], IMAGE_SIZE_UNKNOWN, target, &choice, error))
            return false;
        if (!choice.payload) {
            lacking = lacking.machine_target ? lacking : choice;
            continue;
        }
        if (!read_entry(&choice, &texts[i], error))
            return false;
        if (!ptx_is_device_runtime(&texts[i]))
            inputs[found++] = (PtxLinkInput){.text = text_string(&texts[i]), .size = texts[i].size};
    }
    Error failure = {ERROR_NOT_FOUND, ""};
    if (found && ptx_link(inputs, found, LINK_COMPLETE, ptx, &failure))
        return true;
    if (failure.kind == ERROR_NOT_FOUND && (!found || lacking.machine_target))
        return refuse_machine_code(error, lacking.machine_target);
    return error_set(error, failure.kind, "%s", failure.message);
}

static bool read_wrapper(const FatbinWrapper *wrapper, unsigned target, Text *ptx, Error *error)
{
    if ((wrapper->version != 1 && wrapper->version != 2) || !wrapper->fatbin)
        return damaged(error, "its wrapper is of an unknown kind");
    size_t count = 0;
    while (wrapper->version == 2 && wrapper->parts && wrapper->parts[count])
        count++;
    if (!count)
        return read_container(wrapper->fatbin, IMAGE_SIZE_UNKNOWN, target, ptx, error);

    Text *texts = calloc(count, sizeof *texts);
    PtxLinkInput *inputs = calloc(count, sizeof *inputs);
    bool done = texts && inputs ? link_parts(wrapper->parts, count, target, texts, inputs, ptx, error)
                                : error_set(error, ERROR_MEMORY, "out of memory");
    for (size_t i = 0; texts && i < count; i++)
        text_free(&texts[i]);
    free(texts);
    free(inputs);
    return done;
}

bool image_read_ptx(const void *image, size_t size, unsigned target, Text *ptx, Error *error)
{
    switch (image_kind(image, size)) {
    case IMAGE_TEXT: return append_text(ptx, image, size, error);
    case IMAGE_FATBIN: return read_container(image, size, target, ptx, error);
    case IMAGE_WRAPPER:
        return size == IMAGE_SIZE_UNKNOWN ? read_wrapper(image, target, ptx, error)
                                          : damaged(error, "it is only a wrapper that points into some program");
    case IMAGE_CUBIN:
        return error_set(
            error, ERROR_UNSUPPORTED,
            "the image is an ELF cubin, which is machine code for NVIDIA GPUs; "
            "load PTX instead (nvcc -ptx), or rebuild it with heddle cc; if NVIDIA's libraries made it just now, "
            "as those of a Python wheel would, start the program with heddle run");
    }
    UNREACHABLE();
}

/* ---- Writing ---- */

/* NVIDIA's driver reads the record of options even where there are none. */
typedef struct {
    Entry entry;
    uint32_t options_offset, options_length;
    uint64_t options;
} EntryWithOptions;

static bool write_entry(const char *text, Text *fatbin, Error *error)
{
    static const char padding[16];
    PtxModule header;
    if (!ptx_parse_header(text, &header, error))
        return false;
    size_t length = strlen(text), payload_size = round_up(length + 2, 8); /* A NUL, and a byte to lose. */
    uint64_t suffix = header.target_suffix == 'a' ? FLAG_A : header.target_suffix == 'f' ? FLAG_F : 0;
    EntryWithOptions record = {
        .entry = {.kind = ENTRY_PTX,
                  .version = 0x0101,
                  .header_size = sizeof record,
                  .payload_size = payload_size,
                  .options_record = offsetof(EntryWithOptions, options_offset),
                  .ptx_minor = header.version % 10,
                  .ptx_major = header.version / 10,
                  .target = header.target,
                  .flags = FLAG_64_BIT | FLAG_LINUX | suffix},
        .options_offset = offsetof(EntryWithOptions, options),
    };
    text_append(fatbin, &record, sizeof record);
    text_append(fatbin, text, length);
    text_append(fatbin, padding, payload_size - length);
    return true;
}

bool fatbin_write(const char *const *texts, size_t count, Text *fatbin, Error *error)
{
    size_t start = fatbin->size;
    FatbinContainer container = {CONTAINER_MAGIC, 1, sizeof container, 0};
    text_append(fatbin, &container, sizeof container);
    for (size_t i = 0; i < count; i++)
        if (!write_entry(texts[i], fatbin, error))
            return false;
    if (fatbin->failed)
        return error_set(error, ERROR_MEMORY, "out of memory");
    container.entries_size = fatbin->size - start - sizeof container;
    memcpy(fatbin->bytes + start, &container, sizeof container);
    return true;
}
