/* Writing parts of a module out again, for excerpts and for linking. */
#pragma once
#include "ptx/ptx.h"

extern const char *const ptx_linkage_directives[LINKAGE_EXTERN + 1];

void ptx_print_header(Text *out, const PtxModule *module);
void ptx_print_file(Text *out, uint32_t number, const char *name);
void ptx_print_span(Text *out, const PtxModule *module, uint32_t start, uint32_t end);

/* A declaration up to the name. The text from `header.start` to `end` continues it. */
void ptx_print_variable(Text *out, const PtxSymbol *variable, const char *name, PtxLinkage linkage);

/* An alias is defined, but has no body of its own. */
static inline bool is_alias(const PtxSymbol *symbol) { return symbol->function && symbol->function->symbol != symbol; }
