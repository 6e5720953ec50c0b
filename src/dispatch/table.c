/* An exported entry point is one jump through a slot. It leaves the arguments where they are, so the table needs no
 * signatures, and the call costs the same on either driver. */
#include "dispatch/table.h"

#include "base/jump.h"

#include <dlfcn.h>

typedef void Code(void);

/* Defines the exported symbol, its slot, and a name for it that has the type Code. */
#define EXPORT(symbol, target)                                            \
    __attribute__((used)) Code *_Atomic slot_##symbol = (Code *)(target); \
    DEFINE_JUMP(#symbol, "slot_" #symbol)                                 \
    extern Code entry_##symbol;                                           \
    __asm__(".set entry_" #symbol ", " #symbol);

/* ---- Per-thread-stream twins ----
 * A twin makes the plain call with a flag set. All such calls fit WORDS. */

#ifdef __clang__
__attribute__((no_sanitize("function")))
#endif
__attribute__((noinline)) static CUresult call_per_thread(WORDS, Code *plain)
{
    driver_per_thread_stream = true;
    CUresult result = ((CUresult (*)(WORDS))plain)(a, b, c, d, e, f, g, h, i, j, k);
    driver_per_thread_stream = false;
    return result;
}

#define EXPORT_TWIN(symbol, suffix)                                                                                   \
    static CUresult twin_##symbol(WORDS) { return call_per_thread(a, b, c, d, e, f, g, h, i, j, k, entry_##symbol); } \
    EXPORT(symbol##suffix, twin_##symbol)

/* Pasted with a row's twin column, which may be empty. */
#define IF_TWIN(macro, ...)
#define IF_TWIN_ptds(macro, ...) macro(__VA_ARGS__, _ptds)
#define IF_TWIN_ptsz(macro, ...) macro(__VA_ARGS__, _ptsz)

/* ---- The entry points ---- */

#define EXPORT_BOTH(symbol, twin, target) EXPORT(symbol, target) IF_TWIN##twin(EXPORT_TWIN, symbol)
#define SERVED(name, revision, version, twin) EXPORT_BOTH(name##revision, twin, cpu_##name##revision)
#define ALIAS(name, revision, version, twin, other) EXPORT_BOTH(name##revision, twin, cpu_##other)
#define SETTLES(name, revision, version, twin) EXPORT_BOTH(name##revision, twin, dispatch_##name##revision)
#define LACKED(name, revision, version, twin)                                       \
    static CUresult lacked_##name##revision(void) { return lack(#name #revision); } \
    EXPORT_BOTH(name##revision, twin, lacked_##name##revision)
#include "driver/entries.def"

typedef struct {
    const char *symbol;
    Code *entry;
    Code *_Atomic *slot; /* NULL if it is never rebound. */
    uint16_t version;
    uint8_t name_length; /* Without the suffixes. */
    bool is_twin;
} Entry;

#define ROW(symbol, slot, name, version, is_twin) {#symbol, entry_##symbol, slot, version, sizeof #name - 1, is_twin},
#define TWIN_ROW(symbol, name, version, suffix) ROW(symbol##suffix, &slot_##symbol##suffix, name, version, true)
#define ROWS(symbol, name, version, twin) \
    ROW(symbol, &slot_##symbol, name, version, false) IF_TWIN##twin(TWIN_ROW, symbol, name, version)
#define SERVED(name, revision, version, twin) ROWS(name##revision, name, version, twin)
#define LACKED SERVED
#define ALIAS(name, revision, version, twin, other) SERVED(name, revision, version, twin)
#define SETTLES(name, revision, version, twin) ROW(name##revision, NULL, name, version, false)
static const Entry entries[] = {
#include "driver/entries.def"
};

static CUresult needs_newer_driver(void)
{
    DIAG_SAY_ONCE("the program calls a function that this version of NVIDIA's driver lacks");
    return CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER;
}

void table_bind(void *vendor)
{
    for (const Entry *entry = entries; entry < entries + COUNT_OF(entries); entry++) {
        Code *theirs = (Code *)dlsym(vendor, entry->symbol);
        if (entry->slot)
            *entry->slot = theirs ? theirs : (Code *)needs_newer_driver;
    }
}

CUdriverProcAddressQueryResult table_find(const char *name, int version, bool per_thread_stream, void **function)
{
    size_t length = strlen(name);
    bool is_known = false;
    *function = NULL;
    for (const Entry *entry = entries; entry < entries + COUNT_OF(entries); entry++) {
        if (entry->name_length != length || memcmp(entry->symbol, name, length) != 0)
            continue;
        is_known = true;
        if (entry->version <= version && (per_thread_stream || !entry->is_twin))
            *function = (void *)entry->entry;
    }
    if (*function)
        return CU_GET_PROC_ADDRESS_SUCCESS;
    return is_known ? CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
}

static bool is_wrapped[COUNT_OF(entries)], any_wrapped;

void table_wrap(Wrapper *wrap)
{
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        void *ours = entries[i].slot ? wrap(entries[i].symbol, (void *)*entries[i].slot) : NULL;
        if (ours) {
            *entries[i].slot = (Code *)ours;
            is_wrapped[i] = any_wrapped = true;
        }
    }
}

void table_find_wrapped(const char *name, int version, bool per_thread_stream, void **function)
{
    void *ours = NULL;
    if (any_wrapped)
        table_find(name, version, per_thread_stream, &ours);
    bool is_finder = !strcmp(name, "cuGetProcAddress"); /* NVIDIA's runtime asks for it first, and then uses that. */
    for (size_t i = 0; ours && i < COUNT_OF(entries); i++)
        if ((is_wrapped[i] || is_finder) && ours == (void *)entries[i].entry)
            *function = ours;
}
