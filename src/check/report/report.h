/* The findings of a run, in words and with their places in the source. */
#pragma once
#include "check/findings.h"
#include "tool/reader.h"
#include "tool/source.h"

#include <stdio.h>

/* The enumerator, the name in reports and options, and what it means. */
// clang-format off
#define KINDS(X)                                                                                  \
    X(OUT_OF_BOUNDS, "out-of-bounds", "An access outside its array or allocation")                \
    X(MISALIGNED, "misaligned", "An access at an address that is no multiple of its size")        \
    X(USE_AFTER_FREE, "use-after-free", "An access to memory that has been freed")                \
    X(HOST_POINTER, "host-pointer", "Memory used by a processor that cannot reach it")            \
    X(UNINITIALIZED, "uninitialized", "A result that depends on memory that was never written")   \
    X(RACE, "race", "Two accesses, one a write, that nothing orders")                             \
    X(BARRIER, "barrier", "A divergent barrier, a wrong warp mask or a deadlock")                 \
    X(LEAK, "leak", "An allocation that is never freed")
// clang-format on

#define X(id, name, meaning) KIND_##id,
typedef enum { KINDS(X) KIND_COUNT } Kind;
#undef X

extern const char *const kind_names[KIND_COUNT], *const kind_meanings[KIND_COUNT];

typedef struct {
    const char *file;
    uint32_t line, column;
    const char *text; /* Of the line, or NULL. */
} Location;

typedef ARRAY(Location) Locations;

/* Something that happened, and where: first the line itself, and then those that called it. */
typedef struct {
    const char *words;
    Locations locations;
    const Party *party;
    const char *kernel; /* NULL unless a thread did it. */
    bool is_background; /* It helps to understand the finding, but is no place to look for the fault. */
} Event;

typedef struct {
    Kind kind;
    const char *message, *cure;
    const char *kernel; /* "" if none is involved. */
    const char *memory; /* What it is about, or NULL. */
    uint64_t count;
    ARRAY(Event) events;
    const FindingRecord *record;
} Finding;

typedef struct {
    Arena *arena;
    Sources sources;
    Map frames; /* The Locations of each host address. */
    ARRAY(Finding) findings;
    ARRAY(const char *) notes; /* About what could not be checked or named. */
} Report;

/* ---- collect.c ---- */

/* Makes one finding of all that are of one kind and on one line. `ignored` has a bit for each Kind to leave out. */
void report_collect(Report *report, const Journals *journals, unsigned ignored);
void report_note(Report *report, const char *note);

/* ---- symbols.c ---- */

/* Both are empty, with a note, if the program has no line numbers there. */
Locations locate_site(Report *report, const Journal *journal, const Party *party);
Locations locate_stack(Report *report, const Journal *journal, Ref stack);

/* ---- words.c ---- */

Kind kind_of(const FindingRecord *record);
Finding describe_finding(Report *report, const Journal *journal, const FindingRecord *record);

/* ---- terminal.c and formats.c ---- */

void report_print(const Report *report, FILE *stream);
bool report_save_json(const Report *report, const char *program, int status, const char *path, Error *error);
bool report_save_sarif(const Report *report, const char *version, const char *path, Error *error);
