/* Reading the journals of a program that has ended. The program may have written anywhere, so every name is tested. */
#pragma once
#include "abi/sites.h"
#include "base/arena.h"
#include "base/diag.h"
#include "tool/journal.h"

typedef struct {
    const JournalHeader *header;
    size_t size;
} Journal;

typedef ARRAY(Journal) Journals;

/* Reads all journals in the folder, by process id, and removes them and it. */
bool reader_collect(const char *folder, Arena *arena, Journals *journals, Error *error);

/* The record of that name, if it has `size` bytes or more; otherwise NULL. */
const void *reader_at(const Journal *journal, Ref ref, size_t size);
#define READ_RECORD(journal, Type, ref) ((const Type *)reader_at(journal, ref, sizeof(Type)))

/* "" if there is none. */
const char *reader_string(const Journal *journal, Ref ref);

/* NULL if there is none. The indices and strings within it are sound. */
const SiteTable *reader_sites(const Journal *journal, Ref ref);

/* The next record of a type that has `size` bytes or more, after `previous` or for NULL from the start. */
const void *reader_next(const Journal *journal, const void *previous, uint32_t type, size_t size);

#define for_each_record(Type, record, journal, type) \
    for (const Type *record = NULL; (record = reader_next(journal, record, type, sizeof(Type)));)
