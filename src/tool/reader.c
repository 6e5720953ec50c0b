#include "tool/reader.h"

#include "base/file.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool read_journal(const char *path, Arena *arena, Journals *journals, Error *error)
{
    Text bytes = {0};
    bool ok = file_read(path, &bytes, error);
    if (ok && bytes.size >= sizeof(JournalHeader)) {
        size_t size = MAX(MIN(bytes.size, ((JournalHeader *)bytes.bytes)->size), sizeof(JournalHeader));
        Journal journal = {arena_copy(arena, bytes.bytes, size), size};
        ok =
            (journal.header && array_push(arena, journals, journal)) || error_set(error, ERROR_MEMORY, "out of memory");
    }
    text_free(&bytes);
    return ok;
}

static int is_journal(const struct dirent *entry) { return *entry->d_name != '.'; }

bool reader_collect(const char *folder, Arena *arena, Journals *journals, Error *error)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_journal, alphasort);
    if (count < 0)
        return error_set(error, ERROR_SYSTEM, "cannot read %s: %m", folder);
    bool ok = true;
    for (int i = 0; i < count; i++) {
        Text path = {0};
        text_format(&path, "%s/%s", folder, entries[i]->d_name);
        ok = ok && read_journal(text_string(&path), arena, journals, error);
        unlink(text_string(&path));
        text_free(&path);
        free(entries[i]);
    }
    free((void *)entries);
    rmdir(folder);
    return ok;
}

static const RecordHeader *header_of(const void *record) { return (const RecordHeader *)record - 1; }

const void *reader_at(const Journal *journal, Ref ref, size_t size)
{
    if (ref % 8 || ref < sizeof(JournalHeader) + sizeof(RecordHeader) || ref > journal->size)
        return NULL;
    const char *record = (const char *)journal->header + ref;
    return size <= header_of(record)->size && header_of(record)->size <= journal->size - ref ? record : NULL;
}

/* A NUL follows the journal. */
const char *reader_string(const Journal *journal, Ref ref)
{
    const char *string = reader_at(journal, ref, 1);
    return string ? string : "";
}

const SiteTable *reader_sites(const Journal *journal, Ref ref)
{
    const SiteTable *table = READ_RECORD(journal, SiteTable, ref);
    if (!table)
        return NULL;
    size_t fixed = sites_strings_offset(table);
    if (fixed >= table->size || table->size > header_of(table)->size)
        return NULL;
    size_t strings = table->size - fixed;
    for (uint32_t i = 0; i < table->site_count; i++)
        if (table->sites[i].place >= table->place_count || table->sites[i].mnemonic >= strings)
            return NULL;
    for (uint32_t i = 0; i < table->place_count; i++)
        if (sites_place(table, i)->file >= strings || sites_place(table, i)->caller >= MAX(i, 1))
            return NULL;
    for (uint32_t i = 0; i < table->variable_count; i++)
        if (sites_variable(table, i)->name >= strings)
            return NULL;
    return table;
}

const void *reader_next(const Journal *journal, const void *previous, uint32_t type, size_t size)
{
    for (const char *record = previous;;) {
        size_t end = record ? (size_t)(record - (const char *)journal->header) + round_up(header_of(record)->size, 8)
                            : sizeof(JournalHeader);
        record = reader_at(journal, (Ref)(end + sizeof(RecordHeader)), 0);
        if (!record || (header_of(record)->type == type && header_of(record)->size >= size))
            return record;
    }
}
