/* For libFuzzer: any text is parsed or refused, and what is parsed survives being cut into excerpts and linked. */
#include "ptx/link.h"
#include "ptx/ptx.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void must_parse(Text *text, const PtxModule *source)
{
    Error error;
    PtxModule *module = ptx_parse_excerpt(text->bytes, text->size, &error);
    if (!module) {
        fprintf(stderr, "%s\n%s\n", text->bytes, error.message);
        abort();
    }
    if (source)
        for_each (symbol, &module->symbols)
            assert(!strcmp(source->symbols.items[(*symbol)->index]->name, (*symbol)->name));
    ptx_free(module);
    text_free(text);
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t size)
{
    PtxModule *module = ptx_parse(bytes, size, NULL);
    if (!module)
        return 0;
    Text text = {0};
    for_each (symbol, &module->symbols)
        if ((*symbol)->kind == SYMBOL_KERNEL && (*symbol)->is_defined && ptx_excerpt(module, *symbol, &text))
            must_parse(&text, module);
    if (ptx_link(&(PtxLinkInput){.text = bytes, .size = size}, 1, LINK_PARTIAL, &text, NULL))
        must_parse(&text, NULL);
    text_free(&text);
    ptx_free(module);
    return 0;
}
