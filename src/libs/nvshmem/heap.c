/* The symmetric heap is a window of MPI's shared memory. All PEs allocate alike, so an object has one offset in all. */
#include "abi/driver.h"
#include "libs/nvshmem/pe.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/statvfs.h>

enum { PAGE = 4096, ALIGNMENT = 256, DEFAULT_SIZE = 1 << 30 };

typedef struct Allocation {
    size_t offset, size;
    struct Allocation *next;
} Allocation;

static Allocation *allocations; /* By offset. */
static void *window;

static bool parse_size(const char *text, uint64_t *size, Error *error)
{
    static const char units[] = "kmgt";
    char *end;
    double number = strtod(text, &end);
    const char *unit = *end ? strchr(units, tolower(*end)) : NULL;
    number *= unit ? (double)(UINT64_C(1) << 10 * (unit - units + 1)) : 1;
    if (end == text || (*end && !unit) || !(number >= 1 && number < (double)PTRDIFF_MAX / 2))
        return error_set(error, ERROR_INVALID, "NVSHMEM_SYMMETRIC_SIZE is '%s', not a size such as 512M", text);
    *size = (uint64_t)number;
    return true;
}

/* Pages cost nothing until they are used, but MPI refuses a window that its file system has no room for. */
static bool choose_size(uint64_t *size, Error *error)
{
    const char *wish = getenv("NVSHMEM_SYMMETRIC_SIZE");
    struct statvfs space;
    *size = DEFAULT_SIZE;
    if (wish && !parse_size(wish, size, error))
        return false;
    if (!wish && pe.link && statvfs("/dev/shm", &space) == 0)
        *size = MIN(*size, space.f_bavail * space.f_frsize / 2 / (uint64_t)job_size_on_host());
    *size = round_up(*size + sizeof(Header), PAGE);
    return !pe.link || transport->least(pe.link, size) || error_set(error, ERROR_SYSTEM, "MPI cannot reach the PEs");
}

static bool map_heaps(size_t size)
{
    if (pe.link)
        return (window = transport->share(pe.link, size + PAGE, pe.neighbours));
    pe.neighbours[0] = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return pe.neighbours[0] != MAP_FAILED;
}

/* CUDA knows the program's objects one by one, and so their bounds; other PEs' heaps only as a whole. */
bool heap_open(Error *error)
{
    uint64_t size;
    int own = pe.link ? pe.link->rank : 0, pes = pe.link ? pe.link->size : 1;
    if (!choose_size(&size, error))
        return false;
    if (!map_heaps(size))
        return error_set(error, ERROR_MEMORY, "cannot map a heap of %zu bytes; set NVSHMEM_SYMMETRIC_SIZE",
                         (size_t)size);
    for (int other = 0; other < pes; other++)
        pe.neighbours[other] = (char *)round_up((uintptr_t)pe.neighbours[other], PAGE);
    pe.header = (Header *)pe.neighbours[own];
    pe.header->identity = identity_own();
    HeddleShmem *state = &pe.header->state;
    state->pe = own;
    state->pes = pes;
    state->heap_size = size;
    const char *hides = getenv("NVSHMEM_DISABLE_P2P");
    for (int other = 0; other < pes; other++) {
        if (other == own || !hides || !*hides || strchr("0nNfF", *hides))
            state->heaps[other] = pe.neighbours[other];
        if (state->heaps[other])
            heddleLendMemory(state->heaps[other], other == own ? sizeof(Header) : size);
    }
    return true;
}

static void release(Allocation **at)
{
    Allocation *allocation = *at;
    heddleTakeBackMemory((char *)pe.header + allocation->offset);
    *at = allocation->next;
    free(allocation);
}

void heap_close(void)
{
    const HeddleShmem *state = &pe.header->state;
    while (allocations)
        release(&allocations);
    for (int other = 0; other < state->pes; other++)
        if (state->heaps[other])
            heddleTakeBackMemory(state->heaps[other]);
    if (pe.link)
        transport->unshare(window);
    else
        munmap(pe.header, state->heap_size);
    pe.header = NULL;
}

/* The first gap that fits. */
static char *place(size_t alignment, size_t size)
{
    HeddleShmem *state = heddleShmemState();
    size_t offset = round_up(sizeof(Header), alignment);
    Allocation **at = &allocations;
    for (; *at && ((*at)->offset < offset || (*at)->offset - offset < size); at = &(*at)->next)
        offset = round_up((*at)->offset + (*at)->size, alignment);
    if (offset > state->heap_size || size > state->heap_size - offset) {
        diag_say("NVSHMEM: no room for %zu bytes in a heap of %zu; set NVSHMEM_SYMMETRIC_SIZE", size,
                 (size_t)state->heap_size);
        return NULL;
    }
    Allocation *allocation = malloc(sizeof *allocation);
    if (!allocation || heddleLendMemory((char *)state + offset, size) != CUDA_SUCCESS)
        pe_fail("PE %d cannot allocate %zu bytes", state->pe, size);
    *allocation = (Allocation){offset, size, *at};
    *at = allocation;
    return (char *)state + offset;
}

static void *allocate(size_t alignment, size_t size, bool zeroes)
{
    if (!size)
        return NULL;
    char *memory = place(alignment, size);
    if (memory && zeroes)
        memset(memory, 0, size);
    barrier_pass(TEAM_MANAGEMENT, CALL_MALLOC, size * PAGE + alignment);
    return memory;
}

void *nvshmem_malloc(size_t size) { return allocate(ALIGNMENT, size, false); }

void *nvshmem_calloc(size_t count, size_t size)
{
    size_t bytes;
    return allocate(ALIGNMENT, __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes, true);
}

void *nvshmem_align(size_t alignment, size_t size)
{
    if (is_power_of_two(alignment) && alignment <= PAGE)
        return allocate(MAX(alignment, ALIGNMENT), size, false);
    diag_say("NVSHMEM: an alignment of %zu is not supported; it must be a power of two up to %d", alignment, PAGE);
    return NULL;
}

void nvshmem_free(void *memory)
{
    if (!memory)
        return;
    HeddleShmem *state = heddleShmemState();
    Allocation **at = &allocations;
    while (*at && (char *)state + (*at)->offset != memory)
        at = &(*at)->next;
    if (!*at)
        pe_fail("PE %d frees %p, which is no symmetric allocation", state->pe, memory);
    barrier_pass(TEAM_MANAGEMENT, CALL_FREE, (*at)->offset);
    release(at);
}
