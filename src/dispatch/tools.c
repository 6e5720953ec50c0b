#include "dispatch/tools.h"

#include "base/diag.h"
#include "check/check.h"
#include "dispatch/table.h"
#include "prof/record/record.h"
#include "tool/journal.h"

#include <stdlib.h>
#include <string.h>

/* `start` sets the driver's observer and the device's watcher. The journal is open by then. */
static const struct Tool {
    const char *name;
    void (*start)(void);
    Wrapper *wrap; /* For a tool that works on a GPU too. */
} tools[] = {
    {"check", check_start, NULL},
    {"prof", prof_start, prof_wrap},
    {NULL, NULL, NULL},
};

void tools_start(bool on_gpu)
{
    const char *name = getenv(TOOL_VARIABLE);
    for (const struct Tool *tool = tools; name && tool->name; tool++)
        if (!strcmp(name, tool->name) && journal_open()) {
            tool->start();
            if (on_gpu && tool->wrap)
                table_wrap(tool->wrap);
        }
}

/* NVTX calls this in the library that NVTX_INJECTION64_PATH names, maybe before CUDA is initialised. */
HEDDLE_API int InitializeInjectionNvtx2(const void *(*get_table)(uint32_t id)) { return prof_take_nvtx(get_table); }
