#include "cc/variants.h"

#include <ctype.h>
#include <stdlib.h>

#define MACRO "__CUDA_ARCH__"

/* Other ways to depend on the architecture. */
static const char *const opaque_words[] = {"__CUDA_ARCH_FEAT", "__CUDA_ARCH_SPECIFIC", "__CUDA_ARCH_FAMILY",
                                           "NV_PROVIDES_SM",   "NV_IS_EXACTLY_SM",     "NV_HAS_FEATURE_SM",
                                           "CUB_PTX_ARCH",     "_CCCL_PTX_ARCH",       "__cccl_ptx_isa"};

static bool is_only_tested_for_presence(const char *text, const char *macro)
{
    while (macro > text && (macro[-1] == '(' || isblank((unsigned char)macro[-1])))
        macro--;
    static const char *const tests[] = {"defined", "ifdef", "ifndef"};
    for (size_t i = 0; i < COUNT_OF(tests); i++)
        if ((size_t)(macro - text) >= strlen(tests[i]) && starts_with(macro - strlen(tests[i]), tests[i]))
            return true;
    return false;
}

/* Reads "OPERATOR NUMBER", where no arithmetic stands on either side. */
static bool read_comparison(Arena *arena, const char *text, const char *macro, ArchTests *tests)
{
    const char *before = macro, *relation = macro + strlen(MACRO);
    while (before > text && isblank((unsigned char)before[-1]))
        before--;
    relation += strspn(relation, " \t");
    size_t length = strspn(relation, "<>=!");
    char *end;
    unsigned long number = strtoul(relation + length, &end, 10);
    if (!length || end == relation + length || starts_with(relation, "<<") || starts_with(relation, ">>") ||
        (before > text && strchr("+-*/%<>=!~^", before[-1])))
        return false;
    end += strspn(end, " \tuUlL");
    if (*end && !strchr(")&|\r\n\\", *end) && !starts_with(end, "//") && !starts_with(end, "/*"))
        return false;
    bool changes_at_number = !starts_with(relation, "<=") && !(*relation == '>' && length == 1);
    bool changes_after_number = !changes_at_number || *relation == '=' || *relation == '!';
    if (changes_at_number)
        array_push(arena, &tests->bounds, number);
    if (changes_after_number)
        array_push(arena, &tests->bounds, number + 1);
    return true;
}

/* As in "#endif // __CUDA_ARCH__". */
static bool follows_endif(const char *text, const char *macro)
{
    const char *line = macro;
    while (line > text && line[-1] != '\n')
        line--;
    line += strspn(line, " \t#");
    return starts_with(line, "endif") || starts_with(line, "//");
}

void arch_tests_read(Arena *arena, const char *text, ArchTests *tests)
{
    for (size_t i = 0; i < COUNT_OF(opaque_words); i++)
        tests->is_opaque |= strstr(text, opaque_words[i]) != NULL;
    /* From sm_80 on, the toolkit's headers copy asynchronously and have tensor cores for more types. */
    if (strstr(text, "memcpy_async") || strstr(text, "wmma"))
        array_push(arena, &tests->bounds, 800);
    for (const char *macro = text; (macro = strstr(macro, MACRO)); macro++)
        if (!is_only_tested_for_presence(text, macro) && !follows_endif(text, macro))
            tests->is_opaque |= !read_comparison(arena, text, macro, tests);
}

void arch_tests_find(Job *job, const Args *files, ArchTests *tests)
{
    const char *toolkit = job_toolkit_path(job, "include/");
    for_each (flag, &job->options->source_flags)
        arch_tests_read(job->arena, *flag, tests);
    for_each (file, files) {
        if (starts_with(*file, toolkit) || strstr(*file, "/lib/clang/"))
            continue;
        const char *text = job_read(job, *file, NULL);
        if (text)
            arch_tests_read(job->arena, text, tests);
        tests->is_opaque |= !text;
    }
}

bool arch_tests_tell_apart(const ArchTests *tests, Arch older, Arch newer)
{
    for_each (bound, &tests->bounds)
        if (10UL * older.number < *bound && *bound <= 10UL * newer.number)
            return true;
    /* Code for a specific architecture runs on no other. */
    return tests->is_opaque || older.is_specific || newer.is_specific;
}
