#include "libs/cublas/request.h"

#define DECLARE_NONE(name)
#define DECLARE_SD(name) FortranRoutine s##name##_, d##name##_
#define DECLARE_CZ(name) FortranRoutine c##name##_, z##name##_
#define DECLARE_SDCZ(name) \
    DECLARE_SD(name);      \
    DECLARE_CZ(name)
#define NONE(name) {0}
#define SD(name) {.s = s##name##_, .d = d##name##_}
#define CZ(name) {.c = c##name##_, .z = z##name##_}
#define SDCZ(name) {s##name##_, d##name##_, c##name##_, z##name##_}

#define FAMILY(name, check, run, variant, precisions) \
    DECLARE_##precisions(name);                       \
    const Family family_##name = {check_##check, cpu_##run, queue_##run, variant, precisions(name)};
#include "libs/cublas/families.def"
