/* The exported names of a library that can pass calls on to NVIDIA's library of the same name.
 *
 * Each name in the library's exports.txt is a jump through a slot. The build renames the library's own definition of
 * NAME to cpu_NAME, which replaces a weak one here that says "not supported". The first call fills in the slots.
 *
 * Neither library understands the other's handles, so one of them gets all the calls of a process. If that is NVIDIA's,
 * a function mixed_NAME can still take a call over: it reads NVIDIA's handles through their public getters. */
#include "abi/libraries.h"
#include "base/jump.h"
#include "libs/common/forward.h"
#include "libs/common/library.h"

#include <dlfcn.h>
#include <pthread.h>

#define HIDDEN __attribute__((visibility("hidden"), used))

typedef void (*Function)(void);

static int lacks(const char *name, bool *said)
{
    if (!__atomic_test_and_set(said, __ATOMIC_RELAXED))
        diag_say("%s is not supported%s", name,
                 library_on_gpu() ? "; " LIBRARIES_VARIABLE "=vendor uses NVIDIA's library" : "");
    return NOT_SUPPORTED;
}

/* Before the slots are filled, each leads to code that names its slot in a scratch register. It goes on to first_call,
 * which keeps the registers that hold arguments while it calls bind_exports. */
#if defined(__x86_64__)
#define UNBOUND(name) "unbound_" name ": endbr64\n lea slot_" name "(%rip), %r11\n jmp first_call\n"
__asm__(".pushsection .text\nfirst_call:\n"
        ".irp r, rdi, rsi, rdx, rcx, r8, r9, r11\n push %\\r\n.endr\n sub $128, %rsp\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n movups %xmm\\n, 16 * \\n(%rsp)\n.endr\n"
        "call bind_exports\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n movups 16 * \\n(%rsp), %xmm\\n\n.endr\n"
        "add $128, %rsp\n.irp r, r11, r9, r8, rcx, rdx, rsi, rdi\n pop %\\r\n.endr\n"
        "jmp *(%r11)\n.popsection");
#else
#define UNBOUND(name) \
    "unbound_" name ": hint 34\n adrp x17, slot_" name "\n add x17, x17, :lo12:slot_" name "\n b first_call\n"
__asm__(".pushsection .text\n.balign 4\nfirst_call:\n"
        ".irp r, x0, x1, x2, x3, x4, x5, x6, x7, x8, x17, x30, q0, q1, q2, q3, q4, q5, q6, q7\n"
        "str \\r, [sp, -16]!\n.endr\n"
        "bl bind_exports\n"
        ".irp r, q7, q6, q5, q4, q3, q2, q1, q0, x30, x17, x8, x7, x6, x5, x4, x3, x2, x1, x0\n"
        "ldr \\r, [sp], 16\n.endr\n"
        "ldr x16, [x17]\n br x16\n.popsection");
#endif

#define EXPORT(name)                                                                                   \
    __asm__(".pushsection .text\n.balign 4\n.globl unbound_" #name "\n" UNBOUND(#name) ".popsection"); \
    __attribute__((visibility("hidden"))) void unbound_##name(void);                                   \
    HIDDEN Function slot_##name = unbound_##name;                                                      \
    DEFINE_JUMP(#name, "slot_" #name)                                                                  \
    static int lacking_##name(void)                                                                    \
    {                                                                                                  \
        static bool said;                                                                              \
        return lacks(#name, &said);                                                                    \
    }                                                                                                  \
    __attribute__((weak, alias("lacking_" #name))) int cpu_##name(void);                               \
    __attribute__((weak, visibility("hidden"))) void mixed_##name(void);
#include "exports.def"
#undef EXPORT

static const struct {
    const char *name;
    Function *slot, own, lacking, mixed;
} exports[] = {
#define EXPORT(name) {#name, &slot_##name, (Function)cpu_##name, (Function)lacking_##name, mixed_##name},
#include "exports.def"
#undef EXPORT
};

static void *vendor;

void *forward_function(const char *name) { return vendor ? dlsym(vendor, name) : NULL; }

static bool is_lacking(const char *name)
{
    if (strncmp(name, exports[0].name, 2) != 0) /* All begin alike. */
        return false;
    for (size_t i = 0; i < COUNT_OF(exports); i++)
        if (exports[i].own == exports[i].lacking && strcmp(exports[i].name, name) == 0)
            return true;
    return false;
}

static bool wants_vendor(LibrariesWish wish)
{
    const ForwardingLibrary *library = forwarding_library(SONAME);
    if (!library_on_gpu() || wish == LIBRARIES_OWN || wish == LIBRARIES_KERNELS)
        return false;
    if (wish == LIBRARIES_VENDOR || !library || !library->whole)
        return true;
    const char *missed = forward_find_import(is_lacking);
    if (missed)
        diag_log("api", "the program imports %s, which Heddle lacks", missed);
    return missed;
}

static void fill_slots(void)
{
    LibrariesWish wish = libraries_wish();
    vendor = wants_vendor(wish) ? forward_open(SONAME) : NULL;
    if (vendor)
        diag_log("api", "using NVIDIA's " SONAME);
    for (size_t i = 0; i < COUNT_OF(exports); i++) {
        Function theirs = (Function)forward_function(exports[i].name);
        Function mixed = theirs && wish != LIBRARIES_VENDOR ? exports[i].mixed : NULL;
        __atomic_store_n(exports[i].slot, mixed ?: theirs ?: exports[i].own, __ATOMIC_RELEASE);
    }
}

HIDDEN void bind_exports(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_slots);
}
