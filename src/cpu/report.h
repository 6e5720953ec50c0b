/* Telling the user about a kernel's fault. */
#pragma once
#include "abi/services.h"
#include "base/text.h"
#include "cpu/code.h"

typedef struct {
    FaultKind kind;
    uint64_t address;
    uintptr_t pc; /* Within the faulting instruction, or 0. */
    bool address_unknown, has_thread;
    uint32_t tid[3];
    const char *cause; /* Replaces the usual words for `kind`; may be NULL. */
    const Code *code;
} Fault;

/* Appends a kernel's name as its source has it. */
void report_name(Text *text, const char *symbol);

/* Writes one line to standard error. `block` is the one that faulted. */
void report_fault(const Fault *fault, const Block *block);
