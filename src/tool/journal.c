#include "tool/journal.h"

#include "base/diag.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_SIZE = 1 << 30, GROWTH = 256 << 10 };

static struct {
    pthread_mutex_t lock;
    JournalHeader *header;
    size_t room;
    char path[PATH_MAX];
} journal = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* The disk's blocks are claimed first, or a full disk would be a SIGBUS. The program may close any descriptor, so none
 * is kept. */
static bool make_room(size_t size)
{
    if (size <= journal.room)
        return true;
    size = round_up(size, GROWTH);
    int file = size <= MAX_SIZE ? open(journal.path, O_WRONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    if (posix_fallocate(file, 0, (off_t)size) == 0)
        journal.room = size;
    close(file);
    return journal.room == size;
}

static void note_exit(void)
{
    if (journal.header->pid == getpid()) /* Not in the child of a fork. */
        journal.header->has_exited = true;
}

bool journal_open(void)
{
    if (journal.header && journal.header->pid == getpid())
        return true;
    journal.room = 0;
    const char *folder = getenv(TOOL_FOLDER_VARIABLE);
    if (!folder) {
        diag_say(TOOL_VARIABLE " is for the `heddle` command to set");
        return false;
    }
    snprintf(journal.path, sizeof journal.path, "%s/%010d-XXXXXX", folder, getpid());
    int file = mkostemp(journal.path, O_CLOEXEC);
    void *mapped = file >= 0 && make_room(sizeof(JournalHeader))
                       ? mmap(NULL, MAX_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    if (mapped == MAP_FAILED)
        diag_say("process %d is not watched, as it cannot write to %s: %m", getpid(), folder);
    if (file >= 0)
        close(file);
    if (mapped == MAP_FAILED)
        return false;
    journal.header = mapped;
    journal.header->pid = getpid();
    journal.header->size = sizeof(JournalHeader);
    atexit(note_exit);
    return true;
}

void *journal_add(uint32_t type, size_t size)
{
    RecordHeader *record = NULL;
    pthread_mutex_lock(&journal.lock);
    size_t start = journal.header->size, end = start + sizeof *record + round_up(size, 8);
    if (size < MAX_SIZE && make_room(end)) {
        record = journal_at((Ref)start);
        *record++ = (RecordHeader){type, (uint32_t)size};
        journal.header->size = (uint32_t)end;
    } else {
        journal.header->is_full = true;
    }
    pthread_mutex_unlock(&journal.lock);
    return record;
}

Ref journal_add_bytes(const void *bytes, size_t size)
{
    void *record = journal_add(RECORD_BYTES, size);
    return record ? journal_ref(memcpy(record, bytes, size)) : 0;
}

Ref journal_add_string(const char *string) { return journal_add_bytes(string, strlen(string) + 1); }

Ref journal_ref(const void *record) { return record ? (Ref)((const char *)record - (char *)journal.header) : 0; }
void *journal_at(Ref ref) { return ref ? (char *)journal.header + ref : NULL; }
