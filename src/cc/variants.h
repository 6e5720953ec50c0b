/* Whether sources can tell two architectures apart.
 *
 * Projects ask for up to a dozen architectures, and each would cost a run of the compiler. But most sources read the
 * same for all of them, and most of the rest only compare __CUDA_ARCH__ with a number or two. The toolkit's own headers
 * are not searched: they give the same results on every architecture. */
#pragma once
#include "cc/job.h"

/* Zero-initialise it. */
typedef struct {
    ARRAY(unsigned long) bounds; /* The code may change on reaching each of these values of __CUDA_ARCH__. */
    bool is_opaque;              /* There is a test that we cannot read. */
} ArchTests;

/* Adds the tests in a text, or in files. */
void arch_tests_read(Arena *arena, const char *text, ArchTests *tests);
void arch_tests_find(Job *job, const Args *files, ArchTests *tests);

bool arch_tests_tell_apart(const ArchTests *tests, Arch older, Arch newer);
