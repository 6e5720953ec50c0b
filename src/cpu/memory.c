/* The range is cut into segments the size of a huge page. A span is a run of segments with unused ones on each side,
 * and holds either one large allocation or a row of small ones of one size class. All records lie outside the range,
 * where no stray store of a kernel reaches them. */
#include "cpu/memory.h"

#include "abi/compile.h"
#include "cpu/host.h"
#include "cpu/model.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/queue.h>

enum {
    SEGMENT_SIZE = 2 << 20,
    WIDE_GAP = 16, /* Segments between spans, until addresses get scarce. */
    MAX_SMALL = 1 << 20,
    CLASSES = 48,
    MIN_CELLS = 8,
    MIN_HUGE_CELL = 128 << 10,
    /* Arrays that a kernel streams through together should not share their offset in a page, nor their cache sets. */
    PAGE = 4096,
    COLOUR_STEP = PAGE + 3 * MEMORY_ALIGNMENT,
    COLOURS = 16,
    /* Freed large spans stay mapped up to this part of all memory, since touching a new page costs more than most
     * kernels spend on it. */
    KEPT_SHARE = 16,
    MAX_KEPT = 64,
    MAX_APART = 8192,
};

typedef struct {
    size_t size; /* 0 while it is free. */
    union {
        void *owner;
        size_t next_free;
    };
} Cell;

typedef struct Span {
    TAILQ_ENTRY(Span) link; /* In its class's list while it has a free cell, or among the kept. */
    size_t first_segment, segments;
    char *base; /* Of the first cell. */
    size_t stride, count, used;
    size_t first_free, fresh; /* The free list ends at `fresh`, the first cell never used. */
    struct SpanList *class;   /* NULL for a large span. */
    bool is_apart;
    Cell cells[];
} Span;

typedef TAILQ_HEAD(SpanList, Span) SpanList;

static struct {
    pthread_mutex_t lock;
    char *_Atomic base;
    size_t segments, cursor;
    Span **owners; /* Of each segment. */
    SpanList classes[CLASSES], kept;
    size_t total, allocated, kept_segments, kept_count, apart_count;
    unsigned colour;
} memory = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void measure(void)
{
    const GpuModel *model = model_in_force();
    memory.total = model ? MIN(host_memory(), (size_t)model->memory_gib << 30) : host_memory();
}

size_t memory_total(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, measure);
    return memory.total;
}

/* Many times the memory, for the gaps; less under a limit on addresses, of which the application needs some. */
static bool reserve(void)
{
    size_t segments = 32 * memory_total() / SEGMENT_SIZE;
    char *range;
    while (!(range = host_reserve((segments + 1) * SEGMENT_SIZE)) && segments)
        segments /= 3;
    if (!range || !(memory.owners = calloc(segments + 1, sizeof(Span *))))
        return false;
    for (size_t i = 0; i < CLASSES; i++)
        TAILQ_INIT(&memory.classes[i]);
    TAILQ_INIT(&memory.kept);
    memory.segments = segments;
    memory.base = range + -(uintptr_t)range % SEGMENT_SIZE;
    return true;
}

static char *start_of(const Span *span) { return memory.base + span->first_segment * SEGMENT_SIZE; }

static void mark(const Span *span, Span *owner)
{
    for (size_t i = 0; i < span->segments; i++)
        memory.owners[span->first_segment + i] = owner;
}

/* The first of `count` unused segments with `gap` more on each side, or 0. The search goes on from where the last one
 * ended, so a freed address faults for as long as possible. */
static size_t find_room(size_t count, size_t gap)
{
    for (int pass = 0; pass < 2; pass++, memory.cursor = 0)
        for (size_t at = memory.cursor, run = 0; at < memory.segments; at++) {
            run = memory.owners[at] ? 0 : run + 1;
            if (run == count + 2 * gap) {
                memory.cursor = at + 1 - gap;
                return memory.cursor - count;
            }
        }
    return 0;
}

static void release(Span *span)
{
    host_decommit(start_of(span), span->segments * SEGMENT_SIZE);
    mark(span, NULL);
    free(span);
}

static void unkeep(Span *span)
{
    TAILQ_REMOVE(&memory.kept, span, link);
    memory.kept_segments -= span->segments;
    memory.kept_count--;
}

static bool release_oldest_kept(void)
{
    Span *span = TAILQ_LAST(&memory.kept, SpanList);
    if (span) {
        unkeep(span);
        release(span);
    }
    return span;
}

static void trim_kept(void)
{
    size_t room = MIN(memory.total / KEPT_SHARE, (memory.total - memory.allocated) / 2);
    while (memory.kept_count > MAX_KEPT || memory.kept_segments * SEGMENT_SIZE > room)
        release_oldest_kept();
}

static Span *new_span(size_t segments, size_t cells, bool huge_pages)
{
    size_t first;
    while (!(first = find_room(segments, WIDE_GAP)) && !(first = find_room(segments, 1)))
        if (!release_oldest_kept())
            return NULL;
    Span *span = calloc(1, sizeof *span + cells * sizeof(Cell));
    if (!span)
        return NULL;
    span->first_segment = first;
    span->segments = segments;
    span->count = cells;
    if (!host_commit(start_of(span), segments * SEGMENT_SIZE, huge_pages)) {
        free(span);
        return NULL;
    }
    mark(span, span);
    return span;
}

static size_t next_colour(void) { return (size_t)(memory.colour++ % COLOURS) * COLOUR_STEP; }

static Span *large_span(size_t size)
{
    size_t colour = next_colour(), segments = divide_up(colour + size, SEGMENT_SIZE);
    Span *span = TAILQ_FIRST(&memory.kept);
    while (span && (span->segments < segments || span->segments > segments + 1 + segments / 8))
        span = TAILQ_NEXT(span, link);
    if (span)
        unkeep(span);
    else if (!(span = new_span(segments, 1, true)))
        return NULL;
    span->base = start_of(span) + colour;
    span->stride = size;
    return span;
}

static Span *span_apart(size_t size)
{
    size_t colour = next_colour();
    Span *span = new_span(divide_up(colour + size, SEGMENT_SIZE), 1, size > MAX_SMALL);
    if (span) {
        span->base = start_of(span) + colour;
        span->stride = size;
        span->is_apart = true;
        memory.apart_count++;
    }
    return span;
}

/* There are four classes to each doubling of size. */
static Span *small_span(size_t size)
{
    size_t last = (size - 1) / MEMORY_ALIGNMENT, shift = last < 8 ? 0 : (size_t)(61 - __builtin_clzll(last));
    SpanList *class = &memory.classes[4 * shift + (last >> shift)];
    if (!TAILQ_EMPTY(class))
        return TAILQ_FIRST(class);

    size_t stride = (((last >> shift) + 1) << shift) * MEMORY_ALIGNMENT, colour = next_colour();
    if (stride % PAGE == 0)
        stride += stride < MIN_HUGE_CELL ? MEMORY_ALIGNMENT : COLOUR_STEP;
    size_t segments = divide_up(colour + MIN_CELLS * stride, SEGMENT_SIZE);
    Span *span = new_span(segments, (segments * SEGMENT_SIZE - colour) / stride, stride >= MIN_HUGE_CELL);
    if (span) {
        span->base = start_of(span) + colour;
        span->stride = stride;
        span->class = class;
        TAILQ_INSERT_HEAD(class, span, link);
    }
    return span;
}

static void *take_cell(Span *span, size_t size, void *owner)
{
    size_t index = span->first_free;
    span->first_free = index == span->fresh ? ++span->fresh : span->cells[index].next_free;
    span->cells[index] = (Cell){.size = size, .owner = owner};
    if (++span->used == span->count && span->class)
        TAILQ_REMOVE(span->class, span, link);
    memory.allocated += round_up(size, MEMORY_ALIGNMENT);
    return span->base + index * span->stride;
}

static void put_cell(Span *span, Cell *cell)
{
    memory.allocated -= round_up(cell->size, MEMORY_ALIGNMENT);
    *cell = (Cell){.next_free = span->first_free};
    span->first_free = (size_t)(cell - span->cells);
    bool was_full = span->used-- == span->count;
    if (span->is_apart) {
        memory.apart_count--;
        release(span);
    } else if (!span->class) {
        TAILQ_INSERT_HEAD(&memory.kept, span, link);
        memory.kept_segments += span->segments;
        memory.kept_count++;
    } else if (was_full) {
        TAILQ_INSERT_HEAD(span->class, span, link);
    } else if (!span->used && TAILQ_FIRST(span->class) != TAILQ_LAST(span->class, SpanList)) {
        TAILQ_REMOVE(span->class, span, link);
        release(span);
    }
}

static _Atomic bool has_huge_object;

void memory_note_object(size_t size)
{
    if (size >= HUGE_OBJECT)
        has_huge_object = true;
}

bool memory_has_huge_object(void) { return has_huge_object; }

static void *allocate(size_t size, void *owner, bool apart)
{
    size = MAX(size, 1);
    size_t total = memory_total();
    void *base = NULL;
    pthread_mutex_lock(&memory.lock);
    if (size <= total - memory.allocated && (memory.base || reserve())) {
        Span *span = apart && memory.apart_count < MAX_APART ? span_apart(size)
                     : size <= MAX_SMALL                     ? small_span(size)
                                                             : large_span(size);
        base = span ? take_cell(span, size, owner) : NULL;
        trim_kept();
    }
    pthread_mutex_unlock(&memory.lock);
    if (base)
        memory_note_object(size);
    return base;
}

void *memory_alloc(size_t size, void *owner) { return allocate(size, owner, false); }
void *memory_alloc_apart(size_t size, void *owner) { return allocate(size, owner, true); }

bool memory_is_device(const void *address)
{
    uintptr_t base = (uintptr_t)memory.base;
    return base && (uintptr_t)address - base < memory.segments * SEGMENT_SIZE;
}

static Span *span_at(const char *address)
{
    return memory_is_device(address) ? memory.owners[(address - memory.base) / SEGMENT_SIZE] : NULL;
}

bool memory_protect(const void *address, int protection)
{
    pthread_mutex_lock(&memory.lock);
    const Span *span = span_at(address);
    bool done = span && span->is_apart && mprotect(start_of(span), span->segments * SEGMENT_SIZE, protection) == 0;
    pthread_mutex_unlock(&memory.lock);
    return done;
}

/* The span with a live cell at this address, which is then described. */
static Span *look_up(const char *address, Cell **cell, Allocation *found)
{
    Span *span = span_at(address);
    if (!span)
        return NULL;
    size_t offset = (size_t)(address - span->base), index = offset / span->stride;
    if (index >= span->count || offset % span->stride >= span->cells[index].size)
        return NULL;
    *cell = &span->cells[index];
    *found = (Allocation){span->base + index * span->stride, (*cell)->size, (*cell)->owner};
    return span;
}

bool memory_find(const void *address, Allocation *found)
{
    if (!memory_is_device(address))
        return false;
    Cell *cell;
    pthread_mutex_lock(&memory.lock);
    bool live = look_up(address, &cell, found);
    pthread_mutex_unlock(&memory.lock);
    return live;
}

bool memory_free(void *base)
{
    Cell *cell;
    Allocation found;
    pthread_mutex_lock(&memory.lock);
    Span *span = look_up(base, &cell, &found);
    bool live = span && found.base == base;
    if (live) {
        put_cell(span, cell);
        trim_kept();
    }
    pthread_mutex_unlock(&memory.lock);
    return live;
}

size_t memory_available(void)
{
    size_t total = memory_total();
    pthread_mutex_lock(&memory.lock);
    size_t available = total - memory.allocated;
    pthread_mutex_unlock(&memory.lock);
    return available;
}
