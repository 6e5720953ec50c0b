/* Recording findings, and the host's calls that lead to them. Thread-safe. */
#pragma once
#include "check/findings.h"

/* Adds to the count of the record for this problem and place, which the first example fills in. NULL without room. */
FindingRecord *finding_report(const FindingRecord *example);

/* Says that something went unchecked. The reason is static. */
void finding_gap(const char *reason);

/* The calling thread's stack. After a signal, `interrupted` is the instruction that it starts from; otherwise 0. */
Ref finding_stack(uintptr_t interrupted);

/* One record for equal strings. */
Ref finding_string(const char *string);

void findings_start(void);
