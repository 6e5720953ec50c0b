#include "dispatch/tools.h"

#include "base/diag.h"
#include "check/check.h"
#include "tool/journal.h"

#include <stdlib.h>
#include <string.h>

/* `start` sets the driver's observer and the device's watcher. The journal is open by then. */
static const struct Tool {
    const char *name;
    void (*start)(void);
} tools[] = {
    {"check", check_start},
    {NULL, NULL},
};

void tools_start(void)
{
    const char *name = getenv(TOOL_VARIABLE);
    for (const struct Tool *tool = tools; name && tool->name; tool++)
        if (!strcmp(name, tool->name) && journal_open())
            tool->start();
}
