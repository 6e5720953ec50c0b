/* libnvidia-ml.so.1. Each function jumps to NVIDIA's where there is a GPU, and else to our answer or to a refusal. */
#include "base/diag.h"
#include "base/jump.h"
#include "base/vendor.h"
#include "libs/nvml/answers.h"

#include <dlfcn.h>
#include <string.h>

enum { NOT_SUPPORTED = 3 }; /* Not from nvml.h, whose macros would rename the functions below. */

#define FUNCTION(name)                                                 \
    static int refuse_##name(void)                                     \
    {                                                                  \
        DIAG_SAY_ONCE("%s is not supported on this device", #name);    \
        return NOT_SUPPORTED;                                          \
    }                                                                  \
    __attribute__((used)) void *target_##name = (void *)refuse_##name; \
    DEFINE_JUMP(#name, "target_" #name)
#include "libs/nvml/exports.def"

static void *own_answer(const char *name)
{
    const NvmlAnswer *answer = nvml_answers;
    while (answer->name && strcmp(answer->name, name) != 0)
        answer++;
    return answer->function;
}

__attribute__((constructor)) static void bind_functions(void)
{
    static const struct {
        const char *name;
        void **target;
    } functions[] = {
#define FUNCTION(name) {#name, &target_##name},
#include "libs/nvml/exports.def"
    };
    void *nvidia = vendor_gpu_wanted() ? vendor_open("libnvidia-ml.so.1") : NULL;
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        void *found = nvidia ? dlsym(nvidia, functions[i].name) : own_answer(functions[i].name);
        if (found)
            *functions[i].target = found;
    }
}
