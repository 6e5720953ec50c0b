/* A kernel in the journal. */
#pragma once
#include "cpu/code.h"
#include "tool/journal.h"

/* RECORD_KERNEL. */
typedef struct {
    Ref name;      /* As its source has it, without parameters. */
    Ref signature; /* With them. */
    Ref sites;     /* A SiteTable, if it is instrumented. */
} KernelRecord;

/* A new record for a kernel's symbol, or NULL. `sites` may be NULL. */
KernelRecord *journal_add_kernel(const char *symbol, const SiteTable *sites);
