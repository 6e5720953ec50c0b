#include "ptx/print.h"

const char *const ptx_linkage_directives[LINKAGE_EXTERN + 1] = {
    [LINKAGE_INTERNAL] = "",      [LINKAGE_VISIBLE] = ".visible", [LINKAGE_WEAK] = ".weak",
    [LINKAGE_COMMON] = ".common", [LINKAGE_EXTERN] = ".extern",
};

/* Debugging sections are not carried over, but the target `debug` needs them to exist. */
void ptx_print_header(Text *out, const PtxModule *module)
{
    text_format(out, ".version %u.%u\n.target sm_%u%.1s%s%s\n.address_size 64\n", module->version / 10,
                module->version % 10, module->target, &module->target_suffix,
                module->has_independent_samplers ? ", texmode_independent" : "", module->is_debug ? ", debug" : "");
    if (module->is_debug)
        text_format(out, ".section .debug_abbrev {}\n.section .debug_info {}\n");
}

void ptx_print_file(Text *out, uint32_t number, const char *name)
{
    text_format(out, ".file %u \"", number);
    for (const unsigned char *c = (const unsigned char *)name; *c; c++) {
        if (*c < ' ' || *c > '~' || *c == '"' || *c == '\\')
            text_format(out, "\\%03o", *c);
        else
            text_append(out, c, 1);
    }
    text_format(out, "\"\n");
}

void ptx_print_span(Text *out, const PtxModule *module, uint32_t start, uint32_t end)
{
    text_append(out, module->text + start, end - start);
}

void ptx_print_variable(Text *out, const PtxSymbol *variable, const char *name, PtxLinkage linkage)
{
    text_format(out, "%s .%s", ptx_linkage_directives[linkage], ptx_space_name(variable->space));
    if (variable->is_managed)
        text_format(out, " .attribute(.managed)");
    if (ptx_types[variable->type].class != CLASS_OPAQUE)
        text_format(out, " .align %u", variable->align);
    if (variable->vector > 1)
        text_format(out, " .v%u", variable->vector);
    text_format(out, " .%s %s", ptx_types[variable->type].name, name);
}
