/* The instrumented variant of a kernel, which a tool asks the compiler for, and its table of sites: the instructions
 * that it tells the tool about, by their index. The table holds no pointers, so a copy serves in another process. */
#pragma once
#include <stddef.h>
#include <stdint.h>

/* The enumerator, and the value of heddle-kernelc's --instrument. */
#define INSTRUMENTS(X) X(CHECK, check) X(PROF, prof) X(STEPPING, stepping)

#define X(id, name) INSTRUMENT_##id,
typedef enum { INSTRUMENT_NONE, INSTRUMENTS(X) INSTRUMENT_COUNT } Instrument;
#undef X

static inline const char *instrument_name(Instrument instrument)
{
#define X(id, name) #name,
    return (const char *const[]){"none", INSTRUMENTS(X)}[instrument];
#undef X
}

/* A line of the source. Place 0 has line 0, and stands for code that was built without -lineinfo. */
typedef struct {
    uint32_t file; /* A string. */
    uint32_t line, column;
    uint32_t caller; /* The place where this code was inlined, or 0. */
} SitePlace;

typedef enum { SITE_OTHER, SITE_LOAD, SITE_STORE, SITE_ATOMIC, SITE_FENCE, SITE_BARRIER, SITE_BRANCH } SiteKind;

typedef struct {
    uint32_t place;
    uint32_t mnemonic; /* A string, such as "ld.global.v4.f32". */
    uint8_t kind;      /* A SiteKind. */
    uint8_t space;     /* Of a load, store or atomic: the Space that it names, and the bytes of one thread. */
    uint8_t size;
    uint8_t detail; /* The instrument's own. */

    /* The profiler's: see abi/probes.h. */
    uint32_t probe;
    uint16_t operations; /* Of arithmetic, in one thread. */
    uint8_t slots;       /* About how many machine instructions it becomes. */
} Site;

/* A variable in shared memory. Dynamic shared memory has no name. */
typedef struct {
    uint32_t name; /* A string. */
    uint32_t offset, size;
} SiteVariable;

/* The sites follow it, then the places, the variables and the strings, each of which is named by its offset among them.
 */
typedef struct SiteTable {
    uint32_t size; /* Of all that, in bytes. */
    uint32_t site_count, place_count, variable_count;
    Site sites[];
} SiteTable;

static inline const SitePlace *sites_place(const SiteTable *table, uint32_t place)
{
    return (const SitePlace *)(table->sites + table->site_count) + place;
}

static inline const SiteVariable *sites_variable(const SiteTable *table, uint32_t variable)
{
    return (const SiteVariable *)sites_place(table, table->place_count) + variable;
}

static inline size_t sites_strings_offset(const SiteTable *table)
{
    return sizeof *table + table->site_count * sizeof(Site) + table->place_count * sizeof(SitePlace) +
           table->variable_count * sizeof(SiteVariable);
}

static inline const char *sites_string(const SiteTable *table, uint32_t string)
{
    return (const char *)table + sites_strings_offset(table) + string;
}
