#include "check/finding.h"

#include "base/map.h"
#include "base/toolkit.h"

#include <execinfo.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEEPEST = 32 };

/* Each table is keyed by bytes, and holds records of the journal. */
static struct {
    pthread_mutex_t lock;
    Arena arena;
    Map findings, stacks, strings, gaps;
} known = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void *recall(const Map *table, const void *key, size_t size)
{
    pthread_mutex_lock(&known.lock);
    void *record = map_get_bytes(table, key, size);
    pthread_mutex_unlock(&known.lock);
    return record;
}

/* The record under this key. If there is none, it is made from the contents. */
static void *intern(Map *table, const void *key, size_t key_size, uint32_t type, const void *contents, size_t size)
{
    pthread_mutex_lock(&known.lock);
    void *record = map_get_bytes(table, key, key_size);
    if (!record && (record = journal_add(type, size))) {
        memcpy(record, contents, size);
        const void *kept = arena_copy(&known.arena, key, key_size);
        if (kept)
            map_put_bytes(&known.arena, table, kept, key_size, record);
    }
    pthread_mutex_unlock(&known.lock);
    return record;
}

Ref finding_string(const char *string)
{
    size_t size = strlen(string) + 1;
    return journal_ref(intern(&known.strings, string, size, RECORD_BYTES, string, size));
}

void finding_gap(const char *reason)
{
    intern(&known.gaps, reason, strlen(reason), RECORD_GAP, reason, strlen(reason) + 1);
}

static uint64_t place_of(const Party *party)
{
    return (uint64_t)party->name << 32 | (party->actor == ACTOR_THREAD ? party->site : party->stack);
}

FindingRecord *finding_report(const FindingRecord *example)
{
    const Party *parties = example->parties;
    uint64_t key[] = {example->problem, place_of(&parties[0]),
                      example->problem == PROBLEM_RACE ? place_of(&parties[1]) : 0};
    FindingRecord *record = intern(&known.findings, key, sizeof key, RECORD_FINDING, example, sizeof *example);
    if (record)
        record->count++;
    return record;
}

/* ---- Stacks ---- */

typedef struct {
    uintptr_t address;
    char path[PATH_MAX];
} Lookup;

static int find_file(struct dl_phdr_info *file, size_t size, void *context)
{
    Lookup *lookup = context;
    (void)size;
    for (const ElfW(Phdr) *part = file->dlpi_phdr; part < file->dlpi_phdr + file->dlpi_phnum; part++)
        if (part->p_type == PT_LOAD && lookup->address - file->dlpi_addr - part->p_vaddr < part->p_memsz) {
            lookup->address -= file->dlpi_addr;
            return realpath(*file->dlpi_name ? file->dlpi_name : "/proc/self/exe", lookup->path) ? 1 : -1;
        }
    return 0;
}

/* The name of one of the toolkit's libraries, or NULL for any other file. */
static const char *own_library(const char *path)
{
    static const char folder[] = "/lib64/";
    size_t length = strlen(toolkit_root());
    bool is_own = !strncmp(path, toolkit_root(), length) && !strncmp(path + length, folder, strlen(folder));
    return is_own ? path + length + strlen(folder) : NULL;
}

/* The C library's frames before the program's first are left out too: a fault in memcpy is its caller's. */
static StackRecord describe(const uintptr_t *addresses, size_t count, bool was_interrupted)
{
    StackRecord stack = {0};
    for (size_t i = 0; i < count && stack.count < MAX_FRAMES; i++) {
        Lookup lookup = {.address = addresses[i] - (i || !was_interrupted)};
        if (dl_iterate_phdr(find_file, &lookup) <= 0)
            lookup.path[0] = '\0';
        const char *own = own_library(lookup.path);
        if (own && !stack.count)
            stack.is_from_library |= was_interrupted || strncmp(own, "libcuda", strlen("libcuda")) != 0;
        if (own || (!stack.count && strstr(lookup.path, "/libc.so")))
            continue;
        stack.frames[stack.count].file = finding_string(lookup.path);
        stack.frames[stack.count++].address = lookup.address;
    }
    return stack;
}

Ref finding_stack(uintptr_t interrupted)
{
    uintptr_t addresses[DEEPEST], *first = addresses;
    uintptr_t *end = addresses + backtrace((void **)addresses, DEEPEST);
    while (interrupted && first < end && *first != interrupted)
        first++;
    if (first == end)
        first = &interrupted, end = first + 1;
    size_t count = (size_t)(end - first), size = count * sizeof *first;
    void *record = recall(&known.stacks, first, size);
    if (!record) {
        StackRecord stack = describe(first, count, interrupted);
        record = intern(&known.stacks, first, size, RECORD_STACK, &stack, sizeof stack);
    }
    return journal_ref(record);
}

/* The first backtrace loads a library, which must not happen under a lock or in a handler. */
void findings_start(void) { backtrace(&(void *){0}, 1); }
