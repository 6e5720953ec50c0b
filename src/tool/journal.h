/* How a tool inside a program gets what it finds to the `heddle` command. Each process that uses CUDA keeps a journal:
 * a mapped file of records, which it may go on changing. Nothing is ever flushed, so nothing is lost to a crash, a
 * signal or _exit. The command reads all journals once the program has ended (tool/reader.h). Both sides are of one
 * build, so records are plain structures. */
#pragma once
#include "base/base.h"

/* The command sets these for the program: the tool's name, and the folder for the journals. */
#define TOOL_VARIABLE "HEDDLE_TOOL"
#define TOOL_FOLDER_VARIABLE "HEDDLE_TOOL_FOLDER"

/* Names a record by its offset in the journal. 0 is none. */
typedef uint32_t Ref;

/* A tool numbers its own types from RECORD_OF_TOOL on. */
enum { RECORD_BYTES, RECORD_KERNEL, RECORD_OF_TOOL };

/* It precedes each record. Records are aligned to 8 bytes. */
typedef struct {
    uint32_t type, size;
} RecordHeader;

/* The start of a journal. */
typedef struct {
    _Atomic uint32_t size;
    int32_t pid;
    uint32_t is_full;    /* Some record found no room. */
    uint32_t has_exited; /* The process has called exit, or returned from main. */
} JournalHeader;

/* For the process that writes. Thread-safe. */

/* Says why if it fails. Calling it again does nothing, except that the child of a fork gets a journal of its own. */
bool journal_open(void);

/* A zeroed record that never moves, or NULL if there is no room. */
void *journal_add(uint32_t type, size_t size);

/* Both give 0 if there is no room. */
Ref journal_add_bytes(const void *bytes, size_t size);
Ref journal_add_string(const char *string);

/* From a record to its name and back. NULL and 0 stand for each other. */
Ref journal_ref(const void *record);
void *journal_at(Ref ref);
