#include "cpu/report.h"

#include "base/process.h"
#include "cpu/memory.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *words;
    bool has_address;
} faults[] = {
    [FAULT_ADDRESS] = {"illegal memory access", true},
    [FAULT_MISALIGNED] = {"misaligned memory access", true},
    [FAULT_TRAP] = {"trap", false},
    [FAULT_ASSERT] = {"failed assertion", false},
    [FAULT_STACK_OVERFLOW] = {"stack overflow (see cudaLimitStackSize)", false},
    [FAULT_BAD_CALL] = {"call through a bad function pointer", false},
    [FAULT_DEADLOCK] = {"deadlock at a barrier or warp collective", false},
};

void report_name(Text *text, const char *symbol)
{
    void *library = strncmp(symbol, "_Z", 2) ? NULL : dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_NODELETE);
    char *(*demangle)(const char *, char *, size_t *, int *) = library ? dlsym(library, "__cxa_demangle") : NULL;
    char *name = demangle ? demangle(symbol, NULL, NULL, NULL) : NULL;
    text_format(text, "%s", name ? name : symbol);
    free(name);
}

/* Appends " at FILE:LINE" if `pc` lies in the kernel, and that has a line table. addr2line comes with the linker. */
static void append_source_line(Text *text, uintptr_t pc, const KernelInfo *info)
{
    Dl_info kernel, object;
    struct link_map *map;
    if (!dladdr1(info, &kernel, (void **)&map, RTLD_DL_LINKMAP) || !dladdr((void *)pc, &object) ||
        object.dli_fbase != kernel.dli_fbase)
        return;
    char offset[32];
    snprintf(offset, sizeof offset, "%#" PRIxPTR, pc - map->l_addr);
    Text line = {0}, ignored = {0};
    const char *const argv[] = {"addr2line", "-e", map->l_name, offset, NULL}, *const environment[] = {NULL};
    process_run(&(Process){argv, environment, .output = &line, .errors = &ignored}, NULL);
    char *colon = strrchr(text_string(&line), ':'), *end;
    if (colon && *line.bytes != '?' && strtol(colon + 1, &end, 10) > 0)
        text_format(text, " at %.*s", (int)(end - line.bytes), line.bytes);
    text_free(&line);
    text_free(&ignored);
}

static void append_address(Text *text, uint64_t address, const Block *block)
{
    int64_t offset = (int64_t)(address - (uintptr_t)block->shared);
    Allocation allocation;
    if (block->shared && offset == (int32_t)offset)
        text_format(text, " (offset %" PRId64 " in %u bytes of shared memory)", offset, block->shared_size);
    else if (memory_find((void *)address, &allocation))
        text_format(text, " (offset %td in an allocation of %zu bytes)", (char *)address - allocation.base,
                    allocation.size);
    else
        text_format(text, " (address 0x%" PRIx64 ")", address);
}

void report_fault(const Fault *fault, const Block *block)
{
    Text line = {0};
    text_format(&line, "%s", fault->cause ? fault->cause : faults[fault->kind].words);
    if (faults[fault->kind].has_address && !fault->address_unknown)
        append_address(&line, fault->address, block);
    text_format(&line, " in kernel ");
    report_name(&line, code_name(fault->code));
    text_format(&line, ", block (%u,%u,%u)", block->ctaid[0], block->ctaid[1], block->ctaid[2]);
    if (fault->has_thread)
        text_format(&line, ", thread (%u,%u,%u)", fault->tid[0], fault->tid[1], fault->tid[2]);
    append_source_line(&line, fault->pc, code_info(fault->code));
    diag_say("%s", text_string(&line));
    text_free(&line);
}
