/* NVIDIA's libraries call one another, partly through private names, and share their handles. The loader binds those
 * calls to our libraries, as they have the same sonames and came first. So we bind them again. */
#include "libs/common/forward.h"

#include "abi/libraries.h"
#include "base/base.h"
#include "base/vendor.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

/* What the dynamic section says of a loaded object. */
typedef struct {
    uintptr_t base;
    const Elf64_Dyn *dynamic;
    const char *strings;
    const Elf64_Sym *symbols;
    uintptr_t protected_start, protected_end; /* The pages that are read-only after relocation. */
} Object;

static uint64_t value_of(const Object *object, int64_t tag)
{
    const Elf64_Dyn *entry = object->dynamic;
    while (entry && entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry && entry->d_tag == tag ? entry->d_un.d_val : 0;
}

/* The loader has relocated these, unless the section is read-only. */
static const void *address_of(const Object *object, int64_t tag)
{
    uintptr_t value = value_of(object, tag);
    return (const void *)(value < object->base ? object->base + value : value);
}

static Object object_of(const struct dl_phdr_info *info)
{
    Object object = {.base = info->dlpi_addr};
    uintptr_t page_mask = -(uintptr_t)sysconf(_SC_PAGESIZE);
    for (const Elf64_Phdr *header = info->dlpi_phdr; header < info->dlpi_phdr + info->dlpi_phnum; header++) {
        uintptr_t start = object.base + header->p_vaddr;
        if (header->p_type == PT_DYNAMIC)
            object.dynamic = (const Elf64_Dyn *)start;
        if (header->p_type == PT_GNU_RELRO) {
            object.protected_start = start & page_mask;
            object.protected_end = (start + header->p_memsz) & page_mask;
        }
    }
    object.strings = address_of(&object, DT_STRTAB);
    object.symbols = address_of(&object, DT_SYMTAB);
    return object;
}

/* Calls `visit` with each undefined symbol and the place that holds its address, until that returns true. */
static bool visit_imports(const Object *object, bool (*visit)(void *context, const char *name, void **place),
                          void *context)
{
    static const int64_t tables[][2] = {{DT_RELA, DT_RELASZ}, {DT_JMPREL, DT_PLTRELSZ}};
    for (size_t t = 0; t < COUNT_OF(tables); t++) {
        const Elf64_Rela *entries = address_of(object, tables[t][0]);
        size_t count = value_of(object, tables[t][1]) / sizeof *entries;
        for (size_t i = t == 0 ? value_of(object, DT_RELACOUNT) : 0; i < count; i++) {
            const Elf64_Sym *symbol = &object->symbols[ELF64_R_SYM(entries[i].r_info)];
            if (symbol->st_name && symbol->st_shndx == SHN_UNDEF &&
                visit(context, object->strings + symbol->st_name, (void **)(object->base + entries[i].r_offset)))
                return true;
        }
    }
    return false;
}

/* ---- What the program imports ---- */

typedef struct {
    bool (*matches)(const char *name);
    const char *found;
} Search;

static bool test_import(void *context, const char *name, __attribute__((unused)) void **place)
{
    Search *search = context;
    search->found = search->matches(name) ? name : NULL;
    return search->found;
}

static int search_object(struct dl_phdr_info *info, __attribute__((unused)) size_t size, void *search)
{
    Object object = object_of(info);
    bool is_forwarded = object.dynamic && forwarding_library(object.strings + value_of(&object, DT_SONAME));
    return !is_forwarded && visit_imports(&object, test_import, search);
}

const char *forward_find_import(bool (*matches)(const char *name))
{
    Search search = {matches, NULL};
    dl_iterate_phdr(search_object, &search);
    return search.found;
}

/* ---- Binding NVIDIA's libraries to one another ---- */

static const struct link_map *map_of(void *library)
{
    struct link_map *map = NULL;
    dlinfo(library, RTLD_DI_LINKMAP, &map);
    return map;
}

/* Completes an object of which only the dynamic section is known. */
static int match_object(struct dl_phdr_info *info, __attribute__((unused)) size_t size, void *wanted)
{
    Object object = object_of(info);
    bool matches = object.dynamic == ((Object *)wanted)->dynamic;
    if (matches)
        *(Object *)wanted = object;
    return matches;
}

static bool bind_import(void *library, const char *name, void **place)
{
    Dl_info info;
    void *function = dlsym(library, name), *home = NULL; /* dlsym also looks in what the library needs. */
    if (function && dladdr1(function, &info, &home, RTLD_DL_LINKMAP) && home == map_of(library))
        *place = function;
    return false;
}

static void bind_to(const Object *object, void *library)
{
    void *start = (void *)object->protected_start;
    size_t size = object->protected_end - object->protected_start;
    if (mprotect(start, size, PROT_READ | PROT_WRITE) == 0) {
        visit_imports(object, bind_import, library);
        mprotect(start, size, PROT_READ);
    }
}

void *forward_open(const char *soname)
{
    char path[PATH_MAX];
    void *library = vendor_find_library(soname, path) ? dlopen(path, RTLD_NOW) : NULL;
    Object object = {.dynamic = library ? map_of(library)->l_ld : NULL};
    if (!library || !dl_iterate_phdr(match_object, &object))
        return library;
    for (const Elf64_Dyn *entry = object.dynamic; entry->d_tag != DT_NULL; entry++) {
        const char *needed = entry->d_tag == DT_NEEDED ? object.strings + entry->d_un.d_val : "";
        void *theirs = forwarding_library(needed) || strstr(needed, "nvJitLink") ? forward_open(needed) : NULL;
        if (theirs)
            bind_to(&object, theirs);
    }
    return library;
}
