/* Images, which are what programs hand to CUDA as device code: PTX text, a fat binary, the wrapper of a fat binary
 * that a compiler puts in a host object, or a cubin. */
#pragma once
#include "base/diag.h"
#include "base/text.h"

#include <string.h>

typedef enum { IMAGE_TEXT, IMAGE_FATBIN, IMAGE_WRAPPER, IMAGE_CUBIN } ImageKind;

/* The size of an image that came as a bare pointer. Only such an image may be a wrapper, which holds pointers. */
#define IMAGE_SIZE_UNKNOWN SIZE_MAX

enum { FATBIN_WRAPPER_MAGIC = 0x466243b1 };

typedef struct {
    uint32_t magic, version;
    const void *fatbin;
    union {
        const char *needs;        /* In version 1, NULL or a file's name. */
        const void *const *parts; /* In version 2, the fat binaries that were linked into `fatbin`, and then NULL. */
    };
} FatbinWrapper;

/* What a wrapper from `heddle cc` needs if its kernels call the runtime. Programs hold this name. */
#define FATBIN_DEVICE_RUNTIME "libcudadevrt.a"

/* How a fat binary starts. */
typedef struct {
    uint32_t magic;
    uint16_t version, header_size;
    uint64_t entries_size;
} FatbinContainer;

ImageKind image_kind(const void *image, size_t size);

/* The length that a fat binary gives itself. */
static inline size_t fatbin_size(const void *fatbin)
{
    FatbinContainer container;
    memcpy(&container, fatbin, sizeof container);
    return container.header_size + container.entries_size;
}

/* Moves `*at` to the next fat binary in a host object or an archive of them, which ends at `end`, and gives its size.
 */
bool fatbin_search(const char **at, const char *end, size_t *size);

/* Appends to `ptx` the text that best suits a device of the given target (89 for sm_89): the newest that is not newer,
 * else the oldest. The parts of a version 2 wrapper are linked. Text is passed on unchecked. Fails with:
 *     ERROR_UNSUPPORTED   the image holds only machine code; the message says how to rebuild it
 *     ERROR_INVALID       it is damaged, or beyond PTX_MAX_TEXT_SIZE
 *     ERROR_MEMORY, and what ptx_link fails with */
bool image_read_ptx(const void *image, size_t size, unsigned target, Text *ptx, Error *error);

/* NVIDIA's device runtime makes private calls of NVIDIA's driver, and the CPU device has a runtime of its own. */
bool ptx_is_device_runtime(const Text *ptx);

/* Appends a fat binary that holds these texts, which should differ in their targets. NVIDIA's driver loads it too,
 * and its last byte is padding that a reader never needs. Fails if a text lacks .version or .target. */
bool fatbin_write(const char *const *texts, size_t count, Text *fatbin, Error *error);
