/* libNAME_static.a: a stub for each of the library's names. They belong to the program that links them. */
#include "base/jump.h"
#include "base/stub.h"

static int unavailable(void) { return NOT_SUPPORTED; }

#define EXPORT(name)                                                                       \
    __attribute__((used, visibility("hidden"))) void *heddle_##name = (void *)unavailable; \
    DEFINE_JUMP(#name, "heddle_" #name) __asm__(".hidden " #name);
#include "exports.def"
#undef EXPORT

static const StubSlot slots[] = {
#define EXPORT(name) {#name, &heddle_##name},
#include "exports.def"
#undef EXPORT
};
STUB_CONNECT_FIRST(SONAME, slots);
