#include "tool/kernel.h"

#include "cpu/report.h"

#include <string.h>

/* Takes off the parameters, and the "void " with which the name of a template starts. */
static const char *shorten(Text *name)
{
    if (!name->size || name->bytes[name->size - 1] != ')')
        return text_string(name);
    char *at = name->bytes + name->size - 1;
    for (int depth = 1; depth && at > name->bytes;) {
        at--;
        depth += (*at == ')') - (*at == '(');
    }
    *at = '\0';
    return name->bytes + (strncmp(name->bytes, "void ", strlen("void ")) ? 0 : strlen("void "));
}

KernelRecord *journal_add_kernel(const char *symbol, const SiteTable *sites)
{
    KernelRecord *record = journal_add(RECORD_KERNEL, sizeof *record);
    if (!record)
        return NULL;
    Text name = {0};
    report_name(&name, symbol);
    record->signature = journal_add_string(text_string(&name));
    record->name = journal_add_string(shorten(&name));
    record->sites = sites ? journal_add_bytes(sites, sites->size) : 0;
    text_free(&name);
    return record;
}
