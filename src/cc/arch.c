#include "cc/arch.h"

#include "base/toolkit.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdlib.h>

/* What clang can target, and from which version on. Older architectures lack instructions that our headers need. */
static const struct {
    unsigned number, llvm_version;
} targets[] = {
    {50, 19}, {52, 19}, {53, 19}, {60, 19}, {61, 19}, {62, 19},  {70, 19},  {72, 19},  {75, 19},  {80, 19},
    {86, 19}, {87, 19}, {88, 22}, {89, 19}, {90, 19}, {100, 20}, {103, 21}, {110, 22}, {120, 20}, {121, 21},
};

enum { FIRST_SPECIFIC = 90 };

const int *arch_current(size_t *count)
{
    static const int numbers[] = {75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121};
    *count = COUNT_OF(numbers);
    return numbers;
}

const char *arch_ptx_feature(void)
{
    static const char *const since_19[] = {"+ptx85", "+ptx87", "+ptx88", "+ptx90"};
    return since_19[MIN(HEDDLE_LLVM_VERSION, 22) - 19];
}

bool arch_parse(const char *name, Arch *arch)
{
    if (!starts_with(name, "sm_") && !starts_with(name, "compute_") && !starts_with(name, "lto_"))
        return false;
    const char *digits = strchr(name, '_') + 1;
    char *end;
    unsigned long number = strtoul(digits, &end, 10);
    *arch = (Arch){(unsigned)number, *end != '\0'};
    return isdigit((unsigned char)*digits) && number >= 10 && number < 1000 &&
           (!*end || equal(end, "a") || equal(end, "f"));
}

const char *arch_suffix(Arena *arena, Arch arch)
{
    return arena_format(arena, "%u%s", arch.number, arch.is_specific ? "a" : "");
}

Arch arch_nearest_target(Arch wanted)
{
    unsigned number = targets[0].number;
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        if (targets[i].number <= wanted.number && targets[i].llvm_version <= HEDDLE_LLVM_VERSION)
            number = targets[i].number;
    return (Arch){number, wanted.is_specific && number == wanted.number && number >= FIRST_SPECIFIC};
}

static unsigned rank(Arch arch) { return 2 * arch.number + arch.is_specific; }

static void insert(Arena *arena, ArchList *list, Arch wanted)
{
    Arch arch = arch_nearest_target(wanted);
    uint32_t place = 0;
    while (place < list->count && rank(list->items[place]) < rank(arch))
        place++;
    if (place < list->count && rank(list->items[place]) == rank(arch))
        return;
    array_push(arena, list, arch);
    memmove(&list->items[place + 1], &list->items[place], (list->count - 1 - place) * sizeof arch);
    list->items[place] = arch;
}

/* Adds the architecture of each device that a program would see here. */
static void insert_native(Arena *arena, ArchList *list)
{
    enum { ATTRIBUTE_MAJOR = 75, ATTRIBUTE_MINOR = 76 };
    void *driver = dlopen(arena_format(arena, "%s/lib64/libcuda.so.1", toolkit_root()), RTLD_NOW);
    int (*init)(unsigned) = driver ? dlsym(driver, "cuInit") : NULL;
    int (*get)(int *, int, int) = driver ? dlsym(driver, "cuDeviceGetAttribute") : NULL;
    int device = 0;
    if (init && get && init(0) == 0)
        for (int major, minor; !get(&major, ATTRIBUTE_MAJOR, device) && !get(&minor, ATTRIBUTE_MINOR, device); device++)
            insert(arena, list, (Arch){.number = (unsigned)(10 * major + minor)});
    if (!device)
        insert(arena, list, (Arch){.number = ARCH_CPU});
}

bool arch_add(Arena *arena, ArchList *list, const char *name)
{
    Arch arch;
    if (arch_parse(name, &arch)) {
        insert(arena, list, arch);
    } else if (equal(name, "native")) {
        insert_native(arena, list);
    } else if (equal(name, "all") || equal(name, "all-major")) {
        size_t count;
        const int *numbers = arch_current(&count);
        for (size_t i = 0; i < count; i++)
            if (equal(name, "all") || i == 0 || numbers[i] % 10 == 0)
                insert(arena, list, (Arch){.number = (unsigned)numbers[i]});
    } else {
        return false;
    }
    return true;
}
