/* Finds at build time the faults in PTX that would otherwise only show when a program loads it. */
#include "base/process.h"
#include "cc/unit.h"
#include "ptx/ptx.h"

#include <stdlib.h>

/* The line that a message of the form "line 7: ..." is about, for PTX that the user never sees. */
static void show_line(Job *job, const char *ptx, const char *message)
{
    unsigned long number = starts_with(message, "line ") ? strtoul(message + strlen("line "), NULL, 10) : 0;
    for (unsigned long line = 1; ptx && line < number; line++)
        if ((ptx = strchr(ptx, '\n')))
            ptx++;
    if (!number || !ptx)
        return;
    ptx += strspn(ptx, " \t");
    text_format(&job->log, "%5lu | %.*s\n", number, (int)MIN(strcspn(ptx, "\n"), 200), ptx);
}

static const char *demangle(Job *job, const char *name)
{
    Text plain = {0};
    process_run(&(Process){.argv = (const char *[]){"c++filt", "--", name, NULL}, .output = &plain}, NULL);
    char *line = text_keep(job->arena, &plain);
    return *line ? strsep(&line, "\n") : name;
}

bool check_ptx(Job *job, const char *name, const char *ptx)
{
    if (job->options->dry_run)
        return true;
    Error error;
    PtxModule *module = ptx_parse(ptx, strlen(ptx), &error);
    if (!module) {
        job_fail(job, "in the PTX of %s, %s", name, error.message);
        show_line(job, ptx, error.message);
        return false;
    }
    const PtxSymbol *missing = job->options->relocatable ? NULL : ptx_find_unresolved(module);
    const char *symbol = missing ? arena_format(job->arena, "%s", missing->name) : NULL;
    ptx_free(module);
    return !symbol || job_fail(job,
                               "device code in %s uses '%s', which it does not define; if another file does, "
                               "compile both with -rdc=true",
                               name, demangle(job, symbol));
}
